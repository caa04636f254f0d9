/* not-finite and scale: numbers that a score or a condition should never come to. */
#include "analyze/check/checker.h"

static Value value_in(const Checker *checker, const Scope *scope, const Expression *expression) {
    return record_value(checker->record, scope, expression);
}

/* A condition, and whether a NaN has a say in it. In `x > 0 and y / x > 1` none has. */
typedef struct {
    Value holds, spoiled;
} Taint;

static Taint taint_both(Graph *graph, Taint left, Taint right) {
    const Value left_matters = graph_or(graph, right.holds, right.spoiled);
    const Value by_left = graph_and(graph, left.spoiled, left_matters);
    const Value by_right = graph_and(graph, right.spoiled, left.holds);
    return (Taint){graph_and(graph, left.holds, right.holds), graph_or(graph, by_left, by_right)};
}

static Taint taint_not(Graph *graph, Taint taint) {
    return (Taint){graph_not(graph, taint.holds), taint.spoiled};
}

static Value compares_nan(Checker *checker, const Scope *scope, const Expression *comparison) {
    Value any = VALUE_FALSE;
    for (int index = 0; index < 2; index++) {
        if (comparison->operands[index]->type == TYPE_NUMBER) {
            const Value number = value_in(checker, scope, comparison->operands[index]);
            const Value is_number = graph_equal(checker->graph, number, number);
            any = graph_or(checker->graph, any, graph_not(checker->graph, is_number));
        }
    }
    return any;
}

/* `work` bounds the walk, since values that name each other can unfold exponentially. */
static Taint taint_of(Checker *checker, const Scope *scope, const Expression *condition,
                      int *work) {
    Graph *graph = checker->graph;
    const ExpressionKind kind = condition->kind;
    if (kind == EXPRESSION_VALUE && (*work)-- > 0) {
        return taint_of(checker, scope, checker->model->values[condition->reference].expression,
                        work);
    }
    if (kind == EXPRESSION_NOT) {
        return taint_not(graph, taint_of(checker, scope, condition->operands[0], work));
    }
    if (kind == EXPRESSION_AND || kind == EXPRESSION_OR) {
        const Taint left = taint_of(checker, scope, condition->operands[0], work);
        const Taint right = taint_of(checker, scope, condition->operands[1], work);
        return kind == EXPRESSION_AND ? taint_both(graph, left, right)
                                      : taint_not(graph, taint_both(graph, taint_not(graph, left),
                                                                    taint_not(graph, right)));
    }
    return (Taint){value_in(checker, scope, condition),
                   expression_is_comparison(condition) ? compares_nan(checker, scope, condition)
                                                       : VALUE_FALSE};
}

static Value spoiled(Checker *checker, const Scope *scope, Conditions conditions) {
    enum { MOST_VALUES = 1000 };
    Taint all = {VALUE_TRUE, VALUE_FALSE};
    int work = MOST_VALUES;
    for (int index = 0; index < conditions.count; index++) {
        all = taint_both(checker->graph, all,
                         taint_of(checker, scope, conditions.items[index], &work));
    }
    return all.spoiled;
}

static Value is_present(Checker *checker, const Option *option) {
    const int list = checker->model->nodes[option->node].targets;
    return list < 0
               ? VALUE_TRUE
               : graph_less(checker->graph, option->target, checker->record->bindings.inputs[list]);
}

static Value bad_requirement(Checker *checker, const Option *option) {
    const Node *node = &checker->model->nodes[option->node];
    Value bad = spoiled(checker, option->scope, node->requirements);
    if (node->has_while) {
        bad = graph_select(checker->graph, option->running,
                           spoiled(checker, option->scope, node->while_requirements), bad);
    }
    return graph_and(checker->graph, is_present(checker, option), bad);
}

static Value bad_rule(Checker *checker, int node) {
    Value bad = VALUE_FALSE;
    for (int index = checker->model->nodes[node].rule_count - 1; index >= 0; index--) {
        Rule *rule = &checker->model->nodes[node].rules[index];
        bad = graph_unless(checker->graph, bad, checker->record->nodes[node].rules[index].holds);
        bad = graph_or(checker->graph, bad, spoiled(checker, NULL, (Conditions){&rule->when, 1}));
    }
    return bad;
}

static Value bad_score(Checker *checker, const Option *option) {
    return graph_unless(checker->graph, option->allowed, option->finite);
}

static Value off_scale(Checker *checker, const Option *option) {
    Graph *graph = checker->graph;
    const Value below = graph_less(graph, option->raw, VALUE_ZERO);
    const Value outside = graph_or(graph, below, graph_less(graph, VALUE_ONE, option->raw));
    return graph_and(graph, graph_and(graph, option->allowed, option->finite), outside);
}

typedef Value (*OptionTest)(Checker *checker, const Option *option);

