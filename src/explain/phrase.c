/* Numbers, conditions and operands in words. */
#include "explain/narrator.h"

/* Values can share values, so a full account could be far longer than the model. */
enum { MOST_OPERANDS = 6, MOST_VISITS = 400, LONGEST_PHRASE = 400 };

void say_number(Narrator *narrator, double number, int places) {
    buffer_text(&narrator->text, number_text(number, places).text);
}

void say_seconds(Narrator *narrator, double seconds) {
    say_number(narrator, seconds, PLACES_SECONDS);
    buffer_text(&narrator->text, " s");
}

void say_source(Narrator *narrator, const Expression *expression) {
    buffer_append(&narrator->text, expression->text.start, expression->text.length);
}

void say_between(Narrator *narrator, size_t start, const char *separator) {
    if (narrator->text.length > start) {
        buffer_text(&narrator->text, separator);
    }
}

static const Input *named_input(const Narrator *narrator, const Expression *expression) {
    return model_named_input(narrator->model, expression,
                             narrator->scope ? narrator->scope->list : NULL);
}

/* What someone typed shows in full. */
static bool is_given(const Narrator *narrator, const Expression *expression) {
    return expression->kind == EXPRESSION_NUMBER || expression->kind == EXPRESSION_PARAM ||
           named_input(narrator, expression);
}

static bool reads_field(const Model *model, const Expression *part, const char *field,
                        int *visits) {
    if (!part->reads_each || ++*visits > MOST_VISITS) {
        return false;
    }
    if (part->kind == EXPRESSION_VALUE) {
        return reads_field(model, model->values[part->reference].expression, field, visits);
    }
    bool reads = part->kind == EXPRESSION_EACH_FIELD && name_is(part->name, field);
    for (int index = expression_is_aggregate(part); !reads && index < part->operand_count;
         index++) {
        reads = reads_field(model, part->operands[index], field, visits);
    }
    return reads;
}

/* The fields of one element that a term reads: ", whose distance is 12 and armed is true". */
static void say_element(Narrator *narrator, const Expression *aggregate, int row) {
    const Input *list = &narrator->model->inputs[aggregate->reference];
    const double *fields = narrator->world->lists[aggregate->reference].fields;
    for (int index = 0, said = 0; index < list->field_names.count && said < MOST_OPERANDS;
         index++) {
        const Input *field = &list->fields[index];
        int visits = 0;
        if (reads_field(narrator->model, aggregate->operands[0], field->name, &visits)) {
            SAY(narrator, said++ > 0 ? " and " : ", whose ", field->name, " is ");
            input_append_value(
                field, input_admit(field, fields[(ptrdiff_t)row * list->field_names.count + index]),
                &narrator->text);
        }
    }
}

/* The row of the element that settles an aggregate, or -1. A number may be one through values, and
 * *expression then becomes the aggregate; a condition's values are spelled out anyway. */
static int find_decider(const Narrator *narrator, const Expression **expression) {
    while ((*expression)->kind == EXPRESSION_VALUE && (*expression)->type == TYPE_NUMBER) {
        *expression = narrator->model->values[(*expression)->reference].expression;
    }
    return expression_is_aggregate(*expression)
               ? (int)number_at(narrator, record_aggregate_part(narrator->record, narrator->scope,
                                                                *expression, AGGREGATE_DECIDER))
               : -1;
}

static void say_decider(Narrator *narrator, const char *lead, const Expression *expression) {
    const int row = find_decider(narrator, &expression);
    if (row >= 0) {
        SAY(narrator, lead, narrator->world->lists[expression->reference].ids[row]);
    }
    if (row >= 0 && expression->type == TYPE_BOOL) {
        say_element(narrator, expression, row);
    }
}

