/* Definitions that no block reaches, even by way of another. */
#include <string.h>

#include "language/program/usual_names.h"
#include "language/syntax/parse.h"
#include "pipeline/advice/adviser.h"

typedef struct {
    const Syntax *syntax;
    bool *reached;   /* for each definition */
    size_t *waiting; /* those that are reached, and whose own uses are yet to be followed */
    size_t waiting_count;
} UseSearch;

static bool is_parameter(const Definition *within, const Expr *name)
{
    for (size_t i = 0; within && name->kind == EXPR_NAME && i < within->parameters.count; i++)
        if (strcmp(within->parameters.items[i].name, name->text) == 0)
            return true;
    return false;
}

static void follow(UseSearch *search, const Expr *expr, const Definition *within)
{
    if (!expr)
        return;
    bool is_use =
        (expr->kind == EXPR_NAME || expr->kind == EXPR_CALL) && !is_parameter(within, expr);
    for (size_t i = 0; is_use && i < search->syntax->definitions.count; i++) {
        if (!search->reached[i] &&
            strcmp(search->syntax->definitions.items[i].name, expr->text) == 0) {
            search->reached[i] = true;
            search->waiting[search->waiting_count++] = i;
        }
    }
    follow(search, expr->left, within);
    follow(search, expr->right, within);
    for (size_t i = 0; i < expr->items.count; i++)
        follow(search, expr->items.items[i], within);
    for (size_t i = 0; i < expr->arguments.count; i++)
        follow(search, expr->arguments.items[i].value, within);
}

static void follow_lines(UseSearch *search, const Bindings *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        follow(search, lines->items[i].value, NULL);
}

static void report_unused(const Program *program, const Definition *definition, Diagnostics *diags)
{
    const char *name = definition->name;
    bool is_constant = definition->kind == DEFINITION_LET && definition->value->kind != EXPR_PIPE &&
                       definition->parameters.count == 0;
    Diag *diag = diag_warning(diags, definition->name_span, "`%s` is never used", name);
    if (is_constant && !setting_find(name) && hint_usual_name(diag, diags, name, MEANS_PROGRAM))
        diag_help(diag, "a `let` sets nothing by itself; %s", diag->help);
    else if (is_constant && setting_find(name))
        diag_help(diag, "a `let` sets nothing by itself; add `%s = %s` to the `%s` block", name,
                  name, setting_block(setting_find(name)));
    else if (program->recipe)
        diag_help(diag, "use it or remove it; the default recipe does not see a program's "
                        "definitions");
    else
        diag_help(diag, "use it or remove it, or call it `_%s` to keep it for later", name);
}

void advise_on_definitions(Arena *arena, const Program *program, Diagnostics *diags)
{
    Diagnostics muted = {.arena = arena};
    const Syntax *syntax = parse_program(arena, program->source, &muted);
    size_t count = syntax->definitions.count;
    UseSearch search = {syntax, ARENA_ARRAY(arena, bool, count),
                        .waiting = ARENA_ARRAY(arena, size_t, count)};
    for (size_t i = 0; i < syntax->blocks.count; i++)
        follow_lines(&search, &syntax->blocks.items[i].lines);
    for (size_t i = 0; i < program->overrides.sets.count; i++)
        follow(&search, parse_expression(arena, program->overrides.sets.items[i].value, &muted),
               NULL);
    for (size_t i = 0; i < count; i++)
        if (syntax->definitions.items[i].name[0] == '_')
            follow(&search, &(Expr){EXPR_NAME, .text = syntax->definitions.items[i].name}, NULL);

    while (search.waiting_count > 0) {
        const Definition *it = &syntax->definitions.items[search.waiting[--search.waiting_count]];
        follow(&search, it->value, it);
        follow(&search, it->search, it);
        follow_lines(&search, &it->parameters);
    }
    for (size_t i = 0; i < count; i++)
        if (!search.reached[i])
            report_unused(program, &syntax->definitions.items[i], diags);
}
