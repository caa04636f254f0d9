/* Runs case files against their goldens (suite.c, file_run.c), words what that found once for every
 * way of presenting it (test_findings.c), and gathers what the cases reach (coverage.c). */
#ifndef SUITE_SUITE_H
#define SUITE_SUITE_H

#include "analyze/coverage/coverage.h"
#include "platform/progress.h"
#include "scenario/case_file.h"
#include "suite/case_run.h"
#include "suite/decisions.h"
#include "suite/differences.h"

typedef enum {
    GOLDEN_SAME,
    GOLDEN_DECISION_CHANGED, /* the outcome in the heading differs, or a later switch */
    GOLDEN_DETAILS_CHANGED,  /* only other lines do */
    GOLDEN_MISSING,          /* the case has no section */
    GOLDEN_STALE,            /* the section has no case */
} GoldenMatch;

typedef struct {
    const char *name;
    int line; /* in the case file, or 0 */
    GoldenMatch match;
    Failures failures; /* unmet expectations, and numbers that are not finite */
    /* The sections, with no last line end; empty where there is none. Unless there are two that
     * differ, or no case, they and the outcomes are given to `see_case` only. */
    Span expected, actual;
    Span expected_outcome, actual_outcome;
    Discrepancies discrepancies; /* between two sections that differ */
    bool is_held;                /* its section stays as it was, even if the golden is written */
    bool shrinks;                /* its section is a table, and would be written as decisions */
    /* Of the model, if the case is a row of `boundaries` whose decision has changed; or NULL. */
    const char *outdating_model;
} CaseResult;

/* The results of a file; or, where they are too many to hold, of one part of it. */
typedef struct {
    const char *path; /* NULL for a golden with no case file */
    const char *golden_path, *golden_root;
    int error_line;           /* of the first error, if that is in this file; or 0 */
    const char *errors;       /* why the file could not be run, as whole lines; or NULL */
    const char *golden_fault; /* what is wrong with the golden as a whole; or NULL */
    CaseResult *results;
    int count;
    bool continues; /* it is not the first part */
    bool settled;   /* its golden has been written afresh */
    bool blocked;   /* an expectation has failed, so far, so that its golden may not be written */
    double seconds; /* of processor time, on the thread that read it */
} FileResult;

typedef enum {
    UPDATE_NONE,
    UPDATE_DETAILS, /* write the section of each case whose decision stands and meets its expect */
    UPDATE_ALL, /* write each golden that is out of date, unless an expectation in its file fails */
} Update;

typedef struct {
    const char *const *paths; /* none means `cases` */
    int path_count;
    const char *golden_folder; /* NULL means `golden`, beside `cases` */
    const char *filter;        /* or NULL */
    /* Called for each file, or part, in turn. The result lasts only for the call. */
    void (*see)(void *context, const FileResult *file);
    void *context;
    const char *only; /* the name of the cases to run, or NULL */
    Update update;
    /* NULL; or called as each case is run, though an error may yet void the file's results. */
    void (*see_case)(void *context, const FileResult *file, const CaseResult *result,
                     const Case *subject);
    const Overrides *overrides;
    Models *models;
    const Progress *progress; /* or NULL */
    /* Takes the paths that cannot be read or written. Errors in a file go in its result. */
    Diagnostics *diagnostics;
    /* Runs the case, and appends its section. Only the first line of that starts with "== ". For
     * snapshots it is called on several threads at once. */
    void (*write_section)(CaseRun *run, Buffer *text, MarkedBlocks *marked);
    bool is_scout; /* it gives up a file at the first case that is not a snapshot that passes */
} Suite;

void suite_run(const Suite *suite);

static inline bool case_result_passed(const CaseResult *result) {
    return result->match == GOLDEN_SAME && result->failures.count == 0;
}

/* `settled` says that its golden has just been written or pruned. */
static inline bool case_result_is_accepted(const CaseResult *result, bool settled) {
    return settled && !result->is_held;
}

/* In the order of the report. */
typedef enum {
    FINDING_DECISION,
    FINDING_DETAILS,
    FINDING_EXPECTATION,
    FINDING_GOLDEN, /* a golden or a section is missing, or a section has no case */
    FINDING_ORPHAN,
    FINDING_ERROR,
    FINDING_KIND_COUNT,
} FindingKind;

enum { MOST_KEPT_FINDINGS = 50 }; /* of each kind and file, for text that is brief */

typedef struct {
    FindingKind kind;
    bool accepted; /* --update or --prune has dealt with it */
    int result;    /* the number of the file's result, or -1 for the file as a whole */
    const char *path;
    int line;         /* or 0 */
    const char *name; /* of the case, or NULL */
    const char *message;
    int cause; /* its place among the causes, or -1 */
    bool is_of_outdated_row;
} TestFinding;

/* The cases of one cause that make the same change of decision, whatever their targets. */
typedef struct {
    const char *change; /* `repair -> help` */
    int count;
} ChangeCount;

/* The cases whose sections differ from their goldens' in the same things. */
typedef struct {
    Discrepancies shared; /* with the values of the first case; none if nothing could be named */
    bool *vary;           /* for each: other cases have other values */
    bool accepted;
    int count, changed; /* of cases, and of those whose decision has changed */
    ChangeCount *changes;
    Names change_names;
} Cause;

typedef struct {
    Cause *items;
    Names keys;
} Causes;

/* causes.c. `change` is NULL where the decision stands. Gives the cause's place. */
int causes_add(Causes *causes, Discrepancies discrepancies, const char *change, bool accepted,
               Arena *arena);
/* What its cases share: "the margin is 0.13, was 0.15". NULL if nothing could be named. */
const char *cause_text(const Cause *cause, Arena *arena);

typedef struct {
    Arena *arena;
    TestFinding *items;
    int count;
    Causes causes;
    Arena *causes_arena; /* for the causes, if they are to outlast the items; or NULL */
    int passed, failed;
    /* Text lists only the first few findings of each kind, so the rest need only be counted. */
    bool is_brief;
    int left_out[FINDING_KIND_COUNT][2]; /* by kind, and then by `accepted` */
    int outdated_rows; /* unmet expectations among those, which only repeat a changed decision */
    double seconds;    /* of all files */
} TestFindings;

extern const char *const finding_kind_names[FINDING_KIND_COUNT];

/* Adds the file's findings and counts, those of the whole file first and the rest in the order of
 * its results. `settled` says that its golden has just been written or pruned. */
void test_findings_add(TestFindings *findings, const FileResult *file, bool settled);

typedef struct {
    Arena *arena;
    Models *models;
    Tracker **trackers; /* one for each model; a space points into each, so they must not move */
    int count;
} SuiteCoverage;

/* The case lasts only for the call; its model lasts until suite_coverage_end. */
void suite_coverage_see(SuiteCoverage *coverage, const Case *subject);
/* Gives what the cases reach, for each of `count` models, and releases the trackers. */
const Coverage *suite_coverage_end(SuiteCoverage *coverage, const Progress *progress);

#endif
