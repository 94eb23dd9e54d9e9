# What scores say of a model, and that every command says it: on standard error, in JSON and on the page.

# `x` tells nothing of `y`, whose class <fraud> is rare; it does tell `amount`, which is mostly 0.
awk 'BEGIN { print "x,big,y,amount"
    for (i = 0; i < 2000; i++) {
        x = int(i / 10) % 2
        print x "," 16 + int(i / 20) % 2 "," (i % 10 ? "legit" : "<fraud>") "," (i % 10 < 2 + 4 * x ? 1000 : 0)
    } }' >data.csv
cat >model.net <<'PROGRAM'
let rate = 0.05 in [0.05, 0.04]
inputs { x; big | raw }
outputs { y }
network { output(init = zeros) }
train { epochs = 30; optimizer = adam(cosine(rate)) }
PROGRAM

# says TEXT...: the last command gave each warning once, and in its JSON too.
says() {
    for text; do
        assert_equal "$(grep -c "warning: .*$text" stderr)" 1
        assert_contains stdout "$text"
    done
    assert_equal "$(grep -o '"message"' stdout | wc -l)" "$(grep -c 'warning: ' stderr)"
}
before='reaches the network unscaled' useless='no better than a constant' never='never predicts'

assert_status 0 netc check model.net data.csv --json
says "$before"
assert_equal "$(json_value stdout warnings line) $(json_value stdout warnings column)" '2 13'
for call in run cv 'tune --trials 2' 'curve --sizes 500,1500 --repeats 3'; do
    # shellcheck disable=SC2086
    assert_status 0 netc $call model.net data.csv --json --report page.html
    says "$before" "$useless" "$never"
    assert_contains page.html 'Warning: the model never predicts &#34;&#60;fraud&#62;&#34;'
done

far='far outside its training range'
sed '2s/,16,/,19,/' data.csv >odd.csv
for call in eval explain 'prune -o small.netm'; do
    # shellcheck disable=SC2086
    assert_status 0 netc $call model.netm odd.csv --json
    says "$useless" "$never" "$far"
done
assert_status 0 netc emit model.netm --check odd.csv --json
says "$useless" "$never" "$far"
for call in predict 'explain --rows'; do
    # shellcheck disable=SC2086
    assert_status 0 netc $call model.netm odd.csv --json
    says "$far"
done

awk -F, -v OFS=, '{ print $0, (NR > 1 ? $3 "!," NR * 37 % 101 / 7 : "echo,noise") }' data.csv >leaky.csv
assert_status 0 netc init leaky.csv --target y
assert_contains stderr '`echo` gives `y` away'

# Logarithms lose the total.  Without them there is nothing to warn of, and so no key.
printf 'inputs { x }\noutputs { amount | log1p | standardize }\nnetwork { }\ntrain { optimizer = lbfgs }\n' >model.net
assert_status 0 netc run model.net data.csv --json
says 'add up to too little'
assert_contains stderr 'leave out `log1p`'
sed 's/log1p | //' model.net >plain.net
assert_status 0 netc run plain.net data.csv --json -q
assert_equal "$(cat stderr)" ''
assert_lacks stdout warnings
assert_near "$(json_value stdout test amount bias)" 0 60

# A balanced model is worse than the constant in plain log loss, and is still a good one.
awk -F, -v OFS=, 'NR > 1 { $1 = $3 != "legit" || NR % 10 < 2 } { print }' data.csv >telling.csv
printf 'inputs { x }\noutputs { y }\nnetwork { }\ntrain { optimizer = lbfgs; weight = balanced }\n' >model.net
assert_status 0 netc run model.net telling.csv -q
assert_equal "$(cat stderr)" ''
