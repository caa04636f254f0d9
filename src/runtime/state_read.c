#include "base/json_read.h"
#include "runtime/state_json.h"

const char *const status_names[NPCWHY_FAILED + 1] = {"running", "done", "failed"};

const char *const activity_keys[ACTIVITY_KEY_COUNT] = {"action", "elapsed", "groups", "target",
                                                       "status"};

typedef struct {
    npcwhy_state *state;
    const Model *model;
    const StateLayout *layout;
    Diagnostics *diagnostics;
} Reader;

static int find_node(const Reader *reader, const char *name, Place place) {
    const int number = names_require(&reader->model->node_names, span_of(name), "action", place,
                                     reader->diagnostics);
    return number < 0 ? -1 : number + 1;
}

/* Sets *target too, if the name has one. */
static int read_action(const Reader *reader, const Json *json, const char **target) {
    const Model *model = reader->model;
    const char *text = json_read_text(json, reader->diagnostics);
    Span id = {0};
    int action = text ? model_find_option(model, span_of(text), &id) : -1;
    *target = id.start ? id.start : *target;
    if (text && action < 0) {
        action = find_node(reader, text, json_place(json));
    }
    if (action >= 0 && !node_is_action(&model->nodes[action])) {
        int inside = action;
        while (!node_is_action(&model->nodes[inside])) {
            inside++;
        }
        report(reader->diagnostics, json_place(json),
               "\"%s\" is a group; name one of the actions in it, such as \"%s\"",
               model->nodes[action].name, model->nodes[inside].name);
        return -1;
    }
    return action;
}

/* `timers` has one for each level down to the action's. */
static void read_timers(const Reader *reader, int action, const Json *const *members,
                        double *timers) {
    const Node *nodes = reader->model->nodes;
    double elapsed = 0;
    json_read_seconds(members[ACTIVITY_KEY_ELAPSED], &elapsed, reader->diagnostics);
    for (int level = 0; level < nodes[action].depth; level++) {
        timers[level] = elapsed;
    }
    const Json *groups = members[ACTIVITY_KEY_GROUPS];
    JSON_EACH(member, json_expect(groups, JSON_OBJECT, reader->diagnostics) ? groups : NULL) {
        const int group = find_node(reader, member->key, json_key_place(member));
        if (group >= 0 && (group == action || !model_contains(reader->model, group, action))) {
            report(reader->diagnostics, json_key_place(member),
                   "\"%s\" is not a group above \"%s\"", nodes[group].name, nodes[action].name);
        } else if (group >= 0) {
            json_read_seconds(member, &timers[nodes[group].depth - 1], reader->diagnostics);
        }
    }
}

/* A bare name is an object with only an action. Null members count as absent. */
static void read_activity(const Reader *reader, const Json *json, int key_count,
                          const Json **members) {
    const int errors = reader->diagnostics->count;
    if (json->kind != JSON_OBJECT) {
        members[ACTIVITY_KEY_ACTION] = json;
    } else if (json_read_members(json, activity_keys, key_count, members, reader->diagnostics) &&
               !members[ACTIVITY_KEY_ACTION] && reader->diagnostics->count == errors) {
        report(reader->diagnostics, json_place(json), "this needs an \"action\"");
    }
    for (int key = 0; key < key_count; key++) {
        members[key] = members[key] && members[key]->kind != JSON_NULL ? members[key] : NULL;
    }
}

static void read_target(const Reader *reader, const Node *action, const char *suffix,
                        const Json *const *members) {
    Diagnostics *diagnostics = reader->diagnostics;
    const Json *member = members[ACTIVITY_KEY_TARGET];
    const Place place = json_place(member ? member : members[ACTIVITY_KEY_ACTION]);
    const bool numbered = member && member->kind == JSON_NUMBER;
    const NumberText number = number_shortest(numbered ? member->number : 0);
    const char *id = numbered ? number.text : member ? json_read_text(member, diagnostics) : suffix;
    if (member && !id) {
        return;
    }
    if (action->targets < 0) {
        if (id) {
            report(diagnostics, place, "\"%s\" has no \"targets\", so it takes no target",
                   action->name);
        }
    } else if (!id || id[0] == '\0') {
        report(diagnostics, place,
               "\"%s\" needs a target: write \"%s:ID\", or give \"action\" and \"target\"",
               action->name, action->name);
    } else if (suffix && strcmp(suffix, id) != 0) {
        report(diagnostics, place, "two targets are given, \"%s\" and \"%s\"", suffix, id);
    } else if (strlen(id) > NPCWHY_TARGET_ID_LIMIT) {
        report(diagnostics, place, "a target's id is longer than the limit of %d bytes",
               NPCWHY_TARGET_ID_LIMIT);
    } else {
        state_set_target(reader->state, action->machine, id);
    }
}

