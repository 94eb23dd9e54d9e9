/* Splits lines into runs of columns of one kind, and writes out the stages that they imply. */
#include <assert.h>

#include "language/stages/losses.h"
#include "language/stages/screens.h"
#include "language/stages/series.h"
#include "pipeline/bind/binder.h"

typedef struct {
    Binder *binder;
    Place place;
    Lines *completed;
} Completion;

/* What a stage's expansion depends on.  Columns that agree in this can share a line. */
typedef struct {
    Field field;
    bool is_binary;   /* an output that has no stage to say otherwise, with two values */
    bool is_checkbox; /* an input that has no stage to say otherwise */
} ColumnForm;

static ColumnForm form_of(const Completion *completion, const Line *line, size_t at)
{
    const Binder *binder = completion->binder;
    size_t first = leading_screens(&line->stages);
    assert(first < line->stages.count);
    bool expands = stage_of(line->stages.items[first])->expand;
    bool may_be_classes = completion->place == IN_OUTPUTS && expands;
    if (line->formula && line->formula->kind != FORMULA_INPUT)
        return (ColumnForm){{.kind = KIND_NUMBER},
                            .is_binary = may_be_classes && formula_is_truth(line->formula)};
    Field field = binder->columns[line->fields[at]];
    if (!may_be_classes || field.kind != KIND_NUMBER || !binder->table)
        return (ColumnForm){field, .is_checkbox = expands && is_checkbox(&field)};
    const Table *values = table_screened(binder->arena, binder->table, field.column,
                                         line_screen(binder->arena, line));
    return (ColumnForm){field, .is_binary = number_facts(values, 0, NULL).is_binary};
}

static bool same_form(ColumnForm a, ColumnForm b)
{
    return a.field.kind == b.field.kind && a.field.has_date == b.field.has_date &&
           a.field.has_time == b.field.has_time && a.is_binary == b.is_binary &&
           a.is_checkbox == b.is_checkbox && a.field.kind != KIND_PROSE;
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

/* The line's stages, with more before the `at`th. */
static Pipeline with_implied(const Completion *completion, const Line *line, size_t at,
                             const char *text)
{
    Pipeline stages = {0};
    for (size_t i = 0; i <= line->stages.count; i++) {
        if (i == at)
            add_implied(completion, &stages, text, line->span);
        if (i < line->stages.count)
            add_stages(completion, &stages, &line->stages.items[i], 1);
    }
    return stages;
}

static const char *line_name(const Line *line)
{
    return line->name ? line->name : line->selectors.items[0].name;
}

static bool reject_kind(const Completion *completion, const Line *line, Span span,
                        const char *taker, Kind kind, Kind wanted)
{
    Diag *diag = diag_error(completion->binder->diags, span, "%s needs a %s, but `%s` is a %s here",
                            taker, kind_name(wanted), line_name(line), kind_name(kind));
    bool is_input = completion->place == IN_INPUTS;
    if (kind == KIND_CATEGORY && wanted == KIND_NUMBER)
        diag_help(diag,
                  is_input
                      ? "encode it with `onehot`, or with `ordinal` if its levels have an order"
                      : "predict it with `classes`");
    else if (kind == KIND_PROSE || wanted == KIND_PROSE)
        diag_help(diag, is_input ? "a column is free text in all of its lines or in none, and its "
                                   "stages are `text` and `is_missing`"
                                 : "free text can't be predicted; if these are labels, write "
                                   "`category` for `text` in `data`");
    else if (kind == KIND_DATE)
        diag_help(diag, is_input ? "make it a number with `days`, `day_of_year`, `weekday` or "
                                   "`time_of_day`"
                                 : "make it a number with `days`");
    else if (wanted == KIND_WINDOW)
        diag_help(diag, "put `window(n)` straight before it, or set `window` in `data`");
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
    while (at < stages->count && !call_has(stages->items[at], TRAIT_IMPUTES))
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
        may_have_gaps =
            gaps == GAPS_MADE || (may_have_gaps && !needs_values && gaps != GAPS_FILLED);
        if (!pass_through(completion, &line, call, &kind))
            return false;
        add_stages(completion, &stages, &call, 1);
        last = call->span;
    }

    if (kind & (KIND_CATEGORY | KIND_DATE | KIND_PROSE))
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
    line.present = line.present ? line.present + first : NULL;
    return line;
}

