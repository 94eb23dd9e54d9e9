#include "tools/report/progress.h"

#include <math.h>

const char *progress_line(Arena *arena, const Progress *progress, int epochs, double seconds)
{
    static const char done[] = "====================";
    Text line = {.arena = arena};
    int cells = sizeof done - 1;
    text_addf(&line, "[%-*.*s] ", cells, (int)(progress->share_done * cells), done);
    if (progress->epoch > 0)
        text_addf(&line, "epoch %d/%d", progress->epoch, epochs);
    else
        text_addf(&line, "%.0f%%", floor(100 * progress->share_done));
    if (!isnan(progress->latest.train))
        text_addf(&line, "  loss %.4g", progress->latest.train);
    if (!isnan(progress->latest.validation))
        text_addf(&line, " (val %.4g)", progress->latest.validation);
    if (progress->share_done > 0) {
        double left = ceil(seconds * (1 / progress->share_done - 1));
        text_addf(&line, "  %.0f:%02.0f left", floor(left / 60), fmod(left, 60));
    }
    return text_string(&line);
}
