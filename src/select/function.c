/* Operators, functions and combines, in terms of the few operations that a program has. */
#include "select/lowering.h"

Value lower_pass_nan(Graph *graph, Value argument, Value result) {
    return graph_select(graph, graph_equal(graph, argument, argument), result, argument);
}

Value lower_unit_clamp(Graph *graph, Value value) {
    return graph_clamp(graph, value, VALUE_ZERO, VALUE_ONE);
}

Value lower_sigmoid(Graph *graph, Value exponent) {
    const Value power = graph_unary(graph, OPERATION_EXPONENTIAL, exponent);
    return graph_divide(graph, VALUE_ONE, graph_add(graph, VALUE_ONE, power));
}

static Value negate(Graph *graph, Value value) {
    return graph_subtract(graph, VALUE_ZERO, value);
}

static Value normalise(Graph *graph, Value x, Value low, Value high) {
    const Value share =
        graph_divide(graph, graph_subtract(graph, x, low), graph_subtract(graph, high, low));
    const Value step = lower_pass_nan(graph, x, graph_less_equal(graph, low, x));
    return graph_select(graph, graph_equal(graph, low, high), step, lower_unit_clamp(graph, share));
}

static Value smooth(Graph *graph, Value share) {
    const Value falling =
        graph_subtract(graph, graph_constant(graph, 3), graph_add(graph, share, share));
    return graph_multiply(graph, graph_multiply(graph, share, share), falling);
}

/* What one consideration brings to its combine. */
static Value combine_term(Graph *graph, Combine combine, Value score, int count) {
    if (combine == COMBINE_GEOMEAN) {
        return graph_select(graph, graph_equal(graph, score, VALUE_ZERO), VALUE_ZERO, score);
    }
    if (combine != COMBINE_COMPENSATED) {
        return score;
    }
    const Value make_up = graph_multiply(graph, graph_constant(graph, 1 - 1.0 / count),
                                         graph_subtract(graph, VALUE_ONE, score));
    /* The score appears once outside the bracket, which keeps intervals tight. */
    return graph_multiply(graph, score, graph_add(graph, VALUE_ONE, make_up));
}

/* A product of small scores equals 0 long before its root does, so it is scaled up first. */
static Value geometric_mean(Graph *graph, Value product, int count) {
    enum { HEADROOM_BITS = 512 };
    const int bits = HEADROOM_BITS / count;
    const Value scaled =
        graph_multiply(graph, product, graph_constant(graph, ldexp(1, bits * count)));
    const Value root = graph_power(graph, scaled, graph_constant(graph, 1.0 / count));
    return graph_multiply(graph, root, graph_constant(graph, ldexp(1, -bits)));
}

static Value combine_all(Lowering *lowering, const Scope *scope, const Expression *expression,
                         Combine combine) {
    static const Operation operations[] = {[COMBINE_PRODUCT] = OPERATION_MULTIPLY,
                                           [COMBINE_SUM] = OPERATION_ADD,
                                           [COMBINE_MEAN] = OPERATION_ADD,
                                           [COMBINE_MIN] = OPERATION_MINIMUM,
                                           [COMBINE_MAX] = OPERATION_MAXIMUM,
                                           [COMBINE_GEOMEAN] = OPERATION_MULTIPLY,
                                           [COMBINE_COMPENSATED] = OPERATION_MULTIPLY};
    Graph *graph = lowering->graph;
    const int count = expression->operand_count;
    Value total = VALUE_ZERO;
    for (int index = 0; index < count; index++) {
        const Value score = record_value(lowering->record, scope, expression->operands[index]);
        const Value term = combine_term(graph, combine, score, count);
        total = index == 0 ? term : graph_apply(graph, operations[combine], total, term, 0);
    }
    if (combine == COMBINE_MEAN) {
        return graph_divide(graph, total, graph_constant(graph, count));
    }
    return combine == COMBINE_GEOMEAN && count > 1 ? geometric_mean(graph, total, count) : total;
}

static Value compared(Lowering *lowering, const Scope *scope, const Expression *operand,
                      const Expression *other) {
    if (operand->kind != EXPRESSION_WORD) {
        return record_value(lowering->record, scope, operand);
    }
    const Input *input = model_named_input(lowering->model, other, scope->list);
    return graph_constant(lowering->graph, names_find(&input->words, span_of(operand->name)));
}

