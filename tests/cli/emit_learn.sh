# What a caller of `emit --learn` can count on.  tests/unit/learning.c checks the steps themselves.
. "$TESTS_DIR/harness/generated_c.sh"

LC_ALL=C awk -v seed=5 "$UNIFORM"'
    BEGIN {
        print "dose,weights,y,kind"
        for (row = 0; row < 300; row++) {
            dose = 1 + 6 * uniform()
            printf "%.3f,%s,%.3f,%s\n", dose, row % 2 ? "a" : "b", 2 * dose + uniform(), (dose > 4 ? "high" : "low")
        }
    }' >table.csv
cat >m.net <<'END'
inputs { dose | log | standardize; weights }
outputs { y | log | standardize; kind }
network { dense(12) | relu }
train { optimizer = lbfgs; epochs = 30 }
END
netc run m.net table.csv -q >/dev/null
cat >calls.c <<'END'
#include <assert.h>
#include <string.h>

#include "m.h"

static m_weights weights, stored;

static void refuses(m_input in, m_output actual)
{
    assert(m_learn(&weights, &in, &actual) == M_INVALID);
    assert(memcmp(&weights, &stored, sizeof stored) == 0);
}

int main(void)
{
    const m_input in = {.dose = 3, .weights = m_weights_2_from_text("a")};
    const m_output actual = {.y = 9, .kind = M_KIND_LOW};
    m_output plain, out;
    assert(m_predict_learnt(&weights, &in, &out) == M_INVALID);
    refuses(in, actual);

    m_init_weights(&weights);
    assert(m_predict(&in, &plain) == M_OK && m_predict_learnt(&weights, &in, &out) == M_OK);
    assert(fabs(out.y - plain.y) < 1e-3 && fabs(plain.y - 6.5) < 0.5);
    for (int step = 0; step < 1000; step++)
        assert(m_learn(&weights, &in, &actual) == M_OK);
    memcpy(&stored, &weights, sizeof stored);
    assert(m_predict_learnt(&stored, &in, &out) == M_OK && fabs(out.y - 9) < 0.1);
    assert(m_predict(&in, &out) == M_OK && out.y == plain.y);

    refuses((m_input){.dose = 0}, actual);
    refuses(in, (m_output){.y = -1});
    refuses(in, (m_output){.y = INFINITY});
    refuses(in, (m_output){.y = 9, .kind = (m_kind)2});
    assert(m_learn(&weights, &in, &(m_output){.y = NAN}) == M_OK);
    assert(m_predict_learnt(&weights, &in, &out) == M_OK && fabs(out.y - 9) < 0.1);
    return 0;
}
END
for options in "--learn m.netm" "m.netm --learn=all" "--float --learn all m.netm"; do
    assert_status 0 netc emit $options
    assert_contains stdout "Learning keeps"
    $CC -O1 calls.c m.c -lm -o calls
    assert_status 0 ./calls
    grep '^#define M_WEIGHTS_ID' m.h >>ids
done
assert_no_warnings m.c -Wdouble-promotion
assert_contains m.h 'float dense1_weight[36];'
assert_equal "$(uniq ids | wc -l)" 2

netc emit m.netm --learn --json >result.json
assert_equal "$(json_value result.json bytes weights)" $((4 * (3 * 3 * 13 + 2)))
assert_lacks m.h 'dense1_weight['
# Without learning, the column's type has the name that it always had.
netc emit m.netm -q >/dev/null
assert_contains m.h 'm_weights m_weights_from_text('

assert_status 2 netc emit m.netm --learn=some
assert_status 2 netc emit m.netm --learn --format onnx
printf 'inputs { dose }\noutputs { y }\nnetwork { dense(2) }\ndevice { cpu = cortex_m0 }\n' >whole.net
netc run whole.net table.csv -q --set epochs=1 >/dev/null
assert_status 1 netc emit whole.netm --learn
assert_contains stderr "can't train a model with integer arithmetic"
assert_status 1 netc check whole.net table.csv --set learn=last --set arithmetic=integer
assert_contains stderr "can't train a model with integer arithmetic"

# Each kind of output learns, and takes no answer that training would refuse.
cat >heads.c <<'END'
#include <assert.h>

#include "head.h"

int main(void)
{
    static head_weights weights;
    const head_input in = {.dose = 3};
    head_output out;
    head_init_weights(&weights);
    assert(head_learn(&weights, &in, &(head_output){.y = IMPOSSIBLE}) == HEAD_INVALID);
    for (int step = 0; step < 2000; step++)
        assert(head_learn(&weights, &in, &(head_output){.y = 9}) == HEAD_OK);
    assert(head_predict(&in, &out) == HEAD_OK && out.y < 8);
    assert(head_predict_learnt(&weights, &in, &out) == HEAD_OK && fabsf(out.y - 9) < 0.3F);
    return 0;
}
END
for case in 'poisson:-1' 'poisson(exposure = dose):-1' 'gamma:0' 'tweedie(1.5):-1' 'quantiles([0.1, 0.9]):NAN'; do
    echo "inputs { dose }; outputs { y | ${case%:*} }; network { dense(4) | tanh }
          train { optimizer = adam(0.02); epochs = 30 }; device { learn = last }" >head.net
    netc run head.net table.csv -q >/dev/null
    netc emit head.netm -q >/dev/null
    $CC -DIMPOSSIBLE="${case#*:}" heads.c head.c -lm -o heads
    assert_status 0 ./heads
done

# Learning counts against a device's limits, and `learn` makes the search keep room for it.
echo 'inputs { dose; weights }; outputs { y }; train { effort = quick }
      device { cpu = cortex_m4; flash = 8k; ram = 1k }' >room.net
netc run room.net table.csv -q >/dev/null
assert_status 1 netc emit room.netm --learn
assert_contains stderr 'to learn, the model needs'
assert_contains stderr '`learn = last`'
for scope in last all; do
    assert_status 0 netc run room.net table.csv --set learn=$scope --json
    assert_contains stdout 'learnt weights'
    assert_between "$(json_value stdout test r2)" 0.9 1
    assert_status 0 netc emit room.netm
    assert_contains room.h 'int room_learn('
done
