# Forecasts are scored beside the seasonal naive one, overall and by series, and drawn against time.
. "$TESTS_DIR/harness/series_tables.sh"

train_shops --report page.html
assert_lacks stderr warning
assert_contains stdout 'Series: one for each `shop`, in steps of 1 day along `day`'
assert_contains stdout 'horizon 3, season 7, hop 1; the first prediction comes at step 7'
assert_contains stdout 'It beats the naive forecast in 3 of 3 series.'
for text in 'shop north' '80% interval' 'made 3 steps before' 'Scores by shop' Importance; do
    assert_contains page.html "$text"
done

# Three days ahead, the latest like day is four days back.  Past a gap, it is a week before that.
shops_table 300 399 | grep -v '^south,2021-12-01' >later.csv
naive_mae() {
    awk -F, -v shop="$1" 'NR > 1 { n = int((NR - 2 + (NR > skipped && skipped)) / 3); sales[$1, n] = $4
            if ($1 == "north" && $2 == "2021-12-01") skipped = NR }
        END { for (n = 6; n < 97; n++) {
                if (!((shop, n) in sales) || !((shop, n + 3) in sales)) continue
                for (back = n - 4; !((shop, back) in sales); back -= 7) ;
                error = sales[shop, back] - sales[shop, n + 3]; sum += error < 0 ? -error : error; count++ }
            printf "%.9f\n", sum / count }' later.csv
}
assert_status 0 netc eval shops.netm later.csv --json
assert_lacks stdout warnings
for shop in north south; do
    assert_near "$(json_value stdout sales by groups $shop naive mae)" "$(naive_mae $shop)" 1e-6
done
assert_equal "$(json_value stdout naive coverage)" null
mv stdout eval.json
assert_status 0 netc eval shops.netm later.csv --by shop
assert_contains stdout 'naive MAE'

# Rows that a test file repeats are only history, so these are the same rows but for the first days.
{ cat shops.csv; tail -n +2 later.csv; } >all.csv
assert_status 0 netc run shops.net shops.csv --test all.csv --json -o other.netm
assert_lacks stdout warnings
assert_equal "$(json_value stdout baseline naive sales rows)" 298
assert_equal "$(json_value stdout series step) $(json_value stdout series warmup)" '1 day 7'

assert_status 0 netc cv shops.net shops.csv --folds 3 --json --predictions folds.csv --report page.html
assert_between "$(json_value stdout baseline naive sales mae mean)" 7 10
assert_between "$(json_value stdout by groups north naive mae mean)" 1.5 2.5
assert_contains page.html 'Scores by shop'
assert_equal "$(head -n 1 folds.csv)" line,fold,sales,sales:low,sales:high

# Many series make a short table.  Nothing beats the last value of a random walk.
awk 'BEGIN { srand(1); print "id,t,x"
    for (id = 0; id < 30; id++) for (t = 0; t < 200; t++) printf "%d,%d,%.3f\n", id, t, x += rand() - 0.5 }' >walk.csv
echo 'data { series = id; time = t } outputs { x | ahead(1) } train { effort = quick }' >walk.net
assert_status 0 netc run walk.net walk.csv
assert_contains stdout 'of 30 series. These are the worst 5'
assert_contains stderr 'the forecast of `x` is hardly better than the naive one'
assert_lacks stderr 'away'

# A column that holds the future is a leak all the same.
awk -F, 'NR > 2 { print line "," $3 } NR == 1 { print $0 ",next" } { line = $0 }' walk.csv >leak.csv
assert_status 0 netc check walk.net leak.csv
assert_contains stderr '`next` gives `x` away'

# The naive forecast of a class is the class of a season before.
awk 'BEGIN { print "t,state"; for (t = 0; t < 400; t++) print t "," (t % 5 < 2 ? "on" : "off") }' >states.csv
echo 'data { time = t; season = 5 } outputs { state | ahead(2) } train { effort = quick }' >states.net
assert_status 0 netc run states.net states.csv --json --report page.html
assert_near "$(json_value stdout baseline naive state accuracy)" 1 0
assert_equal "$(json_value stdout baseline naive state log_loss)" null
assert_contains page.html 'Dots along the top'

