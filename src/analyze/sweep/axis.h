/* An operand of a sweep, NAME[=LO:HI[:STEP]]: what varies, and the values that it takes. */
#ifndef ANALYZE_SWEEP_AXIS_H
#define ANALYZE_SWEEP_AXIS_H

#include "scenario/variable.h"

typedef struct {
    Variable variable;
    const char *name; /* as the model spells it */
    const char *unit; /* or NULL */
    double low, high, step;
    int count;    /* of values; the last is `high`, even where the step falls short of it */
    int places;   /* of the numbers between the steps: 0 if they are whole, and otherwise 9 */
    double usual; /* the case's own value */
    bool is_tick; /* it is a simulation's tick, and `variable` means nothing */
    Place place;
} Axis;

typedef struct {
    Axis *items;
    int count;
} Axes;

/* Each reads its operands, and gives no axes after reporting. No name may come twice, and their
 * counts multiply to no more than the limit of cells. */
Axes axes_read(const Case *subject, const char *const *operands, int count, Arena *arena,
               Diagnostics *diagnostics);
/* Those of the case's `sweep` key. */
Axes axes_of_case(const Case *subject, Arena *arena, Diagnostics *diagnostics);

/* The whole range of an input or a field, in about so many steps. */
Axis axis_over_input(const Case *subject, Variable variable, int steps, Arena *arena);

double axis_value(const Axis *axis, int index);
/* How many of its values are below this number. */
int axis_count_below(const Axis *axis, double value);
/* Whether its values are words, or true and false. */
bool axis_has_words(const Axis *axis);
/* A number in full, true or false, or the word. */
const char *axis_text(const Axis *axis, double value, Arena *arena);
void axis_write_json(const Axis *axis, double value, JsonWriter *writer, const char *key);

/* From 0 to a round number well past the param's values in the case, the model and its profiles;
 * and as far below 0 if any of them is negative. */
void param_usual_range(const Case *subject, int param, double *low, double *high);

#endif
