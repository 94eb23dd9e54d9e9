/* Lays an integer program out for a processor: its slots in two arrays, its arguments in tables,
 * and its weights as that processor's kernel reads them.  Generated C and the estimate of its size
 * both follow this. */
#ifndef NETC_INTEGER_LAYOUT_H
#define NETC_INTEGER_LAYOUT_H

#include "core/integer/device.h"
#include "core/integer/program.h"

/* A constant array, of the narrowest type that holds it. */
typedef struct {
    Integers values;
    int size; /* of an element, in bytes */
    bool is_signed;
    const IntegerStep *step; /* the first that reads it, or NULL if a helper does */
    const char *role;        /* such as "weight" or "low" */
} ConstantTable;

/* A value for each item of a loop. */
typedef struct {
    enum { COLUMN_ABSENT, COLUMN_CONSTANT, COLUMN_COUNTING, COLUMN_TABLE } form;
    int64_t first;
    const ConstantTable *table;
} LoopColumn;

enum { DENSE_GROUP = 4 }; /* a quick kernel takes so many units, and inputs, at a time */

typedef struct {
    LoopColumn operands[MAX_INTEGER_OPERANDS]; /* their addresses */
    bool reads_narrow[MAX_INTEGER_OPERANDS];
    LoopColumn args[ARG_COUNT];
    int64_t address; /* of its first result */

    /* Of a dense step */
    bool is_quick;
    size_t unit_count, input_count; /* with padding */
    size_t inputs_set;              /* those after these are padding that no step writes */
    const ConstantTable *weights;
} StepLayout;

typedef struct IntegerLayout {
    const IntegerProgram *program;
    Cpu cpu;
    StepLayout *steps;
    int64_t *addresses; /* by slot, in its own array */
    size_t wide_count, narrow_count;
    LIST(const ConstantTable *) tables;
    const ConstantTable *entries, *knot_x, *knot_y; /* NULL if there are none */

    /* One for each of the program's.  They use its scratch space, its entries and its knots. */
    const struct IntegerLayout *signals;
    size_t signal_bytes; /* of the scratch space, for one step of a ring */
} IntegerLayout;

/* With `favours_size`, every dense step has the plain kernel. */
IntegerLayout integer_layout(Arena *arena, const IntegerProgram *program, Cpu cpu,
                             bool favours_size);

/* Its parts are counted from 0, for itself, up to the count of its signals. */
static inline const IntegerLayout *layout_part(const IntegerLayout *layout, size_t part)
{
    return part == 0 ? layout : &layout->signals[part - 1];
}

static inline size_t layout_scratch_bytes(const IntegerLayout *layout)
{
    return layout->wide_count * sizeof(int32_t) + layout->narrow_count * sizeof(uint16_t) +
           layout->signal_bytes;
}

static inline bool column_is(const LoopColumn *column, int64_t value)
{
    return column->form == COLUMN_CONSTANT && column->first == value;
}

#endif
