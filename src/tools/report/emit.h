/* Reports what `emit` wrote. */
#ifndef NETC_REPORT_EMIT_H
#define NETC_REPORT_EMIT_H

#include "tools/export/export.h"
#include "tools/report/report.h"

typedef struct {
    const Model *model;
    const char *table; /* the name of the one that the code was scored on, or NULL */
    Trial trial;
    Strings paths;
    CFiles files;
} EmittedC;

/* Put the model's summary and its scores at the top of the module's header. */
void add_header_remarks(Arena *arena, CModule *module, const EmittedC *emitted);

void report_c(const Report *report, const EmittedC *emitted);
void report_onnx(const Report *report, const char *path, size_t size);

#endif
