/* The boundary table: a case on each side of every comparison that can decide an outcome. */
#ifndef ANALYZE_BOUNDARIES_BOUNDARIES_H
#define ANALYZE_BOUNDARIES_BOUNDARIES_H

#include "platform/progress.h"
#include "scenario/case_file.h"
#include "search/space.h"

/* What a row is about: ROOT for a rule or the model as a whole. */
typedef struct {
    int node, rival; /* the rival is -1 unless the two compete there */
} Topic;

typedef struct {
    Case snapshot; /* named in words, and expecting what it decides */
    Topic topic;
    bool has_moved; /* the earlier row of its name is no longer on that side */
    int boundary;   /* the rows of one boundary share this number, and follow one another */
    /* What code with no tolerance chooses instead, or NULL where it agrees. */
    const char *in_float, *in_double;
    int state, event;    /* of a cell of a state table; otherwise -1 */
    const char *outcome; /* where such a cell leads, or NULL if its state carries on */
} BoundaryRow;

/* Something that the table has no row for: proved to be out of reach, or else just not found. */
typedef struct {
    const char *name, *why;
    bool is_proved;
    Topic topic;
} Unreached;

typedef struct {
    Case usual; /* the world that every row departs from as little as it can */
    BoundaryRow *rows;
    int row_count;
    Unreached *unreached;
    int unreached_count;
    Sentences bounds;      /* what limits the proofs among those, if there are any */
    const char *shortfall; /* a sentence on what the searches left open, or NULL */
} Boundaries;

/* For the model and the params of `base`. Each of the `earlier` rows that still shows what its name
 * says is a row again. `progress` may be NULL. */
Boundaries boundaries_find(const Case *base, Cases earlier, const Progress *progress, Arena *arena);

/* selection.c. The rows and unreached lines that are about just this node. */
Boundaries boundaries_of_node(const Boundaries *all, int node, Arena *arena);
/* Those that are about an action or what is inside a group of this name; or else those that cross
 * an input or a field of this name, or have the text in their own. */
Boundaries boundaries_matching(const Boundaries *all, const char *text, Arena *arena);

/* tolerance.c */
void boundaries_mark_rows(Boundaries *table, const Space *space, Arena *arena);

#endif
