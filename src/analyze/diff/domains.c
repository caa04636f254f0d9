/* Compares the two models' domains: the values and profiles that each accepts. compare.c covers
 * only those that both accept, so "same" needs two more things:
 *   - The new model refuses nothing that the old one accepts.
 *   - What only the new one accepts leads to no outcome that the old one never has. */
#include "analyze/diff/diff.h"

#include "search/list_bound.h"
#include "search/search.h"

static const char refused[] = "refused";

/* An input, a field of one, or a param, that both models have. */
typedef struct {
    const char *name;
    const Input *types[2];
    int inputs[2]; /* or the params */
    int fields[2]; /* or -1 */
    bool is_param;
} SharedInput;

typedef struct {
    const DiffOptions *options;
    Diff *diff;
    Arena *arena; /* for all but the changes */
    SharedInput *inputs;
    int input_count;
    Budget budget;
    ParamSets old_variants;
    Space **old_spaces; /* for each of those, once it is needed */
} DomainCheck;

static bool is_held(const DiffOptions *options, const SharedInput *input) {
    const VariableKind kind = input->is_param ? VARIABLE_PARAM : VARIABLE_INPUT;
    bool held = false;
    for (int index = 0; index < options->fixed_count; index++) {
        const Variable *variable = &options->fixed[index];
        held |= variable->kind == kind && variable->index == input->inputs[OLD];
    }
    return held;
}

static void find_shared_inputs(DomainCheck *check) {
    const Model *const *models = check->diff->models;
    for (int input = 0; input < models[OLD]->input_names.count; input++) {
        const Input *before = &models[OLD]->inputs[input];
        const int match = names_match(&models[OLD]->input_names, input, &models[NEW]->input_names);
        if (match < 0) {
            continue;
        }
        const Input *after = &models[NEW]->inputs[match];
        *TOOL_PUSH(check->arena, check->inputs, check->input_count) =
            (SharedInput){before->name, {before, after}, {input, match}, .fields = {-1, -1}};
        for (int field = 0; field < before->field_names.count; field++) {
            const char *name = before->fields[field].name;
            const int column = names_match(&before->field_names, field, &after->field_names);
            if (column >= 0) {
                *TOOL_PUSH(check->arena, check->inputs, check->input_count) =
                    (SharedInput){arena_format(check->arena, "%s.%s", before->name, name),
                                  {&before->fields[field], &after->fields[column]},
                                  {input, match},
                                  .fields = {field, column}};
            }
        }
    }
}

/* A param with no range takes every number, as an input that clamps does. Its stand-in has the
 * other model's range, so that the values which are tried lie near that. */
static const Input *param_type(const Param *param, const Param *other, Arena *arena) {
    if (param->type) {
        return param->type;
    }
    Input *type = ARENA_NEW(arena, Input, 1);
    *type = (Input){param->name,
                    .type = TYPE_NUMBER,
                    .minimum = other->type->minimum,
                    .maximum = other->type->maximum,
                    .step = 1,
                    .clamps = true};
    return type;
}

static void find_shared_params(DomainCheck *check) {
    const Model *const *models = check->diff->models;
    for (int param = 0; param < models[OLD]->param_names.count; param++) {
        const Param *before = &models[OLD]->params[param];
        const int match = names_match(&models[OLD]->param_names, param, &models[NEW]->param_names);
        const Param *after = match < 0 ? NULL : &models[NEW]->params[match];
        if (after && (before->type || after->type)) {
            *TOOL_PUSH(check->arena, check->inputs, check->input_count) = (SharedInput){
                before->name,
                {param_type(before, after, check->arena), param_type(after, before, check->arena)},
                {param, match},
                {-1, -1},
                .is_param = true};
        }
    }
}

static const char *value_text(const Input *type, double value, Arena *arena) {
    if (type->type == TYPE_LIST) {
        return "[]";
    }
    Buffer text = tool_buffer();
    input_append_value(type, value, &text);
    return buffer_finish(&text, arena);
}

