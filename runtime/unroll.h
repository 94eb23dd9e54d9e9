/* UNROLL goes before a short loop whose length is a constant once its function is inlined. */
#ifndef NETC_RUNTIME_UNROLL_H
#define NETC_RUNTIME_UNROLL_H

/* Given a count, clang would unroll before inlining, and leave a loop. */
#ifdef __clang__
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("GCC unroll 24")
#endif

#endif
