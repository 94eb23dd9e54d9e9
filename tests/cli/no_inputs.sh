# When no column is left to be an input, the error says why, and what to do.

# refused PROGRAM TABLE
refused() {
    echo "$1" >m.net
    assert_status 1 netc check m.net "$2"
    assert_contains stderr "no column of $2 is left to be an input"
}

awk 'BEGIN {
    split("pump valve belt motor seal fan", part); split("leaks hums sticks rattles smokes", fault)
    print "remark,y"
    for (i = 0; i < 90; i++)
        print "the " part[1 + i % 6] " on line " i " " fault[1 + i % 5] " when it is cold," i % 5
}' >remarks.csv
refused 'outputs { y }; device { cpu = cortex_m0 }' remarks.csv
assert_contains stderr 'note: left out `remark`, which is free text, and so not for a `device`'
assert_contains stderr 'help: leave out `device`'
echo 'outputs { y }' >m.net
assert_status 0 netc check m.net remarks.csv

awk 'BEGIN { print "level,y"; for (i = 0; i < 200; i++) print "3," i % 7 }' >still.csv
refused 'data { window = 8 }; outputs { y }' still.csv
assert_contains stderr 'note: left out `level`, which is constant'
assert_contains stderr 'help: give it rows in which a column varies'

awk 'BEGIN { print "id,a,b,y"; for (i = 0; i < 60; i++) print i "," i % 3 "," i % 4 "," i % 7 }' >plain.csv
refused 'inputs { id, a | drop }; outputs { y }' plain.csv
assert_contains stderr 'help: `inputs` takes only the columns that it names: add `rest()` for `b`'
refused 'inputs { a, b | drop; rest() }; outputs { y }' plain.csv
assert_contains stderr 'note: left out `id`, which is different in nearly every row'
assert_contains stderr 'help: to use such a column all the same, write its name'
