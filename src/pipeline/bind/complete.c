/* Lines that name their columns in; lines of one kind, with every stage spelt out, out. */

#include "language/stages/losses.h"
#include "pipeline/bind/binder.h"
#include "pipeline/recipe/survey.h"

typedef struct {
    Binder *binder;
    Place place;
    Lines *completed;
} Completion;

/* What `auto` makes of a column; columns that agree in this can share a line. */
typedef struct {
    Kind kind;
    bool has_date, has_time;
    bool two_valued;
} Traits;

static bool has_two_values(const Binder *binder, int field)
{
    return binder->table && binder->columns[field].kind == KIND_NUMBER &&
           column_has_two_values(binder->table, (size_t)field);
}

static bool is_bare(const Line *line)
{
    const Pipeline *stages = &line->stages;
    return stages->count == 0 || call_is(stages->items[0], "loss") ||
           call_is(stages->items[0], "auto");
}

static Traits traits_of(const Completion *completion, const Line *line, size_t at)
{
    bool may_be_classes = completion->place == IN_OUTPUTS && is_bare(line);
    if (line->formula && line->formula->kind != FORMULA_INPUT)
        return (Traits){KIND_NUMBER,
                        .two_valued = may_be_classes && formula_is_truth(line->formula)};
    const Field *field = &completion->binder->columns[line->fields[at]];
    return (Traits){field->kind, field->has_date, field->has_time,
                    may_be_classes && has_two_values(completion->binder, line->fields[at])};
}

static bool same_traits(Traits a, Traits b)
{
    return a.kind == b.kind && a.has_date == b.has_date && a.has_time == b.has_time &&
           a.two_valued == b.two_valued;
}

static void add_stages(const Completion *completion, Pipeline *pipeline, const Call *const *stages,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(completion->binder->arena, *pipeline, stages[i]);
}

static void add_implied(const Completion *completion, Pipeline *pipeline, const char *text,
                        Span span)
{
    const Binder *binder = completion->binder;
    Pipeline stages = program_stages(binder->arena, binder->program, text, completion->place, span);
    add_stages(completion, pipeline, stages.items, stages.count);
}

static const char *line_name(const Line *line)
{
    return line->name ? line->name : line->selectors.items[0].name;
}

static bool reject_kind(const Completion *completion, const Line *line, Span span,
                        const char *taker, Kind kind, Kind wanted)
{
    Diag *diag = diag_error(completion->binder->diags, span, "%s needs a %s, but `%s` is a %s here",
                            taker, kind_word(wanted), line_name(line), kind_word(kind));
    bool is_input = completion->place == IN_INPUTS;
    if (kind == KIND_CATEGORY && wanted == KIND_NUMBER)
        diag_help(diag, is_input ? "code it with `onehot`" : "predict it with `classes`");
    else if (kind == KIND_DATE)
        diag_help(diag, is_input ? "make it a number with `days`, `day_of_year`, `weekday` or "
                                   "`time_of_day`"
                                 : "make it a number with `days`");
    else if (wanted == KIND_DATE)
        diag_help(diag,
                  "if it holds dates, give their form, as in `data { dates = \"%%Y%%m%%d\" }`");
    return false;
}

/* Follow a kind through a stage. */
static bool pass_through(const Completion *completion, const Line *line, const Call *call,
                         Kind *kind)
{
    const Stage *stage = stage_of(call);
    if (*kind == KIND_SLOT && !(stage->takes & KIND_SLOT))
        *kind = KIND_NUMBER;
    if (!(stage->takes & *kind)) {
        Arena *arena = completion->binder->arena;
        const char *taker = string_format(arena, "`%s`", call_summary(arena, call));
        Kind wanted = (Kind)(stage->takes & -stage->takes);
        return reject_kind(completion, line, call->span, taker, *kind, wanted);
    }
    *kind = stage->gives ? stage->gives : *kind;
    return true;
}

static bool imputes_later(const Pipeline *stages, size_t at)
{
    while (at < stages->count && !call_is(stages->items[at], "impute"))
        at++;
    return at < stages->count;
}

static bool finish_input(const Completion *completion, Line line, Kind kind)
{
    Pipeline stages = {0};
    bool may_have_gaps = true;
    Span last = line.span;
    for (size_t i = 0; i < line.stages.count; i++) {
        const Call *call = line.stages.items[i];
        Gaps gaps = stage_of(call)->gaps;
        bool needs_values =
            gaps == GAPS_REFUSED || (gaps == GAPS_TOLERATED && !imputes_later(&line.stages, i));
        if (may_have_gaps && needs_values)
            add_implied(completion, &stages,
                        kind == KIND_CATEGORY ? "impute(mode)" : "impute(median)", call->span);
        may_have_gaps &= !needs_values && gaps != GAPS_FILLED;
        if (!pass_through(completion, &line, call, &kind))
            return false;
        add_stages(completion, &stages, &call, 1);
        last = call->span;
    }

    if (kind & (KIND_CATEGORY | KIND_DATE))
        return reject_kind(completion, &line, last, "the network", kind, KIND_NUMBER);
    if (may_have_gaps)
        add_implied(completion, &stages, "impute(median)", last);
    line.stages = stages;
    LIST_PUSH(completion->binder->arena, *completion->completed, line);
    return true;
}

static Line part_of(Line line, size_t first, size_t count)
{
    line.selectors = (Selectors){LIST_SLICE(line.selectors, first, count)};
    line.fields += first;
    return line;
}

