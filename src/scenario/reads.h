/* What some expressions of a model read, through the values that they name. */
#ifndef SCENARIO_READS_H
#define SCENARIO_READS_H

#include "model/model.h"

typedef struct {
    const Model *model;
    bool follows_cells; /* a cell counts as reading all that its own expressions do */
    bool *inputs, *params, *values, *cells, *curves;
    bool **fields;        /* for each list */
    bool *whole_lists;    /* that a question reads, so that any of their targets may matter */
    int (*last_lists)[2]; /* for each value: those of `target` and `each` when it was last followed
                           */
} Reads;

Reads reads_make(const Model *model, bool follows_cells, Arena *arena);
/* `list` is that of `target`, or -1. An expression may be NULL. */
void reads_add(Reads *reads, const Expression *expression, int list);
void reads_add_all(Reads *reads, Expression *const *expressions, int count, int list);

#define READS_ADD(reads, list, ...)                                                                \
    reads_add_all(reads, (Expression *const[]){__VA_ARGS__},                                       \
                  COUNT_OF(((Expression *const[]){__VA_ARGS__})), list)

static inline void reads_add_conditions(Reads *reads, Conditions conditions, int list) {
    reads_add_all(reads, conditions.items, conditions.count, list);
}

/* What a planner reads of a step; and all of a node's own expressions, its rules and modifiers too.
 */
void reads_add_step(Reads *reads, const Node *step);
void reads_add_node(Reads *reads, const Node *node);
/* All that a decision may read. */
void reads_add_model(Reads *reads);
/* The invariants and the assumptions. */
void reads_add_promises(Reads *reads);

#endif
