/* What is past the memory limit goes to files and keeps its contents, and limits are read right. */
#include "base/memory.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/buffer.h"
#include "base/file.h"
#include "base/resources.h"
#include "base/temporary.h"
#include "unit.h"

enum { MEGABYTE = 1 << 20 };

static void impose_least_limit(Arena *arena)
{
    if (folder_is_in_memory(temporary_folder()))
        skip();
    arena_defer(arena, memory_limit_lift, memory_limit_impose(LEAST_MEMORY_LIMIT));
}

static void a_buffer_keeps_its_contents_on_the_way_to_a_file(void **state)
{
    enum { COUNT = 5 * MEGABYTE };
    impose_least_limit(*state);
    Buffer *buffer = buffer_new(*state);
    uint32_t *items = buffer_reserve(buffer, sizeof *items);
    assert_false(buffer->is_mapped);
    for (uint32_t i = 0; i < COUNT; i++)
        (items = buffer_reserve(buffer, (i + 1) * sizeof *items))[i] = i;
    assert_true(buffer->is_mapped);
    size_t wrong = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        wrong += items[i] != i;
    assert_int_equal(wrong, 0);
}

static bool is_mapped(Arena *parent, size_t size)
{
    Arena *arena = arena_new(parent);
    Buffer *buffer = buffer_new(arena);
    buffer_reserve(buffer, size);
    bool mapped = buffer->is_mapped;
    arena_free(arena);
    return mapped;
}

static void the_least_limit_holds_until_it_is_lifted(void **state)
{
    arena_defer(*state, memory_limit_lift, memory_limit_impose((size_t)1024 * MEGABYTE));
    Arena *call = arena_new(*state);
    impose_least_limit(call);
    assert_true(is_mapped(*state, LEAST_MEMORY_LIMIT));
    arena_free(call);
    assert_false(is_mapped(*state, LEAST_MEMORY_LIMIT));
}

static void a_resident_arena_maps_nothing(void **state)
{
    impose_least_limit(*state);
    arena_keep_resident(*state);
    assert_false(is_mapped(*state, LEAST_MEMORY_LIMIT));
}

static void sizes_are_read(void **state)
{
    (void)state;
    assert_int_equal(memory_limit_parse("500M"), 500 * MEGABYTE);
    assert_int_equal(memory_limit_parse("1.5g"), 1536 * MEGABYTE);
    assert_int_equal(memory_limit_parse("1GiB"), 1024 * MEGABYTE);
    assert_int_equal(memory_limit_parse("20000000"), 20000000);
    const char *wrong[] = {"", "G", "2", "1M", "-2G", "2X", "2GG", "nan", "inf", "1e30T"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(memory_limit_parse(wrong[i]), 0);
}

static void remove_path(void *path)
{
    remove(path);
}

/* The limits in a tree of these files: a path, its text, and so on up to a NULL. */
static CgroupLimits limits_in(Arena *arena, const char *const *files)
{
    char *root = (char *)string_format(arena, "%s/netc-test-XXXXXX", temporary_folder());
    assert_non_null(mkdtemp(root));
    Arena *tree = arena_new(arena);
    arena_defer(tree, remove_path, root);
    for (; *files; files += 2) {
        char *path = (char *)string_format(arena, "%s/%s", root, files[0]);
        for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
            char *folder = (char *)string_copy(arena, path, (size_t)(slash - path));
            if (mkdir(folder, 0700) == 0)
                arena_defer(tree, remove_path, folder);
        }
        assert_true(file_write(path, files[1], strlen(files[1]), diagnostics_new(arena)));
        arena_defer(tree, remove_path, path);
    }
    CgroupLimits limits = cgroup_limits(root);
    arena_free(tree);
    return limits;
}

static void version_2_takes_the_least_of_a_group_and_its_ancestors(void **state)
{
    const char *files[] = {
        "proc/self/cgroup",
        "0::/jobs/one\n",
        "sys/fs/cgroup/jobs/memory.max",
        "3000\n",
        "sys/fs/cgroup/jobs/cpu.max",
        "max 100000\n",
        "sys/fs/cgroup/jobs/one/memory.max",
        "max\n",
        "sys/fs/cgroup/jobs/one/cpu.max",
        "150000 100000\n",
        "sys/fs/cgroup/jobs/two/memory.max",
        "1000\n",
        NULL,
    };
    CgroupLimits limits = limits_in(*state, files);
    assert_true(limits.bytes == 3000 && limits.cores == 1.5);
}

static void version_1_finds_a_containers_group_at_the_top(void **state)
{
    const char *files[] = {
        "proc/self/cgroup",
        "5:cpuset:/\n4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/\n",
        "sys/fs/cgroup/memory/memory.limit_in_bytes",
        "2000\n",
        "sys/fs/cgroup/cpu/cpu.cfs_quota_us",
        "200000\n",
        "sys/fs/cgroup/cpu/cpu.cfs_period_us",
        "50000\n",
        NULL,
    };
    CgroupLimits limits = limits_in(*state, files);
    assert_true(limits.bytes == 2000 && limits.cores == 4);
}

static void a_group_may_have_no_limits(void **state)
{
    const char *files[] = {"proc/self/cgroup", "1:cpu:/\n", "sys/fs/cgroup/cpu/cpu.cfs_quota_us",
                           "-1\n", NULL};
    CgroupLimits limits = limits_in(*state, files);
    assert_true(isinf(limits.bytes) && isinf(limits.cores));
}

typedef struct {
    const char *later;
    char seen;
} Reader;

static void read_later(void *resource)
{
    Reader *reader = resource;
    reader->seen = reader->later[MEGABYTE];
}

static void a_release_may_read_what_was_allocated_after_it(void **state)
{
    impose_least_limit(*state);
    Arena *arena = arena_new(*state);
    Reader reader = {0};
    arena_defer(arena, read_later, &reader);
    char *later = ARENA_ARRAY(arena, char, LEAST_MEMORY_LIMIT);
    later[MEGABYTE] = 'x';
    reader.later = later;
    arena_free(arena);
    assert_int_equal(reader.seen, 'x');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_buffer_keeps_its_contents_on_the_way_to_a_file),
        ARENA_TEST(the_least_limit_holds_until_it_is_lifted),
        ARENA_TEST(a_resident_arena_maps_nothing),
        ARENA_TEST(a_release_may_read_what_was_allocated_after_it),
        ARENA_TEST(sizes_are_read),
        ARENA_TEST(version_2_takes_the_least_of_a_group_and_its_ancestors),
        ARENA_TEST(version_1_finds_a_containers_group_at_the_top),
        ARENA_TEST(a_group_may_have_no_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
