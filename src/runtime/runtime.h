/* What stands behind the public handles. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "base/floats.h"
#include "program/columns_pass.h"
#include "program/program.h"
#include "select/hazards.h"

/* In structure/structure.h. */
typedef struct Structure Structure;
typedef struct Statement Statement;
typedef struct Variant Variant;

typedef struct PlanRules PlanRules;

/* Routines in the order that they run: before[0], stages[0], before[1], ... before[stage_count]. */
typedef struct Schedule Schedule;
struct Schedule {
    Routine *before;
    int *stages; /* positions in `loops` */
    int stage_count;
    const Schedule *loops;  /* one pass of each stage */
    const Stage *stage;     /* that this is one pass of, or NULL */
    int planner;            /* of a plan's pass: which of a world's planners searches */
    const PlanRules *rules; /* of a plan's pass, or NULL */
    int *fields;            /* of a pass over a list: those that it reads */
    int field_count;
    const ColumnPass *columns; /* the same pass for a block of rows at once, or NULL */
};

/* The plan of a world's ColumnMemory: a table for each list, and then room for any one pass. */
typedef struct {
    ColumnTable *tables;    /* for each input; NULL in a model without lists */
    const int *every_field; /* 0, 1, 2 and so on, as far as the widest list */
    uint32_t first_free, column_count, truth_count;
} ListLayout;

typedef struct ExactRanges ExactRanges;

struct npcwhy_model {
    Arena arena;
    Model model;
    StateLayout layout;
    Graph graph;
    Record record; /* over slots, with the lists left to stages */
    ListLayout list_layout;
    const Hazards *hazards; /* for each node */
    const ExactRanges *ranges;
    Schedule decide;  /* trimmed to each machine's action, target, reason and change */
    Schedule follow;  /* what the next state, the exits and the enters need besides */
    Schedule *probes; /* for each node that picks a target: all of its probe option */
    Schedule explain; /* the whole record */
    Schedule plans;   /* what every group's plan needs */
    Value **results;  /* for each machine, by Result: where those schedules leave them */
    /* What decides for games. It takes longer to make than `decide` does, so the tools go without
     * it, and it is NULL. */
    const Structure *structure;
    const Schedule *structure_loops; /* for each of its stages */
};

/* The rows are in the caller's order, and their fields are admitted as they are read. A list of
 * one block is read into its table when it is set, and a longer one by each pass. */
typedef struct {
    int count;
    const char *const *ids;
    const double *fields;
} TargetList;

typedef struct {
    char text[NPCWHY_TARGET_ID_LIMIT + 1];
    uintptr_t source; /* where the text was copied from: only a hint for finding its row */
} TargetId;

typedef struct Planner Planner;

/* The last call of one of the structure's regions. */
typedef struct {
    uint64_t decision;
    const Statement *next;
} RegionCall;

struct npcwhy_world {
    Arena arena;
    const npcwhy_model *model;
    double *frame;        /* an input that is not set holds NaN */
    double *inputs;       /* the part of the frame that holds them, in order */
    int missing_count;    /* of such inputs */
    TargetList *lists;    /* for each input */
    ColumnMemory columns; /* by the model's list_layout */
    Kernel kernel;
    Planner **planners; /* for each stage */
    TargetId *
        ids; /* those of the state that it last decided for, in a model with cooldowns per target */
    const Structure *structure; /* the model's, as it was when the world was made */
    RegionCall *calls;          /* for each of its regions */
    uint64_t decision_count;    /* it rises with each run of the structure or of a schedule */
    uint64_t proposed_after;    /* that count, when the reply was last set */
    int profile;                /* that was last set, or NPCWHY_NONE */
    const Value **results;      /* for each machine, by Result: where the last decision has them */
    /* What reading the proposal found. ACCEPTED here still depends on the state. */
    npcwhy_intent_verdict proposal_verdict;
    Buffer proposal_text;  /* the raw reply */
    Buffer proposal_fault; /* what is wrong with it, in words */
    bool decided;          /* the frame holds a decision */
    bool followed;         /* and what follows from it */
    bool planned;          /* and the planners hold its plans */
};

/* The rows of targets are not kept here: each decision finds them from the ids. */
struct npcwhy_state {
    const npcwhy_model *model;
    TargetId *targets; /* for each of the layout's, so first for each machine */
    double values[];   /* by the layout */
};

