#include "analyze/trial.h"

#include "base/limits.h"
#include "search/space.h"

#include <assert.h>
#include <stdlib.h>

enum {
    TARGET_COST = 30,       /* in operations, of scoring one action on one target */
    TERM_COST = 10,         /* and of an aggregate's term for one element */
    MOST_TERMS = 100000000, /* that are counted, so that a cost cannot overflow */
};

static int64_t count_target_options(const Case *subject) {
    const Model *model = &subject->model->model;
    int64_t count = 0;
    for (const Node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        count += node->targets >= 0 ? subject->lists[node->targets].count : 0;
    }
    return count;
}

/* The terms of aggregates that a schedule works out, which a space would have to unroll. One that
 * reads the target lies in the loop over targets, so the lengths of the two lists multiply. */
static double count_terms(const Case *subject, const Schedule *schedule) {
    double count = 0;
    for (int index = 0; index < schedule->stage_count; index++) {
        const int number = schedule->stages[index];
        const Stage *stage = &subject->model->record.stages[number];
        const bool is_fold = stage->kind >= STAGE_ANY;
        const int passes =
            is_fold || stage->kind == STAGE_RIVAL_TARGETS ? subject->lists[stage->list].count : 1;
        count += passes * (is_fold + count_terms(subject, &schedule->loops[number]));
    }
    return count;
}

double case_count_terms(const Case *subject) {
    return count_terms(subject, &subject->model->decide) +
           count_terms(subject, &subject->model->follow);
}

