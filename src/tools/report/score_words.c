#include "tools/report/score_words.h"

#include <math.h>
#include <string.h>

#include "base/render.h"
#include "pipeline/score/metrics.h"

const char *score_text(Arena *arena, double value, bool is_share)
{
    if (isnan(value))
        return "-";
    if (is_share)
        return string_format(arena, "%.1f%%", 100 * value);
    if (value >= 1e3 && value < 1e9)
        return count_text(arena, (size_t)round(value));
    /* An R2 just below 0 would be too long for its column. */
    return string_format(arena, value < 0 && value > -1e-3 ? "%#.3g" : "%#.4g", value);
}

const char *score_label(const char *name)
{
    return metric_info(name) ? metric_info(name)->label : name;
}

bool score_is_share(const char *name)
{
    return metric_info(name)->is_share;
}

const char *score_meaning(Arena *arena, const char *name, const char *positive)
{
    const char *meaning = metric_info(name)->meaning;
    bool names_a_class = positive && meaning[strlen(meaning) - 1] == ' ';
    return names_a_class ? string_format(arena, "%s%s", meaning, positive) : meaning;
}
