/* netc inspect: a table in, an account of how it was read out. */
#include <stdlib.h>

#include "base/render.h"
#include "cli/inspect.h"
#include "cli/summary.h"
#include "data/csv/read.h"
#include "data/csv/write.h"
#include "data/table/sentinel.h"

enum { LEVELS_IN_JSON = 1000, WIDEST_LEVEL = 24, MISSING_WIDTH = 11 };

typedef struct {
    const char *name;
    size_t rows;
} LevelCount;

/* What is said of a column, beyond the facts that it holds. */
typedef struct {
    const Column *column;
    const Diag *problem;
    Sentinel sentinel;
    LevelCount *levels; /* the commonest first */
} Finding;

static int commoner_first(const void *left, const void *right)
{
    const LevelCount *a = left, *b = right;
    return a->rows != b->rows ? (a->rows < b->rows) - (a->rows > b->rows)
                              : strcmp(a->name, b->name);
}

/* A problem is only a warning here: it does no harm until a program uses the column. */
static Finding examine(Invocation *invocation, const Table *table, size_t position)
{
    const Column *column = &table->columns[position];
    Finding finding = {column, .sentinel = find_sentinel(table, position)};
    Diagnostics found = {.arena = invocation->arena, .spell = invocation->diags->spell};
    if (!table_check_column(table, position, NO_SPAN, &found)) {
        finding.problem = found.list.items[0];
        diag_warning(invocation->diags, NO_SPAN, "%s", finding.problem->message.text)->help =
            finding.problem->help;
    }
    finding.levels = ARENA_ARRAY(invocation->arena, LevelCount, column->field.levels.count);
    for (int i = 0; i < column->field.levels.count; i++)
        finding.levels[i] = (LevelCount){column->field.levels.names[i], column->level_rows[i]};
    qsort(finding.levels, column->field.levels.count, sizeof *finding.levels, commoner_first);
    return finding;
}

static const char *value_text(Arena *arena, const Column *column, double value)
{
    char text[NUMBER_ROOM];
    char *end = column->field.kind == KIND_DATE
                    ? format_date(text, value, column->field.has_date, column->field.has_time)
                    : format_number(text, value, column->field.whole ? 15 : 7);
    return string_copy(arena, text, (size_t)(end - text));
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
    text_addf(out, "form: %s%s, decimal %s, ", form->gzip ? "gzip, " : "",
              string_escaped(arena, separator_name(arena, form->separator)),
              form->decimal == ',' ? "comma" : "point");
    text_addf(out, "%s line %zu\n\n", form->header ? "header on" : "no header, data from",
              form->skipped_lines + 1);
}

void add_level_name(Text *out, const char *name)
{
    size_t length = strnlen(name, WIDEST_LEVEL);
    while ((name[length] & 0xc0) == 0x80)
        length++;
    render_escaped(out, name, length);
    text_add(out, name[length] ? "..." : "");
}

static void add_levels(Text *out, const Finding *finding)
{
    size_t count = finding->column->field.levels.count;
    text_add(out, count_of(out->arena, count, "level"));
    for (size_t i = 0; i < count && i < LEVELS_SHOWN; i++) {
        text_add(out, i ? ", " : ": ");
        add_level_name(out, finding->levels[i].name);
        text_addf(out, " (%s)", count_text(out->arena, finding->levels[i].rows));
    }
    text_add(out, count > LEVELS_SHOWN ? ", ..." : "");
}

void add_range(Text *out, const Column *column)
{
    if (column->field.minimum == column->field.maximum)
        text_add(out, "always ");
    else
        text_addf(out, "%s to ", value_text(out->arena, column, column->field.minimum));
    text_add(out, value_text(out->arena, column, column->field.maximum));
}

static void add_values(Text *out, const Finding *finding)
{
    Arena *arena = out->arena;
    const Column *column = finding->column;
    if (column->problem)
        text_add(out, "unreadable; see the warning");
    else if (column->field.kind == KIND_EMPTY)
        text_add(out, "none");
    else if (column->field.kind == KIND_CATEGORY)
        add_levels(out, finding);
    else
        add_range(out, column);
    if (finding->sentinel.rows) {
        const char *value = value_text(arena, column, finding->sentinel.value);
        text_addf(out, "; %s in %s may mean missing: `missing = [%s]`", value,
                  count_of(arena, finding->sentinel.rows, "row"), value);
    }
}

