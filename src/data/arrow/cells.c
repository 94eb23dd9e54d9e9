#include "data/arrow/cells.h"

#include <float.h>
#include <stdlib.h>

#include "data/table/arrays.h"
#include "data/table/plain_number.h"
#include "data/table/time_units.h"
#include "runtime/clones.h"

/* Arrow only recommends that buffers be aligned. */
#define LOAD(Type, bytes, place) \
    (((const struct __attribute__((packed, may_alias)) { Type value; } *)(bytes))[place].value)

static inline bool bit_at(const void *bits, size_t place)
{
    return ((const unsigned char *)bits)[place / 8] >> place % 8 & 1;
}

static inline bool is_null(const struct ArrowArray *array, size_t place)
{
    return array->null_count && array->buffers[0] && !bit_at(array->buffers[0], place);
}

static inline int64_t signed_at(const void *bytes, size_t size, size_t place)
{
    return size == 8   ? LOAD(int64_t, bytes, place)
           : size == 4 ? LOAD(int32_t, bytes, place)
           : size == 2 ? LOAD(int16_t, bytes, place)
                       : LOAD(int8_t, bytes, place);
}

static inline uint64_t unsigned_at(const void *bytes, size_t size, size_t place)
{
    return (uint64_t)signed_at(bytes, size, place) & UINT64_MAX >> (64 - 8 * size);
}

size_t arrow_place(const ArrowCells *cells, size_t row)
{
    const ArrowType *type = cells->type;
    const struct ArrowArray *array = cells->array;
    size_t place = cells->first + row;
    if (type->values.storage == STORED_NOTHING || is_null(array, place))
        return NULL_CELL;
    if (!type->indices.size)
        return place;
    place = (size_t)array->dictionary->offset +
            unsigned_at(array->buffers[1], type->indices.size, place);
    return is_null(array->dictionary, place) ? NULL_CELL : place;
}

const int32_t *arrow_plain_indices(const ArrowCells *cells)
{
    const struct ArrowArray *array = cells->array;
    bool plain = cells->type->indices.size == sizeof(int32_t) && array->null_count == 0 &&
                 array->dictionary->offset == 0 &&
                 (uintptr_t)array->buffers[1] % sizeof(int32_t) == 0;
    return plain ? (const int32_t *)array->buffers[1] + cells->first : NULL;
}

