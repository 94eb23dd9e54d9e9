/* Resolves stages and their arguments, and checks them against the stage table. */
#include <math.h>
#include <string.h>

#include "language/program/resolver.h"
#include "language/syntax/parse.h"

enum {
    ANY_NUMBER = ACCEPTS_NUMBER | ACCEPTS_POSITIVE | ACCEPTS_NON_NEGATIVE | ACCEPTS_SHARE |
                 ACCEPTS_WHOLE | ACCEPTS_COUNT,
};

static const struct {
    unsigned flag;
    const char *words;
} acceptable[] = {
    {ACCEPTS_NUMBER, "a number"},
    {ACCEPTS_POSITIVE, "a number above 0"},
    {ACCEPTS_NON_NEGATIVE, "a number of 0 or more"},
    {ACCEPTS_SHARE, "a number from 0 to below 1"},
    {ACCEPTS_WHOLE, "a whole number from 0 to 2 billion"},
    {ACCEPTS_COUNT, "a whole number from 1 to 2 billion"},
    {ACCEPTS_SIZE, "a size such as `16k`"},
    {ACCEPTS_RANGE, "a rising range of such, as in `3..5`"},
    {ACCEPTS_TRUTH, "`true` or `false`"},
    {ACCEPTS_TEXT, "text in quotes"},
    {ACCEPTS_COLUMN, "a column's name"},
    {ACCEPTS_NONE, "`none`"},
    {ACCEPTS_LOSS, "a function like `mse`"},
};

const char *param_describe(Arena *arena, const Param *param)
{
    LIST(const char *) parts = {0};
    for (size_t i = 0; i < COUNT_OF(acceptable); i++)
        if (param->accepts & acceptable[i].flag)
            LIST_PUSH(arena, parts, acceptable[i].words);
    for (size_t i = 0; param->choices && i < param->choices->count; i++)
        LIST_PUSH(arena, parts, string_format(arena, "`%s`", choices_at(param->choices, i)->name));

    Text text = {.arena = arena};
    bool may_be_list = param->accepts & ACCEPTS_LIST, may_be_one = param->accepts & ACCEPTS_SINGLE;
    text_add(&text, may_be_list && !may_be_one ? "a list, with each item " : "");
    for (size_t i = 0; i < parts.count; i++)
        text_addf(&text, "%s%s", i == 0 ? "" : i + 1 < parts.count ? ", " : " or ", parts.items[i]);
    text_add(&text, may_be_list && may_be_one ? ", or a list of such" : "");
    return text_string(&text);
}

/* The word that netc has for a usual name such as `xavier`, if `param` takes it; or else NULL. */
static const char *translated_value(Closure word, const Param *param)
{
    Expr own = {EXPR_NAME, .text = usual_name_translate(word.expr->text)};
    bool is_taken =
        (param->choices && choices_find(param->choices, own.text)) ||
        (param->accepts & ACCEPTS_LOSS && names_function((Closure){&own, word.environment}));
    return is_taken ? own.text : NULL;
}

static bool reject(Resolver *resolver, Closure closure, const Param *param)
{
    const Expr *expr = closure.expr;
    Diag *diag = resolver_error(resolver, expr->span, "`%s` must be %s", param->name,
                                param_describe(resolver->arena, param));
    if (is_word(expr) || expr->kind == EXPR_STRING) {
        Suggestion suggestion = {.wanted = expr->text};
        for (size_t i = 0; param->choices && i < param->choices->count; i++)
            suggest_consider(&suggestion, choices_at(param->choices, i)->name);
        if (!names_function(closure))
            scope_suggest(closure.environment->scope, &suggestion);
        const char *translated = translated_value(closure, param);
        diag_suggest(diag, translated ? translated : suggestion.best);
    }
    return false;
}

static bool is_within(double number, unsigned accepts)
{
    if (accepts & (ACCEPTS_WHOLE | ACCEPTS_COUNT))
        return number == floor(number) && number <= MAX_WHOLE_NUMBER &&
               number >= (accepts & ACCEPTS_COUNT ? 1 : 0);
    if (accepts & ACCEPTS_SHARE)
        return number >= 0 && number < 1;
    if (accepts & ACCEPTS_POSITIVE)
        return number > 0;
    return accepts & ACCEPTS_NUMBER || number >= 0;
}

/* `f(a, b)` as `f([a, b])`.  Any other call stays as it is. */
static const Expr *with_brackets(Arena *arena, const Expr *call)
{
    Expr *list = ARENA_COPY(arena, Expr, (&(Expr){EXPR_LIST, .span = call->span}), 1);
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Binding *argument = &call->arguments.items[i];
        if (argument->name || argument->value->kind == EXPR_LIST)
            return call;
        LIST_PUSH(arena, list->items, argument->value);
    }
    Expr *bracketed = ARENA_COPY(arena, Expr, call, 1);
    bracketed->arguments = (Bindings){0};
    LIST_PUSH(arena, bracketed->arguments, (Binding){.value = list});
    return bracketed;
}

