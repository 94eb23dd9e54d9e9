#include "core/graph/listing.h"

#include "base/text.h"

static const char *const kind_names[] = {[NODE_TENSOR] = "tensor", [NODE_INPUT] = "input",
                                         [NODE_RANDOM] = "random", [NODE_BROADCAST] = "broadcast",
                                         [NODE_DETACH] = "detach", [NODE_CAST] = "cast",
                                         [NODE_LOOKUP] = "lookup", [NODE_MATMUL] = "matmul",
                                         [NODE_SUM] = "sum",       [NODE_MAX] = "max",
                                         [NODE_GATHER] = "gather", [NODE_SCATTER] = "scatter",
                                         [NODE_SLICE] = "slice",   [NODE_TRANSPOSE] = "transpose",
                                         [NODE_CONCAT] = "concat"};

/* What a node's `index` is, in the kinds that have one. */
static const char *const index_names[COUNT_OF(kind_names)] = {[NODE_INPUT] = "port",
                                                              [NODE_RANDOM] = "site",
                                                              [NODE_SUM] = "over axis",
                                                              [NODE_MAX] = "over axis",
                                                              [NODE_SLICE] = "from"};

static const char *extent_text(Arena *arena, int extent)
{
    return extent == ROWS ? "rows" : string_format(arena, "%d", extent);
}

static void add_node(Text *text, const Node *node, const char *const *names)
{
    const char *type = string_format(text->arena, "%s[%s, %s]", element_name(node->type),
                                     extent_text(text->arena, node->extent[0]),
                                     extent_text(text->arena, node->extent[1]));
    text_addf(text, "%-14s %s = %s", type, names[node->id],
              node->kind == NODE_MAP ? op_info[node->op].name : kind_names[node->kind]);
    for (int k = 0; k < node->arg_count; k++)
        text_addf(text, "%s %s", k ? "," : "", names[node->args[k]->id]);
    if (index_names[node->kind])
        text_addf(text, " %s %d", index_names[node->kind], node->index);
    text_add(text, "\n");
}

const char *graph_listing(Arena *arena, const Graph *graph)
{
    Text text = {.arena = arena};
    const bool *live = graph_live_nodes(arena, graph);
    const char **names = ARENA_ARRAY(arena, const char *, graph->nodes.count);
    for (size_t i = 0, count = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (node->kind == NODE_NUMBER) {
            names[i] = string_format(arena, "%.7g", node->number);
        } else if (live[i]) {
            bool named = node->kind == NODE_TENSOR && node->tensor->name;
            names[i] = named ? node->tensor->name : string_format(arena, "v%zu", count++);
            add_node(&text, node, names);
        }
    }
    for (size_t i = 0; i < graph->outputs.count; i++)
        text_addf(&text, "output %zu <- %s\n", i, names[graph->outputs.items[i].node->id]);
    for (size_t i = 0; i < graph->assignments.count; i++) {
        Assignment it = graph->assignments.items[i];
        text_addf(&text, "%s <- %s\n", names[graph_tensor(it.value->graph, it.tensor)->id],
                  names[it.value->id]);
    }
    return text_string(&text);
}
