/* One number of a case that a command varies, with its range and its steps. */
#ifndef ANALYZE_AXIS_H
#define ANALYZE_AXIS_H

#include "scenario/case.h"

typedef struct {
    Variable variable;
    const char *name; /* as the model spells it */
    const char *unit; /* or NULL */
    double low, high, step;
    int count;          /* of values; the last is `high`, even where the step falls short of it */
    int places;         /* of the numbers between the steps: 0 if they are whole, and otherwise 9 */
    double usual;       /* the case's own value */
    bool is_tick;       /* it is a simulation's tick, and `variable` means nothing */
    bool has_own_range; /* someone has typed `low` and `high` */
    bool has_own_step;
    Place place;
} Axis;

typedef struct {
    Axis *items;
    int count;
} Axes;

/* Over the variable's usual range, in its usual steps, with `count` not yet set. */
Axis axis_whole(const Case *subject, Variable variable, Arena *arena);
/* The value for `count`. It is a double since it may be too large for an int. */
double axis_count_values(const Axis *axis);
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

/* NAME[=LO:HI[:STEP]]. False after reporting. */
bool axis_read(Axis *axis, const Case *subject, const char *operand, Place place, Arena *arena,
               Diagnostics *diagnostics);
/* Both read a sweep's operands, NAME[=LO:HI[:STEP]], and give no axes after reporting. No name may
 * come twice, and the counts multiply to no more than LIMIT_CELLS, or fewer if aggregates make
 * each decision costly. */
Axes axes_read(const Case *subject, const char *const *operands, int count, Arena *arena,
               Diagnostics *diagnostics);
/* Those of the case's `sweep` key. */
Axes axes_of_case(const Case *subject, Arena *arena, Diagnostics *diagnostics);

#endif
