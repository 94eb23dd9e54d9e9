#include "data/gather/line_map.h"

typedef struct {
    size_t row, line, step;
} Run;

static size_t line_in_run(const Run *run, size_t row)
{
    return run->line + (row - run->row) * run->step;
}

static void add_row(LineMap *map, size_t line)
{
    size_t row = map->row_count++;
    if (map->run_count) {
        Run *run = (Run *)map->runs->bytes + map->run_count - 1;
        if (row == run->row + 1)
            run->step = line - run->line;
        if (line == line_in_run(run, row))
            return;
    }
    Run *runs = buffer_reserve(map->runs, (map->run_count + 1) * sizeof *runs);
    runs[map->run_count++] = (Run){row, line, 1};
}

/* The first three leave a run that the rest continue. */
void line_map_add_run(LineMap *map, size_t first_line, size_t count)
{
    size_t row = 0;
    for (; row < count && row < 3; row++)
        add_row(map, first_line + row);
    map->row_count += count - row;
}

void line_map_add(LineMap *map, const size_t *lines, size_t count)
{
    if (count > 0 && lines[count - 1] - lines[0] == count - 1)
        line_map_add_run(map, lines[0], count);
    else
        for (size_t row = 0; row < count; row++)
            add_row(map, lines[row]);
}

size_t line_map_find(const LineMap *map, size_t row)
{
    const Run *runs = map->runs->bytes;
    size_t low = 0, high = map->run_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (runs[middle].row <= row)
            low = middle;
        else
            high = middle;
    }
    return line_in_run(&runs[low], row);
}
