#include "core/integer/program.h"

#include <string.h>

#define ARG(name) (1U << ARG_##name)
#define RANGE (ARG(LOW) | ARG(SPAN))

const IntegerOpInfo integer_ops[] = {
    [INTEGER_DENSE] = {"dense", 1, ARG(SHIFT) | ARG(BIAS)},
    [INTEGER_TOTAL] = {"total", 1, 0},
    [INTEGER_LARGEST] = {"largest", 1, 0},
    [INTEGER_ARGMAX] = {"argmax", 1, 0},
    [INTEGER_SOFTMAX] = {"softmax", 1, ARG(FACTOR) | ARG(SHIFT)},
    [INTEGER_SCALE] = {"scale", 1,
                       RANGE | ARG(FLIP) | ARG(UP) | ARG(FACTOR) | ARG(SHIFT) | ARG(BIAS)},
    [INTEGER_MATCH] = {"match", 1, RANGE | ARG(BIAS) | ARG(OTHER)},
    [INTEGER_LOOKUP] = {"lookup", 1, RANGE | ARG(START)},
    [INTEGER_TABLE] = {"table", 1, RANGE | ARG(SHIFT) | ARG(START)},
    [INTEGER_SINE] = {"sine", 1, ARG(FACTOR) | ARG(BIAS) | ARG(START)},
    [INTEGER_CURVE] = {"curve", 1, ARG(SPAN) | ARG(START)},
    [INTEGER_WRAP] = {"wrap", 1, RANGE | ARG(FACTOR)},
    [INTEGER_ADD] = {"add", 2, 0},
    [INTEGER_PRODUCT] = {"product", 2, 0},
    [INTEGER_QUOTIENT] = {"quotient", 2, 0},
    [INTEGER_SELECT] = {"select", 3, 0},
    [INTEGER_CHECK] = {"check", 1, RANGE | ARG(FLAG)},
};

const char *const integer_arg_names[] = {"low",  "span",  "flip",  "up",   "factor", "shift",
                                         "bias", "other", "start", "flag", "fill"};

static const char *const operand_names[MAX_INTEGER_OPERANDS] = {"a", "b", "c"};

size_t integer_signal_of(const IntegerProgram *program, const char *reader)
{
    size_t at = 0;
    while (at < program->signals.count &&
           !strings_include(program->signals.items[at]->readers, reader))
        at++;
    return at;
}

bool step_has_arg(const IntegerStep *step, IntegerArg arg)
{
    return arg == ARG_FILL ? step->is_guarded && step->op != INTEGER_CHECK
                           : integer_ops[step->op].args >> arg & 1;
}

size_t step_result_count(const IntegerStep *step)
{
    if (step->op == INTEGER_DENSE)
        return step->args[ARG_BIAS].count;
    if (step->op == INTEGER_CHECK)
        return 0;
    return step->op >= INTEGER_SOFTMAX ? step->operands[0].count : 1;
}

const size_t *integer_first_slots(Arena *arena, const IntegerProgram *program)
{
    size_t *first = ARENA_ARRAY(arena, size_t, program->steps.count + 1);
    first[0] = program->inputs.count;
    for (size_t i = 0; i < program->steps.count; i++)
        first[i + 1] = first[i] + step_result_count(&program->steps.items[i]);
    return first;
}

IntegerStep *integer_maker(const IntegerProgram *program, int64_t slot, size_t *result)
{
    if ((size_t)slot < program->inputs.count)
        return NULL;
    IntegerStep *step = program->steps.items;
    for (*result = (size_t)slot - program->inputs.count; *result >= step_result_count(step); step++)
        *result -= step_result_count(step);
    return step;
}

#define OWN(arena, list)                                                                 \
    ((list).items = arena_copy(arena, (list).items, (list).count, sizeof *(list).items), \
     (list).capacity = 0)

static Strings names_copy(Arena *arena, Strings names)
{
    Strings copy = {0};
    for (size_t i = 0; i < names.count; i++)
        LIST_PUSH(arena, copy, string_duplicate(arena, names.items[i]));
    return copy;
}

IntegerProgram *integer_program_copy(Arena *arena, const IntegerProgram *program)
{
    IntegerProgram *copy = ARENA_COPY(arena, IntegerProgram, program, 1);
    OWN(arena, copy->inputs);
    OWN(arena, copy->outputs);
    OWN(arena, copy->entries);
    OWN(arena, copy->knot_x);
    OWN(arena, copy->knot_y);
    OWN(arena, copy->steps);
    OWN(arena, copy->signals);
    for (size_t i = 0; i < copy->signals.count; i++)
        copy->signals.items[i] = integer_program_copy(arena, copy->signals.items[i]);
    copy->reads = names_copy(arena, copy->reads);
    copy->readers = names_copy(arena, copy->readers);
    for (size_t i = 0; i < copy->steps.count; i++) {
        IntegerStep *step = &copy->steps.items[i];
        step->label = string_duplicate(arena, step->label);
        OWN(arena, step->weights);
        for (int k = 0; k < MAX_INTEGER_OPERANDS; k++)
            OWN(arena, step->operands[k]);
        for (int k = 0; k < ARG_COUNT; k++)
            OWN(arena, step->args[k]);
    }
    return copy;
}

