/* Counterfactual search: the smallest changes to the case that meet the goal in the next decision.
 *
 *     1. With the inputs as they are, try waiting, each event, and each current action ending.
 *     2. For each input alone, try every other word, or find the nearest switch point on each side.
 *     3. Ask the solver for a nearby world that meets the goal, with the inputs that are enough
 *        alone held still. Shorten each of its moves as far as it will go. Then hold still the
 *        input that moved furthest too, and ask again, so that the answers differ.
 *
 * A change is kept only once a real decision confirms it. Between tries, the trial goes back to the
 * case's own state and inputs. */
#include "analyze/why/query.h"

#include "search/search.h"

#include <assert.h>

/* Several seconds' worth of operations. Inputs that come after it is spent are not tried. */
#define WHY_BUDGET INT64_C(2000000000)

enum {
    FEW_TARGETS = 32,           /* a list of up to this many has the fields of every target tried */
    VALUES_TRIED_OVER_TIME = 8, /* of an input that is not enough in the next decision */
    MOST_COMBINATIONS = 3,
    FEW_MOVES = 8, /* a change of more is not shortened, and is kept only as the one answer */
};

static SwitchSearch search_along(WhyQuery *query, const Axis *axis) {
    return (SwitchSearch){query->trial, axis, query_holds, query, .truth = query->truth};
}

/* Makes the moves, keeps them as a change if a real decision meets the goal, and undoes them. */
static bool try_change(WhyQuery *query, const Move *moves, int count) {
    Trial *trial = query->trial;
    Why *why = query->why;
    query_make_moves(query, moves, count);
    const bool holds = query_holds(query);
    if (holds) {
        const int machine = query_goal_machine(query);
        assert(count > 0 && machine >= 0);
        const Change change = {ARENA_COPY(query->arena, Move, moves, count),
                               count,
                               moves_distance(moves, count),
                               why->change_count,
                               trial_selection(trial),
                               machine,
                               trial->decisions[machine].reason};
        *TOOL_PUSH(query->arena, why->changes, why->change_count) = change;
    }
    query_undo_moves(query, moves, count);
    return holds;
}

/* ---- With the same inputs ---- */

static bool holds_after(void *context, double seconds) {
    WhyQuery *query = context;
    npcwhy_state_advance(query->trial->subject.state, seconds);
    const bool holds = query_holds(query);
    query_restore_state(query);
    return holds;
}

/* Plays a few decisions over a long time, with the trial's inputs. True if any meets the goal. */
static bool holds_in_time(WhyQuery *query) {
    /* Decisions in a row let states follow one another, and waits let dwells and holds end. */
    static const double waits[] = {0, 0, 0, 0, 0.1, 0.5, 2, 0, 10, 100, 0, 1e6, 0, 0};
    Trial *trial = query->trial;
    bool holds = false;
    for (int round = 0; !holds && round < COUNT_OF(waits); round++) {
        npcwhy_state_advance(trial->subject.state, waits[round]);
        holds = query_holds(query);
        if (!query_is_allowed(query)) {
            break;
        }
        trial_follow(trial);
        trial_signal(trial, NPCWHY_NONE, NULL);
    }
    query_restore_state(query);
    return holds;
}

static void find_events(WhyQuery *query) {
    const Names *events = &trial_model(query->trial)->event_names;
    for (int event = 0; event < events->count; event++) {
        trial_signal(query->trial, event, query->subject->intent);
        if (!event_is_ending(events->names[event]) && query_holds(query)) {
            name_list_add(&query->why->events, events->names[event], query->arena);
        }
    }
    query_restore_state(query);
}

static void find_endings(WhyQuery *query, npcwhy_status status, NameList *names) {
    const Model *model = trial_model(query->trial);
    npcwhy_state *state = query->trial->subject.state;
    for (int machine = 0; machine < model->machine_count; machine++) {
        const int action = npcwhy_state_action(state, machine);
        if ((status == NPCWHY_DONE || failure_is_foreseen(model, action)) &&
            npcwhy_state_set_status(state, machine, status) == NPCWHY_OK && query_holds(query)) {
            name_list_add(names, model->nodes[action].name, query->arena);
        }
        query_restore_state(query);
    }
}

