/* One decision, lowered: the value of the graph that holds each step of it.
 * Deciding, explaining and every search read this, so the rules of selection exist once.
 * Fields are truths unless they say otherwise, and those that do not apply are 0. */
#ifndef SELECT_RECORD_H
#define SELECT_RECORD_H

#include "program/graph.h"
#include "select/layout.h"

/* What `Bindings.proposal` holds when it is not an intent's number. */
enum { PROPOSAL_NONE = -1, PROPOSAL_INVALID = -2 };

/* A list's rows, in the byte order of their ids. Those from the list's length on are absent. */
typedef struct {
    int row_count;
    Value *fields; /* row after row */
} UnrolledList;

/* What an aggregate makes of the elements of a list beyond its unrolled rows. */
typedef enum {
    REST_COPIES,    /* they are copies of the last row, so the world is a real one */
    REST_WITNESSED, /* they may be any, but a row is like each of them that would change the
                       answer's kind */
    REST_FREE,      /* they may be any */
} RestMode;

/* One aggregate over one list, and the two slots through which a search says what the rest of that
 * list comes to. See search/long_lists.h. */
typedef struct {
    ExpressionKind kind; /* `all` counts as `any` of the opposite */
    /* These three tell one aggregate from another. */
    Value length; /* the list's */
    Value term;   /* that of a row which is not the target's own */
    Value target; /* the row of the target that the term reads, or -1 */
    Value mode;   /* a RestMode */
    Value free; /* number: the rest's own sum, count, extreme or truth, or the whole list's mean */
} Rest;

/* The slots are made beforehand, since a search cannot gain variables once it has points. */
typedef struct {
    Rest *items;
    int count, capacity;
    Rest unknown; /* stands in where there is none to be had; no proof may read it */
} Rests;

/* The values that one decision is lowered over. They are slots at first; a search may put any
 * value of the graph in their place, such as a constant, another model's slot or a next state. */
typedef struct {
    Value *inputs; /* a list's is its length */
    Value *params;
    Value *state; /* by the layout */
    Value event;  /* or -1 */
    Value proposal;
    Value *intent_fields;
    /* For each input. Where it is NULL, lists have any length and stages go through them. */
    UnrolledList *lists;
    Rests *rests; /* NULL unless a list may be longer than its rows */
} Bindings;

/* A fresh slot for everything. `row_counts` has an entry for each input, of which only the lists'
 * matter, and unrolls them; NULL leaves the lists to stages. False when the arena fails. */
bool bindings_create(Bindings *bindings, Graph *graph, const Model *model,
                     const StateLayout *layout, const int *row_counts);

/* Where expressions are lowered: in the world itself, for one target, in a plan's future, or for
 * one element of an aggregate. */
typedef struct Scope Scope;
typedef struct ScopeMemory ScopeMemory;
struct Scope {
    /* Lowers what does not read this scope's target or element, once for all of them. NULL in the
     * world and in a plan. */
    const Scope *outer;
    const Value *inputs;
    const Input *list; /* NULL where there is no target, as are the next three */
    Value row, is_current;
    const Value *fields;
    /* Where `row` is not a constant but the list is unrolled: the scope of each row. Every
     * expression is then a choice among its values in those. */
    const Scope *rows;
    int row_count;
    const Input *each_list; /* NULL where there is no element, as is the next */
    const Value *each_fields;
    ScopeMemory *memory;
};

