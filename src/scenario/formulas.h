/* Expressions that a case has about its model's world, such as the rates of a simulation. */
#ifndef SCENARIO_FORMULAS_H
#define SCENARIO_FORMULAS_H

#include "scenario/case.h"

typedef struct {
    const Json *text;
    int list; /* of `target`, or -1 */
    bool is_condition;
    int node;    /* of one with a list, in the compiled model */
    Value value; /* of any other */
} Formula;

/* All zeros has none. */
typedef struct {
    Formula *items;
    int count;
    const npcwhy_model *compiled; /* it has the same inputs and params as the case's model */
} Formulas;

/* Gives its number. */
int formulas_add(Formulas *formulas, const Json *text, int list, bool is_condition, Arena *arena);
/* After the last is added. It reports their faults. */
void formulas_compile(Formulas *formulas, const Model *model, Arena *arena,
                      Diagnostics *diagnostics);

/* Works them all out for one world at a time. */
typedef struct {
    const Formulas *formulas;
    Case given;          /* the caller sets its inputs and lists */
    npcwhy_world *world; /* NULL if there are no formulas */
} Reckoner;

Reckoner reckoner_make(const Formulas *formulas, const Case *subject, Arena *arena);
void reckoner_release(Reckoner *reckoner);
/* After each change to `given`. */
void reckoner_run(Reckoner *reckoner);
/* `row` is that of the target, if the formula has a list. */
double reckoner_value(Reckoner *reckoner, int formula, int row);

#endif
