#include "runtime/state_json.h"

/* `timers` has one for each level down to the action's. */
static void write_timers(const Model *model, const Node *action, const double *timers,
                         JsonWriter *writer) {
    const double elapsed = timers[action->depth - 1];
    bool begun = false;
    json_write_exact(writer, activity_keys[ACTIVITY_KEY_ELAPSED], elapsed);
    for (int number = action->parent; number != ROOT; number = model->nodes[number].parent) {
        const Node *group = &model->nodes[number];
        if (timers[group->depth - 1] == elapsed) {
            continue;
        }
        if (!begun) {
            json_begin_object(writer, activity_keys[ACTIVITY_KEY_GROUPS]);
            begun = true;
        }
        json_write_exact(writer, group->name, timers[group->depth - 1]);
    }
    if (begun) {
        json_end_object(writer);
    }
}

static void write_current(const npcwhy_state *state, int number, JsonWriter *writer,
                          const char *key) {
    const Model *model = &state->model->model;
    const MachineLayout *machine = &state->model->layout.machines[number];
    if (state->values[machine->action] < 0) {
        json_write_text(writer, key, NULL);
        return;
    }
    const Node *action = &model->nodes[(int)state->values[machine->action]];
    json_begin_object(writer, key);
    json_write_text(writer, activity_keys[ACTIVITY_KEY_ACTION], action->name);
    json_write_text(writer, activity_keys[ACTIVITY_KEY_TARGET],
                    action->targets < 0 ? NULL : state->targets[number].text);
    json_write_text(writer, activity_keys[ACTIVITY_KEY_STATUS],
                    status_names[(int)state->values[machine->status]]);
    write_timers(model, action, &state->values[machine->elapsed], writer);
    json_end_object(writer);
}

static void write_memory(const npcwhy_state *state, JsonWriter *writer) {
    const Model *model = &state->model->model;
    json_begin_object(writer, "memory");
    for (int number = 0; number < model->cell_names.count; number++) {
        const Cell *cell = &model->cells[number];
        const double value = state->values[layout_cell(&state->model->layout, number)];
        if (cell->kind == CELL_LATCH) {
            json_write_bool(writer, cell->name, value != 0);
        } else if (isfinite(value)) {
            json_write_exact(writer, cell->name, value);
        } else {
            json_write_text(writer, cell->name, number_shortest(value).text);
        }
    }
    json_end_object(writer);
}

static void write_cooldowns(const npcwhy_state *state, JsonWriter *writer) {
    const Model *model = &state->model->model;
    json_begin_object(writer, "cooldowns");
    for (int node = 0; node < model->node_count; node++) {
        const int position = state->model->layout.nodes[node].cooldown;
        if (position >= 0 && state->values[position] > 0) {
            json_write_exact(writer, model->nodes[node].name, state->values[position]);
        }
    }
    json_end_object(writer);
}

static void write_cell_timers(const npcwhy_state *state, JsonWriter *writer) {
    const Model *model = &state->model->model;
    const StateLayout *layout = &state->model->layout;
    json_begin_object(writer, "timers");
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        const int position = layout_cell(layout, cell) + 1;
        if (state->values[position] != layout->variables[position].initial) {
            json_write_exact(writer, model->cells[cell].name, state->values[position]);
        }
    }
    json_end_object(writer);
}

static double rank_of(const npcwhy_state *state, int node) {
    const int position = state->model->layout.nodes[node].stack_rank;
    return position < 0 ? 0 : state->values[position];
}

static bool was_suspended_before(const npcwhy_state *state, int left, int right) {
    return rank_of(state, left) < rank_of(state, right) ||
           (rank_of(state, left) == rank_of(state, right) && left < right);
}

/* The oldest of those suspended after `previous`, or ROOT. */
static int next_suspended(const npcwhy_state *state, int previous) {
    int next = ROOT;
    for (int node = 0; node < state->model->model.node_count; node++) {
        if (rank_of(state, node) > 0 && was_suspended_before(state, previous, node) &&
            (next == ROOT || was_suspended_before(state, node, next))) {
            next = node;
        }
    }
    return next;
}

static void write_stack(const npcwhy_state *state, JsonWriter *writer) {
    const Model *model = &state->model->model;
    json_begin_array(writer, "stack");
    for (int node = next_suspended(state, ROOT); node != ROOT; node = next_suspended(state, node)) {
        const double *timers = &state->values[state->model->layout.nodes[node].stack_rank + 1];
        json_begin_object(writer, NULL);
        json_write_text(writer, activity_keys[ACTIVITY_KEY_ACTION], model->nodes[node].name);
        write_timers(model, &model->nodes[node], timers, writer);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static bool has_push(const Model *model) {
    for (int number = 0; number < model->transition_count; number++) {
        if (model->transitions[number].kind == TRANSITION_PUSH) {
            return true;
        }
    }
    return false;
}

/* A member is written even when it is empty, so that merging it into a snapshot overwrites. */
void state_write_json(const npcwhy_state *state, JsonWriter *writer) {
    const Model *model = &state->model->model;
    if (model->nodes[ROOT].choose == CHOOSE_ALL) {
        json_begin_array(writer, "current");
        for (int machine = 0; machine < model->machine_count; machine++) {
            write_current(state, machine, writer, NULL);
        }
        json_end_array(writer);
    } else {
        write_current(state, 0, writer, "current");
    }
    write_memory(state, writer);
    write_cooldowns(state, writer);
    if (model->cell_names.count > 0) {
        write_cell_timers(state, writer);
    }
    if (has_push(model)) {
        write_stack(state, writer);
    }
}
