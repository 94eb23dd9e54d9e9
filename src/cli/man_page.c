/* Writes netc(1) from the tables of commands and options. */
#include "cli/cli.h"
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
    ".TP\n.B NETC_MPI_MODULE\nThe same for the MPI module.\n"
    ".TP\n.B NETC_MPI\nIf it is off, the ranks of mpirun do not share their work.\n"
    ".TP\n.B TMPDIR\nThe folder for what does not fit in memory.\n"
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
    if (option->word)
        text_addf(out, " [%s]", option->word);
    if (option->value)
        text_addf(out, " \\fI%s\\fR", option->value);
    text_add(out, "\n");
    add_roff(out, sentence(arena, option->doc));
    text_add(out, "\n");
}

/* The options of every command, and those of a table, have sections of their own.  The rest are in
 * section 0. */
static void add_options(Text *out, OptionList options, unsigned section)
{
    for (const Option *it = options.items; it < options.items + options.count; it++)
        if (section ==
            (it->shared_by == EVERY_COMMAND || it->shared_by == WITH_TABLE ? it->shared_by : 0))
            add_option(out, it);
}

void write_man_page(Text *out, Invocation *invocation)
{
    text_add(out, opening);
    for (const Command *const *it = invocation->commands; *it; it++) {
        const Command *command = *it;
        text_addf(out, ".SS \"netc %s %s\"\n", command->name, command->operands);
        add_roff(out, command->doc);
        text_add(out, command->shared & WITH_TABLE ? "\nIt takes the table options too.\n" : "\n");
        add_options(out, options_of(invocation, command), 0);
    }
    OptionList shared = options_of(invocation, &(Command){.shared = WITH_TABLE});
    text_add(out, ".SH OPTIONS\n.SS Of every command\n");
    add_options(out, shared, EVERY_COMMAND);
    text_add(out, ".SS Table options\nThese override what is detected from the file.\n");
    add_options(out, shared, WITH_TABLE);
    text_add(out, closing);
}
