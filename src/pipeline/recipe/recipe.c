#include "pipeline/recipe/recipe.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "base/template.h"
#include "language/stages/losses.h"
#include "language/syntax/literal.h"
#include "language/syntax/print.h"
#include "pipeline/bind/bind.h"
#include "pipeline/recipe/budget.h"
#include "pipeline/recipe/series.h"
#include "pipeline/split/structure.h"
#include "runtime/counts.h"

static const char recipe_template[] = {
#include "grammar/recipe.inc"
    0};

enum { LINE_WIDTH = 88, SHORTEST_RUN = 6, OUTLINE_ROWS = 1000, VALIDATION_ROWS = 200 };
enum { MOST_SINES = 256, ROWS_FOR_SINE = 8 };

/* Of many columns, only the most telling get the costly stages. */
enum { FEW_COLUMNS = 8, MANY_COLUMNS = 32 };

enum { MANY_CLASSES = 10, MANY_STEPS = 32, FEW_STEPS = 12 };

typedef struct {
    Arena *arena;
    const Profile *profile;
    Budget budget;
    bool states_members, has_pixels;
    bool forecasts; /* the rows to predict are not a random share, so their days may be new */
    bool has_softmax, has_numbers; /* among the outputs */
    bool is_noisy;                 /* they are all means of counts and amounts, or quantiles */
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

/* Whether most span the very range of them all, as pixels and ratings do. */
static bool share_a_range(const Table *table, const ColumnList *list)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < list->count; i++) {
        least = fmin(least, table->columns[list->items[i]].field.minimum);
        most = fmax(most, table->columns[list->items[i]].field.maximum);
    }
    size_t alike = 0;
    for (size_t i = 0; i < list->count; i++) {
        const Field *field = &table->columns[list->items[i]].field;
        alike += field->minimum == least && field->maximum == most;
    }
    return 2 * alike > list->count;
}

static bool has_pixels(const Profile *profile)
{
    const ColumnList *numbers = &profile->groups[GROUP_NUMBERS];
    return numbers->count > MOST_TELLING_NUMBERS && share_a_range(profile->table, numbers);
}

static void put_numbers(RecipeWriter *writer, TemplateValues *item, const ColumnList *numbers)
{
    const char *columns = columns_text(writer, numbers);
    bool is_many = writer->profile->groups[GROUP_NUMBERS].count > MANY_COLUMNS;
    template_set(item, "numbers", columns);
    template_set(item, "pixels", writer->has_pixels ? columns : NULL);
    if (!writer->has_pixels) {
        template_set(item, "trended", columns);
        template_set(item, "ranked", is_many ? columns : NULL);
    }
}

