/* netc curve: plots a program's error against the number of training rows. */
#include <ctype.h>
#include <string.h>

#include "cli/cli.h"
#include "tools/report/results.h"

static struct {
    Sizes sizes;
    int repeats;
} options = {.repeats = 5};

/* The whole number at `*at`, which is moved past it; 0 if there is none. */
static size_t read_size(const char **at)
{
    if (!isdigit((unsigned char)**at))
        return 0;
    char *end;
    size_t count = strtoul(*at, &end, 10);
    *at = end;
    return count;
}

/* Such as "10,20,50..60", in rising order. */
static bool take_sizes(Invocation *invocation, const char *at)
{
    options.sizes.count = 0;
    for (size_t last = 0;; at++) {
        at += strspn(at, " ");
        size_t first = read_size(&at);
        if (first <= last)
            return false;
        last = first;
        if (starts_with(at, "..")) {
            at += 2;
            last = read_size(&at);
        }
        if (last < first || last > UINT32_MAX)
            return false;
        /* One size too many is enough to have them refused. */
        for (size_t size = first; size <= last && options.sizes.count <= MAX_CURVE_FITS; size++)
            LIST_PUSH(invocation->arena, options.sizes, size);
        if (*at != ',')
            return *at == 0;
    }
}

static const Option own_options[] = {
    {"sizes", "N,N..N", "the numbers of rows to train on", .take = take_sizes,
     .expects = "rising numbers of rows, as in `10,20,50..60`"},
    {"repeats", "N", "fits at each size; the default is 5", .count = &options.repeats,
     .expects = "a whole number above 0"},
    {0},
};

static bool curve(Invocation *invocation)
{
    Experiment experiment;
    if (!open_experiment(invocation, read_program(invocation), &experiment))
        return false;

    CurveRequest request = {&experiment, options.sizes, options.repeats, invocation->engine,
                            show_progress(invocation, 0)};
    CurveResult result;
    if (!learning_curves(invocation->arena, &request, &result, invocation->diags))
        return false;
    report_curves(report_begin(invocation), &result);
    return true;
}

const Command curve_command = {
    "curve",
    "MODEL.net DATA.csv...",
    "Plot a learning curve, to see whether more training rows would help.",
    .run = curve,
    .shared =
        WITH_SET | WITH_ENGINE | WITH_REPORT | WITH_JSON | WITH_TABLE | WITH_RANKS | WITH_VERBOSE,
    .options = own_options,
};
