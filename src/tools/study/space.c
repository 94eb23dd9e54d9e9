#include "tools/study/space.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "language/syntax/literal.h"
#include "language/syntax/parse.h"
#include "language/syntax/print.h"
#include "tools/study/rewrite.h"

/* A range with ends at least this many times apart is drawn evenly in its logarithm. */
#define WIDE_RATIO 10

/* Draws are rounded to about this share of the range, or of their own size in a wide one. */
#define GRAIN 0.1
#define NARROW_GRAIN 0.02

static bool read_number(const Expr *expr, double *number)
{
    bool negated = expr->kind == EXPR_UNARY && expr->op == OPERATOR_NEGATE;
    const Expr *digits = negated ? expr->right : expr;
    *number = negated ? -digits->number : digits->number;
    return digits->kind == EXPR_NUMBER;
}

/* `2` is written as a whole number, and `2.0` is not. */
static bool is_written_whole(const Expr *expr)
{
    double number;
    Span span = expr->span;
    return read_number(expr, &number) && number == floor(number) &&
           !memchr(span.source->text + span.begin, '.', span.end - span.begin);
}

static bool read_space(Arena *arena, const Definition *let, Space *space)
{
    const Expr *search = let->search;
    *space = (Space){let->name, .own = expr_to_string(arena, let->value)};
    for (size_t i = 0; search->kind == EXPR_LIST && i < search->items.count; i++)
        LIST_PUSH(arena, space->choices, expr_to_string(arena, search->items.items[i]));
    if (search->kind != EXPR_RANGE)
        return space->choices.count > 0;
    if (!read_number(search->left, &space->low) || !read_number(search->right, &space->high))
        return false;
    space->whole = is_written_whole(search->left) && is_written_whole(search->right) &&
                   is_written_whole(let->value) && space->high - space->low > 1;
    space->logarithmic = space->low > 0 && space->high >= WIDE_RATIO * space->low * (1 - 1e-9);
    return space->low < space->high && isfinite(space->high - space->low);
}

static bool is_fixed(const Overrides *overrides, const char *name)
{
    for (size_t i = 0; i < overrides->sets.count; i++)
        if (strcmp(overrides->sets.items[i].name, name) == 0)
            return true;
    return false;
}

/* An override reaches a name that `hiding` defines before it reaches the one in `syntax`. */
static bool add_spaces(Arena *arena, const Program *program, const Syntax *syntax,
                       const Syntax *hiding, Spaces *spaces, Diagnostics *diags)
{
    for (size_t i = 0; i < syntax->definitions.count; i++) {
        const Definition *let = &syntax->definitions.items[i];
        if (!let->search || is_fixed(&program->overrides, let->name) ||
            find_definition(hiding, let->name) || (hiding && program_bypasses(program, let->name)))
            continue;
        Space space;
        if (!read_space(arena, let, &space)) {
            diag_help(
                diag_error(diags, let->search->span, "`%s` can't be searched over this", let->name),
                "write a list such as `[32, 64]`, or two rising numbers such as `0.001..0.1`");
            return false;
        }
        LIST_PUSH(arena, *spaces, space);
    }
    return true;
}

bool spaces_find(Arena *arena, const Program *program, Spaces *spaces, Diagnostics *diags)
{
    *spaces = (Spaces){0};
    const Syntax *own = parse_program(arena, program->source, diags);
    if (!add_spaces(arena, program, own, NULL, spaces, diags))
        return false;
    if (spaces->count == 0 && program->recipe &&
        !add_spaces(arena, program, parse_program(arena, program->recipe, diags), own, spaces,
                    diags))
        return false;
    if (spaces->count == 0)
        diag_help(diag_error(diags, NO_SPAN, "%s leaves nothing to search", program->source->name),
                  "give a `let` some values to try, as in `let width = 64 in [32, 64, 128]`");
    return spaces->count > 0;
}

/* To the largest power of ten that is at most `grain`. */
static double rounded(double value, double grain)
{
    double digits = -floor(log10(grain));
    double scale = pow(10, fabs(digits));
    return digits > 0 ? round(value * scale) / scale : round(value / scale) * scale;
}

const char *space_draw(Arena *arena, const Space *space, Random *random)
{
    if (space->choices.count > 0)
        return space->choices.items[random_below(random, (uint32_t)space->choices.count)];
    double share = random_uniform(random);
    double high = space->high + space->whole;
    double value = space->logarithmic ? exp(log(space->low) + share * (log(high) - log(space->low)))
                                      : space->low + share * (high - space->low);
    if (space->whole)
        value = floor(value);
    else
        value =
            rounded(value, space->logarithmic ? GRAIN * value : NARROW_GRAIN * (high - space->low));
    return number_literal(arena, clamp(value, space->low, space->high) + 0.0);
}
