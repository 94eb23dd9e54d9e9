# Series as users have them: shuffled, interleaved, with gaps, jitter and clock changes, or faulty.
for table in gestures load; do
    awk -f "$EXAMPLES/series/tables.awk" -v table=$table >$table.csv
done
train() { assert_status 0 netc run "$@" --threads 1 --set effort=quick; }
answers() { netc predict "$@" -q 2>/dev/null; }
with_header() { head -n 1 "$1" && shift && "$@"; }
step_of() { netc inspect "$1" | sed -n 's/^  step *= //p; s/^  season *= //p' | tr '\n' ' '; }

# Windows: rows are empty until one is full, and repeat the answer until the next hop.
cp "$EXAMPLES/series/gestures.net" .
train gestures.net gestures.csv --json
assert_equal "$(json_value stdout split kind)" by
assert_between "$(json_value stdout test accuracy)" 0.95 1
answers gestures.netm gestures.csv >plain.csv
assert_equal "$(wc -l <plain.csv)" "$(wc -l <gestures.csv)"
assert_equal "$(sed -n '2,50p' plain.csv | uniq)" ',,,,'
assert_equal "$(sed -n '51,80p' plain.csv | uniq -c | awk '{ printf "%s ", $1 }')" '10 10 10 '
assert_equal "$(sed -n '302p' plain.csv)" ',,,,'
netc predict gestures.netm gestures.csv --json -q | sed -n 2p >row.json
assert_contains row.json '"gesture": null'

# Interleaved series, and jitter in their times, change no answer.
tail -n +2 gestures.csv | sort -t, -s -k2,2n >rows
with_header gestures.csv cat rows >interleaved.csv
answers gestures.netm interleaved.csv --keep recording,ms | tail -n +2 |
    sort -t, -s -k1,1n | cut -d, -f3- >again.csv
tail -n +2 plain.csv >expected.csv
assert_same again.csv expected.csv
awk -F, -v OFS=, 'NR > 1 { $2 += NR * 7 % 9 } 1' gestures.csv >jitter.csv
answers gestures.netm jitter.csv >again.csv
assert_same again.csv plain.csv
train gestures.net jitter.csv -o jitter.netm
assert_near "$(step_of jitter.netm | tr -d ' ')" 20 0.5

# A skipped row is a row of gaps.  After a long pause, the window must fill again.
awk -F, -v OFS=, 'NR == 70 { $3 = $4 = $5 = "" } 1' gestures.csv >blank.csv
answers gestures.netm blank.csv | sed 70d >expected.csv
sed 70d gestures.csv >skipped.csv
answers gestures.netm skipped.csv >again.csv
assert_same again.csv expected.csv
sed '100,140d' gestures.csv >paused.csv
assert_equal "$(answers gestures.netm paused.csv | sed -n '100,148p' | uniq)" ',,,,'

# Short series are skipped, unless all are short.
sed '12,301d' gestures.csv >short.csv
train gestures.net short.csv -o short.netm
assert_contains stderr '1 of the 40 series in short.csv is shorter than the 50 steps'
assert_status 1 netc run gestures.net gestures.csv --set window=301
assert_contains stderr 'each series in gestures.csv is shorter than the 301 steps'
head -n 20 gestures.csv >few.csv
assert_status 0 netc predict gestures.netm few.csv
assert_contains stderr 'so all rows are empty'

# Times that go back or repeat, and another rate of sampling.
awk -F, -v OFS=, 'NR == 90 { $2 = 100 } 1' gestures.csv >back.csv
assert_status 1 netc predict gestures.netm back.csv
assert_contains stderr 'back.csv:90: `ms` goes back in its series, from 1740 to 100'
sed 90p gestures.csv >twice.csv
for command in 'predict gestures.netm' 'eval gestures.netm' 'run gestures.net'; do
    # shellcheck disable=SC2086
    assert_status 1 netc $command twice.csv
    assert_contains stderr 'twice.csv:91: `ms` is 1760 twice in its series'
done
awk -F, -v OFS=, 'NR > 1 { $2 /= 2 } 1' gestures.csv >faster.csv
assert_status 1 netc predict gestures.netm faster.csv --strict
assert_contains stderr "closer together than the model's step"

# Only a forecast may read its target's past.
echo 'data { series = town; time = time }; inputs { demand | lag(1) }; outputs { demand }' >own.net
assert_status 1 netc check own.net load.csv
assert_contains stderr 'only a forecast may read its past'

