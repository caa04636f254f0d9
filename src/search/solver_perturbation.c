/* Perturbation bounds, for questions such as chatter, in which one decision sees an input and
 * another sees it nudged a very little. Most of their values are then nearly equal, which ranges
 * cannot show.
 *
 * One pass up the tape gives each value a reference and a gap. A nudged input has the input as
 * its reference. An operation on operands with the same references as an earlier one has that
 * one, with a gap that follows from the operands' gaps and the operation's slope. Each value
 * equals its reference, or both are finite and at most the gap apart. */
#include "search/solver.h"

#include <assert.h>

enum { BREAKPOINT_WORK = 200 };

/* A select is continuous if its range near its threshold is under this share of its whole range. */
#define CONTINUOUS_SHARE 0.01
/* For the elementary functions, and for the arithmetic here. */
#define SAFETY 1.001

/* How near a value is to an earlier one. */
typedef struct {
    Value reference; /* itself, if it is near to no other */
    double gap;      /* the two are equal, or finite and at most this far apart */
} Deviation;

typedef struct {
    Box *box;
    Deviation *deviations;
} Pairing;

static double magnitude(Interval range) {
    return fmax(-range.low, range.high);
}

/* What counts as very near, for a value of this range. */
static double band_of(Interval range) {
    return 1e-8 + (is_moderate(range) ? 1e-5 * (range.high - range.low) : 0);
}

static Interval range_of_pair(const Pairing *pairing, Value left, Value right) {
    return interval_hull(pairing->box->ranges[left], pairing->box->ranges[right]);
}

/* The most that two values differ by. Infinite unless they are equal or have the same reference. */
static double gap_between(const Pairing *pairing, Value left, Value right) {
    const Deviation *deviations = pairing->deviations;
    if (pairing->box->representatives[left] == pairing->box->representatives[right]) {
        return 0;
    }
    return deviations[left].reference == deviations[right].reference
               ? deviations[left].gap + deviations[right].gap
               : INFINITY;
}

static double power_gap(Interval base, Interval exponent, double gap) {
    if (!interval_is_point(exponent) || exponent.low <= 0 ||
        (base.low <= -TOLERANCE && exponent.low != rint(exponent.low))) {
        return INFINITY;
    }
    const double moved = gap + 2 * TOLERANCE;
    return exponent.low < 1
               ? operation_apply(OPERATION_POWER, moved, exponent.low, 0)
               : exponent.low * moved *
                     operation_apply(OPERATION_POWER, magnitude(base) + moved, exponent.low - 1, 0);
}

/* How far a result can move when its operands move by `gaps`, before rounding. Operands and
 * results are finite. */
static double arithmetic_gap(Operation operation, const Interval *ranges, const double *gaps,
                             Interval result) {
    const double divisor = fmax(ranges[1].low, -ranges[1].high);
    switch (operation) {
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
        return gaps[0] + gaps[1];
    case OPERATION_MULTIPLY:
        return gaps[0] * magnitude(ranges[1]) + gaps[1] * magnitude(ranges[0]);
    case OPERATION_DIVIDE:
        return divisor < TOLERANCE ? INFINITY : (gaps[0] + gaps[1] * magnitude(result)) / divisor;
    case OPERATION_POWER:
        return power_gap(ranges[0], ranges[1], gaps[0]);
    case OPERATION_SQUARE_ROOT:
        return sqrt(gaps[0] + 2 * TOLERANCE);
    case OPERATION_EXPONENTIAL:
        return gaps[0] * result.high;
    case OPERATION_LOGARITHM:
        return ranges[0].low < TOLERANCE ? INFINITY : gaps[0] / ranges[0].low;
    case OPERATION_SINE:
    case OPERATION_COSINE:
        return gaps[0];
    default:
        return INFINITY;
    }
}

