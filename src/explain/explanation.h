/* A decision with every step of it put into words. Text is the user's own: not yet escaped. */
#ifndef EXPLAIN_EXPLANATION_H
#define EXPLAIN_EXPLANATION_H

#include "runtime/planner.h"

/* An input, a changed param, a cell, a timer or the current action. */
typedef struct {
    const char *name, *value;
} Fact;

/* A rule or a transition. */
typedef struct {
    const char *name, *condition, *result;
    bool decides;
} Check;

/* One step from the raw inputs to a final score: a consideration, weight, modifier or bonus. */
typedef struct {
    const char *name, *value, *from, *remark;
    int depth; /* of a nested consideration */
} Factor;

typedef struct {
    npcwhy_row row;         /* `scored` marks the candidates of `best` groups */
    const char *score_text; /* "-" if it has none */
    const char *target_id;  /* or NULL */
    Factor *factors;
    int factor_count;
    /* One of many targets, which a table folds into a line. Never the winner, the current target
     * or the runner-up. */
    bool minor;
} ExplainedRow;

typedef struct {
    int group, choice; /* nodes; the choice may be -1 */
    npcwhy_reason reason;
} Level;

typedef struct {
    npcwhy_decision decision;
    npcwhy_release release;
    const char *target_id; /* or NULL */
    const char *name;      /* `attack:orc`, or "nothing" */
    Level *path;
    int path_length;
} Outcome;

struct npcwhy_explanation {
    Arena *arena;
    const npcwhy_model *model;
    Outcome *outcomes; /* for each machine */
    Fact *facts;
    int fact_count;
    Check *rules;
    int rule_count;
    Check *transitions;
    int transition_count;
    ExplainedRow *rows; /* depth first; an action's targets by score */
    int row_count;
    int32_t *exits, *enters;
    int exit_count, enter_count;
    bool has_plan; /* a plan group is reached */
    PlanStep *plan;
    int plan_length;
    const char *event;  /* or NULL */
    bool event_ignored; /* no row took it */
    npcwhy_intent_verdict intent;
    const char *intent_name;  /* of a known intent, or NULL */
    const char *intent_raw;   /* or NULL */
    const char *intent_fault; /* why it is rejected, in words, or NULL */
    const char *summary;
    bool has_bad_number; /* a NaN, or a score that is not finite, appears in it */
    npcwhy_state *next;
};

typedef struct npcwhy_explanation Explanation;

/* npcwhy_explain, into the caller's arena. */
npcwhy_result explanation_build(Explanation *explanation, npcwhy_world *world,
                                const npcwhy_state *state, Arena *arena);

#endif
