/* An NPC's state is a short list of numbers. The layout says which is which. */
#ifndef SELECT_LAYOUT_H
#define SELECT_LAYOUT_H

#include "model/model.h"

typedef enum {
    STATE_ACTION,     /* a machine's current action, or -1 */
    STATE_STATUS,     /* an npcwhy_status */
    STATE_TARGET,     /* the current target's row in its list; -1 if there is none or it is lost */
    STATE_ELAPSED,    /* seconds that the current node at one depth has run */
    STATE_COOLDOWN,   /* seconds left */
    STATE_CELL,       /* a latch's truth, or a trace's value when its timer was 0 */
    STATE_CELL_TIMER, /* seconds of a latch's pending dwell (-1 if none), or a trace's age */
    STATE_STACK_RANK, /* 0, or higher the more recently a state was suspended */
    STATE_SUSPENDED,  /* seconds that a suspended state's level had run */
} StateKind;

typedef struct {
    StateKind kind;
    int owner; /* the machine, node or cell */
    int depth; /* of STATE_ELAPSED and STATE_SUSPENDED, from 1 */
    double low, high, initial;
    bool whole;
} StateVariable;

/* Positions in the list. The level at depth d has the timer `elapsed + d - 1`. */
typedef struct {
    int root; /* the node whose subtree the machine runs in */
    int action, status, target, elapsed;
    int depth; /* of its deepest action */
} MachineLayout;

/* Positions in the list, or -1. An action that can be suspended has a rank, and then the timer
 * for depth d at `stack_rank + d`. */
typedef struct {
    int cooldown, stack_rank;
    int stack_group; /* the outermost group that can suspend it */
} NodeLayout;

typedef struct {
    StateVariable *variables;
    int count;
    MachineLayout *machines;
    NodeLayout *nodes;
    int first_cell; /* cell c is at `first_cell + 2 * c`, and its timer follows it */
} StateLayout;

bool layout_build(StateLayout *layout, const Model *model, Arena *arena);

static inline int layout_cell(const StateLayout *layout, int cell) {
    return layout->first_cell + 2 * cell;
}

static inline int layout_elapsed(const StateLayout *layout, const Node *node) {
    return layout->machines[node->machine].elapsed + node->depth - 1;
}

#endif
