/* A case and JSON. First come the readers of the parts that a step of a timeline may change too;
 * case_reader.c reads the rest. Then comes the writer. It leaves out what has its default, as a
 * person would. */
#include "scenario/case_reader.h"

#include "base/json.h"
#include "base/limits.h"
#include "runtime/state_json.h"
#include "scenario/expect.h"
#include "scenario/json_tree.h"

/* A value that is refused still counts as given, so that it is not reported as missing too. */
static double read_value(const Input *input, const Json *json, Diagnostics *diagnostics) {
    double value = 0;
    return input_read_json(input, json, &value, diagnostics) ? value : input->minimum;
}

ListReader list_reader_make(Case *subject, int input, int count, Place place, Arena *arena,
                            Diagnostics *diagnostics) {
    const Input *type = &subject->model->model.inputs[input];
    if (count > LIMIT_TARGETS) {
        report(diagnostics, place, "%s has %d targets, more than the limit of %d", type->name,
               count, LIMIT_TARGETS);
        count = 0;
    }
    CaseList *list = case_resize_list(subject, input, count, arena);
    return (ListReader){type, list, {.exact = true}, arena, diagnostics};
}

static double *fields_of(const ListReader *reader, int row) {
    return &reader->list->fields[(ptrdiff_t)row * reader->type->field_names.count];
}

void list_begin_target(ListReader *reader, int row, const char *id, Place id_place) {
    for (int field = 0; field < reader->type->field_names.count; field++) {
        const Input *type = &reader->type->fields[field];
        fields_of(reader, row)[field] = type->has_default ? type->default_value : NAN;
    }
    reader->list->ids[row] = id ? id : "";
    if (!id) {
        return;
    }
    if (id[0] == '\0' || strlen(id) > NPCWHY_TARGET_ID_LIMIT) {
        report(reader->diagnostics, id_place, "a target's id must have from 1 to %d bytes",
               NPCWHY_TARGET_ID_LIMIT);
    } else if (names_find(&reader->ids, span_of(id)) >= 0) {
        report(reader->diagnostics, id_place, "two targets have the id \"%s\"", id);
    } else {
        names_add(&reader->ids, reader->arena, id);
    }
}

void list_end_target(const ListReader *reader, int row, Place place) {
    const Names *names = &reader->type->field_names;
    for (int field = 0; field < names->count; field++) {
        if (isnan(fields_of(reader, row)[field])) {
            report(reader->diagnostics, place, "target \"%s\" of %s is missing the field %s",
                   reader->list->ids[row], reader->type->name, names->names[field]);
        }
    }
}

void list_read_target(ListReader *reader, int row, const Json *target) {
    Diagnostics *diagnostics = reader->diagnostics;
    if (!json_expect(target, JSON_OBJECT, diagnostics)) {
        reader->list->ids[row] = "";
        return;
    }
    const Json *id = json_member(target, "id");
    if (!id) {
        report(diagnostics, json_place(target), "this target has no \"id\"");
    }
    list_begin_target(reader, row, json_read_label(id, reader->arena, diagnostics), json_place(id));
    const Names *names = &reader->type->field_names;
    json_refuse_name_twice(target, names, diagnostics);
    JSON_EACH(member, target) {
        const int field = names_find(names, span_of(member->key));
        if (field >= 0) {
            fields_of(reader, row)[field] =
                read_value(&reader->type->fields[field], member, diagnostics);
        } else if (!name_is(member->key, "id") && !name_is(member->key, "note")) {
            names_require(names, span_of(member->key), "field", json_key_place(member),
                          diagnostics);
        }
    }
    list_end_target(reader, row, json_place(target));
}

bool case_read_list(Case *subject, int input, const Json *targets, Arena *arena,
                    Diagnostics *diagnostics) {
    if (!targets) {
        return true;
    }
    const int errors = diagnostics->count;
    const int count = json_expect(targets, JSON_ARRAY, diagnostics) ? targets->count : 0;
    ListReader reader =
        list_reader_make(subject, input, count, json_place(targets), arena, diagnostics);
    for (int row = 0; row < reader.list->count; row++) {
        list_read_target(&reader, row, &targets->items[row]);
    }
    return diagnostics->count == errors;
}

/* `before` has the lists as they were, whose rows other cases may share. */
static void read_one_field(Case *subject, const CaseList *before, const Json *member, Arena *arena,
                           Diagnostics *diagnostics) {
    Variable variable;
    if (variable_find(subject, span_of(member->key), json_key_place(member), &variable,
                      diagnostics) &&
        variable.kind == VARIABLE_FIELD) {
        if (subject->lists[variable.index].fields == before[variable.index].fields) {
            case_own_list(subject, variable.index, arena);
        }
        *variable_value(subject, variable) = read_value(variable.type, member, diagnostics);
    }
}

