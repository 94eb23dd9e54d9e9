# netc explain finds what a table was made from, and each row's reasons add up.

# y = 3a - 2b + 4 (kind is "up"); `noise` plays no part.
awk 'BEGIN {
    srand(1); print "id,a,b,noise,kind,y,sign,third"
    for (i = 0; i < 6000; i++) {
        a = rand(); b = rand(); up = rand() < 0.5; y = 3 * a - 2 * b + 4 * up
        printf "r%d,%.4f,%.4f,%.4f,%s,%.4f,%s,%s\n", i, a, b, rand(), up ? "up" : "down", y,
            (a > 0.5 ? "yes" : "no"), (b < 0.33 ? "low" : b < 0.66 ? "mid" : "top")
    }
}' >all.csv
head -n 201 all.csv >some.csv
cat >linear.net <<'END'
inputs { a, b, noise, kind }
outputs { y }
network { output }
train { optimizer = adam(cosine(0.05)); epochs = 10 }
END
netc run linear.net all.csv -q >/dev/null

# The greatest gap between a row's contributions and its prediction less its baseline.
worst_gap() {
    awk -F, 'NR > 1 {
        gap = $4 - $3; for (i = 5; i <= NF; i++) gap += $i
        if (gap * gap > worst * worst) worst = gap
    } END { printf "%.12f\n", (NR > 1 ? worst : 1) }' "$1"
}

# Shuffling a column of variance v and weight w gives an RMSE of w * sqrt(2v).
assert_status 0 netc explain linear.netm all.csv --json
assert_equal "$(json_value stdout rows all) $(json_value stdout rows importance)" "6000 5000"
assert_contains stdout '"columns": [{"column": "kind"'
assert_near "$(json_value stdout columns mean)" 2.83 0.1
assert_near "$(json_value stdout columns mean mean)" 1.22 0.05
assert_near "$(json_value stdout columns mean mean mean mean)" 0 0.01
assert_between "$(json_value stdout columns spread)" 0.001 0.1

assert_status 0 netc explain linear.netm all.csv
assert_contains stdout "a sample of 5,000 of the 6,000 rows"
assert_near "$(awk '$1 == "up" { up = $2 } $1 == "down" { down = $2 } END { print up - down }' stdout)" 4 0.03
assert_lacks stdout "$(printf '\033')"
assert_equal "$(awk '$1 == "up" || $1 == "down" { printf "%s ", $1 }' stdout)" "up down "

# In a linear model, a contribution is the weight times the distance from the mean.
netc explain linear.netm some.csv --rows --against all.csv -o reasons.csv
assert_equal "$(head -n 1 reasons.csv)" "line,output,prediction,baseline,a,b,noise,kind"
assert_near "$(worst_gap reasons.csv)" 0 1e-9
# The mean is 2.5, and one background row more of either kind moves the baseline by 4 / 32.
assert_near "$(awk -F, 'NR == 2 { print $4 }' reasons.csv)" 2.5 0.2
paste -d, some.csv reasons.csv | awk -F, 'NR > 1 {
    if (($13 - 3 * ($2 - 0.5)) ^ 2 > 0.02 || $15 ^ 2 > 1e-4 || ($11 - $6) ^ 2 > 1e-3 || $9 != NR) exit 1
}' || fail "wrong contributions"

# A waterfall goes from the baseline to the prediction, by the largest step first.
netc explain linear.netm some.csv --rows --against all.csv -o again.csv --report page.html
assert_same reasons.csv again.csv
sed -n '/Line 2</,/<\/table>/{s/<[^>]*>/ /g;p;}' page.html | tr -s ' \n' ' ' >steps
assert_equal "$(awk '{ print $4, $6, $(NF - 5), $(NF - 1) }' steps)" "baseline kind noise prediction"
assert_near "$(awk '{ print $NF }' steps)" "$(awk -F, 'NR == 2 { print $3 }' reasons.csv)" 0.01
assert_near "$(awk '{ print $5 + $9 + $13 + $17 + $21 - $NF }' steps)" 0 0.03

# A date's curve shows its trend alone: the afternoon and the weekend have curves of their own.
awk 'BEGIN { srand(4); print "when,y"
    split("31 28 31 30 31 30", days)
    for (month = 1; month <= 6; month++) for (day = 1; day <= days[month]; day++) {
        weekend = ++n % 7 < 2
        for (i = 0; i < 8; i++) {
            hour = int(24 * rand())
            printf "2023-%02d-%02d %02d:00,%f\n", month, day, hour, n / 100 + 5 * weekend + 5 * sin(hour * 6.2832 / 24)
        }
    } }' >dated.csv
