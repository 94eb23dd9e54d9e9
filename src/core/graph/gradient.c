/* Reverse mode between the matrix operations, and forward mode through the maps that lie between
 * them.  Reverse mode there would multiply the slope of a branch not taken by 0, which is NaN
 * once that slope has overflowed. */
#include "core/graph/gradient.h"

#include <stdlib.h>

#include "core/graph/arithmetic.h"
#include "core/graph/tangent.h"
#include "core/graph/verify.h"

typedef struct {
    bool varies;     /* it depends on a variable */
    bool is_joint;   /* a variable, or the operand of something other than a map */
    Node *adjoint;   /* what has arrived so far, in the node's shape */
    Node *unreduced; /* more of it, in a shape that the node was broadcast to */
    Node *region;    /* the root of the last region that reached it */
    Node *tangent;
} Derivatives;

typedef struct {
    Derivatives *entries; /* for the nodes that were there at the start */
    Node **region;        /* room for all of them */
} Differentiation;

static void reduce_pending(Derivatives *entry, const Node *node)
{
    Node *term = entry->unreduced;
    if (!term)
        return;
    for (int axis = 0; axis < 2; axis++)
        if (node->extent[axis] == 1)
            term = node_sum(term, axis);
    entry->adjoint = node_accumulate(entry->adjoint, term);
    entry->unreduced = NULL;
}

/* Terms of one shape are added up before they are reduced, so a bias costs one sum. */
static void send(Differentiation *state, Node *node, Node *term)
{
    Derivatives *entry = &state->entries[node->id];
    if (!entry->varies)
        return;
    if (node_has_shape(term, node->extent)) {
        entry->adjoint = node_accumulate(entry->adjoint, term);
        return;
    }
    if (entry->unreduced && !node_has_shape(term, entry->unreduced->extent))
        reduce_pending(entry, node);
    entry->unreduced = node_accumulate(entry->unreduced, term);
}

static Node *in_shape_of(const Node *node, Node *value)
{
    return node_broadcast(value, node->type, node->extent[0], node->extent[1]);
}

/* A region is a map and the maps of the same shape that feed nothing but maps on the way to it. */
static bool is_inside(const Differentiation *state, const Node *root, const Node *node)
{
    return node == root || (node->kind == NODE_MAP && !state->entries[node->id].is_joint &&
                            node_has_shape(node, root->extent));
}

static int by_id(const void *a, const void *b)
{
    size_t first = (*(Node *const *)a)->id;
    size_t second = (*(Node *const *)b)->id;
    return (first > second) - (first < second);
}

/* The varying nodes inside the region and on its edge, operands first. */
static size_t collect_region(Differentiation *state, Node *root)
{
    size_t count = 0;
    state->region[count++] = root;
    for (size_t i = 0; i < count; i++) {
        const Node *node = state->region[i];
        for (int k = 0; k < node->arg_count && is_inside(state, root, node); k++) {
            Derivatives *entry = &state->entries[node->args[k]->id];
            if (entry->varies && entry->region != root) {
                entry->region = root;
                state->region[count++] = node->args[k];
            }
        }
    }
    qsort(state->region, count, sizeof(Node *), by_id);
    return count;
}

/* The slope of the region's root with respect to one node on its edge. */
static Node *region_slope(Differentiation *state, Node *root, size_t count, Node *edge)
{
    for (size_t i = 0; i < count; i++) {
        Node *node = state->region[i];
        Node *tangents[3] = {0};
        for (int k = 0; k < node->arg_count && is_inside(state, root, node); k++)
            tangents[k] = state->entries[node->args[k]->id].tangent;
        Node *own = node == edge ? node_number(node, 1) : NULL;
        bool moved = tangents[0] || tangents[1] || tangents[2];
        state->entries[node->id].tangent = moved ? map_tangent(node, tangents) : own;
    }
    return state->entries[root->id].tangent;
}

static void through_maps(Differentiation *state, Node *root, Node *adjoint)
{
    size_t count = collect_region(state, root);
    for (size_t i = 0; i < count; i++) {
        Node *edge = state->region[i];
        Node *slope = is_inside(state, root, edge) ? NULL : region_slope(state, root, count, edge);
        if (slope)
            send(state, edge, node_mul(adjoint, slope));
    }
}

static Node *zeros(const Node *like, int units)
{
    return node_broadcast(node_number(like, 0), like->type, units, like->extent[1]);
}

static Node *unslice(const Node *slice, Node *adjoint)
{
    int after = slice->args[0]->extent[0] - slice->index - slice->extent[0];
    Node *parts[3];
    size_t count = 0;
    if (slice->index > 0)
        parts[count++] = zeros(slice, slice->index);
    parts[count++] = adjoint;
    if (after > 0)
        parts[count++] = zeros(slice, after);
    return node_concat(parts, count);
}

static int count_users(const Node *node)
{
    const Graph *graph = node->graph;
    int count = 0;
    for (size_t i = node->id + 1; i < graph->nodes.count; i++)
        for (int k = 0; k < graph->nodes.items[i]->arg_count; k++)
            count += graph->nodes.items[i]->args[k] == node;
    return count;
}

