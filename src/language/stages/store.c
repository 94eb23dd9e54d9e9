#include "language/stages/store.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "core/graph/layout.h"

typedef struct {
    const TensorStore *store;
    const char *name;
} TensorKey;

static bool has_name(const void *key, size_t item)
{
    const TensorKey *it = key;
    return strcmp(it->store->tensors.items[item]->name, it->name) == 0;
}

static uint32_t hash_name(const char *name)
{
    return (uint32_t)crc32_z(0, (const Bytef *)name, strlen(name));
}

void store_adopt(TensorStore *store, Tensor *tensor)
{
    assert(!store_find(store, tensor->name));
    if (!store->index)
        store->index = hash_index_new(store->arena);
    LIST_PUSH(store->arena, store->tensors, tensor);
    hash_add(store->index, hash_name(tensor->name));
}

Tensor *store_add(TensorStore *store, const char *name, ElementType type, int extent0, int extent1)
{
    Tensor *tensor = tensor_new(store->arena, type, extent0, extent1);
    tensor->name = string_duplicate(store->arena, name);
    store_adopt(store, tensor);
    return tensor;
}

Tensor *store_find(const TensorStore *store, const char *name)
{
    size_t item =
        store->index ? hash_find(store->index, hash_name(name), has_name, &(TensorKey){store, name})
                     : HASH_ABSENT;
    return item == HASH_ABSENT ? NULL : store->tensors.items[item];
}

Tensor *store_findf(const TensorStore *store, const char *format, ...)
{
    enum { LONGEST_NAME = 128 }; /* a few words and numbers, none of them the user's */
    char name[LONGEST_NAME];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    return store_find(store, name);
}

TensorStore store_clone(Arena *arena, const TensorStore *store)
{
    TensorStore clone = {.arena = arena};
    for (size_t i = 0; i < store->tensors.count; i++) {
        const Tensor *it = store->tensors.items[i];
        tensor_copy(store_add(&clone, it->name, it->type, it->extent[0], it->extent[1]), it);
    }
    return clone;
}
