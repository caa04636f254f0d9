/* A space holds only finite traces, up to a limit. Where a decision can set one past that, the
 * space leaves out states that a game can reach, so finding nothing in it proves nothing. */
#ifndef ANALYZE_SEARCH_TRACES_H
#define ANALYZE_SEARCH_TRACES_H

#include "analyze/search/space.h"

/* Sets `escapes` in each such trace's dimension. */
void traces_mark_escapes(Space *space);

/* The name of such a trace that a truth depends on, or NULL. */
const char *traces_escape_under(const Space *space, Value truth);

#endif
