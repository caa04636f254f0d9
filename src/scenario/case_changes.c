/* The parts of a case that a step of a timeline may change too. */
#include "base/json_read.h"
#include "base/limits.h"
#include "scenario/json_tree.h"
#include "scenario/variable.h"

static const char *read_id(const Json *target, Names *seen, Arena *arena,
                           Diagnostics *diagnostics) {
    const Json *json = json_member(target, "id");
    if (!json) {
        report(diagnostics, json_place(target), "this target has no \"id\"");
        return "";
    }
    const char *id = json_read_label(json, arena, diagnostics);
    if (!id) {
        return "";
    }
    if (id[0] == '\0' || strlen(id) > NPCWHY_TARGET_ID_LIMIT) {
        report(diagnostics, json_place(json), "a target's id must have from 1 to %d bytes",
               NPCWHY_TARGET_ID_LIMIT);
    } else if (names_find(seen, span_of(id)) >= 0) {
        report(diagnostics, json_place(json), "two targets have the id \"%s\"", id);
    } else {
        names_add(seen, arena, id);
    }
    return id;
}

/* A value that is refused still counts as given, so that it is not reported as missing too. */
static double read_value(const Input *input, const Json *json, Diagnostics *diagnostics) {
    double value = 0;
    return input_read_json(input, json, &value, diagnostics) ? value : input->minimum;
}

static void read_fields(const Input *list, const Json *target, const char *id, double *fields,
                        Diagnostics *diagnostics) {
    const Names *names = &list->field_names;
    for (int field = 0; field < names->count; field++) {
        fields[field] = list->fields[field].has_default ? list->fields[field].default_value : NAN;
    }
    JSON_EACH(member, target) {
        const int field = names_find(names, span_of(member->key));
        if (field >= 0) {
            fields[field] = read_value(&list->fields[field], member, diagnostics);
        } else if (!name_is(member->key, "id") && !name_is(member->key, "note")) {
            names_require(names, span_of(member->key), "field", json_key_place(member),
                          diagnostics);
        }
    }
    for (int field = 0; field < names->count; field++) {
        if (isnan(fields[field])) {
            report(diagnostics, json_place(target), "target \"%s\" of %s is missing the field %s",
                   id, list->name, names->names[field]);
        }
    }
}

static void read_list(Case *subject, int input, const Json *json, Arena *arena,
                      Diagnostics *diagnostics) {
    const Input *type = &subject->model->model.inputs[input];
    int count = json_expect(json, JSON_ARRAY, diagnostics) ? json->count : 0;
    if (count > LIMIT_TARGETS) {
        report(diagnostics, json_place(json), "%s has %d targets, more than the limit of %d",
               type->name, count, LIMIT_TARGETS);
        count = 0;
    }
    CaseList *list = case_resize_list(subject, input, count, arena);
    Names seen = {.exact = true};
    for (int row = 0; row < count; row++) {
        const Json *target = &json->items[row];
        list->ids[row] = "";
        if (json_expect(target, JSON_OBJECT, diagnostics)) {
            list->ids[row] = read_id(target, &seen, arena, diagnostics);
            read_fields(type, target, list->ids[row],
                        &list->fields[(ptrdiff_t)row * type->field_names.count], diagnostics);
        }
    }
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
        read_list(subject, input, member, arena, diagnostics);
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
        JSON_EACH(member, changes) {
            read_change(subject, before, member, arena, diagnostics);
        }
    }
    return diagnostics->count == errors;
}

bool case_read_params(Case *subject, const Json *changes, Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    if (json_expect(changes, JSON_OBJECT, diagnostics)) {
        JSON_EACH(member, changes) {
            const int param =
                names_require(&subject->model->model.param_names, span_of(member->key), "param",
                              json_key_place(member), diagnostics);
            if (param >= 0) {
                json_read_number(member, &subject->params[param], diagnostics);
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
