/* The tables of commands and options in, netc(1) out. */
#include "cli/generate.h"
#include "cli/options.h"
#include "language/manual/words.h"

static const char opening[] =
    ".TH NETC 1 \"\" \"netc " PACKAGE_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "netc \\- compile, train and run neural networks on tables\n"
    ".SH SYNOPSIS\n"
    ".B netc\n.I COMMAND\n.RI [ FILE ...]\n.RI [ OPTION ...]\n"
    ".SH DESCRIPTION\n"
    "A short program, \\fIMODEL\\fB.net\\fR, says what to predict from a table, and may say how.\n"
    "\\fBnetc\\fR trains it, scores it and saves it as \\fIMODEL\\fB.netm\\fR,\n"
    "which predicts new rows or becomes standalone code.\n"
    ".PP\n"
    "The file \\fB\\-\\fR is standard input or output.\n"
    "Results go to standard output; progress, notes and errors go to standard error.\n"
    "\\fBnetc \\-\\-version\\fR prints the version.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    "0 on success, 1 after bad input or a failure, and 2 after a wrong call.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nUnless it is empty, nothing is coloured.\n"
    ".TP\n.B NETC_JIT_MODULE\nThe path of the JIT module, in place of the installed one.\n"
    ".SH EXAMPLES\n"
    ".EX\n"
    "echo \\(aqoutputs { species }\\(aq > penguins.net\n"
    "netc run penguins.net penguins.csv\n"
    "netc predict penguins.netm new.csv\n"
    ".EE\n"
    ".SH SEE ALSO\n"
    "The manual, in\n.IR " DOCDIR " .\n"
    "\\fBnetc generate reference\\fR lists every stage, setting and function.\n";

/* What stands in backticks is set in bold. */
static void add_roff(Text *out, const char *text)
{
    for (bool bold = false; *text; text++) {
        bold ^= *text == '`';
        if (*text == '`')
            text_add(out, bold ? "\\fB" : "\\fR");
        else if (*text == '-')
            text_add(out, "\\-");
        else if (*text == '\\')
            text_add(out, "\\e");
        else
            text_add_bytes(out, text, 1);
    }
}

static void add_option(Text *out, const Option *option)
{
    Arena *arena = out->arena;
    text_add(out, ".TP\n");
    if (option->letter)
        add_roff(out, string_format(arena, "`-%c`, ", option->letter));
    add_roff(out, string_format(arena, "`--%s`", option->name));
    if (option->value)
        text_addf(out, " \\fI%s\\fR", option->value);
    text_add(out, "\n");
    add_roff(out, sentence(arena, option->doc));
    text_add(out, "\n");
}

/* The `common` options are left for a section of their own. */
static void add_command(Text *out, const Command *command, const Option *common,
                        size_t common_count)
{
    text_addf(out, ".SS \"netc %s %s\"\n", command->name, command->operands);
    add_roff(out, command->doc);
    Option options[MAX_OPTIONS];
    size_t count = options_of(command, options);
    text_add(out, options[count - 1].of_table ? "\nIt takes the table options too.\n" : "\n");
    for (size_t i = 0; i < count; i++) {
        bool is_own = true;
        for (size_t k = 0; k < common_count; k++)
            is_own &= options[i].doc != common[k].doc;
        if (is_own)
            add_option(out, &options[i]);
    }
}

void write_man_page(Text *out)
{
    Option common[MAX_OPTIONS];
    size_t count = options_of(&(Command){.options = "data"}, common);
    text_add(out, opening);
    for (size_t i = 0; i < command_count; i++)
        add_command(out, commands[i], common, count);
    text_add(out, ".SH OPTIONS\n.SS Of every command\n");
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && common[i].of_table && !common[i - 1].of_table)
            text_add(out, ".SS Table options\nThese say what can't be told from the file.\n");
        add_option(out, &common[i]);
    }
    text_add(out, closing);
}
