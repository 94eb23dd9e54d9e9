/* Resolves a line of `inputs` or `outputs`, and checks the order of its stages. */
#include <string.h>

#include "language/program/resolver.h"
#include "language/stages/direction.h"
#include "language/stages/head.h"
#include "language/stages/losses.h"
#include "language/stages/series.h"
#include "language/syntax/print.h"

static const Expr *sole_argument(const Expr *call)
{
    const Bindings *arguments = &call->arguments;
    return arguments->count == 1 && !arguments->items[0].name ? arguments->items[0].value : NULL;
}

static bool resolve_rest(Resolver *resolver, const Expr *call, Selector *selector)
{
    static const Kind kinds[] = {KIND_NUMBER, KIND_CATEGORY, KIND_DATE, KIND_PROSE};
    const Expr *argument = sole_argument(call);
    selector->kind = SELECT_REST;
    for (size_t i = 0; argument && argument->kind == EXPR_NAME && i < COUNT_OF(kinds); i++)
        if (strcmp(argument->text, kind_name(kinds[i])) == 0)
            selector->only = kinds[i];
    if (selector->only || call->arguments.count == 0)
        return true;
    resolver_error(resolver, call->span,
                   "`rest` takes `number`, `category`, `date`, `text` or nothing");
    return false;
}

static bool resolve_like(Resolver *resolver, Closure call, Selector *selector)
{
    Closure pattern = {sole_argument(call.expr), call.environment};
    if (pattern.expr && !expand(resolver, &pattern))
        return false;
    if (!pattern.expr || pattern.expr->kind != EXPR_STRING) {
        resolver_error(resolver, call.expr->span,
                       "`like` takes a pattern in quotes, as in `like(\"px*\")`");
        return false;
    }
    selector->kind = SELECT_GLOB;
    selector->name = pattern.expr->text;
    return true;
}

static bool reject_selector(Resolver *resolver, const Expr *expr)
{
    Diag *diag = resolver_error(resolver, expr->span, "a line starts with its columns");
    if (expr->kind == EXPR_STRING)
        diag_help(diag, "a column's name takes backticks, not quotes");
    else if (expr->kind == EXPR_BINARY || expr->kind == EXPR_CALL || expr->kind == EXPR_UNARY)
        diag_help(diag,
                  "write `%.*s` with its backticks if it is one column; a formula needs a name, as "
                  "in `new = %s`",
                  (int)(expr->span.end - expr->span.begin),
                  expr->span.source->text + expr->span.begin,
                  expr_to_string(resolver->arena, expr));
    else
        diag_help(diag, "put a name that is not a plain word in backticks");
    return false;
}

static bool resolve_selector(Resolver *resolver, Closure closure, Line *line)
{
    const Expr *expr = closure.expr;
    Selector selector = {SELECT_NAME, expr->span, .name = expr->text};
    bool sound = true;
    if (expr->kind == EXPR_LIST) {
        for (size_t i = 0; i < expr->items.count; i++)
            sound &= resolve_selector(resolver,
                                      (Closure){expr->items.items[i], closure.environment}, line);
        return sound;
    }
    if (expr->kind == EXPR_RANGE && expr->left->kind == EXPR_NAME && expr->right->kind == EXPR_NAME)
        selector = (Selector){SELECT_RUN, expr->span, expr->left->text, .last = expr->right->text};
    else if (expr->kind == EXPR_CALL && strcmp(expr->text, "rest") == 0)
        sound = resolve_rest(resolver, expr, &selector);
    else if (expr->kind == EXPR_CALL && strcmp(expr->text, "like") == 0)
        sound = resolve_like(resolver, closure, &selector);
    else if (expr->kind != EXPR_NAME)
        sound = reject_selector(resolver, expr);
    LIST_PUSH(resolver->arena, line->selectors, selector);
    return sound;
}

static bool resolve_derived(Resolver *resolver, Closure closure, Line *line)
{
    resolver->derived = line;
    line->formula = resolve_formula(resolver, closure);
    resolver->derived = NULL;
    if (!line->formula)
        return false;
    if (line->formula->learns)
        resolver_error(resolver, closure.expr->span, "`learn` works only in the network");
    else if (line->selectors.count == 0)
        diag_help(resolver_error(resolver, closure.expr->span, "`%s` uses no column", line->name),
                  "a column that is named like a `let` takes backticks");
    return !line->formula->learns && line->selectors.count > 0;
}

/* What is wrong with a stage's place in its line, or NULL. */
static const char *misplacement(Arena *arena, const Pipeline *stages, size_t at)
{
    const Call *call = stages->items[at];
    const Call *next = at + 1 < stages->count ? stages->items[at + 1] : NULL;
    if (call_has(call, TRAIT_DROPS) && stages->count > 1)
        return "must be its line's only stage";
    if (next && call_has(call, TRAIT_LOSS | TRAIT_TRAINS | TRAIT_MONOTONE))
        return "must end its line";
    bool is_last_coding = stage_of(call)->head || call_has(call, TRAIT_INTERVAL);
    bool takes_interval = stage_of(call)->head == &mean_head;
    if (!next || !is_last_coding || call_has(next, TRAIT_LOSS) ||
        (takes_interval && call_has(next, TRAIT_INTERVAL)))
        return NULL;
    return string_format(arena, "can be followed only by %s`loss`, and not by `%s`",
                         takes_interval ? "`interval` and " : "", call_summary(arena, next));
}

