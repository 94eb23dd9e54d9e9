/* The format: the header's length in 8 bytes, the header as JSON, then the tensors with no gaps.
 * All is little-endian and row-major. */
#include "pipeline/model/safetensors.h"

#include <string.h>
#include <zlib.h>

#include "core/graph/layout.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");

/* Other readers refuse a longer header.  A text of the metadata that would make it so goes after
 * the tensors instead, as a tensor of bytes whose name is this prefix and its key. */
enum { LENGTH_BYTES = 8, LONGEST_HEADER = 100000000 };
#define METADATA "__metadata__"
#define TEXT_PREFIX METADATA "."

static size_t byte_size(const Tensor *tensor)
{
    return (size_t)tensor->extent[0] * (size_t)tensor->extent[1] * element_size(tensor->type);
}

typedef enum { TO_FILE, FROM_FILE } Direction;

/* Copy between a tensor and its bytes in a file, which may be unaligned. */
static void transfer(const Tensor *tensor, char *bytes, Direction direction)
{
    size_t run = tensor->stride[1] == 1 ? (size_t)tensor->extent[1] : 1;
    size_t size = run * element_size(tensor->type);
    for (size_t i = 0; i < (size_t)tensor->extent[0]; i++) {
        for (size_t j = 0; j < (size_t)tensor->extent[1]; j += run, bytes += size) {
            if (direction == TO_FILE)
                memcpy(bytes, tensor_at(tensor, i, j), size);
            else
                memcpy(tensor_at(tensor, i, j), bytes, size);
        }
    }
}

static const char *file_bytes(Arena *arena, const Tensor *tensor)
{
    char *bytes = ARENA_ARRAY(arena, char, byte_size(tensor));
    transfer(tensor, bytes, TO_FILE);
    return bytes;
}

/* As in PyTorch, a value for each unit has one axis, and a layer's weights always two. */
static json_t *describe(const Tensor *tensor, size_t offset)
{
    const char *suffix = strrchr(tensor->name, '.');
    bool is_matrix = tensor->extent[1] > 1 || (suffix && strcmp(suffix, ".weight") == 0);
    json_t *shape = json_pack(is_matrix ? "[ii]" : "[i]", tensor->extent[0], tensor->extent[1]);
    return json_pack("{ss so s[II]}", "dtype", tensor->type == TYPE_F32 ? "F32" : "F64", "shape",
                     shape, "data_offsets", (json_int_t)offset,
                     (json_int_t)offset + (json_int_t)byte_size(tensor));
}

static const char *longest_key(json_t *texts)
{
    void *longest = json_object_iter(texts);
    for (void *it = longest; it; it = json_object_iter_next(texts, it))
        if (json_string_length(json_object_iter_value(it)) >
            json_string_length(json_object_iter_value(longest)))
            longest = it;
    return json_object_iter_key(longest);
}

/* Returns the texts that it took out, whose bytes are to start at `offset`. */
static json_t *shorten_header(Arena *arena, json_t *header, size_t offset)
{
    json_t *metadata = json_object_get(header, METADATA), *moved = json_owned(arena, json_array());
    while (json_object_size(metadata) > 0 &&
           json_dumpb(header, NULL, 0, JSON_COMPACT) > LONGEST_HEADER) {
        const char *key = string_duplicate(arena, longest_key(metadata));
        json_t *text = json_object_get(metadata, key);
        json_int_t begin = (json_int_t)offset, length = (json_int_t)json_string_length(text);
        json_put(header, string_format(arena, TEXT_PREFIX "%s", key),
                 json_pack("{ss s[I] s[II]}", "dtype", "U8", "shape", length, "data_offsets", begin,
                           begin + length));
        offset += (size_t)length;
        json_push(moved, json_incref(text));
        json_object_del(metadata, key);
    }
    return moved;
}

void safetensors_write(Arena *arena, FILE *stream, const TensorStore *store, json_t *metadata)
{
    /* The widest type goes first, so that every tensor is aligned. */
    LIST(const Tensor *) order = {0};
    const ElementType types[] = {TYPE_F64, TYPE_F32};
    for (size_t k = 0; k < COUNT_OF(types); k++)
        for (size_t i = 0; i < store->tensors.count; i++)
            if (store->tensors.items[i]->type == types[k])
                LIST_PUSH(arena, order, store->tensors.items[i]);

    json_t *header = json_owned(arena, json_pack("{so}", METADATA, json_copy(metadata)));
    size_t offset = 0;
    for (size_t i = 0; i < order.count; offset += byte_size(order.items[i++]))
        json_put(header, order.items[i]->name, describe(order.items[i], offset));
    json_t *moved = shorten_header(arena, header, offset);
    const char *text = json_text(arena, header, JSON_COMPACT);
    int padding = (int)(-strlen(text) % LENGTH_BYTES);
    uint64_t length = strlen(text) + (size_t)padding;
    fwrite(&length, LENGTH_BYTES, 1, stream);
    fprintf(stream, "%s%*s", text, padding, "");

    for (size_t i = 0; i < order.count; i++) {
        Arena *scratch = arena_new(arena);
        fwrite(file_bytes(scratch, order.items[i]), 1, byte_size(order.items[i]), stream);
        arena_free(scratch);
    }
    for (size_t i = 0; i < json_array_size(moved); i++)
        fputs(json_string_value(json_array_get(moved, i)), stream);
}