/* An empty list is left out. */
static void put_integers(json_t *object, const char *key, Integers values)
{
    if (values.count == 0)
        return;
    json_t *list = json_array();
    json_put(object, key, list);
    for (size_t i = 0; i < values.count; i++)
        json_push(list, json_integer(values.items[i]));
}

static void put_names(json_t *object, const char *key, Strings names)
{
    if (names.count > 0)
        json_put(object, key, strings_json(names.items, names.count));
}

static json_t *ports_json(IntegerPorts ports)
{
    json_t *list = json_array();
    for (size_t i = 0; i < ports.count; i++)
        json_push(list, json_pack("{sf sI}", "scale", ports.items[i].scale, "slot",
                                  (json_int_t)ports.items[i].slot));
    return list;
}

static json_t *step_json(const IntegerStep *step)
{
    json_t *json = json_pack("{ss ss sb sb}", "op", integer_ops[step->op].name, "label",
                             step->label, "narrow", step->is_narrow, "guarded", step->is_guarded);
    for (int k = 0; k < MAX_INTEGER_OPERANDS; k++)
        put_integers(json, operand_names[k], step->operands[k]);
    for (int k = 0; k < ARG_COUNT; k++)
        put_integers(json, integer_arg_names[k], step->args[k]);
    put_integers(json, "weights", step->weights);
    return json;
}

json_t *integer_program_json(const IntegerProgram *program)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < program->steps.count; i++)
        json_push(steps, step_json(&program->steps.items[i]));
    json_t *json =
        json_pack("{so so si so}", "inputs", ports_json(program->inputs), "outputs",
                  ports_json(program->outputs), "flags", program->flag_count, "steps", steps);
    put_integers(json, "entries", program->entries);
    put_integers(json, "knot_x", program->knot_x);
    put_integers(json, "knot_y", program->knot_y);
    put_names(json, "reads", program->reads);
    put_names(json, "readers", program->readers);
    if (program->limit)
        json_put(json, "limit", json_integer(program->limit));
    if (program->signals.count > 0)
        json_put(json, "signals", json_array());
    for (size_t i = 0; i < program->signals.count; i++)
        json_push(json_object_get(json, "signals"),
                  integer_program_json(program->signals.items[i]));
    return json;
}

static Integers read_integers(Arena *arena, const json_t *object, const char *key)
{
    const json_t *list = json_object_get(object, key);
    Integers values = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        LIST_PUSH(arena, values, json_integer_value(json_array_get(list, i)));
    return values;
}

static Strings read_names(Arena *arena, const json_t *object, const char *key)
{
    const json_t *list = json_object_get(object, key);
    Strings names = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_string(json_array_get(list, i)))
            LIST_PUSH(arena, names, json_string_value(json_array_get(list, i)));
    return names_copy(arena, names);
}

static IntegerPorts read_ports(Arena *arena, const json_t *list)
{
    IntegerPorts ports = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *port = json_array_get(list, i);
        LIST_PUSH(arena, ports,
                  (IntegerPort){json_number_value(json_object_get(port, "scale")),
                                json_integer_value(json_object_get(port, "slot"))});
    }
    return ports;
}

static bool read_step(Arena *arena, json_t *json, IntegerStep *step)
{
    const char *op, *label;
    int is_narrow, is_guarded;
    if (json_unpack(json, "{ss ss sb sb}", "op", &op, "label", &label, "narrow", &is_narrow,
                    "guarded", &is_guarded) != 0)
        return false;
    *step = (IntegerStep){0, string_duplicate(arena, label), is_narrow, is_guarded,
                          .weights = read_integers(arena, json, "weights")};
    for (int k = 0; k < MAX_INTEGER_OPERANDS; k++)
        step->operands[k] = read_integers(arena, json, operand_names[k]);
    for (int k = 0; k < ARG_COUNT; k++)
        step->args[k] = read_integers(arena, json, integer_arg_names[k]);
    while (step->op < INTEGER_OP_COUNT && strcmp(integer_ops[step->op].name, op) != 0)
        step->op++;
    return step->op < INTEGER_OP_COUNT;
}

IntegerProgram *integer_program_from_json(Arena *arena, const json_t *json)
{
    IntegerProgram *program = ARENA_NEW(arena, IntegerProgram);
    *program = (IntegerProgram){read_ports(arena, json_object_get(json, "inputs")),
                                read_ports(arena, json_object_get(json, "outputs")),
                                (int)json_integer_value(json_object_get(json, "flags")),
                                .entries = read_integers(arena, json, "entries"),
                                .knot_x = read_integers(arena, json, "knot_x"),
                                .knot_y = read_integers(arena, json, "knot_y"),
                                .reads = read_names(arena, json, "reads"),
                                .readers = read_names(arena, json, "readers"),
                                .limit = json_integer_value(json_object_get(json, "limit"))};
    const json_t *signals = json_object_get(json, "signals");
    for (size_t i = 0; i < json_array_size(signals); i++) {
        IntegerProgram *signal = integer_program_from_json(arena, json_array_get(signals, i));
        if (!signal)
            return NULL;
        LIST_PUSH(arena, program->signals, signal);
    }
    const json_t *steps = json_object_get(json, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        IntegerStep step;
        if (!read_step(arena, json_array_get(steps, i), &step))
            return NULL;
        LIST_PUSH(arena, program->steps, step);
    }
    return program;
}
