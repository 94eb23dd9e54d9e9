/* The value so many steps ago. */
static Real past_at(const Past *past, int32_t lag)
{
    const int32_t at = past->newest - lag;
    return (lag < past->known) ? past->values[((at < 0) ? (at + past->size) : at) * past->stride]
                               : NO_VALUE;
}
