/* Reports how a table was read: its form, and each column's type, gaps and values. */
#include <string.h>

#include "data/table/sentinel.h"
#include "tools/report/results.h"
#include "tools/report/sections.h"

enum { LEVELS_SHOWN = 4, LEVELS_IN_JSON = 1000 };
enum { WIDEST_NAME = 40, WIDEST_LEVEL = 24, MISSING_WIDTH = 11 };

/* A model's column has only its field. */
typedef struct {
    const Field *field;
    const char *problem;
    Sentinels sentinels;
    LevelCount *counts; /* the commonest first */
} ColumnSummary;

static int commoner_first(const void *left, const void *right)
{
    const LevelCount *a = left, *b = right;
    return a->rows != b->rows ? (a->rows < b->rows) - (a->rows > b->rows)
                              : strcmp(a->name, b->name);
}

/* A problem is only a warning here: it does no harm until a program uses the column. */
static ColumnSummary column_summary(const Report *report, const Table *table, size_t position)
{
    const Column *column = &table->columns[position];
    const Levels *levels = &column->field.levels;
    ColumnSummary summary = {&column->field, .sentinels = find_sentinels(table, position, NULL),
                             .counts = ARENA_ARRAY(report->arena, LevelCount, levels->count)};
    Diagnostics found = {.arena = report->arena, .spell = report->diags->spell};
    if (!table_check_column(table, position, NO_SPAN, &found)) {
        summary.problem = first_error(&found);
        diag_warning(report->diags, NO_SPAN, "%s", summary.problem)->help =
            found.list.items[0]->help;
    }
    for (int i = 0; i < levels->count; i++)
        summary.counts[i] = (LevelCount){levels->names[i], column->level_rows[i]};
    qsort(summary.counts, levels->count, sizeof *summary.counts, commoner_first);
    return summary;
}

static const char *value_text(Arena *arena, const Field *field, double value)
{
    return field_value_text(arena, field, value, field->whole ? 15 : 7);
}

static const char *separator_name(Arena *arena, char separator)
{
    switch (separator) {
    case '\0':
        return "no separator";
    case ' ':
        return "separated by blanks";
    case '\t':
        return "separated by tabs";
    default:
        return string_format(arena, "separated by `%c`", separator);
    }
}

static void add_form(Text *out, const Table *table)
{
    Arena *arena = out->arena;
    const TableForm *form = &table->form;
    text_addf(out, "%s: %s, %s\n", string_escaped(arena, table->name),
              count_of(arena, table->row_count, "row"),
              count_of(arena, table->column_count, "column"));
    text_add(out, "form: ");
    if (table->files)
        text_addf(out, "%s; the first is ", count_of(arena, table->files->count, "file"));
    if (form->is_parquet) {
        text_add(out, "Parquet\n\n");
        return;
    }
    text_addf(out, "%s%s, decimal %s, ", form->gzip ? "gzip, " : "",
              string_escaped(arena, separator_name(arena, form->separator)),
              form->decimal == ',' ? "comma" : "point");
    text_addf(out, "%s line %zu\n\n", form->header ? "header on" : "no header, data from",
              form->skipped_lines + 1);
}

/* A long name is cut short, between two characters. */
void add_levels(Text *out, const Levels *levels, const LevelCount *counts)
{
    for (int i = 0; i < levels->count && i < LEVELS_SHOWN; i++) {
        const char *name = counts ? counts[i].name : levels->names[i];
        size_t length = strnlen(name, WIDEST_LEVEL);
        while ((name[length] & 0xc0) == 0x80)
            length++;
        text_add(out, i ? ", " : ": ");
        render_escaped(out, name, length);
        text_add(out, name[length] ? "..." : "");
        if (counts)
            text_addf(out, " (%s)", count_text(out->arena, counts[i].rows));
    }
    text_add(out, levels->count > LEVELS_SHOWN ? ", ..." : "");
}

static void add_column(Text *out, const ColumnSummary *column, size_t width)
{
    Arena *arena = out->arena;
    const Field *field = column->field;
    add_padded(out, field->name, width, false);
    text_addf(out, "  %-8s%*s  ", kind_name(field->kind), MISSING_WIDTH,
              count_text(arena, field->missing_count));
    if (column->problem) {
        text_add(out, "unreadable; see the warning");
    } else if (field->kind == KIND_EMPTY) {
        text_add(out, "none");
    } else if (field->kind == KIND_CATEGORY) {
        text_add(out, count_of(arena, (size_t)field->levels.count, "level"));
        add_levels(out, &field->levels, column->counts);
    } else if (field->kind == KIND_PROSE) {
        text_add(out, "free text");
    } else if (field->minimum == field->maximum) {
        text_addf(out, "always %s", value_text(arena, field, field->maximum));
    } else {
        text_addf(out, "%s to %s", value_text(arena, field, field->minimum),
                  value_text(arena, field, field->maximum));
    }
    if (column->sentinels.count) {
        const char *value = sentinels_text(arena, &column->sentinels);
        text_addf(out, "; %s in %s may mean missing: `missing = [%s]`", value,
                  count_of(arena, sentinel_rows(&column->sentinels), "row"), value);
    }
    text_add(out, "\n");
}

