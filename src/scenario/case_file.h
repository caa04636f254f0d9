/* Case files, in JSON or CSV, and the models that they name. */
#ifndef SCENARIO_CASE_FILE_H
#define SCENARIO_CASE_FILE_H

#include "platform/folder.h"
#include "scenario/case.h"

typedef struct LoadedModel LoadedModel;

/* Model files, each loaded once however many cases name it. A model's path is the name of its
 * source. */
typedef struct {
    Arena arena;
    Names paths; /* as written and as resolved */
    Names bases; /* that those extend, or would if they were there */
    LoadedModel **by_path;
    LoadedModel **loaded;
    int count;
    const Source *drafts; /* texts that stand in for the files of their names */
    int draft_count;
} Models;

Models models_make(void);
void models_release(Models *models);
/* Takes over all that `other` has loaded, and leaves that empty. */
void models_adopt(Models *models, Models *other);

/* NULL after reporting. A broken model's own errors are reported the first time only. */
const npcwhy_model *models_load(Models *models, const char *path, Diagnostics *diagnostics);
/* Adds to `bases` all that the model extends, without loading it and without reporting. */
void models_note_bases(Models *models, const char *path);
/* Whether a model that was asked for since the last call is one of these resolved paths, or
 * extends one. */
bool models_asked_for(Models *models, Paths files);
/* Whether any model so far extends this file. */
bool models_extend(const Models *models, const char *path);
/* `path` itself, or the model.json in it if it is a folder. */
const char *models_file_of(const char *path, Arena *arena);
/* The nearest model.json in `folder` or above it, or NULL. */
const char *models_find_nearest(const Models *models, const char *folder, Arena *arena);

/* One world for each model, shared by all callers: apply a case to it before deciding. */
npcwhy_world *models_world(Models *models, const npcwhy_model *model);

/* What the command line puts in place of each case's own. NULL is no override. */
typedef struct {
    const char *model; /* a path */
    const char *profile;
    const char *current;      /* `repair`, `attack:orc`, `nothing`, or a comma-separated list */
    const char **assignments; /* NAME=VALUE */
    int assignment_count;
    const char *only; /* the name of the one case to read */
} Overrides;

/* Reads a file's cases one at a time, so that memory does not grow with their number:
 *
 *     CaseReader *reader = case_reader_open(source, overrides, models, NULL, diagnostics);
 *     for (const Case *subject; (subject = case_reader_next(reader));) { ... }
 *     case_reader_close(reader);
 */
typedef struct CaseReader CaseReader;

/* The source's name stands for its path. `overrides` may be NULL. A case lasts until the next is
 * read; or, if `keep` is given, as long as that arena, the source and `models`. */
CaseReader *case_reader_open(const Source *source, const Overrides *overrides, Models *models,
                             Arena *keep, Diagnostics *diagnostics);
/* NULL at the end. Each case has a name of its own. After an error it gives no more cases, but
 * reports the errors of all the rest. */
const Case *case_reader_next(CaseReader *reader);
/* The cases from here on last only until the next. */
void case_reader_stop_keeping(CaseReader *reader);
void case_reader_close(CaseReader *reader);

/* Whether the keys are those of a case, but for one slip; and not of a model or a command's
 * results. */
bool case_object_is_plausible(const Json *json);
/* Whether someone could have written this as a case file, even if it has errors now. `model_path`
 * is that of --model, or NULL. */
bool case_file_is_plausible(const Source *source, const char *model_path);

/* Goes by the name's extension, or else by the first character. */
bool case_file_is_csv(const Source *source);

typedef struct {
    Case *items;
    int count;
} Cases;

/* A file that has been read through, for a command that must know of any error before it starts.
 * The cases of a short one are kept from that reading, and those of a long one are read again. */
typedef struct {
    int count, snapshots; /* none after an error */
    Arena arena;
    Cases kept;
    int next;
    CaseReader *reader; /* or NULL */
} CheckedCases;

void checked_cases_open(CheckedCases *cases, const Source *source, const Overrides *overrides,
                        Models *models, Diagnostics *diagnostics);
/* NULL at the end. A case lasts until the next. */
const Case *checked_cases_next(CheckedCases *cases);
void checked_cases_close(CheckedCases *cases);

/* Appends all of a short file's cases, which are kept in `arena`. After any error it appends none,
 * and gives false. */
bool case_file_load(Cases *cases, const char *path, const Overrides *overrides, Models *models,
                    Arena *arena, Diagnostics *diagnostics);
/* The same for text in memory, which must outlive the cases. Its name stands for its path. */
bool case_file_parse(Cases *cases, const Source *source, const Overrides *overrides, Models *models,
                     Arena *arena, Diagnostics *diagnostics);

/* Those cases of the text that have no error, kept in `arena`. It reports nothing. */
Cases case_file_salvage(const Source *source, const Overrides *overrides, Models *models,
                        Arena *arena);

/* For a command that starts from a model: a blank case with the overrides. False after reporting.
 */
bool case_from_overrides(Case *subject, const npcwhy_model *model, const Overrides *overrides,
                         Arena *arena, Diagnostics *diagnostics);

#endif
