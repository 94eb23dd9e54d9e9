/* Resolves expressions to formulas, and folds their constant parts. */
#include <math.h>
#include <string.h>

#include "language/program/resolver.h"
#include "runtime/counts.h"

enum { MAX_FORMULA_SIZE = 100000, MAX_FORMULA_DEPTH = 2000 };

static const Formula *formula_new(Resolver *resolver, Formula formula)
{
    formula.size++;
    formula.depth++;
    return ARENA_COPY(resolver->arena, Formula, &formula, 1);
}

static const Formula *input(Resolver *resolver, Span span, int index)
{
    return formula_new(resolver, (Formula){FORMULA_INPUT, span, .index = index});
}

static void absorb(Formula *whole, const Formula *part)
{
    whole->size += part->size;
    whole->depth = LARGER(part->depth, whole->depth);
    whole->learns |= part->learns;
}

static const Formula *fold(Resolver *resolver, const Formula *call)
{
    if (!resolver->scratch)
        resolver->scratch = graph_new(resolver->arena);
    double value = formula_lower(&(Lowering){.graph = resolver->scratch}, call, NULL, 0)->number;
    if (isfinite(value))
        return formula_new(resolver, (Formula){FORMULA_NUMBER, call->span, .number = value});
    resolver_error(resolver, call->span, "this is not a finite number");
    return NULL;
}

/* NULL if any argument is. */
static const Formula *call_of(Resolver *resolver, Span span, const Function *function,
                              const Formula *const *arguments)
{
    Formula call = {FORMULA_CALL, span, .function = function, .arguments = arguments,
                    .learns = function->rule == RULE_LEARN};
    bool constant = true;
    for (int i = 0; i < function->param_count; i++) {
        if (!arguments[i])
            return NULL;
        absorb(&call, arguments[i]);
        constant &= arguments[i]->kind == FORMULA_NUMBER;
    }
    if (function->body)
        absorb(&call, function->body);
    if (call.size > MAX_FORMULA_SIZE || call.depth > MAX_FORMULA_DEPTH) {
        resolver_error(resolver, span, "this formula has over %d terms or %d levels, written out",
                       MAX_FORMULA_SIZE, MAX_FORMULA_DEPTH);
        return NULL;
    }
    if (!constant || call.learns)
        return formula_new(resolver, call);
    resolver->expansions += call.size;
    return fold(resolver, &call);
}

static const Function *define_function(Resolver *resolver, const ScopeEntry *entry)
{
    const Definition *definition = &entry->definition;
    size_t count = definition->parameters.count;
    const char **names = ARENA_ARRAY(resolver->arena, const char *, count);
    const Formula **defaults = ARENA_ARRAY(resolver->arena, const Formula *, count);
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        const Binding *parameter = &definition->parameters.items[i];
        names[i] = parameter->name;
        if (!parameter->value)
            continue;
        Closure fallback = {parameter->value, scope_environment(resolver, entry->scope)};
        defaults[i] = resolve_formula(resolver, fallback);
        sound &= defaults[i] != NULL;
    }
    Environment inside = {entry->scope, .definition = definition};
    Function function = {definition->name, (int)count, names,
                         resolve_formula(resolver, (Closure){definition->value, &inside}),
                         .defaults = defaults};
    return sound && function.body ? ARENA_COPY(resolver->arena, Function, &function, 1) : NULL;
}

static const Function *function_of(Resolver *resolver, ScopeEntry *entry, Span use)
{
    if (entry->state == ENTRY_RESOLVING) {
        resolver_error(resolver, use, "`%s` is defined in terms of itself", entry->definition.name);
    } else if (entry->state == ENTRY_WAITING) {
        Line *derived = resolver->derived;
        resolver->derived = NULL;
        entry->state = ENTRY_RESOLVING;
        bool used_override = resolver->used_override;
        resolver->used_override = false;
        entry->function = define_function(resolver, entry);
        entry->is_overridden = resolver->used_override;
        resolver->used_override = used_override;
        entry->state = ENTRY_RESOLVED;
        resolver->derived = derived;
    }
    resolver->used_override |= entry->is_overridden;
    return entry->function;
}

void resolve_functions(Resolver *resolver, const Scope *scope)
{
    for (size_t i = 0; i < scope->entries.count; i++)
        if (scope->entries.items[i].definition.kind == DEFINITION_FN)
            function_of(resolver, &scope->entries.items[i], NO_SPAN);
}

bool names_function(Closure word)
{
    return is_word(word.expr) && (scope_find(word.environment->scope, word.expr->text) ||
                                  builtin_function(word.expr->text));
}

void suggest_functions(Suggestion *suggestion, const Scope *scope)
{
    scope_suggest(scope, suggestion);
    for (size_t i = 0; i < builtin_function_count; i++)
        suggest_consider(suggestion, builtin_functions[i].name);
}

const Formula *resolve_function_call(Resolver *resolver, Closure word, int piped)
{
    const Expr *call = word.expr;
    ScopeEntry *entry = scope_find(word.environment->scope, call->text);
    const Function *function =
        entry ? function_of(resolver, entry, word_span(call)) : builtin_function(call->text);
    if (!function)
        return NULL;
    int count = function->param_count;
    if (count < piped) {
        resolver_error(resolver, call->span, "`%s` takes one value, and a loss is handed two",
                       call->text);
        return NULL;
    }
    const Expr **given = match_arguments(resolver, call, function->param_names, count, piped);
    if (!given)
        return NULL;

    const Formula **arguments = ARENA_ARRAY(resolver->arena, const Formula *, count);
    for (int i = 0; i < count; i++) {
        if (i < piped)
            arguments[i] = input(resolver, call->span, i);
        else if (given[i])
            arguments[i] = resolve_formula(resolver, (Closure){given[i], word.environment});
        else if (function->defaults && function->defaults[i])
            arguments[i] = function->defaults[i];
        else
            report_missing_argument(resolver, call, function->param_names[i]);
    }
    return call_of(resolver, call->span, function, arguments);
}

