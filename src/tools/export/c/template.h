/* The fixed parts of generated C, which lie in templates/.  There, a line `@@ NAME` starts a
 * section, and `${KEY}` stands for a value. */
#ifndef NETC_C_TEMPLATE_H
#define NETC_C_TEMPLATE_H

#include "base/text.h"

typedef enum { TEMPLATE_HEADER, TEMPLATE_SOURCE, TEMPLATE_MAIN, TEMPLATE_COUNT } Template;

typedef struct {
    const char *name, *upper_name; /* ${name} and ${NAME}, the prefixes of public identifiers */
    const char *file;
    const char *real, *f, *strto;      /* the type of numbers, its suffix, and what parses one */
    const char *kind, *type, *storage; /* of a helper that comes in several forms */
} TemplateValues;

/* All of the template, if `section` is NULL. */
void template_add(Text *out, Template template, const char *section, const TemplateValues *values);

#endif
