#include "data/csv/window.h"

#include <errno.h>
#include <utf8proc.h>

#include "data/csv/scanner.h"
#include "data/table/limits.h"
#include "data/table/plain_number.h"
#include "runtime/counts.h"

enum {
    PADDING = 1 + NUMBER_OVERREAD, /* a last line end, and what scans may look at */
    HEAD_SIZE = 4096,
    SKIP_SIZE = 1 << 20,
    MOST_DECODED_GROWTH = 4,
    HELD_BACK_SIZE = 64, /* a decoder may keep a letter until it knows that no accent follows */
};

#define SAVE_AS_CSV "save it as CSV"
#define UNPACK_FIRST "unpack it first; only gzip is read directly"

static const struct {
    const char *magic, *what, *help;
} other_formats[] = {
    {"PK\3\4", "a spreadsheet or a zip archive", "save the sheet as CSV, or unpack the archive"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook", SAVE_AS_CSV},
    {"PAR1\x15", "a Parquet file",
     "name the file itself: Parquet can't be read from a pipe or through gzip"},
    {"\x89HDF", "an HDF5 file", SAVE_AS_CSV},
    {"\x93NUMPY", "a NumPy array", SAVE_AS_CSV},
    {"SQLite format 3", "an SQLite database", "export the table as CSV"},
    {"%PDF-", "a PDF document", "export the table as CSV"},
    {"<?xml", "an XML document", SAVE_AS_CSV},
    {"<!DOCTYPE", "a web page", "if it was downloaded, fetch the raw file instead"},
    {"<!doctype", "a web page", "if it was downloaded, fetch the raw file instead"},
    {"<html", "a web page", "if it was downloaded, fetch the raw file instead"},
    {"{\"", "JSON", SAVE_AS_CSV},
    {"[{", "JSON", SAVE_AS_CSV},
    {"{\n", "JSON", SAVE_AS_CSV},
    {"[\n", "JSON", SAVE_AS_CSV},
    {"BZh91AY", "packed with bzip2", UNPACK_FIRST},
    {"\xfd\x37zXZ", "packed with xz", UNPACK_FIRST},
    {"\x28\xb5\x2f\xfd", "packed with zstd", UNPACK_FIRST},
};

static char *text_at(const TextWindow *window, size_t offset)
{
    return (char *)window->text->bytes + (offset - window->text_offset);
}

static size_t text_end(const TextWindow *window)
{
    return window->text_offset + window->text_length;
}

static size_t line_at(const TextWindow *window, size_t offset)
{
    CellText before = {text_at(window, window->offset), offset - window->offset};
    return window->line + count_line_ends(before);
}

static char *make_room(TextWindow *window, size_t size)
{
    buffer_reserve(window->text, window->text_length + size + PADDING);
    return text_at(window, text_end(window));
}

static void add_text(TextWindow *window, size_t count)
{
    window->text_length += count;
    memset(text_at(window, text_end(window)), 0, PADDING);
}

static void close_decoder(void *resource)
{
    TextWindow *window = resource;
    if (window->encoding)
        iconv_close(window->decoder);
}

/* Hand the text from the window's start on to a decoder. */
static bool start_decoding(TextWindow *window, const char *encoding, Diagnostics *diags)
{
    window->decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)window->decoder == -1) {
        diag_error(diags, NO_SPAN, "unknown encoding `%s`", encoding);
        return false;
    }
    window->encoding = encoding;
    window->encoded_length = text_end(window) - window->offset;
    memcpy(buffer_reserve(window->encoded, window->encoded_length), text_at(window, window->offset),
           window->encoded_length);
    window->text_length -= window->encoded_length;
    window->text_ended = false;
    return true;
}

static bool read_input(TextWindow *window, char *out, size_t size, size_t *count,
                       Diagnostics *diags)
{
    *count = 0;
    if (!window->input_ended && !input_read(window->input, out, size, count, diags))
        return false;
    window->input_ended = *count < size;
    return true;
}

