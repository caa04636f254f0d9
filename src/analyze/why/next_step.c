/* Asks the solver for one step of a route: other inputs, a wait, an event, a proposal or the end of
 * an action, after which a decision meets the goal or reaches a state that is new. The wait is one
 * more dimension of the space, and the decision is lowered again over the timers as it leaves them.
 * Each visited state adds a constraint that its features are no longer new. The answer is only a
 * suggestion, which the caller plays for real. */
#include "analyze/why/query.h"

#include "base/limits.h"
#include "search/search.h"

#include <assert.h>

/* ---- Features ---- */

static void add_feature(StateFeatures *features, Value value, double cap, Arena *arena) {
    *TOOL_PUSH(arena, features->items, features->count) = (StateFeature){value, cap, false};
}

/* Adds every comparison that has the trace as an operand. */
static void add_thresholds(StateFeatures *features, Value trace, const Graph *graph, Arena *arena) {
    for (Value value = trace; value < graph->count && !graph_is_constant(graph, trace); value++) {
        const GraphNode *node = &graph->nodes[value];
        if (node->truth && !node->probed && operation_arity(node->operation) == 2 &&
            (node->operands[0] == trace || node->operands[1] == trace)) {
            add_feature(features, value, 1, arena);
        }
    }
}

StateFeatures features_list(const Record *record, const Graph *graph, Arena *arena) {
    const Model *model = record->model;
    StateFeatures features = {0};
    for (int machine = 0; machine < model->machine_count; machine++) {
        *TOOL_PUSH(arena, features.items, features.count) =
            (StateFeature){record->machines[machine].action, model->node_count, true};
    }
    for (int node = 0; node < model->node_count; node++) {
        const NodeLayout *positions = &record->layout->nodes[node];
        if (positions->stack_rank >= 0) {
            add_feature(&features, record->next[positions->stack_rank], 1, arena);
        }
        if (positions->retries >= 0) {
            add_feature(&features, record->next[positions->retries], LIMIT_TIMES, arena);
        }
        if (positions->repeats >= 0) {
            add_feature(&features, record->next[positions->repeats], LIMIT_TIMES, arena);
        }
    }
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        if (model->cells[cell].kind == CELL_LATCH) {
            add_feature(&features, record->cells[cell], 1, arena);
            /* The timer is -1 unless a dwell is under way. */
            add_feature(&features, record->next[layout_cell(record->layout, cell) + 1], 0, arena);
        } else {
            add_feature(&features, record_value(record, NULL, model->cells[cell].when), 1, arena);
            add_thresholds(&features, record->cells[cell], graph, arena);
        }
    }
    return features;
}

/* Adds whether each trace that reads itself goes up, and whether it goes down. */
static void add_trends(StateFeatures *features, const Record *record, Graph *graph, Arena *arena) {
    for (int cell = 0; cell < record->model->cell_names.count; cell++) {
        if (record->model->cells[cell].kind == CELL_TRACE &&
            cell_reads_itself(record->model, cell)) {
            const Value before = record->bindings.state[layout_cell(record->layout, cell)];
            add_feature(features, graph_less(graph, before, record->cells[cell]), 1, arena);
            add_feature(features, graph_less(graph, record->cells[cell], before), 1, arena);
        }
    }
}

/* The truth that a feature has some other number than this. */
static Value feature_differs(StateFeature feature, double number, Graph *graph) {
    const Value capped = graph_minimum(graph, feature.value, graph_constant(graph, feature.cap));
    return graph_not(graph, graph_is(graph, capped, (int)number));
}

/* ---- Finding a step ---- */

enum { BUDGET_PER_VALUE = 200 }; /* the solver's operations, for each value of the graph */

struct StepFinder {
    WhyQuery *query;
    Space *space;
    int wait;             /* the dimension for the seconds that pass first */
    const Record *record; /* the decision after that wait */
    Value goal, allowed;
    StateFeatures features;
    Value *unseen;            /* for each feature: it has a number that no noted decision gave it */
    Value unseen_combination; /* the features differ from those of every noted decision */
    double **noted;           /* for each noted decision, the number of each feature */
    int noted_count;
};

/* What npcwhy_state_advance does to one number of the state. */
static Value lower_advance(Graph *graph, StateKind kind, Value number, Value wait) {
    if (kind == STATE_COOLDOWN) {
        return graph_maximum(graph, graph_subtract(graph, number, wait), VALUE_ZERO);
    }
    if (kind != STATE_ELAPSED && kind != STATE_CELL_TIMER) {
        return number;
    }
    const Value later =
        graph_minimum(graph, graph_add(graph, number, wait), graph_constant(graph, LIMIT_SECONDS));
    return graph_select(graph, graph_less(graph, number, VALUE_ZERO), number, later);
}

