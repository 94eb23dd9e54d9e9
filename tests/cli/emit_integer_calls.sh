# What a caller of integer code sees: the members' scales, gaps, statuses and dates.
. "$TESTS_DIR/harness/generated_c.sh"
LC_ALL=C awk -v seed=3 "$UNIFORM"'BEGIN {
    print "temp,count,bytes,site,day,clock,dose,y"
    for (i = 0; i < 300; i++)
        printf "%.2f,%d,%.0f,%s,2024-%02d-%02d,%02d:%02d,%.1f,%.3f\n", t = 15 + 10 * uniform(), i % 50,
            1e12 * uniform(), i % 2 ? "north" : "south", 1 + i % 12, 1 + i % 28, i % 24, i % 60,
            1 + i % 9, t * t / 10 + i % 2
}' >table.csv
cat >m.net <<'END'
data { missing = [-200] }
inputs { temp, count, bytes | standardize; site; day | weekday | onehot; clock | time_of_day | cyclic(24)
         dose | log }
outputs { y }
network { dense(8) | relu }
train { epochs = 30; split = random }
device { cpu = cortex_m0 }
END
netc run m.net table.csv -q >/dev/null 2>&1
netc emit m.netm -q >/dev/null
cat >calls.c <<'END'
#include <assert.h>

#include "m.h"

static int status_of(m_input in, int32_t *y)
{
    m_output out = {0};
    const int status = m_predict(&in, &out);
    *y = out.y_x1000;
    return status;
}

int main(void)
{
    const m_input usual = {.temp_x100 = 2000, .count = 7, .bytes_div10000 = 50000000, .site = M_SITE_NORTH,
                           .day_days = m_date(2024, 3, 1), .clock_seconds = m_time(13, 30, 0), .dose = 3};
    m_input in = usual;
    int32_t y, other;
    assert(m_date(2024, 3, 1) == 19783 && m_time(18, 0, 1) == 64801);
    assert(m_time(INT32_MAX, INT32_MAX, INT32_MAX) > 86400 && m_time(INT32_MIN, 0, 0) < 0);
    assert(m_date(INT32_MAX, 1, INT32_MAX) > 100000 && m_date(INT32_MIN, 1, INT32_MIN) < 0);
    assert(status_of(usual, &y) == M_OK && y > 30000 && y < 50000);

    in.day_days += 7 * 52 * 40; /* the calendar holds long after the training rows */
    assert(status_of(in, &other) == M_OUT_OF_RANGE && other == y);

    in = usual, in.temp_x100 = M_MISSING;
    assert(status_of(in, &y) == M_IMPUTED);
    in.temp_x100 = -20000;
    assert(status_of(in, &other) == M_IMPUTED && other == y);

    in.temp_x100 = 4000;
    assert(status_of(in, &y) == M_OUT_OF_RANGE);
    in.temp_x100 = INT32_MAX;
    assert(status_of(in, &other) == M_OUT_OF_RANGE && other == y);

    in = usual, in.site = M_SITE_UNSEEN;
    assert(status_of(in, &y) == M_UNSEEN_LEVEL);
    in = usual, in.dose = 0;
    assert(status_of(in, &y) == M_INVALID && y == 0);
    return 0;
}
END
$CC $STRICT calls.c m.c -o calls
./calls

assert_status 1 netc emit m.netm --float
assert_contains stderr 'integer arithmetic'

netc emit m.netm --package cmake -o library -q >/dev/null
$CC $STRICT -Ilibrary/src library/examples/predict.c library/src/library.c -o example
./example >shown
assert_contains shown 'status: 0'

# A step that undoes all the stages of an output is named for that, and not for the last of them.
awk 'BEGIN { srand(1); print "x,y"; for (i = 0; i < 600; i++) print i % 97 "," i % 97 * (1 + rand()) }' >fan.csv
echo 'outputs { y | interval(0.8) }; network { dense(4) }; device { cpu = cortex_m0 }' >fan.net
assert_status 0 netc run fan.net fan.csv --set epochs=5 --threads 1
assert_status 0 netc emit fan.netm
assert_contains fan.c output1_decoding_scale
assert_lacks fan.c keep_sign_
