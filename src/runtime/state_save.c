/* Writes a state as JSON, and saves and restores one for a game. state_read.c does the reading. */
#include "base/json.h"
#include "base/limits.h"
#include "runtime/state_json.h"

/* ---- A state as JSON ---- */

static const Json empty_object = {.kind = JSON_OBJECT};
static const Json empty_list = {.kind = JSON_ARRAY};

/* `timers` has one for each level down to the action's. A group is listed only if it has run for
 * another time than the action has. */
static void append_timers(Json *json, const Model *model, const Node *action, const double *timers,
                          Arena *arena) {
    const double elapsed = timers[action->depth - 1];
    json_append(json, activity_keys[ACTIVITY_KEY_ELAPSED], json_of_number(elapsed), arena);
    Json groups = empty_object;
    for (int number = action->parent; number != ROOT; number = model->nodes[number].parent) {
        const Node *group = &model->nodes[number];
        if (timers[group->depth - 1] != elapsed) {
            json_append(&groups, group->name, json_of_number(timers[group->depth - 1]), arena);
        }
    }
    if (groups.count > 0) {
        json_append(json, activity_keys[ACTIVITY_KEY_GROUPS], groups, arena);
    }
}

static Json machine_json(const npcwhy_state *state, int number, Arena *arena) {
    const Model *model = &state->model->model;
    const MachineLayout *machine = &state->model->layout.machines[number];
    if (state->values[machine->action] < 0) {
        return json_of_text(NULL);
    }
    const Node *action = &model->nodes[(int)state->values[machine->action]];
    const char *target = action->targets < 0 ? NULL : state->targets[number].text;
    const char *status = status_names[(int)state->values[machine->status]];
    Json json = empty_object;
    json_append(&json, activity_keys[ACTIVITY_KEY_ACTION], json_of_text(action->name), arena);
    json_append(&json, activity_keys[ACTIVITY_KEY_TARGET], json_of_text(target), arena);
    json_append(&json, activity_keys[ACTIVITY_KEY_STATUS], json_of_text(status), arena);
    append_timers(&json, model, action, &state->values[machine->elapsed], arena);
    return json;
}

static Json current_json(const npcwhy_state *state, Arena *arena) {
    const Model *model = &state->model->model;
    if (model->nodes[ROOT].choose != CHOOSE_ALL) {
        return machine_json(state, 0, arena);
    }
    Json machines = empty_list;
    for (int machine = 0; machine < model->machine_count; machine++) {
        json_append(&machines, NULL, machine_json(state, machine, arena), arena);
    }
    return machines;
}

/* JSON has no number for a NaN or an infinity, so a trace that holds one is written as text. */
static Json cell_json(const Cell *cell, double value, Arena *arena) {
    if (cell->kind == CELL_LATCH) {
        return json_of_bool(value != 0);
    }
    if (isfinite(value)) {
        return json_of_number(value);
    }
    const NumberText spelled = number_shortest(value);
    return json_of_text(arena_copy_text(arena, spelled.text, strlen(spelled.text)));
}

static Json memory_json(const npcwhy_state *state, Arena *arena) {
    const Model *model = &state->model->model;
    Json memory = empty_object;
    for (int number = 0; number < model->cell_names.count; number++) {
        const Cell *cell = &model->cells[number];
        const double value = state->values[layout_cell(&state->model->layout, number)];
        json_append(&memory, cell->name, cell_json(cell, value, arena), arena);
    }
    return memory;
}

/* The entry in use whose id comes next after `previous`, or -1. The entries' own order means
 * nothing. */
static int next_resting(const npcwhy_state *state, int first_target, const char *previous) {
    int next = -1;
    for (int entry = 0; entry < LIMIT_RESTING; entry++) {
        const char *id = state->targets[first_target + entry].text;
        if (state_target_list(state, first_target + entry) >= 0 && strcmp(id, previous) > 0 &&
            (next < 0 || strcmp(id, state->targets[first_target + next].text) < 0)) {
            next = entry;
        }
    }
    return next;
}

