/* A stream finds the wanted columns in a file of any form, whatever the training file's was. */
#include "tables.h"

#include "data/open.h"
#include "data/table/array_source.h"

typedef struct {
    const char *file;
    const char *picture; /* the rows, each as "line:cell,cell" */
    const char *message;
    const char *trained, *stated;
} Case;

static const char *const colours[] = {"blue", "red", "1"};
static const Field number_and_colour[] = {
    {.name = "x", .kind = KIND_NUMBER},
    {.name = "Hue", .kind = KIND_CATEGORY, .levels = {COUNT_OF(colours), colours}},
};

static void add_cell(Text *text, const Field *wanted, const Cells *column, size_t row)
{
    if (column->texts)
        text_add_bytes(text, column->texts[row].bytes, column->texts[row].length);
    else if (column->numbers)
        add_value(text, column->numbers[row], wanted->kind == KIND_DATE, false);
    else if (column->codes[row] != LEVEL_MISSING)
        text_add(text, column->codes[row] == LEVEL_UNSEEN
                           ? "?"
                           : wanted->levels.names[column->codes[row]]);
}

static const char *picture_of_stream(const char *file, const Schema *schema,
                                     const TableOptions *options, Diagnostics *diags)
{
    Arena *arena = diags->arena;
    RowSource *source = source_open(arena, one_path(arena, file_of(arena, file, strlen(file))),
                                    schema, options, diags);
    Text text = {.arena = arena};
    while (source && source_next(source, 1)) {
        uint32_t row = *source->rows.items;
        text_addf(&text, "%s%zu:", text.length ? " " : "", batch_line(&source->batch, row));
        for (int i = 0; i < schema->count; i++) {
            text_add(&text, i ? "," : "");
            add_cell(&text, &schema->fields[i], &source->batch.columns[i], row);
        }
    }
    return source && source_finish(source) ? text_string(&text) : "!";
}

static const char *spell_as_flag(Arena *arena, const char *name, const char *value)
{
    return string_format(arena, "--%s %s", name, value);
}

static void check_cases(Arena *arena, Schema schema, const Case *cases, size_t count)
{
    for (const Case *test = cases; test < cases + count; test++) {
        Diagnostics diags = {.arena = arena, .spell = spell_as_flag};
        TableOptions trained = options_of(arena, test->trained),
                     stated = options_of(arena, test->stated);
        schema.options = &trained;
        const char *picture = picture_of_stream(test->file, &schema, &stated, &diags);
        if (strcmp(picture, test->picture) != 0)
            fail_msg("%s\nwas read as %s\n%s", test->file, picture, messages_of(&diags));
        assert_says(messages_of(&diags), test->message ? test->message : "");
    }
}

static void columns_and_levels_match_by_name(void **state)
{
    static const Case cases[] = {
        {"hue ,extra,X\nRED,junk,1.5\n\n,1e999,NA\n", "2:1.5,red 4:,", "1 empty cell, 1 `NA`"},
        {"x,Hue\n1,green\n2,1.0\n3,green\n", "2:1,? 3:2,1 4:3,?",
         ":2: column `Hue`: 2 rows with a level unseen in training: `green`"},
        {"x,Hue\n", ""},
        {"x,Hu\n1,red\n", "!", "has no column `Hue` is `Hu` meant to be `Hue`?"},
        {"1,red\n", "!", "add a header line"},
        {"x,Hue,x\n1,red,2\n", "!", "duplicate name"},
        {"x,Hue,z,z\n1,red,2,3\n", "2:1,red"},
        {"x,Hue\n1,red\nlow,red\n", "!", ":3: column `x`: `low` is not a number"},
        {"x,Hue\n1,red\n2,red\n3,Total\n", "!", "a row of totals"},
    };
    check_cases(*state, (Schema){number_and_colour, .count = 2}, cases, COUNT_OF(cases));
}

/* As a model of format version 1 has it: the options of training, and no Reading. */
static void the_options_of_training_hold(void **state)
{
    static const char german[] = "separator=; decimal=, skip=2 encoding=latin1 missing=-200";
    static const Case cases[] = {
        {"x,Hue\n1.5,red\n-200,r\xf6\x64\n", "2:1.5,red 3:,?", "`r\u00f6d`", german},
        {"x,Hue\n1.234,red\n", "!", "training had no such cell", german},
        {"a\nb\nx;Hue\n1.234;r\xf6\x64\n", "4:1234,?", "`r\u00f6d`", german},
        {"x;Hue\n1,234;red\n", "2:1.234,red", NULL, german},
        {"x;Hue\n2.5;red\n", "2:2.5,red", NULL, german},
        {"x;Hue\n1.234;red\n2.5;red\n", "!", "another decimal mark than training had", german},
        {"x\tHue\n1.234\tred\n", "2:1234,red", NULL, german},
        {"x;Hue\n1,234;red\n", "!", "no row settles it"},
        {"x;Hue\n1,234;red\n2,5;red\n", "2:1.234,red 3:2.5,red"},
        {"x;Hue\n1,234;red\n", "2:1234,red", NULL, german, "decimal=."},
        {"x~Hue\n1~red\n", "2:1,red", NULL, "separator=~"},
    };
    check_cases(*state, (Schema){number_and_colour, .count = 2}, cases, COUNT_OF(cases));
}

