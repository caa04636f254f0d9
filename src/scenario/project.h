/* Which of a project's files are models, bases and cases. */
#ifndef SCENARIO_PROJECT_H
#define SCENARIO_PROJECT_H

#include "platform/folder.h"
#include "scenario/case_file.h"

/* By name alone: model.json, *.model.json and *.base.json are models; other JSON and CSV, cases. */
bool is_model_path(const char *path);
bool is_case_path(const char *path);
/* Whether it is a model or a base: by its name, by having only a model's keys, or because a model
 * of its project extends it. */
bool is_model_file(const char *path);

/* Answers that for many files. It keeps the bases of each project that an unclear file made it look
 * into. */
typedef struct {
    Models models;
    Names projects;
} Survey;

Survey survey_make(void);
void survey_release(Survey *survey);
/* `source` is the file's text, or NULL to have it read. */
bool survey_finds_model(Survey *survey, const char *path, const Source *source);

/* For the top of a project, its `cases`; any other folder as it is. */
const char *case_folder_of(const char *path, Arena *arena);
/* The case files that `paths` name or hold, each once. With no paths, those in `cases`. */
Paths find_case_files(const char *const *paths, int count, Arena *arena, Diagnostics *diagnostics);
/* The same with any models left among them, for a caller that will read each file anyway. */
Paths find_possible_case_files(const char *const *paths, int count, Arena *arena,
                               Diagnostics *diagnostics);

/* The operands, with each base among them replaced by the case files that an edit to it may
 * change. A folder that has no cases stands for the bases in it. */
Paths follow_bases(const char *const *paths, int count, Arena *arena);

/* The models and bases that extend this file, of those in its project or else its folder, and in
 * `cases`. */
Paths find_heirs(const char *path, Arena *arena);

/* What to add to "found no cases" for these operands. It may be empty. */
const char *advise_on_no_cases(const char *const *paths, int count);

#endif
