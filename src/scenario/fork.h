/* Where two decisions on one world part ways, and how the two rivals there fared in each model.
 * Both worlds must have just run their models' `explain` schedules. */
#ifndef SCENARIO_FORK_H
#define SCENARIO_FORK_H

#include "scenario/case.h"
#include "scenario/revision.h"

/* Each array is by model. */
typedef struct {
    int groups[2];                    /* the last that both decisions go through */
    int picks[2];                     /* its child, or -1 */
    const char *targets[2];           /* the id of the decision's, or NULL */
    const Transition *transitions[2]; /* the row that fires, or NULL */
} Fork;

/* `machines` has -1 for a model that lacks the machine. */
Fork fork_find(npcwhy_world *const worlds[2], const Revisions *edits, const int machines[2]);

/* What one model picks at a fork. Each array is by model. */
typedef struct {
    const char *name; /* `attack:orc` */
    bool is_running;
    double scores[2];          /* NaN where it has none */
    const char *exclusions[2]; /* why it cannot be picked, or NULL */
} ForkRival;

typedef struct {
    ForkRival rivals[2]; /* the old pick and the new, but for one that is nothing */
    int rival_count;
    const char *reasons[2]; /* the group's in each model, with its rule, margin or transition */
    bool is_plain;          /* both go by scores or by order alone */
} ForkAccount;

ForkAccount fork_describe(npcwhy_world *const worlds[2], const Revisions *edits, const Fork *fork,
                          Arena *arena);

/* Where the world's frame holds a node's values for one target. They last until the next probe. */
typedef struct {
    const Option *option;
    const Scope *scope;
    bool lacks_target; /* the node has targets, and the values are for another one or for none */
} ProbedNode;

ProbedNode world_probe_node(npcwhy_world *world, int node, const char *target);

/* Or NULL. */
const Rule *world_deciding_rule(const npcwhy_world *world, const Node *group);

#endif