static int compare_ids(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

int trial_space_row(const Trial *trial, int list, const char *id) {
    const char **ids = trial->space->sides[0].ids[list];
    const size_t count = (size_t)trial->subject.lists[list].count;
    const char **found = count > 0 ? bsearch(&id, ids, count, sizeof *ids, compare_ids) : NULL;
    return found ? (int)(found - ids) : -1;
}

static void add_space(Trial *trial) {
    const int input_count = trial_model(trial)->input_names.count;
    trial->space = space_create(&trial->subject, SPACE_CASE_ROWS, trial->arena);
    trial->well_formed = trial->space->valid;
    trial->space->valid = VALUE_TRUE;
    trial->case_rows = ARENA_NEW(trial->arena, int *, input_count);
    for (int input = 0; input < input_count; input++) {
        const CaseList *list = &trial->subject.lists[input];
        trial->case_rows[input] = ARENA_NEW(trial->arena, int, list->count);
        for (int row = 0; row < list->count; row++) {
            const int space_row = trial_space_row(trial, input, list->ids[row]);
            assert(space_row >= 0);
            trial->case_rows[input][space_row] = row;
        }
    }
}

Trial *trial_create(const Case *subject, Arena *arena) {
    const npcwhy_model *model = subject->model;
    const int64_t options = count_target_options(subject);
    const double terms = fmin(case_count_terms(subject), MOST_TERMS);
    Trial *trial = ARENA_NEW(arena, Trial, 1);
    *trial = (Trial){.subject = case_copy(subject, arena),
                     .world = npcwhy_world_create(model),
                     .decisions = ARENA_NEW(arena, npcwhy_decision, model->model.machine_count),
                     .decision_cost =
                         model->graph.count + TARGET_COST * options + TERM_COST * (int64_t)terms,
                     .key = tool_buffer(),
                     .arena = arena,
                     .scratch = tool_arena()};
    case_apply(&trial->subject, trial->world);
    if (options <= TRIAL_OPTION_LIMIT && terms <= TRIAL_TERM_LIMIT) {
        add_space(trial);
    }
    return trial;
}

void trial_release(Trial *trial) {
    if (trial->space) {
        space_release(trial->space);
    }
    npcwhy_world_free(trial->world);
    buffer_release(&trial->key);
    arena_release(&trial->scratch);
}

void trial_signal(Trial *trial, int event, const char *intent) {
    if (intent != trial->subject.intent) {
        npcwhy_set_intent(trial->world, intent, intent ? strlen(intent) : 0);
    }
    npcwhy_set_event(trial->world, event);
    trial->subject.event = event;
    trial->subject.intent = intent;
}

void trial_decide(Trial *trial) {
    world_run(trial->world, trial->subject.state, &trial->subject.model->explain);
    for (int machine = 0; machine < trial_model(trial)->machine_count; machine++) {
        trial->decisions[machine] = world_decision(trial->world, machine);
    }
    trial->spent += trial->decision_cost;
}

/* ---- Selections ---- */

static const Selection *make_selection(Trial *trial) {
    const Model *model = trial_model(trial);
    Selection *selection = ARENA_NEW(trial->arena, Selection, 1);
    *selection = (Selection){trial->selection_count, NULL,
                             ARENA_NEW(trial->arena, Choice, model->machine_count),
                             ARENA_NEW(trial->arena, const char *, model->machine_count), true};
    for (int machine = 0; machine < model->machine_count; machine++) {
        const npcwhy_decision decision = trial->decisions[machine];
        const Choice choice = {decision.action, world_target_id(trial->world, decision)};
        selection->choices[machine] = choice;
        selection->is_nothing &= choice.node < 0;
        selection->names[machine] = choice_name(model, choice, trial->arena);
        BUFFER_JOIN(&trial->key, machine > 0 ? " + " : "", selection->names[machine]);
    }
    selection->name = buffer_take(&trial->key, trial->arena);
    return selection;
}

const Selection *trial_selection(Trial *trial) {
    trial->key.length = 0;
    for (int machine = 0; machine < trial_model(trial)->machine_count; machine++) {
        const npcwhy_decision decision = trial->decisions[machine];
        BUFFER_JOIN(&trial->key, number_shortest(decision.action).text, ":",
                    number_shortest(decision.target).text, ",");
    }
    int number = names_find(&trial->selection_keys, span_of(buffer_string(&trial->key)));
    if (number < 0) {
        number =
            names_add(&trial->selection_keys, trial->arena, buffer_take(&trial->key, trial->arena));
        const Selection *selection = make_selection(trial);
        *TOOL_PUSH(trial->arena, trial->selections, trial->selection_count) = selection;
    }
    return trial->selections[number];
}

/* ---- The case as a point of the space ---- */

const Record *trial_record(const Trial *trial) {
    return trial->space ? trial->space->record : &trial->subject.model->record;
}

const Graph *trial_graph(const Trial *trial) {
    return trial->space ? trial->space->graph : &trial->subject.model->graph;
}

double *trial_evaluate(Trial *trial, Arena *arena) {
    if (trial->space) {
        trial->spent += trial->space->graph->count;
        return space_evaluate(trial->space, trial_point(trial, arena), arena);
    }
    trial_decide(trial);
    return ARENA_COPY(arena, double, trial->world->frame, trial_graph(trial)->count);
}

Variable trial_variable(const Trial *trial, const Dimension *dimension) {
    assert(dimension->kind == DIMENSION_INPUT || dimension->kind == DIMENSION_FIELD);
    const int index = dimension->index;
    return dimension->kind == DIMENSION_INPUT
               ? (Variable){VARIABLE_INPUT, index, .type = dimension->type}
               : (Variable){VARIABLE_FIELD, index, trial->case_rows[index][dimension->row],
                            dimension->field, dimension->type};
}

/* The space's row for one of the state's targets, or -1. */
static int row_of_target(const Trial *trial, int target) {
    const npcwhy_state *state = trial->subject.state;
    const int list = state_target_list(state, target);
    return list < 0 ? -1 : trial_space_row(trial, list, state->targets[target].text);
}

static double coordinate(const Trial *trial, const Dimension *dimension) {
    const StateVariable *variables = trial->subject.model->layout.variables;
    if (dimension->kind == DIMENSION_FIELD) {
        return *variable_value(&trial->subject, trial_variable(trial, dimension));
    }
    if (dimension->kind == DIMENSION_STATE &&
        state_variable_is_target(&variables[dimension->index])) {
        return row_of_target(trial, variables[dimension->index].target);
    }
    return case_coordinate(dimension, &trial->subject, trial->world->frame);
}

double *trial_point(const Trial *trial, Arena *arena) {
    assert(trial->space);
    double *point = ARENA_NEW(arena, double, trial->space->dimension_count);
    for (int index = 0; index < trial->space->dimension_count; index++) {
        point[index] = coordinate(trial, &trial->space->dimensions[index]);
    }
    return point;
}

int trial_dimension(const Trial *trial, Variable variable) {
    assert(trial->space);
    const Bindings *bindings = &trial->space->record->bindings;
    const int index = variable.index;
    if (variable.kind != VARIABLE_FIELD) {
        const Value *slots = variable.kind == VARIABLE_INPUT ? bindings->inputs : bindings->params;
        return space_dimension_of(trial->space, slots[index]);
    }
    const int row = trial_space_row(trial, index, trial->subject.lists[index].ids[variable.row]);
    const int width = trial_model(trial)->inputs[index].field_names.count;
    return space_dimension_of(trial->space,
                              bindings->lists[index].fields[row * width + variable.field]);
}

/* ---- Memory cells ---- */

void settle_latches(npcwhy_state *state) {
    const Model *model = &state->model->model;
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        if (model->cells[cell].kind == CELL_LATCH) {
            state->values[layout_cell(&state->model->layout, cell) + 1] = LIMIT_SECONDS;
        }
    }
}

static bool names_cell(const Expression *expression, int cell) {
    bool found = expression && expression->kind == EXPRESSION_CELL && expression->reference == cell;
    for (int index = 0; expression && !found && index < expression->operand_count; index++) {
        found = names_cell(expression->operands[index], cell);
    }
    return found;
}

bool cell_reads_itself(const Model *model, int cell) {
    return names_cell(model->cells[cell].when, cell) || names_cell(model->cells[cell].set, cell);
}
