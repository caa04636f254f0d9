#include "scenario/case_reader.h"

#include "base/json_read.h"
#include "runtime/state_json.h"
#include "scenario/expect.h"
#include "scenario/json_tree.h"
#include "scenario/path.h"
#include "scenario/variable.h"

typedef enum {
    KEY_MODEL,
    KEY_NAME,
    KEY_PROFILE,
    KEY_EVENT,
    KEY_INTENT,
    KEY_CURRENT,
    KEY_MEMORY,
    KEY_COOLDOWNS,
    KEY_TIMERS,
    KEY_STACK,
    KEY_DT,
    KEY_EXPECT,
    KEY_SWEEP,
    KEY_STEPS,
    KEY_SIMULATE,
    KEY_WORLD, /* from here on, a key is not simply inherited */
    KEY_PARAMS,
    KEY_CASES,
    KEY_SCHEMA,
    KEY_COUNT,
} Key;

const char *const case_keys[KEY_COUNT] = {"model",   "name",   "profile",   "event",  "intent",
                                          "current", "memory", "cooldowns", "timers", "stack",
                                          "dt",      "expect", "sweep",     "steps",  "simulate",
                                          "world",   "params", "cases",     "$schema"};

/* A case, or an object that holds cases. */
typedef struct Layer Layer;
struct Layer {
    Layer *parent;
    const Json *json;
    const Json *members[KEY_COUNT];
    Case world; /* the inputs down to here, for the last model that asked; NaN where missing */
};

/* Drops a faulty member from every layer, so that the next heir does not report it again. */
static void forget(Layer *layer, Key key) {
    const Json *member = layer->members[key];
    for (; layer && layer->members[key] == member; layer = layer->parent) {
        layer->members[key] = NULL;
    }
}

static const Json *unless_null(const Json *json) {
    return json && json->kind != JSON_NULL ? json : NULL;
}

static const npcwhy_model *find_model(CaseReader *reader, const char *path, Place place) {
    if (reader->overrides.model) {
        return models_load(reader->models, reader->overrides.model, reader->diagnostics);
    }
    const char *folder = path_folder(reader->arena, reader->source->name);
    const char *found = path ? path_join(reader->arena, folder, path)
                             : models_find_nearest(reader->models, folder, reader->arena);
    if (!found) {
        report(reader->diagnostics, (Place){reader->source, NO_OFFSET},
               "there is no model.json in this file's folder or above it; name the model with "
               "\"model\" or --model");
    } else if (path && !path_exists(found)) {
        report(reader->diagnostics, place, "there is no model at %s", found);
    } else {
        return models_load(reader->models, found, reader->diagnostics);
    }
    return NULL;
}

const npcwhy_model *case_reader_model(CaseReader *reader, const char *path, Place place) {
    const char *key = path && !reader->overrides.model ? path : "";
    if (!reader->model_key || strcmp(reader->model_key, key) != 0) {
        reader->model_key = arena_text(reader->arena, key);
        reader->model = find_model(reader, key[0] ? key : NULL, place);
    }
    return reader->model;
}

static Case unset_world(const npcwhy_model *model, Arena *arena) {
    Case world = case_blank(model, arena);
    for (int input = 0; input < model->model.input_names.count; input++) {
        world.inputs[input] = model->model.inputs[input].has_default ? world.inputs[input] : NAN;
    }
    return world;
}

static bool has_lists(const Model *model) {
    bool found = false;
    for (int input = 0; input < model->input_names.count; input++) {
        found |= model->inputs[input].type == TYPE_LIST;
    }
    return found;
}

/* The lists' rows stay shared. */
static Case branch_world(const Case *world, Arena *arena) {
    const int count = world->model->model.input_names.count;
    Case branch = *world;
    branch.inputs = ARENA_COPY(arena, double, world->inputs, count);
    if (has_lists(&world->model->model)) {
        branch.lists = ARENA_COPY(arena, CaseList, world->lists, count);
    }
    return branch;
}

static const Case *read_world(CaseReader *reader, Layer *layer, const npcwhy_model *model) {
    if (layer->world.model != model) {
        const Json *changes = layer->members[KEY_WORLD];
        layer->world = layer->parent ? *read_world(reader, layer->parent, model)
                                     : unset_world(model, reader->arena);
        if (layer->parent && changes) {
            layer->world = branch_world(&layer->world, reader->arena);
        }
        case_read_world(&layer->world, changes, reader->arena, reader->diagnostics);
    }
    return &layer->world;
}

static void read_params(CaseReader *reader, Layer *layer, Case *subject) {
    if (layer->parent) {
        read_params(reader, layer->parent, subject);
    }
    if (!case_read_params(subject, layer->members[KEY_PARAMS], reader->diagnostics)) {
        forget(layer, KEY_PARAMS);
    }
}

