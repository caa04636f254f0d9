/* A trial is a working copy of a case, on which changes are tried. It can be decided for real, by
 * the library, any number of times. It also has a search space over the same case, so that the
 * solver can be asked about all the values that were not tried. */
#ifndef ANALYZE_TRIAL_H
#define ANALYZE_TRIAL_H

#include "scenario/case.h"
#include "scenario/expect.h"
#include "search/space.h"

/* The most pairs of an action and a target that are searched, and the most terms of aggregates in
 * one decision. Longer lists are only sampled. */
enum { TRIAL_OPTION_LIMIT = 4000, TRIAL_TERM_LIMIT = 10000 };

/* How many times one decision of the case works out a term of an aggregate. */
double case_count_terms(const Case *subject);

/* What every machine does. A trial makes each once, so their addresses can be compared. */
typedef struct {
    int number;         /* from 0, in the order that they were met */
    const char *name;   /* `attack:orc`, "nothing", or `walk + aim` */
    Choice *choices;    /* for each machine */
    const char **names; /* for each machine */
    bool is_nothing;
} Selection;

typedef struct {
    Case subject; /* decisions start from its state, and leave it as it is */
    npcwhy_world *world;
    npcwhy_decision *decisions; /* the last, for each machine */
    Space *space;               /* NULL past those limits; it does not assume `well_formed` */
    Value well_formed;          /* the state and the reply are valid, and `assume` holds */
    int **case_rows;            /* for each list, the case's row for each row of the space */
    Names selection_keys;
    const Selection **selections;
    int selection_count;
    int64_t spent;         /* operations evaluated */
    int64_t decision_cost; /* the operations that one real decision counts as */
    Buffer key;
    Arena *arena;
    Arena scratch;
} Trial;

/* The selections last as long as `arena`, even after the trial is released. */
Trial *trial_create(const Case *subject, Arena *arena);
void trial_release(Trial *trial);

static inline const Model *trial_model(const Trial *trial) {
    return &trial->subject.model->model;
}

static inline void trial_set(Trial *trial, Variable variable, double value) {
    variable_set(&trial->subject, variable, value, trial->world);
}

/* Sets the event and the proposer's reply, which may be -1 and NULL. */
void trial_signal(Trial *trial, int event, const char *intent);

/* A real decision. The world's frame then holds the whole of the model's record. */
void trial_decide(Trial *trial);
/* Moves on to the state that follows that decision. */
static inline void trial_follow(Trial *trial) {
    world_write_next(trial->world, trial->subject.state);
}
/* What the last decision selected. */
const Selection *trial_selection(Trial *trial);

/* The record and the graph of the space, or with no space those of the model. */
const Record *trial_record(const Trial *trial);
const Graph *trial_graph(const Trial *trial);
/* Every value of that graph, for the case as it stands. */
double *trial_evaluate(Trial *trial, Arena *arena);

/* These four need a space. The first gives the case, as it stands, as a point of it. */
double *trial_point(const Trial *trial, Arena *arena);
int trial_dimension(const Trial *trial, Variable variable);
/* The inverse, for the dimension of an input or a field. */
Variable trial_variable(const Trial *trial, const Dimension *dimension);
/* The space's row for a target's id, or -1. */
int trial_space_row(const Trial *trial, int list, const char *id);

/* Lets every latch's dwell have passed. */
void settle_latches(npcwhy_state *state);
/* Whether a cell's own expressions read what it held before, as a counter's do. */
bool cell_reads_itself(const Model *model, int cell);

#endif
