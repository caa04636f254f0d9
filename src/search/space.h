/* A model as a formula: every world and state, as a graph over numbered dimensions.
 *
 * A space lowers the model's decision with a free variable, a dimension, for each input, field,
 * param and part of the state. `record` then says which value of the graph holds each step of
 * the decision. A question is a truth, a value that is 0 or 1, which callers build from the
 * record's values at any time and hand to search.h.
 *
 * A point is an array with one double for each dimension. A frame is an array with one for each
 * value of the graph. A list is unrolled to a fixed number of rows, one target in each. */
#ifndef SEARCH_SPACE_H
#define SEARCH_SPACE_H

#include "base/random.h"
#include "scenario/case.h"
#include "search/grid.h"
#include "search/sentences.h"

enum {
    SPACE_CASE_ROWS = -1, /* as a list bound: each list has the case's own rows and ids */
    SPACE_USUAL_ROWS = 3, /* the current target, and two rivals */
    SPACE_MOST_ROWS = 16, /* of a general space */
    SPACE_MODEL_LIMIT = 2,
    SPACE_PLANNER_COST = 2000, /* in operations, of running the planners once */
};

/* So many decimal places that all but the smallest doubles are on the grid. */
enum { PLACES_COMPUTED = 18 };

/* The largest trace that play can reach: adding a step to it rounds back to it. */
#define SPACE_LARGEST_TRACE 1e30

typedef enum {
    DIMENSION_INPUT,        /* `index` is the input; a list's dimension is its length */
    DIMENSION_FIELD,        /* `index` is the list; rows are in the byte order of their ids */
    DIMENSION_PARAM,        /* `index` is the param */
    DIMENSION_STATE,        /* `index` is a position in the layout */
    DIMENSION_EVENT,        /* or -1 */
    DIMENSION_PROPOSAL,     /* as in Bindings */
    DIMENSION_INTENT_FIELD, /* `index` is the model's intent field */
    DIMENSION_EXTRA,        /* the caller's own */
} DimensionKind;

typedef struct {
    DimensionKind kind;
    int side; /* the model that `index` belongs to */
    int index, row, field;
    const Input *type; /* of an input, a field or an intent field; otherwise NULL */
    Value slot;
    /* What searches range over. Change them between searches as you like: equal ends fix it. */
    double low, high;
    double minimum, maximum; /* its usual range, which may be infinite */
    int places;              /* of its grid: 0 for whole numbers, 6 for seconds, otherwise 9 */
    /* What search_everywhere widens the range to, or empty: the values that play can lead to,
     * and those that the library accepts from a case or a saved game. */
    Interval reachable, accepted;
    /* A decision may be able to set this trace to NaN, to infinity or past SPACE_LARGEST_TRACE. */
    bool runs_away;
    bool is_counted; /* a list for which Space.reads_lengths holds */
    double usual;    /* what a witness holds where it does not matter: the base case's value */
} Dimension;

static inline bool dimension_is_length(const Dimension *dimension) {
    return dimension->kind == DIMENSION_INPUT && dimension->type->type == TYPE_LIST;
}

/* One of the models in a space: `diff` and `mutate` compare two. */
typedef struct {
    Case base;
    const Record *record;
    const char ***ids; /* for each list input, the id of each row */
    npcwhy_world *world;
} SpaceSide;

typedef struct Pool Pool;

/* A truth that holds everywhere, and that helps with any question about `subject`. */
typedef struct {
    Value subject, truth;
} Lemma;

/* A plan stage of one of a space's records. */
typedef struct {
    const Record *record;
    const Stage *stage;
    Routine loop;
} PlanStage;

