# For the scenarios that test generated C.

STRICT='-std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror'
CORTEX_M4='-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16'

# has PROGRAM: whether it is installed.  If it is not, the test can end as a skip at best.
has() {
    command -v "$1" >/dev/null || { skip_part "there is no $1" && false; }
}

# has_arm_compiler: the same for the cross-compiler, whose C library is a package of its own.
has_arm_compiler() {
    echo '#include <math.h>' | arm-none-eabi-gcc --specs=nano.specs -E - >/dev/null 2>&1 ||
        { skip_part "there is no arm-none-eabi-gcc with newlib" && false; }
}

# can_run FLAG...: the same for whether $CC builds a program that runs with these flags.
can_run() {
    echo 'int main(void) { return 0; }' >probe.c
    $CC "$@" probe.c -o probe 2>/dev/null && ./probe 2>/dev/null ||
        { skip_part "$CC makes nothing that runs with $*" && false; }
}

# assert_no_warnings FILE FLAG...: with each compiler that is installed.
assert_no_warnings() {
    $CC $STRICT -O2 -c "$@" -o warnings.o || fail "$CC objects to $1"
    ! has clang || clang $STRICT -O2 -c "$@" -o warnings.o || fail "clang objects to $1"
    ! has_arm_compiler || arm-none-eabi-gcc $CORTEX_M4 $STRICT -O2 -c "$@" -o warnings.o ||
        fail "arm-none-eabi-gcc objects to $1"
}

# assert_predictions ACTUAL.csv EXPECTED.csv TOLERANCE: text must be equal.  A number may be off by
# that share of itself, or of its column's mean size, since a sum can come out near 0 by chance.
assert_predictions() {
    assert_equal "$(wc -l <"$1")" "$(wc -l <"$2")"
    LC_ALL=C awk -F, -v tolerance="$3" '
        function size(x) { return x < 0 ? -x : x }
        function is_number(text) { return text ~ /^-?[0-9]*\.?[0-9]+(e[-+][0-9]+)?$/ }
        NR == FNR {
            expected[FNR] = $0
            for (i = 1; i <= NF; i++) if (is_number($i)) total[i] += size($i)
            rows = FNR
            next
        }
        {
            wrong = split(expected[FNR], cells, ",") != NF
            for (i = 1; i <= NF; i++) {
                scale = size(cells[i]) > total[i] / rows ? size(cells[i]) : total[i] / rows
                if (is_number($i) && is_number(cells[i])) wrong += size($i - cells[i]) > tolerance * scale
                else wrong += $i != cells[i]
            }
            if (wrong) { print "line " FNR ": " $0 "\n   not: " expected[FNR]; exit 1 }
        }
        END { if (rows < 2) exit 1 }' "$2" "$1" || fail "$1 does not match $2"
}

# assert_agreement NAME TABLE TOLERANCE FLAG...: NAME_main.c, so compiled, prints what netc does.
assert_agreement() {
    _name=$1 _table=$2 _tolerance=$3
    shift 3
    $CC $STRICT "$@" "$_name.c" "${_name}_main.c" -lm -o "$_name" || fail "$_name.c does not build"
    "./$_name" <"$_table" >generated.csv
    netc predict "$_name.netm" "$_table" -q -o predicted.csv 2>warnings || fail "$(cat warnings)"
    assert_predictions generated.csv predicted.csv "$_tolerance"
}

# self_test NAME: build NAME.c, and run its self-test.
self_test() {
    cat >self_test.c <<END
#include "$1.h"
int main(void) { static $1_scratch scratch; return $1_self_test(&scratch); }
END
    $CC $STRICT self_test.c "$1.c" -lm -o self_test || return 99
    ./self_test
}

# An awk function for numbers in [0, 1) that depend on `seed` alone, whichever awk runs it.
UNIFORM='function uniform() { seed = (seed * 16807 + 12345) % 2147483647; return seed / 2147483647 }'

# numbers_table ROWS COLUMNS: a class `y` that follows from x1, x2 and so on.
numbers_table() {
    LC_ALL=C awk -v rows="$1" -v columns="$2" -v seed=7 "$UNIFORM"'
        BEGIN {
            for (i = 1; i <= columns; i++) printf "x%d,", i
            print "y"
            while (rows--) {
                for (i = 1; i <= columns; i++) printf "%.4f,", x[i] = (uniform() - 0.4) * i
                print (x[1] + x[2] * x[3] > 0 ? "yes" : "no")
            }
        }'
}
