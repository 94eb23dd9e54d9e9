#include "tools/export/c/integer_series.h"

#include <inttypes.h>

#include "core/series/integer_recall.h"
#include "tools/export/c/recalls.h"
#include "tools/export/c/series.h"

typedef struct {
    Arena *arena;
    const CModule *module;
    const char *prefix;
    Dictionary *identifiers;
    TemplateValues *values;
    Text tables;
    size_t bytes;
} RingWriter;

static const char *define_table(RingWriter *it, const RingRead *read, const RecallTable *table)
{
    Arena *arena = it->arena;
    const char *name =
        c_claim(arena, it->identifiers,
                string_format(arena, "%s_%s", c_words(arena, read->name, "recall"), table->role));
    text_addf(&it->tables, "static const int%zu_t %s[%zu] %s_SECTION = {\n", 8 * table->size, name,
              table->values.count, c_upper(arena, it->prefix));
    Strings items = {0};
    for (size_t i = 0; i < table->values.count; i++)
        LIST_PUSH(arena, items, string_format(arena, "%" PRId64, table->values.items[i]));
    c_add_list(&it->tables, items, 4, "\n};\n\n");
    it->bytes += table->values.count * table->size;
    return name;
}

static void pass_whole(const RingWriter *it, Strings *arguments, int value)
{
    LIST_PUSH(it->arena, *arguments, string_format(it->arena, "%d", value));
}

/* No step runs meanwhile, so a window is worked on where steps keep their results: after `inputs`.
 */
static Strings arguments_of(RingWriter *it, const RingRead *read, size_t inputs)
{
    Arena *arena = it->arena;
    const Recall *recall = &read->recall;
    Strings arguments = {0};
    LIST_PUSH(arena, arguments, string_format(arena, "&rings[%zu]", read->ring));
    pass_whole(it, &arguments, recall->length);
    if (recall->kind == RECALL_STATISTICS)
        pass_whole(it, &arguments, recall->integer->bits);
    if (recall->kind == RECALL_SPECTRUM)
        pass_whole(it, &arguments, transform_size(recall->length));
    if (recall->count > 0)
        pass_whole(it, &arguments, recall->count);
    RecallTables tables = recall_tables(arena, recall, ring_index_size(it->module->series->plan));
    for (size_t i = 0; i < tables.count; i++)
        LIST_PUSH(arena, arguments, define_table(it, read, &tables.items[i]));
    if (recall->season)
        pass_whole(it, &arguments, recall->season);
    if (recall->kind == RECALL_LEVEL)
        pass_whole(it, &arguments, level_stride(recall->season));
    if (recall_is_of_window(recall)) {
        pass_whole(it, &arguments, recall->integer->gain);
        LIST_PUSH(arena, arguments, string_format(arena, "&scratch->wide[%zu]", inputs));
    }
    if (integer_recall_room(recall).narrow > 0)
        LIST_PUSH(arena, arguments, "(int16_t *)scratch->narrow");
    return arguments;
}

/* The results are the last of the program's inputs. */
static void add_recalls(RingWriter *it, const IntegerProgram *program, RingReads reads, Text *out)
{
    size_t slot = program->inputs.count - ring_reads_width(reads);
    for (size_t i = 0; i < reads.count; i++) {
        const RingRead *read = &reads.items[i];
        Strings arguments = arguments_of(it, read, program->inputs.count);
        LIST_PUSH(it->arena, arguments, string_format(it->arena, "&scratch->wide[%zu]", slot));
        c_call_recall(it->values, &read->recall, arguments, out);
        slot += (size_t)recall_width(&read->recall);
    }
}

static void add_recording(RingWriter *it, size_t at, const CSignal *signals, Text *out)
{
    const RingSpec *ring = &it->module->series->plan->rings.items[at];
    const IntegerLayout *layout = &it->module->integer->signals[ring->first.integer->signal];
    const CSignal *signal = &signals[ring->first.integer->signal];
    text_addf(out, "%s    read_inputs(in, scratch);\n", at > 0 ? "\n" : "");
    add_recalls(it, layout->program, ring->reads, out);
    text_addf(out, "%s%s", signal->can_fail ? "    invalid = false;\n" : "", signal->calls);
    bool is_short = ring_value_size(it->module->integer->program) < sizeof(int32_t);
    for (int k = 0; k < ring->channels; k++)
        text_addf(out,
                  is_short ? "    scratch->signal[%d] = shortened(%s);\n"
                           : "    scratch->signal[%d] = %s;\n",
                  k, c_integer_answer(it->arena, layout, k, "scratch"));
    if (signal->can_fail)
        c_blank_if(it->values, "invalid", ring, out);
    c_record_signal(it->values, at, ring,
                    string_format(it->arena, "%" PRId32, ring->first.integer->rate), out);
}

size_t c_add_integer_rings(const CModule *module, const char *prefix, const CSignal *signals,
                           Dictionary *identifiers, TemplateValues *values)
{
    Arena *arena = values->arena;
    const RingPlan *plan = module->series->plan;
    RingWriter it = {arena, module, prefix, identifiers, values, .tables = {.arena = arena}};
    Text recording = {.arena = arena}, recalling = {.arena = arena};
    for (size_t at = 0; at < plan->rings.count; at++)
        add_recording(&it, at, signals, &recording);
    add_recalls(&it, module->integer->program, plan->reads, &recalling);
    template_set(values, "recording", recording.bytes);
    template_set(values, "recalling", recalling.bytes);
    template_set(values, "recall_tables", it.tables.bytes);
    template_setf(values, "ring_index", "int%zu_t", 8 * ring_index_size(plan));
    if (plan->rings.count > 0)
        template_setf(values, "signal_count", "%zu", ring_signal_count(plan));
    return it.bytes;
}
