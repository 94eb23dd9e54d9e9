/* The literals and identifiers of generated C. */
#include "tools/export/c/text.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "unit.h"

static void assert_reads_back(const char *literal, double value, ElementType type)
{
    char *end;
    double read = type == TYPE_F32 ? strtof(literal, &end) : strtod(literal, &end);
    assert_true(read == value && !signbit(read) == !signbit(value));
    assert_string_equal(end, type == TYPE_F32 ? "f" : "");
    assert_non_null(strpbrk(literal, ".e"));
}

static void assert_keeps(Arena *arena, double value, ElementType type)
{
    if (!isfinite(value))
        return;
    Text quick = {.arena = arena};
    c_add_number(&quick, value, type);
    assert_reads_back(text_string(&quick), value, type);
    assert_reads_back(c_number(arena, value, type), value, type);
}

static void literals_keep_every_bit(void **state)
{
    Random random = random_stream(1, "literals");
    for (int i = 0; i < 20000; i++) {
        union {
            uint64_t bits;
            double wide;
            float narrow;
        } any = {random_bits(&random)};
        assert_keeps(*state, any.wide, TYPE_F64);
        assert_keeps(*state, any.narrow, TYPE_F32);
        assert_keeps(*state, (float)random_normal(&random), TYPE_F32);
    }
    assert_keeps(*state, -0.0, TYPE_F32);
    assert_string_equal(c_number(*state, 0.1, TYPE_F32), "0.1f");
    assert_string_equal(c_number(*state, 12, TYPE_F64), "12.0");
    assert_string_equal(c_number(*state, -1e300, TYPE_F32), "-INFINITY");
}

static void equal_names_are_numbered_in_turn(void **state)
{
    Dictionary *taken = dictionary_new(*state);
    assert_string_equal(c_claim(*state, taken, "x"), "x");
    for (int i = 2; i < 300; i++)
        assert_string_equal(c_claim(*state, taken, "x"), string_format(*state, "x_%d", i));

    assert_string_equal(c_claim(*state, taken, "while"), "while_");
    assert_string_equal(c_claim(*state, taken, "while"), "while_2");
    assert_string_equal(c_claim(*state, taken, "M_PI_2"), "M_PI_2_");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(literals_keep_every_bit),
        ARENA_TEST(equal_names_are_numbered_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
