/* A matrix in memory.  Axis 0 counts units; axis 1 counts rows, or a layer's inputs. */
#ifndef NETC_RUNTIME_TENSOR_H
#define NETC_RUNTIME_TENSOR_H

#include <stddef.h>

typedef enum { TYPE_F32, TYPE_F64 } ElementType;

typedef struct {
    ElementType type;
    int extent[2];
    size_t stride[2]; /* in elements; one is 1, and the other may leave padding */
    void *data;
    const char *name; /* for printing and saving; may be NULL */
} Tensor;

static inline const char *element_name(ElementType type)
{
    return type == TYPE_F32 ? "f32" : "f64";
}

static inline size_t element_size(ElementType type)
{
    return type == TYPE_F32 ? sizeof(float) : sizeof(double);
}

static inline void *tensor_at(const Tensor *tensor, size_t i, size_t j)
{
    size_t index = i * tensor->stride[0] + j * tensor->stride[1];
    return (char *)tensor->data + index * element_size(tensor->type);
}

static inline double tensor_get(const Tensor *tensor, size_t i, size_t j)
{
    const void *element = tensor_at(tensor, i, j);
    return tensor->type == TYPE_F32 ? *(const float *)element : *(const double *)element;
}

static inline void tensor_set(const Tensor *tensor, size_t i, size_t j, double value)
{
    void *element = tensor_at(tensor, i, j);
    if (tensor->type == TYPE_F32)
        *(float *)element = (float)value;
    else
        *(double *)element = value;
}

#endif
