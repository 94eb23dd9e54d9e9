# Bad input gets one message and status 1, and no file is harmed.
awk 'BEGIN { print "x,y"; for (i = 1; i <= 40; i++) print i "," 2 * i }' >data.csv
printf 'outputs { y }\nnetwork { dense(4) }\ntrain { epochs = 2 }\n' >model.net
netc run model.net data.csv >/dev/null
cp model.netm kept.netm
cp data.csv kept.csv

# refused TEXT COMMAND...
refused() {
    text=$1
    shift
    assert_status 1 "$@"
    assert_contains stderr "$text"
    assert_equal "$(grep -c 'error: ' stderr)" 1
    assert_equal "$(cat stdout)" ''
    cmp model.netm kept.netm
    cmp data.csv kept.csv
}

echo 'outputs { y | }' >syntax.net
refused syntax.net:1: netc run syntax.net data.csv -o model.netm
echo 'outputs { z }' >column.net
refused 'no column `z`' netc run column.net data.csv -o model.netm
refused absent.csv netc run model.net absent.csv
refused absent.csv netc run model.net data.csv --test absent.csv
sed '10s/^9,/nine,/' data.csv >word.csv
refused nine netc run model.net word.csv
printf 'x,y\n1,\n2,\n' >unlabelled.csv
refused 'no row of unlabelled.csv' netc run model.net unlabelled.csv
refused 'no row of unlabelled.csv' netc eval model.netm unlabelled.csv
refused epoch netc run model.net data.csv --set 'optimizer=sgd(1e6)' --set epochs=50
for optimizer in 'sgd(1e4)' 'adam(1e15)'; do
    refused 'diverged in epoch' netc run model.net data.csv --set "optimizer=$optimizer"
    assert_contains stderr 'lower the learning rate, say to 0.01'
done
refused '`--set epoch`' netc run model.net data.csv --set epoch=3

refused 'would replace' netc run model.net data.csv -o data.csv
refused 'would replace' netc run model.net kept.csv --test data.csv -o ./data.csv
refused 'would replace' netc predict model.netm data.csv -o model.netm
refused 'a name for a model' netc predict model.netm data.csv -o other.netm
refused 'a name for a model' netc explain model.netm data.csv -o other.NETM
refused 'a name for a model' netc eval model.netm data.csv --report other.netm
refused 'a name for a model' netc tune model.net data.csv -o other.netm
refused 'a name for a table' netc eval model.netm --report other.csv data.csv
refused 'a name for a program' netc predict model.netm data.csv -o other.net
refused 'a name for a compressed file' netc predict model.netm data.csv -o other.csv.gz
refused 'a name for C' netc cv model.net data.csv --predictions main.c
refused 'this writes text' netc explain model.netm data.csv -o other.csv
refused 'this writes text' netc predict model.netm data.csv --json -o other.parquet
for name in other.CSV other.tsv other.csv.gz other.net; do
    refused "$name is a name for" netc run model.net data.csv -o $name
done

printf 'w\n1\n' >other.csv
refused '`x`' netc predict model.netm other.csv
printf 'x\n1\n1e300\n' >huge.csv
refused 'line 3 of huge.csv, where `x` is 1e+300' netc predict model.netm huge.csv -o out.csv
[ ! -e out.csv ] || fail 'a failed prediction left a file'

refused 'data.csv is not a netc model' netc predict data.csv data.csv
size=$(wc -c <model.netm)
for length in 100 $((size - 1)); do
    head -c "$length" model.netm >cut.netm
    refused 'cut.netm is damaged' netc predict cut.netm data.csv
done
{ head -c $((size - 4)) model.netm && printf 'AAAA'; } >weight.netm
refused checksum netc predict weight.netm data.csv
LC_ALL=C sed 's/standardize(sd = 1)/standardize(sd = 2)/' model.netm >edited.netm
refused checksum netc predict edited.netm data.csv
LC_ALL=C sed 's/"version":"2"/"version":"9"/' model.netm >newer.netm
refused 'format version 9' netc predict newer.netm data.csv

for call in '' runn 'run model.net' 'run model.net data.csv --strict' 'run model.net data.csv -o' \
    'check model.net --threads 0' 'check model.net --engine fast' 'check model.net --show plan' \
    'eval - -' 'emit - --check -'; do
    # shellcheck disable=SC2086
    assert_status 2 netc $call
done
assert_status 0 netc predict --help
assert_contains stdout --keep
assert_status 0 netc --version
assert_contains stdout 'netc '
