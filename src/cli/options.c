/* A command's arguments in, an Invocation out.  An option is one row of the table here. */
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/options.h"

enum { FIRST_OPTION_CODE = 256 };

static bool take_set(Invocation *invocation, const Option *option, const char *value)
{
    (void)option;
    return overrides_parse(invocation->arena, &invocation->overrides, value, invocation->diags);
}

static bool take_target(Invocation *invocation, const Option *option, const char *value)
{
    (void)option;
    LIST_PUSH(invocation->arena, invocation->targets, value);
    return *value != 0;
}

static bool take_engine(Invocation *invocation, const Option *option, const char *value)
{
    (void)option;
    for (EngineKind kind = ENGINE_AUTO; kind <= ENGINE_JIT; kind++) {
        invocation->engine.kind = kind;
        if (strcmp(value, engine_name(kind)) == 0)
            return true;
    }
    return false;
}

static bool take_threads(Invocation *invocation, const Option *option, const char *value)
{
    (void)option;
    char *end;
    long threads = strtol(value, &end, 10);
    invocation->engine.threads = invocation->table_options.threads = (int)threads;
    return *end == 0 && threads >= 1 && threads <= MAX_THREADS;
}

static bool take_count(Invocation *invocation, const Option *option, const char *value)
{
    char *end;
    long count = strtol(value, &end, 10);
    *(int *)((char *)invocation + option->field) = (int)count;
    return *end == 0 && count >= 1 && count <= MAX_WHOLE_NUMBER;
}

/* "90", "90s", "1.5m" or "2h". */
static bool take_time(Invocation *invocation, const Option *option, const char *value)
{
    static const char units[] = "smh";
    enum { SIXTY = 60 };
    (void)option;
    char *end;
    invocation->seconds = strtod(value, &end);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (unit)
        invocation->seconds *= pow(SIXTY, (double)(unit - units));
    return end[unit != NULL] == 0 && invocation->seconds > 0 && isfinite(invocation->seconds);
}

static bool take_keep(Invocation *invocation, const Option *option, const char *value)
{
    (void)option;
    for (const char *at = value;; at++) {
        size_t length = strcspn(at, ",");
        LIST_PUSH(invocation->arena, invocation->keep, string_copy(invocation->arena, at, length));
        at += length;
        if (*at == 0 || length == 0)
            return length > 0;
    }
}

static bool take_table_option(Invocation *invocation, const Option *option, const char *value)
{
    LIST_PUSH(invocation->arena, invocation->overrides.data, (DataOption){option->name, value});
    return table_option_set(invocation->arena, &invocation->table_options, option->name, value,
                            NO_SPAN, invocation->diags);
}

#define FIELD(name) .field = offsetof(Invocation, name)

static const Option option_table[] = {
    {"output", "FILE", "where to write; - is standard output", FIELD(output), .letter = 'o'},
    {"test", "FILE", "score on this table instead of a share of the rows", FIELD(test)},
    {"target", "COLUMN", "what to predict; give it again for more", .take = take_target},
    {"classes", NULL, "the targets are classes, even if they are numbers", FIELD(classes)},
    {"max-size", "BYTES", "one small network whose weights fit in, say, 32k", FIELD(max_size)},
    {"refit", NULL, "after scoring, train again with the test rows too", FIELD(refit)},
    {"from", "OLD.netm", "go on from this model's preprocessing and weights", FIELD(from)},
    {"folds", "COUNT", "how many folds; 5 unless given", take_count, FIELD(folds)},
    {"trials", "COUNT", "try at most so many; 30 unless `--time` is given", take_count,
     FIELD(trials)},
    {"checkpoint", "SECONDS", "save the weights so far this often; the default is 60",
     .take = take_time},
    {"time", "SECONDS", "search for about so long: 90, 90s, 5m or 1h", .take = take_time},
    {"keep", "COLUMN,...", "copy these columns into the output", .take = take_keep},
    {"rows", NULL, "write each column's contribution to each row's prediction", FIELD(rows)},
    {"against", "DATA.csv", "with --rows: take the baseline from this table", FIELD(against)},
    {"strict", NULL, "fail on unseen levels, new gaps and values far out of range", FIELD(strict)},
    {"verbatim", NULL, "don't guard text that a spreadsheet would run", FIELD(verbatim)},
    {"show", "model|graph|plan|llvm|asm", "print the resolved program, or a step's graph or code",
     FIELD(show)},
    {"format", "c|onnx", "what to write; the default is C", FIELD(format)},
    {"main", NULL, "add NAME_main.c, a filter from CSV to predictions", FIELD(with_main)},
    {"float", NULL, "use no double precision", FIELD(single)},
    {"int8", NULL, "store weights in 8 bits", FIELD(int8)},
    {"check", "DATA.csv", "score the code on this table, and add a self-test", FIELD(check)},
    {"check", NULL, "change nothing; list the files that would change, and fail if any",
     FIELD(only_check), .key = "check-only"},
    {"sizes", "N,N..N", "the numbers of rows to train on", FIELD(sizes)},
    {"repeats", "N", "fits at each size; the default is 5", FIELD(repeats)},
    {"threshold", "SD", "remove units that vary less than this; the default is 0.05",
     FIELD(threshold)},
    {"tolerance", "LOSS", "the most accuracy or R2 to give up; the default is 0.01",
     FIELD(tolerance)},
    {"set", "NAME=EXPR", "change a `let`, or else a setting", .take = take_set},
    {"engine", "auto|interp|jit", "what runs the network", .take = take_engine},
    {"threads", "N", "use at most so many threads", .take = take_threads},
    {"report", "FILE.html", "also write a page with the results drawn", FIELD(report)},
    {"json", NULL, "print the result as JSON", FIELD(json)},
    {"quiet", NULL, "print no progress and no notes", FIELD(quiet), .letter = 'q'},
    {"help", NULL, "print this", FIELD(help), .letter = 'h'},
};

