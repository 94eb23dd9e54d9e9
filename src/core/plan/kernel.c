#include "core/plan/kernel.h"

#include <string.h>

/* Computing this many cheap maps again beats storing their result and loading it. */
enum { RECOMPUTE_BUDGET = 3 };

/* Large odd steps scatter the sites, units and rows of random sources over the counter's range. */
static const uint32_t random_site_step = 0x9e3779b1U;
static const uint32_t random_steps[2] = {0x85ebca77U, 0x27d4eb2fU};

KernelBuilder kernel_builder_new(Storage *storage)
{
    Graph *graph = storage->graph;
    return (KernelBuilder){.storage = storage,
                           .values = ARENA_ARRAY(graph->arena, NodeValue, graph->nodes.count),
                           .stack = ARENA_ARRAY(graph->arena, Node *, graph->nodes.count)};
}

static Operand operand_at(const KernelBuilder *builder, Placement place)
{
    const Storage *storage = builder->storage;
    bool random = place.buffer == NO_BUFFER;
    return (Operand){.buffer = place.buffer,
                     .type = random ? TYPE_F32 : storage->buffers.items[place.buffer].tensor.type,
                     .offset = place.offset,
                     .stride = {place.stride[!builder->inner], place.stride[builder->inner]}};
}

static int add_operand(KernelBuilder *builder, Operand operand)
{
    LIST_PUSH(builder->code.arena, builder->operands, operand);
    return (int)builder->operands.count - 1;
}

/* An operand whose axis `deep` the depth, or an index, runs along. */
static Operand deep_operand(const KernelBuilder *builder, Placement place, int deep, int entries)
{
    size_t stride = place.stride[deep];
    place.stride[deep] = 0;
    Operand operand = operand_at(builder, place);
    operand.stride[AXIS_DEPTH] = stride;
    operand.entries = entries;
    return operand;
}

/* The axis that a node must be contiguous along for this kernel's vectors. */
static int vector_axis(const KernelBuilder *builder)
{
    return builder->kernel->extent[AXIS_INNER] == 1 ? ANY_AXIS : builder->inner;
}

static void set_extent(KernelBuilder *builder, Axis axis, const Node *node, int node_axis)
{
    builder->kernel->extent[axis] = storage_extent(builder->storage, node, node_axis);
    if (node->extent[node_axis] == ROWS)
        builder->kernel->rows_axis = axis;
}

static void add_reduction_operand(KernelBuilder *builder, Node *node, int contiguous, int deep)
{
    Placement place = storage_place(builder->storage, node, contiguous);
    int entries = storage_extent(builder->storage, node, deep);
    add_operand(builder, deep_operand(builder, place, deep, entries));
}

/* Indices and factors have one line for each of a row's non-zeros. */
static void add_sparse_operands(KernelBuilder *builder, Node *sum)
{
    bool scatters = sum->kind == NODE_SCATTER;
    for (int k = 2; k >= 1; k--) {
        Node *node = sum->args[k];
        Placement place = storage_place(builder->storage, node, ANY_AXIS);
        Operand operand = operand_at(builder, place);
        operand.stride[AXIS_OUTER] = place.stride[!scatters];
        operand.stride[AXIS_INNER] = 0;
        operand.stride[AXIS_DEPTH] = place.stride[scatters];
        add_operand(builder, operand);
    }
    set_extent(builder, AXIS_DEPTH, sum->args[1], scatters);
    set_extent(builder, AXIS_OUTER, sum->args[1], !scatters);
    if (scatters) {
        add_reduction_operand(builder, sum, ANY_AXIS, 1);
        builder->operands.items[OPERAND_TARGET].is_written = true;
    }
}

