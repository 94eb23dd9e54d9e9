#include "pipeline/search/search.h"

#include <math.h>
#include <stdlib.h>

#include "base/render.h"
#include "pipeline/device/budget.h"
#include "pipeline/device/conversion.h"
#include "pipeline/fit/ensemble.h"
#include "runtime/counts.h"

enum { LEAST_WIDTH = 4, MOST_WIDTH = 192, MOST_DEPTH = 3, USUAL_WEIGHTS = 12000 };
enum { BROAD_WIDTH = 48, GAIN_FOR_FEWER_FEATURES = 2 };
enum {
    PASSES_FOR_ROW = 300,
    SYNTHETIC_FOR_ROW = 60,
    FEW_ROWS = 1500,
    MOST_SYNTHETIC_CELLS = 6000000
};
enum { RAM_FOR_UNIT = 16 }; /* of a first guess, with the inputs' and the stack's share */
enum { TRIALS_FOR_FINAL = 8, LEAST_TRIAL_EPOCHS = 4, LEAST_STEPS = 600 };
static const double least_scale = 0.125, most_scale = 2;

/* Of the flash: kept free of the estimate for an untrained model, and given to the first inputs. */
static const double spare_share = 0.005, inputs_share = 0.5;

/* Of the inputs' bytes, what one step prunes or restores. */
static const double pruned_share = 0.25;

static const struct {
    int trials;
    double passes; /* rows that the chosen student sees in all, if it has the usual weights */
    double synthetic_rows;
    double ranking_work; /* multiplications, for ranking the features once */
} efforts[] = {
    [EFFORT_QUICK] = {3, 4e5, 3e4, 5e8},
    [EFFORT_NORMAL] = {11, 2.4e6, 1e5, 2e9},
    [EFFORT_THOROUGH] = {24, 8e6, 4e5, 8e9},
};

typedef struct {
    Architecture architecture;
    double loss; /* infinite if it does not fit */
    int input_width;
} BestTrial;

typedef struct {
    Arena *arena;
    const Model *teacher;
    const FitJob *job;
    Device device;
    Effort effort;
    const TransferSet *transfer;
    BestTrial best;
    LIST(Architecture) tried; /* as each was proposed, and as it was once it fitted */
    int trial_count;
    bool is_cancelled;
    Diagnostics *diags;
} SearchState;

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

typedef struct {
    const FitJob *job;
    double first, last;
} PartOfWork;

static bool report_part(void *context, const Progress *progress)
{
    const PartOfWork *it = context;
    Monitor outer = it->job->monitor;
    Progress whole = {it->first + progress->share_done * (it->last - it->first),
                      .latest = {NAN, NAN}};
    return !(it->job->checkpoint && checkpoint_is_stopping(it->job->checkpoint)) &&
           (!outer.report || outer.report(outer.context, &whole));
}

Monitor monitor_of_part(Arena *arena, const FitJob *job, double first, double last)
{
    PartOfWork part = {ARENA_COPY(arena, FitJob, job, 1), first, last};
    return (Monitor){report_part, ARENA_COPY(arena, PartOfWork, &part, 1)};
}

/* On an AVR, a student's code counts against the limit on constants too.  That leaves room for a
 * self-test, and for the firmware's own. */
static Device room_for_students(Device device)
{
    if (device.cpu == CPU_AVR && (!device.flash || device.flash > AVR_MOST_CONSTANTS))
        device.flash = AVR_MOST_CONSTANTS;
    return device;
}

static SearchState search_new(Arena *arena, const Model *teacher, const FitJob *job,
                              Diagnostics *diags)
{
    const Settings *settings = model_settings(teacher);
    return (SearchState){arena,
                         teacher,
                         job,
                         room_for_students(settings->device),
                         settings->effort,
                         .best.loss = INFINITY,
                         .diags = diags};
}

/* Validation windows overlap and come from the people or machines of training, so a few features do
 * as well on them as many.  On new ones, a broad choice of coarse features does better. */
static bool classifies_windows(const SearchState *it)
{
    return model_settings(it->teacher)->series.window && bound_has_classes(it->teacher->bound);
}

/* For a student's preprocessing, whose warnings the teacher's has given already. */
static Diagnostics *own_diagnostics(const SearchState *it)
{
    Diagnostics *own = diagnostics_new(it->diags->arena);
    own->spell = it->diags->spell;
    return own;
}

