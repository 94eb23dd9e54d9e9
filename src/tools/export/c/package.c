/* A package is one template, in which a line of `==> PATH` starts each file. */
#include "tools/export/c/package.h"

#include <string.h>

#include "data/table/cell_text.h"

#define FILE_MARK "==> "

static const char example[] = {
#include "src/tools/export/c/templates/example.inc"
    0};
static const char arduino[] = {
#include "src/tools/export/c/templates/arduino.inc"
    0};
static const char cmake[] = {
#include "src/tools/export/c/templates/cmake.inc"
    0};
static const char zephyr[] = {
#include "src/tools/export/c/templates/zephyr.inc"
    0};

static const char *pattern_of(const char *kind)
{
    return strcmp(kind, "arduino") == 0  ? arduino
           : strcmp(kind, "cmake") == 0  ? cmake
           : strcmp(kind, "zephyr") == 0 ? zephyr
                                         : NULL;
}

bool c_package_exists(const char *kind)
{
    return pattern_of(kind) != NULL;
}

bool c_package_name_is_valid(const char *name)
{
    enum { LONGEST_NAME = 63 }; /* Arduino's limit */
    for (const char *at = name; *at; at++)
        if (!ascii_is_alphanumeric(*at) && (at == name || !strchr("_-", *at)))
            return false;
    return *name && strlen(name) <= LONGEST_NAME;
}

CPackageFiles c_package_files(const char *kind, TemplateValues *values)
{
    Arena *arena = values->arena;
    template_set(values, kind, "");
    template_set(values, "dollar", "$");
    template_set(values, "notice",
                 C_PACKAGE_BANNER " " PACKAGE_VERSION ".  Edits are lost at the next `netc emit`.");
    template_set(values, "example", template_fill(example, values));

    CPackageFiles files = {0};
    for (const char *at = template_fill(pattern_of(kind), values); *at;) {
        const char *path = at + strlen(FILE_MARK), *text = strchr(path, '\n') + 1;
        const char *next = strstr(text, "\n" FILE_MARK);
        at = next ? next + 1 : text + strlen(text);
        LIST_PUSH(arena, files,
                  (CPackageFile){string_copy(arena, path, (size_t)(text - 1 - path)),
                                 string_copy(arena, text, (size_t)(at - text))});
    }
    return files;
}
