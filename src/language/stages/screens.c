/* Stages for numbers that are no values: those outside a valid range, and missing-value codes. */
#include "language/stages/screens.h"

#include "core/graph/arithmetic.h"

static const Screen open_screen = {-INFINITY, INFINITY, {0}};

size_t leading_screens(const Pipeline *stages)
{
    size_t count = 0;
    while (count < stages->count && (stage_of(stages->items[count])->screen ||
                                     call_has(stages->items[count], TRAIT_FORECASTS)))
        count++;
    return count;
}

const Screen *line_screen(Arena *arena, const Line *line)
{
    size_t count = line->formula ? 0 : leading_screens(&line->stages);
    Screen *screen = NULL;
    for (size_t i = 0; i < count; i++) {
        const Call *call = line->stages.items[i];
        if (!stage_of(call)->screen)
            continue;
        screen = screen ? screen : ARENA_COPY(arena, Screen, &open_screen, 1);
        stage_of(call)->screen(arena, call, screen);
    }
    return screen;
}

static Node *is_outside(Node *x, double low, double high)
{
    Node *below = node_less(x, node_number(x, low));
    return node_select(below, below, node_less(node_number(x, high), x));
}

Node *screen_lower(const Screen *screen, Node *x)
{
    Node *gap = node_number(x, NAN);
    for (size_t i = 0; i < screen->codes.count; i++)
        x = node_select(node_equal(x, node_number(x, screen->codes.items[i])), gap, x);
    return isinf(screen->low) ? x : node_select(is_outside(x, screen->low, screen->high), gap, x);
}

static void make_gaps(Lowering *lowering, const Call *call, Signal *signal)
{
    Screen screen = open_screen;
    stage_of(call)->screen(lowering->graph->arena, call, &screen);
    signal->node = screen_lower(&screen, signal->node);
}

/* A required range makes no gaps: its rows are at fault instead. */
static void screen_range(Arena *arena, const Call *call, Screen *screen)
{
    (void)arena;
    if (call_number(call, "required") != 0)
        return;
    screen->low = fmax(screen->low, call_number(call, "lo"));
    screen->high = fmin(screen->high, call_number(call, "hi"));
}

static void valid(Lowering *lowering, const Call *call, Signal *signal)
{
    Node *outside = is_outside(signal->node, call_number(call, "lo"), call_number(call, "hi"));
    caution_if(lowering, outside, signal, CAUTION_NOT_VALID);
    if (call_number(call, "required") != 0)
        fault_if(lowering, outside, signal,
                 (FaultSite){call->span, "a value is outside its valid range",
                             .help = "correct it, or leave out `required` to treat it as missing"});
    make_gaps(lowering, call, signal);
}

static const char *valid_objection(const Call *call)
{
    return call_number(call, "lo") <= call_number(call, "hi") ? NULL
                                                              : "`lo` must not be above `hi`";
}

static void screen_codes(Arena *arena, const Call *call, Screen *screen)
{
    const Value *codes = call_argument(call, "codes");
    for (size_t i = 0; i < codes->list.count; i++)
        LIST_PUSH(arena, screen->codes, codes->list.items[i].number);
}

static void is_value(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)lowering;
    signal->node = node_equal(signal->node, node_number(signal->node, call_number(call, "value")));
}

static const Stage stages[] = {
    {
        {"valid",
         "A value outside `lo` to `hi` counts as missing, and is reported.  With `required`, its "
         "row is invalid instead.  Columns with no further stage are coded as if they had none.  "
         "In `outputs` it comes first, straight after the columns.",
         .params = {{"lo", .accepts = ACCEPTS_NUMBER},
                    {"hi", .accepts = ACCEPTS_NUMBER},
                    {"required", ACCEPTS_TRUTH, .fallback = "false"}},
         valid_objection},
        IN_INPUTS | IN_OUTPUTS,
        TRAIT_KEEPS_ORDER,
        .takes = KIND_NUMBER,
        .gaps = GAPS_MADE,
        .prepare = valid,
        .screen = screen_range,
    },
    {
        {"as_missing",
         "Treats these missing-value codes as missing, in this line alone: `as_missing(-127, 85)`.",
         .params = {{"codes", .accepts = ACCEPTS_NUMBER | ACCEPTS_LIST | ACCEPTS_LOOSE}}},
        IN_INPUTS,
        TRAIT_KEEPS_ORDER,
        .takes = KIND_NUMBER,
        .gaps = GAPS_MADE,
        .prepare = make_gaps,
        .screen = screen_codes,
    },
    {
        {"is_value", "1 where the number is `value`, and 0 where it is another or is missing.",
         .params = {{"value", .accepts = ACCEPTS_NUMBER}}},
        IN_INPUTS,
        .takes = KIND_NUMBER,
        .gaps = GAPS_FILLED,
        .prepare = is_value,
    },
};

const Choices screen_stages = CHOICES(stages);
