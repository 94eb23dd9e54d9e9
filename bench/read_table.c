/* Reads a table into memory several times, and prints the clock's and the processor's seconds of
 * each.  The first includes loading any module. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "data/open.h"

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    for (long left = strtol(arguments[2], NULL, 10); left > 0; left--) {
        Arena *arena = arena_new(NULL);
        Diagnostics *diags = diagnostics_new(arena);
        double start = clock_seconds();
        clock_t used = clock();
        if (!table_read(arena, one_path(arena, arguments[1]), &(TableOptions){0}, diags)) {
            fprintf(stderr, "%s\n", first_error(diags));
            return 1;
        }
        printf("%f %f\n", clock_seconds() - start, (double)(clock() - used) / CLOCKS_PER_SEC);
        arena_free(arena);
    }
    return 0;
}
