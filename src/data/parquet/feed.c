/* A table takes each column of a row group from end to end, so that a thread holds only a page and
 * a piece of it, and both stay in its cache.  A source needs the columns side by side. */
#include "data/parquet/feed.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "data/arrow/feed.h"
#include "data/gather/tasks.h"
#include "data/parquet/load.h"
#include "runtime/counts.h"

enum { FEWEST_ROWS = 256, PIECE_ROWS = 1 << 14, CELLS_A_BATCH = 1 << 20, CELLS_TO_SHARE = 1 << 16 };

/* A column as it is decoded from one row group. */
typedef struct {
    ParquetCursor *cursor;
    struct ArrowArray piece;
} ColumnScan;

typedef struct {
    BatchSupply supply;
    const ParquetLibrary *library;
    ParquetReader *reader;
    struct ArrowSchema schema;
    const Feed *feed;

    int group;
    size_t rows_left; /* in it, after the batch */
    struct ArrowArray batch;

    /* Of a source. */
    ColumnScan *scans;
    const bool *wanted;
    size_t wanted_count, batch_rows;

    atomic_size_t failed_column; /* counted from 1 */
    ParquetFailure failure;
} ParquetSupply;

static int open_descriptor(const char *path)
{
    return is_standard_stream(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                    : open(path, O_RDONLY | O_CLOEXEC);
}

/* A header may start with PAR1 too, but no control code follows it there. */
bool is_parquet(const char *path)
{
    struct stat status;
    if ((is_standard_stream(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0 ||
        !S_ISREG(status.st_mode))
        return false;
    if (is_named_parquet(path))
        return true;
    char start[sizeof "PAR1"];
    int descriptor = open_descriptor(path);
    if (descriptor < 0)
        return false;
    bool found = pread(descriptor, start, sizeof start, 0) == sizeof start &&
                 memcmp(start, "PAR1\x15", sizeof start) == 0;
    close(descriptor);
    return found;
}

static void release_piece(ColumnScan *scan)
{
    if (scan->piece.release)
        scan->piece.release(&scan->piece);
}

static void end_scan(const ParquetSupply *it, ColumnScan *scan)
{
    release_piece(scan);
    it->library->close_cursor(scan->cursor);
    scan->cursor = NULL;
}

static void end_scans(const ParquetSupply *it)
{
    for (int64_t i = 0; i < it->batch.n_children; i++)
        end_scan(it, &it->scans[i]);
}

static void close_file(void *resource)
{
    ParquetSupply *it = resource;
    end_scans(it);
    if (it->schema.release)
        it->schema.release(&it->schema);
    it->library->close(it->reader);
}

static bool report_failure(const char *file, const char *column, const ParquetFailure *failure,
                           Diagnostics *diags)
{
    const char *where = column ? string_format(diags->arena, "column `%s`: ", column) : "";
    diag_help(diag_error(diags, NO_SPAN, "cannot read %s as Parquet: %s%s", file, where,
                         failure_text(diags->arena, failure)),
              "the file may be damaged or cut short; write or copy it again");
    return false;
}

static bool check_columns(const ParquetSupply *it, Diagnostics *diags)
{
    return !it->failed_column ||
           report_failure(it->feed->name, it->feed->names[it->failed_column - 1], &it->failure,
                          diags);
}

/* False if it fails, or gives under `least` rows. */
static bool next_piece(ParquetSupply *it, size_t column, ColumnScan *scan, int64_t least)
{
    ParquetFailure failure = {.text = "it has fewer rows than the file says"};
    release_piece(scan);
    parquet_require_room();
    if (it->library->read(it->reader, it->group, (int)column, &scan->cursor, &scan->piece,
                          &failure) &&
        scan->piece.length >= least)
        return true;
    if (atomic_compare_exchange_strong(&it->failed_column, &(size_t){0}, column + 1))
        it->failure = failure;
    return false;
}

/* False after the last. */
static bool next_group(ParquetSupply *it)
{
    int64_t rows = 0;
    while (rows == 0)
        rows = it->library->group_rows(it->reader, ++it->group);
    it->rows_left = rows > 0 ? (size_t)rows : 0;
    return rows > 0;
}

static bool whole_group(BatchSupply *supply, size_t index, const bool *wanted,
                        const struct ArrowArray **batch, Diagnostics *diags)
{
    (void)wanted;
    ParquetSupply *it = (ParquetSupply *)supply;
    it->group = index ? it->group : -1;
    *batch = next_group(it) ? &it->batch : NULL;
    it->batch.length = (int64_t)it->rows_left;
    return check_columns(it, diags);
}

typedef struct {
    ParquetSupply *supply;
    size_t column, rows;
    PieceTaker *take;
    void *context;
    ColumnScan scan;
} ScanJob;

static void run_scan(void *context)
{
    ScanJob *job = context;
    for (size_t done = 0; done < job->rows && next_piece(job->supply, job->column, &job->scan, 1);
         done += (size_t)job->scan.piece.length)
        job->take(job->context, &job->scan.piece);
}

static void scan_column(BatchSupply *supply, size_t column, size_t rows, PieceTaker *take,
                        void *context)
{
    ScanJob job = {(ParquetSupply *)supply, column, rows, take, .context = context};
    bool had_room = arena_try(run_scan, &job);
    end_scan(job.supply, &job.scan);
    if (!had_room)
        arena_out_of_memory();
}

static void decode_column(void *context, size_t column)
{
    ParquetSupply *it = context;
    if (it->wanted[column])
        next_piece(it, column, &it->scans[column], it->batch.length);
}

static void begin_rows(ParquetSupply *it, const bool *wanted)
{
    it->group = -1;
    it->wanted = wanted;
    it->rows_left = it->wanted_count = 0;
    for (size_t i = 0; i < it->feed->width; i++)
        it->wanted_count += wanted[i];
    it->batch_rows =
        SMALLER(FEWEST_ROWS + CELLS_A_BATCH / LARGER(it->wanted_count, 1), (size_t)4 * PIECE_ROWS);
    it->library->set_piece_rows(it->reader, (int64_t)it->batch_rows);
}

static bool some_rows(BatchSupply *supply, size_t index, const bool *wanted,
                      const struct ArrowArray **batch, Diagnostics *diags)
{
    ParquetSupply *it = (ParquetSupply *)supply;
    if (index == 0)
        begin_rows(it, wanted);
    if (it->rows_left == 0)
        end_scans(it);
    *batch = it->rows_left || next_group(it) ? &it->batch : NULL;
    size_t rows = SMALLER(it->batch_rows, it->rows_left);
    it->rows_left -= rows;
    it->batch.length = (int64_t)rows;
    if (*batch)
        run_tasks(rows * it->wanted_count > CELLS_TO_SHARE ? it->feed->throttle : NULL,
                  decode_column, it, it->feed->width);
    return check_columns(it, diags);
}

static bool open_reader(Arena *arena, ParquetSupply *it, const char *path, const char *name,
                        Diagnostics *diags)
{
    arena_defer(arena, close_file, it);
    parquet_require_room();
    int descriptor = open_descriptor(path);
    if (descriptor < 0) {
        diag_error(diags, NO_SPAN, "cannot read %s: %s", name, strerror(errno));
        return false;
    }
    ParquetFailure failure;
    if (!it->library->open(descriptor, &it->reader, &it->schema, &failure))
        return report_failure(name, NULL, &failure, diags);
    it->library->set_piece_rows(it->reader, PIECE_ROWS);
    int64_t rows;
    for (int group = 0; (rows = it->library->group_rows(it->reader, group)) >= 0; group++)
        it->supply.row_count += (size_t)rows;
    return true;
}

Feed *parquet_feed(Arena *arena, const char *path, bool is_whole, int threads, Diagnostics *diags)
{
    const char *name = table_file_name(path);
    ParquetSupply *it = ARENA_NEW(arena, ParquetSupply);
    it->supply = (BatchSupply){is_whole ? whole_group : some_rows, is_whole ? scan_column : NULL,
                               .packs_strings = true};
    it->library = parquet_load(name, diags);
    if (!it->library || !open_reader(arena, it, path, name, diags) ||
        (is_whole && !check_row_count(name, it->supply.row_count, diags)))
        return NULL;
    Feed *feed = arrow_feed(arena, name, &it->schema, &it->supply, threads, diags);
    if (!feed)
        return NULL;
    feed->form.is_parquet = true;
    it->feed = feed;
    it->scans = ARENA_ARRAY(arena, ColumnScan, feed->width);
    it->batch.children = ARENA_ARRAY(arena, struct ArrowArray *, feed->width);
    it->batch.n_children = (int64_t)feed->width;
    for (size_t i = 0; i < feed->width; i++)
        it->batch.children[i] = &it->scans[i].piece;
    return feed;
}
