/* Which edits make two versions of a model treat one snapshot differently. */
#ifndef SCENARIO_BLAME_H
#define SCENARIO_BLAME_H

#include "scenario/fork.h"

typedef struct Tracer Tracer;

/* It borrows the worlds, which are one of each model. */
Tracer *tracer_create(npcwhy_world *const worlds[2], const Revisions *edits, Arena *arena);

/* Forgets the last snapshot, and decides this one in both worlds. It follows any difference in how
 * the current action has ended. False if a model refuses its case. */
bool tracer_start(Tracer *tracer, const Case cases[2]);
void tracer_follow_fork(Tracer *tracer, const Fork *fork);
/* For a variable of the new model, whose next value is not the old one's. */
void tracer_follow_state(Tracer *tracer, const StateVariable *variable);

/* The numbers of the edits on all those trails, in order. */
int *tracer_blamed(const Tracer *tracer, int *count, Arena *arena);

#endif
