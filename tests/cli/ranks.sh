# Under mpirun, the ranks share the work and give the bytes that one process does.
cp "$EXAMPLES/data/penguins.csv" data.csv
printf 'outputs { species; body_mass_g | interval(0.8) }\ntrain { epochs = 3 }\n' >model.net

# A netc that lacks the module says so once, and writes nothing.
assert_status 1 env NETC_MPI_MODULE=/nowhere/netc-mpi.so OMPI_COMM_WORLD_SIZE=2 \
    OMPI_COMM_WORLD_RANK=0 "$NETC" run model.net data.csv
assert_contains stderr 'netc was started as 2 ranks'
assert_contains stderr netc-mpi.so
[ ! -e model.netm ] || fail "a model was written"
assert_status 0 env NETC_MPI=off PMI_SIZE=2 PMI_RANK=1 "$NETC" --version
assert_contains stdout netc

. "$TESTS_DIR/harness/ranks.sh"
printf 'outputs { sex }\ntrain { epochs = 2; ensemble = 3; min_gain = 0 }\n' >small.net

assert_as_alone 'ranks 2' run model.net data.csv --set ensemble=5 --refit -o out/model.netm
assert_as_alone 'ranks 2' cv small.net data.csv --folds 3 --predictions out/folds.csv --threads 2
assert_as_alone 'ranks 2' cv small.net data.csv --folds 3 --set 'weight=balanced' --threads 1
assert_as_alone 'ranks 5' cv small.net data.csv --folds 2 --predictions out/folds.csv
assert_as_alone 'ranks 3' tune small.net data.csv --trials 3 --set ensemble=1 -o out/tuned.net
assert_as_alone 'ranks 2' curve small.net data.csv --sizes 50,100 --repeats 2
netc run small.net data.csv -q >/dev/null
assert_as_alone 'ranks 2' eval small.netm data.csv

# The ranks' pseudo-terminals bring no colours or pictures into a file.
(
    unset NO_COLOR
    export TERM=xterm
    assert_status 0 ranks 2 run small.net data.csv
)
! grep -q "$(printf '\033')" stdout stderr || fail "there are escape codes"

# A search by the clock ends on all ranks together.
assert_status 0 ranks 2 tune small.net data.csv --time 0.5 -o timed.net
assert_contains timed.net outputs

# Ranks on one machine divide its cores.
cores=$(nproc)
assert_status 0 ranks "$((cores < 4 ? cores + 1 : 4))" run small.net data.csv --set ensemble=40 --json
assert_between "$(json_value stdout threads)" 1 "$(((cores + 3) / 4))"

# assert_fails_once STATUS TEXT COMMAND...: there is one error, and the model is as it was.
assert_fails_once() {
    status=$1 text=$2
    shift 2
    cp small.netm before.netm
    assert_status "$status" "$@"
    assert_contains stderr "$text"
    assert_equal "$(grep -c 'error:' stderr)" 1
    assert_same before.netm small.netm
    assert_equal "$(find . -name '.netc-*')" ''
}

assert_fails_once 1 'training diverged' ranks 2 run small.net data.csv --set 'optimizer=sgd(1e30)'
assert_fails_once 2 "can't be a pipe" ranks 2 run small.net -

# elsewhere ARGUMENT...: the second rank runs in another folder, as if on a machine of its own.
elsewhere() {
    timeout 300 mpirun -q -n 1 "$NETC" "$@" : -n 1 -wdir "$PWD/other" "$NETC" "$@" </dev/null
}
mkdir other
cp small.net other
assert_fails_once 1 'cannot read data.csv' elsewhere run small.net data.csv
assert_contains stderr 'that was rank 1'
sed 's/39\.1/39.2/' data.csv >other/data.csv
assert_fails_once 1 'rank 1 has read another' elsewhere run small.net data.csv
sed 's/Torgersen/Torgerson/' data.csv >other/data.csv
assert_fails_once 1 'rank 1 has read another' elsewhere run small.net data.csv
cp data.csv other
assert_status 0 elsewhere run small.net data.csv --report page.html
assert_equal "$(ls other | xargs)" 'data.csv small.net'
assert_fails_once 2 'NETC_MPI=off' mpirun -q -n 1 "$NETC" run small.net data.csv : -n 1 "$NETC" lsp

# in_training SIGNAL RANK...: a long run, in which they get the signal once there is a checkpoint.
in_training() {
    rm -f small.unfinished.netm
    # shellcheck disable=SC2016
    timeout 300 mpirun -q -n 2 sh -c 'echo $$ >pid$OMPI_COMM_WORLD_RANK; exec "$@"' sh \
        "$NETC" run small.net data.csv --set epochs=1000000 --set ensemble=2 --set patience=1000000 \
        --checkpoint 0.2 </dev/null >stdout 2>stderr &
    while [ ! -f small.unfinished.netm ] && kill -0 $! 2>/dev/null; do sleep 0.1; done
    signal=$1
    shift
    for rank; do kill -s "$signal" "$(cat "pid$rank")"; done
    ! wait $! || fail "the run succeeded"
    assert_same before.netm small.netm
    netc eval small.unfinished.netm data.csv >/dev/null
}
in_training KILL 1
in_training TERM 0 1
assert_equal "$(grep -c 'training was interrupted' stderr)" 1