static Value any_option(Checker *checker, int node, OptionTest test) {
    const NodeRecord *record = &checker->record->nodes[node];
    Value any = VALUE_FALSE;
    for (int index = 0; index < record->option_count; index++) {
        any = graph_or(checker->graph, any, test(checker, &record->options[index]));
    }
    return any;
}

/* The tests have been built before, so their values are in the frame. */
static const Option *option_where(Checker *checker, int node, OptionTest test,
                                  const double *frame) {
    const NodeRecord *record = &checker->record->nodes[node];
    for (int index = 0; index < record->option_count; index++) {
        if (frame[test(checker, &record->options[index])] != 0) {
            return &record->options[index];
        }
    }
    return NULL;
}

/* The innermost part that is not finite, or NULL if the whole is finite. */
static const Expression *first_not_finite(const Checker *checker, const Scope *scope,
                                          const Expression *expression, const double *frame) {
    if (!expression || expression->type != TYPE_NUMBER ||
        isfinite(frame[value_in(checker, scope, expression)])) {
        return NULL;
    }
    const Expression *inner =
        expression->kind == EXPRESSION_VALUE
            ? first_not_finite(checker, scope,
                               checker->model->values[expression->reference].expression, frame)
            : NULL;
    for (int index = 0; !inner && index < expression->operand_count; index++) {
        inner = first_not_finite(checker, scope, expression->operands[index], frame);
    }
    return inner ? inner : expression;
}

static void word_not_finite(Checker *checker, int node, const Answer *answer, CheckResult *fault) {
    const Option *option = option_where(checker, node, bad_score, answer->frame);
    fault->advice = "Guard the arithmetic with max(), clamp() or if(), or rule the world out with "
                    "\"requires\" or \"assume\".";
    if (!option) {
        fault->message = arena_format(
            checker->arena, "A %s of %s compares a number that is NaN here.",
            option_where(checker, node, bad_requirement, answer->frame) ? "requirement" : "rule",
            fault->name);
        return;
    }
    const Expression *cause =
        first_not_finite(checker, option->scope, checker->model->nodes[node].score, answer->frame);
    const char *score =
        arena_text(checker->arena, number_shortest(answer->frame[option->score]).text);
    fault->message =
        cause
            ? arena_format(
                  checker->arena, "%s scores %s, so it is excluded: %.*s is %s.", fault->name,
                  score, SPAN_ARGUMENTS(cause->text),
                  number_shortest(answer->frame[value_in(checker, option->scope, cause)]).text)
            : arena_format(checker->arena,
                           "%s scores %s after its weight, modifiers and bonus, so it is excluded.",
                           fault->name, score);
}

void check_finite(Checker *checker) {
    Graph *graph = checker->graph;
    Question *questions = ARENA_NEW(checker->space->arena, Question, checker->model->node_count);
    for (int index = 0; index < checker->model->node_count; index++) {
        const Node *node = &checker->model->nodes[index];
        Value bad = any_option(checker, index, bad_score);
        bad = graph_or(graph, bad, any_option(checker, index, bad_requirement));
        const Value enters =
            node_is_action(node) ? VALUE_FALSE : checker->record->nodes[index + 1].reached;
        bad = graph_and(graph, checker->record->nodes[index].reached, bad);
        bad = graph_or(graph, bad, graph_and(graph, enters, bad_rule(checker, index)));
        const bool scored = index != ROOT && node_is_scored(checker->model, index);
        if (checker_wants(checker, LINT_NOT_FINITE, index) && (scored || bad != VALUE_FALSE)) {
            questions[index] = (Question){LINT_NOT_FINITE, node->name, node->place, bad};
        }
    }
    checker_find_faults(checker, questions, checker->model->node_count, word_not_finite);
}

static void word_scale(Checker *checker, int node, const Answer *answer, CheckResult *fault) {
    const Option *option = option_where(checker, node, off_scale, answer->frame);
    const double raw = answer->frame[option->raw];
    fault->message =
        arena_format(checker->arena, "%s has a raw score of %s, outside 0 to 1.", fault->name,
                     number_text(raw, number_places_apart(raw, raw > 0)).text);
    fault->advice =
        "Bring it into 0 to 1 with norm() or a curve, and use \"weight\" for its importance.";
}

void check_scale(Checker *checker) {
    Question *questions = ARENA_NEW(checker->space->arena, Question, checker->model->node_count);
    for (int index = ROOT + 1; index < checker->model->node_count; index++) {
        const Node *node = &checker->model->nodes[index];
        if (node_is_scored(checker->model, index) && checker_wants(checker, LINT_SCALE, index)) {
            const Value counts = graph_unless(checker->graph, checker->record->nodes[index].reached,
                                              checker->has_failed);
            questions[index] = (Question){
                LINT_SCALE, node->name, node->place,
                graph_and(checker->graph, counts, any_option(checker, index, off_scale))};
        }
    }
    checker_find_faults(checker, questions, checker->model->node_count, word_scale);
}