/* A list, since ids are exact and keys are not. */
static Json resting_json(const npcwhy_state *state, const NodeLayout *positions, Arena *arena) {
    const int first = state->model->layout.variables[positions->resting].target;
    Json list = empty_list;
    for (int entry = next_resting(state, first, ""); entry >= 0;
         entry = next_resting(state, first, state->targets[first + entry].text)) {
        Json json = empty_object;
        json_append(&json, resting_keys[RESTING_KEY_TARGET],
                    json_of_text(state->targets[first + entry].text), arena);
        json_append(&json, resting_keys[RESTING_KEY_SECONDS],
                    json_of_number(state->values[positions->cooldown + entry]), arena);
        json_append(&list, NULL, json, arena);
    }
    return list;
}

static Json cooldowns_json(const npcwhy_state *state, Arena *arena) {
    const Model *model = &state->model->model;
    Json cooldowns = empty_object;
    for (int node = 0; node < model->node_count; node++) {
        const NodeLayout *positions = &state->model->layout.nodes[node];
        const Json resting =
            positions->resting < 0 ? empty_list : resting_json(state, positions, arena);
        if (resting.count > 0) {
            json_append(&cooldowns, model->nodes[node].name, resting, arena);
        } else if (positions->cooldown >= 0 && state->values[positions->cooldown] > 0) {
            json_append(&cooldowns, model->nodes[node].name,
                        json_of_number(state->values[positions->cooldown]), arena);
        }
    }
    return cooldowns;
}

/* Only in a model that keeps such counts. */
static void append_counts(Json *json, const char *key, const npcwhy_state *state, StateKind kind,
                          Arena *arena) {
    const StateLayout *layout = &state->model->layout;
    Json counts = empty_object;
    bool keeps_any = false;
    for (int position = 0; position < layout->count; position++) {
        const StateVariable *variable = &layout->variables[position];
        keeps_any |= variable->kind == kind;
        if (variable->kind == kind && state->values[position] > 0) {
            json_append(&counts, state->model->model.nodes[variable->owner].name,
                        json_of_number(state->values[position]), arena);
        }
    }
    if (keeps_any) {
        json_append(json, key, counts, arena);
    }
}

static Json cell_timers_json(const npcwhy_state *state, Arena *arena) {
    const Model *model = &state->model->model;
    const StateLayout *layout = &state->model->layout;
    Json timers = empty_object;
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        const int position = layout_cell(layout, cell) + 1;
        if (state->values[position] != layout->variables[position].initial) {
            json_append(&timers, model->cells[cell].name, json_of_number(state->values[position]),
                        arena);
        }
    }
    return timers;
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

static Json stack_json(const npcwhy_state *state, Arena *arena) {
    const Model *model = &state->model->model;
    Json stack = empty_list;
    for (int node = next_suspended(state, ROOT); node != ROOT; node = next_suspended(state, node)) {
        const Node *action = &model->nodes[node];
        const double *timers = &state->values[state->model->layout.nodes[node].stack_rank + 1];
        Json json = empty_object;
        json_append(&json, activity_keys[ACTIVITY_KEY_ACTION], json_of_text(action->name), arena);
        append_timers(&json, model, action, timers, arena);
        json_append(&stack, NULL, json, arena);
    }
    return stack;
}

static bool has_push(const Model *model) {
    for (int number = 0; number < model->transition_count; number++) {
        if (model->transitions[number].kind == TRANSITION_PUSH) {
            return true;
        }
    }
    return false;
}

/* A member is there even when it is empty, so that merging it into a snapshot overwrites. */
Json state_to_json(const npcwhy_state *state, Arena *arena) {
    const Model *model = &state->model->model;
    Json json = empty_object;
    json_append(&json, "current", current_json(state, arena), arena);
    json_append(&json, "memory", memory_json(state, arena), arena);
    json_append(&json, "cooldowns", cooldowns_json(state, arena), arena);
    if (model->cell_names.count > 0) {
        json_append(&json, "timers", cell_timers_json(state, arena), arena);
    }
    if (has_push(model)) {
        json_append(&json, "stack", stack_json(state, arena), arena);
    }
    append_counts(&json, "retries", state, STATE_RETRIES, arena);
    append_counts(&json, "repeats", state, STATE_REPEATS, arena);
    return json;
}

bool state_write_json(const npcwhy_state *state, JsonWriter *writer) {
    Arena arena = arena_make(state->model->arena.allocator);
    const Json json = state_to_json(state, &arena);
    JSON_EACH(member, &json) {
        json_write_tree(member, writer, member->key);
    }
    const bool is_whole = !arena.failed;
    arena_release(&arena);
    return is_whole;
}

/* ---- Saved games ---- */

enum { SAVED_FORMAT = 1 };

