/* A case's `simulate`: a closed loop of decisions and a simple world that answers to them. It is
 * read (simulation_read.c), run (simulation.c), looked over (symptoms.c), and run for each of its
 * seeds (seeds.c). */
#ifndef SCENARIO_SIMULATION_H
#define SCENARIO_SIMULATION_H

#include "platform/progress.h"
#include "scenario/conduct.h"
#include "scenario/expect.h"
#include "scenario/formulas.h"

enum {
    SIMULATE_KEY_SECONDS,
    SIMULATE_KEY_TICK,
    SIMULATE_KEY_DRIFT,
    SIMULATE_KEY_DURING,
    SIMULATE_KEY_DURATION,
    SIMULATE_KEY_NOISE,
    SIMULATE_KEY_SEED,
    SIMULATE_KEY_WHEN_DONE,
    SIMULATE_KEY_FAILS,
    SIMULATE_KEY_SEEDS,
    SIMULATE_KEY_COUNT,
};

extern const char *const simulate_keys[SIMULATE_KEY_COUNT];

typedef struct {
    double constant;
    int formula; /* in place of that, or -1 */
} Quantity;

/* An input, or a target's field, that the simulation moves, sets, blurs or watches. */
typedef struct {
    const char *name;
    Variable variable;
    Quantity drift; /* per second */
    double noise;   /* amplitude */
    bool is_shown;  /* among the readings */
} Mover;

enum { ANY_LIST = -2 };

/* What an action does to one variable: a rate while it runs, or a new value once it is done. */
typedef struct {
    Pattern action;
    int list; /* only an action whose targets are of this list has it; -1 is none, or ANY_LIST */
    int mover;
    const int
        *movers; /* in place of that, for `target.FIELD`: one for each row of the list; or NULL */
    Quantity amount;
} Influence;

typedef struct {
    Influence *items;
    int count;
} Influences;

typedef struct {
    Pattern action;
    Microseconds after;
} Mishap;

/* An entry of `within`. */
typedef struct {
    int mover;
    Spread allowed;
} Confine;

enum { ENDLESS = -1 };

typedef struct {
    const Case *subject;
    Microseconds length, tick;
    int64_t seed;
    int seed_count; /* from `seed` on */
    Mover *movers;
    Names mover_names;
    Influences rates, results;
    Microseconds *durations; /* for each node; or ENDLESS */
    Mishap *mishaps;
    Confine *confines;
    int mishap_count, confine_count;
    Formulas formulas;
    Schedule schedule; /* from history_schedule */
} Simulation;

/* False after reporting. It borrows `subject`, which must have `simulate`. */
bool simulation_read(Simulation *simulation, const Case *subject, Arena *arena,
                     Diagnostics *diagnostics);

/* Ticks come at 0, and then for as long as there is time left. */
static inline int64_t simulation_tick_count(const Simulation *simulation) {
    return (simulation->length + simulation->tick - 1) / simulation->tick;
}

/* Whether the action has a duration, or it or a group above it has a `doneWhen`. */
bool simulation_can_finish(const Simulation *simulation, int action);

/* Of an action with a duration. Any other can only be finished, by a `doneWhen`. */
typedef struct {
    int64_t finished, interrupted;
    int64_t failed; /* by `fails`, with a duration or without */
    Microseconds lost;
} Work;

/* What happened to one entry of a list in `expect`. */
typedef struct {
    Microseconds first; /* when it first ran or, in `finishes`, was first done; or -1 */
    Microseconds ran;
    Microseconds since; /* that it has been running, or -1 */
} Sighting;

/* Where a mover ended. */
typedef struct {
    double value;
    Microseconds
        pinned_from; /* since when it has been at an end of its range, and pushed on; or -1 */
    Microseconds earlier_spell; /* the longest that it had been there before, and come back */
    bool is_pushed_by_fallback; /* and by nothing else */
} Fate;

/* The first time that a true value was outside what `within` allows. */
typedef struct {
    Microseconds time; /* or -1 */
    double value;
} Breach;

typedef struct {
    const Simulation *simulation;
    int64_t seed;
    History history;
    Work *work; /* for each node */
    Microseconds lost;
    Case last; /* the snapshot of the last tick */
    Sighting *never, *visits, *finishes, *shares;
    Breach *breaches; /* for each confine */
    Fate *fates;      /* for each mover */
    Conduct conduct;
    Cycles cycles;
    /* The first formula that came to NaN or infinity, or NULL; and when. */
    const Json *bad_formula;
    Microseconds bad_formula_time;
} SimulationResult;

/* Sees the snapshot of each tick before it is decided. It may use the world as it likes. */
typedef struct {
    void (*see)(void *context, const Case *snapshot, Microseconds time);
    void *context;
} TickObserver;

/* With one seed. `observer` and `progress` may be NULL. */
SimulationResult simulation_run(const Simulation *simulation, int64_t seed, npcwhy_world *world,
                                const TickObserver *observer, const Progress *progress,
                                Arena *arena);

/* symptoms.c. Checks all of the case's `expect`. What that says of one decision is about the last
 * tick. */
void simulation_check(const SimulationResult *result, npcwhy_world *world, Failures *failures);

/* An input that is at an end of its range, and still pushed there, until the run ends. */
typedef struct {
    int mover;
    int *remedies; /* the nodes that would move it back */
    int remedy_count;
    bool is_need; /* so that this is a fault, and not a clock that has run down or a tank that is
                     full */
} Stuck;

/* What is worth saying of a run. */
typedef struct {
    Cycles cycles;
    const Attempts **never_done;
    Stuck *stuck;
    int never_done_count, stuck_count;
    const Cycle *dither; /* one whose actions only take turns too quickly to do anything; or NULL */
    bool has_fault;
} Symptoms;

Symptoms simulation_symptoms(const SimulationResult *result, Arena *arena);

/* An action that fails about as often as the cycle goes round, or -1. */
int cycle_failing_action(const SimulationResult *result, const Cycle *cycle);
/* Where `bad_formula` is set. */
const char *simulation_bad_formula_text(const SimulationResult *result, Arena *arena);

/* ---- seeds.c ---- */

/* One measure, over all the seeds. */
typedef struct {
    int64_t low, high;
    double sum;
} SeedTally;

typedef enum {
    TALLY_SWITCHES,
    TALLY_FLIPS,
    TALLY_DELAY,
    TALLY_TOTAL_DELAY,
    TALLY_LOST,
    TALLY_COUNT
} TallyKind;

/* The runs that have something in common. */
typedef struct {
    int count;
    int64_t first; /* the lowest of their seeds */
} SeedSet;

typedef struct {
    int count;
    SeedTally tallies[TALLY_COUNT];
    SeedTally *ran;          /* for each node, as its Lane has it */
    SeedSet failing, faulty; /* an expectation is unmet; the symptoms have a fault */
    Fingerprint fingerprint; /* with one seed, that of its history */
    bool has_bad_number;
} Ensemble;

/* Runs every seed, on every core. `progress` may be NULL. */
Ensemble simulation_run_seeds(const Simulation *simulation, const Progress *progress, Arena *arena);

static inline double ensemble_share(const Ensemble *ensemble, int node, Microseconds length) {
    return ensemble->ran[node].sum / ensemble->count / (double)length;
}

#endif
