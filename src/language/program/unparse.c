/* Prints a resolved program as source text, by way of a syntax tree. */
#include <string.h>

#include "language/program/resolver.h"
#include "language/stages/losses.h"
#include "language/stages/settings.h"
#include "language/syntax/print.h"

typedef struct {
    Arena *arena;
    bool brief; /* for people: defaults are left out, and functions keep their names */
    const Scope *prelude;
    Syntax syntax;
    LIST(const Function *) functions; /* one for each of the syntax's definitions */
} Unparser;

static Expr *expr_new(Unparser *unparser, Expr expr)
{
    return ARENA_COPY(unparser->arena, Expr, &expr, 1);
}

static Expr *word(Unparser *unparser, const char *name)
{
    return expr_new(unparser, (Expr){EXPR_NAME, .text = name});
}

static Expr *string(Unparser *unparser, const char *text)
{
    return expr_new(unparser, (Expr){EXPR_STRING, .text = text});
}

static void add_argument(Unparser *unparser, Expr *call, const char *name, const Expr *value)
{
    call->kind = EXPR_CALL;
    LIST_PUSH(unparser->arena, call->arguments, (Binding){name, .value = value});
}

/* A list or a pipe, or its one item. */
static const Expr *joined(const Expr *expr)
{
    return expr->items.count == 1 ? expr->items.items[0] : expr;
}

static const Expr *formula_expr(Unparser *unparser, const Formula *formula,
                                const char *const *inputs, int piped);

static bool is_taken(const Unparser *unparser, const char *name)
{
    for (size_t i = 0; i < unparser->syntax.definitions.count; i++)
        if (strcmp(unparser->syntax.definitions.items[i].name, name) == 0)
            return true;
    return stage_find(name) || builtin_function(name) || choices_find(&whole_row_losses, name);
}

/* Define the function if it is new.  One that shadowed another name gets a name of its own. */
static const char *function_name(Unparser *unparser, const Function *function)
{
    if (!function->body || unparser->brief)
        return function->name;
    for (size_t i = 0; i < unparser->functions.count; i++)
        if (unparser->functions.items[i] == function)
            return unparser->syntax.definitions.items[i].name;

    Definition definition = {DEFINITION_FN, .name = function->name,
                             .value =
                                 formula_expr(unparser, function->body, function->param_names, 0)};
    for (int i = 0; i < function->param_count; i++)
        LIST_PUSH(unparser->arena, definition.parameters,
                  (Binding){.name = function->param_names[i]});
    for (int suffix = 2; is_taken(unparser, definition.name); suffix++)
        definition.name = string_format(unparser->arena, "%s_%d", function->name, suffix);
    LIST_PUSH(unparser->arena, unparser->syntax.definitions, definition);
    LIST_PUSH(unparser->arena, unparser->functions, function);
    return definition.name;
}

static const Expr *formula_expr(Unparser *unparser, const Formula *formula,
                                const char *const *inputs, int piped)
{
    if (formula->kind == FORMULA_NUMBER)
        return expr_new(unparser, (Expr){EXPR_NUMBER, .number = formula->number});
    if (formula->kind == FORMULA_LEVEL)
        return string(unparser, formula->text);
    if (formula->kind == FORMULA_INPUT) {
        /* In backticks, a column is not taken for a `let` of the prelude. */
        const char *name = inputs[formula->index];
        return expr_new(unparser, (Expr){EXPR_NAME, .text = name,
                                         .quoted = scope_find(unparser->prelude, name) != NULL});
    }
    const Function *function = formula->function;
    if (!function->name) {
        bool binary = function->param_count == 2;
        Expr *expr = expr_new(unparser, (Expr){binary ? EXPR_BINARY : EXPR_UNARY,
                                               .op = (Operator)(function - operator_functions)});
        expr->left = binary ? formula_expr(unparser, formula->arguments[0], inputs, 0) : NULL;
        expr->right = formula_expr(unparser, formula->arguments[binary], inputs, 0);
        return expr;
    }
    Expr *call = word(unparser, function_name(unparser, function));
    int end = function->param_count;
    while (unparser->brief && end > piped && function->defaults &&
           formula->arguments[end - 1] == function->defaults[end - 1])
        end--;
    for (int i = piped; i < end; i++)
        add_argument(unparser, call, NULL,
                     formula_expr(unparser, formula->arguments[i], inputs, 0));
    return call;
}

