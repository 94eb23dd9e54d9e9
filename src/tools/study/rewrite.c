#include "tools/study/rewrite.h"

#include <string.h>

#include "language/syntax/parse.h"
#include "language/syntax/print.h"

static const Syntax *parsed(Arena *arena, const Source *source)
{
    return parse_program(arena, source, &(Diagnostics){.arena = arena});
}

static const Source *spliced(Arena *arena, Span span, const char *text)
{
    const char *old = span.source->text;
    return source_new(arena, "the tuned program",
                      string_format(arena, "%.*s%s%s", (int)span.begin, old, text, old + span.end));
}

static const Block *find_block(const Syntax *syntax, const char *name)
{
    for (size_t i = 0; i < syntax->blocks.count; i++)
        if (strcmp(syntax->blocks.items[i].name, name) == 0)
            return &syntax->blocks.items[i];
    return NULL;
}

static const Source *with_setting(Arena *arena, const Source *source, const char *block_name,
                                  const char *name, const char *value)
{
    const Syntax *syntax = parsed(arena, source);
    const Block *block = syntax ? find_block(syntax, block_name) : NULL;
    if (!block)
        return source_new(arena, "the tuned program",
                          string_format(arena, "%s\n%s {\n  %s = %s\n}\n", source->text, block_name,
                                        name, value));
    for (size_t i = 0; i < block->lines.count; i++) {
        const Binding *line = &block->lines.items[i];
        if (line->name && strcmp(line->name, name) == 0)
            return spliced(arena, line->value->span, value);
    }
    size_t end = block->span.end - 1;
    while (source->text[end - 1] == ' ')
        end--;
    char before = source->text[end - 1];
    const char *opening = before == '\n' ? "  " : before == '{' || before == ';' ? " " : "; ";
    return spliced(
        arena, (Span){source, end, block->span.end - 1},
        string_format(arena, "%s%s = %s%s", opening, name, value, before == '\n' ? "\n" : " "));
}

const Definition *find_definition(const Syntax *syntax, const char *name)
{
    for (size_t i = 0; syntax && i < syntax->definitions.count; i++)
        if (strcmp(syntax->definitions.items[i].name, name) == 0)
            return &syntax->definitions.items[i];
    return NULL;
}

const Source *source_with_value(Arena *arena, const Source *source, Override set)
{
    const char *name = set.name, *value = set.value->text;
    const Definition *definition = find_definition(parsed(arena, source), name);
    if (definition)
        return spliced(arena, definition->value->span, value);
    const Setting *setting = setting_find(name);
    return setting ? with_setting(arena, source, setting_block(setting), name, value) : source;
}

static const Source *with_overrides(Arena *arena, const Source *source, const Program *program)
{
    for (size_t i = 0; i < program->overrides.sets.count; i++)
        source = source_with_value(arena, source, program->overrides.sets.items[i]);
    const Syntax *syntax = parsed(arena, source);
    if (!syntax || find_block(syntax, "data"))
        return source;
    Text text = {.arena = arena};
    text_add(&text, source->text);
    program_print_data(&text, program);
    return source_new(arena, "the tuned program", text_string(&text));
}

/* The recipe, with the settings that the program gives itself. */
static const Source *own_recipe(Arena *arena, const Program *program)
{
    const Source *source = program->recipe;
    const Block *block = find_block(parsed(arena, program->source), "train");
    for (size_t i = 0; block && i < block->lines.count; i++) {
        const Binding *line = &block->lines.items[i];
        source =
            with_setting(arena, source, "train", line->name, expr_to_string(arena, line->value));
    }
    Text text = {.arena = arena};
    text_add(&text, source->text);
    program_print_device(&text, program);
    return source_new(arena, source->name, text_string(&text));
}

static const char *resolved_text(Arena *arena, const BoundProgram *bound)
{
    Text text = {.arena = arena};
    program_print(&text, &bound->program);
    return text_string(&text);
}

static bool resolves_to(Arena *arena, const Source *source, const Experiment *experiment,
                        const char *resolved)
{
    Diagnostics diags = {.arena = arena};
    const Program *program = resolve(arena, source, NULL, &diags);
    const BoundProgram *bound =
        program ? experiment_bind(arena, experiment, program, &diags) : NULL;
    return bound && strcmp(resolved_text(arena, bound), resolved) == 0;
}

const char *bound_source(Arena *arena, const BoundProgram *bound, const Experiment *experiment)
{
    const Program *program = &bound->program;
    const char *resolved = resolved_text(arena, bound);
    const Source *edited = with_overrides(arena, program->source, program);
    if (resolves_to(arena, edited, experiment, resolved))
        return edited->text;
    if (!program->recipe)
        return resolved;
    edited = with_overrides(arena, own_recipe(arena, program), program);
    return resolves_to(arena, edited, experiment, resolved) ? edited->text : resolved;
}
