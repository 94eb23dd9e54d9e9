# `effort` sizes the default recipe, which stops early and keeps only the members that add something.
. "$TESTS_DIR/harness/generated_c.sh"

# table FORMULA: `y` in terms of `a`, `b` and `noise`.
table() {
    LC_ALL=C awk -v seed=4 "$UNIFORM"' BEGIN {
        print "a,b,y"
        for (i = 0; i < 1000; i++) {
            a = uniform(); b = uniform(); noise = uniform() - 0.5
            printf "%.4f,%.4f,%.4f\n", a, b, '"$1"'
        } }'
}
table 'sin(9 * a * b) + noise / 100' >curved.csv
table 'a + 4 * noise' >noisy.csv
echo 'outputs { y }' >model.net

run() {
    assert_status 0 netc run model.net "$@" --json
}
members() {
    netc inspect model.netm --json >inspected
    json_value inspected members
}

last=0
for effort in quick normal thorough; do
    assert_status 0 netc check model.net curved.csv --set effort=$effort --json
    assert_between "$(json_value stdout parameters)" $((last + 1)) 1000000
    last=$(json_value stdout parameters)
done
echo 'outputs { y }; train { effort = quick }' >quick.net
assert_status 0 netc run quick.net curved.csv --json
assert_between "$(json_value stdout y r2)" 0.98 1

assert_status 0 netc init curved.csv --target y --effort thorough
assert_contains stdout 'width      = 128'
assert_status 1 netc init curved.csv --target y --effort great

# Members that fit noise agree, and soon stop gaining.  Those that fit a fine pattern differ.
run noisy.csv
few=$(members)
assert_between "$few" 2 5
assert_between "$(json_value stdout epochs)" 1 60
run curved.csv --threads 1
assert_between "$(members)" $((few + 1)) 12
netc predict model.netm curved.csv >one_thread.csv
run curved.csv --threads 3
assert_equal "$(netc predict model.netm curved.csv | cksum)" "$(cksum <one_thread.csv)"

# A model that lost members is whole: it can be trained further, and has rows enough for intervals.
run noisy.csv -o first.netm
assert_status 0 netc run model.net noisy.csv --from first.netm --set epochs=1
assert_equal "$(members)" "$few"
echo 'outputs { y | interval(0.998) }' >model.net
run noisy.csv
assert_between "$(members)" 5 12

# A `min_gain` that drops nothing changes nothing, under the seeds that a study gives its fits too.
echo 'outputs { y }; network { dense(4) | tanh }; train { ensemble = 4; epochs = 2 }' >own.net
curve() {
    netc curve own.net curved.csv --sizes 100,200 --repeats 2 --engine interp --json --set min_gain="$1"
}
curve 0 >all.json
curve 1e-12 >kept.json
assert_contains all.json '"curves"'
cmp all.json kept.json

# Sizes that are stated are obeyed.
echo 'outputs { y }' >model.net
run noisy.csv --set members=7 --set width=8
assert_equal "$(members)" 7

echo 'outputs { y }; network { }; train { effort = quick }' >own.net
assert_status 0 netc check own.net
assert_contains stderr '`effort` sizes the default recipe'
