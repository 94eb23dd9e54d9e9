# An AVR holds 64,000 bytes of constants, and 32,767 in one array, however much flash it has.
. "$TESTS_DIR/harness/generated_c.sh"
awk 'BEGIN {
    srand(1)
    print "a,b,y"
    for (i = 0; i < 300; i++) { a = rand(); b = rand(); printf "%.2f,%.2f,%.2f\n", a, b, a * b }
}' >table.csv

# refused LAYERS ARITHMETIC MESSAGE
refused() {
    echo "outputs { y }; network { $1 }; device { cpu = avr; arithmetic = $2 }" >m.net
    assert_status 1 netc check m.net table.csv
    assert_contains stderr "$3"
}
refused 'repeat(2, dense(192) | relu)' integer 'an array of 36,864 bytes for dense2'
refused 'repeat(2, dense(96) | relu)' float32 'an array of 36,864 bytes for dense2'
refused 'repeat(4, dense(150) | relu)' integer 'bytes of constants, and on an AVR may have 64,000'
assert_status 0 netc check m.net table.csv --set cpu=cortex_m0

# The search finds one that compiles, with no `flash` stated or with too much.
echo 'outputs { y }; train { effort = quick; epochs = 2; ensemble = 16 }; device { cpu = avr }' >m.net
for setting in arithmetic=float32 flash=200k; do
    assert_status 0 netc run m.net table.csv --set $setting --threads 1 --json
    assert_between "$(json_value stdout search trials)" 1 3
    assert_between "$(json_value stdout device flash bytes)" 1 64000
    assert_status 0 netc emit m.netm
    ! has avr-gcc || assert_status 0 avr-gcc -mmcu=atmega2560 -fsyntax-only m.c
done
