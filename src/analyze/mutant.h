/* Mutation analysis, which measures a test suite by the faults that it would notice.
 *   1. List small edits of the model (edits.c).
 *   2. Try each edited model, or mutant, on each snapshot (sieve.c). A snapshot catches, or kills,
 *      the mutant if `test` would fail there: the two models decide differently, or they leave
 *      different states and the golden shows it.
 *   3. If none does, search for a world that would, or prove that the mutant is equivalent
 *      (equivalence.c).
 *
 * Most mutants are only a switch in one graph (switchboard.h), and the rest are compiled
 * (mutant.c). `mutate` reports the verdicts, and `boundaries` adds the worlds to its table. */
#ifndef ANALYZE_MUTANT_H
#define ANALYZE_MUTANT_H

#include "analyze/witness.h"
#include "scenario/run.h"

/* What an edit's `address` is, where a switchboard can make use of that. */
typedef enum {
    EDIT_OF_ANYTHING,
    EDIT_OF_EXPRESSION,
    EDIT_OF_CURVE,  /* a CurveNumber of `curve` */
    EDIT_OF_RIVALS, /* two children of a `best` or `first` group, which swap places */
} EditForm;

typedef struct {
    const char *text;  /* "margin: 0.15 becomes 0.16" */
    const char *claim; /* what a case that catches it shows: "margin is 0.15, not 0.16" */
    /* The part of the model to change, and what it becomes. A param's edit has none. */
    void *address, *bytes;
    size_t size;
    EditForm form;
    Curve *curve;
    Place place;          /* where that part is written */
    int node;             /* that the edit is inside: the root, if it is in no other */
    int param;            /* or -1 */
    int profile;          /* whose setting of the param is edited, or -1 */
    double before, after; /* of a param or a number of a curve */
} Edit;

typedef struct {
    Model model; /* a private copy, which the edits point into */
    Edit *items;
    int count;
} Edits;

/* Small changes, of the kinds that a slip would make. None renumbers nodes, inputs or events, or
 * changes the layout of the state, so a snapshot of the original fits every mutant. */
Edits edits_list(const Model *original, Arena *arena);

/* A snapshot, with what a model decides there and the state that it leaves. */
typedef struct {
    Case snapshot;
    npcwhy_decision *decisions; /* for each machine */
    npcwhy_state *next;
    Succession succession;
} Observation;

/* It copies the snapshot. */
Observation observe(npcwhy_world *world, const Case *snapshot, Arena *arena);
/* Decides again, after a change to the snapshot. */
void observation_decide(const Observation *seen, npcwhy_world *world);

/* The test suite: snapshots, each with what the original model makes of it. */
typedef struct {
    const npcwhy_model *model;
    npcwhy_world *world;
    Arena *arena;
    Observation *observations;
    int count;
} Baseline;

Baseline baseline_make(const npcwhy_model *model, Arena *arena);
void baseline_add(Baseline *baseline, const Case *snapshot);
void baseline_release(Baseline *baseline);

/* The edited model, with room for one decision of it. */
typedef struct {
    const Edit *edit;
    npcwhy_model *model;
    npcwhy_world *world;
    Observation own;
} Mutant;

/* The edit stays in `edits` until the release, so only one mutant can exist at a time. */
Mutant mutant_create(const Edits *edits, const Edit *edit);
/* The same, from the worker's own item of `copies`, which starts as zeros. */
Mutant mutant_for_worker(const npcwhy_model *model, Edits *copies, Worker *worker, int edit);
void mutant_release(Mutant *mutant);

/* The same case for the edited model. It lasts until the next call. */
Case mutant_restate(const Mutant *mutant, const Case *snapshot);
/* Whether the mutant decides differently or leaves another state, which no golden need show. */
bool mutant_differs(const Observation *seen, const Mutant *mutant);
/* Whether the snapshot, as a case of its own, catches the mutant. */
bool observation_catches(const Observation *seen, npcwhy_world *world, const Mutant *mutant);

enum { NOT_CAUGHT = -1 };

/* The number of the first snapshot that catches the mutant, or NOT_CAUGHT. */
int baseline_first_catch(const Baseline *baseline, const Mutant *mutant);
/* The same for each edit whose item of `catchers` is NOT_CAUGHT. */
void baseline_sift(const Baseline *baseline, const Edits *edits, int *catchers,
                   const Progress *progress);
/* Snapshots from `first` to before `end`. */
typedef struct {
    int first, end;
} SnapshotRange;

/* The same, where each edit is tried only on its own item of `ranges`. */
void baseline_sift_ranges(const Baseline *baseline, const Edits *edits, const SnapshotRange *ranges,
                          int *catchers, const Progress *progress);
/* brinks.c. Worlds on either side of where each wanted node stops being chosen. Another `variant`
 * tends to give others. It borrows the space's world. */
Baseline brinks_find(const Space *space, const bool *wanted, int variant, Arena *arena);
/* NOT_CAUGHT for each edit. */
int *edits_none_caught(const Edits *edits, Arena *arena);

/* Whether the case takes the edited param from the place that is edited. */
bool edit_reaches_params(const Edit *edit, const Case *snapshot);

typedef enum {
    EDIT_CAUGHT,
    EDIT_EQUIVALENT,
    EDIT_MISSED,
    EDIT_UNDECIDED,
    EDIT_VERDICT_COUNT
} EditVerdict;

typedef struct {
    const Edit *edit;
    EditVerdict verdict;
    Case witness;    /* EDIT_MISSED: named, with `expect`, and seen to catch it */
    const char *why; /* EDIT_UNDECIDED */
} EditResult;

/* A result for each edit. A witness has the params of one of the generator's spaces. `budget` is
 * for Z3, and may be NULL. */
EditResult *edits_judge(const Edits *edits, const int *catchers, const WitnessGenerator *generator,
                        Budget *budget, Arena *arena);

#endif
