#include "lsp/document.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "data/open.h"
#include "language/syntax/literal.h"
#include "language/syntax/parse.h"
#include "language/syntax/print.h"
#include "language/syntax/tokens.h"
#include "pipeline/advice/advice.h"
#include "pipeline/driver/driver.h"

/* The editor waits while a table is read. */
enum { MAX_TABLE_MEGABYTES = 128, MOST_CELLS_ADVISED = 1 << 20, LEVELS_SHOWN = 8 };

/* NULL unless it is a local file, which RFC 8089 lets a client write in three ways. */
static const char *path_of_uri(Arena *arena, const char *uri)
{
    static const char *const starts[] = {"file:///", "file://localhost/", "file:/"};
    const char *start = NULL;
    for (size_t i = 0; !start && i < COUNT_OF(starts); i++)
        if (strncasecmp(uri, starts[i], strlen(starts[i])) == 0)
            start = uri + strlen(starts[i]) - 1;
    if (!start || start[1] == '/') /* the second is another host */
        return NULL;
    Text path = {.arena = arena};
    for (const char *at = start; *at; at++) {
        char byte = *at;
        if (byte == '%' && strspn(at + 1, "0123456789abcdefABCDEF") >= 2) {
            byte = (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
            at += 2;
        }
        text_add_bytes(&path, &byte, 1);
    }
    return text_string(&path);
}

Document *document_new(Arena *parent, const char *uri)
{
    Arena *arena = arena_new(parent);
    Document *document = ARENA_NEW(arena, Document);
    *document = (Document){
        .arena = arena, .uri = string_duplicate(arena, uri), .path = path_of_uri(arena, uri)};
    return document;
}

void document_set_text(Document *document, const char *text, size_t length)
{
    arena_free(document->text_arena);
    document->text_arena = arena_new(document->arena);
    document->source = (Source){document->path ? base_name(document->path) : "the program",
                                string_copy(document->text_arena, text, length), length};
}

bool document_is_text(const Document *document)
{
    const Source *source = &document->source;
    return source->length <= SYNTAX_MAX_BYTES && strlen(source->text) == source->length;
}

/* The PATH in the first comment that reads `# table: PATH`. */
static Span named_table(Arena *arena, const Source *source)
{
    Syntax syntax = {0};
    scan_source(arena, arena, source, &syntax);
    const char *text = source->text;
    for (size_t i = 0; i < syntax.comments.count; i++) {
        Span span = syntax.comments.items[i];
        span.begin += strspn(text + span.begin, "# \t");
        if (!starts_with(text + span.begin, "table:"))
            continue;
        span.begin += strlen("table:");
        span.begin += strspn(text + span.begin, " \t");
        while (span.end > span.begin && (text[span.end - 1] == ' ' || text[span.end - 1] == '\t'))
            span.end--;
        return span;
    }
    return NO_SPAN;
}

/* The table that the program names, or else the one that is named like it.  NULL for none. */
static const char *table_path(Arena *arena, const Document *document, Span named)
{
    const char *name =
        named.source ? string_copy(arena, named.source->text + named.begin, named.end - named.begin)
                     : NULL;
    if (name && *name == '/')
        return name;
    const char *path = document->path;
    if (!path)
        return NULL;
    const char *base = document->source.name;
    if (name)
        return string_format(arena, "%.*s%s", (int)(base - path), path, name);
    const char *point = strrchr(base, '.');
    return point ? string_format(arena, "%.*s.csv", (int)(point - path), path) : NULL;
}

static const char *column_doc(Arena *arena, const Table *table, const Column *column)
{
    const Field *field = &column->field;
    Text doc = {.arena = arena};
    text_addf(&doc, "%zu of %zu rows are missing.", field->missing_count, table->row_count);
    if (column->problem)
        return text_string(&doc);
    if (field->kind == KIND_NUMBER) {
        text_addf(&doc, " From %s to %s.", number_literal(arena, field->minimum),
                  number_literal(arena, field->maximum));
    } else if (field->kind == KIND_CATEGORY) {
        /* As code, which is indented, a level is never taken for Markdown. */
        text_addf(&doc, " Levels: %d.\n\n    ", field->levels.count);
        for (int i = 0; i < field->levels.count && i < LEVELS_SHOWN; i++) {
            text_add(&doc, i ? ", " : "");
            literal_quote(&doc, field->levels.names[i], '"');
        }
        text_add(&doc, field->levels.count > LEVELS_SHOWN ? ", ..." : "");
    }
    return text_string(&doc);
}

static void list_columns(Document *document)
{
    Arena *arena = document->table_arena;
    const Table *table = document->table;
    for (const Column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        Text synopsis = {.arena = arena};
        print_name(&synopsis, column->field.name);
        text_addf(&synopsis, "  # %s", kind_name(column->field.kind));
        LIST_PUSH(arena, document->columns,
                  (Word){WORD_COLUMN, column->field.name, text_string(&synopsis),
                         .doc = column_doc(arena, table, column)});
    }
}

static void forget_table(Document *document)
{
    arena_free(document->table_arena);
    document->table_arena = NULL;
    document->table = NULL;
    document->table_fault = document->file_stamp = document->options_stamp = NULL;
    document->columns = (Words){0};
}

static const char *options_stamp(Arena *arena, const Program *program)
{
    Text stamp = {.arena = arena};
    for (size_t i = 0; program && i < program->data.count; i++)
        text_addf(&stamp, "%s=%s\n", program->data.items[i].name, program->data.items[i].value);
    return text_string(&stamp);
}

/* While the program has errors, the table stays as it was last read. */
static void read_table(Document *document, Arena *scratch, const char *path,
                       const struct stat *status, const Program *program)
{
    const char *stamp = string_format(scratch, "%s %jd %jd.%ld", path, (intmax_t)status->st_size,
                                      (intmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
    if (document->file_stamp && strcmp(stamp, document->file_stamp) == 0 &&
        (!program || strcmp(options_stamp(scratch, program), document->options_stamp) == 0))
        return;

    forget_table(document);
    Arena *arena = document->table_arena = arena_new(document->arena);
    document->file_stamp = string_duplicate(arena, stamp);
    document->options_stamp = options_stamp(arena, program);

    /* The table keeps its options, so they must live as long as it does. */
    Diagnostics diags = {.arena = arena};
    TableOptions *options = ARENA_NEW(arena, TableOptions);
    for (size_t i = 0; program && i < program->data.count; i++)
        table_option_set(arena, options, program->data.items[i].name, program->data.items[i].value,
                         NO_SPAN, &diags);
    document->table = table_read(arena, one_path(arena, path), options, &diags);
    if (document->table)
        list_columns(document);
    else
        document->table_fault = first_error(&diags);
}

static void refresh_table(Document *document, const Program *program, Diagnostics *diags)
{
    Span named = named_table(diags->arena, &document->source);
    const char *path = table_path(diags->arena, document, named);
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        forget_table(document);
        if (path && named.source)
            diag_warning(diags, named, "there is no file %s", path);
    } else if (status.st_size > (off_t)MAX_TABLE_MEGABYTES << 20) {
        forget_table(document);
        diag_help(diag_inform(diags, named,
                              "%s is over %d MiB, so its columns are not checked here", path,
                              MAX_TABLE_MEGABYTES),
                  "name a file with some of its rows in a comment: `# table: sample.csv`");
    } else {
        read_table(document, diags->arena, path, &status, program);
        if (document->table_fault)
            diag_warning(diags, named, "%s", document->table_fault);
    }
}

static size_t count_problems(const Table *table)
{
    size_t count = 0;
    for (size_t i = 0; i < table->column_count; i++)
        count += table->columns[i].problem != NULL;
    return count;
}

static bool fits_slowly(const Lines *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        for (size_t k = 0; k < lines->items[i].stages.count; k++) {
            const Call *call = lines->items[i].stages.items[k];
            const Stage *stage = stage_of(call);
            if (stage->traits & TRAIT_MIXES || (stage->fits_slowly && stage->fits_slowly(call)))
                return true;
        }
    }
    return false;
}

/* Advice on a table needs the preprocessing fitted, at every keystroke.  So it is left to `netc
 * check` if the table is large, if a stage fits slowly, or if fitting fails. */
static void check_with_table(const Program *program, Table *table, Diagnostics *diags)
{
    Arena *arena = diags->arena;
    RunResult run = {
        .request = {program, .table = table, .engine = SMALL_JOB, .shapes_only = true}};
    if (!experiment_open(arena, &run.request, &run.experiment, diags))
        return;
    const BoundProgram *bound = run.experiment.bound;
    if (!fits_slowly(&bound->program.inputs) &&
        table->row_count * (size_t)bound->columns.count <= MOST_CELLS_ADVISED &&
        run_fit(arena, &run, diagnostics_new(arena)))
        advise_before_training(
            arena, (AdviceInput){run.model, run.experiment.data, .split = run.experiment.split},
            diags);
    else
        advise_on_program(arena, program, diags);
}

void document_check(Document *document, Diagnostics *diags)
{
    const Program *program = resolve(diags->arena, &document->source, NULL, diags);
    if (document_is_text(document))
        refresh_table(document, program, diags);
    if (program && !document->table)
        advise_on_program(diags->arena, program, diags);
    if (!program || !document->table)
        return;

    /* Binding may read faulty numbers again as text, which the next version must not inherit. */
    size_t problems = count_problems(document->table);
    check_with_table(program, document->table, diags);
    if (count_problems(document->table) != problems)
        document->options_stamp = "changed";
}
