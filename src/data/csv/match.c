#include "data/csv/match.h"

#include "base/suggest.h"
#include "data/csv/verdict.h"

typedef struct {
    FileLayout layout;
    size_t *positions; /* of each wanted column, or NAME_NOT_FOUND */
    size_t absent;     /* how many of those the file lacks */
    bool wrong_width;  /* for a file with no header */
} ColumnMatch;

/* Without names, a narrower file is safe only if every column in it is wanted: else one may have
 * been taken out of the middle, and the rest have moved. */
static bool has_wrong_width(Arena *arena, const ColumnMatch *match, const Schema *schema)
{
    const FileLayout *layout = &match->layout;
    size_t trained = schema->headerless_width;
    if (layout->form.header || !trained ||
        (layout->used_width <= trained && trained <= layout->width))
        return false;
    bool *wanted = ARENA_ARRAY(arena, bool, layout->width);
    for (size_t i = 0; i < (size_t)schema->count; i++)
        if (match->positions[i] != NAME_NOT_FOUND && schema->fields[i].kind != KIND_TEXT)
            wanted[match->positions[i]] = true;
    return layout->width > trained || memchr(wanted, false, layout->used_width);
}

static ColumnMatch try_options(Arena *arena, const TextWindow *window, const Schema *schema,
                               const TableOptions *options)
{
    ColumnMatch match = {.layout = layout_find(arena, window, options)};
    match.positions = ARENA_ARRAY(arena, size_t, (size_t)schema->count);
    Arena *scratch = arena_new(arena);
    NameIndex *names = name_index_new(scratch, match.layout.names, match.layout.width);

    /* With `x` and `X` both wanted, a file's one `x` can't serve for both. */
    const char **owners = ARENA_ARRAY(scratch, const char *, match.layout.width);
    for (size_t i = 0; i < (size_t)schema->count; i++) {
        const char *name = schema->fields[i].name;
        size_t position = match.positions[i] = name_index_find(names, name);
        if (position != NAME_NOT_FOUND && schema->fields[i].kind != KIND_TEXT &&
            (!owners[position] || strcmp(name, match.layout.names[position]) == 0))
            owners[position] = name;
    }
    for (size_t i = 0; i < (size_t)schema->count; i++) {
        const Field *wanted = &schema->fields[i];
        size_t *position = &match.positions[i];
        if (*position != NAME_NOT_FOUND && wanted->kind != KIND_TEXT &&
            strcmp(owners[*position], wanted->name) != 0)
            *position = NAME_NOT_FOUND;
        match.absent += *position == NAME_NOT_FOUND && !wanted->is_optional;
    }
    match.wrong_width = has_wrong_width(scratch, &match, schema);
    arena_free(scratch);
    return match;
}

static bool fits(const ColumnMatch *match)
{
    return match->absent == 0 && !match->wrong_width;
}

/* The file's own look comes first.  Other forms are taken only if they show every wanted name. */
static ColumnMatch find_match(Arena *arena, const TextWindow *window, const Schema *schema,
                              const TableOptions *stated, const TableOptions *merged)
{
    TableOptions own = *merged;
    own.separator = stated->separator;
    own.header = stated->header;
    own.skip = stated->skip;
    ColumnMatch first = try_options(arena, window, schema, &own);
    bool misled = merged->separator && first.layout.width == 1;
    if (fits(&first) && !misled)
        return first;

    TableOptions others[] = {own, *merged, own};
    others[0].separator = merged->separator;
    if (!stated->header && !schema->headerless_width)
        others[2].header = HEADER_PRESENT;
    else if (!stated->header && first.layout.unsure)
        others[2].header = HEADER_ABSENT;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        ColumnMatch match = try_options(arena, window, schema, &others[i]);
        if (fits(&match) || (match.absent < first.absent && match.layout.form.header))
            first = match;
        if (fits(&match))
            break;
    }
    return first;
}

/* `a`, `b`, `c` and 4 more. */
static const char *list_names(Arena *arena, const char *const *names, size_t count)
{
    enum { MOST_LISTED = 6 };
    Text list = {.arena = arena};
    for (size_t i = 0; i < count && i < MOST_LISTED; i++)
        text_addf(&list, "%s`%s`", i ? ", " : "", sighting_of(cell_text(names[i]), 0).text);
    if (count > MOST_LISTED)
        text_addf(&list, " and %zu more", count - MOST_LISTED);
    return text_string(&list);
}

