#include "tools/export/c/free_text.h"

#include <assert.h>

#include "data/table/tokenizer.h"
#include "runtime/counts.h"

static const char tokenizer[] = {
#include "src/data/table/tokenizer.inc"
    0};
static const char scoring[] = {
#include "src/tools/export/c/templates/free_text.inc"
    0};

void c_reserve_text_words(const CModule *module, Dictionary *identifiers)
{
    if (module->texts.count == 0)
        return;
    c_reserve_words(identifiers, tokenizer);
    c_reserve_words(identifiers, scoring);
}

/* Defines a table of `floats`, or else of `words`, and sets the variable `role` to its name. */
static void add_table(CCode *code, TemplateValues *item, const char *stem, const char *role,
                      const float *floats, const uint32_t *words, size_t count)
{
    assert(floats || words || count == 0);
    Arena *arena = code->arena;
    const char *name = c_claim(arena, code->identifiers, string_format(arena, "%s_%s", stem, role));
    Text *out = &code->tables.definitions.text;
    text_addf(out, "static const %s %s[%zu] %s = {\n", floats ? "float" : "uint32_t", name, count,
              code->tables.section);
    for (size_t i = 0; i < count; i++) {
        char number[C_NUMBER_ROOM];
        if (floats)
            stpcpy(c_put_number(number, floats[i], C_FLOAT, false), ",");
        else
            snprintf(number, sizeof number, "%luU,", (unsigned long)words[i]);
        c_add_wrapped(out, number, 4);
    }
    text_add(out, "\n};\n\n");
    code->tables.bytes += count * sizeof(uint32_t);
    template_set(item, role, name);
}

static void describe_text(CCode *code, const NgramModel *model, const char *member,
                          TemplateValues *item)
{
    Arena *arena = code->arena;
    const char *stem = string_format(arena, "%s_ngrams", c_words(arena, member, "text"));
    size_t words = DIVIDE_UP(model->rule.buckets, 32), width = (size_t)model->width;
    add_table(code, item, stem, "kept", NULL, model->kept, words);
    add_table(code, item, stem, "before", NULL, model->before, words);
    add_table(code, item, stem, "rarity", model->rarity, NULL, model->feature_count);
    add_table(code, item, stem, "weights", model->weights, NULL, model->feature_count * width);
    add_table(code, item, stem, "bias", model->bias, NULL, width);
    template_set(item, "member", member);
    template_set(item, "ngrams", c_claim(arena, code->identifiers, stem));
    template_setf(item, "shape", "{%d, %d, %d, %luU, %luU}, %luU, %d", model->rule.words,
                  model->rule.shortest, model->rule.longest,
                  (unsigned long)model->rule.word_buckets, (unsigned long)model->rule.buckets,
                  (unsigned long)model->feature_count, model->width);
}

size_t c_add_texts(CCode *code, const CModule *module, const CInput *inputs, TemplateValues *values)
{
    if (module->texts.count == 0)
        return 0;
    size_t sums = 0, seen = 0;
    int position = c_column_count(module);
    for (size_t i = 0; i < module->texts.count; i++) {
        CText it = module->texts.items[i];
        TemplateValues *item = template_add_item(values, "texts");
        describe_text(code, it.model, inputs[it.field].name, item);
        template_setf(item, "position", "%d", position);
        position += it.model->width;
        sums = LARGER(sums, 2 * (size_t)it.model->width);
        seen = LARGER(seen, DIVIDE_UP(it.model->feature_count, 32));
    }
    const char *start = strstr(tokenizer, "/* The tokeniser."), *end = strstr(start, "\n\n#endif");
    template_set(values, "tokenizer", string_copy(code->arena, start, (size_t)(end - start)));
    template_setf(values, "text_sums", "%zu", sums);
    template_setf(values, "text_seen", "%zu", seen);
    template_set(values, "free_text", template_fill(scoring, values));
    return sums * sizeof(float) + seen * sizeof(uint32_t);
}