/* With no limit on flash, as much as the widest network can use. */
static double flash_room(const SearchState *it)
{
    return it->device.flash ? (double)it->device.flash
                            : 4.0 * MOST_WIDTH * MOST_WIDTH * weight_bytes(it->teacher);
}

/* Training */

static size_t transfer_count(const SearchState *it)
{
    return it->transfer->rows.count - it->transfer->held_count;
}

/* The rows that a student sees in all.  More weights make each cost more, so they get fewer. */
static double passes_of(const SearchState *it, bool is_trial)
{
    double weights =
        fmin(flash_room(it) / weight_bytes(it->teacher), 3.0 * MOST_WIDTH * MOST_WIDTH);
    double usual = efforts[it->effort].passes * fmin(1, sqrt(USUAL_WEIGHTS / weights));
    double enough = fmax((double)it->job->train.count, FEW_ROWS) * PASSES_FOR_ROW *
                    efforts[it->effort].passes / efforts[EFFORT_NORMAL].passes;
    if (it->transfer->synthetic_count == 0) /* the same rows again and again soon overfit */
        return fmin(usual, enough / 2) / (is_trial ? 3 : 1);
    return fmin(usual, enough) / (is_trial ? TRIALS_FOR_FINAL : 1);
}

static size_t rows_taught(const SearchState *it, bool is_trial)
{
    return (size_t)fmin((double)transfer_count(it),
                        ceil(passes_of(it, is_trial) / LEAST_TRIAL_EPOCHS));
}

/* With no synthetic rows a student can overfit, and so gets dropout. */
static StudentTraining training_of(const SearchState *it, bool is_trial)
{
    if (!it->transfer)
        return (StudentTraining){1, .batch = 1};
    double passes = passes_of(it, is_trial);
    return (StudentTraining){(int)ceil(passes / (double)rows_taught(it, is_trial)),
                             passes < 128 * LEAST_STEPS   ? 32
                             : passes < 512 * LEAST_STEPS ? 64
                                                          : 128,
                             it->transfer->synthetic_count           ? 0
                             : bound_has_classes(it->teacher->bound) ? 0.2
                                                                     : 0.1};
}

/* Sizes */

/* A student that is ready to train, and what it is expected to take. */
typedef struct {
    Arena *arena;
    Model *model;
    const LineOrigin *origins;
    Footprint footprint;
} Prototype;

/* Its model is NULL if it has no inputs, or after an error. */
static Prototype prototype_of(const SearchState *it, const Architecture *shape, bool is_trial,
                              Diagnostics *diags)
{
    Arena *arena = arena_new(it->arena);
    Student student = student_of(arena, it->teacher, shape, training_of(it, is_trial));
    Prototype made = {arena, .origins = student.origins};
    Model *model = student.bound ? model_prepare(arena, student.bound, it->job, diags) : NULL;
    if (!model)
        return made;
    Batch batch = batch_of_table(arena, it->job->data->table, &model->columns);
    if (model_expected_footprint(arena, model, &batch, it->job->train, &made.footprint, diags))
        made.model = model;
    return made;
}

static double kept_bytes(const SearchState *it, const Architecture *shape)
{
    Arena *arena = arena_new(it->arena);
    double bytes = 0;
    for (size_t i = 0; i < shape->count; i++)
        bytes += feature_bytes(arena, it->teacher, shape, &shape->features.items[i]);
    arena_free(arena);
    return bytes;
}

/* Drop the last features until they take no more than that.  False if none can go. */
static bool prune_to(const SearchState *it, Architecture *shape, double bytes)
{
    Arena *arena = arena_new(it->arena);
    size_t before = shape->count;
    for (double left = kept_bytes(it, shape);
         left > bytes && shape->count > 1 && !shape->features.items[shape->count - 1].is_required;)
        left -= feature_bytes(arena, it->teacher, shape, &shape->features.items[--shape->count]);
    arena_free(arena);
    return shape->count < before;
}

/* The width that should just fill the device, given what this one takes; 0 if none would fit. */
static int width_for(const SearchState *it, Architecture shape, const Prototype *made)
{
    int inputs = made->model->network_input_width;
    LayerBytes now = layers_bytes(it->teacher, &shape, inputs);
    double flash =
        flash_room(it) * (1 - spare_share) - (double)made->footprint.flash.total + now.flash;
    double ram = it->device.ram
                     ? (double)it->device.ram - (double)made->footprint.ram.total + now.ram
                     : INFINITY;
    for (shape.width = MOST_WIDTH; shape.width >= LEAST_WIDTH; shape.width -= 2) {
        LayerBytes then = layers_bytes(it->teacher, &shape, inputs);
        if (then.flash <= flash && then.ram <= ram &&
            (it->device.cpu != CPU_AVR || then.largest <= AVR_LARGEST_OBJECT))
            return shape.width;
    }
    return 0;
}

