/* Lints about state tables, whose rows are transitions.
 *
 *   - dead-end asks whether a state can be current and then not chosen; and the same of any other
 *     node that holds on, by a commitment or a `while`. The fault is a proof that it cannot.
 *   - hidden-row asks whether a row fires. The fault is a proof that it never does.
 *   - hides-parent asks whether a row fires where one for the same event, from a group above it,
 *     applies and leads elsewhere. The fault is a witness.
 *   - lost-event asks whether a row with no event fires where a row for the event applies, and
 *     whether the same event would fire a row from the state that it leads to. The fault is a
 *     witness. */
#include "analyze/check/checker.h"

#include "analyze/edge.h"

static bool is_state(const Model *model, const Node *node) {
    return model->nodes[node->parent].choose == CHOOSE_STATES;
}

/* It has a rival, and what keeps it running is not what let it start. */
static bool holds_on(const Model *model, const Node *node) {
    const Node *group = &model->nodes[node->parent];
    return (group->commit || node->has_while) && group->child_count > 1 &&
           (group->choose == CHOOSE_FIRST || group->choose == CHOOSE_BEST);
}

/* Where it runs on although another could take over; or else just where it runs. */
static void word_locked_in(Checker *checker, const Question *question, CheckResult *fault) {
    const Node *node = &checker->model->nodes[question->subject],
               *group = &checker->model->nodes[node->parent];
    const NodeRecord *records = checker->record->nodes;
    Value has_rival = VALUE_FALSE;
    for (int index = 0; index < group->child_count; index++) {
        const int child = group->children[index];
        has_rival = graph_or(checker->graph, has_rival,
                             child == question->subject ? VALUE_FALSE : records[child].eligible);
    }
    const Value stays =
        graph_unless(checker->graph, records[question->subject].stays, checker->has_failed);
    Answer shown = checker_illustrate(checker, graph_and(checker->graph, stays, has_rival));
    shown = shown.frame ? shown : checker_illustrate(checker, stays);
    checker_set_example(checker, fault, &shown);
    const bool is_endless =
        node->choose == CHOOSE_BEST || node->choose == CHOOSE_FIRST || node->choose == CHOOSE_PLAN;
    fault->message = arena_format(
        checker->arena, "%s never gives way, unless it fails.%s", fault->name,
        group->commit && is_endless
            ? " Its group commits to it, and it runs on when an action inside it is done."
            : "");
    if (group->commit && is_endless) {
        fault->advice = "Give it a \"doneWhen\" or a \"timeout\", make it a \"sequence\", or bring "
                        "in what must interrupt it by a rule.";
    } else {
        fault->advice = node->has_while
                            ? "Tighten its \"while\", so that it can turn false; or, if it is "
                              "meant to be final, give it \"allow\": \"dead-end\"."
                            : "Narrow its \"requires\", or put what should follow it ahead of it; "
                              "or, if it is meant to be final, give it \"allow\": \"dead-end\".";
    }
}

static void word_dead_end(Checker *checker, const Question *question, CheckResult *fault) {
    const Answer shown =
        checker_illustrate(checker, checker->record->nodes[question->subject].current);
    checker_set_example(checker, fault, &shown);
    fault->message =
        arena_format(checker->arena, "Nothing leads out of %s, unless it fails.", fault->name);
    fault->advice = "Add a transition from it; or, if it is meant to be final, give it "
                    "\"allow\": \"dead-end\".";
}

/* A group of states is asked about too, as its states may lead only to one another. */
static bool may_be_dead_end(const Model *model, const Node *node) {
    if (!is_state(model, node)) {
        return holds_on(model, node);
    }
    return node->choose != CHOOSE_STATES ||
           (node->child_count > 1 && model->nodes[node->parent].child_count > 1);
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
        if (!may_be_dead_end(model, node) || node_is_condition(node) ||
            !checker_wants(checker, LINT_DEAD_END, index)) {
            continue;
        }
        const Value leaves = graph_unless(graph, record->current, record->chosen);
        checker_pose(checker, (Question){LINT_DEAD_END, node->name, node->place,
                                         graph_unless(graph, leaves, by_failure),
                                         is_state(model, node) ? word_dead_end : word_locked_in,
                                         .subject = index});
    }
}

