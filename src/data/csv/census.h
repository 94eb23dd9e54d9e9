/* Tells from a column's spellings whether it is a category, or numbers or dates with faults. */
#ifndef NETC_CSV_CENSUS_H
#define NETC_CSV_CENSUS_H

#include "data/csv/verdict.h"

typedef struct {
    size_t count, first;
} Spellings;

/* What a column of codes holds. */
typedef struct {
    size_t counts[CELL_KIND_COUNT]; /* of cells */
    size_t distinct[CELL_KIND_COUNT];
    size_t missing[MARKER_PLACES];
    size_t quoted[MARKER_PLACES]; /* those of the missing that are usual markers within quotes */
    bool is_of_codes;             /* the others are several pairs of capitals, like EU and AS */
    size_t first_spelling[CELL_KIND_COUNT];
    bool has_fractions, has_duration;

    /* Words that hold a value. */
    Spellings measures; /* such as `5 kg`, all in the first one's unit */
    Spellings named;    /* such as `temp:19.9` */
    Spellings amounts;  /* such as `12.50 DR` and `USD 3.20`, with a few different words */
    Spellings stamps;   /* dates and times in no known format */
} Census;

Census census_of(Arena *arena, const Gatherer *gatherer, const Markers *markers);

/* If the column is better taken for numbers or dates with faults, the fault; else NULL. */
ColumnProblem *census_problem(const ColumnSite *site, const Census *census,
                              const Gatherer *gatherer, const Table *table);

#endif
