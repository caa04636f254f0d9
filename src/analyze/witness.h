/* Generates witnesses: worlds in which a truth holds, fit to be saved as cases. Their numbers
 * are round, they stay close to one usual world, and nothing goes on in them that the question
 * does not need. */
#ifndef ANALYZE_WITNESS_H
#define ANALYZE_WITNESS_H

#include "analyze/edge.h"
#include "search/jobs.h"

/* A witness with a longer list than this would be of no use as a case. */
enum { WITNESS_LONGEST_LIST = 128 };

typedef struct {
    /* A general space for each set of params to search under: that of the given case, then each
     * profile's unless the case names one. Jobs work in copies of them. */
    Space **spaces;
    int space_count;
    TargetNeeds needs;
    const Progress *progress;
} WitnessGenerator;

WitnessGenerator witness_generator_make(const Case *base, const Progress *progress, Arena *arena);
void witness_generator_release(const WitnessGenerator *generator);

typedef struct {
    const Edge *edge; /* that the witness is to illustrate, or NULL */
    Value truth;      /* that must hold there */
    Value preferred;  /* not required, but it makes a world a clearer example */
    int rows;         /* of each list, that a proof needs */
    Contest contest;  /* that tends to be won there, if there is no edge */
} WitnessGoal;

/* SEARCH_NONE proves that `truth` holds in no world, under this space's params. */
SearchResult witness_find(Budget *budget, Space *space, WitnessGoal goal, Arena *arena);
/* The world nearest to a point, whatever else is going on there. */
SearchResult witness_find_near(Budget *budget, const Space *space, WitnessGoal goal,
                               const double *near, Arena *arena);

/* Where an earlier witness lies under the space's own params. NULL if it is of another profile, or
 * if the model no longer allows it. */
const double *witness_point_again(const Space *space, const Case *witness, Arena *arena);

/* Words for what a command had no budget left to begin. */
extern const char *const witness_not_tried;
/* Words for an undecided result: "not found: ...". */
const char *witness_obstacle_text(SearchObstacle obstacle);

#endif
