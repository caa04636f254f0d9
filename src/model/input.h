/* The type of an input, of a target's field or of an intent's field. Every value is a double:
 * a bool is 0 or 1, and a word is its number in `words`. */
#ifndef MODEL_INPUT_H
#define MODEL_INPUT_H

#include "base/json.h"
#include "base/number.h"

typedef enum { TYPE_NUMBER, TYPE_BOOL, TYPE_WORD, TYPE_LIST, TYPE_TEXT } Type;

typedef struct Input Input;
struct Input {
    const char *name;
    Place place;
    Type type;
    /* Set for every type: 0..1 for a bool, the words' numbers, a list's or a text's length. */
    double minimum, maximum, step;
    bool whole;  /* an `int`, and every type but a number */
    bool clamps; /* a value outside the range is moved into it, not refused */
    bool has_default;
    double default_value; /* a list's only default is empty */
    const char *unit;     /* or NULL */
    Names words;
    Names field_names;
    const Input *fields; /* of a list, numbered by field_names */
};

/* Checks a value against the range, with the tolerance, and gives the value to use: clamped,
 * moved onto the end that it equals, or rounded to the whole number that it equals. NaN if refused.
 */
static inline double input_admit(const Input *input, double value) {
    const bool inside = input->clamps ? !isnan(value)
                                      : number_less_equal(input->minimum, value) &&
                                            number_less_equal(value, input->maximum);
    if (!inside) {
        return NAN;
    }
    const double raised = value < input->minimum ? input->minimum : value;
    const double bounded = raised > input->maximum ? input->maximum : raised;
    if (!input->whole) {
        return bounded;
    }
    return number_equal(bounded, rint(bounded)) ? rint(bounded) : NAN;
}

static inline double input_default(const Input *type) {
    return type->has_default ? type->default_value : NAN;
}

/* What an expression reads of an intent's field when no accepted proposal gives it. */
static inline double input_absent_value(const Input *field) {
    if (field->has_default) {
        return field->default_value;
    }
    return field->type == TYPE_WORD ? -1 : 0;
}

/* The value that "100%" stands for: 100 or 1, or 0 for an input that takes no percentages. */
double input_hundred_percent(const Input *input);

/* Reads a number, bool or word as people type it (quoted, "60%", yes), and admits it.
 * On failure each reports the input's name and the cause. */
bool input_read_json(const Input *input, const Json *json, double *value, Diagnostics *diagnostics);
bool input_read_text(const Input *input, Span text, Place place, double *value,
                     Diagnostics *diagnostics);
/* The same without a message, for callers that stream rows and word only the failures. */
bool input_parse_text(const Input *input, Span text, double *value);

/* A number in full, true or false, or the word. */
void input_append_value(const Input *input, double value, Buffer *output);
void input_write_json(const Input *input, double value, JsonWriter *writer, const char *key);

#endif
