/* A decision with every step of it put into words. Text is the user's own: not yet escaped. */
#ifndef EXPLAIN_EXPLANATION_H
#define EXPLAIN_EXPLANATION_H

#include "runtime/runtime.h"

typedef enum {
    FACT_OTHER, /* a changed param, a timer, the current action, the event... */
    FACT_INPUT,
    FACT_TARGET,
    FACT_CELL,
} FactKind;

/* Something that the decision started from. */
typedef struct {
    const char *name, *value;
    FactKind kind;
    int index;            /* of the input, the cell or a target's list */
    int row;              /* of a target */
    const double *fields; /* of a target; borrowed from the world's list */
} Fact;

/* A rule or a transition. */
typedef struct {
    const char *name, *condition, *result;
    const Expression *when; /* or NULL */
    bool decides;
} Check;

/* One step from the raw inputs to a final score: a consideration, weight, modifier or bonus. */
typedef struct {
    const char *name, *value, *from, *remark;
    const char *gist; /* in place of a remark that has too many operands to list; or NULL */
    const Expression *amount, *condition; /* only a modifier has a condition */
    int depth;                            /* of a nested consideration */
} Factor;

/* A part of a requirement that comes out the wrong way, or a consideration that makes a score 0. */
typedef struct {
    const Expression *part;
    bool wanted; /* what a truth would have to be */
} Need;

/* The first thing that keeps an option out. */
typedef enum {
    SETBACK_NONE,
    SETBACK_CUTOFF,
    SETBACK_ZERO,
    SETBACK_OTHER,
    SETBACK_COOLDOWN,
    SETBACK_REQUIREMENT, /* the further from running, the later */
} Setback;

typedef struct {
    npcwhy_row row;         /* `scored` marks the candidates of `best` groups */
    const char *score_text; /* "-" if it has none */
    const char *target_id;  /* or NULL */
    Factor *factors;
    int factor_count;
    Setback setback;
    Need *needs; /* of SETBACK_ZERO and SETBACK_REQUIREMENT; there may be none */
    int need_count;
    bool shows_hazard;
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
    Check *rules, *transitions;
    ExplainedRow *rows; /* depth first; an action's targets by score */
    int32_t *exits, *enters;
    PlanStep *plan;
    const char *event;        /* or NULL */
    const char *intent_name;  /* of a known intent, or NULL */
    const char *intent_raw;   /* or NULL */
    const char *intent_fault; /* why it is rejected, in words, or NULL */
    const char *summary;
    npcwhy_state *next;
    int fact_count, rule_count, transition_count, row_count;
    int exit_count, enter_count, plan_length;
    npcwhy_intent_verdict intent;
    bool has_plan;       /* a plan group is reached */
    bool event_ignored;  /* no row took it */
    bool has_bad_number; /* one of select/hazards.h happens */
};

typedef struct npcwhy_explanation Explanation;

/* npcwhy_explain, into the caller's arena. */
npcwhy_result explanation_build(Explanation *explanation, npcwhy_world *world,
                                const npcwhy_state *state, Arena *arena);

/* How much to explain, where that is not the usual. */
typedef struct {
    /* Only the outcomes, the plan, the intent, the next state and `has_bad_number` are wanted. */
    bool is_outline;
    const bool *unfolded; /* NULL; or for each node, that none of its targets is minor */
} Narration;

npcwhy_result explanation_build_to(Narration narration, Explanation *explanation,
                                   npcwhy_world *world, const npcwhy_state *state, Arena *arena);

/* A value with its unit, as a fact gives it. */
void fact_append_value(const Input *input, double value, Buffer *text);

#endif
