/* Looks for a world that shows an edit by real decisions alone, where a search gives no answer. */
#ifndef ANALYZE_MUTATE_SCAN_H
#define ANALYZE_MUTATE_SCAN_H

#include "analyze/mutate/mutant.h"

/* Moves each number of each snapshot across its range, the newest snapshot first, until the edit
 * shows. NULL if it never does. */
const Case *mutant_scan(const Baseline *baseline, const Mutant *mutant, Arena *arena);

/* The same, but only from snapshots that choose the edited node, and only either side of where the
 * choice changes, which it finds by halving. That is where a small change to a score shows. */
const Case *mutant_scan_switches(const Baseline *baseline, const Mutant *mutant, Arena *arena);

#endif