/* Widen or narrow it until it just fits, and prune it if it would get too narrow. */
static Prototype sized_to_fit(const SearchState *it, Architecture *shape, bool is_trial,
                              Diagnostics *diags)
{
    int narrowest = LARGER(shape->width / 3, LEAST_WIDTH);
    for (bool may_widen = true;;) {
        Prototype made = prototype_of(it, shape, is_trial, diags);
        if (!made.model)
            return made;
        bool fits = footprint_fits(&made.footprint, it->device);
        int width = shape->depth > 0 ? width_for(it, *shape, &made) : 0;
        if (fits && (!may_widen || width <= shape->width))
            return made;
        width = fits ? width : SMALLER(width, shape->width - 2);
        if (width >= narrowest ||
            !prune_to(it, shape, kept_bytes(it, shape) * (1 - pruned_share))) {
            if (width < LEAST_WIDTH) {
                made.model = NULL;
                return made;
            }
            shape->width = width;
            may_widen = false;
        }
        arena_free(made.arena);
    }
}

/* Features */

typedef struct {
    Feature feature;
    double merit;
    size_t position;
} RankedFeature;

static int by_merit(const void *left, const void *right)
{
    const RankedFeature *a = left, *b = right;
    return a->merit != b->merit ? (a->merit < b->merit) - (a->merit > b->merit)
                                : (a->position > b->position) - (a->position < b->position);
}

/* Sort the kept features by their worth for each byte.  Other architectures may share the list. */
static void rank_features(const SearchState *it, Architecture *shape, const double *worths)
{
    Arena *arena = arena_new(it->arena);
    RankedFeature *ranking = ARENA_ARRAY(arena, RankedFeature, shape->count);
    for (size_t i = 0; i < shape->count; i++) {
        const Feature *feature = &shape->features.items[i];
        double merit = worths[i] / feature_bytes(arena, it->teacher, shape, feature);
        ranking[i] = (RankedFeature){*feature,
                                     feature->is_required ? INFINITY
                                     : isnan(merit)       ? 0
                                                          : merit,
                                     i};
    }
    qsort(ranking, shape->count, sizeof *ranking, by_merit);
    shape->features.items =
        ARENA_COPY(it->arena, Feature, shape->features.items, shape->features.count);
    for (size_t i = 0; i < shape->count; i++)
        shape->features.items[i] = ranking[i].feature;
    arena_free(arena);
}

/* How much the model's loss rises without each of the features; NULL after an error. */
static double *worths_in(Arena *arena, const SearchState *it, Features features, const Model *model,
                         const LineOrigin *origins, Distillation *distillation)
{
    double *worths = ARENA_ARRAY(arena, double, features.count);
    return distillation && distillation_importance(
                               distillation, feature_positions(arena, features, model, origins),
                               features.count, efforts[it->effort].ranking_work, worths)
               ? worths
               : NULL;
}

/* A feature's size grows with the fourth root of its worth, in powers of two. */
static void scale_features(Features features, const double *worths)
{
    double mean = 0;
    for (size_t i = 0; i < features.count; i++)
        mean += sqrt(fmax(worths[i], 0)) / (double)features.count;
    for (size_t i = 0; i < features.count && mean > 0; i++) {
        double doublings = round(log2(sqrt(fmax(worths[i], 0)) / mean) / 2);
        features.items[i].scale = exp2(fmin(fmax(doublings, -2), 1));
    }
}

/* The field that it reads, if that is just one. */
static int field_of(const SearchState *it, const Feature *feature)
{
    const Line *line = &it->teacher->bound->program.inputs.items[feature->line];
    return feature->column == WHOLE_LINE ? NO_FIELD : line->fields[feature->column];
}

/* No one feature, such as a bank of filters, may start with most of the room. */
static Feature within_reason(const SearchState *it, const Architecture *shape, Feature feature)
{
    const double most_share = 0.125, smallest = 1.0 / 64;
    Arena *arena = arena_new(it->arena);
    while (feature.scale > smallest &&
           feature_bytes(arena, it->teacher, shape, &feature) > most_share * flash_room(it))
        feature.scale /= 2;
    arena_free(arena);
    return feature;
}

