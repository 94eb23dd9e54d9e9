#include "pipeline/fit/ensemble.h"

#include "pipeline/split/split.h"

/* With rows in time, no member may train on what comes after its validation rows.  Earlier folds
 * would cost members the latest rows, which matter most, so all validate on the same ones. */
bool folds_differ(const Settings *settings, const FitJob *job)
{
    return settings->ensemble > 1 && job->validation.count > 0 && !splits_in_time(&job->data->rule);
}

RowSet ensemble_training_rows(Arena *arena, const Settings *settings, const FitJob *job)
{
    return folds_differ(settings, job) ? rows_joined(arena, job->train, job->validation)
                                       : job->train;
}

/* Move about as many rows as the job validates on from `*rows` to `*fold`, if they can be spared.
 */
static bool take_fold(Arena *arena, const FitJob *job, uint64_t seed, RowSet *rows, RowSet *fold)
{
    SplitShares shares = {(double)job->validation.count / (double)rows->count, .seed = seed};
    Split split;
    if (shares.validation >= 1 ||
        !split_rows(arena, job->data, *rows, shares, &split, &(Diagnostics){.arena = arena}) ||
        split.validation.count == 0)
        return false;
    *rows = split.train;
    *fold = split.validation;
    return true;
}

const RowSet *ensemble_folds(Arena *arena, const Settings *settings, const FitJob *job)
{
    RowSet *folds = ARENA_ARRAY(arena, RowSet, settings->ensemble);
    Random random = random_stream(settings->train.seed, "members' folds");
    Arena *scratch = arena_new(arena);
    RowSet unused = job->train;
    for (int member = 0; member < settings->ensemble; member++) {
        folds[member] = job->validation;
        if (member == 0 || !folds_differ(settings, job))
            continue;
        Arena *next = arena_new(arena);
        uint64_t seed = random_bits(&random);
        /* A key is new only with all of its rows, some of which earlier folds have taken. */
        if (job->data->rule.kind == SPLIT_KEY ||
            !take_fold(next, job, seed, &unused, &folds[member])) {
            unused = rows_joined(next, job->train, job->validation);
            take_fold(next, job, seed, &unused, &folds[member]);
        }
        folds[member].items = ARENA_COPY(arena, uint32_t, folds[member].items, folds[member].count);
        arena_free(scratch);
        scratch = next;
    }
    arena_free(scratch);
    return folds;
}

static EpochLoss mean_loss(const TrainResult *members, int count, size_t epoch)
{
    EpochLoss sum = {0};
    int running = 0;
    for (int i = 0; i < count; i++) {
        if (epoch >= members[i].history.count)
            continue;
        sum.train += members[i].history.items[epoch].train;
        sum.validation += members[i].history.items[epoch].validation;
        running++;
    }
    return (EpochLoss){sum.train / running, sum.validation / running};
}

TrainResult ensemble_result(Arena *arena, const TrainResult *members, int count)
{
    const TrainResult *longest = members;
    for (int i = 1; i < count; i++)
        if (members[i].history.count > longest->history.count)
            longest = &members[i];
    TrainResult result = members[0];
    result.stop = longest->stop;
    result.history.count = result.history.capacity = longest->history.count;
    result.history.items = ARENA_ARRAY(arena, EpochLoss, result.history.count);
    for (size_t epoch = 0; epoch < result.history.count; epoch++)
        result.history.items[epoch] = mean_loss(members, count, epoch);
    return result;
}
