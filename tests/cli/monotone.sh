# `monotone` holds for random programs, on targets that go against it, and far outside the data.
. "$TESTS_DIR/harness/generated_c.sh"

LC_ALL=C awk -v seed=3 "$UNIFORM"' BEGIN {
    print "u,d,x,kind,y,size,ill,three,product"
    for (i = 0; i < 1500; i++) {
        u = 10 * uniform(); d = int(20 * uniform()); x = uniform(); k = int(3 * uniform())
        y = (k - 1) * u / 3 + 2 * sin(2 * u) + cos(d) - d * x / 5 + uniform()
        printf "%s,%d,%.3f,k%d,%.3f,%.3f,%s,c%d,%.3f\n", i % 20 ? sprintf("%.3f", u) : "", d, x, k, y, exp(y / 3), (y > 1 ? "bad" : "good"), i % 3, u * (20 - d) * (k + 1)
    } }' >data.csv

# Each of 60 runs holds a random row still, and moves one column the way that may only raise the answer.
LC_ALL=C awk -v seed=4 "$UNIFORM"' function wild(range) { return uniform() < 0.7 ? range * uniform() : (uniform() - 0.5) * 10 ^ (6 * uniform()) }
    BEGIN {
    print "u,d,x,kind,run"
    for (run = 0; run < 60; run++) {
        u = wild(10); d = wild(20); x = uniform() < 0.1 ? "" : wild(1) / 100; kind = "k" int(4 * uniform())
        for (step = -100; step <= 100; step++) {
            t = 0.5 + step / 120 + (step > 70 ? 10 ^ (step - 72) : step < -70 ? -10 ^ (-72 - step) : 0)
            printf "%.9g,%.9g,%s,%s,%d\n", run % 2 ? u : 10 * t, run % 2 ? 20 - 20 * t : d, x, kind, run
        } } }' >sweeps.csv

# never_falls FILE COLUMN...: in no run do those answers fall, and in some they rise.
never_falls() {
    _file=$1
    shift
    cut -d, -f5 sweeps.csv | paste -d, "$_file" - | LC_ALL=C awk -F, -v columns="$*" '
        BEGIN { count = split(columns, wanted, " ") }
        NR > 1 { for (i = 1; i <= count; i++) {
            now = $wanted[i] + 0
            if (NR > 2 && $NF == run && now < last[i]) { print "line " NR ": " now " after " last[i]; fell = 1 }
            rises += NR > 2 && $NF == run && now > last[i]; last[i] = now
        } run = $NF } END { exit fell || rises < 100 }' || fail "$(cat model.net)"
}

seed=0
while IFS=: read -r output columns; do
    for network in 'train { effort = quick; ensemble = 2 }' \
        'network { dense(12) | sin | layernorm | residual(dense(12) | gelu) }; train { epochs = 8; optimizer = adam(0.05) }'; do
        echo "inputs { u | monotone(up); d | monotone(down); x, kind }; outputs { $output }; $network" >model.net
        assert_status 0 netc run model.net data.csv --set seed=$((seed += 1)) --set split=random
        netc predict model.netm sweeps.csv -q >swept.csv 2>/dev/null
        never_falls swept.csv $columns
    done
done <<'END'
y:1
size | log | standardize | interval(0.9):1
size | gamma | interval(0.9, units = 0); y | interval(0.8, units = 0):1 2 3 4 5 6
size | tweedie; y | quantiles([0.1, 0.9]):1 2 3 4
ill:2
END
for engine in $ENGINES; do
    netc predict model.netm sweeps.csv -q --engine "$engine" >swept.csv 2>/dev/null
    never_falls swept.csv 2
done

# So does generated C, with rounded weights too.
echo 'inputs { u | monotone(up); d | monotone(down); x, kind }; outputs { product }; train { effort = quick; split = random }' >model.net
assert_status 0 netc run model.net data.csv --json
# Monotone columns interact with each other and with the rest.
assert_between "$(json_value stdout test product r2)" 0.9 1
netc emit model.netm --main >/dev/null
assert_agreement model sweeps.csv 1e-4
never_falls generated.csv 1
netc emit model.netm --main --float --int8 >/dev/null
$CC model.c model_main.c -lm -o rounded
./rounded <sweeps.csv >generated.csv
never_falls generated.csv 1
assert_status 0 netc prune model.netm data.csv -o pruned.netm --tolerance 100 --threshold 0.2
netc predict pruned.netm sweeps.csv -q >swept.csv 2>/dev/null
never_falls swept.csv 1

# Every input may be monotone, and an activation that rises may follow.
echo 'inputs { u | monotone(up); d | monotone(down) }; outputs { product | rescale(0.1, 0.9) }; network { output | sigmoid }' >model.net
assert_status 0 netc run model.net data.csv --set epochs=5
netc predict model.netm sweeps.csv -q >swept.csv 2>/dev/null
never_falls swept.csv 1

# A text's scores still go straight to the output, so they tell before the network has learnt anything.
awk -F, 'NR == 1 { print "d,remark,ill" } NR > 1 { print $2 ",the patient felt " $7 " on day " NR "," $7 }' data.csv >remarks.csv
echo 'inputs { d | monotone(up); remark | text }; outputs { ill }; train { epochs = 0; split = random }' >remarks.net
assert_status 0 netc run remarks.net remarks.csv --json
assert_between "$(json_value stdout test ill accuracy)" 0.95 1

# Whatever would break the guarantee is refused.
wrong() {
    echo "$1" >wrong.net
    assert_status 1 netc check wrong.net data.csv
    assert_contains stderr "$2"
}
wrong 'inputs { d | monotone(up); r = d / x }; outputs { y }' 'this reads `d` too'
wrong 'inputs { r = d * x | monotone(up); rest() }; outputs { y }' 'this reads `d` too'
wrong 'inputs { d | monotone(up) | standardize }; outputs { y }' '`monotone` must end its line'
wrong 'inputs { d | monotone(up) }; outputs { three }' '`three` has 3 classes'
wrong 'inputs { d | monotone(up) }; outputs { size | sqrt }' 'through the inverse of `sqrt`'
wrong 'fn flipped(x) = -x; inputs { d | monotone(up) }; outputs { y | flipped }' 'inverse of `flipped`'
wrong 'inputs { d | monotone(up) }; outputs { y }; network { output | silu }' 'through `silu`'
wrong 'inputs { x | monotone(down) }; outputs { size | gamma(exposure = x) }' '`x` is an exposure'
