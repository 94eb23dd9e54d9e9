/* libnetc through its header, in the locale of the environment. */
#include "library.h"
#include "data/open.h"

#include <fenv.h>
#include <pthread.h>

static netc_log *said;

static void succeeds(netc_status status)
{
    if (status != NETC_OK)
        fail_msg("%s", netc_log_text(said));
}

static void fails_with(netc_status status, const char *words)
{
    if (status != NETC_ERROR || !strstr(netc_log_text(said), words))
        fail_msg("status %d, and no `%s` in: %s", status, words, netc_log_text(said));
}

static void free_model(void *model)
{
    netc_model_free(model);
}

static void free_predictor(void *predictor)
{
    netc_predictor_free(predictor);
}

/* From the arrays, or from the file if there is a path. */
static netc_status try_training(const SampleTable *table, const char *path, const char *setting,
                                const netc_options *options, netc_model **model)
{
    netc_program *program;
    succeeds(netc_compile(SAMPLE_PROGRAM, (const char *[]){setting, NULL}, &program, said));
    netc_status status = path ? netc_train_file(program, path, options, model, said)
                              : netc_train(program, table->columns, SAMPLE_COLUMNS, SAMPLE_ROWS,
                                           options, model, said);
    netc_program_free(program);
    return status;
}

static netc_model *trained_model(Arena *arena, const SampleTable *table, const char *path)
{
    netc_model *model;
    succeeds(try_training(table, path, NULL, NULL, &model));
    arena_defer(arena, free_model, model);
    return model;
}

static netc_predictor *predictor_of(Arena *arena, const netc_model *model, netc_engine engine)
{
    netc_predictor *predictor;
    succeeds(netc_predictor_new(model, &(netc_options){.engine = engine}, &predictor, said));
    arena_defer(arena, free_predictor, predictor);
    return predictor;
}

static void assert_same_model(const netc_model *a, const netc_model *b)
{
    size_t size, other_size;
    const void *bytes = netc_model_bytes(a, &size);
    const void *others = netc_model_bytes(b, &other_size);
    assert_int_equal(size, other_size);
    assert_memory_equal(bytes, others, size);
}

static void arrays_and_a_file_give_one_model(void **state)
{
    const SampleTable *table = sample_table(*state);
    const netc_model *model = trained_model(*state, table, NULL);
    assert_non_null(strstr(netc_log_text(said), "are taken as one level"));
    assert_same_model(model, trained_model(*state, table, table->path));
    assert_true(netc_score(model, 0, "r2") > 0.8 && netc_score(model, 1, "accuracy") > 0.85);
    assert_true(isnan(netc_score(model, 0, "accuracy")) && isnan(netc_score(model, 2, "r2")));

    size_t count;
    const netc_field *inputs = netc_inputs(model, &count);
    assert_int_equal(count, INPUT_COUNT);
    assert_true(inputs[0].type == NETC_NUMBER && inputs[2].type == NETC_DATE);
    assert_int_equal(inputs[3].level_count, 3);
    assert_string_equal(inputs[3].levels[1], "grün");
    const netc_field *outputs = netc_outputs(model, &count);
    assert_true(count == 2 && outputs[1].position == 1 && netc_answer_count(model) == ANSWER_COUNT);
    assert_string_equal(netc_answer_name(model, outputs[1].position), outputs[1].name);
    assert_null(netc_answer_name(model, ANSWER_COUNT));
    assert_string_equal(outputs[1].levels[0], "high");
}

static void a_copy_has_another_threshold(void **state)
{
    const SampleTable *table = sample_table(*state);
    const netc_model *model = trained_model(*state, table, NULL);
    netc_model *copy;
    fails_with(netc_with_threshold(model, 0, 0.2, &copy, said), "does not have two classes");
    fails_with(netc_with_threshold(model, 1, NAN, &copy, said), "from 0 to below 1");
    succeeds(netc_with_threshold(model, 1, 0.01, &copy, said));
    arena_defer(*state, free_model, copy);
    assert_true(netc_threshold(model, 1) == 0.5 && netc_threshold(copy, 1) == 0.01);
    assert_true(isnan(netc_threshold(model, 0)) && isnan(netc_threshold(model, 2)));

    /* The positive class is "high", the first. */
    double answers[SAMPLE_ROWS][ANSWER_COUNT];
    succeeds(netc_predict_columns(predictor_of(*state, copy, NETC_ENGINE_AUTO), table->columns,
                                  SAMPLE_COLUMNS, SAMPLE_ROWS, answers[0], NULL, said));
    int moved = 0;
    for (int row = 0; row < SAMPLE_ROWS; row++) {
        assert_int_equal(answers[row][1] == 0, answers[row][2] > 0.01);
        moved += answers[row][1] == 0 && answers[row][2] < 0.5;
    }
    assert_true(moved > 0);
}

