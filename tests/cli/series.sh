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

# `eval` scores the period of training only if the file has nothing else.
grep -v ',2024-03-[12]' load.csv >early.csv
grep -v ',2024-01' load.csv >late.csv
train load.net early.csv -o early.netm
assert_status 0 netc eval early.netm early.csv --quiet
assert_contains stderr 'may flatter the model'
assert_status 0 netc eval early.netm late.csv --json
assert_contains stderr 'from the period of training, which serve as history'
assert_lacks stderr 'may flatter'
later_rows=$(json_value stdout rows)
grep -e ^town -e ',2024-03-[12]' load.csv >latest.csv
assert_status 0 netc eval early.netm latest.csv
assert_lacks stderr 'period of training'
# Each series has a period of its own.
sed '2,$s/^/new_/' late.csv >renamed.csv
assert_status 0 netc eval early.netm renamed.csv
assert_lacks stderr 'period of training'
# Training again adds one, and the days between stay new.
grep -v ',2024-03-1' latest.csv >last.csv
train load.net last.csv --from early.netm -o twice.netm
assert_status 0 netc eval twice.netm last.csv
assert_contains stderr 'may flatter the model'
assert_status 0 netc eval twice.netm load.csv --json
assert_lacks stderr 'may flatter'
assert_between "$(json_value stdout rows)" 700 730
# Other commands take every row, and say so.
{ cat early.csv && grep ',2024-03-10 00' load.csv; } >longer.csv
assert_status 0 netc explain early.netm longer.csv
assert_contains stderr 'may flatter the model'
# A classifier of windows has periods too, though it does not read the time.
awk -F, 'NR == 1 { print $0 ",level" } NR > 1 { print $0 "," ($3 > 60 ? "high" : "low") }' load.csv >levels.csv
grep -v ',2024-03-[12]' levels.csv >early-levels.csv
echo 'data { series = town; time = time; window = 12; hop = 4 }; outputs { level }' >levels.net
train levels.net early-levels.csv --test levels.csv --json
new_windows=$(json_value stdout test rows)
assert_status 0 netc eval levels.netm levels.csv --json
assert_equal "$(json_value stdout rows)" "$new_windows"

# A test file that starts with training rows is not scored on them.
train load.net early.csv --test late.csv --refit --json
assert_contains stderr 'repeats 2,733 rows of early.csv, which serve as history'
new_rows=$(json_value stdout test rows)
assert_between "$new_rows" 1000 1200
assert_equal "$later_rows" "$new_rows"
# Nor if the series have other names there.
train load.net early.csv --test renamed.csv --json
assert_equal "$(json_value stdout test rows)" "$new_rows"
# Nor if its values have been rounded or revised since.  Those are the ones to learn from.
awk -F, -v OFS=, 'NR > 1 { $3 = int($3) } 1' late.csv >rounded.csv
train load.net early.csv --test rounded.csv --refit --json -o rounded.netm
assert_equal "$(json_value stdout test rows)" "$new_rows"
answers load.netm load.csv >expected.csv
answers rounded.netm load.csv >again.csv
assert_differ again.csv expected.csv

# Recordings have clocks of their own, and so go by their values.  No scored window has learnt rows.
awk -F, 'NR == 1 || $2 < 3000' gestures.csv >starts.csv
awk -F, 'NR == 1 || $2 >= 3000' gestures.csv >ends.csv
awk -F, -v OFS=, 'NR > 1 { $3 = sprintf("%.1f", $3) } 1' gestures.csv >rounded.csv
for test in ends rounded; do
    train gestures.net starts.csv --test $test.csv -o starts.netm --json
    json_value stdout test rows >$test.rows
done
assert_same rounded.rows ends.rows

# Series that are mostly 0 agree by chance.
for seed in 1 2; do
    awk -v seed=$seed 'BEGIN { print "time,y"; for (i = 0; i < 400; i++) {
        seed = (seed + 7) * 16807 % 2147483647; print i "," (seed % 10 == 0) + (seed % 50 == 0) } }' >sparse$seed.csv
done
echo 'data { time = time }; outputs { y | ahead(1) }' >sparse.net
train sparse.net sparse1.csv --test sparse2.csv --json
assert_equal "$(json_value stdout test rows)" 399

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

# Egypt's clocks go back before a Friday.  Where times keep no step, the change is still no fault.
calendar thursday 'minutes(30) 48' 'for (d = 20; d < 31; d++) for (h = 0; h < 24; h++)
    for (n = d == 26 && h == 23; n >= 0; n--)
        printf "2023-10-%d %02d:00\n2023-10-%d %02d:30\n", d, h, d, h'
train one.net autumn.csv --set step=none -o stepless.netm
assert_status 0 netc predict stepless.netm autumn.csv

# Two rows that change places in such a night are sorted, and one with no time keeps its place.
{ echo time,y && awk 'BEGIN { for (i = 0; i < 300; i++)
    printf "2024-10-27 %02d:%02d,%d\n", i / 60, i % 60, i % 7 + i % 5 }'; } >minutes.csv
sed '51s/^[^,]*//' minutes.csv >untimed.csv
sed '130{h;d};131G' untimed.csv >swapped.csv
for table in untimed swapped; do
    train one.net $table.csv -o $table.netm
    answers $table.netm minutes.csv >$table.answers
done
assert_same untimed.answers swapped.answers

