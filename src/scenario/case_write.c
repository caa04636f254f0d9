#include "scenario/case_write.h"

#include "runtime/state_json.h"
#include "scenario/expect.h"

static void write_list(const Input *input, const CaseList *list, JsonWriter *writer) {
    const double *value = list->fields;
    json_begin_array(writer, input->name);
    for (int row = 0; row < list->count; row++) {
        json_begin_object(writer, NULL);
        json_write_text(writer, "id", list->ids[row]);
        for (int field = 0; field < input->field_names.count; field++) {
            input_write_json(&input->fields[field], *value++, writer, input->fields[field].name);
        }
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_world(const Case *subject, JsonWriter *writer) {
    const Model *model = &subject->model->model;
    json_begin_object(writer, "world");
    for (int index = 0; index < model->input_names.count; index++) {
        const Input *input = &model->inputs[index];
        if (input->type == TYPE_LIST) {
            write_list(input, &subject->lists[index], writer);
        } else {
            input_write_json(input, subject->inputs[index], writer, input->name);
        }
    }
    json_end_object(writer);
}

/* Only those that the profile does not give. */
static void write_params(const Case *subject, JsonWriter *writer, Arena *arena) {
    const Model *model = &subject->model->model;
    Case plain = {.model = subject->model,
                  .params = ARENA_NEW(arena, double, model->param_names.count)};
    case_set_profile(&plain, subject->profile);
    if (subject->profile >= 0) {
        json_write_text(writer, "profile", model->profiles[subject->profile].name);
    }
    int count = 0;
    for (int param = 0; param < model->param_names.count; param++) {
        if (subject->params[param] != plain.params[param]) {
            if (count++ == 0) {
                json_begin_object(writer, "params");
            }
            json_write_exact(writer, model->params[param].name, subject->params[param]);
        }
    }
    if (count > 0) {
        json_end_object(writer);
    }
}

static bool is_default(const Json *member) {
    switch (member->kind) {
    case JSON_NUMBER:
        return member->number == 0 && strcmp(member->key, "elapsed") == 0;
    case JSON_STRING:
        return strcmp(member->key, "status") == 0 && strcmp(member->text, "running") == 0;
    default:
        return member->kind != JSON_BOOL && member->count == 0;
    }
}

/* As a person would write it: without defaults, and a bare name where that says it all. */
static void write_current(const Json *current, JsonWriter *writer, const char *key) {
    if (current->kind == JSON_ARRAY) {
        json_begin_array(writer, key);
        JSON_EACH(machine, current) {
            write_current(machine, writer, NULL);
        }
        json_end_array(writer);
        return;
    }
    Json kept[8];
    Json brief = {.kind = JSON_OBJECT, .items = kept};
    JSON_EACH(member, current) {
        if (!is_default(member) && brief.count < COUNT_OF(kept)) {
            kept[brief.count++] = *member;
        }
    }
    json_write_tree(brief.count == 0 ? current : brief.count == 1 ? kept : &brief, writer, key);
}

static void write_state(const Case *subject, JsonWriter *writer, Arena *arena) {
    Buffer text = tool_buffer();
    JsonWriter whole = {.output = &text};
    json_begin_object(&whole, NULL);
    state_write_json(subject->state, &whole);
    json_end_object(&whole);
    const Json *state = json_from_buffer(&text, arena);
    JSON_EACH(member, state) {
        if (strcmp(member->key, "current") == 0) {
            write_current(member, writer, member->key);
        } else if (!is_default(member)) {
            json_write_tree(member, writer, member->key);
        }
    }
}

void case_write_json(const Case *subject, const char *model_path, JsonWriter *writer,
                     const char *key) {
    const Model *model = &subject->model->model;
    Arena arena = tool_arena();
    json_begin_object(writer, key);
    if (subject->name) {
        json_write_text(writer, "name", subject->name);
    }
    if (model_path) {
        json_write_text(writer, "model", model_path);
    }
    write_world(subject, writer);
    write_params(subject, writer, &arena);
    write_state(subject, writer, &arena);
    if (subject->event >= 0) {
        json_write_text(writer, "event", model->event_names.names[subject->event]);
    }
    if (subject->intent) {
        json_write_text(writer, "intent", subject->intent);
    }
    if (subject->expect) {
        expect_write_json(subject->expect, model, writer, "expect");
    }
    json_end_object(writer);
    arena_release(&arena);
}
