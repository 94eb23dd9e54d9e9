#include "data/gather/gathering.h"

#include "data/gather/tasks.h"

Gathering gathering_new(Arena *arena, Feed *feed, const TableOptions *options, size_t most)
{
    return (Gathering){feed,
                       markers_new(arena, options),
                       decimal_reading(options->decimal),
                       ARENA_ARRAY(arena, Gatherer *, most),
                       .demands = ARENA_ARRAY(arena, ColumnDemand, feed->width),
                       .lines = buffer_new(arena)};
}

/* A stated decimal mark implies its thousands mark, unless the separator suggests a file from
 * elsewhere.  With no mark to go by, a point is a decimal point, unless the file may be German. */
static void recall_decimal(Gatherer *gatherer, char separator, const TableOptions *trained)
{
    Reading *reading = &gatherer->trained;
    unsigned stated = decimal_reading(trained->decimal);
    if (stated && (!reading->decimal || reading->decimal == stated)) {
        reading->decimal = stated;
        reading->grouped |= separator != (stated == DECIMAL_COMMA ? ',' : ';');
    } else if (reading->is_known && !reading->decimal && separator != ';' && separator != '\t') {
        reading->decimal = DECIMAL_POINT;
    }
    gatherer->recalls_decimal = reading->is_known || reading->decimal;
    gatherer->decimal = reading->decimal;
}

static void recall_order(Gatherer *gatherer, const TableOptions *trained,
                         const TableOptions *stated)
{
    Reading *reading = &gatherer->trained;
    gatherer->date_format = stated->dates ? stated->dates : trained->dates;
    unsigned order = gatherer->date_format ? sole(format_order(gatherer->date_format)) : 0;
    bool is_new = stated->dates && !(trained->dates && strcmp(stated->dates, trained->dates) == 0);
    if (order && (is_new || !reading->order))
        reading->order = order;
    gatherer->recalls_order = reading->is_known || reading->order;
    gatherer->order = reading->order;
}

void gatherer_recall(Gatherer *gatherer, const Gathering *gathering, const Field *field,
                     const TableOptions *trained, const TableOptions *stated)
{
    gatherer->trained = field->reading;
    gatherer->date_style = field->reading.dates;
    gatherer->trained_maximum = field->maximum;
    gatherer->decimal = gathering->stated_decimal;
    gatherer->date_format = NULL;
    if (field->kind == KIND_DATE)
        recall_order(gatherer, trained, stated);
    else if (field->kind == KIND_NUMBER && !stated->decimal)
        recall_decimal(gatherer, gathering->feed->separator, trained);
}

void gatherer_reset(Gatherer *gatherer, const Gathering *gathering)
{
    gatherer->tally = (CellCounts){
        .decimal.possible = gathering->stated_decimal ? gathering->stated_decimal : ANY_DECIMAL,
        .order.possible = gatherer->recalls_order && gatherer->trained.order
                              ? gatherer->trained.order
                              : ANY_ORDER,
        .fewest_digits = SIZE_MAX,
        .minimum = INFINITY,
        .maximum = -INFINITY,
        .last = NAN,
    };
    gatherer->shapes = 0;
    gatherer->row_count = 0;
    gatherer->overflowed = false;
    dictionary_clear(gatherer->spellings);
}

static void take_round(void *context, size_t index)
{
    const Gathering *gathering = context;
    const Feed *feed = gathering->feed;
    Gatherer *gatherer = gathering->gatherers[index];
    size_t row_count = gatherer->row_count + feed->row_count;
    buffer_reserve(gatherer->out, row_count * gatherer_item_size(gatherer));
    if (feed->row_count)
        feed->format->take(feed, gatherer->column, gatherer, &gathering->markers);
    gatherer->row_count = row_count;
}

void gathering_take(const Gathering *gathering)
{
    run_tasks(gathering->feed->helpers, take_round, (void *)gathering, gathering->count);
}

bool gathering_read(const Gathering *gathering, RoundSize size, Diagnostics *diags)
{
    Feed *feed = gathering->feed;
    for (size_t i = 0; feed->ends_text && i < gathering->count; i++) {
        CellCounts *tally = &gathering->gatherers[i]->tally;
        tally->sum = 0;
        tally->summed = 0;
        tally->last = NAN;
    }
    ColumnDemand *demands = gathering->demands;
    memset(demands, 0, feed->width * sizeof *demands);
    for (size_t i = 0; i < gathering->count; i++)
        demands[gathering->gatherers[i]->column] = (ColumnDemand){true, UINT64_MAX};
    for (size_t i = 0; i < gathering->count; i++)
        demands[gathering->gatherers[i]->column].shapes &= gathering->gatherers[i]->shapes;
    return feed->format->next(feed, demands, size, diags);
}

const size_t *gathering_lines(const Gathering *gathering)
{
    const Feed *feed = gathering->feed;
    size_t *lines = buffer_reserve(gathering->lines, feed->row_count * sizeof *lines);
    if (!feed->first_line)
        feed->format->list_lines(feed, lines);
    for (size_t row = 0; feed->first_line && row < feed->row_count; row++)
        lines[row] = feed->first_line + row;
    return lines;
}