void find_ways_with_same_inputs(WhyQuery *query) {
    query->why->wait = shortest_wait(holds_after, query);
    find_events(query);
    find_endings(query, NPCWHY_DONE, &query->why->finishes);
    find_endings(query, NPCWHY_FAILED, &query->why->failures);
}

/* ---- One input at a time ---- */

static bool is_blocker(const Why *why, const ExplainedRow *row) {
    bool found = false;
    for (int index = 0; index < why->blocker_count; index++) {
        found |= why->blockers[index].row == row;
    }
    return found;
}

static void mark_extremes(const CaseList *list, int width, bool *marked) {
    for (int field = 0; field < width; field++) {
        int lowest = 0, highest = 0;
        for (int row = 1; row < list->count; row++) {
            const double value = list->fields[row * width + field];
            lowest = value < list->fields[lowest * width + field] ? row : lowest;
            highest = value > list->fields[highest * width + field] ? row : highest;
        }
        marked[lowest] = marked[highest] = true;
    }
}

/* If aggregates read the list, marks the elements likeliest to turn one: those that settle it now,
 * and those with the lowest and the highest of each field. */
static void mark_telling_elements(const WhyQuery *query, int input, bool *marked) {
    const Record *record = &query->subject->model->record;
    bool is_read = false;
    trial_decide(query->trial);
    for (const Stage *stage = record->stages; stage < record->stages + record->stage_count;
         stage++) {
        if (stage->kind < STAGE_ANY || stage->list != input) {
            continue;
        }
        const double result = query->trial->world->frame[stage->first_slot];
        is_read = true;
        if (stage->kind == STAGE_FIRST && result >= 0) {
            marked[(int)result] = true;
        }
    }
    if (is_read) {
        mark_extremes(&query->subject->lists[input], record->model->inputs[input].field_names.count,
                      marked);
    }
}

/* For each row, whether to try its fields. Of a long list, only the rows that the answer shows, and
 * a few for its aggregates. */
static const bool *rows_to_try(const WhyQuery *query, int input) {
    const Why *why = query->why;
    const int count = why->subject->lists[input].count;
    bool *tried = ARENA_NEW(query->arena, bool, count);
    memset(tried, count <= FEW_TARGETS, (size_t)count);
    for (int index = 0; count > FEW_TARGETS && index < why->explanation.row_count; index++) {
        const ExplainedRow *row = &why->explanation.rows[index];
        if (row->target_id && trial_model(query->trial)->nodes[row->row.node].targets == input) {
            tried[row->row.target] |= !row->minor || is_blocker(why, row);
        }
    }
    if (count > FEW_TARGETS) {
        mark_telling_elements(query, input, tried);
    }
    return tried;
}

static Variable *list_variables(const WhyQuery *query, int *count) {
    const Model *model = trial_model(query->trial);
    Variable *variables = NULL;
    for (int input = 0; input < model->input_names.count; input++) {
        const Input *type = &model->inputs[input];
        if (type->type != TYPE_LIST) {
            *TOOL_PUSH(query->arena, variables, *count) =
                (Variable){VARIABLE_INPUT, input, .type = type};
            continue;
        }
        const bool *tried = rows_to_try(query, input);
        for (int row = 0; row < query->why->subject->lists[input].count; row++) {
            query->why->skipped_targets += !tried[row];
            for (int field = 0; tried[row] && field < type->field_names.count; field++) {
                *TOOL_PUSH(query->arena, variables, *count) =
                    (Variable){VARIABLE_FIELD, input, row, field, &type->fields[field]};
            }
        }
    }
    return variables;
}

