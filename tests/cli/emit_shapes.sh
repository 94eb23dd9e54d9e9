# Generated C at the edges: tables with one entry, no layers, and every kind of leftover in a layer.
. "$TESTS_DIR/harness/generated_c.sh"

numbers_table 100 3 | awk '{ print $0 (NR == 1 ? ",same,word,when" : ",5,only,2020-02-" 10 + NR % 19 " 0" NR % 7 ":30") }' >table.csv

# check INPUTS OUTPUTS NETWORK FLAG...
check() {
    printf 'inputs { %s }\noutputs { %s }\nnetwork { %s }\n' "$1" "$2" "$3" | tee model.net
    shift 3
    netc run model.net table.csv -q --set epochs=1 >/dev/null
    netc emit model.netm --main -q
    assert_agreement model table.csv 1e-5 "$@"
}

check 'x1 | raw' 'x2 | raw' ''
check 'same | standardize' y 'dense(1)'
check 'word | onehot' x1 'dense(3, init = zeros)'
check 'word | embed(2); same | onehot; same | quantile' 'y; x1' 'dense(1) | layernorm'
check 'y | onehot; when' 'same, x2 | raw' 'dense(2)'

# Times are printed to the second, so the last digits of a sum could change one.
check x1 when 'output(init = zeros, bias = false)'

# Each width of vector that this machine has, on layers that leave partial panels and vectors.
layers='dense(33) | tanh | dense(16) | dense(49) | tanh | dense(15) | dense(71) | dense(64) | dense(9)'
check 'x1, x2, x3' y "$layers" -O2 -DNETC_NO_VECTORS
for flags in -O0 -O2 '-O2 -mavx' '-O3 -march=native'; do
    case $flags in *-mavx) grep -qw avx /proc/cpuinfo || continue ;; esac
    ! can_run $flags || assert_agreement model table.csv 1e-5 $flags
done

# Layers of one shape share a function, and so do the members of an ensemble.
sed 's/^network.*/network { dense(8) | tanh | repeat(3, dense(8) | tanh) }/' model.net >deep.net
netc run deep.net table.csv -q --set epochs=1 --set ensemble=3 >/dev/null
netc emit deep.netm -q
assert_equal "$(grep -c '^static void step_dense' deep.c) $(grep -c '^    step_dense' deep.c)" "2 12"

# The steps for many columns come in parts.
numbers_table 20 450 >table.csv
check 'rest()' y 'dense(2)'
assert_contains model.c "read_inputs_part_2(in, inputs);"
netc emit model.netm --main --float -q
assert_agreement model table.csv 1e-4
