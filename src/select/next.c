/* The state that follows a decision. Memory cells have already written their part. */
#include "select/lowering.h"

#include "base/limits.h"

/* The deepest level that continues. The machine's own `change` settles it for the action itself,
 * which spares a flat model a test for every action. */
static Value lower_kept_depth(Lowering *lowering, const MachineLayout *machine,
                              const MachineRecord *outcome) {
    Graph *graph = lowering->graph;
    Value group_depth = VALUE_ZERO;
    Value action_depth = graph_constant(graph, machine->depth);
    for (int index = machine->root; index < lowering->model->nodes[machine->root].end; index++) {
        const Node *node = &lowering->model->nodes[index];
        const NodeRecord *record = &lowering->nodes[index];
        const Value depth = graph_constant(graph, node->depth);
        if (!node_is_action(node)) {
            group_depth = graph_select(graph, record->continues, depth, group_depth);
        } else if (node->depth != machine->depth) {
            action_depth = graph_select(graph, record->current, depth, action_depth);
        }
    }
    return graph_select(graph, graph_is(graph, outcome->change, NPCWHY_CHANGE_CONTINUE),
                        action_depth, group_depth);
}

static void follow_machine(Lowering *lowering, int index) {
    const MachineLayout *machine = &lowering->layout->machines[index];
    MachineRecord *outcome = &lowering->record->machines[index];
    Value *next = lowering->record->next;
    next[machine->action] = outcome->action;
    next[machine->status] = graph_constant(lowering->graph, NPCWHY_RUNNING);
    next[machine->target] = outcome->target;
    outcome->kept_depth = lower_kept_depth(lowering, machine, outcome);
}

/* A level that continues keeps its timer. Any other has 0, or the one that the stack gave back. */
static void follow_timers(Lowering *lowering, int index) {
    Graph *graph = lowering->graph;
    const MachineLayout *machine = &lowering->layout->machines[index];
    const Value kept_depth = lowering->record->machines[index].kept_depth;
    for (int depth = 1; depth <= machine->depth; depth++) {
        const int position = machine->elapsed + depth - 1;
        Value *timer = &lowering->record->next[position];
        const Value kept = graph_less_equal(graph, graph_constant(graph, depth), kept_depth);
        *timer = graph_select(graph, kept, state_value(lowering, position), *timer);
    }
}

/* A cooldown starts when its node ends. A change of target and a push do not end it. */
static void follow_cooldown(Lowering *lowering, int index) {
    Graph *graph = lowering->graph;
    const NodeRecord *record = &lowering->nodes[index];
    const int position = lowering->layout->nodes[index].cooldown;
    const Value goes_on =
        graph_or(graph, graph_and(graph, record->running, record->chosen), record->suspended);
    const Value length = lower_expression(lowering, NULL, lowering->model->nodes[index].cooldown);
    const Value starts = graph_select(
        graph, graph_less(graph, VALUE_ZERO, length),
        graph_minimum(graph, length, graph_constant(graph, LIMIT_SECONDS)), VALUE_ZERO);
    lowering->record->next[position] =
        graph_select(graph, graph_unless(graph, record->current, goes_on), starts,
                     state_value(lowering, position));
}

void lower_next(Lowering *lowering) {
    stack_follow(lowering);
    for (int index = 0; index < lowering->model->machine_count; index++) {
        follow_machine(lowering, index);
        follow_timers(lowering, index);
    }
    for (int index = 0; index < lowering->model->node_count; index++) {
        if (lowering->model->nodes[index].cooldown) {
            follow_cooldown(lowering, index);
        }
    }
}