/* Whether its head takes numbers on whatever scale its stages give them. */
static bool scales_numbers(const Line *line)
{
    const HeadType *type = head_of_line(line).type;
    return type == &number_head || type == &quantile_head;
}

/* The default recipe keeps the sign of every target that is an amount, and bounds keep it under any
 * network.  A saved program says so already, if it was trained so. */
static bool wants_sign_kept(const Completion *completion, const Line *line, Kind kind)
{
    for (size_t i = 0; i < line->stages.count; i++)
        if (call_has(line->stages.items[i], TRAIT_KEEPS_SIGN))
            return false;
    const Binder *binder = completion->binder;
    Head head = head_of_line(line);
    bool has_bounds = head.interval || head.type == &quantile_head;
    return (binder->program->recipe || (has_bounds && binder->table)) && kind == KIND_NUMBER &&
           scales_numbers(line) && (!head.loss || loss_aims_at_actual(binder->arena, head.loss));
}

/* The default recipe forecasts a number relative to its series' level, after any functions of it,
 * and unless the line has a loss, by one that outliers sway little. */
static Pipeline with_forecast_stages(const Completion *completion, Line line)
{
    size_t at = leading_screens(&line.stages);
    while (at < line.stages.count &&
           call_has(line.stages.items[at], TRAIT_FUNCTION | TRAIT_KEEPS_SIGN))
        at++;
    const Binder *binder = completion->binder;
    line.stages = with_implied(
        completion, &line, at,
        string_format(binder->arena, "relative(%d)", binder->program->settings.series.season));
    return head_of_line(&line).loss || head_of_line(&line).type->loss
               ? line.stages
               : with_implied(completion, &line, line.stages.count, "loss(huber(0.1))");
}

/* A window's many features soon tell the training recordings apart, and smoothing keeps the default
 * recipe from resting on the few that do it first. */
static const char *loss_of_classes(const Program *program)
{
    return program->recipe && program->settings.series.window ? "cross_entropy(0.05)"
                                                              : "cross_entropy";
}

