#include "pipeline/recipe/recipe.h"

#include <math.h>
#include <string.h>

#include "base/template.h"
#include "language/stages/losses.h"
#include "language/syntax/literal.h"
#include "language/syntax/print.h"
#include "pipeline/bind/bind.h"

static const char recipe_template[] = {
#include "grammar/recipe.inc"
    0};

enum { LINE_WIDTH = 88, SHORTEST_RUN = 6, OUTLINE_ROWS = 1000, VALIDATION_ROWS = 200 };
enum { MOST_SINES = 256, MOST_FEATURES = 8, ROWS_FOR_SINE = 8, UNITS_FOR_FEATURE = 8 };

typedef struct {
    Arena *arena;
    const Profile *profile;
    int small_width;
    bool forecasts;       /* the rows to predict are not a random share, so their days may be new */
    double most_features; /* sines, or embedded numbers, for one column */
    bool has_softmax, has_numbers; /* among the outputs */
    TemplateValues values;
} RecipeWriter;

static void put_text(RecipeWriter *writer, const char *name, const char *value)
{
    template_set(&writer->values, name, value);
}

static void put_number(RecipeWriter *writer, const char *name, double value)
{
    put_text(writer, name, number_literal(writer->arena, value));
}

static size_t run_length(const size_t *positions, size_t count)
{
    size_t length = 1;
    while (length < count && positions[length] == positions[0] + length)
        length++;
    return length >= SHORTEST_RUN ? length : 1;
}

/* NULL for no columns, which sets no variable, so that their line is left out. */
static const char *columns_text(const RecipeWriter *writer, const ColumnList *list)
{
    const Column *columns = writer->profile->table->columns;
    Text text = {.arena = writer->arena};
    for (size_t i = 0, line_start = 0, length; i < list->count; i += length) {
        const char *first = columns[list->items[i]].field.name;
        if (i > 0 && text.length - line_start + strlen(first) > LINE_WIDTH) {
            text_add(&text, ",\n    ");
            line_start = text.length;
        } else if (i > 0) {
            text_add(&text, ", ");
        }
        print_name(&text, first);
        length = run_length(list->items + i, list->count - i);
        if (length > 1) {
            text_add(&text, "..");
            print_name(&text, columns[list->items[i + length - 1]].field.name);
        }
    }
    return list->count > 0 ? text_string(&text) : NULL;
}

/* Returns how many they are. */
static size_t put_columns(RecipeWriter *writer, const char *name, ColumnGroup group)
{
    put_text(writer, name, columns_text(writer, &writer->profile->groups[group]));
    return writer->profile->groups[group].count;
}

/* The stages that all of a column's lines start with, each after a `|`. */
static const char *screen_text(Arena *arena, const ColumnScreens *screens)
{
    Text text = {.arena = arena};
    for (size_t i = 0; screens->line && i < screens->line->stages.count; i++)
        text_addf(&text, " | %s", call_summary(arena, screens->line->stages.items[i]));
    if (screens->codes.count > 0)
        text_addf(&text, " | as_missing(%s)", sentinels_text(arena, &screens->codes));
    if (screens->is_checkbox)
        text_add(&text, " | impute(0)");
    return text_string(&text);
}

/* Columns of numbers that are screened alike, and so can share their lines. */
typedef struct {
    const char *screen;
    ColumnList all, groups[GROUP_COUNT];
} NumberSet;