/* A group with targets goes through its steps anew for each. So where a step is wanted for one
 * target, the action for that target is a feature, which other targets do not use up. */
static void add_wanted_target(StepFinder *finder) {
    const WhyQuery *query = finder->query;
    const Choice *wanted = query->why->wanted;
    const Record *record = finder->record;
    if (!wanted || !wanted->target) {
        return;
    }
    const int owner = record->model->nodes[wanted->node].target_owner;
    const int machine = record->model->nodes[owner].machine;
    if (!node_is_action(&record->model->nodes[owner])) {
        const Value has_it =
            query_lower_choice(query, record, (Choice){owner, wanted->target}, machine);
        const Value action = graph_select(finder->space->graph, has_it,
                                          record->machines[machine].action, VALUE_NONE);
        add_feature(&finder->features, action, record->model->node_count, query->arena);
    }
}

StepFinder *step_finder_create(WhyQuery *query) {
    Arena *arena = query->arena;
    Space *space = query->trial->space;
    assert(space);
    StepFinder *finder = ARENA_NEW(arena, StepFinder, 1);
    *finder =
        (StepFinder){query, space, space_add_dimension(space, 0, LIMIT_SECONDS, PLACES_SECONDS),
                     .unseen_combination = VALUE_TRUE};
    const StateLayout *layout = space->record->layout;
    Bindings bindings = space_copy_bindings(space, space->record);
    for (int position = 0; position < layout->count; position++) {
        bindings.state[position] =
            lower_advance(space->graph, layout->variables[position].kind, bindings.state[position],
                          space->dimensions[finder->wait].slot);
    }
    finder->record = space_lower(space, space->record, &bindings);
    finder->features = features_list(finder->record, space->graph, arena);
    add_trends(&finder->features, finder->record, space->graph, arena);
    add_wanted_target(finder);
    finder->goal = query_lower_goal(query, finder->record);
    finder->allowed = VALUE_TRUE;
    if (query->assumes) {
        finder->allowed = graph_and(space->graph, query->trial->well_formed,
                                    space_assumed(space, finder->record));
    }
    finder->unseen = ARENA_NEW(arena, Value, finder->features.count);
    for (int index = 0; index < finder->features.count; index++) {
        finder->unseen[index] = VALUE_TRUE;
    }
    return finder;
}

static bool was_noted(const StepFinder *finder, int feature, double number) {
    for (int index = 0; index < finder->noted_count; index++) {
        if (finder->noted[index][feature] == number) {
            return true;
        }
    }
    return false;
}

void step_finder_note(StepFinder *finder) {
    Trial *trial = finder->query->trial;
    Graph *graph = finder->space->graph;
    arena_reset(&trial->scratch);
    const double *frame = trial_evaluate(trial, &trial->scratch);
    double *numbers = ARENA_NEW(trial->arena, double, finder->features.count);
    Value any_differs = VALUE_FALSE;
    for (int index = 0; index < finder->features.count; index++) {
        numbers[index] = feature_read(finder->features.items[index], frame);
        const Value differs = feature_differs(finder->features.items[index], numbers[index], graph);
        any_differs = graph_or(graph, any_differs, differs);
        if (!was_noted(finder, index, numbers[index])) {
            finder->unseen[index] = graph_and(graph, finder->unseen[index], differs);
        }
    }
    finder->unseen_combination = graph_and(graph, finder->unseen_combination, any_differs);
    *TOOL_PUSH(trial->arena, finder->noted, finder->noted_count) = numbers;
}

/* The truth that the outermost row of steps, state machine or plan above the wanted node is chosen.
 */
static Value lower_is_nearby(const StepFinder *finder) {
    const Model *model = finder->record->model;
    const Choice *wanted = finder->query->why->wanted;
    Value nearby = VALUE_FALSE;
    for (int node = wanted ? wanted->node : ROOT; node > ROOT;) {
        node = model->nodes[node].parent;
        const Choose choose = model->nodes[node].choose;
        if (node_has_steps(&model->nodes[node]) || choose == CHOOSE_STATES ||
            choose == CHOOSE_PLAN) {
            nearby = finder->record->nodes[node].chosen;
        }
    }
    return nearby;
}