/* errors.c: diagnostics that can be handed to a caller of the public API. */
struct npcwhy_errors {
    Arena arena;
    Diagnostics diagnostics;
    const char *text;
};

/* NULL means no memory. */
npcwhy_errors *errors_create(npcwhy_allocator allocator);

/* Ends a public call that has something to report: `refusal` with the errors in *out (which may be
 * NULL) if some were reported, or else NPCWHY_NO_MEMORY. It takes ownership of `errors`. */
npcwhy_result errors_hand_over(npcwhy_errors *errors, npcwhy_result refusal, npcwhy_errors **out);

/* Gives text to a caller of the public API as snprintf would. `output` and `length` may be NULL. */
void text_copy_out(Span text, char *output, size_t capacity, size_t *length);
/* The same for a buffer, which it releases. One that has failed gives NPCWHY_NO_MEMORY and "". */
npcwhy_result text_hand_over(Buffer *text, char *output, size_t capacity, size_t *length);

/* npcwhy_model_load_with, for callers with diagnostics of their own. NULL on failure. */
npcwhy_model *compiled_model_create_with(const Source *source, const BaseReader *reader,
                                         npcwhy_allocator allocator, Diagnostics *diagnostics);

static inline npcwhy_model *compiled_model_create(const Source *source, npcwhy_allocator allocator,
                                                  Diagnostics *diagnostics) {
    return compiled_model_create_with(source, NULL, allocator, diagnostics);
}

/* Lowers and schedules a model whose `arena` and `model` are set. False when the arena fails. */
bool compiled_model_finish(npcwhy_model *compiled);

/* Gives a model its structure, which the worlds that are made afterwards use. False when the arena
 * fails. */
bool compiled_model_structure(npcwhy_model *compiled, int effort);

/* A state that the arena owns. NULL when it fails. */
npcwhy_state *state_create_in(const npcwhy_model *model, Arena *arena);
void state_set_target(npcwhy_state *state, int target, const char *id);
/* The list that one of the state's targets is from, or -1 if it stands for none. */
static inline int state_target_list(const npcwhy_state *state, int target) {
    return layout_target_list(&state->model->layout, &state->model->model, state->values, target);
}

/* `count` states, where each variable's column is `pitch` past the last. */
typedef struct {
    double *values;
    size_t pitch;
    int count;
    const Kernel *kernel; /* not needed for a single state */
} StateColumns;

/* npcwhy_state_advance on each, in the default floating-point environment. */
npcwhy_result states_advance(const StateLayout *layout, const StateColumns *states, double seconds);

/* What a state stores of one number of `Record.next`. */
static inline double state_variable_keep(StateKind kind, double value) {
    return kind == STATE_COOLDOWN ? number_round_seconds(value) : value;
}

static inline bool is_handle(int32_t handle, int count) {
    return handle >= 0 && handle < count;
}

/* Whether admitting the value would leave it as it is. This is quick, and may wrongly say no. */
static inline bool needs_no_admitting(const Input *input, double value) {
    return value >= input->minimum && value <= input->maximum &&
           (!input->whole || (fabs(value) + 0x1p52) - 0x1p52 == fabs(value));
}

static inline double admit_quickly(const Input *input, double value) {
    return needs_no_admitting(input, value) ? value : input_admit(input, value);
}

/* world.c */
/* Forgets an input's value, for its default if that is allowed and it has one. */
void world_reset_input(npcwhy_world *world, int input, bool allows_default);
/* NaN marks it as missing. */
void world_store_input(npcwhy_world *world, int input, double value);

/* inputs.c. Check the arena after the first. */
const ExactRanges *exact_ranges_create(const Model *model, Arena *arena);
/* The public setters, for callers that are already in the default floating-point environment. */
npcwhy_result world_set_input(npcwhy_world *world, int32_t input, double value);
npcwhy_result world_set_input_float(npcwhy_world *world, int32_t input, float value);

/* lists.c. Check the arena after either of the first two. */
ListLayout list_layout_create(const Model *model, Arena *arena);
void world_create_columns(npcwhy_world *world);
npcwhy_result world_set_targets(npcwhy_world *world, int32_t list, int32_t count,
                                const char *const *ids, const double *fields);
/* Puts the row of each of the state's targets in the frame. */
void world_find_targets(npcwhy_world *world, const npcwhy_state *state);
void world_fetch_fields(npcwhy_world *world, const Stage *stage);

