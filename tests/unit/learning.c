/* Steps of learning in generated C equal the same steps of the trainer, on the interpreter. */
#include <math.h>
#include <sys/stat.h>

#include "core/train/descent.h"
#include "modelling.h"
#include "pipeline/fit/row_weights.h"
#include "pipeline/model/member.h"
#include "pipeline/model/prediction.h"
#include "tools/export/c/text.h"
#include "tools/export/export.h"

enum { ROW_COUNT = 40 };

static const char *table_text(Arena *arena)
{
    Random random = random_stream(1, "table");
    Text csv = {.arena = arena};
    text_add(&csv, "a,b,site,y,z,kind\n");
    for (int row = 0; row < ROW_COUNT; row++) {
        double a = random_uniform(&random), b = 9 * random_uniform(&random);
        text_addf(&csv, "%.3f,%s,s%d,%.3f,%s,%s\n", a,
                  row % 9 ? string_format(arena, "%.3f", b) : "", row % 5, 1 + a * b + row % 5,
                  row % 7 ? string_format(arena, "%.3f", a - b) : "",
                  a > 0.7 ? "up"
                  : b > 6 ? "far"
                          : "down");
    }
    return text_string(&csv);
}

static Batch batch_of(Arena *arena, const Model *model, const Fixture *fixture)
{
    return batch_of_table(arena, fixture->job.data->table, &model->columns);
}

/* A program that learns from each row in turn, and then prints its answers for them all. */
static const char *caller_text(Arena *arena, const Model *model, const Fixture *fixture)
{
    Batch batch = batch_of(arena, model, fixture);
    const double *actuals = read_actuals(arena, model, &batch, fixture->job.train, fixture->diags);
    Text c = {.arena = arena};
    text_add(&c, "#include <stdio.h>\n#include \"m.h\"\nstatic m_input in[99];\n"
                 "static m_weights weights;\nstatic m_output out;\n"
                 "int main(void) {\nm_init_weights(&weights);\n");
    for (uint32_t row = 0; row < ROW_COUNT; row++) {
        for (int i = 0; i < model->inputs.count; i++) {
            const Field *field = &model->inputs.fields[i];
            double value = batch_value(&batch, i, row) + (field->kind == KIND_CATEGORY);
            text_addf(&c, "in[%u].%s = %s;\n", row, field->name, c_number(arena, value, C_DOUBLE));
        }
        for (size_t i = 0; i < model->targets.count; i++)
            text_addf(&c, "out.%s = %s;\n", model->targets.items[i].name,
                      c_number(arena, actuals[row * (size_t)model->actual_width + i], C_DOUBLE));
        text_addf(&c, "if (m_learn(&weights, &in[%u], &out) != M_OK) return 1;\n", row);
    }
    text_addf(&c, "for (int row = 0; row < %d; row++) {\n", ROW_COUNT);
    text_add(&c, "if (m_predict_learnt(&weights, &in[row], &out) < 0) return 1;\n");
    for (size_t i = 0; i < model->targets.count; i++)
        text_addf(&c, "printf(\"%%.9g \", out.%s%s);\n", model->targets.items[i].name,
                  has_classes(&model->targets.items[i]) ? "_probability[0]" : "");
    text_add(&c, "}\nreturn 0;\n}\n");
    return text_string(&c);
}

static const char *run_generated(Arena *arena, const CModule *module, const char *caller)
{
    Diagnostics *diags = diagnostics_new(arena);
    const char *folder = string_format(arena, "%s.d", scratch_file(arena));
    CFiles files = c_module_print(module);
    const char *const texts[][2] = {
        {"m.h", files.header}, {"m.c", files.source}, {"main.c", caller}};
    assert_int_equal(mkdir(folder, S_IRWXU), 0);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        require(file_write(string_format(arena, "%s/%s", folder, texts[i][0]), texts[i][1],
                           strlen(texts[i][1]), diags),
                diags);
    const char *printed = scratch_file(arena);
    /* NOLINTNEXTLINE(cert-env33-c) */
    assert_int_equal(system(string_format(
                         arena,
                         "(cd %s && ${CC:-cc} -std=c99 -pedantic -Wall -Wextra -Wconversion "
                         "-Wshadow -Werror -DNETC_NO_VECTORS -c m.c && ${CC:-cc} main.c m.o -lm && "
                         "./a.out) >%s; status=$?; rm -r %s; exit $status",
                         folder, printed, folder)),
                     0);
    return file_read(arena, printed, SIZE_MAX / 2, diags)->text;
}

static const float *examples_of(Arena *arena, const Model *model, const Fixture *fixture)
{
    RowGraph *rows = row_graph_new(arena, model, model->columns.count, fixture->diags);
    Node *inputs = row_graph_pack(rows, &model->bound->program.inputs);
    Node *parts[] = {inputs, row_graph_targets(rows),
                     node_broadcast(graph_number(inputs->graph, 1), TYPE_F32, 1, ROWS)};
    bool is_weighted = model_settings(model)->weighting != WEIGHTING_NONE;
    graph_output(inputs->graph, node_concat(parts, 2 + is_weighted), ORDER_BY_ROW);
    float *examples = ARENA_ARRAY(arena, float, ROW_COUNT *(size_t)model->example_width);
    Batch batch = batch_of(arena, model, fixture);
    require(row_graph_run_once(rows, SMALL_JOB, &batch, fixture->job.train, examples) &&
                (!is_weighted ||
                 row_weights_fill(arena, model, fixture->job.data->table, fixture->job.train,
                                  ROW_COUNT, examples, fixture->diags)),
            fixture->diags);
    return examples;
}

