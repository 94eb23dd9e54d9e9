#include "core/jit/generate.h"

#include <math.h>

#include "core/jit/body.h"
#include "core/jit/fetch.h"
#include "runtime/counts.h"

/* The most instructions to write out in a row rather than as a loop. */
enum { UNROLL_TILE = 128, UNROLL_LINE = 48 };

typedef struct {
    const Ir *ir;
    LoopBody body;
    Tiling tiling;
    IrValue spill; /* room on the stack for a tile's sums */
} Generator;

/* Sums in registers, by line and then by vector. */
typedef struct {
    LoopPoint corner;
    int height, vectors;
    IrValue upcoming; /* see `fetch_choose_upcoming` */
    IrValue sums[MOST_ACCUMULATORS];
} RegisterTile;

static IrValue combine(const Ir *ir, IrValue sum, IrValue term)
{
    if (ir->kernel->kind != KERNEL_MAX)
        return LLVMBuildFAdd(ir->builder, sum, term, "");
    IrValue larger = LLVMBuildFCmp(ir->builder, LLVMRealOLT, sum, term, "");
    return LLVMBuildSelect(ir->builder, larger, term, sum, "");
}

/* One step of the depth, at `point`, into one chain of sums. */
static void accumulate(const Ir *ir, const RegisterTile *tile, LoopPoint point, IrValue *sums)
{
    KernelKind kind = ir->kernel->kind;
    IrValue line = ir_address(ir, OPERAND_VECTOR, point);
    if (kind == KERNEL_GATHER) {
        IrValue index = ir_load_scalar(ir, ir_address(ir, OPERAND_INDEX, point));
        line = ir_address(ir, OPERAND_VECTOR, (LoopPoint){.at[AXIS_INNER] = point.at[AXIS_INNER]});
        line = ir_offset(ir, line, ir_entry(ir, OPERAND_VECTOR, index));
    }
    IrValue vectors[MOST_ACCUMULATORS];
    for (int v = 0; v < tile->vectors; v++)
        vectors[v] =
            ir_load_vector(ir, ir_offset(ir, line, ir_index(ir, (long long)v * ir->lanes)));

    for (int i = 0; i < tile->height; i++, point.plus[AXIS_OUTER]++) {
        IrValue factor =
            kind == KERNEL_SUM || kind == KERNEL_MAX ? NULL : ir_load(ir, OPERAND_FACTOR, point);
        for (int v = 0; v < tile->vectors; v++, sums++)
            *sums = kind == KERNEL_PAIRED_PRODUCT ? ir_multiply_pairs(ir, factor, vectors[v], *sums)
                    : factor                      ? ir_multiply_add(ir, factor, vectors[v], *sums)
                                                  : combine(ir, *sums, vectors[v]);
    }
}

static void sum_depths(const Ir *ir, RegisterTile *tile, int chains, IrValue begin, IrValue end)
{
    int size = tile->height * tile->vectors;
    LoopPoint point = tile->corner;
    Loop depth = loop_open(ir, begin, end, chains, tile->sums, chains * size);
    point.at[AXIS_DEPTH] = depth.index;
    fetch_along_depth(ir, point, tile->height, tile->upcoming);
    for (int chain = 0; chain < chains; point.plus[AXIS_DEPTH] = ++chain)
        accumulate(ir, tile, point, tile->sums + chain * size);
    loop_close(ir, &depth);
}

/* The same in stretches, each of which starts by fetching one of the tile's lines.  Asked for all
 * at once, they would fill the processor's queue of misses, and the sums would wait. */
