/* Parses a command's arguments by its table of options, and holds the options that are shared. */
#include <getopt.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "cli/cli.h"
#include "data/open.h"
#include "language/program/usual_names.h"

enum { FIRST_OPTION_CODE = 256 };

static bool read_count(const char *value, int *count)
{
    char *end;
    long number = strtol(value, &end, 10);
    *count = (int)number;
    return *end == 0 && number >= 1 && number <= MAX_WHOLE_NUMBER;
}

static bool read_amount(const char *value, double *amount)
{
    char *end;
    *amount = strtod(value, &end);
    return end != value && *end == 0 && *amount >= 0;
}

static bool read_seconds(const char *value, double *seconds)
{
    static const char units[] = "smh";
    enum { SIXTY = 60 };
    char *end;
    *seconds = strtod(value, &end);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (unit)
        *seconds *= pow(SIXTY, (double)(unit - units));
    return end[unit != NULL] == 0 && *seconds > 0 && isfinite(*seconds);
}

/* False if a name is empty. */
static bool split(Arena *arena, const char *value, const char *separator, Strings *names)
{
    for (const char *at = value;; at++) {
        size_t length = strcspn(at, separator);
        LIST_PUSH(arena, *names, string_copy(arena, at, length));
        at += length;
        if (*at == 0 || length == 0)
            return length > 0;
    }
}

static bool take_set(Invocation *invocation, const char *value)
{
    return overrides_parse(invocation->arena, &invocation->overrides, value, invocation->diags);
}

static bool take_engine(Invocation *invocation, const char *value)
{
    for (EngineKind kind = ENGINE_AUTO; kind <= ENGINE_JIT; kind++) {
        invocation->engine.kind = kind;
        if (strcmp(value, engine_name(kind)) == 0)
            return true;
    }
    return false;
}

static bool take_threads(Invocation *invocation, const char *value)
{
    bool sound = read_count(value, &invocation->engine.threads);
    invocation->table_options.threads = invocation->engine.threads;
    return sound && invocation->engine.threads <= MAX_THREADS;
}

static bool take_memory(Invocation *invocation, const char *value)
{
    return (invocation->memory = memory_limit_parse(value)) > 0;
}

static bool take_threshold(Invocation *invocation, const char *value)
{
    const char *sign = strrchr(value, '=');
    GivenThreshold given = {
        .output = sign ? string_copy(invocation->arena, value, (size_t)(sign - value)) : NULL};
    bool sound = read_amount(sign ? sign + 1 : value, &given.value) && given.value < 1;
    LIST_PUSH(invocation->arena, invocation->thresholds, given);
    return sound;
}

OptionList options_of(Invocation *invocation, const Command *command)
{
    const Option shared[] = {
        {"output", "FILE", "where to write; - is standard output", .text = &invocation->output,
         .letter = 'o', .shared_by = WITH_OUTPUT},
        {"set", "NAME=EXPR", "change a hyperparameter (a `let`) or a setting: epochs=200",
         .take = take_set, .shared_by = WITH_SET},
        {"threshold", "P", "predict the positive class above this probability",
         .take = take_threshold, .expects = "a number from 0 to below 1, or OUTPUT=NUMBER",
         .shared_by = WITH_THRESHOLD},
        {"engine", "auto|interp|jit",
         "run the network in the interpreter, or compile it just in time", .take = take_engine,
         .shared_by = WITH_ENGINE},
        {"threads", "N", "use at most this many threads", .take = take_threads,
         .shared_by = WITH_ENGINE | WITH_TABLE},
        {"memory", "SIZE", "keep at most this much in memory, and the rest in TMPDIR",
         .take = take_memory, .expects = "a size of 16M or more, such as 500M or 2G",
         .shared_by = WITH_ENGINE | WITH_TABLE},
        {"report", "FILE.html", "also write a report with charts", .text = &invocation->report_path,
         .shared_by = WITH_REPORT},
        {"json", NULL, "print the result as JSON", &invocation->json, .shared_by = WITH_JSON},
        {"verbose", NULL, "print every note; a terminal otherwise gets only a few",
         &invocation->verbose, .letter = 'v', .shared_by = WITH_VERBOSE},
        {"quiet", NULL, "print no progress and no notes", &invocation->quiet, .letter = 'q',
         .shared_by = EVERY_COMMAND},
        {"help", NULL, "print this", &invocation->help, .letter = 'h', .shared_by = EVERY_COMMAND},
    };
    Arena *arena = invocation->arena;
    OptionList options = {0};
    if (command->shared & WITH_OUTPUT)
        LIST_PUSH(arena, options, shared[0]);
    for (const Option *own = command->options; own && own->name; own++)
        LIST_PUSH(arena, options, *own);
    for (size_t i = 1; i < COUNT_OF(shared); i++)
        if (shared[i].shared_by & (command->shared | EVERY_COMMAND))
            LIST_PUSH(arena, options, shared[i]);
    for (size_t i = 0; i < TABLE_OPTION_COUNT && (command->shared & WITH_TABLE); i++)
        LIST_PUSH(arena, options,
                  (Option){table_option_info[i].name, "VALUE", table_option_info[i].doc,
                           .shared_by = WITH_TABLE});
    return options;
}

