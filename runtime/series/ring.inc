/* The latest steps of some channels, each step's values side by side. */
typedef struct {
    Real *values;
    int32_t *newest; /* where the place of the latest step is kept */
    int32_t channels;
    int32_t size;  /* in steps */
    int32_t known; /* steps since the series began, the latest included */
} Ring;

/* Moves on by `steps`.  The last of them gets the values, and any before it are gaps. */
static void ring_record(const Ring *ring, int32_t steps, const Real *values)
{
    const int32_t moves = (steps < ring->size) ? steps : ring->size;
    int32_t at = *ring->newest;
    for (int32_t move = 1; move <= moves; move++) {
        at = ((at + 1) < ring->size) ? (at + 1) : 0;
        for (int32_t channel = 0; channel < ring->channels; channel++) {
            ring->values[(at * ring->channels) + channel] =
                (move < moves) ? NO_VALUE : values[channel];
        }
    }
    *ring->newest = at;
}
