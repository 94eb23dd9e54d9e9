/* The template engine. */
#include "base/template.h"

#include "unit.h"

static void a_line_with_an_unset_variable_goes_with_its_comment(void **state)
{
    TemplateValues values = {.arena = *state};
    template_set(&values, "a", "$b");
    template_setf(&values, "ab", "%d", 2);
    template_set(&values, "c", NULL);
    assert_string_equal(template_fill("# kept\n$a ${a}b $ab\n\n  # lost\n$a $c\n\n#end\n", &values),
                        "# kept\n$b $bb 2\n\n#end\n");
    assert_string_equal(template_fill("#if\n$c\n", &values), "#if\n");
}

static void a_text_may_bring_its_own_line_end(void **state)
{
    TemplateValues values = {.arena = *state};
    template_set(&values, "lines", "x\ny\n");
    template_set(&values, "none", "");
    assert_string_equal(template_fill("$lines\n$none\nz\n", &values), "x\ny\nz\n");
}

static void blocks_choose_repeat_and_nest(void **state)
{
    TemplateValues values = {.arena = *state};
    template_set(&values, "x", "outer");
    template_set(template_add_item(&values, "first"), "x", "inner");
    template_set(template_add_item(&values, "first"), "flag", "");
    template_add_item(&values, "second");
    const char *pattern =
        "@for first|absent|second\n"
        "@if absent|flag\n$x!\n@else\n$x\n@end\n"
        "@else\nnever\n@end\n"
        "@for absent\n@if x\nnor this\n@else\nor this\n@end\n@else\nempty\n@end\n";
    assert_string_equal(template_fill(pattern, &values), "inner\nouter!\nouter\nempty\n");
    assert_string_equal(template_fill_all("@if y\n$x\n@else\na${y}b\n@end\n", &values),
                        "outer\nab\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_line_with_an_unset_variable_goes_with_its_comment),
        ARENA_TEST(a_text_may_bring_its_own_line_end),
        ARENA_TEST(blocks_choose_repeat_and_nest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