/* All the statistics, and as many coarse bands and filters as then fit, for one hidden layer. */
static Architecture broad_guess(const SearchState *it, Architecture rich)
{
    double *worths = ARENA_ARRAY(it->arena, double, rich.features.count);
    rich.count = rich.features.count;
    rich.scale = fmax(rich.scale < 1 ? rich.scale / 2 : 1, least_scale);
    rich.depth = 1;
    rich.width = SMALLER(rich.width, BROAD_WIDTH);
    for (size_t i = 0; i < rich.count; i++) {
        const Feature *feature = &rich.features.items[i];
        worths[i] = feature->is_plain * feature_bytes(it->arena, it->teacher, &rich, feature);
    }
    rank_features(it, &rich, worths);
    prune_to(it, &rich, inputs_share * flash_room(it));
    return rich;
}

/* A first guess with all features, or with the plain ones.  The first plain feature of a column
 * then stands for all of its others. */
static Architecture first_guess(const SearchState *it, Features all, const double *worths,
                                bool is_plain)
{
    double weights = flash_room(it) / weight_bytes(it->teacher);
    Architecture shape = {
        .scale = weights >= 8 * USUAL_WEIGHTS   ? 1
                 : 2 * weights >= USUAL_WEIGHTS ? 0.5
                                                : 0.25,
        .depth = 4 * weights >= USUAL_WEIGHTS ? 2 : 1,
        .width = 2 * (int)fmin(fmax(sqrt(weights) / 5, LEAST_WIDTH), MOST_WIDTH / 2.0)};
    if (it->device.ram)
        shape.width = (int)fmin(shape.width,
                                LEAST_WIDTH + 2 * floor((double)it->device.ram / RAM_FOR_UNIT / 2));
    double *passed_on = ARENA_ARRAY(it->arena, double, it->teacher->columns.count + 1);
    for (size_t i = 0; i < all.count && is_plain; i++)
        if (!all.items[i].is_plain && field_of(it, &all.items[i]) != NO_FIELD)
            passed_on[1 + field_of(it, &all.items[i])] += fmax(worths[i], 0);
    double *own = ARENA_ARRAY(it->arena, double, all.count);
    for (size_t i = 0; i < all.count; i++) {
        if (is_plain && !all.items[i].is_plain)
            continue;
        double *extra = &passed_on[1 + field_of(it, &all.items[i])];
        own[shape.count++] = worths[i] + *extra;
        *extra = 0;
        LIST_PUSH(it->arena, shape.features, within_reason(it, &shape, all.items[i]));
    }
    rank_features(it, &shape, own);
    prune_to(it, &shape, inputs_share * flash_room(it));
    return shape;
}

/* A linear model of the cheapest plain feature, and of those that must stay. */
static Architecture smallest_of(const SearchState *it, Features features)
{
    Architecture shape = {features, features.count, .scale = least_scale};
    double *worths = ARENA_ARRAY(it->arena, double, features.count);
    for (size_t i = 0; i < features.count; i++)
        worths[i] = features.items[i].item != WHOLE_LINE ? 0
                    : features.items[i].is_plain         ? 1
                                                         : 1e-9;
    rank_features(it, &shape, worths);
    prune_to(it, &shape, 0);
    return shape;
}