/* The x of a value that is 1 / (1 + exp(x)), or VALUE_FALSE. */
static Value sigmoid_argument(const Tape *tape, const TapeStep *step) {
    const TapeStep *sum = &tape->steps[step->operands[1]];
    const int one = sum->operands[1] == VALUE_ONE;
    const TapeStep *power = &tape->steps[sum->operands[!one]];
    const bool fits = step->operation == OPERATION_DIVIDE && step->operands[0] == VALUE_ONE &&
                      sum->operation == OPERATION_ADD && sum->operands[one] == VALUE_ONE &&
                      power->operation == OPERATION_EXPONENTIAL;
    return fits && is_moderate(tape->ranges[power->operands[0]]) ? power->operands[0] : VALUE_FALSE;
}

static double operand_gap(const Pairing *pairing, const TapeStep *own, const TapeStep *other,
                          bool swapped) {
    double gaps[2];
    Interval ranges[2];
    bool finite = true;
    for (int index = 0; index < 2; index++) {
        const Value left = own->operands[index];
        const Value right = other->operands[swapped ? 1 - index : index];
        gaps[index] = gap_between(pairing, left, right);
        ranges[index] = range_of_pair(pairing, left, right);
        finite &= interval_is_finite(ranges[index]);
    }
    if (own->operation == OPERATION_MINIMUM || own->operation == OPERATION_MAXIMUM) {
        return ranges[0].nan || ranges[1].nan ? INFINITY : fmax(gaps[0], gaps[1]);
    }
    const Interval result = interval_apply(own->operation, ranges[0], ranges[1], ranges[1]);
    return finite && interval_is_finite(result)
               ? SAFETY * arithmetic_gap(own->operation, ranges, gaps, result) +
                     1000 * rounding_error(result)
               : INFINITY;
}

/* For `x < constant`, which operand is x. Otherwise -1. */
static int threshold_side(const Tape *tape, const TapeStep *test) {
    const bool first = tape->steps[test->operands[0]].operation == OPERATION_CONSTANT;
    const bool second = tape->steps[test->operands[1]].operation == OPERATION_CONSTANT;
    return test->operation == OPERATION_LESS && first != second ? first : -1;
}

/* The range of a value when `source` is held to `range`. It visits at most `work` operations. */
static Interval range_given(const Tape *tape, Value value, Value source, Interval range,
                            int *work) {
    const TapeStep *step = &tape->steps[value];
    if (value <= source || operation_arity(step->operation) == 0 || (*work)-- <= 0) {
        return value == source ? range : tape->ranges[value];
    }
    Interval operands[3] = {INTERVAL_EMPTY, INTERVAL_EMPTY, INTERVAL_EMPTY};
    for (int index = 0; index < operation_arity(step->operation); index++) {
        const bool skipped = step->operation == OPERATION_SELECT && index > 0 &&
                             interval_is_point(operands[0]) && operands[0].low != (index == 1);
        if (!skipped) {
            operands[index] = range_given(tape, step->operands[index], source, range, work);
        }
    }
    return interval_apply(step->operation, operands[0], operands[1], operands[2]);
}

/* For each select on a threshold, its range near that threshold. That is narrow where two pieces
 * of a curve meet. */
static const Interval *find_breakpoints(const Tape *tape, Arena *arena) {
    Interval *ranges = ARENA_COPY(arena, Interval, tape->ranges, tape->count);
    for (Value value = 0; value < tape->count; value++) {
        const TapeStep *test = &tape->steps[tape->steps[value].operands[0]];
        const int side = threshold_side(tape, test);
        if (tape->steps[value].operation == OPERATION_SELECT && side >= 0) {
            const double threshold = tape->ranges[test->operands[1 - side]].low;
            const double band = band_of(tape->ranges[test->operands[side]]) +
                                2 * rounding_error(interval_of(threshold));
            int work = BREAKPOINT_WORK;
            ranges[value] =
                range_given(tape, value, test->operands[side],
                            interval_between(threshold - band, threshold + band), &work);
        }
    }
    return ranges;
}