static void sum_while_fetching(const Ir *ir, RegisterTile *tile, int chains, IrValue end)
{
    int steps = DIVIDE_UP(ir->kernel->extent[AXIS_DEPTH],
                          ir->kernel->kind == KERNEL_PAIRED_PRODUCT ? 2 : 1);
    int length = round_up(DIVIDE_UP(steps, tile->height), chains);
    Loop stretches = loop_open(ir, ir->begin[AXIS_DEPTH], end, length, tile->sums,
                               chains * tile->height * tile->vectors);
    LoopPoint line = tile->corner;
    IrValue turn = LLVMBuildUDiv(ir->builder, stretches.index, ir_index(ir, length), "");
    line.at[AXIS_OUTER] =
        line.at[AXIS_OUTER] ? LLVMBuildNSWAdd(ir->builder, line.at[AXIS_OUTER], turn, "") : turn;
    fetch_for_instructions(ir, line, tile->vectors);
    sum_depths(ir, tile, chains, stretches.index,
               ir_smaller(ir, ir_add(ir, stretches.index, length), end));
    loop_close(ir, &stretches);
}

static void sum_tile(const Ir *ir, RegisterTile *tile, int chains)
{
    int size = tile->height * tile->vectors;
    for (int i = 0; i < chains * size; i++)
        tile->sums[i] = ir_reals(ir, ir->kernel->kind == KERNEL_MAX ? -INFINITY : 0);

    int left_over = ir->kernel->extent[AXIS_DEPTH] % chains;
    IrValue end = ir_add(ir, ir->end[AXIS_DEPTH], -left_over);
    if (ir->kernel->kind == KERNEL_PAIRED_PRODUCT)
        end = LLVMBuildLShr(ir->builder, ir_add(ir, end, 1), ir_index(ir, 1), "");
    if (fetch_serves_instructions(ir->kernel))
        sum_while_fetching(ir, tile, chains, end);
    else
        sum_depths(ir, tile, chains, ir->begin[AXIS_DEPTH], end);

    LoopPoint point = tile->corner;
    point.at[AXIS_DEPTH] = end;
    for (int chain = 0; chain < left_over; chain++) {
        point.plus[AXIS_DEPTH] = chain;
        accumulate(ir, tile, point, tile->sums + chain * size);
    }
    for (int half = chains * size / 2; half >= size; half /= 2)
        for (int i = 0; i < half; i++)
            tile->sums[i] = combine(ir, tile->sums[i], tile->sums[half + i]);
}

/* The same in a function of its own, which leaves the sums on the stack.  There they have all the
 * registers, and LLVM cannot fill any with the constants of the instructions that follow. */
static void sum_tile_apart(const Generator *generator, const RegisterTile *tile)
{
    const Ir *ir = generator->ir;
    const Kernel *kernel = ir->kernel;
    unsigned operand_count = fetch_serves_instructions(kernel) ? (unsigned)kernel->operand_count
                             : kernel->kind == KERNEL_GATHER   ? 3
                             : kernel_is_product(kernel)       ? 2
                                                               : 1;
    IrValue *args = ARENA_ARRAY(ir->arena, IrValue, 3 + operand_count);
    args[0] = generator->spill;
    args[1] = ir->end[AXIS_DEPTH];
    args[2] = tile->upcoming ? tile->upcoming : generator->spill;
    for (unsigned k = 0; k < operand_count; k++)
        args[3 + k] = ir_address(ir, (int)k, tile->corner);

    IrHelper helper = ir_start_helper(ir, "sum_tile", args, 3 + operand_count);
    IrValue *parameters = ARENA_ARRAY(ir->arena, IrValue, 3 + operand_count);
    LLVMGetParams(helper.function, parameters);
    Ir inside = *ir;
    inside.operands = parameters + 3;
    if (!LLVMIsConstant(ir->end[AXIS_DEPTH]))
        inside.end[AXIS_DEPTH] = parameters[1];
    RegisterTile own = {.height = tile->height,
                        .vectors = tile->vectors,
                        .upcoming = tile->upcoming ? parameters[2] : NULL};
    sum_tile(&inside, &own, generator->tiling.chains);
    for (int i = 0; i < own.height * own.vectors; i++)
        ir_store_vector(ir, own.sums[i],
                        ir_offset(ir, parameters[0], ir_index(ir, (long long)i * ir->lanes)));
    ir_end_helper(ir, helper);
    ir_call(ir, helper.function, args, 3 + operand_count);
}

