/* Byte offsets to and from the protocol's positions, which count lines and UTF-16 code units. */
#ifndef NETC_LSP_POSITION_H
#define NETC_LSP_POSITION_H

#include "base/diag.h"
#include "base/json.h"

/* A position past the end of its line, or of the text, is taken as that end. */
size_t offset_of_position(const Source *source, size_t line, size_t character);

json_t *range_json(Span span);

size_t utf16_length(const char *text);

#endif
