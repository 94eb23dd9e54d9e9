/* Checks a program's lines against the columns that they have selected. */
#include <stdlib.h>

#include "base/suggest.h"
#include "language/stages/series.h"
#include "pipeline/bind/binder.h"

/* A stage's `check` gives one error for its line. */
static bool check_stages(Binder *binder, const Lines *lines)
{
    bool sound = true;
    for (const Line *line = lines->items; line != lines->items + lines->count; line++) {
        for (size_t i = 0; i < line->stages.count; i++) {
            const Call *call = line->stages.items[i];
            bool met = true;
            for (size_t k = 0; k < line->selectors.count && met && stage_of(call)->check; k++)
                met = stage_of(call)->check(binder->arena, call, binder->table,
                                            &binder->columns[line->fields[k]], binder->diags);
            sound &= met;
        }
    }
    return sound;
}

static bool check_columns(const Binder *binder, const Lines *lines, bool *checked)
{
    bool sound = true;
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        for (size_t k = 0; k < line->selectors.count; k++) {
            size_t position = (size_t)line->fields[k];
            const Selector *selector = &line->selectors.items[k];
            Span use = selector->span.source == binder->program->source ? selector->span : NO_SPAN;
            if (checked[position])
                continue;
            checked[position] = true;
            if (!table_check_column(binder->table, position, use, binder->diags))
                sound = false;
            else if (binder->table->columns[position].field.kind == KIND_EMPTY)
                diag_warning(binder->diags, use, "`%s` has no values in %s", selector->name,
                             binder->table->name);
        }
    }
    return sound;
}

bool check_table(Binder *binder, const Lines *inputs, const Lines *outputs)
{
    if (!settle_texts(binder, inputs, outputs) || !reread_labels(binder, inputs, outputs))
        return false;
    bool *checked = ARENA_ARRAY(binder->arena, bool, binder->column_count);
    bool sound = check_stages(binder, inputs) && check_columns(binder, inputs, checked);
    return check_columns(binder, outputs, checked) && sound;
}

static bool check_level(Binder *binder, Field *field, const Formula *level)
{
    if (field->kind != KIND_CATEGORY) {
        diag_error(binder->diags, level->span, "`%s` is a %s, so it can't be compared with text",
                   field->name, kind_name(field->kind));
        return false;
    }
    const Levels *levels = &field->levels;
    NameIndex *index = levels_index(binder->arena, levels);
    size_t code = name_index_find(index, level->text);
    if (code == NAME_NOT_FOUND) {
        Diag *diag = diag_error(binder->diags, level->span, "no row has \"%s\" in `%s`",
                                level->text, field->name);
        const char *nearest = suggest_nearest(level->text, levels->names, (size_t)levels->count);
        if (nearest)
            diag_help(diag, "did you mean \"%s\"?", nearest);
        return false;
    }
    if (!field->kept_levels)
        field->kept_levels = ARENA_ARRAY(binder->arena, bool, levels->count);
    field->kept_levels[code] = true;
    return true;
}

/* In a formula, a category can only be compared with one of its levels. */
static bool check_operands(Binder *binder, const Line *line, const Formula *call)
{
    if (call->kind != FORMULA_CALL)
        return true;
    int count = call->function->param_count;
    for (int i = 0; i < count; i++)
        if (call->arguments[i]->kind == FORMULA_LEVEL)
            return check_level(binder, &binder->columns[line->fields[call->arguments[i]->index]],
                               call->arguments[i]);
    for (int i = 0; i < count; i++) {
        const Formula *operand = call->arguments[i];
        const Field *field = &binder->columns[line->fields[operand->index]];
        if (operand->kind == FORMULA_INPUT && field->kind == KIND_CATEGORY) {
            diag_help(diag_error(binder->diags, operand->span, "`%s` is a category, not a number",
                                 field->name),
                      "compare it with a level, as in `== \"%s\"`",
                      field->levels.count ? field->levels.names[0] : "yes");
            return false;
        }
        if (operand->kind == FORMULA_INPUT && field->kind == KIND_PROSE) {
            diag_error(binder->diags, operand->span, "`%s` is free text, not a number",
                       field->name);
            return false;
        }
        if (!check_operands(binder, line, operand))
            return false;
    }
    return true;
}

bool check_formulas(Binder *binder, const Lines *lines)
{
    bool sound = true;
    for (size_t i = 0; i < lines->count; i++)
        if (lines->items[i].formula)
            sound &= check_operands(binder, &lines->items[i], lines->items[i].formula);
    return sound;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const Selector *)left)->name, ((const Selector *)right)->name);
}

/* Predictions and scores go by name. */
bool check_output_names(const Binder *binder, const Lines *outputs)
{
    Selectors names = {0};
    for (size_t i = 0; i < outputs->count; i++) {
        const Line *line = &outputs->items[i];
        if (line->formula)
            LIST_PUSH(binder->arena, names, (Selector){.span = line->span, .name = line->name});
        bool is_one_of_steps =
            line->present && line_forecast(line)->arguments[0].kind == VALUE_LIST;
        for (size_t k = 0; k < line->selectors.count && !line->formula; k++) {
            Selector name = line->selectors.items[k];
            if (is_one_of_steps)
                name.name = binder->columns[line->fields[k]].name;
            LIST_PUSH(binder->arena, names, name);
        }
    }
    if (names.count > 1)
        qsort(names.items, names.count, sizeof *names.items, by_name);
    for (size_t i = 1; i < names.count; i++) {
        const Selector *a = &names.items[i - 1];
        const Selector *b = &names.items[i];
        if (by_name(a, b) == 0) {
            diag_error(binder->diags, a->span.begin > b->span.begin ? a->span : b->span,
                       "`%s` is an output twice", a->name);
            return false;
        }
    }
    return true;
}

static size_t line_terms(const Line *line)
{
    size_t terms = line->formula ? line->formula->size : 0;
    for (size_t i = 0; i < line->stages.count; i++) {
        const Call *call = line->stages.items[i];
        if (signature_param_count(call->signature) > 0 && call->arguments[0].kind == VALUE_FORMULA)
            terms += call->arguments[0].formula->size;
    }
    return terms;
}

/* Before any fit, since each lowers its line afresh. */
bool check_sizes(const Lines *lines, Diagnostics *diags)
{
    enum { MAX_STAGES = 100 };
    size_t terms = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        terms += line_terms(line);
        if (line->stages.count > MAX_STAGES)
            diag_error(diags, line->span, "this line has over %d stages", MAX_STAGES);
        else if (terms > MAX_TERMS)
            diag_error(diags, line->span, "the functions come to over %d terms, written out",
                       MAX_TERMS);
        else
            continue;
        return false;
    }
    return true;
}