static const char *setting_text(const SharedInput *input, int side, double value, Arena *arena) {
    return arena_format(arena, "%s = %s", input->name,
                        value_text(input->types[side], value, arena));
}

/* `example` is a case of the model that takes the value, which is the one on `side`. */
static void add_change(Diff *diff, int side, const Case *example, const char *value) {
    npcwhy_world *world = npcwhy_world_create(example->model);
    npcwhy_decision *decisions =
        ARENA_NEW(diff->arena, npcwhy_decision, example->model->model.machine_count);
    case_apply(example, world);
    npcwhy_decide(world, example->state, decisions, NULL);
    const char *outcome = diff_decided_name(world, diff->arena);
    npcwhy_world_free(world);
    const DiffChange change = {side == OLD ? outcome : refused, side == OLD ? refused : outcome,
                               .value = value, .taken_by = side, .examples = {*example, *example}};
    for (int index = 0; index < diff->change_count; index++) {
        const DiffChange *known = &diff->changes[index];
        if (known->value && strcmp(known->value, value) == 0 && strcmp(known->to, change.to) == 0) {
            return;
        }
    }
    *TOOL_PUSH(diff->arena, diff->changes, diff->change_count) = change;
}

static bool is_refused(const Input *before, const Input *after, double value, Arena *arena) {
    if (before->type == TYPE_LIST || after->type == TYPE_LIST) {
        return before->type != after->type;
    }
    double read = 0;
    return !isnan(input_admit(before, value)) &&
           !input_parse_text(after, span_of(value_text(before, value, arena)), &read);
}

/* A value that only the old type accepts, or NaN. It is enough to try each word, the ends of the
 * range, a fraction, and a value beyond each end, which only clamping accepts. */
static double find_refused(const Input *before, const Input *after, Arena *arena) {
    for (int word = 0; word < before->words.count; word++) {
        if (is_refused(before, after, word, arena)) {
            return word;
        }
    }
    const double width = before->maximum - before->minimum;
    const double candidates[] = {before->minimum, before->maximum,
                                 before->minimum + fmin(0.5, width / 2),
                                 fmax(before->maximum, after->maximum) + before->step,
                                 fmin(before->minimum, after->minimum) - before->step};
    for (int index = 0; before->type != TYPE_WORD && index < COUNT_OF(candidates); index++) {
        if (is_refused(before, after, candidates[index], arena)) {
            return candidates[index];
        }
    }
    return NAN;
}

static Case case_with_value(const Case *base, const SharedInput *input, double value,
                            Arena *arena) {
    Case example = case_copy(base, arena);
    if (input->fields[OLD] < 0) {
        (input->is_param ? example.params : example.inputs)[input->inputs[OLD]] = value;
        return example;
    }
    const Input *list = &base->model->model.inputs[input->inputs[OLD]];
    const CaseList *rows = case_resize_list(&example, input->inputs[OLD], 1, arena);
    rows->ids[0] = "a";
    for (int field = 0; field < list->field_names.count; field++) {
        const Input *type = &list->fields[field];
        rows->fields[field] = type->has_default ? type->default_value : type->minimum;
    }
    rows->fields[input->fields[OLD]] = value;
    return example;
}

static void add_refusals(DomainCheck *check) {
    Diff *diff = check->diff;
    const Case *base = check->options->bases[OLD];
    for (int index = 0; index < check->input_count; index++) {
        const SharedInput *input = &check->inputs[index];
        const double value = find_refused(input->types[OLD], input->types[NEW], check->arena);
        if (!isnan(value) && !is_held(check->options, input)) {
            const Case example = case_with_value(base, input, value, diff->arena);
            add_change(diff, OLD, &example, setting_text(input, OLD, value, diff->arena));
        }
    }
    const Names *profiles = &diff->models[OLD]->profile_names;
    for (int profile = 0; base->profile < 0 && profile < profiles->count; profile++) {
        if (names_find(&diff->models[NEW]->profile_names, span_of(profiles->names[profile])) < 0) {
            Case example = case_copy(base, diff->arena);
            case_set_profile(&example, profile);
            add_change(diff, OLD, &example,
                       arena_format(diff->arena, "the profile %s", profiles->names[profile]));
        }
    }
}