static bool report_absent(Arena *arena, const ColumnMatch *match, const Schema *schema,
                          const char *file, Diagnostics *diags)
{
    const FileLayout *layout = &match->layout;
    bool *taken = ARENA_ARRAY(arena, bool, layout->width);
    LIST(const char *) absent = {0};
    for (size_t i = 0; i < (size_t)schema->count; i++) {
        if (match->positions[i] != NAME_NOT_FOUND)
            taken[match->positions[i]] = true;
        else if (!schema->fields[i].is_optional)
            LIST_PUSH(arena, absent, schema->fields[i].name);
    }
    Diag *diag =
        diag_error(diags, NO_SPAN, "%s has no column%s %s", file, plural_ending(absent.count),
                   list_names(arena, absent.items, absent.count));
    Suggestion suggestion = {.wanted = absent.count ? absent.items[0] : ""};
    for (size_t i = 0; layout->form.header && i < layout->width; i++)
        if (!taken[i])
            suggest_consider(&suggestion, layout->names[i]);
    if (suggestion.best)
        diag_help(diag, "is `%s` meant to be `%s`?", suggestion.best, suggestion.wanted);
    else if (!layout->form.header && !schema->headerless_width)
        diag_help(diag, "add a header line: columns are matched by name");
    else if (layout->form.header && schema->headerless_width)
        diag_help(diag, "the training file had no header%s",
                  option_advice(diags,
                                "; pass `{skip %zu} {header false}` to match columns by position",
                                layout->header_line));
    else
        diag_help(diag, "it has %s", list_names(arena, layout->names, layout->used_width));
    return false;
}

static bool match_columns(Arena *arena, const TextWindow *window, const Schema *schema,
                          const TableOptions *stated, const TableOptions *merged,
                          ColumnMatch *match, Diagnostics *diags)
{
    const char *file = input_name(window->input);
    *match = find_match(arena, window, schema, stated, merged);
    const FileLayout *layout = &match->layout;
    TableOptions known = *stated;
    known.header = HEADER_ABSENT; /* that there is none is either expected or an error */
    if (!layout_report(layout, &known, file, diags))
        return false;
    if (match->wrong_width) {
        Diag *diag = diag_error(
            diags, NO_SPAN, "%s has %zu column%s and no header, but the training file had %zu",
            file, layout->width, plural_ending(layout->width), schema->headerless_width);
        diag_help(diag,
                  "give it the same columns, with empty cells for what is unknown, or a header "
                  "that says which is c1, c2 and so on");
        return false;
    }
    if (match->absent)
        return report_absent(arena, match, schema, file, diags);

    const size_t *twins = layout_twins(arena, layout);
    for (size_t i = 0; i < (size_t)schema->count; i++) {
        size_t position = match->positions[i];
        if (position != NAME_NOT_FOUND && twins[position] != NAME_NOT_FOUND) {
            ColumnSite site = {arena, file, layout->names[position]};
            return problem_report(twin_problem(&site, layout, position, twins[position]), NO_SPAN,
                                  diags);
        }
    }
    return true;
}

/* A declaration can't change the kind that a model takes. */
static bool check_declarations(Arena *arena, const MatchedFile *file, const Schema *schema,
                               Diagnostics *diags)
{
    const FileLayout *layout = &file->layout;
    if (file->stated->declared.count == 0)
        return true;
    const Kind *kinds = declared_kinds(
        arena, file->stated, name_index_new(arena, layout->names, layout->width), layout->width);
    for (int i = 0; i < schema->count; i++) {
        const Field *field = &schema->fields[i];
        Kind kind = kinds[file->positions[i]];
        if (kind && field->kind != KIND_TEXT && kind != field->kind) {
            diag_error(diags, NO_SPAN, "`%s` is declared a %s, but is a %s in the saved model",
                       field->name, kind_name(kind), kind_name(field->kind));
            return false;
        }
    }
    return true;
}

bool match_open(Arena *arena, const char *path, bool repeatable, const Schema *schema,
                const TableOptions *stated, MatchedFile *file, Diagnostics *diags)
{
    static const TableOptions none = {0};
    stated = stated ? stated : &none;
    const TableOptions *trained = schema->options ? schema->options : &none;
    *file = (MatchedFile){.trained = trained,
                          .stated = stated,
                          .merged = table_options_merge(arena, trained, stated)};
    Input *input = input_open(arena, path, repeatable, diags);
    file->window = input ? window_open(arena, input, file->merged.encoding, diags) : NULL;
    ColumnMatch match;
    if (!file->window || !layout_prepare(file->window, stated, diags) ||
        !match_columns(arena, file->window, schema, stated, &file->merged, &match, diags))
        return false;
    file->layout = match.layout;
    file->layout.keeps_empty_rows = schema->every_row;
    file->positions = match.positions;
    return check_declarations(arena, file, schema, diags);
}
