# Many `embed` columns predict through one table, as they did in training, on every back end.
. "$TESTS_DIR/harness/generated_c.sh"
LC_ALL=C awk -v seed=3 "$UNIFORM"' BEGIN {
    for (k = 1; k <= 60; k++) printf "c%d,", k
    print "y"
    for (i = 0; i < 400; i++) {
        y = 0
        for (k = 1; k <= 60; k++) { level = int(uniform() * (2 + k % 5)); y += level % 2; printf "L%d,", level }
        print y
    } }' >wide.csv
cat >model.net <<'PROGRAM'
inputs { rest() | embed(3, sd = 1) }
outputs { y | standardize }
network { dense(8) | tanh }
train { epochs = 1; batch = all; optimizer = sgd(1e-9); validation = 0; test = 0 }
PROGRAM
assert_status 0 netc run model.net wide.csv -o wide.netm --json
loss=$(json_value stdout history train)
for engine in $ENGINES; do
    assert_status 0 netc eval wide.netm wide.csv --json --engine "$engine"
    assert_near "$(json_value stdout y r2)" "$(LC_ALL=C awk "BEGIN { print 1 - $loss }")" 0.0001
done

# An unseen level gets zeros, and not the numbers of the column before.
{ head -n 1 wide.csv && sed -n '2s/L[0-9]/new/gp' wide.csv; } >new.csv
sed 's/^inputs.*/inputs { rest() | embed(3, sd = 5) }/; s/standardize/raw/; s/^network.*/network { output(bias = false) }/' model.net >plain.net
assert_status 0 netc run plain.net wide.csv -o plain.netm
assert_status 0 netc predict plain.netm new.csv -q
assert_equal "$(tail -n 1 stdout)" 0

# The C has no code for each column's table, and `--int8` still shrinks them.
assert_status 0 netc emit wide.netm --main
assert_agreement wide wide.csv 1e-4 -O1
assert_between "$(grep -c 'step_embed' wide.c)" 2 6
assert_status 0 netc emit wide.netm --main --int8
assert_contains wide.c 'static const signed char input1_embed_tables['
assert_agreement wide wide.csv 0.02 -O1
