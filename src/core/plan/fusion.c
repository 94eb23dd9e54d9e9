/* Every sum starts a kernel, and a map joins the kernel that makes the last of its operands, if it
 * has that kernel's shape.  So a bias, an activation and its slope follow the forward product, and
 * the optimiser follows the product that makes its gradient. */
#include "core/plan/fusion.h"

#include "core/graph/layout.h"

/* When a value becomes available: within a group, or only once that group has finished. */
typedef struct {
    int group;
    bool after;
} Availability;

typedef struct {
    Arena *arena;
    Fusion fusion;
    int row_inner;
    Availability *ready;
    Node **stack;
} Fuser;

/* Whether `node` reads its operand from memory, rather than element for element. */
static bool reads_memory(const Node *node, int k)
{
    if (node->kind == NODE_LOOKUP)
        return k == 0;
    return node->kind == NODE_CAST || (!node_is_elementwise(node) && node->kind != NODE_CONCAT);
}

static void mark_stored(const Graph *graph, const bool *live, bool *stored)
{
    for (size_t i = 0; i < graph->outputs.count; i++)
        stored[graph->outputs.items[i].node->id] = true;
    for (size_t i = 0; i < graph->assignments.count; i++)
        stored[graph->assignments.items[i].value->id] = true;

    for (size_t i = graph->nodes.count; i-- > 0;) {
        const Node *node = graph->nodes.items[i];
        for (int k = 0; k < node->arg_count && live[i]; k++) {
            const Node *arg = node->args[k];
            bool repeated = node_is_elementwise(node) && !node_has_shape(arg, node->extent);
            bool costly = arg->kind == NODE_MAP && !op_is_cheap(arg->op);
            stored[arg->id] |= reads_memory(node, k) || (repeated && costly);
        }
    }
}

static int inner_axis(const Fuser *fuser, const Node *node)
{
    return node->extent[1] == ROWS ? fuser->row_inner : layout_inner_axis(node->extent);
}

static int add_group(Fuser *fuser, FusionGroup group)
{
    LIST_PUSH(fuser->arena, fuser->fusion.groups, group);
    return (int)fuser->fusion.groups.count - 1;
}

static void set_home(Fuser *fuser, const Node *node, int group, bool after)
{
    fuser->fusion.home[node->id] = group;
    fuser->ready[node->id] = (Availability){group, after};
}

/* The newest kernel, if it has maps of this one's shape and comes after its operands; or else a new
 * one. */
static int group_for_map(Fuser *fuser, Node *map)
{
    int newest = (int)fuser->fusion.groups.count - 1;
    const FusionGroup *group = newest < 0 ? NULL : &fuser->fusion.groups.items[newest];
    if (fuser->ready[map->id].group < newest && !group->concat &&
        node_is_elementwise(group->first) && group->first->type == map->type &&
        node_has_shape(map, group->first->extent))
        return newest;
    return add_group(fuser, (FusionGroup){.first = map, .inner = inner_axis(fuser, map)});
}

/* A map's kernel also becomes the home of the homeless maps that lead to it. */
static void start_map_group(Fuser *fuser, Node *root)
{
    int group = group_for_map(fuser, root);
    set_home(fuser, root, group, false);
    size_t count = 0;
    fuser->stack[count++] = root;
    while (count > 0) {
        const Node *node = fuser->stack[--count];
        for (int k = 0; k < node->arg_count; k++) {
            Node *arg = node->args[k];
            if (node_is_elementwise(arg) && fuser->fusion.home[arg->id] == NO_GROUP &&
                node_has_shape(arg, root->extent)) {
                set_home(fuser, arg, group, false);
                fuser->stack[count++] = arg;
            }
        }
    }
}

static Availability operands_ready(const Fuser *fuser, const Node *node)
{
    Availability last = {NO_GROUP, true};
    for (int k = 0; k < node->arg_count; k++) {
        Availability ready = fuser->ready[node->args[k]->id];
        ready.after |= reads_memory(node, k);
        if (ready.group > last.group || (ready.group == last.group && ready.after))
            last = ready;
    }
    return last;
}

static void place_map(Fuser *fuser, Node *node)
{
    Availability ready = operands_ready(fuser, node);
    fuser->ready[node->id] = ready;
    const FusionGroup *last = ready.after ? NULL : &fuser->fusion.groups.items[ready.group];
    if (last && node_has_shape(node, last->first->extent) && last->inner == inner_axis(fuser, node))
        set_home(fuser, node, ready.group, false);
    else if (fuser->fusion.stored[node->id])
        start_map_group(fuser, node);
}

static void place_concat(Fuser *fuser, Node *node)
{
    for (int k = 0, start = 0; k < node->arg_count; start += node->args[k++]->extent[0]) {
        FusionGroup part = {node->args[k], node, start, inner_axis(fuser, node)};
        set_home(fuser, node, add_group(fuser, part), true);
    }
}

static void place(Fuser *fuser, Node *node)
{
    if (node_is_elementwise(node)) {
        place_map(fuser, node);
    } else if (node->kind == NODE_CONCAT) {
        place_concat(fuser, node);
    } else if (node_is_sum(node)) {
        /* Sparse sums move whole vectors of units, wherever an index points. */
        bool sparse = node->kind == NODE_GATHER || node->kind == NODE_SCATTER;
        FusionGroup group = {.first = node, .inner = sparse ? 0 : inner_axis(fuser, node)};
        set_home(fuser, node, add_group(fuser, group), node->kind == NODE_SCATTER);
    } else {
        fuser->ready[node->id] = operands_ready(fuser, node);
    }
}

Fusion fuse(Graph *graph, int row_inner)
{
    Arena *arena = graph->arena;
    size_t count = graph->nodes.count;
    Fuser fuser = {.arena = arena,
                   .fusion = {.home = ARENA_ARRAY(arena, int, count),
                              .stored = ARENA_ARRAY(arena, bool, count)},
                   .row_inner = row_inner,
                   .ready = ARENA_ARRAY(arena, Availability, count),
                   .stack = ARENA_ARRAY(arena, Node *, count)};
    const bool *live = graph_live_nodes(arena, graph);
    mark_stored(graph, live, fuser.fusion.stored);
    for (size_t i = 0; i < count; i++) {
        fuser.fusion.home[i] = NO_GROUP;
        if (live[i])
            place(&fuser, graph->nodes.items[i]);
    }
    return fuser.fusion;
}
