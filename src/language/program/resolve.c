/* Resolves a whole program: its blocks, the caller's overrides, and the recipe or the plain
 * defaults for what is left unsaid. */
#include <assert.h>
#include <string.h>

#include "language/program/resolver.h"
#include "language/stages/entropy.h"
#include "language/stages/series.h"
#include "language/stages/settings.h"
#include "language/syntax/literal.h"
#include "language/syntax/parse.h"

static const char prelude_text[] = {
#include "grammar/prelude.inc"
    0};
const Source prelude_source = {"prelude.net", prelude_text, sizeof prelude_text - 1};

typedef enum {
    BLOCK_INPUTS,
    BLOCK_OUTPUTS,
    BLOCK_NETWORK,
    BLOCK_TRAIN,
    BLOCK_DATA,
    BLOCK_DEVICE
} BlockKind;
static const char *const block_names[] = {"inputs", "outputs", "network",
                                          "train",  "data",    "device"};

/* A source's blocks, NULL where it has none, and the definitions that they see. */
typedef struct {
    const Block *blocks[COUNT_OF(block_names)];
    const Environment *environment;
    Scope *scope;
    bool has_stray_block;
} Unit;

static void add_block(Resolver *resolver, Unit *unit, const Block *block)
{
    for (size_t kind = 0; kind < COUNT_OF(block_names); kind++) {
        if (strcmp(block->name, block_names[kind]) != 0)
            continue;
        if (unit->blocks[kind])
            diag_note(resolver_error(resolver, block->name_span, "there are two `%s` blocks",
                                     block->name),
                      unit->blocks[kind]->name_span, "the first is here");
        else
            unit->blocks[kind] = block;
        return;
    }
    unit->has_stray_block = true;
    Diag *diag = resolver_error(resolver, block->name_span, "there is no block `%s`", block->name);
    diag_help(diag, "the blocks are `inputs`, `outputs`, `network`, `train`, `data` and `device`");
    if (!hint_usual_name(diag, resolver->diags, block->name, MEANS_ANYTHING))
        diag_suggest(diag, suggest_nearest(block->name, block_names, COUNT_OF(block_names)));
}

static bool read_unit(Resolver *resolver, const Source *source, Unit *unit)
{
    const Syntax *syntax = parse_program(resolver->arena, source, resolver->diags);
    if (!syntax)
        return false;
    *unit = (Unit){.scope = scope_new(resolver, syntax, resolver->prelude)};
    unit->environment = scope_environment(resolver, unit->scope);
    for (size_t i = 0; i < syntax->blocks.count; i++)
        add_block(resolver, unit, &syntax->blocks.items[i]);
    return true;
}

static void resolve_lines(Resolver *resolver, const Unit *unit, BlockKind kind, Lines *lines)
{
    assert(unit->blocks[kind]);
    const Bindings *bindings = &unit->blocks[kind]->lines;
    Place place = kind == BLOCK_INPUTS ? IN_INPUTS : IN_OUTPUTS;
    for (size_t i = 0; i < bindings->count; i++) {
        Line line;
        if (resolve_line(resolver, &bindings->items[i], unit->environment, place, &line))
            LIST_PUSH(resolver->arena, *lines, line);
    }
}

static void reject_inner_outputs(Resolver *resolver, const Call *outer)
{
    Pipeline inner = call_layers(outer);
    for (size_t i = 0; i < inner.count; i++) {
        if (call_has(inner.items[i], TRAIT_OUTPUT))
            resolver_error(resolver, inner.items[i]->span, "`output` can't be inside `%s`",
                           outer->signature->name);
        reject_inner_outputs(resolver, inner.items[i]);
    }
}

static void report_named_layer(Resolver *resolver, const Binding *line)
{
    Diag *diag = resolver_error(resolver, line->name_span, "a layer takes no name");
    const Setting *setting = setting_find(line->name);
    if (setting)
        diag_help(diag, "settings go in `%s`", setting_block(setting));
    else if (!hint_usual_name(diag, resolver->diags, line->name, MEANS_PROGRAM))
        diag_help(diag, "name things with `let`, outside the block");
}

