/* The data from which the page decides a case again, as situation.js reads it: each model's
 * exported code and what it takes, and each case's snapshot with what npcwhy made of it. Names are
 * resolved here, so the scripts compare only nodes' numbers and targets' ids. */
#include "export/export.h"
#include "model/keys.h"
#include "platform/file.h"
#include "platform/path.h"
#include "render/html/page.h"
#include "render/results.h"
#include "scenario/expect.h"
#include "scenario/json_tree.h"

#include <float.h>

/* ---- Models ---- */

/* `type` is NULL for a param that may be any number. */
static void write_type(JsonWriter *json, const char *name, const Input *type) {
    static const char *const kinds[] = {
        [TYPE_NUMBER] = "number", [TYPE_BOOL] = "bool", [TYPE_WORD] = "word", [TYPE_LIST] = "list"};
    json_write_text(json, "name", name);
    json_write_text(json, "kind", kinds[type ? type->type : TYPE_NUMBER]);
    if (!type) {
        return;
    }
    if (type->type == TYPE_NUMBER && type->minimum > -DBL_MAX && type->maximum < DBL_MAX) {
        json_write_exact(json, "min", type->minimum);
        json_write_exact(json, "max", type->maximum);
    }
    if (type->type == TYPE_NUMBER) {
        json_write_exact(json, "step", type->step);
        json_write_bool(json, "isWhole", type->whole);
        json_write_text(json, "unit", type->unit);
    } else if (type->type == TYPE_WORD) {
        json_write_texts(json, "words", type->words.names, type->words.count);
    }
    if (type->has_default && type->type != TYPE_LIST) {
        input_write_json(type, type->default_value, json, "default");
    }
}

