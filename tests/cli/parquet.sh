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
netc cv m.net t.parquet --folds 2 --predictions folds.parquet --keep id -q >/dev/null
pyarrow folds.parquet >shown
assert_contains shown "id: int64, as in the input."
assert_contains shown "line: int64."

netc cv m.net mixed --folds 2 --predictions folds.parquet --keep id -q >/dev/null
pyarrow folds.parquet >shown
assert_contains shown "id: string."

# A kept column gets a type that holds the values of all the files, or is refused.
echo 'inputs { amount } outputs { y } train { epochs = 1 }' >one.net
netc run one.net t.parquet -q >/dev/null
kept_as() {
    netc predict one.netm "$1" --keep k -o k.parquet -q
    pyarrow k.parquet >shown
    assert_contains shown "$2"
}
kept_as floats 'double 1.5 16777217.123'
kept_as gaps 'double 7.0 0.5 None'
kept_as integers 'int64 -1 1152921504606846977'
kept_as signs 'string -1 18446744073709551615'
kept_as nulls 'int64 None 3'
kept_as clocks 'string 2024-03-01 12:00:00 2024-03-01 21:00:00+09:00'
kept_as zones 'tz=Asia/Tokyo] 2024-03-01 21:00:00+09:00 1970-01-01 09:00:00.000001+09:00'
assert_status 1 netc predict one.netm huge --keep k -o never.parquet
assert_contains stderr 'huge/1.parquet: column `k`: 1152921504606846977 would be rounded'
[ ! -e never.parquet ] || fail "an output was left"

# Files that mean different things by a column are named.
echo 'inputs { k } outputs { amount }' >k.net
unlike() {
    assert_status 1 netc run k.net "$1"
    assert_contains stderr "$2"
}
unlike truths 'truths/1.parquet has numbers in it, but truths/0.parquet has `true` and `false`'
unlike clocks 'clocks/1.parquet:1: column `k`: its times are in a local zone, but those of clocks/0.parquet have no zone'
unlike zones 'its times are in UTC, but those of zones/0.parquet are in a local zone'

# Arrow's pages count towards the memory limit, and too little memory is not blamed on the file.
# AddressSanitizer reserves terabytes, and files on a tmpfs would be memory too.
capped() (
    ulimit -d "$1"
    exec "$NETC" predict one.netm wide.parquet --keep "$(seq -s, -f 'c%g' 0 59)" -o "$2" -q --engine interp
)
if (ulimit -d 12000 && netc --version) >/dev/null 2>&1 && [ "$(stat -f -c %T .)" != tmpfs ]; then
    export TMPDIR="$PWD"
    assert_status 0 capped 64000 long.parquet
    pyarrow long.parquet >shown
    assert_contains shown "100000 rows"
    assert_between "$(sed -n 's/ groups$//p' shown)" 2 4
    # Arrow's default pool would take 128 MB of this for itself, and leave too little.
    assert_status 0 capped 162000 long.parquet
    TMPDIR=$PWD/nowhere
    for cap in 12000 32000; do
        assert_status 1 capped $cap never.parquet
        assert_contains stderr "error: out of memory"
    done
    TMPDIR=$PWD
fi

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
