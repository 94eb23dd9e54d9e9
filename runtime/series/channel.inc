/* One channel of a ring, of which at most `length` steps are read. */
static Past ring_past(const Ring *ring, int32_t channel, int32_t length)
{
    const int32_t known = (ring->known < length) ? ring->known : length;
    const Past past = {&ring->values[channel], ring->channels, ring->size, *ring->newest, known};
    return past;
}
