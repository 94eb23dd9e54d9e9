# Whatever goes wrong with writing, a file is whole or as it was, and the exit status tells.
awk 'BEGIN { print "x,z,y"; for (i = 1; i <= 3000; i++) print i "," (i % 9 ? i % 5 : "") "," 2 * i }' >data.csv
printf 'outputs { y }\nnetwork { dense(300) }\ntrain { epochs = 1 }\n' >model.net
netc run model.net data.csv >/dev/null
mkdir out
echo before >before
cp before out/file

assert_untouched() {
    assert_same before out/file
    assert_equal "$(ls -A out)" file
}

# A limit on the size of files fails a write part of the way through, as a full disk does.
cramped() (
    ulimit -f 2
    exec "$NETC" "$@"
)
for command in 'run model.net' 'predict model.netm' 'prune model.netm' 'explain --rows model.netm'; do
    for output in out/file out/new; do
        # shellcheck disable=SC2086
        assert_status 1 cramped $command data.csv -o $output
        assert_contains stderr "cannot write $output"
        assert_untouched
    done
done

assert_status 1 cramped emit model.netm -o out/code --main
assert_untouched

# A kill, while the output is open and the input has more to come.
mkfifo rows
"$NETC" predict model.netm rows -o out/file &
exec 3>rows
awk 'BEGIN { print "x,z"; for (i = 0; i < 2000000; i++) print "1,2" }' >&3
kill -KILL $!
wait $! || true
exec 3>&-
assert_same before out/file

# Each command fails if its result can't be written.
for call in 'run model.net data.csv -o other.netm' 'run model.net data.csv -o -' \
    'predict model.netm data.csv' 'eval model.netm data.csv' 'check model.net data.csv' \
    'inspect data.csv' 'inspect model.netm' 'init data.csv --target y' 'cv model.net data.csv' \
    'explain model.netm data.csv' 'fmt <model.net' --help --version; do
    for redirection in '>/dev/full' '>&-'; do
        if [ "$redirection" = '>/dev/full' ] && [ ! -c /dev/full ]; then
            skip_part "there is no /dev/full"
            continue
        fi
        assert_status 1 sh -c "exec \"\$NETC\" $call $redirection"
        assert_contains stderr 'cannot write standard output'
    done
done

# With standard error closed, notes must not end up in the model.
netc run model.net data.csv -o closed.netm 2>&- >/dev/null
cmp model.netm closed.netm

# No input is replaced, under whatever name.
cp data.csv kept.csv
ln -s data.csv link.csv
ln data.csv twin.csv
for output in link.csv twin.csv out/../data.csv; do
    assert_status 1 netc predict model.netm data.csv -o $output
    assert_contains stderr 'would replace'
done
assert_status 1 netc predict model.netm - -o data.csv <data.csv
assert_status 1 netc run model.net data.csv -o model.net
assert_status 1 netc run model.net data.csv --from model.netm
assert_status 1 netc prune model.netm data.csv -o model.netm
assert_status 1 netc explain model.netm data.csv --rows --against kept.csv -o kept.csv
assert_contains stderr 'would replace'
assert_same kept.csv data.csv