static void try_words(WhyQuery *query, const Axis *axis) {
    for (int word = 0; word <= (int)axis->high; word++) {
        if (word != (int)axis->usual) {
            try_change(query, &(Move){axis, switch_point_at(word)}, 1);
        }
    }
}

/* False if values between the samples are not ruled out. */
static bool try_numbers(WhyQuery *query, const Axis *axis) {
    const double ends[] = {axis->low, axis->high};
    SwitchSearch search = search_along(query, axis);
    for (int index = 0; index < COUNT_OF(ends); index++) {
        Move move = {.axis = axis};
        if (switch_search_find(&search, axis->usual, ends[index], &move.point) &&
            !try_change(query, &move, 1)) {
            switch_search_downgrade(&search, INEXACT_TOO_HARD);
        }
    }
    trial_set(query->trial, axis->variable, axis->usual);
    return search.exactness == EXACTNESS_PROVED;
}

/* Whether one of a few values of the axis, left to stand, meets the goal in a later decision. */
static bool is_enough_in_time(WhyQuery *query, const Axis *axis) {
    const int count = axis->count < VALUES_TRIED_OVER_TIME ? axis->count : VALUES_TRIED_OVER_TIME;
    bool holds = false;
    for (int index = 0; !holds && index < count; index++) {
        const double value =
            axis_value(axis, count > 1 ? index * (axis->count - 1) / (count - 1) : 0);
        trial_set(query->trial, axis->variable, value);
        holds = value != axis->usual && holds_in_time(query);
    }
    trial_set(query->trial, axis->variable, axis->usual);
    return holds;
}

/* Adds the changes of one variable that meet the goal, or else lists it by why there are none.
 * `needs_change` is false where time alone meets the goal, and would with any change. */
static void try_variable(WhyQuery *query, Variable variable, bool needs_change) {
    Why *why = query->why;
    const Axis *axis = query_axis(query, variable);
    const int known = why->change_count;
    bool exact = true;
    if (query->trial->spent >= WHY_BUDGET) {
        name_list_add(&why->untried, axis->name, query->arena);
        return;
    }
    if (axis_has_words(axis)) {
        try_words(query, axis);
    } else {
        exact = try_numbers(query, axis);
    }
    why->sampled |= !exact;
    if (why->change_count > known) {
        return;
    }
    NameList *list = exact ? &why->powerless : &why->unsettled;
    if (exact && needs_change && is_enough_in_time(query, axis)) {
        list = &why->slow;
    }
    name_list_add(list, axis->name, query->arena);
}

/* For each value of the model's graph, whether the score or the requirements of the node, or of a
 * group above it, depend on it. */
static const bool *find_read_values(const WhyQuery *query, int node) {
    const npcwhy_model *model = query->why->subject->model;
    Slicer slicer;
    slicer_start(&slicer, &model->graph, query->arena);
    for (; node > ROOT; node = model->model.nodes[node].parent) {
        const NodeRecord *record = &model->record.nodes[node];
        const Option *option = record->probe.scope ? &record->probe : record->options;
        slicer_need(&slicer, option->score);
        slicer_need(&slicer, option->meets);
    }
    return slicer.needed;
}

static bool is_read(const Case *subject, Variable variable, Choice choice, const bool *read) {
    if (variable.kind == VARIABLE_INPUT) {
        return read[subject->model->record.bindings.inputs[variable.index]];
    }
    return choice.target &&
           strcmp(subject->lists[variable.index].ids[variable.row], choice.target) == 0;
}

/* The inputs that the wanted action itself reads are likeliest to help, so they are tried in a
 * first turn, before the budget can run out. */
void find_single_changes(WhyQuery *query) {
    const Why *why = query->why;
    const Choice focus = why->wanted ? *why->wanted : *why->selection->choices;
    const bool *read = find_read_values(query, focus.node);
    const bool needs_change = !holds_in_time(query);
    int count = 0, done = 0;
    const Variable *variables = list_variables(query, &count);
    for (int turn = 0; turn < 2; turn++) {
        for (int index = 0; index < count; index++) {
            if (is_read(why->subject, variables[index], focus, read) == (turn == 0)) {
                progress_show(query->progress, "trying inputs", done++, count);
                try_variable(query, variables[index], needs_change);
            }
        }
    }
}

