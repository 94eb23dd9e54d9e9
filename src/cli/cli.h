/* What the commands share: their options, their files, and the way out to the terminal. */
#ifndef NETC_CLI_CLI_H
#define NETC_CLI_CLI_H

#include <stdatomic.h>

#include "base/file.h"
#include "base/file_kind.h"
#include "pipeline/driver/driver.h"
#include "tools/report/report.h"

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_WRONG_CALL } ExitStatus;

typedef struct Command Command;

typedef struct {
    const char *output; /* NULL for all that have two classes */
    double value;
} GivenThreshold;

/* One call of netc. */
typedef struct {
    Arena *arena;
    Diagnostics *diags;
    size_t diags_shown;
    size_t note_rows, notes_left_out; /* on a terminal; see `show_diagnostics` */
    const Command *const *commands;   /* all of them, in the order of the help, and then NULL */
    const Command *command;
    char **operands;      /* NULL after the last */
    const Strings *table; /* those that name its table, or NULL */
    ExitStatus status;    /* if it were to end here */
    int signal;           /* that cut the work short, and that the process is to die of; or 0 */
    double start;         /* by `clock_seconds` */
    bool shows_progress;
    bool is_silent; /* under `mpirun`, it is not rank 0, and so prints and writes nothing */

    /* From the shared options */
    const char *output, *report_path;
    Overrides overrides;
    Engine engine;
    size_t memory; /* in bytes; 0 for the default */
    TableOptions table_options;
    LIST(GivenThreshold) thresholds;
    bool json, quiet, verbose, help;

    Strings inputs;          /* the files that it reads, which no output may replace */
    const char *written;     /* the path last given to `open_file` */
    OutputFile *result_file; /* where the report's text goes, if not to a standard stream */
    Report report;
} Invocation;

/* The shared options that a command takes.  Those with an engine or a table take `--threads`
 * and `--memory`. */
enum {
    WITH_OUTPUT = 1,
    WITH_SET = 2,
    WITH_ENGINE = 4,
    WITH_REPORT = 8,
    WITH_JSON = 16,
    WITH_TABLE = 32,
    WITH_THRESHOLD = 64,
    EVERY_COMMAND = 128,
    WITH_RANKS = 256, /* no option: under `mpirun`, the ranks share its work */
    WITH_VERBOSE = 512,
};

/* False if the value is wrong. */
typedef bool OptionTaker(Invocation *invocation, const char *value);

typedef struct {
    const char *name;
    const char *value; /* as the help shows it; NULL for a switch */
    const char *doc;

    /* Where the value goes.  One of these is set. */
    bool *flag;
    const char **text;
    int *count;      /* 1 or more */
    double *amount;  /* 0 or more */
    double *seconds; /* "90", "90s", "1.5m" or "2h" */
    Strings *names;  /* with commas between */
    Strings *table;  /* a path of it each time that the option is given */
    OptionTaker *take;

    const char *word;    /* of a switch with a `text`, which is "" or this word if it follows */
    const char *expects; /* for the message about a wrong value, if `value` is not enough */
    bool is_input;       /* the text names a file that the command reads */
    char letter;
    unsigned shared_by; /* 0 if it is a command's own */
} Option;

typedef LIST(Option) OptionList;

struct Command {
    const char *name;
    const char *operands; /* as the help shows them; those in brackets may be left out */
    const char *doc;
    bool (*run)(Invocation *invocation); /* false after an error */
    unsigned shared;
    const Option *options; /* its own, and then one with no name; may be NULL */
};

/* options.c */

/* All that a command takes, as its help lists them. */
OptionList options_of(Invocation *invocation, const Command *command);
Strings operands_of(Arena *arena, const Command *command);

/* Take in a command's arguments, which start with its own name.  False after a wrong call. */
bool parse_arguments(Invocation *invocation, int count, char **arguments);
void print_command_help(Invocation *invocation);

/* Report a wrong call.  Returns false, for the caller to pass on. */
bool wrong_call(Invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);

/* terminal.c */

/* Whether a stream is a terminal that can redraw a line. */
bool is_terminal(FILE *stream);

/* Wipe any progress bar, and print the diagnostics that are new.  `--quiet` drops the notes.
 * On a terminal, a command that takes `--verbose` and is not given it prints the notes that fit in
 * a few rows, and then counts the rest. */
void show_diagnostics(Invocation *invocation);

/* Show them but for that count, and then a progress bar if standard error is a terminal. */
Monitor show_progress(Invocation *invocation, int epochs);

/* The report to add the command's result to, which is printed once the command has succeeded.
 * Needs: the command's output is open, if it has one. */
const Report *report_begin(Invocation *invocation);
bool report_print(Invocation *invocation);

/* files.c.  The first operand is the program or the model, and the others are the table. */

const Program *read_program(Invocation *invocation);
/* With any thresholds that the command line gives. */
const Model *read_model(Invocation *invocation);

/* False if `program` is NULL, as it is after an error. */
bool open_experiment(Invocation *invocation, const Program *program, Experiment *experiment);

/* A table with all of the model's columns, and its weights if it has them. */
RowSource *open_rows(Invocation *invocation, const Model *model);

/* The first operand's name with another ending, in the current folder. */
const char *default_output(const Invocation *invocation, const char *ending);

/* STEM.unfinished.EXTENSION, with a number in it if that is taken. */
const char *unfinished_path(Arena *arena, const char *stem, const char *extension);

/* Start to write `path`, which `option` gave, unless it is one of the command's inputs, its page,
 * or a name for another kind of file. */
OutputFile *open_file(Invocation *invocation, const char *path, const char *option, FileKind kind);

/* The same for the file of `-o`.  That defaults to `default_output`, or with no ending to standard
 * output. */
OutputFile *open_output(Invocation *invocation, const char *ending, FileKind kind);

/* The file of `--report` is opened before the command starts, and written once it has succeeded. */
OutputFile *open_page(Invocation *invocation);
bool write_page(Invocation *invocation, OutputFile *file);

/* ranks.c.  Without `mpirun`, these do nothing. */

/* Join the other ranks, which must have the same arguments. */
bool ranks_begin(Invocation *invocation, char **arguments);

/* Take this rank's part in the parsed command.  If it has none, the process ends with rank 0's. */
bool ranks_divide(Invocation *invocation);

/* Whether all have read the same.  `start` may be NULL. */
bool ranks_agree(Invocation *invocation, const Experiment *experiment, const Model *start);

/* It returns only on rank 0.  `failure` is an error that is not among the diagnostics, or NULL. */
void ranks_end(const Invocation *invocation, const char *failure);

/* signals.c */

/* From now on, the first SIGINT, SIGTERM or SIGHUP only leaves its number in the result. */
const atomic_int *catch_signals(void);

/* End the process by that signal, as a shell expects of one that was interrupted. */
void die_of(int number);

/* checkpoints.c */

/* Finish the run, and then `refit` unless it is NULL, and save the last model to `file`, which is
 * the command's output.  A checkpoint is kept every so many seconds.  After SIGINT, SIGTERM or
 * SIGHUP it saves one, and dies of the signal. */
bool train_and_save(Invocation *invocation, RunResult *run, OutputFile *file, double seconds);

/* man_page.c and completions.c */

void write_man_page(Text *out, Invocation *invocation);
void write_bash_completion(Text *out, Invocation *invocation);
void write_zsh_completion(Text *out, Invocation *invocation);

#endif
