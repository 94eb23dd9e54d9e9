# --from gives scores only if the saved model has learnt from just the rows that the run trains on.
table() {
    awk -v first="$1" -v end="$2" -v values="$3" 'BEGIN { print "a,kind,y"
        for (i = first; i < end; i++) { a = i * i * 7 % 100003 % values; print a ",k" a % 3 "," 2 * a } }'
}
table 0 1000 100003 >old.csv
{ table 2000 2500 100003 && tail -n +2 old.csv; } >grown.csv
table 1000 2000 100003 >new.csv
{ head -n 1 old.csv && tail -n +2 old.csv | sort; } >sorted.csv
echo 'outputs { y }; network { dense(4) | tanh }; train { epochs = 1 }' >model.net

scored() {
    assert_status 0 netc run model.net "$@"
    assert_contains stdout ' test rows'
    assert_lacks stderr 'has learnt from other rows'
}
unscored() {
    assert_status 0 netc run model.net "$@"
    assert_contains stdout 'may know the test rows, so there are no scores'
    assert_contains stderr 'has learnt from other rows'
}

scored old.csv -o old.netm
scored old.csv --from old.netm -o again.netm
scored old.csv --from again.netm
unscored grown.csv --from old.netm
unscored sorted.csv --from old.netm
unscored old.csv --from old.netm --set seed=2
scored old.csv --refit -o refit.netm
unscored old.csv --from refit.netm

# No trace of the rows could tell these from fresh ones.
awk -F, -v OFS=, 'NR > 1 { $1 += 0.001 } 1' old.csv >edited.csv
unscored edited.csv --from old.netm
unscored new.csv --from old.netm --test old.csv
unscored new.csv --from old.netm --test edited.csv
assert_status 0 netc run model.net new.csv --from old.netm --test old.csv --json
assert_equal "$(json_value stdout rows test)" 0

# With no rows held back, it learns from all of them.
assert_status 0 netc run model.net new.csv --from old.netm --json -o both.netm
assert_equal "$(json_value stdout rows train) $(json_value stdout rows validation)" '900 100'

# A model that has learnt from two tables is never scored again, even once it is pruned.
unscored new.csv --from both.netm
unscored old.csv --from both.netm
assert_status 0 netc prune both.netm new.csv -o pruned.netm --tolerance 1
unscored old.csv --from pruned.netm

scored old.csv --test new.csv -o tested.netm
scored old.csv --test new.csv --from tested.netm
scored old.csv --test new.csv --refit -o tested.netm
unscored old.csv --test new.csv --from tested.netm
