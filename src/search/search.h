/* The front end: finds a witness, which is a point of a space where a truth holds, or proves
 * that there is none. Each function adds one thing to the one before:
 *
 *     search_find        covers the dimensions' ranges as they stand
 *     search_everywhere  also covers long lists and stored states, as a claim must
 *     budget_search      also shares one budget among the searches of a command
 *     jobs_run           runs many of those at once, on every core (jobs.h)
 *
 * The answer is the same on every machine, unless it takes Z3. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "search/pool.h"

typedef enum { SEARCH_FOUND, SEARCH_NONE, SEARCH_UNDECIDED } SearchVerdict;

/* A budget counts operations evaluated: roughly 100 million a second. */
enum { SEARCH_QUICK = 1000000, SEARCH_USUAL = 30000000 };

/* Every budget of the process is multiplied by this, which is 1 until it is set. */
void search_set_effort(double factor);
int64_t search_scaled(int64_t budget);

/* All zeros, or a NULL pointer to it, gives the defaults. */
typedef struct {
    int64_t budget; /* 0 is SEARCH_USUAL */
    /* NULL wants the roundest witness. Otherwise the search starts here, and the witness is as near
     * as it can be pulled: few dimensions changed, each by little, and then round. */
    const double *near;
    const double *hint;  /* a point to try first, such as an earlier witness, or NULL */
    Contest contest;     /* that is likely to be won where the truth holds */
    bool any_witness;    /* skips the rounding, which is several times quicker */
    bool needs_no_proof; /* spares search_everywhere those searches that can give no witness */
    bool use_z3;         /* for what the budget leaves open, if it is installed */
} SearchOptions;

typedef enum {
    SEARCH_OUT_OF_BUDGET,
    SEARCH_NEEDS_PLAN,  /* the answer depends on what a planner does */
    SEARCH_NEEDS_TRACE, /* or on values of a trace that the space leaves out */
    SEARCH_NEEDS_ROWS,  /* or on more targets than it has rows for */
    SEARCH_NEEDS_LIST,  /* or on how the aggregates over a long list hang together */
} SearchObstacle;

typedef struct {
    SearchVerdict verdict;
    /* FOUND: a valid point on the grid at which the truth holds, by the scalar evaluator and the
     * real planner. Dimensions that do not matter hold their usual values, or those of `near`. */
    double *point;
    /* UNDECIDED: the share of the search, from 0 to 1, that is proved to hold no such point. */
    double covered;
    SearchObstacle obstacle;
    const char *culprit;     /* the name of that trace or list */
    bool used_z3, wanted_z3; /* it gave the verdict; it would have been asked, but is missing */
    bool is_hopeless;        /* it is one that more effort than it had seldom settles */
    int64_t spent;
} SearchResult;

/* Over each dimension's low..high, where space->valid holds. Thin sets, such as a lead that equals
 * the margin, need no care: ask with graph_equal. `arena` gets only the point. For a claim about
 * every world, use search_everywhere. */
SearchResult search_find(const Space *space, Value truth, const SearchOptions *options,
                         Arena *arena);

/* How far a question has to be searched. */
typedef struct {
    int rows; /* the targets that a list needs, from list_bound.h */
    /* Traces and the stack hold only what decisions can put there. Otherwise they hold whatever a
     * case or a saved game may. */
    bool in_play;
    int elements; /* further rows in a list that an aggregate reads, for elements that change */
} Extent;

/* The search that claims rest on, in a general space. It gives SEARCH_NONE only if that covers
 * lists of any length and every state of the extent. `options` may not be NULL. */
SearchResult search_everywhere(const Space *space, Value truth, Extent extent,
                               const SearchOptions *options, Arena *arena);

/* Shares effort among the many searches of one command, so that the whole has a limit too. */
typedef struct {
    int64_t most;  /* for one search */
    int64_t spare; /* that may be wasted before the rest are cut short; twice that ends them */
    int64_t spent, wasted; /* on all of them, and on proofs that settled nothing */
    int z3_questions;      /* that are left */
    bool wanted_z3;
} Budget;

Budget budget_make(bool use_z3);

/* search_everywhere, with less than options.budget once much has been wasted, and then none. */
SearchResult budget_search(Budget *budget, const Space *space, Value truth, Extent extent,
                           SearchOptions options, Arena *arena);

/* A sentence: what might settle the questions that budgets have left undecided. */
const char *budget_advice(bool wanted_z3);

/* Whether a longer search might settle an undecided result. */
static inline bool search_needs_effort(const SearchResult *result) {
    return result->obstacle == SEARCH_OUT_OF_BUDGET || result->obstacle == SEARCH_NEEDS_PLAN;
}

/* A sentence, for an undecided result. */
const char *search_obstacle_text(const SearchResult *result, Arena *arena);

#endif
