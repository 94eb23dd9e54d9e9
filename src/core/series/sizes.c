/* The sizes that follow from a Recall, in floating point and in integers alike. */
#include "core/series/recall.h"
#include "runtime/counts.h"

enum { STEPS_IN_LEVEL = 12 };

int recall_width(const Recall *recall)
{
    switch (recall->kind) {
    case RECALL_LEVEL:
        return RESULTS_OF_LEVEL * recall->channels;
    case RECALL_STATISTICS:
        return STATISTIC_COUNT * recall->channels;
    case RECALL_FILTERS:
        return THRESHOLDS_IN_FILTER * recall->count;
    case RECALL_LAGS:
    case RECALL_SPECTRUM:
        break;
    }
    return recall->count * recall->channels;
}

int transform_size(int length)
{
    int size = 4;
    while (size < length)
        size *= 2;
    return size;
}

int level_stride(int season)
{
    return DIVIDE_UP(season, STEPS_IN_LEVEL);
}
