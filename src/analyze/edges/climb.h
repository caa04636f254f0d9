/* Finds a world in which the nodes of an edge beat their rivals at every level, by following their
 * scores uphill. A general search sees only that a comparison is false, and among hundreds of
 * rivals it undoes one win for each that it makes. This proves nothing when it fails. */
#ifndef ANALYZE_EDGES_CLIMB_H
#define ANALYZE_EDGES_CLIMB_H

#include "analyze/edges/edge.h"

typedef struct {
    double *point; /* where the nodes win, or NULL */
    bool meets_goal;
} Climb;

/* It moves only inputs, starting from those of `earlier` unless that is NULL. The state is the
 * usual one, as far as the space's ranges allow. */
Climb climb_to_edge(const Space *space, const Edge *edge, Value goal, const double *earlier,
                    Arena *arena);

#endif
