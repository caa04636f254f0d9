/* Truths that say whether two decisions differ, in one model or in two. */
#include "analyze/search/space_parts.h"

static Value differ(Graph *graph, Value left, Value right) {
    return left == right ? VALUE_FALSE : graph_not(graph, graph_equal(graph, left, right));
}

Value space_machine_differs(Space *space, const Record *left, int machine, const Record *right) {
    Graph *graph = space->graph;
    const int match = space_match_machine(left, machine, right);
    const MachineRecord idle = {.action = VALUE_NONE, .target = VALUE_NONE};
    const MachineRecord *first = &left->machines[machine];
    const MachineRecord *second = match < 0 ? &idle : &right->machines[match];
    const Value action = space_translate(graph, first->action, &left->model->node_names,
                                         &right->model->node_names, 1);
    const Value other_action = differ(graph, action, second->action);
    return graph_or(graph, other_action, differ(graph, first->target, second->target));
}

Value space_differs(Space *space, const Record *left, const Record *right) {
    Value any = VALUE_FALSE;
    for (int machine = 0; machine < left->model->machine_count; machine++) {
        any = graph_or(space->graph, any, space_machine_differs(space, left, machine, right));
    }
    for (int machine = 0; left->model->machine_count != right->model->machine_count &&
                          machine < right->model->machine_count;
         machine++) {
        any = graph_or(space->graph, any, space_machine_differs(space, right, machine, left));
    }
    return any;
}

Value space_next_differs(Space *space, const Record *left, const Record *right, int position) {
    const int match = space_match_state(right, position, left);
    return match < 0 || right->layout->variables[position].kind < STATE_ELAPSED
               ? VALUE_FALSE
               : differ(space->graph, left->next[match], right->next[position]);
}
