/* netc inspect: shows how a table is read, or what a saved model holds. */
#include <string.h>

#include "cli/cli.h"
#include "data/open.h"
#include "data/table/lookalikes.h"
#include "tools/report/results.h"

/* By its name or its first bytes. */
static bool looks_like_model(const char *path)
{
    static const char opening[] = "{\"__metadata__\"";
    enum { HEADER_START = 8 };
    char start[HEADER_START + sizeof opening] = {0};
    return has_extension(path, "netm") || (peek_file(path, start, sizeof start - 1) > 0 &&
                                           strcmp(start + HEADER_START, opening) == 0);
}

static bool inspect(Invocation *invocation)
{
    const char *path = invocation->operands[0];
    if (invocation->table->count == 1 && looks_like_model(path)) {
        const Model *model = read_model(invocation);
        if (model)
            report_saved_model(report_begin(invocation), model);
        return model;
    }
    Table *table = table_read(invocation->arena, invocation->table, &invocation->table_options,
                              invocation->diags);
    if (!table || !table_check_declarations(table, &invocation->table_options, invocation->diags) ||
        !table_adopt_lookalikes(table, invocation->diags))
        return false;
    report_table(report_begin(invocation), table);
    return true;
}

const Command inspect_command = {
    "inspect",
    "FILE...",
    "Show how a table is read, or what a saved model holds.",
    .run = inspect,
    .shared = WITH_JSON | WITH_TABLE,
};
