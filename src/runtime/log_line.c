/* Writes the rows of a log for `npcwhy replay`. All of a decision is still in its world, so
 * deciding keeps nothing for the log's sake. Exported code writes the same bytes. */
#include "model/log_keys.h"
#include "runtime/state_json.h"

typedef struct {
    const Model *model;
    Arena arena; /* of the keys */
    Buffer text;
    JsonWriter writer;
} Line;

static const char *key_of(Line *line, LogColumn column) {
    return log_key(line->model, column, &line->arena);
}

static bool is_readable(double time, const char *npc) {
    return fabs(time) <= LOG_LATEST_TIME && npc && span_trim(span_of(npc)).length > 0;
}

static void begin_line(Line *line, const npcwhy_model *model, double time, const char *npc) {
    *line = (Line){&model->model,
                   arena_make(model->arena.allocator),
                   buffer_make(model->arena.allocator),
                   {.output = &line->text}};
    json_begin_object(&line->writer, NULL);
    json_write_exact(&line->writer, key_of(line, LOG_TIME), number_round_seconds(time));
    json_write_text(&line->writer, key_of(line, LOG_NPC), npc);
}

static npcwhy_result end_line(Line *line, char *json, size_t capacity, size_t *length) {
    json_end_object(&line->writer);
    line->text.failed |= line->arena.failed;
    arena_release(&line->arena);
    return text_hand_over(&line->text, json, capacity, length);
}

static npcwhy_result refuse(npcwhy_result result, char *json, size_t capacity, size_t *length) {
    text_copy_out(span_of(""), json, capacity, length);
    return result;
}

/* ---- The decision ---- */

/* NULL is null. */
typedef const char *MachineText(const npcwhy_world *world, int machine);

static const char *action_text(const npcwhy_world *world, int machine) {
    const int action = world_decision(world, machine).action;
    return action < 0 ? NULL : world->model->model.nodes[action].name;
}

static const char *target_text(const npcwhy_world *world, int machine) {
    return world_target_id(world, world_decision(world, machine));
}

/* The frame keeps the state that was decided for, even if the game's has moved on. */
static const char *status_text(const npcwhy_world *world, int machine) {
    const npcwhy_model *model = world->model;
    const Value slot = model->record.bindings.state[model->layout.machines[machine].status];
    return status_names[(int)world->frame[slot]];
}

static void write_machines(Line *line, const npcwhy_world *world, LogColumn column,
                           MachineText *text) {
    if (line->model->nodes[ROOT].choose != CHOOSE_ALL) {
        json_write_text(&line->writer, key_of(line, column), text(world, 0));
        return;
    }
    json_begin_array(&line->writer, key_of(line, column));
    for (int machine = 0; machine < line->model->machine_count; machine++) {
        json_write_text(&line->writer, NULL, text(world, machine));
    }
    json_end_array(&line->writer);
}

/* ---- What it was made on ---- */

/* A reply that a log cannot hold is written as one that is just as malformed. An empty cell means
 * no reply, so an empty reply is a space. A NUL or a byte that is not UTF-8 becomes a control
 * character, which JSON allows nowhere; U+FFFD would be allowed inside a string. */
static const char *loggable_reply(const Buffer *reply, Arena *arena) {
    enum { SUBSTITUTE = 0x1A };
    char *text = reply->length > 0 ? ARENA_NEW(arena, char, reply->length + 1) : NULL;
    if (!text) {
        return " ";
    }
    memcpy(text, reply->bytes, reply->length);
    for (size_t at = 0; at < reply->length; at++) {
        at += text_find_invalid((Span){text + at, reply->length - at});
        text[at] = at < reply->length ? SUBSTITUTE : '\0';
    }
    return text;
}

