/* The evaluator for ranges of values. Each result holds all that the scalar evaluator can give
 * for operands in the ranges, rounding included, and for single numbers it holds nothing else. */
#ifndef PROGRAM_INTERVAL_H
#define PROGRAM_INTERVAL_H

#include "program/program.h"

/* Both ends belong to it, and may be infinite. With low > high it holds no number. */
typedef struct {
    double low, high;
    bool nan; /* it holds NaN too */
} Interval;

#define INTERVAL_EMPTY ((Interval){INFINITY, -INFINITY, false})
#define INTERVAL_ANYTHING ((Interval){-INFINITY, INFINITY, true})

static inline Interval interval_between(double low, double high) {
    return (Interval){low, high, false};
}

static inline Interval interval_of(double number) {
    return isnan(number) ? (Interval){INFINITY, -INFINITY, true} : interval_between(number, number);
}

static inline bool interval_has_number(Interval range) {
    return range.low <= range.high;
}

static inline bool interval_is_empty(Interval range) {
    return !interval_has_number(range) && !range.nan;
}

/* One number, and not NaN. */
static inline bool interval_is_point(Interval range) {
    return range.low == range.high && !range.nan;
}

static inline bool interval_is_finite(Interval range) {
    return !range.nan && range.low > -INFINITY && range.high < INFINITY;
}

static inline bool interval_contains(Interval range, double number) {
    return (number >= range.low && number <= range.high) || (range.nan && isnan(number));
}

/* Whether `range` leaves out anything that `other` holds. */
static inline bool interval_narrows(Interval range, Interval other) {
    return (interval_has_number(other) && (range.low > other.low || range.high < other.high)) ||
           (other.nan && !range.nan);
}

/* Of a truth: it holds everywhere, or nowhere. */
static inline bool interval_is_true(Interval truth) {
    return truth.low > 0;
}

static inline bool interval_is_false(Interval truth) {
    return truth.high < 1;
}

static inline Interval interval_hull(Interval left, Interval right) {
    return (Interval){left.low < right.low ? left.low : right.low,
                      left.high > right.high ? left.high : right.high, left.nan || right.nan};
}

static inline Interval interval_meet(Interval left, Interval right) {
    const double low = left.low > right.low ? left.low : right.low;
    const double high = left.high < right.high ? left.high : right.high;
    const bool nan = left.nan && right.nan;
    return low <= high ? (Interval){low, high, nan} : (Interval){INFINITY, -INFINITY, nan};
}

/* Operands that the operation does not have are ignored. */
Interval interval_apply(Operation operation, Interval first, Interval second, Interval third);

/* One range for each value of the graph: constants and slots hold their own. NULL when the arena
 * fails. */
Interval *interval_frame_create(const Graph *graph, Arena *arena);
void interval_run(Program program, Interval *frame);

#endif
