/* How often each action is picked: over cases, over a game's log, or over all worlds. */
#ifndef ANALYZE_SHARES_H
#define ANALYZE_SHARES_H

#include "analyze/axis.h"
#include "platform/progress.h"
#include "scenario/audition.h"
#include "scenario/log.h"

typedef enum { SHARES_OF_CASES, SHARES_OF_LOG, SHARES_SAMPLED, SHARES_ENUMERATED } SharesBasis;

typedef struct {
    SharesBasis basis;
    int64_t count;  /* of cases, rows or worlds */
    double *shares; /* for each lane (scenario/history.h); each machine's add up to 1 */
    int failed;     /* of the cases */
    const char *first_failed;
} Shares;

/* Each case counts the same. `param` is -1, or one that takes `value` in every case. */
Shares shares_of_cases(const npcwhy_model *model, Auditions cases, int param, double value,
                       Arena *arena);

/* Of the model's choices in the situations that the game was in: for each player, over one log. */
void shares_of_log(LogReader *reader, LogPlayer *const *players, Shares *shares, int count,
                   const npcwhy_model *model, const Progress *progress, Arena *arena,
                   Diagnostics *diagnostics);

/* What is held at the values of `base`, where the rest of the world is drawn at random. */
typedef struct {
    const Variable *variables;
    int count;
    bool has_current;
} HeldFixed;

/* Over the ordinary worlds that meet `assume`. The count is 0 if none was met. */
Shares shares_of_worlds(const Case *base, HeldFixed held, Arena *arena);

/* One Shares for each value of the axis, which is a param's. */
Shares *shares_along(const npcwhy_model *model, Auditions cases, const Axis *axis,
                     const Progress *progress, Arena *arena);

#endif
