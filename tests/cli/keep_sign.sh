# Under the default recipe, a target that was never negative is never predicted so.
. "$TESTS_DIR/harness/generated_c.sh"

LC_ALL=C awk -v seed=9 "$UNIFORM"' BEGIN {
    print "x,count,change"
    for (i = 0; i < 400; i++) {
        x = uniform(); printf "%.3f,%d,%.3f\n", x, x < 0.4 ? 0 : 60 * (x - 0.4) * uniform(), x - 0.5
    } }' >data.csv
awk 'BEGIN { print "x"; for (i = -8; i <= 10; i++) print i / 10 }' >new.csv
least() { LC_ALL=C awk -F, -v i="$1" 'NR == 2 || NR > 2 && $i < least { least = $i } END { print least }' stdout; }

for stages in '' '| log1p | standardize'; do
    echo "outputs { count $stages | interval(0.9); change }; train { ensemble = 1; epochs = 20 }" >model.net
    assert_status 0 netc run model.net data.csv
    assert_status 0 netc predict model.netm new.csv
    assert_between "$(least 1)" 0 0.5
    assert_equal "$(least 2)" 0
    assert_between "$(least 4)" -2 -0.4
    netc emit model.netm --main >/dev/null
    assert_agreement model new.csv 1e-5
done

# A model that goes on to learn from negative values may predict them.
echo 'inputs { x }; outputs { count }; train { ensemble = 1; epochs = 20 }' >model.net
assert_status 0 netc run model.net data.csv
awk -F, -v OFS=, 'NR > 1 { $2 -= 10 } { print }' data.csv >lower.csv
assert_status 0 netc run model.net lower.csv --from model.netm -o lower.netm
assert_status 0 netc predict lower.netm new.csv
assert_between "$(least 1)" -30 -8