static bool finish_output(const Completion *completion, Line line, Kind kind)
{
    if (completion->binder->program->recipe && line.present && !line_recalls(&line) &&
        kind == KIND_NUMBER && scales_numbers(&line))
        line.stages = with_forecast_stages(completion, line);
    if (wants_sign_kept(completion, &line, kind))
        line.stages = with_implied(completion, &line, leading_screens(&line.stages), "keep_sign");
    Pipeline stages = {0};
    add_stages(completion, &stages, line.stages.items, line.stages.count);
    for (size_t i = 0; i < stages.count; i++) {
        if (kind == KIND_SLOT && !call_has(stages.items[i], TRAIT_LOSS)) {
            diag_error(completion->binder->diags, stages.items[i]->span,
                       "`auto` makes classes of `%s`, and only `loss` can follow those",
                       line_name(&line));
            return false;
        }
        if (!pass_through(completion, &line, stages.items[i], &kind))
            return false;
    }
    const char *usual = kind == KIND_SLOT ? loss_of_classes(completion->binder->program)
                                          : head_of_line(&line).type->loss;
    if (!call_has(stages.items[stages.count - 1], TRAIT_LOSS))
        add_implied(completion, &stages,
                    string_format(completion->binder->arena, "loss(%s)", usual ? usual : "mse"),
                    line.span);
    line.stages = stages;
    const Call *loss = head_of_line(&line).loss;
    if (kind != KIND_SLOT && loss_has_softmax(loss)) {
        diag_help(diag_error(completion->binder->diags, loss->span,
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

static bool complete_run(const Completion *completion, Line line, ColumnForm form)
{
    const Pipeline stages = line.stages;
    ColumnForm here = form;
    size_t at = 0;
    for (; at < stages.count && !stage_of(stages.items[at])->expand; at++)
        if (!pass_through(completion, &line, stages.items[at], &here.field.kind))
            return false;
    if (at == stages.count)
        return completion->place == IN_INPUTS ? finish_input(completion, line, form.field.kind)
                                              : finish_output(completion, line, form.field.kind);

    const char *texts[MAX_EXPANSIONS_OF_STAGE];
    int count =
        stage_of(stages.items[at])->expand(completion->place, &here.field, here.is_binary, texts);
    for (int i = 0; i < count; i++) {
        line.stages = (Pipeline){0};
        add_stages(completion, &line.stages, stages.items, at);
        add_implied(completion, &line.stages, texts[i], stages.items[at]->span);
        add_stages(completion, &line.stages, stages.items + at + 1, stages.count - at - 1);
        if (!complete_run(completion, line, form))
            return false;
    }
    return true;
}

/* A line that is about to be split at `end` must have no stage that combines its columns. */
static bool may_split(const Completion *completion, const Line *line, size_t end)
{
    for (size_t i = 0; i < line->stages.count; i++) {
        const Call *call = line->stages.items[i];
        if (!call_has(call, TRAIT_MIXES))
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

/* Each window is taken by the next stage, and each stage that takes one has it straight before. */
static Pipeline with_windows(const Completion *completion, const Line *line)
{
    int window = completion->binder->program->settings.series.window;
    Pipeline stages = {0};
    bool has_window = false;
    for (size_t i = 0; i <= line->stages.count; i++) {
        const Call *call = i < line->stages.count ? line->stages.items[i] : NULL;
        bool takes_window = call && stage_of(call)->takes == KIND_WINDOW;
        if (has_window && !takes_window)
            add_implied(completion, &stages, "samples", line->stages.items[i - 1]->span);
        if (takes_window && !has_window && window > 0 &&
            line_warmup(&(Line){.stages = stages}) == 1)
            add_implied(completion, &stages,
                        string_format(completion->binder->arena, "window(%d)", window), call->span);
        add_stages(completion, &stages, &call, call != NULL);
        has_window = call && stage_of(call)->gives == KIND_WINDOW;
    }
    return stages;
}

static bool complete_line(const Completion *completion, Line line)
{
    line.stages = with_windows(completion, &line);
    size_t at = leading_screens(&line.stages);
    if (at >= line.stages.count || call_has(line.stages.items[at], TRAIT_LOSS | TRAIT_INTERVAL) ||
        stage_of(line.stages.items[at])->head == &quantile_head)
        line.stages = with_implied(completion, &line, at, "auto");
    if (line.formula)
        return complete_run(completion, line, form_of(completion, &line, 0));

    for (size_t first = 0, end; first < line.selectors.count; first = end) {
        ColumnForm form = form_of(completion, &line, first);
        end = first + 1;
        while (end < line.selectors.count && same_form(form, form_of(completion, &line, end)))
            end++;
        if ((end < line.selectors.count && !may_split(completion, &line, end)) ||
            !complete_run(completion, part_of(line, first, end - first), form))
            return false;
    }
    return true;
}

static bool complete_with_second_line(const Completion *completion, Line line)
{
    Arena *arena = completion->binder->arena;
    Pipeline given = line.stages;
    Line second = line;
    line.stages = second.stages = (Pipeline){0};
    for (size_t i = 0; i < given.count; i++) {
        const Call *call = given.items[i];
        const char *text =
            stage_of(call)->second_line ? stage_of(call)->second_line(arena, &call) : NULL;
        if (text && second.stages.count == 0)
            add_implied(completion, &second.stages, text, call->span);
        LIST_PUSH(arena, line.stages, call);
    }
    return complete_line(completion, line) &&
           (second.stages.count == 0 || complete_line(completion, second));
}

bool complete_lines(Binder *binder, const Lines *lines, Place place, Lines *completed)
{
    Completion completion = {binder, place, completed};
    bool sound = true;
    for (size_t i = 0; i < lines->count; i++)
        sound &= complete_with_second_line(&completion, lines->items[i]);
    return sound;
}
