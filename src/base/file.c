#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ_SIZE = 16 * 1024, MAX_LINKS = 40 };

bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *table_file_name(const char *path)
{
    return is_standard_stream(path) ? "standard input" : path;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static void close_stream(void *stream)
{
    fclose(stream);
}

static FILE *open_until_freed(Arena *scope, const char *path, const char *mode)
{
    FILE *stream = fopen(path, mode);
    if (stream)
        arena_defer(scope, close_stream, stream);
    return stream;
}

/* Read to the end, or far enough past `limit` to know.  False if the file is too large. */
static bool read_all(Arena *arena, FILE *stream, size_t limit, Source *source)
{
    size_t capacity = FIRST_READ_SIZE;
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uintmax_t)status.st_size > limit)
            return false;
        capacity = (size_t)status.st_size + 1;
    }
    for (;; capacity = capacity > limit / 2 ? limit + 1 : 2 * capacity) {
        char *bytes = ARENA_ARRAY(arena, char, capacity);
        source->text = memcpy(bytes, source->text, source->length);
        source->length += fread(bytes + source->length, 1, capacity - source->length, stream);
        if (source->length < capacity || source->length > limit)
            return source->length <= limit;
    }
}

const Source *file_read(Arena *arena, const char *path, size_t limit, Diagnostics *diags)
{
    Source *source = ARENA_NEW(arena, Source);
    source->name = string_duplicate(arena, is_standard_stream(path) ? "<stdin>" : path);
    source->text = "";

    Arena *scope = arena_new(arena);
    FILE *stream = is_standard_stream(path) ? stdin : open_until_freed(scope, path, "rbe");
    bool fits = stream && read_all(arena, stream, limit, source);
    bool failed = !stream || ferror(stream);
    if (failed)
        diag_error(diags, NO_SPAN, "cannot read %s: %s", source->name, strerror(errno));
    else if (!fits)
        diag_error(diags, NO_SPAN, "%s is larger than the limit of %zu bytes", source->name, limit);
    arena_free(scope);
    return fits && !failed ? source : NULL;
}

struct OutputFile {
    Arena *arena;
    const char *name;      /* for messages */
    const char *target;    /* the path to rename to; NULL if the stream is written directly */
    const char *temporary; /* the path that the new file has meanwhile, if it has one */
    bool in_place;         /* the new file is to be copied over the target, and not renamed */
    FILE *stream;
};

static int close_output(OutputFile *file)
{
    FILE *stream = file->stream;
    file->stream = NULL;
    return stream && stream != stdout && stream != stderr ? fclose(stream) : 0;
}

static void discard_output(void *resource)
{
    OutputFile *file = resource;
    close_output(file);
    if (file->temporary)
        unlink(file->temporary);
    file->temporary = NULL;
}

static bool fail_output(OutputFile *file, Diagnostics *diags)
{
    int cause = errno ? errno : EIO;
    discard_output(file);
    diag_error(diags, NO_SPAN, "cannot write %s: %s", file->name, strerror(cause));
    return false;
}

/* The path of `name` in the folder that holds `path`. */
static const char *beside(Arena *arena, const char *path, const char *name)
{
    return string_format(arena, "%.*s%s", (int)(base_name(path) - path), path, name);
}

/* Unlike realpath, this also follows a link to a file that is yet to be made. */
static const char *follow_links(Arena *arena, const char *path)
{
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX] = {0};
        if (readlink(path, link, sizeof link - 1) < 0)
            break;
        path = beside(arena, link[0] == '/' ? "" : path, link);
    }
    return path;
}

static const char *descriptor_path(Arena *arena, int descriptor)
{
    return string_format(arena, "/proc/self/fd/%d", descriptor);
}

/* Take an unused name beside the target, for the file `unnamed` or, if that is -1, for a new one.
 * Returns the file's descriptor, or -1. */
