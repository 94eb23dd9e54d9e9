# On random programs of series, no prediction depends on a later row, and libnetc and generated C
# give what `predict` gives.  SEEDS may name other cases.
. "$TESTS_DIR/harness/series.sh"
checked='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
can_run $checked || checked=

# check_emitted TOLERANCE OPTION...
check_emitted() {
    _within=$1
    shift
    netc emit m.netm --main --check table.csv --threads 1 -q "$@" >/dev/null 2>emit.log ||
        fail "$(cat emit.log)"
    $CC $STRICT $checked -c m.c
    series_self_test $checked m.o || fail "the self-test fails"
    $CC $STRICT $checked m_main.c m.o -lm -o m
    ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 ./m <rows.csv >generated.csv
    assert_predictions generated.csv predicted.csv "$_within"
}

for seed in ${SEEDS:-1 2 3 4 5 6 7}; do
    echo "seed $seed"
    series_model "$seed"
    netc predict m.netm rows.csv -q -o predicted.csv 2>/dev/null

    # From some row on, the values are others, or the rows are gone.
    cut=$((120 + seed * 37 % 150))
    awk -F, -v OFS=, -v cut="$cut" 'NR > cut { $4 = NR % 5; $5 = 19; $6 = 2; $7 = "run"; $8 = 3 } 1' \
        rows.csv >changed.csv
    head -n "$cut" rows.csv >shortened.csv
    head -n "$cut" predicted.csv >earlier.csv
    for other in changed shortened; do
        netc predict m.netm $other.csv -q -o other.csv 2>/dev/null
        assert_differ other.csv predicted.csv
        head -n "$cut" other.csv | assert_same - earlier.csv
    done

    "$(dirname "$NETC")/tests/harness/follow" m.netm rows.csv
    check_emitted 1e-5
    check_emitted 1e-3 --float
done
