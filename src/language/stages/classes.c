/* Classification: the stage `classes`, and the head that predicts a label and probabilities. */
#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"
#include "language/stages/categories.h"
#include "language/stages/head.h"
#include "language/stages/losses.h"
#include "language/stages/threshold.h"
#include "language/syntax/literal.h"

enum { MAX_CLASSES = 2000 };

static void fit_classes(Fit *fit, const Call *call)
{
    Tally tally = *fit_tallies(fit);
    tally.missing_rows = 0; /* a missing label is no class */
    int count = 0;
    for (int i = 0; i < tally.count; i++)
        count += tally.rows[i] > 0;
    if (count < 2 || count > MAX_CLASSES)
        fit_fail(fit, call->span, "%s has %d %s in the training rows, and needs from 2 to %d",
                 fit_unit_name(fit, 0), count, count == 1 ? "class" : "classes", MAX_CLASSES);
    store_slots(fit, call, &tally, (Quota){MAX_CLASSES, 1});
}

/* Each class's share of the rows that have one, or of their weights. */
static const double *class_shares(Fit *fit)
{
    double *shares = ARENA_ARRAY(fit->arena, double, fit->input.levels->count);
    double total = 0;
    for (FitBlock block = {0}; fit_next_rows(fit, &block);) {
        for (size_t row = 0; row < block.row_count; row++) {
            if (!(block.values[row] >= 0))
                continue;
            double weight = fit->weights ? fit->weights[block.first_row + row] : 1;
            shares[(int)block.values[row]] += weight;
            total += weight;
        }
    }
    for (int i = 0; i < fit->input.levels->count && total > 0; i++)
        shares[i] /= total;
    return shares;
}

static void fit_class_shares(Fit *fit, const Head *head)
{
    if (threshold_rule(head))
        threshold_store(head, fit->tensors, (Threshold){.value = EVEN_ODDS});
    const double *shares = class_shares(fit);
    Tensor *stored = fit_store(fit, "mean", fit->input.levels->count, 1);
    for (int i = 0; i < fit->input.levels->count; i++)
        tensor_set(stored, i, 0, shares[i]);
}

static bool is_affirmative(Arena *arena, const char *label)
{
    static const char *const words[] = {"1", "true", "yes"};
    return name_index_find(name_index_new(arena, words, COUNT_OF(words)), label) != NAME_NOT_FOUND;
}

/* Of two classes, the positive one is `1`, `true` or `yes`, or else the rarer, or else the second.
 * Where that is the first, a stated `threshold` is ambiguous: netc 0.1 applies it to the second. */
static void choose_positive(Fit *fit, const Head *head)
{
    const Levels *classes = fit->input.levels;
    if (fit->failed || classes->count != 2 ||
        call_argument(head->call, "positive")->kind != VALUE_NONE)
        return;
    int positive = is_affirmative(fit->arena, classes->names[1]);
    if (positive == is_affirmative(fit->arena, classes->names[0])) {
        const double *shares = class_shares(fit);
        positive = shares[1] <= shares[0];
    }
    tensor_set(fit_store(fit, "positive", 1, 1), 0, 0, positive);
    if (fit->failed || positive == 1 || threshold_rule(head) ||
        call_number(head->call, "threshold") == EVEN_ODDS)
        return;
    diag_help(diag_error(fit->diags, head->call->span,
                         "`threshold` could be for either class of %s, \"%s\" or \"%s\"",
                         fit_unit_name(fit, 0), classes->names[0], classes->names[1]),
              "add `positive = \"%s\"` or `positive = \"%s\"`; netc 0.1 took the latter",
              classes->names[0], classes->names[1]);
    fit->failed = true;
}

static const char *label_of(Arena *arena, const NameIndex *classes, const Value *value)
{
    if (value->kind == VALUE_TRUTH && name_index_find(classes, "true") != NAME_NOT_FOUND)
        return value->number != 0 ? "true" : "false";
    return value->kind == VALUE_TEXT ? value->text : number_literal(arena, value->number);
}

/* Check the options of `classes`, and return the position of the positive class. */
static int find_positive(Lowering *lowering, const Head *head)
{
    const Value *positive = call_argument(head->call, "positive");
    const Levels *classes = head->coded.levels;
    const char *name = head->coded.names[0];
    bool has_options = positive->kind != VALUE_NONE || threshold_rule(head) ||
                       call_number(head->call, "threshold") != EVEN_ODDS;
    if (has_options && classes->count != 2)
        lowering_fail(lowering, head->call->span,
                      "`positive` and `threshold` are for two classes, and `%s` has %d", name,
                      classes->count);
    if (lowering->failed)
        return 1;
    if (positive->kind == VALUE_NONE)
        return classes->count == 2 && store_findf(lowering->tensors, "%s.positive", lowering->scope)
                   ? *fitted_wholes(lowering, "positive", 1, 0, 1)
                   : 1;

    const NameIndex *index = levels_index(lowering->graph->arena, classes);
    const char *label = label_of(lowering->graph->arena, index, positive);
    size_t position = name_index_find(index, label);
    if (position == NAME_NOT_FOUND)
        lowering_fail(lowering, positive->span,
                      "the classes of `%s` are \"%s\" and \"%s\", not \"%s\"", name,
                      classes->names[0], classes->names[1], label);
    return position != 0;
}

