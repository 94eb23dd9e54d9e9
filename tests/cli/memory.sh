# A table of five times --memory gives the same model, and a disk that can't take it a clear error.
case $(stat -f -c %T .) in
tmpfs | ramfs) skip "the temporary folder is kept in memory" ;;
esac
mkdir spill
export TMPDIR="$PWD/spill"

# As numbers in memory, it is 83 MB.
awk 'BEGIN {
    print "a,b,c,d,e,f,g,h,i,j,k,l,y"
    for (row = 0; row < 800000; row++) {
        a = int(rand() * 1000); b = int(rand() * 1000)
        printf "%d,%d,%d,1,2,3,4,5,6,7,8,9,%d\n", a, b, rand() * 1000, a - b
    }
}' >data.csv
printf 'inputs { a; b; c }\noutputs { y }\nnetwork { }\ntrain { epochs = 1; batch = 512 }\n' >model.net

# AddressSanitizer reserves terabytes, so such a build goes without the cap.
cap=24000
(ulimit -d $cap && netc --version) >/dev/null 2>&1 || cap=unlimited
capped() (
    ulimit -d $cap
    exec "$NETC" "$@" --engine interp
)
netc run model.net data.csv -o roomy.netm --engine interp >/dev/null
assert_status 0 capped run model.net data.csv --memory 16M --threads 1
assert_same roomy.netm model.netm

if [ $cap != unlimited ]; then
    # Without the files, it does not fit.
    (
        TMPDIR=$PWD/nowhere
        assert_status 1 capped run model.net data.csv --memory 1G --threads 1
    )
    assert_contains stderr 'out of memory'
    # By default, both the memory and the threads suit the ulimit.
    rm model.netm
    assert_status 0 capped run model.net data.csv
    assert_same roomy.netm model.netm
fi

assert_status 2 netc run model.net data.csv --memory 2
assert_contains stderr 'a size of 16M or more'

# refused TEXT COMMAND...
refused() {
    text=$1
    shift
    assert_status 1 "$@" run model.net data.csv --memory 16M
    assert_contains stderr 'cannot take the rest'
    assert_contains stderr "$text"
    assert_contains stderr 'set TMPDIR'
    assert_same roomy.netm model.netm
}
with_small_files() (
    ulimit -f 2000
    exec "$NETC" "$@"
)
refused 'File too large' with_small_files
refused 'No such file' env TMPDIR="$PWD/nowhere" "$NETC"
[ "$(stat -f -c %T /dev/shm)" != tmpfs ] || refused 'kept in memory too' env TMPDIR=/dev/shm "$NETC"

# A real disk that fills up, mounted where only netc sees it.
on_small_disk() {
    unshare --mount sh -c 'mount -o loop disk spill && exec "$@"' sh "$@"
}
truncate -s 60M disk
if mkfs.ext4 -q disk 2>/dev/null && on_small_disk true 2>/dev/null; then
    refused 'No space left' on_small_disk "$NETC"
else
    skip_part "no small disk could be mounted"
fi

start_long_run() {
    "$NETC" run model.net data.csv --memory 16M --set epochs=100000 --set patience=100000 \
        --checkpoint 0.1 >/dev/null 2>long.err &
    until [ -f model.unfinished.netm ]; do
        kill -0 $!
        sleep 0.05
    done
    grep -q "$TMPDIR/" "/proc/$!/maps" || fail "nothing is mapped"
}

# The files have no names, so even a kill leaves nothing.
start_long_run
kill -s KILL $!
wait $! || :
assert_equal "$(ls -A spill)" ''
rm model.unfinished.netm

# A disk may lose what was reserved.
start_long_run
mapped=$(find "/proc/$!/map_files" -lname "$TMPDIR/*" 2>/dev/null || :)
if [ -w "$(echo "$mapped" | head -n 1)" ]; then
    # shellcheck disable=SC2086
    truncate -c -s 0 $mapped 2>/dev/null || : # netc may end before the last
    assert_status 1 wait $!
    assert_contains long.err 'the disk of TMPDIR'
    assert_same roomy.netm model.netm
else
    kill -s KILL $!
    skip_part "another process's files can't be cut short"
fi
