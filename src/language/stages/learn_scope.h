/* Which weights generated C goes on learning. */
#ifndef NETC_STAGES_LEARN_SCOPE_H
#define NETC_STAGES_LEARN_SCOPE_H

#include "language/stages/settings.h"

typedef enum { LEARN_NOTHING, LEARN_OUTPUT, LEARN_ALL } LearnScope;

/* What `learn` in `device` says. */
LearnScope settings_learn_scope(const Settings *settings);

#endif
