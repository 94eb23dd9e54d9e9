/* Turns groups of nodes into kernels. */
#ifndef NETC_PLAN_KERNEL_H
#define NETC_PLAN_KERNEL_H

#include "core/plan/code.h"
#include "core/plan/storage.h"

/* A node's value in the kernel that last needed it. */
typedef struct {
    const Kernel *kernel;
    int value;
} NodeValue;

/* Builds one kernel at a time: start, ask for values, store them, finish. */
typedef struct {
    Storage *storage;
    NodeValue *values;
    Node **stack;
    Kernel *kernel;
    int group, inner;
    Code code;
    LIST(Operand) operands;
} KernelBuilder;

KernelBuilder kernel_builder_new(Storage *storage);

/* A kernel for a group, or with `group` NO_GROUP, one that only moves `shape` about. */
void kernel_start(KernelBuilder *builder, int group, const Node *shape, int inner);

/* Computes the node, or loads it from an earlier kernel. */
int kernel_value(KernelBuilder *builder, Node *node);

int kernel_load(KernelBuilder *builder, Placement place);

/* Whether the kernel so far reads the place's buffer anywhere but at the element it is on. */
bool kernel_reads_around(const KernelBuilder *builder, Placement place);

void kernel_store(KernelBuilder *builder, int value, Placement place);
Kernel *kernel_finish(KernelBuilder *builder);

/* The kernel that fills a node's flipped buffer from its first. */
Kernel *kernel_transposing(KernelBuilder *builder, const Node *node);

#endif