static void put_number_set(RecipeWriter *writer, const NumberSet *set, bool many, bool embeds)
{
    TemplateValues *item = template_add_item(&writer->values, "number_sets");
    template_set(item, "screen", set->screen);
    template_set(item, many ? "many_numbers" : "numbers",
                 columns_text(writer, &set->groups[GROUP_NUMBERS]));
    template_set(item, "codes", embeds ? columns_text(writer, &set->groups[GROUP_CODES]) : NULL);
    template_set(item, "gappy", columns_text(writer, &set->groups[GROUP_GAPPY]));
    template_set(item, "flags", columns_text(writer, &set->groups[GROUP_FLAGS]));
    if (set->all.count == 0)
        return;
    const Sentinels *codes = &writer->profile->screens[set->all.items[0]].codes;
    for (int i = 0; i < codes->count; i++) {
        TemplateValues *flag = template_add_item(item, "sentinels");
        template_set(flag, "columns", columns_text(writer, &set->all));
        template_set(flag, "sentinel",
                     sentinels_text(writer->arena, &(Sentinels){1, .items = {codes->items[i]}}));
    }
}

static void put_number_sets(RecipeWriter *writer, bool many, bool embeds)
{
    static const ColumnGroup groups[] = {GROUP_NUMBERS, GROUP_FLAGS, GROUP_CODES, GROUP_GAPPY};
    Arena *arena = writer->arena;
    Dictionary *seen = dictionary_new(arena);
    LIST(NumberSet) sets = {0};
    for (const ColumnGroup *group = groups; group < groups + COUNT_OF(groups); group++) {
        const ColumnList *columns = &writer->profile->groups[*group];
        for (size_t i = 0; i < columns->count; i++) {
            const char *screen = screen_text(arena, &writer->profile->screens[columns->items[i]]);
            size_t at = dictionary_add(seen, cell_text(screen));
            if (at == sets.count)
                LIST_PUSH(arena, sets, (NumberSet){.screen = screen});
            LIST_PUSH(arena, sets.items[at].groups[*group], columns->items[i]);
            if (*group == GROUP_NUMBERS || *group == GROUP_FLAGS)
                LIST_PUSH(arena, sets.items[at].all, columns->items[i]);
        }
    }
    for (size_t i = 0; i < sets.count; i++)
        put_number_set(writer, &sets.items[i], many, embeds);
}

static void put_outputs(RecipeWriter *writer, const BoundProgram *own)
{
    Text text = {.arena = writer->arena};
    for (size_t i = 0; i < own->program.outputs.count; i++) {
        const Head *head = &own->heads[i];
        writer->has_numbers |= head->type != &class_head;
        writer->has_softmax |= loss_has_softmax(head->loss);
        text_addf(&text, "%s%s", text.length ? "\n  " : "",
                  line_summary(writer->arena, head->line));
    }
    put_text(writer, "outputs", text_string(&text));
}

static double within(double value, double least, double most)
{
    return fmin(fmax(value, least), most);
}

/* Sines overfit where rows are few beside the columns, and cost time where columns are many. */
static void put_waves(RecipeWriter *writer, size_t columns)
{
    double rows_each = (double)writer->profile->table->row_count / (double)columns;
    double affordable = fmin(floor(MOST_SINES / (double)columns), writer->most_features);
    double sines = within(floor(rows_each / ROWS_FOR_SINE) - 2, 0, affordable);
    put_number(writer, "sines", sines);
    put_text(writer, "sine_counts",
             writer->small_width ? string_format(writer->arena, "[0, %d]", (int)sines)
                                 : "[0, 2, 4, 8, 16]");
    put_number(writer, "pitch", writer->has_numbers ? 2 : 0.8);
    put_number(writer, "sine_rate", writer->has_numbers ? 10 : 3);
}

