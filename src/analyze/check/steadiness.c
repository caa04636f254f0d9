#include "analyze/check/steadiness.h"

Value world_is_quiet(Checker *checker) {
    Graph *graph = checker->graph;
    const Record *record = checker->record;
    const Value no_event = graph_is(graph, record->bindings.event, -1);
    Value quiet =
        graph_and(graph, no_event, graph_is(graph, record->bindings.proposal, PROPOSAL_NONE));
    for (int node = 0; node < checker->model->node_count; node++) {
        quiet = graph_unless(graph, quiet, record->nodes[node].timed_out);
    }
    return graph_unless(graph, quiet, checker->has_failed);
}

Value returns_to_current(Checker *checker, const Record *record, int machine) {
    const MachineLayout *layout = &record->layout->machines[machine];
    const Value *state = checker->record->bindings.state;
    const Value action =
        graph_equal(checker->graph, record->machines[machine].action, state[layout->action]);
    return graph_and(
        checker->graph, action,
        graph_equal(checker->graph, record->machines[machine].target, state[layout->target]));
}

Value chooses_waived(Checker *checker, Lint kind, const Record *second) {
    Value any = VALUE_FALSE;
    for (int node = ROOT + 1; node < checker->model->node_count; node++) {
        if (checker->model->nodes[node].allowed_lints >> kind & 1) {
            any = graph_or(checker->graph, any, checker->record->nodes[node].chosen);
            any = graph_or(checker->graph, any, second->nodes[node].chosen);
        }
    }
    return any;
}
