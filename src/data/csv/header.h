/* A sample's rows are told apart: titles, then perhaps a header and its units, then data. */
#ifndef NETC_CSV_HEADER_H
#define NETC_CSV_HEADER_H

#include "data/csv/sample.h"

typedef struct {
    size_t row;       /* the first that is no title */
    bool is_header;   /* or else it is data */
    bool unsure;      /* all is text, so a header looks much like any row */
    size_t unit_rows; /* between the header and the data: units, and what comes with them */
} TableStart;

/* The sample has at least one row.  Unless `titles` may come first, the table starts at row 0. */
TableStart find_table_start(Arena *arena, const LeadingRows *sample, HeaderChoice choice,
                            bool titles);

/* Whether the words of `row` are units for the numbers of `data`. */
bool holds_units(const SampleRow *row, const SampleRow *data);

/* Whether each row under that header starts with a name that the header leaves out, as R's do. */
bool has_row_names(const LeadingRows *sample, size_t header);

#endif
