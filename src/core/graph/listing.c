/* Nodes are listed depth first from the outputs and assignments.  The order in which they were made
 * would depend on the order in which the C compiler evaluates arguments. */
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

typedef struct {
    Text text;
    const char **names; /* by id; NULL until the node is listed */
    const Node **stack;
    int value_count;
} GraphPrinter;

static const char *extent_text(Arena *arena, int extent)
{
    return extent == ROWS ? "rows" : string_format(arena, "%d", extent);
}

/* Numbers are written where they are used.  Returns the node's name. */
static const char *add_node(GraphPrinter *printer, const Node *node)
{
    Text *text = &printer->text;
    if (node->kind == NODE_NUMBER)
        return string_format(text->arena, "%.7g", node->number);
    const char *name = node->kind == NODE_TENSOR && node->tensor->name
                           ? node->tensor->name
                           : string_format(text->arena, "v%d", printer->value_count++);
    const char *type = string_format(text->arena, "%s[%s, %s]", element_name(node->type),
                                     extent_text(text->arena, node->extent[0]),
                                     extent_text(text->arena, node->extent[1]));
    text_addf(text, "%-14s %s = %s", type, name,
              node->kind == NODE_MAP ? op_info[node->op].name : kind_names[node->kind]);
    for (int k = 0; k < node->arg_count; k++)
        text_addf(text, "%s %s", k ? "," : "", printer->names[node->args[k]->id]);
    if (index_names[node->kind])
        text_addf(text, " %s %d", index_names[node->kind], node->index);
    text_add(text, "\n");
    return name;
}

/* Lists whatever `root` needs that is not listed yet, and returns its name. */
static const char *add_value(GraphPrinter *printer, const Node *root)
{
    printer->stack[0] = root;
    for (size_t count = 1; !printer->names[root->id];) {
        const Node *top = printer->stack[count - 1];
        int k = 0;
        while (k < top->arg_count && printer->names[top->args[k]->id])
            k++;
        if (k < top->arg_count)
            printer->stack[count++] = top->args[k];
        else
            printer->names[printer->stack[--count]->id] = add_node(printer, top);
    }
    return printer->names[root->id];
}

const char *graph_listing(Arena *arena, Graph *graph)
{
    GraphPrinter printer = {{.arena = arena},
                            ARENA_ARRAY(arena, const char *, graph->nodes.count),
                            .stack = ARENA_ARRAY(arena, const Node *, graph->nodes.count)};
    for (size_t i = 0; i < graph->outputs.count; i++)
        text_addf(&printer.text, "output %zu <- %s\n", i,
                  add_value(&printer, graph->outputs.items[i].node));
    for (size_t i = 0; i < graph->assignments.count; i++) {
        Assignment it = graph->assignments.items[i];
        const char *value = add_value(&printer, it.value);
        text_addf(&printer.text, "%s <- %s\n", add_value(&printer, graph_tensor(graph, it.tensor)),
                  value);
    }
    return text_string(&printer.text);
}
