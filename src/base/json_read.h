/* Typed reads from a JSON tree. Each reports what is wrong, and takes NULL (an absent key) as a
 * quiet failure, so that a loader reads on and finds every error. */
#ifndef BASE_JSON_READ_H
#define BASE_JSON_READ_H

#include "base/json.h"

/* "a number", "a list" and so on. */
const char *json_kind_name(JsonKind kind);

bool json_expect(const Json *json, JsonKind kind, Diagnostics *diagnostics);

/* The member with this key, or NULL. It is a linear search. */
const Json *json_member(const Json *object, const char *key);

/* For an object with fixed keys: sets members[i] to the member named keys[i], or NULL. Any other
 * key but `note` is reported. False if `object` is not an object. */
bool json_read_members(const Json *object, const char *const *keys, int key_count,
                       const Json **members, Diagnostics *diagnostics);

/* A number, which may be quoted. */
bool json_read_number(const Json *json, double *value, Diagnostics *diagnostics);
/* A number from 0 up, rounded to whole microseconds. */
bool json_read_seconds(const Json *json, double *seconds, Diagnostics *diagnostics);
/* true or false; or yes, no, 1 or 0, quoted or not. */
bool json_read_bool(const Json *json, bool *value, Diagnostics *diagnostics);
bool text_read_bool(Span text, bool *value);

/* NULL on failure. */
const char *json_read_text(const Json *json, Diagnostics *diagnostics);
/* The number of a known name, or -1. `kind` says what it names: "action", "profile". */
int json_read_name(const Json *json, const Names *names, const char *kind,
                   Diagnostics *diagnostics);
int json_read_choice(const Json *json, const char *const *choices, int count, const char *kind,
                     Diagnostics *diagnostics);

/* A list as it is, and anything else as a list of one. NULL gives an empty list. */
Json json_as_list(const Json *json);

#endif
