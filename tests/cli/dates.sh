# What training settles about a column of dates holds for new rows, even one at a time.
. "$TESTS_DIR/harness/generated_c.sh"

# train NAME INPUT: a straight line through NAME.csv, from the column `x` to `y`.
train() {
    cat >"$1.net" <<NET
inputs { x | $2 }
outputs { y }
network { }
train { optimizer = adam(cosine(0.05)); epochs = 400; batch = 256; validation = 0; test = 0 }
NET
    netc run "$1.net" "$1.csv" --threads 1 >/dev/null
}

# predicts NAME CELL VALUE
predicts() {
    printf 'x\n%s\n' "$2" >new.csv
    assert_status 0 netc predict "$1.netm" new.csv
    assert_near "$(tail -n 1 stdout)" "$3" 0.2
}

# refuses NAME CELL TEXT
refuses() {
    printf 'x\n%s\n' "$2" >new.csv
    assert_status 1 netc predict "$1.netm" new.csv
    assert_contains stderr "$3"
}

# table NAME STATEMENT: a row for each i from 0 to 59.
table() {
    awk 'BEGIN { print "x,y"; for (i = 0; i < 60; i++) '"$2"' }' >"$1.csv"
}

table hours 'printf "2023-05-%02dT%02d:00:00-07:00,%d\n", 1 + i / 24, i % 24, i % 24'
train hours 'time_of_day | standardize'
predicts hours 2023-06-01T10:00:00 10
predicts hours 2023-12-01T10:00:00-08:00 10
predicts hours '2023-06-01 10:00 PDT' 10
refuses hours 2023-06-01T17:00:00Z UTC
netc emit hours.netm -o hours --main
printf 'x\n2023-06-01T10:00:00\n2023-06-01T20:00:00-07:00\n2023-06-01 03:30+0530\n' >zones.csv
assert_agreement hours zones.csv 1e-5
printf 'x\n2023-06-01T17:00:00Z\n' >utc.csv
assert_status 1 ./hours <utc.csv

table clock 'printf "%d:30,%d\n", i % 24, i % 24'
train clock 'time_of_day | standardize'
refuses clock 25:47 'is a duration'

table births 'printf "05/14/%02d,%d\n", 40 + i, 83 - i'
train births 'days | standardize'
predicts births 05/14/49 74
predicts births 05/14/01 22

table days 'printf "23/%02d/%02d,%d\n", 7 + i / 31, 1 + i % 31, i'
train days 'days | standardize'
predicts days 23/07/11 10

table dotted 'printf "%02d/%02d/2023,%d\n", 1 + i % 31, 7 + i / 31, i'
train dotted 'days | standardize'
predicts dotted 1.8.23 31

table months 'printf "%02d/%d,%d\n", 1 + i % 12, 2015 + i / 12, i'
train months 'days | standardize'
predicts months 03/2016 14

# They stay labels for a program that codes them so.
table periods 'printf "%02d/2019,%d\n", 1 + i % 4, i % 4 % 3'
for stages in onehot 'embed(2)' 'impute(mode) | onehot'; do
    train periods "$stages"
    predicts periods 03/2019 2
    predicts periods 04/2019 0
done

table syslog 'printf "Feb %2d %02d:00:00,%d\n", 1 + i / 24, i % 24, i'
assert_status 0 netc inspect syslog.csv --dates '%b %d'
assert_contains stdout '2000-02-01 00:00:00 to 2000-02-03 11:00:00'

# Eight digits under the name of a date are one, unless the program takes them for a number.
table digits 'printf "%d,%d\n", i < 31 ? 20221201 + i : 20230101 + i - 31, i'
sed 1s/x/date/ digits.csv >named.csv
assert_status 0 netc inspect digits.csv
assert_contains stdout '20221201 to 20230129'
assert_status 0 netc inspect named.csv
assert_contains stdout '2022-12-01 to 2023-01-29'
named() {
    printf 'inputs { %s }\noutputs { y }\nnetwork { }\n' "$1" >named.net
    echo 'train { optimizer = lbfgs; split = random }' >>named.net
    netc run named.net named.csv --threads 1 >/dev/null
    assert_status 0 netc inspect named.netm --json
    assert_contains stdout "\"type\": \"$2\""
}
named 'date | standardize' number
assert_lacks stdout '"type": "date"'
named 'rest()' date
named 'date | days | standardize' date
for day in 20230102 20230102.0 2023-01-02; do
    printf 'date\n%s\n' $day >new.csv
    assert_status 0 netc predict named.netm new.csv
    assert_near "$(tail -n 1 stdout)" 32 0.2
done
printf 'date\n20231301\n' >new.csv
assert_status 1 netc predict named.netm new.csv

table laps 'printf "%d:30,%d\n", i, 60 * i + 30'
train laps standardize
predicts laps 12:30 750
predicts laps 750 750

# A model of version 1 was trained on times in UTC, and is still given them.
cp "$TESTS_DIR/formats/numbers.netm" .
row() {
    printf 'x,y,z,day,kind,size\n2.89,9.03,1.6,%s,red,medium\n' "$1" >row.csv
}
row '2023-01-14 12:00'
netc predict numbers.netm row.csv >expected.csv
for day in 2023-01-14T05:00-07:00 '14/01/23 12:00'; do
    row "$day"
    netc predict numbers.netm row.csv >actual.csv
    assert_same actual.csv expected.csv
done
row '2023-01-14 13:00 CET'
assert_status 1 netc predict numbers.netm row.csv
