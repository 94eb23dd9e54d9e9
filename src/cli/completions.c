/* Writes completion scripts for bash and zsh from the tables of commands and options. */
#include <string.h>

#include "cli/cli.h"

/* What an operand or an option's value may be, going by how the help shows it. */
typedef struct {
    enum { OFFER_NOTHING, OFFER_WORDS, OFFER_FILES } kind;
    const char *text; /* the words, or the files' extension with its point; may be empty */
    bool repeats;
} Offer;

static Offer offer_for(Arena *arena, const char *shown)
{
    char *text = ARENA_COPY(arena, char, shown, strlen(shown) + 1);
    if (strchr(text, '|')) {
        for (char *bar = text; (bar = strchr(bar, '|'));)
            *bar = ' ';
        return (Offer){OFFER_WORDS, .text = text};
    }
    /* Tables go by many extensions. */
    const char *extension = strstr(text, ".netm") ? ".netm" : strstr(text, ".net") ? ".net" : "";
    bool is_file = *extension || strstr(text, "FILE") || strstr(text, ".csv");
    return (Offer){is_file ? OFFER_FILES : OFFER_NOTHING, extension, strstr(text, "...") != NULL};
}

static const char *bash_offer(Arena *arena, Offer offer)
{
    if (offer.kind == OFFER_NOTHING)
        return "-";
    return string_format(arena, "'%s%s'", offer.kind == OFFER_FILES ? "*" : "", offer.text);
}

static void add_bash_command(Text *out, const Command *command, OptionList options)
{
    Arena *arena = out->arena;
    text_addf(out, "    %s)\n        options='", command->name);
    for (size_t i = 0; i < options.count; i++)
        text_addf(out, "%s--%s", i ? " " : "", options.items[i].name);
    text_add(out, "'\n        values=(");
    for (const Option *option = options.items; option < options.items + options.count; option++) {
        const char *offer =
            option->value ? bash_offer(arena, offer_for(arena, option->value)) : NULL;
        if (offer)
            text_addf(out, " [--%s]=%s", option->name, offer);
        if (offer && option->letter)
            text_addf(out, " [-%c]=%s", option->letter, offer);
    }
    text_add(out, " )\n        operands=(");
    Strings operands = operands_of(arena, command);
    for (size_t i = 0; i < operands.count; i++) {
        Offer offer = offer_for(arena, operands.items[i]);
        text_addf(out, offer.repeats ? " ) more=( %s" : " %s", bash_offer(arena, offer));
    }
    text_add(out, " ) ;;\n");
}

/* An offer is a list of words, a pattern of files, or - for nothing.  Bash splits words at `=`. */
static const char bash_ending[] =
    "    esac\n"
    "\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} offer='' count=0 i word\n"
    "    for ((i = 2; i < COMP_CWORD; i++)); do\n"
    "        word=${COMP_WORDS[i]}\n"
    "        if [[ $word == = ]]; then offer=${offer:--}\n"
    "        elif [[ $offer ]]; then offer=''\n"
    "        elif [[ $word == -?* ]]; then offer=${values[$word]-}\n"
    "        else count=$((count + 1))\n"
    "        fi\n"
    "    done\n"
    "    [[ $current != = ]] || current=''\n"
    "    if ((COMP_CWORD == 1)); then offer=\"$commands help --help --version\"\n"
    "    elif [[ ! $offer && $current == -* ]]; then offer=$options\n"
    "    elif [[ ! $offer ]]; then offer=${operands[count]-${more[0]--}}\n"
    "    fi\n"
    "\n"
    "    COMPREPLY=()\n"
    "    case $offer in\n"
    "    -) ;;\n"
    "    \\**)\n"
    "        compopt -o filenames 2>/dev/null\n"
    "        mapfile -t COMPREPLY < <(compgen -o plusdirs -f -X \"!$offer\" -- \"$current\") ;;\n"
    "    *) mapfile -t COMPREPLY < <(compgen -W \"$offer\" -- \"$current\") ;;\n"
    "    esac\n"
    "}\n"
    "complete -F _netc netc\n";

void write_bash_completion(Text *out, Invocation *invocation)
{
    const Command *const *commands = invocation->commands;
    text_add(out, "# Written by `netc generate bash`.\n"
                  "_netc() {\n"
                  "    local commands='");
    for (size_t i = 0; commands[i]; i++)
        text_addf(out, "%s%s", i ? " " : "", commands[i]->name);
    text_add(out, "'\n"
                  "    local options='' operands=() more=()\n"
                  "    local -A values=()\n"
                  "    case ${COMP_WORDS[1]} in\n"
                  "    help) operands=(\"$commands\") ;;\n");
    for (size_t i = 0; commands[i]; i++)
        add_bash_command(out, commands[i], options_of(invocation, commands[i]));
    text_add(out, bash_ending);
}

/* For use between single quotes, in a specification of `_arguments` or `_describe`. */
static const char *zsh_text(Arena *arena, const char *text)
{
    Text quoted = {.arena = arena};
    for (; *text; text++) {
        text_add(&quoted, *text == '\'' ? "'\\'" : strchr("[]:\\", *text) ? "\\" : "");
        text_add_bytes(&quoted, text, 1);
    }
    return text_string(&quoted);
}

static const char *zsh_action(Arena *arena, Offer offer)
{
    if (offer.kind == OFFER_WORDS)
        return string_format(arena, "(%s)", offer.text);
    if (offer.kind == OFFER_FILES && *offer.text)
        return string_format(arena, "_files -g \"*%s(-.)\"", offer.text);
    return offer.kind == OFFER_FILES ? "_files" : " ";
}

static void add_zsh_command(Text *out, const Command *command, OptionList options)
{
    Arena *arena = out->arena;
    text_addf(out, "%s)\n    _arguments -S", command->name);
    for (size_t i = 0; i < options.count; i++) {
        const Option *option = &options.items[i];
        const char *rest = string_format(arena, "[%s]", zsh_text(arena, option->doc));
        if (option->value)
            rest = string_format(arena, "%s:%s:%s", rest, zsh_text(arena, option->value),
                                 zsh_action(arena, offer_for(arena, option->value)));
        text_addf(out, " \\\n        '*--%s%s%s'", option->name, option->value ? "=" : "", rest);
        if (option->letter)
            text_addf(out, " \\\n        '-%c%s%s'", option->letter, option->value ? "+" : "",
                      rest);
    }
    Strings operands = operands_of(arena, command);
    for (size_t i = 0; i < operands.count; i++) {
        Offer offer = offer_for(arena, operands.items[i]);
        text_addf(out, " \\\n        '%s:operand:%s'", offer.repeats ? "*" : "",
                  zsh_action(arena, offer));
    }
    text_add(out, " ;;\n");
}

void write_zsh_completion(Text *out, Invocation *invocation)
{
    const Command *const *commands = invocation->commands;
    text_add(out, "#compdef netc\n"
                  "# Written by `netc generate zsh`.\n"
                  "local -a subcommands=(\n");
    for (size_t i = 0; commands[i]; i++)
        text_addf(out, "    '%s:%s'\n", commands[i]->name, zsh_text(out->arena, commands[i]->doc));
    text_add(out, ")\n"
                  "if (( CURRENT == 2 )) || [[ $words[2] == help ]]; then\n"
                  "    _describe command subcommands\n"
                  "    return\n"
                  "fi\n"
                  "shift words\n"
                  "(( CURRENT-- ))\n"
                  "case $words[1] in\n");
    for (size_t i = 0; commands[i]; i++)
        add_zsh_command(out, commands[i], options_of(invocation, commands[i]));
    text_add(out, "esac\n");
}
