/* How a dense layer's weights start. */
#ifndef NETC_STAGES_INITIALIZERS_H
#define NETC_STAGES_INITIALIZERS_H

#include "base/random.h"
#include "language/stages/call.h"
#include "runtime/tensor.h"

typedef struct {
    Signature signature;

    /* `weights` is outputs by inputs, and zeroed.  NULL leaves it so. */
    void (*initialize)(const Tensor *weights, const Call *call, Random *random);
} Initializer;

extern const Choices initializers;

#endif
