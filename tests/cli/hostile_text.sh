# Names and levels that would steer a terminal or run in a spreadsheet, through every command.
awk 'BEGIN {
    print "x\033[5m,\033[31mkind,=cmd,y\033]0;title\007,\033[1mempty,odd\033[0m"
    split("\033[2Jred|=1+1|\302\233blue", kinds, "|")
    split("@SUM(A1)|\033[1mbold", labels, "|")
    for (i = 1; i <= 60; i++)
        printf "%d,%s,+x%d,%s,,%s\n", i, kinds[i % 3 + 1], i % 2, labels[i % 2 + 1], i == 9 ? "\033c" : i
}' >data.csv
sed "s/red/$(printf '\033')[7mnew/" data.csv >new.csv
printf 'inputs { like("odd*") | drop; rest() }\noutputs { like("y*") }\n' >model.net
printf 'let width = 3 in [2, 3]\nnetwork { dense(width) }\ntrain { epochs = 2 }\n' >>model.net
printf 'outputs { like("y*") }\n' >faulty.net
printf 'outputs { absent }\n' >absent.net
printf 'x\n1\n' >other.csv
sed 10d data.csv >sound.csv
printf 'x,y\n1,2\n\033[2J,3,4\n' >long.csv

while read -r status call; do
    # shellcheck disable=SC2086
    assert_status "$status" netc $call
    ! LC_ALL=C grep -a "$(printf '[\001-\010\013-\037\177]\\|\302[\200-\237]')" stdout stderr ||
        fail "a control code came through: $call"
done <<'CALLS'
0 run model.net data.csv --test new.csv
0 run model.net data.csv --json
0 predict model.netm new.csv --keep =cmd
1 predict model.netm new.csv --strict
1 predict model.netm other.csv
0 eval model.netm new.csv
0 eval model.netm new.csv --json
0 check model.net data.csv
0 check model.net data.csv --json
0 check model.net data.csv --show model
0 check model.net data.csv --show graph
0 check model.net data.csv --show plan
1 check faulty.net data.csv
1 check absent.net data.csv
0 explain model.netm new.csv
0 explain model.netm new.csv --json
0 explain model.netm new.csv --rows --keep =cmd
0 cv model.net data.csv --folds 2
0 tune model.net data.csv --trials 2
0 curve model.net data.csv --repeats 1
0 prune model.netm data.csv -o small.netm
0 emit model.netm -o code --main --check new.csv
0 inspect data.csv
0 inspect data.csv --json
1 inspect long.csv
0 inspect model.netm
0 inspect model.netm --json
1 init data.csv --target =cmd
0 init sound.csv --target =cmd
CALLS

netc predict model.netm data.csv --keep =cmd >guarded.csv
netc explain model.netm data.csv --keep =cmd --rows >>guarded.csv
assert_equal "$(tr ',' '\n' <guarded.csv | grep -c '^"\?[=+@]' || true)" 0
assert_contains guarded.csv "'=cmd,"
assert_contains guarded.csv "'+x1,"
netc predict model.netm data.csv --keep =cmd --verbatim >verbatim.csv
assert_lacks verbatim.csv "'"
assert_contains verbatim.csv "$(printf '\033[1mbold')"
