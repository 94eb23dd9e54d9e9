/* Where in the user's program a piece of advice belongs, and how it names columns. */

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

bool warning_add(SharedWarning *warning, const char *name, Span place)
{
    if (!warning->diag)
        return true;
    if (warning->others == 0)
        warning->place = place;
    if (warning->others < COUNT_OF(warning->names))
        warning->names[warning->others] = name;
    warning->others++;
    return false;
}

void warning_end(const SharedWarning *warning)
{
    if (warning->others == 0)
        return;
    Text list = {.arena = warning->diag->arena};
    for (size_t i = 0; i < warning->others && i < COUNT_OF(warning->names); i++)
        text_addf(&list, "%s`%s`",
                  i == 0                    ? ""
                  : i + 1 < warning->others ? ", "
                                            : " and ",
                  warning->names[i]);
    if (warning->others > COUNT_OF(warning->names))
        text_addf(&list, " and %zu more", warning->others - COUNT_OF(warning->names));
    Span first = warning->diag->message.span;
    bool same_place = first.source == warning->place.source && first.begin == warning->place.begin;
    diag_note(warning->diag, same_place ? NO_SPAN : warning->place, "the same goes for %s",
              text_string(&list));
}

/* The stages that the compiler supplies stand where their line does. */
bool is_bare(const Line *line)
{
    for (size_t i = 0; i < line->stages.count; i++)
        if (line->stages.items[i]->span.begin != line->span.begin)
            return false;
    return !line->formula;
}
