/* Many mutants for the price of one lowering, by what is known as a mutant schema.
 *
 * In a private copy of the model, each edited part becomes `if(switch, edited, original)`. That
 * copy is lowered once. A mutant is then the result with one switch on and the rest off, and only
 * the few values that read its switch are built again. */
#ifndef ANALYZE_SWITCHBOARD_H
#define ANALYZE_SWITCHBOARD_H

#include "analyze/mutant.h"
#include "search/difference.h"

typedef struct Switchboard Switchboard;

/* It adds to the space's graph, so it comes before any copy of the space that is to use it. */
const Switchboard *switchboard_create(Space *space, Arena *arena);

/* Edits have the numbers that edits_list gives them. One that it has changes the state that a
 * decision leaves only by changing the choice. */
bool switchboard_has(const Switchboard *board, int edit);

Difference switchboard_difference(const Switchboard *board, Space *space, int edit);

#endif
