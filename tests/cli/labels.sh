# Labels keep their spelling, and generated C matches them as `predict` does.
. "$TESTS_DIR/harness/generated_c.sh"

# table LABEL...: each label goes with its own `x`, and a `y` of ten times that.
table() {
    echo c,x,y
    for round in $(seq 20); do
        x=0
        for label; do
            printf '%s,%d,%d\n' "$label" $x $((10 * x))
            x=$((x + 1))
        done
    done
}

# train INPUTS OUTPUTS: model.netm, from train.csv.
train() {
    printf 'inputs { %s }\noutputs { %s }\nnetwork { }\n' "$1" "$2" >model.net
    echo 'train { optimizer = lbfgs; split = random; validation = 0 }' >>model.net
    netc run model.net train.csv --threads 1 >/dev/null 2>notes || fail "$(cat notes)"
}

# predicted HEADER CELL...: the first answer for each cell, on one line; numbers are rounded if they
# are `y`.
predicted() {
    printf '%s\n' "$@" | netc predict model.netm - 2>warnings |
        awk -F, 'NR == 1 { y = $1 == "y"; next } { printf "%s ", y ? int($1 + 0.5) : $1 }'
}

for labels in '007 07 7' '1.1 1.10 2' '9007199254740992 9007199254740993 5' 'CO Co mW' '01 02 03'; do
    table $labels >train.csv
    train 'c | onehot' y
    assert_equal "$(predicted c $labels)" '0 10 20 '
    train x 'c | classes'
    assert_equal "$(predicted x 0 1 2)" "$labels "
done

# With no stage to say so, whole numbers that differ only in their digits are labels too.
table 007 07 7 >train.csv
train 'x | drop; rest()' y
assert_equal "$(predicted c 7 07 007)" '20 10 0 '
assert_contains notes 'column `c` is read as a category'
table 0.0 1.0 >train.csv
train x c
assert_equal "$(predicted x 0 1)" '0.0 1.0 '

# So are versions, which count on from 9 to 10 or are named as such.
table 3.1 3.10 3.9 >train.csv
train 'x | drop; rest()' y
assert_equal "$(predicted c 3.9 3.10 3.1)" '20 10 0 '
train x c
assert_equal "$(predicted x 0 1 2)" '3.1 3.10 3.9 '
for labels in '3.1 3.10 3.9' '007 07 7'; do
    table $labels >train.csv
    assert_status 0 netc inspect train.csv
    assert_contains stdout '3 levels'
done
table 2.2 2.20 2.5 | sed 1s/c/version/ >train.csv
assert_status 0 netc inspect train.csv
assert_contains stdout '3 levels'

# A measurement stays one, however it is written.
for values in '1.1 1.10 1.2 1.30' '1.5 1.50 2.5' '1.1 1.10 1.05 1.9' '1.1 1.10 1.13 1.16 1.2'; do
    table $values >train.csv
    train c y
    assert_status 0 netc inspect model.netm
    assert_lacks stdout onehot
done

# Another spelling finds the one level of its value.
table 1 07 7 2.50 >train.csv
train 'c | onehot' y
assert_equal "$(predicted c 1.0 2.5 01)" '0 30 0 '
predicted c 7.0 >/dev/null
assert_contains warnings 'unseen in training: `7.0`'

# classes LABEL...: the names of the probabilities.
classes() {
    table "$@" >train.csv
    train x 'c | classes'
    printf 'x\n0\n' | netc predict model.netm - | head -n 1
}
assert_equal "$(classes Male male no No OK ok Mr. Mr)" 'c,c:Male,c:Mr.,c:no,c:OK'
assert_equal "$(classes '"NA"' '"EMEA"' '"APAC"')" 'c,c:APAC,c:EMEA,c:NA'
assert_equal "$(classes NA '"EMEA"' '"APAC"')" 'c,c:APAC,c:EMEA'

