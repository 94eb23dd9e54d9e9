#include "data/gather/match.h"

#include "base/suggest.h"
#include "data/gather/verdict.h"

size_t *feed_twins(Arena *arena, const Feed *feed)
{
    size_t *twins = ARENA_ARRAY(arena, size_t, feed->width);
    Arena *scratch = arena_new(arena);
    size_t *firsts = ARENA_ARRAY(scratch, size_t, feed->width);
    Dictionary *names = dictionary_new(scratch);
    for (size_t i = 0; i < feed->width; i++) {
        size_t known = dictionary_count(names);
        size_t number = dictionary_add(names, cell_text(name_tidy(scratch, feed->names[i])));
        if (number == known) {
            firsts[number] = i;
            twins[i] = NAME_NOT_FOUND;
        } else {
            twins[i] = firsts[number];
            twins[firsts[number]] = i;
        }
    }
    arena_free(scratch);
    return twins;
}

size_t *match_names(Arena *arena, const char *const *columns, size_t width, const Schema *schema,
                    size_t *absent)
{
    *absent = 0;
    size_t *positions = ARENA_ARRAY(arena, size_t, (size_t)schema->count);
    Arena *scratch = arena_new(arena);
    NameIndex *names = name_index_new(scratch, columns, width);

    /* With `x` and `X` both wanted, a file's one `x` can't serve for both. */
    const char **owners = ARENA_ARRAY(scratch, const char *, width);
    for (size_t i = 0; i < (size_t)schema->count; i++) {
        const char *name = schema->fields[i].name;
        size_t position = positions[i] = name_index_find(names, name);
        if (position != NAME_NOT_FOUND && schema->fields[i].kind != KIND_TEXT &&
            (!owners[position] || strcmp(name, columns[position]) == 0))
            owners[position] = name;
    }
    for (size_t i = 0; i < (size_t)schema->count; i++) {
        const Field *wanted = &schema->fields[i];
        size_t *position = &positions[i];
        if (*position != NAME_NOT_FOUND && wanted->kind != KIND_TEXT &&
            strcmp(owners[*position], wanted->name) != 0)
            *position = NAME_NOT_FOUND;
        *absent += *position == NAME_NOT_FOUND && !wanted->is_optional;
    }
    arena_free(scratch);
    return positions;
}

const char *list_names(Arena *arena, const char *const *names, size_t count)
{
    enum { MOST_LISTED = 6 };
    Text list = {.arena = arena};
    for (size_t i = 0; i < count && i < MOST_LISTED; i++)
        text_addf(&list, "%s`%s`", i ? ", " : "", sighting_of(cell_text(names[i]), 0).text);
    if (count > MOST_LISTED)
        text_addf(&list, " and %zu more", count - MOST_LISTED);
    return text_string(&list);
}

static void report_absent(Arena *arena, const Feed *feed, const size_t *positions,
                          const Schema *schema, Diagnostics *diags)
{
    bool *taken = ARENA_ARRAY(arena, bool, feed->width);
    LIST(const char *) absent = {0};
    for (size_t i = 0; i < (size_t)schema->count; i++) {
        if (positions[i] != NAME_NOT_FOUND)
            taken[positions[i]] = true;
        else if (!schema->fields[i].is_optional)
            LIST_PUSH(arena, absent, schema->fields[i].name);
    }
    Diag *diag =
        diag_error(diags, NO_SPAN, "%s has no column%s %s", feed->name, plural_ending(absent.count),
                   list_names(arena, absent.items, absent.count));
    Suggestion suggestion = {.wanted = absent.count ? absent.items[0] : ""};
    for (size_t i = 0; feed->form.header && i < feed->width; i++)
        if (!taken[i])
            suggest_consider(&suggestion, feed->names[i]);
    if (suggestion.best)
        diag_help(diag, "is `%s` meant to be `%s`?", suggestion.best, suggestion.wanted);
    else if (!feed->form.header && !schema->headerless_width)
        diag_help(diag, "add a header line: columns are matched by name");
    else if (feed->form.header && schema->headerless_width)
        diag_help(diag, "the training file had no header%s",
                  option_advice(diags,
                                "; pass `{skip %zu} {header false}` to match columns by position",
                                feed->header_line));
    else
        diag_help(diag, "it has %s", list_names(arena, feed->names, feed->used_width));
}

static bool check_twins(Arena *arena, const Feed *feed, const size_t *positions,
                        const Schema *schema, Diagnostics *diags)
{
    const size_t *twins = feed_twins(arena, feed);
    for (size_t i = 0; i < (size_t)schema->count; i++) {
        size_t position = positions[i];
        if (position != NAME_NOT_FOUND && twins[position] != NAME_NOT_FOUND) {
            ColumnSite site = {arena, feed->name, feed->names[position], feed->files};
            return problem_report(twin_problem(&site, feed, position, twins[position]), NO_SPAN,
                                  diags);
        }
    }
    return true;
}

/* A declaration can't change the kind that a model takes. */
static bool check_declarations(Arena *arena, const Feed *feed, const size_t *positions,
                               const Schema *schema, const TableOptions *stated, Diagnostics *diags)
{
    if (stated->declared.count == 0)
        return true;
    const Kind *kinds =
        declared_kinds(arena, stated, name_index_new(arena, feed->names, feed->width), feed->width);
    for (int i = 0; i < schema->count; i++) {
        const Field *field = &schema->fields[i];
        Kind kind = positions[i] == NAME_NOT_FOUND ? KIND_EMPTY : kinds[positions[i]];
        if (kind && field->kind != KIND_TEXT && kind != field->kind) {
            diag_error(diags, NO_SPAN, "`%s` is declared a %s, but is a %s in the saved model",
                       field->name, kind_name(kind), kind_name(field->kind));
            return false;
        }
    }
    return true;
}

ModelOptions model_options(Arena *arena, const Schema *schema, const TableOptions *stated)
{
    static const TableOptions none = {0};
    stated = stated ? stated : &none;
    const TableOptions *trained = schema->options ? schema->options : &none;
    return (ModelOptions){trained, stated, table_options_merge(arena, trained, stated)};
}

const size_t *match_feed(Arena *arena, const Feed *feed, const Schema *schema,
                         const TableOptions *stated, Diagnostics *diags)
{
    size_t absent;
    const size_t *positions = match_names(arena, feed->names, feed->width, schema, &absent);
    if (absent)
        report_absent(arena, feed, positions, schema, diags);
    bool fits = !absent && check_twins(arena, feed, positions, schema, diags) &&
                check_declarations(arena, feed, positions, schema, stated, diags);
    return fits ? positions : NULL;
}
