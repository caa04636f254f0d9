/* A parsed and checked expression. */
#ifndef MODEL_EXPRESSION_H
#define MODEL_EXPRESSION_H

#include "model/input.h"

typedef enum {
    EXPRESSION_NUMBER, /* `number`; also true and false, with TYPE_BOOL */
    EXPRESSION_WORD,   /* `name`; an operand of == or != whose other operand is an enum */

    /* `reference` numbers the input, param, value, cell, intent field, node or intent. */
    EXPRESSION_INPUT,
    EXPRESSION_PARAM,
    EXPRESSION_VALUE,
    EXPRESSION_CELL,
    EXPRESSION_INTENT_FIELD,
    EXPRESSION_COUNT,
    EXPRESSION_RUNNING,
    EXPRESSION_ELAPSED,
    EXPRESSION_CHOSEN,
    EXPRESSION_ELIGIBLE,
    EXPRESSION_SCORE,
    EXPRESSION_PROPOSED,
    EXPRESSION_REJECTED,

    EXPRESSION_TARGET_FIELD, /* by `name`, since one value may serve several lists */
    EXPRESSION_TARGET_CURRENT,
    EXPRESSION_EACH_FIELD, /* by `name` too */

    /* The rest have operands, in the order that they are written. */
    EXPRESSION_NEGATE,
    EXPRESSION_ADD,
    EXPRESSION_SUBTRACT,
    EXPRESSION_MULTIPLY,
    EXPRESSION_DIVIDE,
    EXPRESSION_POWER, /* ^ and pow */
    EXPRESSION_LESS,
    EXPRESSION_LESS_EQUAL,
    EXPRESSION_GREATER,
    EXPRESSION_GREATER_EQUAL,
    EXPRESSION_EQUAL,
    EXPRESSION_NOT_EQUAL,
    EXPRESSION_NOT,
    EXPRESSION_AND,
    EXPRESSION_OR,
    EXPRESSION_IMPLIES,
    EXPRESSION_CALL, /* `reference` numbers the function in model/builtins.c */
    EXPRESSION_CLAMP,
    EXPRESSION_IF,
    EXPRESSION_CURVE, /* `reference` numbers the curve */
    EXPRESSION_MIN,   /* two operands or more */
    EXPRESSION_MAX,   /* two operands or more */
    /* Aggregates. `reference` numbers the list, and the first operand is the term, which is read
     * for each element. The last three have a second: their value for an empty list. */
    EXPRESSION_ANY,
    EXPRESSION_ALL,
    EXPRESSION_COUNT_IF,
    EXPRESSION_SUM,
    EXPRESSION_MEAN,
    EXPRESSION_LOWEST,
    EXPRESSION_HIGHEST,
    EXPRESSION_COMBINE, /* considerations: `reference` is a Combine, and each operand has a label */
} ExpressionKind;

typedef enum {
    COMBINE_PRODUCT,
    COMBINE_SUM,
    COMBINE_MEAN,
    COMBINE_MIN,
    COMBINE_MAX,
    COMBINE_GEOMEAN,
    COMBINE_COMPENSATED,
} Combine;

typedef struct Expression Expression;
struct Expression {
    ExpressionKind kind;
    Type type;
    int id; /* from 0, unique in the model; an aggregate also has the AGGREGATE_IDS - 1 after it */
    int reference;
    double number;
    const char *name;
    const Input *field; /* of a target or an element, in the last list that it was checked for */
    const char *label;  /* a consideration's name, or NULL */
    /* As written, without enclosing parentheses. A JSON number has its shortest decimal, and a
     * combine has its name. */
    Span text;
    Place place;       /* of the start of `text` */
    bool reads_target; /* itself, through an operand or through a value */
    bool reads_each;   /* the same for `each`, unless an aggregate within it gives the element */
    int operand_count;
    Expression **operands;
};

static inline bool expression_is_comparison(const Expression *expression) {
    return expression->kind >= EXPRESSION_LESS && expression->kind <= EXPRESSION_NOT_EQUAL;
}

static inline bool expression_is_aggregate(const Expression *expression) {
    return expression->kind >= EXPRESSION_ANY && expression->kind <= EXPRESSION_HIGHEST;
}

/* Whether it combines considerations so that any one of them which is 0 makes it 0. */
static inline bool expression_passes_on_zero(const Expression *score) {
    return score->kind == EXPRESSION_COMBINE && score->reference != COMBINE_SUM &&
           score->reference != COMBINE_MEAN && score->reference != COMBINE_MAX;
}

/* What is worked out for an aggregate, each under an id of its own. */
typedef enum {
    AGGREGATE_VALUE,
    AGGREGATE_DECIDER, /* the row of the element that settles it, or -1 */
    AGGREGATE_UNKNOWN, /* it is a condition, and turns on a comparison with NaN */
    AGGREGATE_IDS,
} AggregatePart;

/* Conditions that must all hold. */
typedef struct {
    Expression **items;
    int count;
} Conditions;

#endif
