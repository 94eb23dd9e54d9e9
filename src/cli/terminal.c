/* Prints diagnostics, progress and results. */
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "cli/cli.h"
#include "data/files/listing.h"
#include "tools/report/page.h"
#include "tools/report/progress.h"

#define WIPE_LINE "\r\033[K"

/* Open MPI gives each rank a pseudo-terminal, wherever the output of `mpirun` itself goes. */
bool is_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0) &&
           !getenv("OMPI_COMM_WORLD_SIZE");
}

static bool takes_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    return is_terminal(stream) && !(no_colour && *no_colour);
}

static int terminal_width(void)
{
    enum { USUAL_WIDTH = 80 };
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

/* How many rows of the terminal a note fills, once its long lines have wrapped. */
static size_t rows_of(Arena *arena, const Diag *note)
{
    Text text = {.arena = arena};
    render_brief(&text, note, false);
    size_t rows = 0, width = (size_t)terminal_width();
    for (const char *line = text_string(&text); *line; line += strcspn(line, "\n") + 1)
        rows += (display_width(string_copy(arena, line, strcspn(line, "\n"))) + width - 1) / width;
    return rows;
}

/* Routine notes stop early, to leave room for others that may come later. */
static void add_note(Text *text, Invocation *invocation, const Diag *note, bool colour)
{
    enum { ROUTINE_ROWS = 4, MOST_ROWS = 8 };
    if (!(invocation->command->shared & WITH_VERBOSE) || invocation->verbose ||
        !is_terminal(stderr)) {
        render_diagnostic(text, note, colour);
        return;
    }
    size_t rows = invocation->note_rows + rows_of(invocation->arena, note);
    if (rows > (note->is_routine ? ROUTINE_ROWS : MOST_ROWS)) {
        invocation->notes_left_out++;
        return;
    }
    invocation->note_rows = rows;
    render_brief(text, note, colour);
}

static void show_new(Invocation *invocation, bool counts_the_rest)
{
    if (invocation->is_silent)
        return;
    bool colour = takes_colour(stderr);
    const Diagnostics *diags = invocation->diags;
    Text text = {.arena = invocation->arena};
    text_add(&text, invocation->shows_progress ? WIPE_LINE : "");
    invocation->shows_progress = false;
    /* Beside an error, notes on what went well are noise. */
    bool with_notes = !invocation->quiet && diags->error_count == 0;
    for (; invocation->diags_shown < diags->list.count; invocation->diags_shown++) {
        const Diag *diag = diags->list.items[invocation->diags_shown];
        if (diag->severity != SEVERITY_NOTE)
            render_diagnostic(&text, diag, colour);
        else if (with_notes)
            add_note(&text, invocation, diag, colour);
    }
    if (counts_the_rest && with_notes && invocation->notes_left_out > 0) {
        Diagnostics own = {.arena = invocation->arena};
        render_brief(&text,
                     diag_inform(&own, NO_SPAN, "%s not shown; `--verbose` prints them all",
                                 count_of(own.arena, invocation->notes_left_out, "note")),
                     colour);
        invocation->notes_left_out = 0;
    }
    fputs(text_string(&text), stderr);
}

void show_diagnostics(Invocation *invocation)
{
    show_new(invocation, true);
}

typedef struct {
    int epochs;
    double start;
} ProgressBar;

static bool draw_progress(void *context, const Progress *progress)
{
    const ProgressBar *bar = context;
    Arena *arena = arena_new(NULL);
    fprintf(stderr, WIPE_LINE "%.*s", terminal_width() - 1,
            progress_line(arena, progress, bar->epochs, clock_seconds() - bar->start));
    arena_free(arena);
    return true;
}

Monitor show_progress(Invocation *invocation, int epochs)
{
    show_new(invocation, false);
    if (invocation->quiet || invocation->is_silent || !is_terminal(stderr))
        return (Monitor){0};
    ProgressBar *bar = ARENA_NEW(invocation->arena, ProgressBar);
    *bar = (ProgressBar){epochs, clock_seconds()};
    invocation->shows_progress = true;
    return (Monitor){draw_progress, bar};
}

/* A file that goes to standard output has it to itself. */
static FILE *report_stream(const Invocation *invocation)
{
    if (invocation->result_file)
        return output_stream(invocation->result_file);
    return invocation->written && is_standard_stream(invocation->written) ? stderr : stdout;
}

const Report *report_begin(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    FILE *stream = report_stream(invocation);
    Report *report = &invocation->report;
    *report = (Report){arena,
                       invocation->diags,
                       clock_seconds() - invocation->start,
                       invocation->written,
                       .pictures = is_terminal(stream) && !invocation->quiet,
                       .colour = takes_colour(stream)};
    *(invocation->json ? &report->json : &report->text) =
        ARENA_COPY(arena, Text, &(Text){.arena = arena}, 1);
    if (invocation->report_path)
        report->page =
            page_open(arena, invocation->command->name,
                      string_format(arena, "%s on %s", base_name(invocation->operands[0]),
                                    base_name(table_name(arena, invocation->table))));
    if (report->page)
        draw_warnings(report->page, invocation->diags);
    return report;
}

bool report_print(Invocation *invocation)
{
    const Text *out = invocation->json ? invocation->report.json : invocation->report.text;
    if (!out || invocation->is_silent)
        return true;
    show_diagnostics(invocation);
    fputs(text_string(out), report_stream(invocation));
    return !invocation->result_file || output_commit(invocation->result_file, invocation->diags);
}
