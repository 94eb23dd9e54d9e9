#include "tools/study/init.h"

#include "base/render.h"
#include "language/syntax/format.h"
#include "language/syntax/print.h"
#include "pipeline/advice/advice.h"

/* What a limit on the size chooses among, narrowest first. */
static const int small_widths[] = {2,  4,  6,  8,  12, 16, 20,  24, 32,
                                   40, 48, 56, 64, 80, 96, 112, 128};

static const Source *bare_program(Arena *arena, const InitRequest *request, Diagnostics *diags)
{
    Text text = {.arena = arena};
    text_add(&text, "outputs { ");
    for (size_t i = 0; i < request->targets.count; i++) {
        text_add(&text, i > 0 ? ", " : "");
        print_name(&text, request->targets.items[i]);
    }
    text_add(&text, request->classes ? " | classes" : "");
    text_add(&text, " }\n");
    return source_new(arena, option_text(diags, "target", ""), text_string(&text));
}

static size_t weight_bytes(const Model *model)
{
    return (model_parameter_count(model) + model->text_weight_count) * sizeof(float);
}

/* The widest that fits, by bisection; NULL after an error.  Each is fitted to every row, so that no
 * split can give it more levels, and so more weights. */
static const Model *model_within(Arena *arena, const InitRequest *request, const Program *program,
                                 const Experiment *experiment, Diagnostics *diags)
{
    FitJob job = {experiment->data, experiment->data->rows, .engine = request->engine,
                  .shapes_only = true};
    const Model *best = NULL;
    const Model *tried = NULL;
    for (size_t low = 0, high = COUNT_OF(small_widths); low < high;) {
        size_t middle = (low + high) / 2;
        const BoundProgram *bound = experiment_bind(arena, experiment, program,
                                                    small_widths[middle], diagnostics_new(arena));
        tried = model_prepare(arena, bound, &job, diags);
        if (!tried)
            return NULL;
        if ((double)weight_bytes(tried) <= request->max_bytes) {
            best = tried;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (!best)
        diag_help(diag_error(diags, NO_SPAN,
                             "the smallest network for %s takes %s, which is over `%s`",
                             experiment->table->name, count_of(arena, weight_bytes(tried), "byte"),
                             option_text(diags, "max-size", request->max_size)),
                  "allow more, or leave columns out of the table");
    return best;
}

static void add_offers(Text *out, const Experiment *it)
{
    const BoundProgram *bound = it->bound;
    for (const Head *head = bound->heads; head < bound->heads + bound->program.outputs.count;
         head++) {
        for (size_t i = 0; head->type == &number_head && i < head->line->selectors.count; i++) {
            const Field *field = &bound->columns.fields[head->line->fields[i]];
            OutputOffer offer =
                offer_for_target(out->arena, it->table, field->column, it->split.train);
            if (offer.line)
                text_addf(out, "# For %s, try this in `outputs`: %s\n", offer.looks_like,
                          string_escaped(out->arena, offer.line));
        }
    }
}

const Source *init_program(Arena *arena, const InitRequest *request, Diagnostics *diags)
{
    const Program *program =
        resolve(arena, bare_program(arena, request, diags), request->overrides, diags);
    Experiment experiment;
    if (!program ||
        !experiment_open(arena, &(RunRequest){program, request->path, .engine = request->engine},
                         &experiment, diags))
        return NULL;
    experiment_advise(arena, &experiment, request->engine, diags);

    Text out = {.arena = arena};
    const BoundProgram *bound = experiment.bound;
    if (request->max_size) {
        const Model *model = model_within(arena, request, program, &experiment, diags);
        if (!model)
            return NULL;
        bound = model->bound;
        text_addf(&out, "# The weights take at most %s as float32.\n",
                  count_of(arena, weight_bytes(model), "byte"));
    }
    add_offers(&out, &experiment);
    const Source *recipe = bound->program.recipe;
    text_add(&out, recipe->text);
    program_print_data(&out, &bound->program);
    return format_program(arena, source_new(arena, recipe->name, text_string(&out)), diags);
}
