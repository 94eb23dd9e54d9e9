# --refit, --from and the linear baseline.
penguins=$EXAMPLES/data/penguins.csv
cat >model.net <<'PROGRAM'
let width = 6
outputs { species }
network { dense(width) | tanh }
train { epochs = 5; optimizer = adam(0.01); ensemble = 2; calibrate = true }
PROGRAM

# A refit is scored as the plain run is, and saves what a run on all rows would.
assert_status 0 netc run model.net "$penguins" --json -o plain.netm
loss=$(json_value stdout test log_loss)
assert_status 0 netc run model.net "$penguins" --json --refit -o refit.netm
assert_equal "$(json_value stdout test log_loss) $(json_value stdout refit rows)" "$loss 344"
assert_status 0 netc run model.net "$penguins" --set test=0 -o all.netm
netc predict all.netm "$penguins" -q >wanted.csv
netc predict refit.netm "$penguins" -q >actual.csv
assert_same wanted.csv actual.csv

# So it is with a test file, even one that has a class and levels of its own.
head -n 250 "$penguins" >top.csv
{ head -n 1 "$penguins" && tail -n +251 "$penguins"; } >bottom.csv
assert_status 0 netc run model.net top.csv --test bottom.csv --refit -o refit.netm
assert_contains stdout 'on 344 rows in all'
netc predict refit.netm "$penguins" -q >actual.csv
assert_same wanted.csv actual.csv
assert_status 2 netc run model.net top.csv --test - --refit </dev/null

# With no epochs, a model goes on as it was, though the table's columns and levels differ.
awk -F, -v OFS=, '!/Biscoe/ { first = $1; $1 = $3; $3 = first; print }' "$penguins" >moved.csv
assert_status 0 netc run model.net moved.csv --from all.netm --set epochs=0 -o same.netm
netc predict same.netm "$penguins" -q >actual.csv
assert_same wanted.csv actual.csv
assert_status 0 netc run model.net "$penguins" --from plain.netm --json -o further.netm
holds 'a < b' "$(json_value stdout test log_loss)" "$loss" 0 || fail "more training gained nothing"

assert_status 1 netc run model.net "$penguins" --from plain.netm --set width=7
assert_contains stderr 'has another network'
assert_status 1 netc run model.net "$penguins" --from plain.netm -o plain.netm
assert_contains stderr 'would replace the input'
sed '9s/Adelie/Emperor/' "$penguins" >new.csv
assert_status 1 netc run model.net new.csv --from plain.netm
assert_contains stderr 'line 9 of new.csv has a class of `species` that the saved model lacks'
echo 'outputs { island }' >other.net
assert_status 1 netc run other.net "$penguins" --from plain.netm
assert_contains stderr 'predicts other columns'

# The recipe's sizes give way to the saved model's, but the user's own do not pass in silence.
echo 'outputs { species }; train { epochs = 1 }' >bare.net
assert_status 0 netc run bare.net "$penguins" --set width=4 --set members=2 -o small.netm
assert_status 0 netc run bare.net "$penguins" --from small.netm --set rate=0.01
assert_lacks stderr 'other inputs'
assert_status 0 netc run bare.net "$penguins" --from small.netm --set width=4 --set ensemble=2
assert_status 1 netc run bare.net "$penguins" --from small.netm --set width=8
assert_contains stderr 'has another network'
for name in ensemble members; do
    assert_status 1 netc run bare.net "$penguins" --from small.netm --set $name=3
    assert_contains stderr 'has another `ensemble`'
done
for change in depth=3 activation=tanh masking=0.123 sines=1 pitch=4.5 waves=quantile; do
    assert_status 1 netc run bare.net "$penguins" --from small.netm --set width=4 --set $change
    assert_contains stderr 'the saved model has'
done

# Those that the saved model has are accepted, though the recipe sizes the rest for another table.
awk 'BEGIN { print "x,y"; for (i = 0; i < 6000; i++) print i * 37 % 1009 / 7 "," i * 37 % 1009 }' >long.csv
head -n 100 long.csv >short.csv
echo 'outputs { y }; train { epochs = 1 }' >y.net
assert_status 0 netc run y.net short.csv --set depth=1 --set pitch=2
assert_status 0 netc run y.net long.csv --from y.netm --set depth=1 --set pitch=2 -o next.netm

# So it is with a `let` anywhere in a program's own lines, even if it is set to its written value.
cat >lets.net <<'PROGRAM'
let edge = 3; let power = 2; let shift = 1; let pattern = "bill*"; let cover = 0.9
fn moved(x) = x + shift
inputs {
  like(pattern) | standardize | clip(-edge, edge)
  flipper_length_mm | standardize | moved
  square = flipper_length_mm ^ power | standardize
}
outputs { body_mass_g | standardize | interval(cover) }
network { dense(2) }
train { epochs = 1 }
PROGRAM
saved='--set edge=4 --set power=3 --set shift=2 --set pattern="bill_d*" --set cover=0.8'
set -f
assert_status 0 netc run lets.net "$penguins" $saved
assert_status 0 netc run lets.net "$penguins" $saved --from lets.netm -o next.netm
for change in edge=3 power=2 shift=1 'pattern="bill*"' cover=0.9; do
    assert_status 1 netc run lets.net "$penguins" $saved --set $change --from lets.netm -o next.netm
    assert_contains stderr 'puts than lets.net with these settings'
done

# The baseline finds a linear rule among inputs that nearly repeat each other, whatever the stages.
awk 'BEGIN { print "a,b,kind,y"
    for (i = 0; i < 500; i++) { a = i % 50; b = a + (i * 7 % 11) / 10; k = i % 3
        print a "," b ",k" k "," 100 + 20 * (b - a) + 5 * k } }' >linear.csv
echo 'inputs { a, b | quantile; kind }; outputs { y | log }; network { }; train { epochs = 0 }' >line.net
assert_status 0 netc run line.net linear.csv --json
assert_between "$(json_value stdout linear y r2)" 0.995 1
