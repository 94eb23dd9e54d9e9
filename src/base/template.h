/* Fills in templates, such as the default recipe and the files of generated C.
 *
 * `$name` or `${name}` stands for a variable's text.  A line that names an unset variable is left
 * out, with any `# comment` just above it, and so is a blank line that would follow another.  These
 * lines enclose others, and may be nested:
 *
 *     @if a|b ... @else ... @end    the first part if any of those variables is set
 *     @for a|b ... @else ... @end   the same for each of their items, whose variables come first
 *
 * The part after `@else` is optional, and serves when none is set. */
#ifndef NETC_BASE_TEMPLATE_H
#define NETC_BASE_TEMPLATE_H

#include "base/text.h"

/* Start with `(TemplateValues){.arena = arena}`. */
typedef struct TemplateValues {
    Arena *arena;
    const struct TemplateValues *outer; /* of an item */
    LIST(struct TemplateVariable) variables;
} TemplateValues;

/* A NULL `text` sets nothing.  No string is copied. */
void template_set(TemplateValues *values, const char *name, const char *text);
void template_setf(TemplateValues *values, const char *name, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Add an item to the list of that name, and return it. */
TemplateValues *template_add_item(TemplateValues *values, const char *name);

/* Needs: a line end at the end of `pattern`. */
const char *template_fill(const char *pattern, const TemplateValues *values);

/* All that the pattern can say: each line once, with nothing in the place of an unset variable. */
const char *template_fill_all(const char *pattern, const TemplateValues *values);

#endif
