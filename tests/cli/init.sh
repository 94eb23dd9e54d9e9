# `netc init` prints the program that a bare `outputs` stands for.
awk 'BEGIN {
    srand(1)
    print "row_id,Mass (g),gappy,flag,colour,town,when,same,kind,price"
    for (i = 0; i < 240; i++) {
        mass = rand()
        printf "%d,%.3f,%s,%d,c%d,t%d,2024-01-%02d %02d:30,1,k%d,%.3f\n", i, mass,
            i % 9 ? int(50 * rand()) : -200, i % 2, i % 3, i % 40,
            1 + int(28 * rand()), int(24 * rand()),
            int(3 * mass), 5 * mass + i % 3
    }
}' >table.csv

for target in kind price; do
    printf 'outputs { %s }\ndata { missing = [-200] }\n' "$target" >bare.net
    netc init table.csv --target "$target" --missing -200 >full.net
    for program in bare full; do
        netc run "$program.net" table.csv --set epochs=2 --set width=24 >/dev/null
        tensors "$program.netm" >"$program.tensors"
        netc check "$program.net" table.csv --show model >"$program.resolved"
    done
    cmp bare.tensors full.tensors
    assert_same bare.resolved full.resolved
done
netc fmt --check full.net
tr -s ' ' <full.net >lines
assert_contains lines 'row_id, same | drop'
assert_contains lines 'price | keep_sign | standardize | loss(mse)'
assert_contains lines 'gappy | is_missing'
assert_contains lines 'town | levels('
assert_contains lines 'when | weekday'
assert_contains lines 'when | time_of_day'
assert_lacks full.net 'day_of_year'
assert_lacks full.net '$'

assert_status 0 netc init table.csv --target gappy --classes
assert_contains stdout 'gappy | classes'
tr -s ' ' <stdout | grep -q 'calibrate = true' || fail "classes are not calibrated"

# A day has its own numbers, unless the rows to predict are of later days.
assert_contains lines 'when | days | floor | levels('
assert_status 0 netc check bare.net table.csv --show model --set split=ordered
assert_lacks stdout 'floor'

# A program's own lines and settings stand, and the recipe takes the columns that have no stages.
printf 'inputs { gappy | center; `Mass (g)` }\noutputs { price }\ntrain { batch = 7 }\n' >part.net
assert_status 0 netc check part.net table.csv --show model
assert_contains stdout 'gappy | impute(how = median'
assert_contains stdout 'periodic('
assert_contains stdout 'batch = 7'
assert_lacks stdout 'colour'

netc init table.csv --target price --max-size 8k --effort quick >small.net
assert_contains small.net 'arithmetic = float32'
assert_contains small.net 'effort = quick'
assert_status 0 netc run small.net table.csv --json
assert_between "$(json_value stdout device flash bytes)" 2048 8192
assert_status 1 netc init table.csv --target price --max-size 40
assert_contains stderr 'the smallest model'
assert_status 2 netc init table.csv --target price --max-size big
assert_status 2 netc init table.csv
assert_status 1 netc init table.csv --target prize
assert_contains stderr 'did you mean `price`?'