# Dates written as numbers, whatever the column's name, and Unix time.
calendar digits 'days(1) 7' 'for (m = 7; m <= 8; m++) for (d = 1; d <= 31; d++) print 20240000 + 100 * m + d'
sed 1s/time/n/ digits.csv >unnamed.csv
train one.net unnamed.csv --set time=n -o unnamed.netm
assert_equal "$(step_of unnamed.netm)" 'days(1) 7 '
calendar unix '3600 24' 'for (i = 0; i < 200; i++) printf "%d\n", 1700000000 + 3600 * i'
sed -E 's/^([0-9]{4})-([0-9]{2})-01/\1\2/' months.csv >yyyymm.csv
assert_status 1 netc run one.net yyyymm.csv
assert_contains stderr '`time` looks like dates, such as 201712'
echo 'data { time = time; dates = "%Y%m" }; outputs { y | ahead(1) }' >yyyymm.net
train yyyymm.net yyyymm.csv
assert_equal "$(step_of yyyymm.netm)" 'months(1) 12 '

sed -E 's/^([0-9]{4})-([0-9]{2})-([0-9]{2}) ([0-9]{2}):/\1\2\3\4/' minutes.csv >stamps.csv
assert_status 1 netc run one.net stamps.csv
assert_contains stderr 'dates = "%Y%m%d%H%M"'

# UTC is never put back, and an odd Saturday leaves the other days working days.
sed -E 's/ ([0-9:]+)/T\1:00Z/' autumn.csv >utc.csv
assert_status 1 netc run one.net utc.csv
assert_contains stderr '`time` is 2024-10-27 02:00:00 twice'
calendar saturday 'working_days(1) 5' 'split("31 29 31 30 31 30", days); n = 0
    for (m = 1; m <= 6; m++) for (d = 1; d <= days[m]; d++)
        if (n++ % 7 < 5 || n == 41) printf "2024-%02d-%02d\n", m, d'

# Short series get the validation rows that an interval needs.
echo 'data { time = time }; outputs { y | ahead(1) | interval(0.9) }' >bounds.net
train bounds.net quarters.csv
head -n 34 months.csv >brief.csv
assert_status 1 netc run bounds.net brief.csv
assert_contains stderr 'the rows are too few to spare more'
assert_status 0 netc cv bounds.net months.csv --folds 3
netc init months.csv --target y --time time --ahead 1 >written.net
assert_status 0 netc check written.net months.csv
assert_lacks stderr warning

# Float32 can tell the weekday of a target that is not a whole number of days ahead.
echo 'data { series = town; time = time }; outputs { demand | ahead(3) }' >hours.net
train hours.net load.csv
assert_status 0 netc emit hours.netm --float

# Times of day go round, and so can't be sorted.
calendar clock 'hours(1) 24' 'for (i = 0; i < 200; i++) printf "%02d:00\n", i % 24'
sed '30{h;d};31G' clock.csv >swapped.csv
assert_status 1 netc run one.net swapped.csv
assert_contains stderr "times of day can't be sorted"

# A learning curve leaves out the sizes that the horizon would use up.
echo 'data { time = time }; outputs { y | ahead(24) }' >far.net
assert_status 0 netc curve far.net autumn.csv --repeats 1

# A model of working days is given weekends.
sed -E 's/^([0-9]{4})([0-9]{2})/\1-\2-/' digits.csv >days.csv
assert_status 1 netc predict weekdays.netm days.csv --strict
assert_contains stderr "closer together than the model's step"

# Keys that are one number are two series.
awk -F, -v OFS=, 'NR > 1 { if (!($1 in key)) key[$1] = ++n == 1 ? "1.1" : n == 2 ? "1.10" : 2
    $1 = key[$1] } 1' load.csv >versions.csv
train load.net versions.csv --json
assert_contains stdout '"1.10"'
assert_contains stdout '"1.1"'

# `ordered` holds out the latest rows, wherever the file has them.
for table in load reversed; do
    train load.net $table.csv --set split=ordered --json
    json_value stdout test mae >$table.mae
done
assert_near "$(cat reversed.mae)" "$(cat load.mae)" 0.001

# Another file's recordings may have the same keys and times.
awk -F, -v OFS=, 'NR > 1 { $3 = -$3 } 1' gestures.csv >others.csv
train gestures.net gestures.csv --test others.csv --refit -o others.netm

# The trials of a search share their rows.
echo 'let h = 1 in [1, 2]; data { time = time }; outputs { y | ahead(h) }' >search.net
assert_status 0 netc tune search.net months.csv --trials 2
assert_contains stderr "a search can't change what is forecast"

# A forecast's own lags stand in for the recipe's, and its messages name the column in the file.
echo 'data { time = time }; inputs { y | lag([0, 6, 11]) }; outputs { y | ahead(1) }' >lags.net
train lags.net months.csv
echo 'data { time = time }; inputs { y | diff | relative(1) }; outputs { y | ahead(1) }' >diff.net
assert_status 1 netc check diff.net months.csv
assert_contains stderr '`relative` must come straight after `lag`'
awk -F, -v OFS=, 'NR % 20 == 0 { $2 = -9999 } 1' months.csv >coded.csv
assert_status 1 netc run one.net coded.csv
assert_contains stderr '`y` is -9999'

# The examples learn, and the linear baseline reads the right columns.
awk -f "$EXAMPLES/series/tables.awk" -v table=wear >wear.csv
train "$EXAMPLES/series/wear.net" wear.csv -o wear.netm --json
assert_between "$(json_value stdout test r2)" 0.9 1
assert_between "$(json_value stdout linear r2)" 0.3 0.9
