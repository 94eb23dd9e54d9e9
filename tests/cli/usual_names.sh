# Each usual name of another tool gets a hint, and netc accepts all that the hints offer.
awk 'BEGIN { print "x,site,patient,day,y"
    for (i = 1; i <= 200; i++) {
        x = i * 37 % 101 + 1
        printf "%d,%s,%d,%d,%d\n", x, i % 3 ? "low" : "high", i % 40, i, (x + i % 7 * 9 > 80) + 1
    } }' >DATA.csv
echo 'outputs { y }' >plain.net

# hint TEXT COMMAND...
hint() {
    expected=$1
    shift
    "$@" >stdout 2>stderr || :
    assert_contains stderr "help: $expected"
}
program() {
    echo "$*" >wrong.net
    netc check wrong.net
}

# Every kind of place asks the table, and does so before it looks for a near spelling.
rate='write `train { optimizer = adam(rate = 0.01) }`; or, to keep the default recipe, use `--set rate=0.01`'
hint "$rate" program 'outputs { y } train { learning_rate = 0.1 }'
hint "$rate" program 'outputs { y } network { lr = 0.1 }'
hint "$rate" netc run plain.net DATA.csv --set lr=0.1
hint "$rate" netc run plain.net DATA.csv --set lr=no.expression
hint "$rate" netc run plain.net DATA.csv --learning-rate=0.1
hint "a \`let\` sets nothing by itself; $rate" program 'outputs { y }; let learning_rate = 0.1'
hint 'write `train { weight = balanced }`, or use `--set weight=balanced`' \
    program 'outputs { y } data { class_weight = balanced }'
hint 'write `network { dense(64) | relu }`' program 'outputs { y } network { Linear(8) }'
hint 'write `network { dense(64) | relu }`' program 'outputs { y } model { dense(8) }'
hint 'write `inputs { x | standardize; rest() }`' program 'outputs { y } inputs { x | StandardScaler() }'
hint 'write `inputs { x | standardize; rest() }`' program 'outputs { y } inputs { z = normalize(x) }'
hint 'write `train { batch = 32 }`' program 'outputs { y } train { bs = 8 }'
hint 'did you mean `rate`?' program 'outputs { y } train { optimizer = sgd(lr = 0.1) }'
hint 'did you mean `glorot`?' program 'outputs { y } network { dense(8, init = xavier) }'
hint 'did you mean `mae`?' program 'outputs { y | loss("mean_absolute_error") }'
hint 'use `netc run MODEL.net DATA.csv`' netc fit plain.net DATA.csv
hint 'use `--threads 2`' netc predict --n-jobs 2
hint 'it is a setting: use `--set epochs=VALUE`' netc run plain.net DATA.csv --epochs 5

# A hint that can't be followed in that place is not given.
hint 'the call is' netc predict --batch-size 8
hint 'the call is' netc run plain.net DATA.csv --model m.netm
hint 'use `netc eval' netc cv plain.net DATA.csv --test DATA.csv
echo 'outputs { y } network { }' >own.net
hint 'write `train { optimizer' netc check own.net --set rate=0.1
assert_lacks stderr 'use `--set rate'
hint 'the call is' netc fmt --n-jobs 2
hint '`netc --help` lists them' netc learning_rate
hint 'it takes `p`' program 'outputs { y } network { dropout(lr = 0.1) }'

table=$TESTS_DIR/../src/language/program/usual_names.c
sed -n 's/^    {"\([^"]*\)",.*/\1/p' "$table" >rows
assert_equal "$(grep -c . rows)" "$(grep -c '^    {' "$table")"
for name in $(cat rows); do
    {
        netc "$name" || :
        program "outputs { y } $name { }" || :
        netc check plain.net --set "$name=1" || :
    } 2>&1 | grep -E '^help: (.*: )?(write|use) `' >>hints || fail "\`$name\` gets no hint"
done
tr '`' '\n' <hints | grep -E '^(netc |--|[a-z]+ \{)' | sort -u >offers
assert_contains offers 'netc run MODEL.net DATA.csv'
assert_contains offers '--set rate=0.01'
assert_contains offers 'network { }'

echo 'let n = 2 in [2, 3]; outputs { y } network { dense(n) | relu } train { epochs = 2 }' >MODEL.net
netc run MODEL.net DATA.csv
cp MODEL.netm OLD.netm
# shellcheck disable=SC2086
while read -r offer; do
    echo "trying $offer"
    case $offer in
    netc*) $offer ;;
    --*) netc check plain.net DATA.csv $offer ;;
    *)
        echo "$offer" >offer.net
        grep -q '^outputs' offer.net || cat plain.net >>offer.net
        netc run offer.net DATA.csv --set epochs=1 --quiet
        ;;
    esac >stdout </dev/null
done <offers

# A word that stands for an argument or a value is one of the language's.
netc generate reference >reference
grep -o '\.word = "[^"]*"' "$table" | cut -d '"' -f 2 >words
assert_contains words glorot
while read -r word; do
    grep -Eq "^(- \`|#### \`|fn )${word}[\`(]" reference || fail "netc has no \`$word\`"
done <words
