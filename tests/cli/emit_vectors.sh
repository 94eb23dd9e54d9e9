# The vector code agrees with netc for each width of panel, and for functions of any argument.
. "$TESTS_DIR/harness/generated_c.sh"
numbers_table 60 5 >table.csv
LC_ALL=C awk -F, -v OFS=, 'NR > 1 { for (i = 1; i <= 5; i++) $i *= 2 ^ (NR % 12 - 4) } 1' table.csv >wild.csv
cat >model.net <<'PROGRAM'
inputs { like("x*") | raw }
outputs { y }
network { dense(63) | silu | dense(45) | tanh | dense(26) | sin | dense(7) | elu }
train { epochs = 2 }
PROGRAM
assert_status 0 netc run model.net table.csv -o layers.netm
cat >model.net <<'PROGRAM'
inputs { like("x*") | raw }
outputs { y }
network { sin | dense(9) | sigmoid }
train { epochs = 2 }
PROGRAM
assert_status 0 netc run model.net table.csv -o sines.netm

compilers=$CC
! has clang || compilers="$CC,clang"
for name in layers sines; do
    assert_status 0 netc emit $name.netm --main
    assert_contains $name.c 'sin_float('
    IFS=,
    for CC in $compilers; do
        unset IFS
        for flag in -DNETC_NO_VECTORS -O2 -march=native; do
            ! can_run $flag || assert_agreement $name wild.csv 1e-4 -O2 $flag
        done
    done
done
