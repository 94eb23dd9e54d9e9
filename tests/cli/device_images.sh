# Real images for each processor: none is larger than netc says, nor much smaller, and integer ones
# need no floating point.
. "$TESTS_DIR/harness/chips.sh"
. "$TESTS_DIR/harness/series.sh"
varied_model varied
sed -i '/stamp/d' varied.net
numbers_table 300 20 >numbers.csv
echo 'outputs { y }; network { dense(64) | relu | dense(32) | relu }; train { epochs = 3 }' >plain.net

# within_15_percent ESTIMATE TRUTH
within_15_percent() {
    assert_between "$1" "$2" $(($2 * 115 / 100))
}

# check_image CPU ARITHMETIC PROGRAM TABLE SETTING...
check_image() {
    cpu=$1 arithmetic=$2
    shift 2
    netc run "$@" -o model.netm --set cpu="$cpu" --set arithmetic="$arithmetic" --json -q >run.json 2>/dev/null
    netc emit model.netm -q >/dev/null
    link_image "$cpu"
    image_size "$cpu" >sizes
    read -r flash ram <sizes
    set -- $(sed -n '/"device"/,$p' run.json | tr ',{' '\n\n' | sed -n 's/.*"bytes": *//p')
    echo "$cpu, $arithmetic: $flash bytes of flash and $ram of RAM; netc says $1 and $2"
    within_15_percent "$1" "$flash"
    assert_between "$2" "$ram" $((ram * 115 / 100 + ${spills:-0}))
    [ "$arithmetic" = float32 ] && return

    # Nor do the functions that this image leaves out.
    compile_for "$cpu" -Os -c model.c
    ! binutil "$cpu" nm -u model.o | grep -E '[sd]f[0-9s]?|__aeabi_([fd]|u?[il]2)|__fp_' ||
        fail "integer code calls for floating point"
}

series_table 3 500 >series.csv
cat >series.net <<'END'
data { series = site; time = t; window = 48; hop = 3 }
inputs {
  a, b, size | stats([mean, log_sd, slope]) | standardize
  a, b       | spectrum(4) | standardize
  a, b, size | kernels(4)
  size       | log | diff
}
outputs { kind }
network { dense(16) | relu }
train { epochs = 2 }
END

echo 'inputs { x1; x2 }; outputs { y }; network { dense(4) | relu }; train { epochs = 3 }' >tiny.net

for cpu in cortex_m0 cortex_m4 riscv32 avr; do
    has_compiler_for $cpu || continue
    # In a tiny model's RAM, the registers that the compiler may spill are a large part.
    spills=64
    check_image $cpu integer tiny.net numbers.csv
    check_image $cpu float32 tiny.net numbers.csv --set learn=all
    spills=0
    check_image $cpu float32 varied.net table.csv
    check_image $cpu integer varied.net table.csv
    check_image $cpu float32 series.net series.csv
    check_image $cpu integer series.net series.csv
    check_image $cpu integer plain.net numbers.csv
    [ $cpu = avr ] || assert_between "$flash" 3392 6656
done

# A power and a sine each bring much of the library, and share little of it.
echo 'fn bend(x) = (1 + abs(x)) ^ 0.3; inputs { x1, x2 | bend; x3 | cyclic(3) }; outputs { y }
network { dense(32) | relu }; train { epochs = 3 }' >library.net
spills=64
! has_compiler_for cortex_m4 || check_image cortex_m4 float32 library.net numbers.csv
spills=0

# avr-gcc 5 could not link this while its window was read by a loop that counted down to -1.
series_table 1 900 >one.csv
echo 'data { series = site; time = t; hop = 3 }; outputs { y }; network { dense(3) | gelu }
inputs { ratio = a / size | window(57) | kernels(5) | standardize }; train { epochs = 2 }' >reach.net
if has_compiler_for avr; then
    netc run reach.net one.csv -o model.netm --set cpu=avr -q >/dev/null 2>&1
    netc emit model.netm -q >/dev/null
    link_image avr
fi

# Where flash is short, the smaller kernel serves.
has_compiler_for cortex_m0 || exit 0
check_image cortex_m0 integer plain.net numbers.csv
assert_contains model.c dense_by_fours
limit=$(sed -n '/"device"/,$p' run.json | tr ',{' '\n\n' | sed -n 's/.*"bytes": *//p' | head -n 1)
check_image cortex_m0 integer plain.net numbers.csv --set flash=$((limit - 50))
assert_lacks model.c dense_by_fours