/* The `let`s that input lines share get their variables set only if some line uses them. */
static void put_inputs(RecipeWriter *writer)
{
    bool small = writer->small_width > 0;
    size_t numbers = writer->profile->groups[GROUP_NUMBERS].count;
    bool many = numbers > MOST_TELLING_NUMBERS;
    put_number_sets(writer, many, !small && !many);
    size_t trends = (many ? 0 : numbers) + put_columns(writer, "dates", GROUP_DATES);
    size_t waves = trends + put_columns(writer, "times", GROUP_TIMES);
    size_t embedded = put_columns(writer, "large_categories", GROUP_LARGE_CATEGORIES);
    embedded += put_columns(writer, "keys", GROUP_KEYS);
    if (!small && !many)
        embedded += writer->profile->groups[GROUP_CODES].count;
    if (!small && !writer->forecasts)
        embedded += put_columns(writer, "busy_days", GROUP_BUSY_DAYS);
    put_columns(writer, "unused", GROUP_UNUSED);
    put_columns(writer, "categories", GROUP_CATEGORIES);
    put_columns(writer, "years", GROUP_YEARS);
    put_columns(writer, "weeks", GROUP_WEEKS);

    put_number(writer, "embedding", fmax(writer->most_features, 1));
    /* The outline has no columns, but must know each `let` that an override may name. */
    if (waves > 0 || !writer->profile->table->columns)
        put_waves(writer, waves > 0 ? waves : 1);
    if (trends > 0)
        put_number(writer, "trend_rate", 10);
    if (embedded > 0)
        put_number(writer, "level_dropout", writer->has_numbers ? 0.05 : 0.1);
}

/* A small network's search spaces hold nothing larger, so tuning keeps to its budget. */
static void put_network(RecipeWriter *writer)
{
    int small = writer->small_width;
    put_number(writer, "width", small ? small : 128);
    put_text(writer, "widths",
             small ? string_format(writer->arena, "[%d, %d]", small / 2, small) : "[128, 256]");
    put_text(writer, "depths", small ? "[1, 2]" : "[2, 3]");
    put_text(writer, "activation", writer->has_numbers ? "relu" : "silu");
    put_number(writer, "masking", writer->has_numbers ? 0 : 0.2);
}

/* Each member of an ensemble validates on few rows, since their errors of judgement average out. */
static double share_for_members(size_t row_count)
{
    return within(round(100.0 * VALIDATION_ROWS / (double)row_count), 4, 10) / 100;
}

double validation_share(const Program *program, const Dataset *data)
{
    const Settings *settings = &program->settings;
    bool is_sized = program->recipe && data->rule.kind == SPLIT_RANDOM &&
                    !setting_is_stated(settings, "validation");
    return is_sized ? share_for_members(data->table->row_count) : settings->validation;
}

/* Small tables gain most from more members, and pay least for them.  Members come in pairs, so that
 * two cores stay busy. */
static void put_training(RecipeWriter *writer)
{
    double rows = (double)writer->profile->table->row_count;
    double epochs = within(round(5000 / sqrt(rows)), 4, 128);
    double members = 2 * within(round(20000 / rows), 2, 6);
    put_number(writer, "rows", rows);
    put_number(writer, "epochs", epochs);
    put_number(writer, "more_epochs", 2 * epochs);
    put_number(writer, "batch", within(exp2(floor(log2(rows / 16))), 32, 128));
    put_number(writer, "members", writer->small_width ? 1 : members);
    if (!writer->small_width && !writer->forecasts)
        put_number(writer, "validation", share_for_members((size_t)rows));
    if (writer->has_softmax)
        put_text(writer, "calibrate", "true");
}

const Source *recipe_for(Arena *arena, const Profile *profile, const BoundProgram *own,
                         int small_width)
{
    int most_features = small_width ? small_width / UNITS_FOR_FEATURE : MOST_FEATURES;
    RecipeWriter writer = {arena,
                           profile,
                           small_width,
                           profile->rule.kind != SPLIT_RANDOM,
                           .most_features = fmin(most_features, MOST_FEATURES),
                           .values = {.arena = arena}};
    put_outputs(&writer, own);
    put_inputs(&writer);
    put_network(&writer);
    put_training(&writer);
    return source_new(arena, "the default recipe", template_fill(recipe_template, &writer.values));
}

const Source *recipe_outline(Arena *arena)
{
    Profile profile = {.table = &(Table){.row_count = OUTLINE_ROWS}, .rule.kind = SPLIT_RANDOM};
    return recipe_for(arena, &profile, &(BoundProgram){0}, 0);
}
