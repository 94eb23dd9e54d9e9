# `explain` moves a channel together with its history, and gives reasons wherever `predict` answers.
. "$TESTS_DIR/harness/series_tables.sh"

# assert_reasons MODEL TABLE COLUMN: they add up, on just the rows that have that column's answer.
assert_reasons() {
    netc predict "$1" "$2" 2>/dev/null | cut -d, -f"$3" | tr -d '"' >answers.csv
    assert_status 0 netc explain "$1" "$2" --rows
    assert_equal "$(wc -l <stdout)" "$(wc -l <answers.csv)"
    assert_equal "$(paste -d, answers.csv stdout | awk -F, '
        function differ(a, b) { return (a - b) ^ 2 > 1e-9 * (1 + b ^ 2) }
        NR > 1 { sum = 0; for (i = 5; i <= NF; i++) sum += $i
            answered += $1 != ""
            wrong += ($1 == "") != ($4 == "") || differ($4, $1) || differ(sum, $1) }
        END { print wrong + 0, (answered > 0 && answered < NR - 1) }')" '0 1'
}

train_waves
assert_status 0 netc explain waves.netm waves.csv --json
assert_equal "$(json_value stdout importance kind columns column)" a
assert_near "$(json_value stdout columns mean mean)" 0 0.1
assert_lacks stdout '"lags"'
waves_table 3 | cut -d, -f1-4 | sed '70,73d' >few.csv
assert_reasons waves.netm few.csv 3
assert_status 0 netc explain waves.netm few.csv --rows --against waves.csv --keep t --report page.html
assert_equal "$(sed -n 2p stdout)" 0,2,,,,,
assert_contains page.html 'Line 33, t 31'
assert_status 1 netc explain waves.netm - --rows <<END
$(cat few.csv)
END

train_shops
shops_table 300 360 | sed 50d >later.csv
assert_reasons shops.netm later.csv 1
assert_status 0 netc explain shops.netm later.csv --report page.html
assert_contains stdout 'day stands for the calendar'
assert_contains stdout 'day: the day of the week'
assert_contains page.html 'Importance by lag'

# Only the fifth lag tells of this one.  Stages that recall what is recalled, an exponential mean,
# and a formula that some mixtures break must all be replayed exactly.
awk 'BEGIN { srand(1); print "x,top,y"
    for (t = 0; t < 600; t++) { x[t] = rand(); printf "%.3f,%.3f,%.3f\n", x[t], x[t] + 0.8 + rand(), x[t - 6] } }' >echo.csv
cat >echo.net <<'END'
inputs {
  x | lag([0, 2, 5, 12]) | standardize
  x | diff(3) | window(4) | stats([mean]) | standardize
  x | ema(0.2) | standardize
  room = log(top - x) | lag(1) | standardize
}
outputs { y | ahead(1) }
network { }
train { optimizer = lbfgs; epochs = 30 }
END
assert_status 0 netc run echo.net echo.csv
assert_status 0 netc explain echo.netm echo.csv --json
assert_equal "$(tr '{' '\n' <stdout | awk -F'[:,]' '/"first"/ && $6 > 0.02 { print $2 + 0, $4 + 0 }')" '4 7'
head -n 120 echo.csv >few.csv
assert_reasons echo.netm few.csv 1
