/* Writes the weights that generated C can go on learning, and the functions that change them. */
#ifndef NETC_C_LEARNING_H
#define NETC_C_LEARNING_H

#include "tools/export/c/module.h"
#include "tools/export/c/steps.h"

/* Adds those functions, sets the templates' variables for them, and returns the caller's struct. */
CState c_add_learning(CCode *code, const CModule *module, TemplateValues *values);

#endif
