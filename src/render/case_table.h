/* Cases as a table whose CSV form is a case file. */
#ifndef RENDER_CASE_TABLE_H
#define RENDER_CASE_TABLE_H

#include "render/table.h"
#include "scenario/case.h"

/* One or more snapshots of one model, a row each, with only the columns that they need.
 * `notes` has an entry for each case, and may be NULL, as may `model_path`. */
Table case_table(const Case *cases, int count, const char *const *notes, const char *model_path,
                 Arena *arena);

#endif