static void the_date_format_of_training_holds(void **state)
{
    static const Field wanted = {.name = "d", .kind = KIND_DATE, .has_date = true};
    static const Case cases[] = {
        {"d\n03/04/2021\n", "2:2021-04-03", NULL, "dates=%d/%m/%Y"},
        {"d\n03/04/2021\n04/13/2021\n", "!",
         ":3: column `d`: `04/13/2021` does not have the day first", "dates=%d/%m/%Y"},
        {"d\n03/04/2021\n04/13/2021\n", "2:2021-03-04 3:2021-04-13", NULL, "dates=%d/%m/%Y",
         "dates=%m/%d/%Y"},
        {"d\n03/04/2021\n04/13/2021\n", "2:2021-03-04 3:2021-04-13"},
        {"d\n2021-04-03\n\n2021-04-05\n\n", "2:2021-04-03 3: 4:2021-04-05", NULL, "dates=%d/%m/%Y"},
        {"d\n03/04/2021\n", "!", "no row settles it"},
        {"d\n44289\n", "!", "`44289` is not a date"},
        {"d\n13:30\n", "!", "`13:30` is not a date"},
    };
    check_cases(*state, (Schema){&wanted, .count = 1}, cases, COUNT_OF(cases));
}

static void the_encoding_is_obeyed(void **state)
{
    static const Case cases[] = {
        {"x,Hue\n1,\x90\xd4\n", "2:1,?", "`\u8d64`", "encoding=shift_jis"},
        {"x,Hue\n1,\xc3\xbd\n", "2:1,?", "`\uff83\uff7d`", "encoding=shift_jis"},
        {"x,Hue\n1,\x1b$B@V\x1b(B\n", "2:1,?", "`\u8d64`", "encoding=iso-2022-jp"},
        {"x,Hue\n1,red", "2:1,red", NULL, "encoding=windows-1258"},
        {"x,Hue\n1,\u8d64\n", "2:1,?", "`\u8d64`", "encoding=shift_jis", "encoding=utf-8"},
    };
    check_cases(*state, (Schema){number_and_colour, .count = 2}, cases, COUNT_OF(cases));
}

static void logs_are_read_as_in_training(void **state)
{
    static const Case cases[] = {
        {"x,Hue\nmm,\n1,red\n", "3:1,red"},
        {"TOA5,Plot,CR6\nx,Hue\nVolts,\nAvg,Smp\n1,red\n", "5:1,red"},
        {"x,Hue\n1,red\nx,Hue\n2,blue\n", "2:1,red 4:2,blue"},
        {"Hue,x\nred,1;\n", "2:1,red"},
        {"x,Hue\n10:00:00.000 -> 1,red\n", "2:1,red"},
        {"x,Hue\nlow,red\n1,blue\n", "!", "`low` is not a number"},
    };
    check_cases(*state, (Schema){number_and_colour, .count = 2}, cases, COUNT_OF(cases));
}

/* The columns of a training file, as they come back from a model file. */
static Schema schema_after(Arena *arena, const char *file)
{
    Diagnostics diags = {.arena = arena};
    const Table *table = table_read(arena, one_path(arena, file_of(arena, file, strlen(file))),
                                    &(TableOptions){0}, &diags);
    assert_non_null(table);
    Field *fields = ARENA_ARRAY(arena, Field, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        assert_null(table->columns[i].problem);
        fields[i] = table->columns[i].field;
        assert_true(reading_from_json(json_owned(arena, reading_json(&fields[i].reading)),
                                      &fields[i].reading));
    }
    return (Schema){fields, (int)table->column_count, .every_row = true};
}

