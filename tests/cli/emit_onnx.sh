# The command's side of ONNX export.  unit/onnx.c looks inside the file.
netc run "$EXAMPLES/penguins.net" "$EXAMPLES/data/penguins.csv" --set epochs=1 >/dev/null
assert_status 2 netc emit penguins.netm --format onnx --int8

# A model is never saved under the name of another format.
echo mine >kept.csv
for name in m.onnx m.c m.h m.parquet kept.csv; do
    assert_status 1 netc run "$EXAMPLES/penguins.net" "$EXAMPLES/data/penguins.csv" -o $name
    assert_contains stderr 'end the name with `.netm`'
    assert_status 1 netc prune penguins.netm "$EXAMPLES/data/penguins.csv" -o $name
    assert_contains stderr 'end the name with `.netm`'
done
assert_equal "$(cat kept.csv)" mine

if ! netc emit penguins.netm --format onnx >stdout 2>stderr; then
    assert_contains stderr "built without ONNX"
    [ ! -e penguins.onnx ] || fail "a failed export left a file"
    skip "this build has no ONNX"
fi
assert_contains stdout "Wrote penguins.onnx"
assert_contains penguins.onnx "species:Gentoo"

assert_status 0 netc emit penguins.netm --format onnx -o out/again.onnx
assert_same penguins.onnx out/again.onnx
assert_status 0 netc emit penguins.netm -o by_name.onnx
assert_same penguins.onnx by_name.onnx

cp penguins.netm model.onnx
assert_status 1 netc emit model.onnx --format onnx -o model.onnx
assert_same penguins.netm model.onnx

assert_status 0 netc emit penguins.netm --format onnx --json
assert_equal "$(json_value stdout bytes file)" "$(wc -c <penguins.onnx)"