static void read_profile(CaseReader *reader, Layer *layer, Case *subject) {
    static const Source option = {.name = "--profile"};
    const Names *names = &subject->model->model.profile_names;
    int profile = -1;
    if (reader->overrides.profile) {
        profile = names_require(names, span_of(reader->overrides.profile), "profile",
                                (Place){&option, NO_OFFSET}, reader->diagnostics);
        reader->overrides.profile = profile < 0 ? NULL : reader->overrides.profile;
    } else if (unless_null(layer->members[KEY_PROFILE])) {
        profile =
            json_read_name(layer->members[KEY_PROFILE], names, "profile", reader->diagnostics);
        if (profile < 0) {
            forget(layer, KEY_PROFILE);
        }
    }
    case_set_profile(subject, profile);
}

static Json option_name(const Model *model, Span name, Arena *arena) {
    static const Source option = {.name = "--current"};
    Json json = {.source = &option, .offset = UINT32_MAX, .kind = JSON_NULL};
    if (!means_nothing(model, name)) {
        json.kind = JSON_STRING;
        json.text = arena_copy_text(arena, name.start, name.length);
    }
    return json;
}

const Json *current_from_text(const Model *model, const char *text, Arena *arena) {
    Json *current = ARENA_NEW(arena, Json, 1);
    *current = option_name(model, span_of(text), arena);
    if (model->machine_count > 1 && current->kind == JSON_STRING) {
        Json *items = NULL;
        for (const char *next = text; next;) {
            const char *comma = strchr(next, ',');
            const Span name = span_trim((Span){next, strcspn(next, ",")});
            *TOOL_PUSH(arena, items, current->count) = option_name(model, name, arena);
            next = comma ? comma + 1 : NULL;
        }
        current->kind = JSON_ARRAY;
        current->items = items;
    }
    return current;
}

static void read_state(CaseReader *reader, Layer *layer, Case *subject) {
    const Json **members = layer->members;
    const char *current = reader->overrides.current;
    const StateJson json = {
        .current = current ? current_from_text(&subject->model->model, current, reader->arena)
                           : members[KEY_CURRENT],
        .memory = members[KEY_MEMORY],
        .cooldowns = members[KEY_COOLDOWNS],
        .timers = members[KEY_TIMERS],
        .stack = members[KEY_STACK],
    };
    subject->state = state_create_in(subject->model, reader->arena);
    if (!state_read_json(subject->state, &json, reader->diagnostics)) {
        reader->overrides.current = NULL;
        for (Key key = KEY_CURRENT; key <= KEY_STACK; key++) {
            forget(layer, key);
        }
    }
    double seconds = 0;
    if (json_read_seconds(members[KEY_DT], &seconds, reader->diagnostics)) {
        npcwhy_state_advance(subject->state, seconds);
    } else {
        forget(layer, KEY_DT);
    }
}

static void read_extras(CaseReader *reader, Layer *layer, Case *subject) {
    const Json **members = layer->members;
    if (!case_read_event(subject, members[KEY_EVENT], reader->diagnostics)) {
        forget(layer, KEY_EVENT);
    }
    if (!case_read_intent(subject, members[KEY_INTENT], reader->arena, reader->diagnostics)) {
        forget(layer, KEY_INTENT);
    }
    subject->sweep = unless_null(members[KEY_SWEEP]);
    subject->steps = unless_null(members[KEY_STEPS]);
    subject->simulate = unless_null(members[KEY_SIMULATE]);
    if (subject->steps && subject->simulate) {
        report(reader->diagnostics, json_key_place(subject->simulate),
               "a case has either \"steps\" or \"simulate\", not both");
    }
    subject->expect = expect_read(members[KEY_EXPECT], subject->model, subject->simulate != NULL,
                                  reader->arena, reader->diagnostics);
    if (!subject->expect) {
        forget(layer, KEY_EXPECT);
    }
}

static void assign_overrides(CaseReader *reader, Case *subject) {
    Overrides *overrides = &reader->overrides;
    bool valid = true;
    if (overrides->assignment_count > 0) {
        *subject = case_copy(subject, reader->arena);
    }
    for (int index = 0; index < overrides->assignment_count; index++) {
        valid &= case_assign(subject, overrides->assignments[index], reader->diagnostics);
    }
    overrides->assignment_count = valid ? overrides->assignment_count : 0;
}

/* A timeline may leave inputs to its first step, whose errors are reported when it runs. */
static void fill_from_first_step(Case *subject, Arena *arena) {
    Case first = branch_world(subject, arena);
    Diagnostics ignored = {.arena = arena};
    case_read_world(&first, json_member(json_first(subject->steps), "world"), arena, &ignored);
    *subject = branch_world(subject, arena);
    for (int input = 0; input < subject->model->model.input_names.count; input++) {
        if (isnan(subject->inputs[input])) {
            subject->inputs[input] = first.inputs[input];
            subject->lists[input] = first.lists[input];
        }
    }
}