Strings operands_of(Arena *arena, const Command *command)
{
    Strings operands = {0};
    if (*command->operands)
        split(arena, command->operands, " ", &operands);
    return operands;
}

void print_command_help(Invocation *invocation)
{
    enum { DOC_COLUMN = 33 };
    const Command *command = invocation->command;
    printf("usage: netc %s %s [OPTION ...]\n%s\n\n", command->name, command->operands,
           command->doc);
    OptionList options = options_of(invocation, command);
    for (size_t i = 0; i < options.count; i++) {
        const Option *option = &options.items[i];
        if (option->shared_by == WITH_TABLE && option[-1].shared_by != WITH_TABLE)
            puts("\nIf the table's format is not detected correctly:");
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        width += option->word ? printf("[%s]", option->word) : 0;
        printf("%*s %s\n", width < DOC_COLUMN ? DOC_COLUMN - width : 0, "", option->doc);
    }
}

bool wrong_call(Invocation *invocation, const char *format, ...)
{
    const char *message;
    FORMAT_ARGUMENTS(message, invocation->arena, format);
    const Command *command = invocation->command;
    diag_help(diag_error(invocation->diags, NO_SPAN, "%s", message),
              "the call is `netc %s %s`; `--help` lists its options", command->name,
              command->operands);
    invocation->status = STATUS_WRONG_CALL;
    return false;
}

static bool take_value(Invocation *invocation, const Option *option, const char *value)
{
    if (option->flag)
        return *option->flag = true;
    if (option->word && *value && strcmp(value, option->word) != 0)
        return false;
    if (option->text)
        return (*option->text = value);
    if (option->count)
        return read_count(value, option->count);
    if (option->amount)
        return read_amount(value, option->amount);
    if (option->seconds)
        return read_seconds(value, option->seconds);
    if (option->names)
        return split(invocation->arena, value, ",", option->names);
    if (!option->table)
        return option->take(invocation, value);
    LIST_PUSH(invocation->arena, *option->table, value);
    return true;
}

static bool take_option(Invocation *invocation, const Option *option, const char *value)
{
    if (option->shared_by != WITH_TABLE)
        return take_value(invocation, option, value) ||
               wrong_call(invocation, "`--%s` takes %s, not `%s`", option->name,
                          option->expects ? option->expects : option->value, value);
    LIST_PUSH(invocation->arena, invocation->overrides.data, (DataOption){option->name, value});
    return table_option_set(invocation->arena, &invocation->table_options, option->name, value,
                            NO_SPAN, invocation->diags);
}

static void reject_option(Invocation *invocation, OptionList options, const char *given)
{
    const char *start = given + strspn(given, "-");
    const char *name = string_copy(invocation->arena, start, strcspn(start, "="));
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < options.count; i++)
        suggest_consider(&suggestion, options.items[i].name);
    wrong_call(invocation, "`netc %s` has no option `%s`", invocation->command->name, given);
    const Diagnostics *diags = invocation->diags;
    Diag *diag = diags->list.items[diags->list.count - 1];

    unsigned shared = invocation->command->shared;
    unsigned meanings = MEANS_COMMAND | (shared & WITH_SET ? MEANS_SET : 0) |
                        (shared & (WITH_ENGINE | WITH_TABLE) ? MEANS_OPTION : 0);
    /* `--test` names a file, where the setting is a share. */
    if (shared & WITH_SET && setting_find(name) && strcmp(name, "test") != 0)
        diag_help(diag, "it is a setting: use `--set %s=VALUE`", name);
    else if (!hint_usual_name(diag, diags, name, meanings) && suggestion.best)
        diag_help(diag, "did you mean `--%s`?", suggestion.best);
}

