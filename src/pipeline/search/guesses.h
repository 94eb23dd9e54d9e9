/* Ranks the teacher's features, and makes the architectures that a search starts from. */
#ifndef NETC_SEARCH_GUESSES_H
#define NETC_SEARCH_GUESSES_H

#include "pipeline/search/state.h"

/* Sort the kept features by their worth for each byte. */
void rank_features(const SearchState *it, Architecture *shape, const double *worths);

/* How much the model's loss rises without each of the features; NULL after an error. */
double *feature_worths(Arena *arena, const SearchState *it, Features features, const Model *model,
                       const LineOrigin *origins, Distillation *distillation);

/* A feature's size grows with the fourth root of its worth, in powers of two. */
void set_worths(Features features, const double *worths);

double worth_of_first(Features features, size_t count);

/* A first guess with all features, or with the plain ones.  The first plain feature of a column
 * then stands for all of its others. */
Architecture first_guess(const SearchState *it, Features all, const double *worths, bool is_plain);

/* All the statistics, and as many coarse bands and filters as then fit, for one hidden layer. */
Architecture broad_guess(const SearchState *it, Architecture rich);

/* Each line of a series takes code and RAM of its own, so the best alone can have far more lags or
 * filters. */
Architecture best_line_guess(const SearchState *it, Features all);

/* Each feature in turn, if the model still fits with it.  Only such a measure shows what a feature
 * takes in code, tables and RAM, as a calendar or a long lag does. */
Architecture greedy_guess(const SearchState *it, Features all, double scale);

/* A linear model of the cheapest plain feature, and of those that must stay. */
Architecture smallest_of(const SearchState *it, Features features);

#endif
