# `poisson`, `gamma` and `tweedie`, on a table whose true means are known.
. "$TESTS_DIR/harness/generated_c.sh"

claims() {
    LC_ALL=C awk -v rows="$1" -v seed="$2" "$UNIFORM"' BEGIN {
        print "x,years,claims,amount,cost"
        while (rows--) {
            x = uniform(); years = 0.1 + 1.9 * uniform(); n = amount = 0
            for (t = -log(uniform()); t < years * 0.3 * exp(2 * x); t -= log(uniform())) { n++; amount -= 100 * log(uniform()) }
            printf "%.3f,%.2f,%d,%.2f,%.3f\n", x, years, n, amount, 0.01 - 50 * exp(3 * x) * log(uniform())
        } }'
}
claims 4000 1 >data.csv
claims 1500 2 >fresh.csv
cat >model.net <<'PROGRAM'
outputs {
  claims | poisson(exposure = years)
  amount | tweedie(1.5, exposure = years)
  cost   | gamma | interval(0.8)
}
train { effort = quick; validation = 0.2 }
PROGRAM
assert_status 0 netc run model.net data.csv --test fresh.csv --json
cp stdout run.json
printf 'x,years\n0.5,1\n0.5,3\n0.5,0\n' >new.csv
assert_status 0 netc predict model.netm new.csv
assert_equal "$(head -1 stdout)" claims,amount,cost,cost:low,cost:high
cell() { sed -n "$1p" stdout | cut -d, -f"$2"; }
assert_near "$(cell 3 1)" "$(awk "BEGIN { print 3 * $(cell 2 1) }")" 1e-4
assert_equal "$(cell 3 3) $(cell 4 1) $(cell 4 2)" "$(cell 2 3) 0 0"

# The means are near the true ones.
netc predict model.netm fresh.csv | paste -d, fresh.csv - | LC_ALL=C awk -F, 'NR > 1 {
    mean = $2 * 0.3 * exp(2 * $1)
    squares += log($6 / mean)^2 + log($7 / mean / 100)^2 + log($8 / 50 / exp(3 * $1))^2
} END { print sqrt(squares / 3 / (NR - 1)) }' >error
assert_between "$(cat error)" 0 0.12

# The scores are the textbook's, and the constant is a rate.
netc predict model.netm fresh.csv | paste -d, fresh.csv - | LC_ALL=C awk -F, 'NR > 1 {
    e = $2; years += e; total += $3; predicted += $6
    poisson += 2 * (($3 ? $3 * log($3 / $6) : 0) - $3 + $6)
    y = $4 / e; m = $7 / e; tweedie += e * 4 * (y / sqrt(m) + sqrt(m) - 2 * sqrt(y))
    gamma += 2 * (log($8 / $5) + $5 / $8 - 1)
} END { print poisson / years, tweedie / years, gamma / (NR - 1), predicted / total }' >expected
read -r poisson tweedie gamma ratio <expected
assert_near "$(json_value run.json test claims deviance)" "$poisson" 1e-4
assert_near "$(json_value run.json test amount deviance)" "$tweedie" 1e-3
assert_near "$(json_value run.json test cost deviance)" "$gamma" 1e-4
assert_near "$(json_value run.json test claims total_ratio)" "$ratio" 1e-4
assert_near "$(json_value run.json test cost coverage)" 0.8 0.05
assert_near "$(json_value run.json linear claims deviance)" "$poisson" 0.02
assert_between "$(json_value run.json constant claims deviance)" "$(awk "BEGIN { print 1.15 * $poisson }")" 2
assert_near "$(json_value run.json constant claims total_ratio)" 1 0.08

# On the rows that it learnt from, the totals are right.
assert_status 0 netc eval model.netm data.csv --json
for target in claims amount cost; do
    assert_near "$(json_value stdout $target total_ratio)" 1 0.01
done

netc emit model.netm --main >/dev/null
assert_agreement model fresh.csv 1e-5
assert_status 0 netc emit model.netm --float --check fresh.csv -o narrow

# Other commands go by the deviance, and an exposure is no input.
echo 'inputs { x }; outputs { claims | poisson(exposure = years) }; train { effort = quick }' >count.net
assert_status 0 netc run count.net fresh.csv
assert_status 0 netc explain count.netm fresh.csv --json
assert_contains stdout '"deviance"'
assert_lacks stdout '"years"'
assert_status 0 netc explain count.netm new.csv --rows --against fresh.csv
assert_contains stdout ',x,years'
assert_status 0 netc curve count.net fresh.csv --json --repeats 2 --set epochs=2
assert_equal "$(json_value stdout claims error)" deviance
assert_status 0 netc run count.net data.csv --from count.netm -o again.netm
assert_status 0 netc prune count.netm fresh.csv -o small.netm
assert_contains stdout 'deviance of claims'

