/* Reads the cases of a JSON file, and the parts of a case that a CSV file gives in the same form.
 *
 * A JSON file is a tree: an object may hold `cases`, which inherit its members. The reader walks it
 * depth first, and holds only a CaseLayer for each object from the top down to the current case. A
 * layer's `world` and `params` are applied over its parent's, and any other member replaces the
 * parent's. A member with an error is reported once and dropped, so that reading can go on. */
#include "scenario/case_reader.h"

#include "base/json.h"
#include "base/limits.h"
#include "platform/path.h"
#include "runtime/state_json.h"
#include "scenario/expect.h"
#include "scenario/json_tree.h"

enum { FIRST_BUCKET_COUNT = 64 };

static uint32_t *make_buckets(size_t count) {
    const size_t size = count * sizeof(uint32_t);
    return memset(memory_allocate(&tool_allocator, size), 0, size);
}

CaseNames case_names_make(void) {
    return (CaseNames){tool_buffer(), make_buckets(FIRST_BUCKET_COUNT), FIRST_BUCKET_COUNT, 0};
}

void case_names_release(CaseNames *names) {
    buffer_release(&names->records);
    memory_release(&tool_allocator, names->buckets);
}

static Span name_at(const CaseNames *names, size_t offset) {
    return span_of(names->records.bytes + offset);
}

static size_t next_offset(const CaseNames *names, size_t offset) {
    return offset + name_at(names, offset).length + 1 + sizeof(int);
}

/* Linear probing, in a table that is at most half full. */
static uint32_t *find_bucket(const CaseNames *names, Span name) {
    const size_t mask = names->bucket_count - 1;
    size_t index = name_hash(name) & mask;
    while (names->buckets[index] != 0 &&
           !name_equals(name_at(names, names->buckets[index]), name)) {
        index = (index + 1) & mask;
    }
    return &names->buckets[index];
}

static void grow_buckets(CaseNames *names) {
    memory_release(&tool_allocator, names->buckets);
    names->bucket_count *= 2;
    names->buckets = make_buckets(names->bucket_count);
    for (size_t offset = sizeof(int); offset < names->records.length;
         offset = next_offset(names, offset)) {
        *find_bucket(names, name_at(names, offset)) = (uint32_t)offset;
    }
}

/* Gives the new count. A record is not aligned. */
static int count_use(CaseNames *names, uint32_t offset) {
    char *record = names->records.bytes + offset - sizeof(int);
    int uses = 0;
    memcpy(&uses, record, sizeof uses);
    uses++;
    memcpy(record, &uses, sizeof uses);
    return uses;
}

/* A name that is taken gets a number, as in `flat (2)`, so that every case has a section of its own
 * in a golden. The result is in `arena`. */
static const char *claim_name(CaseNames *names, Span wanted, Arena *arena) {
    if ((size_t)names->count * 2 >= names->bucket_count) {
        grow_buckets(names);
    }
    const char *name = arena_copy_text(arena, wanted.start, wanted.length);
    uint32_t *bucket = find_bucket(names, wanted);
    for (const uint32_t original = *bucket; *bucket != 0;
         bucket = find_bucket(names, span_of(name))) {
        name = arena_format(arena, "%.*s (%d)", SPAN_ARGUMENTS(wanted), count_use(names, original));
    }
    buffer_append(&names->records, (const char *)&(int){1}, sizeof(int));
    *bucket = (uint32_t)names->records.length;
    buffer_append(&names->records, name, strlen(name) + 1);
    names->count++;
    return name;
}

void case_names_report_unknown(const CaseNames *names, const char *name, Place place,
                               Diagnostics *diagnostics) {
    Arena arena = tool_arena();
    const char **choices = ARENA_NEW(&arena, const char *, names->count);
    size_t offset = sizeof(int);
    for (int index = 0; index < names->count; index++, offset = next_offset(names, offset)) {
        choices[index] = name_at(names, offset).start;
    }
    report_unknown(diagnostics, place, "case", span_of(name), choices, names->count);
    arena_release(&arena);
}