static void a_saved_model_loads_and_a_damaged_one_does_not(void **state)
{
    const netc_model *model = trained_model(*state, sample_table(*state), NULL);
    const char *path = scratch_file(*state);
    netc_model *loaded;
    succeeds(netc_save(model, path, said));
    succeeds(netc_load(path, &loaded, said));
    assert_same_model(model, loaded);
    netc_model_free(loaded);

    size_t size;
    const void *original = netc_model_bytes(model, &size);
    char *bytes = arena_copy(*state, original, size, 1);
    succeeds(netc_load_bytes(bytes, size, &loaded, said));
    netc_model_free(loaded);
    bytes[size - 1] ^= 1;
    fails_with(netc_load_bytes(bytes, size, &loaded, said), "damaged");
    assert_null(loaded);
    fails_with(netc_load("absent.netm", &loaded, said), "cannot read absent.netm: No such file");
    fails_with(netc_save(model, "absent/model.netm", said), "cannot write");
}

typedef double Answers[SAMPLE_ROWS][ANSWER_COUNT];

static double *coded_rows(Arena *arena, const netc_model *model, const SampleTable *table)
{
    double *rows = ARENA_ARRAY(arena, double, SAMPLE_ROWS *INPUT_COUNT);
    for (int i = 0; i < SAMPLE_ROWS; i++) {
        memcpy(rows + i * INPUT_COUNT, table->numbers[i], sizeof table->numbers[i]);
        succeeds(netc_code(model, 3, table->colours[i], &rows[i * INPUT_COUNT + 3], said));
    }
    return rows;
}

static void assert_alike(double actual, double expected)
{
    assert_close(actual, expected, 1e-5 * fmax(1, fabs(expected)));
}

static void every_way_of_predicting_agrees(void **state)
{
    SampleTable *table = sample_table(*state);
    const netc_model *model = trained_model(*state, table, NULL);
    const char *path = scratch_file(*state);
    succeeds(netc_predict_file(model, table->path, path, NULL, said));
    Diagnostics diags = {.arena = *state};
    const Table *written = table_read(*state, one_path(*state, path), &(TableOptions){0}, &diags);
    require(written && written->column_count == ANSWER_COUNT, &diags);
    const double *rows = coded_rows(*state, model, table);

    for (netc_engine engine = NETC_ENGINE_INTERP; engine <= 1 + UNIT_HAS_JIT; engine++) {
        netc_predictor *predictor = predictor_of(*state, model, engine);
        Answers by_name, by_rows;
        unsigned cautions[SAMPLE_ROWS];
        succeeds(netc_predict_columns(predictor, table->columns, SAMPLE_COLUMNS, SAMPLE_ROWS,
                                      *by_name, cautions, said));
        succeeds(netc_predict(predictor, rows, SAMPLE_ROWS, *by_rows, NULL, said));
        assert_memory_equal(by_name, by_rows, sizeof by_name);
        double few[2][5][ANSWER_COUNT];
        succeeds(
            netc_predict_columns(predictor, table->columns, INPUT_COUNT, 5, *few[0], NULL, said));
        succeeds(netc_predict(predictor, rows, 5, *few[1], NULL, said));
        assert_memory_equal(few[0], few[1], sizeof *few);
        assert_alike(few[0][4][0], by_rows[4][0]);
        for (int i = 0; i < SAMPLE_ROWS; i++) {
            double alone[ANSWER_COUNT];
            unsigned caution;
            succeeds(netc_predict(predictor, rows + i * INPUT_COUNT, 1, alone, &caution, said));
            assert_int_equal(caution, cautions[i]);
            assert_int_equal(caution, i % 31 == 30 || i % 7 == 3 || i % 7 == 5 ? NETC_IMPUTED : 0);
            for (int k = 0; k < ANSWER_COUNT; k++) {
                const Column *column = &written->columns[k];
                assert_alike(alone[k], by_rows[i][k]);
                assert_alike(alone[k], column->codes ? column->codes[i] : column->numbers[i]);
            }
        }
    }
}

