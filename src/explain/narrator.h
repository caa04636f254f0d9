/* What the files of this folder share. They read one decision's frame through the record and put
 * it into words; none of them decides anything. */
#ifndef EXPLAIN_NARRATOR_H
#define EXPLAIN_NARRATOR_H

#include "explain/explanation.h"

/* A node, or a node with one target, as its group saw it. */
typedef struct {
    int node, row;
    const char *name, *id;
    double score;
    bool candidate, picked, running, current, excluded;
    const char *cause; /* once its row is written */
} Entry;

/* One child's entries, best first. */
typedef struct {
    Entry *entries;
    int count;
    const Entry *picked; /* or NULL */
} Contender;

/* How a group's selection came out. Any of the entries may be NULL. */
typedef struct {
    int group;
    npcwhy_reason reason;
    Contender *contenders; /* in the order of the table */
    const Entry *picked, *incumbent;
    const Entry *rival; /* the best candidate but the picked one */
    const Rule *rule;   /* that decides, or NULL */
    int places;         /* decimals at which its scores print as they compare */
} Standing;

typedef struct {
    Explanation *explanation;
    Arena *arena;
    npcwhy_world *world;
    const npcwhy_state *state;
    const Model *model;
    const Record *record;
    Narration narration;
    Standing **standings;           /* for each group whose inside is shown */
    const char *blocked_transition; /* the first, in words, or NULL */
    Fact hazard;                    /* the first, where the table may not show it; or no name */
    Buffer text;
    int node;           /* whose expressions are being read */
    const Scope *scope; /* and where, or NULL */
} Narrator;

static inline double number_at(const Narrator *narrator, Value value) {
    return narrator->world->frame[value];
}

static inline bool holds(const Narrator *narrator, Value value) {
    return number_at(narrator, value) != 0;
}

static inline double number_of(const Narrator *narrator, const Expression *expression) {
    return number_at(narrator, record_value(narrator->record, narrator->scope, expression));
}

static inline const char *node_name(const Narrator *narrator, int node) {
    return narrator->model->nodes[node].name;
}

/* Sentences grow in `text` until they are taken. */
#define SAY(narrator, ...) BUFFER_JOIN(&(narrator)->text, __VA_ARGS__)

static inline const char *take(Narrator *narrator) {
    return buffer_take(&narrator->text, narrator->arena);
}

/* phrase.c */
void say_number(Narrator *narrator, double number, int places);
void say_seconds(Narrator *narrator, double seconds);
void say_source(Narrator *narrator, const Expression *expression);
/* Says `separator` unless nothing has been said since `start`. */
void say_between(Narrator *narrator, size_t start, const char *separator);
/* What makes a condition true or false, with the numbers: "battery (0.6) is not below 0.1". */
void say_condition(Narrator *narrator, const Expression *condition);
/* The same beside the condition's own text, where a lone comparison needs no names. */
void say_result(Narrator *narrator, const Expression *condition);
void say_unmet(Narrator *narrator, Conditions conditions);
/* "distance is 12, threat is 0.4", after `lead` if there is anything to say. It lists only the
 * first few, and is false if there may be more. */
bool say_operands(Narrator *narrator, const Expression *expression, const char *lead);

/* standing.c. Focusing makes the frame and the narrator those of the entry, and gives its option.
 */
Standing *standing_build(Narrator *narrator, int group);
const Option *focus_on(Narrator *narrator, int node, int row);
void focus_on_group(Narrator *narrator, int group);
/* The row of the target that the inside of a group is about, or -1. */
int focused_row(const Narrator *narrator, int node);
/* A node's current entry, or else its best. NULL inside a group that is stopped. */
const Entry *standing_entry_of(const Narrator *narrator, int node);

/* factors.c, on the option in focus. */
void list_factors(Narrator *narrator, const Option *option, ExplainedRow *row, int places);
const char *zeroing_factor(const Narrator *narrator, const Option *option);

/* needs.c, likewise. */
void list_needs(Narrator *narrator, const Entry *entry, const Option *option, ExplainedRow *row);

/* verdicts.c, on the entry in focus. */
/* Its `while`, or its `requires`: whichever it has to meet. */
Conditions conditions_in_force(const Narrator *narrator, const Option *option);
void say_cause(Narrator *narrator, const Entry *entry, const Option *option);
void say_verdict(Narrator *narrator, const Standing *standing, const Contender *contender,
                 const Entry *entry);
void say_step(Narrator *narrator, int step);
/* "attempt 2 of 3" and the like after `lead`, for a chosen node with `retry` or `repeat`. */
void say_attempt(Narrator *narrator, const char *lead, int node);
void say_hold(Narrator *narrator, const Entry *entry);

/* checks.c */
void list_rules(Narrator *narrator, int group);
void list_transitions(Narrator *narrator);
void say_route(Narrator *narrator, const Transition *row);
void say_trigger(Narrator *narrator, const Transition *row);

/* plans.c */
void list_plan(Narrator *narrator, int group);
/* Says nothing, and gives false, unless the node is a step of its group's plan. */
bool say_plan_position(Narrator *narrator, const char *lead, int node);
void say_plan(Narrator *narrator, int group, npcwhy_reason reason);

/* facts.c. Notes the first hazard that happens to the option in focus, or with NULL to the node in
 * focus as a whole, unless one has been noted before. True if it does. */
bool note_hazard(Narrator *narrator, const Option *option);

/* rows.c, facts.c and summary.c, in this order. */
void list_rows(Narrator *narrator, int group);
void list_facts(Narrator *narrator);
void write_summary(Narrator *narrator);

#endif
