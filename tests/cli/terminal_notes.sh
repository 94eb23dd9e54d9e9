# On a terminal a run's notes fit in a few rows.  Warnings stay, and the other notes can be had.
script -qec true /dev/null </dev/null >/dev/null 2>&1 || skip "no util-linux script to make a terminal"

awk 'BEGIN { print "A title"; printf "id,same,leak,y"
    for (k = 1; k <= 6; k++) printf ",measurement_%d,label_%d", k, k
    print ""
    for (i = 1; i <= 200; i++) {
        y = i * 37 % 101
        printf "%d,1,%d,%d", i, y * 2, y
        for (k = 1; k <= 6; k++)
            printf ",%s,%s", (i + k) % 9 ? i * k % 17 : "NA", (i + k) % 4 ? "usual" : "rare" i
        print ""
        if (i == 50) print "# a comment"
    } }' >messy.csv
echo 'outputs { y } network { } train { epochs = 2 }' >model.net

# on_terminal COLUMNS ARGUMENTS: standard error goes to `screen`, wrapped and without progress bars.
on_terminal() {
    TERM=xterm NO_COLOR=1 script -qec "stty cols $1; '$NETC' $2 >stdout" /dev/null </dev/null |
        sed "s/.*$(printf '\033')\[K//" | tr -d '\r' >screen
}
# The messages of one severity, with the lines that belong to them.  A warning's own notes follow it.
messages() {
    awk -v wanted="$1" 'ended { kind = "note" }
        /^([^ ]+ )?warning: / { kind = "warning" }
        { ended = /^help: / }
        (kind ? kind : "note") == wanted' "$2"
}
rows() {
    messages note "$1" | fold -w "$2" | grep -c .
}

netc run model.net messy.csv >stdout 2>all
assert_between "$(rows all 80)" 15 100
assert_lacks all 'not shown'
messages warning all >warnings
assert_contains warnings '`leak` gives `y` away'

for columns in 60 80 200; do
    on_terminal $columns 'run model.net messy.csv'
    assert_between "$(rows screen $columns)" 4 9
    messages warning screen >shown
    assert_same shown warnings
    # What was left out of the model matters more than what is routine.
    assert_contains screen 'left out `id`'
    assert_lacks screen 'never saw'
    left_out=$(($(messages note all | grep -c 'note: ') - $(messages note screen | grep -c 'note: ') + 1))
    assert_contains screen "note: $left_out notes not shown; \`--verbose\` prints them all"
done

on_terminal 80 'run model.net messy.csv --verbose'
assert_same screen all
on_terminal 80 'run model.net messy.csv --quiet'
assert_same screen warnings
on_terminal 60 'cv model.net messy.csv'
assert_contains screen 'not shown'

# The notes are what `check` is for.
netc check model.net messy.csv >stdout 2>all
on_terminal 60 'check model.net messy.csv'
assert_same screen all
