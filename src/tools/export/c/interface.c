#include "tools/export/c/interface.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/render.h"
#include "data/csv/write.h"
#include "data/table/missing.h"
#include "data/table/time_units.h"
#include "runtime/counts.h"
#include "tools/export/c/integer.h"
#include "tools/export/c/spelling.h"

/* Remarks stand in a column beside declarations of this width. */
enum { DECLARATION_WIDTH = 35 };

typedef struct {
    Arena *arena;
    CType real;
    const char *prefix;
    Dictionary *identifiers;
    TemplateValues *values;
    size_t *text_room;            /* for the longest text that is matched */
    const IntegerLayout *integer; /* or NULL */
    const CSeries *series;
} CInterface;

/* A member of a struct.  A class's probabilities are an array that belongs to its member. */
typedef struct {
    const Field *field;
    int position; /* in the schema */
    bool is_input;
    TemplateValues *values;
    bool has_ticks; /* it is the time of a series, as an integer */
    const char *name, *type;
    double scale;      /* of its numbers in integer code */
    Strings constants; /* of a category: an input has "missing" before its levels, "unseen" after */
} CMember;

typedef LIST(CMember) CMembers;

/* C++ would take a member with a type's name for that type, so types keep clear of members. */
static const char *claim_member(const CInterface *it, Dictionary *members, const char *words)
{
    const char *member = c_claim(it->arena, members, words);
    dictionary_add(it->identifiers, cell_text(member));
    return member;
}

static const char *claim_joined(const CInterface *it, const char *first, const char *second)
{
    return c_claim(it->arena, it->identifiers, string_format(it->arena, "%s_%s", first, second));
}

static void set_declaration(const CMember *member, const char *variable, const char *declaration)
{
    template_setf(member->values, variable, "%-*s", DECLARATION_WIDTH, declaration);
}

/* What a member's name ends in, so that a caller written for another scale fails to compile. */
static const char *scale_ending(const CInterface *it, const Field *field, double scale)
{
    if (!it->integer)
        return "";
    if (field->kind == KIND_DATE)
        return !field->has_time ? "_days" : field->has_date ? "_minutes" : "_seconds";
    long digits = lround(log10(scale));
    return digits ? string_format(it->arena, "_%s1%0*d", digits > 0 ? "x" : "div",
                                  (int)labs(digits), 0)
                  : "";
}

static const char *scaled_literal(const CInterface *it, double value, double scale)
{
    double size = fmin(floor(fabs(value * scale) + 0.5), INT32_MAX);
    return isnan(value) ? string_format(it->arena, "%s_MISSING", c_upper(it->arena, it->prefix))
                        : string_format(it->arena, "%ld", (long)(value < 0 ? -size : size));
}

static double scale_of(const CInterface *it, int position, bool is_input)
{
    const IntegerProgram *program = it->integer ? it->integer->program : NULL;
    if (is_input && it->series && it->series->time == position && !it->series->is_time_read)
        return 1;
    return program ? (is_input ? program->inputs : program->outputs).items[position].scale : 1;
}

static CMembers name_members(const CInterface *it, const Schema *schema, bool is_input)
{
    Arena *arena = it->arena;
    CMembers members = {0};
    for (int i = 0; i < schema->count; i++) {
        if (schema->fields[i].role == ANSWER_PROBABILITY)
            continue;
        bool has_ticks = is_input && it->series && it->series->ticks > 0 && it->series->time == i;
        const char *type = has_ticks ? "int64_t" : it->integer ? "int32_t" : c_types[it->real].name;
        LIST_PUSH(arena, members,
                  (CMember){&schema->fields[i], i, is_input,
                            template_add_item(it->values, is_input ? "inputs" : "outputs"),
                            has_ticks, .type = type, scale_of(it, i, is_input)});
    }

    /* A column whose name is an identifier already keeps it, wherever it stands. */
    Dictionary *taken = dictionary_new(arena);
    for (int verbatim = 1; verbatim >= 0; verbatim--) {
        for (CMember *member = members.items; member < members.items + members.count; member++) {
            const char *words = string_format(
                arena, "%s%s", c_words(arena, member->field->name, "column"),
                it->series && member->has_ticks ? it->series->tick_suffix
                                                : scale_ending(it, member->field, member->scale));
            if ((strcmp(words, member->field->name) == 0) == verbatim)
                member->name = claim_member(it, taken, words);
        }
    }
    for (CMember *member = members.items; member < members.items + members.count; member++) {
        if (is_input || member->field->kind != KIND_CATEGORY)
            continue;
        member->scale = scale_of(it, member->position + 1, false);
        const char *array = claim_member(
            it, taken,
            string_format(arena, "%s_probability%s", c_words(arena, member->name, NULL),
                          scale_ending(it, member->field, member->scale)));
        template_set(member->values, "probabilities", array);
        set_declaration(
            member, "array_declaration",
            string_format(arena, "%s %s[%d];", member->type, array, member->field->levels.count));
    }
    return members;
}

