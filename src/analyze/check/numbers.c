/* Lints about numbers that a score or a condition should never come to. For both, the fault is a
 * witness.
 *
 *   - not-finite asks, for each node, whether any of its hazards happens (select/hazards.h).
 *   - scale asks whether a node that is reached has an allowed option whose raw score is finite,
 *     but outside 0 to 1. */
#include "analyze/check/checker.h"

#include "analyze/inside.h"
#include "select/hazards.h"

#include <assert.h>

static Value off_scale(Checker *checker, const Option *option) {
    Graph *graph = checker->graph;
    const Value below = graph_less(graph, option->raw, VALUE_ZERO);
    const Value outside = graph_or(graph, below, graph_less(graph, VALUE_ONE, option->raw));
    return graph_and(graph, graph_and(graph, option->allowed, option->finite), outside);
}

static Value any_off_scale(Checker *checker, int node) {
    const NodeRecord *record = &checker->record->nodes[node];
    Value any = VALUE_FALSE;
    for (int index = 0; index < record->option_count; index++) {
        any = graph_or(checker->graph, any, off_scale(checker, &record->options[index]));
    }
    return graph_and(checker->graph, record->reached, any);
}

/* ---- Finding the cause, for the message ---- */

/* A part of an expression, and where it is read. */
typedef struct {
    const Expression *part; /* NULL for none */
    const Scope *scope;
    int list, row; /* of the element that it is read for; the list is -1 outside any aggregate */
} Cause;

typedef struct {
    const Checker *checker;
    const double *frame;
    const Scope **visited; /* for each named value: where it was last searched in vain */
} CauseFinder;

static double value_of_cause(const CauseFinder *finder, Cause cause) {
    return finder->frame[record_value(finder->checker->record, cause.scope, cause.part)];
}

static Cause at_part(Cause cause, const Expression *part) {
    cause.part = part;
    return cause;
}

static Cause innermost_not_finite(const CauseFinder *finder, Cause cause);

static Cause cause_in_elements(const CauseFinder *finder, Cause cause) {
    const Record *record = finder->checker->record;
    const Expression *aggregate = cause.part;
    const RowScopes elements = record_elements(record, cause.scope, aggregate);
    const double length = finder->frame[record->bindings.inputs[aggregate->reference]];
    if (length == 0 && aggregate->operand_count > 1) {
        return innermost_not_finite(finder, at_part(cause, aggregate->operands[1]));
    }
    Cause inner = {0};
    for (int row = 0; !inner.part && row < elements.count && row < length; row++) {
        inner = innermost_not_finite(finder, (Cause){aggregate->operands[0], &elements.scopes[row],
                                                     aggregate->reference, row});
    }
    return inner;
}

/* A condition cannot make a number NaN, and an infinity does not spoil a comparison. */
static bool may_be_to_blame(const CauseFinder *finder, const Expression *whole, Cause operand) {
    if (operand.part->type != TYPE_NUMBER) {
        return whole->type != TYPE_NUMBER &&
               !(whole->kind == EXPRESSION_IF && operand.part == whole->operands[0]);
    }
    return whole->type == TYPE_NUMBER || isnan(value_of_cause(finder, operand));
}

static Cause cause_in_operands(const CauseFinder *finder, Cause cause) {
    const Expression *part = cause.part;
    if (expression_is_aggregate(part)) {
        return cause_in_elements(finder, cause);
    }
    Cause inner = {0};
    if (part->kind == EXPRESSION_VALUE && finder->visited[part->reference] != cause.scope) {
        finder->visited[part->reference] = cause.scope;
        inner = innermost_not_finite(
            finder, at_part(cause, finder->checker->model->values[part->reference].expression));
    }
    for (int index = 0; !inner.part && index < part->operand_count; index++) {
        const Cause operand = at_part(cause, part->operands[index]);
        if (may_be_to_blame(finder, part, operand)) {
            inner = innermost_not_finite(finder, operand);
        }
    }
    return inner;
}

/* Goes down through conditions, and through numbers that are not finite. */
static Cause innermost_not_finite(const CauseFinder *finder, Cause cause) {
    const bool is_number = cause.part->type == TYPE_NUMBER;
    if (is_number && isfinite(value_of_cause(finder, cause))) {
        return (Cause){0};
    }
    const Cause inner = cause_in_operands(finder, cause);
    return inner.part || !is_number ? inner : cause;
}

/* Such as "x / y is NaN", or NULL if all is finite. Of a condition or a setting, whose message
 * already quotes or names it, only a cause inside an aggregate is given. */
