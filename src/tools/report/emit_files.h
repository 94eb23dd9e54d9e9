/* Writes a model as files of C or ONNX, which predict without netc. */
#ifndef NETC_REPORT_EMIT_FILES_H
#define NETC_REPORT_EMIT_FILES_H

#include "tools/report/results.h"

typedef struct {
    const char *format; /* which is also the extension of its main file */
    const char *output; /* DIR/NAME, a file's whole name, a folder, or NULL for the current one */
    const char *name;   /* of the files, if `output` gives none */
    Strings inputs;     /* files that none may replace */

    /* For C */
    bool with_main;
    Precision precision;
    const char *learn;   /* "" for the output layer, "all", or NULL */
    const char *package; /* may be NULL */
    Strings check;       /* the paths of a table to score the code on, if any */
    const TableOptions *table_options;
    Engine engine;
} EmitRequest;

/* The format to write if the user states none.  `output` may be NULL. */
const char *emit_usual_format(const char *output);

/* What is wrong with it whatever the model, or NULL. */
const char *emit_request_problem(const EmitRequest *it, const Diagnostics *diags);

/* It makes any folders that are missing.  Needs: a request with no problem. */
bool emit_files(Arena *arena, const Model *model, const EmitRequest *request, Emitted *emitted,
                Diagnostics *diags);

#endif
