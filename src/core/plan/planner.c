/* Kernels are built last to first, so that by a group's turn it is known which of its values the
 * later ones load, and in which layouts. */
#include "core/plan/planner.h"

#include <assert.h>

#include "core/graph/layout.h"
#include "core/graph/verify.h"
#include "core/plan/encode.h"
#include "core/plan/expand.h"
#include "core/plan/kernel.h"
#include "core/plan/pairing.h"
#include "core/plan/schedule.h"
#include "core/plan/verify.h"

typedef LIST(Assignment) Assignments;

typedef struct {
    Arena *arena;
    Storage storage;
    KernelBuilder builder;
    Assignments *assignments; /* for each group */
    bool *read_later;         /* for each buffer: by a kernel that is already built */
    LIST(Kernel *) backwards;
    LIST(Kernel *) copies; /* to run after all the others */
} Planner;

/* Vectors run over the rows, unless a quarter of their lanes would be idle. */
static int row_inner_axis(PlanOptions options)
{
    return 4 * options.capacity > 3 * round_up(options.capacity, PLAN_LANES);
}

static PlanPort *place_ports(Planner *planner, const Port *ports, size_t count)
{
    PlanPort *placed = ARENA_ARRAY(planner->arena, PlanPort, count);
    for (size_t i = 0; i < count; i++) {
        Node *node = ports[i].node;
        Placement place = storage_place(&planner->storage, node, ports[i].order == ORDER_BY_UNIT);
        Tensor view = {.type = node->type,
                       .extent = {node->extent[0], planner->storage.options.capacity}};
        for (int axis = 0; axis < 2; axis++)
            view.stride[axis] = place.stride[axis] ? place.stride[axis] : 1;
        placed[i] = (PlanPort){place.buffer, place.offset, view};
    }
    return placed;
}

static void add_transpositions(Planner *planner, NodeList nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        int flipped = planner->storage.of_node[nodes.items[i]->id].flipped;
        if (flipped != NO_BUFFER && !planner->storage.buffers.items[flipped].tensor.data)
            LIST_PUSH(planner->arena, planner->backwards,
                      kernel_transposing(&planner->builder, nodes.items[i]));
    }
}

static Node *target_of(const Planner *planner, Assignment assignment)
{
    return graph_tensor(planner->storage.graph, assignment.tensor);
}

static bool is_in_use(const Planner *planner, const Node *node)
{
    return planner->storage.of_node[node->id].buffer != NO_BUFFER;
}

/* Leaves the value in a buffer of its own, to be copied once nothing reads the old one. */
static void assign_later(Planner *planner, Assignment assignment)
{
    KernelBuilder copier = planner->builder;
    int inner = layout_inner_axis(assignment.tensor->extent);
    kernel_start(&copier, NO_GROUP, assignment.value, inner);
    int value = kernel_load(&copier, storage_place(&planner->storage, assignment.value, inner));
    kernel_store(&copier, value,
                 storage_place(&planner->storage, target_of(planner, assignment), inner));
    LIST_PUSH(planner->arena, planner->copies, kernel_finish(&copier));
}

static void store_assignments(Planner *planner, Assignments assignments)
{
    KernelBuilder *builder = &planner->builder;
    for (size_t i = 0; i < assignments.count; i++) {
        Assignment assignment = assignments.items[i];
        Placement place =
            storage_place(&planner->storage, target_of(planner, assignment), ANY_AXIS);
        if (planner->read_later[place.buffer] || kernel_reads_around(builder, place))
            assign_later(planner, assignment);
        else
            kernel_store(builder, kernel_value(builder, assignment.value), place);
    }
}

static void build_concat_part(Planner *planner, const FusionGroup *group)
{
    Placement place = storage_place(&planner->storage, group->concat, ANY_AXIS);
    place.offset += (size_t)group->start * place.stride[0];
    kernel_store(&planner->builder, kernel_value(&planner->builder, group->first), place);
}

