# The `device` block is read, printed, formatted and overridden, and its mistakes are named.
echo 'outputs { species }; network { dense(4) }; device { cpu = avr; flash = 0.5M; ram = 2k }' >m.net
cp "$EXAMPLES/data/penguins.csv" .
assert_status 0 netc check m.net penguins.csv --show model --set ram=1.5k
for setting in 'cpu = avr' 'flash = 524288' 'ram = 1536'; do
    assert_contains stdout "$setting"
done
assert_status 0 netc fmt m.net
assert_contains m.net 'flash = 0.5M'

refused() {
    echo "outputs { y }; $1" >bad.net
    assert_status 1 netc check bad.net
    assert_contains stderr "$2"
}
refused 'device { cpu = cortex_m1 }' '`cortex_m0`'
refused 'device { flash = 0k }' 'a size such as `16k`'
refused 'device { epochs = 1 }' 'it goes in `train`'
refused 'train { ram = 2k }' 'it goes in `device`'
refused 'train { epochs = 2k }' 'only `flash` and `ram` take a size'
for size in 16K 16kb 16KiB; do
    refused "device { flash = $size }" 'write `16k`'
done
refused 'device { flash = 0.5MB }' 'write `0.5M`'
refused 'device { flash = 16kg }' 'a product needs its `*`'