static void put_number_set(RecipeWriter *writer, const NumberSet *set, bool embeds)
{
    TemplateValues *item = template_add_item(&writer->values, "number_sets");
    template_set(item, "screen", set->screen);
    put_numbers(writer, item, &set->groups[GROUP_NUMBERS]);
    template_set(item, "codes", embeds ? columns_text(writer, &set->groups[GROUP_CODES]) : NULL);
    template_set(item, "gappy", columns_text(writer, &set->groups[GROUP_GAPPY]));
    template_set(item, "channels", columns_text(writer, &set->groups[GROUP_CHANNELS]));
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

static void put_number_sets(RecipeWriter *writer, bool embeds)
{
    static const ColumnGroup groups[] = {GROUP_NUMBERS, GROUP_FLAGS, GROUP_CODES, GROUP_GAPPY,
                                         GROUP_CHANNELS};
    Arena *arena = writer->arena;
    Dictionary *seen = dictionary_new(arena);
    LIST(NumberSet) sets = {0};
    for (const ColumnGroup *group = groups; group < groups + COUNT_OF(groups); group++) {
        const ColumnList *columns = &writer->profile->groups[*group];
        for (size_t i = 0; i < columns->count; i++) {
            const char *screen = screen_text(arena, &writer->profile->screens[columns->items[i]]);
            size_t at = dictionary_add(seen, cell_text(screen));
            if (at >= sets.count)
                LIST_PUSH(arena, sets, (NumberSet){.screen = screen});
            LIST_PUSH(arena, sets.items[at].groups[*group], columns->items[i]);
            if (*group == GROUP_NUMBERS || *group == GROUP_FLAGS)
                LIST_PUSH(arena, sets.items[at].all, columns->items[i]);
        }
    }
    for (size_t i = 0; i < sets.count; i++)
        put_number_set(writer, &sets.items[i], embeds);
}

static void put_outputs(RecipeWriter *writer, const BoundProgram *own)
{
    Text text = {.arena = writer->arena};
    writer->is_noisy = own->program.outputs.count > 0;
    for (size_t i = 0; i < own->program.outputs.count; i++) {
        const Head *head = &own->heads[i];
        writer->is_noisy &= head->type->loss != NULL;
        writer->has_numbers |= head->type != &class_head;
        writer->has_softmax |= loss_has_softmax(head->loss);
        text_addf(&text, "%s%s", text.length ? "\n  " : "",
                  line_summary(writer->arena, head->line));
    }
    put_text(writer, "outputs", text_string(&text));
}

/* Sines overfit where rows are few beside the columns, and cost time where columns are many. */
static void put_waves(RecipeWriter *writer, size_t columns)
{
    double rows_each = (double)writer->profile->example_count / (double)columns;
    double affordable = fmin(floor(MOST_SINES / (double)columns), writer->budget.sines);
    double sines = clamp(floor(rows_each / ROWS_FOR_SINE) - 2, 0, affordable);
    put_number(writer, "sines", sines);
    put_number(writer, "pitch", writer->has_numbers ? 2 : 0.8);
    put_number(writer, "octaves", writer->has_numbers ? 4 : 0);
    put_number(writer, "sine_rate", writer->has_numbers ? 10 : 3);
}

/* The first number named by one of the words, if it has no screen and needs no backticks. */
static const char *plain_number_named(const RecipeWriter *writer, const char *words, double limit)
{
    const ColumnList *numbers = &writer->profile->groups[GROUP_NUMBERS];
    for (size_t i = 0; i < numbers->count; i++) {
        const Field *field = &writer->profile->table->columns[numbers->items[i]].field;
        if (name_is_word(field->name, words) && fmax(-field->minimum, field->maximum) <= limit &&
            !*screen_text(writer->arena, &writer->profile->screens[numbers->items[i]]) &&
            is_plain_name(field->name))
            return field->name;
    }
    return NULL;
}

/* A busy day's time is its own, or else an `hour` beside it. */
static void put_moment(RecipeWriter *writer)
{
    enum { KNOTS_IN_DAY = 6, MOST_KNOTS = 6000, ROWS_FOR_KNOT = 2 };
    const Table *table = writer->profile->table;
    const ColumnList *busy = &writer->profile->groups[GROUP_BUSY_DAYS];
    if (busy->count == 0)
        return;
    const Field *date = &table->columns[busy->items[0]].field;
    const char *name = columns_text(writer, &(ColumnList){LIST_SLICE(*busy, 0, 1)});
    const char *hour = plain_number_named(writer, "hour hr", 24);
    double knots = round(KNOTS_IN_DAY * (date->maximum - date->minimum + 1));
    if (knots > MOST_KNOTS || ROWS_FOR_KNOT * knots > (double)table->row_count)
        return;
    put_number(writer, "moment_knots", knots);
    if (date->has_time)
        put_text(writer, "moment", string_format(writer->arena, "%s | days", name));
    else if (hour && strcmp(name, date->name) == 0)
        put_text(writer, "moment",
                 string_format(writer->arena, "`%s + %s` = %s + %s / 24", name, hour, name, hour));
}

/* Each part but the first counts a share of the one before, and comes round. */
static void put_clock_parts(RecipeWriter *writer)
{
    const ColumnList *parts = &writer->profile->groups[GROUP_CLOCK_PARTS];
    Text sum = {.arena = writer->arena};
    double divisor = 1;
    for (size_t i = 0; i < parts->count; i++) {
        const Field *field = &writer->profile->table->columns[parts->items[i]].field;
        const char *name = columns_text(writer, &(ColumnList){LIST_SLICE(*parts, i, 1)});
        if (i == 0) {
            text_add(&sum, name);
            continue;
        }
        double period = clock_part_period(field);
        text_addf(&sum, " + %s / %.0f", name, divisor *= period);
        TemplateValues *item = template_add_item(&writer->values, "clock_parts");
        template_set(item, "part", name);
        template_set(item, "period", number_literal(writer->arena, period));
    }
    put_text(writer, "joined_clock", parts->count > 0 ? text_string(&sum) : NULL);
}

/* Rows to come will lie past the last date, where nothing can be known of the days one by one. */
static size_t put_dates(RecipeWriter *writer)
{
    put_clock_parts(writer);
    put_columns(writer, "years", GROUP_YEARS);
    put_columns(writer, "weeks", GROUP_WEEKS);
    size_t dates = put_columns(writer, writer->forecasts ? "clocks" : "dates", GROUP_DATES);
    return (writer->forecasts ? 0 : dates) + put_columns(writer, "times", GROUP_TIMES);
}

/* The `let`s that input lines share get their variables set only if some line uses them. */
static void put_inputs(RecipeWriter *writer)
{
    const ColumnList *groups = writer->profile->groups;
    size_t numbers = groups[GROUP_NUMBERS].count;
    bool has_codes = numbers <= MOST_TELLING_NUMBERS;
    put_number_sets(writer, has_codes);
    size_t most_waved = writer->has_pixels ? FEW_COLUMNS : MANY_COLUMNS;
    put_number(writer, "step_count",
               numbers > MANY_COLUMNS && !writer->has_pixels ? MANY_STEPS : FEW_STEPS);
    put_text(writer, "select_numbers",
             numbers > FEW_COLUMNS ? string_format(writer->arena, " | select(%zu)", most_waved)
                                   : "");
    size_t waves = put_dates(writer) + SMALLER(numbers, most_waved);
    size_t embedded = put_columns(writer, "large_categories", GROUP_LARGE_CATEGORIES);
    embedded += put_columns(writer, "keys", GROUP_KEYS);
    embedded += has_codes ? groups[GROUP_CODES].count : 0;
    if (!writer->forecasts) {
        embedded += put_columns(writer, "busy_days", GROUP_BUSY_DAYS);
        put_moment(writer);
    }
    put_text(writer, "north", plain_number_named(writer, "lat latitude", 90));
    put_text(writer, "east", plain_number_named(writer, "lng lon long longitude", 360));
    put_columns(writer, "texts", GROUP_TEXTS);
    put_columns(writer, "unused", GROUP_UNUSED);
    put_columns(writer,
                groups[GROUP_CATEGORIES].count > MANY_COLUMNS ? "many_categories" : "categories",
                GROUP_CATEGORIES);

    /* The outline has no columns, but must know each `let` that an override may name. */
    if (waves > 0 || !writer->profile->table->columns)
        put_waves(writer, waves > 0 ? waves : 1);
    if ((numbers > 0 && !writer->has_pixels) || groups[GROUP_DATES].count > 0 ||
        !writer->profile->table->columns)
        put_text(writer, "has_trends", "");
    put_number(writer, "trend_rate", writer->has_numbers ? 10 : 4);
    if (embedded > 0)
        put_number(writer, "level_dropout", 0.1);
}

static void put_network(RecipeWriter *writer)
{
    int width = writer->budget.width;
    bool is_text = writer->profile->has_only_text;
    put_number(writer, "width", width);
    put_number(writer, "more_width", 2 * width);
    put_number(writer, "depth", 2);
    put_number(writer, "more_depth", 3);
    put_number(writer, "decay", 0.2);
    put_number(writer, "most_decay", 1);
    put_number(writer, "masking",
               writer->has_numbers || is_text ? 0
               : writer->has_pixels           ? 0.2
                                              : 0.1);
    put_number(writer, "rate",
               writer->has_pixels || is_text ? 0.004
               : writer->is_noisy            ? 0.005
                                             : 0.007);
    put_number(writer, "scale_rate", writer->has_numbers ? 12 : 5);
}

/* Each member of an ensemble validates on few rows, since their errors of judgement average out. */
static double share_for_members(size_t row_count)
{
    return clamp(round(100.0 * VALIDATION_ROWS / (double)row_count), 4, 10) / 100;
}

double validation_share(const Program *program, const Dataset *data)
{
    const Settings *settings = &program->settings;
    bool is_sized = program->recipe && data->rule.kind == SPLIT_RANDOM &&
                    !setting_is_stated(settings, "validation");
    return is_sized ? share_for_members(data->table->row_count) : settings->validation;
}

static void put_training(RecipeWriter *writer)
{
    const Budget *budget = &writer->budget;
    size_t rows = writer->profile->example_count;
    int members = budget->members;
    put_number(writer, "rows", (double)rows);
    put_number(writer, "epochs", budget->epochs);
    put_number(writer, "more_epochs", 2 * budget->epochs);
    put_number(writer, "patience", budget->patience);
    put_number(writer, "batch", budget->batch);
    put_number(writer, "members", members);
    if (members > 2 && !writer->states_members)
        put_number(writer, "min_gain", budget->min_gain);
    if (!writer->forecasts)
        put_number(writer, "validation", share_for_members(rows));
    /* A text's scores are calibrated already, and on far more rows. */
    if (writer->has_softmax && !writer->profile->has_only_text)
        put_text(writer, "calibrate", "true");
}

static bool is_rich(Arena *arena, const Profile *profile, const BoundProgram *own)
{
    bool rich = has_pixels(profile);
    for (size_t i = 0; i < own->program.outputs.count; i++) {
        const Line *line = own->heads[i].line;
        const Column *target =
            &profile->table->columns[own->columns.fields[line->fields[0]].column];
        rich |= own->heads[i].type->has_labels && !line->formula &&
                count_distinct(arena, target, profile->rows) >= MANY_CLASSES;
    }
    return rich;
}

static bool states_members(const Program *program)
{
    for (size_t i = 0; i < program->overrides.sets.count; i++)
        if (strcmp(program->overrides.sets.items[i].name, "members") == 0)
            return true;
    return setting_is_stated(&program->settings, "ensemble");
}

const Source *recipe_for(Arena *arena, const Profile *profile, const BoundProgram *own)
{
    RecipeWriter writer = {arena,
                           profile,
                           budget_for(own->program.settings.effort, profile->example_count,
                                      is_rich(arena, profile, own)),
                           states_members(&own->program),
                           has_pixels(profile),
                           profile->rule.kind != SPLIT_RANDOM,
                           .values = {.arena = arena}};
    if (profile->has_only_text)
        writer.budget = budget_for_text(own->program.settings.effort, profile->table->row_count);
    put_outputs(&writer, own);
    if (writer.is_noisy)
        writer.budget = budget_for_noise(writer.budget);
    put_inputs(&writer);
    put_network(&writer);
    put_training(&writer);
    if (own->series)
        put_series(&writer.values, profile, own);
    else if (!profile->table->columns)
        put_series_outline(&writer.values);
    return source_new(arena, "the default recipe", template_fill(recipe_template, &writer.values));
}

const Source *recipe_outline(Arena *arena)
{
    Profile profile = {
        .table = &(Table){0}, .example_count = OUTLINE_ROWS, .rule.kind = SPLIT_RANDOM};
    return recipe_for(arena, &profile, &(BoundProgram){.program.settings.effort = EFFORT_NORMAL});
}
