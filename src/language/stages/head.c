#include "language/stages/head.h"

#include <string.h>

#include "core/graph/arithmetic.h"
#include "language/stages/losses.h"
#include "language/stages/series.h"

Head head_of_line(const Line *line)
{
    Head head = {&number_head, line, .exposure = -1};
    for (size_t i = 0; i < line->stages.count; i++) {
        const Call *call = line->stages.items[i];
        if (call_has(call, TRAIT_LOSS))
            head.loss = call;
        else if (call_has(call, TRAIT_INTERVAL))
            head.interval = call;
        else
            head.transform_count++;
        if (stage_of(call)->head) {
            head.type = stage_of(call)->head;
            head.call = call;
        }
    }
    return head;
}

const Value *head_exposure_name(const Head *head)
{
    const Value *name = head->type->link ? call_argument(head->call, "exposure") : NULL;
    return name && name->kind == VALUE_COLUMN ? name : NULL;
}

/* Huber's loss is the usual one for a forecast that is relative to its series' level. */
bool head_has_own_loss(const Head *head)
{
    const char *name = head->type == &number_head ? loss_function_name(head->loss) : NULL;
    return name && strcmp(name, "mse") != 0 &&
           !(strcmp(name, "huber") == 0 && line_recalls(head->line));
}

Node *head_actual(const Head *head, Node *examples)
{
    Node *actual = node_slice(examples, head->in_example, head->coded.width);
    return head->coded.kind == KIND_SLOT ? signal_expand(actual, head->coded.levels).node : actual;
}

Node *head_loss(Lowering *lowering, const Head *head, Node *outputs, Node *examples)
{
    Node *predicted = head_units(head, outputs);
    Node *coded = node_slice(examples, head->in_example, head->coded.width);
    Node *known = lowering->skips_missing_targets ? node_equal(coded, coded) : NULL;
    if (!head->type->losses)
        return loss_lower(lowering, head->loss, predicted, head_actual(head, examples), known);
    Node *each = head->type->losses(lowering, head, predicted, where_known(known, coded),
                                    head_exposure(head, examples));
    return loss_mean(head->loss, where_known(known, each));
}

int outputs_add_answer(Outputs *outputs, Field field, const char *part, double constant)
{
    if (part)
        field.name = string_format(outputs->arena, "%s:%s", field.name, part);
    LIST_PUSH(outputs->arena, outputs->fields, field);
    LIST_PUSH(outputs->arena, outputs->constant, constant);
    return (int)outputs->fields.count - 1;
}
