# Every command reads a model's later files as its training file was read.

# Decimal commas, thousands points, the day first, and -9 for a gap.  `y` is x + 100 * month.
awk 'BEGIN {
    print "x\tday\ty"
    for (i = 0; i < 300; i++) {
        x = 1000 + 37 * i % 8000
        printf "%d.%03d%s\t%02d/%02d/2023\t%d\n", x / 1000, x % 1000, i ? "" : ",0",
            i * 5 % 28 + 1, i % 12 + 1, i % 50 == 49 ? -9 : x + 100 * (i % 12 + 1)
    }
}' >train.csv
cat >model.net <<'END'
inputs { x | standardize; day | days | standardize }
outputs { y }
network { output }
train { optimizer = lbfgs; split = random }
END
netc run model.net train.csv --missing -9 --quiet >/dev/null

printf 'x\tday\n5.000\t01/12/2023\n\t\n' >new.csv
assert_status 0 netc predict model.netm new.csv
assert_near "$(sed -n 2p stdout)" 6200 80
assert_equal "$(wc -l <stdout)" 3

printf 'x\tday\n5.000\t01/12/2023\n5.000\t02/13/2023\n' >new.csv
assert_status 1 netc predict model.netm new.csv
assert_contains stderr 'new.csv:3: column `day`: `02/13/2023` does not have the day first'

# No cell of this file settles its own reading.
awk -F '\t' 'NR == 1 || (NR > 2 && $2 + 0 <= 12)' train.csv >open.csv
printf '5.000\t01/12/2023\t-9\n' >>open.csv
assert_status 0 netc eval model.netm open.csv --json
assert_between "$(json_value stdout y rmse)" 0 50
assert_status 0 netc explain model.netm open.csv
assert_status 0 netc run model.net train.csv --missing -9 --test open.csv --refit --json -o refit.netm
assert_between "$(json_value stdout test y rmse)" 0 50

# Each model that goes on from it remembers as much.
netc run model.net open.csv --from model.netm -o second.netm --quiet >/dev/null
netc run model.net open.csv --from second.netm -o third.netm --quiet >/dev/null
for model in refit third; do
    assert_status 0 netc eval $model.netm open.csv --json
    assert_between "$(json_value stdout y rmse)" 0 50
done

assert_status 1 netc predict model.netm open.csv --category x
assert_contains stderr '`x` is declared a category, but is a number in the saved model'
