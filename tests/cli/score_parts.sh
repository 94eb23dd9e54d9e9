# `eval --by` scores each group as its own file would be, and `cv --predictions` adds up to cv's scores.
awk 'BEGIN { srand(1); print "id,x,shop,w,y,kind"
    for (i = 0; i < 300; i++) {
        x = rand()
        printf "\"r%d\n=\",%.3f,%s,%d,%s,%s\n", i, x, (i % 4 ? 8 + i % 4 : ""), 1 + i % 2,
            (i == 7 ? "" : 3 * x + rand()), (i == 7 ? "" : i == 100 ? "alone" : x > rand() ? "up" : "down")
    } }' >table.csv
cat >model.net <<'END'
inputs { x }
outputs { y; kind }
network { }
train { epochs = 20; optimizer = adam(0.05); weight = w; split = random }
END
netc run model.net table.csv -q >/dev/null 2>&1

awk 'NR == 1 { print; next } /^"/ { start = $0; next } /,10,[12],/ { print start; print }' table.csv >ten.csv
netc eval model.netm ten.csv --json >ten.json
assert_status 0 netc eval model.netm table.csv --by shop --json
assert_equal "$(json_value stdout y by column)" shop
for score in 'y rmse' 'y rows' 'kind log_loss'; do
    assert_equal "$(json_value stdout "${score% *}" by groups 10 "${score#* }")" \
        "$(json_value ten.json "${score% *}" "${score#* }")"
done
assert_status 0 netc eval model.netm table.csv --by shop --report page.html
assert_equal "$(awk '$1 == "shop" { on = ++n == 1; next } !NF { on = 0 } on { printf "%s %s, ", $1, $2 }' stdout)" \
    '9 75, 10 75, 11 74, (empty) 75, '
assert_contains page.html 'Scores by shop'
for column in w x kind; do
    assert_status 0 netc eval model.netm table.csv --by $column
    assert_contains stdout 'weighted by w'
done
assert_status 0 netc eval model.netm table.csv --by id
assert_contains stdout 'the largest 40 of 299 groups'
assert_status 1 netc eval model.netm table.csv --by shops
assert_contains stderr '`shops`'

# Every row with a target is there once, in order.  Only one fold has never seen the class `alone`.
assert_status 0 netc cv model.net table.csv --folds 3 --json --predictions folds.csv --keep y,w,kind
assert_equal "$(head -n 1 folds.csv)" 'y:actual,w,kind:actual,line,fold,y,kind,kind:alone,kind:down,kind:up'
assert_equal "$(wc -l <folds.csv) $(sed -n '2p;3p;9p' folds.csv | cut -d, -f4 | tr '\n' ' ')" '300 2 4 18 '
assert_near "$(awk -F, 'NR > 1 { sum[$5] += $2 * ($1 - $6) ^ 2; weight[$5] += $2 } END {
    for (fold in sum) mean += sqrt(sum[fold] / weight[fold]) / 3
    printf "%.9f", mean }' folds.csv)" "$(json_value stdout test y rmse mean)" 1e-6
awk -F, 'NR > 1 && ($7 != ($9 > $10 ? "down" : "up") || ($8 + $9 + $10 - 1) ^ 2 > 1e-10) { exit 1 }' folds.csv ||
    fail "a label does not go with its probabilities"
netc cv model.net table.csv --folds 3 --threads 1 -q --predictions - 2>/dev/null >piped.csv
cut -d, -f4- folds.csv >expected.csv
assert_same piped.csv expected.csv

# In time, the first stretch is never held out.  Each fold chooses a threshold of its own.
printf 'inputs { x }\noutputs { w | classes(threshold = best(f1)) }\nnetwork { }\n' >late.net
assert_status 0 netc cv late.net table.csv --folds 2 --set split=ordered --set epochs=2 --predictions late.csv
assert_contains stdout 'chosen by each fold'
assert_equal "$(wc -l <late.csv) $(sed -n 2p late.csv | cut -d, -f1,2)" '201 202,1'

cp table.csv before.csv
assert_status 1 netc cv model.net table.csv --predictions table.csv
assert_same table.csv before.csv
assert_status 1 netc cv model.net table.csv --predictions out.csv --keep shops
assert_status 1 netc cv model.net table.csv --predictions out.csv --report out.csv
[ ! -e out.csv ] || fail "a failure left a file"
assert_status 2 netc cv model.net table.csv --keep id

# Series are scored by any column too, and have a page.
awk 'BEGIN { print "zone,t,level,high"
    for (zone = 1; zone <= 2; zone++) for (t = 0; t < 150 * zone; t++)
        print zone "," t "," sin(t / 3) "," (sin(t / 3) > 0.7) }' >series.csv
cat >series.net <<'END'
data { series = zone; time = t }
inputs { level | lag([1, 2]) | standardize }
outputs { high | classes(threshold = best(f1)) }
network { }
train { epochs = 20; optimizer = adam(0.1) }
END
assert_status 0 netc run series.net series.csv --report page.html
assert_contains stdout 'for the best F1'
assert_status 0 netc eval series.netm series.csv --by zone --json --report page.html
assert_near "$(json_value stdout high by groups 1 rows)" 149 1
assert_near "$(json_value stdout high by groups 2 rows)" 299 1
assert_status 1 netc eval series.netm series.csv --by zones
assert_status 0 netc cv series.net series.csv --folds 2 --predictions folds.csv --keep zone,t,high
awk -F, 'NR > 1 { right += $3 == $6; if ($4 != $2 + 2 + 150 * ($1 - 1)) exit 1 }
    END { if (right < 0.9 * NR) exit 1 }' folds.csv || fail "the predictions are not those of their rows"
