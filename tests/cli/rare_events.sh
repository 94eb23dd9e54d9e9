# Scores and thresholds for a rare class.

# The chance of fraud rises with `x`, and is 4% in all.  `x` has ties.
table() {
    awk -v seed="$1" -v rows="$2" 'function draw() { return (seed = seed * 16807 % 2147483647) / 2147483647 }
    BEGIN { print "id,x,shop,fraud"
        for (i = 0; i < rows; i++) {
            x = int(200 * draw()) / 200
            print "r" i "," x "," (i % 3 ? "web" : "till") "," (draw() < 1 / (1 + exp(29 - 30 * x)) ? "yes" : "no")
        } }'
}
table 1 3000 >train.csv
table 2 3000 >new.csv

# program CLASSES [SETTINGS]
program() {
    printf 'inputs { x }\noutputs { fraud | %s }\nnetwork { }\n' "$1" >model.net
    printf 'train { epochs = 30; optimizer = adam(cosine(0.2)); %s }\n' "${2-}" >>model.net
}

# The average precision is the mean, over the frauds, of the precision among rows at least as likely.
program classes
assert_status 0 netc run model.net train.csv --test new.csv --json
expected=$(awk -F, 'NR > 1 { rows[$2]++; hits[$2] += $4 == "yes"; all += $4 == "yes" } END {
    for (x in rows) {
        passed = found = 0
        for (other in rows) if (other + 0 >= x + 0) { passed += rows[other]; found += hits[other] }
        sum += hits[x] * found / passed
    }
    printf "%.9f %.9f\n", sum / all, all / (NR - 1) }' new.csv)
assert_near "$(json_value stdout test fraud pr_auc)" "${expected% *}" 1e-8
assert_near "$(json_value stdout baseline constant fraud pr_auc)" "${expected#* }" 1e-8
assert_equal "$(json_value stdout test fraud threshold)" 0.5
cp model.netm plain.netm

# A miss and a false alarm break even at a chance of 0.1, which is where `x` is 0.893.
program 'classes(threshold = best(cost, miss = 9, false_alarm = 1))' 'validation = 0.4'
assert_status 0 netc run model.net train.csv --test new.csv --json
assert_equal "$(json_value stdout baseline constant fraud recall)" 0.0
cheap=$(json_value stdout test fraud threshold)
first_alarm() {
    netc predict model.netm new.csv --keep x | grep ,yes, | sort | sed 's/,.*//;q'
}
assert_near "$(first_alarm)" 0.893 0.02
netc predict model.netm new.csv --keep fraud -o labels.csv
assert_near "$(json_value stdout test fraud cost)" "$(awk -F, 'NR > 1 && $1 != $2 {
    cost += $1 == "yes" ? 9 : 1 } END { printf "%.9f", cost / (NR - 1) }' labels.csv)" 1e-8
awk -F, -v cut="$cheap" 'NR > 1 && ($4 > cut) != ($2 == "yes") { exit 1 }' labels.csv ||
    fail "the labels do not follow the threshold"
assert_status 0 netc inspect model.netm
assert_contains stdout 'for the least cost on 1,200 validation rows'

# Test rows have no say, not even with every label turned round.
sed 's/yes$/NO/; s/no$/yes/; s/NO$/no/' new.csv >turned.csv
assert_status 0 netc run model.net train.csv --test turned.csv --json
assert_equal "$(json_value stdout test fraud threshold)" "$cheap"

# Balanced classes inflate the probabilities, and the threshold rises to match.
assert_status 0 netc run model.net train.csv --test new.csv --json --set weight=balanced
assert_between "$(json_value stdout test fraud threshold)" 0.55 0.95
assert_near "$(first_alarm)" 0.893 0.02

program 'classes(threshold = best(recall, precision = 0.6))' 'validation = 0.4'
assert_status 0 netc run model.net train.csv --test new.csv --json
assert_between "$(json_value stdout test fraud precision)" 0.6 0.8
# Its margin for sampling error makes most thresholds keep their promise, even with few positives.
program 'classes(threshold = best(recall, precision = 0.5))'
kept=0
for seed in 1 2 3 4 5 6 7 8 9 10; do
    assert_status 0 netc run model.net train.csv --test new.csv --json --set seed=$seed --set validation=0.2
    kept=$((kept + $(json_value stdout test fraud precision | LC_ALL=C awk '{ print ($1 >= 0.5) }')))
