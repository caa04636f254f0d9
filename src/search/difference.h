/* Whether two decisions on one world differ, in terms of only the rivals that matter.
 *
 * "The actions differ" compares two whole selections, and a proof about that would have to go
 * through every pair of options. But in a `best` or `first` group the options that are the same in
 * both decisions keep their order. So its pick can change only if an option that is not the same is
 * picked in one decision and not in the other. There is one exception, since ties are not
 * transitive: such an option, without being picked, may top another by so little that a third no
 * longer ties with the highest. */
#ifndef SEARCH_DIFFERENCE_H
#define SEARCH_DIFFERENCE_H

#include "search/space.h"
#include "search/substitution.h"

/* All that `best` and `first` read of an option. */
typedef struct {
    Value score, flags[6];
} OptionFacts;

static inline OptionFacts option_facts(const Option *option) {
    return (OptionFacts){option->score,
                         {option->candidate, option->incumbent, option->running, option->held,
                          option->allowed, option->sound}};
}

/* A decision: a record, whose values are read through a substitution unless that is NULL. */
typedef struct {
    const Record *record;
    Substitution *substitution;
    const bool
        *is_untouched; /* or NULL: the nodes whose options are known to be as in the other view */
} View;

/* `sure` implies that some action or target differs, and that implies `possible`. So a witness of
 * the first is a witness, and a proof about the second is a proof. A difference that is not sure
 * takes two scores that are unequal, but within the tolerance of each other. */
typedef struct {
    Value sure, possible;
} Difference;

/* `suspects`, which may be NULL, has an item for each node of the first model. It marks those that
 * the answer is about. A view of a second model may substitute only values that are equal. */
Difference difference_of(Space *space, View before, View after, bool *suspects);

/* Whether the space's decision changes if a child of a `best` or `first` group and the next swap
 * places. No transition may enter either. */
Difference difference_of_swap(Space *space, int first, int second);

#endif