static bool check_smallest(const SearchState *it, Architecture *shape)
{
    *shape = smallest_of(it, features_of(it->arena, it->teacher));
    size_t before = it->diags->list.count;
    Diagnostics *own = own_diagnostics(it);
    Prototype made = prototype_of(it, shape, true, own);
    if (made.model && check_footprint(made.model, &made.footprint, own))
        return true;
    if (own->error_count == 0)
        diag_error(own, NO_SPAN, "no column is of a kind that a model for a device can read");
    diagnostics_add_errors(it->diags, own);
    if (made.model)
        diag_note(it->diags->list.items[before], NO_SPAN,
                  "that is the smallest model that the search makes: a linear one of %s",
                  count_of(it->diags->arena, (size_t)made.model->inputs.count, "column"));
    return false;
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

/* Trials */

static bool teach(SearchState *it, const Prototype *made, FitJob job, size_t rows, FitResult *fit,
                  Distillation **distillation, Diagnostics *diags)
{
    *distillation = distillation_new(made->arena, made->model, it->transfer, rows, diags);
    job.distillation = *distillation;
    job.checkpoint = NULL;
    bool sound = *distillation && model_train(made->model, &job, fit, diags);
    it->is_cancelled |= sound && fit->overall.stop == STOP_CANCELLED;
    return sound && !it->is_cancelled;
}

/* The share of the work that is done after so many trials. */
static double progress_after(const SearchState *it, double trials)
{
    return TEACHERS_SHARE_OF_WORK +
           (1 - TEACHERS_SHARE_OF_WORK) * trials / (efforts[it->effort].trials + TRIALS_FOR_FINAL);
}

static bool has_trials_left(const SearchState *it)
{
    return !it->is_cancelled && it->trial_count < efforts[it->effort].trials;
}

static bool was_tried(const SearchState *it, const Architecture *shape)
{
    for (size_t i = 0; i < it->tried.count; i++) {
        const Architecture *other = &it->tried.items[i];
        if (other->features.count == shape->features.count && other->count == shape->count &&
            other->scale == shape->scale && other->depth == shape->depth)
            return true;
    }
    return false;
}

/* Whether it beats the best so far, and so takes its place.  One that fails just loses. */
static bool wins_trial(SearchState *it, Architecture shape)
{
    if (!has_trials_left(it) || was_tried(it, &shape))
        return false;
    Arena *arena = arena_new(it->arena);
    Diagnostics *muted = diagnostics_new(arena);
    FitJob job = *it->job;
    job.stays_on_host = true;
    job.monitor = monitor_of_part(arena, it->job, progress_after(it, it->trial_count),
                                  progress_after(it, it->trial_count + 1));
    it->is_cancelled = !job.monitor.report(job.monitor.context, &(Progress){0});

    Architecture proposed = shape;
    Prototype made = sized_to_fit(it, &shape, true, muted);
    bool is_new = made.model && !was_tried(it, &shape);
    LIST_PUSH(it->arena, it->tried, proposed);
    LIST_PUSH(it->arena, it->tried, shape);
    it->trial_count += is_new;
    Distillation *distillation = NULL;
    bool is_trained = is_new && teach(it, &made, job, rows_taught(it, true), &(FitResult){0},
                                      &distillation, muted);
    double loss = is_trained ? distillation_loss(distillation) : INFINITY;
    int input_width = made.model ? made.model->input_width : 0;
    bool is_narrower = input_width < it->best.input_width;
    bool wins = loss * (is_narrower && classifies_windows(it) ? GAIN_FOR_FEWER_FEATURES : 1) <
                it->best.loss;
    if (wins) {
        const double *worths =
            worths_in(arena, it, shape.features, made.model, made.origins, distillation);
        if (worths)
            rank_features(it, &shape, worths);
        it->best = (BestTrial){shape, loss, input_width};
    }
    arena_free(made.arena);
    arena_free(arena);
    return wins;
}

typedef enum {
    MOVE_PRUNE,
    MOVE_FINER,
    MOVE_DEEPER,
    MOVE_COARSER,
    MOVE_RESTORE,
    MOVE_SHALLOWER,
    MOVE_LINEAR,
    MOVE_COUNT
} SearchMove;

/* False if the move leads nowhere. */
static bool make_move(const SearchState *it, SearchMove move, Architecture *shape)
{
    double bytes = kept_bytes(it, shape);
    size_t count = shape->count;
    switch (move) {
    case MOVE_PRUNE:
        return prune_to(it, shape, bytes * (1 - pruned_share));
    case MOVE_RESTORE:
        shape->count = shape->features.count;
        prune_to(it, shape, bytes / (1 - pruned_share));
        shape->count = LARGER(shape->count, count + 1);
        return count < shape->features.count;
    case MOVE_FINER:
        return (shape->scale *= 2) <= most_scale && kept_bytes(it, shape) != bytes;
    case MOVE_COARSER:
        return (shape->scale /= 2) >= least_scale && kept_bytes(it, shape) != bytes;
    case MOVE_DEEPER:
        return ++shape->depth <= MOST_DEPTH;
    case MOVE_SHALLOWER:
        return --shape->depth >= 0;
    default:
        shape->depth = 0;
        shape->count = shape->features.count;
        return true;
    }
}

/* A move that gains is made again.  It ends once none gains, or the trials are spent. */
static void climb(SearchState *it)
{
    SearchMove move = 0;
    for (int failures = 0; failures < MOVE_COUNT && has_trials_left(it);) {
        Architecture next = it->best.architecture;
        if (make_move(it, move, &next) && wins_trial(it, next)) {
            failures = 0;
        } else {
            failures++;
            move = (move + 1) % MOVE_COUNT;
        }
    }
}

static bool choose_architecture(SearchState *it)
{
    if (it->job->validation.count == 0) {
        diag_help(diag_error(it->diags,
                             setting_value(model_settings(it->teacher), "validation")->span,
                             "the search for a model that fits chooses on validation rows, and "
                             "there are none"),
                  "raise `validation` in `train`, or write a `network` block");
        return false;
    }
    Arena *arena = arena_new(it->arena);
    Features features = features_of(it->arena, it->teacher);
    const double *worths =
        worths_in(arena, it, features, it->teacher, NULL,
                  distillation_new(arena, it->teacher, it->transfer, 0, it->diags));
    if (!worths)
        return false;
    scale_features(features, worths);
    Architecture rich = first_guess(it, features, worths, false);
    Architecture plain = first_guess(it, features, worths, true);
    arena_free(arena);
    if (classifies_windows(it))
        wins_trial(it, broad_guess(it, rich));
    wins_trial(it, rich);
    wins_trial(it, plain);
    if (isinf(it->best.loss)) {
        it->best.architecture = plain;
        it->best.architecture.depth = 0;
        wins_trial(it, it->best.architecture);
    }
    if (isinf(it->best.loss) && !it->is_cancelled)
        return check_smallest(it, &it->best.architecture);
    climb(it);
    return true;
}

/* A limit that rules out a model of the `expected` size, if its `actual` size was too much. */
static size_t tightened(size_t limit, size_t allowed, size_t expected, size_t actual)
{
    size_t excess = allowed && actual > allowed ? actual - allowed : 0;
    return excess == 0 ? limit : expected > excess ? expected - excess : 1;
}

/* Training can enlarge the tables of integer code.  If they then overflow, it starts again with so
 * much less room. */
static bool train_best(SearchState *it, const SearchResult *earlier, SearchResult *result)
{
    Device whole = it->device;
    FitJob job = *it->job;
    job.monitor =
        monitor_of_part(it->arena, it->job, progress_after(it, efforts[it->effort].trials), 1);
    job.scored_model = earlier ? earlier->model : NULL;
    job.scored_fit = earlier ? &earlier->fit : NULL;
    for (;;) {
        Diagnostics *own = own_diagnostics(it);
        Prototype made = sized_to_fit(it, &it->best.architecture, false, own);
        if (!made.model && own->error_count == 0) {
            it->best.architecture = smallest_of(it, features_of(it->arena, it->teacher));
            made = prototype_of(it, &it->best.architecture, false, own);
        }
        diagnostics_add_errors(it->diags, own);
        Footprint actual;
        bool sound = made.model &&
                     teach(it, &made, job, rows_taught(it, false), &result->fit,
                           &(Distillation *){0}, it->diags) &&
                     model_footprint(made.arena, made.model, &actual, it->diags);
        if (!sound || footprint_is_in_budget(&actual, whole) ||
            !footprint_fits(&made.footprint, it->device)) {
            result->model = made.model;
            return it->is_cancelled || (sound && check_footprint(made.model, &actual, it->diags));
        }
        it->device.flash = tightened(it->device.flash, whole.flash, made.footprint.flash.total,
                                     actual.flash.total);
        it->device.ram =
            tightened(it->device.ram, whole.ram, made.footprint.ram.total, actual.ram.total);
        arena_free(made.arena);
    }
}

static bool teacher_fits(const SearchState *it, Model *teacher)
{
    if (it->device.flash &&
        (double)model_parameter_count(teacher) * weight_bytes(teacher) > flash_room(it))
        return false;
    Arena *arena = arena_new(it->arena);
    Diagnostics *muted = diagnostics_new(arena);
    Batch batch = batch_of_table(arena, it->job->data->table, &teacher->columns);
    Footprint footprint;
    bool fits = model_convert(teacher, &batch,
                              rows_joined(arena, it->job->train, it->job->validation), muted) &&
                model_footprint(arena, teacher, &footprint, muted) &&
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
    if (earlier && !has_student) {
        diag_inform(diags, NO_SPAN,
                    "kept the model that was scored, since one that learns from all the rows "
                    "outgrows the device");
        result->model = earlier->model;
        return true;
    }
    double synthetic = fmin(efforts[search.effort].synthetic_rows,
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
    teaching.monitor = monitor_of_part(arena, job, 0, TEACHERS_SHARE_OF_WORK);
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
