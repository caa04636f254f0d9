/* restart-loop: an unchanged world restarts an action at every decision, so that it never gets any
 * further than its first moment.
 *
 * It asks whether a running action restarts in a quiet world, and then again in a second decision.
 * A retry or a repeat is by design. The fault is a witness. */
#include "analyze/check/checker.h"

/* With none of these, an action that is chosen again simply continues. */
static bool may_restart(const Model *model, int machine) {
    bool may = false;
    for (int index = ROOT; index < model->node_count; index++) {
        const Node *node = &model->nodes[index];
        may |= node->machine == machine &&
               (node->choose == CHOOSE_STATES || node_has_steps(node) || node->done_when);
    }
    return may;
}

static Value restarts(const Checker *checker, const Record *record, int machine) {
    const Value does =
        graph_is(checker->graph, record->machines[machine].change, NPCWHY_CHANGE_RESTART);
    return graph_unless(checker->graph, does, starts_another_attempt(checker, record));
}

static const char *row_advice(const Checker *checker, int number, const char *action) {
    const Transition *row = &checker->model->transitions[number];
    return arena_format(
        checker->arena, "The row \"%s\" fires at every decision, and enters %s afresh. %s",
        checker_row_name(checker, number), action,
        row->when ? "Take that state out of its \"from\", or give it an event."
                  : "A state stays without any row, so remove it, or give it an event.");
}

static const char *restart_advice(const Checker *checker, const Record *second, const double *frame,
                                  int action) {
    const Model *model = checker->model;
    for (int row = 0; row < model->transition_count; row++) {
        if (frame[second->transitions[row].fires] != 0 &&
            model->nodes[model->transitions[row].group].machine == model->nodes[action].machine) {
            return row_advice(checker, row, model->nodes[action].name);
        }
    }
    for (int node = action; node >= ROOT; node = model->nodes[node].parent) {
        if (frame[second->nodes[node].satisfied] != 0) {
            return arena_format(
                checker->arena,
                "The \"doneWhen\" of %s holds as soon as it has started, so it is done and chosen "
                "again. Make it wait for something that takes time, or give it a cooldown.",
                model->nodes[node].name);
        }
    }
    return "What ends it also lets it start again. To see how, give this case three \"steps\" at "
           "time 0, and explain it.";
}

static void word_restart_loop(Checker *checker, const Question *question, CheckResult *fault) {
    const Record *second = question->context;
    const double *frame = question->answer->frame;
    const int action = (int)frame[second->machines[question->subject].action];
    fault->message = arena_format(
        checker->arena,
        "With nothing changed, %s restarts at every decision, and so never gets anywhere.",
        checker->model->nodes[action].name);
    fault->advice = restart_advice(checker, second, frame, action);
}

/* Most models have no restart at all, and are spared the second decision. */
void check_restart_loop(Checker *checker) {
    Graph *graph = checker->graph;
    const Record *second = NULL;
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        const MachineLayout *layout = &checker->record->layout->machines[machine];
        if (!may_restart(checker->model, machine) ||
            !checker_wants(checker, LINT_RESTART_LOOP, layout->root)) {
            continue;
        }
        const Value runs =
            graph_is(graph, checker->record->bindings.state[layout->status], NPCWHY_RUNNING);
        Value truth = graph_and(graph, graph_and(graph, runs, world_is_quiet(checker)),
                                restarts(checker, checker->record, machine));
        if (checker_ask(checker, truth, (SearchOptions){SEARCH_QUICK, .any_witness = true})
                .search.verdict == SEARCH_NONE) {
            truth = VALUE_FALSE;
        } else {
            second = second ? second : space_lower_next(checker->space, checker->record);
            truth = graph_and(graph, truth,
                              graph_unless(graph, restarts(checker, second, machine),
                                           chooses_waived(checker, LINT_RESTART_LOOP, second)));
        }
        const Node *top = &checker->model->nodes[layout->root];
        checker_pose(checker, (Question){LINT_RESTART_LOOP, top->name, top->place, truth,
                                         word_restart_loop, machine, .context = second});
    }
}
