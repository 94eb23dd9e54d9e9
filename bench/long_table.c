/* Writes a narrow table of as many rows as its argument says: four numbers, a category, a target.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Writes a whole number and a separator, far faster than `printf`. */
static char *put(char *out, long number, char separator)
{
    char digits[24];
    int count = 0;
    do
        digits[count++] = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    while (count > 0)
        *out++ = digits[--count];
    *out++ = separator;
    return out;
}

int main(int count, char **arguments)
{
    if (count != 2)
        return 2;
    unsigned short state[3] = {1, 2, 3};
    puts("a,b,c,d,kind,y");
    for (long left = strtol(arguments[1], NULL, 10); left > 0; left--) {
        double a = erand48(state), b = erand48(state), c = erand48(state), d = erand48(state);
        long kind = nrand48(state) % 8;
        double y = 1 + sin(6 * a) + 2 * b * c + (double)(kind % 3) * d + erand48(state) / 2;
        char line[128], *end = put(line, (long)(1e4 * a), ',');
        end = put(end, (long)(1e3 * b), ',');
        end = put(end, (long)(50 * c), ',');
        end = put(end, (long)(1e4 * d), ',');
        *end++ = (char)('p' + kind);
        *end++ = ',';
        end = put(end, (long)(1e3 * y), '\n');
        fwrite(line, 1, (size_t)(end - line), stdout);
    }
    return fflush(stdout) != 0;
}
