/* A program with its meaning settled: `let`s expanded, calls checked and defaults filled in.
 * It still knows no table; design.h binds it to one. */
#ifndef NETC_PROGRAM_PROGRAM_H
#define NETC_PROGRAM_PROGRAM_H

#include "data/table/options.h"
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

/* A line of `inputs` or `outputs`. */
typedef struct {
    Span span;
    Selectors selectors;
    Pipeline stages;

    /* A derived column, whose formula's inputs are the columns that `selectors` name. */
    const char *name;
    const Formula *formula;

    /* Once bound, when all selectors are names */
    const int *fields; /* for each selector */
    const char *scope; /* such as "input2"; its tensors' names start so */
} Line;

typedef LIST(Line) Lines;

/* As `table_option_set` takes it. */
typedef struct {
    const char *name, *value;
} DataOption;

typedef LIST(DataOption) DataOptions;

/* What a caller changes in a program. */
typedef struct {
    LIST(const char *) sets; /* "NAME=EXPR", for a `let`, else a setting, else the recipe's `let` */
    DataOptions data;
    int recipe_width; /* if not 0, the recipe is one small network of this width */
} Overrides;

typedef struct {
    const Source *source;
    Overrides overrides;
    Lines inputs, outputs;
    Pipeline network;      /* with its `output` */
    const Value *settings; /* one for each row of `setting_table` */
    DataOptions data;
    TableOptions table_options; /* the same, taken in */
    bool from_recipe;           /* it had no `network` block */
    const Source *recipe; /* then: what it draws on, which a design's program has for its table */
    Lines recipe_inputs;  /* and that recipe's lines for the columns that have no stages */
    const struct Scope *recipe_scope; /* and its definitions */

    Selectors let_uses; /* `let`s named in derived columns, which must not be columns too */
    const struct Scope *prelude;
} Program;

/* grammar/prelude.net */
extern const Source prelude_source;

/* Parse and resolve.  Reports every error that it finds, and then returns NULL.
 * `overrides` may be NULL. */
const Program *program_resolve(Arena *arena, const Source *source, const Overrides *overrides,
                               Diagnostics *diags);

/* Resolve it again, drawing on another recipe. */
const Program *program_with_recipe(Arena *arena, const Program *program, const Source *recipe,
                                   Diagnostics *diags);

/* Whether the recipe has a `let` of this name that the program's own choices leave unused. */
bool program_bypasses(const Program *program, const char *name);

/* Stages that the compiler itself puts in a line, such as "impute(median)", placed at `span`. */
Pipeline program_stages(Arena *arena, const Program *program, const char *text, Place place,
                        Span span);

/* Source text that resolves to the same program, and leans on no default and no prelude. */
void program_print(Text *out, const Program *program);

/* Its `data` block after a blank line, if it has one. */
void program_print_data(Text *out, const Program *program);

/* A stage as a user would write it: without the arguments that are at their defaults. */
const char *call_summary(Arena *arena, const Call *call);
const char *line_summary(Arena *arena, const Line *line);

/* What an argument may be, in words: "a number above 0 or `none`". */
const char *param_describe(Arena *arena, const Param *param);

#endif
