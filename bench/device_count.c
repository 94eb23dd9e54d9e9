/* Counts the instructions of a prediction on QEMU's micro:bit (Cortex-M0) or MPS2 AN386 (M4), under
 * `-icount shift=7`, with which each takes 128 ns of a timer.  It prints the mean and the most over
 * the rows of rows.inc; for a series, the mean of the pushes that give no answer, and then the
 * most. */
#include "model.h"

/* NOLINTNEXTLINE(performance-no-int-to-ptr): a peripheral has nothing but its address. */
#define REGISTER(address) (*(volatile uint32_t *)(address))

static const model_input rows[] = {
#include "rows.inc"
};

#ifdef __ARM_ARCH_6M__
enum { TICKS_IN_A_MICROSECOND = 16 };

static void start_timer(void)
{
    REGISTER(0x40008508) = 3; /* 32 bits */
    REGISTER(0x40008510) = 0; /* no prescaler */
    REGISTER(0x40008000) = 1;
}

static uint32_t ticks(void)
{
    REGISTER(0x40008040) = 1;
    return REGISTER(0x40008540);
}
#else
enum { TICKS_IN_A_MICROSECOND = 25 };

static void start_timer(void)
{
    REGISTER(0xE000ED88) |= 0xF << 20; /* the floating-point unit */
    REGISTER(0x40000008) = UINT32_MAX;
    REGISTER(0x40000000) = 1;
}

static uint32_t ticks(void)
{
    return ~REGISTER(0x40000004);
}
#endif

static void semihost(int call, const void *argument)
{
    register int r0 __asm__("r0") = call;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

static void print(uint32_t number)
{
    char text[12] = "           ";
    for (char *at = &text[10]; number > 0; number /= 10)
        *at-- = (char)('0' + number % 10);
    semihost(4, text);
}

static uint32_t instructions(uint32_t span)
{
    return span * 125 / 16 / TICKS_IN_A_MICROSECOND;
}

static void start(void)
{
    const uint32_t count = sizeof rows / sizeof *rows;
    uint32_t total = 0, most = 0;
    uint32_t averaged = 0;
#ifdef MODEL_WARMUP
    model_state state;
    model_reset(&state);
#endif
    start_timer();
    const uint32_t before = ticks(), idle = ticks() - before;
    for (uint32_t i = 0; i < count; i++) {
        model_output out;
        const uint32_t begin = ticks();
#ifdef MODEL_WARMUP
        const int is_averaged = model_push(&state, &rows[i], &out) == MODEL_PENDING;
#else
        const int is_averaged = 1;
        model_predict(&rows[i], &out);
#endif
        const uint32_t taken = instructions(ticks() - begin - idle);
        total += is_averaged ? taken : 0;
        averaged += (uint32_t)is_averaged;
        most = taken > most ? taken : most;
    }
    print(averaged > 0 ? total / averaged : 0);
    print(most);
    semihost(0x18, (void *)0x20026);
}

static const struct {
    uint32_t stack;
    void (*reset)(void);
} vectors __attribute__((section(".vectors"), used)) = {0x20004000, start};