static void read_current(const Reader *reader, const Json *json) {
    const Json *members[ACTIVITY_KEY_COUNT] = {0};
    const char *suffix = NULL;
    read_activity(reader, json, ACTIVITY_KEY_COUNT, members);
    const int action = read_action(reader, members[ACTIVITY_KEY_ACTION], &suffix);
    const int status = json_read_choice(members[ACTIVITY_KEY_STATUS], status_names,
                                        COUNT_OF(status_names), "status", reader->diagnostics);
    if (action < 0) {
        return;
    }
    const Node *nodes = reader->model->nodes;
    const MachineLayout *machine = &reader->layout->machines[nodes[action].machine];
    double *values = reader->state->values;
    if (values[machine->action] >= 0) {
        report(reader->diagnostics, json_place(json),
               "\"%s\" and \"%s\" cannot both be current: \"%s\" runs one action at a time",
               nodes[(int)values[machine->action]].name, nodes[action].name,
               nodes[machine->root].name);
        return;
    }
    values[machine->action] = action;
    values[machine->status] = status < 0 ? NPCWHY_RUNNING : status;
    read_target(reader, &nodes[action], suffix, members);
    read_timers(reader, action, members, &values[machine->elapsed]);
}

static void read_suspended(const Reader *reader, const Json *json, int rank) {
    const Json *members[ACTIVITY_KEY_COUNT] = {0};
    const char *target = NULL;
    read_activity(reader, json, ACTIVITY_KEY_TARGET, members);
    const int action = read_action(reader, members[ACTIVITY_KEY_ACTION], &target);
    if (action < 0) {
        return;
    }
    const int position = reader->layout->nodes[action].stack_rank;
    const char *fault = position < 0 ? "cannot be on the stack: no \"push\" suspends it"
                        : reader->state->values[position] != 0 ? "is on the stack twice"
                        : target                               ? "takes no target on the stack"
                                                               : NULL;
    if (fault) {
        report(reader->diagnostics, json_place(json), "\"%s\" %s",
               reader->model->nodes[action].name, fault);
        return;
    }
    reader->state->values[position] = rank;
    read_timers(reader, action, members, &reader->state->values[position + 1]);
}

/* A trace holds whatever its `set` gave, which JSON may have no number for. */
static void read_trace(const Reader *reader, const Json *json, double *value) {
    const double unwritable[] = {NAN, INFINITY, -INFINITY};
    for (int index = 0; json->kind == JSON_STRING && index < COUNT_OF(unwritable); index++) {
        if (strcmp(json->text, number_shortest(unwritable[index]).text) == 0) {
            *value = unwritable[index];
            return;
        }
    }
    json_read_number(json, value, reader->diagnostics);
}

static int find_cell(const Reader *reader, const Json *member) {
    return names_require(&reader->model->cell_names, span_of(member->key), "memory cell",
                         json_key_place(member), reader->diagnostics);
}

static void read_cell(const Reader *reader, const Json *member) {
    const int cell = find_cell(reader, member);
    if (cell < 0) {
        return;
    }
    double *value = &reader->state->values[layout_cell(reader->layout, cell)];
    bool truth = false;
    if (reader->model->cells[cell].kind == CELL_TRACE) {
        read_trace(reader, member, value);
    } else if (json_read_bool(member, &truth, reader->diagnostics)) {
        *value = truth;
    }
}

static void read_cell_timer(const Reader *reader, const Json *member) {
    const int cell = find_cell(reader, member);
    if (cell >= 0) {
        json_read_seconds(member, &reader->state->values[layout_cell(reader->layout, cell) + 1],
                          reader->diagnostics);
    }
}

static void read_cooldown(const Reader *reader, const Json *member) {
    const int node = find_node(reader, member->key, json_key_place(member));
    const int position = node < 0 ? -1 : reader->layout->nodes[node].cooldown;
    if (position >= 0) {
        json_read_seconds(member, &reader->state->values[position], reader->diagnostics);
    } else if (node >= 0) {
        report(reader->diagnostics, json_key_place(member),
               "\"%s\" has no \"cooldown\" in the model", reader->model->nodes[node].name);
    }
}

static const Json *section(const Reader *reader, const Json *json, JsonKind kind) {
    return json && json->kind != JSON_NULL && json_expect(json, kind, reader->diagnostics) ? json
                                                                                           : NULL;
}

bool state_read_json(npcwhy_state *state, const StateJson *json, Diagnostics *diagnostics) {
    const Reader reader = {state, &state->model->model, &state->model->layout, diagnostics};
    const int errors = diagnostics->count;
    npcwhy_state_reset(state);
    const Json currents = json_as_list(json->current);
    JSON_EACH(item, &currents) {
        read_current(&reader, item);
    }
    JSON_EACH(member, section(&reader, json->memory, JSON_OBJECT)) {
        read_cell(&reader, member);
    }
    JSON_EACH(member, section(&reader, json->timers, JSON_OBJECT)) {
        read_cell_timer(&reader, member);
    }
    JSON_EACH(member, section(&reader, json->cooldowns, JSON_OBJECT)) {
        read_cooldown(&reader, member);
    }
    int rank = 0;
    JSON_EACH(item, section(&reader, json->stack, JSON_ARRAY)) {
        read_suspended(&reader, item, ++rank);
    }
    return diagnostics->count == errors;
}
