/* Interval arithmetic backwards: from what a result must be to what an operand must be. The
 * solver prunes with it, and the sampler works out where to move.
 *
 * The tape runs on doubles, so each inverse is widened by the rounding of the operation and of
 * the inverse itself. Where nothing safe is known, it gives every number. tests/unit/interval.c
 * checks that no operand which gives the result is ever left out. */
#include "search/tape.h"

#include <float.h>

#define ANY_NUMBER interval_between(-INFINITY, INFINITY)

/* Covers an elementary function, its inverse, and the rounding of an exponent. */
#define INVERSE_ERROR 1e-12

/* A bound on `left + right` that allows for one rounding forwards and one backwards. */
static double loose_sum(double left, double right, double direction) {
    const double bound =
        left + right + direction * (2 * DBL_EPSILON * (fabs(left) + fabs(right)) + DBL_MIN);
    return isnan(bound) ? direction * INFINITY : bound;
}

static Interval plus(Interval left, Interval right) {
    return interval_between(loose_sum(left.low, right.low, -1),
                            loose_sum(left.high, right.high, 1));
}

static Interval minus(Interval left, Interval right) {
    return plus(left, interval_between(-right.high, -right.low));
}

static Interval loosened(Interval range, double share, double amount) {
    const double low = range.low - fabs(range.low) * share - amount;
    const double high = range.high + fabs(range.high) * share + amount;
    return interval_between(isnan(low) ? -INFINITY : low, isnan(high) ? INFINITY : high);
}

static Interval rounded_outward(Interval range) {
    return loosened(range, 2 * DBL_EPSILON, DBL_MIN);
}

static Interval unknown_factor(Interval product, Interval factor) {
    product = rounded_outward(product);
    if (!interval_contains(product, 0)) {
        factor.low = factor.low == 0 ? DBL_TRUE_MIN : factor.low;
        factor.high = factor.high == 0 ? -DBL_TRUE_MIN : factor.high;
    }
    if (!interval_has_number(factor)) {
        return INTERVAL_EMPTY;
    }
    if (interval_contains(factor, 0) || isinf(factor.low) || isinf(factor.high)) {
        return ANY_NUMBER;
    }
    const Interval of_low = interval_hull(interval_of(product.low / factor.low),
                                          interval_of(product.low / factor.high));
    const Interval of_high = interval_hull(interval_of(product.high / factor.low),
                                           interval_of(product.high / factor.high));
    return rounded_outward(interval_hull(of_low, of_high));
}

/* Signs are exact, though sizes are rounded. These two keep a strict order strict. */
static Interval narrow_factor(Interval product, Interval other) {
    const double least = product.low > 0 && other.low >= 0 ? DBL_TRUE_MIN : -INFINITY;
    return interval_meet(unknown_factor(product, other), interval_between(least, INFINITY));
}

static Interval narrow_difference(int index, Interval result, Interval other) {
    Interval range = index == 0 ? plus(result, other) : minus(other, result);
    if (result.low > 0 && index == 0) {
        range.low = fmax(range.low, nextafter(other.low, INFINITY));
    } else if (result.low > 0) {
        range.high = fmin(range.high, nextafter(other.high, -INFINITY));
    }
    return range;
}

static Interval narrow_quotient(int index, Interval result, const Interval *operands) {
    if (!interval_is_finite(result) || isinf(operands[1].low) || isinf(operands[1].high)) {
        return ANY_NUMBER;
    }
    const Interval exact = rounded_outward(result);
    return index == 1 ? unknown_factor(operands[0], exact)
                      : rounded_outward(
                            interval_apply(OPERATION_MULTIPLY, exact, operands[1], INTERVAL_EMPTY));
}

/* The base of a positive power, where the base is not negative. */
static Interval root(Interval result, double exponent) {
    const Interval size = loosened(result, INVERSE_ERROR, DBL_MIN);
    const Interval base = interval_between(elementary_power(fmax(size.low, 0), 1 / exponent),
                                           elementary_power(fmax(size.high, 0), 1 / exponent));
    const Interval loose = loosened(base, INVERSE_ERROR, DBL_MIN);
    return interval_between(loose.low < TOLERANCE ? -TOLERANCE : loose.low,
                            fmax(loose.high, TOLERANCE));
}

static Interval narrow_base(Interval result, Interval base, Interval exponent) {
    const bool rises = interval_is_point(exponent) && exponent.low > 0.01 && exponent.low < 100;
    return rises && base.low > -TOLERANCE ? root(result, exponent.low) : ANY_NUMBER;
}

