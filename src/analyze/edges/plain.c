#include "analyze/edges/plain.h"

/* Only the digits are cut: the graph scales some values beyond a float's range, as a game's own
 * code would not. */
static double narrow(double value, Precision precision) {
    if (precision == PRECISION_DOUBLE || !isfinite(value)) {
        return value;
    }
    int exponent = 0;
    const float digits = (float)frexp(value, &exponent);
    return ldexp(digits, exponent);
}

static double apply_plainly(Operation operation, double first, double second, double third) {
    switch (operation) {
    case OPERATION_FLOOR:
        return floor(first);
    case OPERATION_SQUARE_ROOT:
        return sqrt(first);
    case OPERATION_DIVIDE:
        return first / second;
    case OPERATION_LESS:
        return first < second;
    case OPERATION_LESS_EQUAL:
        return first <= second;
    case OPERATION_EQUAL:
        return first == second;
    default:
        return operation_apply(operation, first, second, third);
    }
}

static const double *run_plainly(const Graph *graph, const double *frame, Precision precision,
                                 Arena *arena) {
    double *plain = ARENA_NEW(arena, double, graph->count);
    for (Value value = 0; value < graph->count; value++) {
        const GraphNode *node = &graph->nodes[value];
        const double result =
            operation_arity(node->operation) == 0
                ? frame[value]
                : apply_plainly(node->operation, plain[node->operands[0]], plain[node->operands[1]],
                                plain[node->operands[2]]);
        plain[value] = narrow(result, precision);
    }
    return plain;
}

const char *plain_choice(const Space *space, const double *frame, Precision precision,
                         Arena *arena) {
    const Model *model = space->record->model;
    Arena scratch = tool_arena();
    const double *plain = run_plainly(space->graph, frame, precision, &scratch);
    const char *name = NULL;
    for (int index = 0; index < model->machine_count && !name; index++) {
        const MachineRecord *machine = &space->record->machines[index];
        const double action = plain[machine->action];
        const double row = plain[machine->target];
        if (action != frame[machine->action] || row != frame[machine->target]) {
            name = space_choice_name(space, space->record, action, row, arena);
        }
    }
    arena_release(&scratch);
    return name;
}