static void rows_beyond_one_chunk_keep_their_places(void **state)
{
    enum { COPIES = 300, COUNT = COPIES * SAMPLE_ROWS };
    const SampleTable *table = sample_table(*state);
    const netc_model *model = trained_model(*state, table, NULL);
    const double *sample = coded_rows(*state, model, table);
    double *rows = ARENA_ARRAY(*state, double, COUNT *INPUT_COUNT);
    for (int i = 0; i < COUNT * INPUT_COUNT; i++)
        rows[i] = sample[i % (SAMPLE_ROWS * INPUT_COUNT)];
    Answers *answers = ARENA_ARRAY(*state, Answers, COPIES);
    netc_predictor *predictor = predictor_of(*state, model, NETC_ENGINE_AUTO);
    succeeds(netc_predict(predictor, rows, COUNT, **answers, NULL, said));
    for (int i = 0; i < SAMPLE_ROWS; i++)
        assert_alike(answers[COPIES - 1][i][0], answers[0][i][0]);
    rows[(COUNT - 1) * INPUT_COUNT + 1] = 0;
    fails_with(netc_predict(predictor, rows, COUNT, **answers, NULL, said), "line 72000 ");
}

static void odd_rows_are_flagged_and_invalid_ones_refused(void **state)
{
    SampleTable *table = sample_table(*state);
    const netc_model *model = trained_model(*state, table, NULL);
    netc_predictor *it = predictor_of(*state, model, NETC_ENGINE_INTERP);
    double answers[ANSWER_COUNT], row[] = {50, NAN, 19730, 0};
    unsigned cautions;
    succeeds(netc_code(model, 3, "purple", &row[3], said));
    succeeds(netc_predict(it, row, 1, answers, &cautions, said));
    assert_int_equal(cautions,
                     NETC_IMPUTED | NETC_NEWLY_MISSING | NETC_UNSEEN_LEVEL | NETC_OUT_OF_RANGE);

    fails_with(netc_predict(it, (double[]){0, -1.5, 19730, 0}, 1, answers, NULL, said),
               "on line 1 of the arrays, where `size` is -1.5");
    fails_with(netc_predict(it, (double[]){0, 1, 19730, 0.5}, 1, answers, NULL, said),
               "`colour` is 0.5");
    fails_with(netc_predict(it, (double[]){0, 1, 19730, 3}, 1, answers, NULL, said), "level");
    fails_with(netc_predict(it, (double[]){INFINITY, 1, 0, 0}, 1, answers, NULL, said), "finite");
    fails_with(netc_predict(it, NULL, 1, answers, NULL, said), "`rows` is NULL");
    fails_with(netc_code(model, 0, "red", row, said), "no category");
    fails_with(netc_predict_columns(it, table->columns, 3, 1, answers, NULL, said), "`colour`");
    table->columns[2].type = NETC_NUMBER;
    fails_with(netc_predict_columns(it, table->columns, 4, 1, answers, NULL, said), "was a date");
    fails_with(netc_predict_file(model, table->path, table->path, NULL, said), "would replace");
    succeeds(netc_predict(it, row, 1, answers, NULL, said));
    assert_string_equal(netc_log_text(said), "");
}

static void wrong_programs_and_arrays_are_explained(void **state)
{
    netc_program *program;
    fails_with(netc_compile("outputs { y | standardise }", NULL, &program, said), "program:1:15");
    assert_null(program);

    netc_model *model;
    SampleTable *table = sample_table(*state);
    fails_with(try_training(table, NULL, NULL, &(netc_options){.threads = -1}, &model), "threads");
    table->y[4] = INFINITY;
    fails_with(try_training(table, NULL, NULL, NULL, &model), "infinite");
    table->colours[6] = "gr\xfcn";
    fails_with(try_training(table, NULL, NULL, NULL, &model), "not UTF-8");
    table->columns[1].name = "x";
    fails_with(try_training(table, NULL, NULL, NULL, &model), "two columns called `x`");
    table->columns[0].numbers = NULL;
    fails_with(try_training(table, NULL, NULL, NULL, &model), "`columns[0]` has no `numbers`");
    assert_null(model);
}

typedef struct {
    pthread_t thread;
    int calls;
    bool as_left; /* the thread, the rounding and the locale were the caller's in every call */
} Watcher;

static bool is_callers_locale(void)
{
    return uselocale((locale_t)0) == LC_GLOBAL_LOCALE;
}

