/* The single decisions that a case holds. */
#ifndef ANALYZE_EDGES_SNAPSHOTS_H
#define ANALYZE_EDGES_SNAPSHOTS_H

#include "scenario/case.h"

/* The snapshot lasts only for the call. */
typedef void SeeSnapshot(void *context, const Case *snapshot);

/* A snapshot is its own; a timeline has one for each step. False for a sweep or a simulation,
 * which give none, and after reporting bad steps. */
bool case_each_snapshot(const Case *subject, npcwhy_world *world, SeeSnapshot *see, void *context,
                        Diagnostics *diagnostics);

#endif
