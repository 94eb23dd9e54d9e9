#include "data/table/options.h"

#include <iconv.h>
#include <stdint.h>

#include "base/suggest.h"
#include "data/table/value.h"

enum { SEPARATOR, DECIMAL, HEADER, SKIP, ENCODING, DATES, MISSING, CATEGORY, NUMBER, TEXT };

const TableOptionInfo table_option_info[TABLE_OPTION_COUNT] = {
    [SEPARATOR] = {"separator", "the character between fields, or \"tab\" or \"blanks\""},
    [DECIMAL] = {"decimal", "the decimal mark, \".\" or \",\""},
    [HEADER] = {"header", "whether the first row names the columns, true or false"},
    [SKIP] = {"skip", "the number of lines above the table"},
    [ENCODING] = {"encoding", "an encoding that iconv knows, such as \"windows-1252\""},
    [DATES] = {"dates", "a date format, such as \"%d/%m/%Y\""},
    [MISSING] = {"missing", "a word or number that stands for a missing value", .is_list = true},
    [CATEGORY] = {"category", "a categorical column, whose values are taken as exact text",
                  .is_list = true, .names_columns = true},
    [NUMBER] = {"number", "a column that holds numbers, none of them a missing-value code",
                .is_list = true, .names_columns = true},
    [TEXT] = {"text", "a column that holds free text, such as messages or remarks", .is_list = true,
              .names_columns = true},
};

const TableOptionInfo *table_option_find(const char *name)
{
    for (size_t i = 0; i < TABLE_OPTION_COUNT; i++)
        if (strcmp(table_option_info[i].name, name) == 0)
            return &table_option_info[i];
    return NULL;
}

static bool is(const char *value, const char *word)
{
    return cell_text_is(cell_text(value), word);
}

/* The character that `value` is or names, or 0. */
static char character_of(const char *value)
{
    static const struct {
        const char *name;
        char character;
    } named[] = {{"tab", '\t'},  {"\\t", '\t'}, {"blanks", ' '},    {"space", ' '},
                 {"comma", ','}, {"pipe", '|'}, {"semicolon", ';'}, {"point", '.'}};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (is(value, named[i].name))
            return named[i].character;
    return (char)(value[0] && !value[1] ? value[0] : 0);
}

static bool can_separate(char c)
{
    return c && !(c & 0x80) && !ascii_is_alphanumeric(c) && !strchr("\"\r\n.+-", c);
}

static bool parse_count(const char *value, size_t *count)
{
    enum { MOST_DIGITS = 9 };
    size_t length = 0;
    for (*count = 0; length < MOST_DIGITS && ascii_is_digit(value[length]); length++)
        *count = *count * 10 + (size_t)(value[length] - '0');
    return length && !value[length];
}

/* iconv takes "" for the locale's encoding, and "//IGNORE" as leave to drop bytes. */
static bool is_encoding(const char *name)
{
    if (!*name || strchr(name, '/'))
        return false;
    iconv_t decoder = iconv_open("UTF-8", name);
    return (intptr_t)decoder != -1 && iconv_close(decoder) == 0;
}

static bool set(Arena *arena, TableOptions *options, int option, const char *value, Span span)
{
    switch (option) {
    case SEPARATOR:
        options->separator = character_of(value);
        return can_separate(options->separator);
    case DECIMAL:
        options->decimal = character_of(value);
        return options->decimal == '.' || options->decimal == ',';
    case HEADER:
        options->header = is(value, "true") || is(value, "yes") ? HEADER_PRESENT : HEADER_ABSENT;
        return options->header == HEADER_PRESENT || is(value, "false") || is(value, "no");
    case SKIP:
        return parse_count(value, &options->skip);
    case ENCODING:
        options->encoding = value;
        return is_encoding(value);
    case DATES:
        options->dates = value;
        return date_format_is_valid(value);
    case MISSING:
        LIST_PUSH(arena, options->missing, value);
        return true;
    default:
        LIST_PUSH(arena, options->declared,
                  (Declaration){value,
                                option == NUMBER ? DECLARED_NUMBER
                                : option == TEXT ? DECLARED_TEXT
                                                 : DECLARED_CATEGORY,
                                span});
        return true;
    }
}

bool table_option_set(Arena *arena, TableOptions *options, const char *name, const char *value,
                      Span span, Diagnostics *diags)
{
    Suggestion suggestion = {.wanted = name};
    for (int option = 0; option < TABLE_OPTION_COUNT; option++) {
        suggest_consider(&suggestion, table_option_info[option].name);
        if (strcmp(name, table_option_info[option].name) != 0)
            continue;
        TableOptions changed = *options;
        if (set(arena, &changed, option, string_duplicate(arena, value), span)) {
            *options = changed;
            return true;
        }
        diag_help(diag_error(diags, span, "`%s` cannot be `%s`", name, value), "it is %s",
                  table_option_info[option].doc);
        return false;
    }
    diag_suggest(diag_error(diags, span, "unknown data setting `%s`", name), suggestion.best);
    return false;
}

TableOptions table_options_merge(Arena *arena, const TableOptions *base,
                                 const TableOptions *overrides)
{
#define PREFERRED(field) .field = overrides->field ? overrides->field : base->field
    TableOptions merged = {
        PREFERRED(separator), PREFERRED(decimal), PREFERRED(header),  PREFERRED(skip),
        PREFERRED(encoding),  PREFERRED(dates),   PREFERRED(threads), PREFERRED(block_size),
    };
#undef PREFERRED
    for (size_t i = 0; i < base->missing.count; i++)
        LIST_PUSH(arena, merged.missing, base->missing.items[i]);
    for (size_t i = 0; i < overrides->missing.count; i++)
        LIST_PUSH(arena, merged.missing, overrides->missing.items[i]);
    for (size_t i = 0; i < base->declared.count; i++)
        LIST_PUSH(arena, merged.declared, base->declared.items[i]);
    for (size_t i = 0; i < overrides->declared.count; i++)
        LIST_PUSH(arena, merged.declared, overrides->declared.items[i]);
    return merged;
}
