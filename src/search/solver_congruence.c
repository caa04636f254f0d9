/* Congruence, by value numbering: finds the values that are equal throughout a box, so that they
 * share their ranges. Two decisions in one question then have most of their values in common.
 *
 * One pass up the tape puts a value in the class of:
 *
 *   - an operand that it must equal, as for a select whose condition is settled;
 *   - an earlier value with the same operation on operands of the same classes.
 *
 * A class is known by its representative, which is never later than its members. Classes are not
 * restored on backtracking, so they are valid only after a thorough box_propagate. */
#include "search/solver.h"

#include <assert.h>

enum { NO_OPERAND = -1 };

static bool is_number(const Box *box, Value value, double number) {
    return interval_is_point(box->ranges[value]) && box->ranges[value].low == number;
}

static int extreme_operand(Box *box, const TapeStep *step, Antecedent *antecedent) {
    const Interval left = box->ranges[step->operands[0]];
    const Interval right = box->ranges[step->operands[1]];
    if (left.nan || right.nan || (left.high > right.low && right.high > left.low)) {
        return NO_OPERAND;
    }
    *antecedent = range_antecedent(box, step->operands[0], step->operands[1]);
    return (left.high <= right.low) == (step->operation == OPERATION_MINIMUM) ? 0 : 1;
}

/* The other operand, if one is the operation's neutral number, as in x + 0. */
static int operand_beside(Box *box, const TapeStep *step, double neutral, Antecedent *antecedent) {
    for (int index = step->operation == OPERATION_SUBTRACT; index < 2; index++) {
        if (is_number(box, step->operands[index], neutral)) {
            *antecedent = box->antecedents[step->operands[index]];
            return 1 - index;
        }
    }
    return NO_OPERAND;
}

static bool are_congruent(Box *box, Value left, Value right, Antecedent *antecedent) {
    if (box->representatives[left] == box->representatives[right]) {
        *antecedent = box_both(box, box->class_antecedents[left], box->class_antecedents[right]);
    }
    return box->representatives[left] == box->representatives[right];
}

/* The operand that a value equals throughout the box. */
static int equal_operand(Box *box, Value value, Antecedent *antecedent) {
    const TapeStep *step = &box->tape->steps[value];
    const Value *operands = step->operands;
    switch (step->operation) {
    case OPERATION_SELECT:
        if (interval_is_point(box->ranges[operands[0]])) {
            *antecedent = box->antecedents[operands[0]];
            return interval_is_true(box->ranges[operands[0]]) ? 1 : 2;
        }
        return are_congruent(box, operands[1], operands[2], antecedent) ? 1 : NO_OPERAND;
    case OPERATION_MINIMUM:
    case OPERATION_MAXIMUM:
        if (box->choices[value]) {
            *antecedent = box->choice_antecedents[value];
            return box->choices[value] - 1;
        }
        if (are_congruent(box, operands[0], operands[1], antecedent)) {
            return 0;
        }
        return extreme_operand(box, step, antecedent);
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
    case OPERATION_OR:
        return operand_beside(box, step, 0, antecedent);
    case OPERATION_MULTIPLY:
    case OPERATION_AND:
        return operand_beside(box, step, 1, antecedent);
    default:
        return NO_OPERAND;
    }
}

void box_forget_keys(Box *box) {
    if (!box->entries) {
        box->entries = ARENA_NEW(box->arena, CongruenceEntry, box->entry_count);
    }
    memset(box->entries, 0, box->entry_count * sizeof *box->entries);
}

Value box_first_with(Box *box, Value value, Operation operation, const Value operands[3]) {
    const bool swaps = operands[0] > operands[1] && operation_commutes(operation);
    const CongruenceEntry key = {
        value + 1, operation, {operands[swaps], operands[!swaps], operands[2]}};
    uint64_t hash = key.operation;
    for (int index = 0; index < 3; index++) {
        hash = (hash ^ (uint32_t)key.operands[index]) * 0x9E3779B97F4A7C15U;
    }
    for (size_t index = hash >> 36;; index++) {
        CongruenceEntry *entry = &box->entries[index & (box->entry_count - 1)];
        if (!entry->value) {
            *entry = key;
        }
        if (entry->operation == key.operation &&
            memcmp(entry->operands, key.operands, sizeof key.operands) == 0) {
            return entry->value - 1;
        }
    }
}

/* Puts a value in the class of an earlier one that it equals. Each takes the other's range. */
static void identify(Box *box, Value value, Value other, Antecedent antecedent) {
    if (interval_narrows(box->ranges[other], box->ranges[value])) {
        box_narrow(box, value, box->ranges[other],
                   box_both(box, antecedent, box->antecedents[other]));
    }
    if (interval_narrows(box->ranges[value], box->ranges[other])) {
        box_narrow(box, other, box->ranges[value],
                   box_both(box, antecedent, box->antecedents[value]));
    }
    box->representatives[value] = box->representatives[other];
    box->class_antecedents[value] = box_both(box, antecedent, box->class_antecedents[other]);
}

/* A value's operation on the representatives of its operands, with no negated condition. */
static TapeStep canonical_step(Box *box, Value value, Antecedent *antecedent) {
    TapeStep canonical = box->tape->steps[value];
    for (int index = 0; index < 3; index++) {
        add_antecedent(box, antecedent, box->class_antecedents[canonical.operands[index]]);
        canonical.operands[index] = box->representatives[canonical.operands[index]];
    }
    const TapeStep *condition = &box->tape->steps[canonical.operands[0]];
    if (canonical.operation == OPERATION_SELECT && condition->operation == OPERATION_NOT) {
        const Value when_true = canonical.operands[1];
        add_antecedent(box, antecedent, box->class_antecedents[condition->operands[0]]);
        canonical.operands[0] = box->representatives[condition->operands[0]];
        canonical.operands[1] = canonical.operands[2];
        canonical.operands[2] = when_true;
    }
    return canonical;
}

static void classify_by_operands(Box *box, Value value) {
    Antecedent antecedent = NO_ANTECEDENT;
    const TapeStep canonical = canonical_step(box, value, &antecedent);
    const Value first = canonical.operands[0];
    const Value second = canonical.operands[1];
    const Value other = box_first_with(box, value, canonical.operation, canonical.operands);
    if (other != value) {
        box->settled[value] |= box->settled[other];
        canonical_step(box, other, &antecedent);
        identify(box, value, other, antecedent);
    } else if (first == second && operation_arity(canonical.operation) == 2) {
        box_narrow(box, value, tape_apply(&canonical, box->ranges),
                   box_both(box, antecedent, box->antecedents[first]));
    }
}

void box_find_congruences(Box *box) {
    box_forget_keys(box);
    for (Value value = 0; value < box->tape->count && !box->empty; value++) {
        const TapeStep *step = &box->tape->steps[value];
        Antecedent antecedent = NO_ANTECEDENT;
        const int operand = equal_operand(box, value, &antecedent);
        box->representatives[value] = value;
        box->class_antecedents[value] = NO_ANTECEDENT;
        box->settled[value] = operand != NO_OPERAND;
        /* A minimum or a maximum whose operand was chosen by a branch is entered too, so that later
         * copies of it find that choice. */
        if (box->choices[value] ||
            (operand == NO_OPERAND && operation_arity(step->operation) > 0)) {
            classify_by_operands(box, value);
        }
        if (operand != NO_OPERAND) {
            identify(box, value, step->operands[operand], antecedent);
        }
        assert(box->representatives[value] <= value);
    }
    box->spent += INT64_C(2) * box->tape->count;
}
