/* A feed is a table's cells as one format holds them.  It brings them into view a round of rows at
 * a time, and hands a column of the round to a gatherer.  All else about reading is the same for
 * every format, so a new format is one more feed. */
#ifndef NETC_GATHER_FEED_H
#define NETC_GATHER_FEED_H

#include "base/throttle.h"
#include "data/gather/gatherer.h"
#include "data/table/table.h"

typedef struct Feed Feed;

/* What is asked of a column in the coming round. */
typedef struct {
    bool wanted;     /* it is the same throughout a pass over the rows */
    uint64_t shapes; /* as a Gatherer's */
} ColumnDemand;

typedef enum {
    ROUND_FULL,
    ROUND_BRIEF,  /* a small one, if that is no trouble */
    ROUND_GLANCE, /* a small one to guess the columns' kinds by, after which the feed is rewound */
} RoundSize;

typedef struct {
    /* Go back to before the first row. */
    void (*rewind)(Feed *feed);

    /* Bring the next round into view.  It may have no rows. */
    bool (*next)(Feed *feed, const ColumnDemand *demands, RoundSize size, Diagnostics *diags);

    /* Write a column of the round after the gatherer's rows, where there is room for it.  Threads
     * may do so for different gatherers at once. */
    void (*take)(const Feed *feed, size_t column, Gatherer *gatherer, const Markers *markers);

    /* The line on which each row of the round starts, if it has no `first_line`. */
    void (*list_lines)(const Feed *feed, size_t *lines);

    /* Give back the memory of the last round.  May be NULL. */
    void (*release)(Feed *feed);

    /* After the last round, say what was passed over.  Blank rows matter only if the rows are
     * `streamed`.  May be NULL. */
    void (*note)(const Feed *feed, bool streamed, Diagnostics *diags);
} FeedFormat;

struct Feed {
    const FeedFormat *format;
    const char *name; /* for messages */
    TableForm form;   /* but for its decimal mark */
    char separator;   /* hints at the decimal mark, where no cell shows it */
    bool is_text;     /* so it may have rows of units or totals, as written for people */

    size_t width;
    size_t used_width; /* without the unnamed columns that trailing separators make */
    const char **names;
    bool *unnamed;
    size_t header_line;
    const char **stored_formats; /* each column's type as Arrow spells it; any or all may be NULL */

    const FileLines *files; /* as a Table's */
    size_t
        lines_before; /* whoever chains it sets this, and it is added to each line that it gives */

    Throttle *throttle;   /* of its threads.  Whoever chains it may put in another */
    size_t byte_count;    /* of its files, or 0 */
    size_t expected_rows; /* in all, as far as it can yet be told */

    /* The round in view. */
    size_t row_count;
    size_t first_line; /* if its rows are surely on one line after another; else 0 */
    bool last;
    bool ends_text;       /* it is the last of a file of text */
    size_t line_count;    /* of its own, so far */
    Throttle *helpers;    /* the throttle, or NULL if it is too small to share */
    size_t last_line;     /* of the last row so far */
    Sighting total_label; /* that row's cell that says "Total" or the like, if any */
};

/* A guess at the rows in `total` bytes, if `read` of them hold `rows`.  It errs high, within
 * bounds. */
static inline size_t extrapolated_rows(size_t rows, size_t read, size_t total)
{
    enum { BOLDEST_GUESS = 64 };
    double growth = 1.02 * (double)total / (double)read;
    return (size_t)((double)rows * fmax(1, fmin(growth, BOLDEST_GUESS)));
}

#endif
