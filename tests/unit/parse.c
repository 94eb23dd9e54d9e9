/* What programs mean to the parser, shown by printing their trees, and where it draws its limits.
 */
#include "unit.h"

#include <string.h>

#include "base/render.h"
#include "language/syntax/parse.h"
#include "language/syntax/print.h"

static const Syntax *parse(Diagnostics *diags, const char *text)
{
    Source source = {"test.net", text, strlen(text)};
    return parse_program(diags->arena, ARENA_COPY(diags->arena, Source, &source, 1), diags);
}

/* The canonical form of a program, or else "line:column message" for each diagnostic. */
static const char *outcome(Arena *arena, const char *text)
{
    Diagnostics diags = {.arena = arena};
    const Syntax *syntax = parse(&diags, text);
    assert_int_equal(!syntax, diags.error_count > 0);
    Text out = {.arena = arena};
    if (syntax)
        print_syntax(&out, syntax);
    for (size_t i = 0; i < diags.list.count; i++) {
        Remark message = diags.list.items[i]->message;
        Position at = message.span.source ? span_position(message.span) : (Position){0};
        text_addf(&out, "%zu:%zu %s\n", at.line, at.column, message.text);
    }
    return text_string(&out);
}

static const char *repeated(Arena *arena, const char *text, size_t count)
{
    Text out = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        text_add(&out, text);
    return text_string(&out);
}