/* Something that a group can pick: a node, or a node with one of its targets. */
typedef struct {
    int node;
    const Scope *scope; /* NULL for one that a stage fills, which has only what groups read */
    Value target;       /* number: the row, or -1 */
    Value running;
    Value goes_on; /* running, and not starting another attempt */
    Value failed;
    Value meets;     /* `requires`, or `while` */
    Value needless;  /* it would have to start, and its `doneWhen` holds already */
    Value passes;    /* it is needless, or a group with nothing left to do */
    Value stuck_on;  /* number: for a group with targets, NodeRecord.stuck_on with this target */
    Value rest_left; /* number: of a cooldown per target */
    Value resting;
    Value allowed;  /* a rule could pick it: present, not failed, meets, not needless, and selects
                       something */
    Value raw;      /* number: the score as written */
    Value modified; /* number: after weight and modifiers */
    Value finite, above_cutoff;
    Value bonus, switch_cost; /* numbers: as applied, so 0 where they do not apply */
    Value score;              /* number: final */
    Value sound;              /* allowed and not resting, with a finite score above the cutoff */
    Value candidate;
    Value incumbent; /* a candidate, and running */
    Value held;      /* running, for less than its hold */
    Value favourite; /* of its node's targets, the one that a rule or `first` takes */
    Value picked;    /* by its group, whether or not that group is chosen */
    Value excluded;
    /* Only with unrolled lists, in `best`. A rival is a candidate that is not running. */
    Value leads;       /* it is the first rival that is level with the highest */
    Value barely_tops; /* it is the highest, but so little above an earlier rival that they tie */
} Option;

typedef struct {
    Value holds;
    Value decides; /* it is the first that holds */
} RuleRecord;

typedef struct {
    /* Where the expressions of the group, and of its children, are read: for the target that it has
     * or would take, if it has any. Rows of a table are read in `current_scope`, for the current
     * target, and `doneWhen` and `repeat` in `ending_scope` when they are asked what has ended. */
    const Scope *scope, *current_scope, *ending_scope;

    Value current; /* the current action is this node or below it, whatever its status */
    Value active;  /* current, and neither an action that ended nor a node that lost its target */
    Value ongoing; /* running(node): active, and neither done or starting again, nor inside such a
                      group */
    Value elapsed; /* number: the timer of its level, which means something where it is current */

    /* How its attempt has ended, supposing that every group above it goes on: see attempts.c. */
    Value satisfied; /* its `doneWhen` holds */
    Value goal_met;  /* a plan whose goal holds */
    Value ran_out;   /* a group that passes over all that it had left to do */
    Value overdue;   /* its timeout has come */
    Value attempt_failed;
    Value repeats, retries; /* so it starts again */
    Value finished;         /* done, as a sequence above it sees it */

    Value timed_out;
    Value running;    /* as its group sees it: active or starting again, and not timed out, done or
                         re-entered */
    Value carries_on; /* of a group: running, not starting again, and `scope` has the current target
                       */
    Value forgiven;   /* a failure inside it no longer counts, as it or a group above it is done or
                         starts again */
    Value earns_cooldown; /* if it ends now, that ending is of a kind that starts its cooldown */
    Value cooling;
    Value cooldown_left; /* number, counting one that starts in this decision; 0 if it is per target
                          */

    Value directed;  /* a transition enters it */
    Value reentered; /* a transition ends it, though it may be entered again */
    Value resumed;   /* a pop takes it off the stack */
    Value takes_up;  /* and it goes on from where it was */
    Value suspended; /* a push ends it */

    /* One, unless the node picks a target. It then has one for each unrolled row; or else the
     * running target and the two best others, with `probe` for working out any row. */
    Option *options;
    int option_count;
    Option probe;
    /* Of a group that has a probe: a slot that holds 0. Set to a row plus one, it hides all other
     * targets from this group alone, so that its inside can be explained for that one. */
    Value sole_target;
    Value available; /* one of its options is a candidate */
    Value passes;    /* none is, and as a step it counts as done */
    Value forced;    /* its group's rule picks it */
    Value picked;
    Value excluded;
    Value reached;   /* no group above it is stopped by its own condition or cooldown */
    Value eligible;  /* reached and not excluded */
    Value score;     /* number: of its favourite option */
    Value chosen;    /* picked, as is every group above it */
    Value stays;     /* chosen, with the target that it was running for */
    Value continues; /* and it carries on rather than starts again */

    /* A group's own selection. */
    Value selects;
    Value complete; /* it selects nothing because nothing is left to do */
    Value stuck_on; /* number: the deepest step that is due and cannot run, or else the group; only
                       under a target */
    Value action, target; /* numbers: what it comes down to, or -1 */
    Value reason;         /* number: an npcwhy_reason */
    Value action_reason;  /* number: the reason of the group at the bottom */
    RuleRecord *rules;
    Value gated;     /* a rule decides */
    Value contested; /* a candidate is running */
    /* The lead is that of the highest rival over the running candidate, so it may be negative. */
    Value running_score, rival_score, lead, margin; /* numbers, in `best` */
    Value keeps_by_score; /* there: the lead is none, or within the margin */
    int plan_stage;       /* in `plan` */
} NodeRecord;

