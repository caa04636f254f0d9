/* Where two models decide differently. All text is the user's own, not yet escaped. */
#ifndef ANALYZE_DIFF_DIFF_H
#define ANALYZE_DIFF_DIFF_H

#include "platform/progress.h"
#include "scenario/fork.h"
#include "search/claim.h"
#include "search/search.h"

typedef enum { DIFF_SAME, DIFF_DIFFERS, DIFF_UNDECIDED } DiffVerdict;

/* One kind of change: all the worlds in which the old model decides `from` and the new one `to`. */
typedef struct {
    const char *from, *to;
    /* If the decision is the same: how the state after it differs. Otherwise NULL. */
    const char *state;
    /* A value or a profile that only the model `taken_by` accepts, as `hp = 101`; or NULL. The
     * other model's outcome is then "refused", and both examples are cases of `taken_by`. */
    const char *value;
    int taken_by;
    const char *profile; /* that a search was under, or NULL */
    int64_t out_of;      /* all that were compared under that profile */
    int64_t count;       /* of the worlds, cases or rows that were compared */
    Case examples[2];    /* the same world, for the old model and for the new */
    Sentences names;     /* of the first few cases or rows */
    /* From diff_find_causes. */
    int *causes; /* the edits that its example is traced to, in order; none if the trail is lost */
    int cause_count;
    ForkAccount account; /* all zeros unless the decision itself changes */
} DiffChange;

typedef enum { DIFF_SAMPLED, DIFF_ENUMERATED, DIFF_ON_CASES, DIFF_ON_LOG } DiffBasis;

typedef struct {
    const Model *models[2];
    DiffVerdict verdict;
    DiffBasis basis;
    DiffChange *changes; /* by profile, and then the commonest first */
    int change_count;
    int64_t compared, changed;
    const char *obstacle;  /* why it is undecided, or why there may be more changes; or NULL */
    bool leaves_near_ties; /* changes are left out that need two scores within the tolerance */
    Sentences bounds;      /* what limits a search's verdict */
    Sentences notes;
    Arena *arena;
    Names keys;      /* of the changes, until they are sorted */
    Revisions edits; /* from diff_find_causes */
} Diff;

typedef struct {
    const Case *bases[2];  /* each model and its params; with no profile, each is compared too */
    const Variable *fixed; /* the old model's inputs and params to hold at its case's values */
    int fixed_count;
    bool use_z3;
    const Progress *progress;
} DiffOptions;

/* Lets each model know the other's new names, so that a case, a log or an option fits both. It
 * comes before any comparison. */
void diff_introduce(const npcwhy_model *old_model, const npcwhy_model *new_model);

/* Compares the two over all inputs and states. */
Diff diff_models(const DiffOptions *options, Arena *arena);

/* To compare them on given snapshots instead: begin, count each, and finish. */
Diff diff_begin(const Model *old_model, const Model *new_model, DiffBasis basis, Arena *arena);
/* Compares the decisions that the worlds have just made. Gives the change, if there is one and it
 * still has room for names; the caller adds a name, and the examples if it is the first. */
DiffChange *diff_count(Diff *diff, npcwhy_world *const worlds[2]);
void diff_finish(Diff *diff);
void diff_note(Diff *diff, const char *format, ...) PRINTF_LIKE(2, 3);

/* The last step of any comparison: lists the edits, and traces each change to some of them. */
void diff_find_causes(Diff *diff, const npcwhy_model *const pair[2]);

/* The same snapshot for another model, by names. Gives NULL, or what does not fit: the name of an
 * input or an action, or "profile". */
const char *case_convert(const Case *subject, const npcwhy_model *model, Case *converted,
                         Arena *arena);

/* The rest is shared by the files of this folder. */

/* Adds the changes of a finished comparison under one profile. */
void diff_absorb(Diff *whole, const Diff *part, const char *profile);

/* Two models may parse one case or reply into different worlds, which no search over worlds can
 * see. This notes each such place, as an obstacle. */
void diff_note_parsing(Diff *diff);

/* Adds a change for each input, param or profile of which the new model refuses a value, and for
 * each action that is new and that a value which the old model refuses leads to. `shared` has the
 * profiles of both. */
void diff_add_domain_changes(Diff *diff, const DiffOptions *options, const ParamSets *shared);

/* Sets the verdict from the changes and the obstacle as they stand. */
void diff_give_verdict(Diff *diff);
/* The change with these outcomes, which is added if it is new. */
DiffChange *diff_change(Diff *diff, const char *from, const char *to, const char *state);
/* Whether one machine of the model on `side` has just chosen as the other model has. */
bool diff_same_choice(npcwhy_world *const worlds[2], int side, int machine);
/* Each machine's action, joined by " + ". `actions` has one for each machine. */
const char *diff_outcome_name(const Model *model, const int *actions, Arena *arena);
/* The same for the decision that a world has just made. */
const char *diff_decided_name(npcwhy_world *world, Arena *arena);

#endif