static double half_value(unsigned bits)
{
    int exponent = (int)(bits >> 10 & 31);
    unsigned fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static inline double float_at(const void *bytes, size_t size, size_t place)
{
    return size == 8   ? LOAD(double, bytes, place)
           : size == 4 ? LOAD(float, bytes, place)
                       : half_value(LOAD(uint16_t, bytes, place));
}

/* At least `width` digits. */
static char *put_whole(char *out, uint64_t value, int width)
{
    int count = 1;
    for (uint64_t rest = value / 10; rest || count < width; rest /= 10)
        count++;
    for (char *at = out + count; at > out; value /= 10)
        *--at = (char)('0' + value % 10);
    return out + count;
}

static char *put_signed(char *out, int64_t value)
{
    *out = '-';
    return put_whole(out + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value, 1);
}

/* A decimal's digits as a binary number, without their sign. */
typedef struct {
    uint32_t words[8]; /* the lowest first */
    size_t count;      /* up to the highest that is not 0 */
    bool negative;
} Unscaled;

static Unscaled unscaled_at(const void *bytes, size_t size, size_t place)
{
    Unscaled it = {0};
    size_t count = size / sizeof(uint32_t);
    for (size_t i = 0; i < count; i++)
        it.words[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? count - 1 - i : i] =
            LOAD(uint32_t, bytes, place * count + i);
    it.negative = it.words[count - 1] >> 31;
    bool carry = true;
    for (size_t i = 0; i < count; i++) {
        if (it.negative)
            it.words[i] = ~it.words[i] + carry;
        carry &= it.words[i] == 0;
        it.count = it.words[i] ? i + 1 : it.count;
    }
    return it;
}

static char take_last_digit(Unscaled *it)
{
    uint64_t rest = 0;
    for (size_t i = it->count; i-- > 0; rest %= 10) {
        rest = rest << 32 | it->words[i];
        it->words[i] = (uint32_t)(rest / 10);
    }
    it->count -= it->count && it->words[it->count - 1] == 0;
    return (char)('0' + rest);
}

static char *put_decimal(char *out, Unscaled it, int scale)
{
    enum { MOST_DIGITS = 77 };
    int places = scale >= 0 && scale < MOST_DIGITS ? scale : 0, count = 0;
    char digits[MOST_DIGITS];
    while (it.count || count <= places)
        digits[count++] = take_last_digit(&it);
    *out = '-';
    for (out += it.negative; count > 0; *out++ = digits[--count])
        if (count == places)
            *out++ = '.';
    *out = 'e';
    return places == scale ? out : put_signed(out + 1, -scale);
}

/* A division of two exact doubles rounds once, as parsing does. */
static double decimal_value(Unscaled it, int scale)
{
    uint64_t low = (uint64_t)it.words[1] << 32 | it.words[0];
    if (it.count <= 2 && low >> DBL_MANT_DIG == 0 && scale >= 0 && scale <= MOST_EXACT_POWER)
        return (it.negative ? -(double)low : (double)low) / exact_powers_of_ten[scale];
    char room[ARROW_TEXT_ROOM] = {0};
    CellValue value = {.number = NAN};
    parse_number(cell_text_between(room, put_decimal(room, it, scale)), DECIMAL_POINT, &value);
    return value.number;
}

static double number_at(const ArrowType *type, const void *bytes, size_t place)
{
    size_t size = type->values.size;
    switch (type->values.storage) {
    case STORED_BIT:
        return bit_at(bytes, place);
    case STORED_UNSIGNED:
        return (double)unsigned_at(bytes, size, place);
    case STORED_FLOAT:
        return float_at(bytes, size, place);
    case STORED_DECIMAL:
        return decimal_value(unscaled_at(bytes, size, place), type->scale);
    default:
        return (double)signed_at(bytes, size, place) / (double)(type->ticks ? type->ticks : 1);
    }
}

typedef struct {
    double seconds; /* whole, and on the wall clock */
    int64_t ticks;  /* left over */
    int offset;
} WallTime;

static inline WallTime wall_time(const ArrowCells *cells, size_t place)
{
    const ArrowType *type = cells->type;
    int64_t count = signed_at(arrow_values(cells)->buffers[1], type->values.size, place);
    if (!type->ticks)
        return (WallTime){.seconds = (double)count * SECONDS_IN_DAY};
    int64_t seconds = count / type->ticks, ticks = count % type->ticks;
    if (ticks < 0) {
        seconds--;
        ticks += type->ticks;
    }
    int offset = type->zone ? zone_offset(type->zone, seconds) : 0;
    return (WallTime){(double)seconds + offset, ticks, offset};
}

/* It rounds as the parser of dates does. */
static inline double days_of(const ArrowType *type, WallTime time)
{
    return (time.seconds + (time.ticks ? (double)time.ticks / (double)type->ticks : 0)) /
           SECONDS_IN_DAY;
}

CellValue arrow_moment(const ArrowCells *cells, size_t place)
{
    const ArrowType *type = cells->type;
    WallTime time = wall_time(cells, place);
    double days = days_of(type, time);
    return (CellValue){
        .kind = type->counts == COUNTS_TIME ? CELL_TIME : CELL_DATE,
        .number = days,
        .allowed = ANY_ORDER,
        .has_time = type->counts == COUNTS_TIME || type->zone || days != floor(days),
        .has_offset = type->zone,
        .zone = type->zone ? zone_of_offset(time.offset / 60) : ZONE_NONE,
        .offset_minutes = (short)(time.offset / 60),
    };
}

/* The commonest types have loops of their own.  False for any other. */
FOR_EACH_PROCESSOR static bool convert_quickly(const ArrowCells *cells, double *restrict out)
{
    const ArrowType *type = cells->type;
    size_t count = cells->count, size = type->values.size;
    bool floats = type->values.storage == STORED_FLOAT;
    if (type->indices.size || type->ticks || size < 4 ||
        !(floats || type->values.storage == STORED_SIGNED))
        return false;
    const char *bytes = (const char *)cells->array->buffers[1] + cells->first * size;
    if (floats && size == sizeof(double)) {
        memcpy(out, bytes, count * size);
        return true;
    }
    if (floats) {
#pragma omp simd
        for (size_t row = 0; row < count; row++)
            out[row] = LOAD(float, bytes, row);
        return true;
    }
    if (size == sizeof(int64_t)) {
#pragma omp simd
        for (size_t row = 0; row < count; row++)
            out[row] = (double)LOAD(int64_t, bytes, row);
        return true;
    }
#pragma omp simd
    for (size_t row = 0; row < count; row++)
        out[row] = LOAD(int32_t, bytes, row);
    return true;
}

/* It goes from one null to the next, a word of the bitmap at a time. */
static void clear_nulls(const ArrowCells *cells, double *out)
{
    enum { WORD_BITS = 64 };
    const struct ArrowArray *array = cells->array;
    size_t first = cells->first,
           end = array->null_count && array->buffers[0] ? first + cells->count : 0;
    for (size_t place = first; place < end;) {
        if (place % WORD_BITS || end - place < WORD_BITS) {
            out[place - first] = is_null(array, place) ? NAN : out[place - first];
            place++;
            continue;
        }
        for (uint64_t nulls = ~load_word((const char *)array->buffers[0] + place / 8); nulls;
             nulls &= nulls - 1)
            out[place - first + (size_t)__builtin_ctzll(nulls)] = NAN;
        place += WORD_BITS;
    }
}

void arrow_numbers(const ArrowCells *cells, double *out)
{
    const ArrowType *type = cells->type;
    if (convert_quickly(cells, out)) {
        clear_nulls(cells, out);
    } else if (holds_moments(type) && !type->indices.size) {
        for (size_t row = 0; row < cells->count; row++)
            out[row] = days_of(type, wall_time(cells, cells->first + row));
        clear_nulls(cells, out);
    } else {
        for (size_t row = 0; row < cells->count; row++) {
            size_t place = arrow_place(cells, row);
            out[row] = place == NULL_CELL ? NAN
                       : holds_moments(type)
                           ? arrow_moment(cells, place).number
                           : number_at(type, arrow_values(cells)->buffers[1], place);
        }
    }
}

static char *put_moment(char *out, const ArrowCells *cells, size_t place)
{
    const ArrowType *type = cells->type;
    WallTime time = wall_time(cells, place);
    double days = time.seconds / SECONDS_IN_DAY;
    if (days < FIRST_DAY || days >= LAST_DAY + 1)
        return format_number(out, days, DBL_DIG);
    out = format_date(out, days, type->counts != COUNTS_TIME, type->counts != COUNTS_DATE);
    if (time.ticks && type->counts != COUNTS_DATE) {
        char *point = out;
        out = put_whole(point, (uint64_t)(type->ticks + time.ticks), 1);
        *point = '.'; /* in place of the 1 that kept the zeros */
    }
    if (!type->zone)
        return out;
    *out++ = time.offset < 0 ? '-' : '+';
    out = put_whole(out, (uint64_t)abs(time.offset) / SECONDS_IN_HOUR, 2);
    *out++ = ':';
    return put_whole(out, (uint64_t)abs(time.offset) / 60 % 60, 2);
}

/* With the fewest digits that give it back, as a float if it is `narrow`. */
static char *put_number(char *out, double number, bool narrow)
{
    if (isnan(number))
        return out;
    if (fabs(number) < 1e15 && number == (double)(int64_t)number)
        return put_signed(out, (int64_t)number);
    for (int digits = FLT_DIG; narrow && digits <= FLT_DECIMAL_DIG; digits++) {
        char *end = format_number(out, number, digits);
        *end = '\0';
        CellValue value;
        if (parse_number(cell_text(out), DECIMAL_POINT, &value) && (float)value.number == number)
            return end;
    }
    return out + strlen(number_as_label(number, out));
}

/* Its length, and then either its bytes, or the first four, a buffer's number and an offset. */
static CellText viewed_text(const struct ArrowArray *array, size_t place)
{
    enum { VIEW_SIZE = 16, LONGEST_INLINE = 12, FIRST_DATA_BUFFER = 2 };
    const char *view = (const char *)array->buffers[1] + VIEW_SIZE * place;
    size_t length = unsigned_at(view, 4, 0);
    if (length <= LONGEST_INLINE)
        return (CellText){view + 4, length};
    const char *data = array->buffers[FIRST_DATA_BUFFER + unsigned_at(view, 4, 2)];
    return (CellText){data + unsigned_at(view, 4, 3), length};
}

CellText arrow_text(const ArrowCells *cells, size_t place, char *room)
{
    if (place == NULL_CELL)
        return cell_text("");
    const ArrowType *type = cells->type;
    const struct ArrowArray *array = arrow_values(cells);
    const void *bytes = array->buffers[1];
    size_t size = type->values.size;
    ArrowStorage storage = type->values.storage;
    if (storage == STORED_STRING) {
        size_t begin = unsigned_at(bytes, size, place), end = unsigned_at(bytes, size, place + 1);
        return begin == end ? cell_text("")
                            : (CellText){(const char *)array->buffers[2] + begin, end - begin};
    }
    if (storage == STORED_VIEW)
        return viewed_text(array, place);
    if (storage == STORED_BIT)
        return cell_text(bit_at(bytes, place) ? "true" : "false");
    char *end;
    if (holds_moments(type))
        end = put_moment(room, cells, place);
    else if (storage == STORED_FLOAT || type->ticks)
        end = put_number(room, number_at(type, bytes, place), size < sizeof(double));
    else if (storage == STORED_DECIMAL)
        end = put_decimal(room, unscaled_at(bytes, size, place), type->scale);
    else if (storage == STORED_UNSIGNED)
        end = put_whole(room, unsigned_at(bytes, size, place), 1);
    else
        end = put_signed(room, signed_at(bytes, size, place));
    return cell_text_between(room, end);
}
