/* The value so many steps ago or, failing that, the nearest that is whole seasons before it, or
 * else after it. */
static Real past_filled(const Past *past, int32_t lag, int32_t season)
{
    Real value = NO_VALUE;
    for (int32_t at = lag; (at < past->known) && is_gap(value); at += season) {
        value = past_at(past, at);
    }
    for (int32_t at = lag - season; (at >= 0) && is_gap(value); at -= season) {
        value = past_at(past, at);
    }
    return value;
}
