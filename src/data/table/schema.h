/* What a set of columns is: their names, types, levels and ranges, and how they were read.
 *
 * A table describes its columns so, and a model both the columns that it reads and its answers. */
#ifndef NETC_TABLE_SCHEMA_H
#define NETC_TABLE_SCHEMA_H

#include "data/table/names.h"
#include "data/table/options.h"
#include "data/table/reading.h"
#include "data/table/screen.h"

/* What values mean.  Each is a bit, so that a stage can take several. */
typedef enum {
    KIND_EMPTY = 0,    /* a column with no values */
    KIND_NUMBER = 1,   /* NaN is missing */
    KIND_DATE = 2,     /* days since 1970; NaN is missing */
    KIND_CATEGORY = 4, /* a position among the levels; NaN is missing, and CODE_UNSEEN unseen */
    KIND_SLOT = 8,     /* only between stages: the position of a one-hot code's 1, or -1 for none */
    KIND_TEXT = 16,    /* a cell that is only copied, as it is written */
    KIND_PROSE = 32,   /* free text; its value is a `text_fingerprint` */
    KIND_WINDOW = 64,  /* only between stages: numbers, with those of some steps before them */
} Kind;

enum { CODE_UNSEEN = -1 };

typedef struct {
    int count;
    const char *const *names; /* NULL for the slots of an input */
    bool exact;               /* no other spelling matches one, and `NA` is text like any other */
} Levels;

/* What an answer says about the target that it belongs to. */
typedef enum { ANSWER_VALUE, ANSWER_PROBABILITY, ANSWER_BOUND } AnswerRole;

/* One column.  A model's fields describe its training rows. */
typedef struct {
    const char *name;
    Kind kind;
    Levels levels;           /* of a category */
    bool has_date, has_time; /* a bare time of day is a fraction of day 0 */
    double minimum, maximum;
    bool whole; /* no value has a fraction */
    size_t missing_count;
    bool declared; /* the user stated its kind, so nothing about its values is to be guessed */
    Reading reading;
    bool is_optional; /* of a schema's last field: the source of a file that lacks it drops it */

    int ahead; /* above 0, no file has it: it holds another column's values so many steps later */

    /* Of a column that a program is bound to */
    size_t column;        /* its position in the table */
    bool is_target;       /* an output reads it */
    const Screen *screen; /* of the first line that starts with one, or NULL */
    bool *
        kept_levels; /* those that the program names, which stay even if no training row has them */

    /* Of an answer.  A target's value comes first, and its other answers follow. */
    AnswerRole role;
    double spread; /* the size of a typical difference, which sets the digits worth printing */
} Field;

/* The fields that one target is made of: its own, or those that its formula reads. */
typedef struct {
    const int *fields;
    size_t count;
    const Screen *screen; /* may be NULL */
} TargetFields;

typedef LIST(TargetFields) TargetFieldsList;

typedef struct {
    const Field *fields;
    int count;
    const TableOptions *options; /* what the user said of the file; may be NULL */
    size_t headerless_width;     /* the file's column count if it had no header, else 0 */
    TargetFieldsList targets;    /* of columns that a program is bound to */
    bool every_row;              /* a line of bare separators is wanted too, as a row of gaps */
} Schema;

/* The schema for writing out a line for every row of a file, with the named columns, which are
 * taken as they are written, after its own. */
Schema schema_for_each_row(Arena *arena, Schema schema, const char *const *names, size_t count);

/* A value as a user would write it, not escaped.  A number gets that many digits. */
const char *field_value_text(Arena *arena, const Field *field, double value, int digits);

NameIndex *levels_index(Arena *arena, const Levels *levels);

Kind declared_kind(const Declaration *declaration);

/* For each of `count` names, the kind that the options declare, or KIND_EMPTY. */
const Kind *declared_kinds(Arena *arena, const TableOptions *options, const NameIndex *names,
                           size_t count);

/* The first field of free text, or NULL. */
const Field *first_text_field(const Schema *schema);

/* Whether it holds one number and gaps, as a column of ticked boxes does.  A gap then means 0. */
static inline bool is_checkbox(const Field *field)
{
    return field->kind == KIND_NUMBER && field->minimum == field->maximum && field->minimum != 0 &&
           field->missing_count > 0;
}

/* "number", "date", "category", "text" or "empty". */
const char *kind_name(Kind kind);

#endif