static void resolve_network(Resolver *resolver, const Unit *unit)
{
    const Block *block = unit->blocks[BLOCK_NETWORK] ? unit->blocks[BLOCK_NETWORK] : &(Block){0};
    Pipeline *network = &resolver->program->network;
    size_t errors = resolver->diags->error_count;
    for (size_t i = 0; i < block->lines.count; i++) {
        const Binding *line = &block->lines.items[i];
        if (line->name)
            report_named_layer(resolver, line);
        else
            resolve_pipeline(resolver, (Closure){line->value, unit->environment}, IN_NETWORK,
                             network);
    }
    bool ended = false;
    for (size_t i = 0; i < network->count; i++) {
        const Call *call = network->items[i];
        reject_inner_outputs(resolver, call);
        if (ended && !call_has(call, TRAIT_FUNCTION))
            resolver_error(resolver, call->span, "only an activation can follow `output`");
        ended |= call_has(call, TRAIT_OUTPUT);
    }
    if (resolver->diags->error_count == errors)
        entropy_check_places(resolver->arena, network, resolver->diags);
    if (!ended && !resolver->exhausted) {
        Pipeline output = program_stages(resolver->arena, resolver->program, "output", IN_NETWORK,
                                         block->name_span);
        LIST_PUSH(resolver->arena, *network, output.items[0]);
    }
}

/* Those of one block, or with NULL of all. */
static void suggest_settings(Suggestion *suggestion, const char *block)
{
    for (size_t i = 0; i < setting_count; i++)
        if (!block || strcmp(setting_block(&setting_table[i]), block) == 0)
            suggest_consider(suggestion, setting_table[i].param.name);
}

/* Whether a line of a block of settings names its setting, and is the first to. */
static bool is_new_setting(Resolver *resolver, const Block *block, size_t at)
{
    const Binding *line = &block->lines.items[at];
    if (!line->name) {
        resolver_error(resolver, line->value->span, "a line of `%s` is written `name = value`",
                       block->name);
        return false;
    }
    for (size_t i = 0; i < at; i++) {
        const Binding *earlier = &block->lines.items[i];
        if (earlier->name && strcmp(earlier->name, line->name) == 0) {
            diag_note(resolver_error(resolver, line->name_span, "`%s` is set twice", line->name),
                      earlier->name_span, "it is first set here");
            return false;
        }
    }
    return true;
}

static void report_unknown_setting(Resolver *resolver, const Block *block, const Binding *line)
{
    Diag *diag = resolver_error(resolver, line->name_span, "`%s` has no setting `%s`", block->name,
                                line->name);
    Suggestion suggestion = {.wanted = line->name};
    suggest_settings(&suggestion, block->name);
    for (size_t i = 0; strcmp(block->name, "data") == 0 && i < TABLE_OPTION_COUNT; i++)
        suggest_consider(&suggestion, table_option_info[i].name);
    const Setting *setting = setting_find(line->name);
    if (setting || table_option_find(line->name))
        diag_help(diag, "it goes in `%s`", setting ? setting_block(setting) : "data");
    else if (!hint_usual_name(diag, resolver->diags, line->name, MEANS_ANYTHING))
        diag_suggest(diag, suggestion.best);
}

/* Take from one of the unit's blocks the settings that `chosen` still lacks. */
static void choose_settings(Resolver *resolver, const Unit *unit, BlockKind kind, Closure *chosen)
{
    const Block *block = unit->blocks[kind];
    for (size_t i = 0; block && i < block->lines.count; i++) {
        const Binding *line = &block->lines.items[i];
        const Setting *setting = line->name ? setting_find(line->name) : NULL;
        if (kind == BLOCK_DATA && !setting)
            continue; /* it is the table reader's */
        if (line->name && (!setting || strcmp(setting_block(setting), block->name) != 0))
            report_unknown_setting(resolver, block, line);
        else if (is_new_setting(resolver, block, i) && !chosen[setting - setting_table].expr)
            chosen[setting - setting_table] = (Closure){line->value, unit->environment};
    }
}

/* An idle setting is an error if the user chose it.  A default gives way, so that the resolved
 * program says what is done. */
