/* Runs an ELF image on a simulated Arduino Uno, and copies its serial output to stderr.  It
 * stops after the given number of lines, and fails if those do not come. */
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { HERTZ = 16000000, MOST_SECONDS = 20 };

static void receive(avr_irq_t *irq, uint32_t byte, void *lines_left)
{
    (void)irq;
    if (byte != '\r')
        fputc((int)byte, stderr);
    *(long *)lines_left -= byte == '\n';
}

/* simavr 1.6 takes some ADIW and SBIW instructions for two words, and so skips one word too many.
 */
static int step(avr_t *avr)
{
    const uint8_t *at = avr->flash + avr->pc;
    avr_flashaddr_t after_skip = avr->pc + 4;
    bool skips = (at[1] & 0xfc) == 0xfc || (at[1] & 0xfc) == 0x10 || (at[1] & 0xfd) == 0x99;
    int state = avr_run(avr);
    if (skips && (at[3] & 0xfe) == 0x96 && avr->pc == after_skip + 2)
        avr->pc = after_skip;
    return state;
}

int main(int argc, char **argv)
{
    static elf_firmware_t image;
    avr_t *avr = avr_make_mcu_by_name("atmega328p");
    if (argc != 3 || !avr || elf_read_firmware(argv[1], &image) != 0)
        return 2;
    long lines_left = strtol(argv[2], NULL, 10);
    image.frequency = HERTZ;
    avr_init(avr);
    avr_load_firmware(avr, &image);
    uint32_t no_flags = 0; /* or it would print too, and sleep while the program polls */
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                            receive, &lines_left);
    int state = cpu_Running;
    while (lines_left > 0 && state != cpu_Done && state != cpu_Crashed &&
           avr->cycle < (avr_cycle_count_t)HERTZ * MOST_SECONDS)
        state = step(avr);
    return lines_left > 0;
}
