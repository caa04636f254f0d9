/* The table of inputs of an explanation, read back as one value after another. */
#ifndef SUITE_GIVENS_H
#define SUITE_GIVENS_H

#include "model/model.h"
#include "suite/section.h"

typedef struct {
    Span name, value;  /* a target's field is `enemies.orc.distance` */
    const Input *type; /* NULL unless it is an input or a field that the model has */
} Given;

typedef struct {
    Given *items;
    int count;
} Givens;

Givens givens_read(const Model *model, ShownRows facts, Arena *arena);
bool given_is_default(const Given *given);

/* Whether `actual` is `expected` but for inputs and fields that it alone has, each at its default.
 */
bool only_adds_defaults(const Model *model, Span expected, Span actual, Arena *arena);

#endif
