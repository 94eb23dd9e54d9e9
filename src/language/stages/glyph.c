/* `glyph`: a bitmap of one character is centred, set upright and resized, by its ink's moments. */
#include "core/graph/arithmetic.h"
#include "language/stages/stage.h"

enum { MAX_SIDE = 1024 };

/* The result spans this many standard deviations of the ink, each at least half a pixel. */
static const double deviations_spanned = 4;
static const double least_variance = 0.25;

/* Ink with less vertical variance lies on one row of pixels, and has no slant. */
static const double least_variance_for_slant = 1e-12;

typedef struct {
    Node *ink; /* a unit for each pixel, row after row */
    int width, height;
} Bitmap;

typedef struct {
    Node *x, *y;
} Point;

/* Each pixel's column and row. */
static Point pixel_grid(Graph *graph, int width, int height)
{
    Tensor *columns = tensor_named(graph->arena, "glyph.column", TYPE_F64, width * height);
    Tensor *rows = tensor_named(graph->arena, "glyph.row", TYPE_F64, width * height);
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            tensor_set(columns, row * width + column, 0, column);
            tensor_set(rows, row * width + column, 0, row);
        }
    }
    return (Point){graph_tensor(graph, columns), graph_tensor(graph, rows)};
}

/* The mean of a value over the pixels, weighted by their ink; 0 for a blank bitmap. */
static Node *ink_mean(const Bitmap *bitmap, Node *value)
{
    Node *total = node_sum(bitmap->ink, 0);
    return node_div(node_sum(node_mul(bitmap->ink, value), 0),
                    node_select(total, total, node_number(total, 1)));
}

static Node *span_of(Node *variance)
{
    Node *held = node_max(variance, node_number(variance, least_variance));
    return node_times(node_unary(OP_SQRT, held), deviations_spanned);
}

/* Where in the bitmap each pixel of the result lies. */
static Point sampling_points(const Call *call, const Bitmap *bitmap)
{
    Graph *graph = bitmap->ink->graph;
    Point pixel = pixel_grid(graph, bitmap->width, bitmap->height);
    Point centre = {ink_mean(bitmap, pixel.x), ink_mean(bitmap, pixel.y)};
    Node *dx = node_sub(pixel.x, centre.x);
    Node *dy = node_sub(pixel.y, centre.y);
    Node *xx = ink_mean(bitmap, node_mul(dx, dx));
    Node *xy = ink_mean(bitmap, node_mul(dx, dy));
    Node *yy = ink_mean(bitmap, node_mul(dy, dy));

    Node *slant = graph_number(graph, 0);
    if (call_number(call, "deslant") != 0)
        slant = node_select(node_less(node_number(yy, least_variance_for_slant), yy),
                            node_div(xy, yy), slant);
    Point span = {span_of(node_sub(xx, node_mul(slant, xy))), span_of(yy)};
    if (call_number(call, "keep_aspect") != 0)
        span.x = span.y = node_max(span.x, span.y);

    int size = (int)call_number(call, "size");
    Point target = pixel_grid(graph, size, size);
    Node *across = node_mul(node_plus(target.x, (1 - size) / 2.0), node_times(span.x, 1.0 / size));
    Node *down = node_mul(node_plus(target.y, (1 - size) / 2.0), node_times(span.y, 1.0 / size));
    return (Point){node_add(node_add(centre.x, across), node_mul(slant, down)),
                   node_add(centre.y, down)};
}

/* The weight of the pixel at `place` for a point within one pixel of it; 0 outside the bitmap. */
static Node *nearness(Node *point, Node *place, int side)
{
    Node *inside = node_mul(node_less(node_number(place, -1), place),
                            node_less(place, node_number(place, side)));
    Node *distance = node_unary(OP_ABS, node_sub(point, place));
    return node_mul(inside, node_sub(node_number(point, 1), distance));
}

static Node *interpolate(const Bitmap *bitmap, Point point)
{
    Node *sum = node_number(bitmap->ink, 0);
    for (int below = 0; below < 2; below++) {
        for (int right = 0; right < 2; right++) {
            Node *column = node_plus(node_unary(OP_FLOOR, point.x), right);
            Node *row = node_plus(node_unary(OP_FLOOR, point.y), below);
            Node *ink = node_lookup(bitmap->ink, node_add(node_times(row, bitmap->width), column));
            Node *weight = node_mul(nearness(point.x, column, bitmap->width),
                                    nearness(point.y, row, bitmap->height));
            sum = node_add(sum, node_mul(ink, weight));
        }
    }
    return sum;
}

static void reject_size(Lowering *lowering, const Call *call, const Bitmap *bitmap, int columns)
{
    Diag *diag = diag_error(lowering->diags, call->span,
                            "a glyph of %d by %d has %d pixels, but this line has %d column%s",
                            bitmap->width, bitmap->height, bitmap->width * bitmap->height, columns,
                            plural_ending(columns));
    int side = 1;
    while (side * side < columns)
        side++;
    if (side * side == columns)
        diag_help(diag, "if the bitmap is square, write `glyph(%d, %d)`", side, side);
    else
        diag_help(diag, "select one column for each pixel, row after row, and no others");
    lowering->failed = true;
}

static void glyph(Lowering *lowering, const Call *call, Signal *signal)
{
    Bitmap bitmap = {signal->node, (int)call_number(call, "width"),
                     (int)call_number(call, "height")};
    if (bitmap.width * bitmap.height != signal->width) {
        reject_size(lowering, call, &bitmap, signal->width);
        return;
    }
    fault_if(lowering, node_less(bitmap.ink, node_number(bitmap.ink, 0)), signal,
             (FaultSite){call->span, "`glyph` needs ink of 0 or more",
                         .help = "make the background 0, and scale after `glyph`, not before"});
    *signal = signal_of(interpolate(&bitmap, sampling_points(call, &bitmap)));
}

static const char *glyph_objection(const Call *call)
{
    bool fits = call_number(call, "width") <= MAX_SIDE && call_number(call, "height") <= MAX_SIDE &&
                call_number(call, "size") <= MAX_SIDE;
    return fits ? NULL : "a glyph has at most 1,024 pixels on a side";
}

static const Stage stages[] = {
    {
        {"glyph",
         "Centres a character's bitmap, given row after row, sets it upright and resizes it to "
         "`size` by `size`.",
         .params = {{"width", .accepts = ACCEPTS_COUNT},
                    {"height", .accepts = ACCEPTS_COUNT},
                    {"size", ACCEPTS_COUNT, .fallback = "16"},
                    {"deslant", ACCEPTS_TRUTH, .fallback = "true"},
                    {"keep_aspect", ACCEPTS_TRUTH, .fallback = "false"}},
         glyph_objection},
        IN_INPUTS,
        TRAIT_MIXES,
        .takes = KIND_NUMBER,
        .prepare = glyph,
    },
};

const Choices glyph_stages = CHOICES(stages);
