/* Where a tensor's elements go in memory. */
#ifndef NETC_GRAPH_LAYOUT_H
#define NETC_GRAPH_LAYOUT_H

#include "base/arena.h"
#include "runtime/plan.h"

/* The axis along which a matrix of weights, or anything else with no rows, is contiguous. */
int layout_inner_axis(const int extent[2]);

/* A buffer with no data yet, contiguous along `inner`.  `slack` extra elements follow each line. */
PlanBuffer layout_padded(ElementType type, const int extent[2], int inner, int slack);

/* The same with no padding, for code that uses no vectors. */
PlanBuffer layout_compact(ElementType type, const int extent[2], int inner);

/* A zeroed tensor, laid out and padded as kernels expect.  Graphs take no other kind. */
Tensor *tensor_new(Arena *arena, ElementType type, int extent0, int extent1);

/* The same, `count` by 1, with a name for listings and generated code. */
Tensor *tensor_named(Arena *arena, const char *name, ElementType type, int count);

/* A zeroed tensor of the same type and shape, whose name, if it has one, ends in `suffix`. */
Tensor *tensor_like(Arena *arena, const Tensor *tensor, const char *suffix);

/* The bytes from its first element to the end of its last. */
size_t tensor_span(const Tensor *tensor);

/* Converts, if the types differ.  Needs: one shape. */
void tensor_copy(const Tensor *to, const Tensor *from);

/* Exchange the contents of two tensors of one type and shape. */
void tensor_swap(const Tensor *a, const Tensor *b);

bool tensor_is_finite(const Tensor *tensor);

#endif
