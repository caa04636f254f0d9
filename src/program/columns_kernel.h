/* The loops of the column evaluator, built once for each instruction set of lanes.h. */
#ifndef PROGRAM_COLUMNS_KERNEL_H
#define PROGRAM_COLUMNS_KERNEL_H

#include "program/columns_step.h"
#include "program/lanes_math.h"

#define EACH_VECTOR(lane) for (int lane = 0; (lane) < COLUMN_LANES; (lane) += LANES_WIDTH)
#define EACH_LANE(lane) for (int lane = 0; (lane) < COLUMN_LANES; (lane)++)

LANES_INLINE Lanes lanes_snap(Lanes x) {
    return lanes_choose(lanes_below(lanes_absolute(x), lanes_of(TOLERANCE)), lanes_of(0), x);
}

/* With `calculate` and `calculate_slowly`, this is operation_apply on vectors. */
LANES_INLINE Mask compare(int operation, Lanes left, Lanes right) {
    const Lanes tolerance = lanes_of(TOLERANCE);
    switch (operation) {
    case OPERATION_FINITE:
        return lanes_below(lanes_absolute(left), lanes_of(INFINITY));
    case OPERATION_LESS:
        return lanes_at_most(tolerance, right - left);
    case OPERATION_LESS_EQUAL:
        return lanes_below(left - right, tolerance) | lanes_same(left, right);
    default:
        return lanes_below(lanes_absolute(left - right), tolerance) | lanes_same(left, right);
    }
}

LANES_INLINE Lanes calculate(int operation, Mask condition, Lanes left, Lanes right) {
    switch (operation) {
    case OPERATION_ABSOLUTE:
        return lanes_absolute(left);
    case OPERATION_ADD:
        return left + right;
    case OPERATION_SUBTRACT:
        return left - right;
    case OPERATION_MULTIPLY:
        return left * right;
    case OPERATION_DIVIDE:
        return left / lanes_snap(right);
    case OPERATION_MINIMUM:
        return lanes_choose(lanes_same(left, left), lanes_lower(left, right), left);
    case OPERATION_MAXIMUM:
        return lanes_choose(lanes_same(left, left), lanes_higher(left, right), left);
    default:
        return lanes_choose(condition, left, right);
    }
}

LANES_INLINE Lanes calculate_slowly(int operation, Lanes left, Lanes right) {
    switch (operation) {
    case OPERATION_FLOOR: {
        const Lanes nearest = lanes_round(left);
        return lanes_choose(compare(OPERATION_LESS, left, nearest), nearest - 1, nearest);
    }
    case OPERATION_SQUARE_ROOT:
        return lanes_root(lanes_snap(left));
    case OPERATION_EXPONENTIAL:
        return lanes_exponential(left);
    case OPERATION_LOGARITHM:
        return lanes_logarithm(lanes_snap(left));
    case OPERATION_POWER:
        return lanes_power(lanes_snap(left), right);
    default:
        return lanes_sine(left, operation == OPERATION_COSINE);
    }
}

LANES_INLINE Lanes fetch(const double *numbers, bool shared, int lane) {
    return shared ? lanes_of(*numbers) : lanes_load(numbers + lane);
}

/* `operation` and `shared` are constants wherever this is inlined, so it becomes a bare loop. */
LANES_INLINE void run_loop(int operation, int shared, Step step, double *numbers, LaneSet *truths) {
    const double left_number = numbers[step.left];
    const double right_number = numbers[step.right];
    const double *left = shared & SHARED_LEFT ? &left_number : numbers + step.left;
    const double *right = shared & SHARED_RIGHT ? &right_number : numbers + step.right;
    const bool gives_truth = operation_gives_truth((Operation)operation);
    const LaneSet condition = truths[step.condition];
    LaneSet holds = 0;
#pragma GCC unroll 8
    EACH_VECTOR(lane) {
        const Lanes first = fetch(left, shared & SHARED_LEFT, lane);
        const Lanes second = fetch(right, shared & SHARED_RIGHT, lane);
        if (gives_truth) {
            holds |= mask_pack(compare(operation, first, second)) << lane;
        } else {
            lanes_store(numbers + step.result + lane,
                        calculate(operation, mask_unpack(condition >> lane), first, second));
        }
    }
    if (gives_truth) {
        truths[step.result] = holds;
    }
}

