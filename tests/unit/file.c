/* Files are read within a limit, and written whole or not at all. */
#include "unit.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum { OTHER_USER = 12345, OTHER_GROUP = 23456 };

static bool is_mount_point; /* of every file that is renamed over */
static bool name_is_on_disk;

int __real_rename(const char *from, const char *to),
    __wrap_rename(const char *from, const char *to);
int __real_fsync(int descriptor), __wrap_fsync(int descriptor);

int __wrap_rename(const char *from, const char *to)
{
    name_is_on_disk = false;
    errno = EBUSY;
    return is_mount_point ? -1 : __real_rename(from, to);
}

int __wrap_fsync(int descriptor)
{
    struct stat synced, folder;
    name_is_on_disk |= fstat(descriptor, &synced) == 0 && stat(".", &folder) == 0 &&
                       synced.st_ino == folder.st_ino;
    return __real_fsync(descriptor);
}

static void remove_folder(void *path)
{
    unlink("old");
    unlink("link");
    unlink("new");
    assert_int_equal(rmdir(path), 0);
}

/* Go to a new folder that holds the file `old`. */
static Diagnostics enter_folder(Arena *arena)
{
    static const char pattern[] = "/tmp/netc-test-XXXXXX";
    char *path = ARENA_COPY(arena, char, pattern, sizeof pattern);
    assert_non_null(mkdtemp(path));
    assert_int_equal(chdir(path), 0);
    arena_defer(arena, remove_folder, path);
    Diagnostics diags = {.arena = arena};
    assert_true(file_write("old", "before", 6, &diags));
    return diags;
}

static const char *contents(Diagnostics *diags, const char *path)
{
    const Source *source = file_read(diags->arena, path, 100, diags);
    return source ? source->text : "";
}

static const char *last_message(const Diagnostics *diags)
{
    return diags->list.count ? diags->list.items[diags->list.count - 1]->message.text : "";
}

