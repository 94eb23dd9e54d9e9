/* The formatter's layout rules by example, and its promises on seeded random programs. */
#include "unit.h"

#include <string.h>

#include "base/random.h"
#include "language/syntax/format.h"
#include "language/syntax/parse.h"
#include "language/syntax/print.h"

#define PICK(random, ...)                              \
    ((const char *const[]){__VA_ARGS__})[random_below( \
        random, sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))]

static const Source *source_of(Arena *arena, const char *text)
{
    Source source = {"test.net", text, strlen(text)};
    return ARENA_COPY(arena, Source, &source, 1);
}

static const char *formatted(Arena *arena, const char *text)
{
    const Source *result =
        format_program(arena, source_of(arena, text), &(Diagnostics){.arena = arena});
    if (!result)
        fail_msg("does not format:\n%s", text);
    return result ? result->text : "";
}

static void each_rule_gives_its_layout(void **state)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"\xef\xbb\xbf\r\n\r\n#a  \r\n\r\n\r\n\t#b", "#a\n\n#b\n"},
        {"fn f( x,p=1 )=- x ^ 2+( 1- -p )*if (not(x<1),1.50,.5e1)",
         "fn f(x, p = 1) = -x^2 + (1 - -p) * if(not (x < 1), 1.50, .5e1)\n"},
        {"let a=1 in 0 .. 2;let b=1 in .1 .. .5;;", "let a = 1 in 0..2\nlet b = 1 in .1.. .5\n"},
        {"let a=1\nfn f(x)=x\n\nfn   g(x)=x", "let a = 1\nfn  f(x) = x\n\nfn g(x) = x\n"},
        {"let a=1\nlet long=2\nlet f(n)=n", "let a    = 1\nlet long = 2\nlet f(n) = n\n"},
        {"outputs{y}train{a=1;bb=2;}network{}",
         "outputs { y }\ntrain   { a = 1; bb = 2 }\nnetwork { }\n"},
        {"train\n{\n\n a=1;bb=2\n\n\n cccc=f(x=1)\n\n}",
         "train {\n  a  = 1\n  bb = 2\n\n  cccc = f(x = 1)\n}\n"},
        {"inputs { # why\na|f # one\nplain\n# own\n`\u8eab\u9577`,b|g|h # two\n|k\n# last\n} # end",
         "inputs {  # why\n  a         | f      # one\n  plain\n  # own\n"
         "  `\u8eab\u9577`, b | g | h  # two\n            | k\n  # last\n}  # end\n"},
        {"inputs {\na|f\nb|f\n`a name so long that to line up with it would be ugly`|f\n}",
         "inputs {\n  a | f\n  b | f\n  `a name so long that to line up with it would be ugly` | "
         "f\n}\n"},
        {"fn f(x)=\nif(x,\n1,\ng(\n2, # two\n# none\n))",
         "fn f(x) =\n  if(x,\n     1,\n     g(\n       2,  # two\n       # none\n     ))\n"},
        {"network {\ndense(1)\n|relu\n}", "network {\n  dense(1)\n    | relu\n}\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(formatted(*state, cases[i][0]), cases[i][1]);
        assert_string_equal(formatted(*state, cases[i][1]), cases[i][1]);
    }
}

/* Writes a program twice, with the same line breaks but different blanks. */
typedef struct {
    Text texts[2];
    Random *random;
    int brackets, comments;
} Writer;

static void put(Writer *writer, const char *token)
{
    for (size_t i = 0; i < COUNT_OF(writer->texts); i++)
        text_addf(&writer->texts[i], "%s%s", PICK(writer->random, " ", "   ", "\t", "\u00a0"),
                  token);
}

static void put_break(Writer *writer)
{
    do {
        if (random_below(writer->random, 3) == 0)
            put(writer, string_format(writer->texts[0].arena, "#%d%s", writer->comments++,
                                      PICK(writer->random, "", " a | b {", "\t\"\u00e9 # )")));
        put(writer, PICK(writer->random, "\n", "\n", "\r\n", "\r"));
    } while (random_below(writer->random, 3) == 0);
}

static void maybe_break(Writer *writer, bool allowed)
{
    if (allowed && random_below(writer->random, 7) == 0)
        put_break(writer);
}

static void put_operator(Writer *writer, const char *spelling)
{
    maybe_break(writer, writer->brackets > 0 || *spelling == '|');
    put(writer, spelling);
    maybe_break(writer, true);
}

static void put_pipeline(Writer *writer, int depth);

static void put_bracketed(Writer *writer, const char *open, uint32_t count, int depth)
{
    put(writer, open);
    writer->brackets++;
    maybe_break(writer, true);
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0)
            put_operator(writer, ",");
        put_pipeline(writer, depth - 1);
    }
    maybe_break(writer, true);
    writer->brackets--;
    put(writer, *open == '[' ? "]" : ")");
}

