# Generated C on a simulated Arduino Uno: a 16-bit int, constants in flash, and a smaller libm.
. "$TESTS_DIR/harness/devices.sh"
has_avr || skip "needs avr-gcc and libsimavr"
varied_model m

cat >main.c <<'END'
#include <avr/io.h>

#include "m.h"

static void say(int holds)
{
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = holds ? 'y' : 'n';
}

int main(void)
{
    static m_scratch scratch;
    UCSR0B = 1 << TXEN0;
    say(m_self_test(&scratch) == 0);
    say(m_date(2024, 3, 1) == 19783 && m_time(18, 0, 0) == 0.75);
#ifdef LEARN
    static m_weights weights;
    const m_input in = {.a = 1, .size = 2, .day = 19783};
    m_output before, after, actual = {.y = 20};
    m_init_weights(&weights);
    m_predict_learnt_with(&weights, &in, &before, &scratch);
    m_learn_with(&weights, &in, &actual, &scratch);
    m_predict_learnt_with(&weights, &in, &after, &scratch);
    say(after.y > before.y && after.y < 20);
#endif
#ifdef TEXT
    say(m_site_from_text(" north  END. ") == M_SITE_NORTH_END);
    say(m_site_from_text("GRU\314\210N") == M_SITE_GRUN && m_site_from_text("n") == M_SITE_UNSEEN);
    say(m_site_from_text("None") == M_SITE_MISSING && m_site_from_text("NA") == M_SITE_MISSING);
    say(m_code_from_text("2.50") == M_CODE_2_5 && m_kind_label(M_KIND_UP)[0] == 'u');
#endif
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = '\n';
    for (;;)
        ;
}
END
# on_uno ANSWER FLAG...
on_uno() {
    _answer=$1
    shift
    avr-gcc $AVR $STRICT -Wno-conversion -ffunction-sections -fdata-sections -Wl,--gc-sections \
        "$@" main.c m.c -lm -o m.elf
    assert_status 0 ./uno m.elf 1
    assert_equal "$(cat stderr)" "$_answer"
}
netc emit m.netm --float --check table.csv -q >/dev/null
assert_contains m.c 'in.a = (float)NAN;'
on_uno yy
netc emit m.netm --float --int8 --check table.csv -q >/dev/null
on_uno yyyyyy -DTEXT

# Even if the linker drops nothing, only the names that functions return are in RAM.
avr-gcc $AVR -std=c99 -DTEXT main.c m.c -lm -o m.elf
assert_between "$(avr-size m.elf | awk 'NR == 2 { print $2 }')" 1 160

# It learns there too.
netc emit m.netm --float --int8 --learn --check table.csv -q >/dev/null
on_uno yyy -DLEARN

# Without --float, the doubles there have 32 bits.
sed '/stamp/d' m.net >wide.net
netc run wide.net table.csv -o m.netm -q >/dev/null 2>&1
netc emit m.netm --check table.csv -q >/dev/null
on_uno yy

# A Mega has flash for more constants than ROM() can reach.
sed 's/^network.*/network { repeat(4, dense(80) | relu) }/' wide.net >large.net
netc run large.net table.csv --set epochs=0 -q >/dev/null 2>&1
netc emit large.netm -q >/dev/null
assert_status 1 avr-gcc -mmcu=atmega2560 -fsyntax-only large.c
assert_contains stderr 'the first 64 KB of flash'
