/* Propagation-based local search. While the goal is false, each step:
 *
 *   1. starts with the objective that the goal be true;
 *   2. passes the objective to one operand, chosen at random among those that can help, by
 *      inverting the operation with narrow_operand, and so on down to a slot;
 *   3. moves that slot, either to a random value that meets its objective, or by bisection to
 *      just where the nearest comparison above it flips. That is how it lands on thin sets, such
 *      as a lead that equals the margin.
 *
 * Between calls, `frame` holds every value of the tape at the current point. The random numbers
 * have a fixed seed, so a search always takes the same steps. */
#include "search/sampler.h"

#include <assert.h>
#include <float.h>

enum { BACKTRACE_TRIES = 6, RANDOM_SECONDS = 20 };

/* A value, and the range that it should move into. */
typedef struct {
    Value value;
    Interval range;
} Objective;

#define NO_OBJECTIVE ((Objective){VALUE_FALSE, INTERVAL_EMPTY})

Sampler sampler_make(const Tape *tape, const double *anchor, Arena *arena) {
    Sampler sampler = {.tape = tape, .ranges = tape->ranges, .anchor = anchor};
    sampler.frame = ARENA_NEW(arena, double, tape->count);
    sampler.stale = worklist_make(tape->count, arena);
    for (Value value = 0; value < tape->count; value++) {
        const Interval range = tape->ranges[value];
        sampler.frame[value] = interval_has_number(range) ? range.low : NAN;
        if (operation_arity(tape->steps[value].operation) > 0) {
            worklist_add(sampler.stale, value);
        }
    }
    return sampler;
}

static bool chance(Sampler *sampler, int percent) {
    return random_below(&sampler->random, 100) < percent;
}

static double nearest_in(Interval range, double value) {
    if (value < range.low) {
        return range.low;
    }
    return value > range.high ? range.high : value;
}

static void put(Sampler *sampler, Value value, double number) {
    if (number_bits(sampler->frame[value]) != number_bits(number)) {
        sampler->frame[value] = number;
        worklist_add_readers(sampler->stale, sampler->tape, value);
    }
}

/* Brings the frame up to date as far as the value `last`. */
static void refresh(Sampler *sampler, Value last) {
    const double *frame = sampler->frame;
    Value value = 0;
    while ((value = worklist_take(sampler->stale, value, 1)) >= 0 && value <= last) {
        const TapeStep *step = &sampler->tape->steps[value];
        put(sampler, value,
            operation_apply(step->operation, frame[step->operands[0]], frame[step->operands[1]],
                            frame[step->operands[2]]));
        sampler->spent++;
    }
    if (value >= 0) {
        worklist_add(sampler->stale, value);
    }
    sampler->spent += 5 + sampler->stale.word_count / 8;
}

void sampler_enter(Sampler *sampler, const Interval *ranges) {
    const Tape *tape = sampler->tape;
    sampler->ranges = ranges;
    for (int index = 0; index < tape->slot_count; index++) {
        const Value slot = tape->slots[index];
        put(sampler, slot, nearest_in(ranges[slot], sampler->frame[slot]));
    }
    sampler->spent += tape->slot_count / 2;
    refresh(sampler, tape->count);
}

void sampler_load(Sampler *sampler, const double *point) {
    for (int index = 0; index < sampler->tape->slot_count; index++) {
        const Value slot = sampler->tape->slots[index];
        const TapeStep *step = &sampler->tape->steps[slot];
        if (step->dimension >= 0 && !isnan(point[step->dimension])) {
            put(sampler, slot, number_round(point[step->dimension], step->places));
        }
    }
    sampler_enter(sampler, sampler->ranges);
}

/* Mostly round values, and often an end. Timers matter only near 0. */
static double random_inside(Sampler *sampler, const TapeStep *slot, Interval range) {
    if (slot->places == PLACES_SECONDS) {
        range.high = fmin(range.high, range.low + RANDOM_SECONDS);
    }
    if (chance(sampler, 15)) {
        return chance(sampler, 50) ? range.low : range.high;
    }
    const double share = random_fraction(&sampler->random);
    const double value = range.low * (1 - share) + (range.high + slot->whole) * share;
    for (int places = slot->round_places + chance(sampler, 40); places < slot->places; places++) {
        if (interval_contains(range, grid_floor(value, places))) {
            return grid_floor(value, places);
        }
    }
    return nearest_in(range, grid_floor(value, slot->places));
}

void sampler_randomise(Sampler *sampler) {
    for (int index = 0; index < sampler->tape->slot_count; index++) {
        const Value slot = sampler->tape->slots[index];
        put(sampler, slot,
            random_inside(sampler, &sampler->tape->steps[slot], sampler->ranges[slot]));
    }
    sampler_enter(sampler, sampler->ranges);
}

void sampler_set(Sampler *sampler, Value slot, double value) {
    put(sampler, slot, value);
    refresh(sampler, sampler->tape->count);
}

void sampler_write_point(const Sampler *sampler, double *point) {
    const Tape *tape = sampler->tape;
    for (int index = 0; index < tape->slot_count; index++) {
        const int dimension = tape->steps[tape->slots[index]].dimension;
        if (dimension >= 0) {
            point[dimension] = sampler->frame[tape->slots[index]];
        }
    }
}

