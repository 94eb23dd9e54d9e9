/* The text of diagnostics, and the names that they suggest. */
#include "unit.h"

#include <string.h>

#include "base/render.h"
#include "base/suggest.h"

/* An error about the first `marked` in `text`. */
static Diag *error_at(Arena *arena, const char *text, const char *marked)
{
    Source *source = ARENA_NEW(arena, Source);
    *source = (Source){"a.net", text, strlen(text)};
    size_t begin = (size_t)(strstr(text, marked) - text);
    Span span = {source, begin, begin + strlen(marked)};
    return diag_error(&(Diagnostics){.arena = arena}, span, "wrong");
}

static const char *rendered(const Diag *diag, bool colour)
{
    Text out = {.arena = diag->arena};
    render_diagnostic(&out, diag, colour);
    return text_string(&out);
}

static void a_diagnostic_shows_its_place_notes_and_help(void **state)
{
    Diag *diag = error_at(*state, "one\r\nx | pca(80,\r\n 2)", "pca(80,\r\n 2)");
    diag_note(diag, NO_SPAN, "by the way");
    diag_help(diag, "mend it");
    assert_string_equal(rendered(diag, false), "a.net:2:5: error: wrong\n"
                                               "  2 | x | pca(80,\n"
                                               "    |     ^~~~~~~\n"
                                               "note: by the way\n"
                                               "help: mend it\n");
    assert_non_null(strstr(rendered(diag, true), "\033[1;31merror:\033[0m wrong"));
}

static void the_caret_allows_for_tabs_wide_letters_and_escapes(void **state)
{
    assert_string_equal(
        rendered(error_at(*state, "\xef\xbb\xbf\t\u4f53\u00e9\033 xy", "xy"), false),
        "a.net:1:6: error: wrong\n"
        "  1 |     \u4f53\u00e9\\x1b xy\n"
        "    |             ^~\n");
}

static void a_long_line_is_shown_around_the_caret(void **state)
{
    const char *text = string_format(*state, "%0*dxy%0*d", 5000, 0, 5000, 0);
    assert_string_equal(rendered(error_at(*state, text, "xy"), false),
                        string_format(*state,
                                      "a.net:1:5001: error: wrong\n"
                                      "  1 | ...%0*dxy%0*d...\n"
                                      "    |    %*s^~\n",
                                      40, 0, 68, 0, 40, ""));
}

static void users_text_cannot_steer_the_terminal(void **state)
{
    assert_string_equal(
        string_escaped(*state, "\033[2J\r\n\t\x7f\xc2\x9b\xff\xe2\x80\x8f\u00e9\xc3"),
        "\\x1b[2J\\r\\n\\t\\x7f\\u{9b}\\xff\\u{200f}\u00e9\\xc3");
    assert_int_equal(display_width("\u4f53e\u0301\n"), 5);

    Diag *diag = diag_warning(&(Diagnostics){.arena = *state}, NO_SPAN, "level `%s`", "a\nb\033");
    assert_string_equal(rendered(diag, false), "warning: level `a\\nb\\x1b`\n");
}

static const char *spell_as_keyword(Arena *arena, const char *name, const char *value)
{
    return strcmp(name, "header") == 0 ? NULL : string_format(arena, "%s=%s", name, value);
}

static void advice_is_spelt_by_the_front_end_or_dropped(void **state)
{
    Diagnostics diags = {.arena = *state, .spell = spell_as_keyword};
    assert_string_equal(option_advice(&diags, "pass `{skip %d}, {dates}`.", 2),
                        "pass `skip=2, dates=`.");
    assert_string_equal(option_advice(&diags, "pass `{skip 2} {header false}`"), "");
    assert_string_equal(option_text(&diags, "skip", "{2}"), "skip={2}");
    assert_string_equal(option_text(&diags, "header", "false"), "header");

    Diag *diag = diag_error(&diags, NO_SPAN, "wrong");
    diag_help(diag, "%s", option_advice(&diags, "pass `{header false}`"));
    assert_string_equal(rendered(diag, false), "error: wrong\n");
}

static void only_near_names_are_suggested(void **state)
{
    static const char *const names[] = {"selu", "relu", "standardize", "Wind Speed", "x", "onehot"};
    static const char *const cases[][2] = {
        {"rleu", "relu"},      {"RELU", "relu"}, {"standardise", "standardize"},
        {"one_hot", "onehot"}, {"X", "x"},       {"wind_speed", "Wind Speed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(suggest_nearest(cases[i][0], names, COUNT_OF(names)), cases[i][1]);
    assert_null(suggest_nearest("y", names, COUNT_OF(names)));
    assert_null(suggest_nearest("dense", names, COUNT_OF(names)));
    assert_null(suggest_nearest(string_format(*state, "%0*d", 5000, 0), names, COUNT_OF(names)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_diagnostic_shows_its_place_notes_and_help),
        ARENA_TEST(the_caret_allows_for_tabs_wide_letters_and_escapes),
        ARENA_TEST(a_long_line_is_shown_around_the_caret),
        ARENA_TEST(users_text_cannot_steer_the_terminal),
        ARENA_TEST(advice_is_spelt_by_the_front_end_or_dropped),
        ARENA_TEST(only_near_names_are_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
