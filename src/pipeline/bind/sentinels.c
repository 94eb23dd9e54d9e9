/* Refuses missing-value codes in targets and formulas.  A flag can make up for a wrong guess about
 * an input, but not about these, so the user has to say. */
#include "base/render.h"
#include "language/syntax/literal.h"
#include "language/syntax/print.h"
#include "pipeline/bind/binder.h"

/* Whether the formula compares an input with a number from `low` to `high`. */
static bool compares_within(const Formula *formula, int input, double low, double high)
{
    const Function *function = formula->function;
    for (int i = 0; formula->kind == FORMULA_CALL && i < function->param_count; i++) {
        const Formula *operand = formula->arguments[i];
        if (compares_within(operand, input, low, high))
            return true;
        if (operand->kind != FORMULA_INPUT || operand->index != input)
            continue;
        if (function->body && compares_within(function->body, i, low, high))
            return true;
        if (!function->body && function->rule == RULE_COMPARE) {
            const Formula *other = formula->arguments[1 - i];
            if (other->kind == FORMULA_NUMBER && other->number >= low && other->number <= high)
                return true;
        }
    }
    return false;
}

/* As in `if(x < 0, 0, x)` or `days == 999`. */
static bool tests_for_codes(const Formula *formula, int input, const Sentinels *codes)
{
    for (int i = 0; i < codes->count; i++) {
        double code = codes->items[i].value;
        if (!compares_within(formula, input, fmin(code, codes->high), fmax(code, codes->low)))
            return false;
    }
    return true;
}

const char *sentinels_text(Arena *arena, const Sentinels *codes)
{
    Text text = {.arena = arena};
    for (int i = 0; i < codes->count; i++) {
        text_add(&text, i ? ", " : "");
        text_add(&text, number_literal(text.arena, codes->items[i].value));
    }
    return text_string(&text);
}

/* A forecast's own fields are later copies of those in the file. */
static const int *fields_as_read(const Line *line)
{
    return line->present ? line->present : line->fields;
}

static void refuse(const Binder *binder, const Line *line, size_t at, const Sentinels *codes)
{
    Arena *arena = binder->arena;
    const char *name = binder->columns[fields_as_read(line)[at]].name;
    const char *values = sentinels_text(arena, codes);
    Diag *diag = diag_error(
        binder->diags, line->selectors.items[at].span,
        "`%s` is %s in %s of %s, which looks like a missing-value code beside its other values, "
        "%.6g to %.6g",
        name, values, count_of(arena, sentinel_rows(codes), "row"), binder->table->name, codes->low,
        codes->high);
    diag_help(diag,
              "write `data { missing = [%s] }` if it is one, or `data { number = [%s] }` if every "
              "value is real",
              values, name_in_program(arena, name));
}

static bool check_line(const Binder *binder, const Line *line, bool *refused)
{
    const int *fields = fields_as_read(line);
    bool sound = true;
    for (size_t i = 0; i < line->selectors.count; i++) {
        Arena *scratch = arena_new(binder->arena);
        const Table *values =
            table_screened(scratch, binder->table, (size_t)fields[i], line_screen(scratch, line));
        Sentinels codes = find_sentinels(values, 0, NULL);
        arena_free(scratch);
        if (codes.count == 0 || (line->formula && tests_for_codes(line->formula, (int)i, &codes)))
            continue;
        if (!refused[fields[i]])
            refuse(binder, line, i, &codes);
        refused[fields[i]] = true;
        sound = false;
    }
    return sound;
}

bool check_sentinels(const Binder *binder, const Lines *inputs, const Lines *outputs)
{
    bool *refused = ARENA_ARRAY(binder->arena, bool, binder->column_count);
    bool sound = true;
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].formula)
            sound &= check_line(binder, &inputs->items[i], refused);
    /* The numbers of classes are labels, whatever they look like. */
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->items[i].formula || !head_of_line(&outputs->items[i]).type->has_labels)
            sound &= check_line(binder, &outputs->items[i], refused);
    return sound;
}
