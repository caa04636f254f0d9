/* Tries each edit of a model against some snapshots. One of them catches an edit if the edited
 * model decides differently there, or leaves a different state behind. */
#ifndef ANALYZE_EDGES_MUTATE_H
#define ANALYZE_EDGES_MUTATE_H

#include "analyze/edges/edit.h"
#include "analyze/edges/scout.h"
#include "scenario/progress.h"

typedef struct Observation Observation;

/* The snapshots, each with what the model makes of it. */
typedef struct {
    const npcwhy_model *model;
    npcwhy_world *world;
    Arena *arena;
    Observation *observations;
    int count;
    int last_catch; /* neighbouring edits tend to fall to the same snapshots */
} Jury;

Jury jury_make(const npcwhy_model *model, Arena *arena);
/* It keeps a copy. */
void jury_add(Jury *jury, const Case *snapshot);
void jury_release(Jury *jury);

typedef enum {
    EDIT_CAUGHT,
    EDIT_EQUIVALENT,
    EDIT_MISSED,
    EDIT_UNDECIDED,
    EDIT_FATE_COUNT
} EditFate;

typedef struct {
    const Edit *edit;
    EditFate fate;
    Case witness;    /* EDIT_MISSED: named, with `expect`, and seen to catch it */
    const char *why; /* EDIT_UNDECIDED */
} EditResult;

/* A witness has the params of the scout's base or, if that has no profile, of any profile. */
EditResult edit_judge(const Edits *edits, const Edit *edit, Jury *jury, const Scout *scout,
                      Arena *arena);

typedef struct {
    const npcwhy_model *model;
    EditResult *results;
    int count;
    int totals[EDIT_FATE_COUNT];
} Mutation;

Mutation mutate(Jury *jury, const Progress *progress, Arena *arena);

#endif
