#include "analyze/axis.h"

#include "analyze/trial.h"
#include "base/json.h"
#include "base/limits.h"

#include <assert.h>

#define SMALLEST_STEP 1e-9
#define LARGEST_END 1e15
/* Of aggregates, in all the real decisions of a sweep that only samples: about 20 seconds' worth.
 */
#define MOST_SAMPLED_TERMS 2e9

enum {
    FEWEST_USUAL_STEPS = 10,
    USUAL_STEPS = 100,
    RANGE_PARTS = 3,  /* LO, HI and STEP */
    MOST_SPLITS = 64, /* spaces at which a string is tried for a split into two operands */
};

/* ---- Ranges and steps ---- */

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

/* The input's own step, unless the range is too narrow for it to show anything. */
static double usual_step(const Axis *axis) {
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
    axis.step = usual_step(&axis);
    return axis;
}

double axis_count_values(const Axis *axis) {
    assert(axis->step > 0);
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
    if (index == 0) {
        return axis->low;
    }
    if (index == axis->count - 1) {
        return axis->high;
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

/* ---- Reading a sweep's operands ---- */

/* A step such as 5% need not lie in the input's range. */
static bool parse_percent(const Input *type, Span text, double *step) {
    Input from_zero = *type;
    from_zero.minimum = 0;
    from_zero.clamps = false;
    return input_parse_text(&from_zero, text, step);
}

static bool read_step(Axis *axis, Span text, Diagnostics *diagnostics) {
    text = span_trim(text);
    const Input *type = axis->variable.type;
    const bool percent = type && text.length > 0 && text.start[text.length - 1] == '%';
    const bool read =
        percent ? parse_percent(type, text, &axis->step) : number_parse(text, &axis->step);
    if (read && axis->step >= SMALLEST_STEP &&
        (axis->places > 0 || axis->step == rint(axis->step))) {
        return true;
    }
    report(diagnostics, axis->place, "the step of %s must be %s, not \"%.*s\"", axis->name,
           axis->places == 0 ? "a whole number from 1 up" : "a number from 0.000000001 up",
           SPAN_ARGUMENTS(text));
    return false;
}

/* Gives one more than RANGE_PARTS if there are too many. */
static int split_range(Span text, Span *parts) {
    for (int count = 0; count < RANGE_PARTS; count++) {
        const char *colon = memchr(text.start, ':', text.length);
        parts[count] = (Span){text.start, colon ? (size_t)(colon - text.start) : text.length};
        if (!colon) {
            return count + 1;
        }
        text = (Span){colon + 1, text.length - parts[count].length - 1};
    }
    return RANGE_PARTS + 1;
}

/* A word may hold colons, so the range is split where both sides are words. */
static bool split_words(const Input *type, Span text, Span *parts) {
    for (size_t at = 0; type && type->type == TYPE_WORD && at < text.length; at++) {
        parts[0] = (Span){text.start, at};
        parts[1] = (Span){text.start + at + 1, text.length - at - 1};
        if (text.start[at] == ':' && names_find(&type->words, parts[0]) >= 0 &&
            names_find(&type->words, parts[1]) >= 0) {
            return true;
        }
    }
    return false;
}

static bool read_end(const Axis *axis, const Case *subject, Span text, double *value,
                     Diagnostics *diagnostics) {
    if (!axis->is_tick) {
        return variable_read_text(subject, axis->variable, text, axis->place, value, diagnostics);
    }
    if (number_parse(span_trim(text), value)) {
        return true;
    }
    report(diagnostics, axis->place, "tick must be a number, not \"%.*s\"", SPAN_ARGUMENTS(text));
    return false;
}

static bool read_range(Axis *axis, const Case *subject, Span text, Diagnostics *diagnostics) {
    Span parts[RANGE_PARTS];
    const int count = split_words(axis->variable.type, text, parts) ? 2 : split_range(text, parts);
    if (count < 2 || count > RANGE_PARTS) {
        report(diagnostics, axis->place,
               "the range of %s must be LO:HI or LO:HI:STEP, not \"%.*s\"", axis->name,
               SPAN_ARGUMENTS(text));
        return false;
    }
    if (!read_end(axis, subject, parts[0], &axis->low, diagnostics) ||
        !read_end(axis, subject, parts[1], &axis->high, diagnostics)) {
        return false;
    }
    if (axis->low > axis->high) {
        report(diagnostics, axis->place, "the range of %s must rise, as %.*s:%.*s", axis->name,
               SPAN_ARGUMENTS(parts[1]), SPAN_ARGUMENTS(parts[0]));
        return false;
    }
    axis->step = usual_step(axis);
    axis->has_own_step = count == RANGE_PARTS;
    return count < RANGE_PARTS || read_step(axis, parts[2], diagnostics);
}

static bool count_within_limits(Axis *axis, Diagnostics *diagnostics) {
    if (fmax(axis->high, -axis->low) > LARGEST_END) {
        report(diagnostics, axis->place, "the range of %s passes the limit of 1e15: give %s=LO:HI",
               axis->name, axis->name);
        return false;
    }
    const double count = axis_count_values(axis);
    if (count > LIMIT_CELLS) {
        report(diagnostics, axis->place,
               "%s takes %s values, more than the limit of 100 million: use a larger step",
               axis->name, number_shortest(count).text);
        return false;
    }
    axis->count = (int)count;
    return true;
}

static bool names_tick(const Case *subject, Span name) {
    const Model *model = &subject->model->model;
    return subject->simulate && name_equals(name, span_of("tick")) &&
           names_find(&model->input_names, name) < 0 && names_find(&model->param_names, name) < 0;
}

/* The operand is a name, or has one before an "=". Names may hold "=" too. */
static Span find_name(const Case *subject, const char *operand, Arena *arena) {
    const Span name = assignment_name(&subject->model->model, arena_format(arena, "%s=", operand));
    return (Span){operand, name.length};
}

bool axis_read(Axis *axis, const Case *subject, const char *operand, Place place, Arena *arena,
               Diagnostics *diagnostics) {
    const Span name = find_name(subject, operand, arena);
    const char *equals = operand[name.length] ? operand + name.length : NULL;
    Variable variable;
    if (names_tick(subject, name)) {
        *axis = (Axis){.name = "tick",
                       .unit = "s",
                       .low = 0.05,
                       .high = 0.5,
                       .step = 0.05,
                       .places = PLACES_EXACT,
                       .is_tick = true};
    } else if (variable_find(subject, name, place, &variable, diagnostics)) {
        *axis = axis_whole(subject, variable, arena);
    } else {
        return false;
    }
    axis->place = place;
    axis->has_own_range = equals != NULL;
    return (!equals || read_range(axis, subject, span_of(equals + 1), diagnostics)) &&
           count_within_limits(axis, diagnostics);
}

static Axes check_together(const Case *subject, Axes axes, Diagnostics *diagnostics) {
    double cells = 1;
    Place place = {0};
    for (const Axis *axis = axes.items; axis < axes.items + axes.count; axis++) {
        place = axis->place;
        for (const Axis *earlier = axes.items; earlier < axis; earlier++) {
            if (strcmp(earlier->name, axis->name) == 0) {
                report(diagnostics, axis->place, "%s is swept twice", axis->name);
                return (Axes){0};
            }
        }
        cells *= axis->count;
    }
    if (cells > LIMIT_CELLS) {
        report(diagnostics, place,
               "the sweep has %s cells, more than the limit of 100 million: use larger steps",
               number_shortest(cells).text);
        return (Axes){0};
    }
    const double terms = case_count_terms(subject);
    if (terms > TRIAL_TERM_LIMIT && cells * terms > MOST_SAMPLED_TERMS) {
        report(diagnostics, place,
               "each decision reads %s elements of lists, so a sweep can take %s values, not %s: "
               "use larger steps, or a shorter list",
               number_shortest(terms).text, number_shortest(floor(MOST_SAMPLED_TERMS / terms)).text,
               number_shortest(cells).text);
        return (Axes){0};
    }
    return axes;
}

Axes axes_read(const Case *subject, const char *const *operands, int count, Arena *arena,
               Diagnostics *diagnostics) {
    static const Source command = {.name = "npcwhy sweep"};
    const Place place = {&command, NO_OFFSET};
    const Axes axes = {ARENA_NEW(arena, Axis, count), count};
    bool valid = true;
    for (int index = 0; index < count; index++) {
        valid &= axis_read(&axes.items[index], subject, operands[index], place, arena, diagnostics);
    }
    return valid ? check_together(subject, axes, diagnostics) : (Axes){0};
}

/* Whether the text is one operand, with any spaces inside its name or its words. */
static bool is_operand(const Case *subject, Span text) {
    Arena scratch = tool_arena();
    Diagnostics ignored = {.arena = &scratch};
    text = span_trim(text);
    const char *operand = arena_copy_text(&scratch, text.start, text.length);
    const Span name = find_name(subject, operand, &scratch);
    Axis axis = {0};
    const bool valid = axis_read(&axis, subject, operand, (Place){0}, &scratch, &ignored);
    /* A mistake in the range is reported later, and is no reason to split the name. */
    const bool is_named = axis.name && !strchr(operand + name.length, ' ');
    arena_release(&scratch);
    return valid || is_named;
}

/* The length of the first operand of a lone string. It is split at spaces, as a command line is,
 * but not inside a name: a sweep has two operands at most, so try each way to get two, then one. */
static size_t first_operand_length(const Case *subject, const char *text) {
    const size_t first_word = strcspn(text, " ");
    size_t length = first_word;
    for (int tries = 0; text[length] && tries < MOST_SPLITS; tries++) {
        if (is_operand(subject, (Span){text, length}) &&
            is_operand(subject, span_of(text + length))) {
            return length;
        }
        length += 1 + strcspn(text + length + 1, " ");
    }
    return is_operand(subject, span_of(text)) ? strlen(text) : first_word;
}

/* Adds the axes of one string of the `sweep` key. An item of a list is one operand, and a lone
 * string may hold several. */
static bool read_operands(Axes *axes, const Case *subject, const Json *json, Arena *arena,
                          Diagnostics *diagnostics) {
    const char *text = json_read_text(json, diagnostics);
    if (!text) {
        return false;
    }
    const bool is_lone_string = json == subject->sweep;
    bool valid = true;
    do {
        text += strspn(text, " ");
        size_t length = is_lone_string ? strcspn(text, " ") : strlen(text);
        if (is_lone_string && axes->count < 2) {
            length = first_operand_length(subject, text);
        }
        valid &=
            axis_read(TOOL_PUSH(arena, axes->items, axes->count), subject,
                      arena_copy_text(arena, text, length), json_place(json), arena, diagnostics);
        text += length;
    } while (text[strspn(text, " ")]);
    return valid;
}

Axes axes_of_case(const Case *subject, Arena *arena, Diagnostics *diagnostics) {
    const Json list = json_as_list(subject->sweep);
    if (list.count == 0) {
        report(diagnostics, json_place(subject->sweep), "sweep must name an input or a param");
        return (Axes){0};
    }
    Axes axes = {0};
    bool valid = true;
    JSON_EACH(item, &list) {
        valid &= read_operands(&axes, subject, item, arena, diagnostics);
    }
    return valid ? check_together(subject, axes, diagnostics) : (Axes){0};
}
