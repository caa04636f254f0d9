/* Searches for worlds that are easy to read: round, close to one usual world, and with nothing
 * going on that the question does not need. */
#ifndef ANALYZE_EDGES_SCOUT_H
#define ANALYZE_EDGES_SCOUT_H

#include "analyze/edges/edge.h"
#include "analyze/search/search.h"

typedef struct {
    const Case *base;
    int list_bound;
    double *usual; /* for each dimension of the model */
    int dimension_count;
    long budget;  /* of one search */
    bool use_z3;  /* for a small model; on a large one it only adds its time limit */
    Space *space; /* lent by scout_space */
    Arena space_arena;
    int fresh_size; /* of its graph */
} Scout;

Scout scout_make(const Case *base, Arena *arena);
void scout_release(Scout *scout);

/* Call it when a search has given up. Later ones get less, so that a model with many such searches
 * still ends soon. */
void scout_tire(Scout *scout);

/* A space whose graph has not grown much. It lasts until the next call. */
Space *scout_space(Scout *scout);
/* A space of the caller's own, with the params of `base`. */
Space *scout_create_space(const Scout *scout, const Case *base, Arena *arena);

/* `edge` says what must be going on, and may be NULL. */
SearchResult scout_find(const Scout *scout, Space *space, const Edge *edge, Value truth,
                        Value preferred, Arena *arena);

/* Why a search that found nothing did so. `if_none` is for a proof. */
const char *scout_excuse(SearchResult result, const char *if_none);

/* Whether the model of `base` tells no list that is too long for the space from the longest that
 * fits. If it does, by a `count`, a search that finds nothing has proved nothing. */
bool scout_covers_counts(const Scout *scout, const Case *base);
extern const char short_lists_excuse[];

/* One step for a number that has none of its own: about a tenth of its first digit. */
double step_beside(double number);
double step_beside_seconds(double seconds);

#endif
