/* Every interval operation, forwards and backwards, encloses the scalar one. */
#include "search/solver.h"
#include "support/testing.h"

#include <float.h>

enum { TRIALS = 12000, POINTS = 6 };

static double awkward_number(Random *random) {
    static const double special[] = {
        0,     1,      2,     3,         0.5,       0.1,          0.15,    4e-10,
        5e-10, 6e-10,  1e-9,  1 - 4e-10, 1 + 6e-10, M_PI,         M_PI_2,  710,
        1e6,   0x1p53, 1e300, DBL_MAX,   DBL_MIN,   DBL_TRUE_MIN, INFINITY};
    const double sign = random_below(random, 3) == 0 ? -1 : 1;
    switch (random_below(random, 4)) {
    case 0:
        return sign * random_fraction(random) * 8;
    case 1:
        return sign * random_below(random, 40) / 10;
    default:
        return sign * special[random_below(random, COUNT_OF(special))];
    }
}

static Interval random_range(Random *random, bool truth, bool whole) {
    double ends[2];
    for (int index = 0; index < 2; index++) {
        ends[index] = truth ? random_below(random, 2) : awkward_number(random);
        ends[index] = whole ? rint(ends[index]) : ends[index];
    }
    ends[1] = random_below(random, 5) == 0 ? ends[0] : ends[1];
    if (!truth && random_below(random, 40) == 0) {
        return interval_of(NAN);
    }
    return (Interval){fmin(ends[0], ends[1]), fmax(ends[0], ends[1]),
                      !truth && random_below(random, 8) == 0};
}

static double random_member(Random *random, Interval range, bool whole) {
    if (!interval_has_number(range) || (range.nan && random_below(random, 4) == 0)) {
        return NAN;
    }
    const double share = random_fraction(random);
    const double choices[] = {range.low,
                              range.high,
                              awkward_number(random),
                              awkward_number(random),
                              range.low * (1 - share) + range.high * share,
                              nextafter(range.low, range.high)};
    const double choice = choices[random_below(random, COUNT_OF(choices))];
    return fmin(fmax(whole ? rint(choice) : choice, range.low), range.high);
}

static bool takes_truth(Operation operation, int index) {
    return operation == OPERATION_NOT || operation == OPERATION_AND || operation == OPERATION_OR ||
           (operation == OPERATION_SELECT && index == 0);
}

typedef struct {
    Interval ranges[3];
    double operands[3], result;
} Trial;

static Trial random_trial(Random *random, Operation operation, bool whole) {
    Trial trial;
    for (int index = 0; index < 3; index++) {
        const bool truth = takes_truth(operation, index);
        trial.ranges[index] = index < operation_arity(operation)
                                  ? random_range(random, truth, whole)
                                  : interval_of(0);
        trial.operands[index] = random_member(random, trial.ranges[index], truth || whole);
    }
    trial.result =
        operation_apply(operation, trial.operands[0], trial.operands[1], trial.operands[2]);
    return trial;
}

#define require_inside(range, number, operation, trial)                                            \
    require(interval_contains(range, number),                                                      \
            "operation %d on %a in %a..%a and %a in %a..%a: %a is not in %a..%a", operation,       \
            (trial).operands[0], (trial).ranges[0].low, (trial).ranges[0].high,                    \
            (trial).operands[1], (trial).ranges[1].low, (trial).ranges[1].high, number,            \
            (range).low, (range).high)

TEST(results_enclose_the_scalar_ones) {
    Random random = {1};
    for (Operation operation = OPERATION_ABSOLUTE; operation <= OPERATION_SELECT; operation++) {
        for (int count = 0; count < TRIALS * POINTS; count++) {
            const Trial trial = random_trial(&random, operation, false);
            const Interval range =
                interval_apply(operation, trial.ranges[0], trial.ranges[1], trial.ranges[2]);
            require_inside(range, trial.result, operation, trial);
        }
    }
}

TEST(single_numbers_give_a_single_number) {
    Random random = {2};
    for (Operation operation = OPERATION_ABSOLUTE; operation <= OPERATION_SELECT; operation++) {
        for (int count = 0; count < TRIALS; count++) {
            const Trial trial = random_trial(&random, operation, false);
            const Interval range =
                interval_apply(operation, interval_of(trial.operands[0]),
                               interval_of(trial.operands[1]), interval_of(trial.operands[2]));
            require_inside(range, trial.result, operation, trial);
            assert_true(isnan(trial.result) ? !interval_has_number(range)
                                            : interval_is_point(range));
        }
    }
}

TEST(narrowing_keeps_every_operand_that_gives_the_result) {
    Random random = {3};
    for (Operation operation = OPERATION_FLOOR; operation <= OPERATION_SELECT; operation++) {
        for (int count = 0; operation != OPERATION_LESS_EQUAL && count < TRIALS * POINTS; count++) {
            const Trial trial = random_trial(&random, operation, operation == OPERATION_EQUAL);
            const TapeStep step = {operation, {3, 4, 5}, .truth = operation_gives_truth(operation)};
            const double other = step.truth || count % 2 ? trial.result : awkward_number(&random);
            const Interval wanted = interval_hull(interval_of(trial.result), interval_of(other));
            for (int index = 0; index < operation_arity(operation); index++) {
                const Interval range = narrow_operand(&step, index, wanted, trial.ranges);
                require_inside(range, trial.operands[index], operation, trial);
            }
        }
    }
}

TEST(bounds_are_tight_where_models_need_them) {
    const Interval unit = interval_between(0, 1);
    assert_true(interval_apply(OPERATION_DIVIDE, unit, unit, unit).nan);
    assert_false(interval_apply(OPERATION_DIVIDE, interval_of(1), unit, unit).nan);
    assert_true(interval_apply(OPERATION_POWER, unit, interval_of(2.5), unit).high == 1);
    assert_true(
        interval_apply(OPERATION_POWER, interval_between(-1, 1), interval_of(2), unit).low == 0);
    assert_true(interval_apply(OPERATION_EXPONENTIAL, interval_between(-5, 0), unit, unit).high ==
                1);
    assert_number(interval_apply(OPERATION_SINE, interval_between(0, 3), unit, unit).high, 1);
    assert_true(interval_is_false(
        interval_apply(OPERATION_LESS, interval_between(0.1 - 4e-10, 1), interval_of(0.1), unit)));
}

TEST(a_program_runs_on_ranges) {
    Arena arena = tool_arena();
    Graph graph;
    graph_start(&graph, &arena);
    const Value battery = graph_slot(&graph, 0, 0.25, false);
    const Value need = graph_subtract(&graph, VALUE_ONE, battery);
    const Value urgent = graph_less(&graph, graph_constant(&graph, 0.5), need);
    Interval *frame = interval_frame_create(&graph, &arena);
    interval_run(program_extract(&graph, &urgent, 1, &arena), frame);
    assert_number(frame[need].low, 0.75);
    assert_number(frame[need].high, 1);
    assert_true(interval_is_true(frame[urgent]));
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_enclose_the_scalar_ones),
        cmocka_unit_test(single_numbers_give_a_single_number),
        cmocka_unit_test(narrowing_keeps_every_operand_that_gives_the_result),
        cmocka_unit_test(bounds_are_tight_where_models_need_them),
        cmocka_unit_test(a_program_runs_on_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
