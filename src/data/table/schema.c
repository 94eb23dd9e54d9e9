#include "data/table/schema.h"

#include "data/table/format.h"

Schema schema_for_each_row(Arena *arena, Schema schema, const char *const *names, size_t count)
{
    LIST(Field) fields = {(Field *)schema.fields, .count = (size_t)schema.count};
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(arena, fields, (Field){names[i], .kind = KIND_TEXT});
    schema.fields = fields.items;
    schema.count = (int)fields.count;
    schema.every_row = true;
    return schema;
}

const char *field_value_text(Arena *arena, const Field *field, double value, int digits)
{
    if (field->kind == KIND_CATEGORY)
        return field->levels.names[(size_t)value];
    char text[NUMBER_ROOM];
    char *end = field->kind == KIND_DATE
                    ? format_date(text, value, field->has_date, field->has_time)
                    : format_number(text, value, digits);
    return string_copy(arena, text, (size_t)(end - text));
}

NameIndex *levels_index(Arena *arena, const Levels *levels)
{
    return (levels->exact ? name_index_exact : name_index_new)(arena, levels->names,
                                                               (size_t)levels->count);
}

Kind declared_kind(const Declaration *declaration)
{
    static const Kind kinds[] = {[DECLARED_CATEGORY] = KIND_CATEGORY,
                                 [DECLARED_NUMBER] = KIND_NUMBER,
                                 [DECLARED_TEXT] = KIND_PROSE};
    return kinds[declaration->type];
}

const Kind *declared_kinds(Arena *arena, const TableOptions *options, const NameIndex *names,
                           size_t count)
{
    Kind *kinds = ARENA_ARRAY(arena, Kind, count);
    for (size_t i = 0; i < options->declared.count; i++) {
        const Declaration *it = &options->declared.items[i];
        size_t position = name_index_find(names, it->column);
        if (position != NAME_NOT_FOUND)
            kinds[position] = declared_kind(it);
    }
    return kinds;
}

const char *kind_name(Kind kind)
{
    return kind == KIND_CATEGORY ? "category"
           : kind == KIND_DATE   ? "date"
           : kind == KIND_WINDOW ? "window"
           : kind == KIND_PROSE  ? "text"
           : kind == KIND_EMPTY  ? "empty"
                                 : "number";
}

const Field *first_text_field(const Schema *schema)
{
    for (int i = 0; i < schema->count; i++)
        if (schema->fields[i].kind == KIND_PROSE)
            return &schema->fields[i];
    return NULL;
}
