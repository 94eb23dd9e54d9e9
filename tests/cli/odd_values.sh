# Values at the ends of the range of numbers give a sound model or a clear message.
table() {
    awk -v x="$1" -v y="$2" 'BEGIN { print "x,y"; for (i = 1; i <= 40; i++) print i x "," i y }' >data.csv
}
echo 'outputs { y }; train { epochs = 2; ensemble = 1 }' >bare.net

table '' e300
assert_status 1 netc run bare.net data.csv
assert_contains stderr '`y` has values too large for `standardize`'
table '' e-300
assert_status 1 netc run bare.net data.csv
assert_contains stderr '`y` has values too small for `standardize`'

# A range needs no squares, so `rescale` takes either.
echo 'inputs { x | rescale }; outputs { y }; network { }; train { optimizer = lbfgs }' >line.net
for exponent in e300 e-300; do
    table $exponent ''
    assert_status 0 netc run line.net data.csv --json
    assert_between "$(json_value stdout test y r2)" 0.999 1
done

# A constant target needs another beside it, and no model can do better than no error on it.
awk 'BEGIN { print "x,y,z"; for (i = 0; i < 40; i++) print i ",3.5," i * 7 % 11 }' >data.csv
assert_status 1 netc run bare.net data.csv
assert_contains stderr '`y` is constant in the training rows'
sed 's/{ y }/{ y, z }/' bare.net >pair.net
assert_status 0 netc run pair.net data.csv --json
assert_near "$(json_value stdout test y rmse)" 0 0
assert_lacks stderr 'does not beat a linear model on `y`'