static int cancel_at_second_call(void *context, const netc_progress *progress)
{
    Watcher *it = context;
    it->as_left &= pthread_equal(it->thread, pthread_self()) && fegetround() == FE_UPWARD &&
                   is_callers_locale() && progress->share_done < 1;
    return ++it->calls == 2;
}

static void messages_name_no_option_of_the_command(void **state)
{
    netc_program *program;
    assert_int_equal(netc_compile(SAMPLE_PROGRAM, (const char *[]){"zzz=1", NULL}, &program, said),
                     NETC_ERROR);
    assert_string_equal(netc_log_text(said),
                        "error: `zzz`: there is no `let` or setting of that name\n");

    static const char latin[] = "x,y\n1,caf\xe9\n";
    const char *path = scratch_file(*state);
    assert_true(file_write(path, latin, strlen(latin), diagnostics_new(*state)));
    netc_model *model;
    assert_int_equal(try_training(NULL, path, NULL, NULL, &model), NETC_ERROR);
    assert_non_null(strstr(netc_log_text(said), "in the `data` block suits most Western files"));
}

static void the_callback_can_cancel(void **state)
{
    const char *const members[] = {"ensemble=1", "ensemble=3"};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        const SampleTable *table = sample_table(*state);
        const char *settings[] = {"epochs=1000000", members[i], NULL};
        Watcher watcher = {pthread_self(), .as_left = true};
        netc_options options = {.progress = cancel_at_second_call, .context = &watcher};
        netc_program *program;
        netc_model *model;
        succeeds(netc_compile(SAMPLE_PROGRAM, settings, &program, said));
        fesetround(FE_UPWARD);
        netc_status status = netc_train_file(program, table->path, &options, &model, said);
        fesetround(FE_TONEAREST);
        netc_program_free(program);
        assert_int_equal(status, NETC_CANCELLED);
        assert_true(!model && watcher.calls == 2 && watcher.as_left);
    }
}

/* Standard C has no way to turn traps on. */
#ifdef __GLIBC__
#define trap_on_errors() feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)
#define enabled_traps() fegetexcept()
#else
#define trap_on_errors() (void)0
#define enabled_traps() 0
#endif

static void the_callers_surroundings_change_nothing_and_are_kept(void **state)
{
    const SampleTable *table = sample_table(*state);
    const char *mark = getenv("TEST_DECIMAL_MARK");
    if (mark)
        assert_string_equal(localeconv()->decimal_point, mark);
    const double row[] = {NAN, 3.3, 19730, 1};
    double odd[2][ANSWER_COUNT], plain[ANSWER_COUNT];

    fesetround(FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    trap_on_errors();
    int traps = enabled_traps();
    const netc_model *model = trained_model(*state, table, table->path);
    netc_predictor *predictor = predictor_of(*state, model, NETC_ENGINE_AUTO);
    for (int i = 0; i < 2; i++)
        succeeds(netc_predict(predictor, row, 1, odd[i], NULL, said));
    volatile float tiny = 1e-40F;
    bool kept = fegetround() == FE_DOWNWARD && enabled_traps() == traps &&
                !fetestexcept(FE_ALL_EXCEPT) && tiny * 2 > 0 && is_callers_locale();
    fesetenv(FE_DFL_ENV);
    assert_true(kept);

    setlocale(LC_ALL, "C");
    assert_same_model(model, trained_model(*state, table, table->path));
    succeeds(netc_predict(predictor, row, 1, plain, NULL, said));
    setlocale(LC_ALL, "");
    assert_memory_equal(odd[0], plain, sizeof plain);
    assert_memory_equal(odd[1], plain, sizeof plain);
    assert_string_equal(string_format(*state, "%g", 0.5), "0.5");
}

typedef struct {
    const netc_program *program;
    const SampleTable *table;
    const netc_model *shared;
    const double *rows;
    netc_model *own;
    Answers answers;
    bool sound;
} Worker;

static void *work(void *context)
{
    Worker *it = context;
    netc_predictor *predictor = NULL;
    it->sound = netc_train_file(it->program, it->table->path, NULL, &it->own, NULL) == NETC_OK &&
                netc_predictor_new(it->shared, NULL, &predictor, NULL) == NETC_OK;
    for (int i = 0; i < SAMPLE_ROWS && it->sound; i++)
        it->sound = netc_predict(predictor, it->rows + i * INPUT_COUNT, 1, it->answers[i], NULL,
                                 NULL) == NETC_OK;
    netc_predictor_free(predictor);
    return NULL;
}

static void threads_share_a_program_and_a_model(void **state)
{
    enum { THREADS = 4 };
    const SampleTable *table = sample_table(*state);
    const netc_model *model = trained_model(*state, table, NULL);
    netc_program *program;
    succeeds(netc_compile(SAMPLE_PROGRAM, NULL, &program, said));
    Worker *workers = ARENA_ARRAY(*state, Worker, THREADS);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        workers[i] = (Worker){program, table, model, .rows = coded_rows(*state, model, table)};
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_true(workers[i].sound);
        assert_same_model(workers[i].own, model);
        assert_memory_equal(workers[i].answers, workers[0].answers, sizeof(Answers));
        netc_model_free(workers[i].own);
    }
    netc_program_free(program);
}

