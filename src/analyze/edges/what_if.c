#include "analyze/edges/what_if.h"

static Value later(Value left, Value right) {
    return left > right ? left : right;
}

static Value copy_operation(Graph *graph, Value value, const Value *copies) {
    const GraphNode node = graph->nodes[value];
    const Value operands[] = {copies[node.operands[0]], copies[node.operands[1]],
                              copies[node.operands[2]]};
    return memcmp(operands, node.operands, sizeof operands) == 0
               ? value
               : graph_apply(graph, node.operation, operands[0], operands[1], operands[2]);
}

WhatIf what_if(const Space *space, Value old, Value fresh, const Value wanted[2], Arena *arena) {
    Value last = later(wanted[0], wanted[1]);
    for (int index = 0; index < space->record->model->machine_count; index++) {
        const MachineRecord *machine = &space->record->machines[index];
        last = later(last, later(later(machine->action, machine->target),
                                 later(machine->reason, machine->change)));
    }
    Value *copies = ARENA_NEW(arena, Value, last + 1);
    for (Value value = 0; value <= last; value++) {
        copies[value] = value == old && !graph_is_constant(space->graph, old)
                            ? fresh
                            : copy_operation(space->graph, value, copies);
    }
    return (WhatIf){space, copies};
}

Value what_if_changes(const WhatIf *copy, Value value) {
    Graph *graph = copy->space->graph;
    const Value other = copy->values[value];
    return other == value ? VALUE_FALSE : graph_not(graph, graph_equal(graph, value, other));
}

Value what_if_changes_outcome(const WhatIf *copy) {
    Graph *graph = copy->space->graph;
    const Record *record = copy->space->record;
    Value any = VALUE_FALSE;
    for (int index = 0; index < record->model->machine_count; index++) {
        any = graph_or(graph, any, what_if_changes(copy, record->machines[index].action));
        any = graph_or(graph, any, what_if_changes(copy, record->machines[index].target));
        any = graph_or(graph, any, what_if_changes(copy, record->machines[index].change));
    }
    return any;
}
