/* Scores a fit on the rows that it held out.  Under a split by a key those are of two kinds, which
 * are scored apart. */
#ifndef NETC_SCORE_HELD_OUT_H
#define NETC_SCORE_HELD_OUT_H

#include "pipeline/fit/fit.h"
#include "pipeline/score/score.h"

typedef enum { KEYS_NEW, KEYS_KNOWN, KEY_KINDS } KeyKind;

/* `scores` gets one for each kind, of which either may have no rows.  Under any other split, all
 * rows are of the first. */
bool score_held_out(Arena *arena, const Model *model, const FitJob *job, RowSet held,
                    ScoreOptions options, Scores scores[KEY_KINDS], Diagnostics *diags);

/* How far the headline scores of the first fall short of the second's, summed over the targets.
 * Needs: rows in both. */
double shortfall(const Model *model, const Scores scores[KEY_KINDS]);

/* The kind whose scores lead: the worse of those that have rows. */
KeyKind worse_kind(const Model *model, const Scores scores[KEY_KINDS]);

#endif
