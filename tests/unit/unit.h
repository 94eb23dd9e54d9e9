/* cmocka with the headers that it needs, and an arena and scratch files for each test. */
#ifndef NETC_TESTS_UNIT_H
#define NETC_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/arena.h"

#ifdef HAVE_LLVM
#define UNIT_HAS_JIT true
#else
#define UNIT_HAS_JIT false
#endif

static inline int unit_open_arena(void **state)
{
    *state = arena_new(NULL);
    return 0;
}

static inline int unit_free_arena(void **state)
{
    arena_free(*state);
    return 0;
}

/* A test whose `*state` is a new arena. */
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, unit_open_arena, unit_free_arena)

static inline void assert_close(double actual, double wanted, double tolerance)
{
    if (!(fabs(actual - wanted) <= tolerance))
        fail_msg("%.10g is not %.10g within %g", actual, wanted, tolerance);
}

static inline void remove_file(void *path)
{
    unlink(path);
}

/* The name of a new, empty file that goes with the arena. */
static inline const char *scratch_file(Arena *arena)
{
    static const char pattern[] = "/tmp/netc-test-XXXXXX";
    char *path = ARENA_COPY(arena, char, pattern, sizeof pattern);
    assert_int_equal(close(mkstemp(path)), 0);
    arena_defer(arena, remove_file, path);
    return path;
}

#endif