static void add_reduction(KernelBuilder *builder, Node *sum)
{
    Kernel *kernel = builder->kernel;
    int inner = builder->inner;
    if (sum->kind == NODE_MATMUL) {
        kernel->kind = KERNEL_PRODUCT;
        add_reduction_operand(builder, sum->args[inner], vector_axis(builder), !inner);
        add_reduction_operand(builder, sum->args[!inner], ANY_AXIS, inner);
        set_extent(builder, AXIS_DEPTH, sum->args[0], 1);
    } else if (sum->kind == NODE_SUM || sum->kind == NODE_MAX) {
        kernel->kind = sum->kind == NODE_SUM ? KERNEL_SUM : KERNEL_MAX;
        add_reduction_operand(builder, sum->args[0], vector_axis(builder), sum->index);
        set_extent(builder, AXIS_DEPTH, sum->args[0], sum->index);
    } else {
        kernel->kind = sum->kind == NODE_GATHER ? KERNEL_GATHER : KERNEL_SCATTER;
        add_reduction_operand(builder, sum->args[0], vector_axis(builder), 1);
        add_sparse_operands(builder, sum);
    }
    if (kernel->kind != KERNEL_SCATTER) {
        int value = code_add(&builder->code, (Instruction){.kind = DO_REDUCTION});
        builder->values[sum->id] = (NodeValue){kernel, value};
    }
}

void kernel_start(KernelBuilder *builder, int group, const Node *shape, int inner)
{
    Arena *arena = builder->storage->graph->arena;
    *builder = (KernelBuilder){.storage = builder->storage,
                               .values = builder->values,
                               .stack = builder->stack,
                               .kernel = ARENA_NEW(arena, Kernel),
                               .group = group,
                               .inner = inner,
                               .code = {.arena = arena}};
    *builder->kernel =
        (Kernel){.type = shape->type, .rows_axis = AXIS_NONE, .extent[AXIS_DEPTH] = 1};
    set_extent(builder, AXIS_OUTER, shape, !inner);
    set_extent(builder, AXIS_INNER, shape, inner);
    if (group == NO_GROUP)
        return;
    const FusionGroup *own = &builder->storage->fusion->groups.items[group];
    if (node_is_sum(own->first) && !own->concat)
        add_reduction(builder, own->first);
}

/* What is left of `budget` after computing a node from values that are in memory anyway. */
static int recompute(const Fusion *fusion, const Node *node, int budget)
{
    if (fusion->stored[node->id] || (!node_is_elementwise(node) && !node_is_sum(node)))
        return budget;
    if (node->kind != NODE_MAP || !op_is_cheap(node->op))
        return -1;
    budget--;
    for (int k = 0; k < node->arg_count && budget >= 0; k++)
        budget = recompute(fusion, node->args[k], budget);
    return budget;
}

static bool is_computed_here(const KernelBuilder *builder, const Node *node)
{
    const Fusion *fusion = builder->storage->fusion;
    int home = fusion->home[node->id];
    if (!node_is_elementwise(node))
        return false;
    if (home == NO_GROUP || home >= builder->group)
        return true;
    return !fusion->stored[node->id] && recompute(fusion, node, RECOMPUTE_BUDGET) >= 0;
}

static int add_access(KernelBuilder *builder, InstructionKind kind, Operand operand, int argument)
{
    Instruction instruction = {.kind = kind, .args = {argument}};
    operand.is_written = kind == DO_STORE;
    instruction.operand = add_operand(builder, operand);
    return code_add(&builder->code, instruction);
}

int kernel_load(KernelBuilder *builder, Placement place)
{
    return add_access(builder, DO_LOAD, operand_at(builder, place), 0);
}

static int load(KernelBuilder *builder, Node *node)
{
    return kernel_load(builder, storage_place(builder->storage, node, vector_axis(builder)));
}

static int draw(KernelBuilder *builder, const Node *node)
{
    Placement source = {NO_BUFFER, (uint32_t)(random_site_step * (uint32_t)node->index), {0}};
    for (int axis = 0; axis < 2; axis++)
        source.stride[axis] = node->extent[axis] == 1 ? 0 : random_steps[axis];
    return add_access(builder, DO_RANDOM, operand_at(builder, source), 0);
}