typedef struct {
    Value in_state;      /* `from` matches */
    Value due;           /* and `after`, if it has one, has passed */
    Value event_happens; /* or the row has no `on` */
    Value triggered;     /* all of those, and `when` holds */
    Value spent;   /* and it could fire, but its timer has had its effect: see transitions.c */
    Value applies; /* triggered, not spent, and where it leads can be entered */
    Value fires;   /* and no other row comes before it */
} TransitionRecord;

/* All numbers. */
typedef struct {
    Value action, target, reason, change, release;
    Value kept_depth; /* the deepest level that continues, or 0 */
    /* In a structured record, the selection is this one number. The action, target and reason are
     * then slots, which whoever runs it fills by selection_unpack. */
    Value packed;
} MachineRecord;

typedef enum {
    STAGE_RUNNING_TARGET,
    STAGE_RIVAL_TARGETS,
    STAGE_PLAN,
    STAGE_FIELDS, /* copies the fields of one row to its slots */
    /* Each of these folds its one read over a list's elements, into one slot. */
    STAGE_ANY,
    STAGE_COUNT,
    STAGE_SUM,
    STAGE_LOWEST, /* 0 for an empty list, as is the next */
    STAGE_HIGHEST,
    STAGE_FIRST, /* of the rows for which the read holds, the one with the first id; or -1 */
    /* Only a structured record has the rest, and none is a loop with probe slots. */
    STAGE_RANK,  /* finds the entry with the highest score; its `row` is an array's slot, or -1 */
    STAGE_ARRAY, /* holds entries for rankings to share: each has those that it does not read itself
                  */
    STAGE_CASES, /* gives the read whose position is its `row`, and needs no other */
} StageKind;

/* What a ranking reads of each entry. The position is a constant. */
typedef enum { ENTRY_POSITION, ENTRY_COMPETES, ENTRY_SCORE, ENTRY_TARGET, ENTRY_PARTS } EntryPart;

/* A ranking's slots. The winner is the first entry that competes and whose score equals the
 * highest. If none competes, the highest is -inf and the rest mean nothing. */
typedef enum {
    RANKED_ANY,
    RANKED_HIGHEST,
    RANKED_TIED, /* a second entry equals the highest too */
    RANKED_POSITION,
    RANKED_NODE,
    RANKED_TARGET,
    RANKED_COUNT
} Ranked;

/* A packed selection is the action plus a fraction below a half, so that rounding gives the action.
 * The fraction is reason / PACKED_REASONS + (target + 1) / PACKED_REASONS / PACKED_TARGETS. */
enum { PACKED_REASONS = 64, PACKED_TARGETS = 1 << 17 };

static inline void selection_unpack(double packed, double *action, double *target, double *reason) {
    const double whole = packed + 0x1.8p52 - 0x1.8p52;
    const uint32_t rest = (uint32_t)(int32_t)((packed - whole) * (PACKED_REASONS * PACKED_TARGETS));
    const uint32_t reason_number = rest / PACKED_TARGETS;
    *action = whole;
    *target = (int32_t)(rest % PACKED_TARGETS) - 1;
    *reason = (int32_t)reason_number;
}

/* What a stage of targets copies from the probe to each option that it fills. */
typedef enum {
    COPIED_TARGET,
    COPIED_RUNNING,
    COPIED_MEETS,
    COPIED_PASSES,
    COPIED_ALLOWED,
    COPIED_SOUND,
    COPIED_HELD,
    COPIED_SCORE,
    COPIED_COUNT,
} Copied;

enum { RIVAL_COUNT = 2 };

/* What a plan stage reads: the goal, then these for each child, each followed by the value that
 * it gives every fact. */
typedef enum { STEP_CAN_START, STEP_REQUIRES, STEP_COST, STEP_FACTS } StepPart;

/* Plain C between two parts of the program: it fills probe slots, runs the probed operations and
 * reads the results, as often as it needs to, and then fills its own slots. */