static void finish_in_registers(const Generator *generator, const RegisterTile *tile)
{
    const IrValue *sum = tile->sums;
    for (int i = 0; i < tile->height; i++) {
        LoopPoint point = tile->corner;
        point.plus[AXIS_OUTER] = i;
        body_emit(&generator->body, ONCE_A_LINE, point, NULL);
        for (int v = 0; v < tile->vectors; v++, point.plus[AXIS_INNER] += generator->ir->lanes)
            body_emit(&generator->body, ONCE_A_VECTOR, point, *sum++);
    }
}

/* The instructions for one line from `start` to `end`, whose sums, if any, lie at `sums`. */
static void emit_line(const Generator *generator, LoopPoint start, IrValue length, IrValue sums)
{
    const Ir *ir = generator->ir;
    int vectors = 1;
    if (LLVMIsAConstantInt(length)) {
        int all = (int)(LLVMConstIntGetSExtValue(length) + ir->lanes - 1) / ir->lanes;
        vectors = (long)all * generator->body.vector_size <= UNROLL_LINE ? all : 1;
    }
    body_emit(&generator->body, ONCE_A_LINE, start, NULL);
    Loop loop = loop_open(ir, ir_index(ir, 0), length, vectors * ir->lanes, NULL, 0);
    LoopPoint point = start;
    point.at[AXIS_INNER] = LLVMBuildNSWAdd(ir->builder, start.at[AXIS_INNER], loop.index, "");
    for (int v = 0; v < vectors; v++, point.plus[AXIS_INNER] += ir->lanes) {
        IrValue column = ir_add(ir, loop.index, point.plus[AXIS_INNER]);
        IrValue sum = sums ? ir_load_vector(ir, ir_offset(ir, sums, column)) : NULL;
        body_emit(&generator->body, ONCE_A_VECTOR, point, sum);
    }
    loop_close(ir, &loop);
}

/* The sums go through the stack, so that the instructions are compiled once and not for each of
 * them.  Only the tile's lines from `first` on are finished. */
static void finish_from_stack(const Generator *generator, const RegisterTile *tile, IrValue first)
{
    const Ir *ir = generator->ir;
    int width = tile->vectors * ir->lanes;
    IrValue end = ir_smaller(ir, ir_add(ir, first, tile->height), ir->end[AXIS_OUTER]);
    Loop lines = loop_open(ir, first, end, 1, NULL, 0);
    IrValue line = LLVMBuildNSWSub(ir->builder, lines.index, tile->corner.at[AXIS_OUTER], "");
    LoopPoint start = {.at = {lines.index, tile->corner.at[AXIS_INNER]}};
    emit_line(generator, start, ir_index(ir, width),
              ir_offset(ir, generator->spill, ir_multiply(ir, line, width)));
    loop_close(ir, &lines);
}

/* All the tiles of one width that start at `column`. */
static void emit_tiles(const Generator *generator, IrValue column, int vectors)
{
    const Ir *ir = generator->ir;
    const Kernel *kernel = ir->kernel;
    int height = generator->tiling.height;
    bool exact = kernel->extent[AXIS_OUTER] % height == 0 &&
                 (!kernel_is_divided(kernel, AXIS_OUTER) || kernel->granule % height == 0);

    Loop lines = loop_open(ir, ir->begin[AXIS_OUTER], ir->end[AXIS_OUTER], height, NULL, 0);
    IrValue last = ir_index(ir, kernel->extent[AXIS_OUTER] - height);
    IrValue top = exact ? lines.index : ir_smaller(ir, lines.index, last);
    RegisterTile tile = {.corner.at = {top, column}, .height = height, .vectors = vectors};
    tile.upcoming = fetch_choose_upcoming(ir, tile.corner, height, vectors);
    const LoopBody *body = &generator->body;
    int size = height * vectors;
    bool fits = (long)size * body->vector_size <= UNROLL_TILE &&
                body->constant_count <= generator->tiling.spare_registers;
    if (exact && (size == 1 || fits)) {
        sum_tile(ir, &tile, generator->tiling.chains);
        finish_in_registers(generator, &tile);
    } else {
        sum_tile_apart(generator, &tile);
        finish_from_stack(generator, &tile, lines.index);
    }
    loop_close(ir, &lines);
}