static const Expr *call_expr(Unparser *unparser, const Call *call);

static void add_stages(Unparser *unparser, Expr *pipe, const Pipeline *stages)
{
    for (size_t i = 0; i < stages->count; i++) {
        const Expr *stage = call_expr(unparser, stages->items[i]);
        LIST_PUSH(unparser->arena, pipe->items, stage);
    }
}

static const Expr *value_expr(Unparser *unparser, const Value *value)
{
    Expr *items = expr_new(unparser, (Expr){.kind = EXPR_LIST});
    switch (value->kind) {
    case VALUE_NONE:
        return word(unparser, "none");
    case VALUE_NUMBER:
        return expr_new(unparser, (Expr){EXPR_NUMBER, .number = value->number});
    case VALUE_TRUTH:
        return word(unparser, value->number != 0 ? "true" : "false");
    case VALUE_TEXT:
        return string(unparser, value->text);
    case VALUE_COLUMN:
        return expr_new(unparser, (Expr){EXPR_NAME, .text = value->text, .quoted = true});
    case VALUE_CHOICE:
        return call_expr(unparser, value->choice);
    case VALUE_FORMULA:
        return formula_expr(unparser, value->formula, value->formula->function->param_names,
                            value->piped);
    case VALUE_PIPELINE:
        items->kind = EXPR_PIPE;
        add_stages(unparser, items, &value->pipeline);
        return joined(items);
    case VALUE_RANGE:
        return expr_new(unparser,
                        (Expr){EXPR_RANGE, .left = value_expr(unparser, &value->list.items[0]),
                               .right = value_expr(unparser, &value->list.items[1])});
    case VALUE_LIST:
        break;
    }
    for (size_t i = 0; i < value->list.count; i++)
        LIST_PUSH(unparser->arena, items->items, value_expr(unparser, &value->list.items[i]));
    return items;
}

static const Expr *call_expr(Unparser *unparser, const Call *call)
{
    if (call->signature == &formula_stage.signature)
        return value_expr(unparser, &call->arguments[0]);
    Expr *expr = word(unparser, call->signature->name);
    bool by_position = true;
    for (int i = 0; i < signature_param_count(call->signature); i++) {
        const Param *param = &call->signature->params[i];
        const Expr *value = value_expr(unparser, &call->arguments[i]);
        by_position &= !param->fallback || (unparser->brief && i == 0);
        if (!unparser->brief || !param->fallback ||
            strcmp(param->fallback, expr_to_string(unparser->arena, value)) != 0)
            add_argument(unparser, expr, by_position ? NULL : param->name, value);
    }
    return expr;
}

static const Expr *selector_expr(Unparser *unparser, const Selector *selector)
{
    if (selector->kind == SELECT_NAME)
        return word(unparser, selector->name);
    if (selector->kind == SELECT_RUN)
        return expr_new(unparser, (Expr){EXPR_RANGE, .left = word(unparser, selector->name),
                                         .right = word(unparser, selector->last)});
    bool is_glob = selector->kind == SELECT_GLOB;
    Expr *call = expr_new(unparser, (Expr){EXPR_CALL, .text = is_glob ? "like" : "rest"});
    if (is_glob)
        add_argument(unparser, call, NULL, string(unparser, selector->name));
    else if (selector->only)
        add_argument(unparser, call, NULL, word(unparser, kind_name(selector->only)));
    return call;
}

static const Expr *head_expr(Unparser *unparser, const Line *line)
{
    const Selectors *selectors = &line->selectors;
    if (line->formula) {
        const char **columns = ARENA_ARRAY(unparser->arena, const char *, selectors->count);
        for (size_t i = 0; i < selectors->count; i++)
            columns[i] = selectors->items[i].name;
        return formula_expr(unparser, line->formula, columns, 0);
    }
    Expr *list = expr_new(unparser, (Expr){.kind = EXPR_LIST});
    for (size_t i = 0; i < selectors->count; i++)
        LIST_PUSH(unparser->arena, list->items, selector_expr(unparser, &selectors->items[i]));
    return joined(list);
}

