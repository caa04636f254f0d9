/* Switches and flips, counted the same way in timelines, simulations and logs. */
#ifndef SCENARIO_SWITCHES_H
#define SCENARIO_SWITCHES_H

#include "runtime/runtime.h"
#include "scenario/choice.h"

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

/* Both borrow the target. */
Choice state_choice(const npcwhy_state *state, int machine);
Choice world_choice(const npcwhy_world *world, int machine);

#endif
