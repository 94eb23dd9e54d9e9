/* The words that the manual lists are the ones that the compiler takes, and each has a doc. */
#include "unit.h"

#include <string.h>

#include "language/manual/words.h"
#include "pipeline/driver/driver.h"

/* The first error, with its help, or "". */
static const char *error_of(Arena *arena, const char *text)
{
    Diagnostics diags = {.arena = arena};
    if (resolve(arena, &(Source){"test.net", text, strlen(text)}, NULL, &diags))
        return "";
    const Diag *diag = diags.list.items[0];
    return string_format(arena, "%s; %s", diag->message.text, diag->help ? diag->help : "");
}

static void blocks_and_selectors_are_the_resolvers(void **state)
{
    Words words = builtin_words(*state);
    const char *listing = error_of(*state, "zzzzzzzz { }");
    size_t ticks = 0;
    for (const char *at = strchr(listing, ';'); *at; at++)
        ticks += *at == '`';
    for (const Word *word = words.items; word < words.items + words.count; word++) {
        if (word->kind == WORD_BLOCK) {
            assert_non_null(strstr(listing, string_format(*state, "`%s`", word->name)));
            ticks -= 2;
        }
        if (word->kind != WORD_SELECTOR)
            continue;
        Words arguments = {0};
        add_choices(*state, &arguments, &word->params[0]);
        if (arguments.count == 0)
            LIST_PUSH(*state, arguments, (Word){.name = "\"a*\""});
        for (size_t i = 0; i < arguments.count; i++)
            assert_string_equal(
                error_of(*state, string_format(*state, "outputs { %s(%s) }", word->name,
                                               arguments.items[i].name)),
                "");
    }
    assert_int_equal(ticks, 0);
}

static void every_word_has_a_sentence(void **state)
{
    Words words = builtin_words(*state);
    ChoiceGroups groups = choice_groups(*state, words);
    assert_true(groups.count > 3);
    for (size_t i = 0; i < groups.count; i++)
        add_choices(*state, &words, &(Param){.choices = groups.items[i].choices});
    for (const Word *word = words.items; word < words.items + words.count; word++)
        if (!word->doc || !*word->doc || word->doc[strlen(word->doc) - 1] != '.')
            fail_msg("the doc of `%s` is no sentence", word->name);
}

static void a_definitions_doc_is_the_comment_above_or_beside_it(void **state)
{
    static const char text[] = "# Not this.\n\n# One,\r\n# two.\r\nlet a = 1\n"
                               "let b = 2 # Beside.\nfn c(x, p = min(y, z), q) = (\n"
                               "outputs { y } # The block's.\nlet d";
    Words words = {0};
    add_definitions(*state, &words, &(Source){"test.net", text, strlen(text)});
    assert_int_equal(words.count, 4);
    assert_string_equal(words.items[0].doc, "One, two.");
    assert_string_equal(words.items[1].doc, "Beside.");
    assert_string_equal(words.items[2].doc, "");
    assert_string_equal(words.items[3].doc, "");
    assert_int_equal(words.items[2].param_count, 3);
    assert_string_equal(words.items[2].params[2].name, "q");
}

static void a_stray_brace_ends_a_definition(void **state)
{
    static const char text[] = "fn f(x {\n a, b";
    Words words = {0};
    add_definitions(*state, &words, &(Source){"test.net", text, strlen(text)});
    assert_string_equal(words.items[0].synopsis, "fn f(x {");
    assert_int_equal(words.items[0].param_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(blocks_and_selectors_are_the_resolvers),
        ARENA_TEST(every_word_has_a_sentence),
        ARENA_TEST(a_definitions_doc_is_the_comment_above_or_beside_it),
        ARENA_TEST(a_stray_brace_ends_a_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
