#include "lsp/answers.h"

#include <string.h>

#include "base/render.h"
#include "language/syntax/format.h"
#include "language/syntax/print.h"
#include "lsp/position.h"
#include "lsp/site.h"

/* The protocol's CompletionItemKind, and where each kind stands in the list. */
static const struct {
    int icon;
    char rank;
} completion_kinds[] = {
    [WORD_KEYWORD] = {14, 'b'},        [WORD_BLOCK] = {9, 'a'},     [WORD_SELECTOR] = {3, 'c'},
    [WORD_STAGE] = {2, 'c'},           [WORD_SETTING] = {10, 'a'},  [WORD_DATA_SETTING] = {10, 'a'},
    [WORD_FUNCTION] = {3, 'e'},        [WORD_LET] = {21, 'd'},      [WORD_CHOICE] = {20, 'a'},
    [WORD_ARGUMENT] = {10, 'b'},       [WORD_PARAMETER] = {6, 'a'}, [WORD_COLUMN] = {5, 'b'},
    [WORD_DEVICE_SETTING] = {10, 'a'},
};

static json_t *markdown(const char *text)
{
    return json_pack("{ss ss}", "kind", "markdown", "value", text);
}

static json_t *completion_item(Arena *arena, const Word *word, size_t position, json_t *range,
                               bool in_backticks, bool has_equals)
{
    bool takes_equals = word->kind == WORD_ARGUMENT || word->kind == WORD_SETTING ||
                        word->kind == WORD_DATA_SETTING || word->kind == WORD_DEVICE_SETTING;
    const char *label = name_in_program(arena, word->name);

    /* An editor matches what has been typed, with its backtick or without, against this. */
    const char *filter = in_backticks ? string_format(arena, "`%s`", word->name) : word->name;
    return json_pack("{ss si ss so ss ss s{sO ss+}}", "label", label, "kind",
                     completion_kinds[word->kind].icon, "detail", word->synopsis, "documentation",
                     markdown(word_documentation(arena, word)), "filterText", filter, "sortText",
                     string_format(arena, "%c%07zu", completion_kinds[word->kind].rank, position),
                     "textEdit", "range", range, "newText", label,
                     takes_equals && !has_equals ? " = " : "");
}

json_t *answer_completion(Arena *arena, const Document *document, size_t offset)
{
    const Source *source = &document->source;
    Site site = site_at(arena, source, offset, document->columns);
    json_t *range = json_owned(arena, range_json((Span){source, site.begin, site.end}));
    bool in_backticks = site.begin < site.end && source->text[site.begin] == '`';
    bool has_equals = source->text[site.end + strspn(source->text + site.end, " \t")] == '=';
    json_t *items = json_array();
    for (size_t i = 0; i < site.candidates.count; i++)
        json_push(items, completion_item(arena, &site.candidates.items[i], i, range, in_backticks,
                                         has_equals));
    return items;
}

/* More backticks than the code has in a row, so that nothing in it can end its block. */
static const char *fence_for(Arena *arena, const char *code)
{
    Text fence = {.arena = arena};
    text_add(&fence, "```");
    while (strstr(code, text_string(&fence)))
        text_add(&fence, string_copy(arena, fence.bytes, fence.length));
    return text_string(&fence);
}

json_t *answer_hover(Arena *arena, const Document *document, size_t offset)
{
    Site site = site_at(arena, &document->source, offset, document->columns);
    if (!site.word)
        return NULL;
    const char *fence = fence_for(arena, site.word->synopsis);
    return json_pack("{so so}", "contents",
                     markdown(string_format(arena, "%snetc\n%s\n%s\n%s", fence, site.word->synopsis,
                                            fence, word_documentation(arena, site.word))),
                     "range", range_json((Span){&document->source, site.begin, site.end}));
}

json_t *answer_signature(Arena *arena, const Document *document, size_t offset)
{
    Site site = site_at(arena, &document->source, offset, document->columns);
    const Word *callee = site.callee;
    if (!callee)
        return NULL;

    /* A parameter is given by its place in the label, as its name may occur there earlier. */
    Text label = {.arena = arena};
    text_addf(&label, "%s(", callee->name);
    size_t units = utf16_length(callee->name) + 1;
    json_t *parameters = json_array();
    for (int i = 0; i < callee->param_count; i++) {
        const char *synopsis = param_synopsis(arena, &callee->params[i]);
        text_addf(&label, "%s%s", i ? ", " : "", synopsis);
        size_t end = units + utf16_length(synopsis);
        json_push(parameters, json_pack("{s[II]}", "label", (json_int_t)units, (json_int_t)end));
        units = end + strlen(", ");
    }
    return json_pack("{s[{ss+ so so}] si}", "signatures", "label", text_string(&label), ")",
                     "documentation", markdown(word_documentation(arena, callee)), "parameters",
                     parameters, "activeParameter",
                     site.argument < 0 ? callee->param_count : site.argument);
}

static json_t *location_json(const Document *document, Span span)
{
    return json_pack("{ss so}", "uri", document->uri, "range", range_json(span));
}

json_t *answer_definition(Arena *arena, const Document *document, size_t offset)
{
    const Word *word = site_at(arena, &document->source, offset, document->columns).word;
    return word && word->place.source == &document->source ? location_json(document, word->place)
                                                           : NULL;
}

/* One edit, of the lines from the first that changes to the last, so that the cursor stays. */
json_t *answer_formatting(Arena *arena, const Document *document, size_t offset)
{
    (void)offset;
    const Source *old = &document->source;
    const Source *new = format_program(arena, old, &(Diagnostics){.arena = arena});
    if (!new || strcmp(old->text, new->text) == 0)
        return json_array();
    size_t head = 0;
    for (size_t at = 0; old->text[at] == new->text[at]; at++)
        head = old->text[at] == '\n' ? at + 1 : head;
    size_t tail = 0;
    for (size_t back = 1; head + back <= old->length && head + back <= new->length &&
                          old->text[old->length - back] == new->text[new->length - back];
         back++)
        tail = old->text[old->length - back] == '\n' ? back - 1 : tail;
    return json_pack("[{so ss%}]", "range", range_json((Span){old, head, old->length - tail}),
                     "newText", new->text + head, new->length - tail - head);
}

static json_t *diagnostic_json(Arena *arena, const Document *document, const Diag *diag)
{
    static const int severities[] = {
        [SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 3};
    const Source *source = &document->source;
    Text message = {.arena = arena};
    text_add(&message, string_escaped(arena, diag->message.text));
    json_t *related = json_array();
    for (size_t i = 0; i < diag->notes.count; i++) {
        const Remark *note = &diag->notes.items[i];
        const char *text = string_escaped(arena, note->text);
        if (note->span.source == source)
            json_push(related, json_pack("{so ss}", "location", location_json(document, note->span),
                                         "message", text));
        else
            text_addf(&message, "\nnote: %s", text);
    }
    if (diag->help)
        text_addf(&message, "\nhelp: %s", string_escaped(arena, diag->help));

    /* What concerns no place in the program is shown at its start. */
    Span span = diag->message.span.source == source ? diag->message.span : (Span){.source = source};
    return json_pack("{so si ss ss so}", "range", range_json(span), "severity",
                     severities[diag->severity], "source", "netc", "message", text_string(&message),
                     "relatedInformation", related);
}

json_t *diagnostics_json(Arena *arena, Document *document)
{
    Diagnostics diags = {.arena = arena};
    document_check(document, &diags);
    json_t *list = json_array();
    for (size_t i = 0; i < diags.list.count; i++)
        json_push(list, diagnostic_json(arena, document, diags.list.items[i]));
    return list;
}
