/* The single decisions that a case holds. */
#ifndef ANALYZE_EDGES_SNAPSHOTS_H
#define ANALYZE_EDGES_SNAPSHOTS_H

#include "scenario/case.h"

/* The snapshot lasts only for the call. */
typedef void SeeSnapshot(void *context, const Case *snapshot);

/* A snapshot is its own; a timeline has one for each step, and a simulation for each of its first
 * ticks. False for a sweep, which gives none. */
bool case_each_snapshot(const Case *subject, npcwhy_world *world, SeeSnapshot *see, void *context,
                        Diagnostics *diagnostics);

#endif