# A search judges every power by the program's own.
cat >power.net <<'PROGRAM'
let p = 1.5 in [1.1, 1.5, 1.9]
inputs { x }; outputs { amount | tweedie(p, exposure = years) }; network { }
train { epochs = 10; optimizer = adam(0.05) }
PROGRAM
assert_status 0 netc tune power.net fresh.csv --trials 3 --json
assert_equal "$(json_value stdout metric)" deviance
grep -o '"score": [0-9.]*' stdout | cut -d' ' -f2 >scores
assert_equal "$(wc -l <scores)" 3
for score in $(cat scores); do
    assert_near "$score" "$tweedie" 3
done

# What a loss can't take is an error with its line, in training and in scoring.
refused() {
    awk -F, -v OFS=, -v column="$1" -v value="$2" 'NR == 7 { $column = value } { print }' fresh.csv >bad.csv
    for command in 'run model.net' 'eval model.netm'; do
        assert_status 1 netc $command bad.csv
        assert_contains stderr "$3, on line 7 of bad.csv, where $4"
    done
}
refused 3 -1 "\`poisson\` can't take a negative value" '`claims` is -1'
refused 4 -0.5 "\`tweedie\` can't take a negative value" '`amount` is -0.5'
refused 5 0 "\`gamma\` can't take 0" '`cost` is 0'
refused 2 0 'an exposure must be above 0' '`years` is 0'
refused 2 '' '' '`years` is missing'

wrong() {
    echo "$1" >wrong.net
    assert_status 1 netc check wrong.net fresh.csv
    assert_contains stderr "$2"
}
wrong 'outputs { cost | log | gamma }' "\`log\` can't come before \`gamma\`"
wrong 'outputs { cost | gamma | loss(mse) }' '`gamma` brings its own loss'
wrong 'outputs { cost | loss(deviance) }' 'this line has none'
wrong 'outputs { amount | tweedie(2) }' '`power` must be from'
wrong 'outputs { claims | poisson(exposure = year) }' 'did you mean `years`?'
wrong 'outputs { years; claims | poisson(exposure = years) }' '`years` is an output'
wrong 'outputs { claims | poisson }; network { output | sigmoid }' '`poisson` needs it free'

# A bare target that is skewed is offered its head, by the advice and by `init`.
sed '1s/years/exposure/' fresh.csv >named.csv
for offer in 'claims | poisson(exposure = exposure)' 'amount | tweedie(1.5, exposure = exposure)' 'cost | gamma'; do
    assert_status 0 netc init named.csv --target "${offer%% *}"
    assert_contains stdout "$offer"
    assert_contains stderr "$offer"
done
assert_status 0 netc init named.csv --target x
assert_lacks stderr 'looks like'

# A total of many amounts is surer than one of few, and its interval knows that.
totals() {
    LC_ALL=C awk -v seed="$1" "$UNIFORM"' BEGIN { print "x,parts,total"
        for (i = 0; i < 3000; i++) {
            x = uniform(); parts = i % 2 ? 2 : 40; total = 0
            for (k = 0; k < parts; k++) total -= 50 * (1 + x) * log(uniform())
            printf "%.3f,%d,%.3f\n", x, parts, total
        } }'
}
totals 3 >totals.csv
totals 4 >more.csv
echo 'outputs { total | gamma(exposure = parts) | interval(0.8) }; train { effort = quick; validation = 0.2 }' >totals.net
assert_status 0 netc run totals.net totals.csv
assert_status 0 netc eval totals.netm more.csv --by parts --json
for parts in 2 40; do
    assert_near "$(json_value stdout groups $parts coverage)" 0.8 0.06
done
netc emit totals.netm --main >/dev/null
assert_agreement totals more.csv 1e-5
echo 'outputs { amount | tweedie(exposure = years) | interval }; inputs { x }; train { effort = quick }' >totals.net
assert_status 0 netc run totals.net data.csv
printf 'x,years\n0.5,0\n' >none.csv
assert_status 0 netc predict totals.netm none.csv
assert_equal "$(tail -n 1 stdout)" 0,0,0
