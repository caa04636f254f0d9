/* One spelling for all the ways to write a part of a model, so that two can be compared as text. */
#ifndef SCENARIO_SPELLING_H
#define SCENARIO_SPELLING_H

#include "model/model.h"

/* Names that are to be spelled as others. */
typedef struct {
    Names from;
    const char **to;
} Aliases;

void aliases_add(Aliases *aliases, const char *from, const char *to, Arena *arena);

typedef struct {
    Aliases nodes, symbols; /* symbols are inputs, fields, params and cells */
    Arena *arena;
} Speller;

/* It is the same whatever the order of keys, the spaces in an expression, the case of a name or the
 * form of a number, and for a list of one as for its item. `key` is that of the member which the
 * value is, or is in. It is not for people to read. */
const char *plain_json(const Speller *speller, const Json *json, const char *key);
const char *plain_symbol(const Speller *speller, const char *name);

#endif
