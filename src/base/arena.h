/* Memory that is released all at once.
 *
 * Allocation never returns NULL.  When memory runs out, control returns to the innermost
 * `arena_try` of the calling thread, whose caller frees the arena and reports it.  So code inside
 * a parallel region allocates beforehand or has an `arena_try` of its own, and anything else that
 * needs releasing goes through `arena_defer`.  An arena serves one thread at a time. */
#ifndef NETC_BASE_ARENA_H
#define NETC_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Arena Arena;

/* A new arena.  It is freed with `parent`, if there is one, unless it is freed earlier. */
Arena *arena_new(Arena *parent);
void arena_free(Arena *arena);

/* From now on, neither it nor any new child puts anything in a temporary file, which a forked
 * process would share; see memory.h.  That is for what outlasts a call of the library. */
void arena_keep_resident(Arena *arena);
bool arena_is_resident(const Arena *arena);

/* `count` zeroed items.  A block of 64 bytes or more starts on a cache line. */
void *arena_alloc(Arena *arena, uint64_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);

/* Call `release(resource)` when the arena is freed, latest first.  All that the arena has
 * allocated is still there then, though its children are gone. */
void arena_defer(Arena *arena, void (*release)(void *), void *resource);

/* Run `work(context)`.  False if memory ran out on the way. */
bool arena_try(void (*work)(void *), void *context);

/* Leave for the innermost `arena_try`; for when another library's allocation fails. */
_Noreturn void arena_out_of_memory(void);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_COPY(arena, Type, items, count) \
    ((Type *)arena_copy(arena, items, count, sizeof(Type)))

/* `count` has no brackets, so that a product such as `rows * width` is made in 64 bits even where
 * `size_t` has 32. */
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, (uint64_t)count, sizeof(Type)))

/* A growing array; all zeros is an empty one.  Pushing may move the items.  A list whose capacity
 * is 0 borrows its items, and copies them before it grows. */
#define LIST(Type)              \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

/* Append a value.  `list` is evaluated more than once, and the value must not push to it. */
#define LIST_PUSH(arena, list, ...)                                                             \
    ((list).items =                                                                             \
         arena_grow(arena, (list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

/* Initialises a list that borrows `length` items of another, from `first` on. */
#define LIST_SLICE(list, first, length) \
    .items = (list).items ? (list).items + (first) : NULL, .count = (length)

/* The items, with room for one more. */
void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size);

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
