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

void line_map_add(LineMap *map, const size_t *lines, size_t count)
{
    /* With a row on every line, the first three leave a run that the rest continue. */
    size_t looked_at = count > 3 && lines[count - 1] - lines[0] == count - 1 ? 3 : count;
    for (size_t row = 0; row < looked_at; row++)
        add_row(map, lines[row]);
    map->row_count += count - looked_at;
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
