#include "analyze/edges/twin.h"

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

Twin twin_make(const Space *space, Value old, Value fresh, const Value wanted[2], Arena *arena) {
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
    return (Twin){space, copies};
}

Value twin_changes(const Twin *twin, Value value) {
    Graph *graph = twin->space->graph;
    const Value copy = twin->values[value];
    return copy == value ? VALUE_FALSE : graph_not(graph, graph_equal(graph, value, copy));
}

Value twin_changes_outcome(const Twin *twin) {
    Graph *graph = twin->space->graph;
    const Record *record = twin->space->record;
    Value any = VALUE_FALSE;
    for (int index = 0; index < record->model->machine_count; index++) {
        any = graph_or(graph, any, twin_changes(twin, record->machines[index].action));
        any = graph_or(graph, any, twin_changes(twin, record->machines[index].target));
        any = graph_or(graph, any, twin_changes(twin, record->machines[index].change));
    }
    return any;
}
