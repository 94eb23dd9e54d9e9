/* The literals and identifiers of generated C. */
#include "tools/export/c/text.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "unit.h"

static void assert_reads_back(const char *literal, double value, CType type)
{
    char *end;
    double read = type == C_FLOAT ? strtof(literal, &end) : strtod(literal, &end);
    assert_true(read == value && !signbit(read) == !signbit(value));
    assert_string_equal(end, type == C_FLOAT ? "f" : "");
    assert_non_null(strpbrk(literal, ".e"));
}

static void assert_keeps(Arena *arena, double value, CType type)
{
    if (!isfinite(value))
        return;
    char quick[C_NUMBER_ROOM];
    c_put_number(quick, value, type, false);
    assert_reads_back(quick, value, type);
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
        assert_keeps(*state, any.wide, C_DOUBLE);
        assert_keeps(*state, any.narrow, C_FLOAT);
        assert_keeps(*state, (float)random_normal(&random), C_FLOAT);
    }
    assert_keeps(*state, -0.0, C_FLOAT);
    assert_string_equal(c_number(*state, 0.1, C_FLOAT), "0.1f");
    assert_string_equal(c_number(*state, 12, C_DOUBLE), "12.0");
    assert_string_equal(c_number(*state, -1e300, C_FLOAT), "-INFINITY");
    assert_string_equal(c_number(*state, -32767, C_INT16), "-32767");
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