const char *const case_keys[CASE_KEY_COUNT] = {
    "model",    "name",    "profile", "event",  "intent", "current", "memory",   "cooldowns",
    "timers",   "retries", "repeats", "stack",  "dt",     "expect",  "sweep",    "steps",
    "simulate", "golden",  "world",   "params", "cases",  "$schema", "generated"};

const char *const golden_form_names[FORM_COUNT] = {"table", "decisions"};

/* Drops a faulty member from every layer, so that the next child does not report it again. */
static void drop_member(CaseLayer *layer, CaseKey key) {
    const Json *member = layer->members[key];
    for (; layer && layer->members[key] == member; layer = layer->parent) {
        layer->members[key] = NULL;
    }
}

static const Json *unless_null(const Json *json) {
    return json && json->kind != JSON_NULL ? json : NULL;
}

static const npcwhy_model *find_model(CaseReader *reader, const char *path, Place place,
                                      Arena *arena) {
    if (reader->overrides.model) {
        return models_load(reader->models, reader->overrides.model, reader->diagnostics);
    }
    const char *folder = path_folder(arena, reader->source->name);
    const char *found = path ? path_join(arena, folder, path_with_slashes(arena, path))
                             : models_find_nearest(reader->models, folder, arena);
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
    Buffer *last = &reader->model_key;
    if (last->length == 0 || strcmp(last->bytes, key) != 0) {
        last->length = 0;
        buffer_append(last, key, strlen(key) + 1);
        Arena paths = tool_arena();
        reader->model = find_model(reader, key[0] ? key : NULL, place, &paths);
        arena_release(&paths);
    }
    return reader->model;
}

Case case_without_inputs(const npcwhy_model *model, Arena *arena) {
    Case world = case_blank(model, arena);
    for (int input = 0; input < model->model.input_names.count; input++) {
        world.inputs[input] = model->model.inputs[input].has_default ? world.inputs[input] : NAN;
    }
    return world;
}

/* The lists' rows stay shared. */
static Case branch_world(const Case *world, Arena *arena) {
    const int count = world->model->model.input_names.count;
    Case branch = *world;
    branch.inputs = ARENA_COPY(arena, double, world->inputs, count);
    if (model_has_lists(&world->model->model)) {
        branch.lists = ARENA_COPY(arena, CaseList, world->lists, count);
    }
    return branch;
}

static const Case *read_world(CaseReader *reader, CaseLayer *layer, const npcwhy_model *model) {
    if (layer->world.model != model) {
        const Json *changes = layer->members[CASE_KEY_WORLD];
        const bool inherits = layer->parent && layer->parent->json;
        layer->world = inherits ? *read_world(reader, layer->parent, model)
                                : case_without_inputs(model, layer->arena);
        if (inherits && changes) {
            layer->world = branch_world(&layer->world, layer->arena);
        }
        case_read_world(&layer->world, changes, layer->arena, reader->diagnostics);
    }
    return &layer->world;
}

static void read_params(CaseReader *reader, CaseLayer *layer, Case *subject) {
    if (layer->parent) {
        read_params(reader, layer->parent, subject);
    }
    if (!case_read_params(subject, layer->members[CASE_KEY_PARAMS], reader->diagnostics)) {
        drop_member(layer, CASE_KEY_PARAMS);
    }
}

