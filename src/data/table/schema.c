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

const Kind *declared_kinds(Arena *arena, const TableOptions *options, const NameIndex *names,
                           size_t count)
{
    Kind *kinds = ARENA_ARRAY(arena, Kind, count);
    for (size_t i = 0; i < options->declared.count; i++) {
        const Declaration *it = &options->declared.items[i];
        size_t position = name_index_find(names, it->column);
        if (position != NAME_NOT_FOUND)
            kinds[position] = it->is_number ? KIND_NUMBER : KIND_CATEGORY;
    }
    return kinds;
}

const char *kind_name(Kind kind)
{
    return kind == KIND_CATEGORY ? "category"
           : kind == KIND_DATE   ? "date"
           : kind == KIND_WINDOW ? "window"
           : kind == KIND_EMPTY  ? "empty"
                                 : "number";
}
