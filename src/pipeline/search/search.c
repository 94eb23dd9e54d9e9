#include "pipeline/search/search.h"

#include <math.h>

#include "pipeline/device/budget.h"
#include "pipeline/fit/ensemble.h"
#include "pipeline/search/guesses.h"
#include "pipeline/search/schedule.h"
#include "pipeline/search/teaching.h"
#include "pipeline/search/trials.h"

enum { SYNTHETIC_FOR_ROW = 60, MOST_SYNTHETIC_CELLS = 6000000 };

bool program_searches(const Program *program)
{
    Device device = program->settings.device;
    return program->recipe && !program->states_network && device_has_limits(device);
}

FitJob teacher_job(Arena *arena, const BoundProgram *bound, const FitJob *job)
{
    const Settings *settings = &bound->program.settings;
    FitJob own = *job;
    own.stays_on_host = true;
    if (!folds_differ(settings, job))
        return own;
    SplitShares shares = {(double)job->validation.count / (double)job->train.count,
                          .seed = settings->train.seed};
    Split split;
    if (shares.validation >= 1 ||
        !split_rows(arena, job->data, job->train, shares, &split, diagnostics_new(arena)))
        split = (Split){.train = job->train};
    own.train = split.train;
    own.validation = split.validation;
    return own;
}

Monitor teacher_monitor(Arena *arena, const FitJob *job)
{
    return monitor_of_part(arena, job, 0, TEACHERS_SHARE_OF_WORK);
}

bool search_can_succeed(const Model *teacher, const FitJob *job, Diagnostics *diags)
{
    Arena *arena = arena_new(diags->arena); /* a message may point into a student's program */
    SearchState search = search_new(arena, teacher, job, diags);
    Architecture smallest;
    if (!check_smallest(&search, &smallest))
        return false;
    arena_free(arena);
    return true;
}

static bool keep_scored_model(const SearchResult *earlier, SearchResult *result, Diagnostics *diags)
{
    diag_inform(diags, NO_SPAN,
                "kept the model that was scored, since one that learns from all the rows "
                "outgrows the device");
    result->model = earlier->model;
    return true;
}

/* It keeps the chosen shape, unless that overflows once it is trained.  After an earlier search it
 * may lose only units, or the scores would be another model's. */
static bool train_best(SearchState *it, const SearchResult *earlier, SearchResult *result)
{
    FitJob job = *it->job;
    job.monitor = monitor_of_part(it->arena, it->job, progress_after(it, trials_allowed(it)), 1);
    job.scored_model = earlier ? earlier->model : NULL;
    job.scored_fit = earlier ? &earlier->fit : NULL;
    Architecture *shape = &it->best.architecture;
    for (bool is_smallest = false;; result->has_shrunk = true) {
        Diagnostics *own = own_diagnostics(it);
        Prototype made = prototype_of(it, shape, false, own);
        is_smallest |= !made.model && own->error_count == 0;
        if (is_smallest) {
            *shape = smallest_of(it, features_of(it->arena, it->teacher));
            made = prototype_of(it, shape, false, own);
        }
        diagnostics_add_errors(it->diags, own);
        Footprint actual;
        bool sound = made.model &&
                     teach_student(it, &made, job, rows_taught(it, false), &result->fit,
                                   &(Distillation *){0}, it->diags) &&
                     model_footprint(made.arena, made.model, &actual, it->diags);
        if (!sound || is_smallest || fits_once_trained(it, &made.footprint, &actual)) {
            result->model = made.model;
            return it->is_cancelled || (sound && check_footprint(made.model, &actual, it->diags));
        }
        if (earlier && !shape_narrow(it, shape, &made, NARROW_WIDTH))
            return keep_scored_model(earlier, result, it->diags);
        is_smallest = !earlier && !shape_shrink(it, shape, &made);
        arena_free(made.arena);
    }
}

static bool teacher_fits(const SearchState *it, Model *teacher)
{
    if (it->device.flash &&
        (double)model_parameter_count(teacher) * weight_bytes(teacher) > flash_room(it))
        return false;
    Arena *arena = arena_new(it->arena);
    Footprint footprint;
    bool fits = measure_trained(arena, it, teacher, &footprint) &&
                footprint_fits(&footprint, model_settings(teacher)->device);
    teacher->integer = fits ? teacher->integer : NULL;
    arena_free(arena);
    return fits;
}

bool search_run(Arena *arena, Model *teacher, const FitJob *job, const SearchResult *earlier,
                SearchResult *result, Diagnostics *diags)
{
    SearchState search = search_new(arena, teacher, job, diags);
    *result = (SearchResult){teacher, .model = teacher};
    bool has_student = earlier && earlier->model != earlier->teacher;
    if (!has_student && teacher_fits(&search, teacher))
        return true;
    if (earlier && !has_student)
        return keep_scored_model(earlier, result, diags);
    double synthetic = fmin(search_efforts[search.effort].synthetic_rows,
                            fmin((double)job->train.count * SYNTHETIC_FOR_ROW,
                                 (double)MOST_SYNTHETIC_CELLS / teacher->input_width));
    Arena *scratch = arena_new(arena);
    search.transfer = transfer_set_new(scratch, teacher, job, (size_t)synthetic, diags);
    if (earlier)
        search.best.architecture = earlier->architecture;
    bool sound = search.transfer && (earlier || choose_architecture(&search)) &&
                 (search.is_cancelled || train_best(&search, earlier, result));
    result->architecture = search.best.architecture;
    result->trial_count = earlier ? earlier->trial_count : search.trial_count;
    result->synthetic_rows = sound ? search.transfer->synthetic_count : 0;
    if (search.is_cancelled)
        result->fit.overall.stop = STOP_CANCELLED;
    arena_free(scratch);
    return sound;
}

static Model *fit_if_small_enough(Arena *arena, const BoundProgram *bound, const FitJob *job,
                                  FitResult *result, Diagnostics *diags)
{
    Model *model = model_prepare(arena, bound, job, diags);
    if (!model)
        return NULL;
    Batch batch = batch_of_table(arena, job->data->table, &model->columns);
    Footprint footprint;
    return model_expected_footprint(arena, model, &batch, job->train, &footprint, diags) &&
                   check_footprint(model, &footprint, diags) &&
                   model_train(model, job, result, diags)
               ? model
               : NULL;
}

Model *model_fit_to_device(Arena *arena, const BoundProgram *bound, const FitJob *job,
                           FitResult *result, Diagnostics *diags)
{
    Device device = bound->program.settings.device;
    if (!device_has_limits(device))
        return model_fit(arena, bound, job, result, diags);
    if (!program_searches(&bound->program))
        return fit_if_small_enough(arena, bound, job, result, diags);
    FitJob teaching = teacher_job(arena, bound, job);
    teaching.monitor = teacher_monitor(arena, job);
    Model *teacher = model_prepare(arena, bound, &teaching, diags);
    if (!teacher || !search_can_succeed(teacher, job, diags) ||
        !model_train(teacher, &teaching, result, diags))
        return NULL;
    SearchResult found = {.model = teacher};
    if (result->overall.stop != STOP_CANCELLED &&
        !search_run(arena, teacher, job, NULL, &found, diags))
        return NULL;
    if (found.model != teacher || found.fit.overall.stop == STOP_CANCELLED)
        *result = found.fit;
    return found.model;
}
