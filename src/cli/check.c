/* netc check: a program, and perhaps a table, in; its errors, advice, shapes or code out. */
#include <string.h>

#include "cli/cli.h"
#include "cli/steps.h"
#include "cli/summary.h"
#include "pipeline/advice/advice.h"

static const char *const listing_names[] = {
    [LISTING_GRAPH] = "graph",
    [LISTING_PLAN] = "plan",
    [LISTING_LLVM] = "llvm",
    [LISTING_ASM] = "asm",
};

/* `listing` is one of the enum's values, or -1 for none. */
static bool check_with_table(Invocation *invocation, const Program *program, int listing, Text *out)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    RunRequest request = {program, invocation->operands[1], .engine = invocation->engine,
                          .with_advice = !invocation->show, .shapes_only = true};
    RunResult run;
    if (!run_prepare(arena, &request, &run, diags))
        return false;
    const Model *model = run.model;

    if (listing >= 0) {
        const char *code = model_listing(model, &run.job, (Listing)listing, diags);
        text_add(out, code ? code : "");
        return code != NULL;
    }
    if (invocation->show) {
        program_print(out, &model->bound->program);
    } else if (invocation->json) {
        print_json(out, steps_json(arena, model));
    } else {
        summarize_model(out, model);
        add_steps(out, model);
    }
    return true;
}

static Status check(Invocation *invocation)
{
    const char *show = invocation->show;
    bool has_table = invocation->operands[1] != NULL;
    int listing = -1;
    for (int i = 0; show && i < (int)COUNT_OF(listing_names); i++)
        listing = strcmp(show, listing_names[i]) == 0 ? i : listing;
    if (show && listing < 0 && strcmp(show, "model") != 0)
        return wrong_call(invocation, "`--show` takes model, graph, plan, llvm or asm, not `%s`",
                          show);
    if (listing >= 0 && !has_table)
        return wrong_call(invocation, "`--show %s` needs a table, which sets the sizes", show);
    if (show && invocation->json)
        return wrong_call(invocation, "`--show` prints text, so it can't go with `--json`");

    const Program *program = read_program(invocation, invocation->operands[0]);
    Text out = {.arena = invocation->arena};
    if (program && !has_table && !show)
        advise_on_program(invocation->arena, program, invocation->diags);
    if (!program || (has_table && !check_with_table(invocation, program, listing, &out)))
        return STATUS_FAILED;
    if (!has_table && show)
        program_print(&out, program);
    else if (!has_table && invocation->json)
        text_add(&out, "{}\n");
    else if (!has_table)
        diag_inform(invocation->diags, NO_SPAN,
                    "%s has no errors; name a table too, to check its columns and see the sizes",
                    program->source->name);
    show_diagnostics(invocation);
    fputs(text_string(&out), stdout);
    return STATUS_OK;
}

const Command check_command = {
    "check",
    "MODEL.net [DATA.csv]",
    "Find a program's errors, give advice and show its sizes, without training.",
    "show set engine threads json data",
    check,
};
