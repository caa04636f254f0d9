/* What the lints share. Each builds truths from the record of one decision, and poses them as
 * questions. checker_settle then searches for a world in which each holds, as a job of its own,
 * and turns the answers into results. */
#ifndef ANALYZE_CHECK_CHECKER_H
#define ANALYZE_CHECK_CHECKER_H

#include "analyze/check/check.h"

typedef struct Question Question;

/* A job works on a copy, with a space, a budget and an arena of its own. */
typedef struct {
    const Progress *progress;
    const Model *model;
    Space *space;
    Graph *graph;
    const Record *record;
    Arena *arena; /* for the report */
    CheckReport *report;
    Budget *budget;
    Extent extent;       /* of the questions that are being asked */
    Question *questions; /* that are posed, and not yet settled */
    int question_count;
    Value has_failed; /* a current action has just failed */
    Value flip_flops; /* where it does so; false if it never does */
} Checker;

/* A search's result, with every value of the graph at its witness. */
typedef struct {
    SearchResult search;
    const double *frame; /* NULL unless it was found. */
} Answer;

/* Gives a fault its message and advice. */
typedef void Wording(Checker *checker, const Question *question, CheckResult *fault);

/* For most lints the truth is the fault, and a witness shows it. For those about what never
 * happens, the truth is that it does happen. */
struct Question {
    Lint kind;
    const char *name;
    Place place;
    Value truth;
    Wording *word;
    int subject; /* the node, row or the like, for `word` and `ask` */
    Answer (*ask)(Checker *checker, const Question *question); /* NULL for a plain search */
    const void *context;
    const Answer *answer; /* NULL until it has been searched for, which a lint may do itself */
};

/* Whether `allow` leaves a lint in force for a node. */
bool checker_wants(const Checker *checker, Lint kind, int node);

/* Searches for a world in which the truth holds, over `extent` and within the budget. A witness
 * that a real decision does not confirm makes the answer undecided. */
Answer checker_ask(Checker *checker, Value truth, SearchOptions options);
/* A quick search, for an example to put in a message. If it gives up, there is no frame. */
Answer checker_illustrate(Checker *checker, Value truth);

void checker_leave_undecided(Checker *checker, CheckResult *result, const SearchResult *search);
void checker_set_example(Checker *checker, CheckResult *result, const Answer *answer);

static inline void checker_pose(Checker *checker, Question question) {
    *TOOL_PUSH(checker->space->arena, checker->questions, checker->question_count) = question;
}

/* For faults that most models do not have: one search may prove all that have been posed. */
void checker_try_all_at_once(Checker *checker);
/* Adds a result for each question that has been posed, in order. Past the limit on all the jobs
 * together, it is undecided. */
void checker_settle(Checker *checker);

/* What a record decides in a frame, or what was current before it: `attack:a`, or `nothing`. */
const char *checker_decision(const Checker *checker, const Record *record, const double *frame);
const char *checker_current(const Checker *checker, const double *frame);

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
void check_restart_loop(Checker *checker);
void check_lost_events(Checker *checker);
void check_plans(Checker *checker);

/* plans.c. Gives advice to a fault in whose example a plan group has no plan, and adds the cause to
 * its message. False, with nothing changed, if it finds none. */
bool blame_lack_of_plan(const Checker *checker, CheckResult *fault);

/* flip_flop.c, for chatter too: both are about decisions that will not settle. */

/* There is no event, proposal, timeout or failure, after any of which a switch is by design. Nor
 * is any cooldown so full of targets that one more would wake another. */
Value world_is_quiet(Checker *checker);
/* Random inputs, and the usual state. */
double *random_world(const Space *space, Random *random);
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
