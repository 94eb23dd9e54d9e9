/* Hands a report's text, JSON and page to the caller. */
#include "base/clock.h"
#include "base/file.h"
#include "library/entry.h"
#include "tools/report/page.h"

Report result_begin(const ApiCall *call, const netc_request *request, const char *command,
                    const char *table_name)
{
    Arena *arena = call->arena;
    Report report = {arena, call->diags, clock_seconds() - call->start,
                     .text = ARENA_COPY(arena, Text, &(Text){.arena = arena}, 1),
                     .json = ARENA_COPY(arena, Text, &(Text){.arena = arena}, 1)};
    if (request->html && table_name) {
        report.page = page_open(arena, command, base_name(table_name));
        draw_warnings(report.page, call->diags);
    }
    return report;
}

static const char *kept(Arena *arena, const char *text)
{
    return *text ? string_duplicate(arena, text) : NULL;
}

netc_result *result_end(ApiCall *call, const Report *report)
{
    Arena *arena = call->handle_arena;
    netc_result *result = ARENA_NEW(arena, netc_result);
    *result = (netc_result){call->handle ? NULL : arena, kept(arena, text_string(report->text)),
                            kept(arena, text_string(report->json)),
                            .html = report->page ? kept(arena, page_close(report->page)) : NULL};
    call->handle = call->handle ? call->handle : result;
    return result;
}

const char *netc_result_text(const netc_result *result)
{
    return result->text;
}

const char *netc_result_json(const netc_result *result)
{
    return result->json;
}

const char *netc_result_html(const netc_result *result)
{
    return result->html;
}

const char *netc_result_program(const netc_result *result)
{
    return result->program;
}

const double *netc_result_answers(const netc_result *result, size_t *row_count)
{
    *row_count = result->row_count;
    return result->answers;
}

void netc_result_free(netc_result *result)
{
    if (result)
        arena_free(result->arena);
}