static void operators_bind_as_in_mathematics(void **state)
{
    static const char *const cases[][2] = {
        {"-(x^2)", "-x^2"},
        {"(-x)^2", "(-x)^2"},
        {"a^(b^c)", "a^b^c"},
        {"(a^b)^c", "(a^b)^c"},
        {"(2^(-x))*3", "2^-x * 3"},
        {"(a-b)-(c-d)", "a - b - (c - d)"},
        {"(a+(b*c))<d", "a + b * c < d"},
        {"a or (b and (not (c==d)))", "a or b and not c == d"},
        {"(a or b) | (c | d)", "a or b | (c | d)"},
        {"(-1)..(n+1)", "-1..n + 1"},
        {"[1..5, 1.5..2, 1e-4..1E+1, .5,]", "[1..5, 1.5..2, 0.0001..10, 0.5]"},
        {"f(g(), a | b, n = `x`,)", "f(g(), a | b, n = `x`)"},
        {"\"a#\\\"\\u{e9}\\n`\"", "\"a#\\\"\u00e9\\n`\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(outcome(*state, string_format(*state, "let v = %s", cases[i][0])),
                            string_format(*state, "let v = %s\n", cases[i][1]));
}

static void statements_go_on_only_where_they_must(void **state)
{
    static const char *const spellings[] = {
        "b{x,y|f(1);z=1+2}",
        "\xef\xbb\xbf# title\r\nb {\r\n\tx, y | f(1)\r\n\tz = 1 + 2 # sum\r\n}\r\n",
        "b {\r x, y | f(1)\r z\u00a0= 1 + 2\r}",
        ";b\n{\n x,\n y |\n f(\n1\n);;\n z =\n 1 +\n\n 2\n};",
        "b { [x\n, y] # columns\n\n # then\n | f(1)\n z = (1\n + 2) }",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_string_equal(outcome(*state, spellings[i]), "b {\n  x, y | f(1)\n  z = 1 + 2\n}\n");
}

static void any_word_is_a_name(void **state)
{
    const char *text = "let let = in in [fn, in]\n"
                       "fn in(fn, `not` = 1) = fn\n\n"
                       "let {\n  let, fn, in, data, gr\u00f6\u00dfe, \u4f53\u91cd, `Mass (g)`\n}\n";
    assert_string_equal(outcome(*state, text), text);
}

static void spans_and_comments_are_kept(void **state)
{
    Diagnostics diags = {.arena = *state};
    const Syntax *syntax = parse(&diags, "# a\r\nlet v = (1) + f(2) #b");
    const Definition *definition = &syntax->definitions.items[0];
    assert_int_equal(definition->span.begin, 5);
    assert_int_equal(definition->span.end, 23);
    assert_int_equal(definition->value->span.begin, 13);
    assert_int_equal(definition->value->head_span.begin, 17);
    assert_int_equal(definition->value->right->head_span.end, 20);
    assert_int_equal(syntax->comments.count, 2);
    assert_int_equal(syntax->comments.items[0].end, 3);
    assert_int_equal(syntax->comments.items[1].begin, 24);
}

static void one_mistake_earns_one_message(void **state)
{
    static const char *const cases[][2] = {
        {"b { f(1\n g(2)\n h\n}", "1:6 this `(` is never closed\n"},
        {"b { f([1, 2)\n g }", "1:7 this `[` is never closed\n"},
        {"b { f(1]\n g }", "1:8 expected `,` or `)`, found `]`\n"},
        {"b { f(1; 2)\n g }", "1:8 expected `,` or `)`, found `;`\n"},
        {"b { f(\n1 2,\n3 4\n) }", "2:3 expected `,` or `)`, found `2`\n"},
        {"b { f(\"x) }\nc { y }", "1:7 this string is never closed\n"},
        {"b { x\nc { y }\nlet z = 1", "1:3 this `{` is never closed\n"},
        {"b { x |\n}", "1:8 expected a value, found the end of the line\n"},
        {"b { c {\n x\n y\n }\n}", "1:7 expected `=`, `|` or the end of the line, found `{`\n"},
        {"b\n x | f\n y\n}\nc { z }", "1:1 expected `let`, `fn` or a block, found `b`\n"},
        {"b { x }\n}", "2:1 this `}` has nothing to close\n"},
        {"let a = 1 +\nlet b = 2", "1:12 expected a value, found the end of the line\n"},
        {"let a = $ $ $", "1:9 unexpected `$`\n"},
        {"let a = f(b = 1, b = 2, 3, 4)", "1:18 `b` is given twice\n"},
        {"let a = \"\\u{0}\"", "1:10 `\\u` is not a valid escape\n"},
        {"let a = 1e-999", "1:9 `1e-999` is out of the range of numbers\n"},
        {"let a = 1 # caf\xe9 \xe9", "1:16 this is not UTF-8 text\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(outcome(*state, cases[i][0]), cases[i][1]);
}

static void every_faulty_statement_is_reported(void **state)
{
    assert_string_equal(outcome(*state, "let = 1\nlet 2\nb { $\n$ }\nfn f() = 1"),
                        "1:5 expected a name, found `=`\n"
                        "2:5 expected a name, found `2`\n"
                        "3:5 unexpected `$`\n"
                        "4:1 unexpected `$`\n"
                        "5:6 expected a name, found `)`\n");

    Diagnostics diags = {.arena = *state};
    assert_null(parse(&diags, repeated(*state, "let $\n", 1000)));
    assert_int_equal(diags.error_count, 20);
    assert_int_equal(diags.list.count, 21);
}

static size_t errors_in_nest(Arena *arena, const char *before, const char *after, size_t count)
{
    Diagnostics diags = {.arena = arena};
    parse(&diags, string_format(arena, "b { %sx%s }", repeated(arena, before, count),
                                repeated(arena, after, count)));
    return diags.error_count;
}

static void depth_and_length_are_bounded(void **state)
{
    static const char *const nests[][2] = {
        {"1 + ", ""}, {"2^", ""}, {"-", ""}, {"[", "]"}, {"f(1, n = ", ")"}, {"(a | b | ", ")"},
    };
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        assert_int_equal(errors_in_nest(*state, nests[i][0], nests[i][1], SYNTAX_MAX_DEPTH), 0);
        assert_int_equal(errors_in_nest(*state, nests[i][0], nests[i][1], SYNTAX_MAX_DEPTH + 1), 1);
        assert_int_equal(errors_in_nest(*state, nests[i][0], nests[i][1], 20000), 1);
    }
    assert_int_equal(errors_in_nest(*state, "(", ")", 20000), 1);
    assert_int_equal(errors_in_nest(*state, "a, ", " | f", 20000), 0);
    assert_int_equal(errors_in_nest(*state, "a | f\n", "", 20000), 0);
    assert_int_equal(errors_in_nest(*state, "        ", "", SYNTAX_MAX_BYTES / 8), 1);
    assert_int_equal(errors_in_nest(*state, ";", "", SYNTAX_MAX_TOKENS), 1);

    Text call = {.arena = *state};
    for (int i = 0; i <= SYNTAX_MAX_NAMED; i++)
        text_addf(&call, "n%d = 1, ", i);
    assert_non_null(
        strstr(outcome(*state, string_format(*state, "b { f(%s) }", call.bytes)), "more than 256"));
}

static const Expr *parse_alone(Arena *arena, const char *text)
{
    Diagnostics diags = {.arena = arena};
    Source source = {"--set", text, strlen(text)};
    const Expr *expr = parse_expression(arena, ARENA_COPY(arena, Source, &source, 1), &diags);
    assert_int_equal(diags.error_count, expr ? 0 : 1);
    return expr;
}

static void an_expression_parses_alone(void **state)
{
    assert_string_equal(expr_to_string(*state, parse_alone(*state, "a,b|f( 1 )\n")),
                        "[a, b] | f(1)");
    assert_string_equal(parse_alone(*state, "let")->text, "let");
    static const char *const wrong[] = {"", "1; 2", "a = 1", "f(", "b { x }", "{", ")", "1 in 2"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_null(parse_alone(*state, wrong[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(operators_bind_as_in_mathematics),
        ARENA_TEST(statements_go_on_only_where_they_must),
        ARENA_TEST(any_word_is_a_name),
        ARENA_TEST(spans_and_comments_are_kept),
        ARENA_TEST(one_mistake_earns_one_message),
        ARENA_TEST(every_faulty_statement_is_reported),
        ARENA_TEST(depth_and_length_are_bounded),
        ARENA_TEST(an_expression_parses_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
