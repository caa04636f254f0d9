/* The values that one decision is lowered over. They are slots at first; a search may put any
 * value of the graph in their place, such as a constant, another model's slot or a next state. */
#ifndef SELECT_BINDINGS_H
#define SELECT_BINDINGS_H

#include "program/graph.h"
#include "select/layout.h"

/* What `Bindings.proposal` holds when it is not an intent's number. */
enum { PROPOSAL_NONE = -1, PROPOSAL_INVALID = -2 };

/* The rows of a list, in the byte order of their ids. Those from the list's length on are absent.
 */
typedef struct {
    int row_count;
    Value *fields; /* row after row */
} UnrolledList;

typedef struct {
    Value *inputs; /* a list's is its length */
    Value *params;
    Value *state; /* by the layout */
    Value event;  /* or -1 */
    Value proposal;
    Value *intent_fields;
    /* For each input. Where it is NULL, lists have any length and stages go through them. */
    UnrolledList *lists;
} Bindings;

/* A fresh slot for everything. `row_counts` has an entry for each input, of which only the lists'
 * matter, and unrolls them; NULL leaves the lists to stages. False when the arena fails. */
bool bindings_create(Bindings *bindings, Graph *graph, const Model *model,
                     const StateLayout *layout, const int *row_counts);

#endif
