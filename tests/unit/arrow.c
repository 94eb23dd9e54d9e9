/* Arrow streams that are laid out by hand become tables and sources. */
#include "tables.h"

#include <errno.h>
#include <time.h>

#include "data/arrow/held.h"
#include "data/arrow/zone.h"
#include "data/open.h"

#define OF(Type, ...) ((const Type[]){__VA_ARGS__})

/* A stream of one column, `x`. */
typedef struct Made {
    const char *format;
    int length;
    const void *values, *data;
    const uint8_t *valid;
    const struct Made *dictionary;
    int offset;
} Made;

/* It hands the rows out as slices of one array. */
typedef struct {
    struct ArrowSchema *schema;
    struct ArrowArray *column;
    int next, step, held; /* `held` counts what has yet to be released */
    bool fails;
} Producer;

static void release_schema(struct ArrowSchema *schema)
{
    ((Producer *)schema->private_data)->held--;
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array)
{
    ((Producer *)array->private_data)->held--;
    array->release = NULL;
}

static void release_stream(struct ArrowArrayStream *stream)
{
    ((Producer *)stream->private_data)->held--;
    stream->release = NULL;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    Producer *it = stream->private_data;
    *out = (struct ArrowSchema){"+s", .n_children = 1, .children = &it->schema,
                                .release = release_schema, .private_data = it};
    it->held++;
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    static const void *no_nulls[1];
    Producer *it = stream->private_data;
    int64_t left = it->column->length - it->next;
    if (left <= 0) {
        out->release = NULL;
        return it->fails ? EIO : 0;
    }
    *out = (struct ArrowArray){left < it->step ? left : it->step,
                               0,
                               it->next,
                               1,
                               1,
                               no_nulls,
                               &it->column,
                               .release = release_array,
                               .private_data = it};
    it->next += it->step;
    it->held++;
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    (void)stream;
    return "the disk is gone";
}

static struct ArrowSchema *schema_of(Arena *arena, const Made *made)
{
    struct ArrowSchema schema = {made->format, "x",
                                 .dictionary =
                                     made->dictionary ? schema_of(arena, made->dictionary) : NULL};
    return ARENA_COPY(arena, struct ArrowSchema, &schema, 1);
}

static struct ArrowArray *array_of(Arena *arena, const Made *made)
{
    const void *buffers[] = {made->valid, made->values, made->data};
    struct ArrowArray array = {made->length,
                               made->valid ? -1 : 0,
                               made->offset,
                               3,
                               .buffers = ARENA_COPY(arena, const void *, buffers, 3),
                               .dictionary =
                                   made->dictionary ? array_of(arena, made->dictionary) : NULL};
    return ARENA_COPY(arena, struct ArrowArray, &array, 1);
}

static struct ArrowArrayStream stream_of(Arena *arena, const Made *made, int step, Producer *it)
{
    *it = (Producer){schema_of(arena, made), array_of(arena, made), .step = step, .held = 1};
    return (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, it};
}

/* Strings that bars part. */
static Made strings(Arena *arena, const char *cells)
{
    LIST(int32_t) offsets = {0};
    Text data = {.arena = arena};
    LIST_PUSH(arena, offsets, 0);
    for (const char *at = cells; *at; at += *at == '|') {
        size_t length = strcspn(at, "|");
        text_add_bytes(&data, at, length);
        LIST_PUSH(arena, offsets, (int32_t)data.length);
        at += length;
    }
    return (Made){"u", (int)offsets.count - 1, offsets.items, text_string(&data)};
}

typedef struct {
    Made made;
    const char *picture, *settings, *message;
} Case;

static void check_cases(Arena *parent, const Case *cases, size_t count)
{
    for (const Case *test = cases; test < cases + count; test++) {
        for (int step = 1; step <= 9; step += 8) {
            Arena *arena = arena_new(parent);
            Diagnostics diags = {.arena = arena};
            TableOptions options = options_of(arena, test->settings);
            Producer producer;
            struct ArrowArrayStream stream = stream_of(parent, &test->made, step, &producer);
            const HeldTable *held = held_table_new(arena, "frame", &stream, NULL, 0, &diags);
            LIST_PUSH(arena, options.held, held);
            const Table *table = table_read(arena, one_path(arena, held->name), &options, &diags);
            assert_null(stream.release);
            assert_string_equal(picture_of(table, &diags), test->picture);
            assert_says(messages_of(&diags), test->message ? test->message : "");
            arena_free(arena);
            assert_int_equal(producer.held, 0);
        }
    }
}