typedef struct {
    Arena *arena;
    Graph *graph;
    const Record *record; /* the first model's decision, over the dimensions' slots */
    Value record_end;     /* all its values are below this */
    Dimension *dimensions;
    int dimension_count;
    /* The state is one that playing could leave, and `assumed` holds. Every search takes it as
     * given. `accepted` is the same for any state that the library takes. */
    Value valid, accepted;
    Value assumed;  /* the model's `assume` */
    int list_bound; /* the rows that each list has */
    bool is_general;
    bool reads_lengths; /* a model can tell two lists apart by count() alone, past the usual rows */
    bool decides_twice; /* a second decision starts from the state that the first leaves */
    Pool *pool;         /* shared with the widened copies that search_everywhere makes */
    SpaceSide sides[SPACE_MODEL_LIMIT];
    int side_count;
    Rests *rests;        /* of a general space: see long_lists.h */
    Value last_may_rest; /* a slot of the same kind, or VALUE_FALSE */
    PlanStage *planned;
    int planned_count;
    Lemma *lemmas;
    int lemma_count;
    int *dimension_by_slot;
    int indexed_count;
} Space;

/* ---- Making a space, and setting its ranges ---- */

/* Params are fixed to the case's, and all else is free. With SPACE_CASE_ROWS the lists' lengths
 * are fixed too; otherwise they hold up to `list_bound` targets, with the ids a, b, c... */
Space *space_create(const Case *base, int list_bound, Arena *arena);
/* A space for proofs, from a blank case of each model. It unrolls each list to `rows` targets
 * (see list_bound.h), up to SPACE_MOST_ROWS, but searches use only the usual rows until
 * search_everywhere widens them. A list may be far longer than its rows, with copies of the
 * last; a trace may be off the grid; and an input's usual value is near to 0. With two models, a
 * world need meet only one model's assumptions. */
Space *space_create_general(const Case *bases, int model_count, int rows, Arena *arena);
/* A copy over a copy of its graph, which can grow without harm to the original. It borrows that
 * one's worlds and pool. */
Space space_copy(const Space *original, Graph *graph, Arena *arena);
/* Frees what the arena does not own. */
void space_release(Space *space);

/* The dimension of the first model, or -1. `row` and `field` matter only for DIMENSION_FIELD. */
int space_find(const Space *space, DimensionKind kind, int index, int row, int field);
/* The dimension whose slot this is, or -1. */
int space_dimension_of(const Space *space, Value slot);
/* Adds a DIMENSION_EXTRA. Points made before this or space_add_model are too short after it. */
int space_add_dimension(Space *space, double low, double high, int places);

/* What a dimension of the state is, or NULL for any other. */
const StateVariable *space_state_variable(const Space *space, const Dimension *dimension);
bool space_is_trace(const Space *space, const Dimension *dimension);
/* The cell that a dimension of the state belongs to. */
const char *space_cell_name(const Space *space, const Dimension *dimension);

/* Holds the inputs among these at the first model's base values. */
void space_fix_inputs(Space *space, const Variable *variables, int count);
/* Adds what limits every claim about the space: its grid, fixed inputs and assumptions. */
void space_describe_bounds(const Space *space, Sentences *sentences, Arena *arena);
/* Adds, for each trace, the range that playing can take it over. */
void space_describe_traces(const Space *space, Sentences *sentences, Arena *arena);

/* Fixes every dimension. */
void space_fix_all(Space *space, const double *point);
static inline void space_fix(Space *space, int dimension, double value) {
    space->dimensions[dimension].low = space->dimensions[dimension].high = value;
}
static inline void space_free(Space *space, int dimension) {
    space->dimensions[dimension].low = space->dimensions[dimension].minimum;
    space->dimensions[dimension].high = space->dimensions[dimension].maximum;
}

/* ---- Adding decisions, and truths about them ---- */

