#include "pipeline/search/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/render.h"
#include "pipeline/device/budget.h"
#include "pipeline/device/conversion.h"
#include "pipeline/fit/ensemble.h"
#include "runtime/counts.h"

enum { LEAST_WIDTH = 4, MOST_WIDTH = 192, MOST_DEPTH = 3, USUAL_WEIGHTS = 12000 };
enum { NARROW_WIDTH = 8, BROAD_WIDTH = 48, GAIN_FOR_FEWER_FEATURES = 2, MOST_MEASURED = 32 };
enum {
    PASSES_FOR_ROW = 300,
    SYNTHETIC_FOR_ROW = 60,
    FEW_ROWS = 1500,
    MOST_SYNTHETIC_CELLS = 6000000
};
enum { RAM_FOR_UNIT = 16 }; /* of a first guess, with the inputs' and the stack's share */
enum { TRIALS_FOR_FINAL = 8, LEAST_TRIAL_EPOCHS = 4, LEAST_STEPS = 600 };
static const double least_scale = 0.125, most_scale = 2;

/* Of the flash: kept free of the estimate for an untrained model, given to the first inputs, and
 * given to any one of those. */
static const double spare_share = 0.005, inputs_share = 0.5, feature_share = 0.125;

/* Of the inputs' bytes, what one step prunes or restores. */
static const double pruned_share = 0.25;

/* Of the features' worth: a first guess that keeps less is short of room. */
static const double ample_share = 0.9;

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
    Device device; /* less what training added to it */
} BestTrial;

