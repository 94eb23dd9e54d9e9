# Integer code passes its self-test on each processor, with its assembly and without.
. "$TESTS_DIR/harness/chips.sh"
. "$TESTS_DIR/harness/devices.sh"
varied_model varied

emit_for() {
    netc run varied.net table.csv -o model.netm --set cpu="$1" --set arithmetic=integer -q >/dev/null 2>&1
    netc emit model.netm --check table.csv -q >/dev/null
}

cat >main.c <<'END'
#include "model.h"

void start(void)
{
    model_scratch scratch;
    const int failed = model_self_test(&scratch);
#if defined __AVR__
    *(volatile char *)0xC1 = 8; /* the serial port sends */
    for (const char *at = failed ? "n\n" : "y\n"; *at; at++) {
        while (!(*(volatile char *)0xC0 & 32)) {
        }
        *(volatile char *)0xC6 = *at;
    }
#elif defined __riscv
    register int a0 __asm__("a0") = failed, a7 __asm__("a7") = 93; /* exit */
    __asm__ volatile("ecall" : : "r"(a0), "r"(a7));
#else
    register int r0 __asm__("r0") = 0x18, r1 __asm__("r1") = failed ? 0x20023 : 0x20026; /* exit */
    __asm__ volatile("bkpt 0xAB" : : "r"(r0), "r"(r1));
#endif
    for (;;) {
    }
}

#ifdef __arm__
const struct {
    uint32_t stack;
    void (*reset)(void);
} vectors __attribute__((section(".vectors"))) = {0x20004000, start};
#endif
END
echo 'SECTIONS { .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } }' >image.ld

# on_arm CPU BOARD
on_arm() {
    has_compiler_for "$1" && has qemu-system-arm || return 0
    emit_for "$1"
    for level in -O0 -Os -O2 '-O2 -DNETC_NO_ASSEMBLY'; do
        compile_for "$1" $level $STRICT -mfloat-abi=soft -nostartfiles -T image.ld -Wl,-e,start main.c model.c -o model.elf
        timeout 60 qemu-system-arm -M "$2" -display none -serial none -monitor none -nic none \
            -semihosting -kernel model.elf || fail "the self-test fails on $1 at $level"
    done
}
on_arm cortex_m0 microbit
on_arm cortex_m4 mps2-an386
[ ! -f model.elf ] || binutil cortex_m4 objdump -d model.elf | grep -q smlad || fail "no SMLAD"

if has_compiler_for riscv32 && has qemu-riscv32; then
    emit_for riscv32
    compile_for riscv32 -Os $STRICT -nostartfiles -Wl,-e,start,--no-relax main.c model.c -o model.elf
    timeout 60 qemu-riscv32 model.elf || fail "the self-test fails on riscv32"
fi

# The simulator misreads some of what -Os makes, so this takes -O1.
if has_avr; then
    emit_for avr
    avr-gcc $AVR -O1 $STRICT -Dstart=main -Wno-main -ffunction-sections -fdata-sections -Wl,--gc-sections \
        main.c model.c -o model.elf
    assert_status 0 ./uno model.elf 1
    assert_equal "$(cat stderr)" y
fi