typedef struct {
    StageKind kind;
    int node, list; /* that it is for, or -1 */
    Value
        probe_row; /* the first of its probe slots: a row's and then each field's, or each fact's */
    Value *reads;
    /* A number: the row that STAGE_RUNNING_TARGET or STAGE_FIELDS looks at. A stage of targets
     * finds nothing where it is -1. */
    Value row;
    int read_count, slot_count;
    /* Its slots run on from here: COPIED_COUNT for each option; or a plan's first step (a node, or
     * -1) and its reason. All that it reads has a lower number. */
    Value first_slot;
    int *facts; /* of a plan: the inputs that effects change */
    int fact_count;
    const Scope *scope; /* of a plan: where its steps are lowered */
    const int *nodes;   /* of a ranking or an array: that of each entry */
} Stage;

typedef struct {
    const Model *model;
    const StateLayout *layout;
    Bindings bindings;
    Scope world;
    NodeRecord *nodes;
    TransitionRecord *transitions;
    MachineRecord *machines;
    Value *cells; /* numbers: as selection reads them */
    Value intent_accepted;
    Value *next;      /* the state that follows, by the layout, before any time passes */
    Value *remembers; /* for each of the layout's resting targets: it becomes the current target */
    Stage *stages;
    int stage_count;
} Record;

/* A score ranks the children of `best`, and a node's targets anywhere. */
static inline bool node_is_scored(const Model *model, int index) {
    const Node *node = &model->nodes[index];
    return node->score &&
           (model_picks_target(model, index) || model->nodes[node->parent].choose == CHOOSE_BEST);
}

/* The kind of probe slot that a stage fills, or 0. */
static inline unsigned stage_probe(const Stage *stage) {
    if (stage->kind >= STAGE_RANK) {
        return 0;
    }
    if (stage->kind == STAGE_PLAN) {
        return PROBE_PLAN;
    }
    return stage->kind < STAGE_PLAN ? PROBE_TARGET : PROBE_ELEMENT;
}

/* Lowers one decision into `graph`, with the invariants and assumptions too. The record points
 * into itself, so it must not move. False when the graph's arena fails. */
bool record_lower(Record *record, Graph *graph, const Model *model, const StateLayout *layout,
                  const Bindings *bindings);

/* The same decision in the shape that runs fastest, for structure/structure.h. Its bindings must
 * leave lists to stages. Only its machines, stages, next state, verdict on the intent and the
 * scores of candidates are to be read. A group with at least `least_ranked` rivals, which is two or
 * more, has a ranking. */
bool record_lower_structured(Record *record, Graph *graph, const Model *model,
                             const StateLayout *layout, const Bindings *bindings, int least_ranked);

/* What a game learns of one machine from a decision. The next value of each of the machine's
 * variables follows these; for a resting target it is `Record.remembers`. */
typedef enum {
    RESULT_ACTION,
    RESULT_TARGET,
    RESULT_REASON,
    RESULT_CHANGE,
    RESULT_KEPT_DEPTH,
    RESULT_INTENT_ACCEPTED,
    RESULT_PACKED,
    RESULT_NEXT
} Result;

static inline int result_count(const MachineLayout *machine) {
    return RESULT_NEXT + machine->variable_count;
}

/* NULL when the arena fails. */
Value *record_results(const Record *record, int machine, Arena *arena);

/* The value of any part of an expression that was lowered in `scope` (NULL for the world). A part
 * of an aggregate's term has a value only in the scope of an element. */
Value record_value(const Record *record, const Scope *scope, const Expression *expression);
Value record_aggregate_part(const Record *record, const Scope *scope, const Expression *aggregate,
                            AggregatePart part);

/* A scope for each unrolled row of a list, or else one over its probe slots. */
typedef struct {
    Scope *scopes;
    int count;
} RowScopes;

/* Those in which the term of an aggregate was lowered. There are none where `scope` has `rows`: ask
 * those. */
RowScopes record_elements(const Record *record, const Scope *scope, const Expression *aggregate);

/* The record holds the curve's formulas. Without any, it may be NULL, as for drawing the curve. */
Value lower_curve(Graph *graph, const Record *record, const Curve *curve, Value x);

#endif