/* Holds where the old model would refuse this value of the new model's input. */
static Value is_new_value(Graph *graph, const SharedInput *input, Value value) {
    const Input *before = input->types[OLD], *after = input->types[NEW];
    const bool is_unbounded = input->is_param && after->clamps;
    Value is_new = VALUE_FALSE;
    for (int word = 0; before->type == TYPE_WORD && word < after->words.count; word++) {
        if (names_find(&before->words, span_of(after->words.names[word])) < 0) {
            is_new = graph_or(graph, is_new, graph_is(graph, value, word));
        }
    }
    if (before->type != TYPE_NUMBER || after->type != TYPE_NUMBER) {
        return is_new;
    }
    if (!before->clamps && (is_unbounded || after->minimum < before->minimum)) {
        is_new = graph_less(graph, value, graph_constant(graph, before->minimum));
    }
    if (!before->clamps && (is_unbounded || after->maximum > before->maximum)) {
        const Value above = graph_less(graph, graph_constant(graph, before->maximum), value);
        is_new = graph_or(graph, is_new, above);
    }
    if (before->whole && !after->whole) {
        const Value whole = graph_equal(graph, value, graph_unary(graph, OPERATION_FLOOR, value));
        is_new = graph_or(graph, is_new, graph_not(graph, whole));
    }
    return is_new;
}

/* Whether the new model takes values of a param that the old one refuses. A bool that becomes a
 * number has its old values refused, which is change enough. */
static bool is_widened(const DomainCheck *check, const SharedInput *input) {
    const Input *before = input->types[OLD], *after = input->types[NEW];
    return input->is_param && !is_held(check->options, input) && !before->clamps &&
           before->type == TYPE_NUMBER && after->type == TYPE_NUMBER &&
           (after->clamps || after->minimum < before->minimum || after->maximum > before->maximum ||
            (before->whole && !after->whole));
}

/* Whether a trace is worked out from this slot. */
static bool feeds_trace(const Space *space, Value slot) {
    const Model *model = space->record->model;
    Slicer slicer;
    slicer_start(&slicer, space->graph, space->arena);
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        if (model->cells[cell].kind == CELL_TRACE) {
            slicer_need(&slicer, space->record->cells[cell]);
        }
    }
    return slicer.needed[slot];
}

/* One row more than a choice needs, for the target with the new value. */
static int rows_of(const Model *model) {
    return list_bound_for_choice(target_needs(model)) + 1;
}

/* The new model's, in which each widened param takes all its values. A space settles for its base's
 * params whether long lists matter, and whether a trace can run away; so here both are taken to. */
static Space *new_space(const DomainCheck *check, const Case *base) {
    bool has_widened = false;
    for (int index = 0; index < check->input_count; index++) {
        has_widened |= is_widened(check, &check->inputs[index]);
    }
    Space *space =
        space_create_general(base, 1, rows_of(&base->model->model) + has_widened, check->arena);
    for (const SharedInput *input = check->inputs; input < check->inputs + check->input_count;
         input++) {
        if (is_widened(check, input)) {
            const int param = space_find(space, DIMENSION_PARAM, input->inputs[NEW], 0, 0);
            space_free(space, param);
            space->reads_lengths = true;
            const bool is_read = feeds_trace(space, space->dimensions[param].slot);
            for (int index = 0; is_read && index < space->dimension_count; index++) {
                space->dimensions[index].runs_away |=
                    space_is_trace(space, &space->dimensions[index]);
            }
        }
    }
    return space;
}

/* An input, a param, or a field in one row, with the truth that the old model would refuse its
 * value. */
typedef struct {
    const SharedInput *input;
    Value value, is_new;
} NewValue;

