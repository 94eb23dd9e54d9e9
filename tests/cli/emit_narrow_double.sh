# Where `double` has 32 bits, as on AVR, a model that needs more does not compile, and others do.
. "$TESTS_DIR/harness/generated_c.sh"

awk 'BEGIN { print "stamp,small,y"; for (i = 0; i < 200; i++) printf "%.0f,%d,%d\n", 1700000000 + i, i, i % 7 }' >data.csv
emit() {
    echo "inputs { $2 | standardize }; outputs { $3 | standardize }; network { dense(2) }" >"$1.net"
    netc run "$1.net" data.csv --set epochs=1 -q >/dev/null 2>&1
    netc emit "$1.netm" -q >/dev/null
}
emit input stamp y
emit target small stamp
emit plain small y
assert_contains input.c '`stamp` needs more digits'
assert_no_warnings input.c

# only_plain_compiles COMPILER...
only_plain_compiles() {
    assert_status 0 "$@" -std=c99 -c plain.c
    for name in input target; do
        assert_status 1 "$@" -std=c99 -c $name.c
        assert_contains stderr 'this model needs a 64-bit double'
    done
}

mkdir narrow
printf '#include_next <float.h>\n#undef DBL_MANT_DIG\n#define DBL_MANT_DIG 24\n' >narrow/float.h
only_plain_compiles $CC -isystem narrow
! has avr-gcc || only_plain_compiles avr-gcc -mmcu=atmega328p
