/* A file's rows become rounds of blocks, parsed side by side.  Lines that can't be rows are refused
 * or accounted for here.  Rounds and blocks have the same bounds at any thread count. */
#ifndef NETC_CSV_READER_H
#define NETC_CSV_READER_H

#include "data/csv/block.h"
#include "data/gather/tasks.h"

enum { BLOCKS_A_ROUND = 16 };

typedef struct {
    size_t count, fields;
    Sighting first;
} Oddity;

/* What the rows so far have shown. */
typedef struct {
    size_t row_count;
    Oddity odd[ODD_REMARK + 1];
    size_t last_line;     /* of the last row */
    Sighting total_label; /* its cell that says "Total" or the like, if any */
} ReadProgress;

typedef struct {
    const char *name;
    TextWindow *window;
    FileLayout layout;
    uint64_t *shapes;    /* of the grammar; the caller sets them before each round */
    size_t lines_before; /* as a Feed's; for the caller too */
    Throttle *throttle;  /* likewise */

    /* The round in hand. */
    Grammar grammar;
    TextBlock blocks[BLOCKS_A_ROUND];
    size_t block_count, row_count;
    size_t length;     /* of its text */
    Throttle *helpers; /* NULL if it is too small to share */
    bool last;

    ReadProgress progress;
    Arena *arena;
    size_t block_size;
    size_t next_offset, next_line;
} Reader;

Reader *reader_new(Arena *arena, TextWindow *window, const FileLayout *layout,
                   const TableOptions *options);

/* Go back to before the first row. */
void reader_rewind(Reader *reader);

/* Parse the next round, which may have no rows.  `brief` asks for a small one. */
bool reader_next(Reader *reader, bool brief, Diagnostics *diags);

/* After the last round, report the lines that were passed over or filled out. */
void reader_note_oddities(const Reader *reader, Diagnostics *diags);

/* Give back the memory of the round in hand. */
void reader_release(Reader *reader);

#endif
