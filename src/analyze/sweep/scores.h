/* The scores that a sweep follows: one for each scored node, or for each of a few targets. */
#ifndef ANALYZE_SWEEP_SCORES_H
#define ANALYZE_SWEEP_SCORES_H

#include "analyze/sweep/passes.h"

typedef struct {
    const char *name;
    int node;
    int row; /* of the case's list; or -1, which with targets is the best of them */
} ScoreTrack;

typedef struct {
    ScoreTrack *items;
    int count;
} ScoreTracks;

ScoreTracks score_tracks(const Passes *passes, Arena *arena);

/* The final score in the trial's last decision, or NaN where it is no candidate. */
double score_track_read(const ScoreTrack *track, Trial *trial);

#endif
