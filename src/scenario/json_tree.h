/* JSON as the tools need it, beyond what the library does: between trees and text. */
#ifndef SCENARIO_JSON_TREE_H
#define SCENARIO_JSON_TREE_H

#include "base/json.h"
#include "base/json_write.h"

/* A tree that was read, written out again. */
void json_write_tree(const Json *json, JsonWriter *writer, const char *key);
const char *json_tree_text(const Json *json, Arena *arena);
/* What a JsonWriter wrote, as a tree. It releases the buffer. */
const Json *json_from_buffer(Buffer *text, Arena *arena);

void json_write_texts(JsonWriter *writer, const char *key, const char *const *texts, int count);
/* As json_read_text, for a name or an id: one that is written as a number is its digits. */
const char *json_read_label(const Json *json, Arena *arena, Diagnostics *diagnostics);

#endif
