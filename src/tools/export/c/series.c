#include "tools/export/c/series.h"

#include <float.h>
#include <math.h>

#include "data/table/time_units.h"
#include "runtime/counts.h"
#include "tools/export/c/recalls.h"
#include "tools/export/c/shared.h"

static const char *time_literal(Arena *arena, const CSeries *series, double time)
{
    return series->ticks > 0 ? c_ticks(arena, series, time) : c_number(arena, time, C_DOUBLE);
}

/* Arduino's call that waits so many days, or NULL if neither takes so many. */
static const char *arduino_delay(Arena *arena, double days)
{
    enum { MOST_MICROSECONDS = 16383 };
    double microseconds = round(days * (1e6 * SECONDS_IN_DAY)),
           milliseconds = round(days * MILLISECONDS_IN_DAY);
    if (microseconds <= MOST_MICROSECONDS)
        return string_format(arena, "delayMicroseconds(%.0f)", microseconds);
    return milliseconds <= UINT32_MAX ? string_format(arena, "delay(%.0fUL)", milliseconds) : NULL;
}

/* An example waits for a step whose unit is known.  If the model reads the time, its rows start on
 * a step in the middle of the training range. */
static void describe_example(const CSeries *series, const Field *time, TemplateValues *values)
{
    enum { ROWS_IN_RANGE = 1000 }; /* if there is no step */
    Arena *arena = values->arena;
    double step = series->plan->rhythm.step, range = time->maximum - time->minimum;
    if (step > 0 && time->kind == KIND_DATE)
        template_set(values, "wait_for_step", arduino_delay(arena, step));
    if (!series->is_time_read)
        return;
    step = step > 0 ? step
                    : fmax(range / ROWS_IN_RANGE, series->ticks > 0 ? 1 / series->ticks : DBL_MIN);
    template_set(values, "first_time",
                 time_literal(arena, series, time->minimum + floor(range / 2 / step) * step));
    template_set(values, "time_between_rows", time_literal(arena, series, step));
}

static void describe_clock(const CModule *module, const CInput *input, TemplateValues *values)
{
    Arena *arena = values->arena;
    const CSeries *series = module->series;
    const Field *field = &module->inputs->fields[series->time];
    const Rhythm *rhythm = &series->plan->rhythm;
    bool is_date = field->kind == KIND_DATE, has_ticks = series->ticks > 0;
    template_set(values, "WITH_CLOCK", "");
    template_set(values, "WITH_TICKS", has_ticks ? "" : NULL);
    template_set(values, "WITH_WORKING_DAYS", rhythm->skips_weekends ? "" : NULL);
    template_set(values, "WITH_MIDNIGHTS", is_date && !field->has_date ? "" : NULL);
    template_set(values, "WITH_CLOCK_CHANGES", is_local_time(field) ? "" : NULL);
    template_set(values, "time_type", has_ticks ? "int64_t" : "double");
    template_set(values, "one_day", time_literal(arena, series, 1));
    template_set(values, "time_step", time_literal(arena, series, rhythm->step));
    template_set(values, "has_step", rhythm->step > 0 ? "" : NULL);
    template_set(values, "time_member", input->name);
    template_set(values, "time_column", c_string(arena, field->name));
    template_set(values, "time_value",
                 has_ticks ? string_format(arena, "in->%s", input->name) : input->expression);
    describe_example(series, field, values);
    if (!has_ticks)
        return;
    template_set(values, "date_ticks", is_date ? "" : NULL);
    template_set(values, "reads_ticks", series->is_time_read ? "" : NULL);
}

static void describe_keys(const CSeries *series, TemplateValues *values)
{
    template_setf(values, "key_count", "%zu", series->keys.count);
    for (size_t i = 0; i < series->keys.count; i++) {
        const Field *field = &series->keys.items[i];
        TemplateValues *key = template_add_item(values, "keys");
        template_set(key, "key_name", c_string(values->arena, field->name));
        template_setf(key, "key", "%zu", i);
        template_set(key, "looseness", field->declared ? "SAME_LETTERS" : "ANY_CASE");
        if (field->kind == KIND_NUMBER) {
            template_set(key, "number_key", "");
            template_set(values, "number_keys", "");
        }
    }
}

static const char *signal_words(Arena *arena, const RingSpec *ring, const CInput *inputs)
{
    const char *mean = ring->first.rate > 0 ? ", smoothed" : "";
    if (ring->first.integer)
        return string_format(arena, "%s%s", c_words(arena, ring->name, "signal"), mean);
    if (!ring->fields)
        return string_format(arena, "compute_%s%s", c_words(arena, ring->name, "signal"), mean);
    const char *first = inputs[ring->fields[0]].name;
    const char *last = inputs[ring->fields[ring->channels - 1]].name;
    return ring->channels > 1 ? string_format(arena, "%s ... %s%s", first, last, mean)
                              : string_format(arena, "%s%s", first, mean);
}