static int take_temporary_name(OutputFile *file, int unnamed)
{
    for (unsigned attempt = 0;; attempt++) {
        const char *name = string_format(file->arena, ".netc-%d-%u.tmp", (int)getpid(), attempt);
        const char *path = beside(file->arena, file->target, name);
        int descriptor = unnamed;
        if (unnamed < 0)
            descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        else if (linkat(AT_FDCWD, descriptor_path(file->arena, unnamed), AT_FDCWD, path,
                        AT_SYMLINK_FOLLOW) != 0)
            descriptor = -1;
        if (descriptor >= 0)
            file->temporary = path;
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

/* Where the system allows, the file has no name while it is written: a kill then leaves nothing. */
static int create_temporary(OutputFile *file)
{
#ifdef O_TMPFILE
    const char *folder = beside(file->arena, file->target, ".");
    int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0 && access(descriptor_path(file->arena, descriptor), F_OK) == 0)
        return descriptor;
    if (descriptor >= 0)
        close(descriptor);
#endif
    return take_temporary_name(file, -1);
}

/* False if the file can't have that owner and group, as when another user has the old one.  The
 * calls also fail on file systems that have no owners or permissions, where nothing is lost. */
static bool take_ownership(int descriptor, const struct stat *existing)
{
    struct stat made;
    bool taken = fchown(descriptor, existing->st_uid, existing->st_gid) == 0 ||
                 (fstat(descriptor, &made) == 0 && made.st_uid == existing->st_uid &&
                  made.st_gid == existing->st_gid);
    fchmod(descriptor, taken ? existing->st_mode & 0777 : 0600);
    return taken;
}

static FILE *open_replacement(OutputFile *file, const char *path, const struct stat *existing)
{
    if (existing && access(path, W_OK) != 0)
        return NULL;
    file->target = follow_links(file->arena, path);
    int descriptor = create_temporary(file);
    if (descriptor < 0)
        return NULL;
    file->in_place = existing && !take_ownership(descriptor, existing);
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream)
        close(descriptor);
    return stream;
}

static bool is_behind(FILE *stream, const struct stat *status)
{
    struct stat other;
    return fstat(fileno(stream), &other) == 0 && is_same_file(status, &other);
}

static FILE *open_stream(OutputFile *file, const char *path)
{
    struct stat status;
    if (is_standard_stream(path))
        return stdout;
    if (stat(path, &status) != 0)
        return errno == ENOENT && *path ? open_replacement(file, path, NULL) : NULL;

    /* /dev/stdout and its like may lead to a regular file, which the shell has open. */
    if (is_behind(stdout, &status))
        return stdout;
    if (is_behind(stderr, &status))
        return stderr;
    if (!S_ISREG(status.st_mode) || starts_with(path, "/dev/fd/"))
        return fopen(path, "abe");
    return open_replacement(file, path, &status);
}

OutputFile *output_open(Arena *arena, const char *path, Diagnostics *diags)
{
    OutputFile *file = ARENA_NEW(arena, OutputFile);
    file->arena = arena;
    file->name = string_duplicate(arena, is_standard_stream(path) ? "standard output" : path);
    /* A child arena is released before any of its parent's memory, such as the paths. */
    arena_defer(arena_new(arena), discard_output, file);
    file->stream = open_stream(file, path);
    if (file->stream)
        return file;
    fail_output(file, diags);
    return NULL;
}

FILE *output_stream(const OutputFile *file)
{
    return file->stream;
}

bool output_replaces_file(const OutputFile *file)
{
    struct stat status;
    return file->target && stat(file->target, &status) == 0 && status.st_size > 0;
}

/* Some file systems have nothing to sync, and say EINVAL. */
static bool sync_descriptor(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL;
}

