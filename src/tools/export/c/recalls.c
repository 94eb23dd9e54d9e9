#include "tools/export/c/recalls.h"

#include "core/series/integer_recall.h"
#include "runtime/counts.h"

/* One call under way. */
typedef struct {
    CCode *code;
    const RingRead *read;
    Strings arguments;
} RecallCall;

static void pass(RecallCall *call, const char *argument)
{
    LIST_PUSH(call->code->arena, call->arguments, argument);
}

static void pass_whole(RecallCall *call, int value)
{
    pass(call, string_format(call->code->arena, "%d", value));
}

static void pass_table(RecallCall *call, const char *role, const double *values, int count,
                       CType type)
{
    const char *name = string_format(call->code->arena, "%s.%s", call->read->name, role);
    pass(call, c_typed_table(&call->code->tables, name, values, (size_t)count, type).name);
}

static void pass_floats(RecallCall *call, const char *role, const float *floats, int count)
{
    double *values = ARENA_ARRAY(call->code->arena, double, count);
    for (int i = 0; i < count; i++)
        values[i] = floats[i];
    pass_table(call, role, values, count, C_FLOAT);
}

static void pass_wholes(RecallCall *call, const char *role, const int *wholes, int count,
                        CType type)
{
    double *values = ARENA_ARRAY(call->code->arena, double, count);
    for (int i = 0; i < count; i++)
        values[i] = wholes[i];
    pass_table(call, role, values, count, type);
}

/* No graph runs meanwhile, so a window is worked on where graphs keep their floats. */
static void pass_window(RecallCall *call, CType real)
{
    const Recall *recall = &call->read->recall;
    size_t *floats = &call->code->scratch_count[C_IN_FLOATS];
    *floats = LARGER(*floats, recall_workspace_size(recall) / (TRAILS_AT_ONCE * sizeof(float)));
    pass_table(call, "scales", recall->scales, recall->channels, real);
    pass(call, "scratch->floats");
}

static void pass_own_arguments(RecallCall *call, CType real, CType index)
{
    const Recall *it = &call->read->recall;
    switch (it->kind) {
    case RECALL_LAGS:
        pass_whole(call, it->count);
        pass_wholes(call, "lags", it->lags, it->count, index);
        if (it->season)
            pass_whole(call, it->season);
        return;
    case RECALL_LEVEL:
        pass_whole(call, it->season);
        pass_whole(call, level_stride(it->season));
        return;
    case RECALL_STATISTICS:
        pass_window(call, real);
        return;
    case RECALL_SPECTRUM:
        pass_whole(call, transform_size(it->length));
        pass_whole(call, it->count);
        pass_floats(call, "taper", it->taper, it->length);
        pass_floats(call, "cosines", it->cosines, transform_size(it->length) / 2 + 1);
        pass_window(call, real);
        return;
    case RECALL_FILTERS:
        break;
    }
    pass_whole(call, it->count);
    pass_wholes(call, "filters", it->filters, it->count * FIELDS_IN_FILTER, index);
    pass_floats(call, "thresholds", it->thresholds, it->count * THRESHOLDS_IN_FILTER);
    pass_window(call, real);
}

void c_call_recall(TemplateValues *values, const Recall *recall, Strings arguments, Text *out)
{
    static const char *const names[] = {[RECALL_LAGS] = "recall_lags",
                                        [RECALL_LEVEL] = "recall_level",
                                        [RECALL_STATISTICS] = "recall_statistics",
                                        [RECALL_SPECTRUM] = "recall_spectrum",
                                        [RECALL_FILTERS] = "recall_filters"};
    bool fills = recall->kind == RECALL_LAGS && recall->season;
    const char *function = fills ? "recall_filled_lags" : names[recall->kind];
    template_set(values, function, "");
    bool is_plain = !fills && recall->kind == RECALL_LAGS;
    bool looks_for_gaps = recall->integer
                              ? !is_plain || recall->integer->gain > 1 || recall->rate > 0
                              : fills || recall->kind == RECALL_LEVEL;
    template_set(values, "looks_for_gaps", looks_for_gaps ? "" : NULL);
    text_addf(out, "    %s(", function);
    c_add_list(out, arguments, 8, ");");
    text_add(out, "\n");
}

int c_add_recalls(CCode *code, const RingPlan *plan, RingReads reads, CType real, Text *out)
{
    CType index = ring_index_size(plan) == sizeof(int16_t) ? C_INT16 : C_INT;
    template_set(code->helpers.values, "ring_index", c_types[index].name);
    int width = 0;
    for (size_t i = 0; i < reads.count; i++) {
        RecallCall call = {code, .read = &reads.items[i]};
        pass(&call, string_format(code->arena, "&rings[%zu]", call.read->ring));
        pass_whole(&call, call.read->recall.length);
        pass_own_arguments(&call, real, index);
        pass(&call, string_format(code->arena, "&scratch->recalled[%d]", width));
        c_call_recall(code->helpers.values, &call.read->recall, call.arguments, out);
        width += recall_width(&call.read->recall);
    }
    return width;
}
