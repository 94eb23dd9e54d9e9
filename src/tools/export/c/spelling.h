/* Gives generated C the part of Unicode that it needs to match texts as `name_index_find` does. */
#ifndef NETC_C_SPELLING_H
#define NETC_C_SPELLING_H

#include "base/template.h"
#include "data/table/schema.h"

/* Fill the table `characters` of matching.in, for the names and levels of these inputs. */
void c_describe_characters(const Schema *inputs, TemplateValues *values);

#endif
