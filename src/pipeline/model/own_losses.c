#include "pipeline/model/own_losses.h"

#include "core/engine/compile.h"
#include "core/plan/planner.h"
#include "pipeline/model/row_graph.h"

struct OwnLosses {
    Machine machine; /* for one row, with the predictions and the actual values as its inputs */
    double *results;
};

static Node *coded(Lowering *lowering, const Head *head, Node *all)
{
    Signal signal = signal_of(node_slice(all, head->first_target, head->coded.width));
    for (size_t i = head_actual_stages(head); i < head->transform_count; i++) {
        const Call *call = lowering_enter_stage(lowering, head->line, i);
        if (stage_of(call)->prepare && !call_has(call, TRAIT_RECALLS))
            stage_of(call)->prepare(lowering, call, &signal);
    }
    return signal.node;
}

bool model_has_own_loss(const Model *model)
{
    for (size_t i = 0; i < model->head_count; i++)
        if (head_has_own_loss(&model->heads[i]))
            return true;
    return false;
}

OwnLosses *own_losses_new(Arena *arena, const Model *model)
{
    if (!model_has_own_loss(model))
        return NULL;

    Graph *graph = graph_new(arena);
    Lowering lowering = {graph, &model->tensors, .diags = diagnostics_new(arena)};
    Node *predicted = graph_input(graph, TYPE_F64, (int)model->targets.count, ORDER_BY_ROW);
    Node *actual = graph_input(graph, TYPE_F64, (int)model->targets.count, ORDER_BY_ROW);
    Node **parts = ARENA_ARRAY(arena, Node *, model->head_count);
    for (size_t i = 0; i < model->head_count; i++) {
        const Head *head = &model->heads[i];
        Node *each = graph_number(graph, 0);
        if (head_has_own_loss(head)) {
            Node *pair[] = {coded(&lowering, head, predicted), coded(&lowering, head, actual)};
            each = formula_lower(&lowering, call_argument(head->loss, "f")->formula, pair, 2);
        }
        parts[i] = node_broadcast(each, TYPE_F64, head->coded.width, ROWS);
    }
    graph_output(graph, node_concat(parts, model->head_count), ORDER_BY_ROW);

    Executable executable; /* the interpreter never fails to take a plan */
    engine_compile(arena, plan_graph(graph, (PlanOptions){.capacity = 1}), SMALL_JOB, 1,
                   &executable, lowering.diags);
    OwnLosses losses = {engine_machine(arena, &executable, 1),
                        ARENA_ARRAY(arena, double, model->targets.count)};
    return ARENA_COPY(arena, OwnLosses, &losses, 1);
}

const double *own_losses_of(const OwnLosses *losses, const double *predicted, const double *actuals)
{
    const Machine *machine = &losses->machine;
    int count = machine->outputs->extent[0];
    for (int i = 0; i < count; i++) {
        tensor_set(&machine->inputs[0], i, 0, predicted[i]);
        tensor_set(&machine->inputs[1], i, 0, actuals[i]);
    }
    machine_run(machine, (PlanRun){.rows = 1});
    for (int i = 0; i < count; i++)
        losses->results[i] = tensor_get(machine->outputs, i, 0);
    return losses->results;
}