done
assert_between $kept 9 10
program 'classes(threshold = best(recall, precision = 0.999))'
sed 's/inputs { x }/inputs { shop }/' model.net >blind.net
assert_status 0 netc run blind.net train.csv
assert_contains stderr 'no threshold gives `fraud` that precision'

# The members of an ensemble pool their folds, and the linear baseline gets a threshold of its own.
program 'classes(threshold = best(f1))' 'validation = 0.1; ensemble = 3; test = 0'
for engine in $ENGINES; do
    assert_status 0 netc run model.net train.csv --test new.csv --engine "$engine"
    assert_contains stdout 'for the best F1 on 900 validation rows'
done
assert_status 0 netc run model.net train.csv --test new.csv --json
f1=$(json_value stdout test fraud f1)
assert_near "$(json_value stdout baseline linear fraud f1)" "$f1" 0.05
assert_equal "$(json_value stdout baseline constant fraud recall)" 1.0
for cut in 0.03 0.5; do
    assert_status 0 netc eval model.netm new.csv --threshold $cut --json
    assert_equal "$(json_value stdout fraud threshold)" $cut
    assert_between "$(json_value stdout fraud f1)" 0.01 "$f1"
done

# Generated C has the chosen threshold, or the one that is given.
. "$TESTS_DIR/harness/generated_c.sh"
netc emit model.netm --main >/dev/null
assert_contains model.h 'for the best F1'
assert_agreement model new.csv 1e-4
netc emit model.netm --main --threshold 0.05 -o low >/dev/null
assert_contains low.h 'not 0.05.'
$CC $STRICT low.c low_main.c -lm -o low
./low <new.csv >generated.csv
netc predict model.netm new.csv --threshold fraud=0.05 -o low.csv
assert_predictions generated.csv low.csv 1e-4
assert_between "$(grep -c ^yes low.csv)" $(($(grep -c ^yes predicted.csv) + 50)) 3000

# The default recipe keeps members that add little, for the sake of their validation rows.
echo 'inputs { x }; outputs { fraud | classes(threshold = best(f1)) }; train { effort = quick }' >recipe.net
assert_status 0 netc run recipe.net train.csv
assert_contains stdout ' 4 members'

# After a split in time, the model that learns from every row keeps the scored model's threshold.
program 'classes(threshold = best(f1))' 'split = ordered'
assert_status 0 netc run model.net train.csv --json
scored=$(json_value stdout test fraud threshold)
assert_equal "$(json_value stdout refit rows)" 3000
assert_status 0 netc inspect model.netm --json
assert_equal "$(json_value stdout outputs threshold)" "$scored"
assert_between "$scored" 0.1 0.49

assert_status 0 netc run model.net train.csv --set validation=0.03
assert_contains stderr 'rests on too few validation rows'
for command in run check; do
    assert_status 1 netc $command model.net train.csv --set validation=0
    assert_contains stderr '`best` chooses a threshold on validation rows, and there are none'
done
for case in 'best(recall)|needs the least precision' 'best(f1, miss = 2)|go with `cost`' \
    'best(cost, precision = 0.5)|goes with `recall`' 'best(fl)|`f1`, `recall` or `cost`'; do
    program "classes(threshold = ${case%|*})"
    assert_status 1 netc check model.net train.csv
    assert_contains stderr "${case#*|}"
done
printf 'inputs { x }\noutputs { id | classes(threshold = best(f1)) }\nnetwork { }\n' >many.net
head -n 50 train.csv >few.csv
assert_status 1 netc check many.net few.csv
assert_contains stderr 'are for two classes'
assert_status 2 netc predict plain.netm new.csv --threshold 1
assert_status 1 netc predict plain.netm new.csv --threshold fruad=0.2
assert_contains stderr 'did you mean `fraud`'
printf 'inputs { shop }\noutputs { x }\nnetwork { }\ntrain { epochs = 1 }\n' >number.net
netc run number.net few.csv -q >/dev/null 2>&1
assert_status 1 netc eval number.netm few.csv --threshold 0.2
assert_contains stderr 'a threshold is for an output of two classes'