double *sampler_point(const Sampler *sampler, Arena *arena) {
    double *point =
        ARENA_COPY(arena, double, sampler->anchor, sampler->tape->space->dimension_count);
    sampler_write_point(sampler, point);
    return point;
}

bool sampler_holds(Sampler *sampler) {
    const Tape *tape = sampler->tape;
    if (!tape->has_plan) {
        return sampler->frame[tape->goal] != 0;
    }
    Arena scratch = tool_arena();
    const double *frame = space_evaluate(tape->space, sampler_point(sampler, &scratch), &scratch);
    sampler->spent += tape->space->graph->count + SPACE_PLANNER_COST;
    const bool holds = frame[tape->truth] != 0 && frame[tape->space->valid] != 0;
    arena_release(&scratch);
    return holds;
}

/* The objective of moving a value into as much of `range` as it can reach; or, if it can reach
 * none and `partly` is set, to its nearest end. NO_OBJECTIVE if it is there, or cannot move. */
static Objective objective_for(const Sampler *sampler, Value value, Interval range, bool partly) {
    const Interval own = sampler->ranges[value];
    Interval reachable = interval_meet(range, own);
    if (sampler->tape->steps[value].whole && !interval_is_point(reachable)) {
        reachable = grid_inside(reachable, 0);
    }
    if (partly && interval_is_empty(reachable) && interval_has_number(range)) {
        reachable = interval_of(nearest_in(own, range.low));
    }
    const bool moves = !interval_is_empty(reachable) && value != sampler->frozen &&
                       !interval_contains(reachable, sampler->frame[value]) &&
                       sampler->tape->steps[value].operation != OPERATION_CONSTANT;
    return moves ? (Objective){value, reachable} : NO_OBJECTIVE;
}

/* One of two objectives at random, or the only one that there is. */
static Objective either(Sampler *sampler, Objective first, Objective second, int percent_first) {
    return !second.value || (first.value && chance(sampler, percent_first)) ? first : second;
}

/* A select can move the branch that it takes, move the other one in readiness, or flip its
 * condition. */
static Objective objective_in_select(Sampler *sampler, const TapeStep *step, Interval range) {
    const bool condition = sampler->frame[step->operands[0]] != 0;
    const Value taken = step->operands[condition ? 1 : 2];
    const Value other = step->operands[condition ? 2 : 1];
    const Objective flip =
        objective_for(sampler, step->operands[0], interval_of(!condition), false);
    if (flip.value && interval_is_point(sampler->ranges[flip.value])) {
        return flip;
    }
    const Objective stay = objective_for(sampler, taken, range, false);
    if (!flip.value || interval_is_empty(interval_meet(range, sampler->ranges[other]))) {
        return stay;
    }
    const Objective prepare = objective_for(sampler, other, range, false);
    return either(sampler, stay, either(sampler, prepare, flip, 70), prepare.value ? 75 : 50);
}

/* What one operand can do, with the other where it is or, if `freely`, anywhere in its range. */
static Objective objective_of_operand(const Sampler *sampler, const TapeStep *step, int index,
                                      Interval range, bool freely) {
    if (index >= operation_arity(step->operation)) {
        return NO_OBJECTIVE;
    }
    Interval operands[3];
    for (int each = 0; each < 3; each++) {
        const Value operand = step->operands[each];
        operands[each] = freely || each == index ? sampler->ranges[operand]
                                                 : interval_of(sampler->frame[operand]);
    }
    return objective_for(sampler, step->operands[index],
                         narrow_operand(step, index, range, operands),
                         !freely && !sampler->tape->steps[step->operands[index]].truth);
}

/* Where an operation has no usable inverse, any change in an operand is worth a try. */
static Objective objective_to_change(Sampler *sampler, Value value) {
    const double now = sampler->frame[value];
    if (!isfinite(now)) {
        return objective_for(sampler, value, interval_between(-DBL_MAX, DBL_MAX), false);
    }
    const double gap = sampler->tape->steps[value].whole ? 1 : 2 * TOLERANCE;
    const Objective lower =
        objective_for(sampler, value, interval_between(-INFINITY, now - gap), false);
    const Objective higher =
        objective_for(sampler, value, interval_between(now + gap, INFINITY), false);
    return either(sampler, lower, higher, 50);
}

/* Passes an objective on to one operand of its value. */
static Objective objective_below(Sampler *sampler, Objective objective) {
    const TapeStep *step = &sampler->tape->steps[objective.value];
    if (step->operation == OPERATION_SELECT) {
        return objective_in_select(sampler, step, objective.range);
    }
    Objective next = NO_OBJECTIVE;
    objective.range.nan &= !interval_has_number(objective.range);
    for (int freely = 0; freely < 2 && !next.value; freely++) {
        const Objective first = objective_of_operand(sampler, step, 0, objective.range, freely);
        const Objective second = objective_of_operand(sampler, step, 1, objective.range, freely);
        /* An operand that the ranges have settled is wrong for certain. */
        const bool first_sure = interval_is_point(sampler->ranges[first.value]);
        const bool second_sure = interval_is_point(sampler->ranges[second.value]);
        next = either(sampler, first, second, first_sure == second_sure ? 50 : 100 * first_sure);
    }
    if (next.value) {
        return next;
    }
    const Objective first = objective_to_change(sampler, step->operands[0]);
    return either(sampler, first, objective_to_change(sampler, step->operands[1]), 50);
}

