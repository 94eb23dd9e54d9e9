# netc curve: its sizes, its verdicts, and one result at any number of threads.
awk -f "$EXAMPLES/methods/tables.awk" -v table=f2 >smooth.csv
awk -f "$EXAMPLES/methods/tables.awk" -v table=noisy >noisy.csv
curve() {
    netc curve "$EXAMPLES/methods/j-curve.net" smooth.csv --set epochs=200 "$@"
}

assert_status 0 curve --sizes 4..6,20 --repeats 7
assert_contains stdout 'the median RMSE of 7 fits'
assert_contains stdout '* test   o training'
assert_contains stdout 'More data would help: from 6 to 20 rows'
assert_equal "$(awk '$4 == "to" { printf "%s ", $1 }' stdout)" '4 5 6 20 '

curve --sizes 1,2,30 --json --threads 1 >one.json
curve --sizes 1,2,30 --json --threads 3 >three.json
assert_same one.json three.json
assert_equal "$(json_value one.json y error)" rmse
assert_equal "$(json_value one.json points rows)" 1

assert_status 0 curve --sizes 30
assert_contains stdout 'It takes two sizes'

# Each of three classes gets a row, so the sizes 1 to 3 are one size.
echo 'outputs { species }; network { }; train { epochs = 1 }' >three.net
assert_status 0 netc curve three.net "$EXAMPLES/data/penguins.csv" --sizes 1..5 --repeats 2 --json
assert_equal "$(grep -o '"rows": [0-9]*' stdout | tr -dc '0-9')" 345

# In time, the last rows before the test may all be of the common class.
awk 'BEGIN { print "t,x,k"; for (i = 0; i < 500; i++) print i "," i % 7 "," (i % 50 ? "sound" : "fault") }' >rare.csv
echo 'inputs { x }; outputs { k }; network { }; train { epochs = 1; split = time(t) }' >rare.net
assert_status 0 netc curve rare.net rare.csv --repeats 1 --json
assert_equal "$(json_value stdout points rows)" 54

# A fifth of the labels are wrong, and a linear model soon learns all that there is.
printf 'inputs { x0, x1 }\noutputs { label }\nnetwork { }\ntrain { optimizer = lbfgs }\n' >flat.net
assert_status 0 netc curve flat.net noisy.csv --sizes 400,800 --json
assert_equal "$(json_value stdout more_data)" little
assert_equal "$(json_value stdout points rows)" 400
assert_between "$(json_value stdout test median)" 0.18 0.24
assert_status 0 netc curve flat.net noisy.csv --repeats 2
assert_contains stdout 1,200

assert_status 1 curve --sizes 50,100
assert_contains stderr 'a size of 100 leaves none of the 100 rows'
assert_status 1 curve --repeats 999999
assert_contains stderr 'at most 1000000 fits'
for sizes in 0 5,5 9..3 10, ten 1.5 -4; do
    assert_status 2 curve --sizes=$sizes
done
assert_status 2 curve --repeats 0
