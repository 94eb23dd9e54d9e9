/* What the commands share: the parsed command line, and the way out to the terminal. */
#ifndef NETC_CLI_CLI_H
#define NETC_CLI_CLI_H

#include <stdio.h>

#include "base/file.h"
#include "base/render.h"
#include "pipeline/driver/driver.h"

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_WRONG_CALL } Status;

enum { MAX_OPERANDS = 4 };

typedef struct Command Command;

/* One call of netc. */
typedef struct {
    Arena *arena;
    Diagnostics *diags;
    size_t diags_shown;
    const Command *command;
    const char *operands[MAX_OPERANDS]; /* NULL past those given */
    LIST(const char *) more_operands;   /* instead, if the command takes any number */

    /* From the options; see options.c */
    Overrides overrides;
    TableOptions table_options;
    Engine engine;
    const char *output, *test, *show;
    const char *max_size;
    LIST(const char *) targets;
    bool classes;
    const char *from;
    bool refit;
    int folds, trials; /* 0 unless given */
    double seconds;
    LIST(const char *) keep;
    bool json, quiet, strict, verbatim, only_check, help;
    const char *format, *check;
    bool rows;
    const char *against;
    bool with_main, single, int8;
    const char *sizes, *repeats, *threshold, *tolerance;
    const char *report;

    const char *written;     /* the path last given to `open_output` */
    const char *report_page; /* a command leaves it here, if there is a `report` */
} Invocation;

struct Command {
    const char *name;
    const char *operands; /* as the help shows them; those in brackets may be left out */
    const char *doc;
    const char *options; /* their long names, with a space between; "data" is all of a table's */
    Status (*run)(Invocation *invocation);
};

extern const Command init_command, run_command, predict_command, eval_command, check_command,
    inspect_command;
extern const Command emit_command, explain_command, curve_command, prune_command;
extern const Command fmt_command, lsp_command, generate_command;

/* main.c: all of them, in the order of the help. */
extern const Command *const commands[];
extern const size_t command_count;

extern const Command cv_command, tune_command;

/* options.c */

/* Take in a command's arguments, which start with its own name.  False after a wrong call. */
bool parse_arguments(Invocation *invocation, int count, char **arguments);
void print_command_help(const Command *command);

/* Report a wrong call. */
Status wrong_call(Invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);

/* terminal.c */

/* Print the diagnostics that are new.  `--quiet` drops the notes. */
void show_diagnostics(Invocation *invocation);

/* Whether a stream is a terminal that can redraw a line. */
bool is_terminal(FILE *stream);

/* The same, unless NO_COLOR is set. */
bool takes_colour(FILE *stream);

/* Add a user's text, escaped, and fill it with blanks to `width` cells. */
void add_padded(Text *out, const char *text, size_t width, bool align_right);

/* A progress bar for training, if standard error is a terminal.  `progress_end` wipes it. */
Monitor progress_begin(const Invocation *invocation, int epochs);
void progress_end(Monitor monitor);

/* experiment.c: the first steps of every command that takes a program and a table. */

const Program *read_program(Invocation *invocation, const char *path);
bool open_experiment(Invocation *invocation, const Program *program, const char *table_path,
                     Experiment *experiment);

RowSource *open_rows(Invocation *invocation, const char *path, const Schema *schema);

/* The first operand's name with another ending, in the current folder. */
const char *default_output(const Invocation *invocation, const char *ending);

/* Start to write `path`, unless it is one of the command's inputs. */
OutputFile *open_apart_from_inputs(Invocation *invocation, const char *path);

/* The same for the command's result, which must not be its report either. */
OutputFile *open_output(Invocation *invocation, const char *path);

/* report.c */

/* Run the command, and write the page that it leaves, if one is asked for. */
Status run_with_report(Invocation *invocation);
const char *report_title(const Invocation *invocation);
bool clashes_with_report(Invocation *invocation, const char *output);

#endif
