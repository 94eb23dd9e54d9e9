/* An exponential mean after one more step.  It starts at the first value, and a gap leaves it. */
static Real smoothed(Real mean, Real value, Real rate)
{
    const Real moved = (isnan(mean) != 0) ? value : (mean + (rate * (value - mean)));
    return (isnan(value) != 0) ? mean : moved;
}