static uint64_t header_length(const Source *file)
{
    uint64_t length;
    memcpy(&length, file->text, LENGTH_BYTES);
    return length;
}

json_t *safetensors_header(Arena *arena, const Source *file)
{
    if (file->length < LENGTH_BYTES || header_length(file) > file->length - LENGTH_BYTES)
        return NULL;
    json_t *header =
        json_loadb(file->text + LENGTH_BYTES, header_length(file), JSON_REJECT_DUPLICATES, NULL);
    return header ? json_owned(arena, header) : NULL;
}

/* `unclaimed` counts the bytes of `data` that no tensor has taken yet. */
static bool claim_bytes(const Source *data, json_int_t begin, json_int_t end, size_t *unclaimed)
{
    if (begin < 0 || end < begin || (uint64_t)end > data->length ||
        (size_t)(end - begin) > *unclaimed)
        return false;
    *unclaimed -= (size_t)(end - begin);
    return true;
}

static const char *read_tensor(TensorStore *store, const char *name, json_t *entry,
                               const Source *data, size_t *unclaimed)
{
    const char *type_name;
    json_t *shape;
    json_int_t begin;
    json_int_t end;
    json_int_t extent[2] = {0, 1};
    if (json_unpack(entry, "{ss so s[II!]}", "dtype", &type_name, "shape", &shape, "data_offsets",
                    &begin, &end) != 0 ||
        json_unpack(shape, json_array_size(shape) == 1 ? "[I!]" : "[II!]", &extent[0],
                    &extent[1]) != 0)
        return "a tensor's entry is malformed";
    if (strcmp(type_name, "F32") != 0 && strcmp(type_name, "F64") != 0)
        return "a tensor has an unknown type";
    if (!claim_bytes(data, begin, end, unclaimed))
        return "it is cut short";

    ElementType type = strcmp(type_name, "F32") == 0 ? TYPE_F32 : TYPE_F64;
    json_int_t size = (json_int_t)element_size(type);
    if (extent[0] < 1 || extent[1] < 1 || extent[0] > INT32_MAX || extent[1] > INT32_MAX ||
        (end - begin) % size != 0 || extent[0] * extent[1] != (end - begin) / size)
        return "a tensor's shape does not match its size";
    Tensor *tensor = store_add(store, name, type, (int)extent[0], (int)extent[1]);
    transfer(tensor, (char *)data->text + begin, FROM_FILE);
    return tensor_is_finite(tensor) ? NULL : "it holds a number that is not finite";
}

static const char *read_text(json_t *metadata, const char *key, json_t *entry, const Source *data,
                             size_t *unclaimed)
{
    json_int_t begin;
    json_int_t end;
    if (json_unpack(entry, "{s[II!]}", "data_offsets", &begin, &end) != 0)
        return "a tensor's entry is malformed";
    if (!claim_bytes(data, begin, end, unclaimed))
        return "it is cut short";
    json_t *text = json_stringn(data->text + begin, (size_t)(end - begin));
    return json_object_set_new(metadata, key, text) == 0 ? NULL : "a text in it is malformed";
}

const char *safetensors_read(const Source *file, json_t *header, TensorStore *store)
{
    size_t start = LENGTH_BYTES + header_length(file);
    Source data = {file->name, file->text + start, file->length - start};
    size_t unclaimed = data.length;
    for (void *it = json_object_iter(header); it; it = json_object_iter_next(header, it)) {
        const char *name = json_object_iter_key(it);
        json_t *entry = json_object_iter_value(it);
        const char *problem = NULL;
        if (starts_with(name, TEXT_PREFIX))
            problem = read_text(json_object_get(header, METADATA), name + strlen(TEXT_PREFIX),
                                entry, &data, &unclaimed);
        else if (strcmp(name, METADATA) != 0)
            problem = read_tensor(store, name, entry, &data, &unclaimed);
        if (problem)
            return problem;
    }
    return unclaimed ? "it has bytes that belong to no tensor" : NULL;
}

uint32_t safetensors_checksum(Arena *arena, const TensorStore *store)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < store->tensors.count; i++) {
        const Tensor *tensor = store->tensors.items[i];
        Arena *scratch = arena_new(arena);
        uLong crc = crc32_z(0, (const Bytef *)tensor->name, strlen(tensor->name));
        sum +=
            (uint32_t)crc32_z(crc, (const Bytef *)file_bytes(scratch, tensor), byte_size(tensor));
        arena_free(scratch);
    }
    return sum;
}
