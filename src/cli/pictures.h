/* A finished run in; a plot of its losses and bars of its columns' importance out. */
#ifndef NETC_CLI_PICTURES_H
#define NETC_CLI_PICTURES_H

#include "pipeline/driver/driver.h"

/* The bars take a few percent of the work of training.  Where that buys too few rows, as in a
 * very wide table, they are left out. */
void add_run_pictures(Text *out, const RunResult *run, bool colour);

#endif