static Node *loss_without_dropout(void *context, Node *examples, Pass pass)
{
    const Member *member = context;
    pass.training = false;
    Lowering lowering = {examples->graph, &member->model->tensors,
                         diagnostics_new(examples->graph->arena), pass,
                         .skips_missing_targets = true};
    return member_loss(&lowering, member, examples);
}

/* The trainer takes an epoch for each row, in a table that holds just that row. */
static void train_row_by_row(Arena *arena, Member *member, const float *examples, double rate,
                             LearnScope scope)
{
    const Model *model = member->model;
    LIST(Parameter) parameters = {0};
    for (size_t i = 0; i < model->first_width_weights; i++)
        if (scope == LEARN_ALL || strstr(model->inventory.weights.items[i].name, "output."))
            LIST_PUSH(arena, parameters, member_parameter(member, i));
    TrainJob job = {{loss_without_dropout, member, parameters.items, parameters.count},
                    {NULL, model->example_width, .train = rows_in_order(arena, 1)},
                    model_settings(model)->train,
                    .engine = SMALL_JOB};
    job.settings.optimizer.schedule = (Schedule){SCHEDULE_CONSTANT, .rate = rate};
    Descent *descent = descent_new(arena, &job);
    EngineKind engine;
    assert_true(descent_compile(descent, &engine, diagnostics_new(arena)));
    for (int row = 0; row < ROW_COUNT; row++) {
        job.examples.values = examples + (size_t)row * (size_t)model->example_width;
        descent_begin_epoch(descent, row);
        assert_true(descent_continue(descent) == 1);
    }
}

static void check_steps(Arena *arena, LearnScope scope, const char *program)
{
    Fixture fixture = fixture_of(arena, program, table_text(arena));
    FitResult result;
    Model *model = model_fit(arena, fixture.bound, &fixture.job, &result, fixture.diags);
    require(model, fixture.diags);
    const CModule *module = c_export(arena, model, "m", (Precision){0}, scope, fixture.diags);
    require(module, fixture.diags);
    const char *printed = run_generated(arena, module, caller_text(arena, model, &fixture));

    const double *before = answers_of(arena, model, &fixture, ENGINE_INTERP);
    const float *examples = examples_of(arena, model, &fixture);
    for (int i = 0; i < model->member_count; i++)
        train_row_by_row(arena, &model->members[i], examples, module->learning->rate, scope);
    const double *after = answers_of(arena, model, &fixture, ENGINE_INTERP);
    double moved = 0, missed = 0;
    for (int row = 0; row < ROW_COUNT; row++) {
        for (size_t i = 0; i < model->targets.count; i++) {
            const Target *target = &model->targets.items[i];
            int at = row * model->answers.count +
                     (has_classes(target) ? target->probabilities : target->answer);
            char *end;
            double value = strtod(printed, &end);
            assert_true(end > printed && isfinite(value));
            printed = end;
            missed = fmax(missed, fabs(value - after[at]));
            moved = fmax(moved, fabs(before[at] - after[at]));
        }
    }
    print_message("answers moved by %.2g, and differ by %.2g\n", moved, missed);
    assert_true(moved > 0.01 && missed < 2e-5);
}

static void the_output_layer_of_the_default_recipe(void **state)
{
    check_steps(*state, LEARN_OUTPUT,
                "inputs { a; b; site }\noutputs { y }\ntrain { effort = quick; epochs = 3 }");
}

static void every_layer_of_the_default_recipe(void **state)
{
    check_steps(*state, LEARN_ALL,
                "inputs { a; b; site }\noutputs { y | log | standardize; z; kind }\n"
                "train { effort = quick; epochs = 3; ensemble = 2 }");
}

static void every_kind_of_layer_under_sgd(void **state)
{
    check_steps(*state, LEARN_ALL,
                "inputs { a | spline(2, 5); b | standardize; site | embed(12) }\noutputs { kind }\n"
                "network { dense(20, l2 = 0.01, max_norm = 1) | prelu | layernorm | dropout(0.2) | "
                "dense(3) | residual(dense(9, l1 = 0.01) | gelu | dense(3)) }\n"
                "train { optimizer = sgd(0.1, momentum = 0.9, nesterov = true); epochs = 2; "
                "clip = 1; weight = balanced }");
}

static void a_sparse_first_layer(void **state)
{
    check_steps(*state, LEARN_ALL,
                "inputs { a | onehot(max = 100); site | onehot }\noutputs { y; z }\n"
                "network { dense(17) | tanh }\ntrain { optimizer = adam(0.05); epochs = 2 }");
}

static void an_exposure_quantiles_and_a_monotone_input(void **state)
{
    check_steps(*state, LEARN_ALL,
                "inputs { b | monotone(up); site }\n"
                "outputs { y | poisson(exposure = a); z | quantiles([0.1, 0.9]) }\n"
                "network { dense(6) | tanh }\ntrain { optimizer = adam(0.05); epochs = 2 }");
}

static void amounts_under_gamma_and_tweedie(void **state)
{
    check_steps(*state, LEARN_OUTPUT,
                "inputs { b; site }\noutputs { y | gamma; a | tweedie(1.5) }\n"
                "network { dense(6) | tanh }\ntrain { optimizer = adam(0.05); epochs = 2 }");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_output_layer_of_the_default_recipe),
        ARENA_TEST(every_layer_of_the_default_recipe),
        ARENA_TEST(every_kind_of_layer_under_sgd),
        ARENA_TEST(a_sparse_first_layer),
        ARENA_TEST(an_exposure_quantiles_and_a_monotone_input),
        ARENA_TEST(amounts_under_gamma_and_tweedie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
