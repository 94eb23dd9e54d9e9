/* Seeded properties of reading and writing tables, against the C library and against themselves. */
#include "tables.h"

#include <stdio.h>

#include "base/random.h"
#include "data/open.h"
#include "data/table/value.h"

#define PICK(random, items) (items)[random_below(random, COUNT_OF(items))]

static void check_number(const char *text)
{
    CellValue value;
    double expected = strtod(text, NULL);
    if (!parse_number(cell_text(text), DECIMAL_POINT, &value) || value.number != expected)
        fail_msg("%s was read as %.17g", text, value.number);
}

static void numbers_are_rounded_correctly(void **state)
{
    (void)state;
    static const char *const hard[] = {
        "9007199254740993",
        "9007199254740992.5",
        "4503599627370497.5",
        "1e23",
        "4.9e-324",
        "2.2250738585072011e-308",
        "1.7976931348623157e308",
        "18446744073709551616",
        "0.00000000000000000000000000123",
        "9007199254740993.00000000000000000000001",
        "9999999999999999999e279",
        "9999999999999999999e289",
    };
    for (size_t i = 0; i < COUNT_OF(hard); i++)
        check_number(hard[i]);
    Random random = random_stream(1, "numbers");
    for (int i = 0; i < 200000; i++) {
        char text[48], *at = text;
        uint32_t count = 1 + random_below(&random, 22), point = random_below(&random, count + 2);
        *at = '-';
        at += i % 2;
        for (uint32_t digit = 0; digit < count; digit++) {
            *at = '.';
            at += digit == point;
            *at++ = (char)('0' + random_below(&random, 10));
        }
        *at = '\0';
        if (i % 3 == 0)
            snprintf(at, 16, "e%d", (int)random_below(&random, 80) - 40);
        check_number(text);
    }
}

static void numbers_are_written_as_printf_writes_them(void **state)
{
    (void)state;
    Random random = random_stream(1, "formats");
    for (int i = 0; i < 200000; i++) {
        int digits = 1 + (int)random_below(&random, 17);
        double size = i % 2 ? random_normal(&random) : random_below(&random, 2001) / 2.0;
        int reach = i % 50 ? 12 : 320;
        double value = size * pow(10, (int)random_below(&random, 2 * reach) - reach);
        char actual[NUMBER_ROOM], expected[NUMBER_ROOM];
        *format_number(actual, value, digits) = '\0';
        snprintf(expected, sizeof expected, "%.*g", digits, value);
        assert_string_equal(actual, isnan(value) ? "" : expected);
    }
}

static void dates_agree_with_the_c_library(void **state)
{
    (void)state;
    Random random = random_stream(1, "dates");
    for (int i = 0; i < 20000; i++) {
        double days = ((double)random_below(&random, UINT32_MAX) * 9 - 2e10) / 86400;
        char text[NUMBER_ROOM];
        CellValue value;
        assert_true(
            parse_date(cell_text_between(text, format_date(text, days, true, true)), 0, &value));
        assert_true(value.number == days);
    }
}