# New series of another size, two years on, are no drift.  A stuck or a wild value is.
shops_table 1000 1090 a b c d e >new.csv
assert_status 0 netc predict shops.netm new.csv --strict
awk -F, -v OFS=, 'NR == 200 { $4 = 1e9 } 1' new.csv >wild.csv
assert_status 1 netc predict shops.netm wild.csv --strict
assert_contains stderr '`sales` is far outside its training range in 1 row of wild.csv, on line 200'

# A channel that came near 0 may reach it.
awk 'BEGIN { print "t,warmth,y"; for (t = 0; t < 900; t++) print t "," 21 + 20 * sin(t / 50) "," t % 7 }' >warm.csv
echo 'data { time = t } inputs { warmth | lag([0, 1]) | standardize } outputs { y | standardize }
    network { } train { epochs = 1 }' >warm.net
assert_status 0 netc run warm.net warm.csv
printf 't,warmth\n0,1\n1,0\n' >cold.csv
assert_status 0 netc predict warm.netm cold.csv --strict

# Windows are counted as such, and a wild value between two answers is seen.
train_waves --report page.html
assert_lacks stderr warning
assert_contains stdout 'test windows'
assert_contains page.html 'Dots along the top'
assert_status 0 netc inspect waves.netm
assert_contains stdout 'window 32, hop 8; the first prediction comes at step 32'
waves_table 2 | awk -F, -v OFS=, 'NR == 36 { $3 = 500 } 1' >wild.csv
for command in predict eval; do
    assert_status 0 netc $command waves.netm wild.csv
    assert_contains stderr '`a` is far outside its training range in 1 row of wild.csv, on line 36'
done

# The other commands take series too.
assert_status 0 netc prune shops.netm later.csv -o small.netm
assert_status 0 netc prune waves.netm waves.csv -o small.netm
assert_status 0 netc curve shops.net shops.csv --repeats 1
assert_status 0 netc run shops.net all.csv --from shops.netm -o again.netm
assert_status 0 netc run shops.net shops.csv --test later.csv --refit -o again.netm

# A random walk has no season, and the latest value is the baseline to beat.
awk 'BEGIN { print "day,price"; seed = 7
    for (i = 0; i < 1500; i++) {
        seed = seed * 16807 % 2147483647; price += seed / 2147483647 - 0.5
        print i "," 100 + price } }' >walk.csv
echo 'data { time = day; season = 7 }; outputs { price | ahead(1) }' >walk.net
assert_status 0 netc run walk.net walk.csv --json
assert_between "$(json_value stdout baseline latest mae)" 0.22 0.28
assert_between "$(json_value stdout baseline naive mae)" 0.5 0.8
assert_contains stderr 'for repeating the latest value'
assert_status 0 netc cv walk.net walk.csv --folds 2 --json
assert_between "$(json_value stdout baseline latest mae mean)" 0.22 0.28

assert_status 0 netc cv walk.net walk.csv --folds 2 --set season=1
assert_lacks stdout latest

# Counts of any size are forecast near their rates, and so is each of two targets that take turns.
awk 'BEGIN { print "shop,day,sales,a,b"; seed = 3
    for (shop = 0; shop < 8; shop++) for (day = 0; day < 400; day++) {
        rate = 0.25 * 2 ^ shop; sales = -1
        for (sum = 0; sum < rate; sales++) {
            seed = seed * 16807 % 2147483647; sum -= log(seed / 2147483647) }
        wave = 10 + shop + 3 * sin(day / 3)
        print shop "," day "," sales "," (shop % 2 ? wave "," : "," wave) } }' >shops.csv
echo 'data { series = shop; time = day }; inputs { a, b | drop; rest() }
    outputs { sales | ahead(1) | poisson }' >counts.net
assert_status 0 netc run counts.net shops.csv
netc predict counts.netm shops.csv --keep shop,day -q | awk -F, 'NR > 1 && $2 > 100 {
    sum += (log($3 / 0.25 / 2 ^ $1)) ^ 2; rows++ } END { print sqrt(sum / rows) }' >error
assert_between "$(cat error)" 0 0.2
echo 'data { series = shop; time = day }; inputs { sales | drop; rest() }
    outputs { a, b | ahead(2) }' >turns.net
assert_status 0 netc run turns.net shops.csv --json
assert_between "$(json_value stdout test a mae)" 0 0.1
assert_between "$(json_value stdout test b mae)" 0 0.1
