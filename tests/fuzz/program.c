/* Any text as a program, perhaps followed by a NUL and a table.
 *
 * A program that resolves must do so again once it is written out.  A small one is then trained for
 * an epoch, and the model must be scored, saved, loaded and used without a fault. */
#include "models.h"

#include "data/open.h"
#include "pipeline/driver/driver.h"
#include "pipeline/score/score.h"
#include "pipeline/split/split.h"

enum { MOST_STAGES = 60, LARGEST_SIZE = 64, MOST_MEMBERS = 3, MOST_PARAMETERS = 20000 };

static const char usual_table[] = "x,y,z,day,kind,label\n"
                                  "1,2.5,0,2024-01-31,a,no\n"
                                  "2,-1,1,2024-02-29 13:30,b,yes\n"
                                  ",4,0,2023-07-01,a,no\n"
                                  "4,0.5,1,,c,yes\n"
                                  "5,8,,2024-11-11,,no\n"
                                  "7,3,1,2022-05-05,b,yes\n"
                                  "9,6,0,2024-03-03,a,no\n"
                                  "3,1,1,2024-04-04,b,\n";

static size_t pipeline_size(const Pipeline *pipeline);

/* The stages in a value, or too many if it could be the size of something large. */
static size_t value_size(const Value *value)
{
    size_t size = value->kind == VALUE_NUMBER && value->number > LARGEST_SIZE ? MOST_STAGES : 0;
    for (size_t i = 0; i < value->list.count; i++)
        size += value_size(&value->list.items[i]);
    if (value->kind == VALUE_CHOICE)
        size += pipeline_size(&(Pipeline){(const Call *[]){value->choice}, .count = 1});
    return size + pipeline_size(&value->pipeline);
}

static size_t pipeline_size(const Pipeline *pipeline)
{
    size_t size = 0;
    for (size_t i = 0; i < pipeline->count && size < MOST_STAGES; i++) {
        const Call *call = pipeline->items[i];
        size_t own = 1;
        for (int k = 0; k < signature_param_count(call->signature); k++) {
            bool is_size = call->signature->params[k].accepts & (ACCEPTS_COUNT | ACCEPTS_WHOLE);
            if (is_size || call->arguments[k].kind != VALUE_NUMBER)
                own += value_size(&call->arguments[k]);
        }
        size += call_is(call, "repeat") ? own * (size_t)call->arguments[0].number : own;
    }
    return size;
}

static bool is_small(const BoundProgram *bound)
{
    size_t size = pipeline_size(&bound->program.network);
    for (size_t i = 0; i < bound->program.inputs.count; i++)
        size += pipeline_size(&bound->program.inputs.items[i].stages);
    return size < MOST_STAGES && bound->program.settings.ensemble <= MOST_MEMBERS;
}

static void assert_can_be_written(Arena *arena, const Program *program, Diagnostics *diags)
{
    Text text = {.arena = arena};
    program_print(&text, program);
    Source *source = ARENA_NEW(arena, Source);
    *source = (Source){"written", text_string(&text), text.length};
    assert(resolve(arena, source, NULL, diags));
}

static const Model *fit_briefly(Arena *arena, const RunRequest *request, Diagnostics *diags)
{
    RunResult run = {.request = *request};
    if (!experiment_open(arena, request, &run.experiment, diags) || !is_small(run.experiment.bound))
        return NULL;
    BoundProgram *brief = ARENA_COPY(arena, BoundProgram, run.experiment.bound, 1);
    brief->program.settings.train.epochs = 1;
    run.experiment.bound = brief;
    bool sound = run_fit(arena, &run, diags) &&
                 model_parameter_count(run.model) <= MOST_PARAMETERS &&
                 run_finish(arena, &run, (Monitor){0}, diags);
    return sound ? run.model : NULL;
}

static void fuzz(Arena *arena, Source input, Diagnostics *diags)
{
    Source rows = split_off(&input);
    if (rows.length == 0)
        rows = (Source){"table", usual_table, sizeof usual_table - 1};
    const Program *program = resolve(arena, ARENA_COPY(arena, Source, &input, 1), NULL, diags);
    assert(program || diags->error_count > 0);
    if (!program)
        return;
    assert_can_be_written(arena, program, diags);

    const Model *model = fit_briefly(
        arena, &(RunRequest){program, one_path(arena, file_of(arena, rows)), .engine = fuzz_engine},
        diags);
    if (!model)
        return;
    const char *path = string_format(arena, "fuzz-%d.netm", (int)getpid());
    OutputFile *file = output_open(arena, path, diags);
    model = file && model_save(model, file, diags) ? model_load(arena, path, diags) : NULL;
    unlink(path);
    assert(model);
    assert_predicts(arena, model, diags);
}
