/* The solver proves that a tape's goal holds nowhere, or finds where it does. solver.c is the
 * algorithm and the place to start; this header has its parts from the bottom up.
 *
 * Every part keeps one invariant: it may rule a point out of a box only if the goal is false
 * there, on doubles as the tape runs them, and it must name the facts that this rests on. */
#ifndef SEARCH_SOLVER_H
#define SEARCH_SOLVER_H

#include "search/sampler.h"
#include "search/search.h"

/* ---- solver_conflict.c ---- */

/* Why a fact holds: a node of the implication graph. Node 0 rests on no branch. */
typedef struct {
    int node;
} Antecedent;

#define NO_ANTECEDENT ((Antecedent){0})

/* What the solver branches on and learns about: that a value is in one of two ranges that cover
 * it; or, of a minimum or a maximum, that it is one of its two operands. */
typedef struct {
    Value value;
    int choice; /* 1 + the operand, or 0 */
    double cut; /* the lower range ends here, and the upper starts at `past` */
    double past;
    bool upper;
} Literal;

static inline Literal literal_opposite(Literal literal) {
    literal.choice = literal.choice ? 3 - literal.choice : 0;
    literal.upper = !literal.upper;
    return literal;
}

static inline Literal literal_of_truth(Value value, bool holds) {
    return (Literal){value, 0, 0, 1, holds};
}

typedef struct {
    Antecedent parts[2]; /* earlier nodes, from which it follows; a branch has none */
    int depth;           /* the branches that had been taken when it was added, itself included */
    bool is_literal;
    Literal literal;
} Implication;

/* Literals that cannot all hold. The clause proper is that one of them is false. */
typedef struct {
    Literal *literals;
    int count;
} LearnedClause;

typedef struct {
    Arena *arena;
    Implication *nodes;
    int count, capacity;
    int depth;
    Worklist marked; /* working space for a conflict, as is the next; each has room for all nodes */
    int *causes;
    LearnedClause *clauses;
    int clause_count;
    int64_t learned;
    double *activity; /* for each value: how much it has had to do with recent conflicts */
    Value *active;    /* the values that have had anything to do with one */
    int active_count;
    double bump;
    int64_t spent;
} ImplicationGraph;

ImplicationGraph implications_make(int value_count, Arena *arena);

/* A node that follows from two others. implications_both makes one only where neither will do. */
Antecedent implications_join(ImplicationGraph *implications, Antecedent left, Antecedent right);
static inline Antecedent implications_both(ImplicationGraph *implications, Antecedent left,
                                           Antecedent right) {
    if (!left.node || left.node == right.node) {
        return right;
    }
    return right.node ? implications_join(implications, left, right) : left;
}

/* A node for a literal that the solver branches on, and for one that follows from others. */
Antecedent implications_branch(ImplicationGraph *implications, Literal literal);
Antecedent implications_derive(ImplicationGraph *implications, Literal literal,
                               Antecedent antecedent);

/* What a conflict shows: from this depth on, the literal must hold. A depth of -1 means that the
 * conflict rests on no branch. */
typedef struct {
    Literal literal;
    int depth;
    int cause_count; /* of the graph's `causes`, which are the nodes that it follows from */
} Backjump;

/* It also learns a clause. */
Backjump implications_analyse(ImplicationGraph *implications, Antecedent conflict);
/* Why the literal holds. Call it once the box is back at that depth. */
Antecedent implications_of_backjump(ImplicationGraph *implications, Backjump backjump);

/* ---- solver_box.c ---- */

/* What a value had before a change, so that backtracking can put it back. */
typedef struct {
    Value value;
    int choice;
    Interval range;
    Antecedent antecedent;
} TrailEntry;

typedef struct {
    Value value; /* plus one, so that zeroed memory is empty */
    Operation operation;
    Value operands[3];
} CongruenceEntry;

/* A part of the space: a range for every value of a tape, narrowed by the branches taken and by
 * all that follows from them. The arrays down to `settled` have an item for each value. */
