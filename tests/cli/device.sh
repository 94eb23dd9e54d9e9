# A model for a device computes as the device will, and must fit it.
. "$TESTS_DIR/harness/generated_c.sh"
cp "$EXAMPLES/data/penguins.csv" .
cat >m.net <<'END'
outputs { body_mass_g; species }
network { dense(24) | relu | dense(8) | tanh }
train { epochs = 20 }
END
predicts() {
    name=$1
    shift
    netc run m.net penguins.csv -o "$name.netm" --json -q "$@" >"$name.json"
    netc predict "$name.netm" penguins.csv -q | cut -d, -f1,3- >"$name.csv"
}
predicts host
predicts single --set cpu=cortex_m4
predicts whole --set cpu=avr --set flash=8k --set ram=1k
assert_predictions single.csv host.csv 1e-4
assert_predictions whole.csv host.csv 2e-2
! cmp -s single.csv host.csv || fail "float32 changed no digit"
! grep -E '\.[0-9]{7}' whole.csv || fail "integer answers have too many decimals"
assert_contains whole.json '"arithmetic": "integer"'
assert_contains single.json '"arithmetic": "float32"'
assert_status 0 netc inspect whole.netm
assert_contains stdout 'of 8,192 bytes'

for command in check run; do
    assert_status 1 netc $command m.net penguins.csv --set flash=1k --set ram=100
    assert_contains stderr 'of flash, and may have 1,024'
    assert_contains stderr 'of RAM, and may have 100'
    assert_contains stderr 'dense1 '
done

# refused LINE NAME: that line of inputs has no integer form.
refused() {
    echo "inputs { $1 }; outputs { species }; network {}; device { cpu = riscv32 }" >bad.net
    assert_status 1 netc check bad.net penguins.csv
    assert_contains stderr "integer code can't do \`$2\`"
}
refused 'bill_length_mm..body_mass_g | impute | glyph(2, 2)' glyph
refused 'growth = bill_length_mm ^ (bill_depth_mm / 20)' growth

# A threshold can be moved in a saved model.
echo 'outputs { sex }; network { dense(4) | relu }; device { cpu = cortex_m0 }' >two.net
netc run two.net penguins.csv -q >/dev/null 2>&1
netc predict two.netm penguins.csv -q --threshold 0.8 2>/dev/null | LC_ALL=C awk -F, '
    NR > 1 { wrong += ($1 == "female") != ($2 > 0.8); between += $2 > 0.5 && $2 < 0.8 }
    END { exit wrong || !between }' || fail "labels do not follow the threshold"

# Rounding makes no quantiles cross, though they have spreads of their own and often meet.
for coding in standardize 'log | standardize' 'sqrt | rescale'; do
    echo "outputs { body_mass_g | $coding | quantiles([0.1, 0.48, 0.49, 0.5, 0.51, 0.52]) }
          network { dense(8) | relu }; train { epochs = 3 }; device { cpu = cortex_m0 }" >close.net
    netc run close.net penguins.csv -q >/dev/null 2>&1
    netc predict close.netm penguins.csv -q 2>/dev/null | LC_ALL=C awk -F, '
        NR > 1 { wrong += $1 != $5; for (i = 2; i < NF; i++) wrong += $i > $(i + 1) }
        END { exit wrong || NR < 300 }' || fail "quantiles cross, after $coding"
done