static void settle_idle(Resolver *resolver, const Closure *own, Value *values)
{
    Settings settings = settings_from(values, 0);
    for (const IdleRule *rule = idle_rules; rule < idle_rules + idle_rule_count; rule++) {
        const Setting *setting = setting_find(rule->name);
        ptrdiff_t at = setting - setting_table;
        if (!rule->is_idle(&settings))
            continue;
        if (own[at].expr)
            diag_help(resolver_error(resolver, own[at].expr->span, "`%s` would do nothing: %s",
                                     rule->name, rule->reason),
                      "leave it out, or set it to `%s`", rule->honest_value);
        else
            resolve_value(resolver, builtin_expression(resolver, rule->honest_value),
                          &setting->param, IN_NETWORK, &values[at]);
    }
}

/* `own` has the user's choices, to which the recipe's are added. */
static void resolve_settings(Resolver *resolver, const Closure *own, const Unit *recipe)
{
    Closure *chosen = ARENA_COPY(resolver->arena, Closure, own, setting_count);
    choose_settings(resolver, recipe, BLOCK_TRAIN, chosen);
    Value *values = ARENA_ARRAY(resolver->arena, Value, setting_count);
    bool sound = true;
    unsigned stated = 0;
    for (size_t i = 0; i < setting_count; i++) {
        const Param *param = &setting_table[i].param;
        resolver->used_override = false;
        sound &= chosen[i].expr ? resolve_value(resolver, chosen[i], param, IN_NETWORK, &values[i])
                                : resolve_default(resolver, param, NO_SPAN, &values[i]);
        stated |= (unsigned)(own[i].expr || resolver->used_override) << i;
    }
    if (!sound)
        return;
    settle_idle(resolver, own, values);
    Settings *settings = &resolver->program->settings;
    *settings = settings_from(values, stated);
    static const char *const step_counts[] = {"window", "hop", "season"};
    for (size_t i = 0; i < COUNT_OF(step_counts); i++)
        if (setting_value(settings, step_counts[i])->number > MAX_STEPS)
            resolver_error(resolver, setting_value(settings, step_counts[i])->span,
                           "`%s` is at most 100,000", step_counts[i]);
    Span test = setting_value(settings, "test")->span;
    if (settings->validation + settings->test >= 1)
        resolver_error(resolver, test.source ? test : setting_value(settings, "validation")->span,
                       "`validation` and `test` leave no rows to train on");
}

static void add_data_option(Resolver *resolver, DataOption option, Span span)
{
    Program *program = resolver->program;
    if (!table_option_set(resolver->arena, &program->table_options, option.name, option.value, span,
                          resolver->diags))
        return;
    for (size_t i = 0; !table_option_find(option.name)->is_list && i < program->data.count; i++) {
        if (strcmp(program->data.items[i].name, option.name) == 0) {
            program->data.items[i] = option;
            return;
        }
    }
    LIST_PUSH(resolver->arena, program->data, option);
}

/* Words, text and numbers all reach the table reader as text. */
static void resolve_data_option(Resolver *resolver, const char *name, Closure closure, bool in_list)
{
    if (!expand(resolver, &closure))
        return;
    const TableOptionInfo *option = table_option_find(name);
    const Expr *expr = closure.expr;
    if (expr->kind == EXPR_LIST && !in_list && option->is_list) {
        for (size_t i = 0; i < expr->items.count; i++)
            resolve_data_option(resolver, name,
                                (Closure){expr->items.items[i], closure.environment}, true);
    } else if (expr->kind == EXPR_STRING || expr->kind == EXPR_NAME) {
        add_data_option(resolver, (DataOption){name, expr->text}, expr->span);
    } else if (option->names_columns) {
        diag_help(resolver_error(resolver, expr->span, "`%s` takes the names of columns", name),
                  "list each, as in `%s = [zip, \"2024\"]`", name);
    } else {
        Value value;
        if (!resolve_value(resolver, closure,
                           &(Param){name, .accepts = ACCEPTS_NUMBER | ACCEPTS_TEXT}, IN_INPUTS,
                           &value))
            return;
        add_data_option(resolver, (DataOption){name, number_literal(resolver->arena, value.number)},
                        expr->span);
    }
}

static void resolve_data(Resolver *resolver, const Unit *unit)
{
    const Block *block = unit->blocks[BLOCK_DATA];
    for (size_t i = 0; block && i < block->lines.count; i++) {
        const Binding *line = &block->lines.items[i];
        if (line->name && setting_find(line->name))
            continue;
        if (line->name && !table_option_find(line->name)) {
            report_unknown_setting(resolver, block, line);
        } else if (is_new_setting(resolver, block, i)) {
            resolve_data_option(resolver, line->name, (Closure){line->value, unit->environment},
                                false);
        }
    }
}

