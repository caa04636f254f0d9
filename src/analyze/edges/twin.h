/* A copy of a space's decision in which one value is replaced. It runs no planner of its own. */
#ifndef ANALYZE_EDGES_TWIN_H
#define ANALYZE_EDGES_TWIN_H

#include "analyze/search/space.h"

typedef struct {
    const Space *space;
    Value *values; /* the copy of each value that it reaches */
} Twin;

/* It reaches each machine's outcome, and `wanted`. A constant cannot be replaced. */
Twin twin_make(const Space *space, Value old, Value fresh, const Value wanted[2], Arena *arena);

Value twin_changes(const Twin *twin, Value value);
/* Whether some machine's action, target or change differs. */
Value twin_changes_outcome(const Twin *twin);

#endif