static void add_line(Unparser *unparser, Block *block, const char *name, const Expr *value)
{
    LIST_PUSH(unparser->arena, block->lines, (Binding){name, .value = value});
}

static const Expr *line_expr(Unparser *unparser, const Line *line)
{
    Expr *pipe = expr_new(unparser, (Expr){.kind = EXPR_PIPE});
    LIST_PUSH(unparser->arena, pipe->items, head_expr(unparser, line));
    add_stages(unparser, pipe, &line->stages);
    return joined(pipe);
}

static Block lines_block(Unparser *unparser, const char *name, const Lines *lines)
{
    Block block = {.name = name};
    for (size_t i = 0; i < lines->count; i++)
        add_line(unparser, &block, lines->items[i].name, line_expr(unparser, &lines->items[i]));
    return block;
}

static void add_data_options(Unparser *unparser, Block *block, const DataOptions *options)
{
    Expr *lists = ARENA_ARRAY(unparser->arena, Expr, TABLE_OPTION_COUNT);
    for (size_t i = 0; i < options->count; i++) {
        const Expr *value = string(unparser, options->items[i].value);
        const TableOptionInfo *option = table_option_find(options->items[i].name);
        if (option->is_list)
            LIST_PUSH(unparser->arena, lists[option - table_option_info].items, value);
        else
            add_line(unparser, block, option->name, value);
    }
    for (size_t i = 0; i < TABLE_OPTION_COUNT; i++) {
        lists[i].kind = EXPR_LIST;
        if (lists[i].items.count > 0)
            add_line(unparser, block, table_option_info[i].name, &lists[i]);
    }
}

/* Outside `train`, those that are at their defaults are left out. */
static Block settings_block(Unparser *unparser, const char *name, const Settings *settings)
{
    Block block = {.name = name};
    for (size_t i = 0; i < setting_count; i++) {
        const Param *param = &setting_table[i].param;
        if (strcmp(setting_block(&setting_table[i]), name) != 0)
            continue;
        const Expr *value = value_expr(unparser, &settings->values[i]);
        if (strcmp(name, "train") == 0 ||
            strcmp(expr_to_string(unparser->arena, value), param->fallback) != 0)
            add_line(unparser, &block, param->name, value);
    }
    return block;
}

void program_print_data(Text *out, const Program *program)
{
    Unparser unparser = {.arena = out->arena};
    Block data = settings_block(&unparser, "data", &program->settings);
    add_data_options(&unparser, &data, &program->data);
    if (data.lines.count == 0)
        return;
    text_add(out, "\n");
    print_block(out, &data);
}

void program_print_device(Text *out, const Program *program)
{
    Block device = settings_block(&(Unparser){.arena = out->arena}, "device", &program->settings);
    if (device.lines.count == 0)
        return;
    text_add(out, "\n");
    print_block(out, &device);
}

void program_print(Text *out, const Program *program)
{
    Unparser unparser = {.arena = arena_new(out->arena), .prelude = program->prelude};
    Block inputs = lines_block(&unparser, "inputs", &program->inputs);
    Block outputs = lines_block(&unparser, "outputs", &program->outputs);
    Block network = {.name = "network"};
    for (size_t i = 0; i < program->network.count; i++)
        add_line(&unparser, &network, NULL, call_expr(&unparser, program->network.items[i]));
    Block train = settings_block(&unparser, "train", &program->settings);

    Block blocks[] = {inputs, outputs, network, train};
    unparser.syntax.blocks.items = blocks;
    unparser.syntax.blocks.count = COUNT_OF(blocks);
    print_syntax(out, &unparser.syntax);
    program_print_data(out, program);
    program_print_device(out, program);
    arena_free(unparser.arena);
}

const char *call_summary(Arena *arena, const Call *call)
{
    return expr_to_string(arena, call_expr(&(Unparser){arena, .brief = true}, call));
}

const char *line_summary(Arena *arena, const Line *line)
{
    Text text = {.arena = arena};
    if (line->name) {
        print_name(&text, line->name);
        text_add(&text, " = ");
    }
    print_expr(&text, line_expr(&(Unparser){arena, .brief = true}, line));
    return text_string(&text);
}
