#include "pipeline/search/student.h"

#include <math.h>

#include "language/stages/series.h"
#include "language/stages/shrink.h"
#include "pipeline/device/learning.h"
#include "runtime/counts.h"

/* Beside its weights: a unit's bias and shift, and the constants that make an input. */
enum { BYTES_FOR_UNIT = 4, BYTES_FOR_INPUT = 16, BYTES_FOR_ENTRY = 2 };

/* A unit takes at most a float of RAM in each of two layers.  A layer that goes on learning has a
 * second copy in flash to start from, and one in RAM beside Adam's two sums. */
LayerBytes layers_bytes(const Model *full, const Architecture *shape, int inputs)
{
    LearnScope scope = stated_learn_scope(full);
    LayerBytes bytes = {.ram =
                            fmax(2, weight_bytes(full)) * shape->width * SMALLER(shape->depth, 2)};
    for (int layer = 0; layer <= shape->depth; layer++) {
        bool is_last = layer == shape->depth;
        bool learns = scope == LEARN_ALL || (scope == LEARN_OUTPUT && is_last);
        int units = is_last ? full->network_output_width : shape->width;
        double own = units * (inputs * weight_bytes(full) + BYTES_FOR_UNIT);
        bytes.flash += learns ? 2 * own : own;
        bytes.largest = fmax(bytes.largest, own);
        bytes.ram += learns ? 3 * own : 0;
        inputs = units;
    }
    return bytes;
}

/* Integer code finds each of a few scattered numbers with four knots of a curve, for every unit. */
enum { BYTES_FOR_SCATTERED_ENTRY = 32 };

static bool has_costly_levels(const Model *full, const Feature *feature)
{
    const Line *line = &full->bound->program.inputs.items[feature->line];
    const Field *field = &full->columns.fields[line->fields[LARGER(feature->column, 0)]];
    return model_settings(full)->device.arithmetic == ARITHMETIC_INTEGER && feature->levels > 0 &&
           field->kind != KIND_CATEGORY &&
           (field->has_time || field->maximum - field->minimum > 4.0 * feature->levels);
}

static Shrinkage shrinkage_for(Arena *arena, const Model *full, const Architecture *shape,
                               const Feature *feature)
{
    const Program *program = &full->bound->program;
    Shrinkage how = {shape->scale * feature->scale, .levels = feature->levels};
    if (has_costly_levels(full, feature))
        how.scale /= 4;
    if (feature->levels > 0)
        how.embedding =
            program_stages(arena, program, "embed(6, min_rows = 5, sd = 0.5, rate_factor = 2)",
                           IN_INPUTS, program->inputs.items[feature->line].span)
                .items[0];
    return how;
}

double feature_bytes(Arena *arena, const Model *full, const Architecture *shape,
                     const Feature *feature)
{
    Bulk bulk = stages_bulk(full->bound->program.inputs.items[feature->line].stages,
                            shrinkage_for(arena, full, shape, feature));
    int fan_out = shape->depth > 0 ? shape->width : full->network_output_width;
    double entry = has_costly_levels(full, feature) ? BYTES_FOR_SCATTERED_ENTRY
                                                    : fmax(BYTES_FOR_ENTRY, weight_bytes(full));
    return feature->units *
           (bulk.units * (fan_out * weight_bytes(full) + BYTES_FOR_INPUT) + bulk.entries * entry);
}

typedef struct {
    Arena *arena;
    const Model *full;
    const Architecture *shape;
    Lines lines;
    LIST(LineOrigin) origins;
} LineCutter;

/* A line that reads earlier rows keeps them in RAM, so two in its place would take twice as much.
 */
static bool stays_whole(const Line *line)
{
    bool mixes = false;
    for (size_t i = 0; i < line->stages.count; i++)
        mixes |= call_has(line->stages.items[i], TRAIT_MIXES) &&
                 !call_has(line->stages.items[i], TRAIT_KEEPS_ORDER);
    return mixes || line_recalls(line);
}

/* The line with those of the columns whose stages are the first one's, which are then struck off.
 */
