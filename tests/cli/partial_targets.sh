# A row that lacks some of several targets still trains and scores the others.

# `a` is missing wherever x is 5 or more, so only rows that lack it show what `b` and `c` do there.
awk 'BEGIN { print "x,a,b,c"
    for (i = 0; i < 1000; i++) {
        x = i % 10; noise = (i * 7919) % 101 / 100 - 0.5
        print x "," (x < 5 ? x + noise : "") "," (x < 5 ? 10 : 30) "," (i % 7 ? (x < 8 ? "low" : "top") : "")
    }
    print "1,,," }' >gaps.csv
printf 'x\n2\n9\n' >new.csv

cell() { # ROW COLUMN, of the predictions in stdout
    awk -F, -v row="$1" -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } NR == row + 1 { print $at[name] }' stdout
}

for outputs in 'a, b | standardize; c' 'a, b | quantile | loss(sse); c | classes | loss(sse)' \
    'a, b | standardize | loss(huber); c | classes | loss(cross_entropy(0.1))' \
    'c; a | standardize; b = b + 0 * x | standardize'; do
    for engine in $ENGINES; do
        printf 'inputs { x | onehot }\noutputs { %s }\nnetwork { }\n%s\n' "$outputs" \
            'train { epochs = 40; optimizer = adam(cosine(0.05)) }' >model.net
        assert_status 0 netc run model.net gaps.csv --engine "$engine" --json --report run.html
        assert_contains stderr 'left out 1 row of gaps.csv'
        assert_lacks run.html nan
        assert_equal "$(json_value stdout test b rows)" 200
        assert_equal "$(json_value stdout test c accuracy)" 1.0
        assert_status 0 netc predict model.netm new.csv
        assert_near "$(cell 1 a)" 2 0.15
        assert_near "$(cell 2 b)" 30 0.5
        assert_equal "$(cell 2 c)" top
    done
done

# Each target is scored, calibrated and given its interval on the rows that have it.
printf 'outputs { a | standardize | interval(0.8); b | standardize; c }\ntrain { validation = 0.3; epochs = 20; ensemble = 2 }\n' >model.net
assert_status 0 netc run model.net gaps.csv --json --set weight=balanced
assert_near "$(json_value stdout baseline constant b rmse)" 10 0.1
assert_between "$(json_value stdout baseline linear a r2)" 0.9 1
assert_status 0 netc eval model.netm gaps.csv --json
assert_equal "$(json_value stdout a rows) $(json_value stdout b rows) $(json_value stdout c rows)" '500 1000 857'
assert_near "$(json_value stdout a coverage)" 0.8 0.07
assert_near "$(json_value stdout a width)" 0.8 0.1
assert_between "$(json_value stdout c log_loss)" 0 0.2
assert_status 0 netc explain model.netm gaps.csv
assert_lacks stdout nan
assert_status 0 netc cv model.net gaps.csv --folds 2
assert_contains stdout 'a, on 500 held-out rows'
assert_contains stdout 'c, on 857 held-out rows'
assert_status 0 netc run model.net gaps.csv --from model.netm -o again.netm

# A target that no row has can't be scored, and can't be learnt.
awk -F, 'NR == 1 || $2 == ""' gaps.csv >no_a.csv
assert_status 0 netc eval model.netm no_a.csv --json
assert_equal "$(json_value stdout a rmse) $(json_value stdout a rows)" 'null 0'
assert_status 1 netc run model.net no_a.csv
assert_contains stderr '`a` has no values in the training rows'
assert_status 1 netc run model.net gaps.csv --set validation=0.002 --set ensemble=1
assert_contains stderr 'this interval needs at least 4 validation rows'