/* An adjoint that is a product times some slopes, where nothing else needs that product. */
static bool is_lone_product(const Node *adjoint)
{
    for (; node_is_map(adjoint, OP_MUL); adjoint = adjoint->args[0])
        if (count_users(adjoint->args[0]) > 1 || !node_has_shape(adjoint->args[0], adjoint->extent))
            return false;
    return adjoint->kind == NODE_MATMUL;
}

/* Some units of such an adjoint, computed without the rest. */
static Node *narrowed(Node *adjoint, int first, int count)
{
    Node **args = adjoint->args;
    if (adjoint->kind == NODE_MATMUL)
        return node_matmul(node_slice(args[0], first, count), args[1]);
    Node *slope = args[1]->extent[0] == 1 ? args[1] : node_slice(args[1], first, count);
    return node_mul(narrowed(args[0], first, count), slope);
}

/* Each run of parts that vary gets a product of its own, so the parts between cost nothing. */
static void through_concat(Differentiation *state, const Node *concat, Node *adjoint)
{
    bool narrows = count_users(adjoint) == 0 && is_lone_product(adjoint);
    Node **parts = concat->args;
    for (int k = 0, first = 0; k < concat->arg_count;) {
        int end = k;
        int count = 0;
        while (end < concat->arg_count && state->entries[parts[end]->id].varies)
            count += parts[end++]->extent[0];
        if (count == 0) {
            first += parts[k++]->extent[0];
            continue;
        }
        Node *run = narrows ? narrowed(adjoint, first, count) : node_slice(adjoint, first, count);
        for (int at = 0; k < end; at += parts[k++]->extent[0])
            send(state, parts[k], node_slice(run, at, parts[k]->extent[0]));
        first += count;
    }
}

static void propagate(Differentiation *state, Node *node, Node *adjoint)
{
    Node **args = node->args;
    switch (node->kind) {
    case NODE_MAP:
        through_maps(state, node, adjoint);
        break;
    case NODE_BROADCAST:
        send(state, args[0], adjoint);
        break;
    case NODE_CAST:
        send(state, args[0], node_cast(adjoint, args[0]->type));
        break;
    case NODE_MATMUL:
        /* The data's gradient comes first: it reads the weights, which the other will update. */
        send(state, args[1], node_matmul(node_transpose(args[0]), adjoint));
        send(state, args[0], node_matmul(adjoint, node_transpose(args[1])));
        break;
    case NODE_SUM:
        send(state, args[0], in_shape_of(args[0], adjoint));
        break;
    case NODE_MAX:
        send(state, args[0], node_mul(adjoint, node_equal(args[0], node)));
        break;
    case NODE_GATHER:
        send(state, args[0], node_scatter(adjoint, args[1], args[2], args[0]->extent[1]));
        break;
    case NODE_SCATTER:
        send(state, args[0], node_gather(adjoint, args[1], args[2]));
        break;
    case NODE_SLICE:
        send(state, args[0], unslice(node, adjoint));
        break;
    case NODE_TRANSPOSE:
        send(state, args[0], node_transpose(adjoint));
        break;
    case NODE_CONCAT:
        through_concat(state, node, adjoint);
        break;
    case NODE_NUMBER:
    case NODE_TENSOR:
    case NODE_INPUT:
    case NODE_RANDOM:
    case NODE_DETACH:
    case NODE_LOOKUP:
        break;
    }
}

static void mark_varying(Derivatives *entries, const Graph *graph, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Node *node = graph->nodes.items[i];
        for (int k = 0; k < node->arg_count; k++) {
            Derivatives *operand = &entries[node->args[k]->id];
            operand->is_joint |= node->kind != NODE_MAP;
            entries[i].varies |=
                operand->varies && node->kind != NODE_DETACH && node->kind != NODE_LOOKUP;
        }
    }
}

Node **graph_gradients(Node *loss, Node *seed, Node *const *variables, size_t count)
{
    Graph *graph = loss->graph;
    graph_verify(graph, "building");
    size_t node_count = graph->nodes.count;
    Differentiation state = {.entries = ARENA_ARRAY(graph->arena, Derivatives, node_count),
                             .region = ARENA_ARRAY(graph->arena, Node *, node_count)};
    for (size_t i = 0; i < count; i++)
        state.entries[variables[i]->id] = (Derivatives){.varies = true, .is_joint = true};
    mark_varying(state.entries, graph, node_count);

    send(&state, loss, in_shape_of(loss, seed));
    for (size_t i = node_count; i-- > 0;) {
        Node *node = graph->nodes.items[i];
        reduce_pending(&state.entries[i], node);
        if (state.entries[i].adjoint)
            propagate(&state, node, state.entries[i].adjoint);
    }

    Node **gradients = ARENA_ARRAY(graph->arena, Node *, count);
    for (size_t i = 0; i < count; i++) {
        Node *adjoint = state.entries[variables[i]->id].adjoint;
        gradients[i] = adjoint ? adjoint : zeros(variables[i], variables[i]->extent[0]);
    }
    graph_verify(graph, "differentiating");
    return gradients;
}