static void numbers_of_every_width_carry_over(void **state)
{
    const Case cases[] = {
        {{"c", 2, OF(int8_t, -128, 127)}, "x=-128,127"},
        {{"C", 2, OF(uint8_t, 0, 255)}, "x=0,255"},
        {{"s", 2, OF(int16_t, -300, 300)}, "x=-300,300"},
        {{"S", 2, OF(uint16_t, 1, 65535)}, "x=1,65535"},
        {{"i", 3, OF(int32_t, 9, -70000, 5, 7), .valid = OF(uint8_t, 0xb), .offset = 1},
         "x=-70000,,7"},
        {{"I", 2, OF(uint32_t, 1, UINT32_MAX)}, "x=1,4294967295"},
        {{"l", 2, OF(int64_t, INT64_MIN, 2)}, "x=-9.22337203685478e+18,2"},
        {{"L", 2, OF(uint64_t, UINT64_MAX, 1)}, "x=1.84467440737096e+19,1"},
        {{"e", 4, OF(uint16_t, 0x3e00, 0xc000, 0x7e00, 0x0200)}, "x=1.5,-2,,3.0517578125e-05"},
        {{"f", 3, OF(float, 1e20F, 0.25F, NAN)}, "x=1.00000002004088e+20,0.25,"},
        {{"g", 3, OF(double, 1.234, NAN, -2)}, "x=1.234,,-2", "decimal=,", "1 empty cell"},
        {{"g", 2, OF(double, 0.5, INFINITY)}, "x=!", NULL, ":2: column `x`: `inf` is infinite"},
        {{"g", 2, OF(double, 0.5, INFINITY)}, "x=0.5,", "missing=inf"},
        {{"f", 3, OF(float, -999.9F, 2, -999.9F)}, "x=,2,", "missing=-999.9", "2 `-999.9`"},
        {{"i", 3, OF(int32_t, -9, 2, -9)}, "x=,2,", "missing=-9", "2 `-9`"},
        {{"d:5,3,32", 2, OF(int32_t, 1000, -1234)}, "x=1,-1.234"},
        {{"d:5,-2,64", 1, OF(int64_t, 12)}, "x=1200"},
        {{"d:38,10", 2, OF(int64_t, 0, 1, -15, -1)}, "x=1844674407.37096,-1.5e-09"},
        {{"d:70,2,256", 1, OF(int64_t, 0, 0, -1, -1)}, "x=-3.40282366920938e+36"},
        {{"n", 2}, "x=,"},
        {{"tDm", 2, OF(int64_t, 90500, -1000)}, "x=90.5,-1"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void labels_are_spelt_as_in_a_file(void **state)
{
    const Made colours = {"u", 3, OF(int32_t, 0, 1, 4, 8, 11), "_redblueRed", .offset = 1};
    const Made sizes = {"l", 3, OF(int64_t, 10, 9, 0), .valid = OF(uint8_t, 3)};
    const int32_t views[] = {2, 'h' | 'i' << 8, 0, 0, 13, 0, 0, 2};
    const Case cases[] = {
        {{"b", 3, OF(uint8_t, 2), .valid = OF(uint8_t, 6), .offset = 1}, "x=<true>,<false>,"},
        {{"b", 2, OF(uint8_t, 1)}, "x=1,0", "number=x"},
        {{"c", 4, OF(int8_t, 0, 1, 2, -1), .valid = OF(uint8_t, 7), &colours},
         "x=<red>,<blue>,<red>,",
         NULL,
         "one level"},
        {{"I", 3, OF(uint32_t, 0, 1, 2), .dictionary = &sizes}, "x=<10>,<9>,"},
        {{"I", 3, OF(uint32_t, 0, 1, 2), .dictionary = &sizes}, "x=10,9,", "number=x"},
        {{"U", 2, OF(int64_t, 0, 3, 5), " a NA"}, "x=<a>,"},
        {{"vu", 2, views, "__over a dozen!"}, "x=<hi>,<over a dozen!>"},
        {{"L", 2, OF(uint64_t, UINT64_MAX, 1)}, "x=<18446744073709551615>,<1>", "category=x"},
        {{"f", 2, OF(float, 0.1F, 3)}, "x=<0.1>,<3>", "category=x"},
        {{"d:5,3,32", 2, OF(int32_t, 1000, -5)}, "x=<1.000>,<-0.005>", "category=x"},
        {{"tsm:-03:30", 1, OF(int64_t, 5)}, "x=<1969-12-31 20:30:00.005-03:30>", "category=x"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void dates_are_on_the_wall_clock(void **state)
{
    const Case cases[] = {
        {{"tdD", 2, OF(int32_t, -1, 19753)}, "x=1969-12-31,2024-01-31"},
        {{"tdm", 1, OF(int64_t, 86400000)}, "x=1970-01-02"},
        {{"tss:", 2, OF(int64_t, 0, -1)}, "x=1970-01-01 00:00:00,1969-12-31 23:59:59"},
        {{"tsn:UTC", 1, OF(int64_t, 3600000000000)}, "x=1970-01-01 01:00:00"},
        {{"tsu:+05:30", 1, OF(int64_t, 0)}, "x=1970-01-01 05:30:00"},
        {{"tss:Europe/Berlin", 2, OF(int64_t, 1711846799, 1711846800)},
         "x=2024-03-31 01:59:59,2024-03-31 03:00:00"},
        {{"tts", 1, OF(int32_t, 3661)}, "x=01:01:01"},
        {{"ttu", 1, OF(int64_t, 60000000)}, "x=00:01:00"},
        {{"i", 2, OF(int32_t, 20240131, 20240201)}, "x=2024-01-31,2024-02-01", "dates=%Y%m%d"},
        {{"tss:", 2, OF(int64_t, 0, INT64_MAX)}, "x=!", NULL, ":2: column `x`: the date is not in"},
        {{"tss:Mars/Olympus", 1, OF(int64_t, 0)}, "x=!", NULL, "`Mars/Olympus`"},
        {{"tss:../zoneinfo/Asia/Tokyo", 1, OF(int64_t, 0)}, "x=!", NULL, "time zone"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void zones_agree_with_the_c_library(void **state)
{
    static const char *const names[] = {"Europe/Dublin", "America/New_York", "Australia/Lord_Howe",
                                        "America/Nuuk",  "Asia/Kolkata",     "Etc/GMT+5"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Zone *zone = zone_find(*state, names[i]);
        assert_non_null(zone);
        setenv("TZ", names[i], 1);
        tzset();
        for (time_t time = -3000000000; time < 40000000000; time += 1234567) {
            struct tm parts;
            assert_int_equal(zone_offset(zone, time), localtime_r(&time, &parts)->tm_gmtoff);
        }
    }
    unsetenv("TZ");
}

static void strings_are_read_as_cells_are(void **state)
{
    const Case cases[] = {
        {strings(*state, "1.5| 2 |NA|"), "x=1.5,2,"},
        {strings(*state, "03/04/2021|13/04/2021"), "x=2021-04-03,2021-04-13"},
        {strings(*state, "03/04/2021"), "x=2021-03-04", "dates=%m/%d/%Y"},
        {strings(*state, "03/04/2021"), "x=!", NULL, "no row settles it"},
        {strings(*state, "NA|b"), "x=<NA>,<b>", "category=x"},
        {strings(*state, "1|two"), "x=!", "number=x", ":2: column `x`: `two` is not a number"},
        {strings(*state, "a|\xff"), "x=!", NULL, ":2: column `x`: the text is not UTF-8"},
        {{"+l", 2}, "x=!", NULL, "it holds lists"},
        {{"z", 2}, "x=!", "category=x", "it holds binary data"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

/* The values that a model's field gets, and what was said. */
static const char *streamed(Arena *parent, Made made, Field field, bool fails)
{
    Arena *arena = arena_new(parent);
    Diagnostics diags = {.arena = parent};
    Producer producer;
    struct ArrowArrayStream stream = stream_of(parent, &made, 1, &producer);
    producer.fails = fails;
    const HeldTable *held = held_table_new(arena, "frame", &stream, NULL, 0, &diags);
    TableOptions options = {.held = {&held, .count = 1}};
    RowSource *source = held ? source_open(arena, one_path(arena, held->name),
                                           &(Schema){&field, .count = 1}, &options, &diags)
                             : NULL;
    Text text = {.arena = parent};
    while (source && source_next(source, 1)) {
        text_addf(&text, "%g,", batch_value(&source->batch, 0, *source->rows.items));
        assert_int_equal(producer.held, 2 + made.length);
    }
    if (source)
        source_finish(source);
    arena_free(arena);
    assert_int_equal(producer.held, 0);
    text_add(&text, messages_of(&diags));
    return text_string(&text);
}

static void a_source_reads_as_the_model_says(void **state)
{
    const Field levels = {"x", KIND_CATEGORY, {2, OF(char *const, "1.0", "True")}},
                number = {"x", KIND_NUMBER};
    const Field local = {"x", KIND_DATE, .has_date = true, .reading.dates.zone = ZONE_LOCAL};
    const Made whole = {"i", 2, OF(int32_t, 1, 7)}, truth = {"b", 1, OF(uint8_t, 1)};
    assert_says(streamed(*state, whole, levels, false),
                "0,-1,:2: column `x`: 1 row with a level unseen");
    assert_string_equal(streamed(*state, truth, levels, false), "1,");
    assert_string_equal(streamed(*state, truth, number, false), "1,");
    assert_says(streamed(*state, whole, local, false), "`1` is not a date");
    assert_says(streamed(*state, (Made){"tss:UTC", 1, OF(int64_t, 0)}, local, false),
                "another clock");
    assert_says(streamed(*state, (Made){"+s", 1}, number, false), "it holds structs");
    assert_says(streamed(*state, whole, (Field){"y", KIND_NUMBER}, false), "has no column `y`");
    assert_says(streamed(*state, whole, number, true), "read frame: the disk is gone");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(numbers_of_every_width_carry_over), ARENA_TEST(labels_are_spelt_as_in_a_file),
        ARENA_TEST(dates_are_on_the_wall_clock),       ARENA_TEST(zones_agree_with_the_c_library),
        ARENA_TEST(strings_are_read_as_cells_are),     ARENA_TEST(a_source_reads_as_the_model_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
