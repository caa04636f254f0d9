/* What the lints share. Each builds a truth from the record of one decision, asks for a world in
 * which it holds with checker_ask, and turns the answer into a result with checker_add. */
#ifndef ANALYZE_CHECK_CHECKER_H
#define ANALYZE_CHECK_CHECKER_H

#include "analyze/check/check.h"

/* A result that rests on there being no world in which the truth holds. */
typedef struct {
    int result;
    Value truth;
} Proof;

typedef struct {
    const Progress *progress;
    const Model *model;
    Space *space;
    Graph *graph;
    const Record *record;
    Arena *arena; /* for the report */
    CheckReport *report;
    Budget budget;
    Extent extent; /* of the questions that are being asked */
    Proof *proofs;
    int proof_count;
    Value has_failed; /* a current action has just failed */
    Value flip_flops; /* where it does so; false if it never does */
    Arena frames;     /* holds the latest answer's frame */
} Checker;

/* A search's result, with every value of the graph at its witness. */
typedef struct {
    SearchResult search;
    const double *frame; /* NULL unless it was found. The next witness replaces it. */
} Answer;

/* One question, and what it is about. For most lints the truth is the fault, and a witness shows
 * it. For those about what never happens, the truth is that it does happen. */
typedef struct {
    Lint kind;
    const char *name;
    Place place;
    Value truth;
} Question;

/* Whether `allow` leaves a lint in force for a node. */
bool checker_wants(const Checker *checker, Lint kind, int node);

/* Searches for a world in which the truth holds, over `extent` and within the budget. A witness
 * that a real decision does not confirm makes the answer undecided. */
Answer checker_ask(Checker *checker, Value truth, SearchOptions options);
/* A quick search, for an example to put in a message. If it gives up, there is no frame. */
Answer checker_illustrate(Checker *checker, Value truth);

/* Adds a result. `fault_if` is the answer which means that the fault exists. If it does, the result
 * is returned for its message and advice; otherwise NULL. */
CheckResult *checker_add(Checker *checker, Question question, const Answer *answer,
                         SearchVerdict fault_if);
void checker_set_example(Checker *checker, CheckResult *result, const Answer *answer);

/* Tries each proof against the worlds that later searches have come upon. */
void checker_retry_proofs(Checker *checker);

/* Gives a fault its message and advice. */
typedef void (*Wording)(Checker *checker, int subject, const Answer *answer, CheckResult *result);

/* Looks for faults that most models do not have, so it first asks whether there is any at all.
 * A question with no name is skipped. `wording` gets the number of each that finds a fault. */
void checker_find_faults(Checker *checker, const Question *questions, int count, Wording wording);

/* What a record decides in a frame, or what was current before it: `attack:a`, or `nothing`. */
const char *checker_decision(const Checker *checker, const Record *record, const double *frame);
const char *checker_current(const Checker *checker, const double *frame);

/* `idle, run -> jump on jump`. */
const char *checker_row_name(const Checker *checker, int number);

/* False if no world meets the model's `assume`. */
bool check_assumptions(Checker *checker);
void check_invariants(Checker *checker);
void check_finite(Checker *checker);
void check_scale(Checker *checker);
void check_flip_flop(Checker *checker);
void check_chatter(Checker *checker);
void check_choices(Checker *checker);
void check_rules(Checker *checker);
void check_no_decision(Checker *checker);
void check_dead_ends(Checker *checker);
void check_transitions(Checker *checker);
void check_effects(Checker *checker);

/* flip_flop.c, for chatter too: both are about decisions that will not settle. */

/* There is no event, proposal, timeout or failure, after any of which a switch is by design. Nor
 * is any cooldown so full of targets that one more would wake another. */
Value world_is_quiet(Checker *checker);
/* Whether a machine's decision in `record` is what was current before the first decision. */
Value returns_to_current(Checker *checker, const Record *record, int machine);
/* Whether some node starts again in the decision, by `retry` or `repeat`. */
Value starts_another_attempt(const Checker *checker, const Record *record);
/* Whether the first decision or `second` chooses a node that waives the lint. */
Value chooses_waived(Checker *checker, Lint kind, const Record *second);

/* uses.c */

/* For each node: whether it is a step of a plan whose effects serve no goal. */
const bool *find_useless_steps(const Model *model, Arena *arena);

/* Adds a note for each input, param, value, cell and curve that nothing reads. */
void note_unused(const Model *model, Sentences *notes, Arena *arena);

#endif
