/* Refuses what would break the guarantee of `monotone`: another path from its column to the
 * prediction, or a function on its own path that may turn the order round. */
#include "language/stages/direction.h"
#include "language/stages/monotone.h"
#include "language/stages/series.h"
#include "pipeline/bind/binder.h"

/* `owners` has the monotone line of each column, or NULL. */
static bool check_readers(const Binder *binder, const Lines *lines, const Line *const *owners)
{
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        for (size_t k = 0; k < line->selectors.count; k++) {
            const Line *owner = owners[line->fields[k]];
            if (!owner || owner == line || (line->stages.count > 0 && line_flags_gaps(line)))
                continue;
            const char *name = binder->columns[line->fields[k]].name;
            Diag *diag = diag_error(binder->diags, line->selectors.items[k].span,
                                    "this reads `%s` too, which would undo `monotone`", name);
            diag_note(diag, line_monotone(owner)->span, "it is constrained here");
            diag_help(diag, "leave it to that line alone; `drop` keeps a column out of `rest()`");
            return false;
        }
    }
    return true;
}

static bool check_order_kept(const Binder *binder, const Pipeline *stages, bool inverted)
{
    const Call *call = first_that_may_fall(binder->arena, stages, inverted);
    if (call)
        diag_help(diag_error(binder->diags, call->span,
                             "`monotone` can't be guaranteed through %s`%s`, which may fall",
                             inverted ? "the inverse of " : "", call_summary(binder->arena, call)),
                  "leave it out, or use a function that always rises, such as %s",
                  inverted ? "`log` or `log1p`" : "`sigmoid` or `tanh`");
    return !call;
}

bool check_monotone(const Binder *binder, const BoundProgram *bound)
{
    const Program *program = &bound->program;
    const Line **owners = ARENA_ARRAY(binder->arena, const Line *, binder->column_count);
    bool has_any = false;
    for (size_t i = program->inputs.count; i-- > 0;) {
        const Line *line = &program->inputs.items[i];
        for (size_t k = 0; k < line->selectors.count && line_monotone(line); k++) {
            owners[line->fields[k]] = line;
            has_any = true;
        }
    }
    if (!has_any)
        return true;
    for (const Head *head = bound->heads; head < bound->heads + program->outputs.count; head++) {
        if (head->exposure >= 0 && owners[head->exposure]) {
            diag_help(diag_error(binder->diags, line_monotone(owners[head->exposure])->span,
                                 "`%s` is an exposure, so it can't be `monotone` too",
                                 binder->columns[head->exposure].name),
                      "leave this line out: predictions rise with their exposure already");
            return false;
        }
        for (size_t k = 0; head->line->present && k < head->line->selectors.count; k++) {
            const Line *owner = owners[head->line->present[k]];
            if (owner && line_recalls(head->line)) {
                diag_error(binder->diags, line_monotone(owner)->span,
                           "`%s` sets the level of its own forecast, so it can't be `monotone`",
                           binder->columns[head->line->present[k]].name);
                return false;
            }
        }
        if (!head->type->has_labels && !check_order_kept(binder, &head->line->stages, true))
            return false;
    }
    size_t last = 0;
    while (!call_has(program->network.items[last], TRAIT_OUTPUT))
        last++;
    Pipeline after = {LIST_SLICE(program->network, last, program->network.count - last)};
    return check_readers(binder, &program->inputs, owners) &&
           check_readers(binder, &bound->for_recipe, owners) &&
           check_order_kept(binder, &after, false);
}
