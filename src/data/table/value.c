#include "data/table/value.h"

#include <math.h>

#include "data/table/time_units.h"

CellValue parse_value(CellText text, unsigned reading, const char *format)
{
    CellValue value;
    bool dashed =
        text.length > 7 && text.bytes[4] == '-' && text.bytes[7] == '-'; /* no number is */
    if ((format && parse_date_as(text, format, &value)) ||
        (!dashed && parse_number(text, reading, &value)) || parse_date(text, reading, &value))
        return value;
    double seconds;
    if (parse_duration(text, &seconds) > 1)
        return (CellValue){CELL_TIME, seconds / SECONDS_IN_DAY, .allowed = ANY_ORDER,
                           .is_duration = true};
    return (CellValue){.kind = CELL_WORD, .number = NAN};
}

bool parse_label_number(CellText text, double *number)
{
    enum { MOST_EXACT_LENGTH = 15 };
    CellValue value;
    if (!parse_number(text, DECIMAL_POINT, &value) || !value.plain_shape ||
        !(value.allowed & DECIMAL_POINT))
        return false;
    bool padded = text.length > 1 && text.bytes[0] == '0' && ascii_is_digit(text.bytes[1]);
    bool rounded = text.length > MOST_EXACT_LENGTH && fabs(value.number) >= 0x1p53;
    *number = value.number + 0.0; /* -0 is 0 */
    return !padded && !rounded;
}

bool parse_plain_label(CellText text, double *number)
{
    CellValue value;
    if (!parse_number(text, 0, &value) || !value.plain_shape || value.used == DECIMAL_COMMA)
        return false;
    *number = value.number + 0.0; /* -0 is 0 */
    return true;
}

const char *order_name(unsigned order)
{
    return order == DAY_FIRST     ? "day"
           : order == MONTH_FIRST ? "month"
           : order == YEAR_FIRST  ? "year"
                                  : NULL;
}
