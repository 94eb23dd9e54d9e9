# Splits, weights, thresholds and intervals, on tables whose right answers are known.

# 30 groups of 20 rows.  `y` is set by the group, which `tag` gives away but can't foretell.
awk 'BEGIN { print "site,tag,x,y"
    for (i = 0; i < 600; i++) { g = i % 30; print "s" g ",t" g "," i % 7 "," (g * 37) % 11 } }' >groups.csv
cat >model.net <<'PROGRAM'
outputs { y }
network { }
train { epochs = 40; optimizer = adam(0.03) }
PROGRAM
assert_status 0 netc run model.net groups.csv --json --set split=random
assert_between "$(json_value stdout test y r2)" 0.99 1
assert_status 0 netc run model.net groups.csv --json --set 'split=by(site)' --set ensemble=3
assert_equal "$(json_value stdout rows test) $(json_value stdout rows validation)" '120 60'
assert_between "$(json_value stdout test y r2)" -10 0.2
cut -d, -f2,3 groups.csv >new.csv
assert_status 0 netc predict model.netm new.csv
assert_status 0 netc run model.net groups.csv --json --set 'split=by(site, x)'
assert_between "$(json_value stdout test y r2)" 0.99 1
assert_status 1 netc run model.net groups.csv --set 'split=by(sight)'
assert_contains stderr 'has no column `sight`'
assert_status 1 netc run model.net groups.csv --set 'split=by()'
assert_contains stderr '`by` needs a column'
grep -e site -e '^s[12],' groups.csv >two.csv
assert_status 1 netc run model.net two.csv --set 'split=by(site)'
assert_contains stderr 'only 2 groups'

# In order, the test rows are the last fifth, and only those differ from y = x.
awk 'BEGIN { print "x,y"; for (i = 0; i < 500; i++) print i % 10 "," i % 10 + 100 * (i >= 400) }' >later.csv
assert_status 0 netc run model.net later.csv --json --set split=ordered --set ensemble=2
assert_near "$(json_value stdout test y mae)" 100 0.01

# Weights of 3 and 1 on targets of 0 and 4 move the best constant from 2 to 1.
awk 'BEGIN { print "x,w,y"; for (i = 0; i < 400; i++) print int(i / 2) % 2 "," (i % 2 ? 1 : 3) "," 4 * (i % 2) }' >weights.csv
cat >model.net <<'PROGRAM'
outputs { y | standardize }
network { }
train { epochs = 200; batch = all; optimizer = sgd(0.1); validation = 0; test = 0; weight = w }
PROGRAM
printf 'x\n1\n' >one.csv
assert_status 0 netc run model.net weights.csv
assert_near "$(netc predict model.netm one.csv | tail -1)" 1 0.001
sed '5s/,1,/,-1,/' weights.csv >negative.csv
assert_status 1 netc run model.net negative.csv
assert_contains stderr 'the weight `w` is negative on line 5'
sed '5s/,1,/,,/' weights.csv >gap.csv
assert_status 1 netc run model.net gap.csv
assert_contains stderr 'the weight `w` is missing on line 5'
sed '302,$s/,[13],/,0,/' weights.csv >faded.csv
assert_status 1 netc run model.net faded.csv --set validation=0.2 --set split=ordered
assert_contains stderr 'every validation row has a weight of 0'
assert_status 1 netc run model.net weights.csv --set weight=balanced
assert_contains stderr 'no output has any'

# A quarter of the rows are `ill`, whatever `x` is.
awk 'BEGIN { print "x,y"; for (i = 0; i < 400; i++) print int(i / 4) % 2 "," (i % 4 ? "well" : "ill") }' >rare.csv
cat >model.net <<'PROGRAM'
let cut = 0.5
let which = "ill"
outputs { y | classes(positive = which, threshold = cut) }
network { }
train { epochs = 200; batch = all; optimizer = sgd(0.5); validation = 0 }
PROGRAM
assert_status 0 netc run model.net rare.csv --test rare.csv --json
assert_near "$(json_value stdout test y recall)" 0 0
assert_near "$(netc predict model.netm one.csv | tail -1 | cut -d, -f2)" 0.25 0.001
assert_status 0 netc run model.net rare.csv --test rare.csv --json --set cut=0.2
assert_near "$(json_value stdout test y recall)" 1 0
assert_near "$(json_value stdout test y precision)" 0.25 0
assert_equal "$(netc predict model.netm one.csv | tail -1 | cut -d, -f1)" ill
assert_status 0 netc run model.net rare.csv --test rare.csv --set weight=balanced
assert_contains stdout 'of the rows that are ill'
assert_near "$(netc predict model.netm one.csv | tail -1 | cut -d, -f2)" 0.5 0.001
assert_status 1 netc run model.net rare.csv --set 'which="sick"'
assert_contains stderr 'the classes of `y` are "ill" and "well", not "sick"'
sed 's/y |/species |/' model.net >three.net
assert_status 1 netc run three.net "$EXAMPLES/data/penguins.csv"
assert_contains stderr 'are for two classes, and `species` has 3'

# The noise in `y` is even between -1 and 1, so 0.8 of it lies in a width of 1.6.
awk 'BEGIN { print "x,y,z"
    for (i = 0; i < 5000; i++) { e = (i * 7919 % 1009) / 504 - 1; print i % 10 "," i % 10 + e "," (e + 1) ^ 4 } }' >noisy.csv
cat >model.net <<'PROGRAM'
inputs { x }
outputs { y | interval(0.8); z | sqrt | standardize | interval(0.95) }
network { }
train { epochs = 20; optimizer = adam(0.01) }
PROGRAM
for members in 1 3; do
    assert_status 0 netc run model.net noisy.csv --json --set ensemble=$members
    assert_near "$(json_value stdout test y coverage)" 0.8 0.04
    assert_near "$(json_value stdout test y width)" 1.6 0.08
    assert_near "$(json_value stdout test z coverage)" 0.95 0.03
done
assert_status 0 netc predict model.netm one.csv
assert_equal "$(head -1 stdout)" y,y:low,y:high,z,z:low,z:high
assert_near "$(tail -1 stdout | cut -d, -f2)" 0.2 0.1
assert_near "$(tail -1 stdout | cut -d, -f5)" 0 0.001
assert_status 1 netc run model.net noisy.csv --set validation=0
assert_contains stderr 'needs at least 4 validation rows, and there are 0'

# Generated C has the bounds too.
assert_status 0 netc predict model.netm one.csv -o wanted.csv
assert_status 0 netc emit model.netm -o bounded --main
$CC bounded.c bounded_main.c -lm -o bounded
./bounded <one.csv >actual.csv
assert_equal "$(head -1 actual.csv)" "$(head -1 wanted.csv)"
for column in 1 2 3 4 5 6; do
    assert_near "$(tail -1 actual.csv | cut -d, -f$column)" "$(tail -1 wanted.csv | cut -d, -f$column)" 1e-4
done
