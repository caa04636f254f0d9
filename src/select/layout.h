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
    STATE_RESTING, /* the row of a target that a cooldown is for, or -1 if it is not in its list */
    STATE_RETRIES, /* how often a node has failed and started again */
    STATE_REPEATS, /* how often it has been done and started again */
} StateKind;

typedef struct {
    StateKind kind;
    int owner; /* the machine, node or cell */
    int depth; /* of STATE_ELAPSED and STATE_SUSPENDED, from 1; of a cooldown per target, its entry
                */
    double low, high, initial;
    bool whole;
    int target; /* of STATE_TARGET and STATE_RESTING: its number among `StateLayout.targets` */
} StateVariable;

static inline bool state_variable_is_target(const StateVariable *variable) {
    return variable->kind == STATE_TARGET || variable->kind == STATE_RESTING;
}

/* Positions in the list. The level at depth d has the timer `elapsed + d - 1`. */
typedef struct {
    int root; /* the node whose subtree the machine runs in */
    int action, status, target, elapsed;
    int depth; /* of its deepest action */
    /* The positions whose next values follow from its decision: its own, and its nodes'. The last
     * machine also has those of the cells and of an `all` root, which may depend on any. */
    int *variables;
    int variable_count;
} MachineLayout;

/* Positions in the list, or -1. An action that can be suspended has a rank, and then the timer
 * for depth d at `stack_rank + d`. A cooldown per target has LIMIT_RESTING entries in no order:
 * entry e has its seconds at `cooldown + e`, and its target at `resting + e`. With no seconds it is
 * free. */
typedef struct {
    int cooldown, resting, retries, repeats, stack_rank;
    int stack_group; /* the outermost group that can suspend it */
} NodeLayout;

typedef struct {
    StateVariable *variables;
    int count;
    MachineLayout *machines;
    NodeLayout *nodes;
    int *
        targets; /* the positions that stand for a target: each machine's, and then those resting */
    int target_count;
    int first_node_variable; /* those of nodes come last */
    int first_cell;          /* cell c is at `first_cell + 2 * c`, and its timer follows it */
} StateLayout;

bool layout_build(StateLayout *layout, const Model *model, Arena *arena);

/* The list that one of the layout's targets is from, in a state with these values; or -1 if it
 * stands for none. */
int layout_target_list(const StateLayout *layout, const Model *model, const double *values,
                       int target);

static inline bool layout_keeps(const StateLayout *layout, StateKind kind) {
    bool found = false;
    for (int index = 0; index < layout->count; index++) {
        found |= layout->variables[index].kind == kind;
    }
    return found;
}

static inline int layout_cell(const StateLayout *layout, int cell) {
    return layout->first_cell + 2 * cell;
}

static inline int layout_elapsed(const StateLayout *layout, const Node *node) {
    return layout->machines[node->machine].elapsed + node->depth - 1;
}

#endif
