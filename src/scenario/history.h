/* What a run of decisions did over time, in memory that does not grow with the run's length.
 * Timelines, simulations and logs all count switches and flips as it is done here. */
#ifndef SCENARIO_HISTORY_H
#define SCENARIO_HISTORY_H

#include "base/random.h"
#include "scenario/case.h"

/* The clocks of runs and logs count whole microseconds. */
typedef int64_t Microseconds;

enum { SECOND = 1000000, FLIP_WINDOW = SECOND };

static inline Microseconds to_microseconds(double seconds) {
    return llrint(seconds * SECOND);
}

static inline double to_seconds(Microseconds time) {
    return (double)time / SECOND;
}

static inline NumberText seconds_text(Microseconds time) {
    return number_shortest(to_seconds(time));
}

static inline double per_minute(int64_t count, Microseconds length) {
    return length > 0 ? (double)count * 60 / to_seconds(length) : 0;
}

/* A switch is any change of action or target, except the first start. A flip is a switch that
 * undoes the one before it, at most a second later. */
typedef enum { SWITCH_NONE, SWITCH_PLAIN, SWITCH_FLIP } SwitchKind;

typedef struct {
    int action; /* or -1 */
    TargetId target;
} StoredChoice;

/* Of one machine. All zeros has seen nothing. */
typedef struct {
    StoredChoice now, before;
    Microseconds switched_at;
    bool started, switched;
} SwitchWatch;

SwitchKind switch_watch_see(SwitchWatch *watch, Choice choice, Microseconds time);

/* It borrows the target. */
static inline Choice stored_choice(const StoredChoice *stored) {
    return (Choice){stored->action, stored->target.text[0] ? stored->target.text : NULL};
}

/* One number for more decisions than a golden can show, which changes if any of them does.
 * Goldens store it, so the way it is worked out must never change. */
typedef uint64_t Fingerprint;

static inline Fingerprint fingerprint_number(Fingerprint before, uint64_t number) {
    const uint64_t mixed = random_next(&(Random){before});
    return random_next(&(Random){mixed + number});
}

static inline Fingerprint fingerprint_text(Fingerprint before, const char *text) {
    for (; *text; text++) {
        before = fingerprint_number(before, (unsigned char)*text);
    }
    return fingerprint_number(before, 0);
}

enum { HISTORY_COLUMNS = 720, MOST_SIGNALS = 8, MOST_SWITCHES_KEPT = 12 };

/* Of one action. The node at the top of a machine stands for doing nothing. */
typedef struct {
    Microseconds ran, eligible;
    int64_t starts;
    Microseconds *columns; /* how long it ran in each equal part of the run; NULL if in none */
} Lane;

typedef struct {
    double low, high; /* low > high until a value is seen */
} Spread;

/* One number, as the decisions read it. */
typedef struct {
    const char *name;
    const Input *type; /* NULL for a cell */
    bool is_truth;
    const double *source;
    double first, last;
    Spread whole, columns[HISTORY_COLUMNS];
} Signal;

typedef struct {
    Microseconds time;
    Choice from, to;
    npcwhy_reason reason;
} SwitchNote;

/* Stays on an action that only a margin, a hold, a commitment or a bonus keeps. */
typedef struct {
    Microseconds longest, total;
} Delay;

typedef struct {
    const npcwhy_model *model;
    Arena *arena;
    Microseconds start, length;
    bool padded; /* the length takes in time after the run, so shares of it mean nothing */
    int64_t decisions, switches, flips;
    Delay delay;
    Lane *lanes; /* for each node */
    Signal *signals;
    int signal_count;
    SwitchNote first_switches[MOST_SWITCHES_KEPT];
    SwitchNote first_flip;
    Fingerprint fingerprint; /* of every start, switch, restart and stop */
    const Hazard *hazard;    /* the first that happened, or NULL */
    int hazard_node;
    Microseconds hazard_time;

    SwitchWatch *watches; /* for each machine */
    Microseconds delay_so_far, column_end;
    int column;
} History;

History history_make(const Case *subject, Microseconds start, Microseconds length, Arena *arena);
/* Both do nothing past MOST_SIGNALS. `source` is read at each decision. */
void history_follow(History *history, const char *name, const Input *type, const double *source);
void history_follow_cells(History *history, const npcwhy_world *world);

/* Works out only what a history reads of the record, and how each node has ended. */
Schedule history_schedule(const npcwhy_model *model, Arena *arena);

/* Decides by that schedule or by `explain`, and notes that the decision stands from `now` for
 * `span`. The state is not changed. */
void history_decide(History *history, npcwhy_world *world, const Schedule *schedule,
                    const npcwhy_state *state, Microseconds now, Microseconds span);

/* From 0 to 1: how much of `count` columns a lane ran for. */
double history_share(const History *history, int node, int first_column, int count);
/* An action that could have been chosen and never was. A fallback is not one. */
bool history_is_starved(const History *history, int node);
/* True for what ran, and for what was starved. */
bool history_has_lane(const History *history, int node);
/* `action` may be -1. It gives -1 for a machine that is a single action and is not running it. */
int lane_of_action(const npcwhy_model *model, int machine, int action);
const char *lane_name(const Model *model, int node, Arena *arena);

static inline const char *history_lane_name(const History *history, int node) {
    return lane_name(&history->model->model, node, history->arena);
}

#endif
