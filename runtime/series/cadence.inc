/* Says on which steps of a series an answer is due. */
typedef struct {
    int32_t warmup;        /* the steps up to and including that of the first answer */
    int32_t hop;           /* from one answer to the next */
    int32_t longest_pause; /* after more skipped steps than this, the series starts afresh */
} CadenceRule;

#define CADENCE_MOST_KNOWN 1000000000

/* Moves on by `steps`.  An answer that falls on a skipped step is due on the next row. */
static bool cadence_advance(Cadence *cadence, const CadenceRule *rule, int32_t steps)
{
    bool is_due;
    if ((cadence->known == 0) || ((steps - 1) > rule->longest_pause)) {
        cadence->known = 1;
        cadence->wait = rule->warmup - 1;
    } else {
        cadence->known += (cadence->known < CADENCE_MOST_KNOWN) ? steps : 0;
        cadence->wait -= steps;
    }
    is_due = cadence->wait <= 0;
    if (is_due) {
        cadence->wait = rule->hop - (-cadence->wait % rule->hop);
    }
    return is_due;
}
