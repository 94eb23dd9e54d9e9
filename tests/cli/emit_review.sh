# What a firmware review looks for in generated C.
. "$TESTS_DIR/harness/series.sh"
varied_model m
netc emit m.netm --float --check table.csv --main -q >/dev/null

# The id is the checksum in the model's file.
id=$(sed -n 's/^#define M_ID 0x\(.*\)UL$/\1/p' m.h)
grep -aq "\"checksum\": *\"$id\"" m.netm || fail "M_ID is $id, which is not the model's checksum"

# No initializer has NAN, though a row of the self-test has gaps.
assert_contains m.c 'in.a = (float)NAN;'
sed -n '/^ *static const .* = {/,/};$/p' m.c | grep -v '"' >initializers
assert_contains initializers dense1_weight
assert_lacks initializers NAN
assert_agreement m table.csv 1e-3

# Flags and computed indices are integers.
assert_contains m.h 'short integers['
assert_contains m.c 'short *invalid, short *imputed,'
sed -n '/^static void step_.*quantile/,/^}/p' m.c >search
assert_contains search 'const int '
assert_lacks search index_from_float

# One macro places every constant but the names that functions return.
$CC -O1 -fno-pic -DNETC_NO_VECTORS '-DM_SECTION=__attribute__((section(".model")))' -c m.c
objdump -t m.o | awk '$3 == "O" && $4 != ".model" { print $NF }' | sort | xargs >elsewhere
assert_equal "$(cat elsewhere)" "kind_levels range_names"

# Nothing is dead: with every public function called, each function runs.
if has gcov; then
    cat >calls.c <<'END'
#include "m.h"
int main(void)
{
    static m_scratch scratch;
    m_input in = {.site = m_site_from_text("x"), .grade = m_grade_from_text("low"),
                  .code = m_code_from_text("1.0"), .day = m_date(2024, 1, 1), .stamp = m_time(1, 2, 3)};
    m_output out;
    m_predict(&in, &out);
    m_predict_rows(&in, &out, NULL, 1, &scratch);
    m_out_of_range(&in, &scratch);
    return m_self_test(&scratch) || !m_kind_label(out.kind);
}
END
    gcc --coverage -DNETC_NO_VECTORS -c m.c
    gcc --coverage calls.c m.o -lm -o calls
    ./calls
    LC_ALL=C gcov -b m.c >/dev/null
    assert_contains m.c.gcov 'function compute_answers called'
    assert_lacks m.c.gcov ' called 0 '
fi

# cppcheck's MISRA add-on finds just the deviations that the docs list.
has cppcheck || exit 0
documented_deviations >documented
misra_findings -U__AVR__ -DNETC_NO_VECTORS >found
netc emit m.netm --int8 --learn all -q >/dev/null
misra_findings -D__AVR__ -DDBL_MANT_DIG=53 >>found
cut -d ' ' -f 1 found | sort -u | diff - documented || fail "$(cat found)"

# Integer code has no others, but in the macros of its assembly.
# review_integers TABLE CPU
review_integers() {
    netc run m.net "$1" --set cpu="$2" --set arithmetic=integer -q >/dev/null 2>&1
    netc emit m.netm --check "$1" -q >/dev/null 2>&1
    misra_findings -U__AVR__ -U__GNUC__ | grep -v '^misra-c2012-20\.\(7\|10\) #define \(ONE\|TWO\)_' >found
    ! cut -d ' ' -f 1 found | grep -vxFf documented || fail "$(cat found)"
}
sed -i 's/^inputs {/&\n  mixed = if(a > 1, a * size, max(a, size) \/ size)/' m.net
review_integers table.csv cortex_m0
review_integers table.csv cortex_m4

# Nor has that of series, with rings of 16 bits or of 32.
series_table 3 500 >series.csv
cat >m.net <<'END'
data { series = site; time = t; window = 20; hop = 3 }
inputs {
  a, b | stats([mean, slope]) | standardize
  a, b | spectrum(2) | standardize
  a, b | kernels(2)
  a    | lag([1, 2])
}
outputs { kind }
network { dense(4) | relu }
train { epochs = 2 }
END
review_integers series.csv riscv32
assert_contains m.h 'int16_t ring0['
sed -i 's/^inputs {/&\n  size | log | ema(0.3) | diff\n  b | lag([0, 2], fill = 3) | relative(6)\n  t | time_of_day/' m.net
review_integers series.csv riscv32
assert_contains m.h 'int32_t ring0['