/* The value that the solver could branch on at this objective, or VALUE_FALSE. */
static Value branch_at(const Sampler *sampler, Objective objective, const bool *settled) {
    const TapeStep *step = &sampler->tape->steps[objective.value];
    const double now = sampler->frame[objective.value];
    if (step->truth && !interval_is_point(sampler->ranges[objective.value])) {
        return objective.value;
    }
    if (step->operation == OPERATION_SELECT &&
        !interval_is_point(sampler->ranges[step->operands[0]])) {
        return step->operands[0];
    }
    const bool needs_one = (step->operation == OPERATION_MAXIMUM && now < objective.range.low) ||
                           (step->operation == OPERATION_MINIMUM && now > objective.range.high);
    return needs_one && settled && !settled[objective.value] ? objective.value : VALUE_FALSE;
}

/* Follows objectives from the goal down to a slot. NO_OBJECTIVE if it meets a dead end. */
static Objective trace_back(Sampler *sampler, const bool *settled, Backtrace *path) {
    const Tape *tape = sampler->tape;
    Objective objective = {tape->goal, interval_of(1)};
    for (int depth = 0; objective.value; depth++) {
        const Operation operation = tape->steps[objective.value].operation;
        const Value branch = branch_at(sampler, objective, settled);
        if (branch && (!path->branch || depth < path->branch_depth)) {
            path->branch = branch;
            path->branch_depth = depth;
        }
        if (operation == OPERATION_SLOT) {
            break;
        }
        if (operation == OPERATION_LESS || operation == OPERATION_EQUAL ||
            operation == OPERATION_FINITE) {
            path->comparison = objective.value;
        }
        objective = objective_below(sampler, objective);
        sampler->spent += 10;
    }
    return objective;
}

static bool flips_at(Sampler *sampler, Value slot, double value, Value comparison, double before) {
    put(sampler, slot, value);
    refresh(sampler, comparison);
    return sampler->frame[comparison] != before;
}

/* The value nearest to the slot's own at which the comparison flips, on the way to `guess` or
 * beyond it. If it never does, the guess. */
static double find_edge(Sampler *sampler, Value slot, double guess, Value comparison) {
    const int places = sampler->tape->steps[slot].places;
    const double before = sampler->frame[comparison];
    double near = sampler->frame[slot];
    const int direction = guess > near ? 1 : -1;
    const double end = direction > 0 ? sampler->ranges[slot].high : sampler->ranges[slot].low;
    double far = guess;
    if (!flips_at(sampler, slot, guess, comparison, before)) {
        near = guess;
        far = guess == end ? end : grid_next(guess, places, direction);
        far = flips_at(sampler, slot, far, comparison, before) ? far : end;
        if (!flips_at(sampler, slot, far, comparison, before)) {
            return guess;
        }
    }
    /* The guess is usually the edge itself, so the first look is just short of it. */
    Bisection edge = {far, near, places, grid_next(far, places, -direction)};
    for (bool goes_on = edge.middle != near; goes_on; goes_on = bisection_next(&edge)) {
        bisection_take(&edge, flips_at(sampler, slot, edge.middle, comparison, before));
    }
    return edge.held;
}

static void move(Sampler *sampler, Objective objective, Value comparison) {
    const TapeStep *slot = &sampler->tape->steps[objective.value];
    assert(slot->operation == OPERATION_SLOT && objective.value != sampler->frozen);
    Interval range = grid_inside(objective.range, slot->places);
    if (!interval_has_number(range)) {
        range = interval_of(nearest_in(sampler->ranges[objective.value],
                                       number_round(objective.range.low, slot->places)));
    }
    double value = nearest_in(range, sampler->frame[objective.value]);
    if (!sampler->stays_near && chance(sampler, 45)) {
        value = random_inside(sampler, slot, range);
    } else if (!slot->truth && value != sampler->frame[objective.value] &&
               sampler->tape->steps[comparison].operation == OPERATION_LESS) {
        value = find_edge(sampler, objective.value, value, comparison);
    }
    sampler_set(sampler, objective.value, value);
}

Backtrace sampler_step(Sampler *sampler, const bool *settled) {
    Backtrace path = {0};
    for (int tries = 0; tries < BACKTRACE_TRIES; tries++) {
        const Objective objective = trace_back(sampler, settled, &path);
        if (objective.value) {
            move(sampler, objective, path.comparison);
            break;
        }
    }
    return path;
}

bool sampler_run(Sampler *sampler, int steps) {
    for (int step = 0; step < steps && sampler->frame[sampler->tape->goal] == 0; step++) {
        sampler_step(sampler, NULL);
    }
    return sampler_holds(sampler);
}
