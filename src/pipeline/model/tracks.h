/* What must be recorded at each step of a series for some taps.  Taps of one signal share a track.
 */
#ifndef NETC_MODEL_TRACKS_H
#define NETC_MODEL_TRACKS_H

#include "pipeline/model/row_graph.h"

typedef struct {
    Line line; /* its first `stage_count` stages give the signal */
    size_t stage_count;
    bool is_plain; /* they give its columns as they are */
    Recall first;  /* of its taps, which all have one rate and one arithmetic */
    int channels;
    int first_channel; /* among those of all tracks */
    int length;        /* the most steps that a tap reads */
} Track;

typedef struct {
    LIST(Track) list; /* each after those that its own stages tap */
    size_t *of_tap;
    int width, length; /* all their channels, and the longest */
} Tracks;

Tracks tracks_of(Arena *arena, const Taps *taps);

/* Give an empty graph the track's signal as its output, and finish it.  False after an error.
 * Needs: for a track in integers, a graph of all the model's inputs. */
bool track_lower(RowGraph *rows, const Track *track);

#endif