static void name_category(const CInterface *it, CMember *member)
{
    Arena *arena = it->arena;
    const Levels *levels = &member->field->levels;
    member->type = claim_joined(it, it->prefix, member->name);
    const char *stem = c_words(arena, member->type, NULL);
    template_set(member->values, "function",
                 claim_joined(it, stem, member->is_input ? "from_text" : "label"));

    stem = c_upper(arena, stem);
    const char *unseen = NULL;
    if (member->is_input) {
        LIST_PUSH(arena, member->constants, claim_joined(it, stem, "MISSING"));
        unseen = claim_joined(it, stem, "UNSEEN");
    }
    for (int i = 0; i < levels->count; i++)
        LIST_PUSH(
            arena, member->constants,
            claim_joined(it, stem, c_upper(arena, c_words(arena, levels->names[i], "level"))));
    if (unseen)
        LIST_PUSH(arena, member->constants, unseen);
}

/* The items of an array of strings, with NULL after the last. */
static const char *string_items(Arena *arena, const char *const *texts, size_t count, bool as_csv)
{
    Text out = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        const char *literal = c_string(arena, as_csv ? csv_text(arena, texts[i], false) : texts[i]);
        c_add_wrapped(&out, string_format(arena, "%s,", literal), 4);
    }
    c_add_wrapped(&out, "NULL", 4);
    return text_string(&out);
}

/* An array with a row of characters for each text, which needs no pointers and can lie in flash.
 * Sets NAME to its rows, NAME_shape and NAME_count, and returns the room in a row. */
static size_t describe_texts(TemplateValues *values, const char *name, const char *const *texts,
                             size_t count)
{
    Arena *arena = values->arena;
    Strings rows = {0};
    size_t room = 0;
    for (size_t i = 0; i < count; i++) {
        LIST_PUSH(arena, rows, c_characters(arena, texts[i]));
        room = LARGER(room, strlen(texts[i]) + 1);
    }
    Text out = {.arena = arena};
    c_add_list(&out, rows, 4, "");
    template_set(values, name, out.bytes);
    template_setf(values, string_format(arena, "%s_shape", name), "[%zu][%zu]", count, room);
    template_setf(values, string_format(arena, "%s_count", name), "%zu", count);
    return room;
}

static const char *field_names(Arena *arena, const Schema *schema, bool as_csv)
{
    const char **names = ARENA_ARRAY(arena, const char *, schema->count);
    for (int i = 0; i < schema->count; i++)
        names[i] = schema->fields[i].name;
    return string_items(arena, names, (size_t)schema->count, as_csv);
}

static void describe_category(const CInterface *it, const CMember *member)
{
    Arena *arena = it->arena;
    TemplateValues *values = member->values;
    const Levels *levels = &member->field->levels;
    Text enumerators = {.arena = arena};
    for (size_t value = 0; value < member->constants.count; value++) {
        int level = (int)value - member->is_input;
        bool is_level = level >= 0 && level < levels->count;
        const char *comma = value + 1 < member->constants.count ? "," : "";
        text_addf(&enumerators, is_level ? "    %-*s /* `%s` */\n" : "    %-*s /* %s */\n",
                  DECLARATION_WIDTH,
                  string_format(arena, "%s%s", member->constants.items[value], comma),
                  is_level    ? c_comment(arena, levels->names[level])
                  : level < 0 ? "no value"
                              : "any other");
    }
    template_set(values, "enumerators", text_string(&enumerators));
    template_set(values, "levels_or_classes", member->is_input ? "levels" : "classes");
    template_setf(values, "count", "%d", levels->count);
    template_set(values, "list", claim_joined(it, c_words(arena, member->name, NULL), "levels"));
    size_t room = describe_texts(values, "labels", levels->names, levels->count);
    if (member->is_input) {
        *it->text_room = LARGER(*it->text_room, room);
        template_set(it->values, "copies_texts", "");
    }
    template_setf(values, "marker_labels", "%#lx",
                  (unsigned long)markers_in_text((Markers){0}, member->field).bare_labels);
    template_set(values, "exact", levels->exact ? "true" : "false");
    for (int i = 0; i < levels->count && member->is_input && !levels->exact; i++)
        if (parse_number(cell_text(levels->names[i]), 0, &(CellValue){0})) {
            template_set(it->values, "number_labels", "");
            break;
        }
    if (!member->is_input)
        template_set(values, "cells", string_items(arena, levels->names, levels->count, true));
}

