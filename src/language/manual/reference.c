/* Writes the reference page, in Markdown, from the built-in words. */
#include "language/manual/pages.h"
#include "language/manual/words.h"

static void add_entry(Text *out, const Word *word, const char *heading)
{
    text_addf(out, "\n%s `%s`\n\n%s", heading, word->synopsis,
              word_documentation(out->arena, word));
    text_add(out, out->bytes[out->length - 1] == '\n' ? "" : "\n");
}

/* `places` matters only for stages. */
static void add_section(Text *out, const char *title, Words words, WordKind kind, unsigned places)
{
    text_addf(out, "\n## %s\n", title);
    for (const Word *word = words.items; word < words.items + words.count; word++)
        if (word->kind == kind && (!word->stage || word->stage->places & places))
            add_entry(out, word, "###");
}

static void add_choice_group(Text *out, const ChoiceGroup *group)
{
    text_addf(out, "\n### `%s`", group->param);
    for (size_t i = 0; i < group->owners.count; i++)
        text_addf(out, "%s`%s`", i ? ", " : " of ", group->owners.items[i]);
    text_add(out, "\n");
    Words choices = {0};
    add_choices(out->arena, &choices, &(Param){.choices = group->choices});
    for (size_t i = 0; i < choices.count; i++)
        add_entry(out, &choices.items[i], "####");
}

static void add_rows(Text *out, const char *title, const char *head, Words words, WordKind kind)
{
    text_addf(out, "\n## %s\n\n| %s | Meaning |\n| --- | --- |\n", title, head);
    for (const Word *word = words.items; word < words.items + words.count; word++)
        if (word->kind == kind && !word->place.source)
            text_addf(out, "| `%s` | %s |\n", word->synopsis, word->doc);
}

static void add_prelude(Text *out, Words words)
{
    text_add(out, "\n## The prelude\n\nDefinitions that every program starts with.\n\n```net "
                  "file=prelude.net");
    for (const Word *word = words.items; word < words.items + words.count; word++)
        if (word->place.source)
            text_addf(out, "\n# %s\n%s\n", word->doc, word->synopsis);
    text_add(out, "```\n");
}

void write_reference(Text *out)
{
    Words words = builtin_words(out->arena);
    text_add(out,
             "<!-- Written from the compiler's tables by `make update-generated`. -->\n"
             "# Reference\n\n"
             "Every stage, setting and function, with its defaults. [language.md](language.md) "
             "says how they fit\ntogether.\n");
    add_section(out, "Stages of inputs and outputs", words, WORD_STAGE, IN_INPUTS | IN_OUTPUTS);
    add_section(out, "Layers", words, WORD_STAGE, IN_NETWORK);
    add_section(out, "Settings of train", words, WORD_SETTING, 0);
    add_section(out, "Settings of device", words, WORD_DEVICE_SETTING, 0);
    text_add(out, "\n## Choices\n");
    ChoiceGroups groups = choice_groups(out->arena, words);
    for (size_t i = 0; i < groups.count; i++)
        add_choice_group(out, &groups.items[i]);
    add_rows(out, "Settings of data", "Setting", words, WORD_DATA_SETTING);
    add_rows(out, "Built-in functions", "Function", words, WORD_FUNCTION);
    add_prelude(out, words);
}

void write_tensor_table(Text *out)
{
    text_add(out, "| Stage | Tensors |\n| --- | --- |\n");
    for (size_t i = 0; stage_at(i); i++)
        if (stage_at(i)->tensors)
            text_addf(out, "| `%s` | %s |\n", stage_at(i)->signature.name, stage_at(i)->tensors);
}
