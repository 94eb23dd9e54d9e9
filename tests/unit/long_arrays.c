/* The passes that go through long arrays in order give what the plain ones do. */
#include "base/keys.h"
#include "base/sort.h"
#include "core/train/shuffle.h"
#include "unit.h"

static uint64_t *random_keys(Arena *arena, size_t count, uint32_t kinds)
{
    Random random = random_stream(kinds, "keys");
    uint64_t *keys = ARENA_ARRAY(arena, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = random_below(&random, kinds);
    return keys;
}

static void firsts_are_found_among_few_or_many_kinds(void **state)
{
    enum { COUNT = 3 * KEYS_AT_ONCE + 7 };
    for (uint32_t kinds = 1; kinds <= 1000000; kinds *= 100) {
        const uint64_t *keys = random_keys(*state, COUNT, kinds);
        const uint32_t *firsts = keys_find_firsts(*state, keys, COUNT);
        size_t *after_first = ARENA_ARRAY(*state, size_t, kinds), wrong = 0;
        for (size_t i = 0; i < COUNT; i++) {
            after_first[keys[i]] = after_first[keys[i]] ? after_first[keys[i]] : i + 1;
            wrong += firsts[i] + 1 != after_first[keys[i]];
        }
        assert_int_equal(wrong, 0);
    }
}

static int rising(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void a_long_array_is_sorted(void **state)
{
    enum { COUNT = 300001 };
    uint64_t *ours = random_keys(*state, COUNT, COUNT), *theirs = random_keys(*state, COUNT, COUNT);
    sort_items(ours, COUNT, sizeof *ours, rising);
    qsort(theirs, COUNT, sizeof *theirs, rising);
    assert_memory_equal(ours, theirs, COUNT * sizeof *ours);
}

enum { WIDTH = 256, BLOCK_ROWS = SHUFFLE_BLOCK_BYTES / (WIDTH * sizeof(float)) };

/* A run of a window's length lies in at most three, since the last block may be short. */
static void assert_local_and_fair(Arena *arena, RowSet run, size_t row_count)
{
    bool *is_touched = ARENA_ARRAY(arena, bool, row_count / BLOCK_ROWS + 1);
    size_t blocks = 0, early = 0, neighbours = 0;
    for (size_t i = 0; i < run.count; i++) {
        blocks += !is_touched[run.items[i] / BLOCK_ROWS];
        is_touched[run.items[i] / BLOCK_ROWS] = true;
        early += run.items[i] < row_count / 10;
        neighbours += i > 0 && run.items[i] / BLOCK_ROWS == run.items[i - 1] / BLOCK_ROWS;
    }
    assert_in_range(blocks, WINDOW_BLOCKS / 2, 3 * WINDOW_BLOCKS);
    assert_in_range(early, run.count * 95 / 1000, run.count * 105 / 1000);
    assert_in_range(neighbours, 0, run.count / 100);
}

static void an_epoch_by_blocks_takes_each_row_once(void **state)
{
    enum { ROW_COUNT = 500003, RUN = WINDOW_BLOCKS * BLOCK_ROWS };
    Examples examples = {.width = WIDTH, .train = rows_in_order(*state, ROW_COUNT)};
    Shuffler *shuffler = shuffler_new(*state, &examples, 1);
    uint32_t earlier_start = 0;
    for (int epoch = 0; epoch < 2; epoch++) {
        shuffler_shuffle(shuffler);
        RowSet order = shuffler_order(shuffler);
        assert_int_equal(order.count, ROW_COUNT);
        assert_int_equal(rows_without(*state, examples.train, order).count, 0);
        for (size_t first = 0; first + RUN <= ROW_COUNT; first += RUN)
            assert_local_and_fair(*state, rows_part(order, first, RUN), ROW_COUNT);
        assert_int_not_equal(*order.items, earlier_start);
        earlier_start = *order.items;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(firsts_are_found_among_few_or_many_kinds),
        ARENA_TEST(a_long_array_is_sorted),
        ARENA_TEST(an_epoch_by_blocks_takes_each_row_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
