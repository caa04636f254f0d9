/* An edge is a place where a model's decision can turn: a comparison, such as `battery < 20` or
 * a rival's lead against the margin, or a situation, such as a lost target. `boundaries` writes
 * a case on each side of each edge, and coverage counts the sides that cases reach. */
#ifndef ANALYZE_EDGE_H
#define ANALYZE_EDGE_H

#include "search/list_bound.h"
#include "search/space.h"

/* The comment beside a kind says what the edge's `index` numbers. The order matters: code tells
 * the four families apart by comparing kinds. */
typedef enum {
    /* A part of a condition, which is `expression`. */
    EDGE_RULE, /* the rule */
    EDGE_REQUIREMENT,
    EDGE_WHILE,
    EDGE_DONE_WHEN, /* as it ends its node */
    EDGE_NEEDLESS,  /* `doneWhen`, as it keeps its node from starting */
    EDGE_MODIFIER,  /* the modifier */
    EDGE_CELL,      /* the cell */
    EDGE_GUARD,     /* the transition */

    /* A comparison that selection makes. */
    EDGE_AFTER, /* the transition */
    EDGE_DWELL, /* the cell */
    EDGE_KEEP,  /* the cell */
    EDGE_CUTOFF,
    EDGE_HOLD,
    EDGE_COOLDOWN,
    EDGE_TIMEOUT,
    EDGE_MARGIN, /* the rival */
    EDGE_TIE,    /* the later node */

    /* A situation, which has only SIDE_ON. */
    EDGE_EVEN_RIVAL,
    EDGE_EVEN_TARGETS,
    EDGE_REASON, /* the group's reason */
    EDGE_LOST_TARGET,
    EDGE_ENDED,          /* the status */
    EDGE_STATE_EVENT,    /* the event */
    EDGE_BLOCKED,        /* the rule */
    EDGE_MOVES_ON,       /* an optional step, or a child of a `try`, fails */
    EDGE_RETRY,          /* 1 for the last attempt */
    EDGE_REPEAT,         /* 1 for the last round */
    EDGE_COOLDOWN_AFTER, /* the EndingKind */
    EDGE_COOLDOWN_RESET,

    /* An incidental situation: the cases of other edges tend to bring it about. */
    EDGE_CHOSEN,
    EDGE_RULE_DECIDES, /* the rule */
    EDGE_UNMET,        /* 1 if `expression` is in `while` */
    EDGE_COOLING,
    EDGE_CUT_OFF,
    EDGE_FIRES, /* the transition */
} EdgeKind;

/* How an edge's quantity compares with its limit. For a truth, false counts as below and true as
 * above, and there is no SIDE_ON. */
typedef enum { SIDE_BELOW, SIDE_ON, SIDE_ABOVE, SIDE_COUNT } Side;
typedef enum { SCALE_NONE, SCALE_TRUTH, SCALE_AMOUNT, SCALE_TIME } EdgeScale;

typedef struct {
    EdgeKind kind;
    int node, index;
    const Expression *expression;
    const char *title;
    EdgeScale scale;
    const char *quantity, *limit; /* the two things compared, in words; either may be NULL */
    const Expression *aggregate;  /* whose element the part reads, or NULL */
    bool reads_running;           /* the part asks what is running, or for how long */
} Edge;

typedef struct {
    Edge *items;
    int count;
} Edges;

/* In the order of the file, group by group. */
Edges edges_list(const Model *model, Arena *arena);

/* Whether the node stands for a condition: whatever meets its `requires` is done already, so it
 * never starts, and as a step it either fails or is passed over. */
bool node_is_condition(const Node *node);

/* The sides that the edge has, as a set with bit 1 << Side. */
static inline unsigned edge_all_sides(const Edge *edge) {
    const unsigned on = edge->scale == SCALE_TRUTH ? 0 : 1U << SIDE_ON;
    return edge->scale == SCALE_NONE ? on : on | 1U << SIDE_BELOW | 1U << SIDE_ABOVE;
}

static inline bool edge_has_side(const Edge *edge, Side side) {
    return edge_all_sides(edge) >> side & 1;
}

static inline bool edge_is_incidental(const Edge *edge) {
    return edge->kind >= EDGE_CHOSEN;
}

/* `sides` has bit 1 << Side for each side to name, and `close` says "just below" for "below". */
const char *edge_sides_name(const Edge *edge, unsigned sides, bool close, Arena *arena);
/* What the names that it gives for one side each of an edge have in common, and the side that this
 * one is for. Any other name is given back whole, and *side is left alone. */
const char *edge_name_without_side(const char *name, Side *side, Arena *arena);
/* Such as "transition from idle to run on move". */
const char *transition_title(const Model *model, const Transition *row, Arena *arena);
/* `idle, run -> jump on jump`. */
const char *transition_name(const Model *model, const Transition *row, Arena *arena);

/* The smallest change to a number that a designer would make: about a tenth of the place of its
 * first digit. For numbers that have no declared `step`. */
double step_beside(double number);
double step_beside_seconds(double seconds);

/* An edge as truths in a space's graph, ready to be searched for or evaluated. */
typedef struct {
    Value relations[SIDE_COUNT]; /* the comparison comes out on this side */
    Value sides[SIDE_COUNT];     /* it does, and it alone decides the outcome */
    Value preferred;             /* not required, but it makes a world a clearer example */
    Value varied;                /* to cross the edge, try the inputs of this value first */
    /* The comparison may also decide by changing a plan, which `sides` cannot see. */
    bool may_change_plan;
    /* The planner also makes the comparison, in worlds that it imagines and no case can give. */
    bool is_imagined;
    /* It may decide for a hidden element, or through a second copy of itself, and `sides` sees
     * neither. */
    bool may_decide_unseen;
    /* It may come out otherwise while the end of an attempt is being judged, which `relations`
     * does not see. */
    bool may_arise_unseen;
} EdgeQuestion;

/* An edge has an instance for each target that it may be about, for each element of its
 * aggregate, and for each `from` of a timed transition. edge_ask is about one of the distinct
 * instances, and edge_ask_any about whether any is on each side. */
EdgeQuestion edge_ask(Space *space, const Edge *edge, int instance);
EdgeQuestion edge_ask_any(Space *space, const Edge *edge);
/* How many instances a proof has to cover. Targets are interchangeable, so the first stands for
 * all. */
int edge_distinct_instances(const Model *model, const Edge *edge);
/* The rows of a list that a proof about the edge needs. */
int edge_rows(const Model *model, const Edge *edge, TargetNeeds needs);
/* The rows, up to `most`, for which edge_ask_any is affordable. */
int edge_longest_list(const Model *model, const Edge *edge, int most);

#endif
