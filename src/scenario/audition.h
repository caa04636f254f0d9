/* A case of any kind, read once and then run under many sets of params: to see whether it meets its
 * `expect`, and what it picks. Goldens play no part. */
#ifndef SCENARIO_AUDITION_H
#define SCENARIO_AUDITION_H

#include "scenario/run.h"
#include "scenario/simulation.h"

typedef struct {
    Case subject;
    const char *path;      /* of its file */
    Timeline timeline;     /* if it has steps */
    Simulation simulation; /* if it has `simulate` */
} Audition;

typedef struct {
    Audition *items;
    int count;
} Auditions;

/* It borrows what the case does. A `sweep` is left aside. False after reporting. */
bool auditions_add(Auditions *auditions, const Case *subject, const char *path, Arena *arena,
                   Diagnostics *diagnostics);

bool audition_expects(const Audition *audition);
/* The decisions of one run, with all its seeds. */
int64_t audition_decisions(const Audition *audition);

/* Adds to `failures` what `test` would, and needs no other memory than their arena. `shares` is
 * NULL, or has a number for each lane, to which the run adds 1 in all for each machine: by steps
 * for a timeline, and by time for a simulation. Threads may share an audition, but not a world. */
void audition_run(const Audition *audition, const double *params, npcwhy_world *world,
                  Failures *failures, double *shares);

/* Adds to the lane of a machine's action, which may be -1. */
static inline void shares_add(double *shares, const npcwhy_model *model, int machine, int action,
                              double amount) {
    const int lane = lane_of_action(model, machine, action);
    if (lane >= 0) {
        shares[lane] += amount;
    }
}

#endif
