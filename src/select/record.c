/* Lowers one decision: turns the model's rules of selection into values of a graph, and notes in a
 * Record which value holds each step. In order:
 *
 *     position.c    what is current, done and still running, from the state
 *     memory.c      the cells' new values
 *     attempts.c    what has failed or run out of steps, and so starts again
 *     group.c       each group's pick, from the leaves up
 *     outcome.c     what is chosen, from the root down, and each machine's change
 *     next.c        the state that follows */
#include "select/lowering.h"

#include <float.h>

/* ---- The slots that a decision reads ---- */

static Value input_slot(Graph *graph, const Input *input) {
    return graph_slot(graph, input->minimum, input->maximum, input->whole);
}

static bool unroll(UnrolledList *list, Graph *graph, const Input *input, int row_count) {
    const int field_count = input->field_names.count;
    list->row_count = row_count;
    list->fields = ARENA_NEW(graph->arena, Value, (size_t)row_count * (size_t)field_count);
    Value *next = list->fields;
    for (int row = 0; next && row < row_count; row++) {
        for (int field = 0; field < field_count; field++) {
            *next++ = input_slot(graph, &input->fields[field]);
        }
    }
    return list->fields != NULL;
}

static bool bind_inputs(Bindings *bindings, Graph *graph, const Model *model,
                        const int *row_counts) {
    const int count = model->input_names.count;
    for (int index = 0; index < count; index++) {
        const Input *input = &model->inputs[index];
        bindings->inputs[index] = row_counts && input->type == TYPE_LIST
                                      ? graph_slot(graph, 0, row_counts[index], true)
                                      : input_slot(graph, input);
    }
    bindings->lists = row_counts ? ARENA_NEW(graph->arena, UnrolledList, count) : NULL;
    for (int index = 0; bindings->lists && index < count; index++) {
        const Input *input = &model->inputs[index];
        if (input->type == TYPE_LIST &&
            !unroll(&bindings->lists[index], graph, input, row_counts[index])) {
            return false;
        }
    }
    return !graph->arena->failed;
}

/* A field that the proposal lacks holds 0, or -1 for a word, whatever the field's own range. */
static void bind_proposal(Bindings *bindings, Graph *graph, const Model *model) {
    bindings->event = graph_slot(graph, -1, model->event_names.count - 1, true);
    bindings->proposal = graph_slot(graph, PROPOSAL_INVALID, model->intent_names.count - 1, true);
    for (int index = 0; index < model->intent_field_names.count; index++) {
        const Input *field = &model->intent_fields[index];
        const double absent = field->type == TYPE_WORD ? -1 : 0;
        bindings->intent_fields[index] = graph_slot(graph, fmin(absent, field->minimum),
                                                    fmax(absent, field->maximum), field->whole);
    }
}

bool bindings_create(Bindings *bindings, Graph *graph, const Model *model,
                     const StateLayout *layout, const int *row_counts) {
    Arena *arena = graph->arena;
    *bindings = (Bindings){0};
    bindings->inputs = ARENA_NEW(arena, Value, model->input_names.count);
    bindings->params = ARENA_NEW(arena, Value, model->param_names.count);
    bindings->state = ARENA_NEW(arena, Value, layout->count);
    bindings->intent_fields = ARENA_NEW(arena, Value, model->intent_field_names.count);
    if (arena->failed || !bind_inputs(bindings, graph, model, row_counts)) {
        return false;
    }
    for (int index = 0; index < model->param_names.count; index++) {
        const Input *type = model->params[index].type;
        bindings->params[index] =
            type ? input_slot(graph, type) : graph_slot(graph, -DBL_MAX, DBL_MAX, false);
    }
    for (int index = 0; index < layout->count; index++) {
        const StateVariable *variable = &layout->variables[index];
        bindings->state[index] = graph_slot(graph, variable->low, variable->high, variable->whole);
    }
    bind_proposal(bindings, graph, model);
    return !arena->failed;
}

/* ---- The decision ---- */