static void say_value(Narrator *narrator, const Expression *expression, int places) {
    const double value = number_of(narrator, expression);
    if (expression->type == TYPE_BOOL) {
        SAY(narrator, value != 0 ? "true" : "false");
    } else if (expression->type == TYPE_WORD) {
        SAY(narrator,
            value < 0 ? "not given" : named_input(narrator, expression)->words.names[(int)value]);
    } else if (is_given(narrator, expression)) {
        SAY(narrator, number_shortest(value).text);
    } else {
        say_number(narrator, value, places);
    }
    say_decider(narrator, " for ", expression);
}

static void say_name_and_value(Narrator *narrator, const Expression *expression) {
    say_source(narrator, expression);
    SAY(narrator, " is ");
    say_value(narrator, expression, PLACES_TEXT);
}

static int order_of(double left, double right) {
    return number_less(right, left) - number_less(left, right);
}

static int places_to_compare(const Narrator *narrator, const Expression *left,
                             const Expression *right) {
    const double first = number_of(narrator, left);
    const double second = number_of(narrator, right);
    int places = PLACES_TEXT;
    while (places < PLACES_EXACT &&
           order_of(is_given(narrator, left) ? first : number_round(first, places),
                    is_given(narrator, right) ? second : number_round(second, places)) !=
               order_of(first, second)) {
        places++;
    }
    return places;
}

static const char *relation(const Narrator *narrator, const Expression *comparison) {
    static const char *const relations[][2] = {
        {" is not below ", " is below "}, {" is above ", " is at most "},
        {" is not above ", " is above "}, {" is below ", " is at least "},
        {" is not ", " equals "},         {" equals ", " is not "}};
    if (isnan(number_of(narrator, comparison->operands[0])) ||
        isnan(number_of(narrator, comparison->operands[1]))) {
        return " cannot be compared with ";
    }
    return relations[comparison->kind - EXPRESSION_LESS][number_of(narrator, comparison) != 0];
}

static void say_side(Narrator *narrator, const Expression *side, int places, bool named) {
    named = named && side->kind != EXPRESSION_NUMBER;
    if (named) {
        say_source(narrator, side);
        SAY(narrator, " (");
    }
    say_value(narrator, side, places);
    SAY(narrator, named ? ")" : "");
}

static void say_comparison(Narrator *narrator, const Expression *comparison, bool named) {
    const Expression *left = comparison->operands[0];
    const Expression *right = comparison->operands[1];
    if (left->kind == EXPRESSION_WORD || right->kind == EXPRESSION_WORD) {
        const bool same =
            (number_of(narrator, comparison) != 0) == (comparison->kind == EXPRESSION_EQUAL);
        say_name_and_value(narrator, left->kind == EXPRESSION_WORD ? right : left);
        if (!same) {
            SAY(narrator, ", not ", (left->kind == EXPRESSION_WORD ? left : right)->name);
        }
        return;
    }
    const int places = places_to_compare(narrator, left, right);
    say_side(narrator, left, places, named);
    SAY(narrator, relation(narrator, comparison));
    say_side(narrator, right, places, named);
}

static void say_reasons(Narrator *narrator, const Expression *condition, size_t start);

/* Only the operands that agree with the result are its cause. */
static void say_connective(Narrator *narrator, const Expression *condition, size_t start) {
    const bool result = number_of(narrator, condition) != 0;
    const size_t first = narrator->text.length;
    for (int index = 0; index < condition->operand_count; index++) {
        const Expression *operand = condition->operands[index];
        const bool negated = condition->kind == EXPRESSION_IMPLIES && index == 0;
        if (((number_of(narrator, operand) != 0) != negated) != result) {
            continue;
        }
        if (narrator->text.length > first && narrator->text.length - start > LONGEST_PHRASE) {
            return;
        }
        say_between(narrator, first, " and ");
        say_reasons(narrator, operand, start);
    }
}