static const Call *resolve_call(Resolver *resolver, Closure word, const Signature *signature,
                                Place place)
{
    if (signature->params[0].accepts & ACCEPTS_LOOSE)
        word.expr = with_brackets(resolver->arena, word.expr);
    int count = signature_param_count(signature);
    const char *names[MAX_PARAMS];
    for (int i = 0; i < count; i++)
        names[i] = signature->params[i].name;
    const Expr **given = match_arguments(resolver, word.expr, names, count, 0);
    if (!given)
        return NULL;

    Value *arguments = ARENA_ARRAY(resolver->arena, Value, count);
    bool sound = true;
    for (int i = 0; i < count; i++) {
        const Param *param = &signature->params[i];
        if (given[i]) {
            Closure argument = {given[i], word.environment};
            sound &= resolve_value(resolver, argument, param, place, &arguments[i]);
        } else if (param->fallback) {
            sound &= resolve_default(resolver, param, word.expr->span, &arguments[i]);
        } else {
            report_missing_argument(resolver, word.expr, param->name);
            sound = false;
        }
    }
    Call call = {signature, word.expr->span, arguments};
    const char *objection = sound && signature->objection ? signature->objection(&call) : NULL;
    if (objection)
        resolver_error(resolver, call.span, "%s", objection);
    return sound && !objection ? ARENA_COPY(resolver->arena, Call, &call, 1) : NULL;
}

static bool resolve_piped(Resolver *resolver, Closure word, int piped, Place place, Value *value)
{
    *value = (Value){VALUE_FORMULA, word.expr->span,
                     .formula = resolve_function_call(resolver, word, piped), .piped = piped};
    if (!value->formula || !value->formula->learns || place == IN_NETWORK)
        return value->formula != NULL;
    resolver_error(resolver, value->span, "`%s` uses `learn`, which works only in the network",
                   word.expr->text);
    return false;
}

static bool resolve_list(Resolver *resolver, Closure list, const Param *param, Place place,
                         Value *value)
{
    Param item_param = *param;
    item_param.accepts &= ~(unsigned)(ACCEPTS_LIST | ACCEPTS_NONE);
    value->kind = VALUE_LIST;
    bool sound = true;
    for (size_t i = 0; i < list.expr->items.count; i++) {
        Closure closure = {list.expr->items.items[i], list.environment};
        Value item;
        sound &= resolve_value(resolver, closure, &item_param, place, &item);
        LIST_PUSH(resolver->arena, value->list, item);
    }
    return sound;
}

static bool is_keyword(const Expr *expr, const char *keyword)
{
    return expr->kind == EXPR_NAME && strcmp(expr->text, keyword) == 0;
}

static bool resolve_number(Resolver *resolver, Closure closure, const Param *param, Value *value)
{
    ExprKind kind = closure.expr->kind;
    bool computable = kind == EXPR_NUMBER || kind == EXPR_UNARY || kind == EXPR_BINARY ||
                      (kind == EXPR_CALL && names_function(closure));
    if (!computable || !(param->accepts & ANY_NUMBER))
        return reject(resolver, closure, param);
    const Formula *formula = param->accepts & ACCEPTS_SIZE && is_size(closure.expr)
                                 ? &(Formula){FORMULA_NUMBER, .number = floor(closure.expr->number)}
                                 : resolve_formula(resolver, closure);
    if (!formula)
        return false;
    value->kind = VALUE_NUMBER;
    value->number = formula->number;
    return (formula->kind == FORMULA_NUMBER && is_within(formula->number, param->accepts)) ||
           reject(resolver, closure, param);
}

static bool resolve_range(Resolver *resolver, Closure range, const Param *param, Value *value)
{
    Value *ends = ARENA_ARRAY(resolver->arena, Value, 2);
    Closure low = {range.expr->left, range.environment},
            high = {range.expr->right, range.environment};
    value->kind = VALUE_RANGE;
    value->list.items = ends;
    value->list.count = 2;
    return expand(resolver, &low) && expand(resolver, &high) &&
           resolve_number(resolver, low, param, &ends[0]) &&
           resolve_number(resolver, high, param, &ends[1]) &&
           (ends[0].number <= ends[1].number || reject(resolver, range, param));
}

