/* The pass in front of cJSON, which gives no positions or causes and accepts some bad text. */
#ifndef BASE_JSON_SCAN_H
#define BASE_JSON_SCAN_H

#include "base/json.h"

typedef struct {
    char *clean;       /* the text, with all that cJSON cannot read turned to spaces */
    uint32_t *offsets; /* of every key and value, in the order of the file */
    size_t offset_count;
} JsonScan;

/* False after reporting a syntax error, or when `scratch` fails. */
bool json_scan(const Source *source, JsonDialect dialect, JsonGuard *guard, Arena *scratch,
               Diagnostics *diagnostics, JsonScan *scan);

#endif
