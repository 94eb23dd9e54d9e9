/* The classic methods, against their formulas. */
#include <math.h>

#include "base/vectors.h"
#include "core/engine/evaluator.h"
#include "core/graph/gradient.h"
#include "language/stages/eigen.h"
#include "language/stages/entropy.h"
#include "modelling.h"
#include "pipeline/model/row_graph.h"

/* A table of x0, x1 and so on, and y.  NaN is a gap. */
static const char *csv_of(Arena *arena, const double *values, int rows, int width)
{
    Text csv = {.arena = arena};
    for (int unit = 0; unit < width; unit++)
        text_addf(&csv, "x%d,", unit);
    text_add(&csv, "y\n");
    for (int row = 0; row < rows; row++) {
        for (int unit = 0; unit < width; unit++, values++)
            text_addf(&csv, isnan(*values) ? "," : "%.17g,", *values);
        text_addf(&csv, "%d\n", row);
    }
    return text_string(&csv);
}

/* What `stages` make of each row, in double precision; `*width` becomes its length. */
static const double *coded(Arena *arena, const char *stages, const double *values, int rows,
                           int *width, bool training)
{
    const char *program = string_format(
        arena, "inputs { like(\"x*\") | %s }\noutputs { y | raw }\nnetwork { }", stages);
    Fixture fixture = fixture_of(arena, program, csv_of(arena, values, rows, *width));
    const Model *model = model_prepare(arena, fixture.bound, &fixture.job, fixture.diags);
    require(model, fixture.diags);
    const Line *line = model->bound->program.inputs.items;
    RowGraph *graph = row_graph_of_line(arena, model, line, fixture.diags);
    graph->lowering.pass.training = training;
    Signal result = row_graph_line(graph, line, line->stages.count);
    graph_output(result.node->graph, result.node, ORDER_BY_ROW);
    *width = result.width;
    double *out = ARENA_ARRAY(arena, double, (size_t)rows *result.width);
    Batch batch = batch_of_table(arena, fixture.job.data->table, &model->columns);
    require(row_graph_finish(graph) && row_graph_compile(graph, fixture.job.engine, 0) &&
                row_graph_run(graph, &batch, fixture.job.train, drain_rows, out),
            fixture.diags);
    return out;
}

/* Sums of a few outer products, of blocks and of ones, so that values repeat and vanish. */
static double *awkward_matrix(Arena *arena, int size, Random *random)
{
    double *matrix = ARENA_ARRAY(arena, double, (size_t)size *size);
    double *factor = ARENA_ARRAY(arena, double, size);
    for (uint32_t terms = random_below(random, 2 * size); terms > 0; terms--) {
        double scale = pow(10, -3 * random_uniform(random)) / size;
        for (int i = 0; i < size; i++)
            factor[i] = i % 5 == 3 ? 0 : scale * random_normal(random) / 3;
        for (int i = 0; i < size; i++)
            vector_add(matrix + (size_t)i * size, factor[i], factor, size);
    }
    for (int i = 0, lift = (int)random_below(random, 2); i < size; i++)
        matrix[(size_t)i * size + i] += 0.25 * lift;
    return matrix;
}

static void eigenvectors_are_orthonormal_and_satisfy_their_equation(void **state)
{
    Random random = random_stream(1, "matrices");
    for (int size = 1; size < 100; size += 1 + size / 12) {
        const double *matrix = awkward_matrix(*state, size, &random);
        const Spectrum *spectrum =
            spectrum_new(*state, ARENA_COPY(*state, double, matrix, (size_t)size *size), size);
        double *values = ARENA_ARRAY(*state, double, size);
        for (int k = 0; k < size; k++)
            values[k] = spectrum_value(spectrum, k);
        const double *vectors = spectrum_vectors(spectrum, values, size);
        for (size_t k = 0; k < (size_t)size; k++) {
            const double *vector = vectors + k * size;
            assert_true(k == 0 || values[k] <= values[k - 1]);
            for (size_t i = 0; i < (size_t)size; i++) {
                assert_close(vector_dot(matrix + i * size, vector, size), values[k] * vector[i],
                             1e-12);
                assert_close(vector_dot(vectors + i * size, vector, size), i == k, 1e-12);
            }
        }
    }
}

