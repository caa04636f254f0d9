/* A copy of part of a graph, in which some values stand in for others. */
#ifndef SEARCH_SUBSTITUTION_H
#define SEARCH_SUBSTITUTION_H

#include "program/graph.h"

typedef struct {
    Value old, fresh; /* `old` is 0 in an empty entry */
} LateCopy;

/* Values are copied only as they are needed. Below `dense`, one pass upwards first finds those that
 * need no copy. Later ones are left out of that, so that what other questions have added to the
 * graph costs nothing. */
typedef struct {
    Graph *graph;
    Arena *arena;
    Value *copies; /* for each value below `dense` */
    Value done, dense;
    LateCopy *late; /* a hash table, at most half full */
    int late_count, late_capacity;
    /* To copy from another graph, set these. `known` gives a value's copy, or a negative number for
     * one that is to be made from its operands' copies. */
    const Graph *source;
    Value (*known)(const void *context, Value value);
    const void *context;
} Substitution;

Substitution substitution_make_sparse(Graph *graph, Value dense, Arena *arena);

static inline Substitution substitution_make(Graph *graph, Arena *arena) {
    return substitution_make_sparse(graph, graph->count, arena);
}

/* Before any copy is asked for. A constant cannot be replaced. */
void substitution_replace(Substitution *substitution, Value old, Value fresh);

Value substitution_copy(Substitution *substitution, Value value);

#endif
