# Generated C agrees with `netc predict` on random programs.  Set SEEDS to try more of them.
. "$TESTS_DIR/harness/random_programs.sh"

table 1 300 0 >train.csv
table 2 100 1 >new.csv
cat >learn.c <<'END'
#include <string.h>

#include "model.h"

int main(void)
{
    static model_weights weights, start;
    static model_output plain, learnt;
    const model_input in = {.a = 1, .b = 500, .size = 3, .day = 19000};
    model_init_weights(&weights);
    start = weights;
    const int status = model_predict(&in, &plain);
    return status < 0 || model_predict_learnt(&weights, &in, &learnt) != status ||
           model_learn(&weights, &in, &plain) != MODEL_OK ||
           memcmp(&weights, &start, sizeof start) == 0 ||
           model_predict_learnt(&weights, &in, &learnt) != status;
}
END
sanitizers='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
can_run $sanitizers || sanitizers=
native=-march=native
can_run $native || native=

for seed in ${SEEDS:-1 2 3 4 5 6 7 8}; do
    echo "seed $seed"
    program "$seed" | tee model.net
    netc run model.net train.csv -q >/dev/null
    netc emit model.netm --main -q
    case $((seed % 3)) in
    0) assert_agreement model new.csv 1e-5 -Og $native ;;
    1) assert_agreement model new.csv 1e-5 $sanitizers ;;
    2) assert_agreement model new.csv 1e-5 -DNETC_NO_VECTORS ;;
    esac
    assert_no_warnings model.c -fsyntax-only

    # Whatever the program, a step of learning builds and is sound.
    netc emit model.netm --learn $([ $((seed % 4)) -lt 2 ] || echo all) -q
    $CC $STRICT $sanitizers learn.c model.c -lm -o learn
    assert_status 0 ./learn

    # Odd seeds read `stamp`, which needs more digits than a float has, so they try --int8.
    if [ $((seed % 2)) -eq 1 ]; then
        netc emit model.netm --int8 --check train.csv -q >/dev/null
        assert_status 0 self_test model
        continue
    fi
    netc emit model.netm --main --float -q
    assert_agreement model new.csv 1e-3
    assert_no_warnings model.c -fsyntax-only -Wdouble-promotion
    assert_lacks model.c double
    assert_lacks model.h double
done
