/* netc init: a table and its targets in; the default recipe for them, as a program, out. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "language/syntax/format.h"
#include "language/syntax/print.h"

/* What `--max-size` chooses among, narrowest first. */
static const int small_widths[] = {2,  4,  6,  8,  12, 16, 20,  24, 32,
                                   40, 48, 56, 64, 80, 96, 112, 128};

/* "4000", "32k" or "1.5MB", in bytes; 0 if it is no size. */
static double parse_size(const char *text)
{
    static const char units[] = "km";
    enum { UNIT_STEP = 1024 };
    char *end;
    double size = strtod(text, &end);
    const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
    if (unit) {
        size *= pow(UNIT_STEP, (double)(unit - units + 1));
        end += 1 + (end[1] == 'i');
    }
    end += tolower((unsigned char)*end) == 'b';
    return *end == 0 && size >= 1 && isfinite(size) ? size : 0;
}

static const Source *bare_program(Invocation *invocation)
{
    Text text = {.arena = invocation->arena};
    text_add(&text, "outputs { ");
    for (size_t i = 0; i < invocation->targets.count; i++) {
        text_add(&text, i > 0 ? ", " : "");
        print_name(&text, invocation->targets.items[i]);
    }
    text_add(&text, invocation->classes ? " | classes" : "");
    text_add(&text, " }\n");
    Source source = {"--target", text_string(&text), text.length};
    return ARENA_COPY(invocation->arena, Source, &source, 1);
}

/* It is fitted to every row, so that no split can give it more levels, and so more weights. */
static const Model *small_model(Invocation *invocation, const Program *program,
                                const Experiment *experiment, int width)
{
    Arena *arena = invocation->arena;
    const BoundProgram *bound =
        experiment_bind(arena, experiment, program, width, diagnostics_new(arena));
    FitJob job = {experiment->data, experiment->data->rows, .engine = invocation->engine,
                  .shapes_only = true};
    return model_prepare(arena, bound, &job, invocation->diags);
}

static size_t weight_bytes(const Model *model)
{
    return model_parameter_count(model) * sizeof(float);
}

/* The widest that fits, by bisection; NULL after an error. */
static const Model *model_within(Invocation *invocation, const Program *program,
                                 const Experiment *experiment, double budget)
{
    const Model *best = NULL;
    const Model *tried = NULL;
    for (size_t low = 0, high = COUNT_OF(small_widths); low < high;) {
        size_t middle = (low + high) / 2;
        tried = small_model(invocation, program, experiment, small_widths[middle]);
        if (!tried)
            return NULL;
        if ((double)weight_bytes(tried) <= budget) {
            best = tried;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (!best)
        diag_help(diag_error(invocation->diags, NO_SPAN,
                             "the smallest network for %s takes %s, which is over `--max-size %s`",
                             experiment->table->name,
                             count_of(invocation->arena, weight_bytes(tried), "byte"),
                             invocation->max_size),
                  "allow more, or leave columns out of the table");
    return best;
}

static Status init(Invocation *invocation)
{
    double budget = invocation->max_size ? parse_size(invocation->max_size) : INFINITY;
    if (invocation->targets.count == 0)
        return wrong_call(invocation, "name the column to predict, with `--target COLUMN`");
    if (budget == 0)
        return wrong_call(invocation, "`--max-size` takes bytes, such as 4000, 32k or 1M, not `%s`",
                          invocation->max_size);

    const Program *program = resolve(invocation->arena, bare_program(invocation),
                                     &invocation->overrides, invocation->diags);
    Experiment experiment;
    if (!program || !open_experiment(invocation, program, invocation->operands[0], &experiment))
        return STATUS_FAILED;
    const BoundProgram *bound = experiment.bound;

    Text out = {.arena = invocation->arena};
    if (invocation->max_size) {
        const Model *model = model_within(invocation, program, &experiment, budget);
        if (!model)
            return STATUS_FAILED;
        bound = model->bound;
        text_addf(&out, "# The weights take at most %s as float32.\n",
                  count_of(out.arena, weight_bytes(model), "byte"));
    }
    program = &bound->program;
    text_add(&out, program->recipe->text);
    program_print_data(&out, program);
    Source written = {program->recipe->name, text_string(&out), out.length};
    const Source *formatted =
        format_program(out.arena, ARENA_COPY(out.arena, Source, &written, 1), invocation->diags);
    if (!formatted)
        return STATUS_FAILED;
    show_diagnostics(invocation);
    fputs(formatted->text, stdout);
    return STATUS_OK;
}

const Command init_command = {
    "init",
    "DATA.csv",
    "Print the default recipe for a table, as a program to edit.",
    "target classes max-size threads data",
    init,
};