const char *checker_row_name(const Checker *checker, int number) {
    return transition_name(checker->model, &checker->model->transitions[number], checker->arena);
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

/* `done` and `failed` come from a status, which is about the state that is left. */
static bool hears_event(const Model *model, const Transition *row) {
    return row->event >= 0 && !name_is(model->event_names.names[row->event], "done") &&
           !name_is(model->event_names.names[row->event], "failed");
}

static bool is_of_machine(const Model *model, int row, int machine) {
    return model->nodes[model->transitions[row].group].machine == machine;
}

static Value event_is_taken(const Checker *checker, const Record *record, int machine, bool fires) {
    Value any = VALUE_FALSE;
    for (int row = 0; row < checker->model->transition_count; row++) {
        if (is_of_machine(checker->model, row, machine) &&
            hears_event(checker->model, &checker->model->transitions[row])) {
            any =
                graph_or(checker->graph, any,
                         fires ? record->transitions[row].fires : record->transitions[row].applies);
        }
    }
    return any;
}

static int deepest_from(const Model *model, const Transition *row, const double *frame,
                        const Record *record) {
    int deepest = row->group;
    for (int entry = 0; entry < row->from_count; entry++) {
        const int from = row->from[entry];
        deepest = frame[record->nodes[from].current] != 0 &&
                          model->nodes[from].depth > model->nodes[deepest].depth
                      ? from
                      : deepest;
    }
    return deepest;
}

/* Of two rows that apply, the one from the deeper state wins, and then the earlier. */
static const char *lost_event_advice(const Checker *checker, const Transition *own, int loser,
                                     const double *frame) {
    const Model *model = checker->model;
    const Transition *other = &model->transitions[loser];
    const char *name = checker_row_name(checker, loser);
    const int from = deepest_from(model, own, frame, checker->record);
    const bool is_in_order = own->group == other->group && other < own;
    if (is_in_order) {
        return arena_format(checker->arena,
                            "The deepest \"from\" wins, so add %s to that of \"%s\".",
                            model->nodes[from].name, name);
    }
    const char *order =
        own->group == other->group
            ? arena_format(checker->arena, "Put \"%s\" above this row", name)
            : arena_format(checker->arena, "Move this row into the table of \"%s\", below that row",
                           name);
    return from == deepest_from(model, other, frame, checker->record)
               ? arena_format(checker->arena, "%s.", order)
               : arena_format(checker->arena,
                              "%s; and add %s to that row's \"from\", since the deepest wins.",
                              order, model->nodes[from].name);
}

static void word_lost_event(Checker *checker, const Question *question, CheckResult *fault) {
    const Model *model = checker->model;
    const double *frame = question->answer->frame;
    const Transition *own = &model->transitions[question->subject];
    int loser = 0;
    while (!is_of_machine(model, loser, model->nodes[own->group].machine) ||
           !hears_event(model, &model->transitions[loser]) ||
           frame[checker->record->transitions[loser].applies] == 0) {
        loser++;
    }
    const char *event = model->event_names.names[model->transitions[loser].event];
    fault->message = arena_format(checker->arena,
                                  "If %s comes in the decision in which this row fires, it is "
                                  "dropped, although both %s and %s would take it.",
                                  event, checker_current(checker, frame),
                                  checker_decision(checker, checker->record, frame));
    fault->advice = lost_event_advice(checker, own, loser, frame);
}

/* The second decision is the one that the event would have had, a moment later. */
void check_lost_events(Checker *checker) {
    const Model *model = checker->model;
    const Record *later = NULL;
    Value *taken_twice = ARENA_NEW(checker->space->arena, Value, model->machine_count);
    for (int row = 0; row < model->transition_count; row++) {
        const Transition *own = &model->transitions[row];
        const int machine = model->nodes[own->group].machine;
        if (own->event >= 0 || !row_is_wanted(checker, LINT_LOST_EVENT, own) ||
            (!later && model->event_names.count == 0)) {
            continue;
        }
        if (!later) {
            Bindings bindings = space_next_bindings(checker->space, checker->record);
            bindings.event = checker->record->bindings.event;
            later = space_lower(checker->space, checker->record, &bindings);
            for (int each = 0; each < model->machine_count; each++) {
                taken_twice[each] =
                    graph_and(checker->graph, event_is_taken(checker, checker->record, each, false),
                              event_is_taken(checker, later, each, true));
            }
        }
        checker_pose(checker,
                     (Question){LINT_LOST_EVENT, checker_row_name(checker, row), own->place,
                                graph_and(checker->graph, checker->record->transitions[row].fires,
                                          taken_twice[machine]),
                                word_lost_event, .subject = row});
    }
    if (later) {
        checker_try_all_at_once(checker);
    }
}
