/* Generated case files: any cases as a table to be written as CSV, and the boundary cases. */
#ifndef RENDER_CASE_TABLE_H
#define RENDER_CASE_TABLE_H

#include "analyze/boundaries/boundaries.h"
#include "render/document.h"
#include "scenario/case.h"

/* One or more snapshots of one model, a row each, with only the columns that they need.
 * `notes` has an entry for each case, and may be NULL, as may `model_path`. */
Table case_table(const Case *cases, int count, const char *const *notes, const char *model_path,
                 Arena *arena);

/* With every input and field, or without those that are at their defaults. */
typedef enum { WORLD_WHOLE, WORLD_BRIEF } WorldForm;

/* The boundary cases as a case file of either format, which names `model_path` unless it is NULL.
 */
Table boundary_cases_table(const Boundaries *boundaries, const char *model_path, WorldForm form,
                           Arena *arena);
Json boundary_cases_json(const Boundaries *boundaries, const char *model_path, WorldForm form,
                         Arena *arena);

#endif
