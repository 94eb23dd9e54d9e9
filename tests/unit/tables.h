/* For the tests of the table reader: text in, a one-line picture of what was read out. */
#ifndef NETC_TESTS_TABLES_H
#define NETC_TESTS_TABLES_H

#include "unit.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "data/csv/write.h"
#include "data/open.h"
#include "data/table/table.h"

/* A row in a list of cases leaves out what it doesn't need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* The path of a file that lasts as long as `arena`. */
static inline const char *file_of(Arena *arena, const char *bytes, size_t length)
{
    const char *path = scratch_file(arena);
    int file = open(path, O_WRONLY);
    assert_true(file >= 0);
    assert_int_equal(write(file, bytes, length), length);
    close(file);
    return path;
}

/* From settings such as "skip=2 header=false", or NULL. */
static inline TableOptions options_of(Arena *arena, const char *settings)
{
    TableOptions options = {0};
    Diagnostics diags = {.arena = arena};
    for (const char *at = settings; at && *at; at += strspn(at, " ")) {
        const char *value = strchr(at, '=') + 1;
        size_t length = strcspn(value, " ");
        assert_true(table_option_set(arena, &options,
                                     string_copy(arena, at, (size_t)(value - at - 1)),
                                     string_copy(arena, value, length), NO_SPAN, &diags));
        at = value + length;
    }
    return options;
}

/* Every message and its help, without the name of a temporary file. */
static inline const char *messages_of(const Diagnostics *diags)
{
    Text text = {.arena = diags->arena};
    for (size_t i = 0; i < diags->list.count; i++) {
        const Diag *diag = diags->list.items[i];
        text_addf(&text, "%s %s\n", diag->message.text + strcspn(diag->message.text, ": "),
                  diag->help ? diag->help : "");
    }
    return text_string(&text);
}

static inline void add_value(Text *text, double value, bool date, bool time)
{
    char cell[NUMBER_ROOM];
    char *end =
        date || time ? format_date(cell, value, date, time) : format_number(cell, value, 15);
    text_add_bytes(text, cell, (size_t)(end - cell));
}

/* "x=1,,3 colour=<red>,<blue>,<red>".  A column with a problem is "x=!", and the problem reported.
 */
static inline const char *picture_of(const Table *table, Diagnostics *diags)
{
    Text text = {.arena = diags->arena};
    for (size_t i = 0; table && i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        bool sound = table_check_column(table, i, NO_SPAN, diags);
        text_addf(&text, "%s%s=%s", i ? " " : "", column->field.name, sound ? "" : "!");
        for (size_t row = 0; sound && row < table->row_count; row++) {
            text_add(&text, row ? "," : "");
            if (column->field.kind != KIND_CATEGORY)
                add_value(&text, column->numbers[row], column->field.has_date,
                          column->field.has_time);
            else if (column->codes[row] != LEVEL_MISSING)
                text_addf(&text, "<%s>", column->field.levels.names[column->codes[row]]);
        }
    }
    return text_string(&text);
}

static inline void assert_says(const char *messages, const char *piece)
{
    if (!strstr(messages, piece))
        fail_msg("expected \"%s\" in:\n%s", piece, messages);
}

#endif
