/* Where a series stands between answers.  All zeros before it begins. */
typedef struct {
    int32_t known; /* steps since it began, the latest included */
    int32_t wait;  /* steps to the next answer */
} Cadence;
#ifdef WITH_CLOCK

/* What it remembers of its time.  All zeros before it begins. */
typedef struct {
    Time time;       /* the latest */
    Time put_back;   /* when the clock last was */
    int32_t untimed; /* rows since the latest time */
    bool has_time;
} SeriesClock;
#endif