/* The values are scikit-learn's, from PCA(2) and TruncatedSVD(2). */
static void pca_and_svd_agree_with_scikit_learn(void **state)
{
    static const double table[] = {2, 0, 1, 4, 1, 3, 1, 5, 2, 7, 3, 9, 0, 2, 4};
    static const double pca[] = {-2.84456551, -2.28471015, 0.05260146, -1.75442831, -2.27260762,
                                 2.74126589,  6.72780437,  0.23617625, -1.66323270, 1.06169633};
    static const double svd[] = {1.88121292, -1.03686535, 4.85569231,  -1.22033480, 3.78539468,
                                 3.75717439, 11.73657618, -1.07500361, 3.68455819,  1.70186173};
    const double *by_pca = coded(*state, "pca(2)", table, 5, &(int){3}, false);
    const double *by_svd = coded(*state, "svd(2)", table, 5, &(int){3}, false);
    for (size_t i = 0; i < COUNT_OF(pca); i++) {
        assert_close(by_pca[i], pca[i], 1e-7);
        assert_close(by_svd[i], svd[i], 1e-7);
    }
}

/* Wide and long enough for several panels and blocks, far from 0, and of rank 100. */
static void whitened_components_have_unit_covariance(void **state)
{
    enum { COUNT = 4000, WIDTH = 150, RANK = 100 };
    Random random = random_stream(1, "table");
    double *table = ARENA_ARRAY(*state, double, (size_t)COUNT *WIDTH);
    for (int i = 0; i < COUNT * WIDTH; i++)
        table[i] = i % WIDTH < RANK ? 1e6 + i / 1e5 + random_normal(&random) : table[i - RANK];
    int width = WIDTH;
    const double *white = coded(*state, "pca(whiten = true)", table, COUNT, &width, false);
    assert_int_equal(width, RANK);
    for (int i = 0; i < RANK; i++) {
        for (int j = 0; j <= i; j++) {
            double sum = 0;
            for (int row = 0; row < COUNT; row++)
                sum += white[row * RANK + i] * white[row * RANK + j];
            assert_close(sum / COUNT, i == j, 1e-8);
        }
    }
}

enum { CANVAS_WIDTH = 13, CANVAS_HEIGHT = 9, CANVAS = CANVAS_WIDTH * CANVAS_HEIGHT, GLYPH = 6 };

static void moved_glyphs_come_out_alike(void **state)
{
    enum { BLANK, DASH, STROKE, MOVED_STROKE, SLANTED_STROKE, COUNT };
    double canvases[COUNT][CANVAS_HEIGHT][CANVAS_WIDTH] = {0};
    for (int i = 0; i < 5; i++) {
        canvases[DASH][7][i] = 0.3;
        canvases[STROKE][i][0] = canvases[MOVED_STROKE][i + 4][12] = 1 + i;
        canvases[SLANTED_STROKE][i + 1][i + 3] = 1 + i;
    }
    const double *out =
        coded(*state, "glyph(13, 9, 6)", &canvases[0][0][0], COUNT, &(int){CANVAS}, false);
    const double(*glyphs)[GLYPH][GLYPH] = (const double(*)[GLYPH][GLYPH])out;
    for (int row = 0; row < GLYPH; row++) {
        for (int column = 0; column < GLYPH; column++) {
            assert_true(glyphs[BLANK][row][column] == 0);
            assert_close(glyphs[DASH][row][column], glyphs[DASH][GLYPH - 1 - row][column], 1e-12);
            assert_close(glyphs[MOVED_STROKE][row][column], glyphs[STROKE][row][column], 1e-12);
        }
    }
    /* The dash spans 2 pixels down, so its middle rows lie a sixth of a pixel off the ink. */
    assert_close(glyphs[DASH][2][2], 0.3 * 5 / 6, 1e-12);
    assert_true(glyphs[SLANTED_STROKE][1][2] > glyphs[SLANTED_STROKE][1][0]);
    assert_true(glyphs[SLANTED_STROKE][4][2] > glyphs[SLANTED_STROKE][4][5]);
}

