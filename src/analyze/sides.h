/* The sides of edges: which ones some world can reach, and which ones given snapshots do reach. */
#ifndef ANALYZE_SIDES_H
#define ANALYZE_SIDES_H

#include "analyze/witness.h"
#include "search/batch.h"

/* When searches disagree about a side, the earlier of their verdicts stands, SIDE_ABSENT aside. */
typedef enum {
    SIDE_ABSENT, /* the edge has no such side */
    SIDE_FOUND,
    SIDE_NOT_FOUND,
    /* These two are proved, for every profile unless the generator's case names one. */
    SIDE_OVERRULED,  /* the comparison never decides there */
    SIDE_IMPOSSIBLE, /* it never comes out so */
} SideVerdict;

typedef struct {
    SideVerdict verdict;
    bool close;          /* one step from the point of another side */
    bool has_moved;      /* the comparison no longer comes out so where its precedent lies */
    const Space *space;  /* the generator's, that the point is of */
    const double *point; /* NULL unless it was found */
    const char *why;     /* why there is no point; NULL for a side that is absent */
} SideFinding;

static inline bool side_is_ruled_out(const SideFinding *finding) {
    return finding->verdict >= SIDE_OVERRULED;
}

typedef SideFinding Sides[SIDE_COUNT];

/* For each side, a snapshot that lay there before the model was edited, or NULL. */
typedef const Case *Precedents[SIDE_COUNT];

/* Finds a world on each side of each edge, a step apart where it can. `wanted`, unless it is NULL,
 * says which edges to search; the sides of the others are absent. `precedents`, unless it is NULL,
 * has an item for each edge: one that still lies on its side is taken, and else one like it. */
Sides *sides_find(const WitnessGenerator *generator, Edges edges, const bool *wanted,
                  const Precedents *precedents, Arena *arena);

/* Whether all sides but one, at most, are ruled out, so that there is nothing to cross. */
bool sides_show_no_boundary(const Edge *edge, const SideFinding findings[SIDE_COUNT]);

/* Notes each side of each edge that the snapshots shown to it reach. */
typedef struct {
    Case base;
    Edges edges;
    bool (*reached)[SIDE_COUNT]; /* for each edge, as of the last tracker_settle */
    int longest_list;
    int skipped;  /* snapshots with a longer one */
    Space *space; /* made on first use, and again for a longer list */
    Batch *batch; /* of every side, in that space */
    int waiting;  /* snapshots in its lanes */
    Arena space_arena, scratch;
} Tracker;

/* Over those of the model's edges that `wanted` accepts. */
Tracker tracker_make(const npcwhy_model *model, bool (*wanted)(const Edge *edge), Arena *arena);
Tracker tracker_make_for(const npcwhy_model *model, Edges edges, Arena *arena);
void tracker_see(Tracker *tracker, const Case *snapshot);
void tracker_settle(Tracker *tracker);
void tracker_release(Tracker *tracker);

#endif