/* A model with no intents never reads a reply. */
static void write_signals(Line *line, const npcwhy_world *world) {
    const int event = (int)world->frame[world->model->record.bindings.event];
    if (event != NPCWHY_NONE) {
        json_write_text(&line->writer, key_of(line, LOG_EVENT),
                        line->model->event_names.names[event]);
    }
    if (world->proposal_verdict != NPCWHY_INTENT_NONE && line->model->intent_names.count > 0) {
        json_write_text(&line->writer, key_of(line, LOG_INTENT),
                        loggable_reply(&world->proposal_text, &line->arena));
    }
}

static void write_param(Line *line, int param, double value) {
    const char *key = log_param_key(line->model, param, &line->arena);
    if (param_is_bool(&line->model->params[param])) {
        json_write_bool(&line->writer, key, value != 0);
    } else {
        json_write_exact(&line->writer, key, value);
    }
}

static void write_settings(Line *line, const npcwhy_world *world) {
    if (world->profile != NPCWHY_NONE) {
        json_write_text(&line->writer, key_of(line, LOG_PROFILE),
                        line->model->profiles[world->profile].name);
    }
    for (int param = 0; param < line->model->param_names.count; param++) {
        double usual = 0;
        npcwhy_param_value(world->model, param, world->profile, &usual);
        if (world_param(world, param) != usual) {
            write_param(line, param, world_param(world, param));
        }
    }
}

static void write_list(JsonWriter *writer, const Input *type, const TargetList *list) {
    const double *value = list->fields;
    json_begin_array(writer, type->name);
    for (int row = 0; row < list->count; row++) {
        json_begin_object(writer, NULL);
        json_write_text(writer, "id", list->ids[row]);
        for (int index = 0; index < type->field_names.count; index++) {
            const Input *field = &type->fields[index];
            input_write_json(field, admit_quickly(field, *value++), writer, field->name);
        }
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_inputs(Line *line, const npcwhy_world *world) {
    for (int input = 0; input < line->model->input_names.count; input++) {
        const Input *type = &line->model->inputs[input];
        if (type->type == TYPE_LIST) {
            write_list(&line->writer, type, &world->lists[input]);
        } else {
            input_write_json(type, world_input(world, input), &line->writer, type->name);
        }
    }
}

/* ---- The public calls ---- */

static FLOATS_INSIDE npcwhy_result log_decision(const npcwhy_world *world, double time,
                                                const char *npc, char *json, size_t capacity,
                                                size_t *length) {
    if (!world->decided || world->proposed_after == world->decision_count) {
        return refuse(NPCWHY_BAD_STATE, json, capacity, length);
    }
    if (!is_readable(time, npc)) {
        return refuse(NPCWHY_BAD_VALUE, json, capacity, length);
    }
    Line line;
    begin_line(&line, world->model, time, npc);
    write_machines(&line, world, LOG_ACTION, action_text);
    if (log_has_target(line.model)) {
        write_machines(&line, world, LOG_TARGET, target_text);
    }
    write_machines(&line, world, LOG_STATUS, status_text);
    write_signals(&line, world);
    write_settings(&line, world);
    write_inputs(&line, world);
    return end_line(&line, json, capacity, length);
}

npcwhy_result npcwhy_log_line(npcwhy_world *world, double time, const char *npc, char *json,
                              size_t capacity, size_t *length) {
    RETURN_WITH_WHOLE_DEFAULT_FLOATS(log_decision(world, time, npc, json, capacity, length));
}

static FLOATS_INSIDE npcwhy_result log_state(const npcwhy_state *state, double time,
                                             const char *npc, char *json, size_t capacity,
                                             size_t *length) {
    if (!is_readable(time, npc)) {
        return refuse(NPCWHY_BAD_VALUE, json, capacity, length);
    }
    Line line;
    begin_line(&line, state->model, time, npc);
    state_write_saved(state, &line.writer, key_of(&line, LOG_STATE));
    return end_line(&line, json, capacity, length);
}

npcwhy_result npcwhy_log_state(const npcwhy_state *state, double time, const char *npc, char *json,
                               size_t capacity, size_t *length) {
    RETURN_WITH_WHOLE_DEFAULT_FLOATS(log_state(state, time, npc, json, capacity, length));
}