static Interval narrow_function(Operation operation, Interval result) {
    const Interval loose = loosened(result, INVERSE_ERROR, DBL_MIN);
    switch (operation) {
    case OPERATION_FLOOR:
        return plus(result, interval_between(-2 * TOLERANCE, 1));
    case OPERATION_SQUARE_ROOT:
        return root(result, 0.5);
    case OPERATION_EXPONENTIAL:
        return loosened(interval_between(elementary_logarithm(fmax(loose.low, 0)),
                                         elementary_logarithm(fmax(loose.high, DBL_MIN))),
                        INVERSE_ERROR, INVERSE_ERROR);
    case OPERATION_LOGARITHM:
        return root(
            interval_between(elementary_exponential(loose.low), elementary_exponential(loose.high)),
            1);
    default:
        return ANY_NUMBER;
    }
}

static Interval narrow_extreme(bool is_minimum, Interval result, Interval other) {
    if (is_minimum) {
        return interval_between(result.low, other.low > result.high ? result.high : INFINITY);
    }
    return interval_between(other.high < result.low ? result.low : -INFINITY, result.high);
}

static Interval narrow_less(int index, bool holds, Interval other) {
    if (!holds && other.nan) {
        return INTERVAL_ANYTHING;
    }
    const Interval gap = {holds ? TOLERANCE : -INFINITY, holds ? INFINITY : TOLERANCE, false};
    Interval range = index == 1 ? plus(other, gap) : minus(other, gap);
    range.nan = !holds;
    return range;
}

/* Only whole numbers, or a value and itself, are compared so. */
static Interval narrow_equal(const TapeStep *step, bool holds, Interval own, Interval other) {
    if (step->operands[0] == step->operands[1]) {
        return holds ? ANY_NUMBER : interval_of(NAN);
    }
    if (holds) {
        return interval_between(other.low, other.high);
    }
    if (!interval_is_point(other) || !interval_is_finite(other)) {
        return INTERVAL_ANYTHING;
    }
    return (Interval){own.low == other.low ? own.low + 1 : -INFINITY,
                      own.high == other.low ? own.high - 1 : INFINITY, true};
}

static Interval narrow_finite(bool holds, Interval own) {
    if (holds) {
        return interval_between(-DBL_MAX, DBL_MAX);
    }
    return (Interval){own.low == -INFINITY ? -INFINITY : INFINITY,
                      own.high == INFINITY ? INFINITY : -INFINITY, true};
}

static Interval narrow_test(const TapeStep *step, int index, bool holds, const Interval *operands) {
    switch (step->operation) {
    case OPERATION_NOT:
        return interval_of(!holds);
    case OPERATION_FINITE:
        return narrow_finite(holds, operands[0]);
    case OPERATION_LESS:
        return narrow_less(index, holds, operands[1 - index]);
    case OPERATION_EQUAL:
        return narrow_equal(step, holds, operands[index], operands[1 - index]);
    default:
        return narrow_extreme(step->operation == OPERATION_AND, interval_of(holds),
                              operands[1 - index]);
    }
}

static Interval narrow_select(int index, Interval result, const Interval *operands) {
    if (index == 0) {
        return interval_between(interval_is_empty(interval_meet(result, operands[2])),
                                !interval_is_empty(interval_meet(result, operands[1])));
    }
    const bool taken = index == 1 ? interval_is_true(operands[0]) : interval_is_false(operands[0]);
    return taken ? result : INTERVAL_ANYTHING;
}

Interval narrow_operand(const TapeStep *step, int index, Interval result,
                        const Interval operands[3]) {
    if (step->operation == OPERATION_SELECT) {
        return narrow_select(index, result, operands);
    }
    if (operation_gives_truth(step->operation)) {
        return interval_is_point(result) ? narrow_test(step, index, result.low != 0, operands)
                                         : INTERVAL_ANYTHING;
    }
    if (result.nan) {
        return INTERVAL_ANYTHING;
    }
    const Interval other = operands[1 - index];
    switch (step->operation) {
    case OPERATION_ADD:
        return minus(result, other);
    case OPERATION_SUBTRACT:
        return narrow_difference(index, result, other);
    case OPERATION_MULTIPLY:
        return narrow_factor(result, other);
    case OPERATION_DIVIDE:
        return narrow_quotient(index, result, operands);
    case OPERATION_POWER:
        return index == 0 ? narrow_base(result, operands[0], operands[1]) : ANY_NUMBER;
    case OPERATION_MINIMUM:
    case OPERATION_MAXIMUM:
        return narrow_extreme(step->operation == OPERATION_MINIMUM, result, other);
    default:
        return narrow_function(step->operation, result);
    }
}
