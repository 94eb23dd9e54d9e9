# What a caller of generated C sees of a series: statuses, clocks and refusals.
. "$TESTS_DIR/harness/series.sh"

train() {
    printf '%s\nnetwork { dense(4) | tanh }\ntrain { epochs = 2 }\n' "$1" >m.net
    netc run m.net table.csv --threads 1 -q >run.log 2>&1 || fail "$(cat run.log)"
}

# Its time counts milliseconds since 1970, 20 to a step.
series_table 1 400 >table.csv
train 'data { time = t; hop = 2 }
inputs { size | log | window(6) | stats([mean, slope]) | standardize }
outputs { y }'
cat >caller.c <<'END'
#include <assert.h>
#include <string.h>

#include "m.h"

static m_state state, before;
static m_output out;

static int push(long long step, float size)
{
    m_input in;
    in.size = size;
    in.t = step < 0 ? M_NO_TIME : 1700000000000LL + step * M_STEP;
    return m_push(&state, &in, &out);
}

int main(void)
{
    assert(M_WARMUP == 6 && M_HOP == 2 && M_STEP == 20 && M_PENDING < 0);
    for (int step = 0; step < 5; step++)
        assert(push(step, 1 + step % 3) == M_PENDING && out.y == 0);
    memcpy(&before, &state, sizeof state);
    assert(push(4, 9) == M_TIME_REPEATED && push(3, 9) == M_TIME_BACKWARDS);
    assert(memcmp(&before, &state, sizeof state) == 0);
    assert(push(5, 3) == M_OK && push(6, 1) == M_PENDING);
    const double timed = out.y;

    /* A row with no time is the next step.  A reset needs no zeros. */
    memset(&state, 0x7f, sizeof state);
    m_reset(&state);
    for (int step = 0; step < 6; step++)
        assert(push(-1, 1 + step % 3) == (step < 5 ? M_PENDING : M_OK));
    assert(out.y == timed);

    /* An invalid row is a gap, as a skipped one is. */
    double answers[2];
    for (int skips = 0; skips < 2; skips++) {
        m_reset(&state);
        for (int step = 0; step < 5; step++)
            if (step != 2 || !skips)
                assert(push(step, step == 2 ? -1 : 1 + step % 3) == (step == 2 ? M_INVALID : M_PENDING));
        assert(push(5, 3) == M_OK);
        answers[skips] = out.y;
    }
    assert(answers[0] == answers[1] && answers[0] != timed);

    assert(push(7, 500) == M_OUT_OF_RANGE && strcmp(m_out_of_range(&state.scratch), "size") == 0);
    assert(push(1000, 1) == M_PENDING && push(1002, 1) == M_PENDING);
    return 0;
}
END
for precision in "" --float; do
    netc emit m.netm --main --json $precision >emitted.json
    $CC -std=c99 caller.c m.c -lm -o caller
    ./caller
    echo '#include "m.h"
typedef char same[sizeof(m_series) == BYTES && sizeof(m_scratch) <= M_SCRATCH_BYTES ? 1 : -1];' >size.c
    $CC -DBYTES="$(json_value emitted.json bytes series)" -c size.c
done
! has c++ || c++ -x c++ -pedantic -Wall -Wextra -Werror -fsyntax-only m.h

netc emit m.netm --float --package cmake -o package/m -q >/dev/null
$CC $STRICT -Ipackage/m/src package/m/src/m.c package/m/examples/predict.c -lm -o example
assert_status 0 ./example
assert_contains stdout 'y: '
assert_contains stdout 'status: 0'

# Only the code that the model needs is there.
assert_contains m.c window_statistics
for unused in fourier filter_ past_filled smoothed working_days is_clock_change; do
    assert_lacks m.c $unused
done

$CC m.c m_main.c -lm -o m
sed 5p table.csv >twice.csv
assert_status 1 ./m <twice.csv
assert_contains stderr 'line 6: `t` is the same twice'
(head -n 9 table.csv && sed -n 3p table.csv) >back.csv
assert_status 1 ./m <back.csv
assert_contains stderr 'line 10: `t` goes back'

# The self-test notices a wrong window.
netc emit m.netm --check table.csv -q >/dev/null
series_self_test m.c
sed 's/sum \/ n;/sum \/ (n + 1.0f);/' m.c >wrong.c
assert_status 1 series_self_test wrong.c

# In single precision a date keeps its seconds, even just before midnight.
LC_ALL=C awk 'BEGIN {
    print "t,a,y"
    for (i = 0; i < 400; i++) {
        s = 86200 + i
        printf "2024-03-%02d %02d:%02d:%02d,%d,%d\n", 9 + s / 86400, s / 3600 % 24, s / 60 % 60, s % 60, i % 7, i % 9
    }
}' >table.csv
train 'data { time = t }
inputs { a | lag(1); t | weekday | onehot; t | time_of_day | cyclic(24) }
outputs { y | ahead(1) }'
netc emit m.netm --main --float -q >/dev/null
assert_contains m.h 'int64_t t_ms;'
assert_agreement m table.csv 1e-4
echo '#include "m.h"
int main(void) { return m_stamp(m_date(2024, 3, 9), 23, 59, 58) != 1710028798000LL; }' >stamp.c
$CC stamp.c m.c -lm -o stamp
./stamp

# A signal that moves little beside its size is lost in single precision, however wide its range.
awk 'BEGIN { print "a,y"; for (i = 0; i < 400; i++) printf "%.2f,%d\n", 1e6 + 0.01 + i + i % 7 / 100, i % 7 }' >table.csv
for stages in 'diff | robust' 'window(4) | stats([sd]) | robust'; do
    train "inputs { a | $stages }
outputs { y }"
    assert_status 1 netc emit m.netm --float
    assert_contains stderr '`a` needs more digits'
done

# A model may keep nothing but its cadence.
train 'data { hop = 3 }
inputs { a | standardize }
outputs { y }'
netc emit m.netm --main -q >/dev/null
assert_agreement m table.csv 1e-5
