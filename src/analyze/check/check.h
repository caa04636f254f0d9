/* A model's invariants and lints, over all inputs and states. All text is the user's own, not yet
 * escaped. */
#ifndef ANALYZE_CHECK_CHECK_H
#define ANALYZE_CHECK_CHECK_H

#include "platform/progress.h"
#include "scenario/case.h"
#include "search/search.h"

/* CHECK_FAILS means that the fault exists. */
typedef enum { CHECK_PROVED, CHECK_FAILS, CHECK_UNDECIDED, CHECK_VERDICT_COUNT } CheckVerdict;

extern const char *const check_verdict_names[CHECK_VERDICT_COUNT];

typedef struct {
    Lint kind;
    const char *name; /* of the invariant, node, rule, row or input */
    Place place;
    CheckVerdict verdict;
    const char *profile; /* that the verdict was reached under, or NULL */
    const char *message; /* unless it is proved: what is wrong, or what is in the way */
    const char *advice;  /* if it fails: what to change */
    const Case *example; /* if it fails: a snapshot that shows it, where one can; or NULL */
    double covered;      /* if it is undecided: the share of the search that is proved */
    bool needs_effort;   /* and a longer search might settle it */
    bool used_z3;
} CheckResult;

typedef struct {
    const Case *base;      /* the model and its params; with no profile, each is checked too */
    const Variable *fixed; /* inputs and params to hold at the case's values */
    int fixed_count;
    bool use_z3;
    const Progress *progress;
} CheckOptions;

typedef struct {
    const Model *model;
    /* By kind, then in the order of the file. What `allow` waives is left out. */
    CheckResult *results;
    int count;
    Sentences bounds;       /* what limits every verdict */
    unsigned waived;        /* bit 1 << Lint, for each that `allow` names anywhere */
    bool has_useless_steps; /* which never-chosen leaves to useless-effect */
    Sentences notes; /* what is unused, or idle under one profile; what might settle the rest */
} CheckReport;

CheckReport check_model(const CheckOptions *options, Arena *arena);

/* The rest are warnings. */
static inline bool lint_is_error(Lint lint) {
    return lint <= LINT_FLIP_FLOP;
}

typedef struct {
    int proved, errors, warnings, undecided;
} CheckTally;

CheckTally check_tally(const CheckReport *report);

#endif
