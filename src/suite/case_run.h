/* One run of one case, and the checking of its expectations. */
#ifndef SUITE_CASE_RUN_H
#define SUITE_CASE_RUN_H

#include "platform/progress.h"
#include "scenario/expect.h"
#include "scenario/history.h"
#include "scenario/run.h"
#include "scenario/simulation.h"

typedef struct {
    const Case *subject;
    npcwhy_world *world;      /* of the case's model */
    Arena *arena;             /* for this case alone */
    Failures *failures;       /* takes each unmet expectation */
    Diagnostics *diagnostics; /* takes errors in `sweep`, `steps` or `simulate` */
    const Progress *progress; /* or NULL */
    bool has_bad_number;      /* set if a NaN, or a score that is not finite, appears */
    Fingerprint fingerprint;  /* set where the output may not show every decision; or 0 */
    size_t decision_length;   /* set as in WrittenSection */
    const bool *unfolded;     /* as in Narration */
    const char *fault;        /* set if a simulation shows one: a few words, in `arena` */
} CaseRun;

/* The explanation lasts for the call, during which the world still holds its decision. */
typedef void SeeStep(void *context, const TimelineWalk *walk, const Explanation *explanation);

/* Plays the steps and checks each; the case's own `expect` is about the last. `see` may be NULL. */
void case_run_steps(CaseRun *run, const Timeline *timeline, SeeStep *see, void *context);

/* A simulation that has been run with all its seeds. */
typedef struct {
    SimulationResult result; /* of one seed */
    Symptoms symptoms;       /* of that */
    Ensemble ensemble;       /* with one seed, it has no count */
} Simulated;

/* Runs it and checks it. The seed whose result it keeps is the first that fails, or else the first
 * with a fault, or else the first of all; and always that for a golden. */
Simulated case_run_simulation(CaseRun *run, const Simulation *simulation, bool is_for_golden);

#endif