/* What inputs and outputs have in common. */
static void describe_member(const CInterface *it, const CMember *member)
{
    TemplateValues *values = member->values;
    const char *kind = kind_name(member->field->kind);
    const char *side = member->is_input ? "input" : "output";
    template_set(values, "member", member->name);
    template_set(values, "type", member->type);
    set_declaration(member, "declaration",
                    member->field->kind == KIND_PROSE
                        ? string_format(it->arena, "const char *%s;", member->name)
                        : string_format(it->arena, "%s %s;", member->type, member->name));
    template_set(values, "column", c_comment(it->arena, member->field->name));
    template_setf(values, "position", "%d", member->position);
    template_setf(values, "next_position", "%d", member->position + 1);
    template_set(values, side, "");
    const char *scale = c_number(it->arena, member->scale, C_DOUBLE);
    template_set(values, "scale", scale);
    template_setf(values, "unscaled", member->scale == 1 ? "%.0s" : " / %s", scale);
    /* So a line with `$number` for `$member` is left out for the other kinds. */
    template_set(values, member->has_ticks ? string_format(it->arena, "ticked_%s", kind) : kind,
                 member->name);
    template_set(it->values,
                 member->has_ticks && member->field->kind == KIND_NUMBER
                     ? "number_ticks"
                     : string_format(it->arena, "%s_%ss", kind, side),
                 "");
    if (member->field->kind == KIND_CATEGORY)
        describe_category(it, member);
}

static const char *training_range(Arena *arena, const Field *field)
{
    if (field->kind == KIND_CATEGORY)
        return count_of(arena, (size_t)field->levels.count, "level");
    if (field->kind == KIND_PROSE)
        return "free text in UTF-8, or NULL";
    if (!(field->minimum <= field->maximum))
        return "no values";
    return string_format(arena, "%s to %s", field_value_text(arena, field, field->minimum, DBL_DIG),
                         field_value_text(arena, field, field->maximum, DBL_DIG));
}

static bool is_time(const CInterface *it, const CMember *input)
{
    return it->series && it->series->time == input->position;
}

static const char *no_time(const CInterface *it)
{
    return string_format(it->arena, "%s_NO_TIME", c_upper(it->arena, it->prefix));
}

/* A value from the middle of its training range, for an example. */
static const char *typical_value(const CInterface *it, const CMember *member)
{
    const Field *field = member->field;
    if (is_time(it, member))
        return it->series->is_time_read ? "now" : no_time(it);
    if (field->kind == KIND_CATEGORY)
        return member->constants.items[field->levels.count > 0];
    if (field->kind == KIND_PROSE)
        return "\"some words\"";
    double middle = field->minimum / 2 + field->maximum / 2;
    double step = pow(10, floor(log10(field->maximum / 2 - field->minimum / 2)) - 1);
    step = field->whole && !field->has_time ? fmax(step, 1) : step;
    if (step > 0)
        middle = strtod(string_format(it->arena, "%.15g", round(middle / step) * step), NULL);
    return it->integer ? scaled_literal(it, middle, member->scale)
                       : c_number(it->arena, middle, it->real);
}

const char *c_ticks(Arena *arena, const CSeries *series, double time)
{
    return string_format(arena, "%.0fLL", round(time * series->ticks) + 0.0);
}

/* A model keeps no range for a time that only counts its steps. */
static const char *time_words(const CInterface *it, const Field *field)
{
    double ticks = it->series->ticks;
    if (field->kind != KIND_DATE)
        return ticks > 1 ? string_format(it->arena, "the row's time, times %.0f", ticks)
                         : "the row's time";
    const char *unit = ticks > MILLISECONDS_IN_DAY ? "microseconds"
                       : ticks > 0                 ? "milliseconds"
                                                   : "days";
    return string_format(it->arena, "%s since %s", unit,
                         field->has_date ? "1970, on the wall clock" : "midnight");
}

/* The zones that a date's text may name, as main.in spells them. */
static const char *allowed_zones(const DateStyle *style)
{
    return style->to_utc               ? "UTC"
           : style->zone == ZONE_UTC   ? "UTC | UTC_PLUS_ONE"
           : style->zone == ZONE_LOCAL ? "LOCAL | UTC_PLUS_ONE"
                                       : "UTC | LOCAL | UTC_PLUS_ONE";
}

