# `select`, `weigh` and `steps` find what tells of the target, in training rows alone.
. "$TESTS_DIR/harness/generated_c.sh"

# Of 60 numbers and 40 categories, `y` follows a step in x7, x30 only where x7 is high, and c11.
table() {
    LC_ALL=C awk -v seed="$1" -v signal="$2" "$UNIFORM"' BEGIN {
        for (k = 1; k <= 100; k++) printf "%s%d,", k <= 60 ? "x" : "c", k <= 60 ? k : k - 60
        print "y"
        for (i = 0; i < 1000; i++) {
            for (k = 1; k <= 100; k++) {
                v[k] = uniform()
                printf k <= 60 ? "%.3f," : "k%d,", k <= 60 ? v[k] : 3 * v[k]
            }
            y = 4 * (v[7] > 0.37) * v[30] + 2 * (v[7] > 0.37) + 2 * (v[71] < 1 / 3)
            printf "%.3f\n", signal * y + uniform() - 0.5
        } }'
}
table 1 1 >data.csv
table 2 1 | head -n 41 >new.csv

# linear INPUTS [TABLE]
linear() {
    echo "inputs { $1 }; outputs { y }; network { }; train { optimizer = lbfgs }" >model.net
    assert_status 0 netc run model.net "${2-data.csv}" --json
}

linear 'like("x*") | select(2) | standardize; like("c*") | select(1) | onehot'
assert_equal "$(json_value stdout parameters)" 6
assert_between "$(json_value stdout test r2)" 0.65 1

linear 'x7 | steps(1)'
printf 'x7\n0\n0.36\n0.38\n1\n' | netc predict model.netm - | uniq -c | awk '{ print $1 }' >runs
assert_equal "$(xargs <runs)" '1 2 2'

# The noise alone has an RMSE of 0.29.
echo 'outputs { y }' >model.net
assert_status 0 netc run model.net data.csv --json --set members=2
assert_between "$(json_value stdout test rmse)" 0.25 0.5
netc emit model.netm --main >/dev/null
assert_agreement model new.csv 1e-4

# No category is dropped: here two tell nothing alone, and each of the others little.
LC_ALL=C awk -v seed=7 "$UNIFORM"' BEGIN {
    for (k = 1; k <= 40; k++) printf "q%d,", k
    print "y"
    for (i = 0; i < 2000; i++) {
        for (k = 1; k <= 40; k++) printf "%s,", (v[k] = uniform() < 0.5) ? "yes" : "no"
        for (y = 2 * (v[1] == v[2]); k > 3; k--) y += v[k - 1] / 4
        print y
    } }' >survey.csv
assert_status 0 netc run model.net survey.csv --json --set members=2
assert_between "$(json_value stdout test r2)" 0.9 1
netc emit model.netm --main >/dev/null
assert_agreement model survey.csv 1e-4

# Columns chosen on all rows, the held-out ones among them, would score above 0.
table 3 0 >noise.csv
echo 'inputs { like("x*") | select(8) | standardize }; outputs { y }; network { }' >model.net
assert_status 0 netc cv model.net noise.csv --json --set optimizer=lbfgs
assert_between "$(json_value stdout test y r2 mean)" -0.1 0

echo 'inputs { x1, x2 | pca(1) | weigh }; outputs { y }; network { }' >mixed.net
assert_status 1 netc run mixed.net data.csv
assert_contains stderr '`weigh` needs a column of the table behind each value'