static bool read_encoded(TextWindow *window, size_t size, Diagnostics *diags)
{
    char *in = buffer_reserve(window->encoded, window->encoded_length + size);
    size_t count;
    if (!read_input(window, in + window->encoded_length, size, &count, diags))
        return false;
    size_t left = window->encoded_length + count,
           room = MOST_DECODED_GROWTH * left + HELD_BACK_SIZE;
    char *begin = make_room(window, room), *out = begin;
    int error = iconv(window->decoder, &in, &left, &out, &room) == (size_t)-1 ? errno : 0;
    if (window->input_ended && left == 0)
        iconv(window->decoder, NULL, NULL, &out, &room);
    add_text(window, (size_t)(out - begin));
    memmove(window->encoded->bytes, in, left);
    window->encoded_length = left;
    if (error != EILSEQ && !(error == EINVAL && window->input_ended))
        return true;
    Diag *diag =
        diag_error(diags, NO_SPAN, "%s:%zu: the text is not valid %s", input_name(window->input),
                   line_at(window, text_end(window)), window->encoding);
    diag_help(diag, "set `encoding` to the one that the file was saved in%s",
              option_advice(diags, ", as in `{encoding utf-8}`"));
    return false;
}

static bool read_more(TextWindow *window, size_t size, Diagnostics *diags)
{
    size_t count = 0;
    if (window->encoding ? !read_encoded(window, size, diags)
                         : !read_input(window, make_room(window, size), size, &count, diags))
        return false;
    add_text(window, count);
    window->text_ended = window->input_ended && window->encoded_length == 0;
    return true;
}

static bool has_magic(CellText text, const char *magic)
{
    return text.length >= strlen(magic) && memcmp(text.bytes, magic, strlen(magic)) == 0;
}

/* The encoding that a byte-order mark or a NUL in every other byte betrays, or NULL. */
static const char *wide_encoding(CellText head)
{
    if (has_magic(head, "\xff\xfe") || has_magic(head, "\xfe\xff"))
        return head.length > 3 && !head.bytes[2] && !head.bytes[3] ? "utf-32" : "utf-16";
    size_t nuls[2] = {0};
    for (size_t i = 0; i < head.length; i++)
        nuls[i % 2] += head.bytes[i] == '\0';
    if (nuls[0] + nuls[1] <= head.length / 3 || (nuls[0] && nuls[1]))
        return NULL;
    return nuls[1] ? "utf-16le" : "utf-16be";
}

/* Text may hold padding of NULs and a few colour codes, but has no use for most control codes. */
static bool looks_binary(CellText head)
{
    size_t odd = 0, nuls = 0;
    for (size_t i = 0; i < head.length; i++) {
        unsigned char byte = (unsigned char)head.bytes[i];
        odd += (byte >= 2 && byte < '\t') || (byte > '\r' && byte < 0x1a);
        nuls += byte == 0;
    }
    return odd > 1 + head.length / 100 || (nuls && odd) || nuls > head.length / 2;
}

static bool check_is_text(const char *name, CellText head, bool decoded, Diagnostics *diags)
{
    for (size_t i = 0; i < COUNT_OF(other_formats); i++)
        if (has_magic(head, other_formats[i].magic)) {
            diag_help(diag_error(diags, NO_SPAN, "%s is %s, not a table in plain text", name,
                                 other_formats[i].what),
                      "%s", other_formats[i].help);
            return false;
        }
    if (decoded)
        return true;
    const char *wide = wide_encoding(head);
    if (wide)
        diag_help(diag_error(diags, NO_SPAN, "%s is in %s, not UTF-8", name, wide),
                  "set `encoding = \"%s\"` in the `data` block%s", wide,
                  option_advice(diags, ", or pass `{encoding %s}`", wide));
    else if (looks_binary(head))
        diag_help(
            diag_error(diags, NO_SPAN, "%s is a binary file, not a table in plain text", name),
            SAVE_AS_CSV);
    else
        return true;
    return false;
}

TextWindow *window_open(Arena *arena, Input *input, const char *encoding, Diagnostics *diags)
{
    TextWindow *window = ARENA_NEW(arena, TextWindow);
    *window = (TextWindow){.line = 1, .input = input};
    window->text = buffer_new(arena);
    window->encoded = buffer_new(arena);
    arena_defer(arena, close_decoder, window);
    if (!read_more(window, HEAD_SIZE, diags))
        return NULL;

    CellText head = {window->text->bytes, window->text_length};
    if (has_magic(head, "\ufeff"))
        encoding = NULL; /* the mark of UTF-8 is surer than any setting */
    if (!check_is_text(input_name(input), head, encoding, diags) ||
        (encoding && !start_decoding(window, encoding, diags)))
        return NULL;
    return window;
}

/* The first byte that is not part of valid UTF-8, or `end`. */
static const char *skip_utf8(const char *at, const char *end)
{
    while (at < end) {
        uint64_t words[8], bits = 0;
        const char *stop = end;
        if ((size_t)(end - at) >= sizeof words) {
            memcpy(words, at, sizeof words);
            for (size_t i = 0; i < COUNT_OF(words); i++)
                bits |= words[i];
            stop = at + sizeof words;
            if (!(bits & 0x8080808080808080U))
                at = stop;
        }
        while (at < stop) {
            utf8proc_int32_t code;
            utf8proc_ssize_t length =
                *at & 0x80 ? utf8proc_iterate((const utf8proc_uint8_t *)at, end - at, &code) : 1;
            if (length < 0)
                return at;
            at += length;
        }
    }
    return end;
}

