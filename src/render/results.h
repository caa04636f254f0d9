/* The result of each command, in any format that the command offers. Each result has a file of its
 * own, which ends with the Renderer that lists its forms.
 *
 * A "shortfall" is a sentence that says what a search left open, or NULL if it left nothing. */
#ifndef RENDER_RESULTS_H
#define RENDER_RESULTS_H

#include "analyze/check/check.h"
#include "analyze/cost.h"
#include "analyze/diff/diff.h"
#include "analyze/fit/fit.h"
#include "analyze/mutate/mutate.h"
#include "analyze/replay/replay.h"
#include "analyze/why/why.h"
#include "explain/explanation.h"
#include "platform/folder.h"
#include "render/phrases.h"

/* CSV is rows alone, to go under one line of headings for any number of explanations. */
void render_explanation(const Explanation *explanation, const char *case_name,
                        const Output *output);
void explanation_write_csv_headings(Buffer *output);
/* For results that hold explanations. With no name, there is no heading. */
void document_explanation(Document *document, const Explanation *explanation,
                          const char *case_name);
/* The members of the JSON result but `name`, into an object that the caller has begun. */
void explanation_write_json(const Explanation *explanation, JsonWriter *writer);
/* decision_line.c. An outline is enough. Gives the length of the line without its aftermath. */
size_t explanation_write_line(const Explanation *explanation, const Case *subject, Buffer *text);
/* `repair (within-margin)`, for each machine. The text is in the explanation's arena. */
const char *explanation_outcome_text(const Explanation *explanation);

void render_why(const Why *why, const Output *output);
const char *why_shortfall(const Why *why, Arena *arena);

typedef struct {
    const Fit *fit;
    Paths files; /* that its values belong in */
    bool is_written;
} FitReport;

void render_fit(const FitReport *report, const Output *output);

typedef struct {
    const Model *model;
    const Shares *shares;
    int count; /* 2 for before and after a change */
    const char *shortfall;
} SharesReport;

void render_shares(const SharesReport *report, const Output *output);
/* `rows` has an entry for each value of the axis. */
void render_case_sweep(const Model *model, const Axis *axis, const Shares *rows,
                       const Output *output);

void render_check(const CheckReport *report, const Output *output);
const char *check_shortfall(const CheckReport *report, Arena *arena);
/* "9 proved, 1 error, 0 warnings, 0 undecided". */
const char *check_tally_text(CheckTally tally, Arena *arena);

void render_diff(const Diff *diff, const Output *output);
const char *diff_shortfall(const Diff *diff, Arena *arena);

typedef struct {
    Mutation *mutations;
    const char **model_paths; /* as a case file is to name each model, or NULL */
    int count;
    bool lists_equivalents;
} MutationReport;

void render_mutation(const MutationReport *report, const Output *output);
const char *mutation_shortfall(const MutationReport *report, Arena *arena);
int mutation_report_total(const MutationReport *report, EditVerdict verdict);

typedef struct {
    const char *log_name;
    const char *model_path; /* for the cases in JSON, or NULL */
    const char *command;    /* that replayed it, ready for a shell; or NULL if it cannot be rerun */
} ReplayNames;

/* CSV has the table of mismatches alone. */
void render_replay(const Replay *replay, ReplayNames names, npcwhy_world *world,
                   const Output *output);
/* For its page: the outcome in a few words, and the tables that follow that in its document. */
const char *replay_headline(const Replay *replay, Arena *arena);
void document_replay_summary(Document *document, const Replay *replay, npcwhy_world *world);
/* One row of a log as a case. Text is JSON too, so that it can be saved as a case file. */
void render_logged_case(const Case *row, const char *model_path, const Output *output);

void render_cost(const Cost *cost, const CostRequest *request, const Output *output);

#endif
