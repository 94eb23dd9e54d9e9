/* Looks names up among the definitions.  A `let` is expanded where it is used, and each of its
 * arguments is resolved where it was written. */
#include <string.h>

#include "language/program/resolver.h"

enum { MAX_DEFINITIONS = 2000, MAX_EXPANSIONS = 500000, MAX_LET_DEPTH = 200, MAX_NESTING = 900 };

static bool same_span(Span a, Span b)
{
    return a.source == b.source && a.begin == b.begin && a.end == b.end;
}

Diag *resolver_error(Resolver *resolver, Span span, const char *format, ...)
{
    const char *message;
    FORMAT_ARGUMENTS(message, resolver->arena, format);

    enum { MAX_ERRORS = 100 };
    Diagnostics *diags = resolver->diags;
    bool shown = diags->error_count < MAX_ERRORS && !resolver->exhausted;
    for (size_t i = 0; shown && span.source && i < diags->list.count; i++)
        shown = !same_span(diags->list.items[i]->message.span, span);
    Diagnostics muted = {.arena = resolver->arena};
    return diag_error(shown ? diags : &muted, span, "%s", message);
}

static bool exhaust(Resolver *resolver, Span span, const char *what, int limit)
{
    resolver_error(resolver, span, "the program has over %d %s", limit, what);
    resolver->exhausted = true;
    return false;
}

bool resolver_enter(Resolver *resolver, Span span)
{
    if (resolver->depth >= MAX_NESTING)
        return exhaust(resolver, span, "levels of nesting", MAX_NESTING);
    resolver->depth++;
    return true;
}

void resolver_leave(Resolver *resolver)
{
    resolver->depth--;
}

ScopeEntry *scope_find(const Scope *scope, const char *name)
{
    for (; scope; scope = scope->outer)
        for (size_t i = 0; i < scope->entries.count; i++)
            if (strcmp(scope->entries.items[i].definition.name, name) == 0)
                return &scope->entries.items[i];
    return NULL;
}

void scope_suggest(const Scope *scope, Suggestion *suggestion)
{
    for (; scope; scope = scope->outer)
        for (size_t i = 0; i < scope->entries.count; i++)
            suggest_consider(suggestion, scope->entries.items[i].definition.name);
}

Scope *scope_new(Resolver *resolver, const Syntax *syntax, const Scope *outer)
{
    Scope *scope = ARENA_NEW(resolver->arena, Scope);
    for (size_t i = 0; i < syntax->definitions.count; i++) {
        const Definition *definition = &syntax->definitions.items[i];
        if (i == MAX_DEFINITIONS) {
            exhaust(resolver, definition->name_span, "definitions", MAX_DEFINITIONS);
            break;
        }
        const ScopeEntry *earlier = scope_find(scope, definition->name);
        if (earlier)
            diag_note(resolver_error(resolver, definition->name_span, "`%s` is defined twice",
                                     definition->name),
                      earlier->definition.name_span, "it is first defined here");
        else
            LIST_PUSH(resolver->arena, scope->entries, (ScopeEntry){*definition, .scope = scope});
    }
    scope->outer = outer;
    return scope;
}

const Environment *scope_environment(Resolver *resolver, const Scope *scope)
{
    Environment *environment = ARENA_NEW(resolver->arena, Environment);
    environment->scope = scope;
    return environment;
}

int environment_parameter(const Environment *environment, const Expr *name)
{
    const Definition *definition = environment->definition;
    if (!definition || name->kind != EXPR_NAME)
        return -1;
    for (size_t i = 0; i < definition->parameters.count; i++)
        if (strcmp(definition->parameters.items[i].name, name->text) == 0)
            return (int)i;
    return -1;
}

static int named_position(Resolver *resolver, const Expr *call, const Binding *argument,
                          const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], argument->name) == 0)
            return i;
    Diag *diag = resolver_error(resolver, argument->name_span, "`%s` has no argument `%s`",
                                call->text, argument->name);
    Text all = {.arena = resolver->arena};
    for (int i = 0; i < count; i++)
        text_addf(&all, "%s`%s`", i ? ", " : "", names[i]);
    if (count > 0)
        diag_help(diag, "it takes %s", text_string(&all));
    diag_suggest(diag, suggest_nearest(argument->name, names, (size_t)count));
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], usual_name_translate(argument->name)) == 0)
            diag_suggest(diag, names[i]);
    return -1;
}

