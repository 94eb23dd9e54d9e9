/* What a stage or a setting accepts, and the checked arguments that it gets. */
#ifndef NETC_STAGES_CALL_H
#define NETC_STAGES_CALL_H

#include "base/diag.h"

enum { MAX_PARAMS = 8, MAX_WHOLE_NUMBER = 2000000000 };

/* What an argument may be.  Combine one kind of number with any of the rest. */
enum {
    ACCEPTS_NUMBER = 1 << 0,
    ACCEPTS_POSITIVE = 1 << 1,
    ACCEPTS_NON_NEGATIVE = 1 << 2,
    ACCEPTS_SHARE = 1 << 3, /* from 0 up to, but not including, 1 */
    ACCEPTS_WHOLE = 1 << 4, /* 0, 1, 2, ... */
    ACCEPTS_COUNT = 1 << 5, /* 1, 2, 3, ... */
    ACCEPTS_TRUTH = 1 << 6,
    ACCEPTS_TEXT = 1 << 7,
    ACCEPTS_NONE = 1 << 8,
    ACCEPTS_LIST = 1 << 9, /* a list of what the other flags allow */
    ACCEPTS_PIPELINE = 1 << 10,
    ACCEPTS_LOSS = 1 << 11, /* a fn(predicted, actual) */
    ACCEPTS_COLUMN = 1 << 12,
    ACCEPTS_LOOSE = 1 << 13,  /* a sole parameter's list may go without its brackets */
    ACCEPTS_SIZE = 1 << 14,   /* its number is of bytes, and may be written as `16k` */
    ACCEPTS_SINGLE = 1 << 20, /* one item may stand in place of its list; see `value_items` */
    ACCEPTS_RANGE = 1 << 21,  /* `low..high`, of the numbers that the other flags allow */
};

/* A table whose rows each start with a `Signature`. */
typedef struct {
    const void *rows;
    size_t count, row_size;
} Choices;

#define CHOICES(rows)                        \
    {                                        \
        rows, COUNT_OF(rows), sizeof *(rows) \
    }

typedef struct {
    const char *name;
    unsigned accepts;
    const char *fallback;   /* the default, as program text; NULL if it must be given */
    const Choices *choices; /* words and calls that it may be too, such as `uniform(0.1)` */
} Param;

typedef struct Call Call;

typedef struct {
    const char *name;
    const char *doc;
    Param params[MAX_PARAMS]; /* up to the first without a name */

    /* What is wrong with the arguments taken together, or NULL.  May itself be NULL. */
    const char *(*objection)(const Call *call);
} Signature;

/* Stages, one after another. */
typedef LIST(const Call *) Pipeline;

typedef enum {
    VALUE_NONE,
    VALUE_NUMBER,
    VALUE_TRUTH, /* `number` is 1 or 0 */
    VALUE_TEXT,
    VALUE_COLUMN, /* `text` is its name */
    VALUE_LIST,
    VALUE_RANGE, /* `list` has its ends */
    VALUE_CHOICE,
    VALUE_PIPELINE,
    VALUE_FORMULA, /* a call of a fn, whose first `piped` arguments are the formula's inputs */
} ValueKind;

typedef struct Value {
    ValueKind kind;
    Span span;
    double number;
    bool is_recipes; /* the default recipe chose this number for the table at hand */
    const char *text;
    LIST(struct Value) list;
    const Call *choice;
    Pipeline pipeline;
    const struct Formula *formula;
    int piped;
} Value;

struct Call {
    const Signature *signature; /* the start of a row in some table */
    Span span;
    const Value *arguments; /* one for each parameter, with the defaults filled in */
};

const Signature *choices_at(const Choices *choices, size_t index);
const Signature *choices_find(const Choices *choices, const char *name);

int signature_param_count(const Signature *signature);

/* For the choices of an argument.  Stages are told apart by their traits. */
bool call_is(const Call *call, const char *name);

/* Needs: a parameter of that name. */
const Value *call_argument(const Call *call, const char *name);

/* The argument's number; 0 for `none`. */
double call_number(const Call *call, const char *name);

/* A list's items, or any other value as the only one. */
static inline const Value *value_items(const Value *value, size_t *count)
{
    *count = value->kind == VALUE_LIST ? value->list.count : 1;
    return value->kind == VALUE_LIST ? value->list.items : value;
}

/* Whether its first argument is above 0. */
bool is_switched_on(const Call *call);

/* A copy of the call, with another number or truth for that argument. */
const Call *call_with(Arena *arena, const Call *call, const char *name, double number);

#endif
