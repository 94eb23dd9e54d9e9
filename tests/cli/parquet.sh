# Parquet is read as its CSV is, and written with a type for each column.
echo 'outputs { species } train { epochs = 1 }' >penguins.net
netc run penguins.net "$EXAMPLES/data/penguins.csv" -q >/dev/null

# With no module, netc says what it lacks, and writes nothing.
lacking() {
    assert_status 1 env NETC_PARQUET_MODULE=absent.so "$NETC" "$@"
    grep -qE "is Parquet, (whose module did not load|and netc was built without .*libparquet)" stderr ||
        fail "the missing module is not named"
}
: >empty.parquet
lacking inspect empty.parquet
lacking predict penguins.netm "$EXAMPLES/data/penguins.csv" -o never.parquet
[ ! -e never.parquet ] || fail "an output was left"
printf 'PAR1,b\n1,2\n' >header.csv
assert_status 0 netc inspect header.csv

[ -f "$NETC_PARQUET_MODULE" ] || skip "this build has no Parquet"
python=${PYTHON:-python3}
"$python" -c 'import pyarrow' || skip "$python lacks pyarrow"
pyarrow() {
    "$python" -B "$TESTS_DIR/harness/parquet_files.py" "$@"
}
pyarrow

# Every type, however it is stored or split, gives the model and the answers that the CSV gives.
echo 'outputs { y } train { epochs = 2 }' >m.net
netc run m.net t.csv -q -o csv.netm >/dev/null
netc predict csv.netm t.csv -q >csv.out
for table in t.parquet 'plain[1]*.parquet' mixed; do
    netc run m.net "$table" -q >/dev/null
    assert_same m.netm csv.netm
    netc predict csv.netm "$table" -q >this.out
    assert_same this.out csv.out
done
netc predict csv.netm - -q <t.parquet >this.out
assert_same this.out csv.out
assert_status 0 netc inspect hive
assert_contains stdout "form: 6 files; the first is Parquet"
assert_contains stdout "grün"

# Kept columns are spelt out in CSV, and keep their types in Parquet.
kept=id,small,large,amount,single,price,flag,day,naive,zoned,colour
netc predict csv.netm t.parquet --keep id,price,flag,day,zoned -q | cut -d, -f1-5 >kept.out
cut -d, -f1,6,7,8,10 t.csv >kept.expected
assert_same kept.out kept.expected
netc predict csv.netm t.parquet --keep "$kept,clock" -o out.parquet -q
pyarrow out.parquet >shown
assert_contains shown "300 rows"
assert_equal "$(sed -n 's/: .*, as in the input.//p' shown | paste -sd,)" "$kept"
assert_contains shown "clock: string."
assert_contains shown "y: int64."
assert_contains shown "y:1: double."

# What netc writes has the values of its CSV.
echo 'inputs { amount } outputs { day; naive; clock; flag; shape } train { epochs = 1 }' >kinds.net
netc run kinds.net t.parquet -q >/dev/null
netc predict kinds.netm t.parquet --keep amount -o kinds.parquet -q
pyarrow kinds.parquet >shown
for column in 'day: date32[day]' 'naive: timestamp[ms]' 'clock: time32[ms]' 'flag: bool' 'shape: string'; do
    assert_contains shown "$column."
done
netc predict kinds.netm t.parquet --keep amount -o kinds.csv -q
for table in kinds.parquet kinds.csv; do
    netc predict kinds.netm $table --keep day,naive,clock,flag,shape -q | cut -d, -f1-5 >$table.out
done
assert_same kinds.parquet.out kinds.csv.out
netc cv m.net mixed --folds 2 --predictions folds.parquet --keep id -q >/dev/null
pyarrow folds.parquet >shown
assert_contains shown "id: int64, as in the input."
assert_contains shown "line: int64."

# A nested column is an error only where it is used.
assert_status 0 netc predict csv.netm nested.parquet
assert_status 1 netc run m.net nested.parquet
assert_contains stderr 'nested.parquet: column `tags`: it holds lists'
assert_status 1 netc inspect none.parquet
assert_contains stderr "none.parquet has no rows"

# A damaged file is named, and the output that was there stays.
cp out.parquet before.parquet
head -c 5000 t.parquet >cut.parquet
cp t.parquet flipped.parquet
printf 'flipped!' | dd of=flipped.parquet bs=1 seek=200 conv=notrunc 2>/dev/null
for bad in cut flipped empty; do
    assert_status 1 netc predict csv.netm t.parquet $bad.parquet --keep id -o out.parquet
    assert_contains stderr "cannot read $bad.parquet as Parquet"
    assert_same out.parquet before.parquet
done
assert_status 1 sh -c 'cat t.parquet | "$NETC" inspect -'
assert_contains stderr "can't be read from a pipe"