/* schedule.c */
bool schedules_build(npcwhy_model *model);
/* For the decision, the next state and these values of the record, and perhaps no others. A model
 * with stages gets its `explain` schedule, which its probes rely on. Check the arena after it. */
Schedule schedule_trim(const npcwhy_model *model, const Value *values, int count, Arena *arena);
/* One pass of each of these stages, which are not the record's. A pass works out only what depends
 * on its probe slots: the caller sees to the rest. A pass over a list is also compiled for the
 * columns, so call this before making a world. NULL when the arena fails. */
const Schedule *loops_build(npcwhy_model *model, const Stage *stages, int stage_count);

/* decide.c: loads the state into the frame, and runs one of the model's schedules. */
npcwhy_result world_run(npcwhy_world *world, const npcwhy_state *state, const Schedule *schedule);
/* The same for a decision alone, by the model's structure if it has one. */
npcwhy_result world_decide(npcwhy_world *world, const npcwhy_state *state);
void stage_run(npcwhy_world *world, const Schedule *loop);

static inline void schedule_run(npcwhy_world *world, const Schedule *schedule) {
    for (int index = 0; index < schedule->stage_count; index++) {
        routine_run(schedule->before[index], world->frame);
        stage_run(world, &schedule->loops[schedule->stages[index]]);
    }
    routine_run(schedule->before[schedule->stage_count], world->frame);
}

npcwhy_decision world_decision(const npcwhy_world *world, int machine);
/* NULL where the decision has no target. */
const char *world_target_id(const npcwhy_world *world, npcwhy_decision decision);
/* Runs the `follow` program if it has not run. False if the frame holds no decision. */
bool world_follow(npcwhy_world *world);
void world_write_next(npcwhy_world *world, npcwhy_state *next);

/* interpreter.c */
void variant_run(npcwhy_world *world, const Variant *variant);

/* planner.c */
typedef struct {
    int node;
    double cost;
} PlanStep;

/* NULL when the arena fails. */
Planner *planner_create(const Model *model, const Stage *stage, Arena *arena);

/* plan_rules.c: `pass` is the program of the stage's loop. With `shows_present`, each run leaves
 * the probed values as they are in the real world, for explanations and simulations to read. NULL
 * when the model's arena fails. */
const PlanRules *plan_rules_create(npcwhy_model *model, const Stage *stage, Program pass,
                                   bool shows_present);

/* Fills the stage's slots, where the world's frame has the inputs at `inputs`. Any stage of the
 * planner's group will do. A loop without rules is searched more slowly and every time, and shows
 * the present. */
void planner_run(Planner *planner, const Stage *stage, const Value *inputs, npcwhy_world *world,
                 const Schedule *loop);

/* Of the last run. */
int planner_length(const Planner *planner);
PlanStep planner_step(const Planner *planner, int index);

/* What the stage reads of one child, by StepPart. */
static inline const Value *plan_step_reads(const Stage *stage, int child_index) {
    return &stage->reads[1 + child_index * (STEP_FACTS + stage->fact_count)];
}

/* Fills probe slots from one row of a list, and runs what depends on them. */
static inline void probe_row(npcwhy_world *world, int list, Value first_slot, int row,
                             const Schedule *loop) {
    const Input *type = &world->model->model.inputs[list];
    const double *fields = world->lists[list].fields;
    const ptrdiff_t first = (ptrdiff_t)row * type->field_names.count;
    double *slots = &world->frame[first_slot];
    slots[0] = row;
    for (int index = 0; index < loop->field_count; index++) {
        const int field = loop->fields[index];
        slots[1 + field] = admit_quickly(&type->fields[field], fields[first + field]);
    }
    schedule_run(world, loop);
}

/* aggregate.c */
void aggregate_run(npcwhy_world *world, const Stage *stage, const Schedule *loop);

/* shortlist.c */
void shortlist_run(npcwhy_world *world, const Stage *stage, const Schedule *loop);
/* The first of a node's hazards that happens, for any target, in the decision that the `explain`
 * schedule has just made; or NULL. */
const Hazard *world_find_hazard(npcwhy_world *world, int node);
/* Works out the whole of a node's probe option, for the target in this row. */
void shortlist_probe(npcwhy_world *world, int node, int row);

static inline double world_input(const npcwhy_world *world, int input) {
    return world->frame[world->model->record.bindings.inputs[input]];
}

static inline double world_param(const npcwhy_world *world, int param) {
    return world->frame[world->model->record.bindings.params[param]];
}

#endif