static void random_fills_are_values_of_the_column_in_training_alone(void **state)
{
    enum { COUNT = 4000, SEEN = 4 };
    double *table = ARENA_ARRAY(*state, double, COUNT);
    for (int row = 0; row < COUNT; row++)
        table[row] = row < SEEN ? (double)row : NAN;
    const double *training = coded(*state, "impute(random)", table, COUNT, &(int){1}, true);
    const double *later = coded(*state, "impute(random)", table, COUNT, &(int){1}, false);
    int counts[SEEN] = {0};
    int repeats = 0;
    for (int row = SEEN; row < COUNT; row++) {
        assert_true(later[row] == 1.5 && training[row] == (int)training[row] % SEEN);
        counts[(int)training[row]]++;
        repeats += training[row] == training[(row + 192) % COUNT];
    }
    for (int value = 0; value < SEEN; value++)
        assert_in_range(counts[value], 900, 1100);
    assert_in_range(repeats, 900, 1100);
}

static void autoassociation_fills_gaps_from_related_columns(void **state)
{
    enum { COUNT = 600, WIDTH = 4 };
    Random random = random_stream(1, "table");
    double table[COUNT][WIDTH];
    for (int row = 0; row < COUNT; row++) {
        double cause = random_normal(&random);
        memcpy(table[row], (double[]){cause, 100 - 20 * cause, 2 * cause, 7}, sizeof *table);
        if (row % 5 == 0)
            table[row][1] = table[row][3] = NAN;
    }
    const double *out = coded(*state, "impute(autoassoc)", *table, COUNT, &(int){WIDTH}, false);
    double squares = 0;
    for (int row = 0; row < COUNT; row++, out += WIDTH) {
        assert_true(out[0] == table[row][0] && out[3] == 7);
        squares += pow(out[1] - (100 - 20 * out[0]), 2);
    }
    assert_close(sqrt(5 * squares / COUNT), 0, 3); /* the mean would give 20 */
}

/* Twenty-four columns follow exactly from ten causes, so nearly every gap can be solved for. */
static void autoassociation_copes_with_many_gaps(void **state)
{
    enum { COUNT = 1500, WIDTH = 24, CAUSES = 10 };
    Random random = random_stream(2, "table");
    double loadings[CAUSES][WIDTH];
    for (int k = 0; k < CAUSES; k++)
        for (int i = 0; i < WIDTH; i++)
            loadings[k][i] = random_normal(&random) / sqrt(CAUSES);
    double *truth = ARENA_ARRAY(*state, double, (size_t)COUNT *WIDTH);
    double *table = ARENA_ARRAY(*state, double, (size_t)COUNT *WIDTH);
    for (int row = 0; row < COUNT; row++) {
        for (int k = 0; k < CAUSES; k++) {
            double cause = random_normal(&random);
            for (int i = 0; i < WIDTH; i++)
                truth[row * WIDTH + i] += cause * loadings[k][i];
        }
    }
    for (int i = 0; i < COUNT * WIDTH; i++)
        table[i] = random_uniform(&random) < 0.3 ? NAN : truth[i];
    const double *out = coded(*state, "impute(autoassoc)", table, COUNT, &(int){WIDTH}, false);
    double squares = 0;
    for (int i = 0; i < COUNT * WIDTH; i++)
        squares += pow(out[i] - truth[i], 2);
    assert_close(sqrt(squares / (0.3 * COUNT * WIDTH)), 0, 0.25); /* one pass gives about 0.5 */
}

