/* What a column's dates and times mean where one cell can't tell: the century of `49`, whether
 * `23/05/10` starts with its year, and whether `12:30` is a time of day or a duration.
 *
 * The training file settles these once, and the model keeps them. */
#ifndef NETC_TABLE_DATE_STYLE_H
#define NETC_TABLE_DATE_STYLE_H

#include "data/table/value.h"

/* All zeros is how a column is read until its cells show otherwise. */
typedef struct {
    int first_year; /* of the hundred that two digits stand for; 0 for USUAL_FIRST_YEAR */
    bool durations; /* the column holds numbers of seconds */
    CellZone zone;  /* ZONE_UTC or ZONE_LOCAL if training had only that one, and else ZONE_NONE */
    bool to_utc;    /* an offset is subtracted, as for models of version 1; else it is ignored */
    bool digits;    /* numbers such as 20240131 are dates */
    const char *format; /* the `partial_format` that its cells have, or NULL */
} DateStyle;

/* Formats that lack the day or the year.  One such cell may be anything, so only a column of them
 * is taken for dates.  NULL past the last. */
enum { PARTIAL_FORMAT_COUNT = 15 };
const char *partial_format(unsigned number);

/* Whether `text` is a likely date in such a format. */
bool parse_partial_date(CellText text, const char *format, CellValue *value);

/* The first or the last number of dates such as 23/05/10, either of which may be the year. */
typedef struct {
    uint32_t seen;       /* a bit for each value */
    int previous;        /* the last date as YYMMDD, if this number is the year */
    size_t rises, falls; /* from each such date to the next */
} DateEnd;

/* What a column's cells have shown.  Start with zeros. */
typedef struct {
    bool years[100]; /* those that were written with two digits */
    DateEnd ends[2];
    bool dashed; /* as in 23-05-10, where neither order is the usual one */
    bool has_sure_time;
    unsigned zones;                /* CellZones */
    Sighting other_zone;           /* the first cell in a zone that the style rules out */
    Sighting short_year, duration; /* the first of each */
} DateEvidence;

/* Make `value`, which `parse_value` gave for `text`, what the style says, and record what it shows.
 */
void date_style_apply(const DateStyle *style, CellText text, size_t line, CellValue *value,
                      DateEvidence *evidence);

/* DAY_FIRST or YEAR_FIRST, for a column whose dates are all valid both ways; 0 if it is in doubt.
 */
unsigned choose_year_end(const DateEvidence *evidence);

/* The `first_year` that keeps the column's years together.  False if they fill the century.
 * `name` is the column's. */
bool choose_first_year(const DateEvidence *evidence, const char *name, int *first_year);

/* The `zone` to keep. */
CellZone choose_zone(const DateEvidence *evidence);

#endif
