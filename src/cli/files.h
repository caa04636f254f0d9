/* The files that a command reads (load.c), with the common options applied, and the case files that
 * it writes (case_output.c). Each function reports its failures. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "cli/command.h"
#include "render/merge/merge.h"
#include "scenario/audition.h"
#include "suite/suite.h"

/* A model file, or a folder with a model.json. NULL on failure. */
const npcwhy_model *load_model(Invocation *invocation, const char *path);
/* The model as a blank case, whose params follow --profile and --set. NULL on failure. */
Case *load_blank_case(Invocation *invocation, const char *model_path);

/* What --set names, for a case that it has been applied to. */
const Variable *find_set_variables(Invocation *invocation, const Case *subject);

/* The overrides, with --case. */
Overrides case_overrides(const Invocation *invocation);
/* The file's only case, or the one that --case names, as a copy. NULL on failure. */
Case *load_one_case(Invocation *invocation, const char *path);

/* All the cases under the paths, or in `cases`, which must be of one model. None on failure. */
Auditions load_auditions(Invocation *invocation, const char *const *paths, int count,
                         const Overrides *overrides);

/* How a case file that this run writes names the model: from the folder of -o, or else from the
 * working folder. NULL for a model on standard input. */
const char *model_path_for_output(Invocation *invocation, const npcwhy_model *model);

/* The same for cases that are meant to join a suite. NULL where they should not name the model. */
const char *saved_model_path(Invocation *invocation, const npcwhy_model *model);

/* Runs it with the invocation's overrides, models, progress and diagnostics. */
void run_suite(Suite suite, Invocation *invocation);

/* Refuses an -o that is a model or a case file. */
void case_output_protect(Invocation *invocation);

/* For a command whose output is a case file in JSON, given as `json`, or in CSV, all in
 * `output.text`. It marks the cases, adds what people wrote in the file of -o, and says so. In
 * other formats it only protects that file. False if a person's note has taken the place of the
 * file's own. `boundaries` is NULL for the one case of a replay. */
bool case_output_merge(Invocation *invocation, const Boundaries *boundaries, const Model *model,
                       const Json *json);

#endif
