#include "core/plan/storage.h"

#include <assert.h>

#include "core/graph/layout.h"

Storage storage_new(Graph *graph, const Fusion *fusion, PlanOptions options)
{
    Storage storage = {.graph = graph,
                       .fusion = fusion,
                       .options = options,
                       .of_node = ARENA_ARRAY(graph->arena, NodeBuffers, graph->nodes.count),
                       .of_group = ARENA_ARRAY(graph->arena, NodeList, fusion->groups.count)};
    for (size_t i = 0; i < graph->nodes.count; i++)
        storage.of_node[i] = (NodeBuffers){NO_BUFFER, NO_BUFFER};
    return storage;
}

int storage_extent(const Storage *storage, const Node *node, int axis)
{
    return node->extent[axis] == ROWS ? storage->options.capacity : node->extent[axis];
}

static int add_buffer(Storage *storage, PlanBuffer buffer)
{
    LIST_PUSH(storage->graph->arena, storage->buffers, buffer);
    return (int)storage->buffers.count - 1;
}

static PlanBuffer lay_out(const Storage *storage, const Node *node, int inner)
{
    int extent[2] = {storage_extent(storage, node, 0), storage_extent(storage, node, 1)};
    if (!storage->options.portable) {
        /* Each part of a concatenation writes whole vectors, which the next part overwrites. */
        int slack = node->kind == NODE_CONCAT && inner == 0 ? PLAN_LANES : 0;
        return layout_padded(node->type, extent, inner, slack);
    }
    PlanBuffer buffer = layout_compact(node->type, extent, inner);
    if (node->kind == NODE_TENSOR) {
        buffer.tensor.name = node->tensor->name;
        buffer.tensor.data = arena_alloc(storage->graph->arena, buffer.size, 1);
        tensor_copy(&buffer.tensor, node->tensor);
    }
    return buffer;
}

static int first_buffer(Storage *storage, Node *node)
{
    Arena *arena = storage->graph->arena;
    int home = storage->fusion->home[node->id];
    if (home != NO_GROUP) {
        LIST_PUSH(arena, storage->of_group[home], node);
        return add_buffer(storage,
                          lay_out(storage, node, storage->fusion->groups.items[home].inner));
    }

    LIST_PUSH(arena, storage->sources, node);
    if (node->kind == NODE_INPUT) {
        Order order = storage->graph->inputs.items[node->index].order;
        return add_buffer(storage, lay_out(storage, node, order == ORDER_BY_UNIT));
    }
    assert(node->kind == NODE_TENSOR);
    PlanBuffer buffer = lay_out(storage, node, layout_inner_axis(node->extent));
    if (!storage->options.portable)
        buffer.tensor = *node->tensor;
    return add_buffer(storage, buffer);
}

Placement storage_buffer_place(const Storage *storage, int buffer)
{
    const Tensor *tensor = &storage->buffers.items[buffer].tensor;
    Placement place = {.buffer = buffer};
    for (int axis = 0; axis < 2; axis++)
        place.stride[axis] = tensor->extent[axis] == 1 ? 0 : tensor->stride[axis];
    return place;
}

Placement storage_place(Storage *storage, Node *node, int axis)
{
    if (axis != ANY_AXIS && storage_extent(storage, node, axis) == 1)
        axis = ANY_AXIS;
    if (node->kind == NODE_TRANSPOSE) {
        Placement place = storage_place(storage, node->args[0], axis == ANY_AXIS ? axis : !axis);
        return (Placement){place.buffer, place.offset, {place.stride[1], place.stride[0]}};
    }
    if (node->kind == NODE_SLICE) {
        Placement place = storage_place(storage, node->args[0], axis);
        place.offset += (size_t)node->index * place.stride[0];
        place.stride[0] = node->extent[0] == 1 ? 0 : place.stride[0];
        return place;
    }

    NodeBuffers *own = &storage->of_node[node->id];
    if (own->buffer == NO_BUFFER)
        own->buffer = first_buffer(storage, node);
    Placement place = storage_buffer_place(storage, own->buffer);
    if (axis == ANY_AXIS || place.stride[axis] == 1 || node_is_state(node, storage->options.state))
        return place;
    if (own->flipped == NO_BUFFER)
        own->flipped = add_buffer(storage, lay_out(storage, node, axis));
    return storage_buffer_place(storage, own->flipped);
}
