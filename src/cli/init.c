/* netc init: prints the default recipe for a table, as a program to edit. */
#include <ctype.h>
#include <string.h>

#include "cli/cli.h"
#include "tools/study/init.h"

static InitRequest options;

static bool take_target(Invocation *invocation, const char *value)
{
    LIST_PUSH(invocation->arena, options.targets, value);
    return *value != 0;
}

/* "4000", "32k" or "1.5MB". */
static bool take_max_size(Invocation *invocation, const char *value)
{
    static const char units[] = "km";
    enum { UNIT_STEP = 1024 };
    (void)invocation;
    char *end;
    double size = strtod(value, &end);
    const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
    if (unit) {
        size *= pow(UNIT_STEP, (double)(unit - units + 1));
        end += 1 + (end[1] == 'i');
    }
    end += tolower((unsigned char)*end) == 'b';
    options.max_bytes = size;
    return *end == 0 && size >= 1 && size <= MAX_WHOLE_NUMBER;
}

static bool take_effort(Invocation *invocation, const char *value)
{
    overrides_set(invocation->arena, &invocation->overrides, "effort", value, invocation->diags);
    return *value != 0;
}

static bool take_series(Invocation *invocation, const char *value)
{
    LIST_PUSH(invocation->arena, options.series, value);
    return *value != 0;
}

static bool take_ahead(Invocation *invocation, const char *value)
{
    (void)invocation;
    options.ahead = value;
    for (size_t digits; (digits = strspn(value, "0123456789")) > 0; value += digits + 1)
        if (value[digits] != ',')
            return value[digits] == '\0';
    return false;
}

static const Option own_options[] = {
    {"target", "COLUMN", "what to predict; give it again for more", .take = take_target},
    {"classes", NULL, "classification: the targets are labels, even if they are numbers",
     .flag = &options.classes},
    {"series", "COLUMN", "identifies each series, such as a sensor or a shop; may be repeated",
     .take = take_series},
    {"time", "COLUMN", "puts the rows of a series in order", .text = &options.time},
    {"window", "STEPS", "predict from a sliding window of this length", .count = &options.window},
    {"hop", "STEPS", "the steps from one prediction to the next", .count = &options.hop},
    {"ahead", "STEPS,...", "the forecast horizons", .take = take_ahead,
     .expects = "whole numbers, such as 24 or 1,24"},
    {"season", "STEPS", "the seasonal period, such as 24 for hourly rows",
     .count = &options.season},
    {"effort", "LEVEL", "quick, normal or thorough", .take = take_effort,
     .expects = "quick, normal or thorough"},
    {"max-size", "BYTES", "a program for a microcontroller with this much flash, such as 32k",
     .take = take_max_size, .expects = "bytes, such as 4000, 32k or 1M"},
    {0},
};

static bool init(Invocation *invocation)
{
    if (options.targets.count == 0)
        return wrong_call(invocation, "name the column to predict, with `--target COLUMN`");
    options.paths = invocation->table;
    options.overrides = &invocation->overrides;
    options.engine = invocation->engine;
    const Source *program = init_program(invocation->arena, &options, invocation->diags);
    if (program)
        text_add(report_begin(invocation)->text, program->text);
    return program;
}

const Command init_command = {
    "init",
    "DATA.csv...",
    "Print the default recipe for a table, as a program to edit.",
    .run = init,
    .shared = WITH_SET | WITH_TABLE,
    .options = own_options,
};