static void report_missing(CaseReader *reader, const Layer *layer, const Case *subject) {
    const Model *model = &subject->model->model;
    Buffer names = tool_buffer();
    int count = 0;
    for (int input = 0; input < model->input_names.count; input++) {
        if (isnan(subject->inputs[input])) {
            BUFFER_JOIN(&names, count++ > 0 ? ", " : "", model->inputs[input].name);
        }
    }
    if (count > 0) {
        const Json *world = layer->members[KEY_WORLD];
        report(reader->diagnostics, json_place(world ? world : layer->json),
               "missing input%s with no default: %s", count > 1 ? "s" : "", buffer_string(&names));
    }
    buffer_release(&names);
}

/* A name that is taken gets a number, so that every case has a section of its own. */
static const char *claim_name(CaseReader *reader, const char *wanted) {
    const int original = names_find(&reader->names, span_of(wanted));
    const char *name = wanted;
    for (int taken = original; taken >= 0; taken = names_find(&reader->names, span_of(name))) {
        name = arena_format(reader->arena, "%s (%d)", wanted, ++reader->name_uses[original]);
    }
    int count = reader->names.count;
    *TOOL_PUSH(reader->arena, reader->name_uses, count) = 1;
    names_add(&reader->names, reader->arena, name);
    return name;
}

static const char *read_name(CaseReader *reader, Layer *layer, const char *default_name) {
    const char *text =
        json_read_label(layer->members[KEY_NAME], reader->arena, reader->diagnostics);
    const Span name = span_trim(span_of(text ? text : ""));
    if (name.length > 0) {
        return claim_name(reader, arena_copy_text(reader->arena, name.start, name.length));
    }
    forget(layer, KEY_NAME);
    return claim_name(
        reader, default_name ? default_name
                             : arena_format(reader->arena, "case %d", reader->names.count + 1));
}

static Case read_settings(CaseReader *reader, Layer *layer, const Case *world) {
    Case subject = *world;
    subject.params = ARENA_NEW(reader->arena, double, world->model->model.param_names.count);
    read_profile(reader, layer, &subject);
    read_params(reader, layer, &subject);
    read_state(reader, layer, &subject);
    read_extras(reader, layer, &subject);
    if (subject.steps) {
        fill_from_first_step(&subject, reader->arena);
    }
    assign_overrides(reader, &subject);
    return subject;
}

static const npcwhy_model *read_model(CaseReader *reader, Layer *layer) {
    const Json *json = layer->members[KEY_MODEL];
    const char *path = json_read_text(json, reader->diagnostics);
    if (json && !path) {
        forget(layer, KEY_MODEL);
        return NULL;
    }
    return case_reader_model(reader, path, json_place(json ? json : layer->json));
}

static void read_case(CaseReader *reader, Layer *layer, const npcwhy_model *model,
                      const char *default_name) {
    const char *name = read_name(reader, layer, default_name);
    if (reader->overrides.only && !name_is(reader->overrides.only, name)) {
        return;
    }
    model = model ? model : read_model(reader, layer);
    if (model) {
        Case subject = read_settings(reader, layer, read_world(reader, layer, model));
        report_missing(reader, layer, &subject);
        subject.name = name;
        subject.place = json_place(layer->json);
        *TOOL_PUSH(reader->arena, reader->cases->items, reader->cases->count) = subject;
    }
}

static void read_layer(CaseReader *reader, Layer *parent, const Json *json,
                       const npcwhy_model *model, const char *default_name) {
    Layer layer = {.parent = parent, .json = json};
    if (!json_read_members(json, case_keys, KEY_COUNT, layer.members, reader->diagnostics)) {
        return;
    }
    for (Key key = 0; parent && key < KEY_WORLD; key++) {
        layer.members[key] = layer.members[key] ? layer.members[key] : parent->members[key];
    }
    const Json *heirs = layer.members[KEY_CASES];
    if (!heirs) {
        read_case(reader, &layer, model, default_name);
    } else if (json_expect(heirs, JSON_ARRAY, reader->diagnostics)) {
        JSON_EACH(heir, heirs) {
            read_layer(reader, &layer, heir, model, NULL);
        }
    }
}

void case_reader_read(CaseReader *reader, const Json *json, const npcwhy_model *model,
                      const char *default_name) {
    read_layer(reader, NULL, json, model, default_name);
}

bool case_from_overrides(Case *subject, const npcwhy_model *model, const Overrides *overrides,
                         Arena *arena, Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    CaseReader reader = {.overrides = *overrides, .arena = arena, .diagnostics = diagnostics};
    const Case blank = case_blank(model, arena);
    *subject = read_settings(&reader, &(Layer){0}, &blank);
    return diagnostics->count == errors;
}
