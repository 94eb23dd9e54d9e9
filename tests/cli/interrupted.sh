# Ctrl-C, a kill and a checkpoint: the best weights so far are kept, and training goes on from them.
awk 'BEGIN { print "x,y,half"; for (i = 0; i < 200; i++) print i % 50 "," i % 50 * 2 "," (i % 50 < 25) }' >data.csv
cat >model.net <<'NET'
outputs { y | standardize | interval(0.5); half }
network { dense(4) | tanh }
train { epochs = 1; optimizer = adam(0.05); calibrate = true }
NET
netc run model.net data.csv >/dev/null
cp model.netm finished

# stopped SIGNAL STATUS FILE OPTION...: start an endless run, and signal it once FILE is there.
stopped() {
    signal=$1 expected=$2 file=$3 status=0
    shift 3
    "$NETC" run model.net data.csv --set epochs=2000000000 --checkpoint 0.01 --engine interp "$@" \
        >stdout 2>stderr &
    while [ ! -e "$file" ]; do
        kill -0 $! || fail "the run ended without $file: $(cat stderr)"
        sleep 0.05
    done
    kill "-$signal" $!
    wait $! || status=$?
    assert_equal $status "$expected"
    cmp model.netm finished
}

# The first member's, rounded down.
epochs_done() {
    LC_ALL=C sed -n 's/.*"epochs_done":"\[\([0-9]*\).*/\1/p' "$1"
}

stopped INT 130 model.unfinished.netm
assert_contains stderr 'the best weights so far are in model.unfinished.netm'
assert_status 0 netc eval model.unfinished.netm data.csv --json
assert_contains stderr 'is unfinished'
assert_between "$(json_value stdout coverage)" 0.9 1

# Going on runs the epochs that are left, and gives a finished model.
cp model.unfinished.netm first
total=$(($(epochs_done first) + 30))
assert_status 0 netc run model.net data.csv --from model.unfinished.netm --set epochs=$total \
    --json -o resumed.netm
assert_equal "$(json_value stdout epochs)" 30
assert_between "$(json_value stdout test r2)" 0.9 1
assert_status 0 netc eval resumed.netm data.csv
assert_lacks stderr unfinished

# A kill leaves the checkpoint.  It takes a new name, and counts on from the one that it came from.
stopped KILL 137 model.unfinished-2.netm --from model.unfinished.netm
cmp model.unfinished.netm first
assert_between "$(epochs_done model.unfinished-2.netm)" "$(epochs_done first)" 2000000000
assert_status 0 netc predict model.unfinished-2.netm data.csv

# Members that have not begun have no say, so this ensemble predicts as its first member does.
for threads in 1 2; do
    name=many$threads
    stopped TERM 143 $name.unfinished.netm --set ensemble=8 --threads $threads -o $name.netm
    [ ! -e $name.netm ] || fail 'an interrupted run saved a finished model'
    assert_status 0 netc predict $name.unfinished.netm data.csv
done
total=$(($(epochs_done many1.unfinished.netm)))
netc run model.net data.csv --set epochs=$((total + 1)) -o alone.netm --engine interp >/dev/null
netc eval alone.netm data.csv --json >alone.json
netc eval many1.unfinished.netm data.csv --json >many.json
assert_near "$(json_value many.json r2)" "$(json_value alone.json r2)" 0.2

# They then get all their epochs, while one that is done gets none.
assert_status 0 netc run model.net data.csv --from many1.unfinished.netm --set ensemble=8 \
    --set epochs=$total --json -o many.netm
assert_equal "$(json_value stdout epochs)" $total
assert_equal "$(json_value stdout kept_epoch)" 0

# Going on still leaves out the members that would gain too little.
stopped TERM 143 few.unfinished.netm --set ensemble=8 --set min_gain=0.9 -o few.netm
assert_status 0 netc run model.net data.csv --from few.unfinished.netm --set ensemble=8 \
    --set min_gain=0.9 --set epochs=50 -o few.netm
assert_contains stdout ' 2 members'

# A run that ends well takes its checkpoint away, and is the same model as without one.
netc run model.net data.csv --set epochs=3000 --set ensemble=2 -o plain.netm >/dev/null
assert_status 0 netc run model.net data.csv --set epochs=3000 --set ensemble=2 -o often.netm \
    --checkpoint 0.000001
assert_contains stderr 'keeping a checkpoint in often.unfinished.netm'
[ ! -e often.unfinished.netm ] || fail 'the checkpoint was left behind'
cmp plain.netm often.netm

# An interrupted search writes its best values.  Only a bend can fit this table, and the search is
# very long.  It is given longer and longer, until it has got that far.
awk 'BEGIN { print "x,y"; for (i = -60; i < 60; i++) print i / 30 "," (i / 30) ^ 2 }' >bent.csv
cat >search.net <<'NET'
fn straight(x) = x
let bend = straight in [tanh, relu]
let rate = 0.05 in 0.03..0.06
outputs { y }
network { dense(8) | bend }
train { epochs = 1500; optimizer = adam(rate) }
NET
search_until() {
    for seconds in 0.5 1 2 4 8 16 32; do
        rm -f "$1"
        assert_status 130 timeout --preserve-status -s INT $seconds \
            "$NETC" tune search.net bent.csv --time 1h --engine interp --json --report search.html
        [ ! -e "$1" ] || grep -q 'bend = straight' "$1" || return 0
    done
    fail "$1 never got better values"
}
search_until search.tuned.net
assert_contains stderr 'the best values so far are in search.tuned.net'
assert_equal "$(json_value stdout interrupted) $(json_value stdout gain)" 'true null'
assert_equal "$(json_value stdout chosen)" "$(json_value stdout trials trial)"
assert_contains search.tuned.net "bend = $(json_value stdout values bend) in"
assert_contains search.html 'The search was interrupted'

# It never replaces an earlier result, and writes nothing if no trial has finished.
cp search.tuned.net earlier
search_until search.tuned.unfinished.net
assert_same search.tuned.net earlier
assert_status 143 timeout --preserve-status 0.5 "$NETC" tune search.net bent.csv -o none.net \
    --set epochs=2000000000
[ ! -e none.net ] || fail 'a search with no trials wrote a program'