bool resolve_value(Resolver *resolver, Closure closure, const Param *param, Place place,
                   Value *value)
{
    *value = (Value){.span = closure.expr->span};
    if (!expand(resolver, &closure))
        return false;
    const Expr *expr = closure.expr;
    value->is_recipes = expr->kind == EXPR_NUMBER && resolver->program &&
                        expr->span.source == resolver->program->recipe;
    unsigned accepts = param->accepts;
    if (accepts & ACCEPTS_PIPELINE) {
        value->kind = VALUE_PIPELINE;
        return resolve_pipeline(resolver, closure, place, &value->pipeline);
    }
    if (accepts & ACCEPTS_LIST && (expr->kind == EXPR_LIST || !(accepts & ACCEPTS_SINGLE)))
        return expr->kind == EXPR_LIST ? resolve_list(resolver, closure, param, place, value)
                                       : reject(resolver, closure, param);
    if (accepts & ACCEPTS_RANGE && expr->kind == EXPR_RANGE)
        return resolve_range(resolver, closure, param, value);
    if (accepts & ACCEPTS_LOSS && names_function(closure))
        return resolve_piped(resolver, closure, 2, place, value);

    const Signature *choice =
        param->choices && is_word(expr) ? choices_find(param->choices, expr->text) : NULL;
    if (choice) {
        value->kind = VALUE_CHOICE;
        value->choice = resolve_call(resolver, closure, choice, place);
        return value->choice != NULL;
    }
    if (accepts & ACCEPTS_TRUTH && (is_keyword(expr, "true") || is_keyword(expr, "false"))) {
        value->kind = VALUE_TRUTH;
        value->number = is_keyword(expr, "true");
        return true;
    }
    if (accepts & ACCEPTS_TEXT && expr->kind == EXPR_STRING) {
        value->kind = VALUE_TEXT;
        value->text = expr->text;
        return true;
    }
    if (accepts & ACCEPTS_COLUMN && expr->kind == EXPR_NAME &&
        (expr->quoted || !is_keyword(expr, "none"))) {
        value->kind = VALUE_COLUMN;
        value->text = expr->text;
        return true;
    }
    return (accepts & ACCEPTS_NONE && is_keyword(expr, "none")) ||
           resolve_number(resolver, closure, param, value);
}

Closure builtin_expression(Resolver *resolver, const char *text)
{
    const Source *source = source_new(resolver->arena, "built-in", text);
    return (Closure){parse_expression(resolver->arena, source, resolver->diags),
                     scope_environment(resolver, resolver->prelude)};
}

bool resolve_default(Resolver *resolver, const Param *param, Span span, Value *value)
{
    bool sound = resolve_value(resolver, builtin_expression(resolver, param->fallback), param,
                               IN_NETWORK, value);
    value->span = span;
    return sound;
}

static const char *place_name(unsigned places)
{
    return places & IN_INPUTS ? "inputs" : places & IN_OUTPUTS ? "outputs" : "network";
}

static void report_unknown_stage(Resolver *resolver, Closure word, Place place)
{
    const Expr *expr = word.expr;
    Suggestion suggestion = {.wanted = expr->text};
    for (size_t i = 0; stage_at(i); i++)
        if (stage_at(i)->places & place)
            suggest_consider(&suggestion, stage_at(i)->signature.name);
    suggest_functions(&suggestion, word.environment->scope);
    Diag *diag = resolver_error(resolver, word_span(expr), "there is no stage `%s`", expr->text);
    if (!hint_usual_name(diag, resolver->diags, expr->text, MEANS_PROGRAM))
        diag_suggest(diag, suggestion.best);
}

static const Call *resolve_stage(Resolver *resolver, Closure word, Place place)
{
    const Expr *expr = word.expr;
    if (!is_word(expr)) {
        Diag *diag = resolver_error(resolver, expr->span, "a stage is wanted here");
        if (expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY)
            diag_help(diag, "to pipe through a formula, name it first: `fn f(x) = ...`");
        return NULL;
    }
    if (names_function(word)) {
        Value *formula = ARENA_NEW(resolver->arena, Value);
        Call call = {&formula_stage.signature, expr->span, formula};
        return resolve_piped(resolver, word, 1, place, formula)
                   ? ARENA_COPY(resolver->arena, Call, &call, 1)
                   : NULL;
    }
    const Stage *stage = stage_find(expr->text);
    if (stage && stage->places & place)
        return resolve_call(resolver, word, &stage->signature, place);
    if (stage)
        resolver_error(resolver, word_span(expr), "`%s` belongs in `%s`, not in `%s`", expr->text,
                       place_name(stage->places), place_name(place));
    else
        report_unknown_stage(resolver, word, place);
    return NULL;
}

bool resolve_pipeline(Resolver *resolver, Closure closure, Place place, Pipeline *pipeline)
{
    if (!expand(resolver, &closure) || !resolver_enter(resolver, closure.expr->span))
        return false;
    bool sound = true;
    if (closure.expr->kind == EXPR_PIPE) {
        for (size_t i = 0; i < closure.expr->items.count; i++) {
            Closure item = {closure.expr->items.items[i], closure.environment};
            sound &= resolve_pipeline(resolver, item, place, pipeline);
        }
    } else {
        const Call *call = resolve_stage(resolver, closure, place);
        sound = call != NULL;
        if (call)
            LIST_PUSH(resolver->arena, *pipeline, call);
    }
    resolver_leave(resolver);
    return sound;
}