static bool finish_output(const Completion *completion, Line line, Kind kind)
{
    Pipeline stages = {0};
    add_stages(completion, &stages, line.stages.items, line.stages.count);
    for (size_t i = 0; i < stages.count; i++) {
        if (kind == KIND_SLOT && !call_is(stages.items[i], "loss")) {
            diag_error(completion->binder->diags, stages.items[i]->span,
                       "`auto` makes classes of `%s`, and only `loss` can follow those",
                       line_name(&line));
            return false;
        }
        if (!pass_through(completion, &line, stages.items[i], &kind))
            return false;
    }
    if (!call_is(stages.items[stages.count - 1], "loss"))
        add_implied(completion, &stages, kind == KIND_SLOT ? "loss(cross_entropy)" : "loss(mse)",
                    line.span);
    line.stages = stages;
    if (kind != KIND_SLOT && loss_has_softmax(line_loss(&line))) {
        diag_help(diag_error(completion->binder->diags, line_loss(&line)->span,
                             "`cross_entropy` is for classes, and `%s` is a number here",
                             line_name(&line)),
                  "put `classes` before it");
        return false;
    }
    /* Each column of classes has its own softmax, and so its own line. */
    size_t step = kind == KIND_SLOT && !line.formula ? 1 : line.selectors.count;
    for (size_t first = 0; first < line.selectors.count; first += step)
        LIST_PUSH(completion->binder->arena, *completion->completed, part_of(line, first, step));
    return true;
}

enum { MAX_AUTO_LINES = 4 };

/* The lines that `auto` stands for.  Returns how many. */
static int auto_lines(Place place, Traits traits, const char *texts[MAX_AUTO_LINES])
{
    int count = 0;
    if (traits.kind == KIND_CATEGORY || traits.two_valued) {
        texts[count++] = place == IN_INPUTS ? "onehot" : "classes";
    } else if (traits.kind != KIND_DATE) {
        texts[count++] = "standardize";
    } else if (place == IN_OUTPUTS) {
        texts[count++] = "days | standardize";
    } else {
        if (traits.has_date) {
            texts[count++] = "days | standardize";
            texts[count++] = "day_of_year | cyclic(365.25)";
            texts[count++] = "weekday | cyclic(7)";
        }
        if (traits.has_time || !traits.has_date)
            texts[count++] = "time_of_day | cyclic(24)";
    }
    return count;
}

static bool complete_run(const Completion *completion, Line line, Traits traits)
{
    const Pipeline stages = line.stages;
    Traits here = traits;
    size_t at = 0;
    for (; at < stages.count && !call_is(stages.items[at], "auto"); at++)
        if (!pass_through(completion, &line, stages.items[at], &here.kind))
            return false;
    if (at == stages.count)
        return completion->place == IN_INPUTS ? finish_input(completion, line, traits.kind)
                                              : finish_output(completion, line, traits.kind);

    const char *texts[MAX_AUTO_LINES];
    for (int i = 0, count = auto_lines(completion->place, here, texts); i < count; i++) {
        line.stages = (Pipeline){0};
        add_stages(completion, &line.stages, stages.items, at);
        add_implied(completion, &line.stages, texts[i], stages.items[at]->span);
        add_stages(completion, &line.stages, stages.items + at + 1, stages.count - at - 1);
        if (!complete_run(completion, line, traits))
            return false;
    }
    return true;
}

/* A line that is about to be split at `end` must have no stage that combines its columns. */
static bool may_split(const Completion *completion, const Line *line, size_t end)
{
    for (size_t i = 0; i < line->stages.count; i++) {
        const Call *call = line->stages.items[i];
        if (!stage_of(call)->mixes)
            continue;
        diag_help(diag_error(completion->binder->diags, call->span,
                             "`%s` needs columns of one kind, and `%s` is not like `%s`",
                             call->signature->name, line->selectors.items[end].name,
                             line_name(line)),
                  "give each kind a line of its own, as `rest(number)` does");
        return false;
    }
    return true;
}

static bool complete_line(const Completion *completion, Line line)
{
    if (line.stages.count == 0 || call_is(line.stages.items[0], "loss") ||
        call_is(line.stages.items[0], "interval")) {
        Pipeline given = line.stages;
        line.stages = (Pipeline){0};
        add_implied(completion, &line.stages, "auto", line.span);
        add_stages(completion, &line.stages, given.items, given.count);
    }
    if (line.formula)
        return complete_run(completion, line, traits_of(completion, &line, 0));

    for (size_t first = 0, end; first < line.selectors.count; first = end) {
        Traits traits = traits_of(completion, &line, first);
        end = first + 1;
        while (end < line.selectors.count && same_traits(traits, traits_of(completion, &line, end)))
            end++;
        if ((end < line.selectors.count && !may_split(completion, &line, end)) ||
            !complete_run(completion, part_of(line, first, end - first), traits))
            return false;
    }
    return true;
}

/* Flags get a line of their own, so that the stages after the `impute` leave them alone. */
static bool complete_with_flags(const Completion *completion, Line line)
{
    Arena *arena = completion->binder->arena;
    Pipeline given = line.stages;
    Line flags = line;
    line.stages = flags.stages = (Pipeline){0};
    for (size_t i = 0; i < given.count; i++) {
        const Call *call = given.items[i];
        bool flagged = call_is(call, "impute") && call_number(call, "flag") != 0;
        if (flagged && flags.stages.count == 0)
            add_implied(completion, &flags.stages, "is_missing", call->span);
        LIST_PUSH(arena, line.stages, flagged ? call_with(arena, call, "flag", 0) : call);
    }
    return complete_line(completion, line) &&
           (flags.stages.count == 0 || complete_line(completion, flags));
}

bool complete_lines(Binder *binder, const Lines *lines, Place place, Lines *completed)
{
    Completion completion = {binder, place, completed};
    bool sound = true;
    for (size_t i = 0; i < lines->count; i++)
        sound &= complete_with_flags(&completion, lines->items[i]);
    return sound;
}
