/* A space holds only finite traces, up to a limit. Where a decision can set one past that, the
 * space leaves out states that a game can reach, so finding nothing in it proves nothing. */
#ifndef ANALYZE_SEARCH_TRACES_H
#define ANALYZE_SEARCH_TRACES_H

#include "analyze/search/search.h"

/* Sets `escapes` in each such trace's dimension. */
void traces_mark_escapes(Space *space);

/* `result`, unless it is a proof that depends on a marked trace: that is undecided. */
SearchResult traces_doubt(const Space *space, Value truth, SearchResult result);

#endif
