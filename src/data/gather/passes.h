/* Makes the passes over a feed that gather each column as values or as codes. */
#ifndef NETC_GATHER_PASSES_H
#define NETC_GATHER_PASSES_H

#include "data/gather/census.h"
#include "data/gather/line_map.h"
#include "data/table/table.h"

typedef struct {
    Gatherer gatherer;
    Field given; /* what a declaration, a model or its type says of it; of KIND_EMPTY if nothing */
    Census *census;     /* once it has been gathered as codes */
    bool mostly_words;  /* gathering it as values showed that it may be a category */
    bool keeps_problem; /* which reading it as text won't cure */
} Draft;

typedef struct {
    Arena *arena;
    Gathering all;
    Draft *drafts;
    LineMap lines;
} FeedOrigin;

/* Guess how each column should be gathered. */
bool look_at_first_rows(const FeedOrigin *origin, Diagnostics *diags);

/* Read every row of the gathering's columns. */
bool read_pass(const Table *table, const Gathering *gathering, Diagnostics *diags);

/* Read columns again until each has been read in the way that it needs. */
bool settle_columns(const Table *table, Diagnostics *diags);

#endif