void case_reader_read_profile(CaseReader *reader, CaseLayer *layer, Case *subject) {
    static const Source option = {.name = "--profile"};
    const Names *names = &subject->model->model.profile_names;
    int profile = -1;
    if (reader->overrides.profile) {
        profile = names_require(names, span_of(reader->overrides.profile), "profile",
                                (Place){&option, NO_OFFSET}, reader->diagnostics);
        reader->overrides.profile = profile < 0 ? NULL : reader->overrides.profile;
    } else if (unless_null(layer->members[CASE_KEY_PROFILE])) {
        profile =
            json_read_name(layer->members[CASE_KEY_PROFILE], names, "profile", reader->diagnostics);
        if (profile < 0) {
            drop_member(layer, CASE_KEY_PROFILE);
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

static void read_state(CaseReader *reader, CaseLayer *layer, Case *subject) {
    const Json **members = layer->members;
    const char *current = reader->overrides.current;
    const StateJson json = {
        .current = current ? current_from_text(&subject->model->model, current, reader->arena)
                           : members[CASE_KEY_CURRENT],
        .memory = members[CASE_KEY_MEMORY],
        .cooldowns = members[CASE_KEY_COOLDOWNS],
        .timers = members[CASE_KEY_TIMERS],
        .stack = members[CASE_KEY_STACK],
        .retries = members[CASE_KEY_RETRIES],
        .repeats = members[CASE_KEY_REPEATS],
    };
    subject->state = state_create_in(subject->model, reader->arena);
    if (!state_read_json(subject->state, &json, reader->diagnostics)) {
        reader->overrides.current = NULL;
        for (CaseKey key = CASE_KEY_CURRENT; key <= CASE_KEY_STACK; key++) {
            drop_member(layer, key);
        }
    }
    double seconds = 0;
    if (json_read_seconds(members[CASE_KEY_DT], &seconds, reader->diagnostics)) {
        npcwhy_state_advance(subject->state, seconds);
    } else {
        drop_member(layer, CASE_KEY_DT);
    }
}

static void read_extras(CaseReader *reader, CaseLayer *layer, Case *subject) {
    const Json **members = layer->members;
    if (!case_read_event(subject, members[CASE_KEY_EVENT], reader->diagnostics)) {
        drop_member(layer, CASE_KEY_EVENT);
    }
    if (!case_read_intent(subject, members[CASE_KEY_INTENT], reader->arena, reader->diagnostics)) {
        drop_member(layer, CASE_KEY_INTENT);
    }
    subject->sweep = unless_null(members[CASE_KEY_SWEEP]);
    subject->steps = unless_null(members[CASE_KEY_STEPS]);
    subject->simulate = unless_null(members[CASE_KEY_SIMULATE]);
    if (subject->steps && subject->simulate) {
        report(reader->diagnostics, json_key_place(subject->simulate),
               "a case has either \"steps\" or \"simulate\", not both");
    }
    subject->expect = expect_read(members[CASE_KEY_EXPECT], subject->model,
                                  subject->simulate != NULL, reader->arena, reader->diagnostics);
    if (!subject->expect) {
        drop_member(layer, CASE_KEY_EXPECT);
    }
}

static void read_golden_form(CaseReader *reader, CaseLayer *layer, Case *subject) {
    const int form =
        json_read_choice(unless_null(layer->members[CASE_KEY_GOLDEN]), golden_form_names,
                         FORM_COUNT, "kind of golden", reader->diagnostics);
    if (form < 0) {
        drop_member(layer, CASE_KEY_GOLDEN);
    }
    subject->golden = form < 0 ? FORM_TABLE : (GoldenForm)form;
    const Json *mark = layer->members[CASE_KEY_GENERATED];
    subject->is_boundary_row =
        mark && mark->kind == JSON_STRING && span_starts_with(span_of(mark->text), "boundaries ");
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

void case_reader_finish(CaseReader *reader, const Case *subject, Place world) {
    const Model *model = &subject->model->model;
    Buffer names = tool_buffer();
    int count = 0;
    for (int input = 0; input < model->input_names.count; input++) {
        if (isnan(subject->inputs[input])) {
            BUFFER_JOIN(&names, count++ > 0 ? ", " : "", model->inputs[input].name);
        }
    }
    if (count > 0) {
        report(reader->diagnostics, world, "missing input%s with no default: %s",
               count > 1 ? "s" : "", buffer_string(&names));
    }
    buffer_release(&names);
    reader->subject = *subject;
}

const char *case_reader_read_name(CaseReader *reader, CaseLayer *layer, const char *default_name) {
    const char *text =
        json_read_label(layer->members[CASE_KEY_NAME], reader->arena, reader->diagnostics);
    Span name = span_trim(span_of(text ? text : ""));
    char numbered[sizeof "case -2147483648"];
    if (name.length == 0) {
        drop_member(layer, CASE_KEY_NAME);
        snprintf(numbered, sizeof numbered, "case %d", reader->names.count + 1);
        name = span_of(default_name ? default_name : numbered);
    }
    const char *claimed = claim_name(&reader->names, name, reader->arena);
    reader->passed_over = reader->overrides.only && !name_is(reader->overrides.only, claimed);
    return reader->passed_over ? NULL : claimed;
}

void case_reader_read_rest(CaseReader *reader, CaseLayer *layer, Case *subject) {
    read_state(reader, layer, subject);
    read_extras(reader, layer, subject);
    read_golden_form(reader, layer, subject);
    if (subject->steps) {
        fill_from_first_step(subject, reader->arena);
    }
    assign_overrides(reader, subject);
}

static Case read_settings(CaseReader *reader, CaseLayer *layer, const Case *world) {
    Case subject = *world;
    subject.params = ARENA_NEW(reader->arena, double, world->model->model.param_names.count);
    subject.own_params = ARENA_NEW(reader->arena, bool, world->model->model.param_names.count);
    case_reader_read_profile(reader, layer, &subject);
    read_params(reader, layer, &subject);
    case_reader_read_rest(reader, layer, &subject);
    return subject;
}

static const npcwhy_model *read_model(CaseReader *reader, CaseLayer *layer) {
    const Json *json = layer->members[CASE_KEY_MODEL];
    const char *path = json_read_text(json, reader->diagnostics);
    if (json && !path) {
        drop_member(layer, CASE_KEY_MODEL);
        return NULL;
    }
    return case_reader_model(reader, path, json_place(json ? json : layer->json));
}

static void read_case(CaseReader *reader, CaseLayer *layer, const char *default_name) {
    const char *name = case_reader_read_name(reader, layer, default_name);
    const npcwhy_model *model = name ? read_model(reader, layer) : NULL;
    if (model) {
        Case subject = read_settings(reader, layer, read_world(reader, layer, model));
        subject.name = name;
        subject.place = json_place(layer->json);
        const Json *world = layer->members[CASE_KEY_WORLD];
        case_reader_finish(reader, &subject, json_place(world ? world : layer->json));
    }
}

/* NULL after reporting that it is no object. */
static CaseLayer *read_layer(CaseReader *reader, CaseLayer *parent, const Json *json) {
    CaseLayer *layer = ARENA_NEW(reader->arena, CaseLayer, 1);
    *layer = (CaseLayer){parent, json, .arena = reader->arena, .child_memory = tool_arena()};
    if (!json_read_members(json, case_keys, CASE_KEY_COUNT, layer->members, reader->diagnostics)) {
        return NULL;
    }
    for (CaseKey key = 0; parent && key < CASE_KEY_WORLD; key++) {
        layer->members[key] = layer->members[key] ? layer->members[key] : parent->members[key];
    }
    return layer;
}

void case_reader_begin(CaseReader *reader, Arena *scratch) {
    arena_reset(scratch);
    reader->arena = reader->keep && !reader->failed ? reader->keep : scratch;
    reader->before = *reader->arena;
}

/* A list of targets that is a little too long is left to the reader, which goes on to find the
 * other errors. */
static bool guard_lists(const JsonTrail *trail, Place place, Diagnostics *diagnostics) {
    if (trail->count > 2 * LIMIT_TARGETS && trail->parent &&
        name_equals(trail->parent->key, span_of("world"))) {
        report(diagnostics, place, "this list is far past the limit of %d targets", LIMIT_TARGETS);
        return false;
    }
    if (trail->count > LIMIT_CASES && name_equals(trail->key, span_of(case_keys[CASE_KEY_CASES]))) {
        report(diagnostics, place, TOO_MANY_CASES);
        return false;
    }
    return true;
}

/* The file itself is a layer above the outermost object, which is its one child. */
void case_json_open(CaseReader *reader) {
    if (json_file_open(&reader->json, reader->source, guard_lists, &reader->own,
                       reader->diagnostics)) {
        reader->layer = ARENA_NEW(&reader->own, CaseLayer, 1);
        reader->layer->child_memory = tool_arena();
    }
}

static void leave_layer(CaseReader *reader) {
    CaseLayer *layer = reader->layer;
    reader->layer = layer->parent;
    arena_release(&layer->child_memory);
}

void case_json_close(CaseReader *reader) {
    while (reader->layer) {
        leave_layer(reader);
    }
}

bool case_object_is_plausible(const Json *json) {
    int unknown = 0;
    JSON_EACH(member, json) {
        unknown +=
            !member->key || (name_index(case_keys, CASE_KEY_COUNT, span_of(member->key)) < 0 &&
                             !name_is(member->key, "note"));
    }
    const bool is_typical = json_member(json, "cases") || json_member(json, "expect");
    return json->kind == JSON_OBJECT && unknown <= (is_typical ? 1 : 0);
}

static bool is_case_file(const Json *json, Diagnostics *diagnostics) {
    const Json *actions = json_member(json, "actions");
    if (json->kind == JSON_ARRAY) {
        report(diagnostics, json_place(json),
               "a case file is one object: put a list of cases under \"cases\"");
    } else if (actions) {
        report(diagnostics, json_key_place(actions),
               "this is a model, not a case file; among cases, a model is named model.json or "
               "NAME.model.json");
    }
    return json->kind != JSON_ARRAY && !actions;
}

/* Reads a case, or steps into an object that holds cases. */
static void read_child(CaseReader *reader, const Json *json, const char *default_name) {
    CaseLayer *layer = read_layer(reader, reader->layer, json);
    if (!layer) {
        return;
    }
    const Json *children = layer->members[CASE_KEY_CASES];
    if (!children) {
        read_case(reader, layer, default_name);
    } else if (json_expect(children, JSON_ARRAY, reader->diagnostics)) {
        layer->next_child = children->offset + 1;
        reader->layer = layer;
    }
}

bool case_json_advance(CaseReader *reader) {
    CaseLayer *parent = reader->layer;
    if (!parent) {
        return false;
    }
    size_t *offset = &parent->next_child;
    if (*offset == NO_OFFSET || (*offset = json_file_seek(&reader->json, *offset)) == NO_OFFSET) {
        leave_layer(reader);
        return true;
    }
    case_reader_begin(reader, &parent->child_memory);
    const Json *json = json_file_read(&reader->json, offset, case_keys[CASE_KEY_CASES],
                                      reader->arena, reader->diagnostics);
    if (json && parent->parent) {
        read_child(reader, json, NULL);
    } else if (json && is_case_file(json, reader->diagnostics)) {
        *offset = NO_OFFSET;
        read_child(reader, json,
                   path_without_extension(reader->arena, path_last_part(reader->source->name)));
    } else {
        return false;
    }
    return true;
}

bool case_from_overrides(Case *subject, const npcwhy_model *model, const Overrides *overrides,
                         Arena *arena, Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    CaseReader reader = {.overrides = *overrides, .arena = arena, .diagnostics = diagnostics};
    const Case blank = case_blank(model, arena);
    *subject = read_settings(&reader, &(CaseLayer){0}, &blank);
    return diagnostics->count == errors;
}
