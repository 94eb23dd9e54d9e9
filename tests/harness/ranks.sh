# What the scenarios under mpirun share.
[ -f "$NETC_MPI_MODULE" ] || skip "netc was built without MPI"
command -v mpirun >/dev/null || skip "there is no mpirun"

# Open MPI's own settings, for a test machine: root may run it, on few cores, and without its
# search for fast networks.  It also keeps memory to the end, which the leak checker would report.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
export OMPI_MCA_odls_base_sigkill_timeout=0
export ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0"

# ranks COUNT ARGUMENT...: netc on so many ranks, without mpirun's own remarks on an exit status.
ranks() {
    _count=$1
    shift
    timeout 300 mpirun -q -n "$_count" "$NETC" "$@" </dev/null
}

# without_times FILE: the JSON but for its seconds and threads.
without_times() {
    sed -E 's/"seconds": *(\{[^}]*\}|[-+.e0-9]*)//g; s/"threads": *[0-9]*//' "$1"
}

# assert_as_alone LAUNCHER ARGUMENT...: with `--json`, netc prints the same under that launcher as
# by itself, and writes the same files into the folder `out`.
assert_as_alone() {
    _launcher=$1
    shift
    rm -rf out alone
    mkdir out
    assert_status 0 netc "$@" --json
    without_times stdout >alone.json
    mv stderr alone.err
    mv out alone
    mkdir out
    # shellcheck disable=SC2086
    assert_status 0 $_launcher "$@" --json
    without_times stdout >shared.json
    assert_same alone.json shared.json
    assert_same alone.err stderr
    diff -r alone out || fail "the files differ: $*"
}
