# Model files of each version load and predict as they did when they were saved.  Never make them
# again: they stand for the files that users have.  Each NAME.net is the program that made NAME.netm.
# No date in readings.csv shows its order or its century, so only the model can tell them.
for entry in 1:numbers:rows 1:ensemble:rows 1:unfinished:rows 2:readings:readings \
    2:remarks:remarks 2:outputs:policies 2:integer:rows; do
    IFS=: read -r version name rows <<END
$entry
END
    model=$TESTS_DIR/formats/$name.netm
    LC_ALL=C grep -q "\"version\":\"$version\"" "$model" || fail "$name.netm is not of version $version"
    for engine in $ENGINES; do
        netc predict "$model" "$TESTS_DIR/formats/$rows.csv" --engine "$engine" >now
        saved=$TESTS_DIR/formats/$name.predicted
        assert_equal "$(wc -l <now)" "$(wc -l <"$saved")"
        # A predicted time of day may be a second off, so it is held to its hour.
        paste -d, "$saved" now | sed 's/\( [0-9][0-9]\):[0-9:]*/\1/g' | LC_ALL=C awk -F, '{
            for (i = 1; i <= NF / 2; i++) {
                a = $i; b = $(i + NF / 2)
                if (a != b && !(a ~ /^-?[0-9.]+(e-[0-9]+)?$/ && (a - b)^2 < 1e-9 * (1 + a * a)))
                    wrong = wrong "\nline " NR ": " b ", not " a
            }
        } END { print wrong; exit wrong != "" }' || fail "$name.netm predicts otherwise under $engine"
    done
done

# The positive class is the saved one, though it is the first in order.
assert_status 0 netc eval "$TESTS_DIR/formats/readings.netm" "$TESTS_DIR/formats/readings.csv"
assert_contains stdout 'of the rows that are fraud'

# A model of version 1 that is saved again is of version 2, and predicts the same.
old=$TESTS_DIR/formats/ensemble.netm
netc prune "$old" "$TESTS_DIR/formats/rows.csv" --threshold 0 -o again.netm -q >/dev/null
LC_ALL=C grep -q '"version":"2"' again.netm || fail 'again.netm is not of version 2'
netc predict "$old" "$TESTS_DIR/formats/rows.csv" >before
netc predict again.netm "$TESTS_DIR/formats/rows.csv" >after
assert_same before after