# A forecast answers after one season, on the row from which it is made.
echo 'data { series = town; time = time }; outputs { demand | ahead([1, 24]) }' >load.net
train load.net load.csv --json
assert_equal "$(json_value stdout split kind)" time
assert_equal "$(step_of load.netm)" 'hours(1) 24 '
answers load.netm load.csv >plain.csv
assert_equal "$(head -n 24 plain.csv | uniq | tr '\n' ' ')" 'demand:+1,demand:+24 , '
paste -d, load.csv plain.csv | awk -F, 'NR > 400 && NR < 2000 {
        error += ($3 - next_hour[NR - 1]) ^ 2 + ($3 - next_day[NR - 24]) ^ 2; count += 2 }
    { next_hour[NR] = $4; next_day[NR] = $5 } END { print sqrt(error / count) }' >error
assert_between "$(cat error)" 0.5 2.5

# Training sorts the rows, newest first or shuffled.
tail -n +2 load.csv | sort -t, -s -k1,1 -k2,2r >rows
with_header load.csv cat rows >reversed.csv
tail -n +2 load.csv | sort -t, -s -k1,1 -k3,3 >rows
with_header load.csv cat rows >shuffled.csv
for order in reversed shuffled; do
    train load.net $order.csv -o $order.netm
    answers $order.netm load.csv >again.csv
    assert_same again.csv plain.csv
done

# A test file that starts with training rows is not scored on them.
grep -v ',2024-03-[12]' load.csv >early.csv
grep -v ',2024-01' load.csv >late.csv
train load.net early.csv --test late.csv --refit --json
assert_contains stderr 'late.csv starts with rows of early.csv'
assert_between "$(json_value stdout test rows)" 1000 1200

# calendar NAME STEP_AND_SEASON AWK: a forecast on the times that the awk program prints.
echo 'data { time = time }; outputs { y | ahead(1) }' >one.net
calendar() {
    { echo time,y && awk "BEGIN { $3 }" | awk '{ print $0 "," NR % 12 + NR % 7 }'; } >"$1.csv"
    train one.net "$1.csv" -o "$1.netm"
    assert_equal "$(step_of "$1.netm")" "$2 "
    assert_status 0 netc predict "$1.netm" "$1.csv"
    assert_lacks stderr step
}
calendar months 'months(1) 12' \
    'for (i = 0; i < 96; i++) printf "%d-%02d-01\n", 2010 + i / 12, i % 12 + 1'
calendar quarters 'months(3) 4' \
    'for (i = 0; i < 80; i++) printf "%d-%02d-30\n", 2000 + i / 4, i % 4 * 3 + 3'
calendar weekdays 'working_days(1) 5' 'split("31 29 31 30", days); n = 0
    for (m = 1; m <= 4; m++) for (d = 1; d <= days[m]; d++)
        if (n++ % 7 < 5) printf "2024-%02d-%02d\n", m, d'

# The hour that the clock repeats in autumn is ordinary, in any order.  On a Tuesday it is not.
half_hours() {
    echo "for (d = 20; d < 31; d++) for (h = 0; h < 24; h++) for (n = d == $1 && h == 2; n >= 0; n--)
        printf \"2024-10-%d %02d:00\\n2024-10-%d %02d:30\\n\", d, h, d, h"
}
calendar autumn 'minutes(30) 48' "$(half_hours 27)"
tail -n +2 autumn.csv | sort -s -t, -k1,1 >rows
with_header autumn.csv cat rows >sorted.csv
train one.net sorted.csv -o sorted.netm
answers autumn.netm autumn.csv >expected.csv
answers sorted.netm autumn.csv >again.csv
assert_same again.csv expected.csv
{ echo time,y && awk "BEGIN { $(half_hours 29) }" | sed 's/$/,1/'; } >tuesday.csv
assert_status 1 netc predict autumn.netm tuesday.csv
assert_contains stderr 'tuesday.csv:440: `time` goes back'

# The examples learn, and the linear baseline reads the right columns.
awk -f "$EXAMPLES/series/tables.awk" -v table=wear >wear.csv
train "$EXAMPLES/series/wear.net" wear.csv -o wear.netm --json
assert_between "$(json_value stdout test r2)" 0.9 1
assert_between "$(json_value stdout linear r2)" 0.3 0.9
