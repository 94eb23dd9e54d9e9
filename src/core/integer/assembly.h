/* Collects operations one value at a time, and gathers those that are alike into loops. */
#ifndef NETC_INTEGER_ASSEMBLY_H
#define NETC_INTEGER_ASSEMBLY_H

#include "core/integer/program.h"
#include "core/integer/trace.h"
#include "data/table/dictionary.h"

typedef struct {
    IntegerStep step; /* of one item, unless it is no loop */
    int block;        /* the results of one block get consecutive slots; 0 is none */
    int variant;      /* keeps checks apart whose arguments would otherwise all be tables */
} PendingStep;

/* Start one with `assembly_new`.  Slots are provisional until `assembly_finish`. */
typedef struct {
    Arena *arena;
    IntegerProgram *program;
    LIST(PendingStep) pending;
    LIST(size_t) makers; /* by slot: its step's place in `pending` plus one, or 0 for an input */
    int block_count;
    Dictionary *computed; /* the steps that may be shared */
    Integers results;     /* the slot of each of those */
} Assembly;

/* Where a number is, and how it is coded there. */
typedef struct {
    int64_t slot;
    Coding coding;
    bool is_narrow;
} Placed;

Assembly *assembly_new(Arena *arena, size_t input_count);

/* A step of one item with those arguments, and no operands yet.  `args` has ARG_COUNT. */
IntegerStep step_of_one(Arena *arena, IntegerOp op, const char *label, bool is_guarded,
                        const int64_t *args);

/* Returns the slot of its first result.  Outside blocks, equal items of loops share one. */
int64_t assembly_add(Assembly *assembly, PendingStep step);

/* Where those values start in the program's tables.  Equal runs are stored once. */
int64_t assembly_entries(Assembly *assembly, Integers entries);
int64_t assembly_knots(Assembly *assembly, Integers xs, Integers ys);

/* Order the steps that the program's outputs and the checks need, and settle the slots. */
IntegerProgram *assembly_finish(Assembly *assembly);

#endif
