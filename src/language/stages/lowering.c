#include "language/stages/lowering.h"

#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"

void lowering_fail(Lowering *lowering, Span span, const char *format, ...)
{
    if (lowering->failed)
        return;
    lowering->failed = true;
    const char *message;
    FORMAT_ARGUMENTS(message, lowering->graph->arena, format);
    diag_error(lowering->diags, span, "%s", message);
}

void lowering_mark(Lowering *lowering, const char *label, const char *name, Span span)
{
    if (lowering->for_integers)
        LIST_PUSH(lowering->graph->arena, lowering->marks,
                  (StageMark){lowering->graph->nodes.count, label, name, span});
}

static void fail_on_tensor(Lowering *lowering, const char *prefix, const char *name)
{
    lowering_fail(lowering, NO_SPAN,
                  "the model's tensor `%s%s.%s` is absent or does not suit its program", prefix,
                  lowering->scope, name);
}

static const Tensor *find(Lowering *lowering, const char *prefix, const char *name,
                          ElementType type, int extent0, int extent1)
{
    Arena *arena = lowering->graph->arena;
    const Tensor *tensor = store_findf(lowering->tensors, "%s%s.%s", prefix, lowering->scope, name);
    if (!tensor || tensor->type != type ||
        (extent0 != ANY_EXTENT && extent0 != tensor->extent[0]) ||
        (extent1 != ANY_EXTENT && extent1 != tensor->extent[1])) {
        fail_on_tensor(lowering, prefix, name);
        return NULL;
    }
    TensorLabels *it = lowering->labels;
    if (!it)
        return tensor;
    size_t number = dictionary_add(it->names, cell_text(tensor->name));
    if (number == it->copies.count) {
        LIST_PUSH(arena, it->copies, ARENA_COPY(arena, Tensor, tensor, 1));
        it->copies.items[number]->name =
            string_format(arena, "%s%s.%s", prefix, lowering->label, name);
    }
    return it->copies.items[number];
}

const Tensor *fitted_tensor(Lowering *lowering, const char *name, int extent0, int extent1)
{
    const Tensor *tensor = find(lowering, "", name, TYPE_F64, extent0, extent1);
    if (tensor)
        return tensor;
    return tensor_new(lowering->graph->arena, TYPE_F64, extent0 == ANY_EXTENT ? 1 : extent0,
                      extent1 == ANY_EXTENT ? 1 : extent1);
}

const Tensor *fitted_floats(Lowering *lowering, const char *name, int count)
{
    const Tensor *tensor = find(lowering, "", name, TYPE_F32, count, 1);
    return tensor
               ? tensor
               : tensor_new(lowering->graph->arena, TYPE_F32, count == ANY_EXTENT ? 1 : count, 1);
}

Node *fitted(Lowering *lowering, const char *name, int count)
{
    return graph_tensor(lowering->graph, fitted_tensor(lowering, name, count, 1));
}

Node *fitted_as(Lowering *lowering, const char *name, int count, ElementType type)
{
    const Tensor *wide = fitted_tensor(lowering, name, count, 1);
    if (type == wide->type)
        return graph_tensor(lowering->graph, wide);
    Tensor *narrow = tensor_named(lowering->graph->arena, wide->name, type, count);
    tensor_copy(narrow, wide);
    return graph_tensor(lowering->graph, narrow);
}

const int *fitted_wholes(Lowering *lowering, const char *name, int count, int least, int most)
{
    const Tensor *tensor = fitted_tensor(lowering, name, count, 1);
    int *wholes = ARENA_ARRAY(lowering->graph->arena, int, count);
    for (int i = 0; i < count; i++) {
        double value = tensor_get(tensor, i, 0);
        bool sound = value >= least && value <= most && value == floor(value);
        if (!sound)
            fail_on_tensor(lowering, "", name);
        wholes[i] = sound ? (int)value : least;
    }
    return wholes;
}

Node *trained(Lowering *lowering, Weights weights)
{
    Graph *graph = lowering->graph;
    Inventory *inventory = lowering->network.inventory;
    if (inventory) {
        weights.name = string_format(graph->arena, "%s.%s", lowering->scope, weights.name);
        LIST_PUSH(graph->arena, inventory->weights, weights);
        inventory->parameter_count += (size_t)weights.extent[0] * (size_t)weights.extent[1];
    } else {
        const char *member = lowering->network.member;
        const Tensor *tensor = find(lowering, member ? member : "", weights.name, TYPE_F32,
                                    weights.extent[0], weights.extent[1]);
        if (tensor)
            return graph_tensor(graph, tensor);
    }
    return node_broadcast(graph_number(graph, 1), TYPE_F32, weights.extent[0], weights.extent[1]);
}

Node *dropped_out(Lowering *lowering, Node *x, double share)
{
    if (!lowering->pass.training || share == 0)
        return x;
    Node *draw = graph_random(lowering->graph, x->type, x->extent[0]);
    return node_select(node_less(draw, node_number(x, share)), node_number(x, 0),
                       node_times(x, 1 / (1 - share)));
}

int fault_site_add(Lowering *lowering, FaultSite site)
{
    site.first_code = 1;
    if (lowering->checks.fault_sites.count > 0 && !lowering->checks.as_flag) {
        const FaultSite *last =
            &lowering->checks.fault_sites.items[lowering->checks.fault_sites.count - 1];
        site.first_code = last->first_code + last->width;
    }
    LIST_PUSH(lowering->graph->arena, lowering->checks.fault_sites, site);
    return site.first_code;
}

void fault_raise(Lowering *lowering, Node *codes)
{
    Node *fault = codes;
    if (lowering->checks.as_flag) {
        fault = node_largest(codes, 0);
    } else if (codes->extent[0] > 1) {
        Node *units = graph_iota(lowering->graph, TYPE_F64, codes->extent[0]);
        fault = node_largest(node_select(codes, node_add(codes, units), codes), 0);
    }
    lowering->checks.fault = node_either(lowering->checks.fault, fault);
}

void fault_if(Lowering *lowering, Node *invalid, const Signal *signal, FaultSite site)
{
    site.names = signal->names;
    site.width = signal->width;
    fault_raise(lowering, node_times(invalid, fault_site_add(lowering, site)));
}

void caution_if(Lowering *lowering, Node *mask, const Signal *signal, Caution caution)
{
    LIST_PUSH(lowering->graph->arena, lowering->checks.caution_sites,
              (CautionSite){caution, mask, signal->names});
}

Node *any_caution(const Lowering *lowering, unsigned cautions)
{
    Node *any = NULL;
    for (size_t i = 0; i < lowering->checks.caution_sites.count; i++) {
        const CautionSite *site = &lowering->checks.caution_sites.items[i];
        if (site->caution & cautions)
            any = node_either(any, node_largest(site->mask, 0));
    }
    return any;
}
