#include "tools/export/c/template.h"

#include <assert.h>
#include <string.h>

static const char header[] = {
#include "src/tools/export/c/templates/header.inc"
    0};
static const char source[] = {
#include "src/tools/export/c/templates/source.inc"
    0};
static const char program[] = {
#include "src/tools/export/c/templates/main.inc"
    0};

static const char *const templates[TEMPLATE_COUNT] = {header, source, program};

/* `at` starts with a key. */
static const char *value_of(const char *at, const TemplateValues *values)
{
    const char *const pairs[][2] = {
        {"${name}", values->name},
        {"${NAME}", values->upper_name},
        {"${file}", values->file},
        {"${real}", values->real},
        {"${f}", values->f},
        {"${strto}", values->strto},
        {"${kind}", values->kind},
        {"${type}", values->type},
        {"${storage}", values->storage},
    };
    const char *value = NULL;
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (strncmp(at, pairs[i][0], strlen(pairs[i][0])) == 0)
            value = pairs[i][1];
    assert(value);
    return value;
}

void template_add(Text *out, Template template, const char *section, const TemplateValues *values)
{
    const char *at = templates[template];
    if (section) {
        const char *title = string_format(out->arena, "@@ %s\n", section);
        at = strstr(at, title);
        assert(at);
        at += strlen(title);
    }
    for (;;) {
        size_t length = strcspn(at, section ? "$@" : "$");
        text_add_bytes(out, at, length);
        at += length;
        if (*at != '$')
            return;
        text_add(out, value_of(at, values));
        at += strcspn(at, "}") + 1;
    }
}
