#include "scenario/case.h"

#include <assert.h>

CaseKind case_kind(const Case *subject) {
    if (subject->steps) {
        return CASE_TIMELINE;
    }
    if (subject->simulate) {
        return CASE_SIMULATION;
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
        .own_params = ARENA_NEW(arena, bool, model->model.param_names.count),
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
    copy.own_params = ARENA_COPY(arena, bool, subject->own_params, model->param_names.count);
    for (int input = 0; input < model->input_names.count; input++) {
        if (copy.lists[input].count > 0) {
            case_own_list(&copy, input, arena);
        }
    }
    copy.state = state_create_in(subject->model, arena);
    npcwhy_state_copy(copy.state, subject->state);
    return copy;
}

Case case_keep(const Case *snapshot, Arena *arena) {
    Case kept = case_copy(snapshot, arena);
    kept.name = kept.name ? arena_text(arena, kept.name) : NULL;
    kept.place = (Place){0};
    kept.expect = NULL;
    kept.sweep = kept.steps = kept.simulate = NULL;
    kept.intent = kept.intent ? arena_text(arena, kept.intent) : NULL;
    for (int input = 0; input < kept.model->model.input_names.count; input++) {
        for (int row = 0; row < kept.lists[input].count; row++) {
            kept.lists[input].ids[row] = arena_text(arena, kept.lists[input].ids[row]);
        }
    }
    return kept;
}

void case_own_list(Case *subject, int input, Arena *arena) {
    CaseList *list = &subject->lists[input];
    list->ids = ARENA_COPY(arena, const char *, list->ids, list->count);
    list->fields =
        ARENA_COPY(arena, double, list->fields, list_value_count(subject, input, list->count));
}

CaseList *case_resize_list(Case *subject, int input, int count, Arena *arena) {
    assert(subject->model->model.inputs[input].type == TYPE_LIST);
    subject->inputs[input] = count;
    subject->lists[input] =
        (CaseList){count, ARENA_NEW(arena, const char *, count),
                   ARENA_NEW(arena, double, list_value_count(subject, input, count))};
    return &subject->lists[input];
}

void case_set_profile(Case *subject, int profile) {
    const Model *model = &subject->model->model;
    assert(profile >= -1 && profile < model->profile_names.count);
    subject->profile = profile;
    for (int param = 0; param < model->param_names.count; param++) {
        subject->params[param] = model->params[param].value;
        subject->own_params[param] = false;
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

/* Splits `ID.FIELD` before the shortest field that the list has, or else at the last dot. */
static bool split_field(const Input *list, Span rest, FieldPath *path) {
    bool has_dot = false;
    path->field = -1;
    for (size_t dot = rest.length; dot-- > 0 && path->field < 0;) {
        if (rest.start[dot] == '.') {
            const Span name = {rest.start + dot + 1, rest.length - dot - 1};
            const int field = names_find(&list->field_names, name);
            if (field >= 0 || !has_dot) {
                *path = (FieldPath){path->list, {rest.start, dot}, name, field};
            }
            has_dot = true;
        }
    }
    return has_dot;
}

static bool try_list(const Model *model, int list, const char *list_name, Span name,
                     FieldPath *path) {
    const size_t dot = strlen(list_name);
    FieldPath tried = {.list = list};
    if (model->inputs[list].type == TYPE_LIST && dot < name.length && name.start[dot] == '.' &&
        name_equals((Span){name.start, dot}, span_of(list_name)) &&
        split_field(&model->inputs[list], (Span){name.start + dot + 1, name.length - dot - 1},
                    &tried)) {
        *path = tried;
        return true;
    }
    return false;
}

bool field_path_find(const Model *model, Span name, FieldPath *path) {
    const FormerNames *former = model->input_names.former;
    bool found = false;
    for (int list = 0; list < model->input_names.count && !(found && path->field >= 0); list++) {
        found |= model->inputs[list].type == TYPE_LIST &&
                 try_list(model, list, model->input_names.names[list], name, path);
    }
    for (int index = 0; former && index < former->names.count && !(found && path->field >= 0);
         index++) {
        found |= try_list(model, former->numbers[index], former->names.names[index], name, path);
    }
    return found;
}

int case_require_row(const CaseList *list, Span id, Place place, Diagnostics *diagnostics) {
    for (int row = 0; row < list->count; row++) {
        if (span_equals(span_of(list->ids[row]), id)) {
            return row;
        }
    }
    report_unknown(diagnostics, place, "target", id, list->ids, list->count);
    return -1;
}

/* For `distance` or `target.distance`, where `enemies.orc.distance` is needed. */
static bool report_bare_field(const Case *subject, Span name, Place place,
                              Diagnostics *diagnostics) {
    const Model *model = &subject->model->model;
    size_t start = name.length;
    while (start > 0 && name.start[start - 1] != '.') {
        start--;
    }
    for (int input = 0; input < model->input_names.count; input++) {
        const Input *list = &model->inputs[input];
        const CaseList *targets = &subject->lists[input];
        const int field =
            names_find(&list->field_names, (Span){name.start + start, name.length - start});
        if (field >= 0) {
            report(diagnostics, place, "\"%.*s\" needs its list and target, as in %s.%s.%s",
                   SPAN_ARGUMENTS(name), list->name, targets->count > 0 ? targets->ids[0] : "ID",
                   list->fields[field].name);
            return true;
        }
    }
    return false;
}

static void report_unknown_variable(const Case *subject, Span name, Place place,
                                    Diagnostics *diagnostics) {
    const Model *model = &subject->model->model;
    const bool is_cell = names_find(&model->cell_names, name) >= 0;
    if (is_cell || names_find(&model->value_names, name) >= 0) {
        report(diagnostics, place, "%.*s is a %s, not an input or a param: change what it reads",
               SPAN_ARGUMENTS(name), is_cell ? "memory cell" : "value");
        return;
    }
    if (report_bare_field(subject, name, place, diagnostics)) {
        return;
    }
    const int inputs = model->input_names.count;
    const int count = inputs + model->param_names.count;
    const char **names = ARENA_NEW(diagnostics->arena, const char *, count);
    for (int index = 0; index < count; index++) {
        names[index] =
            index < inputs ? model->inputs[index].name : model->params[index - inputs].name;
    }
    report_unknown(diagnostics, place, "input or param", name, names, count);
}

bool variable_find(const Case *subject, Span name, Place place, Variable *variable,
                   Diagnostics *diagnostics) {
    const Model *model = &subject->model->model;
    name = span_trim(name);
    const int param = names_find(&model->param_names, name);
    if (param >= 0) {
        *variable = variable_of_param(model, param);
        return true;
    }
    FieldPath path = {.list = -1};
    const int named = names_find(&model->input_names, name);
    const bool is_field = named < 0 && field_path_find(model, name, &path);
    const int input = is_field ? path.list : named;
    if (input < 0) {
        report_unknown_variable(subject, name, place, diagnostics);
        return false;
    }
    const Input *type = &model->inputs[input];
    if (!is_field) {
        if (type->type == TYPE_LIST) {
            report(diagnostics, place, "%s is a list: name one field of a target, as %s.ID.FIELD",
                   type->name, type->name);
        }
        *variable = (Variable){.kind = VARIABLE_INPUT, .index = input, .type = type};
        return type->type != TYPE_LIST;
    }
    const int row = case_require_row(&subject->lists[input], path.id, place, diagnostics);
    const int field =
        names_require(&type->field_names, path.field_name, "field", place, diagnostics);
    if (row < 0 || field < 0) {
        return false;
    }
    *variable = (Variable){VARIABLE_FIELD, input, row, field, &type->fields[field]};
    return true;
}

const char *variable_name(const Case *subject, Variable variable, Arena *arena) {
    const Model *model = &subject->model->model;
    if (variable.kind == VARIABLE_FIELD) {
        return arena_format(arena, "%s.%s.%s", model->inputs[variable.index].name,
                            subject->lists[variable.index].ids[variable.row], variable.type->name);
    }
    return variable.type ? variable.type->name : model->params[variable.index].name;
}

static const char *variable_meaning(const void *context, const char *key, Arena *scratch) {
    const Model *model = context;
    const int input = names_find(&model->input_names, span_of(key));
    FieldPath path;
    if (input >= 0) {
        return model->inputs[input].name;
    }
    if (!field_path_find(model, span_of(key), &path) || path.field < 0) {
        return NULL;
    }
    const Input *list = &model->inputs[path.list];
    return arena_format(scratch, "%s.%.*s.%s", list->name, SPAN_ARGUMENTS(path.id),
                        list->fields[path.field].name);
}

const char *world_key_name(const Model *model, const char *key, Arena *arena) {
    const char *name = model->has_former_names ? variable_meaning(model, key, arena) : NULL;
    return name && !name_is(name, key) ? name : key;
}

void variables_refuse_twice(const Model *model, const Json *object, Diagnostics *diagnostics) {
    if (model->has_former_names) {
        json_refuse_synonyms(object, variable_meaning, model, diagnostics);
    }
}

void variable_set(Case *subject, Variable variable, double value, npcwhy_world *world) {
    *variable_value(subject, variable) = value;
    if (variable.kind == VARIABLE_INPUT) {
        npcwhy_set_input(world, variable.index, value);
    } else if (variable.kind == VARIABLE_PARAM) {
        npcwhy_set_param(world, variable.index, value);
    } else {
        const CaseList *list = &subject->lists[variable.index];
        npcwhy_set_targets(world, variable.index, list->count, list->ids, list->fields);
    }
}

bool variable_read_text(const Case *subject, Variable variable, Span text, Place place,
                        double *value, Diagnostics *diagnostics) {
    if (variable.type) {
        return input_read_text(variable.type, text, place, value, diagnostics);
    }
    if (number_parse(span_trim(text), value)) {
        return true;
    }
    report(diagnostics, place, "%s must be a number, not \"%.*s\"",
           subject->model->model.params[variable.index].name, SPAN_ARGUMENTS(text));
    return false;
}

static bool names_variable(const Model *model, Span name) {
    FieldPath path;
    return names_find(&model->input_names, name) >= 0 ||
           names_find(&model->param_names, name) >= 0 ||
           (field_path_find(model, span_trim(name), &path) && path.field >= 0);
}

/* The longest name that the model has; or else, for the message, all before the first "=". */
Span assignment_name(const Model *model, const char *assignment) {
    for (size_t length = strlen(assignment); length-- > 0;) {
        if (assignment[length] == '=' && names_variable(model, (Span){assignment, length})) {
            return (Span){assignment, length};
        }
    }
    return (Span){assignment, strcspn(assignment, "=")};
}

bool case_assign(Case *subject, const char *assignment, Diagnostics *diagnostics) {
    static const Source option = {.name = "--set"};
    const Place place = {&option, NO_OFFSET};
    const Span name = assignment_name(&subject->model->model, assignment);
    const char *equals = assignment + name.length;
    if (*equals != '=') {
        report(diagnostics, place, "expected NAME=VALUE, not \"%s\"", assignment);
        return false;
    }
    Variable variable;
    if (!variable_find(subject, name, place, &variable, diagnostics)) {
        return false;
    }
    double value = 0;
    const bool valid =
        variable_read_text(subject, variable, span_of(equals + 1), place, &value, diagnostics);
    *variable_value(subject, variable) = value;
    if (variable.kind == VARIABLE_PARAM) {
        subject->own_params[variable.index] = true;
    }
    return valid;
}

bool means_nothing(const Model *model, Span name) {
    static const char *const words[] = {"nothing", "none", "null", "-", ""};
    return name_index(words, COUNT_OF(words), name) >= 0 && model_count_nodes(model, name) == 0;
}

/* `part` is what model_split_option made of the text. An unknown name is quoted without its target.
 */
static void report_option(const Model *model, Span part, Place place, Diagnostics *diagnostics) {
    const char *colon = memchr(part.start, ':', part.length);
    if (colon && colon + 1 < part.start + part.length && model_count_nodes(model, part) == 0) {
        part.length = (size_t)(colon - part.start);
    }
    model_report_node(model, (NodeQuery){.name = part}, place, diagnostics);
}

bool choice_read(const Model *model, Span name, Place place, Choice *choice, Arena *arena,
                 Diagnostics *diagnostics) {
    Span id;
    *choice = (Choice){model_find_option(model, name, &id), NULL};
    if (choice->node >= 0 ? !id.start : means_nothing(model, name)) {
        return true;
    }
    if (choice->node < 0) {
        report_option(model, model_split_option(model, name, &id), place, diagnostics);
        return false;
    }
    if (model->nodes[choice->node].targets < 0) {
        report(diagnostics, place, "%s has no targets", model->nodes[choice->node].name);
        return false;
    }
    choice->target = arena_copy_text(arena, id.start, id.length);
    return true;
}

bool choice_matches(const Model *model, Choice choice, int action, const char *target) {
    if (choice.node < 0 || action < 0) {
        return choice.node == action;
    }
    return model_contains(model, choice.node, action) &&
           (!choice.target || (target && strcmp(choice.target, target) == 0));
}

const char *choice_name(const Model *model, Choice choice, Arena *arena) {
    const char *name = choice.node < 0 ? "nothing" : model->nodes[choice.node].name;
    return choice.target ? arena_format(arena, "%s:%s", name, choice.target) : name;
}

typedef struct {
    const Model *model;
    bool needs_targets;
    int *nodes;
    int count;
    Arena *arena;
} Gatherer;

static void gather_node(void *context, int node) {
    Gatherer *gatherer = context;
    if (!gatherer->needs_targets || gatherer->model->nodes[node].targets >= 0) {
        *TOOL_PUSH(gatherer->arena, gatherer->nodes, gatherer->count) = node;
    }
}

bool pattern_read(const Model *model, Span name, Place place, Pattern *pattern, Arena *arena,
                  Diagnostics *diagnostics) {
    *pattern = (Pattern){.choice.node = model_find_unrepeated(model, name)};
    if (pattern->choice.node >= 0) {
        return true;
    }
    Span id;
    const Span part = span_trim(model_split_option(model, name, &id));
    if (model_count_nodes(model, part) < 2) {
        const bool known = choice_read(model, name, place, &pattern->choice, arena, diagnostics);
        *pattern = pattern_of(model, pattern->choice, arena);
        return known;
    }
    Gatherer found = {model, id.start != NULL, .arena = arena};
    model_visit_nodes(model, (NodeQuery){.name = part}, gather_node, &found);
    if (found.count == 0) {
        report(diagnostics, place, "%.*s has no targets", SPAN_ARGUMENTS(part));
        return false;
    }
    *pattern =
        (Pattern){{found.nodes[0], id.start ? arena_copy_text(arena, id.start, id.length) : NULL},
                  arena_copy_text(arena, part.start, part.length),
                  found.nodes,
                  found.count};
    return true;
}

/* The path of a child of the root is its bare name, unless it has a slash before it. */
Pattern pattern_of(const Model *model, Choice choice, Arena *arena) {
    const Node *node = choice.node < 0 ? NULL : &model->nodes[choice.node];
    const bool is_shared =
        node && node->parent == ROOT && model_count_nodes(model, span_of(node->does)) > 1;
    return (Pattern){choice, .name = is_shared ? arena_format(arena, "/%s", node->does) : NULL};
}

bool pattern_matches(const Model *model, const Pattern *pattern, int action, const char *target) {
    for (int index = 0; index < pattern_size(pattern); index++) {
        if (choice_matches(model, pattern_choice(pattern, index), action, target)) {
            return true;
        }
    }
    return false;
}

bool pattern_has_node(const Pattern *pattern, int node) {
    for (int index = 0; index < pattern_size(pattern); index++) {
        if (pattern_choice(pattern, index).node == node) {
            return true;
        }
    }
    return false;
}

const char *pattern_name(const Model *model, const Pattern *pattern, Arena *arena) {
    const char *target = pattern->choice.target;
    if (!pattern->name) {
        return choice_name(model, pattern->choice, arena);
    }
    return target ? arena_format(arena, "%s:%s", pattern->name, target) : pattern->name;
}

Choice state_choice(const npcwhy_state *state, int machine) {
    const char *target = state->targets[machine].text;
    return (Choice){npcwhy_state_action(state, machine), target[0] ? target : NULL};
}

Choice world_choice(const npcwhy_world *world, int machine) {
    const npcwhy_decision decision = world_decision(world, machine);
    return (Choice){decision.action, world_target_id(world, decision)};
}