static bool lists(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at += length)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == 0))
            return true;
    return false;
}

size_t options_of(const Command *command, Option options[MAX_OPTIONS])
{
    _Static_assert(COUNT_OF(option_table) + TABLE_OPTION_COUNT < MAX_OPTIONS, "options must fit");
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(option_table); i++)
        if (lists(command->options,
                  option_table[i].key ? option_table[i].key : option_table[i].name) ||
            lists("quiet help", option_table[i].name))
            options[count++] = option_table[i];
    for (size_t i = 0; i < TABLE_OPTION_COUNT && lists(command->options, "data"); i++)
        options[count++] = (Option){table_option_info[i].name, "VALUE", table_option_info[i].doc,
                                    .take = take_table_option, .of_table = true};
    return count;
}

void print_command_help(const Command *command)
{
    enum { DOC_COLUMN = 33 };
    printf("usage: netc %s %s [OPTION ...]\n%s\n\n", command->name, command->operands,
           command->doc);
    Option options[MAX_OPTIONS];
    for (size_t i = 0, count = options_of(command, options); i < count; i++) {
        const Option *option = &options[i];
        if (i > 0 && option->of_table && !options[i - 1].of_table)
            puts("\nIf a table's form can't be told from the file:");
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s %s\n", width < DOC_COLUMN ? DOC_COLUMN - width : 0, "", option->doc);
    }
}

Status wrong_call(Invocation *invocation, const char *format, ...)
{
    Text message = {.arena = invocation->arena};
    va_list arguments;
    va_start(arguments, format);
    text_addv(&message, format, arguments);
    va_end(arguments);
    const Command *command = invocation->command;
    diag_help(diag_error(invocation->diags, NO_SPAN, "%s", text_string(&message)),
              "the call is `netc %s %s`; `--help` lists its options", command->name,
              command->operands);
    return STATUS_WRONG_CALL;
}

static bool take_option(Invocation *invocation, const Option *option, const char *value)
{
    void *field = (char *)invocation + option->field;
    if (!option->take && option->value)
        *(const char **)field = value;
    else if (!option->take)
        *(bool *)field = true;
    else if (!option->take(invocation, option, value) && invocation->diags->error_count == 0)
        wrong_call(invocation, "`--%s` takes %s, not `%s`", option->name, option->value, value);
    return invocation->diags->error_count == 0;
}

static void reject_option(Invocation *invocation, const Option *options, size_t count,
                          const char *given)
{
    const char *name = given + strspn(given, "-");
    Suggestion suggestion = {.wanted = string_copy(invocation->arena, name, strcspn(name, "="))};
    for (size_t i = 0; i < count; i++)
        suggest_consider(&suggestion, options[i].name);
    wrong_call(invocation, "`netc %s` has no option `%s`", invocation->command->name, given);
    if (suggestion.best)
        diag_help(invocation->diags->list.items[invocation->diags->list.count - 1],
                  "did you mean `--%s`?", suggestion.best);
}

static bool take_operands(Invocation *invocation, int count, char **operands)
{
    if (strstr(invocation->command->operands, "...")) {
        for (int i = 0; i < count; i++)
            LIST_PUSH(invocation->arena, invocation->more_operands, operands[i]);
        return true;
    }
    int least = 0;
    int most = 0;
    for (const char *at = invocation->command->operands; *at; at += strspn(at, " ")) {
        least += *at != '[';
        most++;
        at += strcspn(at, " ");
    }
    if (count < least || count > most) {
        wrong_call(invocation, "`netc %s` was given too %s files", invocation->command->name,
                   count < least ? "few" : "many");
        return false;
    }
    int from_standard_input = (invocation->test && strcmp(invocation->test, "-") == 0) +
                              (invocation->from && strcmp(invocation->from, "-") == 0) +
                              (invocation->against && strcmp(invocation->against, "-") == 0);
    for (int i = 0; i < count; i++) {
        invocation->operands[i] = operands[i];
        from_standard_input += strcmp(operands[i], "-") == 0;
    }
    if (from_standard_input > 1)
        wrong_call(invocation, "only one file can come from standard input");
    return from_standard_input <= 1;
}

bool parse_arguments(Invocation *invocation, int count, char **arguments)
{
    Option options[MAX_OPTIONS];
    size_t option_count = options_of(invocation->command, options);
    struct option long_options[MAX_OPTIONS] = {0};
    Text letters = {.arena = invocation->arena};
    text_add(&letters, ":");
    for (size_t i = 0; i < option_count; i++) {
        const Option *option = &options[i];
        long_options[i] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                            FIRST_OPTION_CODE + (int)i};
        if (option->letter)
            text_addf(&letters, "%c%s", option->letter, option->value ? ":" : "");
    }

    for (int code;
         (code = getopt_long(count, arguments, text_string(&letters), long_options, NULL)) != -1;) {
        const Option *option = NULL;
        for (size_t i = 0; i < option_count; i++)
            if (code == long_options[i].val || code == options[i].letter)
                option = &options[i];
        if (code == ':')
            wrong_call(invocation, "`%s` needs a value", arguments[optind - 1]);
        else if (!option)
            reject_option(invocation, options, option_count,
                          optopt > 0 && optopt < FIRST_OPTION_CODE
                              ? string_format(invocation->arena, "-%c", optopt)
                              : arguments[optind - 1]);
        if (!option || !take_option(invocation, option, optarg))
            return false;
    }
    return invocation->help || take_operands(invocation, count - optind, arguments + optind);
}