LANES_INLINE void run_quick(int operation, Step step, double *numbers, LaneSet *truths) {
    if (operation < OPERATION_ADD || step.shared == SHARED_RIGHT) {
        run_loop(operation, SHARED_RIGHT, step, numbers, truths);
    } else if (step.shared == 0) {
        run_loop(operation, 0, step, numbers, truths);
    } else if (operation != OPERATION_SELECT || step.shared == SHARED_LEFT) {
        run_loop(operation, SHARED_LEFT, step, numbers, truths);
    } else {
        run_loop(operation, SHARED_LEFT | SHARED_RIGHT, step, numbers, truths);
    }
}

static LANES_TARGET __attribute__((noinline)) void run_slow(const Step *step, double *numbers) {
    EACH_VECTOR(lane) {
        const Lanes left = fetch(numbers + step->left, step->shared & SHARED_LEFT, lane);
        const Lanes right = fetch(numbers + step->right, step->shared & SHARED_RIGHT, lane);
        lanes_store(numbers + step->result + lane, calculate_slowly(step->kind, left, right));
    }
}

#define QUICK_CASE(operation)                                                                      \
    case operation:                                                                                \
        run_quick(operation, *step, numbers, truths);                                              \
        break

static LANES_TARGET void run_steps(const Step *steps, int count, double *numbers, LaneSet *truths) {
    for (const Step *step = steps; step < steps + count; step++) {
        if (step->kind == STEP_LOGIC) {
            const LaneSet condition = truths[step->condition];
            truths[step->result] =
                (condition & truths[step->left]) | (~condition & truths[step->right]);
            continue;
        }
        switch (step->kind) {
            QUICK_CASE(OPERATION_ABSOLUTE);
            QUICK_CASE(OPERATION_FINITE);
            QUICK_CASE(OPERATION_ADD);
            QUICK_CASE(OPERATION_SUBTRACT);
            QUICK_CASE(OPERATION_MULTIPLY);
            QUICK_CASE(OPERATION_DIVIDE);
            QUICK_CASE(OPERATION_MINIMUM);
            QUICK_CASE(OPERATION_MAXIMUM);
            QUICK_CASE(OPERATION_LESS);
            QUICK_CASE(OPERATION_LESS_EQUAL);
            QUICK_CASE(OPERATION_EQUAL);
            QUICK_CASE(OPERATION_SELECT);
        default:
            run_slow(step, numbers);
        }
    }
}

/* Compilers vectorise these plain loops, since the count is fixed and nothing overlaps. */
LANES_INLINE void convert(double *restrict column, const void *restrict items, npcwhy_type type) {
    if (type == NPCWHY_FLOAT) {
        EACH_LANE(lane) {
            column[lane] = ((const float *)items)[lane];
        }
    } else if (type == NPCWHY_INT32) {
        EACH_LANE(lane) {
            column[lane] = ((const int32_t *)items)[lane];
        }
    } else if (type == NPCWHY_UINT8) {
        EACH_LANE(lane) {
            column[lane] = ((const uint8_t *)items)[lane];
        }
    } else {
        EACH_VECTOR(lane) {
            lanes_store(column + lane, lanes_load((const double *)items + lane));
        }
    }
}

static LANES_TARGET LaneSet widen(double *restrict column, const void *restrict items,
                                  npcwhy_type type, const GraphNode *slot) {
    convert(column, items, type);
    if (type == NPCWHY_FLOAT) {
        EACH_VECTOR(lane) {
            lanes_store(column + lane, lanes_decimal(lanes_load(column + lane)));
        }
    }
    const Lanes low = lanes_of(slot->low);
    const Lanes high = lanes_of(slot->high);
    const bool must_round = slot->whole && (type == NPCWHY_FLOAT || type == NPCWHY_DOUBLE);
    LaneSet fitting = 0;
#pragma GCC unroll 8
    EACH_VECTOR(lane) {
        const Lanes x = lanes_load(column + lane);
        Mask fits = lanes_at_most(low, x) & lanes_at_most(x, high);
        if (must_round) {
            fits &= lanes_same(lanes_round(x), x);
        }
        fitting |= mask_pack(fits) << lane;
    }
    return ~fitting;
}

static LANES_TARGET void narrow(void *restrict items, npcwhy_type type,
                                const double *restrict column) {
    if (type == NPCWHY_INT32) {
        EACH_LANE(lane) {
            ((int32_t *)items)[lane] = (int32_t)column[lane];
        }
    } else {
        EACH_LANE(lane) {
            ((uint8_t *)items)[lane] = (uint8_t)(int32_t)column[lane];
        }
    }
}

#endif