static bool check_order(Resolver *resolver, const Pipeline *stages)
{
    for (size_t i = 0; i < stages->count; i++) {
        const char *problem = misplacement(resolver->arena, stages, i);
        if (problem) {
            resolver_error(resolver, stages->items[i]->span, "`%s` %s",
                           stages->items[i]->signature->name, problem);
            return false;
        }
    }
    return true;
}

/* Labels are what the stages before `classes` give, so those need no inverse. */
static bool check_inverses(Resolver *resolver, const Pipeline *stages)
{
    if (head_of_line(&(Line){.stages = *stages}).type->has_labels)
        return true;
    for (size_t i = 0; i < stages->count; i++) {
        if (!call_has(stages->items[i], TRAIT_FUNCTION))
            continue;
        const Formula *formula = stages->items[i]->arguments[0].formula;
        Arena *scratch = arena_new(resolver->arena);
        bool invertible =
            formula_invert(formula, graph_input(graph_new(scratch), TYPE_F64, 1, ORDER_BY_UNIT));
        arena_free(scratch);
        if (!invertible) {
            diag_help(resolver_error(resolver, formula->span,
                                     "`%s` has no inverse, which predictions need",
                                     formula->function->name),
                      "to predict its result instead, derive a column: `new = %s(...)`",
                      formula->function->name);
            return false;
        }
    }
    return true;
}

static bool check_loss(Resolver *resolver, const Head *head)
{
    const char *own = head->type->loss, *given = head->loss ? loss_of_one_head(head->loss) : own;
    if (own && !(given && strcmp(given, own) == 0))
        diag_help(resolver_error(resolver, head->loss->span, "`%s` brings its own loss",
                                 head->call->signature->name),
                  "leave this out; to weigh the line, write `loss(%s, weight = 2)`", own);
    else if (given && !own)
        resolver_error(resolver, head->loss->span, "`%s` is the loss of %s, and this line has none",
                       given,
                       strcmp(given, quantile_head.loss) == 0 ? "`quantiles`"
                                                              : "`poisson`, `gamma` or `tweedie`");
    else
        return true;
    return false;
}

/* A mean is not kept by a change of scale, and a quantile only by one that keeps the order. */
static bool check_head(Resolver *resolver, const Line *line)
{
    Head head = head_of_line(line);
    for (size_t i = 0; head.type == &mean_head && line->stages.items[i] != head.call; i++) {
        const Call *call = line->stages.items[i];
        if (stage_of(call)->invert || stage_of(call)->expand) {
            diag_help(
                resolver_error(resolver, call->span, "`%s` can't come before `%s`",
                               call_summary(resolver->arena, call), head.call->signature->name),
                "leave it out: `%s` takes the values as they are", head.call->signature->name);
            return false;
        }
    }
    const Call *falling = head.type == &quantile_head
                              ? first_that_may_fall(resolver->arena, &line->stages, false)
                              : NULL;
    if (falling)
        diag_help(resolver_error(resolver, falling->span,
                                 "`%s` may change the order of values, which `quantiles` needs",
                                 call_summary(resolver->arena, falling)),
                  "use a function that always rises, such as `log`, `log1p` or `sqrt`");
    return !falling && check_loss(resolver, &head);
}

/* Which rows have a target is told from their cells, before anything is computed. */
static bool check_screens(Resolver *resolver, const Line *line)
{
    size_t first = line->formula ? 0 : leading_screens(&line->stages);
    for (size_t i = first; i < line->stages.count; i++) {
        const Call *call = line->stages.items[i];
        if (stage_of(call)->screen || call_has(call, TRAIT_FORECASTS)) {
            resolver_error(resolver, call->span,
                           "in `outputs`, `%s` must come straight after the table's own columns",
                           call->signature->name);
            return false;
        }
    }
    return true;
}

static bool check_forecast(Resolver *resolver, const Line *line)
{
    const Call *ahead = line_forecast(line);
    for (size_t i = 0; i < line->stages.count; i++) {
        const Call *call = line->stages.items[i];
        const char *problem = call_has(call, TRAIT_RECALLS) && !ahead
                                  ? "reads the target's past, which only a forecast may"
                              : call_has(call, TRAIT_FORECASTS) && call != ahead
                                  ? "is in this line twice"
                                  : NULL;
        if (problem) {
            resolver_error(resolver, call->span, "`%s` %s", call->signature->name, problem);
            return false;
        }
    }
    return true;
}

bool resolve_line(Resolver *resolver, const Binding *binding, const Environment *environment,
                  Place place, Line *line)
{
    const Expr *value = binding->value;
    bool piped = value->kind == EXPR_PIPE;
    Closure head = {piped ? value->items.items[0] : value, environment};
    *line = (Line){head.expr->span, .name = binding->name};
    resolver->used_override = false;
    bool sound = binding->name ? resolve_derived(resolver, head, line)
                               : resolve_selector(resolver, head, line);
    line->columns_are_overridden = resolver->used_override;
    for (size_t i = 1; piped && i < value->items.count; i++) {
        Closure stage = {value->items.items[i], environment};
        sound &= resolve_pipeline(resolver, stage, place, &line->stages);
    }
    line->is_overridden = resolver->used_override;
    return sound && check_order(resolver, &line->stages) &&
           (place == IN_INPUTS ||
            (check_screens(resolver, line) && check_forecast(resolver, line) &&
             check_inverses(resolver, &line->stages) && check_head(resolver, line)));
}