static bool has_own_moves(const Route *route) {
    bool found = false;
    for (int index = 0; index < route->step_count; index++) {
        found |= !route->steps[index].by_effects && route->steps[index].move_count > 0;
    }
    return found;
}

void find_other_starts(WhyQuery *query, const Route *route) {
    Why *why = query->why;
    const int skipped_targets = why->skipped_targets;
    int count = 0;
    const Variable *variables =
        route->list < 0 && has_own_moves(route) ? list_variables(query, &count) : NULL;
    why->skipped_targets = skipped_targets;
    const int64_t limit = query->trial->spent + WHY_BUDGET / 10;
    for (int index = 0; index < count && query->trial->spent < limit; index++) {
        const Axis *axis = query_axis(query, variables[index]);
        bool holds = false;
        for (int step = 0; !holds && step < axis->count && query->trial->spent < limit; step++) {
            const Move move = {axis, switch_point_at(axis_value(axis, step))};
            holds = route_holds_with_only(query, route, move);
        }
        if (holds && name_list_remove(&why->powerless, axis->name)) {
            name_list_add(&why->slow, axis->name, query->arena);
        }
    }
}

/* ---- Several inputs at once ---- */

/* Makes a change of the solver's witness, without the moves that it does not need. Gives the
 * dimension that moves furthest, or -1 if no change is kept. */
static int try_witness(WhyQuery *query, const double *start, const double *point) {
    Trial *trial = query->trial;
    int count = 0;
    Move *moves = query_moves_between(query, start, point, &count);
    if (count > FEW_MOVES && query->why->change_count > 0) {
        return -1;
    }
    query_make_moves(query, moves, count);
    int kept = 0, furthest = 0;
    for (int index = 0; index < count; index++) {
        SwitchSearch search = search_along(query, moves[index].axis);
        if (count > FEW_MOVES || move_tighten(&moves[index], &search)) {
            moves[kept] = moves[index];
            if (moves_distance(&moves[kept], 1) > moves_distance(&moves[furthest], 1)) {
                furthest = kept;
            }
            kept++;
        }
    }
    return kept > 0 && try_change(query, moves, kept)
               ? trial_dimension(trial, moves[furthest].axis->variable)
               : -1;
}

static SearchResult search_near(WhyQuery *query, const double *start, const bool *barred) {
    Space *space = query->trial->space;
    query_free_inputs(query, start);
    for (int index = 0; index < space->dimension_count; index++) {
        if (barred[index]) {
            space_fix(space, index, start[index]);
        }
    }
    const bool has_answer = query->why->change_count > 0;
    const SearchOptions options = {.budget = has_answer ? SEARCH_USUAL / 10 : SEARCH_USUAL,
                                   .near = start};
    return search_find(space, query->truth, &options, query->arena);
}

bool find_combinations(WhyQuery *query) {
    Trial *trial = query->trial;
    const Why *why = query->why;
    if (!trial->space || (why->change_count > 0 && trial->spent >= WHY_BUDGET)) {
        return false;
    }
    const double *start = trial_point(trial, query->arena);
    bool *barred = ARENA_NEW(query->arena, bool, trial->space->dimension_count);
    for (int index = 0; index < why->change_count; index++) {
        barred[trial_dimension(trial, why->changes[index].moves->axis->variable)] = true;
    }
    for (int round = 0; round < MOST_COMBINATIONS; round++) {
        progress_show(query->progress, "combining inputs", round, MOST_COMBINATIONS);
        const SearchResult result = search_near(query, start, barred);
        const int moved = result.point ? try_witness(query, start, result.point) : -1;
        if (moved < 0) {
            return round == 0 && result.verdict == SEARCH_NONE;
        }
        barred[moved] = true;
    }
    return false;
}
