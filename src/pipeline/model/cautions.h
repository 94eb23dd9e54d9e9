/* Counts the rows that call for care, column by column.
 *
 * The prediction graph only says that a row does.  Such rows, which are rare, go through a second
 * graph that tells in which columns. */
#ifndef NETC_MODEL_CAUTIONS_H
#define NETC_MODEL_CAUTIONS_H

#include "pipeline/model/prediction.h"

/* All that a file's reader does not report by itself. */
enum {
    CAUTIONS_OF_A_FILE =
        CAUTION_OUT_OF_RANGE | CAUTION_UNSEEN_NUMBER | CAUTION_NEWLY_MISSING | CAUTION_NOT_VALID
};

typedef struct CautionCounts CautionCounts;

CautionCounts *cautions_new(Arena *arena, const Model *model, unsigned watched, Diagnostics *diags);

/* `bits` are the cautions of each row, and are overwritten. */
bool cautions_count(CautionCounts *counts, const Batch *batch, RowSet rows, uint32_t *bits);

/* The same for those rows of series that lie between two answers, which windows read all the same.
 */
bool cautions_count_between(CautionCounts *counts, const Batch *batch, RowSet rows);

/* False if it reported an error. */
bool cautions_report(const CautionCounts *counts, Severity severity);

#endif
