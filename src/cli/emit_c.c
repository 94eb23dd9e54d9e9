/* netc emit --format c */
#include <sys/stat.h>

#include <string.h>

#include "base/file.h"
#include "base/render.h"
#include "cli/emit.h"
#include "cli/summary.h"
#include "tools/export/export.h"

/* The default limit on a hosted system, in src/tools/export/c/templates/header.in. */
enum { STACK_LIMIT = 65536 };

enum { HEADER, SOURCE, MAIN, FILE_COUNT };

static const char *const endings[FILE_COUNT] = {".h", ".c", "_main.c"};

/* NAME.c is a likely name for a file of the user's own. */
static bool holds_other_text(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char start[sizeof C_BANNER] = {0};
    size_t length = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return length > 0 && strcmp(start, C_BANNER) != 0;
}

static OutputFile *open_generated(Invocation *invocation, const char *path)
{
    if (!holds_other_text(path))
        return open_output(invocation, path);
    diag_help(diag_error(invocation->diags, NO_SPAN, "%s exists, and netc did not write it", path),
              "name other files with `-o`, or remove it");
    return NULL;
}

static void add_trial(Text *out, const Model *model, const Trial *trial, const char *table)
{
    Arena *arena = out->arena;
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        const TargetTrial *own = &trial->targets[i];
        text_addf(out, "\n%s, on %s of %s\n  %-10s %12s %12s\n",
                  string_escaped(arena, target->name), count_of(arena, trial->row_count, "row"),
                  string_escaped(arena, table), "", "model", "this code");
        for (size_t k = 0; k < trial->exact[i].metrics.count; k++)
            text_addf(out, "  %-10s %12.6g %12.6g\n", trial->exact[i].metrics.items[k].name,
                      trial->exact[i].metrics.items[k].value,
                      trial->generated[i].metrics.items[k].value);
        if (has_classes(target))
            text_addf(out, "  %s changed, and no probability by more than %.2g\n",
                      count_of(arena, own->labels_changed, "label"), own->largest_change);
        else
            text_addf(out, "  no prediction changed by more than %.2g\n", own->largest_change);
    }
}

static json_t *trial_json(const Model *model, const Trial *trial)
{
    return json_pack("{sI so so}", "rows", (json_int_t)trial->row_count, "model",
                     metrics_json(model, trial->exact), "generated",
                     metrics_json(model, trial->generated));
}

static bool check(Invocation *invocation, const Model *model, CModule *module, Trial *trial,
                  Text *report)
{
    RowSource *stream = open_rows(invocation, invocation->check, &model->columns);
    if (!stream || !c_trial(invocation->arena, model, module, stream, invocation->engine, trial,
                            invocation->diags))
        return false;
    add_trial(report, model, trial, base_name(stream->batch.name));
    return true;
}

static void add_remarks(CModule *module, const Model *model, const Text *report)
{
    Text all = {.arena = report->arena};
    summarize_saved_model(&all, model);
    if (model->test_scores)
        text_addf(&all, "\n%s", model->test_scores);
    text_add(&all, text_string(report));
    for (const char *line = text_string(&all); *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        LIST_PUSH(all.arena, module->remarks, string_copy(all.arena, line, length));
        line += length;
    }
}

static void print_summary(const Invocation *invocation, const char *stem, const CFiles *files,
                          const Text *report)
{
    Arena *arena = invocation->arena;
    stem = string_escaped(arena, stem);
    if (invocation->with_main)
        printf("Wrote %s.h, %s.c and %s_main.c\n", stem, stem, stem);
    else
        printf("Wrote %s.h and %s.c\n", stem, stem);
    printf("Constants take %s, and scratch space %s\n%s",
           count_of(arena, files->constant_bytes, "byte"),
           count_of(arena, files->scratch_bytes, "byte"), text_string(report));
}

static void print_summary_json(const Invocation *invocation, const Model *model, const char *stem,
                               const CFiles *files, const Trial *trial)
{
    Text out = {.arena = invocation->arena};
    json_t *paths = json_array();
    for (int i = 0; i < (invocation->with_main ? FILE_COUNT : MAIN); i++)
        json_push(paths, json_sprintf("%s%s", string_escaped(out.arena, stem), endings[i]));
    print_json(&out, json_pack("{so s{sI sI} so*}", "files", paths, "bytes", "constants",
                               (json_int_t)files->constant_bytes, "scratch",
                               (json_int_t)files->scratch_bytes, "check",
                               trial->targets ? trial_json(model, trial) : NULL));
    fputs(text_string(&out), stdout);
}

bool emit_c(Invocation *invocation, const Model *model, const char *stem)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    if (!c_file_name_is_valid(base_name(stem))) {
        diag_help(diag_error(diags, NO_SPAN, "`%s` can't be the name of a C file", base_name(stem)),
                  "give `-o` a name of letters, digits, `_` and `-`");
        return false;
    }
    OutputFile *outputs[FILE_COUNT];
    int count = invocation->with_main ? FILE_COUNT : MAIN;
    for (int i = 0; i < count; i++) {
        outputs[i] = open_generated(invocation, string_format(arena, "%s%s", stem, endings[i]));
        if (!outputs[i])
            return false;
    }
    Precision precision = {invocation->single, invocation->int8};
    CModule *module = c_export(arena, model, base_name(stem), precision, diags);
    Text report = {.arena = arena};
    Trial trial = {0};
    if (!module || (invocation->check && !check(invocation, model, module, &trial, &report)))
        return false;
    add_remarks(module, model, &report);

    /* A full disk shows on flushing, before any file has replaced an older one. */
    CFiles files = c_module_print(module);
    const char *texts[FILE_COUNT] = {files.header, files.source, files.main};
    for (int i = 0; i < count; i++) {
        FILE *stream = output_stream(outputs[i]);
        if (fputs(texts[i], stream) < 0 || fflush(stream) != 0)
            return output_commit(outputs[i], diags);
    }
    for (int i = 0; i < count; i++)
        if (!output_commit(outputs[i], diags))
            return false;
    if (files.scratch_bytes > STACK_LIMIT)
        diag_inform(diags, NO_SPAN,
                    "the scratch space is too large for a stack, so the caller must supply it: "
                    "use the function that ends in `_predict_with`");
    show_diagnostics(invocation);
    if (invocation->json)
        print_summary_json(invocation, model, stem, &files, &trial);
    else
        print_summary(invocation, stem, &files, &report);
    return true;
}