/* Where two selects take different branches, both are near their threshold. */
static double breakpoint_gap(const Pairing *pairing, Value left, Value right) {
    const Tape *tape = pairing->box->tape;
    const TapeStep *first = &tape->steps[tape->steps[left].operands[0]];
    const TapeStep *second = &tape->steps[tape->steps[right].operands[0]];
    const int side = threshold_side(tape, first);
    const Interval range =
        interval_hull(pairing->box->breakpoints[left], pairing->box->breakpoints[right]);
    const bool near = side >= 0 && side == threshold_side(tape, second) &&
                      first->operands[1 - side] == second->operands[1 - side] &&
                      gap_between(pairing, first->operands[side], second->operands[side]) <
                          fmin(band_of(tape->ranges[first->operands[side]]),
                               band_of(tape->ranges[second->operands[side]])) /
                              2;
    return near && interval_is_finite(range) ? SAFETY * (range.high - range.low) : INFINITY;
}

/* A select between two pieces of a curve, which meet at its threshold. */
static bool is_continuous(const Box *box, Value value) {
    const Interval near = box->breakpoints[value];
    const Interval whole = box->tape->ranges[value];
    return is_moderate(whole) && near.high - near.low < CONTINUOUS_SHARE * (whole.high - whole.low);
}

/* A value's own operands, but for a select with a negated condition, which is turned round. */
static TapeStep plain_step(const Pairing *pairing, Value value) {
    Box *box = pairing->box;
    TapeStep step = box->tape->steps[value];
    const TapeStep *condition = &box->tape->steps[box->representatives[step.operands[0]]];
    if (step.operation == OPERATION_SELECT && condition->operation == OPERATION_NOT &&
        !is_continuous(box, value)) {
        step = (TapeStep){OPERATION_SELECT,
                          .operands = {condition->operands[0], step.operands[2], step.operands[1]}};
    }
    return step;
}

static double pair_gap(const Pairing *pairing, Value value, Value first) {
    const TapeStep own = plain_step(pairing, value);
    const TapeStep other = plain_step(pairing, first);
    const Deviation *deviations = pairing->deviations;
    const Value arguments[] = {sigmoid_argument(pairing->box->tape, &own),
                               sigmoid_argument(pairing->box->tape, &other)};
    /* Its slope is at most a quarter, however steep the exponential within it. */
    if (arguments[0] && arguments[1]) {
        return SAFETY * gap_between(pairing, arguments[0], arguments[1]) / 4 +
               1000 * rounding_error(interval_of(1));
    }
    if (own.operation != OPERATION_SELECT) {
        return operand_gap(pairing, &own, &other,
                           deviations[own.operands[0]].reference !=
                               deviations[other.operands[0]].reference);
    }
    const double when_true = gap_between(pairing, own.operands[1], other.operands[1]);
    const double apart = fmax(when_true, gap_between(pairing, own.operands[2], other.operands[2]));
    if (is_continuous(pairing->box, value) && is_continuous(pairing->box, first)) {
        return fmax(apart, breakpoint_gap(pairing, value, first));
    }
    return gap_between(pairing, own.operands[0], other.operands[0]) == 0 ? apart : INFINITY;
}

/* Pairs a value with the first that has the same operation on the same references. Congruence
 * would miss some: a box may settle a minimum in one decision and not in the other. */
static Deviation deviation_by_operands(const Pairing *pairing, Value value) {
    Box *box = pairing->box;
    const TapeStep step = plain_step(pairing, value);
    const Deviation *deviations = pairing->deviations;
    Value operands[3] = {deviations[step.operands[0]].reference,
                         deviations[step.operands[1]].reference,
                         deviations[step.operands[2]].reference};
    if (step.operation == OPERATION_SELECT) {
        operands[0] =
            is_continuous(box, value) ? VALUE_NONE : box->representatives[step.operands[0]];
    }
    const Value first = box_first_with(box, value, step.operation, operands);
    const double gap = first == value ? INFINITY : pair_gap(pairing, value, first);
    return isfinite(gap) ? (Deviation){first, gap} : (Deviation){.reference = value};
}

