/* Where in the user's program a piece of advice belongs, and how it names columns. */
#include <string.h>

#include "language/syntax/print.h"
#include "pipeline/advice/adviser.h"

Span written_or(const Program *program, Span span, Span otherwise)
{
    return program_has_span(program, span) ? span : otherwise;
}

Span column_place(const Program *program, const Line *line, size_t at)
{
    Span whole = written_or(program, line->span, NO_SPAN);
    return line->formula ? whole : written_or(program, line->selectors.items[at].span, whole);
}

Span network_place(const Program *program)
{
    return written_or(program, program->network.items[0]->span, program->outputs.items->span);
}

const char *name_in_program(Arena *arena, const char *name)
{
    Text text = {.arena = arena};
    print_name(&text, name);
    return text_string(&text);
}

bool finding_add(Finding *finding, const char *name, Span place)
{
    if (!finding->diag)
        return true;
    if (finding->others == 0)
        finding->place = place;
    if (finding->others < COUNT_OF(finding->names))
        finding->names[finding->others] = name;
    finding->others++;
    return false;
}

void finding_end(const Finding *finding)
{
    if (finding->others == 0)
        return;
    Text list = {.arena = finding->diag->arena};
    for (size_t i = 0; i < finding->others && i < COUNT_OF(finding->names); i++)
        text_addf(&list, "%s`%s`",
                  i == 0                    ? ""
                  : i + 1 < finding->others ? ", "
                                            : " and ",
                  finding->names[i]);
    if (finding->others > COUNT_OF(finding->names))
        text_addf(&list, " and %zu more", finding->others - COUNT_OF(finding->names));
    Span first = finding->diag->message.span;
    bool same_place = first.source == finding->place.source && first.begin == finding->place.begin;
    diag_note(finding->diag, same_place ? NO_SPAN : finding->place, "the same goes for %s",
              text_string(&list));
}