static void cells_are_read_as_in_training(void **state)
{
    static const struct {
        const char *training;
        Case later;
    } cases[] = {
        {"x\tk\n5.000\t1\n2.201,5\t2\n", {"x\tk\n5.000\t1\n", "2:5000,1"}},
        {"x;k\n1,5;1\n", {"x;k\n2,125;1\n", "2:2.125,1"}},
        {"x;k\n1,5;1\n", {"x,k\n2.125,1\n", "!", "and training had no such cell"}},
        {"x;k\n1,5;1\n", {"x,k\n2.125,1\n", "2:2.125,1", .stated = "decimal=."}},
        {"x,k\n1.5,1\n", {"x;k\n2,5;1\n", "2:2.5,1"}},
        {"x,k\n1.5,1\n", {"x;k\n2,5;1\n2,125;1\n", "!", "--decimal ,"}},
        {"x,k\n1.5,1.5\n", {"x;k\n5.000;2,5\n", "!", "another decimal mark than training had"}},
        {"x,k\n\"1,234.5\",1\n", {"x,k\n\"2,125\",1\n", "2:2125,1"}},
        {"x,k\n7,1\n", {"x,k\n2.125,1\n", "2:2.125,1"}},
        {"x,k\n7,1\n", {"x;k\n2.125;1\n", "!", "and training had no such cell"}},
        {"x,k\n13%,1\n", {"x,k\n14%,1\n,2\n", "2:0.14,1 3:,2"}},
        {"x,k\n13%,1\n", {"x,k\n14,1\n", "!", "training had `%` in this column, unlike `14`"}},
        {"x,k\n0.13,1\n", {"x,k\n14%,1\n", "2:0.14,1"}},
        {"x,k\n23,1\n", {"x,k\n14%,1\n", "!", "`14%` is a percentage"}},
        {"x,k\n$13,1\n", {"x,k\n14,1\n", "2:14,1"}},
        {"x,k\n$13,1\n", {"x,k\n\u20ac14,1\n", "!", "training had `$`"}},
        {"d\n13/01/2021\n", {"d\n03/04/2021\n", "2:2021-04-03"}},
        {"d\n01/13/2021\n", {"d\n03/04/2021\n2021-05-06\n", "2:2021-03-04 3:2021-05-06"}},
        {"d\n01/13/2021\n", {"d\n13/04/2021\n", "!", "does not have the month first"}},
        {"d\n2021-01-13\n", {"d\n13/04/2021\n", "2:2021-04-13"}},
        {"d\n2021-01-13\n", {"d\n13/04/2021\n03/04/2021\n", "!", "training had no such date"}},
        {"x,k\n1,2\n", {"x,k\n,\n1,2\n\n\"\",\n3,1\n,\n", "2:, 3:1,2 5:, 6:3,1 7:,"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_cases(*state, schema_after(*state, cases[i].training), &cases[i].later, 1);
}

/* Arrays have no quotes, and a number among them stands for the label that spells it. */
static void arrays_match_labels_as_files_do(void **state)
{
    Schema schema = schema_after(*state, "c,x\n\"NA\",1\nCO,1\nCo,1\n\u00dcber,1\n7,1\n");
    schema.options = &(TableOptions){0};
    Coder coder = coder_new(*state, &schema);
    static const char *const texts[][2] = {
        {"NA", "NA"}, {" NA ", "NA"}, {"Co.", "Co"}, {"u\u0308ber", "\u00dcber"}, {"7.0", "7"}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(
            field_value_text(*state, schema.fields, coder_code(&coder, 0, texts[i][0]), 1),
            texts[i][1]);
    assert_true(coder_code(&coder, 0, "co") == CODE_UNSEEN);
    assert_true(isnan(coder_code(&coder, 0, "null")));

    Diagnostics diags = {.arena = *state};
    const ColumnArray arrays[] = {{"c", KIND_NUMBER, (double[]){7, 0.1}, .stride = 1},
                                  {"x", KIND_NUMBER, (double[]){1, 2}, .stride = 1}};
    RowSource *source = source_of_arrays(
        *state, &coder, arrays_matched(*state, &schema, arrays, 2, &diags), 2, &diags);
    assert_string_equal(
        field_value_text(*state, schema.fields, batch_value(&source->batch, 0, 0), 1), "7");
    assert_true(batch_value(&source->batch, 0, 1) == CODE_UNSEEN);
    TableOptions options = options_of(*state, "category=c");
    assert_string_equal(picture_of(table_of_arrays(*state, arrays, 2, 2, &options, &diags), &diags),
                        "c=<7>,<0.1> x=1,2");
}

static const char *line_or_refusal(Arena *arena, const Schema *schema, const char *header,
                                   const char *rows, size_t block_size)
{
    Diagnostics diags = {.arena = arena};
    TableOptions options = {.block_size = block_size, .threads = 1};
    return picture_of_stream(string_format(arena, "%s%s", header, rows), schema, &options, &diags);
}

/* If a file is read at all, it gives a row for each row, and each as it would be read alone. */
static void no_row_depends_on_its_neighbours(void **state)
{
    static const char *const trainings[] = {
        "x;d;c\n1.5;13/01/2021;CO\n2;14/01/2021;Co\n",
        "x;d;c\n1,5;01/13/2021;7\n2;01/14/2021;b\n",
        "x;d;c\n1.234,5;2021-01-13;\"NA\"\n2;2021-01-14;EU\n",
        "x;d;c\n1,234.5;13.01.2021;a\n2;14.01.2021;a\n",
        "x;d;c\n1;2021-01-13;a\n2;2021-01-14;b\n",
    };
    static const char *const cells[][8] = {
        {"", "7", "1.5", "1,5", "5.000", "5,000", "1.234,5", "NA"},
        {"", "01/12/2023", "13/02/2023", "02/13/2023", "2023-02-01", "01.02.2023", "05/05/2023",
         "1 Feb 2023"},
        {"", "CO", "co", "07", "NA", "\"NA\"", "A", "new"},
    };
    enum { ROUNDS = 1500, ROWS = 3 };
    Random random = random_stream(1, "neighbours");
    int read = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Arena *arena = arena_new(*state);
        Schema schema = schema_after(arena, trainings[round % COUNT_OF(trainings)]);
        char separator = ";\t|"[random_bits(&random) % 3];
        const char *header = string_format(arena, "x%cd%cc\n", separator, separator);
        Text file = {.arena = arena}, expected = {.arena = arena};
        for (int row = 0; row < ROWS; row++) {
            Text line = {.arena = arena};
            for (size_t k = 0; k < COUNT_OF(cells); k++)
                text_addf(&line, "%s%c", cells[k][random_bits(&random) % COUNT_OF(*cells)],
                          k + 1 < COUNT_OF(cells) ? separator : '\n');
            text_add(&file, text_string(&line));
            const char *alone = line_or_refusal(arena, &schema, header, text_string(&line), 0);
            text_addf(&expected, "%s%d%s", row ? " " : "", row + 2, alone + (*alone == '2'));
        }
        const char *together =
            line_or_refusal(arena, &schema, header, text_string(&file), round % 2);
        if (strcmp(together, "!") != 0) {
            assert_string_equal(together, text_string(&expected));
            read++;
        }
        arena_free(arena);
    }
    assert_in_range(read, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

static void a_headerless_file_keeps_its_positions(void **state)
{
    Field wanted[] = {number_and_colour[0], number_and_colour[1]};
    wanted[0].name = "c1";
    wanted[1].name = "c2";
    static const Case cases[] = {
        {"1,red,9\n", "1:1,red"},
        {"1,red\n", "1:1,red"},
        {"?,red\n", "1:,red"},
        {"c2,c1\nred,1\n", "2:1,red"},
        {"7,1,red,9\n", "!", "the training file had 3"},
        {"x,y,z\n1,red,9\n", "!", "--skip 1 --header false"},
    };
    check_cases(*state, (Schema){wanted, 2, .headerless_width = 3}, cases, COUNT_OF(cases));
    static const Case shifted = {"1,2\n", "!", "the training file had 3"};
    check_cases(*state, (Schema){wanted + 1, 1, .headerless_width = 3}, &shifted, 1);
}

static void text_is_kept_as_written(void **state)
{
    static const Field wanted[] = {
        {.name = "x", .kind = KIND_NUMBER},
        {.name = "x", .kind = KIND_TEXT},
        {.name = "t", .kind = KIND_TEXT},
    };
    static const Case test = {"x,t\n007,\"a\"\"\nb\"\n1.50,\"\"\"\"\n",
                              "2:7,007,a\"\nb 4:1.5,1.50,\""};
    check_cases(*state, (Schema){wanted, .count = COUNT_OF(wanted)}, &test, 1);
}

static void a_late_row_cannot_change_earlier_ones(void **state)
{
    Text file = {.arena = *state};
    text_add(&file, "x,Hue\n");
    for (int i = 0; i < 20; i++)
        text_add(&file, "1.234,red\n");
    text_add(&file, "\"1,5\",red\n");
    Diagnostics diags = {.arena = *state, .spell = spell_as_flag};
    TableOptions options = {.block_size = 2, .threads = 1};
    assert_string_equal(picture_of_stream(text_string(&file),
                                          &(Schema){number_and_colour, .count = 2}, &options,
                                          &diags),
                        "!");
    assert_says(messages_of(&diags), "--decimal");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(columns_and_levels_match_by_name),
        ARENA_TEST(the_encoding_is_obeyed),
        ARENA_TEST(logs_are_read_as_in_training),
        ARENA_TEST(the_options_of_training_hold),
        ARENA_TEST(the_date_format_of_training_holds),
        ARENA_TEST(cells_are_read_as_in_training),
        ARENA_TEST(arrays_match_labels_as_files_do),
        ARENA_TEST(no_row_depends_on_its_neighbours),
        ARENA_TEST(a_headerless_file_keeps_its_positions),
        ARENA_TEST(text_is_kept_as_written),
        ARENA_TEST(a_late_row_cannot_change_earlier_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