static ScopeEntry *own_let(const Unit *unit, const char *name)
{
    ScopeEntry *entry = scope_find(unit->scope, name);
    bool own = entry && entry->scope == unit->scope && entry->definition.kind == DEFINITION_LET;
    return own ? entry : NULL;
}

/* Apply an override to a `let` or to `chosen`.  One for `data` is added to `data`. */
static void apply_set(Resolver *resolver, Override set, const Unit *unit, const Unit *recipe,
                      Closure *chosen, Bindings *data)
{
    const char *name = set.name;
    const Setting *setting = setting_find(name);
    ScopeEntry *entry = own_let(unit, name);
    if (!entry && !setting)
        entry = own_let(recipe, name);
    if (!entry && !setting && !table_option_find(name)) {
        Suggestion suggestion = {.wanted = name};
        scope_suggest(&(Scope){.entries = unit->scope->entries}, &suggestion);
        if (recipe->scope)
            scope_suggest(&(Scope){.entries = recipe->scope->entries}, &suggestion);
        suggest_settings(&suggestion, NULL);
        Diag *diag =
            resolver_error(resolver, NO_SPAN, "`%s`: there is no `let` or setting of that name",
                           option_text(resolver->diags, "set", name));
        if (!hint_usual_name(diag, resolver->diags, name, MEANS_ANYTHING))
            diag_suggest(diag, suggestion.best);
        return;
    }

    const Expr *value = parse_expression(resolver->arena, set.value, resolver->diags);
    if (!value)
        return;
    if (entry) {
        entry->definition.value = value;
        entry->is_overridden = true;
    } else if (setting) {
        chosen[setting - setting_table] = (Closure){value, unit->environment};
    } else {
        LIST_PUSH(resolver->arena, *data, (Binding){name, .value = value});
    }
}

static void resolve_blocks(Resolver *resolver, const Unit *unit, const Unit *recipe,
                           Closure *chosen)
{
    Program *program = resolver->program;
    if (program->recipe) {
        resolve_functions(resolver, recipe->scope);
        resolve_lines(resolver, recipe, BLOCK_INPUTS, &program->recipe_inputs);
    }
    if (unit->blocks[BLOCK_INPUTS]) {
        resolve_lines(resolver, unit, BLOCK_INPUTS, &program->inputs);
    } else {
        Line rest = {0};
        LIST_PUSH(resolver->arena, rest.selectors, (Selector){.kind = SELECT_REST});
        LIST_PUSH(resolver->arena, program->inputs, rest);
    }

    const Block *outputs = unit->blocks[BLOCK_OUTPUTS];
    if (outputs && outputs->lines.count > 0)
        resolve_lines(resolver, unit, BLOCK_OUTPUTS, &program->outputs);
    else if (!unit->has_stray_block)
        diag_help(resolver_error(resolver, outputs ? outputs->name_span : NO_SPAN,
                                 "%s does not say what to predict", program->source->name),
                  "name a column, as in `outputs { price }`");

    resolver->used_override = !program->recipe;
    resolve_network(resolver, program->recipe ? recipe : unit);
    program->states_network = resolver->used_override;
    choose_settings(resolver, unit, BLOCK_TRAIN, chosen);
    choose_settings(resolver, unit, BLOCK_DATA, chosen);
    choose_settings(resolver, unit, BLOCK_DEVICE, chosen);
    resolve_settings(resolver, chosen, recipe);
    resolve_data(resolver, unit);
}