/* A marker that the member can't hold needs no test. */
static const char *without_markers(const CInterface *it, const CMember *member, Markers markers,
                                   const char *value)
{
    for (size_t i = 0; i < markers.count; i++) {
        double marker = markers.items[i].number;
        if (!integer_holds(marker, member->scale))
            continue;
        value = string_format(it->arena, "unmarked(%s, %s)", value,
                              scaled_literal(it, marker, member->scale));
        template_set(it->values, "has_markers", "");
    }
    return value;
}

static CInput describe_input(const CInterface *it, const CMember *member, Markers markers,
                             bool drops_date)
{
    const Field *field = member->field;
    describe_member(it, member);
    template_set(member->values, "keeps_date", drops_date ? "0" : "1");
    template_setf(member->values, "held", "%s%s",
                  drops_date            ? "its time of day alone"
                  : is_time(it, member) ? time_words(it, field)
                                        : training_range(it->arena, field),
                  field->missing_count ? ", with gaps" : "");
    template_set(member->values, "typical", typical_value(it, member));
    template_set(member->values, "zones", allowed_zones(&field->reading.dates));
    const char *value = string_format(it->arena, "in->%s", member->name);
    if (field->kind == KIND_CATEGORY)
        value = string_format(it->arena, "level_code((long)%s, %d)", value, field->levels.count);
    if (field->kind == KIND_PROSE)
        value = string_format(it->arena, "text_code(%s)", value);
    if (member->has_ticks && it->integer)
        value = string_format(it->arena, "counted(%s, %.0fLL)", value,
                              it->series->ticks / member->scale);
    else if (member->has_ticks)
        value = string_format(it->arena, "whole_units(%s) + part_of_unit(%s)", value, value);
    else if (field->kind == KIND_NUMBER && markers.count > 0)
        value = it->integer ? without_markers(it, member, markers, value)
                            : string_format(it->arena, "unmarked(%s)", value);
    return (CInput){member->name, value};
}

static void describe_output(const CInterface *it, const CMember *member, bool is_last)
{
    const Field *field = member->field;
    TemplateValues *values = member->values;
    describe_member(it, member);
    template_set(values, "unit",
                 field->kind == KIND_DATE && !it->integer ? ", in days since 1970" : "");
    for (int k = 0; it->integer && k <= field->levels.count; k++) {
        TemplateValues *owner = k ? template_add_item(values, "classes") : values;
        template_setf(owner, "class", "%d", k - 1);
        template_set(owner, "answer",
                     c_integer_answer(it->arena, it->integer, member->position + k, "s"));
    }
    template_set(values, "spread", c_number(it->arena, field->spread, C_DOUBLE));
    template_set(values, "real_spread", c_number(it->arena, field->spread, it->real));
    template_set(values, "has_date", field->has_date ? "1" : "0");
    template_set(values, "has_time", field->has_time ? "1" : "0");
    template_set(values, "separator", is_last ? "\\n" : ",");
}

/* Returns the markers, or none unless some are numbers, such as -200. */
static Markers describe_markers(const CInterface *it, const TableOptions *options)
{
    Arena *arena = it->arena;
    Strings usual = {0};
    for (size_t i = 0; usual_marker(i); i++)
        LIST_PUSH(arena, usual, usual_marker(i));
    describe_texts(it->values, "usual_markers", usual.items, usual.count);
    Markers markers = markers_new(arena, options);
    Strings own = {0};
    for (size_t i = 0; i < markers.count; i++)
        LIST_PUSH(arena, own, markers.items[i].text.bytes);
    *it->text_room = describe_texts(it->values, "own_markers", own.items, own.count);

    size_t numbers = 0;
    for (size_t i = 0; i < markers.count; i++)
        numbers += !isnan(markers.items[i].number);
    Text test = {.arena = arena};
    for (size_t i = 0; i < markers.count; i++)
        if (!isnan(markers.items[i].number))
            text_addf(&test, numbers > 1 ? "%s(x == %s)" : "%sx == %s", test.length ? " || " : "",
                      c_number(arena, markers.items[i].number, it->real));
    template_set(it->values, "is_marker", test.bytes);
    template_set(it->values, "number_labels", test.bytes);
    template_set(it->values, "copies_texts", test.bytes);
    return numbers > 0 ? markers : (Markers){0};
}

/* Defines an array of a sample's text, since a literal may be too long, and returns its name. */
static const char *sample_text(const CInterface *it, const CMember *member, const char *text)
{
    TemplateValues *item = template_add_item(it->values, "sample_texts");
    const char *name = claim_joined(it, "sample", c_words(it->arena, member->name, "text"));
    template_set(item, "array", name);
    template_set(item, "characters", c_characters(it->arena, text));
    return name;
}

