#include "pipeline/split/survey.h"

#include <string.h>
#include <strings.h>

#include "data/table/pace.h"

const char clock_words[] = "t time timestamp ts millis ms sec secs seconds elapsed tick "
                           "sample frame step cycle epoch";
const char stamp_words[] = "time timestamp datetime date ts epoch unix";
const char calendar_words[] = "date day week month quarter year hour weekday";
const char subject_words[] = "birth birthday birthdate dateofbirth born dob built founded "
                             "established hired hire joined join signup expiry expires "
                             "expiration manufactured manufacture maturity";
static const char entity_words[] =
    "patient subject participant person user customer client student employee player speaker "
    "driver household family account animal device machine sensor engine unit vehicle specimen "
    "recording rec session run trial series clip batch lot wafer site";
const char serial_words[] = "id key no nr num number name code uuid guid serial";

const Column *column_at(const Surveyor *it, size_t position)
{
    return &it->data->table->columns[position];
}

bool is_candidate(const Surveyor *it, size_t position)
{
    const Column *column = column_at(it, position);
    return !column->problem && column->field.kind != KIND_EMPTY &&
           !it->own->columns.fields[position].is_target &&
           it->data->rows.count >= LEAST_SURVEYED_ROWS;
}

const Likeness *likeness_in(Surveyor *it)
{
    if (!it->likeness)
        it->likeness = likeness_new(it->arena, it->own, it->data);
    return it->likeness;
}

Correlation likeness_of(Surveyor *it, size_t position, Neighbours neighbours)
{
    return likeness_by(likeness_in(it), column_at(it, position), neighbours);
}

ColumnMoves moves_of(const Column *column, RowSet rows, size_t stride)
{
    ColumnMoves moves = {0};
    for (size_t i = stride; i < rows.count; i += stride) {
        double step =
            column_value(column, rows.items[i]) - column_value(column, rows.items[i - stride]);
        moves.up += step > 0;
        moves.down += step < 0;
        moves.level += step == 0;
    }
    return moves;
}

bool lies_within(const Field *field, double least, double most)
{
    return field->minimum >= least && field->maximum <= most;
}

/* Unix time, or a date such as 20240131. */
static bool holds_stamps(const Field *field)
{
    return field->kind == KIND_NUMBER && name_has_word(field->name, stamp_words) &&
           (units_in_day(field) > 0 || (field->whole && lies_within(field, 19000101, 22000101)));
}

bool holds_years(const Field *field)
{
    return field->kind == KIND_NUMBER && name_is_word(field->name, "year") &&
           lies_within(field, 1800, 2200);
}

bool is_on_calendar(const Field *field)
{
    return (field->kind == KIND_DATE && field->has_date) || holds_stamps(field);
}

bool is_timed_setting(const Surveyor *it, const Column *column)
{
    const char *name = column->field.name;
    return name_has_word(name, "time") && strncasecmp(name, "time", strlen("time")) != 0 &&
           count_distinct(it->arena, column, it->data->rows) < LEAST_TICKS;
}

bool could_name_things(const Field *field)
{
    return field->kind == KIND_CATEGORY || (field->kind == KIND_NUMBER && field->whole);
}

bool is_named_for_entity(const char *name)
{
    return name_ends_in_word(name, entity_words) ||
           (name_has_word(name, entity_words) && name_ends_in_word(name, serial_words));
}
