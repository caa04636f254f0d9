#include "scenario/case.h"

CaseKind case_kind(const Case *subject) {
    if (subject->steps || subject->simulate) {
        return subject->steps ? CASE_TIMELINE : CASE_SIMULATION;
    }
    return subject->sweep ? CASE_SWEEP : CASE_SNAPSHOT;
}

Case case_blank(const npcwhy_model *model, Arena *arena) {
    const int input_count = model->model.input_names.count;
    Case subject = {
        .model = model,
        .inputs = ARENA_NEW(arena, double, input_count),
        .lists = ARENA_NEW(arena, CaseList, input_count),
        .params = ARENA_NEW(arena, double, model->model.param_names.count),
        .event = -1,
        .state = state_create_in(model, arena),
    };
    for (int index = 0; index < input_count; index++) {
        const Input *input = &model->model.inputs[index];
        const double value = input->has_default ? input->default_value : input->minimum;
        subject.inputs[index] = input->type == TYPE_LIST ? 0 : value;
    }
    case_set_profile(&subject, -1);
    return subject;
}

static int list_value_count(const Case *subject, int input, int rows) {
    return rows * subject->model->model.inputs[input].field_names.count;
}

Case case_copy(const Case *subject, Arena *arena) {
    const Model *model = &subject->model->model;
    Case copy = *subject;
    copy.inputs = ARENA_COPY(arena, double, subject->inputs, model->input_names.count);
    copy.lists = ARENA_COPY(arena, CaseList, subject->lists, model->input_names.count);
    copy.params = ARENA_COPY(arena, double, subject->params, model->param_names.count);
    for (int input = 0; input < model->input_names.count; input++) {
        if (copy.lists[input].count > 0) {
            case_own_list(&copy, input, arena);
        }
    }
    copy.state = state_create_in(subject->model, arena);
    npcwhy_state_copy(copy.state, subject->state);
    return copy;
}

void case_own_list(Case *subject, int input, Arena *arena) {
    CaseList *list = &subject->lists[input];
    list->ids = ARENA_COPY(arena, const char *, list->ids, list->count);
    list->fields =
        ARENA_COPY(arena, double, list->fields, list_value_count(subject, input, list->count));
}

CaseList *case_resize_list(Case *subject, int input, int count, Arena *arena) {
    subject->inputs[input] = count;
    subject->lists[input] =
        (CaseList){count, ARENA_NEW(arena, const char *, count),
                   ARENA_NEW(arena, double, list_value_count(subject, input, count))};
    return &subject->lists[input];
}

void case_set_profile(Case *subject, int profile) {
    const Model *model = &subject->model->model;
    subject->profile = profile;
    for (int param = 0; param < model->param_names.count; param++) {
        subject->params[param] = model->params[param].value;
    }
    for (int index = 0; profile >= 0 && index < model->profiles[profile].setting_count; index++) {
        const Setting setting = model->profiles[profile].settings[index];
        subject->params[setting.param] = setting.value;
    }
}

void case_apply(const Case *subject, npcwhy_world *world) {
    const Model *model = &subject->model->model;
    npcwhy_set_inputs(world, subject->inputs);
    for (int input = 0; input < model->input_names.count; input++) {
        const CaseList *list = &subject->lists[input];
        if (model->inputs[input].type == TYPE_LIST) {
            npcwhy_set_targets(world, input, list->count, list->ids, list->fields);
        }
    }
    for (int param = 0; param < model->param_names.count; param++) {
        npcwhy_set_param(world, param, subject->params[param]);
    }
    npcwhy_set_event(world, subject->event);
    npcwhy_set_intent(world, subject->intent, subject->intent ? strlen(subject->intent) : 0);
}