static void feed_activations(void *context, const Tensor *inputs, size_t first, size_t count)
{
    (void)context, (void)first, (void)count;
    for (int unit = 0; unit < 3; unit++)
        tensor_set(inputs, unit, 0, 0.9 - 0.4 * unit);
}

static void entropy_and_its_gradient_have_the_known_values(void **state)
{
    static const double wanted[] = {0.853236, -0.228274, 0.163584, 1.236543};
    for (EngineKind engine = ENGINE_INTERP; engine <= ENGINE_INTERP + UNIT_HAS_JIT; engine++) {
        Graph *graph = graph_new(*state);
        Node *z = graph_input(graph, TYPE_F32, 3, ORDER_BY_UNIT);
        Node *entropy = entropy_of(z);
        Node *gradient = graph_gradients(entropy, graph_number(graph, 1), &z, 1)[0];
        graph_output(graph, node_concat((Node *[]){entropy, gradient}, 2), ORDER_BY_ROW);
        float results[COUNT_OF(wanted)];
        evaluator_run(evaluator_new(*state, graph, (Engine){.kind = engine}, 1,
                                    &(Diagnostics){.arena = *state}),
                      1, (RowStream){feed_activations, drain_rows, results});
        for (size_t i = 0; i < COUNT_OF(wanted); i++)
            assert_close(results[i], wanted[i], 2e-6);
    }
}

/* The training loss in each epoch, of a network that learns nothing and whose target is 0. */
static const EpochLoss *idle_losses(Arena *arena, const char *network, int rows, int epochs)
{
    const char *program = string_format(
        arena,
        "fn square(x) = x^2\ninputs { x0 | raw }\noutputs { x1 | raw }\nnetwork { %s }\n"
        "train { optimizer = sgd(1e-30); epochs = %d }",
        network, epochs);
    const double *zeros = ARENA_ARRAY(arena, double, 2 * (size_t)rows);
    Fixture fixture = fixture_of(arena, program, csv_of(arena, zeros, rows, 2));
    Model *model = model_prepare(arena, fixture.bound, &fixture.job, fixture.diags);
    require(model, fixture.diags);
    const Tensor *weights = store_find(&model->tensors, "output.weight");
    for (int i = 0; i < weights->extent[1]; i++)
        tensor_set(weights, 0, i, weights->extent[1] == 1);
    FitResult result;
    require(model_train(model, &fixture.job, &result, fixture.diags), fixture.diags);
    return result.overall.history.items;
}

static void the_entropy_cycle_scales_with_the_epochs(void **state)
{
    const double penalty = 0.15 * log(4);
    for (int scale = 1; scale <= 10; scale += 9) {
        const EpochLoss *losses =
            idle_losses(*state, "dense(4) | sigmoid | entropy", 3, 20 * scale);
        for (int epoch = 0; epoch < 20 * scale; epoch++)
            assert_close(losses[epoch].train,
                         epoch / scale < 16 && epoch / scale % 4 > 0 ? penalty : 0, 1e-6);
    }
    const EpochLoss *losses =
        idle_losses(*state, "dense(4) | sigmoid | entropy(cycles = 0)", 3, 20);
    for (int epoch = 0; epoch < 20; epoch++)
        assert_close(losses[epoch].train, penalty, 1e-6);
}

/* A normal variable's second and fourth moments are its variance, and thrice its square. */
static void noise_is_normal(void **state)
{
    assert_close(idle_losses(*state, "noise(2)", 50000, 1)->train, 4, 0.1);
    assert_close(idle_losses(*state, "noise(1) | square", 50000, 1)->train, 3, 0.15);
}

