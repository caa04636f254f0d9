/* The boundary table: a case on each side of every comparison that can decide an outcome. */
#ifndef ANALYZE_BOUNDARIES_BOUNDARIES_H
#define ANALYZE_BOUNDARIES_BOUNDARIES_H

#include "platform/progress.h"
#include "search/space.h"

typedef struct {
    Case snapshot; /* named in words, and expecting what it decides */
    int boundary;  /* the rows of one boundary share this number, and follow one another */
    /* What code with no tolerance chooses instead, or NULL where it agrees. */
    const char *in_float, *in_double;
    int state, event;    /* of a cell of a state table; otherwise -1 */
    const char *outcome; /* where such a cell leads, or NULL if its state carries on */
} BoundaryRow;

/* Something that the table has no row for: proved to be out of reach, or else just not found. */
typedef struct {
    const char *name, *why;
    bool is_proved;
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

/* For the model and the params of `base`. `progress` may be NULL. */
Boundaries boundaries_find(const Case *base, const Progress *progress, Arena *arena);

/* tolerance.c */
void boundaries_mark_rows(Boundaries *table, const Space *space, Arena *arena);

#endif
