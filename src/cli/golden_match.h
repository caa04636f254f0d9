/* Which section of a golden belongs to which case, and which switch in it has changed. */
#ifndef CLI_GOLDEN_MATCH_H
#define CLI_GOLDEN_MATCH_H

#include "cli/golden.h"
#include "scenario/case_file.h"

typedef struct {
    Span *names;    /* for each case, as a heading shows it */
    Span *sections; /* for each case; no start if it has none */
    bool *claimed;  /* for each section of the golden */
    bool in_order;  /* each section belongs to the case at its own position */
} SectionMatch;

SectionMatch golden_match(const Golden *golden, Cases cases, Arena *arena);

/* A heading lists only the first few switches of a sweep or a timeline, so this compares the lines
 * below it. If a switch differs, it sets `was` and `now` to the first such. */
bool find_changed_switch(CaseKind kind, Span expected, Span actual, Span *was, Span *now,
                         Arena *arena);

#endif