/* The worlds that only the new model accepts, under one profile. */
typedef struct {
    Space *space;
    const char *new_profile; /* NULL unless only the new model has it */
    NewValue *values;
    int value_count;
    Value is_new; /* the profile is new, or some value is */
} NewDomain;

static void add_new_value(NewDomain *domain, const SharedInput *input, Value value, Value present) {
    Graph *graph = domain->space->graph;
    const Value is_new = graph_and(graph, present, is_new_value(graph, input, value));
    *TOOL_PUSH(domain->space->arena, domain->values, domain->value_count) =
        (NewValue){input, value, is_new};
    domain->is_new = graph_or(graph, domain->is_new, is_new);
}

static void find_new_values(const DomainCheck *check, NewDomain *domain) {
    Space *space = domain->space;
    const Bindings *bindings = &space->record->bindings;
    for (const SharedInput *input = check->inputs; input < check->inputs + check->input_count;
         input++) {
        const int index = input->inputs[NEW];
        if (input->is_param) {
            if (is_widened(check, input)) {
                add_new_value(domain, input, bindings->params[index], VALUE_TRUE);
            }
            continue;
        }
        if (is_held(check->options, input)) {
            space_fix_inputs(space, &(Variable){VARIABLE_INPUT, .index = index}, 1);
        } else if (input->fields[NEW] < 0) {
            add_new_value(domain, input, bindings->inputs[index], VALUE_TRUE);
        }
        const int width = space->record->model->inputs[index].field_names.count;
        for (int row = 0; input->fields[NEW] >= 0 && row < space->list_bound; row++) {
            const Value number = graph_constant(space->graph, row);
            add_new_value(domain, input,
                          bindings->lists[index].fields[row * width + input->fields[NEW]],
                          graph_less(space->graph, number, bindings->inputs[index]));
        }
    }
}

static const char *new_value_text(const NewDomain *domain, const double *frame, Arena *arena) {
    for (int index = 0; !domain->new_profile && index < domain->value_count; index++) {
        const NewValue *entry = &domain->values[index];
        if (frame[entry->is_new] != 0) {
            return setting_text(entry->input, NEW, frame[entry->value], arena);
        }
    }
    return arena_format(arena, "the profile %s", domain->new_profile);
}

/* That a machine starts an action or, with ROOT for the node, chooses nothing. */
typedef struct {
    int machine, node;
    bool after_failure; /* it counts even if an action has just failed */
} Outcome;

static Value comes_about(Space *space, Outcome outcome) {
    Graph *graph = space->graph;
    const Record *record = space->record;
    const NodeRecord *node = &record->nodes[outcome.node];
    const Value happens = outcome.node == ROOT
                              ? graph_is(graph, record->machines[outcome.machine].action, -1)
                              : graph_unless(graph, node->chosen, node->current);
    const Value failed = space_has_status(space, record, NPCWHY_FAILED);
    return outcome.after_failure ? happens : graph_unless(graph, happens, failed);
}

static SearchResult find(DomainCheck *check, const Space *space, Value truth, bool rounded) {
    const SearchOptions options = {.use_z3 = true, .any_witness = !rounded};
    const SearchResult result =
        budget_search(&check->budget, space, truth, (Extent){.rows = rows_of(space->record->model)},
                      options, check->arena);
    if (result.verdict == SEARCH_UNDECIDED) {
        check->diff->obstacle = search_obstacle_text(&result, check->diff->arena);
    }
    return result;
}

static Space *old_space(DomainCheck *check, int variant) {
    if (!check->old_spaces[variant]) {
        Space *space = space_create_general(check->old_variants.items[variant].bases, 1,
                                            rows_of(check->diff->models[OLD]), check->arena);
        space_fix_inputs(space, check->options->fixed, check->options->fixed_count);
        check->old_spaces[variant] = space;
    }
    return check->old_spaces[variant];
}

