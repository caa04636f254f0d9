/* What the files of this folder share while they lower one decision. record.c gives their order. */
#ifndef SELECT_LOWERING_H
#define SELECT_LOWERING_H

#include "select/record.h"

/* The scope of the world, and those of targets within it. Expressions that ask what is running have
 * other answers while it is still being worked out what has ended, so each round of that has its
 * own. */
typedef struct {
    Scope *world;
    RowScopes *targets;    /* for each input, made when they are first needed */
    const Scope **current; /* the same, for each node that picks a target */
} Scopes;

typedef struct UnknownMemo UnknownMemo;

typedef struct {
    Graph *graph;
    const Model *model;
    const StateLayout *layout;
    Record *record;
    NodeRecord *nodes;
    /* The rules are the same, but some are put so that a decision can skip what it does not need:
     * one ranking for a chain of comparisons, one number for a selection. */
    bool is_structured;
    int least_ranked; /* rivals, below which even a structured record has the chain */
    Scopes scopes;
    Value
        *probe_rows; /* for each input, as a target and then as an element; 0 until it is needed */
    const Value **on_list; /* for each input, when it is first needed: see scope.c */
    bool *cell_seen;
    UnknownMemo *unknowns;
    /* A rehearsal lowers the selection of one group to learn how it would come out, and then puts
     * the records of its nodes back. */
    bool is_rehearsal;
    int top; /* the group, where what is above it has not been lowered; otherwise ROOT */
    TransitionRecord *spare_rows; /* for a rehearsal to write in */
} Lowering;

static inline Value state_value(const Lowering *lowering, int position) {
    return lowering->record->bindings.state[position];
}

static inline const MachineLayout *machine_of(const Lowering *lowering, int node) {
    return &lowering->layout->machines[lowering->model->nodes[node].machine];
}

static inline Value status_is(const Lowering *lowering, int node, npcwhy_status status) {
    return graph_is(lowering->graph, state_value(lowering, machine_of(lowering, node)->status),
                    (int)status);
}

static inline Value reason_value(const Lowering *lowering, npcwhy_reason reason) {
    return graph_constant(lowering->graph, reason);
}

/* Whether the node stops running when it is done. Any other group outlives what is done inside it.
 */
static inline bool stops_when_done(const Node *node) {
    return node_has_steps(node) || node->done_when || node->repeat;
}

static inline Value starts_again(const Lowering *lowering, int node) {
    return graph_or(lowering->graph, lowering->nodes[node].repeats, lowering->nodes[node].retries);
}

static inline Value is_current_target(const Lowering *lowering, int node, Value row) {
    return lowering->model->nodes[node].targets < 0
               ? VALUE_TRUE
               : graph_equal(lowering->graph, row,
                             state_value(lowering, machine_of(lowering, node)->target));
}

static inline Value has_lost_target(const Lowering *lowering, int node) {
    return lowering->model->nodes[node].targets < 0
               ? VALUE_FALSE
               : graph_is(lowering->graph,
                          state_value(lowering, machine_of(lowering, node)->target), -1);
}

/* scope.c. When the arena fails, these give NULL or no scopes. */
bool scopes_start(Scopes *scopes, Scope *world, const Lowering *lowering);
/* One that is like `like`, but remembers nothing. */
bool scope_start(Scope *scope, Scope like, const Lowering *lowering);
/* The scope, from this one outwards, that keeps the expression's value. */
const Scope *scope_owner(const Scope *scope, const Expression *expression);
/* What it keeps under an id: the value plus one, or at most 0 for none. */
Value scope_recall(const Scope *scope, int id);
void scope_keep(const Scope *scope, int id, Value stored, Arena *arena);
RowScopes target_scopes(Lowering *lowering, int list);
RowScopes element_scopes(Lowering *lowering, const Scope *outer, int list);
/* The same, if they have been made. */
RowScopes scope_elements(const Scope *outer, int list);
/* For the target in a row that is only known while deciding. What it gives for row -1 means
 * nothing. */
const Scope *scope_of_row(Lowering *lowering, int list, Value row);
/* For the current target, where the node has targets; otherwise the world's. */
const Scope *current_scope(Lowering *lowering, int node);

/* stage.c. The stage's slots are the next to be made: make them with stage_slot. NULL when the
 * arena fails. */
Stage *stage_add(Lowering *lowering, Stage stage);
Value stage_slot(Lowering *lowering, Stage *stage, double low, double high, bool whole);
/* An earlier stage that does the same, or NULL. It is for those that read one value or one row. */
const Stage *stage_find(const Lowering *lowering, const Stage *like);
/* The first of a list's probe slots of this kind. */
Value list_probe(Lowering *lowering, int list, unsigned probe);

/* expression.c. A NULL scope is the world's. */
Value lower_expression(Lowering *lowering, const Scope *scope, const Expression *expression);
/* Drops what the world's scope remembers of named values, so that their next use lowers them again.
 */
