/* Writes out the default recipe for a table, as a program to edit. */
#ifndef NETC_STUDY_INIT_H
#define NETC_STUDY_INIT_H

#include "pipeline/driver/driver.h"

typedef struct {
    const Strings *paths;
    const Overrides *overrides;
    Engine engine;
    Strings targets;
    bool classes; /* the targets are, even if they are numbers */

    /* Of series, as in `data`; each is empty, NULL or 0 unless it is given. */
    Strings series;
    const char *time;
    int window, hop, season;
    const char *ahead; /* whole numbers, with commas between */

    double max_bytes; /* above 0, the program has a device with so much flash, and no network */
} InitRequest;

/* NULL after an error. */
const Source *init_program(Arena *arena, const InitRequest *request, Diagnostics *diags);

#endif
