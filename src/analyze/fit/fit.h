/* Values for a model's params under which every `expect` holds. All text is the user's own, not yet
 * escaped. */
#ifndef ANALYZE_FIT_FIT_H
#define ANALYZE_FIT_FIT_H

#include "analyze/shares.h"
#include "search/sentences.h"

/* How far from 0 a proof covers a param with no limits, where it cannot cover every value. */
#define FURTHEST_CLAIMED 1e14

/* A param that may be varied. */
typedef struct {
    Axis axis;       /* `usual` is its value today */
    bool is_limited; /* to the axis, by the model or the user; otherwise that only gives a scale */
} Dial;

typedef struct {
    const Case *base; /* the blank case, under the profile that is being fitted, if any */
    const Dial *dials;
    int dial_count;
    Auditions wishes;    /* each expects something */
    Auditions onlookers; /* cases that do not bind the fit, but may be changed by it */
    const Progress *progress;
} FitJob;

typedef enum {
    FIT_ALREADY,
    FIT_FOUND,
    FIT_IMPOSSIBLE,
    FIT_NOT_FOUND,
    FIT_VERDICT_COUNT
} FitVerdict;

extern const char *const fit_verdict_names[FIT_VERDICT_COUNT];

/* A case, or an invariant. */
typedef struct {
    const char *name;
    const char *path; /* NULL for an invariant */
    int line;
    const char *failure; /* what it expects and does not get, where that applies; or NULL */
} FitCitation;

typedef struct {
    FitCitation *items;
    int count;
} FitCitations;

/* Where a param's range ends. */
typedef struct {
    double at; /* infinite if no case ends it, and the param has no limit */
    bool inclusive;
    FitCitation setter; /* that fails just past it; with no name at the param's own limit */
} RangeEnd;

typedef struct {
    RangeEnd ends[2];
    bool is_exact; /* otherwise the values between the steps were only sampled */
} FitRange;

/* Onlookers whose decision changes in the same way. */
typedef struct {
    const char *from, *to;
    int count, boundary_rows;
    FitCitation first;
} FitEffect;

typedef struct {
    const FitJob *job;
    FitVerdict verdict;
    double *values;   /* for each dial: the answer; or the best that was met */
    FitRange *ranges; /* for each dial, where every wish holds; otherwise NULL */
    int failed_before;
    FitCitations failing; /* at `values` */
    /* Wishes that cannot all hold, of which none can be left out. Unless the verdict is impossible,
     * that is proved only while no param that has no limit changes its sign. */
    FitCitations conflict;
    bool is_bounded; /* it is impossible up to FURTHEST_CLAIMED, and undecided beyond */
    FitEffect *effects;
    int effect_count;
    Shares before, after; /* over all worlds, if anything changes */
    Sentences notes;
    const char *shortfall; /* or NULL */
} Fit;

Fit fit_params(const FitJob *job, Arena *arena);

static inline bool fit_changes(const Fit *fit, int dial) {
    return fit->values[dial] != fit->job->dials[dial].axis.usual;
}

#endif