size_t c_describe_series(const CModule *module, const CInput *inputs, size_t value_size,
                         TemplateValues *values)
{
    const CSeries *series = module->series;
    const RingPlan *plan = series->plan;
    c_describe_shared_types(module->integer, value_size, values);
    template_setf(values, "warmup", "%d", plan->rhythm.warmup);
    template_setf(values, "hop", "%d", plan->rhythm.hop);
    template_setf(values, "longest_pause", "%d", plan->rhythm.longest_pause);
    template_set(values, "restarts", plan->rhythm.longest_pause < INT32_MAX ? "" : NULL);
    if (series->time >= 0)
        describe_clock(module, &inputs[series->time], values);
    describe_keys(series, values);

    template_setf(values, "ring_count", "%zu", plan->rings.count);
    for (size_t i = 0; i < plan->rings.count; i++) {
        const RingSpec *ring = &plan->rings.items[i];
        TemplateValues *item = template_add_item(values, "rings");
        size_t size = (size_t)ring->channels * ring->length;
        template_setf(item, "ring", "%zu", i);
        template_setf(item, "channels", "%d", ring->channels);
        template_setf(item, "length", "%d", ring->length);
        template_setf(item, "ring_size", "%zu", size);
        template_set(item, "signal", signal_words(values->arena, ring, inputs));
    }
    return ring_state_bytes(plan, series->time >= 0, value_size);
}

bool c_is_always_zero(const Node *node)
{
    return node->kind == NODE_BROADCAST && node_is_number(node->args[0], 0);
}

const char *c_call_graph(CCode *code, CGraph graph, CPort row, Strings results)
{
    Arena *arena = code->arena;
    graph.inputs = (const CPort[]){row, {.name = "recalled"}};
    Strings arguments = {0};
    LIST_PUSH(arena, arguments, "scratch->inputs");
    if (graph.graph->inputs.count > 1)
        LIST_PUSH(arena, arguments, "scratch->recalled");
    for (size_t i = 0; i < results.count; i++)
        LIST_PUSH(arena, arguments, results.items[i]);
    LIST_PUSH(arena, arguments, "scratch");
    Text call = {.arena = arena};
    text_addf(&call, "    %s(", c_add_graph(code, &graph));
    c_add_list(&call, arguments, 8, ");");
    return text_string(&call);
}

void c_blank_if(TemplateValues *values, const char *test, const RingSpec *ring, Text *out)
{
    template_set(values, "has_invalid_signals", "");
    text_addf(out, "    if (%s) {\n        blank(scratch->signal, %d);\n", test, ring->channels);
    text_add(out, "        is_sound = false;\n    }\n");
}

void c_record_signal(TemplateValues *values, size_t at, const RingSpec *ring, const char *rate,
                     Text *out)
{
    if (ring->first.rate > 0) {
        template_set(values, "WITH_SMOOTHING", "");
        text_addf(out, "    ring_smooth(&rings[%zu], %s, scratch->signal);\n", at, rate);
    }
    text_addf(out, "    ring_record(&rings[%zu], steps, scratch->signal);\n", at);
}

static void compute_signal(CCode *code, const CModule *module, const RingSpec *ring, CPort row,
                           Text *out)
{
    Arena *arena = code->arena;
    Graph *graph = specialize_for_one_step(ring->graph, module->precision);
    bool can_fail = !c_is_always_zero(graph->outputs.items[1].node);
    graph->outputs.count -= !can_fail;
    const CPort outputs[] = {{.name = "signal"}, {"invalid", true, .is_check = true}};
    const char *results[] = {"scratch->signal", "&invalid"};
    CGraph it = {string_format(arena, "compute_%s", c_words(arena, ring->name, "signal")),
                 "What a ring records for the row at hand.", graph, .outputs = outputs};
    text_addf(out, "%s\n", c_call_graph(code, it, row, (Strings){results, .count = 1U + can_fail}));
    if (can_fail)
        c_blank_if(code->helpers.values, "invalid != 0", ring, out);
}

size_t c_add_rings(CCode *code, const CModule *module, CPort row, TemplateValues *values)
{
    const RingPlan *plan = module->series->plan;
    CType real = c_real_type(module);
    Text out = {.arena = code->arena}, recalls = {.arena = code->arena};
    int recalled = c_add_recalls(code, plan, plan->reads, real, &recalls), signal = 0;
    for (size_t i = 0; i < plan->rings.count; i++) {
        const RingSpec *ring = &plan->rings.items[i];
        text_add(&out, i > 0 ? "\n" : "");
        if (ring_lies_in_row(ring)) {
            text_addf(&out, "    ring_record(&rings[%zu], steps, &scratch->inputs[%d]);\n", i,
                      ring->fields[0]);
            continue;
        }
        int width = c_add_recalls(code, plan, ring->reads, real, &out);
        recalled = LARGER(recalled, width);
        signal = LARGER(signal, ring->channels);
        for (int k = 0; ring->fields && k < ring->channels; k++)
            text_addf(&out, "    scratch->signal[%d] = scratch->inputs[%d];\n", k, ring->fields[k]);
        if (ring->graph)
            compute_signal(code, module, ring, row, &out);
        c_record_signal(values, i, ring, c_number(code->arena, ring->first.rate, real), &out);
    }
    template_set(values, "recording", out.bytes);
    template_set(values, "recalling", recalls.bytes);
    if (recalled > 0)
        template_setf(values, "recalled_count", "%d", recalled);
    if (signal > 0)
        template_setf(values, "signal_count", "%d", signal);
    return (size_t)recalled + (size_t)signal;
}
