/* How a chooser states its rule. The program has no branches, so an if/else chain is given as data:
 *
 *     an offer:   "this option, if this condition holds"
 *     a tier:     "if this guard holds, pick the first of these offers that holds, for this reason"
 *
 * A chooser makes some offers, closes them into a tier with choice_decide, and repeats. The first
 * tier whose guard holds decides. */
#ifndef SELECT_CHOICE_H
#define SELECT_CHOICE_H

#include "select/lowering.h"

#include <float.h>

typedef struct {
    Option *option;
    Value condition;
} Offer;

/* Its guard must imply one of its offers; with no offers, it selects nothing. */
typedef struct {
    Value guard, reason;
    int first_offer, offer_count;
    bool keeps;     /* every offer is of a running option */
    bool takes_all; /* and not only the first */
    bool completes;
    bool by_lead; /* an option is picked where it `leads`, which no other does */
    /* Where it is not 0: a truth that is quicker to work out than the guard, and gives the same
     * answer to whether the group selects anything. */
    Value quick_guard;
    Value ranking; /* or 0: the first slot of a ranking whose entries are the offers */
} Tier;

typedef struct {
    Lowering *lowering;
    Graph *graph;
    const Node *node;
    NodeRecord *record;
    Option **options; /* of all the children, in order */
    int option_count;
    Arena scratch;
    Tier *tiers;
    int tier_count;
    Offer *offers;
    int offer_count, pending_count;
} GroupChoice;

/* Below every score, for an option that is out of the running. */
static inline Value lowest_score(Graph *graph) {
    return graph_constant(graph, -DBL_MAX);
}

void choice_offer(GroupChoice *choice, Option *option, Value condition);
/* Offers the child's favourite option, where the child is available. */
void choice_offer_child(GroupChoice *choice, int child, Value condition);

/* Whether one of the offers since the last tier holds. */
Value choice_any_offer(const GroupChoice *choice);
/* Each makes a tier of the offers since the last one. */
void choice_decide(GroupChoice *choice, Tier tier);
void choice_decide_if_offered(GroupChoice *choice, npcwhy_reason reason);
/* Offers the running candidate, and gives the tier that keeps it if there is one. */
Tier choice_offer_incumbent(GroupChoice *choice, Value guard, Value reason);
/* The fallback if the group has one, or else nothing. */
void choice_fall_back(GroupChoice *choice, Value guard, Value reason);

/* Nothing, and not even the fallback, since the group has nothing left to do. */
void choice_complete(GroupChoice *choice, Value guard);

/* Folds a value of each option, or gives `none` if there are no options. */
Value choice_fold(GroupChoice *choice, Operation operation, Value none,
                  Value (*value_of)(const GroupChoice *choice, const Option *option));

/* Whether it is the running candidate, for a caller who knows that one of the options is. */
Value choice_is_the_incumbent(const GroupChoice *choice, const Option *option);
Value choice_incumbent_is_held(const GroupChoice *choice);

/* Writes what the tiers come to into the records of the group and its options. */
void choice_resolve(GroupChoice *choice);

/* The rules (gate.c), and then a chooser for each kind of group, a file each. */
void choose_by_rules(GroupChoice *choice);
void choose_best(GroupChoice *choice);
void choose_first(GroupChoice *choice);
void choose_step(GroupChoice *choice);
void choose_state(GroupChoice *choice);
void choose_plan(GroupChoice *choice);
void choose_all(GroupChoice *choice);

#endif