typedef struct {
    const Tape *tape;
    Arena *arena;
    Interval *ranges;
    Antecedent *antecedents; /* of each range */
    int *choices; /* of a minimum or a maximum: 1 + the operand that it is taken to be, or 0 */
    Antecedent *choice_antecedents;
    Value *representatives; /* the first value that each is known to equal */
    Antecedent *class_antecedents;
    bool *settled; /* it is known to equal one of its operands */
    bool empty;    /* it holds no witness, and `conflict` says why */
    Antecedent conflict;
    ImplicationGraph implications;
    int64_t spent;

    const Interval *breakpoints; /* see solver_perturbation.c */
    Worklist forward, backward;  /* the operations that are yet to be run each way */
    bool *constrained;           /* it has at some time been narrowed by more than its operands */
    bool progressed;
    TrailEntry *trail;
    int trail_count, trail_capacity;
    CongruenceEntry *entries;
    size_t entry_count;
} Box;

/* The whole tape, with its goal taken as true. */
Box box_make(const Tape *tape, Arena *arena);

void box_narrow(Box *box, Value value, Interval range, Antecedent antecedent);
void box_impose(Box *box, Literal literal, Antecedent antecedent);
/* Draws the consequences, which may find the box empty. If `thoroughly`, it also finds equal
 * values, and brings the representatives up to date. */
void box_propagate(Box *box, bool thoroughly);

/* A point in the search to go back to. */
typedef struct {
    int trail_count, node_count, depth;
} BoxCheckpoint;

static inline BoxCheckpoint box_checkpoint(const Box *box) {
    return (BoxCheckpoint){box->trail_count, box->implications.count, box->implications.depth};
}

void box_backtrack(Box *box, BoxCheckpoint checkpoint);

static inline Antecedent box_both(Box *box, Antecedent left, Antecedent right) {
    return implications_both(&box->implications, left, right);
}

static inline void add_antecedent(Box *box, Antecedent *antecedent, Antecedent more) {
    *antecedent = box_both(box, *antecedent, more);
}

/* Why two values have the ranges that they have. */
static inline Antecedent range_antecedent(Box *box, Value left, Value right) {
    return box_both(box, box->antecedents[left], box->antecedents[right]);
}

/* ---- solver_congruence.c ---- */

void box_find_congruences(Box *box);
/* The first value that was entered with this operation and these operands, since the keys were
 * last forgotten. It enters `value` if there is none. */
Value box_first_with(Box *box, Value value, Operation operation, const Value operands[3]);
void box_forget_keys(Box *box);

/* ---- solver_perturbation.c ---- */

/* Narrows each difference of two values that are nearly equal. The box has no branches, and has
 * just been propagated thoroughly. */
void deviations_narrow_differences(Box *box, Arena *arena);

/* ---- solver_linear.c ---- */

/* Marks the box empty if the comparisons that it has settled contradict each other. It must have
 * just been propagated thoroughly. `frame` is a point to start from, and `scratch` is reset. */
void linear_refute(Box *box, const double *frame, Arena *scratch);

/* ---- solver.c ---- */

/* What the solver goes back to, to undo one branch and all after it. */
typedef struct {
    BoxCheckpoint checkpoint;
    double open; /* the share of the whole search that is still open below that */
} DecisionLevel;

typedef struct {
    Box box;
    Sampler *sampler;
    Arena scratch;
    bool *marks;
    DecisionLevel *levels; /* by depth, up to the box's own */
    int level_count;
    bool needs_numbers; /* it has at some time had no truth left to branch on */
} Solver;

Solver solver_make(Sampler *sampler, Arena *arena);
void solver_release(Solver *solver);

static inline int64_t solver_spent(const Solver *solver) {
    return solver->box.spent + solver->box.implications.spent + solver->sampler->spent;
}

/* Starts again from the whole box, keeping what it has learned, and goes on until it has spent
 * `limit` in all. Unless `is_thorough`, it relates numbers to each other only where it has no truth
 * left to branch on. On SEARCH_FOUND the sampler stands on a witness. */
SearchVerdict solver_run(Solver *solver, bool is_thorough, int64_t limit);

/* An estimate, from 0 to 1, of how much is proved to hold no witness. */
static inline double solver_covered(const Solver *solver) {
    return 1 - solver->levels[0].open;
}

#endif
