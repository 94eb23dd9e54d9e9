# Quantiles, intervals that adapt to the row, and a loss of the program's own.
. "$TESTS_DIR/harness/generated_c.sh"

# The noise in `y` is even, and grows with `b` from 0.2 to 2.2 on either side.  `rain` is mostly 0.
table() {
    LC_ALL=C awk -v rows="$1" -v seed="$2" "$UNIFORM"' BEGIN {
        print "a,b,y,rain"
        while (rows--) {
            a = uniform(); b = uniform()
            printf "%.3f,%.3f,%.4f,%.3f\n", a, b, 3 * a + (0.2 + 2 * b) * (2 * uniform() - 1), uniform() < 0.6 ? 0 : -10 * (a + 0.1) * log(uniform())
        } }'
}
table 5000 1 >data.csv
table 3000 2 >fresh.csv
printf 'a,b\n0.5,0.1\n0.5,0.9\n' >new.csv
cell() { sed -n "$1p" stdout | cut -d, -f"$2"; }

echo 'outputs { y, rain | quantiles([0.1, 0.9]) }; train { effort = quick; validation = 0.2 }' >model.net
assert_status 0 netc run model.net data.csv --test fresh.csv --json
cp stdout run.json
assert_status 0 netc predict model.netm new.csv
assert_equal "$(head -1 stdout)" y,y:0.1,y:0.9,rain,rain:0.1,rain:0.9
assert_near "$(cell 2 1)" 1.5 0.15
assert_near "$(cell 2 2)" 1.18 0.2
assert_near "$(cell 3 3)" 3.1 0.25
assert_equal "$(cell 2 5) $(cell 3 5)" '0 0'
netc predict model.netm fresh.csv | paste -d, fresh.csv - | LC_ALL=C awk -F, '
    function loss(error, level) { return error * (level - (error < 0)) }
    NR > 1 { sum += loss($3 - $6, 0.1) + loss($3 - $7, 0.9); within += $6 <= $3 && $3 <= $7 }
    END { print sum / 2 / (NR - 1), within / (NR - 1) }' >expected
read -r pinball coverage <expected
assert_near "$(json_value run.json test y pinball)" "$pinball" 1e-5
assert_near "$(json_value run.json test y coverage)" "$coverage" 1e-3
assert_near "$coverage" 0.8 0.03
assert_near "$(json_value run.json test rain coverage)" 0.9 0.03
assert_near "$(json_value run.json constant y coverage)" 0.8 0.03
assert_near "$(json_value run.json linear y pinball)" "$pinball" 0.01
netc emit model.netm --main >/dev/null
assert_agreement model fresh.csv 1e-5

# They never cross, even untrained and far from the data.
echo 'inputs { a, b }; outputs { y | quantiles([0.2, 0.4, 0.5, 0.6]) }; network { dense(8) | relu }; train { epochs = 0 }' >wild.net
assert_status 0 netc run wild.net data.csv
awk 'BEGIN { print "a,b"; for (i = -9; i <= 9; i++) for (k = -9; k <= 9; k++) print i ^ 3 "," k ^ 3 }' >far.csv
assert_status 0 netc predict wild.netm far.csv
assert_equal "$(LC_ALL=C awk -F, 'NR > 1 && $2 <= $3 && $3 <= $4 && $4 == $1 && $4 <= $5' stdout | wc -l)" 361
for levels in '[]' '[0.9, 0.1]' '[0, 0.5]'; do
    echo "outputs { y | quantiles($levels) }" >wrong.net
    assert_status 1 netc check wrong.net
    assert_contains stderr 'as in `quantiles([0.1, 0.9])`'
done
echo 'fn flipped(x) = 1 - x; outputs { y | flipped | quantiles([0.9]) }' >wrong.net
assert_status 1 netc check wrong.net
assert_contains stderr '`flipped` may change the order'

# An interval covers quiet and noisy rows alike, and changes no prediction.
shares_covered() {
    netc predict model.netm fresh.csv | paste -d, fresh.csv - | LC_ALL=C awk -F, '
        NR > 1 { k = int($2 * 2.999); rows[k]++; within[k] += $6 <= $3 && $3 <= $7 }
        END { print within[0] / rows[0], within[2] / rows[2] }' >shares
    read -r quiet noisy <shares
}
for network in 'train { effort = quick; validation = 0.2 }' 'network { dense(8) | tanh }; train { epochs = 10; optimizer = lbfgs }'; do
    echo "let bounds = interval(0.8); inputs { a, b }; outputs { y | standardize | bounds }; $network" >model.net
    assert_status 0 netc run model.net data.csv
    shares_covered
    assert_near "$quiet" 0.8 0.08
    assert_near "$noisy" 0.8 0.08
    netc predict model.netm fresh.csv | cut -d, -f1 >bounded
    assert_status 0 netc run model.net data.csv --set 'bounds=interval(0.8, units = 0)'
    netc predict model.netm fresh.csv | cut -d, -f1 >plain
    assert_same bounded plain
    shares_covered
    assert_between "$noisy" 0.4 0.7
