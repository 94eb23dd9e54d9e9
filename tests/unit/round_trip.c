/* Seeded properties of the parser and the printer together. */
#include "unit.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "base/render.h"
#include "language/syntax/parse.h"
#include "language/syntax/print.h"

#define PICK(random, array) ((array)[random_below(random, COUNT_OF(array))])

static const char *const texts[] = {
    "x",           "px0",
    "let",         "in",
    "and",         "",
    "Mass (g)",    "2nd",
    "a.b",         "a`b",
    "a\"b",        "a\\n",
    "line\r\n\t#", "\u00e9t\u00e9",
    "\u00a0",      "\033[2J\xe2\x80\x8b",
};

static double random_number(Random *random)
{
    if (random_below(random, 2))
        return random_below(random, 1000) / 10.0;
    return ldexp(random_uniform(random), (int)random_below(random, 2100) - 1076);
}

static const Expr *random_expr(Arena *arena, Random *random, int depth)
{
    Expr *expr = ARENA_NEW(arena, Expr);
    expr->kind = (ExprKind)random_below(random, depth > 0 ? EXPR_PIPE + 4 : EXPR_NAME + 1);
    uint32_t count = random_below(random, 4);
    switch (expr->kind) {
    case EXPR_NUMBER:
        expr->number = random_number(random);
        break;
    case EXPR_STRING:
    case EXPR_NAME:
        expr->text = PICK(random, texts);
        expr->quoted = expr->kind == EXPR_NAME && (count == 0 || !is_plain_name(expr->text));
        break;
    case EXPR_LIST:
    case EXPR_PIPE:
        for (uint32_t i = 0; i < count + (expr->kind == EXPR_PIPE ? 2 : 0); i++)
            LIST_PUSH(arena, expr->items, random_expr(arena, random, depth - 1));
        break;
    case EXPR_CALL:
        expr->text = PICK(random, texts);
        for (uint32_t i = 0, positional = random_below(random, 4); i < count; i++)
            LIST_PUSH(arena, expr->arguments,
                      (Binding){.name = i < positional ? NULL : texts[i + 3],
                                .value = random_expr(arena, random, depth - 1)});
        break;
    case EXPR_RANGE:
        expr->left = random_expr(arena, random, depth - 1);
        expr->right = random_expr(arena, random, depth - 1);
        break;
    default:
        expr->op = (Operator)random_below(random, OPERATOR_POWER + 1);
        bool is_unary = expr->op == OPERATOR_NOT || expr->op == OPERATOR_NEGATE;
        expr->kind = is_unary ? EXPR_UNARY : EXPR_BINARY;
        expr->left = is_unary ? NULL : random_expr(arena, random, depth - 1);
        expr->right = random_expr(arena, random, depth - 1);
    }
    return expr;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_expr(const Expr *a, const Expr *b)
{
    if (!a || !b)
        return a == b;
    bool same = a->kind == b->kind && a->number == b->number && same_text(a->text, b->text) &&
                a->quoted == b->quoted && a->op == b->op && a->items.count == b->items.count &&
                a->arguments.count == b->arguments.count && same_expr(a->left, b->left) &&
                same_expr(a->right, b->right);
    for (size_t i = 0; same && i < a->items.count; i++)
        same = same_expr(a->items.items[i], b->items.items[i]);
    for (size_t i = 0; same && i < a->arguments.count; i++)
        same = same_text(a->arguments.items[i].name, b->arguments.items[i].name) &&
               same_expr(a->arguments.items[i].value, b->arguments.items[i].value);
    return same;
}

static void a_printed_tree_parses_to_itself(void **state)
{
    Random random = random_stream(1, "trees");
    for (int trial = 0; trial < 3000; trial++) {
        Arena *arena = arena_new(*state);
        Definition let = {.name = PICK(&random, texts)};
        let.value = random_expr(arena, &random, 2);
        let.search = random_expr(arena, &random, 2);
        Binding line = {.name = trial % 4 ? NULL : PICK(&random, texts)};
        line.value = random_expr(arena, &random, 4);
        Block block = {.name = PICK(&random, texts), .lines = {&line, 1}};

        Text text = {.arena = arena};
        print_syntax(&text, &(Syntax){.definitions = {&let, 1}, .blocks = {&block, 1}});
        Source source = {"printed.net", text.bytes, text.length};
        const Syntax *syntax = parse_program(arena, &source, &(Diagnostics){.arena = arena});
        if (!syntax || strchr(text.bytes, '\033') ||
            !same_text(syntax->definitions.items[0].name, let.name) ||
            !same_expr(syntax->definitions.items[0].value, let.value) ||
            !same_expr(syntax->definitions.items[0].search, let.search) ||
            !same_text(syntax->blocks.items[0].name, block.name) ||
            !same_text(syntax->blocks.items[0].lines.items[0].name, line.name) ||
            !same_expr(syntax->blocks.items[0].lines.items[0].value, line.value))
            fail_msg("trial %d:\n%s", trial, text.bytes);
        arena_free(arena);
    }
}

static void numbers_are_short_and_negative_ones_keep_their_sign(void **state)
{
    Expr base = {.number = -0.1}, exponent = {.number = 3e-8};
    Expr power = {.kind = EXPR_BINARY, .op = OPERATOR_POWER, .left = &base, .right = &exponent};
    assert_string_equal(expr_to_string(*state, &power), "(-0.1)^3e-8");
}

static void any_text_gives_a_tree_or_a_message(void **state)
{
    static const char *const pieces[] = {
        "let ", "fn ", " in ", "b {", "x",    "x",      "f(",     "1",      "1.", " ",
        "\n",   "\n",  "\r",   ";",   "(",    ")",      "[",      "]",      "{",  "}",
        "}",    "=",   "|",    ",",   "..",   "<",      "-",      " not ",  "\"", "`",
        "'",    "\\",  "#",    "$",   "\033", "\u201c", "\u00e9", "\u00a0",
    };
    Random random = random_stream(1, "soup");
    for (int trial = 0; trial < 20000; trial++) {
        Arena *arena = arena_new(*state);
        Text text = {.arena = arena}, shown = {.arena = arena};
        text_add(&text, trial % 2 ? "b {" : "");
        for (uint32_t n = random_below(&random, 14); n > 0; n--)
            text_add(&text, PICK(&random, pieces));

        Source source = {"soup.net", text.bytes, text.length};
        Diagnostics diags = {.arena = arena};
        bool parsed = trial % 10 ? parse_program(arena, &source, &diags) != NULL
                                 : parse_expression(arena, &source, &diags) != NULL;
        assert_int_equal(parsed, diags.error_count == 0);
        for (size_t i = 0; i < diags.list.count; i++)
            render_diagnostic(&shown, diags.list.items[i], false);
        assert_null(strpbrk(text_string(&shown), "\033\r"));
        assert_null(strstr(text_string(&shown), "\\xc"));
        arena_free(arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_printed_tree_parses_to_itself),
        ARENA_TEST(numbers_are_short_and_negative_ones_keep_their_sign),
        ARENA_TEST(any_text_gives_a_tree_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