static void emit_sums(Generator *generator)
{
    const Ir *ir = generator->ir;
    Tiling tiling = generator->tiling;
    int width = tiling.vectors * ir->lanes;
    generator->spill = LLVMBuildArrayAlloca(ir->builder, ir->real,
                                            ir_index(ir, (long long)tiling.height * width), "");
    LLVMSetAlignment(generator->spill, ir->lanes * sizeof(float));

    Loop columns = loop_open(ir, ir->begin[AXIS_INNER], ir->end[AXIS_INNER], width, NULL, 0);
    LLVMBasicBlockRef joined = NULL;
    if (tiling.tail) {
        int tail_start =
            round_up(ir->kernel->extent[AXIS_INNER], ir->lanes) - tiling.tail * ir->lanes;
        LLVMBasicBlockRef whole = ir_new_block(ir);
        LLVMBasicBlockRef tail = ir_new_block(ir);
        joined = ir_new_block(ir);
        IrValue is_tail =
            LLVMBuildICmp(ir->builder, LLVMIntEQ, columns.index, ir_index(ir, tail_start), "");
        LLVMBuildCondBr(ir->builder, is_tail, tail, whole);
        LLVMPositionBuilderAtEnd(ir->builder, tail);
        emit_tiles(generator, ir_index(ir, tail_start), tiling.tail);
        LLVMBuildBr(ir->builder, joined);
        LLVMPositionBuilderAtEnd(ir->builder, whole);
    }
    emit_tiles(generator, columns.index, tiling.vectors);
    if (joined) {
        LLVMBuildBr(ir->builder, joined);
        LLVMPositionBuilderAtEnd(ir->builder, joined);
    }
    loop_close(ir, &columns);
}

static void emit_map(const Generator *generator)
{
    const Ir *ir = generator->ir;
    IrValue length = LLVMBuildNSWSub(ir->builder, ir->end[AXIS_INNER], ir->begin[AXIS_INNER], "");
    Loop lines = loop_open(ir, ir->begin[AXIS_OUTER], ir->end[AXIS_OUTER], 1, NULL, 0);
    emit_line(generator, (LoopPoint){.at = {lines.index, ir->begin[AXIS_INNER]}}, length, NULL);
    loop_close(ir, &lines);
}

void generate_kernel(Arena *arena, LLVMModuleRef module, const JitTarget *target,
                     const Kernel *kernel, const char *name)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    Tiling tiling = tiling_choose(kernel, target);
    Ir ir = ir_start_kernel(arena, module, builder, kernel, tiling.lanes, name);
    Generator generator = {.ir = &ir, .body = body_start(&ir), .tiling = tiling};
    switch (kernel->kind) {
    case KERNEL_MAP:
        emit_map(&generator);
        break;
    case KERNEL_PRODUCT:
    case KERNEL_PAIRED_PRODUCT:
    case KERNEL_SUM:
    case KERNEL_MAX:
    case KERNEL_GATHER:
        emit_sums(&generator);
        break;
    case KERNEL_SCATTER:
        generate_scatter(&ir);
        break;
    case KERNEL_PAIR_LINES:
        generate_line_pairs(&ir);
        break;
    case KERNEL_PAIR_LANES:
        generate_lane_pairs(&ir);
        break;
    case KERNEL_TRANSPOSE:
        generate_transpose(&ir);
        break;
    }
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}
