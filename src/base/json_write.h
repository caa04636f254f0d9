/* Writes JSON to a buffer, minding the commas. `key` is NULL outside an object. */
#ifndef BASE_JSON_WRITE_H
#define BASE_JSON_WRITE_H

#include "base/buffer.h"

typedef struct {
    Buffer *output;
    int broken_levels; /* how many outer levels put each item on a line; 0 for one line */
    int depth;
    bool follows_item;
} JsonWriter;

void json_begin_object(JsonWriter *writer, const char *key);
void json_end_object(JsonWriter *writer);
void json_begin_array(JsonWriter *writer, const char *key);
void json_end_array(JsonWriter *writer);

/* NULL text is null. */
void json_write_text(JsonWriter *writer, const char *key, const char *text);
void json_write_bool(JsonWriter *writer, const char *key, bool value);
/* A computed number, to nine places. One that is not finite is null. */
void json_write_number(JsonWriter *writer, const char *key, double value);
/* A number that must read back the same, such as an input. */
void json_write_exact(JsonWriter *writer, const char *key, double value);

#endif
