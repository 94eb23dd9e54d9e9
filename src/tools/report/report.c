#include "tools/report/report.h"

#include <string.h>

#include "pipeline/score/metrics.h"

void report_json(const Report *report, json_t *json)
{
    enum { DIGITS = 10 };
    json_owned(report->arena, json);
    text_addf(report->json, "%s\n",
              json_text(report->arena, json, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS)));
}

void add_padded(Text *out, const char *text, size_t width, bool align_right)
{
    size_t used = display_width(text);
    int blanks = used < width ? (int)(width - used) : 0;
    text_addf(out, "%*s", align_right ? blanks : 0, "");
    render_escaped(out, text, strlen(text));
    text_addf(out, "%*s", align_right ? 0 : blanks, "");
}

const char *list_separator(size_t position, size_t count)
{
    return position == 0 ? "" : position + 1 < count ? ", " : " and ";
}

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