/* A copy of a record's bindings, for the caller to change and lower again. */
Bindings space_copy_bindings(Space *space, const Record *record);
/* Another decision of the same model as `like`. */
const Record *space_lower(Space *space, const Record *like, const Bindings *bindings);
/* The decision after `record`: the same world, no time passed, no event and no proposal. */
const Record *space_lower_next(Space *space, const Record *record);
Bindings space_next_bindings(Space *space, const Record *record);
/* The same, from those bindings with some inputs moved a very little. */
const Record *space_lower_nudged(Space *space, const Record *record, const Bindings *bindings);
/* A second model's decision. Inputs, words, fields, nodes, cells, events and intents are shared by
 * name, over the values that both models accept; what only it has gets dimensions of its own. Its
 * assumptions are left to the caller. */
const Record *space_add_model(Space *space, const Case *base);
/* Frees what the second model holds in a copy of a space, which is of no more use. */
void space_drop_model(Space *space);

/* Whether two inputs or fields of one name have any value in common. */
bool space_can_share(const Input *first, const Input *second);
/* The machine of `to` that has the same nodes, and the position in `first`'s state that has the
 * same meaning; or -1. */
int space_match_machine(const Record *from, int machine, const Record *to);
int space_match_state(const Record *own, int position, const Record *first);

/* Whether the world and the state that a record is lowered over meet the model's `assume`. */
Value space_assumed(Space *space, const Record *record);
/* Whether any current action has this status. */
Value space_has_status(Space *space, const Record *record, npcwhy_status status);
/* Whether two decisions differ in some machine's action or target. Actions match by name. */
Value space_differs(Space *space, const Record *left, const Record *right);
Value space_machine_differs(Space *space, const Record *left, int machine, const Record *right);
/* For each position of `right`'s state, whether two decisions that choose alike leave a different
 * timer, cell or stack there. One more entry says whether only one of them restarts. */
const Value *space_next_state_differs(Space *space, const Record *left, const Record *right,
                                      Arena *arena);

/* ---- Points ---- */

/* Each dimension's usual value: the base case, if the space has its rows. */
double *space_usual_point(const Space *space, Arena *arena);
/* Any value of its grid from low to high, each as likely. */
double dimension_sample(const Dimension *dimension, Random *random);
/* Where a case lies along a dimension. `frame` is that of a world which the case has been
 * applied to. A field or a current target depends on how the space orders a list's rows, so the
 * caller places those. */
double case_coordinate(const Dimension *dimension, const Case *subject, const double *frame);
/* The point where a case lies, in a space that was made for its model. Targets past the space's
 * rows are left out. It applies the case to the space's world. */
double *point_of_case(const Space *space, const Case *subject, Arena *arena);
/* The row that a space gives this target, as it keeps them in the byte order of their ids; or -1.
 */
int case_list_rank(const CaseList *list, const char *id);
int case_longest_list(const Case *subject);
/* Moves a point into each dimension's range, and on to its grid unless it is fixed. */
void space_move_inside(const Space *space, double *point);
/* Puts a point in a frame, with what the planners make of it. Gives the first value that it has not
 * yet worked out. */
Value space_start_frame(const Space *space, const double *point, double *frame);
/* Every value of the graph as it stands, at a point. Plans come from the real planner. */
double *space_evaluate(const Space *space, const double *point, Arena *arena);
/* The range that a search covers if it goes on to `beyond`: a fixed dimension stays as it is. */
Interval dimension_widened(const Dimension *dimension, Interval beyond);
/* For each dimension, whether any plan depends on it. */
const bool *space_planner_inputs(const Space *space, Arena *arena);
/* The world and the state that a record is lowered over, as an unnamed case. */
Case space_case(const Space *space, const Record *record, const double *point, Arena *arena);
Case space_case_of_frame(const Space *space, const Record *record, const double *frame,
                         Arena *arena);
/* `attack:a`, or `nothing`, for an action and a target's row as a frame holds them. */
const char *space_choice_name(const Space *space, const Record *record, double action, double row,
                              Arena *arena);
/* Whether npcwhy_decide, on that case, decides what the record does. */
bool space_confirm(const Space *space, const Record *record, const double *point);

#endif
