/* The search behind "choose": "plan". All its memory is set aside when it is created. */
#ifndef RUNTIME_PLANNER_H
#define RUNTIME_PLANNER_H

#include "runtime/runtime.h"

typedef struct {
    int node;
    double cost;
} PlanStep;

/* NULL when the arena fails. */
Planner *planner_create(const Model *model, const Stage *stage, Arena *arena);

/* Fills the stage's slots. It leaves the probed values as they are in the real world. */
void planner_run(Planner *planner, npcwhy_world *world, Routine loop);

/* Of the last run. */
int planner_length(const Planner *planner);
PlanStep planner_step(const Planner *planner, int index);

/* What the stage reads of one child, by StepPart. */
static inline const Value *plan_step_reads(const Stage *stage, int child_index) {
    return &stage->reads[1 + child_index * (STEP_FACTS + stage->fact_count)];
}

#endif