enum {
    KEY_FORMAT,
    KEY_CURRENT,
    KEY_MEMORY,
    KEY_COOLDOWNS,
    KEY_TIMERS,
    KEY_STACK,
    KEY_RETRIES,
    KEY_REPEATS,
    KEY_COUNT
};

static const char *const keys[KEY_COUNT] = {"format", "current", "memory",  "cooldowns",
                                            "timers", "stack",   "retries", "repeats"};

void state_write_saved(const npcwhy_state *state, JsonWriter *writer, const char *key) {
    json_begin_object(writer, key);
    json_write_exact(writer, keys[KEY_FORMAT], SAVED_FORMAT);
    const bool is_whole = state_write_json(state, writer);
    json_end_object(writer);
    writer->output->failed |= !is_whole;
}

static FLOATS_INSIDE npcwhy_result save(const npcwhy_state *state, char *json, size_t capacity,
                                        size_t *length) {
    Buffer text = buffer_make(state->model->arena.allocator);
    state_write_saved(state, &(JsonWriter){.output = &text}, NULL);
    return text_hand_over(&text, json, capacity, length);
}

npcwhy_result npcwhy_state_save(const npcwhy_state *state, char *json, size_t capacity,
                                size_t *length) {
    RETURN_WITH_WHOLE_DEFAULT_FLOATS(save(state, json, capacity, length));
}

/* A later format may have other keys, so this comes before any is looked at. */
static bool has_known_format(const Json *json, Diagnostics *diagnostics) {
    const Json *member = json_member(json, keys[KEY_FORMAT]);
    double format = SAVED_FORMAT;
    if (json_read_number(member, &format, diagnostics) && format != SAVED_FORMAT) {
        report(diagnostics, json_place(member),
               "this state was saved in format %s, and this version of npcwhy reads format %d",
               number_shortest(format).text, SAVED_FORMAT);
    }
    return format == SAVED_FORMAT;
}

static void read_saved(npcwhy_state *state, Span text, Diagnostics *errors, Diagnostics *misfits) {
    const Source source = {"state", text};
    const Json *json = json_parse(&source, JSON_LENIENT, errors->arena, errors);
    const Json *members[KEY_COUNT];
    if (has_known_format(json, errors) &&
        json_read_members(json, keys, KEY_COUNT, members, errors)) {
        const StateJson parts = {members[KEY_CURRENT], members[KEY_MEMORY], members[KEY_COOLDOWNS],
                                 members[KEY_TIMERS],  members[KEY_STACK],  members[KEY_RETRIES],
                                 members[KEY_REPEATS]};
        state_read_what_fits(state, &parts, errors, misfits);
    }
}

/* Into `state`; or if that is NULL, only to list what does not fit. */
static FLOATS_INSIDE npcwhy_result restore(const npcwhy_model *model, npcwhy_state *state,
                                           Span text, npcwhy_errors **errors) {
    if (errors) {
        *errors = NULL;
    }
    npcwhy_errors *found = errors_create(model->arena.allocator);
    if (!found) {
        return NPCWHY_NO_MEMORY;
    }
    Diagnostics misfits = {.arena = &found->arena};
    npcwhy_state *restored = state_create_in(model, &found->arena);
    if (restored) {
        read_saved(restored, text, &found->diagnostics, &misfits);
    }
    if (!restored || found->arena.failed || found->diagnostics.count > 0) {
        return errors_hand_over(found, NPCWHY_BAD_STATE, errors);
    }
    if (state) {
        npcwhy_state_copy(state, restored);
    } else if (misfits.count > 0) {
        found->diagnostics = misfits;
        return errors_hand_over(found, NPCWHY_OK, errors);
    }
    npcwhy_errors_free(found);
    return NPCWHY_OK;
}

npcwhy_result npcwhy_state_restore(npcwhy_state *state, const char *json, size_t length,
                                   npcwhy_errors **errors) {
    RETURN_WITH_WHOLE_DEFAULT_FLOATS(
        restore(state->model, state, json ? (Span){json, length} : span_of(""), errors));
}

npcwhy_result npcwhy_state_left_out(const npcwhy_model *model, const char *json, size_t length,
                                    npcwhy_errors **parts) {
    RETURN_WITH_WHOLE_DEFAULT_FLOATS(
        restore(model, NULL, json ? (Span){json, length} : span_of(""), parts));
}