assert_equal "$(classes NA EU AS)" 'c,c:AS,c:EU,c:NA'
assert_equal "$(classes NA TRUE FALSE)" 'c,c:FALSE,c:TRUE'
assert_equal "$(classes mWh MWh kWh)" 'c,c:kWh,c:MWh,c:mWh'

# refused TEXT LABEL...: they make no target.
refused() {
    text=$1
    shift
    table "$@" >train.csv
    printf 'inputs { x }\noutputs { c }\n' >target.net
    assert_status 1 netc run target.net train.csv
    assert_contains stderr "$text"
}
refused 'write 0 in 20 such cells' 1 ''
refused 'write `no` in 20 such cells' yes ''
refused 'constant in the training rows' 7 7
refused 'category = [c]' NA EMEA APAC
assert_status 0 netc check target.net train.csv --category c
assert_status 0 netc check target.net train.csv --missing NA

# Where every cell is quoted, only its fellow codes make a label of it.
quoted_classes() {
    table "$@" | sed 's/[^,]*/"&"/g' >train.csv
    train x 'c | classes'
    printf 'x\n0\n' | netc predict model.netm - | head -n 1
}
assert_equal "$(quoted_classes NA yes no)" 'c,c:no,c:yes'
assert_equal "$(quoted_classes NA EU AS)" 'c,c:AS,c:EU,c:NA'

# The label is found without its quotes too, unless training had gaps written so.
table '"NA"' EU '' >train.csv
train 'c | onehot' y
assert_equal "$(predicted c NA '"NA"' null)" '0 0 20 '
table '"NA"' EU NA >train.csv
train 'c | onehot' y
assert_equal "$(predicted c NA '"NA"')" '20 0 '

# A ticked box is an input, under the default recipe and without it.
table 1 '' >train.csv
train 'x | drop; rest()' y
assert_equal "$(predicted c 1 '""' 0)" '0 10 10 '
printf 'inputs { x | drop; rest() }\noutputs { y }\n' >recipe.net
assert_status 0 netc run recipe.net train.csv --json --threads 1
assert_near "$(json_value stdout test y accuracy)" 1 0
mv recipe.netm model.netm
assert_equal "$(predicted c 1 '""' 0)" '0 10 10 '

# Every pair of a few odd pieces, alone and around each label.
odd_cells() {
    echo c,x
    for label; do
        for before in '' ' ' '\302\240' '\342\200\213' 0 -; do
            for after in '' . .. ' .' '\t' '\343\200\200' '\302\255' '\314\201' 0 .0 ,0 ,000 e0 0e-1; do
                printf "\"$before$label$after\",0\n"
            done
        done
    done
}
LEVELS='Über Åre Straße ΟΔΟΣ CO Co É é Mr. MR 서울 Việt 1 07 7 2.50 0 1e3 9007199254740993'
SPELLINGS='über ÜBER U\314\210ber uber A\314\212RE \342\204\253re STRASSE strasse οδος οδοσ co ＣＯ Ｃｏ
    E\314\201 e\314\201 Mr mr \341\204\211\341\205\245\341\204\213\341\205\256\341\206\257
    Vi\303\252\314\243t VIE\314\243\314\202T 2.5 2,5 1000 9007199254740992 oslo\040\040CITY osloCity
    NA na N/A none NONE -9 9'
for data in '' 'missing = ["None", -9]' 'category = [c]'; do
    table $LEVELS 'oslo city' '"NA"' '' >train.csv
    printf 'data { %s }\ninputs { c | onehot }\noutputs { y }\nnetwork { }\n' "$data" >model.net
    echo 'train { optimizer = lbfgs; split = random }' >>model.net
    netc run model.net train.csv --threads 1 --quiet >/dev/null
    netc emit model.netm -o model --main --quiet >/dev/null
    { odd_cells $LEVELS $SPELLINGS && echo ,; } >odd.csv
    assert_agreement model odd.csv 1e-4
done
assert_no_warnings model.c
