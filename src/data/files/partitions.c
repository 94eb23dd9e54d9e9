#include "data/files/partitions.h"

#include <stdlib.h>

#include "data/table/arrays.h"

/* With each %XX as its byte.  Text that would then be no UTF-8 keeps its escapes. */
static const char *unescaped(Arena *arena, const char *begin, const char *end)
{
    static const char hex[] = "0123456789abcdefABCDEF";
    Text plain = {.arena = arena}, ascii = {.arena = arena};
    for (const char *at = begin; at < end; at++) {
        char byte = *at;
        if (byte == '%' && end - at > 2 && strspn(at + 1, hex) >= 2) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        text_add_bytes(&plain, byte ? &byte : " ", 1);
        if ((signed char)byte > 0)
            text_add_bytes(&ascii, &byte, 1);
        else
            text_addf(&ascii, "%%%02X", (unsigned char)byte);
    }
    return text_string(is_utf8(text_string(&plain)) ? &plain : &ascii);
}

Partitions partitions_of(Arena *arena, const char *path)
{
    Partitions it = {0};
    for (const char *end; (end = strchr(path, '/')); path = end + 1) {
        const char *sign = memchr(path, '=', (size_t)(end - path));
        if (!sign || sign == path)
            continue;
        const char *key = name_tidy(arena, unescaped(arena, path, sign));
        const char *value = unescaped(arena, sign + 1, end);
        size_t at = 0;
        while (at < it.keys.count && strcmp(it.keys.items[at], key) != 0)
            at++;
        if (at == it.keys.count) {
            LIST_PUSH(arena, it.keys, key);
            LIST_PUSH(arena, it.values, "");
        }
        it.values.items[at] = strcmp(value, "__HIVE_DEFAULT_PARTITION__") == 0 ? "" : value;
    }
    return it;
}

/* The cell is parsed once, and what that adds to the counts stands for every row. */
static void take_value(CellText text, size_t count, size_t line, Gatherer *gatherer,
                       const Markers *markers)
{
    CellCounts *tally = &gatherer->tally, before = *tally;
    double value = gather_text(gatherer, markers, text, line);
    for (size_t i = 0; i < CELL_KIND_COUNT; i++)
        tally->counts[i] += (tally->counts[i] - before.counts[i]) * (count - 1);
    for (size_t i = 0; i < MARKER_PLACES; i++)
        tally->missing[i] += (tally->missing[i] - before.missing[i]) * (count - 1);
    tally->minimum = fmin(tally->minimum, value);
    tally->maximum = fmax(tally->maximum, value);
    double *out = (double *)gatherer->out->bytes + gatherer->row_count;
    for (size_t row = 0; row < count; row++)
        out[row] = value;
}

void take_constant(const char *cell, size_t count, size_t line, Gatherer *gatherer,
                   const Markers *markers)
{
    CellText text = cell_text(cell);
    if (gatherer->mode == GATHER_VALUES) {
        take_value(cell_text_trim(text), count, line, gatherer, markers);
    } else if (gatherer->mode == GATHER_TEXTS) {
        for (size_t row = 0; row < count; row++)
            ((CellText *)gatherer->out->bytes)[gatherer->row_count + row] = text;
    } else if (!gatherer->overflowed) {
        int32_t code = gather_code(gatherer, cell_text_trim(text));
        for (size_t row = 0; row < count; row++)
            ((int32_t *)gatherer->out->bytes)[gatherer->row_count + row] = code;
    }
}
