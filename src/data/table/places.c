#include "data/table/places.h"

#include <string.h>

FilePlace place_of_line(const char *name, const FileLines *files, size_t line)
{
    if (!files || line == 0)
        return (FilePlace){name, line, 0};
    size_t at = 0;
    for (size_t count = files->count; count > 1; count -= count / 2)
        at += files->lines_before[at + count / 2] < line ? count / 2 : 0;
    return (FilePlace){files->names[at], line - files->lines_before[at], at};
}

const char *place_words(Arena *arena, FilePlace place, const char *known)
{
    return known && strcmp(known, place.file) == 0
               ? string_format(arena, "line %zu", place.line)
               : string_format(arena, "line %zu of %s", place.line, place.file);
}