static void the_log_has_the_commands_advice(void **state)
{
    (void)state;
    enum { COUNT = 200 };
    double x[COUNT], y[COUNT];
    for (int row = 0; row < COUNT; row++) {
        x[row] = 20;
        y[row] = row % 10 == 0;
    }
    netc_program *program;
    succeeds(netc_compile("let spare = 1; inputs { x | raw }; outputs { y }; network { }", NULL,
                          &program, said));
    assert_non_null(strstr(netc_log_text(said), "`spare` is never used"));
    netc_column columns[] = {{"x", NETC_NUMBER, .numbers = x}, {"y", NETC_NUMBER, .numbers = y}};
    netc_model *model;
    succeeds(netc_train(program, columns, 2, COUNT, NULL, &model, said));
    assert_non_null(strstr(netc_log_text(said), "`x` reaches the network unscaled"));
    assert_non_null(strstr(netc_log_text(said), "no better than a constant on `y`"));
    assert_non_null(strstr(netc_log_text(said), "never predicts"));
    netc_model_free(model);
    netc_program_free(program);
}

static void free_text_comes_as_strings(void **state)
{
    enum { COUNT = 300 };
    const char *remarks[COUNT], *moods[COUNT];
    for (int row = 0; row < COUNT; row++) {
        remarks[row] = string_format(*state, "the %c%c was %s today", 'a' + row % 26,
                                     'a' + row / 26, row % 3 ? "fine" : "broken");
        moods[row] = row % 3 ? "glad" : "sad";
    }
    netc_column columns[] = {{"remark", NETC_CATEGORY, .texts = remarks},
                             {"mood", NETC_CATEGORY, .texts = moods}};
    static const struct {
        const char *program;
        netc_type type;
    } uses[] = {{"inputs { remark | onehot }; outputs { mood }", NETC_CATEGORY},
                {"outputs { mood }", NETC_TEXT}};
    netc_model *model = NULL;
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        netc_program *program;
        netc_model_free(model);
        succeeds(netc_compile(uses[i].program, NULL, &program, said));
        succeeds(netc_train(program, columns, 2, COUNT, NULL, &model, said));
        netc_program_free(program);
        assert_int_equal(netc_inputs(model, &(size_t){0})->type, uses[i].type);
    }

    netc_predictor *predictor;
    succeeds(netc_predictor_new(model, NULL, &predictor, said));
    netc_column fresh = {"remark", NETC_TEXT,
                         .texts = (const char *[]){"All FINE", "broken \xff", NULL}};
    double answers[3][3];
    unsigned cautions[3];
    succeeds(netc_predict_columns(predictor, &fresh, 1, 3, *answers, cautions, said));
    assert_true(answers[0][1] > 0.9 && answers[1][2] > 0.9);
    assert_true(cautions[0] == 0 && cautions[2] == (NETC_IMPUTED | NETC_NEWLY_MISSING));
    assert_int_equal(netc_predict(predictor, (double[]){0}, 1, *answers, NULL, said), NETC_ERROR);
    assert_non_null(strstr(netc_log_text(said), "netc_predict_columns"));
    netc_predictor_free(predictor);
    netc_model_free(model);
}

