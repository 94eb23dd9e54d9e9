/* netc emit: writes a saved model as files that predict without netc. */

#include "base/file.h"
#include "cli/cli.h"
#include "tools/report/emit_files.h"

static EmitRequest options;

static const Option own_options[] = {
    {"format", "c|onnx", "what to write; the default is C, or ONNX for -o NAME.onnx",
     .text = &options.format},
    {"main", NULL, "add NAME_main.c, a filter from CSV to predictions", .flag = &options.with_main},
    {"float", NULL, "use no double precision", .flag = &options.precision.single},
    {"int8", NULL, "quantise the weights to 8 bits", .flag = &options.precision.int8},
    {"learn", NULL, "add a training step for the output layer, or for all", .text = &options.learn,
     .word = "all", .expects = "`all` or nothing"},
    {"package", "arduino|cmake|zephyr", "write a library with an example, as a folder",
     .text = &options.package},
    {"check", "DATA.csv", "score the code on this table, and add a self-test",
     .table = &options.check},
    {0},
};

static bool emit(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    if (!options.format)
        options.format = emit_usual_format(invocation->output);
    const char *problem = emit_request_problem(&options, invocation->diags);
    if (problem)
        return wrong_call(invocation, "%s", problem);
    if (invocation->output && is_standard_stream(invocation->output))
        return wrong_call(invocation, "`netc emit` writes files, so `-o` needs a name");

    const char *file = base_name(invocation->operands[0]);
    options.output = invocation->output;
    options.name = is_standard_stream(file) ? "model" : without_extension(arena, file, "netm");
    options.inputs = invocation->inputs;
    options.table_options = &invocation->table_options;
    options.engine = invocation->engine;
    const Model *model = read_model(invocation);
    Emitted emitted;
    if (!model || !emit_files(arena, model, &options, &emitted, invocation->diags))
        return false;
    report_emitted(report_begin(invocation), &emitted);
    return true;
}

const Command emit_command = {
    "emit",
    "MODEL.netm",
    "Export a saved model, with its preprocessing, as standalone C or ONNX.",
    .run = emit,
    .shared = WITH_OUTPUT | WITH_ENGINE | WITH_JSON | WITH_TABLE | WITH_THRESHOLD,
    .options = own_options,
};
