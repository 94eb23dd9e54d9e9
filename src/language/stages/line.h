/* A line of `inputs` or `outputs`: some columns, and the stages that they go through. */
#ifndef NETC_STAGES_LINE_H
#define NETC_STAGES_LINE_H

#include "language/stages/formula.h"
#include "language/stages/stage.h"

typedef struct {
    enum { SELECT_NAME, SELECT_RUN, SELECT_GLOB, SELECT_REST } kind;
    Span span;
    const char *name; /* a column, the first of a run, or a pattern */
    const char *last; /* of a run */
    Kind only;        /* of `rest`; 0 for any */
} Selector;

typedef LIST(Selector) Selectors;

typedef struct Line {
    Span span;
    Selectors selectors;
    Pipeline stages;

    /* A derived column, whose formula's inputs are the columns that `selectors` name. */
    const char *name;
    const Formula *formula;

    /* Whether a `let` that the caller overrode has a part in it, and in choosing its columns. */
    bool is_overridden, columns_are_overridden;

    /* Once bound, when all selectors are names */
    const int *fields; /* for each selector */
    const int
        *present; /* of a forecast, whose `fields` hold later values: those of the row itself */
    const char *scope; /* such as "input2"; its tensors' names start so */
} Line;

typedef LIST(Line) Lines;

/* What a bound line's first stage is handed, without its node. */
Signal line_shape(Arena *arena, const Line *line, const Field *fields);

/* Set the mark of each field that some bound line reads. */
void lines_mark_fields(const Lines *lines, bool *marks);

/* The scope of the tensors of one of its stages, such as "input2.stage1". */
const char *stage_scope(Arena *arena, const Line *line, size_t stage);

/* Make that the stage at hand, and return its call. */
const Call *lowering_enter_stage(Lowering *lowering, const Line *line, size_t stage);

/* Whether two compute the same, wherever they were written and whatever their functions are called.
 * A number that the default recipe chose in `a` matches any in `b`. */
bool pipelines_equal(const Pipeline *a, const Pipeline *b);
bool line_equal(const Line *a, const Line *b);
bool lines_equal(const Lines *a, const Lines *b);

#endif