size_t add_columns_heading(Text *out, const Column *columns, size_t count)
{
    size_t width = strlen("column");
    for (size_t i = 0; i < count; i++) {
        size_t name_width = display_width(columns[i].field.name);
        width = name_width > width && name_width <= WIDEST_NAME ? name_width : width;
    }
    text_addf(out, "%-*s  %-8s%*s  values\n", (int)width, "column", "type", MISSING_WIDTH,
              "missing");
    return width;
}

void add_column_start(Text *out, const Column *column, size_t width)
{
    add_padded(out, column->field.name, width, false);
    text_addf(out, "  %-8s%*s  ", kind_name(column->field.kind), MISSING_WIDTH,
              count_text(out->arena, column->field.missing_count));
}

static void add_table(Text *out, const Table *table, const Finding *findings)
{
    add_form(out, table);
    size_t width = add_columns_heading(out, table->columns, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        add_column_start(out, &table->columns[i], width);
        add_values(out, &findings[i]);
        text_add(out, "\n");
    }
}

json_t *value_json(Arena *arena, const Column *column, double value)
{
    return column->field.kind == KIND_DATE ? json_string(value_text(arena, column, value))
                                           : json_real(value);
}

static void fill_column_json(Arena *arena, json_t *json, const Finding *finding)
{
    const Column *column = finding->column;
    json_put(json, "name", json_string(column->field.name));
    json_put(json, "type", json_string(kind_name(column->field.kind)));
    json_put(json, "missing", json_integer((json_int_t)column->field.missing_count));
    if (finding->problem) {
        json_put(json, "problem",
                 json_string(string_escaped(arena, finding->problem->message.text)));
    } else if (column->field.kind == KIND_CATEGORY) {
        json_t *levels = json_object();
        json_put(json, "level_count", json_integer((json_int_t)column->field.levels.count));
        json_put(json, "levels", levels);
        for (int i = 0; i < column->field.levels.count && i < LEVELS_IN_JSON; i++)
            json_put(levels, finding->levels[i].name,
                     json_integer((json_int_t)finding->levels[i].rows));
    } else if (column->field.kind != KIND_EMPTY) {
        json_put(json, "minimum", value_json(arena, column, column->field.minimum));
        json_put(json, "maximum", value_json(arena, column, column->field.maximum));
    }
    if (finding->sentinel.rows)
        json_put(json, "sentinel",
                 json_pack("{s:f, s:I}", "value", finding->sentinel.value, "rows",
                           (json_int_t)finding->sentinel.rows));
}

static json_t *table_json(Arena *arena, const Table *table, const Finding *findings)
{
    const TableForm *form = &table->form;
    json_t *json = json_object(), *columns = json_array();
    json_put(json, "rows", json_integer((json_int_t)table->row_count));
    json_put(json, "form",
             json_pack("{s:s#, s:s#, s:b, s:I, s:b}", "separator", &form->separator,
                       form->separator != '\0', "decimal", &form->decimal, 1, "header",
                       form->header, "skip", (json_int_t)form->skipped_lines, "gzip", form->gzip));
    json_put(json, "columns", columns);
    for (size_t i = 0; i < table->column_count; i++) {
        json_t *column = json_object();
        json_push(columns, column);
        fill_column_json(arena, column, &findings[i]);
    }
    return json;
}

static Status inspect_table(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    const Table *table =
        csv_read(arena, invocation->operands[0], &invocation->table_options, invocation->diags);
    if (!table)
        return STATUS_FAILED;
    Finding *findings = ARENA_ARRAY(arena, Finding, table->column_count);
    for (size_t i = 0; i < table->column_count; i++)
        findings[i] = examine(invocation, table, i);

    show_diagnostics(invocation);
    Text out = {.arena = arena};
    if (invocation->json)
        print_json(&out, table_json(arena, table, findings));
    else
        add_table(&out, table, findings);
    fputs(text_string(&out), stdout);
    return STATUS_OK;
}

static Status inspect(Invocation *invocation)
{
    return looks_like_model(invocation->operands[0]) ? inspect_model(invocation)
                                                     : inspect_table(invocation);
}

const Command inspect_command = {
    "inspect",           "FILE",  "Show how a table is read, or what a saved model holds.",
    "threads json data", inspect,
};
