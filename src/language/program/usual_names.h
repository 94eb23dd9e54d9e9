/* Hints for the names of scikit-learn, Keras, PyTorch and LightGBM that netc spells another way.
 * Case, `_` and `-` don't count in a name. */
#ifndef NETC_PROGRAM_USUAL_NAMES_H
#define NETC_PROGRAM_USUAL_NAMES_H

#include "base/diag.h"

/* What a place could mean by a name.  A hint is given only if it offers one of these. */
enum {
    MEANS_PROGRAM = 1, /* a block, or something in one */
    MEANS_OPTION = 2,
    MEANS_COMMAND = 4,
    MEANS_SET = 8, /* only what `--set` can say of a program */
    MEANS_ANYTHING = MEANS_PROGRAM | MEANS_OPTION | MEANS_COMMAND,
};

/* Replace the fix by netc's way to say `name`, if that is a usual name.  False if it is not. */
bool hint_usual_name(Diag *diag, const Diagnostics *diags, const char *name, unsigned meanings);

/* The one word that takes its place as an argument or a value, such as "rate" for "lr"; or else
 * `name` itself. */
const char *usual_name_translate(const char *name);

#endif
