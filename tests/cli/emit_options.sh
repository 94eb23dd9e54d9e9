# The options of `netc emit` for C, and the filter that `--main` adds.
. "$TESTS_DIR/harness/generated_c.sh"

numbers_table 1000 6 >table.csv
echo 'outputs { y }
network { dense(40) | relu | dense(20) | relu }
train { epochs = 30 }' >m.net
netc run m.net table.csv -q --json >run.json

assert_status 0 netc emit m.netm -o deep/er/name.c
assert_contains stdout "Wrote deep/er/name.h and deep/er/name.c"
assert_contains stdout "scratch space"
assert_contains deep/er/name.h "y, on 200 test rows: accuracy "
assert_near "$(sed -n 's/.*test rows: accuracy \([^,]*\),.*/\1/p' deep/er/name.h)" \
    "$(json_value run.json y accuracy)" 1e-4
assert_status 0 netc emit m.netm -o again/name
assert_same deep/er/name.c again/name.c
assert_status 2 netc emit m.netm --format rust
assert_status 2 netc emit m.netm -o -

echo 'int main(void) { return 0; }' >mine.c
assert_status 1 netc emit m.netm -o mine
assert_contains stderr "mine.c exists, and netc did not write it"
assert_contains mine.c "int main"
[ ! -e mine.h ] || fail "a refusal left a file"

# --int8 costs little, and --check says what the compiled code really scores.
assert_status 0 netc emit m.netm --int8 --main --check table.csv
assert_contains m.c "static const signed char dense2_weight[800]"
# A table that is worked out from another is named after the same stage.
assert_contains m.c "static const double input1_standardize_from_sd[6]"
awk '$1 == "accuracy" { print $2, $3 }' stdout >accuracies
read -r exact rounded <accuracies
assert_between "$exact" 0.9 1
assert_near "$rounded" "$exact" 0.005
log_loss=$(awk '$1 == "log_loss" { print $3 }' stdout)
$CC $STRICT m.c m_main.c -lm -o m
./m <table.csv | paste -d, - table.csv |
    LC_ALL=C awk -F, 'NR > 1 { sum -= log($NF == "no" ? $2 : $3) } END { print sum / (NR - 1) }' >loss
assert_near "$(cat loss)" "$log_loss" 2e-6

# The self-test passes, until a constant is damaged.
assert_status 0 self_test m
sed '/^static const float output_bias/{n;s/ \([-0-9]\)/ 99 + \1/;}' m.c >damaged.c
mv damaged.c m.c
self_test m || failed_row=$?
assert_between "${failed_row:-0}" 1 4

# The filter takes columns in any order, quoted or not, and refuses what it can't read.
netc emit m.netm --main >/dev/null
printf '\357\273\277"X6",note,x5,x4,x3,x2,x1\r\n1,"a,""b""\nc",NA, 2 ,"3",,1e-1\r\n\r\n1,,1,1,1,1,1' >odd.csv
assert_agreement m odd.csv 1e-5
refuses() {
    printf '%b' "$1" >bad.csv
    assert_status 1 ./m <bad.csv
    assert_contains stderr "$2"
}
refuses '' 'the input is empty'
refuses 'x1,x2,x3,x4,x5\n' '`x6` is not a column'
refuses 'x1,x2,x3,x4,x5,x6,x1\n' '`x1` heads two columns'
refuses 'x1,x2,x3,x4,x5,x6\n1,2,3,4,5,6\n1,2,3 kg,4,5,6\n' 'line 3: `x3` is not a plain number'
refuses 'x1,x2,x3,x4,x5,x6\n1,2,inf,4,5,6\n' 'line 2: `x3` is not a plain number'
refuses 'x1,x2,x3,x4,x5,x6\n1,2,3,4,5,6,7\n' 'more or fewer cells'
refuses 'x1,x2,x3,x4,x5,x6\n1,2,3,4,5,"6\n' 'never closed'
refuses 'x1,x2,x3,x4,x5,x6\n1,2,3,4,5,1e300\n' "can't take this row"

tail -n +2 table.csv >bare.csv
sed 's/{ y }/{ c7 }/' m.net >bare.net
netc run bare.net bare.csv -q --set epochs=1 >/dev/null
netc emit bare.netm --main >/dev/null
assert_agreement bare bare.csv 1e-5

# --float is accurate for dates and for whole numbers with a large offset, or it names the column.
LC_ALL=C awk -v seed=9 "$UNIFORM"'
    BEGIN {
        print "day,serial,stamp,seconds,latitude,part,y,total,due"
        for (row = 0; row < 300; row++)
            printf "2031-03-%02d,%d,2031-03-01 %02d:%02d:00,%d,%.7f,%d,%.3f,%.2f,2031-04-%02d\n",
                1 + row % 9, 9000000 + row % 17, row % 24, row % 59, 1900000000 + 7 * row,
                51.5 + uniform() / 1e4, 100000000 + row % 3 * 4, row % 9 + row % 17 + uniform(),
                1e9 + row % 9, 3 + row % 9
    }' >far.csv
# train_on INPUTS OUTPUTS
train_on() {
    printf 'inputs { %s }\noutputs { %s }\nnetwork { dense(8) | tanh }\n' "$1" "$2" >far.net
    netc run far.net far.csv -q --set epochs=20 >/dev/null
}
train_on 'day | days | standardize; day | weekday | onehot; serial | standardize' 'y; due'
netc emit far.netm --main --float >/dev/null
assert_agreement far far.csv 1e-5
for line in stamp 'seconds | standardize' 'latitude | standardize' 'part | onehot'; do
    train_on "day; $line" y
    assert_status 1 netc emit far.netm --float
    assert_contains stderr "\`${line%% *}\` needs more digits"
    assert_lacks stderr '`day`'
done
# Of a column whose date goes unread, the caller passes the time alone.
train_on 'stamp | time_of_day | cyclic(24); stamp | time_of_day | standardize' y
netc emit far.netm --main --float --check far.csv >/dev/null
assert_contains far.h '`stamp`: its time of day alone'
assert_agreement far far.csv 1e-5
assert_status 0 self_test far
train_on 'stamp | time_of_day | cyclic(24); stamp | weekday | onehot' y
assert_status 1 netc emit far.netm --float
train_on day total
assert_status 1 netc emit far.netm --float
assert_contains stderr '`total` needs more digits'

# For scripts.
assert_status 0 netc emit m.netm --main --int8 --check table.csv --json --engine interp --threads 1
assert_contains stdout '{"files": ["m.h", "m.c", "m_main.c"], "bytes": {"constants": '
assert_contains m.h "constants take $(json_value stdout bytes constants) bytes"
assert_equal "$(json_value stdout check rows)" 1000
assert_near "$(json_value stdout generated accuracy)" "$(json_value stdout model accuracy)" 0.01
assert_lacks m.h "as written"
