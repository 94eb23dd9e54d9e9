#include "tools/report/report.h"

#include <string.h>

#include "language/syntax/literal.h"
#include "pipeline/score/metrics.h"

/* Jansson gives all numbers one count of digits, which either rounds a time stamp or turns 0.1
 * into 0.10000000000000001.  Here each has the fewest that read back as the same number. */
static void add_json(Text *out, json_t *json)
{
    size_t start = out->length;
    if (json_is_object(json)) {
        text_add(out, "{");
        for (void *it = json_object_iter(json); it; it = json_object_iter_next(json, it)) {
            text_add(out, out->length > start + 1 ? ", " : "");
            add_json(out, json_owned(out->arena, json_string(json_object_iter_key(it))));
            text_add(out, ": ");
            add_json(out, json_object_iter_value(it));
        }
        text_add(out, "}");
    } else if (json_is_array(json)) {
        text_add(out, "[");
        for (size_t i = 0; i < json_array_size(json); i++) {
            text_add(out, i > 0 ? ", " : "");
            add_json(out, json_array_get(json, i));
        }
        text_add(out, "]");
    } else if (json_is_real(json)) {
        text_add(out, number_literal(out->arena, json_real_value(json)));
        text_add(out, strpbrk(text_string(out) + start, ".e") ? "" : ".0");
    } else {
        text_add(out, json_text(out->arena, json, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
    }
}

static json_t *text_json(Arena *arena, const char *text)
{
    return json_string(string_escaped(arena, text));
}

static json_t *warning_json(Arena *arena, const Diag *diag)
{
    json_t *json = json_object(), *notes = json_array();
    json_put(json, "message", text_json(arena, diag->message.text));
    Span span = diag->message.span;
    if (span.source) {
        json_put(json, "file", text_json(arena, span.source->name));
        json_put(json, "line", count_json(span_position(span).line));
        json_put(json, "column", count_json(span_position(span).column));
    }
    json_put(json, "notes", notes);
    for (size_t i = 0; i < diag->notes.count; i++)
        json_push(notes, text_json(arena, diag->notes.items[i].text));
    if (diag->help)
        json_put(json, "help", text_json(arena, diag->help));
    return json;
}

json_t *warnings_json(Arena *arena, const Diagnostics *diags)
{
    json_t *all = NULL;
    for (size_t i = 0; i < diags->list.count; i++) {
        if (diags->list.items[i]->severity != SEVERITY_WARNING)
            continue;
        all = all ? all : json_owned(arena, json_array());
        json_push(all, warning_json(arena, diags->list.items[i]));
    }
    return all;
}

void report_json(const Report *report, json_t *json)
{
    json_owned(report->arena, json);
    json_t *warnings = warnings_json(report->arena, report->diags);
    const char *key = "warnings";
    while (json_object_get(json, key)) /* the keys of `eval` are the user's names */
        key = string_format(report->arena, "_%s", key);
    if (warnings)
        json_put(json, key, json_incref(warnings));
    add_json(report->json, json);
    text_add(report->json, "\n");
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
    if (fabs(value) >= 1e3 && fabs(value) < 1e9)
        return string_format(arena, "%s%s", value < 0 ? "-" : "",
                             count_text(arena, (size_t)round(fabs(value))));
    /* A score just below 0 would be too long for its column. */
    return string_format(arena, value < 0 && value > -1e-3 ? "%#.3g" : "%#.4g", value);
}

const char *number_text(Arena *arena, double value, double scale)
{
    if (scale < 1e-5 || scale >= 1e9 || fabs(value) >= 1e12)
        return string_format(arena, "%.3g", value);
    int decimals = (int)fmax(0, 2 - floor(log10(scale)));
    return string_format(arena, "%.*f", decimals, fabs(value) < pow(10, -decimals) / 2 ? 0 : value);
}

const char *score_label(const char *name)
{
    return metric_info(name) ? metric_info(name)->label : name;
}