const Program *program_resolve(Arena *arena, const Source *source, const Overrides *overrides,
                               const Source *recipe_source, Diagnostics *diags)
{
    size_t earlier_errors = diags->error_count;
    Program *program = ARENA_NEW(arena, Program);
    *program = (Program){.source = source};
    if (overrides)
        program->overrides = *overrides;
    overrides = &program->overrides;
    Resolver resolver = {arena, diags, .program = program};
    Unit prelude;
    Unit unit;
    if (!read_unit(&resolver, &prelude_source, &prelude))
        return NULL;
    program->prelude = resolver.prelude = prelude.scope;
    resolve_functions(&resolver, prelude.scope);
    if (!read_unit(&resolver, source, &unit))
        return NULL;

    Unit recipe = {0};
    program->recipe = unit.blocks[BLOCK_NETWORK] ? NULL : recipe_source;
    if (program->recipe && !read_unit(&resolver, program->recipe, &recipe))
        return NULL;
    program->recipe_scope = recipe.scope;

    Closure *chosen = ARENA_ARRAY(arena, Closure, setting_count);
    Bindings data = {0};
    for (size_t i = 0; i < overrides->sets.count; i++)
        apply_set(&resolver, overrides->sets.items[i], &unit, &recipe, chosen, &data);
    resolve_functions(&resolver, unit.scope);
    resolve_blocks(&resolver, &unit, &recipe, chosen);
    for (size_t i = 0; i < data.count; i++)
        resolve_data_option(&resolver, data.items[i].name,
                            (Closure){data.items[i].value, unit.environment}, false);
    for (size_t i = 0; i < overrides->data.count; i++)
        add_data_option(&resolver, overrides->data.items[i], NO_SPAN);
    return diags->error_count == earlier_errors ? program : NULL;
}

void overrides_set(Arena *arena, Overrides *overrides, const char *name, const char *value,
                   const Diagnostics *diags)
{
    const char *label = string_duplicate(arena, option_text(diags, "set", name));
    LIST_PUSH(arena, overrides->sets, (Override){name, source_new(arena, label, value)});
}

bool overrides_parse(Arena *arena, Overrides *overrides, const char *text, const Diagnostics *diags)
{
    const char *equals = strchr(text, '=');
    if (equals)
        overrides_set(arena, overrides, string_copy(arena, text, strcspn(text, " =")), equals + 1,
                      diags);
    return equals;
}

bool program_uses_overrides(const Program *program, Diagnostics *diags)
{
    const Scope *scope = program->recipe_scope;
    for (size_t i = 0; scope && i < scope->entries.count; i++) {
        const ScopeEntry *entry = &scope->entries.items[i];
        if (entry->is_used || !entry->is_overridden)
            continue;
        diag_help(diag_error(diags, NO_SPAN,
                             "`%s` would do nothing: the part of the default recipe that "
                             "uses it has been replaced",
                             option_text(diags, "set", entry->definition.name)),
                  "`netc init` shows where the recipe uses it");
        return false;
    }
    return true;
}

static bool states_data_option(const Program *program, DataOption option)
{
    for (size_t i = 0; i < program->data.count; i++) {
        const DataOption *own = &program->data.items[i];
        if (strcmp(own->name, option.name) == 0 &&
            (!table_option_find(own->name)->is_list || strcmp(own->value, option.value) == 0))
            return true;
    }
    return false;
}

void program_inherit_data(Arena *arena, Program *program, const Program *earlier)
{
    DataOptions data = {0};
    for (size_t i = 0; i < earlier->data.count; i++)
        if (!states_data_option(program, earlier->data.items[i]))
            LIST_PUSH(arena, data, earlier->data.items[i]);
    for (size_t i = 0; i < program->data.count; i++)
        LIST_PUSH(arena, data, program->data.items[i]);
    program->data = data;
    program->table_options =
        table_options_merge(arena, &earlier->table_options, &program->table_options);
}

bool program_has_span(const Program *program, Span span)
{
    for (size_t i = 0; i < program->overrides.sets.count; i++)
        if (span.source == program->overrides.sets.items[i].value)
            return true;
    return span.source == program->source;
}

bool program_bypasses(const Program *program, const char *name)
{
    const ScopeEntry *entry =
        program->recipe_scope ? scope_find(program->recipe_scope, name) : NULL;
    return entry && !entry->is_used;
}

Pipeline program_stages(Arena *arena, const Program *program, const char *text, Place place,
                        Span span)
{
    Diagnostics diags = {.arena = arena};
    Resolver resolver = {arena, &diags, .prelude = program->prelude};
    Pipeline stages = {0};
    resolve_pipeline(&resolver, builtin_expression(&resolver, text), place, &stages);
    for (size_t i = 0; i < stages.count; i++) {
        Call *placed = ARENA_COPY(arena, Call, stages.items[i], 1);
        placed->span = span;
        stages.items[i] = placed;
    }
    return stages;
}