static Value lower_aim(const StepFinder *finder, StepAim aim) {
    Graph *graph = finder->space->graph;
    if (aim == AIM_GOAL) {
        return finder->goal;
    }
    if (aim == AIM_NEW_COMBINATION) {
        return finder->unseen_combination;
    }
    Value new_action = VALUE_FALSE, new_memory = VALUE_FALSE;
    for (int index = 0; index < finder->features.count; index++) {
        Value *any = finder->features.items[index].is_action ? &new_action : &new_memory;
        *any = graph_or(graph, *any, finder->unseen[index]);
    }
    if (aim == AIM_NEW_ACTION) {
        return new_action;
    }
    return graph_or(graph, new_memory, graph_and(graph, new_action, lower_is_nearby(finder)));
}

static int status_dimension(const Space *space, int machine) {
    return space_find(space, DIMENSION_STATE, space->record->layout->machines[machine].status, 0,
                      0);
}

/* Lets the solver choose the event, the proposal, and how each running action ends. */
static void free_events(const StepFinder *finder, RouteMeans means) {
    Space *space = finder->space;
    const npcwhy_state *state = finder->query->trial->subject.state;
    const Model *model = finder->record->model;
    for (int index = 0; index < space->dimension_count; index++) {
        const DimensionKind kind = space->dimensions[index].kind;
        const bool is_proposal = kind == DIMENSION_PROPOSAL || kind == DIMENSION_INTENT_FIELD;
        if (kind == DIMENSION_EVENT || (is_proposal && model->intent_names.count > 0)) {
            space_free(space, index);
        }
    }
    for (int machine = 0; machine < model->machine_count; machine++) {
        Dimension *status = &space->dimensions[status_dimension(space, machine)];
        if (npcwhy_state_action(state, machine) >= 0 && status->low == NPCWHY_RUNNING) {
            status->high = means == MEANS_FAILURES ? NPCWHY_FAILED : NPCWHY_DONE;
        }
    }
}

/* The truth that the event is `usual`, or else is not one that stands for an ending. */
static Value lower_plain_event(const StepFinder *finder, int usual) {
    Graph *graph = finder->space->graph;
    const Names *events = &finder->record->model->event_names;
    Value plain = VALUE_TRUE;
    for (int event = 0; event < events->count; event++) {
        if (event != usual && event_is_ending(events->names[event])) {
            plain =
                graph_unless(graph, plain, graph_is(graph, finder->record->bindings.event, event));
        }
    }
    return plain;
}

static void read_step(const StepFinder *finder, const double *start, const double *point,
                      RouteStep *step) {
    WhyQuery *query = finder->query;
    const Space *space = finder->space;
    step->moves = query_moves_between(query, start, point, &step->move_count);
    step->wait = point[finder->wait];
    for (int machine = 0; machine < finder->record->model->machine_count; machine++) {
        const int status = status_dimension(space, machine);
        if (point[status] != start[status]) {
            *TOOL_PUSH(query->arena, step->endings, step->ending_count) =
                (Ending){npcwhy_state_action(query->trial->subject.state, machine),
                         (npcwhy_status)point[status]};
        }
    }
    bool proposes = false;
    for (int index = 0; index < space->dimension_count; index++) {
        const DimensionKind kind = space->dimensions[index].kind;
        step->event = kind == DIMENSION_EVENT ? (int)point[index] : step->event;
        proposes |= (kind == DIMENSION_PROPOSAL || kind == DIMENSION_INTENT_FIELD) &&
                    point[index] != start[index];
    }
    if (proposes) {
        step->intent = space_case(space, space->record, point, query->arena).intent;
    }
}

bool step_finder_ask(StepFinder *finder, StepAim aim, RouteMeans means, RouteStep *step) {
    Trial *trial = finder->query->trial;
    Space *space = finder->space;
    arena_reset(&trial->scratch);
    const double *start = trial_point(trial, &trial->scratch);
    query_free_inputs(finder->query, start);
    space_free(space, finder->wait);
    if (means == MEANS_BOTH || means == MEANS_FAILURES) {
        free_events(finder, means);
    }
    const Value allowed =
        graph_and(space->graph, finder->allowed, lower_plain_event(finder, step->event));
    const Value truth = graph_and(space->graph, allowed, lower_aim(finder, aim));
    const SearchOptions options = {.budget = (int64_t)BUDGET_PER_VALUE * space->graph->count,
                                   .near = start};
    const SearchResult result = search_find(space, truth, &options, &trial->scratch);
    trial->spent += result.spent;
    if (result.point) {
        read_step(finder, start, result.point, step);
    }
    return result.point != NULL;
}
