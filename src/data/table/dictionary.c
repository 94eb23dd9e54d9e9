#include "data/table/dictionary.h"

#include "base/buffer.h"

struct Dictionary {
    Buffer *texts;
    Buffer *starts; /* of each text, and of the next to come */
    HashIndex *index;
};

Dictionary *dictionary_new(Arena *arena)
{
    Dictionary *dictionary = ARENA_NEW(arena, Dictionary);
    dictionary->texts = buffer_new(arena);
    dictionary->starts = buffer_new(arena);
    dictionary->index = hash_index_new(arena);
    return dictionary;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

static inline uint32_t hash_text(CellText text)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    size_t length = text.length;
    uint64_t hash = length, word = 0;
    if (length >= sizeof word) {
        for (size_t i = 0; i + sizeof word < length; i += sizeof word) {
            memcpy(&word, bytes + i, sizeof word);
            hash = mix(hash, word);
        }
        memcpy(&word, bytes + length - sizeof word, sizeof word);
    } else if (length >= sizeof(uint32_t)) {
        uint32_t first, last;
        memcpy(&first, bytes, sizeof first);
        memcpy(&last, bytes + length - sizeof last, sizeof last);
        word = (uint64_t)first << 32 | last;
    } else if (length) {
        word = (uint64_t)bytes[0] << 24 | bytes[length / 2] << 16 | bytes[length - 1] << 8;
    }
    return (uint32_t)mix(mix(hash, word), 0);
}

CellText dictionary_text(const Dictionary *dictionary, size_t number)
{
    const size_t *starts = dictionary->starts->bytes;
    const char *texts = dictionary->texts->bytes;
    return (CellText){texts + starts[number], starts[number + 1] - starts[number] - 1};
}

typedef struct {
    const Dictionary *dictionary;
    CellText text;
} TextKey;

static inline bool is_text(const void *key, size_t number)
{
    const TextKey *it = key;
    return cell_text_equal(dictionary_text(it->dictionary, number), it->text);
}

static void append(Dictionary *dictionary, CellText text)
{
    size_t count = dictionary_count(dictionary);
    size_t *starts = buffer_reserve(dictionary->starts, (count + 2) * sizeof *starts);
    if (count == 0)
        starts[0] = 0;
    starts[count + 1] = starts[count] + text.length + 1;
    char *texts = buffer_reserve(dictionary->texts, starts[count + 1]);
    memcpy(texts + starts[count], text.bytes, text.length);
    texts[starts[count] + text.length] = '\0';
}

size_t dictionary_add(Dictionary *dictionary, CellText text)
{
    uint32_t hash = hash_text(text);
    size_t number = hash_find(dictionary->index, hash, is_text, &(TextKey){dictionary, text});
    if (number != HASH_ABSENT)
        return number;
    append(dictionary, text);
    return hash_add(dictionary->index, hash);
}

size_t dictionary_find(const Dictionary *dictionary, CellText text)
{
    return hash_find(dictionary->index, hash_text(text), is_text, &(TextKey){dictionary, text});
}

size_t dictionary_count(const Dictionary *dictionary)
{
    return dictionary->index->count;
}

void dictionary_clear(Dictionary *dictionary)
{
    buffer_release(dictionary->texts);
    buffer_release(dictionary->starts);
    hash_clear(dictionary->index);
}