static void sparse_layers_start_with_k_inputs_for_each_unit(void **state)
{
    Fixture fixture = fixture_of(
        *state,
        "outputs { y | raw }\n"
        "network { dense(60, sparse(9)) | dense(40, sparse(12)) | dense(30, sparse_glorot(24)) }",
        "x,y\n1,2\n3,4\n");
    const Model *model = model_prepare(*state, fixture.bound, &fixture.job, fixture.diags);
    require(model, fixture.diags);
    const int counts[] = {1, 12, 24};
    const double limits[] = {sqrt(3), 0.5, 1 / 3.0};
    for (int layer = 0; layer < 3; layer++) {
        const Tensor *weights =
            store_find(&model->tensors, string_format(*state, "dense%d.weight", layer + 1));
        double largest = 0;
        for (int unit = 0; unit < weights->extent[0]; unit++) {
            int count = 0;
            for (int input = 0; input < weights->extent[1]; input++) {
                count += tensor_get(weights, unit, input) != 0;
                largest = fmax(largest, fabs(tensor_get(weights, unit, input)));
            }
            assert_int_equal(count, counts[layer]);
        }
        assert_close(largest / limits[layer], 0.95, 0.05);
    }
}

/* The one weight of y = w x, fitted to y = 3 x, where the mean of x squared is 1. */
static double slope_fitted(Arena *arena, const char *options, const char *settings, int rows)
{
    double *table = ARENA_ARRAY(arena, double, 2 * (size_t)rows);
    for (int i = 0; i < 2 * rows; i++)
        table[i] = (i % 4 < 2 ? 1 : -1) * (i % 2 ? 3 : 1);
    const char *program = string_format(arena,
                                        "inputs { x0 | raw }\noutputs { x1 | raw | loss(sse) }\n"
                                        "network { output(zeros, bias = false%s) }\ntrain { %s }",
                                        options, settings);
    Fixture fixture = fixture_of(arena, program, csv_of(arena, table, rows, 2));
    const Model *model =
        model_fit(arena, fixture.bound, &fixture.job, &(FitResult){0}, fixture.diags);
    require(model, fixture.diags);
    return tensor_get(store_find(&model->tensors, "output.weight"), 0, 0);
}

static void penalties_and_limits_move_the_optimum_as_they_should(void **state)
{
    static const char *const optimizers[] = {"optimizer = sgd(0.3)", "optimizer = lbfgs"};
    for (size_t i = 0; i < COUNT_OF(optimizers); i++) {
        for (int rows = 1; rows < 2000; rows += 700) {
            assert_close(slope_fitted(*state, "", optimizers[i], rows), 3, 1e-5);
            assert_close(slope_fitted(*state, ", l2 = 0.5", optimizers[i], rows), 2, 1e-5);
            assert_close(slope_fitted(*state, ", l1 = 0.5", optimizers[i], rows), 2.5, 1e-5);
        }
    }
    assert_close(slope_fitted(*state, ", max_norm = 2", *optimizers, 4), 2, 1e-5);
    assert_close(slope_fitted(*state, "", "optimizer = sgd(1); clip = 0.25; epochs = 4", 4), 1,
                 1e-5);
    /* The losses before each step are 4.5, 1.125 and 0.28. */
    assert_close(slope_fitted(*state, "", "optimizer = sgd(0.5); goal = 1", 4), 2.625, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(eigenvectors_are_orthonormal_and_satisfy_their_equation),
        ARENA_TEST(pca_and_svd_agree_with_scikit_learn),
        ARENA_TEST(whitened_components_have_unit_covariance),
        ARENA_TEST(moved_glyphs_come_out_alike),
        ARENA_TEST(random_fills_are_values_of_the_column_in_training_alone),
        ARENA_TEST(autoassociation_fills_gaps_from_related_columns),
        ARENA_TEST(autoassociation_copes_with_many_gaps),
        ARENA_TEST(entropy_and_its_gradient_have_the_known_values),
        ARENA_TEST(the_entropy_cycle_scales_with_the_epochs),
        ARENA_TEST(noise_is_normal),
        ARENA_TEST(sparse_layers_start_with_k_inputs_for_each_unit),
        ARENA_TEST(penalties_and_limits_move_the_optimum_as_they_should),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