static bool start(Lowering *lowering) {
    Arena *arena = lowering->graph->arena;
    const Model *model = lowering->model;
    Record *record = lowering->record;
    record->nodes = lowering->nodes = ARENA_NEW(arena, NodeRecord, model->node_count);
    record->transitions = ARENA_NEW(arena, TransitionRecord, model->transition_count);
    record->machines = ARENA_NEW(arena, MachineRecord, model->machine_count);
    record->cells = ARENA_NEW(arena, Value, model->cell_names.count);
    record->next = ARENA_NEW(arena, Value, lowering->layout->count);
    record->remembers = ARENA_NEW(arena, Value, lowering->layout->target_count);
    lowering->spare_rows = ARENA_NEW(arena, TransitionRecord, model->transition_count);
    lowering->on_list = ARENA_NEW(arena, const Value *, model->input_names.count);
    lowering->probe_rows = ARENA_NEW(arena, Value, 2 * model->input_names.count);
    lowering->cell_seen = ARENA_NEW(arena, bool, model->cell_names.count);
    return scopes_start(&lowering->scopes, &record->world, lowering);
}

static void lower_definitions(Lowering *lowering, const Definition *definitions, int count) {
    for (int index = 0; index < count; index++) {
        if (!definitions[index].expression->reads_target &&
            !definitions[index].expression->reads_each) {
            lower_expression(lowering, NULL, definitions[index].expression);
        }
    }
}

static void lower_curve_formulas(Lowering *lowering) {
    for (int index = 0; index < lowering->model->curve_names.count; index++) {
        const Curve *curve = &lowering->model->curves[index];
        for (int formula = 0; formula < curve->formula_count; formula++) {
            lower_expression(lowering, NULL, curve->formulas[formula]);
        }
    }
}

static bool lower(Record *record, Graph *graph, int least_ranked) {
    const Model *model = record->model;
    Lowering lowering = {graph,
                         model,
                         record->layout,
                         record,
                         .is_structured = least_ranked > 0,
                         .least_ranked = least_ranked};
    if (!start(&lowering)) {
        return false;
    }
    lower_curve_formulas(&lowering);
    lower_position(&lowering);
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        lower_cell(&lowering, cell);
    }
    lower_attempts(&lowering);
    lower_definitions(&lowering, model->values, model->value_names.count);
    restore_values(&lowering);
    lowering.nodes[ROOT].scope = &record->world;
    lower_running(&lowering, ROOT);
    lower_group(&lowering, ROOT);
    if (graph->arena->failed) {
        return false;
    }
    lower_outcome(&lowering);
    lower_next(&lowering);
    lower_definitions(&lowering, model->assumptions, model->assumption_names.count);
    lower_definitions(&lowering, model->invariants, model->invariant_names.count);
    return !graph->arena->failed;
}

bool record_lower(Record *record, Graph *graph, const Model *model, const StateLayout *layout,
                  const Bindings *bindings) {
    *record = (Record){.model = model, .layout = layout, .bindings = *bindings};
    return lower(record, graph, 0);
}

bool record_lower_structured(Record *record, Graph *graph, const Model *model,
                             const StateLayout *layout, const Bindings *bindings,
                             int least_ranked) {
    *record = (Record){.model = model, .layout = layout, .bindings = *bindings};
    return lower(record, graph, least_ranked);
}

Value *record_results(const Record *record, int machine, Arena *arena) {
    const MachineLayout *layout = &record->layout->machines[machine];
    const MachineRecord *outcome = &record->machines[machine];
    const Value first[RESULT_NEXT] = {outcome->action, outcome->target,     outcome->reason,
                                      outcome->change, outcome->kept_depth, record->intent_accepted,
                                      outcome->packed};
    Value *results = ARENA_NEW(arena, Value, result_count(layout));
    if (!results) {
        return NULL;
    }
    memcpy(results, first, sizeof first);
    for (int index = 0; index < layout->variable_count; index++) {
        const int position = layout->variables[index];
        const StateVariable *variable = &record->layout->variables[position];
        results[RESULT_NEXT + index] = variable->kind == STATE_RESTING
                                           ? record->remembers[variable->target]
                                           : record->next[position];
    }
    return results;
}