/* A new name is on the disk only once its folder is.  One that can't be read can't be synced. */
static bool sync_folder(OutputFile *file)
{
    int folder = open(beside(file->arena, file->target, "."), O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return true;
    bool synced = sync_descriptor(folder);
    close(folder);
    return synced;
}

/* Claim the room first, so that a full disk leaves the old contents whole. */
static bool grow_to(int descriptor, off_t size)
{
    struct stat old;
    if (fstat(descriptor, &old) != 0)
        return false;
    int cause =
        size > old.st_size ? posix_fallocate(descriptor, old.st_size, size - old.st_size) : 0;
    if (cause && ftruncate(descriptor, old.st_size) == 0)
        errno = cause;
    return !cause;
}

static bool copy_contents(FILE *from, FILE *to)
{
    struct stat status;
    if (fstat(fileno(from), &status) != 0 || !grow_to(fileno(to), status.st_size))
        return false;
    char block[BUFSIZ];
    for (size_t length; (length = fread(block, 1, sizeof block, from)) > 0;)
        fwrite(block, 1, length, to);
    return fflush(to) == 0 && !ferror(from) && !ferror(to) &&
           ftruncate(fileno(to), status.st_size) == 0 && sync_descriptor(fileno(to));
}

/* For a target that can be written but not replaced, as a bind-mounted file can't. */
static bool copy_over_target(OutputFile *file)
{
    Arena *scope = arena_new(file->arena);
    FILE *from = open_until_freed(scope, file->temporary, "rbe");
    FILE *to = from ? open_until_freed(scope, file->target, "r+be") : NULL;
    bool copied = to && copy_contents(from, to);
    int cause = errno;
    arena_free(scope);
    errno = cause;
    return copied;
}

/* The new file is whole by now, and may have taken hours to make, so no failure removes it. */
static bool put_in_place(OutputFile *file, Diagnostics *diags)
{
    if (!file->in_place && rename(file->temporary, file->target) == 0) {
        file->temporary = NULL;
        return sync_folder(file) || fail_output(file, diags);
    }
    if (copy_over_target(file)) {
        discard_output(file);
        return true;
    }
    const char *kept = file->temporary, *cause = strerror(errno);
    file->temporary = NULL;
    sync_folder(file);
    diag_help(diag_error(diags, NO_SPAN, "cannot write %s: %s", file->name, cause),
              "what was to go there is kept in %s", kept);
    return false;
}

bool output_commit(OutputFile *file, Diagnostics *diags)
{
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return fail_output(file, diags);
    if (file->target) {
        int descriptor = fileno(file->stream);
        if (!sync_descriptor(descriptor) ||
            (!file->temporary && take_temporary_name(file, descriptor) < 0))
            return fail_output(file, diags);
    }
    if (close_output(file) != 0)
        return fail_output(file, diags);
    return !file->target || put_in_place(file, diags);
}

bool file_write(const char *path, const void *bytes, size_t length, Diagnostics *diags)
{
    Arena *scope = arena_new(diags->arena);
    OutputFile *file = output_open(scope, path, diags);
    if (file)
        fwrite(bytes, 1, length, file->stream);
    bool written = file && output_commit(file, diags);
    arena_free(scope);
    return written;
}

bool file_would_replace(const char *output, const char *input)
{
    struct stat written, read;
    return (is_standard_stream(output) ? fstat(STDOUT_FILENO, &written) : stat(output, &written)) ==
               0 &&
           (is_standard_stream(input) ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
           S_ISREG(read.st_mode) && is_same_file(&written, &read);
}

bool file_can_be_read_twice(const char *path)
{
    struct stat status;
    return !is_standard_stream(path) && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

size_t peek_file(const char *path, char *bytes, size_t size)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return 0;
    size_t length = fread(bytes, 1, size, file);
    fclose(file);
    return length;
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && dot > base_name(path) && strcasecmp(dot + 1, extension) == 0;
}

const char *without_extension(Arena *arena, const char *path, const char *extension)
{
    return has_extension(path, extension)
               ? string_copy(arena, path, strlen(path) - strlen(extension) - 1)
               : path;
}

OutputFile *output_open_apart(Arena *arena, const char *path, Strings inputs, const char *option,
                              Diagnostics *diags)
{
    for (size_t i = 0; i < inputs.count; i++) {
        if (!file_would_replace(path, inputs.items[i]))
            continue;
        diag_help(diag_error(diags, NO_SPAN, "writing %s would replace the input %s", path,
                             inputs.items[i]),
                  "name another file with `%s`", option);
        return NULL;
    }
    return output_open(arena, path, diags);
}
