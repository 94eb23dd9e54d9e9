/* The latest values of one channel, in a ring. */
typedef struct {
    const Real *values;
    int32_t stride; /* from one step's value to the next */
    int32_t size;   /* of the ring, in steps */
    int32_t newest;
    int32_t known; /* how many steps may be read, the newest included */
} Past;

/* The value so many steps ago. */
static Real past_at(const Past *past, int32_t lag)
{
    const int32_t at = past->newest - lag;
    return (lag < past->known) ? past->values[((at < 0) ? (at + past->size) : at) * past->stride]
                               : NO_VALUE;
}
