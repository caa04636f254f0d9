/* An edited model, compared with the original on snapshots. A snapshot catches an edit if the
 * edited model decides differently there, or leaves a different state behind. */
#ifndef ANALYZE_MUTATE_MUTANT_H
#define ANALYZE_MUTATE_MUTANT_H

#include "analyze/mutate/edit.h"
#include "scenario/case.h"

typedef struct {
    Case snapshot;
    npcwhy_decision *decisions; /* for each machine */
    npcwhy_state *next;
} Observation;

/* Decides again, after a change to the snapshot. */
void observation_decide(const Observation *seen, npcwhy_world *world);

/* The snapshots, each with what the original model makes of it. */
typedef struct {
    const npcwhy_model *model;
    npcwhy_world *world;
    Arena *arena;
    Observation *observations;
    int count;
    int last_catch; /* neighbouring edits tend to be caught by the same snapshots */
} Baseline;

Baseline baseline_make(const npcwhy_model *model, Arena *arena);
/* Both copy the snapshot. Only the first adds it to the baseline. */
void baseline_add(Baseline *baseline, const Case *snapshot);
Observation baseline_observe(const Baseline *baseline, const Case *snapshot, Arena *arena);
void baseline_release(Baseline *baseline);

/* The edited model, with room for one decision of it. */
typedef struct {
    const Edit *edit;
    npcwhy_model *model;
    npcwhy_world *world;
    Observation own;
} Mutant;

/* The edit stays in `edits` until the release, so only one mutant can exist at a time. */
Mutant mutant_create(const Edits *edits, const Edit *edit);
void mutant_release(Mutant *mutant);

/* The same case for the edited model. It lasts until the next call. */
Case mutant_restate(const Mutant *mutant, const Case *snapshot);
bool mutant_differs(const Observation *seen, const Mutant *mutant);
bool baseline_catches(Baseline *baseline, const Mutant *mutant);

/* Whether the case takes the edited param from the place that is edited. */
bool edit_reaches_params(const Edit *edit, const Case *snapshot);

#endif
