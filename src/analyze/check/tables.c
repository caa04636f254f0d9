/* Lints about state tables, whose rows are transitions.
 *
 *   - dead-end asks whether a state can be current and then not chosen. The fault is a proof
 *     that it cannot.
 *   - hidden-row asks whether a row fires. The fault is a proof that it never does.
 *   - hides-parent asks whether a row fires where one for the same event, from a group above it,
 *     applies and leads elsewhere. The fault is a witness. */
#include "analyze/check/checker.h"

#include "analyze/edge.h"

static void word_dead_end(Checker *checker, const Question *question, CheckResult *fault) {
    const Answer shown =
        checker_illustrate(checker, checker->record->nodes[question->subject].current);
    checker_set_example(checker, fault, &shown);
    fault->message =
        arena_format(checker->arena, "Nothing leads out of %s, unless it fails.", fault->name);
    fault->advice = "Add a transition from it; or, if it is meant to be final, give it "
                    "\"allow\": \"dead-end\".";
}

/* A way out is a row, a rule or anything else that moves on, but not the state's own failure. */
void check_dead_ends(Checker *checker) {
    Graph *graph = checker->graph;
    const Model *model = checker->model;
    Value by_row = VALUE_FALSE;
    for (int row = 0; row < model->transition_count; row++) {
        by_row = graph_or(graph, by_row, checker->record->transitions[row].fires);
    }
    const Value by_failure = graph_unless(graph, checker->has_failed, by_row);
    for (int index = ROOT + 1; index < model->node_count; index++) {
        const Node *node = &model->nodes[index];
        const NodeRecord *record = &checker->record->nodes[index];
        if (model->nodes[node->parent].choose != CHOOSE_STATES || node->choose == CHOOSE_STATES ||
            node_is_condition(node) || !checker_wants(checker, LINT_DEAD_END, index)) {
            continue;
        }
        const Value leaves = graph_unless(graph, record->current, record->chosen);
        checker_pose(checker, (Question){LINT_DEAD_END, node->name, node->place,
                                         graph_unless(graph, leaves, by_failure), word_dead_end,
                                         .subject = index});
    }
}

const char *checker_row_name(const Checker *checker, int number) {
    static const char *const arrows[] = {
        [TRANSITION_TO] = " -> ", [TRANSITION_PUSH] = " -> push ", [TRANSITION_POP] = " -> pop"};
    const Model *model = checker->model;
    const Transition *row = &model->transitions[number];
    Buffer text = tool_buffer();
    for (int entry = 0; entry < row->from_count; entry++) {
        BUFFER_JOIN(&text, entry > 0 ? ", " : "",
                    row->from[entry] == row->group ? "*" : model->nodes[row->from[entry]].name);
    }
    BUFFER_JOIN(&text, arrows[row->kind],
                row->kind == TRANSITION_POP ? "" : model->nodes[row->to].name);
    if (row->event >= 0) {
        BUFFER_JOIN(&text, " on ", model->event_names.names[row->event]);
    }
    if (row->when) {
        buffer_format(&text, " when %.*s", SPAN_ARGUMENTS(row->when->text));
    }
    if (row->after) {
        buffer_format(&text, " after %.*s", SPAN_ARGUMENTS(row->after->text));
    }
    return buffer_finish(&text, checker->arena);
}

static bool row_is_wanted(const Checker *checker, Lint kind, const Transition *row) {
    bool wanted = true;
    for (int entry = 0; entry < row->from_count; entry++) {
        wanted &= checker_wants(checker, kind, row->from[entry]);
    }
    return wanted;
}

static void word_hidden_row(Checker *checker, const Question *question, CheckResult *fault) {
    const int row = question->subject;
    const TransitionRecord *records = checker->record->transitions;
    const Answer shown = checker_illustrate(checker, records[row].applies);
    checker_set_example(checker, fault, &shown);
    fault->message =
        shown.search.verdict == SEARCH_NONE
            ? "It never fires: its conditions never hold, or where it leads can never be entered."
            : "It never fires.";
    fault->advice =
        "Compare its \"when\" with the requirements of both states, and with the rules.";
    const int machine = checker->model->nodes[checker->model->transitions[row].group].machine;
    for (int other = 0; shown.frame && other < checker->model->transition_count; other++) {
        if (shown.frame[records[other].fires] != 0 &&
            checker->model->nodes[checker->model->transitions[other].group].machine == machine) {
            fault->message =
                arena_format(checker->arena, "Wherever it applies, another row wins: here, \"%s\".",
                             checker_row_name(checker, other));
            fault->advice = "Move it above that row, narrow that row with \"when\", or remove it.";
        }
    }
}

/* The same event, from a group above the row's own state, leading somewhere else. */
static bool overrides(const Model *model, const Transition *row, const Transition *other) {
    bool above = false;
    for (int own = 0; own < row->from_count; own++) {
        for (int entry = 0; entry < other->from_count; entry++) {
            above |= other->from[entry] != row->from[own] &&
                     model_contains(model, other->from[entry], row->from[own]);
        }
    }
    return above && row != other && row->event >= 0 && row->event == other->event &&
           (row->kind != other->kind || row->to != other->to);
}

static void word_hides_parent(Checker *checker, const Question *question, CheckResult *fault) {
    const int row = question->subject;
    const Model *model = checker->model;
    for (int other = model->transition_count - 1; other >= 0; other--) {
        if (overrides(model, &model->transitions[row], &model->transitions[other]) &&
            question->answer->frame[checker->record->transitions[other].applies] != 0) {
            fault->message =
                arena_format(checker->arena, "It takes the event from its parent's row \"%s\".",
                             checker_row_name(checker, other));
        }
    }
    fault->advice = "Remove it; or, if the state is meant to be an exception, give the state "
                    "\"allow\": \"hides-parent\".";
}

static Value parent_applies(Checker *checker, const Transition *row) {
    Value any = VALUE_FALSE;
    for (int other = 0; other < checker->model->transition_count; other++) {
        if (overrides(checker->model, row, &checker->model->transitions[other])) {
            any = graph_or(checker->graph, any, checker->record->transitions[other].applies);
        }
    }
    return any;
}

void check_transitions(Checker *checker) {
    const Model *model = checker->model;
    for (int index = 0; index < model->transition_count; index++) {
        const Transition *row = &model->transitions[index];
        const char *name = checker_row_name(checker, index);
        const Value fires = checker->record->transitions[index].fires;
        const Value hides = graph_and(checker->graph, fires, parent_applies(checker, row));
        if (row_is_wanted(checker, LINT_HIDES_PARENT, row)) {
            checker_pose(checker, (Question){LINT_HIDES_PARENT, name, row->place, hides,
                                             word_hides_parent, .subject = index});
        }
        if (row_is_wanted(checker, LINT_HIDDEN_ROW, row)) {
            checker_pose(checker, (Question){LINT_HIDDEN_ROW, name, row->place, fires,
                                             word_hidden_row, .subject = index});
        }
    }
}
