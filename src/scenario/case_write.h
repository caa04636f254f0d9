/* Cases as JSON that reads back the same. render/case_table.h writes them as CSV. */
#ifndef SCENARIO_CASE_WRITE_H
#define SCENARIO_CASE_WRITE_H

#include "base/json_write.h"
#include "scenario/case.h"

/* One object: the snapshot, with its name and expect where it has them. `model_path` may be NULL;
 * a reader takes it from the case file's folder. `sweep`, `steps` and `simulate` are left out. */
void case_write_json(const Case *subject, const char *model_path, JsonWriter *writer,
                     const char *key);
/* A whole case file, with a case on each line. */
void cases_write_json(const Case *cases, int count, const char *model_path, Buffer *output);

/* The `world` object alone. */
void case_write_world(const Case *subject, JsonWriter *writer, const char *key);
/* A tree that was read, written out again. */
void json_write_tree(const Json *json, JsonWriter *writer, const char *key);
const char *json_tree_text(const Json *json, Arena *arena);
/* What a JsonWriter wrote, as a tree. It releases the buffer. */
const Json *json_from_buffer(Buffer *text, Arena *arena);

#endif
