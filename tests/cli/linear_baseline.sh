# The linear baseline knows every level, and survives a wild cell or says why it does not.
. "$TESTS_DIR/harness/generated_c.sh"
echo 'outputs { y }; network { dense(2) | tanh }; train { epochs = 1; split = ordered }' >model.net

LC_ALL=C awk -v seed=2 "$UNIFORM"' BEGIN {
    print "level,y"
    for (i = 0; i < 300; i++) effect[i] = uniform()
    for (i = 0; i < 3000; i++) printf "L%d,%.3f\n", i % 300, effect[i % 300] + uniform() / 10
    }' >levels.csv
assert_status 0 netc run model.net levels.csv --json
assert_between "$(json_value stdout linear r2)" 0.95 1

wild() {
    LC_ALL=C awk -v seed=4 -v at="$1" -v cell="$2" "$UNIFORM"' BEGIN {
        print "x,y"
        for (i = 1; i <= 1000; i++) { x = uniform(); print (i == at ? cell : x) "," 3 * x }
        }' >wild.csv
}
echo 'inputs { x | quantile }' >>model.net
wild 1000 1e60
assert_status 0 netc run model.net wild.csv --json
assert_between "$(json_value stdout linear r2)" 0.7 1

wild 1 -1.7e308
sed '3s/^[^,]*/1.7e308/' wild.csv >wilder.csv
assert_status 0 netc run model.net wilder.csv
assert_contains stderr 'there is no linear baseline'

# The target lies in small differences between thirty columns that are nearly alike.
echo 'outputs { y }; network { dense(2) | tanh }; train { epochs = 1 }' >model.net
LC_ALL=C awk -v seed=6 "$UNIFORM"' BEGIN {
    for (k = 1; k <= 30; k++) printf "x%d,", k
    print "y"
    for (i = 0; i < 2000; i++) {
        x = uniform(); y = 0
        for (k = 1; k <= 30; k++) { step = uniform(); x += step / (10 + 2 * k); y += step; printf "%.7f,", x }
        print y - 2 * step
    } }' >alike.csv
assert_status 0 netc run model.net alike.csv --json
assert_between "$(json_value stdout linear r2)" 0.96 1