static const Formula *column(Resolver *resolver, const Expr *name)
{
    Selectors *columns = &resolver->derived->selectors;
    size_t at = 0;
    while (at < columns->count && strcmp(columns->items[at].name, name->text) != 0)
        at++;
    if (at == columns->count)
        LIST_PUSH(resolver->arena, *columns,
                  (Selector){SELECT_NAME, name->span, .name = name->text});
    return input(resolver, name->span, (int)at);
}

static const Formula *resolve_name(Resolver *resolver, Closure closure)
{
    const Expr *name = closure.expr;
    int parameter = environment_parameter(closure.environment, name);
    if (parameter >= 0)
        return input(resolver, name->span, parameter);
    if (resolver->derived)
        return column(resolver, name);
    if (names_function(closure)) {
        resolver_error(resolver, name->span, "`%s` is a function, and needs arguments here",
                       name->text);
        return NULL;
    }
    Suggestion suggestion = {.wanted = name->text};
    const Definition *definition = closure.environment->definition;
    for (size_t i = 0; definition && i < definition->parameters.count; i++)
        suggest_consider(&suggestion, definition->parameters.items[i].name);
    scope_suggest(closure.environment->scope, &suggestion);
    diag_suggest(resolver_error(resolver, name->span, "`%s` is not defined", name->text),
                 suggestion.best);
    return NULL;
}

static const Formula *resolve_call(Resolver *resolver, Closure closure)
{
    if (names_function(closure))
        return resolve_function_call(resolver, closure, 0);
    const Expr *call = closure.expr;
    Diag *diag = resolver_error(resolver, call->head_span, "there is no function `%s`", call->text);
    Suggestion suggestion = {.wanted = call->text};
    suggest_functions(&suggestion, closure.environment->scope);
    if (stage_find(call->text))
        diag_help(diag, "`%s` is a stage: it goes after a `|`", call->text);
    else if (!hint_usual_name(diag, resolver->diags, call->text, MEANS_PROGRAM))
        diag_suggest(diag, suggestion.best);
    return NULL;
}

static const Formula *misplaced_text(Resolver *resolver, Span span)
{
    diag_help(resolver_error(resolver, span, "text is not a number"),
              "a derived column may compare a column with text, as in `colour == \"red\"`");
    return NULL;
}

static const Formula *resolve_binary(Resolver *resolver, Closure closure)
{
    const Expr *expr = closure.expr;
    Closure sides[2] = {{expr->left, closure.environment}, {expr->right, closure.environment}};
    const Formula **operands = ARENA_ARRAY(resolver->arena, const Formula *, 2);
    bool may_compare_text =
        resolver->derived && (expr->op == OPERATOR_EQUAL || expr->op == OPERATOR_NOT_EQUAL);
    int text = -1;
    for (int i = 0; i < 2; i++) {
        if (!expand(resolver, &sides[i]))
            continue;
        if (may_compare_text && text < 0 && sides[i].expr->kind == EXPR_STRING)
            text = i;
        else
            operands[i] = resolve_formula(resolver, sides[i]);
    }
    if (text >= 0 && operands[1 - text]) {
        const Expr *level = sides[text].expr;
        if (operands[1 - text]->kind != FORMULA_INPUT)
            return misplaced_text(resolver, level->span);
        operands[text] = formula_new(resolver, (Formula){FORMULA_LEVEL, level->span,
                                                         .index = operands[1 - text]->index,
                                                         .text = level->text});
    }
    return call_of(resolver, expr->span, &operator_functions[expr->op], operands);
}

static const Formula *resolve_expanded(Resolver *resolver, Closure closure)
{
    const Expr *expr = closure.expr;
    switch (expr->kind) {
    case EXPR_NUMBER:
        if (is_size(expr)) {
            diag_help(resolver_error(resolver, expr->span, "only `flash` and `ram` take a size"),
                      "write the number out, or put a column's name in backticks");
            return NULL;
        }
        return formula_new(resolver, (Formula){FORMULA_NUMBER, expr->span, .number = expr->number});
    case EXPR_NAME:
        return resolve_name(resolver, closure);
    case EXPR_CALL:
        return resolve_call(resolver, closure);
    case EXPR_UNARY: {
        const Formula **operand = ARENA_NEW(resolver->arena, const Formula *);
        *operand = resolve_formula(resolver, (Closure){expr->right, closure.environment});
        return call_of(resolver, expr->span, &operator_functions[expr->op], operand);
    }
    case EXPR_BINARY:
        return resolve_binary(resolver, closure);
    case EXPR_STRING:
        return misplaced_text(resolver, expr->span);
    case EXPR_LIST:
    case EXPR_RANGE:
    case EXPR_PIPE:
        break;
    }
    resolver_error(resolver, expr->span, "a number is wanted here, not a %s",
                   expr->kind == EXPR_PIPE   ? "pipeline"
                   : expr->kind == EXPR_LIST ? "list"
                                             : "range");
    return NULL;
}

const Formula *resolve_formula(Resolver *resolver, Closure closure)
{
    if (!expand(resolver, &closure) || !resolver_enter(resolver, closure.expr->span))
        return NULL;
    const Formula *formula = resolve_expanded(resolver, closure);
    resolver_leave(resolver);
    return formula;
}
