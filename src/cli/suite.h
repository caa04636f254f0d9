/* Runs case files against their goldens. `test` and `report` present the results. */
#ifndef CLI_SUITE_H
#define CLI_SUITE_H

#include "cli/command.h"
#include "scenario/expect.h"

typedef enum {
    GOLDEN_SAME,
    GOLDEN_DECISION_CHANGED, /* the outcome in the heading differs, or a later switch */
    GOLDEN_DETAILS_CHANGED,  /* only other lines do */
    GOLDEN_MISSING,          /* the case has no section */
    GOLDEN_STALE,            /* the section has no case */
} GoldenMatch;

typedef struct {
    const char *name;
    const Case *subject; /* NULL for GOLDEN_STALE */
    int line;            /* in the case file, or 0 */
    GoldenMatch match;
    Failures failures;     /* unmet expectations, and numbers that are not finite */
    Span expected, actual; /* the sections, with no last line end; empty where there is none */
    Span expected_outcome, actual_outcome;
} CaseResult;

typedef struct {
    const char *path; /* NULL for a golden with no case file */
    const char *golden_path, *golden_root;
    int error_line;           /* of the first error, if that is in this file; or 0 */
    const char *errors;       /* why the file could not be run, as whole lines; or NULL */
    const char *golden_fault; /* what is wrong with the golden as a whole; or NULL */
    CaseResult *results;
    int count;
    Pieces golden; /* what it should now hold, if that differs and no expectation failed */
} FileResult;

typedef struct {
    const char *const *paths; /* none means `cases` */
    int path_count;
    const char *golden_folder; /* NULL means `golden`, beside `cases` */
    const char *filter;        /* or NULL */
    /* Called for each file in turn. The result, and its cases, last only for the call. */
    void (*see)(void *context, const FileResult *file);
    void *context;
    const char *only; /* the name of the cases to run, or NULL */
} Suite;

/* Paths that cannot be read are reported to the invocation; errors in a file go in its result. */
void suite_run(const Suite *suite, Invocation *invocation);

static inline bool case_result_passed(const CaseResult *result) {
    return result->match == GOLDEN_SAME && result->failures.count == 0;
}

#endif
