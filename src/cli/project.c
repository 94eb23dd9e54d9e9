/* The files named on the command line in; a bound, its table and its usable rows out. */
#include <string.h>

#include "base/file.h"
#include "cli/cli.h"
#include "data/csv/stream.h"
#include "language/syntax/parse.h"

const Program *read_program(Invocation *invocation, const char *path)
{
    const char *ending = strrchr(path, '.');
    if (ending && strcmp(ending, ".netm") == 0) {
        diag_help(diag_error(invocation->diags, NO_SPAN,
                             "%s is named as a saved model, not a program", path),
                  "give the `.net` file; `predict`, `eval` and `run --from` take a saved model");
        return NULL;
    }
    const Source *source = file_read(invocation->arena, path, SYNTAX_MAX_BYTES, invocation->diags);
    return source ? resolve(invocation->arena, source, &invocation->overrides, invocation->diags)
                  : NULL;
}

bool open_experiment(Invocation *invocation, const Program *program, const char *table_path,
                     Experiment *experiment)
{
    RunRequest request = {program, table_path, .engine = invocation->engine};
    return experiment_open(invocation->arena, &request, experiment, invocation->diags);
}

RowSource *open_rows(Invocation *invocation, const char *path, const Schema *schema)
{
    return csv_open(invocation->arena, path, schema, &invocation->table_options, invocation->diags);
}

const char *default_output(const Invocation *invocation, const char *ending)
{
    const char *program = invocation->operands[0];
    const char *name = strcmp(program, "-") == 0 ? "model" : base_name(program);
    const char *dot = strrchr(name, '.');
    int length = (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name));
    return string_format(invocation->arena, "%.*s%s", length, name, ending);
}

static bool would_replace(Invocation *invocation, const char *output, const char *input)
{
    if (!input || !file_would_replace(output, input))
        return false;
    diag_help(diag_error(invocation->diags, NO_SPAN, "writing %s would replace the input %s",
                         output, input),
              "name another file with `%s`", output == invocation->report ? "--report" : "-o");
    return true;
}

OutputFile *open_apart_from_inputs(Invocation *invocation, const char *path)
{
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        if (would_replace(invocation, path, invocation->operands[i]))
            return NULL;
    if (would_replace(invocation, path, invocation->test) ||
        would_replace(invocation, path, invocation->from) ||
        would_replace(invocation, path, invocation->against))
        return NULL;
    return output_open(invocation->arena, path, invocation->diags);
}

OutputFile *open_output(Invocation *invocation, const char *path)
{
    invocation->written = path;
    return clashes_with_report(invocation, path) ? NULL : open_apart_from_inputs(invocation, path);
}