static void add_columns(Text *out, const ColumnSummary *columns, size_t count)
{
    size_t width = strlen("column");
    for (size_t i = 0; i < count; i++) {
        size_t name_width = display_width(columns[i].field->name);
        width = name_width > width && name_width <= WIDEST_NAME ? name_width : width;
    }
    text_addf(out, "%-*s  %-8s%*s  values\n", (int)width, "column", "type", MISSING_WIDTH,
              "missing");
    for (size_t i = 0; i < count; i++)
        add_column(out, &columns[i], width);
}

static json_t *value_json(Arena *arena, const Field *field, double value)
{
    return field->kind == KIND_DATE ? json_string(value_text(arena, field, value))
                                    : json_real(value);
}

static json_t *column_json(Arena *arena, const ColumnSummary *column)
{
    const Field *field = column->field;
    json_t *json = json_pack("{ss ss sI}", "name", field->name, "type", kind_name(field->kind),
                             "missing", (json_int_t)field->missing_count);
    if (column->problem) {
        json_put(json, "problem", json_string(string_escaped(arena, column->problem)));
    } else if (field->kind == KIND_CATEGORY && !column->counts) {
        json_put(json, "levels", strings_json(field->levels.names, (size_t)field->levels.count));
    } else if (field->kind == KIND_CATEGORY) {
        json_t *levels = json_object();
        json_put(json, "level_count", json_integer(field->levels.count));
        json_put(json, "levels", levels);
        for (int i = 0; i < field->levels.count && i < LEVELS_IN_JSON; i++)
            json_put(levels, column->counts[i].name, count_json(column->counts[i].rows));
    } else if (field->kind & (KIND_NUMBER | KIND_DATE)) {
        json_put(json, "minimum", value_json(arena, field, field->minimum));
        json_put(json, "maximum", value_json(arena, field, field->maximum));
    }
    json_t *codes = column->sentinels.count ? json_array() : NULL;
    for (int i = 0; i < column->sentinels.count; i++) {
        Sentinel code = column->sentinels.items[i];
        json_array_append_new(
            codes, json_pack("{sf sI}", "value", code.value, "rows", (json_int_t)code.rows));
    }
    if (codes) {
        json_put(json, "sentinel", json_incref(json_array_get(codes, 0)));
        json_put(json, "sentinels", codes);
    }
    return json;
}

static json_t *table_json(Arena *arena, const Table *table, const ColumnSummary *columns)
{
    const TableForm *form = &table->form;
    json_t *list = json_array();
    for (size_t i = 0; i < table->column_count; i++)
        json_push(list, column_json(arena, &columns[i]));
    json_t *how = form->is_parquet ? json_pack("{sb}", "parquet", true)
                                   : json_pack("{ss# ss# sb sI sb}", "separator", &form->separator,
                                               form->separator != '\0', "decimal", &form->decimal,
                                               1, "header", form->header, "skip",
                                               (json_int_t)form->skipped_lines, "gzip", form->gzip);
    if (table->files)
        json_put(how, "files", count_json(table->files->count));
    return json_pack("{sI so so}", "rows", (json_int_t)table->row_count, "form", how, "columns",
                     list);
}

void report_table(const Report *report, const Table *table)
{
    ColumnSummary *columns = ARENA_ARRAY(report->arena, ColumnSummary, table->column_count);
    for (size_t i = 0; i < table->column_count; i++)
        columns[i] = column_summary(report, table, i);
    if (report->text) {
        add_form(report->text, table);
        add_columns(report->text, columns, table->column_count);
    }
    if (report->json)
        report_json(report, table_json(report->arena, table, columns));
}

void add_schema(Text *out, const Schema *schema)
{
    ColumnSummary *columns = ARENA_ARRAY(out->arena, ColumnSummary, schema->count);
    for (int i = 0; i < schema->count; i++)
        columns[i].field = &schema->fields[i];
    add_columns(out, columns, (size_t)schema->count);
}

json_t *schema_json(Arena *arena, const Schema *schema)
{
    json_t *list = json_array();
    for (int i = 0; i < schema->count; i++)
        json_push(list, column_json(arena, &(ColumnSummary){.field = &schema->fields[i]}));
    return list;
}
