/* Opens the files that the command line names, and keeps outputs from replacing inputs. */
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "cli/cli.h"
#include "data/open.h"
#include "language/syntax/parse.h"
#include "pipeline/model/given_threshold.h"
#include "pipeline/model/model_file.h"
#include "pipeline/model/weight_column.h"
#include "tools/report/page.h"

const Program *read_program(Invocation *invocation)
{
    const char *path = invocation->operands[0];
    if (has_extension(path, "netm")) {
        diag_help(diag_error(invocation->diags, NO_SPAN,
                             "%s is named as a saved model, not a program", path),
                  "give the `.net` file; `predict`, `eval` and `run --from` take a saved model");
        return NULL;
    }
    const Source *source = file_read(invocation->arena, path, SYNTAX_MAX_BYTES, invocation->diags);
    return source ? resolve(invocation->arena, source, &invocation->overrides, invocation->diags)
                  : NULL;
}

const Model *read_model(Invocation *invocation)
{
    Model *model = model_load(invocation->arena, invocation->operands[0], invocation->diags);
    for (size_t i = 0; model && i < invocation->thresholds.count; i++) {
        GivenThreshold given = invocation->thresholds.items[i];
        if (!model_set_threshold(model, given.output, given.value, invocation->diags))
            return NULL;
    }
    return model;
}

bool open_experiment(Invocation *invocation, const Program *program, Experiment *experiment)
{
    RunRequest request = {program, invocation->table, .engine = invocation->engine};
    return program && study_open(invocation->arena, &request, experiment, invocation->diags) &&
           ranks_agree(invocation, experiment, NULL);
}

RowSource *open_rows(Invocation *invocation, const Model *model)
{
    return open_scored_rows(invocation->arena, model, invocation->table, &invocation->table_options,
                            invocation->diags);
}

const char *default_output(const Invocation *invocation, const char *ending)
{
    const char *program = invocation->operands[0];
    const char *name = is_standard_stream(program) ? "model" : base_name(program);
    const char *dot = strrchr(name, '.');
    int length = (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name));
    return string_format(invocation->arena, "%.*s%s", length, name, ending);
}

const char *unfinished_path(Arena *arena, const char *stem, const char *extension)
{
    const char *path = string_format(arena, "%s.unfinished.%s", stem, extension);
    struct stat status;
    for (int number = 2; lstat(path, &status) == 0; number++)
        path = string_format(arena, "%s.unfinished-%d.%s", stem, number, extension);
    return path;
}

static bool output_clashes_with_page(const Invocation *invocation)
{
    const char *page = invocation->report_path, *output = invocation->written;
    if (!page || !output || (strcmp(page, output) != 0 && !file_would_replace(page, output)))
        return false;
    diag_error(invocation->diags, NO_SPAN, "the report and the result cannot both go to %s",
               output);
    return true;
}

static OutputFile *open_apart(Invocation *invocation, const char *path, const char *option,
                              FileKind kind)
{
    OutputFile *file =
        output_open_apart(invocation->arena, invocation->is_silent ? "/dev/null" : path,
                          invocation->inputs, option, invocation->diags);
    bool sound = file && check_outside_tables(path, invocation->inputs, invocation->diags) &&
                 check_file_kind(path, kind, invocation->diags);
    return sound ? file : NULL;
}

OutputFile *open_file(Invocation *invocation, const char *path, const char *option, FileKind kind)
{
    invocation->written = path;
    return output_clashes_with_page(invocation) ? NULL : open_apart(invocation, path, option, kind);
}

OutputFile *open_output(Invocation *invocation, const char *ending, FileKind kind)
{
    const char *usual = ending ? default_output(invocation, ending) : "-";
    return open_file(invocation, invocation->output ? invocation->output : usual, "-o", kind);
}

OutputFile *open_page(Invocation *invocation)
{
    if (!is_standard_stream(invocation->report_path))
        return open_apart(invocation, invocation->report_path, "--report", FILE_PAGE);
    wrong_call(invocation, "`--report` takes the name of a file");
    return NULL;
}

bool write_page(Invocation *invocation, OutputFile *file)
{
    /* Two spellings of one new file can be told only now that it exists. */
    if (output_clashes_with_page(invocation))
        return false;
    fputs(page_close(invocation->report.page), output_stream(file));
    return output_commit(file, invocation->diags);
}