/* A shell expands `--test t*.csv` into several words, of which all but the first would join the
 * command's own table.  `followers` are the words that came just after such an option's value. */
static bool check_followers(Invocation *invocation, Strings followers)
{
    const Strings *table = invocation->table;
    for (size_t i = 0; table && table->count > 1 && i < table->count; i++)
        for (size_t k = 0; k < followers.count; k++)
            if (table->items[i] == followers.items[k])
                return wrong_call(invocation,
                                  "%s may belong to the option before it; repeat that option for "
                                  "each of its files, or name the table's own files first",
                                  table->items[i]);
    return true;
}

static bool take_operands(Invocation *invocation, OptionList options, int count, char **operands)
{
    Arena *arena = invocation->arena;
    invocation->operands = operands;
    bool repeats = strstr(invocation->command->operands, "...");
    if (repeats && !(invocation->command->shared & WITH_TABLE))
        return true;
    Strings shown = operands_of(arena, invocation->command);
    int least = 0, most = (int)shown.count, first_of_table = repeats ? most - 1 : count;
    while (least < most && *shown.items[least] != '[')
        least++;
    if (count < least || (count > most && !repeats))
        return wrong_call(invocation, "`netc %s` was given too %s files", invocation->command->name,
                          count < least ? "few" : "many");

    if (count > first_of_table) {
        Strings table = {(const char **)operands + first_of_table,
                         .count = (size_t)(count - first_of_table)};
        invocation->table = ARENA_COPY(arena, Strings, &table, 1);
    }
    for (int i = 0; i < count; i++)
        add_table_files(arena, operands[i], &invocation->inputs);
    for (const Option *it = options.items; it < options.items + options.count; it++) {
        if (it->is_input && *it->text)
            LIST_PUSH(arena, invocation->inputs, *it->text);
        for (size_t i = 0; it->table && i < it->table->count; i++)
            add_table_files(arena, it->table->items[i], &invocation->inputs);
    }
    int from_standard_input = 0;
    for (size_t i = 0; i < invocation->inputs.count; i++)
        from_standard_input += is_standard_stream(invocation->inputs.items[i]);
    return from_standard_input <= 1 ||
           wrong_call(invocation, "only one file can come from standard input");
}

bool parse_arguments(Invocation *invocation, int count, char **arguments)
{
    OptionList options = options_of(invocation, invocation->command);
    struct option *long_options = ARENA_ARRAY(invocation->arena, struct option, options.count + 1);
    Text letters = {.arena = invocation->arena};
    text_add(&letters, "+:"); /* C libraries differ in how they reorder arguments, so none does */
    for (size_t i = 0; i < options.count; i++) {
        const Option *option = &options.items[i];
        long_options[i] = (struct option){option->name,
                                          option->value  ? required_argument
                                          : option->word ? optional_argument
                                                         : no_argument,
                                          NULL, FIRST_OPTION_CODE + (int)i};
        if (option->letter)
            text_addf(&letters, "%c%s", option->letter, option->value ? ":" : "");
    }

    Strings followers = {0};
    char **operands = ARENA_ARRAY(invocation->arena, char *, (size_t)count + 1);
    int operand_count = 0;
    for (bool in_options = true; optind < count;) {
        int at = optind;
        int code = in_options
                       ? getopt_long(count, arguments, text_string(&letters), long_options, NULL)
                       : -1;
        if (code == -1) {
            if (optind > at) /* it has passed `--` */
                in_options = false;
            else
                operands[operand_count++] = arguments[optind++];
            continue;
        }
        const Option *option = NULL;
        for (size_t i = 0; i < options.count; i++)
            if (code == long_options[i].val || code == options.items[i].letter)
                option = &options.items[i];
        if (code == ':')
            wrong_call(invocation, "`%s` needs a value", arguments[optind - 1]);
        else if (!option)
            reject_option(invocation, options,
                          optopt > 0 && optopt < FIRST_OPTION_CODE
                              ? string_format(invocation->arena, "-%c", optopt)
                              : arguments[optind - 1]);
        const char *value = optarg;
        if (option && option->word && !value)
            value = optind < count && strcmp(arguments[optind], option->word) == 0
                        ? arguments[optind++]
                        : "";
        if (!option || !take_option(invocation, option, value))
            return false;
        if (option->table)
            LIST_PUSH(invocation->arena, followers, arguments[optind]);
    }
    return invocation->help || (take_operands(invocation, options, operand_count, operands) &&
                                check_followers(invocation, followers));
}
