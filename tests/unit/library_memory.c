/* Allocations fail in turn, all through a use of libnetc.  The linker sends netc's calls of
 * the allocator here. */
#include <stdatomic.h>

#include "library.h"

static atomic_long allowance = -1; /* allocations before the one that fails */

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
char *__real_strdup(const char *text);
/* Where the C library has no symbol versions, the linker takes other libraries to call these too.
 */
#pragma GCC visibility push(default)
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
char *__wrap_strdup(const char *text);
#pragma GCC visibility pop

void *__wrap_malloc(size_t size)
{
    return allowance-- == 0 ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return allowance-- == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return allowance-- == 0 ? NULL : __real_realloc(block, size);
}

char *__wrap_strdup(const char *text)
{
    return allowance-- == 0 ? NULL : __real_strdup(text);
}

static netc_status use_library(const SampleTable *table, const char *path, netc_log *log)
{
    const netc_options options = {NETC_ENGINE_INTERP, .threads = 2};
    const char *settings[] = {"epochs=1", "ensemble=2", NULL};
    netc_program *program = NULL;
    netc_model *models[3] = {0};
    netc_predictor *predictor = NULL;
    netc_table *held = NULL;
    netc_result *result = NULL;
    double answers[SAMPLE_ROWS][ANSWER_COUNT];
    const netc_column *columns = table->columns;

    netc_status status = netc_compile(SAMPLE_PROGRAM, settings, &program, log);
    if (status == NETC_OK)
        status = netc_train_file(program, table->path, &options, &models[0], log);
    if (status == NETC_OK)
        status =
            netc_train(program, columns, SAMPLE_COLUMNS, SAMPLE_ROWS, &options, &models[1], log);
    if (status == NETC_OK)
        status = netc_save(models[1], path, log);
    if (status == NETC_OK)
        status = netc_load(path, &models[2], log);
    if (status == NETC_OK)
        status = netc_predictor_new(models[2], &options, &predictor, log);
    if (status == NETC_OK)
        status = netc_predict(predictor, (double[]){0, 1, 19730, 0}, 1, *answers, NULL, log);
    if (status == NETC_OK)
        status = netc_predict_columns(predictor, columns, 4, SAMPLE_ROWS, *answers, NULL, log);
    if (status == NETC_OK)
        status = netc_predict_file(models[2], table->path, path, &options, log);
    if (status == NETC_OK)
        status = netc_table_of_columns("t", columns, SAMPLE_COLUMNS, SAMPLE_ROWS, &held, log);
    if (status == NETC_OK)
        status = netc_predict_table(predictor, held, &result, log);

    netc_result_free(result);
    netc_table_free(held);
    netc_predictor_free(predictor);
    for (size_t i = 0; i < COUNT_OF(models); i++)
        netc_model_free(models[i]);
    netc_program_free(program);
    return status;
}

/* An even spread of them fails, or each one if TEST_EVERY_ALLOCATION is set. */
static void each_failure_is_returned(void **state)
{
    enum { MOST_TRIALS = 120, PLENTY = 1 << 30 };
    const SampleTable *table = sample_table(*state);
    const char *path = scratch_file(*state);
    netc_log *log = netc_log_new();
    allowance = PLENTY;
    assert_int_equal(use_library(table, path, log), NETC_OK);
    long total = PLENTY - allowance;
    assert_true(total > 100);

    long step = getenv("TEST_EVERY_ALLOCATION") ? 1 : total / MOST_TRIALS + 1;
    for (long n = 0; n < total; n += step) {
        allowance = n;
        netc_status status = use_library(table, path, log);
        bool failed = atomic_exchange(&allowance, -1) < 0;
        if (status != (failed ? NETC_NO_MEMORY : NETC_OK))
            fail_msg("allocation %ld gave status %d: %s", n, status, netc_log_text(log));
        if (failed)
            assert_string_equal(netc_log_text(log), "error: out of memory\n");
    }
    netc_log_free(log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(each_failure_is_returned)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
