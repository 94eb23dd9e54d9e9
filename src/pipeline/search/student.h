/* Makes the program of a small model out of the full model's: fewer features, a smaller network. */
#ifndef NETC_SEARCH_STUDENT_H
#define NETC_SEARCH_STUDENT_H

#include "pipeline/search/features.h"

typedef struct {
    Features features; /* the most useful first */
    size_t count;      /* of those, that it keeps */
    double scale;      /* of all their sizes, beside the full model's */
    int depth, width;  /* of its hidden layers; with none, it is linear */
} Architecture;

/* How long it trains. */
typedef struct {
    int epochs, batch;
    double dropout; /* of its inputs */
} StudentTraining;

typedef struct {
    const BoundProgram *bound; /* NULL if it would have no inputs */
    const LineOrigin *origins; /* for each input line */
} Student;

Student student_of(Arena *arena, const Model *full, const Architecture *shape,
                   StudentTraining training);

typedef struct {
    double flash, ram;
    double largest; /* of one layer, in flash */
} LayerBytes;

/* Roughly the bytes of its layers, given so many inputs, and those that one feature adds.  They
 * guide the search, which then measures what it finds. */
LayerBytes layers_bytes(const Model *full, const Architecture *shape, int inputs);
double feature_bytes(Arena *arena, const Model *full, const Architecture *shape,
                     const Feature *feature);

/* What one weight takes on the model's device. */
static inline double weight_bytes(const Model *model)
{
    return model_settings(model)->device.arithmetic == ARITHMETIC_INTEGER ? 1 : sizeof(float);
}

#endif
