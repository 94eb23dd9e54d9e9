#include "data/csv/refit.h"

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
    match.positions =
        match_names(arena, match.layout.names, match.layout.width, schema, &match.absent);
    match.wrong_width = has_wrong_width(arena, &match, schema);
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

bool layout_refit(Arena *arena, const TextWindow *window, const Schema *schema,
                  const ModelOptions *options, FileLayout *layout, Diagnostics *diags)
{
    const char *file = input_name(window->input);
    ColumnMatch match = find_match(arena, window, schema, options->stated, &options->merged);
    *layout = match.layout;
    layout->keeps_empty_rows = schema->every_row;
    TableOptions known = *options->stated;
    known.header = HEADER_ABSENT; /* that there is none is either expected or an error */
    if (!layout_report(layout, &known, file, diags))
        return false;
    if (!match.wrong_width)
        return true;
    Diag *diag = diag_error(
        diags, NO_SPAN, "%s has %zu column%s and no header, but the training file had %zu", file,
        layout->width, plural_ending(layout->width), schema->headerless_width);
    diag_help(diag, "give it the same columns, with empty cells for what is unknown, or a header "
                    "that says which is c1, c2 and so on");
    return false;
}
