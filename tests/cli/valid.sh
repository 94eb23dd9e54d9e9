# `valid`: a value outside is a gap and is reported, or with `required` makes its row invalid.
. "$TESTS_DIR/harness/generated_c.sh"

# y is 2t + x.  In every 25th row t reads 85, and in every 40th y reads 500.
LC_ALL=C awk -v seed=3 "$UNIFORM"' BEGIN {
    print "t,x,y"
    for (i = 1; i <= 400; i++) {
        t = 10 + 20 * uniform(); x = uniform()
        printf "%.2f,%.3f,%.3f\n", i % 25 ? t : 85, x, i % 40 ? 2 * t + x : 500
    } }' >data.csv
printf 't,x\n85,0.5\n,0.5\n-40.5,0.5\n25,0.5\n60,0.5\n' >new.csv
row() { sed -n "$(($1 + 1))p" stdout; }

# With no stage after it, the column is still coded by the recipe, or else by `auto`.
for rest in 'train { ensemble = 1; epochs = 30 }' 'network { }; train { optimizer = lbfgs }'; do
    echo "inputs { t | valid(-40, 60); x }; outputs { y | valid(0, 100) }; $rest" >model.net
    assert_status 0 netc run model.net data.csv --json
    assert_contains stderr 'treated 26 values outside the valid range as missing, in `t` (16), `y` (10)'
    assert_between "$(json_value stdout test r2)" 0.85 1
    assert_between "$(json_value stdout linear r2)" 0.85 1

    assert_status 0 netc predict model.netm new.csv
    assert_equal "$(row 1)" "$(row 2)"
    assert_equal "$(row 3)" "$(row 2)"
    assert_near "$(row 4)" 50.5 1.5
    assert_between "$(row 5)" 65 125
    assert_equal "$(grep -c '`t` is outside its valid range in 2 rows of new.csv' stderr)" 1
    assert_status 1 netc predict model.netm new.csv --strict

    assert_status 0 netc eval model.netm data.csv --json
    assert_equal "$(json_value stdout rows)" 390
    netc emit model.netm --main >/dev/null
    assert_agreement model new.csv 1e-5
done

# A gap that it makes late in a line is filled too.
echo 'inputs { t | standardize | valid(-2, 2) }; outputs { x }; network { }' >late.net
assert_status 0 netc run late.net data.csv --set epochs=2
assert_status 0 netc predict late.netm new.csv
assert_equal "$(row 1)" "$(row 3)"

# One of several targets is lost alone, and two values that remain are classes.
awk -F, 'NR == 1 { print $0 ",high"; next } { print $0 "," (NR % 7 ? $2 > 0.5 : -9) }' data.csv >two.csv
echo 'outputs { y | valid(0, 100); high | valid(0, 1) }; network { }; train { optimizer = lbfgs }' >two.net
assert_status 0 netc run two.net two.csv
assert_status 0 netc predict two.netm new.csv
assert_equal "$(row 0)" y,high,high:0,high:1
assert_between "$(row 4 | cut -d, -f1)" 35 55

echo 'inputs { t | valid(-40, 60, required = true); x }; outputs { y }; network { }' >strict.net
assert_status 1 netc run strict.net data.csv
assert_contains stderr 'a value is outside its valid range, on line 26 of data.csv, where `t` is 85'
grep -v '^85' data.csv >sound.csv
assert_status 0 netc run strict.net sound.csv --set epochs=2
assert_status 1 netc predict strict.netm new.csv
assert_contains stderr 'on line 2 of new.csv, where `t` is 85'

netc emit strict.netm >/dev/null
netc emit model.netm >/dev/null
cat >call.c <<'END'
#include <string.h>
#include "model.h"
#include "strict.h"
int main(void)
{
    static model_scratch scratch;
    model_input in = {85, 0.5};
    model_output out;
    strict_input refused = {85, 0.5}, gap = {NAN, 0.5};
    strict_output answer;
    return model_predict(&in, &out) != MODEL_IMPUTED + MODEL_OUT_OF_RANGE ||
           strcmp(model_out_of_range(&in, &scratch), "t") != 0 ||
           strict_predict(&refused, &answer) != STRICT_INVALID ||
           strict_predict(&gap, &answer) != STRICT_IMPUTED;
}
END
$CC $STRICT call.c model.c strict.c -lm -o call
assert_status 0 ./call

echo 'outputs { y | log | valid(0, 5) }' >wrong.net
assert_status 1 netc check wrong.net data.csv
assert_contains stderr 'must come straight after'
echo 'inputs { t | valid(5, 0) }; outputs { y }' >wrong.net
assert_status 1 netc check wrong.net data.csv
assert_contains stderr '`lo` must not be above `hi`'