static void build_body(Planner *planner, int index)
{
    KernelBuilder *builder = &planner->builder;
    const NodeList *stored = &planner->storage.of_group[index];
    Assignments assignments = planner->assignments[index];
    for (size_t i = 0; i < stored->count; i++)
        kernel_value(builder, stored->items[i]);
    for (size_t i = 0; i < assignments.count; i++)
        kernel_value(builder, assignments.items[i].value);

    store_assignments(planner, assignments);
    for (size_t i = 0; i < stored->count; i++)
        kernel_store(builder, kernel_value(builder, stored->items[i]),
                     storage_place(&planner->storage, stored->items[i], ANY_AXIS));
}

static void build_group(Planner *planner, int index)
{
    const FusionGroup *group = &planner->storage.fusion->groups.items[index];
    NodeList stored = planner->storage.of_group[index];
    if (group->concat ? !is_in_use(planner, group->concat)
                      : stored.count + planner->assignments[index].count == 0)
        return;

    add_transpositions(planner, stored);
    kernel_start(&planner->builder, index, group->first, group->inner);
    if (group->concat)
        build_concat_part(planner, group);
    else if (group->first->kind != NODE_SCATTER)
        build_body(planner, index);

    Kernel *kernel = kernel_finish(&planner->builder);
    for (int k = 0; k < kernel->operand_count; k++)
        if (kernel->operands[k].buffer != NO_BUFFER && !kernel->operands[k].is_written)
            planner->read_later[kernel->operands[k].buffer] = true;
    LIST_PUSH(planner->arena, planner->backwards, kernel);
}

static void collect_kernels(const Planner *planner, Plan *plan)
{
    plan->kernels =
        ARENA_ARRAY(planner->arena, Kernel, planner->backwards.count + planner->copies.count);
    for (size_t i = planner->backwards.count; i-- > 0;)
        plan->kernels[plan->kernel_count++] = *planner->backwards.items[i];
    for (size_t i = 0; i < planner->copies.count; i++)
        plan->kernels[plan->kernel_count++] = *planner->copies.items[i];
    plan->buffers = planner->storage.buffers.items;
    plan->buffer_count = (int)planner->storage.buffers.count;
}

Plan *plan_graph(Graph *graph, PlanOptions options)
{
    assert(options.capacity >= 1 && (graph->rows == ROWS || options.capacity == 1));
    graph_verify(graph, "building");
    Arena *arena = graph->arena;
    Fusion fusion = fuse(graph, row_inner_axis(options));
    Planner planner = {.arena = arena,
                       .storage = storage_new(graph, &fusion, options),
                       .assignments = ARENA_ARRAY(arena, Assignments, fusion.groups.count),
                       .read_later = ARENA_ARRAY(arena, bool, 2 * graph->nodes.count)};
    planner.builder = kernel_builder_new(&planner.storage);
    for (size_t i = 0; i < graph->assignments.count; i++) {
        Assignment assignment = graph->assignments.items[i];
        LIST_PUSH(arena, planner.assignments[fusion.home[assignment.value->id]], assignment);
    }

    Plan *plan = ARENA_NEW(arena, Plan);
    plan->capacity = options.capacity;
    plan->input_count = (int)graph->inputs.count;
    plan->output_count = (int)graph->outputs.count;
    plan->inputs = place_ports(&planner, graph->inputs.items, graph->inputs.count);
    plan->outputs = place_ports(&planner, graph->outputs.items, graph->outputs.count);
    for (size_t i = fusion.groups.count; i-- > 0;)
        build_group(&planner, (int)i);
    add_transpositions(&planner, planner.storage.sources);
    collect_kernels(&planner, plan);

    if (options.bfloat16)
        pair_products(arena, plan);
    if (options.portable)
        plan->row_block = options.capacity;
    else
        schedule_kernels(arena, plan, options.threads);
    schedule_scratch(arena, plan, options);
    if (!options.portable) {
        encode_kernels(arena, plan, graph->assignments.count > 0);
        expand_kernels(arena, plan);
    }
    plan_verify(arena, plan, options, "planning");
    return plan;
}
