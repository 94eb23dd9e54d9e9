# Missing-value codes: gaps with flags in the recipe's inputs, and errors in targets and formulas.
. "$TESTS_DIR/harness/generated_c.sh"

# y is 2t.  Two codes in t hide a reading near 20, and 9999 is real: y is then 100.
LC_ALL=C awk -v seed=5 "$UNIFORM"' BEGIN {
    print "t,x,y"
    for (i = 1; i <= 500; i++) {
        t = i % 50 == 1 || i % 50 == 2 ? 19 + 2 * uniform() : 10 + 20 * uniform()
        cell = i % 50 == 1 ? "-127" : i % 50 == 2 ? "9.9E+37" : sprintf("%.2f", t)
        if (i % 25 == 3) { cell = 9999; t = 50 }
        printf "%s,%.3f,%.3f\n", cell, uniform(), 2 * t
    } }' >data.csv
echo 'outputs { y }; train { ensemble = 1; epochs = 40 }' >model.net
assert_status 0 netc run model.net data.csv --json
assert_contains stderr 'treated 40 missing-value codes as missing, in `t` (-127, 9999, 9.9e+37)'
assert_between "$(json_value stdout linear r2)" 0.3 1

printf 't,x\n12,0.5\n28,0.5\n9999,0.5\n-127,0.5\n9.9E+37,0.5\n' >new.csv
assert_status 0 netc predict model.netm new.csv --strict
row=1
for expected in '24 2' '56 2' '100 5' '40 4' '40 4'; do
    row=$((row + 1))
    # shellcheck disable=SC2086
    assert_near "$(sed -n ${row}p stdout)" $expected
done
for precision in '' --float; do
    netc emit model.netm --main $precision >/dev/null
    assert_agreement model new.csv 1e-4
done

# The codes are no part of the training range.
printf 't,x\n500,0.5\n' >far.csv
assert_status 1 netc predict model.netm far.csv --strict
assert_contains stderr '`t` is far outside its training range'

echo 'outputs { y }; data { number = [t] }' >real.net
assert_status 0 netc check real.net data.csv --show model
assert_lacks stdout as_missing
assert_lacks stderr 'missing-value code'

for program in 'outputs { t }' 'inputs { twice = 2 * t }; outputs { y }' 'outputs { hot = t > 20 }'; do
    echo "$program" >refused.net
    assert_status 1 netc check refused.net data.csv
    assert_contains stderr '`data { missing = [-127, 9999, 9.9e37] }`'
    assert_contains stderr '`data { number = [t] }`'
    assert_status 0 netc check refused.net data.csv --missing -127 --missing 9999 --missing 9.9e37
done
sed 's/^9.9E+37/9999/' data.csv >fewer.csv
for program in 'outputs { t }; data { number = [t] }' 'outputs { t | valid(0, 50) }' \
    'inputs { known = if(t < 0 or t == 9999, 20, t) }; outputs { y }'; do
    echo "$program" >accepted.net
    assert_status 0 netc check accepted.net fewer.csv
done

# column EXPRESSION: what `inspect` takes for codes among 600 of its values, for u in [0, 1).
column() {
    LC_ALL=C awk -v seed=11 "$UNIFORM"' BEGIN {
        print "v"; for (i = 1; i <= 600; i++) { u = uniform(); print '"($1)"' } }' >column.csv
    netc inspect column.csv | sed -n 's/.*missing = \[\(.*\)\].*/\1/p'
}
assert_equal "$(column 'i % 9 ? 50 + 5 * u : -9')" -9
assert_equal "$(column 'i % 9 ? 18 + int(70 * u) : -1')" -1
assert_equal "$(column 'i % 10 ? 1 + int(5 * u) : 97 + i % 3')" '97, 98, 99'
assert_equal "$(column 'i % 10 ? int(1000 / (u + 0.01)) : -8 - i % 20 / 10')" '-9, -8'
assert_equal "$(column 'i == 7 ? -7999 : 20 * u - 10')" -7999
for sound in 'int(-3 * log(1 - u))' 'int(12 * u) - 1' 'int(19 * u) - 9' 'int(100 * u)' \
    'u < 0.9 ? 0 : int(1 / (1 - u)^2)' '10^int(7 * u)' '10^int(1 + 4 * u) - 1' \
    'u < 0.8 ? int(120 * u) : 99' 'int(3 * u) - 1' 'i % 20 ? 0 : i % 40 ? 255 : int(255 * u)'; do
    assert_equal "$(column "$sound")" ''
done