static void report_excess(Resolver *resolver, const Expr *call, Span span, int count, int piped)
{
    int room = count - piped;
    Diag *diag = room == 0
                     ? resolver_error(resolver, span, "`%s` takes no arguments%s", call->text,
                                      piped ? " here" : "")
                     : resolver_error(resolver, span, "`%s` takes at most %d argument%s%s",
                                      call->text, room, room == 1 ? "" : "s", piped ? " here" : "");
    if (piped)
        diag_help(diag, piped == 1 ? "the piped value is its first argument; leave that out"
                                   : "a loss is handed the predicted and the actual value");
}

const Expr **match_arguments(Resolver *resolver, const Expr *call, const char *const *names,
                             int count, int piped)
{
    const Expr **given = ARENA_ARRAY(resolver->arena, const Expr *, count + 1);
    bool matched = true;
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Binding *argument = &call->arguments.items[i];
        if (!argument->name && i >= (size_t)(count - piped)) {
            report_excess(resolver, call, argument->value->span, count, piped);
            return NULL;
        }
        int at = argument->name
                     ? named_position(resolver, call, argument, names + piped, count - piped)
                     : (int)i;
        if (at >= 0 && given[piped + at])
            resolver_error(resolver, argument->name_span, "`%s` is given twice", argument->name);
        if (at < 0 || given[piped + at])
            matched = false;
        else
            given[piped + at] = argument->value;
    }
    return matched ? given : NULL;
}

void report_missing_argument(Resolver *resolver, const Expr *call, const char *name)
{
    resolver_error(resolver, call->span, "`%s` needs its argument `%s`", call->text, name);
}

static const Closure *let_arguments(Resolver *resolver, Closure use, const ScopeEntry *entry)
{
    const Bindings *parameters = &entry->definition.parameters;
    const char **names = ARENA_ARRAY(resolver->arena, const char *, parameters->count + 1);
    for (size_t i = 0; i < parameters->count; i++)
        names[i] = parameters->items[i].name;
    const Expr **given = match_arguments(resolver, use.expr, names, (int)parameters->count, 0);
    if (!given)
        return NULL;

    Closure *arguments = ARENA_ARRAY(resolver->arena, Closure, parameters->count + 1);
    for (size_t i = 0; i < parameters->count; i++) {
        if (given[i]) {
            arguments[i] = (Closure){given[i], use.environment};
        } else if (parameters->items[i].value) {
            arguments[i] =
                (Closure){parameters->items[i].value, scope_environment(resolver, entry->scope)};
        } else {
            report_missing_argument(resolver, use.expr, names[i]);
            return NULL;
        }
    }
    return arguments;
}

static bool expand_let(Resolver *resolver, Closure *closure, const ScopeEntry *entry)
{
    const Environment *caller = closure->environment;
    const Expr *use = closure->expr;
    for (const Environment *it = caller; it; it = it->caller) {
        if (it->definition == &entry->definition) {
            resolver_error(resolver, word_span(use), "`%s` is defined in terms of itself",
                           use->text);
            return false;
        }
    }
    if (caller->depth >= MAX_LET_DEPTH)
        return exhaust(resolver, use->span, "`let`s within each other", MAX_LET_DEPTH);
    if (resolver->derived && use->kind == EXPR_NAME)
        LIST_PUSH(resolver->arena, resolver->program->let_uses,
                  (Selector){SELECT_NAME, use->span, .name = use->text});

    Environment *inner = ARENA_NEW(resolver->arena, Environment);
    *inner = (Environment){entry->scope, &entry->definition,
                           let_arguments(resolver, *closure, entry), caller, caller->depth + 1};
    *closure = (Closure){entry->definition.value, inner};
    return inner->arguments != NULL;
}

bool expand(Resolver *resolver, Closure *closure)
{
    while (!resolver->exhausted) {
        const Expr *expr = closure->expr;
        const Environment *environment = closure->environment;
        if (++resolver->expansions > MAX_EXPANSIONS)
            return exhaust(resolver, expr->span, "terms once its `let`s are expanded",
                           MAX_EXPANSIONS);

        int parameter = environment_parameter(environment, expr);
        if (parameter >= 0 && environment->arguments) {
            *closure = environment->arguments[parameter];
            continue;
        }
        ScopeEntry *entry =
            parameter < 0 && is_word(expr) ? scope_find(environment->scope, expr->text) : NULL;
        if (!entry || entry->definition.kind == DEFINITION_FN)
            return true;
        entry->is_used = true;
        resolver->used_override |= entry->is_overridden;
        if (!expand_let(resolver, closure, entry))
            return false;
    }
    return false;
}
