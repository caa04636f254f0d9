/* What flip-flop and chatter share. Both are about decisions that will not settle. */
#ifndef ANALYZE_CHECK_STEADINESS_H
#define ANALYZE_CHECK_STEADINESS_H

#include "analyze/check/checker.h"

/* There is no event, proposal, timeout or failure, after any of which a switch is by design. */
Value world_is_quiet(Checker *checker);
/* Whether a machine's decision in `record` is what was current before the first decision. */
Value returns_to_current(Checker *checker, const Record *record, int machine);
/* Whether the first decision or `second` chooses a node that waives the lint. */
Value chooses_waived(Checker *checker, Lint kind, const Record *second);

#endif