/* The best answer that ignores the inputs: by the head's rule, or else the commonest class. */
static int constant_class(const Target *target, const Tensor *shares)
{
    const Call *rule = threshold_rule(target->head);
    if (rule && positive_class(target))
        return threshold_passes_all(rule, tensor_get(shares, target->positive, 0)) ==
               target->positive;
    int commonest = 0;
    for (int i = 0; i < target->classes.count; i++)
        commonest = tensor_get(shares, i, 0) > tensor_get(shares, commonest, 0) ? i : commonest;
    return commonest;
}

static void describe(Lowering *lowering, const Head *head, const Field *fields, Outputs *outputs)
{
    (void)fields;
    Target target = {head, head->coded.names[0], KIND_CATEGORY, .classes = head->coded.levels[0],
                     .positive = find_positive(lowering, head)};
    if (head->unit_count == 2)
        threshold_check(lowering, head);
    const Tensor *shares = fitted_tensor(lowering, "mean", head->unit_count, 1);

    target.answer =
        outputs_add_answer(outputs, (Field){target.name, KIND_CATEGORY, .levels = target.classes},
                           NULL, constant_class(&target, shares));
    target.probabilities = target.answer + 1;
    for (int i = 0; i < head->unit_count; i++)
        outputs_add_answer(
            outputs, (Field){target.name, KIND_NUMBER, .role = ANSWER_PROBABILITY, .spread = 1},
            target.classes.names[i], tensor_get(shares, i, 0));
    target.end = (int)outputs->fields.count;
    target.explained =
        head->unit_count == 2 ? target.probabilities + target.positive : target.answer;
    LIST_PUSH(outputs->arena, outputs->targets, target);
}

/* The position of the first of the largest units. */
static Node *winner(Node *units)
{
    Tensor *counts =
        tensor_named(units->graph->arena, "argmax.from_end", units->type, units->extent[0]);
    for (int unit = 0; unit < units->extent[0]; unit++)
        tensor_set(counts, unit, 0, units->extent[0] - unit);
    Node *from_end = graph_tensor(units->graph, counts);
    Node *is_largest = node_equal(units, node_largest(units, 0));
    return node_sub(node_number(units, units->extent[0]),
                    node_largest(node_mul(is_largest, from_end), 0));
}

static Node *answers(Lowering *lowering, const Head *head, const Target *target, Node *units)
{
    Node *probabilities = node_cast(loss_probabilities(head->loss, units), TYPE_F64);
    Node *chosen = node_cast(winner(units), TYPE_F64);
    double threshold =
        positive_class(target) ? threshold_of(head, lowering->tensors).value : EVEN_ODDS;
    /* Integer code keeps the comparison, so that a saved model's threshold can still be moved. */
    if (threshold != EVEN_ODDS || (lowering->for_integers && positive_class(target))) {
        Node *passes = node_less(node_number(units, threshold),
                                 node_slice(probabilities, target->positive, 1));
        chosen = target->positive ? passes : node_not(passes);
    }
    return node_concat((Node *[]){chosen, probabilities}, 2);
}

const HeadType class_head = {"log_loss", true,    fit_class_shares,
                             describe,   answers, .survey = choose_positive};

static const Stage stages[] = {
    {
        {"classes",
         "Classification: one output for each class, in sorted order.  Predictions are a label and "
         "probabilities.  Of two classes, the `positive` one is chosen once its probability passes "
         "`threshold`.  By default that is `1`, `true` or `yes`, or else the rarer.",
         .params = {{"positive", ACCEPTS_TEXT | ACCEPTS_NUMBER | ACCEPTS_TRUTH | ACCEPTS_NONE,
                     .fallback = "none"},
                    {"threshold", ACCEPTS_SHARE, .fallback = "0.5",
                     .choices = &threshold_choices}}},
        IN_OUTPUTS,
        .tensors = SLOT_TENSORS,
        CODES_LEVELS,
        .head = &class_head,
        .fit = fit_classes,
        .prepare = code_labels,
    },
};

const Choices class_stages = CHOICES(stages);
