/* Case files, in JSON or CSV. */
#ifndef SCENARIO_CASE_FILE_H
#define SCENARIO_CASE_FILE_H

#include "scenario/case.h"
#include "scenario/models.h"

/* What the command line puts in place of each case's own. NULL is no override. */
typedef struct {
    const char *model; /* a path */
    const char *profile;
    const char *current;      /* `repair`, `attack:orc`, `nothing`, or a comma-separated list */
    const char **assignments; /* NAME=VALUE */
    int assignment_count;
    const char *only; /* the name of the one case to read */
} Overrides;

typedef struct {
    Case *items;
    int count;
} Cases;

/* Appends the file's cases, whose names differ from one another. After any error it appends none,
 * and gives false. They live as long as `arena` and `models`. `overrides` may be NULL. */
bool case_file_load(Cases *cases, const char *path, const Overrides *overrides, Models *models,
                    Arena *arena, Diagnostics *diagnostics);
/* The same for text in memory, which must outlive the cases. Its name stands for its path. */
bool case_file_parse(Cases *cases, const Source *source, const Overrides *overrides, Models *models,
                     Arena *arena, Diagnostics *diagnostics);

/* For a command that starts from a model: a blank case with the overrides. False after reporting.
 */
bool case_from_overrides(Case *subject, const npcwhy_model *model, const Overrides *overrides,
                         Arena *arena, Diagnostics *diagnostics);

#endif
