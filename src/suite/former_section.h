/* A case's section as it would be under the names that its golden was written with. */
#ifndef SUITE_FORMER_SECTION_H
#define SUITE_FORMER_SECTION_H

#include "suite/respelling.h"
#include "suite/suite.h"

/* What is kept from one case to the next, since a golden's sections mostly use the same names. */
typedef struct {
    Arena arena, patch_arena;
    const Model *model; /* that the rest is about */
    Renames renames;
    const char **names; /* for each renamed thing: its name in the golden, or NULL for today's */
    bool is_stale;      /* the names have changed since the respelling was made */
    Respelling respelling;
} GoldenNames;

GoldenNames golden_names_make(void);
void golden_names_release(GoldenNames *names);

/* `expected` is the golden's section, and `actual` the one that the case has now, which differs.
 * The result has no text if the golden shows no former name. */
WrittenSection former_section(GoldenNames *names, const Suite *suite, const Case *subject,
                              Span expected, Span actual, Arena *arena);

#endif
