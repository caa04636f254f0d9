#include "analyze/sweep/axis.h"

enum { FEWEST_USUAL_STEPS = 10, USUAL_STEPS = 100 };

/* The largest power of ten that is no more than `most`. */
static double power_within(double most) {
    double power = SMALLEST_STEP;
    while (power < LARGEST_END && power * 10 <= most * (1 + SMALLEST_STEP)) {
        power = number_round(power * 10, PLACES_EXACT);
    }
    return power;
}

/* From 0 to a round number well past the param's values in the case, the model and its profiles;
 * and as far below 0 if any of them is negative. */
static void param_usual_range(const Case *subject, int param, double *low, double *high) {
    const Model *model = &subject->model->model;
    double least = fmin(subject->params[param], model->params[param].value);
    double most = fmax(subject->params[param], model->params[param].value);
    for (int index = 0; index < model->profile_names.count; index++) {
        const Profile *profile = &model->profiles[index];
        for (int setting = 0; setting < profile->setting_count; setting++) {
            if (profile->settings[setting].param == param) {
                least = fmin(least, profile->settings[setting].value);
                most = fmax(most, profile->settings[setting].value);
            }
        }
    }
    /* Most small params are compared with scores or shares, which run up to 1. */
    const double size = fmax(most, -least);
    const double reach = size > 0 && size < 0.01 ? 2 * size : fmax(2 * size, 1);
    const double unit = power_within(reach);
    *high = number_round(ceil(reach / unit - SMALLEST_STEP) * unit, PLACES_EXACT);
    *low = least < 0 ? -*high : 0;
}

double axis_usual_step(const Axis *axis) {
    const Input *type = axis->variable.type;
    const double width = axis->high - axis->low;
    if (type &&
        (width >= type->maximum - type->minimum || width >= FEWEST_USUAL_STEPS * type->step)) {
        return type->step;
    }
    const double step =
        fmax(power_within(width / USUAL_STEPS), axis->places == 0 ? 1 : SMALLEST_STEP);
    return type ? fmin(step, type->step) : step;
}

Axis axis_whole(const Case *subject, Variable variable, Arena *arena) {
    const Input *type = variable.type;
    Axis axis = {variable, variable_name(subject, variable, arena),
                 .places = type && type->whole ? 0 : PLACES_EXACT,
                 .usual = *variable_value(subject, variable)};
    if (type) {
        axis.unit = type->unit;
        axis.low = type->minimum;
        axis.high = type->maximum;
    } else {
        param_usual_range(subject, variable.index, &axis.low, &axis.high);
    }
    axis.step = axis_usual_step(&axis);
    return axis;
}

double axis_count_values(const Axis *axis) {
    const double steps = rint(axis->high / axis->step - axis->low / axis->step);
    return steps + 1 + number_less(axis->low + steps * axis->step, axis->high);
}

Axis axis_over_input(const Case *subject, Variable variable, int steps, Arena *arena) {
    Axis axis = axis_whole(subject, variable, arena);
    const double step = axis.high / steps - axis.low / steps;
    axis.step = axis.places == 0 ? floor(fmax(step, 1)) : fmax(step, SMALLEST_STEP);
    axis.count = (int)axis_count_values(&axis);
    return axis;
}

double axis_value(const Axis *axis, int index) {
    if (index == 0 || index == axis->count - 1) {
        return index == 0 ? axis->low : axis->high;
    }
    return number_round(axis->low + index * axis->step, PLACES_EXACT);
}

int axis_count_below(const Axis *axis, double value) {
    int least = 0, most = axis->count;
    while (least < most) {
        const int middle = least + (most - least) / 2;
        if (axis_value(axis, middle) < value) {
            least = middle + 1;
        } else {
            most = middle;
        }
    }
    return least;
}

bool axis_has_words(const Axis *axis) {
    return axis->variable.type && axis->variable.type->type != TYPE_NUMBER;
}

const char *axis_text(const Axis *axis, double value, Arena *arena) {
    if (!axis_has_words(axis)) {
        return arena_text(arena, number_shortest(value).text);
    }
    Buffer text = tool_buffer();
    input_append_value(axis->variable.type, value, &text);
    return buffer_finish(&text, arena);
}

void axis_write_json(const Axis *axis, double value, JsonWriter *writer, const char *key) {
    if (axis->variable.type) {
        input_write_json(axis->variable.type, value, writer, key);
    } else {
        json_write_exact(writer, key, value);
    }
}
