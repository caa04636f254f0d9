/* The worlds that the searches of one space share: the latest witnesses, which every proof is tried
 * against, and a world in which each node wins, which searches start from. */
#ifndef SEARCH_POOL_H
#define SEARCH_POOL_H

#include "search/batch.h"

/* What is to beat its rivals at every level: one node, or two that are also level with each
 * other. The second is a sibling of the first, or of a group above it. ROOT stands for no contest
 * at all. */
typedef struct {
    int first, second; /* the same, for one node */
    bool by_margin;    /* the first is running, and the second leads it by just the margin */
} Contest;

enum { POOL_SIZE = 16 };

typedef struct Climber Climber;

typedef struct {
    const double *point; /* NULL if none was found */
    bool is_known;
} Winner;

typedef struct {
    const double *point;
    int length; /* the space may have gained dimensions since */
} PooledPoint;

struct Pool {
    PooledPoint latest[POOL_SIZE]; /* a ring, in which each new point replaces the oldest */
    int64_t added;
    /* For each node, and shared between threads. NULL unless many of the model's scores vary by
     * degrees, since only there does climbing do better than the sampler and the solver. */
    Winner *winners;
    Climber *climber; /* made from `origin`, in `arena`, when it is first needed */
    Contest
        lost; /* the latest that a climb failed at, which the next search tends to ask for again */
    const Space *origin;
    Arena *arena;
};

/* For a space whose first decision has been lowered. */
Pool *pool_create(const Space *space, Arena *arena);

void pool_add(const Space *space, const double *point);
/* One of the latest points at which the truth holds, once it is moved into the ranges; or NULL. */
double *pool_find(const Space *space, Value truth, Arena *arena);

static inline bool pool_climbs(const Space *space, Contest contest) {
    return space->pool->winners && contest.first != ROOT;
}

/* climb.c. A point within the space's ranges at which the contest seems to be won, or NULL, which
 * proves nothing. Its inputs are round, and usual where they can be. Another `variant` tends to
 * give another point. The answer depends on the arguments alone, whatever has been asked before. */
double *pool_climb(const Space *space, Contest contest, int variant, Arena *arena);

/* After a climb: the climber's own batch, with the point in every lane. Its first result is whether
 * the node seems to win. */
Batch *pool_judge(const Space *space, int node, const double *point);

#endif
