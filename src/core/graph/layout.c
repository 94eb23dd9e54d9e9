#include "core/graph/layout.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "runtime/counts.h"

/* Vectors run over a layer's outputs, unless there are too few of them to fill half of one. */
int layout_inner_axis(const int extent[2])
{
    return extent[0] <= PLAN_LANES / 2 && extent[1] > extent[0];
}

static PlanBuffer with_lines(ElementType type, const int extent[2], int inner, size_t length,
                             size_t elements)
{
    PlanBuffer buffer = {.tensor = {.type = type, .extent = {extent[0], extent[1]}},
                         .size = size_product(elements, element_size(type))};
    buffer.tensor.stride[inner] = 1;
    buffer.tensor.stride[!inner] = length;
    return buffer;
}

PlanBuffer layout_compact(ElementType type, const int extent[2], int inner)
{
    return with_lines(type, extent, inner, extent[inner], size_product(extent[0], extent[1]));
}

PlanBuffer layout_padded(ElementType type, const int extent[2], int inner, int slack)
{
    /* One vector more at the end lets a slice be read from any element on. */
    if (extent[0] == 1 || extent[1] == 1) {
        int count = round_up(extent[0] * extent[1], PLAN_LANES);
        return with_lines(type, extent, inner, 1, (size_t)count + PLAN_LANES);
    }
    size_t length = round_up(extent[inner] + slack, PLAN_LANES);
    /* Lines a large power of two apart would all compete for a few sets of the cache. */
    if (length % (8 * (size_t)PLAN_LANES) == 0)
        length += PLAN_LANES;
    size_t lines = round_up(extent[!inner], PLAN_LANES);
    size_t elements = SMALLER(size_product(lines, length), SIZE_MAX - PLAN_LANES) + PLAN_LANES;
    return with_lines(type, extent, inner, length, elements);
}

Tensor *tensor_new(Arena *arena, ElementType type, int extent0, int extent1)
{
    assert(extent0 > 0 && extent1 > 0);
    int extent[2] = {extent0, extent1};
    PlanBuffer buffer = layout_padded(type, extent, layout_inner_axis(extent), 0);
    buffer.tensor.data = arena_alloc(arena, buffer.size, 1);
    return ARENA_COPY(arena, Tensor, &buffer.tensor, 1);
}

Tensor *tensor_named(Arena *arena, const char *name, ElementType type, int count)
{
    Tensor *tensor = tensor_new(arena, type, count, 1);
    tensor->name = name;
    return tensor;
}

Tensor *tensor_like(Arena *arena, const Tensor *tensor, const char *suffix)
{
    Tensor *like = tensor_new(arena, tensor->type, tensor->extent[0], tensor->extent[1]);
    like->name = tensor->name ? string_format(arena, "%s%s", tensor->name, suffix) : NULL;
    return like;
}

size_t tensor_span(const Tensor *tensor)
{
    const char *last = tensor_at(tensor, tensor->extent[0] - 1, tensor->extent[1] - 1);
    return (size_t)(last - (const char *)tensor->data) + element_size(tensor->type);
}

void tensor_swap(const Tensor *a, const Tensor *b)
{
    size_t size = tensor_span(a);
    assert(size == tensor_span(b));
    char held[1024];
    for (size_t at = 0; at < size; at += sizeof held) {
        size_t count = size - at < sizeof held ? size - at : sizeof held;
        memcpy(held, (char *)a->data + at, count);
        memcpy((char *)a->data + at, (char *)b->data + at, count);
        memcpy((char *)b->data + at, held, count);
    }
}

void tensor_copy(const Tensor *to, const Tensor *from)
{
    assert(to->extent[0] == from->extent[0] && to->extent[1] == from->extent[1]);
    if (to->type == from->type && to->stride[0] == from->stride[0] &&
        to->stride[1] == from->stride[1]) {
        memcpy(to->data, from->data, tensor_span(from));
        return;
    }
    for (int j = 0; j < from->extent[1]; j++)
        for (int i = 0; i < from->extent[0]; i++)
            tensor_set(to, i, j, tensor_get(from, i, j));
}

bool tensor_is_finite(const Tensor *tensor)
{
    bool finite = true;
    for (int j = 0; j < tensor->extent[1]; j++)
        for (int i = 0; i < tensor->extent[0]; i++)
            finite &= isfinite(tensor_get(tensor, i, j)) != 0;
    return finite;
}
