/* One line of JSON Lines, cut into keys and values without building a tree. */
#ifndef SCENARIO_FLAT_JSON_H
#define SCENARIO_FLAT_JSON_H

#include "base/text.h"

/* A string is decoded, null is empty, and any other value is as written, even a nested one. */
typedef struct {
    Span *keys, *values;
    int count;
} FlatObject;

/* NULL, or what is wrong with the line. The spans lie in `line` or in `arena`. */
const char *flat_json_scan(FlatObject *object, Span line, Arena *arena);

#endif
