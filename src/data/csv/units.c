#include "data/csv/units.h"

#include "base/arena.h"

/* Lists in lower case, with a space after each item.  TS and RN are Campbell Scientific's units for
 * a time stamp and a record number. */
static const char prefixes[] = "p n u m c d h k g t nano micro milli centi hecto kilo mega ";
static const char units[] =
    "m g s a k c f v w j n l h t hz pa wh ah va var ev mol bar ohm sv gy lm lx db dba dbm cal eq b "
    "sec min hr yr mo wk deg degc degf degk rad rpm bpm ppm ppb ppt psi psu ntu atm torr mmhg inhg "
    "in ft yd mi lb lbf oz gal mph kph kmh kn kt cfs gpm hp btu ha cc pct lux au px usd eur gbp "
    "meter metre gram liter litre second minute hour day week month year volt amp ampere watt "
    "joule newton pascal hertz siemens tesla gauss degree celsius fahrenheit kelvin radian percent "
    "inch inche foot feet mile knot pound ton tonne byte dollar euro count unit unitless "
    "dimensionless fraction per north east utc yyyy yy dd hh ss ts rn ";

static bool take_item(CellText *word, const char *item)
{
    size_t length = 0;
    for (; item[length] != ' '; length++)
        if (length == word->length || ascii_lower(word->bytes[length]) != item[length])
            return false;
    *word = (CellText){word->bytes + length, word->length - length};
    return true;
}

static bool is_bare_unit(CellText word)
{
    for (const char *unit = units; *unit; unit = strchr(unit, ' ') + 1) {
        CellText rest = word;
        if (!take_item(&rest, unit))
            continue;
        if (word.length > rest.length + 1)
            cell_text_take(&rest, "s");
        if (rest.length == 0)
            return true;
    }
    return false;
}

static bool is_unit_word(CellText word)
{
    for (const char *prefix = prefixes; *prefix; prefix = strchr(prefix, ' ') + 1) {
        CellText rest = word;
        if (take_item(&rest, prefix) && is_bare_unit(rest))
            return true;
    }
    return is_bare_unit(word);
}

static bool take_symbol(CellText *text)
{
    static const char *const symbols[] = {"%",      "$",      "\u00b0", "\u00ba", "\u00b5",
                                          "\u03bc", "\u03a9", "\u2126", "\u2103", "\u2030",
                                          "\u20ac", "\u00a3", "\u00b2", "\u00b3", "\u00b7"};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (cell_text_take(text, symbols[i]))
            return true;
    return false;
}

bool is_unit(CellText cell)
{
    enum { LONGEST_UNIT = 32 };
    if (cell.length == 0 || cell.length > LONGEST_UNIT)
        return false;
    char first = cell.bytes[0], last = cell.bytes[cell.length - 1];
    if ((first == '[' && last == ']') || (first == '(' && last == ')'))
        return true;
    bool named = cell_text_take(&cell, "1/");
    while (cell.length) {
        size_t letters = 0;
        while (letters < cell.length && ascii_is_letter(cell.bytes[letters]))
            letters++;
        if (take_symbol(&cell)) {
            named = true;
            continue;
        }
        /* Digits may be powers, but `5 kg` is a value. */
        if (letters ? !is_unit_word((CellText){cell.bytes, letters})
                    : (*cell.bytes & 0x80) || (ascii_is_digit(*cell.bytes) && !named))
            return false;
        named |= letters > 0;
        size_t length = letters ? letters : 1;
        cell = (CellText){cell.bytes + length, cell.length - length};
    }
    return named;
}