typedef struct {
    Arena *arena;
    const Model *teacher;
    const FitJob *job;
    Device device; /* what the estimate for an untrained student must fit */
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
    Device room = room_for_students(settings->device);
    return (SearchState){
        arena,         teacher,          job,
        room,          settings->effort, .best = {.loss = INFINITY, .device = room},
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
    BoundProgram *limited = ARENA_COPY(arena, BoundProgram, model->bound, 1);
    limited->program.settings.device = it->device; /* the layout of its code depends on the room */
    Model *stand_in = model_clone(arena, model, limited);
    Batch batch = batch_of_table(arena, it->job->data->table, &model->columns);
    if (model_expected_footprint(arena, stand_in, &batch, it->job->train, &made.footprint, diags))
        made.model = model;
    return made;
}

static bool is_expected_to_fit(const SearchState *it, const Architecture *shape)
{
    Arena *arena = arena_new(it->arena);
    Prototype made = prototype_of(it, shape, true, diagnostics_new(arena));
    bool fits = made.model && footprint_fits(&made.footprint, it->device);
    arena_free(made.arena);
    arena_free(arena);
    return fits;
}

/* Convert a model that was trained on the host, and measure it.  False if that can't be done. */
static bool measure_trained(Arena *arena, const SearchState *it, Model *model, Footprint *footprint)
{
    Diagnostics *muted = diagnostics_new(arena);
    Batch batch = batch_of_table(arena, it->job->data->table, &model->columns);
    return model_convert(model, &batch, rows_joined(arena, it->job->train, it->job->validation),
                         muted) &&
           model_footprint(arena, model, footprint, muted);
}

/* The most that an estimate may be, if a model grows from `expected` to `actual` in training. */
static size_t limit_for_growth(size_t allowed, size_t expected, size_t actual)
{
    size_t growth = actual > expected ? actual - expected : 0;
    return !allowed ? 0 : allowed > growth ? allowed - growth : 1;
}

/* Training can enlarge the tables of integer code, so the next student leaves room for as much. */
static bool fits_once_trained(SearchState *it, const Footprint *expected, const Footprint *actual)
{
    Device whole = model_settings(it->teacher)->device, room = room_for_students(whole);
    it->device.flash = limit_for_growth(room.flash, expected->flash.total, actual->flash.total);
    it->device.ram = limit_for_growth(room.ram, expected->ram.total, actual->ram.total);
    return footprint_fits(actual, whole);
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

/* By that factor, as often as it takes to change some feature.  False if none changes. */
static bool rescale(const SearchState *it, Architecture *shape, double factor)
{
    Architecture next = *shape;
    do {
        next.scale *= factor;
        if (next.scale < least_scale || next.scale > most_scale)
            return false;
    } while (kept_bytes(it, &next) == kept_bytes(it, shape));
    *shape = next;
    return true;
}

/* Give up the second layer, or else some features, or else their detail.  False if none can go. */
static bool cut_down(const SearchState *it, Architecture *shape)
{
    if (shape->depth > 1) {
        shape->depth--;
        return true;
    }
    size_t fewest = (size_t)((double)shape->count * (1 - pruned_share));
    if (!prune_to(it, shape, kept_bytes(it, shape) * (1 - pruned_share)))
        return rescale(it, shape, 0.5);
    shape->count = LARGER(shape->count, fewest);
    return true;
}

/* To the width that should fit, but no further than `least`.  False if it is that narrow already.
 */
static bool narrow(const SearchState *it, Architecture *shape, const Prototype *made, int least)
{
    if (shape->depth == 0 || shape->width <= least)
        return false;
    shape->width = LARGER(SMALLER(width_for(it, *shape, made), shape->width - 2), least);
    return true;
}

/* One step for a student that overflows.  Units are worth less than features, so they go first. */
static bool shrink(const SearchState *it, Architecture *shape, const Prototype *made)
{
    return narrow(it, shape, made, NARROW_WIDTH) || cut_down(it, shape) ||
           narrow(it, shape, made, LEAST_WIDTH);
}

/* Shrink or widen it until it is expected just to fit.  False if it can't. */
static bool size_to_fit(const SearchState *it, Architecture *shape, Prototype *made,
                        Diagnostics *diags)
{
    int fitting_width = 0;
    for (bool has_overshot = false;; arena_free(made->arena)) {
        *made = prototype_of(it, shape, true, diags);
        if (!made->model)
            return false;
        if (footprint_fits(&made->footprint, it->device)) {
            fitting_width = shape->width;
            if (shape->depth > 0 && !has_overshot)
                shape->width = LARGER(width_for(it, *shape, made), fitting_width);
            if (shape->width == fitting_width)
                return true;
        } else if (fitting_width > 0) {
            has_overshot = narrow(it, shape, made, fitting_width);
        } else if (!shrink(it, shape, made)) {
            return false;
        }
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

static RankedFeature *best_of_line(RankedFeature *ranking, size_t count, size_t line, bool is_item)
{
    RankedFeature *best = NULL;
    for (RankedFeature *it = ranking; it < ranking + count; it++)
        if (it->feature.line == line && (it->feature.item != WHOLE_LINE) == is_item &&
            (!best || it->merit > best->merit))
            best = it;
    return best;
}

/* Sort the kept features.  Lags and statistics give nothing without a column, so a line's best item
 * goes with its best column.  Other architectures may share the list. */
static void sort_features(const SearchState *it, Architecture *shape, const double *merits)
{
    Arena *arena = arena_new(it->arena);
    RankedFeature *ranking = ARENA_ARRAY(arena, RankedFeature, shape->count);
    for (size_t i = 0; i < shape->count; i++) {
        const Feature *feature = &shape->features.items[i];
        ranking[i] = (RankedFeature){*feature,
                                     feature->is_required ? INFINITY
                                     : isnan(merits[i])   ? 0
                                                          : merits[i],
                                     i};
    }
    for (size_t line = 0; line < it->teacher->bound->program.inputs.count; line++) {
        RankedFeature *column = best_of_line(ranking, shape->count, line, false);
        RankedFeature *item = best_of_line(ranking, shape->count, line, true);
        if (column && item)
            column->merit = item->merit = fmax(column->merit, item->merit);
    }
    qsort(ranking, shape->count, sizeof *ranking, by_merit);
    shape->features.items =
        ARENA_COPY(it->arena, Feature, shape->features.items, shape->features.count);
    for (size_t i = 0; i < shape->count; i++)
        shape->features.items[i] = ranking[i].feature;
    arena_free(arena);
}

/* Sort the kept features by their worth for each byte. */
static void rank_features(const SearchState *it, Architecture *shape, const double *worths)
{
    Arena *arena = arena_new(it->arena);
    double *merits = ARENA_ARRAY(arena, double, shape->count);
    for (size_t i = 0; i < shape->count; i++)
        merits[i] = worths[i] / feature_bytes(arena, it->teacher, shape, &shape->features.items[i]);
    sort_features(it, shape, merits);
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
static void set_worths(Features features, const double *worths)
{
    double mean = 0;
    for (size_t i = 0; i < features.count; i++) {
        features.items[i].worth = fmax(worths[i], 0);
        mean += sqrt(features.items[i].worth) / (double)features.count;
    }
    for (size_t i = 0; i < features.count && mean > 0; i++) {
        double doublings = round(log2(sqrt(features.items[i].worth) / mean) / 2);
        features.items[i].scale = exp2(clamp(doublings, -2, 1));
    }
}

static double worth_of_first(Features features, size_t count)
{
    double worth = 0;
    for (size_t i = 0; i < count; i++)
        worth += features.items[i].worth;
    return worth;
}

/* The field that it reads, if that is just one. */
static int field_of(const SearchState *it, const Feature *feature)
{
    const Line *line = &it->teacher->bound->program.inputs.items[feature->line];
    return feature->column == WHOLE_LINE ? NO_FIELD : line->fields[feature->column];
}

/* A feature such as a bank of filters is made coarser until it takes at most that share of flash.
 */
static Feature within_share(const SearchState *it, const Architecture *shape, Feature feature,
                            double most_share)
{
    const double smallest = 1.0 / 64;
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
    double *merits = ARENA_ARRAY(it->arena, double, rich.features.count);
    rich.count = rich.features.count;
    rich.scale = fmax(rich.scale < 1 ? rich.scale / 2 : 1, least_scale);
    rich.depth = 1;
    rich.width = SMALLER(rich.width, BROAD_WIDTH);
    for (size_t i = 0; i < rich.count; i++)
        merits[i] = rich.features.items[i].is_plain;
    sort_features(it, &rich, merits);
    prune_to(it, &rich, inputs_share * flash_room(it));
    return rich;
}

/* A first guess with all features, or with the plain ones.  The first plain feature of a column
 * then stands for all of its others. */
static Architecture first_guess(const SearchState *it, Features all, const double *worths,
                                bool is_plain)
{
    double weights = flash_room(it) / weight_bytes(it->teacher);
    Architecture shape = {.scale = weights >= 8 * USUAL_WEIGHTS   ? 1
                                   : 2 * weights >= USUAL_WEIGHTS ? 0.5
                                                                  : 0.25,
                          .depth = 4 * weights >= USUAL_WEIGHTS ? 2 : 1,
                          .width =
                              2 * (int)clamp(sqrt(weights) / 5, LEAST_WIDTH, MOST_WIDTH / 2.0)};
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
        LIST_PUSH(it->arena, shape.features, within_share(it, &shape, all.items[i], feature_share));
    }
    rank_features(it, &shape, own);
    prune_to(it, &shape, inputs_share * flash_room(it));
    return shape;
}

/* All the features, in order of their worth whatever they cost, for one narrow layer. */
static Architecture by_worth(const SearchState *it, Features all, double scale)
{
    Architecture shape = {all, all.count, scale, 1, NARROW_WIDTH};
    double *merits = ARENA_ARRAY(it->arena, double, all.count);
    for (size_t i = 0; i < all.count; i++)
        merits[i] = all.items[i].worth;
    sort_features(it, &shape, merits);
    shape.count = 0;
    return shape;
}

/* Keep one more feature, and leave the others in their order. */
static void keep_feature(Architecture *shape, size_t index)
{
    Feature *next = &shape->features.items[shape->count++], kept = shape->features.items[index];
    memmove(next + 1, next, (index + 1 - shape->count) * sizeof *next);
    *next = kept;
}

/* Each line of a series takes code and RAM of its own, so the best alone can have far more lags or
 * filters. */
static Architecture best_line_guess(const SearchState *it, Features all)
{
    Architecture shape = by_worth(it, all, 1);
    shape.width = BROAD_WIDTH / 2;
    Feature *features = shape.features.items;
    size_t best = 0;
    while (best + 1 < all.count && features[best].is_required)
        best++;
    size_t line = features[best].line;
    for (size_t i = 0; i < all.count; i++) {
        features[i] = within_share(it, &shape, features[i], inputs_share);
        if (features[i].is_required || features[i].line == line)
            keep_feature(&shape, i);
    }
    return shape;
}

/* Each feature in turn, if the model still fits with it.  Only such a measure shows what a feature
 * takes in code, tables and RAM, as a calendar or a long lag does. */
static Architecture greedy_guess(const SearchState *it, Features all, double scale)
{
    Architecture shape = by_worth(it, all, scale);
    for (size_t i = 0; i < all.count; i++) {
        Feature *feature = &shape.features.items[i];
        *feature = within_share(it, &shape, *feature, feature_share);
        bool is_required = feature->is_required;
        if (!is_required && (i >= MOST_MEASURED || feature->worth == 0))
            continue;
        keep_feature(&shape, i);
        shape.count -= !is_required && !is_expected_to_fit(it, &shape);
    }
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

/* A series has more first guesses. */
static int trials_allowed(const SearchState *it)
{
    return efforts[it->effort].trials + (it->teacher->bound->series ? 2 : 0);
}

/* The share of the work that is done after so many trials. */
static double progress_after(const SearchState *it, double trials)
{
    double allowed = trials_allowed(it);
    return TEACHERS_SHARE_OF_WORK +
           (1 - TEACHERS_SHARE_OF_WORK) * fmin(trials, allowed) / (allowed + TRIALS_FOR_FINAL);
}

static bool has_trials_left(const SearchState *it)
{
    return !it->is_cancelled && it->trial_count < trials_allowed(it);
}

/* Whether the second keeps all of the first one's features, and at the same sizes. */
static bool keeps_features_of(const SearchState *it, const Architecture *a, const Architecture *b)
{
    Arena *arena = arena_new(it->arena);
    Architecture alike = *a;
    alike.scale = b->scale;
    bool keeps = true;
    for (const Feature *own = a->features.items; keeps && own < a->features.items + a->count;
         own++) {
        const Feature *other = b->features.items, *end = other + b->count;
        while (other < end && (other->line != own->line || other->column != own->column ||
                               other->item != own->item))
            other++;
        keeps = other < end && feature_bytes(arena, it->teacher, a, own) ==
                                   feature_bytes(arena, it->teacher, &alike, other);
    }
    arena_free(arena);
    return keeps;
}

static bool was_tried(const SearchState *it, const Architecture *shape)
{
    for (size_t i = 0; i < it->tried.count; i++) {
        const Architecture *other = &it->tried.items[i];
        if (other->count == shape->count && other->depth == shape->depth &&
            keeps_features_of(it, shape, other))
            return true;
    }
    return false;
}

static bool beats_best(const SearchState *it, const BestTrial *trial)
{
    bool has_fewer = trial->input_width < it->best.input_width;
    return trial->loss * (has_fewer && classifies_windows(it) ? GAIN_FOR_FEWER_FEATURES : 1) <
           it->best.loss;
}

/* Train it briefly, and make it the best if it is.  One that would win but overflows is shrunk and
 * trained again.  One that fails just loses. */
static bool contest(Arena *arena, SearchState *it, Architecture *shape, Prototype *made, FitJob job)
{
    Diagnostics *muted = diagnostics_new(arena);
    for (;;) {
        Distillation *distillation;
        if (!teach(it, made, job, rows_taught(it, true), &(FitResult){0}, &distillation, muted))
            return false;
        BestTrial trial = {*shape, distillation_loss(distillation),
                           .input_width = made->model->input_width};
        Footprint actual;
        if (!beats_best(it, &trial) || !measure_trained(arena, it, made->model, &actual))
            return false;
        if (fits_once_trained(it, &made->footprint, &actual)) {
            const double *worths =
                worths_in(arena, it, shape->features, made->model, made->origins, distillation);
            if (worths)
                rank_features(it, &trial.architecture, worths);
            trial.device = it->device;
            it->best = trial;
            return true;
        }
        if (!shrink(it, shape, made) || was_tried(it, shape))
            return false;
        arena_free(made->arena);
        *made = prototype_of(it, shape, true, muted);
        if (!made->model)
            return false;
        job.monitor = monitor_of_part(arena, it->job, progress_after(it, it->trial_count),
                                      progress_after(it, it->trial_count));
    }
}

/* Whether it beats the best so far, and so takes its place.  It is left as it was made to fit, at
 * first within `room`. */
static bool wins_trial(SearchState *it, Architecture *shape, Device room)
{
    if (it->is_cancelled || was_tried(it, shape))
        return false;
    Arena *arena = arena_new(it->arena);
    FitJob job = *it->job;
    job.stays_on_host = true;
    job.monitor = monitor_of_part(arena, it->job, progress_after(it, it->trial_count),
                                  progress_after(it, it->trial_count + 1));
    it->is_cancelled = !job.monitor.report(job.monitor.context, &(Progress){0});

    Architecture proposed = *shape;
    Device before = it->device;
    it->device = room;
    Prototype made;
    bool is_new = size_to_fit(it, shape, &made, diagnostics_new(arena)) && !was_tried(it, shape);
    it->trial_count += is_new;
    Architecture sized = *shape;
    bool wins = is_new && contest(arena, it, shape, &made, job);
    LIST_PUSH(it->arena, it->tried, sized);
    LIST_PUSH(it->arena, it->tried, proposed);
    LIST_PUSH(it->arena, it->tried, *shape);
    it->device = before;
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
        return rescale(it, shape, 2);
    case MOVE_COARSER:
        return rescale(it, shape, 0.5);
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
        if (make_move(it, move, &next) && wins_trial(it, &next, it->best.device)) {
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
    set_worths(features, worths);
    Architecture rich = first_guess(it, features, worths, false);
    Architecture plain = first_guess(it, features, worths, true);
    arena_free(arena);
    Architecture broad = broad_guess(it, rich), linear = plain;
    double scale = rich.scale;
    if (classifies_windows(it))
        wins_trial(it, &broad, it->device);
    wins_trial(it, &rich, it->device);
    wins_trial(it, &plain, it->device);
    if (it->teacher->bound->series && features.count > 0) {
        Architecture alone = best_line_guess(it, features);
        wins_trial(it, &alone, it->device);
    }
    if (isinf(it->best.loss) || worth_of_first(rich.features, rich.count) <
                                    ample_share * worth_of_first(features, features.count)) {
        Architecture greedy = greedy_guess(it, features, scale);
        wins_trial(it, &greedy, it->device);
    }
    linear.depth = 0;
    if (isinf(it->best.loss))
        wins_trial(it, &linear, it->device);
    if (isinf(it->best.loss) && !it->is_cancelled)
        return check_smallest(it, &it->best.architecture);
    climb(it);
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
                     teach(it, &made, job, rows_taught(it, false), &result->fit,
                           &(Distillation *){0}, it->diags) &&
                     model_footprint(made.arena, made.model, &actual, it->diags);
        if (!sound || is_smallest || fits_once_trained(it, &made.footprint, &actual)) {
            result->model = made.model;
            return it->is_cancelled || (sound && check_footprint(made.model, &actual, it->diags));
        }
        if (earlier && !narrow(it, shape, &made, NARROW_WIDTH))
            return keep_scored_model(earlier, result, it->diags);
        is_smallest = !earlier && !shrink(it, shape, &made);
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
