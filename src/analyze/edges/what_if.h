/* A copy of a space's decision in which one value is replaced. It runs no planner of its own. */
#ifndef ANALYZE_EDGES_WHAT_IF_H
#define ANALYZE_EDGES_WHAT_IF_H

#include "analyze/search/space.h"

typedef struct {
    const Space *space;
    Value *values; /* the copy of each value that it reaches */
} WhatIf;

/* It reaches each machine's outcome, and `wanted`. A constant cannot be replaced. */
WhatIf what_if(const Space *space, Value old, Value fresh, const Value wanted[2], Arena *arena);

Value what_if_changes(const WhatIf *copy, Value value);
/* Whether some machine's action, target or change differs. */
Value what_if_changes_outcome(const WhatIf *copy);

#endif
