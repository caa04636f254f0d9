/* The ways in which a NaN, or a score that is not finite, can have a say in a decision.
 * An explanation reports those that happen, and `check` searches for them, so the two agree. */
#ifndef SELECT_HAZARDS_H
#define SELECT_HAZARDS_H

#include "select/record.h"

typedef enum {
    HAZARD_SCORE,     /* the option's final score is NaN or infinite */
    HAZARD_CONDITION, /* a condition turns on a comparison with NaN */
    HAZARD_SETTING,   /* some other number is NaN */
} HazardKind;

typedef struct {
    HazardKind kind;
    const Option *option; /* that it belongs to, or NULL for the node as a whole */
    const Scope *scope;   /* that the expression is read in */
    const char *role;     /* of the expression: "requirement", "cooldown"... */
    const Expression *expression;
    Value happens;
} Hazard;

/* One node's. A table's rows count for its group, and memory cells for the root. */
typedef struct {
    Hazard *items;
    int count;
} Hazards;

/* For each node, those that folding does not rule out. A node that allows not-finite has none.
 * NULL when the graph's arena fails. */
const Hazards *hazards_lower(const Record *record, Graph *graph);
Hazards hazards_lower_node(const Record *record, Graph *graph, int node);
/* The truth that one of them happens. */
Value hazards_any(Graph *graph, Hazards hazards);

#endif
