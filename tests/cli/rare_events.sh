# Scores and thresholds for a rare class.

# The chance of fraud rises with `x`, and is 4% in all.  `x` has ties.
table() {
    awk -v seed="$1" -v rows="$2" 'BEGIN { srand(seed); print "id,x,shop,fraud"
        for (i = 0; i < rows; i++) {
            x = int(200 * rand()) / 200
            print "r" i "," x "," (i % 3 ? "web" : "till") "," (rand() < x ^ 24 ? "yes" : "no")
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
