/* What is wanted: as a test of real decisions, and as a truth for the search. */
#include "analyze/why/inquiry.h"

static bool meets_assumptions(const Trial *trial) {
    const Record *record = &trial->subject.model->record;
    for (int index = 0; index < record->model->assumption_names.count; index++) {
        const Expression *assumption = record->model->assumptions[index].expression;
        if (trial->world->frame[record_value(record, NULL, assumption)] == 0) {
            return false;
        }
    }
    return true;
}

int inquiry_machine(const Inquiry *inquiry) {
    const Trial *trial = inquiry->trial;
    const Choice *wanted = inquiry->why->wanted;
    for (int machine = 0; machine < trial_model(trial)->machine_count; machine++) {
        const npcwhy_decision decision = trial->decisions[machine];
        const npcwhy_decision original = inquiry->original[machine];
        if (wanted ? choice_matches(trial_model(trial), *wanted, decision.action,
                                    world_target_id(trial->world, decision))
                   : decision.action != original.action || decision.target != original.target) {
            return machine;
        }
    }
    return -1;
}

bool inquiry_holds(void *inquiry) {
    const Inquiry *asked = inquiry;
    trial_decide(asked->trial);
    return inquiry_machine(asked) >= 0 && (!asked->assumes || meets_assumptions(asked->trial));
}

static Value lower_choice(const Trial *trial, const Selection *original, const Choice *wanted,
                          int machine) {
    Graph *graph = trial->space->graph;
    const Record *record = trial->space->record;
    const Choice choice = wanted ? *wanted : original->choices[machine];
    if (choice.node < 0) {
        return graph_is(graph, record->machines[machine].action, NPCWHY_NONE);
    }
    const NodeRecord *node = &record->nodes[choice.node];
    if (!choice.target) {
        return node->chosen;
    }
    const int row =
        trial_space_row(trial, record->model->nodes[choice.node].targets, choice.target);
    return row < 0 ? VALUE_FALSE : graph_and(graph, node->chosen, node->options[row].picked);
}

void inquiry_set_goal(Inquiry *inquiry) {
    Trial *trial = inquiry->trial;
    const Why *why = inquiry->why;
    const int machine_count = trial_model(trial)->machine_count;
    inquiry->original =
        ARENA_COPY(inquiry->arena, npcwhy_decision, trial->decisions, machine_count);
    inquiry->assumes = meets_assumptions(trial);
    if (!trial->space) {
        return;
    }
    Graph *graph = trial->space->graph;
    for (int machine = 0; machine < machine_count; machine++) {
        const Value chosen = lower_choice(trial, why->selection, why->wanted, machine);
        inquiry->truth =
            graph_or(graph, inquiry->truth, why->wanted ? chosen : graph_not(graph, chosen));
    }
    if (inquiry->assumes) {
        inquiry->truth =
            graph_and(graph, inquiry->truth, space_assumed(trial->space, trial->space->record));
    }
}
