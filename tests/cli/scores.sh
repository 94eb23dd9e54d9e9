# Weighted scores, the positive class, and scores that are undefined.

# `x` tells nothing.  Weights of 3 and 1 on targets of 0 and 4 make 1 the best answer.
awk 'BEGIN { print "x,w,y"; for (i = 0; i < 400; i++) print int(i / 2) % 2 "," (i % 2 ? 1 : 3) "," 4 * (i % 2) }' >weights.csv
cat >model.net <<'PROGRAM'
outputs { y | standardize }
network { }
train { epochs = 200; batch = all; optimizer = sgd(0.1); validation = 0; weight = w }
PROGRAM
assert_status 0 netc run model.net weights.csv --test weights.csv --json
for scores in test 'baseline constant' 'baseline linear'; do
    # shellcheck disable=SC2086
    set -- $scores
    assert_near "$(json_value stdout "$@" y rmse)" 1.732 0.001
    assert_near "$(json_value stdout "$@" y mae)" 1.5 0.001
    assert_near "$(json_value stdout "$@" y bias)" 0 0.001
done
assert_status 0 netc eval model.netm weights.csv
assert_contains stdout 'y, on 400 rows, weighted by w'
assert_contains stdout '1.732'
assert_status 0 netc emit model.netm --check weights.csv --json
assert_near "$(json_value stdout check generated y rmse)" 1.732 0.001
assert_status 0 netc explain model.netm weights.csv
assert_contains stdout 'RMSE, from 1.73,'
assert_status 0 netc cv model.net weights.csv --json
assert_near "$(json_value stdout test y mae mean)" 1.5 0.05

cut -d, -f1,3 weights.csv >plain.csv
assert_status 0 netc eval model.netm plain.csv --json
assert_contains stderr 'plain.csv has no column `w`, so its scores count all rows alike'
assert_near "$(json_value stdout y bias)" -1 0.001
sed '3s/,1,/,-1,/' weights.csv >negative.csv
assert_status 1 netc eval model.netm negative.csv
assert_contains stderr 'the weight `w` is negative on line 3 of negative.csv'

# labels RARE COMMON: one row in ten is of the first class, and nothing tells which.
labels() {
    awk -v rare="$1" -v common="$2" 'BEGIN { print "x,y"
        for (i = 0; i < 400; i++) print int(i / 10) % 2 "," (i % 10 ? common : rare) }' >labels.csv
}
printf 'outputs { y | classes }\nnetwork { }\ntrain { epochs = 30; optimizer = adam(0.05) }\n' >model.net
for case in 'legit fraud legit' 'no Yes Yes' 'FALSE TRUE TRUE' '0 1 1' '2 1 1' 'N Y N' 'fraud legit fraud'; do
    # shellcheck disable=SC2086
    set -- $case
    labels "$1" "$2"
    assert_status 0 netc run model.net labels.csv --json
    assert_equal "$(json_value stdout test y positive)" "$3"
done
assert_equal "$(json_value stdout test y recall) $(json_value stdout test y precision)" '0.0 null'
assert_status 0 netc predict model.netm labels.csv
assert_equal "$(head -n 1 stdout)" 'y,y:fraud,y:legit'

# The saved choice holds where the other class is the rarer.
labels legit fraud
assert_status 0 netc eval model.netm labels.csv --json
assert_equal "$(json_value stdout y positive)" fraud
printf 'x,y\n1,legit\n' >one.csv
assert_status 0 netc eval model.netm one.csv --json
assert_equal "$(json_value stdout y recall) $(json_value stdout y auc)" 'null null'

# A threshold never changes sides unasked.
sed 's/classes/classes(threshold = 0.02)/' model.net >low.net
assert_status 0 netc run low.net labels.csv --json
assert_equal "$(json_value stdout test y positive) $(json_value stdout test y recall)" 'legit 1.0'
labels fraud legit
assert_status 1 netc check low.net labels.csv
assert_contains stderr 'add `positive = "fraud"` or `positive = "legit"`'
sed 's/classes(/classes("fraud", /' low.net >named.net
assert_status 0 netc run named.net labels.csv --json
assert_equal "$(json_value stdout test y recall) $(json_value stdout test y precision)" '1.0 0.1'

# Balancing adds scores of its own, and leaves the others as they will be in use.
assert_status 0 netc run named.net labels.csv --json --set weight=balanced
assert_equal "$(json_value stdout test y precision) $(json_value stdout test y balanced_accuracy)" '0.1 0.5'
assert_near "$(json_value stdout test y balanced_log_loss)" 0.693 0.03
