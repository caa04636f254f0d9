/* Finds a world on each side of one edge, a step apart where it can. */
#ifndef ANALYZE_EDGES_SIDES_H
#define ANALYZE_EDGES_SIDES_H

#include "analyze/edges/finder.h"

typedef struct {
    const double *point; /* or NULL */
    bool close;          /* one step from the point of another side */
    /* Why there is no point. NULL for a side that the edge lacks, or that lies out of range. */
    const char *why;
} SideFinding;

void sides_find(Finder *finder, Space *space, const Edge *edge, SideFinding findings[SIDE_COUNT],
                Arena *arena);

#endif
