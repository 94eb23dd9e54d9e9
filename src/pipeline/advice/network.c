/* A network that is too deep to train, or too large for its rows. */

#include "base/render.h"
#include "pipeline/advice/adviser.h"

/* Plain descent takes the gradient as it comes; the other optimisers rescale it. */
enum { MOST_SIGMOIDS_FOR_SGD = 3, MOST_SIGMOIDS = 5 };

/* Parameters for each fact in the training rows, with and without something that holds the weights
 * back. */
enum { MOST_REGULARIZED = 600, MOST_UNREGULARIZED = 50, FEW_PARAMETERS = 1000 };
static const double least_telling_decay = 0.05;

static bool is_sigmoid(const Formula *formula)
{
    return formula->kind == FORMULA_CALL &&
           (formula->function->body ? is_sigmoid(formula->function->body)
                                    : formula->function == builtin_function("sigmoid"));
}

typedef struct {
    double count; /* of the hidden sigmoids that have no `residual` around them */
    Span last;
    bool normalized;
} SigmoidStack;

static void add_layers(SigmoidStack *stack, Pipeline layers, double times)
{
    for (size_t i = 0; i < layers.count && !call_has(layers.items[i], TRAIT_OUTPUT); i++) {
        const Call *call = layers.items[i];
        stack->normalized |= call_has(call, TRAIT_NORMALIZES);
        if (call_has(call, TRAIT_REPEATS)) {
            add_layers(stack, call_layers(call), times * call_number(call, "n"));
        } else if (call_has(call, TRAIT_FUNCTION) && is_sigmoid(call->arguments[0].formula)) {
            stack->count += times;
            stack->last = call->span;
        }
    }
}

void advise_on_effort(const Program *program, Diagnostics *diags)
{
    if (program->recipe || program->settings.effort == EFFORT_NORMAL)
        return;
    diag_help(
        diag_warning(diags, setting_value(&program->settings, "effort")->span,
                     "`effort` sizes the default recipe, so it does nothing beside `network`"),
        "remove one of the two; `epochs` and `ensemble` size a program's own training");
}

void advise_on_depth(const Program *program, Diagnostics *diags)
{
    SigmoidStack stack = {0};
    add_layers(&stack, program->network, 1);
    bool is_sgd = program->settings.train.optimizer.kind == OPTIMIZER_SGD;
    if (stack.normalized || stack.count <= (is_sgd ? MOST_SIGMOIDS_FOR_SGD : MOST_SIGMOIDS))
        return;
    Diag *diag = diag_warning(diags, stack.last,
                              "a stack of %.0f sigmoids is too deep to train well", stack.count);
    diag_note(diag, NO_SPAN,
              "the gradient vanishes: each passes on at most a quarter of it, so the first layers "
              "barely learn");
    diag_help(diag, "use `silu`, `relu` or `tanh` instead");
}

void advise_on_size(const Adviser *adviser)
{
    const Model *model = adviser->model;
    const Settings *settings = model_settings(model);
    bool regularized = settings->train.optimizer.decay >= least_telling_decay;
    const LayerShape *largest = model->inventory.layers.items;
    for (size_t i = 0; i < model->inventory.layers.count; i++) {
        const LayerShape *layer = &model->inventory.layers.items[i];
        regularized |=
            stage_of(layer->call)->regularizes && stage_of(layer->call)->regularizes(layer->call);
        largest = layer->parameter_count > largest->parameter_count ? layer : largest;
    }
    const Split *split = &adviser->input.split;
    size_t rows = split->train.count + (model->member_count > 1 ? split->validation.count : 0);
    size_t parameters = model->inventory.parameter_count;
    size_t facts = 0; /* that a row tells: the last class's probability follows from the others */
    for (size_t i = 0; i < model->targets.count; i++) {
        int classes = model->targets.items[i].classes.count;
        facts += classes > 2 ? (size_t)classes - 1 : 1;
    }
    size_t most = (regularized ? MOST_REGULARIZED : MOST_UNREGULARIZED) * rows * facts;
    if (adviser->program->recipe || parameters <= FEW_PARAMETERS || parameters <= most)
        return;

    const Program *program = adviser->program;
    Diag *diag = diag_warning(
        adviser->diags, written_or(program, largest->call->span, network_place(program)),
        "%s are far too few for %s", count_of(adviser->arena, rows, "training row"),
        count_of(adviser->arena, parameters, "parameter"));
    diag_note(diag, NO_SPAN,
              "the network can overfit: memorise these rows, and then fail on new ones");
    diag_help(diag, regularized ? "gather more rows, or leave out `network` and `train` to use the "
                                  "default recipe"
                                : "add `dropout(0.2)` after its layers, or gather more rows");
}