static Value equals(Lowering *lowering, const Scope *scope, const Expression *expression) {
    const Value left = compared(lowering, scope, expression->operands[0], expression->operands[1]);
    const Value right = compared(lowering, scope, expression->operands[1], expression->operands[0]);
    return graph_equal(lowering->graph, left, right);
}

/* OPERATION_CONSTANT where it takes more than one operation. */
static Operation direct_operation(ExpressionKind kind) {
    static const Operation operations[EXPRESSION_COMBINE + 1] = {
        [EXPRESSION_ADD] = OPERATION_ADD,
        [EXPRESSION_SUBTRACT] = OPERATION_SUBTRACT,
        [EXPRESSION_MULTIPLY] = OPERATION_MULTIPLY,
        [EXPRESSION_DIVIDE] = OPERATION_DIVIDE,
        [EXPRESSION_POWER] = OPERATION_POWER,
        [EXPRESSION_LESS] = OPERATION_LESS,
        [EXPRESSION_LESS_EQUAL] = OPERATION_LESS_EQUAL,
        [EXPRESSION_NOT] = OPERATION_NOT,
        [EXPRESSION_AND] = OPERATION_AND,
        [EXPRESSION_OR] = OPERATION_OR,
        [EXPRESSION_ABS] = OPERATION_ABSOLUTE,
        [EXPRESSION_FLOOR] = OPERATION_FLOOR,
        [EXPRESSION_SQRT] = OPERATION_SQUARE_ROOT,
        [EXPRESSION_EXP] = OPERATION_EXPONENTIAL,
        [EXPRESSION_LOG] = OPERATION_LOGARITHM,
        [EXPRESSION_SIN] = OPERATION_SINE,
        [EXPRESSION_COS] = OPERATION_COSINE,
        [EXPRESSION_IF] = OPERATION_SELECT};
    return operations[kind];
}

Value lower_function(Lowering *lowering, const Scope *scope, const Expression *expression) {
    Graph *graph = lowering->graph;
    Value operands[3] = {0};
    for (int index = 0; index < expression->operand_count && index < COUNT_OF(operands); index++) {
        operands[index] = record_value(lowering->record, scope, expression->operands[index]);
    }
    const Value first = operands[0], second = operands[1], third = operands[2];
    switch (expression->kind) {
    case EXPRESSION_NEGATE:
        return negate(graph, first);
    case EXPRESSION_GREATER:
        return graph_less(graph, second, first);
    case EXPRESSION_GREATER_EQUAL:
        return graph_less_equal(graph, second, first);
    case EXPRESSION_EQUAL:
        return equals(lowering, scope, expression);
    case EXPRESSION_NOT_EQUAL:
        return graph_not(graph, equals(lowering, scope, expression));
    case EXPRESSION_IMPLIES:
        return graph_or(graph, graph_not(graph, first), second);
    case EXPRESSION_CEIL:
        return negate(graph, graph_unary(graph, OPERATION_FLOOR, negate(graph, first)));
    case EXPRESSION_CLAMP:
        return graph_clamp(graph, first, second, third);
    case EXPRESSION_LERP:
        return graph_add(graph, first,
                         graph_multiply(graph, graph_subtract(graph, second, first), third));
    case EXPRESSION_NORM:
        return normalise(graph, first, second, third);
    case EXPRESSION_SMOOTHSTEP:
        return smooth(graph, normalise(graph, first, second, third));
    case EXPRESSION_LOGISTIC:
        return lower_sigmoid(graph,
                             graph_multiply(graph, third, graph_subtract(graph, second, first)));
    case EXPRESSION_CURVE:
        return lower_curve(graph, &lowering->model->curves[expression->reference], first);
    case EXPRESSION_MIN:
        return combine_all(lowering, scope, expression, COMBINE_MIN);
    case EXPRESSION_MAX:
        return combine_all(lowering, scope, expression, COMBINE_MAX);
    case EXPRESSION_COMBINE:
        return combine_all(lowering, scope, expression, (Combine)expression->reference);
    default:
        return graph_apply(graph, direct_operation(expression->kind), first, second, third);
    }
}
