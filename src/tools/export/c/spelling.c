/* A character needs a row only if it can be spelt out with those that the known texts have.  Any
 * other stands for itself, and so matches nothing. */
#include "tools/export/c/spelling.h"

#include <utf8proc.h>

#include "runtime/counts.h"
#include "tools/export/c/text.h"

/* Unicode has nothing to spell out past its tags and variation selectors. */
enum {
    FIRST_WIDE = 0x80,
    CODE_COUNT = 0x110000,
    LAST_PLANES = 0x30000,
    TAGS = 0xe0000,
    TAGS_END = 0xe1000
};

static void add_to_alphabet(bool *alphabet, const char *text)
{
    utf8proc_int32_t code;
    for (utf8proc_ssize_t length;
         *text && (length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code)) > 0;
         text += length) {
        for (int fold = 0; fold <= 1; fold++) {
            CharacterForm form = character_form(code, fold);
            for (int i = 0; i < form.count; i++)
                alphabet[form.codes[i]] = true;
        }
    }
}

static bool is_within(const CharacterForm *form, const bool *alphabet)
{
    for (int i = 0; i < form->count; i++)
        if (!alphabet[form->codes[i]])
            return false;
    return true;
}

static bool is_itself(const CharacterForm *form, int32_t code)
{
    return form->count == 1 && form->codes[0] == code;
}

/* `room` grows to hold it. */
static const char *literal(Arena *arena, const CharacterForm *form, size_t *room)
{
    utf8proc_uint8_t bytes[4 * LONGEST_CHARACTER_FORM + 1] = {0}, *end = bytes;
    for (int i = 0; i < form->count; i++)
        end += utf8proc_encode_char(form->codes[i], end);
    *room = LARGER(*room, (size_t)(end - bytes) + 1);
    return c_string(arena, (const char *)bytes);
}

/* All of its row but the range, or NULL if it needs none. */
static const char *row_of(Arena *arena, int32_t code, const bool *alphabet, size_t *room)
{
    if (is_full_width(code))
        return NULL;
    CharacterForm cased = character_form(code, false), folded = character_form(code, true);
    int order = utf8proc_get_property(code)->combining_class;
    if ((!order && is_itself(&cased, code) && is_itself(&folded, code)) ||
        (!is_within(&cased, alphabet) && !is_within(&folded, alphabet)))
        return NULL;
    return string_format(arena, "%s, %s, %dU", literal(arena, &cased, room),
                         literal(arena, &folded, room), order);
}

void c_describe_characters(const Schema *inputs, TemplateValues *values)
{
    Arena *arena = values->arena;
    Arena *scratch = arena_new(arena);
    bool *alphabet = ARENA_ARRAY(scratch, bool, CODE_COUNT);
    add_to_alphabet(alphabet, " .");
    for (const Field *field = inputs->fields; field < inputs->fields + inputs->count; field++) {
        add_to_alphabet(alphabet, field->name);
        for (int i = 0; i < field->levels.count; i++)
            add_to_alphabet(alphabet, field->levels.names[i]);
    }

    Text rows = {.arena = arena};
    const char *open = NULL; /* the row of the characters from `first` on */
    int32_t first = 0;
    size_t room = 1;
    for (int32_t code = FIRST_WIDE; code <= TAGS_END;
         code = code == LAST_PLANES ? TAGS : code + 1) {
        const char *row = row_of(scratch, code, alphabet, &room);
        if (open && row && strcmp(open, row) == 0)
            continue;
        if (open)
            c_add_wrapped(&rows,
                          string_format(scratch, "{%#xU, %#xU, %s},", (unsigned)first,
                                        (unsigned)code - 1, open),
                          4);
        open = row;
        first = code;
    }
    arena_free(scratch);
    template_set(values, "characters", text_string(&rows));
    template_setf(values, "spelling_room", "%zu", room);
}
