/* flip-flop: a second decision on the same world switches again. */
#include "analyze/check/steadiness.h"

/* A state table takes one transition a decision, so a chain of them is no fault unless it turns
 * back. Nor is it one when a machine follows another's change a decision later. */
static Value switches_again(Checker *checker, const Record *second, int machine) {
    Graph *graph = checker->graph;
    Value chained = VALUE_FALSE;
    for (int row = 0; row < checker->model->transition_count; row++) {
        if (checker->model->nodes[checker->model->transitions[row].group].machine == machine) {
            chained = graph_or(graph, chained, second->transitions[row].fires);
        }
    }
    Value again = space_machine_differs(checker->space, checker->record, machine, second);
    again = graph_unless(
        graph, again, graph_unless(graph, chained, returns_to_current(checker, second, machine)));
    if (checker->model->machine_count == 1) {
        return again;
    }
    again =
        graph_unless(graph, again, space_has_status(checker->space, checker->record, NPCWHY_DONE));
    return graph_and(graph, again, returns_to_current(checker, second, machine));
}

static const char *flip_flop_advice(const Checker *checker, const Record *second,
                                    const double *frame) {
    for (int node = ROOT + 1; node < checker->model->node_count; node++) {
        for (int index = 0; index < second->nodes[node].option_count; index++) {
            const Option *option = &second->nodes[node].options[index];
            if (frame[option->bonus] < 0 || frame[option->switch_cost] < 0) {
                return arena_format(
                    checker->arena,
                    "The %s of %s is negative, so starting an action counts against it: "
                    "use a cooldown, or a margin at least as large.",
                    frame[option->bonus] < 0 ? "bonus" : "switchCost",
                    checker->model->nodes[node].name);
            }
        }
    }
    return "Something that the first decision changes undoes it: look at running(), elapsed(), "
           "\"while\", memory cells and transitions with no event.";
}

void check_flip_flop(Checker *checker) {
    Graph *graph = checker->graph;
    if (!checker_wants(checker, LINT_FLIP_FLOP, ROOT)) {
        return;
    }
    const Record *second = space_lower_next(checker->space, checker->record);
    Value again = VALUE_FALSE;
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        again = graph_or(graph, again, switches_again(checker, second, machine));
    }
    again = graph_unless(graph, again, chooses_waived(checker, LINT_FLIP_FLOP, second));
    const Node *root = &checker->model->nodes[ROOT];
    const Question question = {LINT_FLIP_FLOP, root->name, root->place,
                               graph_and(graph, world_is_quiet(checker), again)};
    const Answer answer = checker_ask(checker, question.truth, (SearchOptions){0});
    CheckResult *fault = checker_add(checker, question, &answer, SEARCH_FOUND);
    if (fault) {
        checker->flip_flops = again;
        fault->message = arena_format(checker->arena,
                                      "From %s it chooses %s, and then, with nothing changed, %s.",
                                      checker_current(checker, answer.frame),
                                      checker_decision(checker, checker->record, answer.frame),
                                      checker_decision(checker, second, answer.frame));
        fault->advice = flip_flop_advice(checker, second, answer.frame);
    }
}
