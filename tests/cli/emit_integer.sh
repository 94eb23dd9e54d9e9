# Integer code equals `netc predict` to the bit, on random programs and on extreme inputs.  Set SEEDS
# to try more of them.
. "$TESTS_DIR/harness/random_programs.sh"
table 1 300 0 >train.csv
table 2 60 1 >new.csv

# Each number in turn is as large or as small as can be.  `size` must stay above 0 for `log`.
LC_ALL=C awk -F, -v OFS=, '
    NR == 1 { print; split("1e300 -1e300 2147483647 -2147483.648 0 1e-9 70000 -33", wild, " ") }
    NR > 1 {
        for (i = 1; i <= 26; i++)
            if ((i < 5 || i > 10) && (NR + i) % 3 == 0 && i != 3) $i = wild[1 + (NR * i + int(NR / 3)) % 8]
        if (NR % 4 == 0) $3 = NR % 8 ? "1e300" : 0.001
        if (NR % 5 == 0) { $8 = NR % 2 ? "9999-12-31" : "1001-01-01"; $9 = $8 " 23:59:59" }
        print
    }' new.csv | tail -n +2 | cat new.csv - >rows.csv

sanitizers='-fsanitize=address,undefined -fno-sanitize-recover=all'
can_run $sanitizers || sanitizers=

for seed in ${SEEDS:-1 2 3 4 5 6 7 8}; do
    echo "seed $seed"
    set -- cortex_m0 cortex_m4 riscv32 avr
    shift $((seed % 4))
    program "$seed" | sed 's/glyph(4, 4, size = 3)/standardize/' | tee model.net
    netc run model.net train.csv -q --set cpu="$1" --set arithmetic=integer >/dev/null
    netc emit model.netm --main --check train.csv -q >/dev/null
    assert_agreement model rows.csv 0 $sanitizers
    assert_status 0 self_test model
    assert_no_warnings model.c -fsyntax-only
    ! sed 's|/\*.*||; /^ \*/d' model.c model.h | grep -wE 'float|double' || fail "model.c has floats"
done
