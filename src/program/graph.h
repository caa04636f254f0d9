/* Builds a flat, branch-free program over numbered values. Equal operations are shared and
 * constants are folded. A value's operands always have lower numbers than it has.
 *
 * When the arena fails, builders go on giving valid values: check the arena once, at the end. */
#ifndef PROGRAM_GRAPH_H
#define PROGRAM_GRAPH_H

#include "program/operation.h"

#include <stdint.h>

typedef int32_t Value;

/* Every graph starts with these constants. Zeroed memory therefore reads as false, or 0. */
enum { VALUE_FALSE = 0, VALUE_ZERO = 0, VALUE_TRUE = 1, VALUE_ONE = 1, VALUE_NONE = 2 /* -1 */ };

/* A probe slot is one that a stage fills many times a decision. These are the kinds of stage, from
 * the outermost: a loop of one kind may hold loops of the later ones. */
enum { PROBE_TARGET = 1, PROBE_PLAN = 2, PROBE_ELEMENT = 4 };

typedef struct {
    Operation operation;
    Value operands[3]; /* unused ones are 0 */
    bool truth;        /* always 0 or 1 */
    bool whole;        /* of a slot: it holds only whole numbers */
    uint8_t probed;    /* the kinds of probe slot that it depends on */
    /* Its depth, and below that a hash of its expression. Unlike its number, this does not depend
     * on the order in which the C compiler made nested calls to the builder. */
    uint32_t shape;
    /* A constant's value; a slot's range; otherwise a loose range, infinite if it may be NaN. */
    double low, high;
} GraphNode;

typedef struct {
    Arena *arena;
    GraphNode *nodes;
    int count, slot_count;
    Value *buckets;
    size_t bucket_count;
} Graph;

bool graph_start(Graph *graph, Arena *arena);
/* Sizes the hash table for so many values in all, and no fewer than it has. False if the arena
 * fails. */
bool graph_make_room(Graph *graph, int values);
/* With the same numbers for the same values, and room for as many again. NULL if the arena fails.
 */
Graph *graph_copy(const Graph *original, Arena *arena);

Value graph_constant(Graph *graph, double number);
/* Slots made one after another have consecutive numbers. An infinite end admits NaN too. */
Value graph_slot(Graph *graph, double low, double high, bool whole);
/* `probed` may be any set of kinds, as for the result of a stage that runs inside others. */
Value graph_probe(Graph *graph, unsigned probed, double low, double high, bool whole);
/* A new slot that is like one of any graph. */
Value graph_copy_slot(Graph *graph, GraphNode slot);
Value graph_apply(Graph *graph, Operation operation, Value first, Value second, Value third);
/* Joins at least one value by an operation that associates, as a balanced tree. So two folds that
 * differ in one item share nearly all of it. */
Value graph_fold(Graph *graph, Operation operation, const Value *items, int count);

static inline bool graph_is_constant(const Graph *graph, Value value) {
    return graph->nodes[value].operation == OPERATION_CONSTANT;
}

static inline Value graph_unary(Graph *graph, Operation operation, Value operand) {
    return graph_apply(graph, operation, operand, 0, 0);
}

#define GRAPH_BINARY(name, operation)                                                              \
    static inline Value name(Graph *graph, Value left, Value right) {                              \
        return graph_apply(graph, operation, left, right, 0);                                      \
    }
GRAPH_BINARY(graph_add, OPERATION_ADD)
GRAPH_BINARY(graph_subtract, OPERATION_SUBTRACT)
GRAPH_BINARY(graph_multiply, OPERATION_MULTIPLY)
GRAPH_BINARY(graph_divide, OPERATION_DIVIDE)
GRAPH_BINARY(graph_power, OPERATION_POWER)
GRAPH_BINARY(graph_minimum, OPERATION_MINIMUM)
GRAPH_BINARY(graph_maximum, OPERATION_MAXIMUM)
/* Comparisons have the tolerance: numbers closer than TOLERANCE are equal. */
GRAPH_BINARY(graph_less, OPERATION_LESS)
GRAPH_BINARY(graph_less_equal, OPERATION_LESS_EQUAL)
GRAPH_BINARY(graph_equal, OPERATION_EQUAL)
GRAPH_BINARY(graph_and, OPERATION_AND)
GRAPH_BINARY(graph_or, OPERATION_OR)
#undef GRAPH_BINARY

static inline Value graph_not(Graph *graph, Value truth) {
    return graph_unary(graph, OPERATION_NOT, truth);
}

static inline Value graph_finite(Graph *graph, Value number) {
    return graph_unary(graph, OPERATION_FINITE, number);
}

static inline Value graph_select(Graph *graph, Value condition, Value when_true, Value when_false) {
    return graph_apply(graph, OPERATION_SELECT, condition, when_true, when_false);
}

/* `truth and not exception`, as one operation. */
static inline Value graph_unless(Graph *graph, Value truth, Value exception) {
    return graph_select(graph, exception, VALUE_FALSE, truth);
}

/* With no tolerance: the least difference is magnified far past it. */
static inline Value graph_exactly_less(Graph *graph, Value left, Value right) {
    const Value huge = graph_constant(graph, 0x1p600);
    const Value magnified = graph_multiply(graph, graph_subtract(graph, right, left), huge);
    return left == right ? VALUE_FALSE
                         : graph_less(graph, VALUE_ZERO, graph_multiply(graph, magnified, huge));
}

/* Whether a value is this node, reason or other small whole number. */
static inline Value graph_is(Graph *graph, Value value, int number) {
    return graph_equal(graph, value, graph_constant(graph, number));
}

static inline Value graph_clamp(Graph *graph, Value value, Value low, Value high) {
    return graph_minimum(graph, graph_maximum(graph, value, low), high);
}

static inline Value graph_unit_clamp(Graph *graph, Value value) {
    return graph_clamp(graph, value, VALUE_ZERO, VALUE_ONE);
}

static inline Value graph_negate(Graph *graph, Value value) {
    return graph_subtract(graph, VALUE_ZERO, value);
}

/* 1 / (1 + e^exponent). */
static inline Value graph_sigmoid(Graph *graph, Value exponent) {
    const Value power = graph_unary(graph, OPERATION_EXPONENTIAL, exponent);
    return graph_divide(graph, VALUE_ONE, graph_add(graph, VALUE_ONE, power));
}

/* `result`, or NaN if `argument` is. It is for results made by comparing, which would drop a NaN.
 */
static inline Value graph_pass_nan(Graph *graph, Value argument, Value result) {
    return graph_select(graph, graph_equal(graph, argument, argument), result, argument);
}

#endif
