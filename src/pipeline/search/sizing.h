/* Measures students against the device, and changes their shapes until they fit. */
#ifndef NETC_SEARCH_SIZING_H
#define NETC_SEARCH_SIZING_H

#include "pipeline/device/footprint.h"
#include "pipeline/search/state.h"

/* The bounds of an `Architecture`'s scale. */
static const double least_scale = 0.125, most_scale = 2;

/* Of the inputs' bytes, what one step prunes or restores. */
static const double pruned_share = 0.25;

/* A student that is ready to train, and what it is expected to take. */
typedef struct {
    Arena *arena;
    Model *model;
    const LineOrigin *origins;
    Footprint footprint;
} Prototype;

/* Its model is NULL if it has no inputs, or after an error. */
Prototype prototype_of(const SearchState *it, const Architecture *shape, bool is_trial,
                       Diagnostics *diags);

bool is_expected_to_fit(const SearchState *it, const Architecture *shape);

/* SIZE_MAX if no such student can be made. */
size_t expected_flash(const SearchState *it, const Architecture *shape);

/* Convert a model that was trained on the host, and measure it.  False if that can't be done. */
bool measure_trained(Arena *arena, const SearchState *it, Model *model, Footprint *footprint);

/* Training can enlarge the tables of integer code, so the next student leaves room for as much. */
bool fits_once_trained(SearchState *it, const Footprint *expected, const Footprint *actual);

/* What the features that it keeps take. */
double kept_bytes(const SearchState *it, const Architecture *shape);

/* Drop the last features until they take no more than that.  False if none can go. */
bool shape_prune_to(const SearchState *it, Architecture *shape, double bytes);

/* By that factor, as often as it takes to change some feature.  False if none changes. */
bool shape_rescale(const SearchState *it, Architecture *shape, double factor);

/* To the width that should fit, but no further than `least`.  False if it is that narrow already.
 */
bool shape_narrow(const SearchState *it, Architecture *shape, const Prototype *made, int least);

/* One step for a student that overflows.  Units are worth less than features, so they go first. */
bool shape_shrink(const SearchState *it, Architecture *shape, const Prototype *made);

/* Shrink or widen it until it is expected just to fit.  False if it can't. */
bool shape_size_to_fit(const SearchState *it, Architecture *shape, Prototype *made,
                       Diagnostics *diags);

#endif
