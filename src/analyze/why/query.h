/* What the files that answer a `why` share. why.h says what the goal is. */
#ifndef ANALYZE_WHY_QUERY_H
#define ANALYZE_WHY_QUERY_H

#include "analyze/why/why.h"
#include "select/record.h"

typedef struct {
    Why *why;            /* the answer so far */
    const Case *subject; /* the trial's starting point: the case, or the case with another list */
    Trial *trial;
    Arena *arena;
    npcwhy_decision *original; /* the case's own decision, for each machine */
    bool assumes;              /* the case itself meets `assume`, so changes must too */
    Value truth;               /* query_holds, in the trial's space */
    const Progress *progress;
} WhyQuery;

/* ---- query.c: the goal ---- */

/* The trial must be the case as it stands, and have just decided. */
void query_set_goal(WhyQuery *query);
/* The truth that a decision in the trial's space makes this choice. Only a choice of nothing needs
 * the machine. */
Value query_lower_choice(const WhyQuery *query, const Record *record, Choice choice, int machine);
/* The truth that it meets the goal. */
Value query_lower_goal(const WhyQuery *query, const Record *record);
/* Decides, and says whether that meets the goal. It takes a WhyQuery, and serves as a callback. */
bool query_holds(void *query);
/* The machine that met the goal in the trial's last decision, or -1. */
int query_goal_machine(const WhyQuery *query);
/* Whether the trial's last decision keeps to `assume`, if it has to. */
bool query_is_allowed(const WhyQuery *query);
/* Whether the model says what follows if this action fails: with a `try`, `optional`, `retry` or a
 * cooldown after failure, on it or above it. */
bool failure_is_foreseen(const Model *model, int action);

/* ---- query.c: changing the trial ---- */

void query_make_moves(WhyQuery *query, const Move *moves, int count);
/* Gives those inputs the case's own values again. */
void query_undo_moves(WhyQuery *query, const Move *moves, int count);
/* Puts back the case's state, event and intent. */
void query_restore_state(WhyQuery *query);
const Axis *query_axis(const WhyQuery *query, Variable variable);
/* Fixes the trial's space at a point, but for the inputs and the fields. */
void query_free_inputs(const WhyQuery *query, const double *point);
/* The inputs and fields in which two points of the trial's space differ. */
Move *query_moves_between(const WhyQuery *query, const double *start, const double *point,
                          int *count);
/* The moves as shares of their inputs' ranges, added up. A new word counts as 1. */
double moves_distance(const Move *moves, int count);
/* Shortens a move to the first value at which the search's condition holds, if that is a round
 * number. False if the condition holds without the move. */
bool move_tighten(Move *move, SwitchSearch *search);
/* The shortest wait after which a condition holds, or 0 if it finds none. It doubles the wait and
 * then bisects, so it may pass over a short spell. */
double shortest_wait(bool (*holds)(void *context, double seconds), void *context);

static inline void name_list_add(NameList *list, const char *name, Arena *arena) {
    *TOOL_PUSH(arena, list->names, list->count) = name;
}

/* False if it was not there. */
bool name_list_remove(NameList *list, const char *name);

/* The events `done` and `failed` stand for the end of an action, which is tried as an Ending. */
static inline bool event_is_ending(const char *name) {
    return name_is(name, "done") || name_is(name, "failed");
}

/* ---- The next decision: blockers.c and counterfactuals.c ---- */

void find_blockers(WhyQuery *query);
/* Fills `wait`, `events`, `finishes` and `failures`. */
void find_ways_with_same_inputs(WhyQuery *query);
void find_single_changes(WhyQuery *query);
/* Lists as slow each input that can take the place of all that the route moves. */
void find_other_starts(WhyQuery *query, const Route *route);
/* Changes of several inputs, none of which is enough alone. True if proved that there is none. */
bool find_combinations(WhyQuery *query);

/* ---- Later decisions: route.c and never.c ---- */

/* What a route may use, besides time. */
typedef enum {
    MEANS_EVENTS, /* events, and actions that are done */
    MEANS_INPUTS, /* changes of inputs */
    MEANS_BOTH,
    MEANS_FAILURES, /* both, and actions that fail */
} RouteMeans;

/* NULL if it finds no route. It works in a trial of its own, made from `subject`. */
Route *route_search(const WhyQuery *asked, const Case *subject, RouteMeans means, int64_t budget);
/* Whether a route with the case's own lists meets the goal with this move in place of its own. */
bool route_holds_with_only(WhyQuery *query, const Route *route, Move move);
/* True if proved that no decision to come meets the goal. Unless `with_failures` is set, the proof
 * holds only for as long as no action fails. */
bool prove_never(const WhyQuery *query, bool with_failures);

/* ---- next_step.c: the solver's help for route.c ---- */

/* Timers and inputs have too many values to visit, so a search over decisions knows a state by a
 * few whole numbers, its features: what is chosen and suspended, the counts of retries and repeats,
 * each latch and whether it is about to turn, and whether each trace is being set and which side of
 * each threshold it is on. */
typedef struct {
    Value value;
    double cap;     /* all above this counts as the same */
    bool is_action; /* a machine's; the rest are memory */
} StateFeature;

typedef struct {
    StateFeature *items;
    int count;
} StateFeatures;

/* The features of a record. It adds nothing to the graph. */
StateFeatures features_list(const Record *record, const Graph *graph, Arena *arena);

static inline double feature_read(StateFeature feature, const double *frame) {
    return fmin(frame[feature.value], feature.cap);
}

/* What a step should bring about, in the order that they are worth trying. */
typedef enum {
    AIM_GOAL,
    AIM_NEW_NEARBY,      /* new memory, or a new action in the wanted one's group */
    AIM_NEW_ACTION,      /* a new action anywhere */
    AIM_NEW_COMBINATION, /* a new combination of features that have each been seen */
    AIM_COUNT,
} StepAim;

typedef struct StepFinder StepFinder;

/* It adds a dimension to the trial's space, which must exist. */
StepFinder *step_finder_create(WhyQuery *query);
/* Counts the features of the decision from the trial as it stands as no longer new. */
void step_finder_note(StepFinder *finder);
/* Suggests a step from the trial as it stands; false if it finds none. On entry, `step` holds what
 * happens if nothing is changed. */
bool step_finder_ask(StepFinder *finder, StepAim aim, RouteMeans means, RouteStep *step);

#endif