static const char *cause_text(const Checker *checker, const Hazard *hazard, const double *frame) {
    const CauseFinder finder = {
        checker, frame,
        ARENA_NEW(checker->space->arena, const Scope *, checker->model->value_names.count)};
    const Scope *scope = hazard->scope;
    if (scope->rows) {
        scope = &scope->rows[(int)fmax(frame[scope->row], 0)];
    }
    const Cause cause = innermost_not_finite(&finder, (Cause){hazard->expression, scope, -1, 0});
    if (!cause.part || (cause.list < 0 && hazard->kind != HAZARD_SCORE)) {
        return NULL;
    }
    const char *text = arena_format(checker->arena, "%.*s is %s", SPAN_ARGUMENTS(cause.part->text),
                                    number_shortest(value_of_cause(&finder, cause)).text);
    return cause.list < 0 ? text
                          : arena_format(checker->arena, "%s for %s in %s", text,
                                         checker->space->sides[0].ids[cause.list][cause.row],
                                         checker->model->inputs[cause.list].name);
}

/* ---- The lints ---- */

/* The frame of a witness. Where the fault is for a target that the node's group does not show,
 * this shows that one. */
static const double *frame_of_fault(Checker *checker, int node, Value fault, const Answer *answer) {
    return answer->frame[fault] != 0
               ? answer->frame
               : inside_frame_of_first(checker->space, node, answer->search.point,
                                       checker->space->arena);
}

static const char *hazard_text(const Checker *checker, const Hazard *hazard, const char *name,
                               const double *frame, bool has_cause) {
    if (hazard->kind == HAZARD_CONDITION) {
        return arena_format(checker->arena, "A %s of %s compares a number that is NaN here",
                            hazard->role, name);
    }
    if (hazard->kind == HAZARD_SETTING) {
        return arena_format(checker->arena, "In %s, the %s %.*s is NaN here", name, hazard->role,
                            SPAN_ARGUMENTS(hazard->expression->text));
    }
    return arena_format(checker->arena, "%s scores %s%s, so it is excluded", name,
                        number_shortest(frame[hazard->option->score]).text,
                        has_cause ? "" : " after its weight, modifiers and bonus");
}

static void word_not_finite(Checker *checker, const Question *question, CheckResult *fault) {
    const int node = question->subject;
    /* Lowering again gives the same values, so they are in the frame. */
    const Hazards hazards = hazards_lower_node(checker->record, checker->graph, node);
    const double *frame =
        frame_of_fault(checker, node, hazards_any(checker->graph, hazards), question->answer);
    const Hazard *hazard = hazards.items;
    while (frame[hazard->happens] == 0) {
        hazard++;
        assert(hazard < hazards.items + hazards.count);
    }
    const char *cause = cause_text(checker, hazard, frame);
    fault->message = arena_format(checker->arena, "%s%s%s.",
                                  hazard_text(checker, hazard, fault->name, frame, cause != NULL),
                                  cause ? ": " : "", cause ? cause : "");
    fault->advice = "Guard the arithmetic with max(), clamp() or if(), or rule the world out with "
                    "\"requires\" or \"assume\".";
}

void check_finite(Checker *checker) {
    const Hazards *hazards = hazards_lower(checker->record, checker->graph);
    for (int index = 0; index < checker->model->node_count; index++) {
        const Node *node = &checker->model->nodes[index];
        const Value bad =
            inside_for_any_row(checker->space, index, hazards_any(checker->graph, hazards[index]));
        const bool scored = index != ROOT && node_is_scored(checker->model, index);
        if (checker_wants(checker, LINT_NOT_FINITE, index) && (scored || bad != VALUE_FALSE)) {
            checker_pose(checker, (Question){LINT_NOT_FINITE, node->name, node->place, bad,
                                             word_not_finite, .subject = index});
        }
    }
    checker_try_all_at_once(checker);
}

static void word_scale(Checker *checker, const Question *question, CheckResult *fault) {
    const int node = question->subject;
    const double *frame =
        frame_of_fault(checker, node, any_off_scale(checker, node), question->answer);
    const Option *option = checker->record->nodes[node].options;
    while (frame[off_scale(checker, option)] == 0) {
        option++;
    }
    const double raw = frame[option->raw];
    fault->message =
        arena_format(checker->arena, "%s has a raw score of %s, outside 0 to 1.", fault->name,
                     number_text(raw, number_places_apart(raw, raw > 0)).text);
    fault->advice =
        "Bring it into 0 to 1 with norm() or a curve, and use \"weight\" for its importance.";
}

void check_scale(Checker *checker) {
    for (int index = ROOT + 1; index < checker->model->node_count; index++) {
        const Node *node = &checker->model->nodes[index];
        if (node_is_scored(checker->model, index) && checker_wants(checker, LINT_SCALE, index)) {
            const Value bad =
                inside_for_any_row(checker->space, index, any_off_scale(checker, index));
            checker_pose(checker, (Question){LINT_SCALE, node->name, node->place, bad, word_scale,
                                             .subject = index});
        }
    }
    checker_try_all_at_once(checker);
}