cat >dated.net <<'END'
outputs { y }
network { dense(16) | tanh }
train { optimizer = adam(cosine(0.03)); epochs = 40; split = random }
END
netc run dated.net dated.csv -q >/dev/null
assert_status 0 netc explain dated.netm dated.csv
# swing TITLE: how far the curve moves.
swing() {
    awk -v title="when: the $1" '/when:/ { on = index($0, title); next } on {
        if (!n++ || $2 < least) least = $2; if (n == 1 || $2 > most) most = $2 } END { print most - least }' stdout
}
assert_near "$(swing date)" 1.7 0.4
assert_near "$(swing 'day of the week')" 5 0.5
assert_near "$(swing 'time of day')" 10 0.5
assert_status 0 netc explain dated.netm dated.csv --json
assert_contains stdout '"column": "when", "part": "weekday", "values": ["Monday", '

# One new row needs no target, but does need others to be compared with.
head -n 2 some.csv | cut -d, -f1-5 >one.csv
assert_status 1 netc explain linear.netm one.csv --rows
assert_contains stderr "--against"
assert_status 0 netc explain linear.netm one.csv --rows --against all.csv --keep id,a
assert_contains stdout "id,a,line,output,prediction,baseline,a:contribution,b"
assert_near "$(awk -F, 'NR == 2 { print $7 }' stdout)" "$(awk -F, 'NR == 2 { print $5 }' reasons.csv)" 1e-5
assert_status 0 netc explain linear.netm one.csv --rows --against all.csv --keep id --json
assert_equal "$(json_value stdout rows line)" 2
assert_contains stdout '"kept": {"id": "r0"}'
assert_status 1 netc explain linear.netm one.csv
assert_status 2 netc explain linear.netm all.csv --against all.csv
assert_status 1 netc explain linear.netm one.csv --rows --against all.csv -o all.csv

netc explain linear.netm some.csv --rows >file.csv
cat some.csv | netc explain linear.netm - --rows >pipe.csv
assert_same file.csv pipe.csv

# Classes, several outputs and an ensemble, at any thread count.
cat >mixed.net <<'END'
inputs { a, b, noise, kind }
outputs { y; sign; third }
network { dense(16) | tanh }
train { optimizer = adam(cosine(0.03)); epochs = 10; ensemble = 2 }
END
netc run mixed.net all.csv -q >/dev/null
for engine in $ENGINES; do
    for threads in 1 3; do
        netc explain mixed.netm all.csv --json --engine "$engine" --threads $threads >columns$threads
        netc explain mixed.netm some.csv --rows --engine "$engine" --threads $threads >rows$threads
    done
    assert_same columns1 columns3
    assert_same rows1 rows3
    assert_near "$(worst_gap rows1)" 0 1e-9
done
assert_equal "$(json_value columns1 sign columns column) $(json_value columns1 third columns column)" "a b"
assert_contains rows1 ",sign:yes,"
assert_lacks rows1 ",sign:no,"
assert_contains rows1 ",third:mid,"
assert_status 0 netc explain mixed.netm some.csv
assert_contains stdout "sign: the mean probability of yes"
assert_contains stdout "low         mid         top"

# Mixtures that a formula refuses are passed over, and the reasons still add up.
awk 'BEGIN { srand(2); print "low,high,y"
    for (i = 0; i < 100; i++) { low = rand(); gap = rand() + 0.01; print low "," low + gap "," gap } }' >gaps.csv
echo 'inputs { width = log(high - low) }; outputs { y }; network { output }' >gaps.net
netc run gaps.net gaps.csv -q >/dev/null
assert_status 0 netc explain gaps.netm gaps.csv --json
assert_contains stderr "skipped mixtures"
assert_lacks stdout null
assert_status 0 netc explain gaps.netm gaps.csv --rows
assert_near "$(worst_gap stdout)" 0 1e-9

# Of many columns, the two that matter are found among those that are credited by name.
awk 'BEGIN { srand(3); for (k = 0; k < 600; k++) printf "x%d,", k; print "y"
    for (i = 0; i < 400; i++) {
        for (k = 0; k < 600; k++) { x[k] = int(10 * rand()); printf "%d,", x[k] }
        print x[123] + 0.5 * x[456]
    } }' >wide.csv
cat >wide.net <<'END'
outputs { y }
network { output(init = zeros, l1 = 0.05) }
train { optimizer = adam(cosine(0.01)); epochs = 60 }
END
netc run wide.net wide.csv -q >/dev/null
head -n 3 wide.csv >two.csv
assert_status 0 netc explain wide.netm two.csv --rows --against wide.csv
assert_contains stdout ",x123,"
assert_contains stdout ",x456,"
assert_contains stdout ",(others)"
assert_near "$(worst_gap stdout)" 0 1e-9
