#include "tools/study/init.h"

#include <math.h>
#include <string.h>

#include "base/render.h"
#include "language/syntax/format.h"
#include "language/syntax/print.h"
#include "pipeline/advice/advice.h"
#include "tools/study/rewrite.h"

static void add_series_block(Text *out, const InitRequest *request)
{
    const struct {
        const char *name;
        int steps;
    } counts[] = {{"window", request->window}, {"hop", request->hop}, {"season", request->season}};
    Text text = {.arena = out->arena};
    for (size_t i = 0; i < request->series.count; i++) {
        text_add(&text, i > 0 ? ", " : request->series.count > 1 ? "series = [" : "series = ");
        print_name(&text, request->series.items[i]);
    }
    text_add(&text, request->series.count > 1 ? "]" : "");
    if (request->time) {
        text_addf(&text, "%stime = ", text.length ? "; " : "");
        print_name(&text, request->time);
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i].steps > 0)
            text_addf(&text, "%s%s = %d", text.length ? "; " : "", counts[i].name, counts[i].steps);
    if (text.length > 0)
        text_addf(out, "data { %s }\n", text_string(&text));
}

static const Source *bare_program(Arena *arena, const InitRequest *request, Diagnostics *diags)
{
    Text text = {.arena = arena};
    add_series_block(&text, request);
    text_add(&text, "outputs { ");
    for (size_t i = 0; i < request->targets.count; i++) {
        text_add(&text, i > 0 ? ", " : "");
        print_name(&text, request->targets.items[i]);
    }
    if (request->ahead)
        text_addf(&text, strchr(request->ahead, ',') ? " | ahead([%s])" : " | ahead(%s)",
                  request->ahead);
    text_add(&text, request->classes ? " | classes" : "");
    text_add(&text, " }\n");
    if (request->max_bytes)
        text_addf(&text, "device { cpu = cortex_m4; arithmetic = float32; flash = %.0f }\n",
                  floor(request->max_bytes));
    return source_new(arena, option_text(diags, "target", ""), text_string(&text));
}

/* A network would keep `run` from searching for one, so the program stays bare. */
static void add_device_program(Text *out, const Program *program)
{
    text_add(out,
             "# With no `network` block, `netc run` finds the most accurate model that fits.\n\n");
    text_add(out, program->source->text);
    const Value *effort = setting_value(&program->settings, "effort");
    if (setting_is_stated(&program->settings, "effort"))
        text_addf(out, "train { effort = %s }\n", effort->choice->signature->name);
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

/* The effort and the settings of series are in the text already.  NULL after an error. */
static const Source *with_sets(Arena *arena, const Source *source, const Overrides *overrides,
                               Diagnostics *diags)
{
    for (size_t i = 0; i < overrides->sets.count; i++) {
        Override set = overrides->sets.items[i];
        const Setting *setting = setting_find(set.name);
        if (strcmp(set.name, "effort") == 0 ||
            (setting && strcmp(setting_block(setting), "data") == 0))
            continue;
        const Source *edited = source_with_value(arena, source, set);
        if (edited == source) {
            diag_error(diags, NO_SPAN, "this program has no `%s` to set", set.name);
            return NULL;
        }
        source = edited;
    }
    return source;
}

const Source *init_program(Arena *arena, const InitRequest *request, Diagnostics *diags)
{
    const Program *program =
        resolve(arena, bare_program(arena, request, diags), request->overrides, diags);
    Experiment experiment;
    if (!program ||
        !experiment_open(arena, &(RunRequest){program, request->paths, .engine = request->engine},
                         &experiment, diags))
        return NULL;
    experiment_advise(arena, &experiment, request->engine, diags);
    advise_on_unread_series(arena, program, experiment.table, diags);

    Text out = {.arena = arena};
    const BoundProgram *bound = experiment.bound;
    add_offers(&out, &experiment);
    const Source *recipe = bound->program.recipe;
    if (request->max_bytes) {
        FitJob job = {experiment.data, experiment.split.train, experiment.split.validation,
                      request->engine, .shapes_only = true};
        const Model *full = model_prepare(arena, bound, &job, diags);
        if (!full || !search_can_succeed(full, &job, diags))
            return NULL;
        /* The settings of series follow, with the rest of `data`. */
        Program bare = bound->program;
        InitRequest outputs = {.targets = request->targets,
                               request->classes,
                               .ahead = request->ahead,
                               request->max_bytes};
        bare.source = bare_program(arena, &outputs, diags);
        add_device_program(&out, &bare);
    } else {
        text_add(&out, recipe->text);
    }
    program_print_data(&out, &bound->program);
    const Source *written = with_sets(arena, source_new(arena, recipe->name, text_string(&out)),
                                      &program->overrides, diags);
    return written ? format_program(arena, written, diags) : NULL;
}
