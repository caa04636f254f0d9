/* What two sections of tables differ in, named as a designer would name the edit behind it. */
#ifndef SUITE_DIFFERENCES_H
#define SUITE_DIFFERENCES_H

#include "scenario/case.h"

/* With no `was` the thing is new, and with no `now` it is gone. With neither, `subject` says it
 * all. */
typedef struct {
    const char *subject, *was, *now;
} Discrepancy;

typedef struct {
    Discrepancy *items;
    int count;
} Discrepancies;

/* It leaves out what follows from something that it names, as a score does from a weight. It finds
 * none in a sweep or a simulation. */
Discrepancies discrepancies_find(const Case *subject, Span expected, Span actual, Arena *arena);
/* One that these words say all of. */
Discrepancies discrepancies_of_text(const char *text, Arena *arena);

#endif
