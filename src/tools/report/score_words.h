/* Scores as people read them.  A score goes by its name in a Metric. */
#ifndef NETC_REPORT_SCORE_WORDS_H
#define NETC_REPORT_SCORE_WORDS_H

#include "base/text.h"

const char *score_label(const char *name);
bool score_is_share(const char *name);

/* `positive`, which is not escaped, is the class that precision and recall are of. */
const char *score_meaning(Arena *arena, const char *name, const char *positive);

const char *score_text(Arena *arena, double value, bool is_share);

#endif
