/* The latest values of one channel, in a ring. */
typedef struct {
    const Real *values;
    int32_t stride; /* from one step's value to the next */
    int32_t size;   /* of the ring, in steps */
    int32_t newest;
    int32_t known; /* how many steps may be read, the newest included */
} Past;
