# Generated C for series on small processors, and in a firmware review.
. "$TESTS_DIR/harness/series.sh"
board=$EXAMPLES/firmware

# on_cortex_m4 TOLERANCE: m_main.c gives what `predict` gives.
on_cortex_m4() {
    sed 's/LENGTH = [0-9]*K/LENGTH = 1024K/' "$board/board.ld" >large.ld
    arm-none-eabi-gcc $CORTEX_M4 -O1 -std=c99 --specs=nosys.specs -nostartfiles -Wl,--gc-sections \
        -Wl,--defsym=end=bss_end -T large.ld -I"$board" "$board/board.c" \
        "$TESTS_DIR/harness/hosted.c" m.c m_main.c -lm -o m.elf 2>link.log || fail "$(cat link.log)"
    timeout 60 qemu-system-arm -M mps2-an386 -nographic -nic none -no-reboot -kernel m.elf \
        </dev/null >device.csv 2>qemu.log
    netc predict m.netm rows.csv -q -o predicted.csv 2>/dev/null
    assert_predictions device.csv predicted.csv "$1"
}

# on_cortex_m0: the self-test passes on a micro:bit, with the core's own kernel.
on_cortex_m0() {
    cat >start.c <<'END'
#include "m.h"

static void start(void)
{
    m_state state;
    const int reason = m_self_test(&state) == 0 ? 0x20026 : 0x20023;
    __asm__ volatile("movs r0, #0x18; movs r1, %0; bkpt 0xAB" : : "l"(reason) : "r0", "r1");
}

__attribute__((section(".vectors"), used)) static void *const vectors[] = {(void *)0x20004000, start};
END
    echo 'SECTIONS { .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } }' >m0.ld
    arm-none-eabi-gcc -mcpu=cortex-m0 -Os -nostartfiles -Wl,--gc-sections -T m0.ld start.c m.c -o m.elf
    timeout 60 qemu-system-arm -M microbit -display none -monitor none -serial none -nic none \
        -semihosting -kernel m.elf || fail "the self-test fails on a Cortex-M0"
}

# on_uno: the self-test passes where an int has 16 bits, and constants are in flash.
on_uno() {
    cat >main.c <<'END'
#include <avr/io.h>

#include "m.h"

int main(void)
{
    static m_state state;
    UCSR0B = 1 << TXEN0;
    UDR0 = m_self_test(&state) == 0 ? 'y' : 'n';
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = '\n';
    for (;;)
        ;
}
END
    avr-gcc $AVR -O1 $STRICT -Wno-conversion -ffunction-sections -fdata-sections -Wl,--gc-sections \
        main.c m.c -lm -o m.elf
    assert_status 0 ./uno m.elf 1
    assert_equal "$(cat stderr)" y
}

# Every function runs, once each public one is called.
assert_nothing_dead() {
    cat >calls.c <<'END'
#include "m.h"
int main(void)
{
    static m_state state;
    m_out_of_range(&state.scratch);
#if DATES
    m_date(2024, 3, 1);
#endif
    return m_self_test(&state);
}
END
    rm -f m.gcda
    gcc --coverage -DNETC_NO_VECTORS -c m.c
    gcc --coverage -DDATES="$(grep -c ' m_date(int' m.h)" calls.c m.o -lm -o calls
    ./calls
    LC_ALL=C gcov -b m.c >/dev/null
    assert_contains m.c.gcov 'function ring_record called'
    grep -Ev '^function (m_[a-z_]*|blank|is_clock_change) ' m.c.gcov >functions
    assert_lacks functions ' called 0 '
}

# A forecast on dates, and windows on a clock in seconds.  Between them they take every primitive.
cat >forecast.net <<'END'
data { series = [site, unit]; time = t; season = 4 }
inputs {
  y | lag([0, 1, 4], fill = 4) | relative(4)
  size | log | ema(0.5) | diff
  t | time_of_day | cyclic(24)
  t | weekday | cyclic(7)
}
outputs { y | ahead(2) | relative(4) }
END
cat >windows.net <<'END'
data { series = site; time = t; window = 12; hop = 3 }
inputs { a, b | stats([mean, sd]) | standardize; a | spectrum(4) | standardize; a, b | kernels(2) }
outputs { kind }
END
for case in forecast:3 windows:2; do
    series_table "${case#*:}" 500 >table.csv
    head -n 301 table.csv >rows.csv
    printf 'network { dense(6) | tanh }\ntrain { epochs = 2 }\n' | cat "${case%:*}.net" - >m.net
    netc run m.net table.csv --threads 1 -q >/dev/null 2>&1
    netc emit m.netm --main --float --check table.csv -q >/dev/null 2>&1
    assert_no_warnings m.c -Wdouble-promotion
    if has_arm_compiler && has qemu-system-arm; then
        arm-none-eabi-nm -u warnings.o >undefined
        assert_lacks undefined __aeabi_d
        assert_lacks undefined alloc
        on_cortex_m4 1e-3
    fi
    ! has gcov || assert_nothing_dead
    if has cppcheck; then
        misra_findings -U__AVR__ -DNETC_NO_VECTORS >found
        documented_deviations >documented
        ! grep -vwFf documented found || fail "those are not among the documented deviations"
    fi
    netc emit m.netm --float --int8 --check table.csv -q >/dev/null 2>&1
    ! has_avr || on_uno

    netc run m.net table.csv --set cpu=avr --threads 1 -o whole.netm -q >/dev/null 2>&1
    netc emit whole.netm -o m --check table.csv -q >/dev/null 2>&1
    ! has_avr || on_uno
    netc run m.net table.csv --set cpu=cortex_m0 --threads 1 -o whole.netm -q >/dev/null 2>&1
    netc emit whole.netm -o m --check table.csv -q >/dev/null 2>&1
    assert_no_warnings m.c
    ! has_arm_compiler || ! has qemu-system-arm || on_cortex_m0
done

netc emit m.netm --main -q >/dev/null
! has_arm_compiler || ! has qemu-system-arm || on_cortex_m4 1e-5
if has avr-gcc; then
    assert_status 1 avr-gcc $AVR -c m.c
    assert_contains stderr "needs a 64-bit double"
fi
