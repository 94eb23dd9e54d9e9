# `split = auto` holds rows out as real use will, so that no score rewards learning by heart.

# table NAME HEADER COUNT AWK: row `i` of NAME.csv is what the AWK statements print.
table() {
    awk -v count="$3" "function day(n) {
            return sprintf(\"%d-%02d-%02d\", 2020 + int(n / 336), 1 + int(n / 28) % 12, 1 + n % 28) }
        function coin(n) { return int(n * n * 7919 % 10007 / 50) % 2 ? \"a\" : \"b\" }
        BEGIN { srand(1); OFS = \",\"; print \"$2\"; for (i = 0; i < count; i++) { $4 } }" >"$1.csv"
}
shuffle() {
    awk 'BEGIN { srand(2) } { print (NR > 1) * (1 + rand()) "\t" $0 }' "$1" | sort -n | cut -f2
}
# splits NAME EXPECTED [OPTION...]: the kind of split, and its first column.
splits() {
    name=$1 expected=$2
    shift 2
    assert_status 0 netc run model.net "$name.csv" --json "$@"
    found=$(sed 's/.*"kind": "\([a-z]*\)", "columns": \["*\([^]"]*\).*/\1 \2/' stdout)
    assert_equal "$name: ${found% }" "$name: $expected"
}
printf 'outputs { y }\ntrain { epochs = 8; ensemble = 2 }\n' >model.net

# Time, however it is written and however the rows lie.
table walk when,x,y 600 'level += rand() - 0.5; print day(i), rand(), level'
splits walk 'time when'
assert_equal "$(json_value stdout rows test) $(json_value stdout refit rows)" '120 600'
assert_between "$(json_value stdout test y r2)" -1000 0.3
loss=$(json_value stdout test y rmse)
shuffle walk.csv >shuffled.csv
{ head -n 1 walk.csv && tail -n +2 walk.csv | sort -r; } >backwards.csv
for name in shuffled backwards; do
    for split in auto ordered 'time(when)'; do
        splits $name 'time when' --set "split=$split"
        assert_near "$(json_value stdout test y rmse)" "$loss" 0.001
    done
done
splits walk random --set split=random
assert_between "$(json_value stdout test y r2)" 0.5 1
table stamps timestamp,x,y 200 'print 1700000000 + 60 * i, rand(), rand()'
splits stamps 'time timestamp'
table panel zone,day,x,y 300 'print "z" int(i / 100), day(i % 100), rand(), rand()'
splits panel 'time day'
table short shop,day,x,y 600 'print "s" int(i / 6), day(28 * (i % 6)), rand(), rand()'
splits short 'time day'
assert_equal "$(json_value stdout rows test)" 100
assert_status 1 netc run model.net panel.csv --set 'split=time(zone)'
assert_contains stderr 'a time is a date or a number, but `zone` is a category'

# Plain numbers and labels are times if they are named so and the rows follow them.
drift='rand(), level += rand() - 0.5'
for clock in 'Date 44562 + int(i / 4)' 'day int(i / 4)' 'elapsed_s i / 2' 't_ms 20 * i' \
    'sales_month 201501 + int(i / 120) * 100 + int(i / 10) % 12' 'day i % 100'; do
    table named "${clock%% *},x,y" 400 "print ${clock#* }, $drift"
    splits named "time ${clock%% *}"
done
table parts Day,Month,Year,x,y 500 "print 1 + i % 28, 1 + int(i / 28) % 12, 2022 + int(i / 336), $drift"
splits parts 'time Year'
assert_contains stdout '["Year", "Month", "Day"]'
assert_equal "$(json_value stdout rows test)" 100
table growth Year,Month,Day,x,y 400 'x = rand()
    print 2022 + int(i / 336), 1 + int(i / 28) % 12, 1 + i % 28, x, i / 10 + 9 * x'
splits growth 'time Year' --set epochs=60
assert_between "$(json_value stdout test y r2)" 0.5 1 # though the test rows cross a new year
table summer Year,Month,Day,x,y 140 'print 2024, 4 + int(i / 28), 1 + i % 28, rand(), i'
assert_status 0 netc init summer.csv --target y
assert_contains stdout 'Year + Month / 12 + Day / 372'
table named Month,x,y 480 'print substr("JanFebMarAprMayJunJulAugSepOctNovDec", 1 + int(i / 20) % 12 * 3, 3), rand(), i'
splits named ordered
table people who,x,y 720 'n = int(i / 12); print sprintf("%c%c", 97 + n % 20, 97 + n / 20) "son", rand(), n * n % 7'
splits people 'key who'
table towns town,x,y 1000 'n = i % 25; print sprintf("%c", 97 + n) "ville", rand(), n * n % 7 + rand() / 9'
splits towns random
table grid heat,reaction_time,y 240 'print 100 + 10 * int(i / 12), 5 * (i % 12), i % 12 + rand()'
splits grid random
awk 'NR <= 400' parts.csv >sooner.csv && awk 'NR == 1 || NR > 400' parts.csv >after.csv
splits sooner 'time Year' --test after.csv --refit
awk 'NR == 1 || NR % 5 == 0' parts.csv >among.csv
splits parts random --test among.csv
table weeks week,x,y 400 "print \"2021-W\" 1 + int(i / 10), $drift"
splits weeks ordered
for other in 'weight i + rand()' 'row i' 'sample_id i' 'age_days i' 'study_hours sum += rand()' 'hour i % 24'; do
    table sorted "${other%% *},x,y" 400 "print ${other#* }, rand(), i + rand()"
    splits sorted random
done
table recipes cook_time,x,y 400 'print 5 + 5 * int(i / 40), rand(), int(i / 40) + rand()'
splits recipes random
for clock in 'time_step int(i / 40)' 'event_time sum += rand()'; do
    table named "${clock%% *},x,y" 400 "print ${clock#* }, $drift"
    splits named "time ${clock%% *}"
done
table stays patient,day,x,y 700 'n = int(i / 7); print n, 20 * (i % 7), rand(), coin(n)'
splits stays 'key patient'

# Dates that tell nothing, or that describe the subject, are not the rows' time.
table idle when,x,y 400 'print day(int(300 * rand())), rand(), rand()'
splits idle random
table born birth_date,x,y 400 'print day(i), rand(), i + rand()'
splits born random

# Recordings, whose number gives the label away.
table takes take,t,x,y 1200 'n = int(i / 20); print n, i % 20, rand(), coin(n)'
splits takes 'by take'
assert_between "$(json_value stdout test y accuracy)" 0 0.8
assert_status 0 netc check model.net takes.csv --show model
assert_lacks stdout 'take |'
table few recording,t,x,y 400 'n = int(i / 100); print n, i % 100, n + rand(), "k" n'
splits few 'ends recording'
assert_equal "$(json_value stdout rows test)" 80
table grid a,b,y 400 'print int(i / 20), i % 20, rand()'
splits grid random

# A key: new ones are scored apart from known ones, and the worse leads.
table visits PatientID,x,y 1500 'n = i % 150; print n, rand(), coin(n)'
splits visits 'key PatientID' --set epochs=40 --set rate=0.015
assert_between "$(json_value stdout by_key known accuracy)" 0.95 1
assert_between "$(json_value stdout test y accuracy)" 0 0.8
assert_equal "$(json_value stdout by_key new accuracy)" "$(json_value stdout test y accuracy)"
assert_equal "$(json_value stdout by_key new rows)" 150
assert_between "$(json_value stdout by_key known rows)" 148 152
assert_status 0 netc eval model.netm visits.csv --json # the saved model knows every key
assert_between "$(json_value stdout y accuracy)" 0.97 1
assert_status 0 netc cv model.net visits.csv --json --folds 3 --set epochs=40 --set rate=0.015
assert_between "$(json_value stdout test y accuracy mean)" 0.3 0.7
assert_between "$(json_value stdout by_key known accuracy mean)" 0.9 1
# Accuracy can't tell which is worse when no row is given the rare class, but the log loss can.
table rare PatientID,x,y 3000 'n = i % 150; print n, rand(), (n % 3 == 0 && rand() < 0.3 ? "ill" : "well")'
for seed in 5 6 9; do
    splits rare 'key PatientID' --set seed=$seed
    worst=$(for kind in new known; do json_value stdout by_key $kind log_loss; done | LC_ALL=C sort -g | tail -n 1)
    assert_equal "$(json_value stdout test y log_loss)" "$worst"
done
table ages patient_age,x,y 600 'print 20 + i % 60, rand(), i % 60 + rand()'
splits ages random
# Under any name, many values that fix the class are keys, unless the class is smooth in them.
table mails email,x,y 900 'n = i % 150; print sprintf("%c%c@x.org", 97 + n % 26, 97 + n / 26), rand(), coin(n)'
splits mails 'key email'
assert_between "$(json_value stdout test y accuracy)" 0 0.8
table records MRN,x,y 900 'n = i % 150; print 100000 + 37 * n, rand(), coin(n + (rand() < 0.04))'
splits records 'key MRN'
table years age,x,y 900 'n = i % 75; print n, rand(), (n < 40 ? "young" : "old")'
splits years random
table levels code,y 900 'n = i % 150; print "c" n, n % 7'
splits levels random
# Of few keys a fifth are new, and the summary counts them.
table people Proband,x,y 900 'n = i % 15; print "P" n, rand(), coin(n)'
splits people 'key Proband'
assert_equal "$(json_value stdout by_key new rows)" 180
assert_status 0 netc run model.net people.csv
assert_contains stdout 'rests on 3 of the 15'
assert_status 0 netc run model.net takes.csv
assert_contains stdout 'rests on 12 of the 60 series'
# Rows that a take shares with another stay with that one, and it still counts as new.
table intros take,t,x,z,y 1200 'n = int(i / 20); t = i % 20; if (t > 3 || n % 2 == 0) v[t] = rand() "," rand()
    print n, t, v[t], coin(int(n / 2))'
assert_status 0 netc run model.net intros.csv
assert_contains stdout 'rows stay together; a run'
assert_contains stdout 'rests on 12 of the 60 series'

# Copies stay together, even behind a row number; rows that coincide by nature need not.
cat >memory.net <<'PROGRAM'
outputs { y }
network { dense(64) | tanh }
train { epochs = 300; validation = 0; optimizer = adam(0.02) }
PROGRAM
table copies row,a,b,c,d,y 800 'n = i % 200; if (i < 200) v[n] = rand() "," rand() "," rand() "," rand()
    print i, v[n], coin(n)'
assert_status 0 netc cv memory.net copies.csv --json
assert_between "$(json_value stdout test y accuracy mean)" 0.35 0.65
assert_status 0 netc run memory.net copies.csv
assert_contains stdout 'duplicate rows stay together'
# A label on each export does not hide them, but an input that sways the target is no such label.
exports='n = i % 200; if (i < 200) v[n] = rand() "," rand() "," rand() "," rand(); k = int(i / 200)'
table exports a,b,c,d,source,y 800 "$exports"'; print v[n], "s" k, coin(n)'
assert_status 0 netc cv memory.net exports.csv --json
assert_between "$(json_value stdout test y accuracy mean)" 0.35 0.65
table doses a,b,c,d,dose,y 800 "$exports"'; print v[n], k, (k + rand() < 2.5 ? "ill" : "well")'
splits doses random
assert_contains stdout '"copies": false'
# Nor do time stamps hide them.  The saved model still learns from every row.
table stamped when,a,b,c,d,y 800 'n = i % 4 ? int(rand() * made) : made++
    if (i % 4 == 0) v[n] = rand() "," rand() "," rand() "," rand()
    print day(i), v[n], coin(n)'
sed 's/^outputs/inputs { a, b, c, d }; &/' memory.net >timed.net
assert_status 0 netc run timed.net stamped.csv --json
assert_contains stdout '"kind": "time"'
assert_between "$(json_value stdout test y accuracy)" 0.2 0.75
assert_between "$(json_value stdout rows test)" 40 70
assert_equal "$(json_value stdout refit rows)" 800
assert_status 0 netc cv timed.net stamped.csv --json
assert_between "$(json_value stdout test y accuracy mean)" 0.3 0.7
table often a,b,y 2000 'n = i % 100; if (i < 100) v[n] = rand() "," rand(); print v[n], coin(n)'
assert_status 0 netc check model.net often.csv
assert_contains stdout 'duplicate rows stay together'
# Columns that all follow from one are coarse together, as the other targets of like rows show.
table towns a,b,c,y 1500 'n = i % 30; print n, n * 7 % 30, n * 11 % 30, rand() < (n < 15 ? 0.8 : 0.2) ? "p" : "q"'
assert_status 0 netc run memory.net towns.csv --json --set epochs=30
assert_contains stdout '"copies": false'
assert_between "$(json_value stdout test y accuracy)" 0.72 0.88
table xor a,b,y 200 'a = i % 2; b = int(i / 2) % 2; print a, b, a == b ? "same" : "other"'
assert_status 0 netc run memory.net xor.csv --json
assert_equal "$(json_value stdout test y accuracy)" 1.0

# Classes of one row are a fifth of the table, and so of the test rows.
table rare x,y 500 'print i % 2 + rand() / 9, i % 5 ? "k" i % 2 : "lone" i'
assert_status 0 netc run memory.net rare.csv --json --set epochs=30
assert_near "$(json_value stdout test y accuracy)" 0.8 0.001

# Validation rows stand to the training rows as a test file does.
part() {
    awk "NR == 1 || $2" "$1.csv"
}
part walk 'NR <= 500' >early.csv && part walk 'NR > 500' >late.csv
splits early 'time when' --test late.csv
assert_equal "$(json_value stdout refit rows)" 499
splits early 'time when' --test late.csv --refit
assert_equal "$(json_value stdout refit rows)" 600
part walk 'NR % 5' >most.csv && part walk 'NR % 5 == 0' >rest.csv
splits most random --test rest.csv
splits idle 'time when' --test late.csv
part visits 'NR <= 1200' >first.csv && part visits 'NR > 1200' >again.csv
splits first random --test again.csv
part visits '$0 + 0 < 120' >some.csv && part visits '$0 + 0 >= 120' >others.csv
splits some 'by PatientID' --test others.csv
part takes '(NR - 2) % 20 < 15' >starts.csv && part takes '(NR - 2) % 20 >= 15' >ends.csv
splits starts 'ends take' --test ends.csv
splits takes 'by take' --test takes.csv

# The saved model knows the newest rows, and has the intervals of the scored fit.
cat >newest.net <<'PROGRAM'
let units = 0
inputs { x; kind }
outputs { y | interval(0.9, units) }
network { }
train { split = ordered; epochs = 60; optimizer = adam(0.05) }
PROGRAM
table change x,kind,y 500 'x = rand(); late = i >= 475; print x, late ? "new" : "k" i % 2, x + 5 * late + rand() / 10'
assert_status 0 netc run newest.net change.csv --json
width=$(json_value stdout test y width)
printf 'x,kind\n0.5,new\n' >new.csv
assert_status 0 netc predict newest.netm new.csv --json
assert_near "$(json_value stdout y)" 5.55 0.5
assert_near "$(json_value stdout y:low)" "$(awk "BEGIN { print $(json_value stdout y:high) - $width }")" 0.001
# Widths that adapt are trained again, and keep the scored fit's radius.
assert_status 0 netc run newest.net change.csv --set units=8
printf 'x,kind\n0.5,k1\n' >known.csv
assert_status 0 netc predict newest.netm known.csv --json
assert_between "$(awk "BEGIN { print $(json_value stdout y:high) - $(json_value stdout y:low) }")" 0.06 0.2
assert_status 0 netc run newest.net change.csv --set test=0 --json
assert_equal "$(json_value stdout refit rows)" 500

# A split that leaves one class to learn from is named as the cause.
table failing when,x,y 100 'print day(i), rand(), i < 90 ? "sound" : "broken"'
assert_status 1 netc run model.net failing.csv
assert_contains stderr 'split = auto'
