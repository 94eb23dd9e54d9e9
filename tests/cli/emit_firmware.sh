# Generated C on a Cortex-M4F: what it predicts under QEMU, and how much room it takes.
. "$TESTS_DIR/harness/generated_c.sh"
has_arm_compiler && has qemu-system-arm || skip "needs arm-none-eabi-gcc, newlib and qemu-system-arm"

# The rows of examples/firmware/main.c
cat >birds.csv <<'END'
island,bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g,sex
Torgersen,39.5,17.8,188,3600,female
Biscoe,47.5,,215,5000,
Dream,44.0,18.0,194,3700,female
END

# check_firmware FLAGS: it prints the host's label and probability for each row.
check_firmware() {
    rm -f penguins.c
    MAKEFLAGS='' timeout 120 make -s -f "$EXAMPLES/firmware/Makefile" run EMIT_FLAGS="--main $1" \
        </dev/null >serial
    assert_contains serial "self-test passed"
    tail -n 3 serial | tr ' ' , >device.csv
    $CC penguins.c penguins_main.c -lm -o host
    case $1 in
    *--int8*) ./host <birds.csv ;;
    *) netc predict penguins.netm birds.csv -q ;;
    esac | LC_ALL=C awk -F, 'NR > 1 { p = $2 > $3 ? $2 : $3; print $1 "," (p > $4 ? p : $4) }' >host.csv
    assert_predictions device.csv host.csv 1e-5
}
check_firmware ""
check_firmware "--float --int8"

# A 20-64-32-2 network with its preprocessing fits 8 KiB of flash and 1 KiB of RAM.
numbers_table 300 20 >table.csv
echo 'outputs { y }; network { dense(64) | relu | dense(32) | relu }; train { epochs = 3 }' |
    tr ';' '\n' >small.net
netc run small.net table.csv -q >/dev/null
for precision in "" --float; do
    netc emit small.netm --int8 $precision
    arm-none-eabi-gcc $CORTEX_M4 $STRICT -Os -fstack-usage -c small.c
    arm-none-eabi-size small.o | awk 'NR == 2 { print $1, $2 + $3 }' >sizes
    read -r flash globals <sizes
    # The scratch space is in the frame of small_predict.  No call goes through all the others.
    ram=$(awk '!/predict_rows/ { total += $2 } END { print total }' small.su)
    echo "--int8 $precision: $flash bytes of flash, $ram of stack"
    assert_between "$flash" 3392 8192
    assert_between "$ram" 384 1024
    assert_equal "$globals" 0
done
arm-none-eabi-nm -u small.o >undefined
assert_contains undefined expf
assert_lacks undefined __aeabi_
