# netc cv and netc tune.
penguins=$EXAMPLES/data/penguins.csv

# untimed FILE: its JSON, without the seconds.
untimed() {
    sed 's/"seconds": [^,]*,//' "$1"
}

cat >model.net <<'PROGRAM'
outputs { species }
network { dense(8) | tanh }
train { epochs = 15; optimizer = adam(0.02) }
PROGRAM
assert_status 0 netc cv model.net "$penguins" --folds 4
assert_contains stdout 'species, on 344 held-out rows in 4 folds'
for threads in 1 3; do
    assert_status 0 netc cv model.net "$penguins" --folds 4 --json --threads $threads
    untimed stdout >$threads.json
done
assert_same 1.json 3.json
assert_contains stdout '"rows": [86, 86, 86, 86]'
assert_between "$(json_value stdout test accuracy mean)" 0.95 1
assert_between "$(json_value stdout linear accuracy mean)" 0.95 1
assert_near "$(json_value stdout constant accuracy mean)" 0.442 0.001
assert_status 2 netc cv model.net "$penguins" --folds 1
assert_status 1 netc cv model.net "$penguins" --folds 4 --set 'split=by(island)'
assert_contains stderr '3 groups are too few for 4 folds'

# Targets that have nothing to do with the inputs score no better than the constant.
awk 'BEGIN { print "a,b,y"; s = 1
    for (i = 0; i < 900; i++) { s = s * 16807 % 2147483647; printf "%d%s", s % 1000, i % 3 == 2 ? "\n" : "," } }' >noise.csv
echo 'outputs { y }; train { epochs = 20 }' >bare.net
assert_status 0 netc cv bare.net noise.csv --json
assert_between "$(json_value stdout test r2 mean)" -1 0.02

# In order, a fold learns only from earlier rows: the constant lags y = row by 60, 90 and 120.
awk 'BEGIN { print "x,y"; for (i = 0; i < 240; i++) print i % 7 "," i }' >rising.csv
echo 'outputs { y }; network { }; train { epochs = 1; validation = 0; split = ordered }' >line.net
assert_status 0 netc cv line.net rising.csv --folds 3 --json
assert_contains stdout '"mae": {"mean": 90.0, "sd": 30.0, "folds": [60.0, 90.0, 120.0]}'

# A curve needs a bend, so the search must leave `raw`; nothing depends on `idle`.
awk 'BEGIN { print "x,y"; for (i = 0; i < 400; i++) { x = (i * 37 % 101) / 50 - 1; print x "," x * x } }' >curve.csv
cat >model.net <<'PROGRAM'
fn straight(x) = x
let bend = straight in [straight, tanh, relu] # kept
let rate = 0.01 in 0.003..0.1
outputs { y }
network { dense(8) | bend }
train { epochs = 10; optimizer = adam(rate); split = ordered }
PROGRAM
for threads in 1 3; do
    assert_status 0 netc tune model.net curve.csv --trials 16 --json --threads $threads --set epochs=20
    untimed stdout >$threads.json
done
assert_same 1.json 3.json
assert_between "$(json_value stdout gain)" 0.5 1
assert_contains model.tuned.net ' in [straight, tanh, relu] # kept'
assert_contains model.tuned.net 'epochs = 20'
assert_lacks model.tuned.net 'bend = straight'
assert_status 0 netc run model.tuned.net curve.csv --json
assert_between "$(json_value stdout test y r2)" 0.9 1

# The test rows, which are the last 80, have no part in it.
awk -F, 'NR > 321 { $0 = $1 + 5 "," 7 - $2 } 1' curve.csv >changed.csv
assert_status 0 netc tune model.net changed.csv --trials 16 --json --set epochs=20
untimed stdout >changed.json
assert_equal "$(sed 's/"warnings".*//' changed.json)" "$(sed 's/"warnings".*//' 1.json)" # advice sees every row

# Poor trials are stopped, faulty ones are survived, and a short list is not tried twice.
assert_status 0 netc tune model.tuned.net curve.csv --trials 25 -o again.net --json
assert_contains stdout '"end": "stopped"'
cat >model.net <<'PROGRAM'
let width = 4 in [0, 4, 5]
outputs { y }
network { dense(width) }
train { epochs = 5 }
PROGRAM
assert_status 0 netc tune model.net noise.csv
assert_contains stdout 'Ran 3 trials'
assert_contains stderr '1 trial failed'

# Values that differ only by luck are left alone.
cat >model.net <<'PROGRAM'
let n = 64 in 50..80
outputs { y }
network { }
train { epochs = 30; batch = n; optimizer = adam(0.02) }
PROGRAM
assert_status 0 netc tune model.net noise.csv --trials 20
assert_same model.net model.tuned.net

# With no spaces of its own, a program gets the recipe's, written out.
assert_status 0 netc tune bare.net noise.csv --time 0.001 --set width=8
assert_contains stdout 'Ran 1 trial '
assert_contains bare.tuned.net 'let width'
netc check bare.net noise.csv --set width=8 --show model >before
netc check bare.tuned.net noise.csv --show model >after
assert_same before after

echo 'outputs { y }; train { epochs = 1; ensemble = 1 }' >brief.net
assert_status 0 netc tune brief.net curve.csv --trials 4 --json
assert_contains stdout '"sines": '
assert_lacks stdout failed
assert_status 0 netc tune brief.net curve.csv --trials 1 --json --set sines=2 --set batch=16
assert_lacks stdout '"sines": '
assert_contains brief.tuned.net 'let sines      = 2 in'
assert_status 0 netc tune brief.net curve.csv --trials 1 --set batch=16
assert_contains brief.tuned.net 'ensemble = 1; batch = 16 }'

assert_status 1 netc tune line.net rising.csv
assert_contains stderr 'leaves nothing to search'
echo 'let n = 5 in 9..2; outputs { y }' >model.net
assert_status 1 netc tune model.net noise.csv
assert_contains stderr "\`n\` can't be searched"
assert_status 2 netc tune model.net noise.csv --time soon
assert_status 1 netc tune bare.net noise.csv -o bare.net
