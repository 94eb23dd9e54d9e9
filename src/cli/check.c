/* netc check: finds a program's errors, and with a table shows its sizes or its code. */
#include <string.h>

#include "cli/cli.h"
#include "pipeline/advice/advice.h"
#include "tools/report/results.h"

static struct {
    const char *show;
} options;

static const Option own_options[] = {
    {"show", "model|graph|plan|llvm|asm", "print the resolved program, or a step's graph or code",
     .text = &options.show},
    {0},
};

static const char *const listing_names[] = {[LISTING_GRAPH] = "graph",
                                            [LISTING_PLAN] = "plan",
                                            [LISTING_LLVM] = "llvm",
                                            [LISTING_ASM] = "asm"};

static void check_alone(const Report *report, const Program *program)
{
    advise_on_program(report->arena, program, report->diags);
    if (report->json)
        report_json(report, json_object());
    else
        diag_inform(report->diags, NO_SPAN,
                    "%s has no errors; name a table too, to check its columns and see the sizes",
                    program->source->name);
}

static bool check(Invocation *invocation)
{
    const char *show = options.show;
    const Strings *table = invocation->table;
    int listing = -1;
    for (int i = 0; show && i < (int)COUNT_OF(listing_names); i++)
        listing = strcmp(show, listing_names[i]) == 0 ? i : listing;
    if (show && listing < 0 && strcmp(show, "model") != 0)
        return wrong_call(invocation, "`--show` takes model, graph, plan, llvm or asm, not `%s`",
                          show);
    if (listing >= 0 && !table)
        return wrong_call(invocation, "`--show %s` needs a table, which sets the sizes", show);
    if (show && invocation->json)
        return wrong_call(invocation, "`--show` prints text, so it can't go with `--json`");

    RunRequest request = {read_program(invocation), table, .engine = invocation->engine,
                          .with_advice = !show, .shapes_only = true};
    RunResult run;
    if (!request.program ||
        (table && !run_prepare(invocation->arena, &request, &run, invocation->diags)))
        return false;
    if (table && !show)
        advise_on_unread_series(invocation->arena, request.program, run.experiment.table,
                                invocation->diags);
    const Report *report = report_begin(invocation);
    if (listing >= 0) {
        const char *code = model_listing(run.model, &run.job, (Listing)listing, invocation->diags);
        text_add(report->text, code ? code : "");
        return code != NULL;
    }
    if (show)
        program_print(report->text, table ? &run.model->bound->program : request.program);
    else if (table)
        report_sizes(report, &run);
    else
        check_alone(report, request.program);
    return true;
}

const Command check_command = {
    "check",
    "MODEL.net [DATA.csv...]",
    "Find a program's errors, give advice and show its layers, without training.",
    .run = check,
    .shared = WITH_SET | WITH_ENGINE | WITH_JSON | WITH_TABLE,
    .options = own_options,
};
