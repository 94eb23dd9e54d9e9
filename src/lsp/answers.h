/* Answers an editor's requests about a place in a document, as the protocol spells them.  NULL is
 * the protocol's null. */
#ifndef NETC_LSP_ANSWERS_H
#define NETC_LSP_ANSWERS_H

#include "base/json.h"
#include "lsp/document.h"

/* Needs: `document_is_text`. */
typedef json_t *Answer(Arena *arena, const Document *document, size_t offset);

Answer answer_completion, answer_hover, answer_signature, answer_definition, answer_formatting;

json_t *diagnostics_json(Arena *arena, Document *document);

#endif
