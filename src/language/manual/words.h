/* Collects the language's words with their documentation, from the compiler's tables and a
 * program's definitions.  The reference, the editors' syntax files and the language server all read
 * these. */
#ifndef NETC_MANUAL_WORDS_H
#define NETC_MANUAL_WORDS_H

#include "language/stages/stage.h"

typedef enum {
    WORD_KEYWORD, /* that starts a definition */
    WORD_BLOCK,
    WORD_SELECTOR,
    WORD_STAGE,
    WORD_SETTING, /* of `train` */
    WORD_DATA_SETTING,
    WORD_DEVICE_SETTING,
    WORD_FUNCTION,
    WORD_LET,
    WORD_CHOICE,    /* what a setting or an argument may be: `adam`, `glorot`, `none` */
    WORD_ARGUMENT,  /* before the `=` in a call */
    WORD_PARAMETER, /* in the body of its definition */
    WORD_COLUMN,
} WordKind;

typedef struct {
    WordKind kind;
    const char *name;
    const char *synopsis; /* as program text: `dropout(p = 0.5)` */
    const char *doc;      /* Markdown; may be empty */
    const Param *params;  /* of a call of it */
    int param_count;
    const Param *value; /* what a setting or an argument takes */
    const Stage *stage;
    Span place; /* of its name in its definition, if it has one */
    Span body;  /* all of that definition */
    const Span *param_places;
} Word;

typedef LIST(Word) Words;

/* All that a program can use without defining it, but for choices, in the tables' order. */
Words builtin_words(Arena *arena);

/* The words that a setting or an argument may be. */
void add_choices(Arena *arena, Words *words, const Param *param);

/* Choices that belong together, such as the optimizers, and the names that take them. */
typedef struct {
    const Choices *choices;
    const char *param;
    LIST(const char *) owners; /* the calls that have that parameter; none for a setting */
} ChoiceGroup;

typedef LIST(ChoiceGroup) ChoiceGroups;

/* All that these words can reach, each once. */
ChoiceGroups choice_groups(Arena *arena, Words words);

/* definitions.c.  A source's `let`s and `fn`s, found even among syntax errors.  The comment above
 * or beside one is its doc.  Needs: a source that `scan_source` can take. */
void add_definitions(Arena *arena, Words *words, const Source *source);

/* `name = default`, or the name alone. */
const char *param_synopsis(Arena *arena, const Param *param);

/* Its doc, where it may stand and what its arguments may be, as Markdown. */
const char *word_documentation(Arena *arena, const Word *word);

/* A phrase of a table of options, with a capital and a full stop. */
const char *sentence(Arena *arena, const char *phrase);

#endif