static void put_operand(Writer *writer, int depth)
{
    Random *random = writer->random;
    while (random_below(random, 6) == 0) {
        put(writer, "-");
        maybe_break(writer, true);
    }
    uint32_t kind = depth > 0 ? random_below(random, 6) : 5;
    if (kind == 0)
        put(writer, PICK(random, "f", "a_stage_with_a_very_long_name"));
    if (kind <= 2)
        put_bracketed(writer, kind == 2 ? "[" : "(", kind == 1 ? 1 : random_below(random, 4),
                      depth);
    else
        put(writer,
            PICK(random, "x", "e1", "in", "`a #b`", "`\u8eab`", "\"; }\"", "1", ".5", "2e3"));
}

static void put_pipeline(Writer *writer, int depth)
{
    Random *random = writer->random;
    put_operand(writer, depth);
    if (random_below(random, 3) == 0) {
        put_operator(writer, PICK(random, "..", "<", "==", ">=", "and", "or not"));
        put_operand(writer, depth);
    }
    while (random_below(random, 3) == 0) {
        put_operator(writer, PICK(random, "|", "|", "|", "-", "+", "*", "/", "^"));
        put_operand(writer, depth);
    }
}

static void put_end(Writer *writer)
{
    if (random_below(writer->random, 3) == 0)
        put(writer, ";");
    else
        put_break(writer);
}

static void put_block(Writer *writer)
{
    Random *random = writer->random;
    put(writer, PICK(random, "inputs", "b", "let"));
    maybe_break(writer, true);
    put(writer, "{");
    maybe_break(writer, true);
    for (uint32_t lines = random_below(random, 5); lines > 0; lines--) {
        if (random_below(random, 2)) {
            put(writer, PICK(random, "a", "longer", "fn"));
            put(writer, PICK(random, "=", ","));
            maybe_break(writer, true);
        }
        put_pipeline(writer, 2);
        if (lines > 1 || random_below(random, 2))
            put_end(writer);
    }
    put(writer, "}");
    maybe_break(writer, true);
}

static void put_program(Writer *writer)
{
    maybe_break(writer, true);
    for (uint32_t parts = 1 + random_below(writer->random, 4); parts > 0; parts--) {
        if (random_below(writer->random, 2)) {
            put_block(writer);
            continue;
        }
        put(writer, PICK(writer->random, "let a =", "fn g ( x , p = 1 ) =", "let b ( n , ) ="));
        maybe_break(writer, true);
        put_pipeline(writer, 2);
        put_end(writer);
    }
}

/* The tree, then every character that is not layout, comments included, in their order. */
static const char *meaning_of(Arena *arena, const char *text)
{
    const Syntax *syntax =
        parse_program(arena, source_of(arena, text), &(Diagnostics){.arena = arena});
    assert_non_null(syntax);
    Text meaning = {.arena = arena};
    print_syntax(&meaning, syntax);
    for (size_t i = 0; i < syntax->comments.count; i++) {
        Span comment = syntax->comments.items[i];
        text_add_bytes(&meaning, text + comment.begin, strspn(text + comment.begin, "#0123456789"));
    }
    for (const char *at = text; *at; at++)
        text_add_bytes(&meaning, at, !strchr(" \t\r\n;\u00a0", *at));
    return text_string(&meaning);
}

static void formatting_keeps_meaning_and_comments_and_settles(void **state)
{
    Random random = random_stream(1, "layouts");
    for (int trial = 0; trial < 3000; trial++) {
        Arena *arena = arena_new(*state);
        Writer writer = {{{.arena = arena}, {.arena = arena}}, .random = &random};
        put_program(&writer);
        const char *text = text_string(&writer.texts[0]);
        const char *once = formatted(arena, text);
        assert_string_equal(meaning_of(arena, once), meaning_of(arena, text));
        assert_string_equal(formatted(arena, once), once);
        assert_null(strstr(once, " \n"));
        assert_null(strstr(once, "\n\n\n"));

        /* A blank at a comment's end is the only one that could tell the two apart. */
        const char *other = formatted(arena, text_string(&writer.texts[1]));
        if (writer.comments == 0)
            assert_string_equal(other, once);
        arena_free(arena);
    }
}

static void a_program_is_never_grown_past_the_limits(void **state)
{
    Text text = {.arena = *state};
    text_add(&text, "b{a|f}#");
    text_addf(&text, "%0*d", (int)(SYNTAX_MAX_BYTES - text.length), 0);
    Diagnostics diags = {.arena = *state};
    assert_null(format_program(*state, source_of(*state, text.bytes), &diags));
    assert_non_null(strstr(diags.list.items[0]->message.text, "once formatted, is too large"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(each_rule_gives_its_layout),
        ARENA_TEST(formatting_keeps_meaning_and_comments_and_settles),
        ARENA_TEST(a_program_is_never_grown_past_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
