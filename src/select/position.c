/* Where the NPC is before it decides: what is current, what has ended, and what still runs. */
#include "select/lowering.h"

static void place_node(Lowering *lowering, int index) {
    Graph *graph = lowering->graph;
    const Node *node = &lowering->model->nodes[index];
    const MachineLayout *machine = machine_of(lowering, index);
    const Value action = state_value(lowering, machine->action);
    NodeRecord *record = &lowering->nodes[index];
    record->elapsed = state_value(lowering, layout_elapsed(lowering->layout, node));
    if (!node_is_action(node)) {
        const Value past_start = graph_less(graph, graph_constant(graph, index), action);
        const Value before_end = graph_less(graph, action, graph_constant(graph, node->end));
        record->current = record->active = graph_and(graph, past_start, before_end);
        return;
    }
    record->current = graph_is(graph, action, index);
    record->active = graph_and(graph, record->current, status_is(lowering, index, NPCWHY_RUNNING));
    if (node->targets >= 0) {
        const Value lost = graph_is(graph, state_value(lowering, machine->target), -1);
        record->active = graph_unless(graph, record->active, lost);
    }
}

/* A model that never says `accepts` puts no limit on where its intents are legal. */
static Value lower_acceptance(Lowering *lowering) {
    Graph *graph = lowering->graph;
    const Model *model = lowering->model;
    const Value proposal = lowering->record->bindings.proposal;
    Value accepted = VALUE_FALSE;
    bool limited = model->intent_names.count == 0;
    for (int index = 0; index < model->node_count; index++) {
        const Node *node = &model->nodes[index];
        for (int entry = 0; entry < node->accept_count; entry++) {
            const Value named = graph_is(graph, proposal, node->accepts[entry]);
            accepted =
                graph_or(graph, accepted, graph_and(graph, lowering->nodes[index].active, named));
            limited = true;
        }
    }
    return limited ? accepted : graph_less_equal(graph, VALUE_ZERO, proposal);
}

void lower_position(Lowering *lowering) {
    lowering->nodes[ROOT].current = lowering->nodes[ROOT].active = VALUE_TRUE;
    for (int index = ROOT + 1; index < lowering->model->node_count; index++) {
        place_node(lowering, index);
    }
    lowering->record->intent_accepted = lower_acceptance(lowering);
}

static Value children_finish(Lowering *lowering, const Node *group) {
    Value finished = VALUE_FALSE;
    for (int index = 0; index < group->child_count; index++) {
        const int child = group->children[index];
        const Value done = lowering->nodes[child].finished;
        if (group->choose == CHOOSE_SEQUENCE) {
            finished = child == group->fallback ? finished : done;
        } else if (group->choose != CHOOSE_STATES || !transition_leaves(lowering->model, child)) {
            finished = graph_or(lowering->graph, finished, done);
        }
    }
    return finished;
}

static bool is_in_sequence(const Model *model, int node) {
    while (node != ROOT && model->nodes[node].choose != CHOOSE_SEQUENCE) {
        node = model->nodes[node].parent;
    }
    return model->nodes[node].choose == CHOOSE_SEQUENCE;
}

void lower_finished(Lowering *lowering) {
    for (int index = lowering->model->node_count - 1; index >= ROOT; index--) {
        const Node *node = &lowering->model->nodes[index];
        NodeRecord *record = &lowering->nodes[index];
        if (node_is_action(node) || node->choose == CHOOSE_PLAN) {
            const Value done = node_is_action(node) ? status_is(lowering, index, NPCWHY_DONE)
                                                    : lower_conditions(lowering, NULL, node->goal);
            record->finished = graph_and(lowering->graph, record->current, done);
        } else if (is_in_sequence(lowering->model, index)) {
            record->finished = children_finish(lowering, node);
        }
    }
}

static void lower_cooling(Lowering *lowering, int index) {
    Graph *graph = lowering->graph;
    NodeRecord *record = &lowering->nodes[index];
    const Value length = lower_expression(lowering, NULL, lowering->model->nodes[index].cooldown);
    const Value left = state_value(lowering, lowering->layout->nodes[index].cooldown);
    const Value just_ended = graph_unless(graph, record->current, record->running);
    record->cooldown_left = graph_select(graph, just_ended, length, left);
    record->cooling =
        graph_unless(graph, graph_less(graph, VALUE_ZERO, record->cooldown_left), record->running);
}

void lower_running(Lowering *lowering, int index) {
    Graph *graph = lowering->graph;
    const Node *node = &lowering->model->nodes[index];
    NodeRecord *record = &lowering->nodes[index];
    const Value completed = node->choose == CHOOSE_SEQUENCE ? record->finished : VALUE_FALSE;
    const Value above = index == ROOT ? VALUE_TRUE : lowering->nodes[node->parent].running;
    const Value ended = graph_or(graph, completed, record->reentered);
    record->running = graph_unless(graph, graph_and(graph, record->active, above), ended);
    if (node->timeout) {
        const Value due = graph_less_equal(graph, lower_expression(lowering, NULL, node->timeout),
                                           record->elapsed);
        record->timed_out = graph_and(graph, record->running, due);
        record->running = graph_unless(graph, record->running, due);
    }
    if (node->cooldown) {
        lower_cooling(lowering, index);
    }
}
