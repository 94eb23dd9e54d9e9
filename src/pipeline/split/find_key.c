/* Finds the column that names patients, machines or the like. */
#include <string.h>

#include "pipeline/split/survey.h"

enum {
    LEAST_NAMED_KEYS = 5,
    LEAST_NUMBERED_KEYS = 8,
    LEAST_KEYS = 20,
    LEAST_WHOLE_KEYS = 40,
    LEAST_WORDED_KEYS = 100, /* fewer, mixed in and fixing an amount, may well be towns */
};

bool names_subject(const Field *field)
{
    return could_name_things(field) &&
           (is_named_for_entity(field->name) || name_has_word(field->name, "id uuid guid"));
}

static bool has_numbered_labels(const Field *field)
{
    for (int i = 0; i < field->levels.count; i++)
        if (!strpbrk(field->levels.names[i], "0123456789"))
            return false;
    return field->kind == KIND_CATEGORY;
}

static bool is_key(Surveyor *it, size_t position)
{
    const double most_distinct = 0.9, label_is_fixed = 0.9, rows_are_alike = 0.3;
    const Column *column = column_at(it, position);
    const Field *field = &column->field;
    bool is_entity = is_named_for_entity(field->name);
    bool is_id = name_has_word(field->name, "id uuid guid");
    if (!is_candidate(it, position) || !could_name_things(field) ||
        !(is_entity || is_id || has_numbered_labels(field)))
        return false;
    RowSet rows = it->data->rows;
    double count = (double)count_distinct(it->arena, column, rows);
    if (count < LEAST_NAMED_KEYS || count > most_distinct * (double)rows.count)
        return false;

    ColumnMoves moves = moves_of(column, rows, 1);
    bool in_runs = moves.up + moves.down < count;
    if (is_entity && field->kind == KIND_NUMBER) /* an `engine` may be 1600 cc */
        return in_runs || name_ends_in_word(field->name, serial_words) ||
               field->maximum - field->minimum < STEPS_IN_PAUSE * count;
    if (is_entity || is_id)
        return count >= LEAST_KEYS || (is_entity && (in_runs || has_numbered_labels(field)));
    if (count < LEAST_KEYS)
        return false;
    Correlation likeness = likeness_of(it, position, EQUAL_VALUES);
    return likeness.of_classes >= label_is_fixed || (in_runs && likeness.of_any >= rows_are_alike);
}

static bool has_other_inputs(const Surveyor *it, size_t position)
{
    for (size_t i = 0; i < it->data->table->column_count; i++)
        if (i != position && is_candidate(it, i))
            return true;
    return false;
}

/* Whatever its name, it has many values, and each all but settles a target.  As the only input it
 * can't be a key, since nothing would be left to predict a new one from. */
static bool acts_as_key(Surveyor *it, size_t position)
{
    const double most_distinct = 0.5, promising = 0.4, fixes_class = 0.75, fixes_number = 0.9;
    const Column *column = column_at(it, position);
    const Field *field = &column->field;
    bool is_text = field->kind == KIND_PROSE; /* such as a review that has a row for each product */
    if (!is_candidate(it, position) || !(could_name_things(field) || is_text) ||
        !has_other_inputs(it, position))
        return false;
    bool is_number = field->kind == KIND_NUMBER;
    double least = is_number                    ? LEAST_WHOLE_KEYS
                   : has_numbered_labels(field) ? LEAST_NUMBERED_KEYS
                                                : LEAST_KEYS;
    if ((!is_text &&
         (is_number ? field->maximum - field->minimum + 1 : field->levels.count) < least) ||
        likeness_at_a_glance(likeness_in(it), column) < promising)
        return false;
    Correlation equal = likeness_of(it, position, EQUAL_VALUES);
    if (equal.of_classes < fixes_class && equal.of_any < fixes_number)
        return false;
    double count = (double)count_distinct(it->arena, column, it->data->rows);
    ColumnMoves moves = moves_of(column, it->data->rows, 1);
    if (least == LEAST_KEYS && equal.of_classes < fixes_class && moves.up + moves.down >= count)
        least = LEAST_WORDED_KEYS;
    /* A target that is smooth in a number, as in an age, can be learnt for new values too. */
    return count >= least && count <= most_distinct * (double)it->data->rows.count &&
           (!is_number || likeness_of(it, position, NEXT_VALUES).of_any < equal.of_any / 2);
}

static size_t most_telling(Surveyor *surveyor, bool (*qualifies)(Surveyor *, size_t))
{
    size_t best = NO_COLUMN;
    double most = -1;
    for (size_t i = 0; i < surveyor->data->table->column_count; i++) {
        double likeness =
            qualifies(surveyor, i) ? likeness_of(surveyor, i, EQUAL_VALUES).of_any : -1;
        if (likeness > most) {
            most = likeness;
            best = i;
        }
    }
    return best;
}

size_t find_key(Surveyor *surveyor)
{
    size_t key = most_telling(surveyor, is_key);
    return key != NO_COLUMN ? key : most_telling(surveyor, acts_as_key);
}
