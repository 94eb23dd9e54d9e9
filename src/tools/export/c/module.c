/* The files are the templates in templates/, filled in.  Most of their variables come from the
 * interface and from the steps. */
#include "tools/export/c/module.h"

#include <string.h>

#include "tools/export/c/steps.h"

static const char header[] = {
#include "src/tools/export/c/templates/header.inc"
    0};
static const char source[] = {
#include "src/tools/export/c/templates/source.inc"
    0};
static const char program[] = {
#include "src/tools/export/c/templates/main.inc"
    0};
static const char matching[] = {
#include "src/tools/export/c/templates/matching.inc"
    0};
static const char markers[] = {
#include "src/tools/export/c/templates/markers.inc"
    0};
static const char functions[] = {
#include "src/tools/export/c/templates/functions.inc"
    0};
static const char products[] = {
#include "src/tools/export/c/templates/products.inc"
    0};

/* The headers of ISO C, of POSIX, and those that common C libraries and compilers include by
 * themselves.  With `-I`, a model's header of such a name would be found first. */
static const char system_headers[] =
    " assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal"
    " stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn"
    " string tgmath threads time uchar wchar wctype"
    " aio cpio devctl dirent dlfcn endian fcntl fmtmsg fnmatch ftw glob grp iconv langinfo libgen"
    " libintl monetary mqueue ndbm netdb nl_types poll pthread pwd regex sched search semaphore"
    " spawn strings stropts syslog tar termios trace ulimit unistd utime utmpx wordexp"
    " _ansi _newlib_version alloca arduino availability corecrt features features-time64 getopt"
    " malloc memory newlib reent sal stdc-predef syslimits vadefs vcruntime ";

/* Prefixes that would make a status one of the system's macros, such as X_OK or FE_INVALID. */
static const char status_clashes[] = " f r w x s ex fe ";

static bool is_in_word(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || c == '_';
}

bool c_file_name_is_valid(const char *file)
{
    for (const char *at = file; *at; at++)
        if (!is_in_word(*at) && !strchr("-+. ", *at) && (unsigned char)*at < 128)
            return false;
    return *file != 0;
}

bool c_file_name_is_taken(Arena *arena, const char *file)
{
    /* Some file systems ignore case. */
    return !strchr(file, ' ') && strcasestr(system_headers, string_format(arena, " %s ", file));
}

/* Returns the prefix of public identifiers. */
static const char *describe_names(const CModule *module, TemplateValues *values)
{
    const char *prefix = c_words(values->arena, module->file, "model");
    if (ascii_is_digit(*prefix))
        prefix = string_format(values->arena, "model_%s", prefix);
    template_set(values, "file", module->file);
    template_set(values, "name", prefix);
    template_set(values, "NAME", c_upper(values->arena, prefix));
    bool clashes = strstr(status_clashes, string_format(values->arena, " %s ", prefix));
    template_setf(values, "STATUS", "%s%s", c_upper(values->arena, prefix),
                  clashes ? "_STATUS" : "");
    template_set(values, "real", c_types[c_real_type(module)].name);
    template_set(values, "f", module->precision.single ? "f" : "");
    template_set(values, "strto", module->precision.single ? "strtof" : "strtod");
    return prefix;
}

/* The words of the fixed code, which no column may take. */
static Dictionary *template_words(const TemplateValues *names)
{
    const char *const templates[] = {header,  source,   program,  matching,
                                     markers, products, functions};
    TemplateValues values = {names->arena, .outer = names};
    template_set(&values, "kind", "int8"); /* the helpers' other suffixes are keywords */
    Dictionary *words = dictionary_new(names->arena);
    for (size_t i = 0; i < COUNT_OF(templates); i++) {
        const char *word = template_fill_all(templates[i], &values);
        for (const char *at = word; *at; at++) {
            if (is_in_word(*at))
                continue;
            if (at > word)
                dictionary_add(words, (CellText){word, (size_t)(at - word)});
            word = at + 1;
        }
    }
    return words;
}

static void describe_comments(const CModule *module, TemplateValues *values)
{
    Precision precision = module->precision;
    template_setf(values, "banner",
                  C_BANNER " " PACKAGE_VERSION "%s%s%s.  Edits are lost at the next `netc emit`.",
                  precision.single || precision.int8 ? " with" : "",
                  precision.single ? " --float" : "", precision.int8 ? " --int8" : "");
    for (size_t i = 0; i < module->remarks.count; i++) {
        const char *remark = c_comment(values->arena, module->remarks.items[i]);
        template_setf(template_add_item(values, "remarks"), "remark", "%s%s", *remark ? " " : "",
                      remark);
    }
}

CFiles c_module_print(const CModule *module)
{
    TemplateValues values = {.arena = module->graph->arena};
    const char *prefix = describe_names(module, &values);
    Dictionary *identifiers = template_words(&values);
    const CInput *inputs = c_describe_interface(module, prefix, identifiers, &values);
    CFootprint size = c_describe_steps(module, inputs, identifiers, &values);
    size.constant_bytes += module->samples.count * c_types[c_real_type(module)].size *
                           (size_t)(module->inputs->count + module->answers->count);
    template_setf(&values, "constant_bytes", "%zu", size.constant_bytes);
    template_setf(&values, "scratch_bytes", "%zu", size.scratch_bytes);
    describe_comments(module, &values);
    if (module->needs_double)
        template_set(&values, "needs_double", c_comment(values.arena, module->needs_double));

    template_set(&values, "matching", template_fill(matching, &values));
    template_set(&values, "markers", template_fill(markers, &values));
    template_set(&values, "elementary", template_fill(functions, &values));
    template_set(&values, "multiplying", template_fill(products, &values));
    return (CFiles){template_fill(header, &values), template_fill(source, &values),
                    template_fill(program, &values), size.constant_bytes, size.scratch_bytes};
}