static void read_change(Case *subject, const CaseList *before, const Json *member, Arena *arena,
                        Diagnostics *diagnostics) {
    const Model *model = &subject->model->model;
    const Span key = span_of(member->key);
    const int input = names_find(&model->input_names, key);
    if (input >= 0 && model->inputs[input].type == TYPE_LIST) {
        case_read_list(subject, input, member, arena, diagnostics);
    } else if (input >= 0) {
        subject->inputs[input] = read_value(&model->inputs[input], member, diagnostics);
    } else if (names_find(&model->param_names, key) >= 0) {
        report(diagnostics, json_key_place(member), "%s is a param: set it under \"params\"",
               member->key);
    } else if (names_find(&model->cell_names, key) >= 0) {
        report(diagnostics, json_key_place(member), "%s is a cell: set it under \"memory\"",
               member->key);
    } else if (strchr(member->key, '.')) {
        read_one_field(subject, before, member, arena, diagnostics);
    } else if (!name_is(member->key, "note")) {
        names_require(&model->input_names, key, "input", json_key_place(member), diagnostics);
    }
}

static bool names_a_field(const Json *changes) {
    JSON_EACH(member, changes) {
        if (strchr(member->key, '.')) {
            return true;
        }
    }
    return false;
}

bool case_read_world(Case *subject, const Json *changes, Arena *arena, Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    if (json_expect(changes, JSON_OBJECT, diagnostics)) {
        const CaseList *before = names_a_field(changes)
                                     ? ARENA_COPY(arena, CaseList, subject->lists,
                                                  subject->model->model.input_names.count)
                                     : subject->lists;
        variables_refuse_twice(&subject->model->model, changes, diagnostics);
        JSON_EACH(member, changes) {
            read_change(subject, before, member, arena, diagnostics);
        }
    }
    return diagnostics->count == errors;
}

bool case_read_params(Case *subject, const Json *changes, Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    if (json_expect(changes, JSON_OBJECT, diagnostics)) {
        json_refuse_name_twice(changes, &subject->model->model.param_names, diagnostics);
        JSON_EACH(member, changes) {
            const int param =
                names_require(&subject->model->model.param_names, span_of(member->key), "param",
                              json_key_place(member), diagnostics);
            if (param >= 0) {
                param_read_json(&subject->model->model.params[param], member,
                                &subject->params[param], diagnostics);
                subject->own_params[param] = true;
            }
        }
    }
    return diagnostics->count == errors;
}

bool case_read_event(Case *subject, const Json *event, Diagnostics *diagnostics) {
    if (!event || event->kind == JSON_NULL) {
        subject->event = event ? -1 : subject->event;
        return true;
    }
    subject->event =
        json_read_name(event, &subject->model->model.event_names, "event", diagnostics);
    return subject->event >= 0;
}

bool case_read_intent(Case *subject, const Json *intent, Arena *arena, Diagnostics *diagnostics) {
    if (!intent) {
        return true;
    }
    if (intent->kind == JSON_OBJECT) {
        subject->intent = json_tree_text(intent, arena);
    } else if (intent->kind == JSON_STRING || intent->kind == JSON_NULL) {
        subject->intent = intent->kind == JSON_STRING ? intent->text : NULL;
    } else {
        report(diagnostics, json_place(intent),
               "intent must be an object, or the raw reply as text, not %s",
               json_kind_name(intent->kind));
        return false;
    }
    return true;
}

static const Json empty_object = {.kind = JSON_OBJECT};
static const Json empty_list = {.kind = JSON_ARRAY};

static void append_unless_empty(Json *object, const char *key, Json member, Arena *arena) {
    if (member.count > 0) {
        json_append(object, key, member, arena);
    }
}

static void append_unless_null(Json *object, const char *key, const char *text, Arena *arena) {
    if (text) {
        json_append(object, key, json_of_text(text), arena);
    }
}

static Json value_json(const Input *type, double value) {
    if (type->type == TYPE_WORD) {
        const bool is_word = value >= 0 && value < type->words.count;
        return json_of_text(is_word ? type->words.names[(int)value] : NULL);
    }
    return type->type == TYPE_BOOL ? json_of_bool(value != 0) : json_of_number(value);
}

/* Whether a reader that knows the input as `type` takes this value where a case gives none. */
static bool is_default(const Input *type, const Json *value) {
    if (!type->has_default) {
        return false;
    }
    if (type->type == TYPE_LIST) {
        return value->kind == JSON_ARRAY && value->count == 0;
    }
    const Json usual = value_json(type, type->default_value);
    if (usual.kind != value->kind) {
        return false;
    }
    return usual.kind == JSON_STRING ? name_is(usual.text, value->text)
                                     : usual.number == value->number;
}

/* The same input or field among `others`, or else itself. */
static const Input *counterpart(const Input *own, const Names *names, const Input *others) {
    const int match = names_find(names, span_of(own->name));
    return match < 0 ? own : &others[match];
}

/* Here and below, `other` is NULL to write every value. Otherwise a value is left out if it is the
 * default both there and in the case's own model. */
