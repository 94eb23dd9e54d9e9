/* The calls of libnetc that take a table and a request.  The Python package's tests compare their
 * results with the command's. */
#include "library.h"

#include "base/json.h"

typedef struct {
    Arena *arena;
    netc_log *log;
    SampleTable *sample;
    netc_table *arrays, *file;
    netc_program *program;
    netc_model *model; /* from the arrays */
    netc_result *result;
} Workbench;

static void succeeds(const Workbench *it, netc_status status)
{
    if (status != NETC_OK)
        fail_msg("%s", netc_log_text(it->log));
}

static void fails_with(const Workbench *it, netc_status status, const char *words)
{
    if (status != NETC_ERROR || !strstr(netc_log_text(it->log), words))
        fail_msg("status %d, and no `%s` in: %s", status, words, netc_log_text(it->log));
}

static void clear_away(void *resource)
{
    Workbench *it = resource;
    netc_result_free(it->result);
    netc_model_free(it->model);
    netc_program_free(it->program);
    netc_table_free(it->arrays);
    netc_table_free(it->file);
    netc_log_free(it->log);
}

static Workbench *workbench(Arena *arena)
{
    Workbench *it = ARENA_NEW(arena, Workbench);
    *it = (Workbench){arena, netc_log_new(), .sample = sample_table(arena)};
    arena_defer(arena, clear_away, it);
    succeeds(it, netc_table_of_columns("the sample", it->sample->columns, SAMPLE_COLUMNS,
                                       SAMPLE_ROWS, &it->arrays, it->log));
    succeeds(it, netc_table_of_files(&it->sample->path, 1, &it->file, it->log));
    succeeds(it, netc_compile(SAMPLE_PROGRAM, (const char *[]){"epochs=3", NULL}, &it->program,
                              it->log));
    succeeds(it, netc_run(it->program, it->arrays, &(netc_request){sizeof(netc_request), .html = 1},
                          &it->model, it->log));
    return it;
}

/* The JSON of the latest result, which is freed. */
static json_t *taken_json(Workbench *it, netc_status status)
{
    succeeds(it, status);
    json_t *json = json_owned(it->arena, json_loads(netc_result_json(it->result), 0, NULL));
    netc_result_free(it->result);
    it->result = NULL;
    json_object_del(json, "seconds");
    json_object_del(json, "warnings");
    assert_true(json_object_size(json) > 0);
    return json;
}

static void arrays_and_a_file_give_the_same_results(void **state)
{
    Workbench *it = workbench(*state);
    const netc_request request = {sizeof request, .folds = 2, .by = "colour"};
    json_t *results[2][3];
    for (int i = 0; i < 2; i++) {
        const netc_table *table = i ? it->file : it->arrays;
        results[i][0] = taken_json(it, netc_cv(it->program, table, &request, &it->result, it->log));
        results[i][1] = taken_json(it, netc_eval(it->model, table, &request, &it->result, it->log));
        results[i][2] = taken_json(it, netc_explain(it->model, table, NULL, &it->result, it->log));
    }
    for (size_t i = 0; i < COUNT_OF(*results); i++)
        assert_true(json_equal(results[0][i], results[1][i]));
}

static void a_model_keeps_its_result(void **state)
{
    Workbench *it = workbench(*state);
    const netc_result *result = netc_model_result(it->model);
    assert_non_null(strstr(netc_result_text(result), "accuracy"));
    assert_null(strstr(netc_result_text(result), "Saved"));
    assert_non_null(strstr(netc_result_html(result), "<h1>the sample</h1>"));
    assert_null(netc_result_program(result));
    succeeds(it, netc_eval(it->model, it->file, NULL, &it->result, it->log));
    assert_null(netc_result_html(it->result));
}

static void a_table_gets_the_answers_that_columns_do(void **state)
{
    Workbench *it = workbench(*state);
    netc_predictor *predictor;
    double expected[SAMPLE_ROWS][ANSWER_COUNT], code;
    succeeds(it, netc_predictor_new(it->model, NULL, &predictor, it->log));
    succeeds(it, netc_predict_columns(predictor, it->sample->columns, SAMPLE_COLUMNS, SAMPLE_ROWS,
                                      *expected, NULL, it->log));
    succeeds(it, netc_predict_table(predictor, it->arrays, &it->result, it->log));
    netc_predictor_free(predictor);
    size_t rows;
    assert_memory_equal(netc_result_answers(it->result, &rows), expected, sizeof expected);
    assert_int_equal(rows, SAMPLE_ROWS);

    succeeds(it, netc_output_code(it->model, 1, " low", &code, it->log));
    assert_true(code == 1);
    fails_with(it, netc_output_code(it->model, 0, "low", &code, it->log), "output 0");
}

static void a_later_releases_request_serves_unless_it_sets_more(void **state)
{
    Workbench *it = workbench(*state);
    struct {
        netc_request known;
        size_t added;
    } later = {{.size = sizeof later}, 0};
    taken_json(it, netc_inspect(it->model, &later.known, &it->result, it->log));
    later.added = 1;
    fails_with(it, netc_inspect(it->model, &later.known, &it->result, it->log), "lacks");
    fails_with(it, netc_inspect(it->model, &(netc_request){0}, &it->result, it->log), "`size`");
}

static void wrong_arguments_are_explained(void **state)
{
    Workbench *it = workbench(*state);
    netc_request request = {sizeof request, .trials = -1, .format = "rust"};
    netc_table *table;
    fails_with(it, netc_tune(it->program, it->file, &request, &it->result, it->log), "`trials`");
    fails_with(it, netc_emit(it->model, "m", &request, &it->result, it->log), "no format `rust`");
    fails_with(it, netc_cv(NULL, it->file, NULL, &it->result, it->log), "`program` is NULL");
    fails_with(it, netc_explain_rows(it->model, NULL, NULL, &it->result, it->log),
               "`table` is NULL");
    fails_with(it, netc_table_of_files(&it->sample->path, 0, &table, it->log), "no files");
    fails_with(it, netc_table_of_arrow("t", NULL, &(netc_arrow_column){0}, 1, &table, it->log),
               "`columns[0]`");
    assert_null(table);
}

static void a_log_parts_its_messages_and_takes_spellings(void **state)
{
    static const netc_spelling spellings[] = {
        {"float", "Single", NULL}, {"o", "to", "to: %s;"}, {0}};
    Workbench *it = workbench(*state);
    Text all = {.arena = it->arena};
    netc_severity severity;
    const char *message;
    int warnings = 0;
    for (size_t i = 0; (message = netc_log_message(it->log, i, &severity)); i++) {
        text_add(&all, message);
        warnings += severity == NETC_SEVERITY_WARNING;
        assert_int_equal(severity == NETC_SEVERITY_WARNING, strstr(message, "warning: ") != NULL);
    }
    assert_true(warnings > 0);
    assert_string_equal(text_string(&all), netc_log_text(it->log));

    netc_log_set_spellings(it->log, spellings);
    netc_request request = {sizeof request, .format = "onnx", .int8 = 1};
    fails_with(it, netc_emit(it->model, "m", &request, &it->result, it->log), "`main`, `Single`");
    fails_with(it, netc_emit(it->model, "math", NULL, &it->result, it->log), "`to: math_model;`");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(arrays_and_a_file_give_the_same_results),
        ARENA_TEST(a_model_keeps_its_result),
        ARENA_TEST(a_table_gets_the_answers_that_columns_do),
        ARENA_TEST(a_later_releases_request_serves_unless_it_sets_more),
        ARENA_TEST(wrong_arguments_are_explained),
        ARENA_TEST(a_log_parts_its_messages_and_takes_spellings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
