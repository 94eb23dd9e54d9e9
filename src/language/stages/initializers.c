#include "language/stages/initializers.h"

#include <math.h>

static double random_signed(Random *random)
{
    return 2 * random_uniform(random) - 1;
}

static void fill(const Tensor *weights, double scale, double (*draw)(Random *), Random *random)
{
    for (int output = 0; output < weights->extent[0]; output++)
        for (int input = 0; input < weights->extent[1]; input++)
            tensor_set(weights, output, input, scale * draw(random));
}

static void glorot(const Tensor *weights, const Call *call, Random *random)
{
    (void)call;
    fill(weights, sqrt(6.0 / (weights->extent[0] + weights->extent[1])), random_signed, random);
}

static void he(const Tensor *weights, const Call *call, Random *random)
{
    (void)call;
    fill(weights, sqrt(2.0 / weights->extent[1]), random_normal, random);
}

static void lecun(const Tensor *weights, const Call *call, Random *random)
{
    (void)call;
    fill(weights, sqrt(1.0 / weights->extent[1]), random_normal, random);
}

static void uniform(const Tensor *weights, const Call *call, Random *random)
{
    fill(weights, call_number(call, "a"), random_signed, random);
}

static void normal(const Tensor *weights, const Call *call, Random *random)
{
    fill(weights, call_number(call, "sd"), random_normal, random);
}

/* Each unit gets `count` inputs, each chosen in turn with the chance that the quota leaves it. */
static void connect_some(const Tensor *weights, int count, double limit, Random *random)
{
    int inputs = weights->extent[1];
    for (int output = 0; output < weights->extent[0]; output++) {
        for (int input = 0, wanted = count; wanted > 0; input++) {
            if (random_below(random, (uint32_t)(inputs - input)) < (uint32_t)wanted) {
                tensor_set(weights, output, input, limit * random_signed(random));
                wanted--;
            }
        }
    }
}

static int fan_in(const Tensor *weights, const Call *call)
{
    return (int)fmin(call_number(call, "k"), weights->extent[1]);
}

static void sparse(const Tensor *weights, const Call *call, Random *random)
{
    int count = fan_in(weights, call);
    connect_some(weights, count, sqrt(3.0 / count), random);
}

static void sparse_glorot(const Tensor *weights, const Call *call, Random *random)
{
    int count = fan_in(weights, call);
    connect_some(weights, count, sqrt(6.0 / (count + weights->extent[0])), random);
}

static const Initializer rows[] = {
    {{.name = "glorot", .doc = "Uniform within sqrt(6 / (inputs + outputs)) of 0."}, glorot},
    {{"sparse",
      "For each unit, `k` inputs at random, uniform within sqrt(3 / k) of 0.  The rest start at 0 "
      "and train.",
      .params = {{"k", ACCEPTS_COUNT, .fallback = "15"}}},
     sparse},
    {{"sparse_glorot", "Like `sparse`, but within sqrt(6 / (k + outputs)) of 0.",
      .params = {{"k", ACCEPTS_COUNT, .fallback = "15"}}},
     sparse_glorot},
    {{.name = "he", .doc = "Normal, with a variance of 2 / inputs."}, he},
    {{.name = "lecun", .doc = "Normal, with a variance of 1 / inputs."}, lecun},
    {{"uniform", "Uniform within `a` of 0.", .params = {{"a", .accepts = ACCEPTS_POSITIVE}}},
     uniform},
    {{"normal", "Normal, with a standard deviation of `sd`.",
      .params = {{"sd", .accepts = ACCEPTS_POSITIVE}}},
     normal},
    {{.name = "zeros", .doc = "All zero."}, NULL},
};

const Choices initializers = CHOICES(rows);
