#include "tools/export/c/shared.h"

#include <string.h>

#include "data/table/cell_text.h"
#include "tools/export/c/text.h"

static const char cadence_code[] = {
#include "src/tools/export/c/shared/cadence.inc"
    0};
static const char clock_code[] = {
#include "src/tools/export/c/shared/clock.inc"
    0};
static const char fill_code[] = {
#include "src/tools/export/c/shared/fill.inc"
    0};
static const char filters_code[] = {
#include "src/tools/export/c/shared/filters.inc"
    0};
static const char channel_code[] = {
#include "src/tools/export/c/shared/channel.inc"
    0};
static const char integer_filters_code[] = {
#include "src/tools/export/c/shared/integer_filters.inc"
    0};
static const char integer_smooth_code[] = {
#include "src/tools/export/c/shared/integer_smooth.inc"
    0};
static const char integer_spectrum_code[] = {
#include "src/tools/export/c/shared/integer_spectrum.inc"
    0};
static const char integer_statistics_code[] = {
#include "src/tools/export/c/shared/integer_statistics.inc"
    0};
static const char integer_stretch_code[] = {
#include "src/tools/export/c/shared/integer_stretch.inc"
    0};
static const char integer_window_code[] = {
#include "src/tools/export/c/shared/integer_window.inc"
    0};
static const char lag_code[] = {
#include "src/tools/export/c/shared/lag.inc"
    0};
static const char level_code[] = {
#include "src/tools/export/c/shared/level.inc"
    0};
static const char past_code[] = {
#include "src/tools/export/c/shared/past.inc"
    0};
static const char ring_code[] = {
#include "src/tools/export/c/shared/ring.inc"
    0};
static const char smooth_code[] = {
#include "src/tools/export/c/shared/smooth.inc"
    0};
static const char spectrum_code[] = {
#include "src/tools/export/c/shared/spectrum.inc"
    0};
static const char state_code[] = {
#include "src/tools/export/c/shared/state.inc"
    0};
static const char statistics_code[] = {
#include "src/tools/export/c/shared/statistics.inc"
    0};
static const char window_code[] = {
#include "src/tools/export/c/shared/window.inc"
    0};

static const struct {
    const char *word, *spelling;
} spellings[] = {
    {"#ifdef", "@if"},
    {"#else", "@else"},
    {"#endif", "@end"},
    {"Cadence", "${name}_cadence"},
    {"SeriesClock", "${name}_clock"},
    {"Time", "${time_type}"},
    {"ONE_DAY", "${one_day}"},
    {"NO_TIME", "${NAME}_NO_TIME"},
    {"Real", "${real}"},
    {"Total", "${total_type}"},
    {"NO_VALUE", "${no_value}"},
    {"RingIndex", "${ring_index}"},
    {"Sample", "${sample_type}"},
    {"WindowValue", "${reading_type}"},
    {"FilterLimit", "${sample_type}"},
    {"Counter", "int32_t"},
    {"NO_SAMPLE", "${no_sample}"},
    {"NO_COUNT", "0"},
    {"SAMPLE_OF", "(float)"},
    {"READ_CONSTANT", "ROM"},
    {"READ_SAMPLE", "ROM"},
};

static void add_word(Text *out, const char *word, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strlen(spellings[i].word) == length && memcmp(spellings[i].word, word, length) == 0) {
            text_add(out, spellings[i].spelling);
            return;
        }
    }
    text_add_bytes(out, word, length);
}

/* It is kept if any of the variables in `condition` is set. */
static void add_code(Text *out, const char *condition, const char *code)
{
    text_addf(out, "@if %s\n", condition);
    for (const char *at = code; *at;) {
        size_t length = *at == '#';
        while (c_is_in_word(at[length]))
            length++;
        length += length == 0;
        add_word(out, at, length);
        at += length;
    }
    text_add(out, "\n@end\n");
}

void c_describe_shared_types(bool is_integer, size_t value_size, TemplateValues *values)
{
    const char *real = is_integer                    ? (value_size == 2 ? "int16_t" : "int32_t")
                       : value_size == sizeof(float) ? "float"
                                                     : "double";
    template_set(values, "real", real);
    template_set(values, "total_type", is_integer ? "int64_t" : real);
    template_set(values, "sample_type", is_integer ? "int32_t" : "float");
    template_set(values, "reading_type", is_integer ? "int16_t" : "float");
    template_set(values, "no_sample", is_integer ? "0" : "0.0f");
    template_set(values, "WITH_INTEGERS", is_integer ? "" : NULL);
    template_set(values, "has_short_rings", is_integer && value_size == 2 ? "" : NULL);
    template_set(values, "lag_result", is_integer && value_size == 2 ? "widened(value)" : "value");
    if (is_integer)
        template_setf(values, "no_value", "(%s)INT%zu_MIN", real, 8 * value_size);
    else
        template_setf(values, "no_value", "(%s)NAN", real);
}

const char *c_shared_types(Arena *arena)
{
    Text out = {.arena = arena};
    add_code(&out, "series", state_code);
    return text_string(&out);
}

const char *c_shared_stepping(Arena *arena, bool is_integer)
{
    Text out = {.arena = arena};
    add_code(&out, "WITH_CLOCK", clock_code);
    add_code(&out, "series", cadence_code);
    add_code(&out, "WITH_SMOOTHING", is_integer ? integer_smooth_code : smooth_code);
    add_code(&out, "rings", ring_code);
    return text_string(&out);
}

const char *c_shared_recalling(Arena *arena, bool is_integer)
{
    Text out = {.arena = arena};
    add_code(&out, "rings", past_code);
    add_code(&out, "rings", channel_code);
    add_code(&out, is_integer ? "recall_lags|recall_filled_lags|recall_level" : "rings", lag_code);
    add_code(&out, "recall_filled_lags|recall_level", fill_code);
    add_code(&out, "recall_level", level_code);
    add_code(&out, "recall_statistics|recall_spectrum|recall_filters",
             is_integer ? integer_window_code : window_code);
    if (is_integer)
        add_code(&out, "recall_statistics|recall_spectrum", integer_stretch_code);
    add_code(&out, "recall_statistics", is_integer ? integer_statistics_code : statistics_code);
    add_code(&out, "recall_spectrum", is_integer ? integer_spectrum_code : spectrum_code);
    add_code(&out, "recall_filters", filters_code);
    if (is_integer)
        add_code(&out, "recall_filters", integer_filters_code);
    return text_string(&out);
}