void forget_values(Lowering *lowering);
/* Lowers those again that nothing has used since, as when only a cell reads one for its elements.
 */
void restore_values(Lowering *lowering);
Value lower_or_default(Lowering *lowering, const Scope *scope, const Expression *expression,
                       Value absent);
Value lower_conditions(Lowering *lowering, const Scope *scope, Conditions conditions);

/* aggregate.c. Sets all the parts. */
void lower_aggregate(Lowering *lowering, const Scope *scope, const Expression *aggregate,
                     Value *parts);

/* hazards.c: whether a condition that has been lowered turns on a comparison with NaN. */
Value lower_unknown(Lowering *lowering, const Scope *scope, const Expression *condition);

/* selection.c: the action at the bottom of the tree that a group's pick leads to. In a structured
 * record `action` is all three, packed, so that one chain of branches leads to it. */
typedef struct {
    Value action, target, action_reason;
} Destination;

Destination selection_of_action(const Lowering *lowering, Value action, Value target, Value reason);
Destination selection_between(Graph *graph, Value condition, Destination when_true,
                              Destination when_false);
/* For a group that selects nothing: no action, for the reason that the group gives. */
Destination selection_of_idle_group(const Lowering *lowering, const NodeRecord *group);
/* Sets the machine's action, target and reason. */
void selection_conclude(Lowering *lowering, int machine, Destination selection);

static inline Destination selection_of_nothing(const Lowering *lowering, Value reason) {
    return selection_of_action(lowering, VALUE_NONE, VALUE_NONE, reason);
}

static inline Destination selection_of_group(const NodeRecord *group) {
    return (Destination){group->action, group->target, group->action_reason};
}

/* position.c */
/* Whether the action is this node or below it. */
Value lower_contains(const Lowering *lowering, int index, Value action);
void lower_position(Lowering *lowering);
/* Works out `finished` and `repeats` afresh, from what is known of the node and its children. */
void lower_finished(Lowering *lowering, int index);
void lower_ongoing(Lowering *lowering);
void lower_running(Lowering *lowering, int index);
/* Whether the group is ever done when what is inside it is. */
bool can_be_done(const Model *model, int group);
/* Whether a count of attempts that have ended so far leaves room for one more after this one. */
Value has_another_attempt(Lowering *lowering, int node, int position, const Expression *most);

/* attempts.c */
void lower_attempts(Lowering *lowering);

/* cooldown.c */
/* Whether the way in which the current node is ending, if it is, starts its cooldown. */
Value cooldown_applies(Lowering *lowering, int index);
/* The seconds that the state has left of it; if it is per target, for the one in this row. */
Value stored_cooldown(const Lowering *lowering, int index, Value row);
void lower_cooling(Lowering *lowering, int index);
void lower_resting(Lowering *lowering, Option *option);
void follow_cooldown(Lowering *lowering, int index);

/* memory.c */
Value lower_cell(Lowering *lowering, int cell);

/* option.c. The second step waits until the group knows whether a candidate is running. */
/* `inside` holds a group's own selection in that scope. */
Option option_begin(Lowering *lowering, int index, const Scope *scope, Value present,
                    const NodeRecord *inside);
void option_finish(Lowering *lowering, Option *option);
void option_judge(Lowering *lowering, Option *option);
Value option_meets(Lowering *lowering, const Option *option);

/* targets.c: the same two steps, for all the options of a node that picks a target. The third is
 * for a group, once its own group has picked: it lowers what is inside, for the one target that
 * counts. */
void targets_begin(Lowering *lowering, int node);
void targets_finish(Lowering *lowering, int node);
void targets_focus(Lowering *lowering, int group);

/* group.c */
void lower_group(Lowering *lowering, int group);
/* Lowers it in `scope` as a rehearsal, and gives the group's record from that. */
NodeRecord rehearse_group(Lowering *lowering, int group, const Scope *scope);

/* transitions.c, for an outermost `states` group and all the tables below it. */
void lower_transitions(Lowering *lowering, int group);
void transition_direct(Lowering *lowering, int group, int destination, Value fires);
/* Whether a row of its own group leads away from this state. */
bool transition_leaves(const Model *model, int node);
/* Those that can be judged from a table's row, which has no target unless its own group has. */
Value lower_entry_conditions(Lowering *lowering, const Transition *row, int index);
/* Whether the rules of the child's group leave the way to it open. */
Value gate_admits(Lowering *lowering, const Transition *row, int child);

/* stack.c */
Value stack_can_push(Lowering *lowering, const Transition *row);
Value stack_can_pop(Lowering *lowering, const Transition *row);
void stack_pop(Lowering *lowering, const Transition *row, Value fires);
void stack_follow(Lowering *lowering);

/* outcome.c and next.c */
void lower_outcome(Lowering *lowering);
void lower_next(Lowering *lowering);

#endif