static void write_inputs(JsonWriter *json, const char *key, const Input *inputs, int count) {
    json_begin_array(json, key);
    for (const Input *input = inputs; input < inputs + count; input++) {
        json_begin_object(json, NULL);
        write_type(json, input->name, input);
        if (input->type == TYPE_LIST) {
            write_inputs(json, "fields", input->fields, input->field_names.count);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_param_value(JsonWriter *json, const char *key, const Param *param, double value) {
    if (param_is_bool(param)) {
        json_write_bool(json, key, value != 0);
    } else {
        json_write_exact(json, key, value);
    }
}

static void write_params(JsonWriter *json, const Case *base) {
    const Model *model = &base->model->model;
    json_begin_array(json, "params");
    for (int index = 0; index < model->param_names.count; index++) {
        const Param *param = &model->params[index];
        json_begin_object(json, NULL);
        write_type(json, param->name, param->type);
        write_param_value(json, "value", param, param->value);
        json_write_bool(json, "isSet", base->own_params[index]);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "profiles");
    for (int index = 0; index < model->profile_names.count; index++) {
        const Profile *profile = &model->profiles[index];
        json_begin_object(json, NULL);
        json_write_text(json, "name", profile->name);
        json_begin_object(json, "params");
        for (int item = 0; item < profile->setting_count; item++) {
            const Param *param = &model->params[profile->settings[item].param];
            write_param_value(json, param->name, param, profile->settings[item].value);
        }
        json_end_object(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void note_files(Names *files, const Json *members, Arena *arena) {
    for (int index = 0; members && index < members->count; index++) {
        const char *name = members->items[index].source->name;
        if (names_find(files, span_of(name)) < 0) {
            names_add(files, arena, name);
        }
    }
}

/* The model's own, and those that give it params or profiles. */
static void write_files(JsonWriter *json, const Model *model, Arena *arena) {
    Names files = {.exact = true};
    names_add(&files, arena, model->source.name);
    note_files(&files, json_member(model->json, "params"), arena);
    note_files(&files, json_member(model->json, "profiles"), arena);
    json_begin_array(json, "files");
    for (int index = 0; index < files.count; index++) {
        json_write_text(json, NULL, path_relative(arena, ".", files.names[index]));
    }
    json_end_array(json);
}

static void write_nodes(JsonWriter *json, const Model *model) {
    json_begin_array(json, "nodes");
    for (const Node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        json_begin_object(json, NULL);
        json_write_text(json, "name", node->name);
        json_write_text(json, "choose", node_is_action(node) ? NULL : choose_names[node->choose]);
        json_write_number(json, "parent", node->parent);
        json_write_number(json, "end", node->end);
        json_write_number(json, "machine", node->machine);
        if (node->targets >= 0) {
            json_write_text(json, "list", model->inputs[node->targets].name);
            json_write_number(json, "targetOwner", node->target_owner);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_code(JsonWriter *json, const npcwhy_model *model, Arena *arena) {
    Diagnostics diagnostics = {.arena = arena};
    Buffer code = tool_buffer();
    if (export_model(model, &(ExportOptions){"mjs", NULL, EXPORT_SHAPE_INSPECTED}, &code,
                     &diagnostics)) {
        json_write_text(json, "code", buffer_string(&code));
    } else {
        json_write_text(json, "refusal", diagnostics.entries[0].error.message);
    }
    buffer_release(&code);
}

void live_write_model(const Case *base, Buffer *output, Arena *arena) {
    const Model *model = &base->model->model;
    JsonWriter json = {.output = output};
    json_begin_object(&json, NULL);
    write_inputs(&json, "inputs", model->inputs, model->input_names.count);
    write_params(&json, base);
    write_files(&json, model, arena);
    write_nodes(&json, model);
    json_write_number(&json, "machineCount", model->machine_count);
    json_write_texts(&json, "events", model->event_names.names, model->event_names.count);
    json_write_bool(&json, "hasIntents", model->intent_names.count > 0);
    write_code(&json, base->model, arena);
    json_end_object(&json);
}

/* ---- Cases ---- */

/* Its members. A node of -1 is nothing. */
static void write_pattern(JsonWriter *json, const Model *model, const Pattern *pattern,
                          Arena *arena) {
    json_write_text(json, "name", pattern_name(model, pattern, arena));
    json_write_text(json, "target", pattern->choice.target);
    json_begin_array(json, "nodes");
    for (int index = 0; index < pattern_size(pattern); index++) {
        json_write_number(json, NULL, pattern_choice(pattern, index).node);
    }
    json_end_array(json);
}

static void write_choices(JsonWriter *json, const char *key, const Model *model, Choices choices,
                          Arena *arena) {
    if (!choices.given) {
        return;
    }
    json_begin_array(json, key);
    for (int index = 0; index < choices.count; index++) {
        json_begin_object(json, NULL);
        write_pattern(json, model, &choices.items[index], arena);
        if (strcmp(key, "actions") == 0) {
            json_write_number(json, "machine",
                              expect_machine_of(model, &choices.items[index], index));
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_word(JsonWriter *json, const char *key, int word, const char *(*spell)(int)) {
    if (word >= 0) {
        json_write_text(json, key, spell(word));
    }
}

/* A key for each thing that is expected. expect.js does not judge a case with one that it lacks. */
static void write_expect(JsonWriter *json, const Model *model, const Expect *expect, Arena *arena) {
    json_begin_object(json, "expect");
    write_choices(json, "action", model, expect->action, arena);
    write_choices(json, "actions", model, expect->actions, arena);
    write_choices(json, "not", model, expect->not_chosen, arena);
    if (expect->has_target) {
        json_write_text(json, "target", expect->target);
    }
    write_word(json, "reason", expect->reason, reason_word);
    write_word(json, "change", expect->change, change_word);
    write_word(json, "released", expect->release, release_word);
    write_word(json, "intent", expect->intent, verdict_word);
    write_choices(json, "excluded", model, expect->excluded, arena);
    write_choices(json, "plan", model, expect->plan, arena);
    if (expect->score_count > 0) {
        json_begin_array(json, "scores");
        for (int index = 0; index < expect->score_count; index++) {
            json_begin_object(json, NULL);
            write_pattern(json, model, &expect->scores[index].pattern, arena);
            json_write_exact(json, "score", expect->scores[index].score);
            json_write_exact(json, "tolerance", expect->tolerance);
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_end_object(json);
}

/* The page holds its own results to these before it claims anything of the case. */
static void write_results(JsonWriter *json, const LiveCase *live, Arena *arena) {
    const Case *subject = live->subject;
    json_write_text(json, "outcome", explanation_outcome_text(live->explanation));
    if (subject->expect && !subject->steps && !subject->simulate) {
        Failures failures = {.arena = arena};
        expect_check(subject->expect, live->explanation, "", &failures);
        json_write_bool(json, "isMet", failures.count == 0);
        write_expect(json, &subject->model->model, subject->expect, arena);
    }
}

/* As a case that is saved beside this one must name it. NULL for standard input. */
static const char *model_path_from(const LiveCase *live, Arena *arena) {
    const char *path = live->subject->model->model.source.name;
    if (strcmp(path, file_display_name("-")) == 0) {
        return NULL;
    }
    return path_relative(arena, path_folder(arena, live->path), path);
}

void live_write_situation(const LiveCase *live, Buffer *output, Arena *arena) {
    const Case *subject = live->subject;
    const Model *model = &subject->model->model;
    JsonWriter json = {.output = output};
    json_begin_object(&json, NULL);
    json_write_text(&json, "id", live->id);
    json_write_number(&json, "model", live->model);
    json_write_bool(&json, "isOverTime", subject->steps || subject->simulate);
    json_write_bool(&json, "isSwept", subject->sweep != NULL);
    Case snapshot = *subject;
    snapshot.expect = NULL;
    const Json written = case_to_brief_json(&snapshot, model_path_from(live, arena), NULL, arena);
    json_write_tree(&written, &json, "snapshot");
    json_begin_object(&json, "ownParams");
    for (int index = 0; index < model->param_names.count; index++) {
        if (subject->own_params[index]) {
            write_param_value(&json, model->params[index].name, &model->params[index],
                              subject->params[index]);
        }
    }
    json_end_object(&json);
    if (live->explanation) {
        write_results(&json, live, arena);
    }
    json_end_object(&json);
}
