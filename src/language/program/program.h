/* A program with its meaning settled: `let`s expanded, calls checked and defaults filled in.
 * It still knows no table. */
#ifndef NETC_PROGRAM_PROGRAM_H
#define NETC_PROGRAM_PROGRAM_H

#include "data/table/options.h"
#include "language/stages/line.h"
#include "language/stages/settings.h"

/* As `table_option_set` takes it. */
typedef struct {
    const char *name, *value;
} DataOption;

typedef LIST(DataOption) DataOptions;

/* Another value for a `let`, else for a setting, else for a `let` of the recipe. */
typedef struct {
    const char *name;
    const Source *value;
} Override;

/* What a caller changes in a program. */
typedef struct {
    LIST(Override) sets;
    DataOptions data;
} Overrides;

/* Messages about the value will call it what the front end of `diags` does. */
void overrides_set(Arena *arena, Overrides *overrides, const char *name, const char *value,
                   const Diagnostics *diags);

/* The same from "NAME=EXPR".  False if there is no `=`. */
bool overrides_parse(Arena *arena, Overrides *overrides, const char *text,
                     const Diagnostics *diags);

typedef struct {
    const Source *source;
    Overrides overrides;
    Lines inputs, outputs;
    Pipeline network; /* with its `output` */
    Settings settings;
    DataOptions data;
    TableOptions table_options; /* the same, taken in */

    /* A program with no `network` block takes all that it leaves unsaid from a recipe. */
    const Source *recipe; /* else NULL */
    Lines recipe_inputs;  /* its lines, for the columns that have no stages */
    const struct Scope *recipe_scope;
    bool states_network; /* by writing it, or by overriding a `let` that it uses */

    Selectors let_uses; /* `let`s named in derived columns, which must not be columns too */
    const struct Scope *prelude;
} Program;

/* grammar/prelude.net */
extern const Source prelude_source;

/* Parse and resolve.  Reports every error that it finds, and then returns NULL.  `overrides` may be
 * NULL, and so may `recipe`, which makes a missing network an empty one. */
const Program *program_resolve(Arena *arena, const Source *source, const Overrides *overrides,
                               const Source *recipe, Diagnostics *diags);

/* False, with an error, if an override names a `let` of the recipe that nothing uses. */
bool program_uses_overrides(const Program *program, Diagnostics *diags);

/* Add the `data` settings of an earlier program that this one does not state. */
void program_inherit_data(Arena *arena, Program *program, const Program *earlier);

/* Whether the user wrote this, in the program or in an override. */
bool program_has_span(const Program *program, Span span);

/* Whether the recipe has a `let` of this name that the program's own choices leave unused. */
bool program_bypasses(const Program *program, const char *name);

/* Stages that the compiler itself puts in a line, such as "impute(median)", placed at `span`. */
Pipeline program_stages(Arena *arena, const Program *program, const char *text, Place place,
                        Span span);

/* Source text that resolves to the same program, and leans on no default and no prelude. */
void program_print(Text *out, const Program *program);

/* Its `data` or `device` block after a blank line, if it has one. */
void program_print_data(Text *out, const Program *program);
void program_print_device(Text *out, const Program *program);

/* A stage as a user would write it: without the arguments that are at their defaults. */
const char *call_summary(Arena *arena, const Call *call);
const char *line_summary(Arena *arena, const Line *line);

/* What an argument may be, in words: "a number above 0 or `none`". */
const char *param_describe(Arena *arena, const Param *param);

#endif