/* Whether the lines in view are UTF-8.  If not, `checked` is the offset of the first bad byte. */
static bool check_utf8(TextWindow *window)
{
    size_t end = window->offset + window->lines.length;
    end = end < text_end(window) ? end : text_end(window);
    if (window->encoding || window->checked >= end)
        return true;
    const char *from = text_at(window, window->checked);
    window->checked += (size_t)(skip_utf8(from, text_at(window, end)) - from);
    return window->checked == end;
}

static bool not_utf8(const TextWindow *window, Diagnostics *diags)
{
    Diag *diag = diag_error(diags, NO_SPAN, "%s:%zu: byte 0x%02X is not valid UTF-8",
                            input_name(window->input), line_at(window, window->checked),
                            (unsigned char)*text_at(window, window->checked));
    diag_help(diag,
              "name the file's encoding: `encoding = \"windows-1252\"` in the `data` block"
              "%s suits most Western files",
              option_advice(diags, ", or `{encoding windows-1252}`,"));
    return false;
}

/* Show the whole lines among the first `size` bytes.  A CR may have its LF still to come. */
static void show_lines(TextWindow *window, size_t size)
{
    char *begin = text_at(window, window->offset);
    size_t length = text_end(window) - window->offset;
    window->more = !window->text_ended || length > size;
    if (window->more) {
        length = size;
        while (length && begin[length - 1] != '\n' &&
               (begin[length - 1] != '\r' || is_line_end(begin[length])))
            length--;
    } else {
        window->unended = length && !is_line_end(begin[length - 1]);
        if (window->unended)
            begin[length++] = '\n';
    }
    margins_blank(window->margins, begin, length);
    window->lines = (CellText){begin, length};
}

/* Text is dropped only to make way for more, so that a small file stays whole in memory. */
static bool hold(TextWindow *window, size_t size, Diagnostics *diags)
{
    while (!window->text_ended && text_end(window) - window->offset <= size) {
        size_t kept = text_end(window) - window->offset;
        if (window->offset - window->text_offset >= size / 2) {
            memmove(window->text->bytes, text_at(window, window->offset), kept);
            window->text_offset = window->offset;
            window->text_length = kept;
        }
        if (!read_more(window, size + 1 - kept, diags))
            return false;
    }
    return true;
}

static bool row_too_long(const TextWindow *window, Diagnostics *diags)
{
    diag_error(diags, NO_SPAN, "%s:%zu: the row is longer than %d MB, the limit",
               input_name(window->input), window->line, MAX_ROW_BYTES >> 20);
    return false;
}

bool window_fill(TextWindow *window, size_t size, Diagnostics *diags)
{
    for (;;) {
        size = SMALLER(size, MAX_ROW_BYTES);
        if (!hold(window, size, diags))
            return false;
        window->shown = size;
        show_lines(window, size);
        if (!check_utf8(window))
            return not_utf8(window, diags);
        if (window->lines.length || !window->more)
            return true;
        if (size == MAX_ROW_BYTES)
            return row_too_long(window, diags);
        size *= 2;
    }
}

bool window_widen(TextWindow *window, Diagnostics *diags)
{
    return window->shown < MAX_ROW_BYTES ? window_fill(window, 2 * window->shown, diags)
                                         : row_too_long(window, diags);
}

static bool restart(TextWindow *window, size_t offset, Diagnostics *diags)
{
    if (!input_rewind(window->input, diags))
        return false;
    if (window->encoding)
        iconv(window->decoder, NULL, NULL, NULL, NULL);
    window->input_ended = window->text_ended = false;
    window->offset = window->text_offset = window->text_length = window->encoded_length = 0;
    window->checked = offset;
    while (text_end(window) < offset && !window->text_ended) {
        window->offset = window->text_offset = text_end(window);
        window->text_length = 0;
        if (!read_more(window, SKIP_SIZE, diags))
            return false;
    }
    return true;
}

bool window_seek(TextWindow *window, size_t offset, size_t line, Diagnostics *diags)
{
    if (offset < window->text_offset && !restart(window, offset, diags))
        return false;
    window->offset = offset < text_end(window) ? offset : text_end(window);
    window->line = line;
    return true;
}
