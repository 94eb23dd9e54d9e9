/* Tensors by name: all that a model has fitted or learnt, and all that its file holds. */
#ifndef NETC_STAGES_STORE_H
#define NETC_STAGES_STORE_H

#include "base/hash.h"
#include "base/text.h"
#include "runtime/tensor.h"

/* Start one with `(TensorStore){.arena = arena}`. */
typedef struct {
    Arena *arena;
    LIST(Tensor *) tensors; /* in the order added */
    HashIndex *index;       /* of their names */
} TensorStore;

/* A new zeroed tensor.  Needs: a name that is not yet in the store. */
Tensor *store_add(TensorStore *store, const char *name, ElementType type, int extent0, int extent1);

/* The same for a named tensor that lasts as long as the store. */
void store_adopt(TensorStore *store, Tensor *tensor);

/* NULL if there is none of that name. */
Tensor *store_find(const TensorStore *store, const char *name);

/* The same for a name that is formatted first. */
Tensor *store_findf(const TensorStore *store, const char *format, ...) PRINTF_LIKE(2, 3);

/* A new store with copies of the tensors. */
TensorStore store_clone(Arena *arena, const TensorStore *store);

#endif