static int look_up(KernelBuilder *builder, Node *table, int index)
{
    Placement place =
        storage_place(builder->storage, table, vector_axis(builder) == 1 ? 1 : ANY_AXIS);
    return add_access(builder, DO_LOOKUP, deep_operand(builder, place, 0, table->extent[0]), index);
}

/* The first of a computed node's operands that is a value rather than read from memory. */
static int first_value_operand(const Node *node)
{
    return node->kind == NODE_CAST || node->kind == NODE_LOOKUP;
}

/* Needs: its operands' values. */
static int compute(KernelBuilder *builder, const Node *node)
{
    int args[3] = {0};
    for (int k = first_value_operand(node); k < node->arg_count; k++)
        args[k] = builder->values[node->args[k]->id].value;
    if (node->kind == NODE_RANDOM)
        return draw(builder, node);
    if (node->kind == NODE_CAST)
        return load(builder, node->args[0]);
    if (node->kind == NODE_LOOKUP)
        return look_up(builder, node->args[0], args[1]);
    if (node->kind != NODE_MAP)
        return args[0];
    return code_map(&builder->code, node->op, args[0], args[1], args[2]);
}

static Node *missing_operand(const KernelBuilder *builder, const Node *node)
{
    for (int k = first_value_operand(node); k < node->arg_count; k++)
        if (builder->values[node->args[k]->id].kernel != builder->kernel)
            return node->args[k];
    return NULL;
}

/* Depth first, with a stack of our own, since a chain of maps can be very long. */
int kernel_value(KernelBuilder *builder, Node *node)
{
    size_t count = 0;
    if (builder->values[node->id].kernel != builder->kernel)
        builder->stack[count++] = node;
    while (count > 0) {
        Node *top = builder->stack[count - 1];
        bool computed = is_computed_here(builder, top);
        Node *missing = computed ? missing_operand(builder, top) : NULL;
        if (missing) {
            builder->stack[count++] = missing;
            continue;
        }
        int value = top->kind == NODE_NUMBER ? code_number(&builder->code, top->number)
                    : computed               ? compute(builder, top)
                                             : load(builder, top);
        builder->values[top->id] = (NodeValue){builder->kernel, value};
        count--;
    }
    return builder->values[node->id].value;
}

bool kernel_reads_around(const KernelBuilder *builder, Placement place)
{
    Operand here = operand_at(builder, place);
    for (size_t i = 0; i < builder->operands.count; i++) {
        const Operand *read = &builder->operands.items[i];
        if (read->buffer == here.buffer &&
            (read->offset != here.offset ||
             memcmp(read->stride, here.stride, sizeof here.stride) != 0))
            return true;
    }
    return false;
}

void kernel_store(KernelBuilder *builder, int value, Placement place)
{
    add_access(builder, DO_STORE, operand_at(builder, place), value);
}

Kernel *kernel_finish(KernelBuilder *builder)
{
    Kernel *kernel = builder->kernel;
    kernel->operands = builder->operands.items;
    kernel->operand_count = (int)builder->operands.count;
    kernel->instructions = builder->code.instructions.items;
    kernel->instruction_count = (int)builder->code.instructions.count;
    return kernel;
}

Kernel *kernel_transposing(KernelBuilder *builder, const Node *node)
{
    NodeBuffers buffers = builder->storage->of_node[node->id];
    Placement copy = storage_buffer_place(builder->storage, buffers.flipped);
    kernel_start(builder, NO_GROUP, node, copy.stride[1] == 1);
    builder->kernel->kind = KERNEL_TRANSPOSE;
    add_operand(builder,
                operand_at(builder, storage_buffer_place(builder->storage, buffers.buffer)));
    add_operand(builder, operand_at(builder, copy));
    builder->operands.items[OPERAND_COPY].is_written = true;
    return kernel_finish(builder);
}