static void say_reasons(Narrator *narrator, const Expression *condition, size_t start) {
    if (expression_is_comparison(condition)) {
        say_comparison(narrator, condition, true);
    } else if (condition->kind == EXPRESSION_NOT) {
        say_reasons(narrator, condition->operands[0], start);
    } else if (condition->kind >= EXPRESSION_AND && condition->kind <= EXPRESSION_IMPLIES) {
        say_connective(narrator, condition, start);
    } else if (condition->kind == EXPRESSION_NUMBER) {
        SAY(narrator, condition->number != 0 ? "it always holds" : "the condition is false");
    } else {
        say_name_and_value(narrator, condition);
    }
    if (condition->kind == EXPRESSION_VALUE && narrator->text.length - start < LONGEST_PHRASE) {
        SAY(narrator, ", as ");
        say_reasons(narrator, narrator->model->values[condition->reference].expression, start);
    }
}

void say_condition(Narrator *narrator, const Expression *condition) {
    say_reasons(narrator, condition, narrator->text.length);
}

void say_result(Narrator *narrator, const Expression *condition) {
    if (expression_is_comparison(condition)) {
        say_comparison(narrator, condition, false);
    } else {
        say_condition(narrator, condition);
    }
}

void say_unmet(Narrator *narrator, Conditions conditions) {
    const size_t start = narrator->text.length;
    for (int index = 0; index < conditions.count; index++) {
        if (number_of(narrator, conditions.items[index]) == 0) {
            say_between(narrator, start, "; ");
            say_condition(narrator, conditions.items[index]);
        }
    }
}

typedef struct {
    const Expression *items[MOST_OPERANDS];
    int count, visits;
} Operands;

static bool is_listed(const Operands *operands, const Expression *name) {
    for (int index = 0; index < operands->count; index++) {
        if (name_equals(operands->items[index]->text, name->text)) {
            return true;
        }
    }
    return false;
}

/* The branch that `if` does not take may be NaN on purpose, so it is left out. */
static void gather(const Narrator *narrator, const Expression *expression, Operands *operands) {
    if (operands->count == MOST_OPERANDS || ++operands->visits > MOST_VISITS) {
        return;
    }
    const bool is_name = expression->kind > EXPRESSION_WORD && expression->kind < EXPRESSION_NEGATE;
    if ((is_name || expression_is_aggregate(expression)) && !is_listed(operands, expression)) {
        operands->items[operands->count++] = expression;
        const Expression *value = expression->kind == EXPRESSION_VALUE
                                      ? narrator->model->values[expression->reference].expression
                                      : NULL;
        if (value && !(expression_is_aggregate(value) && value->type == TYPE_NUMBER)) {
            gather(narrator, value, operands);
        }
    }
    if (expression_is_aggregate(expression)) {
        return;
    }
    int skipped = -1;
    if (expression->kind == EXPRESSION_IF) {
        skipped = number_of(narrator, expression->operands[0]) != 0 ? 2 : 1;
    }
    for (int index = 0; index < expression->operand_count; index++) {
        if (index != skipped) {
            gather(narrator, expression->operands[index], operands);
        }
    }
}

bool say_operands(Narrator *narrator, const Expression *expression, const char *lead) {
    Operands operands = {0};
    gather(narrator, expression, &operands);
    const size_t start = narrator->text.length;
    for (int index = 0; index < operands.count; index++) {
        if (operands.items[index] != expression) {
            SAY(narrator, narrator->text.length > start ? ", " : lead);
            say_name_and_value(narrator, operands.items[index]);
        }
    }
    if (find_decider(narrator, &(const Expression *){expression}) >= 0) {
        SAY(narrator, narrator->text.length > start ? ", " : lead);
        say_decider(narrator, "decided by ", expression);
    }
    if (expression->kind == EXPRESSION_CURVE && expression->operands[0]->operand_count > 0) {
        SAY(narrator, narrator->text.length > start ? ", so " : lead, "the curve reads ");
        say_value(narrator, expression->operands[0], PLACES_TEXT);
    }
    return operands.count < MOST_OPERANDS;
}
