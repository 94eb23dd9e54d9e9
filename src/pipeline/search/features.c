#include "pipeline/search/features.h"

#include <string.h>

#include "language/stages/shrink.h"
#include "runtime/counts.h"

bool line_is_users(const Model *full, size_t line)
{
    const Program *program = &full->bound->program;
    return program_has_span(program, program->inputs.items[line].span);
}

/* For each unit that the line gives, the position of its column; NULL if some unit has none. */
static const int *unit_columns(Arena *arena, const Line *line, const Signal *signal)
{
    int *columns = ARENA_ARRAY(arena, int, signal->width);
    size_t count = line->selectors.count, at = 0;
    for (int unit = 0; unit < signal->width; unit++) {
        if (line->formula || !signal->names || !signal->names[unit])
            return NULL;
        for (size_t tried = 0; strcmp(line->selectors.items[at].name, signal->names[unit]) != 0;
             at = (at + 1) % count)
            if (++tried == count)
                return NULL;
        columns[unit] = (int)at;
    }
    return columns;
}

/* How many items its list has, if each gives a unit for every column; else 0. */
static int item_count(const Line *line, const Signal *signal)
{
    const Value *list = stages_list(line->stages);
    size_t channels = line->formula ? 1 : line->selectors.count;
    return list && list->list.count * channels == (size_t)signal->width ? (int)list->list.count : 0;
}

static void add_features(Arena *arena, const Model *full, size_t index, bool *is_checked,
                         Features *features)
{
    const Line *line = &full->bound->program.inputs.items[index];
    const Signal *signal = &full->input_lines[index];
    const int *columns = unit_columns(arena, line, signal);
    Feature *parts = ARENA_ARRAY(arena, Feature, line->selectors.count);
    int most_levels = 0;
    for (int unit = 0; unit < signal->width; unit++) {
        Feature *part = &parts[columns ? columns[unit] : 0];
        part->units++;
        if (signal->kind == KIND_SLOT && signal->levels[unit].count > part->levels)
            part->levels = signal->levels[unit].count;
        most_levels = LARGER(most_levels, part->levels);
    }
    bool is_plain = stages_are_plain(line->stages);
    for (int i = 0; i < (int)line->selectors.count; i++) {
        if (parts[i].units == 0)
            continue;
        bool checks = is_plain && stages_reject_rows(line->stages) && !is_checked[line->fields[i]];
        is_checked[line->fields[i]] |= checks;
        LIST_PUSH(arena, *features,
                  (Feature){index, columns ? i : WHOLE_LINE, WHOLE_LINE, parts[i].units,
                            parts[i].levels, is_plain, checks, .scale = 1});
    }
    for (int item = 0, count = item_count(line, signal); item < count; item++)
        LIST_PUSH(arena, *features,
                  (Feature){index, WHOLE_LINE, item, signal->width / count, most_levels, is_plain,
                            .scale = 1});
}

Features features_of(Arena *arena, const Model *full)
{
    Features features = {0};
    bool *is_checked = ARENA_ARRAY(arena, bool, full->columns.count);
    const Lines *lines = &full->bound->program.inputs;
    for (size_t i = 0; i < lines->count; i++)
        if (!line_is_users(full, i))
            add_features(arena, full, i, is_checked, &features);
    return features;
}

/* The position in the full list of the kept item at `index`. */
static int original_item(const bool *has_item, int count, int index)
{
    for (int item = 0; has_item && item < count; item++)
        if (has_item[item] && index-- == 0)
            return item;
    return has_item ? 0 : index;
}

const ExamplePositions *feature_positions(Arena *arena, Features features, const Model *model,
                                          const LineOrigin *origins)
{
    ExamplePositions *positions = ARENA_ARRAY(arena, ExamplePositions, features.count);
    const Lines *lines = &model->bound->program.inputs;
    int first = 0;
    for (size_t i = 0; i < lines->count; first += model->input_lines[i++].width) {
        const Signal *signal = &model->input_lines[i];
        LineOrigin origin = origins ? origins[i] : (LineOrigin){.line = i};
        const int *columns = unit_columns(arena, &lines->items[i], signal);
        int items = item_count(&lines->items[i], signal), all_items = 0;
        for (size_t k = 0; k < features.count; k++)
            all_items += features.items[k].line == origin.line && features.items[k].item >= 0;
        for (int unit = 0; unit < signal->width; unit++) {
            int column = !columns         ? WHOLE_LINE
                         : origin.columns ? origin.columns[columns[unit]]
                                          : columns[unit];
            int item =
                items ? original_item(origin.has_item, all_items, unit / (signal->width / items))
                      : WHOLE_LINE;
            for (size_t k = 0; k < features.count; k++) {
                const Feature *it = &features.items[k];
                if (it->line == origin.line &&
                    (it->item >= 0 ? it->item == item
                                   : it->column == column || it->column == WHOLE_LINE))
                    LIST_PUSH(arena, positions[k], first + unit);
            }
        }
    }
    return positions;
}
