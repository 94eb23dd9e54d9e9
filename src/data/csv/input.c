#include "data/csv/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/temporary.h"
#include "data/table/limits.h"
#include "runtime/counts.h"

enum { PACKED_SIZE = 128 * 1024 };

struct Input {
    const char *name;
    int file;
    bool regular;
    off_t start; /* standard input may begin in mid-file */
    struct stat status;

    int spool;       /* the copy of a pipe, or -1 */
    int spool_error; /* why there is none; it matters only on rewinding */

    char magic[2]; /* read to tell gzip, and not yet handed on */
    size_t magic_count;

    bool gzip, within_member;
    z_stream inflater;
    char *packed;
    uint64_t packed_total, unpacked_total;
};

static void close_input(void *resource)
{
    Input *input = resource;
    if (input->gzip)
        inflateEnd(&input->inflater);
    if (input->file >= 0)
        close(input->file);
    if (input->spool >= 0)
        close(input->spool);
}

static bool cannot_read(const Input *input, Diagnostics *diags)
{
    diag_error(diags, NO_SPAN, "cannot read %s: %s", input->name, strerror(errno));
    return false;
}

static void add_to_spool(Input *input, const char *bytes, size_t count)
{
    while (count && input->spool >= 0) {
        ssize_t written = write(input->spool, bytes, count);
        if (written >= 0) {
            bytes += written;
            count -= (size_t)written;
        } else if (errno != EINTR) {
            input->spool_error = errno;
            close(input->spool);
            input->spool = -1;
        }
    }
}

static bool read_raw(Input *input, char *out, size_t size, size_t *count, Diagnostics *diags)
{
    for (*count = 0; *count < size && input->magic_count; input->magic_count--) {
        out[(*count)++] = input->magic[0];
        input->magic[0] = input->magic[1];
    }
    while (*count < size) {
        ssize_t got = read(input->file, out + *count, size - *count);
        if (got == 0)
            break;
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return cannot_read(input, diags);
        add_to_spool(input, out + *count, (size_t)got);
        *count += (size_t)got;
    }
    return true;
}

Input *input_open(Arena *arena, const char *path, bool repeatable, Diagnostics *diags)
{
    bool standard = is_standard_stream(path);
    Input *input = ARENA_NEW(arena, Input);
    input->name = string_duplicate(arena, table_file_name(path));
    input->file = input->spool = -1;
    arena_defer(arena, close_input, input);
    input->file = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (input->file < 0 || fstat(input->file, &input->status) != 0) {
        cannot_read(input, diags);
        return NULL;
    }
    input->regular = S_ISREG(input->status.st_mode);
    if (input->regular)
        input->start = lseek(input->file, 0, SEEK_CUR);
    else if (repeatable && (input->spool = temporary_open()) < 0)
        input->spool_error = errno;

    size_t count;
    if (!read_raw(input, input->magic, sizeof input->magic, &count, diags))
        return NULL;
    input->magic_count = count;
    if (memcmp(input->magic, "\x1f\x8b", sizeof input->magic) == 0) {
        enum { GZIP_WRAPPER = 16 };
        input->packed = arena_alloc(arena, PACKED_SIZE, 1);
        if (inflateInit2(&input->inflater, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
            arena_out_of_memory();
        input->gzip = true;
    }
    return input;
}

/* Unpack a little.  A gzip file may have several members, one after another. */
static bool inflate_some(Input *input, Diagnostics *diags)
{
    z_stream *inflater = &input->inflater;
    uInt packed = inflater->avail_in, room = inflater->avail_out;
    int status = inflate(inflater, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR)
        arena_out_of_memory();
    if (status != Z_OK && status != Z_STREAM_END) {
        diag_error(diags, NO_SPAN, "%s: the gzip data is %s", input->name,
                   status == Z_BUF_ERROR ? "cut short" : "damaged");
        return false;
    }
    input->within_member = status == Z_OK;
    if (status == Z_STREAM_END)
        inflateReset(inflater);

    input->packed_total += packed - inflater->avail_in;
    input->unpacked_total += room - inflater->avail_out;
    if (input->unpacked_total <= GZIP_ALLOWANCE + MAX_GZIP_GROWTH * input->packed_total)
        return true;
    Diag *diag = diag_error(diags, NO_SPAN, "%s unpacks to more than %d times its size, the limit",
                            input->name, MAX_GZIP_GROWTH);
    diag_help(diag, "if it really is a table, unpack it with `gunzip` first");
    return false;
}

bool input_read(Input *input, char *out, size_t size, size_t *count, Diagnostics *diags)
{
    if (!input->gzip)
        return read_raw(input, out, size, count, diags);

    z_stream *inflater = &input->inflater;
    inflater->next_out = (Bytef *)out;
    inflater->avail_out = (uInt)size;
    while (inflater->avail_out) {
        if (inflater->avail_in == 0) {
            size_t packed;
            if (!read_raw(input, input->packed, PACKED_SIZE, &packed, diags))
                return false;
            if (packed == 0 && !input->within_member)
                break;
            inflater->next_in = (Bytef *)input->packed;
            inflater->avail_in = (uInt)packed;
        }
        if (!input->within_member && inflater->avail_in && *inflater->next_in == 0) {
            inflater->next_in++; /* tapes and block devices pad a file with zeros */
            inflater->avail_in--;
        } else if (!inflate_some(input, diags)) {
            return false;
        }
    }
    *count = size - inflater->avail_out;
    return true;
}

static bool switch_to_spool(Input *input, Diagnostics *diags)
{
    if (input->spool < 0) {
        Diag *diag = diag_error(diags, NO_SPAN,
                                "%s must be read twice, and no temporary copy could be kept: %s",
                                input->name, strerror(input->spool_error));
        diag_help(diag, "give a file's name, or set TMPDIR to a folder with room");
        return false;
    }
    close(input->file);
    input->file = input->spool;
    input->spool = -1;
    input->regular = true;
    return fstat(input->file, &input->status) == 0 || cannot_read(input, diags);
}

bool input_rewind(Input *input, Diagnostics *diags)
{
    if (!input->regular && !switch_to_spool(input, diags))
        return false;
    struct stat now;
    if (fstat(input->file, &now) != 0 || lseek(input->file, input->start, SEEK_SET) < 0)
        return cannot_read(input, diags);
    if (now.st_size != input->status.st_size || now.st_mtime != input->status.st_mtime) {
        diag_error(diags, NO_SPAN, "%s changed while it was being read", input->name);
        return false;
    }
    input->packed_total = input->unpacked_total = 0;
    return true;
}

const char *input_name(const Input *input)
{
    return input->name;
}

bool input_is_gzip(const Input *input)
{
    return input->gzip;
}

size_t input_size(const Input *input)
{
    return input->gzip ? 0 : input_stored_size(input);
}

size_t input_stored_size(const Input *input)
{
    uintmax_t size = input->regular ? (uintmax_t)(input->status.st_size - input->start) : 0;
    return (size_t)SMALLER(size, SIZE_MAX);
}
