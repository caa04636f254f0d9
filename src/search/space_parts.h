/* What the files that build a space share. */
#ifndef SEARCH_SPACE_PARTS_H
#define SEARCH_SPACE_PARTS_H

#include "search/space.h"

static inline Value implies(Graph *graph, Value condition, Value truth) {
    return graph_or(graph, graph_not(graph, condition), truth);
}

/* space.c */
Space *space_start(const Case *base, int list_bound, bool is_general, Arena *arena);
/* Adds a side, with a fresh slot for everything. */
Bindings space_begin_side(Space *space, const Case *base);
/* Makes a dimension of each slot from `first_fresh` on that the bindings still hold, and lowers the
 * side's decision. */
const Record *space_finish_side(Space *space, const Bindings *bindings, Value first_fresh);
int space_add(Space *space, Dimension dimension);
const SpaceSide *space_side_of(const Space *space, const Record *record);
/* Ids rise with their rows. */
const char *space_invent_id(int row, Arena *arena);
/* Adds a truth that every search takes as given. */
void space_require(Space *space, Value truth);
void space_assume(Space *space, Value truth);

/* space_ranges.c */
/* Narrows the newest side's dimensions to what a game can reach, and requires a well-formed state.
 */
void space_constrain_side(Space *space);

/* space_lemmas.c. `earlier` is a record that it may have planners in common with, or NULL. */
void space_add_lemmas(Space *space, const Record *record, const Record *earlier);
/* For a decision of the same model that follows `first`. */
void space_add_successor_lemmas(Space *space, const Record *first, const Record *second,
                                bool same_world);

#endif