static void a_series_is_pushed_and_its_faults_are_explained(void **arenas)
{
    Arena *arena = *arenas;
    enum { COUNT = 120 };
    double t[COUNT], x[COUNT], y[COUNT];
    const char *sites[COUNT];
    for (int i = 0; i < COUNT; i++) {
        t[i] = 10 * floor(i / 2.0);
        x[i] = 1 + i % 7;
        y[i] = i % 5;
        sites[i] = i % 2 ? "new" : "old";
    }
    netc_column columns[] = {{"site", NETC_CATEGORY, .texts = sites},
                             {"t", NETC_NUMBER, .numbers = t},
                             {"x", NETC_NUMBER, .numbers = x},
                             {"y", NETC_NUMBER, .numbers = y}};
    netc_program *program;
    netc_model *model;
    succeeds(netc_compile("data { series = site; time = t }\ninputs { x | log | window(3) }\n"
                          "outputs { y }\nnetwork { dense(2) }\ntrain { epochs = 1 }",
                          NULL, &program, said));
    succeeds(netc_train(program, columns, COUNT_OF(columns), COUNT, NULL, &model, said));
    netc_program_free(program);
    arena_defer(arena, free_model, model);
    size_t count;
    const netc_field *inputs = netc_inputs(model, &count);
    assert_int_equal(count, 3);
    assert_string_equal(inputs[1].name, "t");
    assert_string_equal(inputs[2].name, "site");

    /* Series that training never saw stay apart. */
    netc_predictor *predictor = predictor_of(arena, model, NETC_ENGINE_INTERP);
    double answers[COUNT], answer = 0;
    for (int i = 0; i < COUNT; i++)
        sites[i] = i % 2 ? "third" : "fourth";
    succeeds(netc_predict_columns(predictor, columns, 3, COUNT, answers, NULL, said));
    assert_true(isnan(answers[3]) && !isnan(answers[4]));
    fails_with(netc_predict_columns(predictor, columns + 1, 2, COUNT, answers, NULL, said),
               "no column `site`");
    fails_with(netc_predict(predictor, x, 1, &answer, NULL, said), "call `netc_push`");

    netc_state *state;
    succeeds(netc_state_new(predictor, &state, said));
    assert_int_equal(netc_push(state, (double[]){x[0], 0, 0}, &answer, NULL, said), NETC_PENDING);
    fails_with(netc_push(state, (double[]){9, 0, 0}, &answer, NULL, said), "`t` is 0 twice");
    fails_with(netc_push(state, (double[]){9, -10, 0}, &answer, NULL, said), "`t` goes back");
    fails_with(netc_push(state, (double[]){INFINITY, 10, 0}, &answer, NULL, said),
               "no finite number");
    fails_with(netc_push(state, NULL, &answer, NULL, said), "`row` is NULL");
    assert_int_equal(netc_push(state, (double[]){x[2], NAN, 0}, &answer, NULL, said), NETC_PENDING);
    succeeds(netc_push(state, (double[]){x[4], 20, 0}, &answer, NULL, said));
    assert_true(fabs(answer - answers[4]) < 1e-5);

    fails_with(netc_push(state, (double[]){-1, 30, 0}, &answer, NULL, said), "`x` is -1");
    unsigned cautions;
    succeeds(netc_push(state, (double[]){99, 40, 0}, &answer, &cautions, said));
    assert_int_equal(cautions, NETC_OUT_OF_RANGE);
    netc_state_free(state);

    predictor =
        predictor_of(arena, trained_model(arena, sample_table(arena), NULL), NETC_ENGINE_INTERP);
    fails_with(netc_state_new(predictor, &state, said), "needs no state");
    assert_null(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(arrays_and_a_file_give_one_model),
        ARENA_TEST(a_copy_has_another_threshold),
        ARENA_TEST(a_saved_model_loads_and_a_damaged_one_does_not),
        ARENA_TEST(every_way_of_predicting_agrees),
        ARENA_TEST(rows_beyond_one_chunk_keep_their_places),
        ARENA_TEST(odd_rows_are_flagged_and_invalid_ones_refused),
        ARENA_TEST(wrong_programs_and_arrays_are_explained),
        ARENA_TEST(messages_name_no_option_of_the_command),
        ARENA_TEST(the_log_has_the_commands_advice),
        ARENA_TEST(free_text_comes_as_strings),
        ARENA_TEST(a_series_is_pushed_and_its_faults_are_explained),
        ARENA_TEST(the_callback_can_cancel),
        ARENA_TEST(the_callers_surroundings_change_nothing_and_are_kept),
        ARENA_TEST(threads_share_a_program_and_a_model),
    };
    setlocale(LC_ALL, "");
    said = netc_log_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    netc_log_free(said);
    return failures;
}