/* The tape drops a clamp that can have no effect, but the same clamp remains on the nudged
 * value, whose range is wider. Gives the operand that such a clamp holds, or VALUE_FALSE. */
static Value needlessly_clamped(const Pairing *pairing, const TapeStep *step) {
    const Interval *ranges = pairing->box->tape->ranges;
    for (int index = 0; index < 2; index++) {
        const Interval deviation = ranges[pairing->deviations[step->operands[index]].reference];
        const Interval limit = ranges[step->operands[1 - index]];
        if (!deviation.nan && interval_is_point(limit) &&
            ((step->operation == OPERATION_MAXIMUM && deviation.low >= limit.low) ||
             (step->operation == OPERATION_MINIMUM && deviation.high <= limit.low))) {
            return step->operands[index];
        }
    }
    return VALUE_FALSE;
}

/* Whether a step is an input less a tiny amount. */
static bool is_nudge(const Tape *tape, const TapeStep *step) {
    const TapeStep *slot = &tape->steps[step->operands[0]];
    const Interval range = tape->ranges[step->operands[0]];
    const Interval amount = tape->ranges[step->operands[1]];
    return step->operation == OPERATION_SUBTRACT && slot->operation == OPERATION_SLOT &&
           slot->places >= PLACES_EXACT && !amount.nan && magnitude(amount) < band_of(range) / 2;
}

/* One for each value, or NULL if nothing is nudged. */
static Deviation *find_deviations(Box *box, Arena *arena) {
    const Tape *tape = box->tape;
    Value nudged = 0;
    while (nudged < tape->count && !is_nudge(tape, &tape->steps[nudged])) {
        nudged++;
    }
    if (nudged == tape->count) {
        return NULL;
    }
    Pairing pairing = {box, ARENA_NEW(arena, Deviation, tape->count)};
    box->breakpoints = box->breakpoints ? box->breakpoints : find_breakpoints(tape, box->arena);
    box_forget_keys(box);
    for (Value value = 0; value < tape->count; value++) {
        const TapeStep *step = &tape->steps[value];
        Deviation deviation = {.reference = value};
        const Interval condition = box->ranges[step->operands[0]];
        if (step->truth) {
            deviation = (Deviation){box->representatives[value], 0};
        } else if (step->operation == OPERATION_SELECT && interval_is_point(condition) &&
                   !is_continuous(box, value)) {
            deviation = pairing.deviations[step->operands[interval_is_true(condition) ? 1 : 2]];
        } else if (needlessly_clamped(&pairing, step)) {
            deviation = pairing.deviations[needlessly_clamped(&pairing, step)];
        } else if (is_nudge(tape, step)) {
            deviation = pairing.deviations[step->operands[0]];
            deviation.gap += magnitude(tape->ranges[step->operands[1]]) +
                             4 * rounding_error(tape->ranges[value]);
        } else if (operation_arity(step->operation) > 0) {
            deviation = deviation_by_operands(&pairing, value);
        }
        assert(deviation.reference <= value);
        pairing.deviations[value] = deviation;
    }
    box->spent += INT64_C(2) * tape->count;
    return pairing.deviations;
}

void deviations_narrow_differences(Box *box, Arena *arena) {
    assert(box->implications.depth == 0);
    const Pairing pairing = {box, find_deviations(box, arena)};
    for (Value value = 0; pairing.deviations && value < box->tape->count; value++) {
        const TapeStep *step = &box->tape->steps[value];
        if (step->operation == OPERATION_SUBTRACT) {
            const double gap = SAFETY * gap_between(&pairing, step->operands[0], step->operands[1]);
            box_narrow(box, value, (Interval){-gap, gap, true}, NO_ANTECEDENT);
        }
    }
}
