# `init` writes out programs for series, and it and `check` suggest them for a table that suits one.
. "$TESTS_DIR/harness/series_tables.sh"

shops_table 0 199 >shops.csv
waves_table 12 >waves.csv

# assert_written TABLE PROGRAM OPTION...: both train to the same predictions.
assert_written() {
    table=$1
    echo "$2" >short.net
    shift 2
    assert_status 0 netc init "$table" --effort quick "$@"
    assert_lacks stderr 'looks like'
    mv stdout long.net
    assert_status 0 netc run short.net "$table" --set effort=quick
    assert_status 0 netc run long.net "$table"
    netc predict short.netm "$table" >short.csv
    netc predict long.netm "$table" >long.csv
    assert_same short.csv long.csv
}
assert_written shops.csv 'data { series = shop; time = day } outputs { sales | ahead(3) }' \
    --target sales --series shop --time day --ahead 3
assert_written shops.csv 'data { series = shop; season = 7 } outputs { sales | ahead([1, 7]) }' \
    --target sales --series shop --season 7 --ahead 1,7
assert_written waves.csv 'data { series = [recording, kind]; window = 16; hop = 8 } outputs { b }' \
    --target b --series recording --series kind --window 16 --set hop=8
assert_written waves.csv 'data { series = recording; time = t; window = 32; hop = 8 } outputs { kind }' \
    --target kind --series recording --time t --window 32 --hop 8
netc init shops.csv --target sales --series shop --time day --ahead 3 --max-size 32k >device.net
assert_status 0 netc check device.net shops.csv
assert_contains stdout 'horizon 3'
assert_status 0 netc init shops.csv --target sales --series shop --ahead 1 --set width=17 --set seed=9
assert_equal "$(grep -c -e '^let width *= 17 ' -e '^ *seed *= 9$' stdout)" 2
assert_status 2 netc init shops.csv --target sales --ahead '1) | log'
assert_status 1 netc init shops.csv --target sales --time days --ahead 1
assert_contains stderr '`days`'

# assert_suggests TABLE TARGET PROGRAM: both commands do, and it trains without a warning.
assert_suggests() {
    assert_status 0 netc init "$1" --target "$2"
    assert_contains stderr "$3"
    echo "outputs { $2 }" >plain.net
    assert_status 0 netc check plain.net "$1"
    sed -n 's/.*the whole program is: //p' stderr >suggested.net
    assert_equal "$(cat suggested.net)" "$3"
    assert_status 0 netc run suggested.net "$1" --set effort=quick
    assert_lacks stderr warning
}
assert_suggests shops.csv sales 'data { series = shop; time = day } outputs { sales | ahead(7) }'
assert_suggests waves.csv kind 'data { series = recording; time = t; window = 32 } outputs { kind }'

# Nothing is suggested where the past tells nothing, or the channels are noise.
assert_status 0 netc init shops.csv --target noise
assert_lacks stderr 'looks like'
cut -d, -f1,2,4,5 waves.csv >noise.csv
assert_status 0 netc init noise.csv --target kind
assert_lacks stderr 'looks like'
sed 's/fast$/slow/' waves.csv >constant.csv
netc init constant.csv --target kind >stdout 2>stderr || :
assert_lacks stderr 'looks like'
