/* An exponential mean after one more step, with a rate of 2^30 for 1.  It starts at the first
 * value, and a gap leaves it.  It never passes the value, and so stays within a ring's limit. */
static Real smoothed(Real mean, Real value, Real rate)
{
    Real moved = is_gap(mean) ? value : mean;
    if (!is_gap(mean) && !is_gap(value)) {
        const int32_t distance = (value > mean) ? (value - mean) : (mean - value);
        const uint64_t way = (((uint64_t)distance * (uint64_t)rate) + 0x20000000U) >> 30U;
        moved += (value > mean) ? (int32_t)way : -(int32_t)way;
    }
    return moved;
}
