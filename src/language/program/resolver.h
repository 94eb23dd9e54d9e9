/* What the resolver's files share.  A function that fails has reported why. */
#ifndef NETC_PROGRAM_RESOLVER_H
#define NETC_PROGRAM_RESOLVER_H

#include "base/suggest.h"
#include "language/program/program.h"
#include "language/program/usual_names.h"

typedef struct Scope Scope;

typedef struct {
    Definition definition;
    const Scope *scope;
    enum { ENTRY_WAITING, ENTRY_RESOLVING, ENTRY_RESOLVED } state; /* of a `fn` */
    const Function *function;                                      /* NULL if it has errors */
    bool is_used;                                                  /* of a `let` */
    bool is_overridden; /* a `let` by the caller, or a `fn` through a `let` that it uses */
} ScopeEntry;

/* The definitions of one source. */
struct Scope {
    LIST(ScopeEntry) entries;
    const Scope *outer;
};

/* Whether it is a number with a unit, as `16k` is. */
static inline bool is_size(const Expr *expr)
{
    return expr->kind == EXPR_NUMBER && expr->span.source &&
           ascii_is_letter(expr->span.source->text[expr->span.end - 1]);
}

typedef struct Environment Environment;

/* An expression, and what its names mean. */
typedef struct {
    const Expr *expr;
    const Environment *environment;
} Closure;

struct Environment {
    const Scope *scope;
    const Definition *definition; /* whose body this is, if any */
    const Closure *arguments;     /* of a `let`; a `fn`'s parameters are its formula's inputs */
    const Environment *caller;
    int depth;
};

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    Program *program;
    const Scope *prelude;
    Line *derived;      /* the line whose formula is being resolved; its free names are columns */
    Graph *scratch;     /* for folding constants */
    bool used_override; /* set whenever an overridden `let` is expanded */
    size_t expansions;
    int depth;
    bool exhausted; /* a limit was passed, and all else fails in silence */
} Resolver;

/* scope.c */

/* Add the definitions, but don't look into them yet. */
Scope *scope_new(Resolver *resolver, const Syntax *syntax, const Scope *outer);
const Environment *scope_environment(Resolver *resolver, const Scope *scope);
ScopeEntry *scope_find(const Scope *scope, const char *name);
void scope_suggest(const Scope *scope, Suggestion *suggestion);

/* An error, unless that place has one already, as when a faulty `let` is used twice. */
Diag *resolver_error(Resolver *resolver, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* Go one level into an expression, or back out. */
bool resolver_enter(Resolver *resolver, Span span);
void resolver_leave(Resolver *resolver);

/* The position of `name` among the parameters of the definition at hand, or -1. */
int environment_parameter(const Environment *environment, const Expr *name);

/* Replace a `let` or one of its parameters by what it stands for, until it is neither. */
bool expand(Resolver *resolver, Closure *closure);

/* The arguments of a call, or of a bare name, in the order of `names` and NULL where not given.
 * The first `piped` come from elsewhere. */
const Expr **match_arguments(Resolver *resolver, const Expr *call, const char *const *names,
                             int count, int piped);
void report_missing_argument(Resolver *resolver, const Expr *call, const char *name);

static inline bool is_word(const Expr *expr)
{
    return expr->kind == EXPR_CALL || (expr->kind == EXPR_NAME && !expr->quoted);
}

static inline Span word_span(const Expr *word)
{
    return word->kind == EXPR_CALL ? word->head_span : word->span;
}

/* resolve_formula.c */

void resolve_functions(Resolver *resolver, const Scope *scope);
const Formula *resolve_formula(Resolver *resolver, Closure closure);

/* Whether a word names a `fn` or a built-in function. */
bool names_function(Closure word);
void suggest_functions(Suggestion *suggestion, const Scope *scope);

/* A call whose first `piped` arguments are the formula's inputs.  Needs: `names_function`. */
const Formula *resolve_function_call(Resolver *resolver, Closure word, int piped);

/* resolve_call.c */

bool resolve_value(Resolver *resolver, Closure closure, const Param *param, Place place,
                   Value *value);
bool resolve_default(Resolver *resolver, const Param *param, Span span, Value *value);

/* Append the stages to `pipeline`. */
bool resolve_pipeline(Resolver *resolver, Closure closure, Place place, Pipeline *pipeline);

/* The compiler's own text, which sees the prelude alone. */
Closure builtin_expression(Resolver *resolver, const char *text);

/* resolve_line.c */

bool resolve_line(Resolver *resolver, const Binding *binding, const Environment *environment,
                  Place place, Line *line);

#endif