static void assert_untouched(Diagnostics *diags)
{
    assert_string_equal(contents(diags, "old"), "before");
    glob_t found;
    assert_int_equal(glob(".netc*", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

static void reading_stops_at_the_limit(void **state)
{
    Diagnostics diags = enter_folder(*state);
    assert_non_null(file_read(*state, "old", 6, &diags));
    assert_null(file_read(*state, "old", 5, &diags));
    assert_null(file_read(*state, "/dev/zero", 100000, &diags));
    assert_string_equal(last_message(&diags), "/dev/zero is larger than the limit of 100000 bytes");
    assert_null(file_read(*state, "absent", 100, &diags));
    assert_string_equal(last_message(&diags), "cannot read absent: No such file or directory");
    assert_null(file_read(*state, ".", 100, &diags));
    assert_string_equal(last_message(&diags), "cannot read .: Is a directory");
}

static void an_abandoned_output_changes_nothing(void **state)
{
    Diagnostics diags = enter_folder(*state);
    Arena *scope = arena_new(*state);
    FILE *stream = output_stream(output_open(scope, "old", &diags));
    fputs("after", stream);
    fflush(stream);
    assert_string_equal(contents(&diags, "old"), "before");
    arena_free(scope);
    assert_untouched(&diags);
}

static void a_failed_write_changes_nothing(void **state)
{
    Diagnostics diags = enter_folder(*state);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t size = 20; size < 1000000; size *= 8) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
        bool written = file_write("old", ARENA_ARRAY(*state, char, size), size, &diags);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_false(written);
        assert_string_equal(last_message(&diags), "cannot write old: File too large");
        assert_untouched(&diags);
    }
    assert_false(file_write("absent/new", "x", 1, &diags));
    assert_false(file_write(".", "x", 1, &diags));
}

static void links_and_permissions_survive(void **state)
{
    Diagnostics diags = enter_folder(*state);
    assert_int_equal(symlink("new", "link"), 0);
    assert_true(file_write("link", "first", 5, &diags));
    assert_int_equal(chmod("new", 0600), 0);
    assert_true(file_write("./link", "second", 6, &diags));
    assert_string_equal(contents(&diags, "new"), "second");
    struct stat status;
    assert_int_equal(stat("new", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);

    assert_true(file_would_replace("link", "./new"));
    assert_false(file_would_replace("old", "new"));
    assert_false(file_would_replace("absent", "new"));
}

static void the_new_name_reaches_the_disk(void **state)
{
    Diagnostics diags = enter_folder(*state);
    assert_true(file_write("new", "x", 1, &diags));
    assert_true(name_is_on_disk);
}

static void a_mount_point_is_overwritten(void **state)
{
    Diagnostics diags = enter_folder(*state);
    const char *texts[] = {string_format(*state, "%0*d", 3 * BUFSIZ + 1, 7), "", "after", "before"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        is_mount_point = true;
        bool written = file_write("old", texts[i], strlen(texts[i]), &diags);
        is_mount_point = false;
        assert_true(written);
        assert_string_equal(file_read(*state, "old", SIZE_MAX / 2, &diags)->text, texts[i]);
    }
    assert_untouched(&diags);
}

static void what_cannot_be_put_in_place_is_kept(void **state)
{
    Diagnostics diags = enter_folder(*state);
    Arena *scope = arena_new(*state);
    OutputFile *file = output_open(scope, "new", &diags);
    fputs("precious", output_stream(file));
    assert_int_equal(mkdir("new", 0700), 0);
    assert_false(output_commit(file, &diags));
    arena_free(scope);
    assert_int_equal(rmdir("new"), 0);
    assert_string_equal(last_message(&diags), "cannot write new: Is a directory");
    const char *kept = strrchr(diags.list.items[0]->help, ' ') + 1;
    assert_string_equal(contents(&diags, kept), "precious");
    assert_int_equal(unlink(kept), 0);
}

static void assert_owned(Diagnostics *diags, const char *text)
{
    struct stat status;
    assert_int_equal(stat("old", &status), 0);
    assert_int_equal(status.st_uid, OTHER_USER);
    assert_int_equal(status.st_gid, OTHER_GROUP);
    assert_int_equal(status.st_mode & 0777, 0666);
    assert_string_equal(contents(diags, "old"), text);
}

static void the_owner_survives(void **state)
{
    Diagnostics diags = enter_folder(*state);
    if (chown("old", OTHER_USER, OTHER_GROUP) != 0)
        skip(); /* it takes root */
    assert_int_equal(chmod("old", 0666) | chmod(".", 0777), 0);
    assert_true(file_write("old", "by root", 7, &diags));
    assert_owned(&diags, "by root");

    if (fork() == 0)
        _exit(setuid(OTHER_USER + 1) != 0 || !file_write("old", "before", 6, &diags));
    int status;
    wait(&status);
    assert_int_equal(status, 0);
    assert_owned(&diags, "before");
    assert_untouched(&diags);
}

static void pipes_and_open_files_are_written_in_place(void **state)
{
    Diagnostics diags = enter_folder(*state);
    assert_int_equal(mkfifo("new", 0600), 0);
    int reader = open("new", O_RDONLY | O_NONBLOCK);
    assert_true(file_write("new", "piped", 5, &diags));
    char received[8] = "";
    assert_int_equal(read(reader, received, sizeof received), 5);
    assert_false(file_would_replace("new", "new"));
    close(reader);

    int descriptor = open("old", O_WRONLY | O_APPEND);
    assert_true(file_write(string_format(*state, "/dev/fd/%d", descriptor), "!", 1, &diags));
    close(descriptor);
    assert_string_equal(contents(&diags, "old"), "before!");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(reading_stops_at_the_limit),
        ARENA_TEST(an_abandoned_output_changes_nothing),
        ARENA_TEST(a_failed_write_changes_nothing),
        ARENA_TEST(links_and_permissions_survive),
        ARENA_TEST(the_new_name_reaches_the_disk),
        ARENA_TEST(a_mount_point_is_overwritten),
        ARENA_TEST(what_cannot_be_put_in_place_is_kept),
        ARENA_TEST(the_owner_survives),
        ARENA_TEST(pipes_and_open_files_are_written_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