static void text_cannot_run_as_a_formula(void **state)
{
    (void)state;
    static const char *const cells[][3] = {
        {"=1+2", "'=1+2", "=1+2"},
        {"@x", "'@x", "@x"},
        {"-x", "'-x", "-x"},
        {"-5", "-5", "-5"},
        {"\033[2J\177", "\\x1b[2J\\x7f", "\033[2J\177"},
        {"\302\233m\302\260", "\\x9bm\302\260", "\302\233m\302\260"},
        {" +A1", "\"' +A1\"", "\" +A1\""},
        {"a\"b", "\"a\"\"b\"", "\"a\"\"b\""},
        {"a;=b", "\"a;=b\"", "\"a;=b\""},
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        for (int verbatim = 0; verbatim < 2; verbatim++) {
            char text[32];
            *csv_put_text(text, cells[i][0], strlen(cells[i][0]), verbatim) = '\0';
            assert_string_equal(text, cells[i][1 + verbatim]);
        }
}

/* A table whose contents are known, in a form drawn at random. */
typedef struct {
    Text file;
    size_t row_count;
    double *numbers;
    const char **labels;
    size_t *lines;
} Made;

static Made make_table(Arena *arena, Random *random, size_t row_count)
{
    static const char *const labels[] = {"red",   "a,b",           "x;y",           "two\nlines",
                                         "\"q\"", "\u00e9t\u00e9", "p\n\n\"\",r\ns"};
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    static const char separators[] = {',', ';', '\t', '|'};
    Made made = {{.arena = arena},
                 row_count,
                 ARENA_ARRAY(arena, double, row_count),
                 ARENA_ARRAY(arena, const char *, row_count),
                 ARENA_ARRAY(arena, size_t, row_count)};
    char separator = PICK(random, separators);
    const char *line_end = PICK(random, line_ends);
    bool comma = separator == ';' && random_below(random, 2);
    size_t line = 2;
    text_addf(&made.file, "x%ck%s", separator, line_end);
    for (size_t row = 0; row < row_count; row++) {
        for (; random_below(random, 10) == 0; line++)
            text_add(&made.file, line_end);

        /* Only the last row settles the decimal mark. */
        int thousandths = row + 1 == row_count ? 500 : 1000 + (int)random_below(random, 99000);
        made.numbers[row] = thousandths / 1000.0;
        text_addf(&made.file, "%d%c%03d%c\"", thousandths / 1000, comma ? ',' : '.',
                  thousandths % 1000, separator);
        made.lines[row] = line++;
        for (const char *at = made.labels[row] = PICK(random, labels); *at; at++) {
            text_addf(&made.file, *at == '"' ? "\"%c" : "%c", *at);
            line += *at == '\n';
        }
        text_addf(&made.file, "\"%s", line_end);
    }
    return made;
}

static void check_table(const Made *made, const Table *table)
{
    assert_non_null(table);
    assert_int_equal(table->row_count, made->row_count);
    const Column *x = &table->columns[0], *k = &table->columns[1];
    assert_null(x->problem);
    for (size_t row = 0; row < made->row_count; row++) {
        assert_true(x->numbers[row] == made->numbers[row]);
        assert_string_equal(k->field.levels.names[k->codes[row]], made->labels[row]);
        assert_int_equal(table_line(table, row), made->lines[row]);
    }
}

static void check_stream(const Made *made, const char *path, const TableOptions *options,
                         Diagnostics *diags)
{
    static const Field wanted = {"k", .kind = KIND_TEXT};
    RowSource *source = source_open(diags->arena, one_path(diags->arena, path),
                                    &(Schema){&wanted, .count = 1}, options, diags);
    assert_non_null(source);
    size_t row = 0;
    for (const Batch *batch = &source->batch; source_next(source, SIZE_MAX);) {
        assert_true(source->count <= made->row_count);
        for (size_t i = 0; i < batch->row_count; i++, row++) {
            assert_true(cell_text_equal(batch->columns[0].texts[i], cell_text(made->labels[row])));
            assert_int_equal(batch->lines[i], made->lines[row]);
        }
    }
    assert_false(source->failed);
    assert_int_equal(row, made->row_count);
}

static void any_block_size_and_thread_count_gives_the_table(void **state)
{
    static const size_t block_sizes[] = {1, 3, 17, 100, 0};
    Random random = random_stream(1, "tables");
    for (int i = 0; i < 200; i++) {
        Diagnostics diags = {.arena = arena_new(*state)};
        bool large = i % 50 == 0;
        Made made = make_table(diags.arena, &random, large ? 60000 : 1 + random_below(&random, 80));
        const char *path = file_of(diags.arena, made.file.bytes, made.file.length);
        TableOptions options = {.block_size = large ? 20000 : PICK(&random, block_sizes),
                                .threads = large ? 3 : 1};
        check_table(&made, table_read(diags.arena, one_path(diags.arena, path), &options, &diags));
        check_stream(&made, path, &options, &diags);
        arena_free(diags.arena);
    }
}

static const char *outcome_of(Arena *arena, const char *path, size_t block_size)
{
    Diagnostics diags = {.arena = arena};
    TableOptions options = {.block_size = block_size, .threads = 1};
    const char *picture =
        picture_of(table_read(arena, one_path(arena, path), &options, &diags), &diags);
    return string_format(arena, "%s\n%s", picture, messages_of(&diags));
}

static void messy_files_end_alike_at_any_block_size(void **state)
{
    static const char *const cells[] = {"1",        "22",    "3.5",   "1.234",  "4,5",     "1,234",
                                        "",         "NA",    "w",     "W",      "\"",      "\"q\"",
                                        "\"a\nb\"", " ",     "#",     "3/4/21", "4/13/21", "5%",
                                        "1e999",    "Total", "\u00e9"};
    static const char *const joints[] = {"\r", "\r\n", "\n\n", "", ";;", "\n"};
    Random random = random_stream(1, "mess");
    for (int i = 0; i < 1500; i++) {
        Arena *arena = arena_new(*state);
        Text file = {.arena = arena};
        uint32_t width = 1 + random_below(&random, 3),
                 count = width * (1 + random_below(&random, 30));
        uint32_t usual = random_below(&random, COUNT_OF(cells));
        text_add(&file, &"a;b;c\n"[6 - 2 * width]);
        for (uint32_t cell = 1; cell <= count; cell++) {
            text_add(&file, random_below(&random, 6)
                                ? cells[(usual + cell % width) % COUNT_OF(cells)]
                                : PICK(&random, cells));
            text_add(&file, random_below(&random, 60) == 0 ? PICK(&random, joints)
                            : cell % width                 ? ";"
                                                           : "\n");
        }
        const char *path = file_of(arena, file.bytes, file.length);
        const char *whole = outcome_of(arena, path, 0),
                   *parted = outcome_of(arena, path, 1 + random_below(&random, 9));
        if (strcmp(whole, parted) != 0)
            fail_msg("%s\ngave\n%s\nand\n%s", text_string(&file), whole, parted);
        arena_free(arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_rounded_correctly),
        cmocka_unit_test(numbers_are_written_as_printf_writes_them),
        cmocka_unit_test(dates_agree_with_the_c_library),
        cmocka_unit_test(text_cannot_run_as_a_formula),
        ARENA_TEST(any_block_size_and_thread_count_gives_the_table),
        ARENA_TEST(messy_files_end_alike_at_any_block_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