done

assert_status 1 netc check model.net data.csv --set validation=0.0005
assert_contains stderr 'this interval needs at least 4 validation rows'

# Under any network, the bounds of what was never negative are not, and they take in its zeros.
echo 'inputs { a, b }; outputs { rain | interval(0.9) }; network { dense(8) | tanh }; train { epochs = 10 }' >model.net
assert_status 0 netc run model.net data.csv
assert_status 0 netc predict model.netm fresh.csv
assert_equal "$(cut -d, -f2 stdout | sort -u | tr '\n' ' ')" '0 rain:low '
netc emit model.netm --main >/dev/null
assert_agreement model fresh.csv 1e-5

# Forecasts have them too, relative to the series' level.
LC_ALL=C awk -v seed=5 "$UNIFORM"' BEGIN { print "t,load"
    for (t = 0; t < 2500; t++) printf "%d,%.3f\n", t, 100 + t / 10 + 20 * sin(t * 3.14159 / 6) + 6 * uniform() }' >load.csv
for stage in 'quantiles([0.1, 0.9])' 'interval(0.8)'; do
    echo "data { time = t; season = 12 }; outputs { load | ahead(2) | $stage }; train { effort = quick }" >load.net
    assert_status 0 netc run load.net load.csv --json
    assert_near "$(json_value stdout test load coverage)" 0.8 0.1
    assert_between "$(json_value stdout test load width)" 4 8
done
echo 'data { time = t }; outputs { load | ahead(2) | poisson(exposure = t) }' >load.net
assert_status 1 netc check load.net load.csv
assert_contains stderr "a forecast can't have an \`exposure\`"

# A loss of one's own is the score, of the baselines too.
cat >own.net <<'PROGRAM'
fn tilted(predicted, actual) = max(0.9 * (actual - predicted), 0.1 * (predicted - actual))
inputs { a, b }; outputs { y | raw | loss(tilted) }; train { effort = quick }
PROGRAM
assert_status 0 netc run own.net data.csv --test fresh.csv --json
assert_equal "$(cat stderr)" ''
cp stdout own.json
assert_near "$(json_value own.json test y loss)" "$(netc predict own.netm fresh.csv | paste -d, fresh.csv - |
    LC_ALL=C awk -F, 'NR > 1 { sum += ($3 - $5) * (0.9 - ($3 < $5)) } END { print sum / (NR - 1) }')" 1e-5
assert_near "$(json_value own.json linear y loss)" "$(json_value own.json test y loss)" 0.005
echo 'inputs { a, b }; outputs { y | quantiles([0.9]) }; train { epochs = 0 }' >one.net
assert_status 0 netc run one.net data.csv --test fresh.csv --json
assert_near "$(json_value own.json constant y loss)" "$(json_value stdout constant y pinball)" 0.001
assert_near "$(json_value stdout constant y coverage)" 0.9 0.02
assert_status 0 netc explain own.netm fresh.csv
assert_contains stdout 'rise in loss'

# One with a link inside predicts on that link's scale, where 0 is no limit.
cat >linked.net <<'PROGRAM'
fn log_linked(predicted, actual) = exp(predicted) - actual * predicted
inputs { a }; outputs { rain | raw | loss(log_linked) }; train { effort = quick }
PROGRAM
assert_status 0 netc run linked.net data.csv
assert_lacks stderr 'no better than a constant'
printf 'a\n0.02\n' >dry.csv
assert_status 0 netc predict linked.netm dry.csv
assert_between "$(cell 2 1)" -1.3 -0.1

# Members that overfit a small table learn narrow widths, which must not widen the others'.
echo 'outputs { body_mass_g | interval(0.9) }' >mass.net
assert_status 0 netc run mass.net "$EXAMPLES/data/penguins.csv" --json
assert_between "$(json_value stdout test width)" 700 1500
assert_between "$(json_value stdout test coverage)" 0.82 1

# Bounds from a few dozen rows cover as many new rows as was asked, on average.
noisy_line() {
    awk -v rows="$1" -v state="$2" 'function draw() { return (state = state * 16807 % 2147483647) / 2147483647 }
        BEGIN { print "a,b,y"
            for (i = 0; i < rows; i++) { a = draw(); print a "," draw() "," 3 * a + draw() + draw() + draw() } }'
}
noisy_line 1000 999 >many.csv
echo 'outputs { y | interval(0.9) }' >few.net
for seed in 11 22 33 44 55 66 77 88; do
    noisy_line 40 "$seed" >few.csv
    assert_status 0 netc run few.net few.csv --test many.csv --json
    json_value stdout test coverage >>coverages
done
assert_between "$(awk '{ sum += $1 } END { print sum / NR }' coverages)" 0.87 0.97
