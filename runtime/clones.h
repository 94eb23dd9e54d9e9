/* FOR_EACH_PROCESSOR compiles a function for several kinds of processor, of which the loader picks
 * the best.  REGISTER_BYTES is the size of a vector register in such a function. */
#ifndef NETC_RUNTIME_CLONES_H
#define NETC_RUNTIME_CLONES_H

#ifdef HAVE_TARGET_CLONES
#define FOR_EACH_PROCESSOR \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define REGISTER_BYTES \
    (__builtin_cpu_supports("avx512f") ? 64 : __builtin_cpu_supports("avx2") ? 32 : 16)
#else
#define FOR_EACH_PROCESSOR
#if defined __AVX512F__
#define REGISTER_BYTES 64
#elif defined __AVX__
#define REGISTER_BYTES 32
#else
#define REGISTER_BYTES 16
#endif
#endif

#endif
