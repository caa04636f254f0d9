/* Searches for worlds that are easy to read: round, close to one usual world, and with nothing
 * going on that the question does not need. */
#ifndef ANALYZE_EDGES_FINDER_H
#define ANALYZE_EDGES_FINDER_H

#include "analyze/edges/edge.h"
#include "analyze/search/search.h"

typedef struct Wins Wins;

typedef struct {
    const Case *base;
    int list_bound;
    double *usual; /* for each dimension of the model */
    int dimension_count;
    long budget; /* of one search */
    /* NULL except on a very large model, where a climb comes before each search: it is far quicker
     * there, though its numbers are less round. */
    Wins *wins;
    bool use_z3;  /* for a small model; on a large one it only adds its time limit */
    Space *space; /* lent by finder_space */
    Arena space_arena;
    int fresh_size; /* of its graph */
} Finder;

Finder finder_make(const Case *base, Arena *arena);
void finder_release(Finder *finder);

/* Call it when a search has given up. Later ones get less, so that a model with many such searches
 * still ends soon. */
void finder_cut_budget(Finder *finder);

/* A space whose graph has not grown much. It lasts until the next call. */
Space *finder_space(Finder *finder);
/* A space of the caller's own, with the params of `base`. */
Space *finder_create_space(const Finder *finder, const Case *base, Arena *arena);

/* `edge` says what must be going on, and may be NULL. */
SearchResult finder_find(const Finder *finder, Space *space, const Edge *edge, Value truth,
                         Value preferred, Arena *arena);

/* Why a search that found nothing did so. `if_none` is for a proof. */
const char *why_not_found(SearchResult result, const char *if_none);

/* Whether the model of `base` tells no list that is too long for the space from the longest that
 * fits. If it does, by a `count`, a search that finds nothing has proved nothing. */
bool finder_covers_counts(const Finder *finder, const Case *base);
extern const char why_lists_are_short[];

#endif