static void append_input(Json *object, const Input *type, const Input *other, Json value,
                         Arena *arena) {
    if (!other || !is_default(type, &value) || !is_default(other, &value)) {
        json_append(object, type->name, value, arena);
    }
}

static Json list_json(const Input *type, const Input *other, const CaseList *list, Arena *arena) {
    Json targets = empty_list;
    const double *value = list->fields;
    for (int row = 0; row < list->count; row++) {
        Json *target = json_append(&targets, NULL, empty_object, arena);
        json_append(target, "id", json_of_text(list->ids[row]), arena);
        for (int index = 0; index < type->field_names.count; index++) {
            const Input *field = &type->fields[index];
            append_input(target, field,
                         other ? counterpart(field, &other->field_names, other->fields) : NULL,
                         value_json(field, *value++), arena);
        }
    }
    return targets;
}

static Json world_json(const Case *subject, const Model *other, Arena *arena) {
    const Model *model = &subject->model->model;
    Json world = empty_object;
    for (int input = 0; input < model->input_names.count; input++) {
        const Input *type = &model->inputs[input];
        const Input *match = other ? counterpart(type, &other->input_names, other->inputs) : NULL;
        const Json value = type->type == TYPE_LIST
                               ? list_json(type, match, &subject->lists[input], arena)
                               : value_json(type, subject->inputs[input]);
        append_input(&world, type, match, value, arena);
    }
    return world;
}

/* Only those that the profile does not give. */
static Json params_json(const Case *subject, Arena *arena) {
    const Model *model = &subject->model->model;
    Case plain = {.model = subject->model,
                  .params = ARENA_NEW(arena, double, model->param_names.count),
                  .own_params = ARENA_NEW(arena, bool, model->param_names.count)};
    case_set_profile(&plain, subject->profile);
    Json params = empty_object;
    for (int param = 0; param < model->param_names.count; param++) {
        const Param *declared = &model->params[param];
        const double value = subject->params[param];
        if (value != plain.params[param]) {
            json_append(&params, declared->name,
                        declared->type ? value_json(declared->type, value) : json_of_number(value),
                        arena);
        }
    }
    return params;
}

static bool goes_without_saying(const Json *member) {
    switch (member->kind) {
    case JSON_NULL:
        return true;
    case JSON_NUMBER:
        return member->number == 0;
    default:
        return name_is(member->key, activity_keys[ACTIVITY_KEY_STATUS]) &&
               name_is(member->text, status_names[NPCWHY_RUNNING]);
    }
}

/* Without what has its default, and as a bare name where that says it all. */
static Json shorten_current(const Json *current, Arena *arena) {
    Json brief = {.kind = current->kind};
    JSON_EACH(item, current) {
        if (current->kind == JSON_ARRAY) {
            json_append(&brief, NULL, shorten_current(item, arena), arena);
        } else if (!goes_without_saying(item)) {
            json_append(&brief, item->key, *item, arena);
        }
    }
    return brief.kind == JSON_OBJECT && brief.count == 1 ? brief.items[0] : brief;
}

static void append_state(Json *json, const npcwhy_state *state, Arena *arena) {
    const Json whole = state_to_json(state, arena);
    JSON_EACH(member, &whole) {
        if (name_is(member->key, "current")) {
            json_append(json, member->key, shorten_current(member, arena), arena);
        } else {
            append_unless_empty(json, member->key, *member, arena);
        }
    }
}

static Json case_json(const Case *subject, const char *model_path, const Model *other,
                      Arena *arena) {
    const Model *model = &subject->model->model;
    Json json = empty_object;
    append_unless_null(&json, "name", subject->name, arena);
    append_unless_null(&json, "model", model_path, arena);
    json_append(&json, "world", world_json(subject, other, arena), arena);
    if (subject->profile >= 0) {
        json_append(&json, "profile", json_of_text(model->profiles[subject->profile].name), arena);
    }
    append_unless_empty(&json, "params", params_json(subject, arena), arena);
    append_state(&json, subject->state, arena);
    if (subject->event >= 0) {
        json_append(&json, "event", json_of_text(model->event_names.names[subject->event]), arena);
    }
    append_unless_null(&json, "intent", subject->intent, arena);
    if (subject->expect) {
        json_append(&json, "expect", expect_to_json(subject->expect, model, arena), arena);
    }
    return json;
}

Json case_to_json(const Case *subject, const char *model_path, Arena *arena) {
    return case_json(subject, model_path, NULL, arena);
}

Json case_to_brief_json(const Case *subject, const char *model_path, const Model *other,
                        Arena *arena) {
    return case_json(subject, model_path, other ? other : &subject->model->model, arena);
}

void case_write_json(const Case *subject, const char *model_path, JsonWriter *writer,
                     const char *key) {
    Arena arena = tool_arena();
    const Json json = case_to_json(subject, model_path, &arena);
    json_write_tree(&json, writer, key);
    arena_release(&arena);
}
