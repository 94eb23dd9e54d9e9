# Faults that users of other tools have met, through the real commands.  predict.sh has unseen
# levels and a last batch of one row.
awk 'BEGIN {
    print "a,b,steady,blank,y"
    for (i = 0; i < 1000; i++)
        printf "%.2f,%d,14.62,,%.2f\n", 100000 + i % 40 / 100, i % 7, i % 40 / 2 - i % 7
}' >data.csv
cat >model.net <<'NET'
let unfilled = raw
inputs { a, b, steady; blank | unfilled }
outputs { y }
network { }
train { optimizer = adam(cosine(0.05)); epochs = 60 }
NET

# predicted HEADER ROW
predicted() {
    printf '%s\n%s\n' "$1" "$2" | netc predict model.netm - --quiet | tail -n 1
}

for stage in raw standardize onehot weekday; do
    assert_status 0 netc run model.net data.csv --set "unfilled=$stage" --json
    assert_contains stderr 'left out `blank`, which has no values'

    # Values near 1e5, a hundredth apart, keep their differences in `run`, `eval` and `predict`.
    assert_between "$(json_value stdout test rmse)" 0 0.001
    usual=$(predicted a,b,steady,blank 100000.21,3,14.62,)
    assert_near "$usual" 7.5 0.001

    # What was blank or constant in training counts for nothing.
    for filled in 7 text 2024-01-31; do
        assert_equal "$(predicted a,b,steady,blank "100000.21,3,14.62,$filled")" "$usual"
    done
    assert_equal "$(predicted a,b,steady 100000.21,3,15)" "$usual"
done
assert_status 0 netc eval model.netm data.csv --json
assert_between "$(json_value stdout rmse)" 0 0.001

# compiled MODEL OPTION...: a filter from rows to predictions, in generated C.
compiled() {
    netc emit "$@" -o code --main >/dev/null
    $CC code.c code_main.c -lm -o filter
}
compiled model.netm
assert_near "$(printf 'a,b,steady\n100000.21,3,15\n' | ./filter | tail -n 1)" "$usual" 0.00001

assert_equal "$(predicted steady,b,a,extra 14.62,3,100000.21,x)" "$usual"
assert_equal "$(predicted 'A;B ;Steady' '100.000,21;3;14,62')" "$usual"
assert_equal "$(predicted a,b,steady 100000.21,-15.361000,1)" "$(predicted a,b,steady 100000.21,-15.361,1)"
assert_equal "$(predicted a,b,steady '100000.21," 1.2 ",1')" "$(predicted a,b,steady 100000.21,1.2,1)"

printf 'a,b,steady\n100000.21,300%%,1\n' >percent.csv
assert_status 0 netc predict model.netm percent.csv
assert_equal "$(tail -n 1 stdout)" "$usual"
assert_contains stderr 'column `b` holds percentages'

# The same table in another form gives the same tensors, to the last bit.  The header differs, since
# it says how the columns were written.
netc run model.net data.csv -o clean.netm >/dev/null
{
    printf '\357\273\277Export of 3 May\r\n\r\n'
    sed 's/,/;/g; s/\./,/g; s/^100/100./; s/$/;\r/' data.csv
    printf ';;;;;\r\n'
} | gzip | netc run model.net - -o other.netm >/dev/null
tensors clean.netm >clean.bytes
tensors other.netm >other.bytes
assert_between "$(wc -c <clean.bytes)" 100 1000
cmp clean.bytes other.bytes

# Weights under 3e-8 are all that this model has.
printf 'inputs { big = a * 1e4 | raw }\noutputs { y | raw }\n' >tiny.net
printf 'network { output(init = uniform(3e-8)) }\ntrain { epochs = 0 }\n' >>tiny.net
netc run tiny.net data.csv >/dev/null
expected=$(netc predict tiny.netm data.csv | tail -n 1)
assert_between "${expected#-}" 0.1 30
for option in --quiet --float --int8; do
    compiled tiny.netm $option
    assert_near "$(./filter <data.csv | tail -n 1)" "$expected" 0.0001
done

# Identifiers too many to list are identifiers still.
awk 'BEGIN { print "key,x,y"; for (i = 0; i < 1000100; i++) print "k" i "," i % 9 "," i % 3 }' >keys.csv
printf 'outputs { y }\nnetwork { }\n' >keys.net
assert_status 0 netc check keys.net keys.csv
assert_contains stderr 'left out `key`, which is different in nearly every row'
