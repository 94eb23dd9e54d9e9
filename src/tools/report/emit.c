/* Reports what `emit` wrote. */
#include <string.h>

#include "tools/report/results.h"
#include "tools/report/sections.h"

/* The default limit on a hosted system, in src/tools/export/c/templates/header.in. */
enum { STACK_LIMIT = 65536 };

static const char *precise_score(Arena *arena, double value)
{
    return isnan(value) ? "-" : string_format(arena, "%.6g", value);
}

static void add_trial(Text *out, const Emitted *emitted)
{
    const CTrial *trial = &emitted->trial;
    Arena *arena = out->arena;
    for (size_t i = 0; emitted->table && i < emitted->model->targets.count; i++) {
        const Target *target = &emitted->model->targets.items[i];
        const TargetTrial *own = &trial->targets[i];
        text_addf(out, "\n%s, on %s of %s\n  %-10s %12s %12s\n",
                  string_escaped(arena, target->name), count_of(arena, trial->row_count, "row"),
                  string_escaped(arena, emitted->table), "", "model", "this code");
        for (size_t k = 0; k < trial->exact[i].metrics.count; k++)
            text_addf(out, "  %-10s %12s %12s\n", trial->exact[i].metrics.items[k].name,
                      precise_score(out->arena, trial->exact[i].metrics.items[k].value),
                      precise_score(out->arena, trial->generated[i].metrics.items[k].value));
        if (has_classes(target))
            text_addf(out, "  %s changed, and no probability by more than %.2g\n",
                      count_of(arena, own->labels_changed, "label"), own->largest_change);
        else
            text_addf(out, "  no prediction changed by more than %.2g\n", own->largest_change);
    }
}

static json_t *trial_json(const Model *model, const CTrial *trial)
{
    return json_pack("{sI so so}", "rows", (json_int_t)trial->row_count, "model",
                     metrics_json(model, trial->exact), "generated",
                     metrics_json(model, trial->generated));
}

void add_header_remarks(Arena *arena, CModule *module, const Emitted *emitted)
{
    Text all = {.arena = arena};
    add_model_summary(&all, emitted->model, false);
    add_thresholds(&all, emitted->model);
    if (emitted->model->test_scores)
        text_addf(&all, "\n%s", emitted->model->test_scores);
    add_trial(&all, emitted);
    for (const char *line = text_string(&all); *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        LIST_PUSH(arena, module->remarks, string_copy(arena, line, length));
        line += length;
    }
}

static void report_c(const Report *report, const Emitted *emitted)
{
    Arena *arena = report->arena;
    const CFiles *files = &emitted->files;
    if (files->scratch_bytes > STACK_LIMIT && !files->series_bytes)
        diag_inform(report->diags, NO_SPAN,
                    "the scratch space is too large for a stack, so the caller must supply it: "
                    "use the function that ends in `_predict_with`");
    Strings paths = {0};
    for (size_t i = 0; i < emitted->paths.count; i++)
        LIST_PUSH(arena, paths, string_escaped(arena, emitted->paths.items[i]));
    if (report->text) {
        text_add(report->text, "Wrote ");
        for (size_t i = 0; i < paths.count; i++)
            text_addf(report->text, "%s%s", list_separator(i, paths.count), paths.items[i]);
        text_addf(report->text, "\nConstants take %s, and scratch space %s\n",
                  count_of(arena, files->constant_bytes, "byte"),
                  count_of(arena, files->scratch_bytes, "byte"));
        if (files->learnt_bytes > 0)
            text_addf(report->text, "Learning keeps %s of weights and sums in RAM\n",
                      count_of(arena, files->learnt_bytes, "byte"));
        if (files->series_bytes)
            text_addf(report->text, "Each series keeps %s\n",
                      count_of(arena, files->series_bytes, "byte"));
        add_trial(report->text, emitted);
    }
    if (report->json)
        report_json(
            report,
            json_pack("{so s{sI sI so* so*} so*}", "files", strings_json(paths.items, paths.count),
                      "bytes", "constants", (json_int_t)files->constant_bytes, "scratch",
                      (json_int_t)files->scratch_bytes, "weights",
                      files->learnt_bytes ? json_integer((json_int_t)files->learnt_bytes) : NULL,
                      "series",
                      files->series_bytes ? json_integer((json_int_t)files->series_bytes) : NULL,
                      "check",
                      emitted->table ? trial_json(emitted->model, &emitted->trial) : NULL));
}

static void report_onnx(const Report *report, const Emitted *emitted)
{
    size_t size = emitted->onnx_bytes;
    const char *path = string_escaped(report->arena, emitted->paths.items[0]);
    if (report->text)
        text_addf(report->text, "Wrote %s (%s)\n", path, count_of(report->arena, size, "byte"));
    if (report->json)
        report_json(report,
                    json_pack("{s[s] s{sI}}", "files", path, "bytes", "file", (json_int_t)size));
}

void report_emitted(const Report *report, const Emitted *emitted)
{
    (emitted->onnx_bytes ? report_onnx : report_c)(report, emitted);
}
