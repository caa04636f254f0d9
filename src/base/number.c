#include "base/number.h"

#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 400, LARGEST_EXACT_POWER = 22 };

/* Below this, whole numbers are exact and have at most 15 digits, which a double keeps. */
#define EXACT_LIMIT 1e15

static const double powers_of_ten[LARGEST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

double number_round(double value, int places) {
    assert(places >= 0 && places <= LARGEST_EXACT_POWER);
    const double scaled = value * powers_of_ten[places];
    if (!(fabs(scaled) < 0x1p52)) {
        return value;
    }
    /* A half such as 0.12345 rounds up whichever side of it the arithmetic happened to land. */
    const double nudge = places < PLACES_EXACT ? 1e-13 * powers_of_ten[places] : 0;
    return round(scaled + copysign(nudge, scaled)) / powers_of_ten[places] + 0.0;
}

static double from_units(double units, int places) {
    return places < 0 ? units * powers_of_ten[-places] : units / powers_of_ten[places];
}

double number_roundest(double low, double high, double preferred) {
    preferred = fmin(fmax(preferred, low), high);
    for (int places = -LARGEST_EXACT_POWER; places <= PLACES_EXACT; places++) {
        const double nearest = rint(from_units(preferred, -places));
        const double inward = from_units(nearest, places) < low ? nearest + 1 : nearest - 1;
        const double tries[] = {from_units(nearest, places), from_units(inward, places)};
        for (int index = 0; index < COUNT_OF(tries); index++) {
            if (tries[index] >= low && tries[index] <= high) {
                return tries[index] + 0.0;
            }
        }
    }
    /* From about 1e7 up, doubles lie further apart than nine places. */
    return low <= high && fabs(preferred) >= 1e6 ? preferred : NAN;
}

static size_t read_digits(Span text, size_t offset, double *digits) {
    for (; offset < text.length && text.start[offset] >= '0' && text.start[offset] <= '9';
         offset++) {
        *digits = *digits * 10 + (text.start[offset] - '0');
    }
    return offset;
}

static size_t skip_sign(Span text, size_t offset) {
    return offset +
           (offset < text.length && strchr("+-", text.start[offset]) && text.start[offset]);
}

/* strtod follows the locale, which belongs to the host game, in one thing: the decimal mark. So it
 * is given whole digits and a power of ten, as "125e-2" for "1.25". */
static bool parse_with_library(Span text, size_t point, size_t end, double *value) {
    enum { FARTHEST_POWER = 9999 }; /* past which every number is 0 or infinite */
    if (text.length >= LONGEST_NUMBER) {
        return false;
    }
    double power = 0;
    if (end < text.length) {
        read_digits(text, skip_sign(text, end + 1), &power);
        power = fmin(power, FARTHEST_POWER) * (text.start[end + 1] == '-' ? -1 : 1);
    }
    const int places = end > point ? (int)(end - point - 1) : 0;
    char copy[LONGEST_NUMBER + sizeof "e-99999"];
    snprintf(copy, sizeof copy, "%.*s%.*se%d", (int)point, text.start, places,
             text.start + end - places, (int)power - places);
    *value = strtod(copy, NULL);
    return isfinite(*value);
}

static bool is_exponent(Span text, size_t offset) {
    double ignored = 0;
    const size_t first = skip_sign(text, offset + 1);
    return (text.start[offset] == 'e' || text.start[offset] == 'E') && first < text.length &&
           read_digits(text, first, &ignored) == text.length;
}

bool number_parse(Span text, double *value) {
    double digits = 0;
    const size_t first = skip_sign(text, 0);
    const size_t point = read_digits(text, first, &digits);
    const bool has_point = point < text.length && text.start[point] == '.';
    const size_t end = has_point ? read_digits(text, point + 1, &digits) : point;
    const size_t places = has_point ? end - point - 1 : 0;
    if (point - first + places == 0 || (end < text.length && !is_exponent(text, end))) {
        return false;
    }
    if (end < text.length || digits >= EXACT_LIMIT || places > LARGEST_EXACT_POWER) {
        return parse_with_library(text, point, end, value);
    }
    /* Both operands are exact, so the one rounding of the division is the right one. */
    *value = (text.start[0] == '-' ? -digits : digits) / powers_of_ten[places] + 0.0;
    return true;
}

static NumberText write_decimal(double units, int places) {
    char reversed[sizeof(NumberText)];
    int count = 0;
    for (uint64_t rest = (uint64_t)fabs(units); rest > 0 || count <= places; rest /= 10) {
        reversed[count++] = (char)('0' + rest % 10);
    }
    NumberText result = {{0}};
    char *next = result.text;
    if (units < 0) {
        *next++ = '-';
    }
    while (count > 0) {
        if (count == places) {
            *next++ = '.';
        }
        *next++ = reversed[--count];
    }
    return result;
}

static NumberText write_with_library(double value) {
    static const char symbols[] = "0123456789+-e";
    NumberText result = {{0}};
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        if (strtod(result.text, NULL) == value) {
            break;
        }
    }
    /* Whatever is no digit, sign or exponent is the locale's decimal mark, of one byte or more. */
    char *mark = result.text + strspn(result.text, symbols);
    if (*mark) {
        const char *rest = mark + strcspn(mark, symbols);
        memmove(mark + 1, rest, strlen(rest) + 1);
        *mark = '.';
    }
    return result;
}

NumberText number_shortest(double value) {
    if (isnan(value)) {
        return (NumberText){"NaN"};
    }
    if (isinf(value)) {
        return value > 0 ? (NumberText){"inf"} : (NumberText){"-inf"};
    }
    for (int places = 0; places <= 15; places++) {
        const double units = rint(value * powers_of_ten[places]);
        if (fabs(units) < EXACT_LIMIT && units / powers_of_ten[places] == value) {
            return write_decimal(units, places);
        }
    }
    return write_with_library(value);
}

NumberText number_text(double value, int places) {
    return number_shortest(number_round(value, places));
}

int number_places_apart(double left, double right) {
    int places = PLACES_TEXT;
    while (places < PLACES_EXACT && (number_round(left, places) == number_round(right, places)) !=
                                        number_equal(left, right)) {
        places++;
    }
    return places;
}
