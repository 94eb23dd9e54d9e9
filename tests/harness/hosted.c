/* Lets NAME_main.c run on the board of examples/firmware.  Its standard input is the file rows.csv,
 * which is built in, and its output goes to the serial port. */
#include "board.h"

__asm__(".pushsection .rodata\nrows: .incbin \"rows.csv\"\n.byte 0\n.popsection");
extern const char rows[];

int _read(int file, char *bytes, int size)
{
    static const char *next = rows;
    int count = 0;
    (void)file;
    while (count < size && *next)
        bytes[count++] = *next++;
    return count;
}

int _write(int file, const char *bytes, int size)
{
    (void)file;
    for (int i = 0; i < size; i++)
        board_print((const char[]){bytes[i], 0});
    return size;
}
