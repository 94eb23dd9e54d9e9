/* Tells from a column's spellings whether it is a category, or numbers or dates with faults. */
#ifndef NETC_GATHER_CENSUS_H
#define NETC_GATHER_CENSUS_H

#include "data/gather/verdict.h"

typedef struct {
    size_t count, first;
} Spellings;

/* What a column of codes holds. */
typedef struct {
    size_t counts[CELL_KIND_COUNT]; /* of cells */
    size_t distinct[CELL_KIND_COUNT];
    size_t missing[MARKER_PLACES];
    size_t quoted[MARKER_PLACES]; /* those of the missing that are usual markers within quotes */
    bool is_of_codes;             /* nine in ten others are pairs of capitals, like EU and AS */
    bool may_be_of_codes;         /* they are capitals, some such a pair or a region like EMEA */
    size_t first_spelling[CELL_KIND_COUNT];
    bool has_fractions, has_duration;

    /* Words that hold a value. */
    Spellings measures; /* such as `5 kg`, all in the first one's unit */
    Spellings named;    /* such as `temp:19.9` */
    Spellings amounts;  /* such as `12.50 DR` and `USD 3.20`, with a few different words */
    Spellings stamps;   /* dates and times in no known format */
    size_t partial_dates[PARTIAL_FORMAT_COUNT]; /* how many have each `partial_format` */
} Census;

Census census_of(Arena *arena, const Gatherer *gatherer, const Markers *markers);

/* The one `partial_format` that the column's words have, if it gives the year; else NULL. */
const char *census_format(const Census *census);

/* If the column is better taken for numbers or dates with faults, the fault; else NULL. */
ColumnProblem *census_problem(const ColumnSite *site, const Census *census,
                              const Gatherer *gatherer, const Table *table);

/* The kind that a column with such a fault was meant to have. */
Kind census_kind(const Census *census);

#endif