static const char *member_literal(const CInterface *it, const CMember *member, double value)
{
    return it->integer ? scaled_literal(it, value, member->scale)
                       : c_number(it->arena, isnan(value) ? 0 : value, it->real);
}

/* The initializer of a struct, from a row as the graph has it.  It has 0 for a missing float,
 * whose member is added to the sample's `gaps`. */
static const char *initializer(const CInterface *it, CMembers members, const double *row,
                               const char *const *texts, TemplateValues *sample)
{
    Arena *arena = it->arena;
    Strings items = {0};
    for (const CMember *member = members.items; member < members.items + members.count; member++) {
        const double *value = &row[member->position];
        int levels = member->field->levels.count;
        if (texts && texts[member->position]) {
            LIST_PUSH(arena, items, sample_text(it, member, texts[member->position]));
            continue;
        }
        if (member->has_ticks) {
            LIST_PUSH(arena, items,
                      isnan(*value) ? no_time(it) : c_ticks(arena, it->series, *value));
            continue;
        }
        if (member->field->kind != KIND_CATEGORY) {
            LIST_PUSH(arena, items, member_literal(it, member, *value));
            if (isnan(*value) && !it->integer)
                template_set(template_add_item(sample, "gaps"), "gap", member->name);
            continue;
        }
        int constant = isnan(*value) ? 0 : *value < 0 ? levels + 1 : (int)*value + member->is_input;
        LIST_PUSH(arena, items, member->constants.items[constant]);
        for (int k = 1; k <= levels && !member->is_input; k++)
            LIST_PUSH(arena, items,
                      string_format(arena, "%s%s%s", k == 1 ? "{" : "",
                                    member_literal(it, member, value[k]), k == levels ? "}" : ""));
    }
    Text out = {.arena = arena};
    text_add(&out, "        {");
    c_add_list(&out, items, 12, "},");
    return text_string(&out);
}

const CInput *c_describe_interface(const CModule *module, const char *prefix,
                                   Dictionary *identifiers, TemplateValues *values)
{
    Arena *arena = values->arena;
    size_t text_room = 0;
    CInterface it = {arena,  c_real_type(module), prefix,          identifiers,
                     values, &text_room,          module->integer, module->series};

    /* Of two names that would be equal, the first to be claimed stays as it is. */
    CMembers inputs = name_members(&it, module->inputs, true);
    CMembers outputs = name_members(&it, module->answers, false);
    for (size_t i = 0; i < outputs.count; i++)
        if (outputs.items[i].field->kind == KIND_CATEGORY)
            name_category(&it, &outputs.items[i]);
    for (size_t i = 0; i < inputs.count; i++)
        if (inputs.items[i].field->kind == KIND_CATEGORY)
            name_category(&it, &inputs.items[i]);

    Markers markers = describe_markers(&it, module->inputs->options);
    CInput *result = ARENA_ARRAY(arena, CInput, inputs.count);
    for (size_t i = 0; i < inputs.count; i++)
        result[i] = describe_input(&it, &inputs.items[i], markers, module->drops_date[i]);
    for (size_t i = 0, target = 0; i < outputs.count; i++) {
        describe_output(&it, &outputs.items[i], i + 1 == outputs.count);
        if (outputs.items[i].field->role == ANSWER_VALUE)
            template_setf(outputs.items[i].values, "target", "%zu", target++);
    }
    c_describe_characters(module->inputs, values);
    template_setf(values, "text_room", "%zu", text_room);
    template_set(values, "has_header", module->inputs->headerless_width ? "0" : "1");
    template_set(values, "input_names", field_names(arena, module->inputs, false));
    describe_texts(values, "range_names", module->range_names.items, module->range_names.count);
    template_set(values, "headings", field_names(arena, module->answers, true));

    template_setf(values, "sample_count", "%zu", module->samples.count);
    size_t answered = 0;
    for (size_t i = 0; i < module->samples.count; i++) {
        CSample sample = module->samples.items[i];
        TemplateValues *item = template_add_item(values, "samples");
        template_setf(item, "row", "%zu", i);
        template_set(item, "sample_input",
                     initializer(&it, inputs, sample.inputs, sample.texts, item));
        if (!sample.answers)
            continue;
        template_set(item, "sample_output", initializer(&it, outputs, sample.answers, NULL, item));
        if (answered++ == 0)
            template_setf(values, "first_answered", "%zu", i);
    }
    template_setf(values, "answered_count", "%zu", answered);
    return result;
}
