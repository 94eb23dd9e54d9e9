/* The columns that `split = by(...)` and `weight` name in; their places in the table out.  They
 * steer training, so a saved model has no need of them. */
#include "pipeline/bind/binder.h"

static bool bind_groups(Binder *binder, Design *design)
{
    const Value *names = design->settings.groups;
    for (size_t i = 0; names && i < names->list.count; i++) {
        const Value *name = &names->list.items[i];
        int found = binder_find_column(binder, name->text, name->span);
        if (found < 0)
            return false;
        size_t column = (size_t)found;
        if (binder->table->columns[column].problem &&
            !table_read_as_text(binder->table, &column, 1, binder->diags))
            return false;
        if (!table_check_column(binder->table, column, name->span, binder->diags))
            return false;
        LIST_PUSH(binder->arena, design->group_columns, column);
    }
    return true;
}

static bool bind_weight(Binder *binder, Design *design)
{
    const Value *name = design->settings.weight;
    if (design->settings.weighting != WEIGHTING_COLUMN)
        return true;
    int column = binder_find_column(binder, name->text, name->span);
    if (column < 0 || !table_check_column(binder->table, (size_t)column, name->span, binder->diags))
        return false;
    design->weight_column = (size_t)column;
    ColumnType type = binder->table->columns[column].type;
    if (type != COLUMN_NUMBER)
        diag_error(binder->diags, name->span, "a weight is a number, but `%s` is %s%s", name->text,
                   type == COLUMN_EMPTY ? "" : "a ", column_type_name(type));
    return type == COLUMN_NUMBER;
}

bool bind_steering_columns(Binder *binder, Design *design)
{
    return bind_groups(binder, design) && bind_weight(binder, design);
}

bool check_balancing(const Design *design, Diagnostics *diags)
{
    if (design->settings.weighting != WEIGHTING_BALANCED)
        return true;
    for (size_t i = 0; i < design->program.outputs.count; i++)
        if (line_has_classes(&design->program.outputs.items[i]))
            return true;
    diag_help(diag_error(diags, design->settings.weight->span,
                         "`balanced` evens out classes, and no output has any"),
              "name a column of weights instead");
    return false;
}
