# netc prune: what it writes is smaller and predicts the same, or else it writes nothing.
penguins=$EXAMPLES/data/penguins.csv

# The largest difference between two models' predictions.
largest_change() {
    netc predict "$1" "$penguins" -q >first.csv
    netc predict "$2" "$penguins" -q >second.csv
    paste -d , first.csv second.csv |
        LC_ALL=C awk -F , 'NR > 1 { d = $1 - $2; d *= d; if (d > most) most = d } END { print sqrt(most) }'
}

# Some of each layer's units are stuck, at a value that is not 0.
cat >stuck.net <<'END'
fn stuck(x) = 1 + relu(x - 0.05) + 0 * learn(1)
inputs  { species, sex }
outputs { body_mass_g }
network {
  dense(24, init = sparse(1)) | stuck | scale | dropout(0.1)
  repeat(2, dense(24, init = normal(0.3), bias = false) | stuck)
  dense(8) | layernorm
  residual(dense(16) | stuck | dense(8))
  output(bias = false)
}
train { epochs = 2 }
END
for members in 1 3; do
    netc run stuck.net "$penguins" --set ensemble=$members -q >/dev/null
    assert_status 0 netc prune stuck.netm "$penguins" -o small.netm --threshold 1e-4 --json
    for layer in dense2 dense3; do
        assert_between "$(json_value stdout $layer after)" 1 23
    done
    assert_between "$(json_value stdout dense5 after)" 1 15
    assert_equal "$(json_value stdout dense4 after)" 8
    assert_between "$(wc -c <small.netm)" 1 $(($(wc -c <stuck.netm) - 1))
    assert_between "$(largest_change stuck.netm small.netm)" 0 0.05
done

# The best validation epoch comes early, but only those after the last cycle may be kept.
cat >entropy.net <<'END'
outputs { species }
network { dense(32, l2 = 1e-4) | sigmoid | entropy(0.3) | output(l2 = 1e-4) }
train   { optimizer = adam(0.02); epochs = 200; batch = 16; patience = 10 }
END
assert_status 0 netc run entropy.net "$penguins" --json
assert_between "$(json_value stdout kept_epoch)" 161 200
assert_status 0 netc prune entropy.netm - -o small.netm <"$penguins"
assert_contains stdout 'accuracy of species'
assert_between "$(awk '$1 == "units" { print $5 }' stdout)" 2 24
assert_status 0 netc eval small.netm "$penguins" --json
assert_between "$(json_value stdout accuracy)" 0.97 1

assert_status 1 netc prune entropy.netm "$penguins" -o none.netm --threshold 9
assert_contains stderr 'beyond the tolerance of 0.01'
[ ! -e none.netm ] || fail 'a refused model was written'
assert_status 0 netc prune entropy.netm "$penguins" -o one.netm --threshold 9 --tolerance 1000 --json
assert_equal "$(json_value stdout dense1 after)" 1

printf 'outputs { species }\nnetwork { }\n' >linear.net
netc run linear.net "$penguins" -q >/dev/null
assert_status 0 netc prune linear.netm "$penguins" -o same.netm
assert_contains stdout 'No unit was idle'

assert_status 1 netc prune entropy.netm "$penguins" -o entropy.netm
assert_status 2 netc prune entropy.netm "$penguins"
assert_status 2 netc prune entropy.netm "$penguins" -o small.netm --tolerance much

# Rows that could not show the harm are refused.
awk 'BEGIN { print "x,y"; for (i = 0; i < 40; i++) print i "," i * i }' >square.csv
echo 'outputs { y }; network { dense(4) | tanh }; train { epochs = 1 }' >square.net
assert_status 0 netc run square.net square.csv
head -n 2 square.csv >few.csv
assert_status 1 netc prune square.netm few.csv -o ruined.netm
assert_contains stderr 'and few.csv has 1'
sed '2,$s/,.*/,7/' square.csv >flat.csv
assert_status 1 netc prune square.netm flat.csv -o ruined.netm
assert_contains stderr '`y` is constant in these rows'

# The tolerance is on the error, which can grow many times over while R2 stays near 1.
sums() {
    LC_ALL=C awk -v seed="$1" 'function uniform() { return (seed = seed * 16807 % 2147483647) / 2147483647 }
        BEGIN { print "a,b,y"
                for (i = 0; i < 1000; i++) { a = uniform(); b = uniform(); print a "," b "," 10 * a + b * b + uniform() / 20 } }'
}
sums 12345 >sums.csv
sums 54321 >fresh.csv
echo 'outputs { y | interval(0.9) }; network { dense(32) | relu }; train { optimizer = lbfgs; epochs = 150; validation = 0.3 }' >sums.net
assert_status 0 netc run sums.net sums.csv
assert_status 0 netc prune sums.netm sums.csv -o rough.netm --threshold 0.05 --tolerance 100 --json
error=$(json_value stdout rmse before)
holds 'a > 1.5 * b && c > 0.99' "$(json_value stdout rmse after)" "$error" "$(json_value stdout r2 after)" ||
    fail 'this is no case of a harm that R2 hides'
assert_status 0 netc eval rough.netm fresh.csv --json
assert_between "$(json_value stdout coverage)" 0.87 0.95
assert_status 1 netc prune sums.netm sums.csv -o none.netm --threshold 0.05
assert_contains stderr 'pruning takes the RMSE of `y`'
assert_status 0 netc prune sums.netm sums.csv -o gentle.netm --json
holds 'a <= c * b' "$(json_value stdout rmse after)" "$error" 1.01 || fail 'the error rose by over 1%'
assert_between "$(json_value stdout threshold)" 0 0.025
