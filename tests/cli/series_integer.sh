# Series in integer code: on random programs, generated C gives just what `predict` gives, whatever
# the inputs, and that is near what floating point gives.  SEEDS may name other cases.
. "$TESTS_DIR/harness/series.sh"
checked='-fsanitize=undefined -fno-sanitize-recover=all'
can_run $checked || checked=

# assert_exact TABLE...
assert_exact() {
    netc emit m.netm --main --check table.csv --threads 1 -q >/dev/null 2>emit.log || fail "$(cat emit.log)"
    $CC $STRICT $checked -c m.c
    series_self_test $checked m.o || fail "the self-test fails"
    $CC $STRICT $checked m_main.c m.o -lm -o m
    for _table; do
        netc predict m.netm "$_table" -q -o predicted.csv 2>/dev/null
        ./m <"$_table" >generated.csv
        assert_same generated.csv predicted.csv
    done
}

# wild_rows: the rows, with readings that leap between the ends of an int32_t, stand still or stop.
wild_rows() {
    awk -F, -v OFS=, 'NR > 40 && NR < 140 { $4 = NR % 2 ? 3e9 : -3e9; $5 = NR % 7 ? -3e9 : 3e9 }
        NR >= 140 && NR < 220 { $4 = 0.25; $5 = "" } 1' rows.csv
}

for seed in ${SEEDS:-1 2 3 4}; do
    echo "seed $seed"
    series_model "$seed" --set cpu=cortex_m0
    wild_rows >wild.csv
    assert_exact rows.csv wild.csv
    "$(dirname "$NETC")/tests/harness/follow" m.netm rows.csv
done

# Windows alone have rings of 16 bits.  Each primitive sways the answer as it does in floating point.
series_table 7 500 >table.csv
head -n 301 table.csv >rows.csv
wild_rows >wild.csv
for stage in 'spectrum(4)' 'kernels(8)' 'stats([mean, sd, min, max, slope, skewness, kurtosis, change, crossings, above, latest, log_sd])'; do
    cat >m.net <<END
data { series = site; window = 20; hop = 2 }
inputs { a, b | $stage | standardize }
outputs { y }
network { dense(4) | tanh }
train { epochs = 2 }
END
    netc run m.net table.csv --threads 1 -q >/dev/null 2>&1
    netc predict m.netm rows.csv -q -o exact.csv 2>/dev/null
    netc run m.net table.csv --threads 1 --set cpu=avr -q >/dev/null 2>&1
    assert_exact wild.csv rows.csv
    assert_contains m.h 'int16_t ring0[40]'
    error=$(paste -d, exact.csv predicted.csv | awk -F, '$1 + 0 { n++; s += $1; q += $1 ^ 2; e += ($1 - $2) ^ 2 }
        END { printf "%.4f", sqrt(e / (q - s * s / n)) }')
    echo "$stage: off by $error of the answers' spread"
    assert_between "$error" 0 0.05
done

# What it can't do is refused by name, before training.
awk 'BEGIN { print "x,y"; for (t = 0; t < 40000; t++) print t % 13 "," t % 7 }' >long.csv
echo 'data { window = 8193; hop = 1000 }; inputs { x | stats([mean]) }; outputs { y }
network { dense(2) | relu }; train { split = random }; device { cpu = cortex_m0 }' >long.net
assert_status 1 netc check long.net long.csv
assert_contains stderr "integer code can't do \`stats\`: it reads a window of over 8,192 steps"