/* Whether it is proved that the old model never comes to the new model's outcome. */
static bool is_new_outcome(DomainCheck *check, const Record *record, Outcome outcome) {
    const Record *old_record = &check->options->bases[OLD]->model->record;
    if (outcome.node == ROOT) {
        outcome.machine = space_match_machine(record, outcome.machine, old_record);
    } else {
        outcome.node = model_match_node(record->model, outcome.node, old_record->model);
    }
    if (outcome.machine < 0 || outcome.node < 0) {
        return outcome.node < 0;
    }
    for (int variant = 0; variant < check->old_variants.count; variant++) {
        Space *space = old_space(check, variant);
        if (find(check, space, comes_about(space, outcome), false).verdict != SEARCH_NONE) {
            return false;
        }
    }
    return true;
}

/* Adds a change if the old model never has this outcome, and a new value leads to it. It tries
 * first without the worlds where an action has just failed, and then with them. */
static void try_outcome(DomainCheck *check, const NewDomain *domain, Outcome outcome) {
    Space *space = domain->space;
    for (int turn = 0; turn < 2; turn++) {
        outcome.after_failure = turn > 0;
        if (!is_new_outcome(check, space->record, outcome)) {
            return;
        }
        const Value truth = graph_and(space->graph, domain->is_new, comes_about(space, outcome));
        const double *point = find(check, space, truth, true).point;
        if (point) {
            Arena *arena = check->diff->arena;
            const double *frame = space_evaluate(space, point, check->arena);
            const Case example = space_case_of_frame(space, space->record, frame, arena);
            add_change(check->diff, NEW, &example, new_value_text(domain, frame, arena));
            return;
        }
    }
}

static void add_new_outcomes(DomainCheck *check, const Case *base, const char *new_profile) {
    const Model *model = &base->model->model;
    NewDomain domain = {new_space(check, base), new_profile,
                        .is_new = new_profile ? VALUE_TRUE : VALUE_FALSE};
    find_new_values(check, &domain);
    for (int node = ROOT + 1; domain.is_new != VALUE_FALSE && node < model->node_count; node++) {
        if (node_is_action(&model->nodes[node])) {
            try_outcome(check, &domain, (Outcome){model->nodes[node].machine, .node = node});
        }
    }
    for (int machine = 0; domain.is_new != VALUE_FALSE && machine < model->machine_count;
         machine++) {
        try_outcome(check, &domain, (Outcome){machine, .node = ROOT});
    }
    space_release(domain.space);
}

static void add_under_new_profiles(DomainCheck *check) {
    const Case *base = check->options->bases[NEW];
    const Names *profiles = &base->model->model.profile_names;
    for (int profile = 0; base->profile < 0 && profile < profiles->count; profile++) {
        const char *name = profiles->names[profile];
        if (names_find(&check->diff->models[OLD]->profile_names, span_of(name)) < 0) {
            Case *with_profile = ARENA_NEW(check->arena, Case, 1);
            *with_profile = case_copy(base, check->arena);
            case_set_profile(with_profile, profile);
            add_new_outcomes(check, with_profile, name);
        }
    }
}

void diff_add_domain_changes(Diff *diff, const DiffOptions *options, const ParamSets *shared) {
    Arena scratch = tool_arena();
    DomainCheck check = {options, diff, &scratch, .budget = budget_make(options->use_z3),
                         .old_variants = param_sets_find(options->bases, 1, options->fixed,
                                                         options->fixed_count, &scratch)};
    check.old_spaces = ARENA_NEW(&scratch, Space *, check.old_variants.count);
    find_shared_inputs(&check);
    find_shared_params(&check);
    add_refusals(&check);
    for (int variant = 0; variant < shared->count; variant++) {
        add_new_outcomes(&check, &shared->items[variant].bases[NEW], NULL);
    }
    add_under_new_profiles(&check);
    for (int variant = 0; variant < check.old_variants.count; variant++) {
        if (check.old_spaces[variant]) {
            space_release(check.old_spaces[variant]);
        }
    }
    arena_release(&scratch);
    diff_give_verdict(diff);
}