static void add_line(LineCutter *it, LineOrigin origin, Pipeline *stages, size_t first)
{
    const Line *whole = &it->full->bound->program.inputs.items[origin.line];
    Line line = *whole;
    line.stages = stages[first];
    line.selectors = (Selectors){0};
    int *fields = ARENA_ARRAY(it->arena, int, whole->selectors.count);
    int *columns = ARENA_ARRAY(it->arena, int, whole->selectors.count);
    for (size_t i = first; i < whole->selectors.count; i++) {
        if (!stages[i].items || !pipelines_equal(&stages[i], &line.stages))
            continue;
        fields[line.selectors.count] = whole->fields[i];
        columns[line.selectors.count] = (int)i;
        LIST_PUSH(it->arena, line.selectors, whole->selectors.items[i]);
        stages[i].items = NULL;
    }
    line.fields = fields;
    origin.columns = columns;
    LIST_PUSH(it->arena, it->lines, line);
    LIST_PUSH(it->arena, it->origins, origin);
}

static void cut_line(LineCutter *it, size_t index)
{
    const Line *line = &it->full->bound->program.inputs.items[index];
    const Feature *kept = it->shape->features.items, *end = kept + it->shape->count;
    const Value *list = stages_list(line->stages);
    bool *has_item = NULL;
    for (const Feature *feature = kept; feature < kept + it->shape->features.count; feature++) {
        if (feature->line != index || feature->item == WHOLE_LINE)
            continue;
        has_item = has_item ? has_item : ARENA_ARRAY(it->arena, bool, list->list.count);
        has_item[feature->item] = feature < end;
    }

    Pipeline *stages = ARENA_ARRAY(it->arena, Pipeline, line->selectors.count), shrunk = {0};
    for (const Feature *feature = kept; feature < end; feature++) {
        if (feature->line != index || feature->item != WHOLE_LINE)
            continue;
        if (!shrunk.items || !stays_whole(line)) {
            Shrinkage how = shrinkage_for(it->arena, it->full, it->shape, feature);
            how.has_item = has_item;
            shrunk = stages_shrunk(it->arena, line->stages, how);
        }
        for (int i = 0; i < (int)line->selectors.count; i++)
            if (feature->column == i || feature->column == WHOLE_LINE)
                stages[i] = shrunk;
    }
    for (size_t i = 0; i < line->selectors.count; i++)
        if (stages[i].items)
            add_line(it, (LineOrigin){index, .has_item = has_item}, stages, i);
}

/* The teacher's probabilities are calibrated already, and its answers are too many to overfit. */
static void set_network(Arena *arena, const Architecture *shape, StudentTraining training,
                        Program *program)
{
    static const char *const settings[] = {"optimizer", "epochs",    "patience", "batch",
                                           "ensemble",  "min_gain",  "average",  "calibrate",
                                           "ridge",     "min_epochs"};
    Text text = {.arena = arena};
    text_add(&text, "outputs { y }\nnetwork {\n");
    if (training.dropout > 0)
        text_addf(&text, "dropout(%d / 100)\n", (int)lround(100 * training.dropout));
    for (int layer = 0; layer < shape->depth; layer++)
        text_addf(&text, "dense(%d) | relu\n", shape->width);
    text_addf(&text,
              "output\n}\ntrain { optimizer = adamw(cosine(0.012), 0.01, betas = [0.9, 0.99])\n"
              "epochs = %d; batch = %d; patience = none }",
              training.epochs, training.batch);
    const Program *small =
        program_resolve(arena, source_new(arena, program->recipe->name, text_string(&text)), NULL,
                        NULL, diagnostics_new(arena));
    program->network = small->network;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        program->settings = settings_with(arena, &program->settings, settings[i],
                                          *setting_value(&small->settings, settings[i]));
}

Student student_of(Arena *arena, const Model *full, const Architecture *shape,
                   StudentTraining training)
{
    Program program = full->bound->program;
    LineCutter cutter = {arena, full, .shape = shape};
    for (size_t i = 0; i < program.inputs.count; i++) {
        if (line_is_users(full, i)) {
            LIST_PUSH(arena, cutter.lines, program.inputs.items[i]);
            LIST_PUSH(arena, cutter.origins, (LineOrigin){.line = i});
        } else if (shape->count > 0) {
            cut_line(&cutter, i);
        }
    }
    if (cutter.lines.count == 0)
        return (Student){0};
    program.inputs = cutter.lines;
    set_network(arena, shape, training, &program);
    return (Student){bound_with_program(arena, full->bound, &program), cutter.origins.items};
}
