/* Breadth-first search for a route: several decisions in a row, of which the last meets the goal.
 * The states are too many to visit, so one is kept only if its features (see query.h) are new.
 *
 *     1. From each state in the queue, play all that can happen with the inputs as they are:
 *        another decision, an action ending, a wait, an event.
 *     2. When the queue is empty, ask the solver for a step that may change inputs too: one that
 *        meets the goal, or failing that one that reaches new features. Then go back to 1.
 *     3. At the goal, follow the parents back to the case. Drop the steps and the moves that the
 *        route does not need, and shorten the rest.
 *
 * Every step is played by real decisions, so a route that is found is true. States with the same
 * features may still differ, so finding none proves nothing. */
#include "analyze/why/query.h"

#include "base/random.h"
#include "runtime/runtime.h"

#include <assert.h>

enum {
    MOST_VISITS = 400,
    FEWEST_DECISIONS = 300,      /* that a search by events may make, whatever its budget */
    MOST_REPEATS = 2000,         /* of one decision, for a counter to build up or a task to end */
    MOST_REPEATS_IN_ALL = 20000, /* or a counter that never stops would take the whole budget */
};

/* ---- Playing a route ---- */

/* False if one of those actions is not current. */
static bool end_actions(WhyQuery *query, const RouteStep *step) {
    npcwhy_state *state = query->trial->subject.state;
    for (int index = 0; index < step->ending_count; index++) {
        const Ending ending = step->endings[index];
        const int machine = trial_model(query->trial)->nodes[ending.action].machine;
        if (npcwhy_state_action(state, machine) != ending.action) {
            return false;
        }
        npcwhy_state_set_status(state, machine, ending.status);
    }
    return true;
}

static bool prepare_step(WhyQuery *query, const RouteStep *step) {
    if (!end_actions(query, step)) {
        return false;
    }
    query_make_moves(query, step->moves, step->move_count);
    npcwhy_state_advance(query->trial->subject.state, step->wait);
    trial_signal(query->trial, step->event, step->intent);
    return true;
}

/* Makes the step's decisions from the trial as it stands, and leaves the state that the last was
 * made from. False if the step does not fit that state, or breaks `assume`. */
static bool play_step(WhyQuery *query, const RouteStep *step) {
    Trial *trial = query->trial;
    bool allowed = prepare_step(query, step);
    for (int time = 0; allowed && time < step->times; time++) {
        if (time > 0) {
            trial_follow(trial);
            allowed = !step->ends_each_time || end_actions(query, step);
        }
        trial_decide(trial);
        allowed &= query_is_allowed(query);
    }
    return allowed;
}

static void undo_route(WhyQuery *query, const Route *route) {
    for (int index = 0; index < route->step_count; index++) {
        query_undo_moves(query, route->steps[index].moves, route->steps[index].move_count);
    }
    query_restore_state(query);
}

/* Plays the route from the start, and fills in what each step selects. True if the last meets the
 * goal. */
static bool route_holds(WhyQuery *query, Route *route) {
    bool allowed = true;
    undo_route(query, route);
    for (int index = 0; allowed && index < route->step_count; index++) {
        if (index > 0) {
            trial_follow(query->trial);
        }
        allowed = play_step(query, &route->steps[index]);
        route->steps[index].selection = trial_selection(query->trial);
    }
    route->machine = allowed ? query_goal_machine(query) : -1;
    if (route->machine >= 0) {
        route->reason = query->trial->decisions[route->machine].reason;
    }
    undo_route(query, route);
    return route->machine >= 0;
}

bool route_holds_with_only(WhyQuery *query, const Route *route, Move move) {
    bool allowed = true;
    query_restore_state(query);
    for (int index = 0; allowed && index < route->step_count; index++) {
        RouteStep step = route->steps[index];
        if (!step.by_effects && step.move_count > 0) {
            step.moves = &move;
            step.move_count = 1;
        }
        if (index > 0) {
            trial_follow(query->trial);
        }
        allowed = play_step(query, &step);
    }
    const bool holds = allowed && query_goal_machine(query) >= 0;
    query_undo_moves(query, &move, 1);
    undo_route(query, route);
    return holds;
}

/* ---- Shortening a route ---- */

/* The step and the move that are being shortened. */
typedef struct {
    WhyQuery *query;
    Route *route;
    RouteStep *step;
    Move *move;
} Trimming;

static bool holds_with_wait(void *context, double wait) {
    const Trimming *trimming = context;
    trimming->step->wait = wait;
    return route_holds(trimming->query, trimming->route);
}

static void trim_wait(Trimming *trimming) {
    const double found = trimming->step->wait;
    if (found > 0 && !holds_with_wait(trimming, 0)) {
        const double shortest = shortest_wait(holds_with_wait, trimming);
        trimming->step->wait = shortest > 0 ? fmin(shortest, found) : found;
    }
}

/* A SwitchSearch puts the value to try in the trial, but a route is played from its moves. So this
 * copies the value into the move for one play. */
static bool holds_with_move(void *context) {
    const Trimming *trimming = context;
    Move *move = trimming->move;
    const SwitchPoint found = move->point;
    const double value = *variable_value(&trimming->query->trial->subject, move->axis->variable);
    move->point = switch_point_at(value);
    const bool holds = route_holds(trimming->query, trimming->route);
    move->point = found;
    return holds;
}

/* Drops each move that the route can do without, and shortens the others. */
static void trim_moves(Trimming *trimming) {
    RouteStep *step = trimming->step;
    for (int index = step->move_count - 1; index >= 0; index--) {
        Move *move = trimming->move = &step->moves[index];
        const Move last = step->moves[--step->move_count];
        const Move tried = *move;
        *move = last;
        if (route_holds(trimming->query, trimming->route)) {
            continue;
        }
        step->moves[step->move_count++] = last;
        *move = tried;
        SwitchSearch search = {trimming->query->trial, move->axis, holds_with_move, trimming,
                               .samples_only = true};
        move_tighten(move, &search);
    }
}

/* A search reaches the goal by way of whatever was new to it, and some of that is a detour. */
static void drop_needless_steps(WhyQuery *query, Route *route) {
    for (int index = route->step_count - 2; index >= 0; index--) {
        Route shorter = *route;
        shorter.steps = ARENA_COPY(query->arena, RouteStep, route->steps, route->step_count);
        shorter.step_count--;
        memmove(&shorter.steps[index], &shorter.steps[index + 1],
                (size_t)(shorter.step_count - index) * sizeof *shorter.steps);
        /* The first step has the case's own event, which nothing may skip. */
        const bool has_signal = query->subject->event >= 0 || query->subject->intent;
        /* Later effects are worked out from these, so they would no longer fit. */
        const bool stays = route->steps[index].by_effects || (index == 0 && has_signal);
        if (!stays && route_holds(query, &shorter)) {
            *route = shorter;
        }
    }
}

/* Gives each of a run of endings a step of its own. */
static void unfold_endings(Route *route, Arena *arena) {
    const Route folded = *route;
    route->steps = NULL;
    route->step_count = 0;
    for (int index = 0; index < folded.step_count; index++) {
        RouteStep step = folded.steps[index];
        const int copies = step.ends_each_time ? step.times : 1;
        step.times /= copies;
        step.ends_each_time = false;
        for (int copy = 0; copy < copies; copy++) {
            step.is_again = copy > 0;
            *TOOL_PUSH(arena, route->steps, route->step_count) = step;
        }
    }
}

/* Takes out what the route does not need. False if it does not meet the goal when it is played. */
static bool confirm_route(WhyQuery *query, Route *route) {
    if (!route_holds(query, route)) {
        return false;
    }
    drop_needless_steps(query, route);
    for (int index = 0; index < route->step_count; index++) {
        Trimming trimming = {query, route, &route->steps[index], NULL};
        trim_wait(&trimming);
        if (!trimming.step->by_effects) {
            trim_moves(&trimming);
        }
    }
    unfold_endings(route, query->arena);
    return route_holds(query, route);
}

/* ---- The search ---- */

/* A state that has been reached. The first is the case itself. */
typedef struct {
    int parent; /* the visit that `step` starts from */
    RouteStep step;
    npcwhy_state *state;
    uint64_t key; /* a hash of its features */
} Visit;

typedef struct {
    WhyQuery *query;
    Trial *trial;
    RouteMeans means;
    StepFinder *finder; /* or NULL */
    StateFeatures features;
    Visit *visits; /* the queue, and also the set of states seen; never reallocated */
    int count;
    int from; /* the visit whose inputs the trial has */
    int repeats_left;
    bool arrived; /* the last visit meets the goal */
} RouteSearch;

static void make_moves_up_to(RouteSearch *search, int index) {
    const Visit *visit = &search->visits[index];
    if (index > 0) {
        assert(visit->parent < index);
        make_moves_up_to(search, visit->parent);
        query_make_moves(search->query, visit->step.moves, visit->step.move_count);
    }
}

/* Gives the trial the inputs and the state of a visit, and gives the step that changes nothing. */
static RouteStep enter(RouteSearch *search, int index) {
    const Case *subject = search->query->subject;
    for (int old = search->from; old > 0; old = search->visits[old].parent) {
        const RouteStep *step = &search->visits[old].step;
        query_undo_moves(search->query, step->moves, step->move_count);
    }
    search->from = index;
    make_moves_up_to(search, index);
    npcwhy_state_copy(search->trial->subject.state, search->visits[index].state);
    const RouteStep step = {.event = index == 0 ? subject->event : NPCWHY_NONE,
                            .intent = index == 0 ? subject->intent : NULL,
                            .times = 1};
    trial_signal(search->trial, step.event, step.intent);
    return step;
}

static uint64_t hash_number(uint64_t hash, double number) {
    Random random = {0};
    number += 0.0;
    memcpy(&random, &number, sizeof number);
    random = (Random){random_next(&random) + hash};
    return random_next(&random);
}

/* Of the targets that rest after the trial's last decision, in whatever order they are kept. */
static uint64_t hash_resting(const Trial *trial) {
    const Record *record = &trial->subject.model->record;
    const StateLayout *layout = record->layout;
    const double *frame = trial->world->frame;
    uint64_t sum = 0;
    for (int target = record->model->machine_count; target < layout->target_count; target++) {
        const int position = layout->targets[target];
        const StateVariable *entry = &layout->variables[position];
        if (frame[record->next[layout->nodes[entry->owner].cooldown + entry->depth]] > 0) {
            sum += hash_number(hash_number(0, entry->owner), frame[record->next[position]]);
        }
    }
    return sum;
}

/* The hash of the features of the trial's last decision. A plan may take one step many times, so
 * its facts count too, as do the targets that are current or resting. */
static uint64_t key_of(const RouteSearch *search) {
    const Trial *trial = search->trial;
    const Record *record = &trial->subject.model->record;
    uint64_t key = hash_resting(trial);
    for (int index = 0; index < search->features.count; index++) {
        key = hash_number(key, feature_read(search->features.items[index], trial->world->frame));
    }
    for (int machine = 0; machine < record->model->machine_count; machine++) {
        key = hash_number(key, trial->decisions[machine].target);
    }
    for (int stage = 0; stage < record->stage_count; stage++) {
        for (int fact = 0; fact < record->stages[stage].fact_count; fact++) {
            key = hash_number(key, trial->subject.inputs[record->stages[stage].facts[fact]]);
        }
    }
    return key;
}

/* Whether the trial's last decision has new features, or meets the goal. */
static bool is_worth_keeping(const RouteSearch *search) {
    const uint64_t key = key_of(search);
    bool is_new = true;
    for (int index = 1; is_new && index < search->count; index++) {
        is_new = search->visits[index].key != key;
    }
    return is_new || query_goal_machine(search->query) >= 0;
}

/* Plays a step from a visit. True if it adds a visit, which it does if the step leads somewhere
 * new or `keeps_any` is set. */
static bool try_step(RouteSearch *search, int from, RouteStep step, bool keeps_any) {
    Trial *trial = search->trial;
    if (search->arrived) {
        return false;
    }
    enter(search, from);
    bool kept = play_step(search->query, &step) && (keeps_any || is_worth_keeping(search));
    search->arrived = kept && query_goal_machine(search->query) >= 0;
    kept = search->arrived || (kept && search->count < MOST_VISITS);
    if (kept) {
        assert(search->count <= MOST_VISITS); /* there is one spare, for the goal */
        Visit *visit = &search->visits[search->count++];
        *visit = (Visit){from, step, state_create_in(trial->subject.model, trial->arena),
                         key_of(search)};
        world_write_next(trial->world, visit->state);
        if (search->finder) {
            step_finder_note(search->finder);
        }
    }
    query_undo_moves(search->query, step.moves, step.move_count);
    return kept;
}

/* A game carries out a step of a plan, so when it is done its effects have come about. */
static void add_effects(RouteSearch *search, int action, RouteStep *step) {
    Trial *trial = search->trial;
    const Record *record = &trial->subject.model->record;
    const Node *node = &record->model->nodes[action];
    const Node *group = &record->model->nodes[node->parent];
    if (group->choose != CHOOSE_PLAN) {
        return;
    }
    const Stage *stage = &record->stages[record->nodes[node->parent].plan_stage];
    int child = 0;
    while (group->children[child] != action) {
        child++;
    }
    trial_decide(trial);
    for (int fact = 0; fact < stage->fact_count; fact++) {
        const int input = stage->facts[fact];
        const Variable variable = {VARIABLE_INPUT, input, .type = &record->model->inputs[input]};
        const double value = input_admit(
            variable.type,
            number_round(trial->world->frame[plan_step_reads(stage, child)[STEP_FACTS + fact]],
                         PLACES_EXACT));
        if (!isnan(value) && value != trial->subject.inputs[input]) {
            *TOOL_PUSH(trial->arena, step->moves, step->move_count) =
                (Move){query_axis(search->query, variable), switch_point_at(value)};
            step->by_effects = true;
        }
    }
}

static bool has_count(const npcwhy_model *model, int action) {
    const Node *nodes = model->model.nodes;
    while (action > ROOT && !nodes[action].retry && !nodes[action].repeat) {
        action = nodes[action].parent;
    }
    return action > ROOT;
}

/* Whether the trial's last decision starts the action again, by its own `retry` or `repeat` or that
 * of a group above it. */
static bool starts_again(const Trial *trial, int action) {
    const Record *record = &trial->subject.model->record;
    const Node *nodes = record->model->nodes;
    const double *frame = trial->world->frame;
    bool again = false;
    for (int node = action; node > ROOT; node = nodes[node].parent) {
        const NodeRecord *task = &record->nodes[node];
        again |=
            frame[task->stays] != 0 && (frame[task->retries] != 0 || frame[task->repeats] != 0);
    }
    return again && trial->decisions[nodes[action].machine].action == action;
}

/* Makes one step of all the endings that it takes to use up an action's attempts or rounds. */
static void use_up_attempts(RouteSearch *search, RouteStep *step) {
    Trial *trial = search->trial;
    const int action = step->endings->action;
    if (step->move_count > 0 || step->event >= 0 || step->intent ||
        !has_count(trial->subject.model, action)) {
        return;
    }
    while (step->times < MOST_REPEATS && search->repeats_left > 0 &&
           end_actions(search->query, step)) {
        trial_decide(trial);
        if (!starts_again(trial, action) || query_goal_machine(search->query) >= 0) {
            break;
        }
        trial_follow(trial);
        search->repeats_left--;
        step->times++;
    }
    step->ends_each_time = step->times > 1;
}

static void try_endings(RouteSearch *search, int from, npcwhy_status status) {
    const npcwhy_state *state = search->visits[from].state;
    for (int machine = 0; machine < state->model->model.machine_count; machine++) {
        const Ending ending = {npcwhy_state_action(state, machine), status};
        if (ending.action < 0 ||
            state->values[state->model->layout.machines[machine].status] != NPCWHY_RUNNING) {
            continue;
        }
        RouteStep step = enter(search, from);
        *TOOL_PUSH(search->trial->arena, step.endings, step.ending_count) = ending;
        if (status == NPCWHY_DONE) {
            add_effects(search, ending.action, &step);
        }
        use_up_attempts(search, &step);
        try_step(search, from, step, false);
    }
}

static bool wait_reaches_new_state(void *context, double wait) {
    RouteSearch *search = context;
    RouteStep step = enter(search, search->from);
    step.wait = wait;
    return play_step(search->query, &step) && is_worth_keeping(search);
}

static void try_wait(RouteSearch *search, int from) {
    RouteStep step = enter(search, from);
    step.wait = shortest_wait(wait_reaches_new_state, search);
    if (step.wait > 0) {
        try_step(search, from, step, false);
    }
}

static void try_events(RouteSearch *search, int from) {
    const Names *events = &trial_model(search->trial)->event_names;
    for (int event = 0; event < events->count; event++) {
        RouteStep step = enter(search, from);
        step.event = event;
        if (!event_is_ending(events->names[event])) {
            try_step(search, from, step, false);
        }
    }
}

/* Whether the trial's last decision changed a trace that reads itself. */
static bool memory_builds(const Trial *trial) {
    const Record *record = &trial->subject.model->record;
    for (int cell = 0; cell < record->model->cell_names.count; cell++) {
        const double before = trial->subject.state->values[layout_cell(record->layout, cell)];
        if (fabs(trial->world->frame[record->cells[cell]] - before) > 0 &&
            record->model->cells[cell].kind == CELL_TRACE &&
            cell_reads_itself(record->model, cell)) {
            return true;
        }
    }
    return false;
}

/* Repeats the decision while a trace builds up, until that changes a feature. */
static void try_repeats(RouteSearch *search, int from) {
    RouteStep step = enter(search, from);
    for (; step.times <= MOST_REPEATS && search->repeats_left > 0; step.times++) {
        search->repeats_left--;
        trial_decide(search->trial);
        if (is_worth_keeping(search)) {
            try_step(search, from, step, false);
            return;
        }
        if (!memory_builds(search->trial)) {
            return;
        }
        trial_follow(search->trial);
    }
}

static bool has_done_when(const npcwhy_state *state) {
    const Model *model = &state->model->model;
    bool found = false;
    for (int machine = 0; machine < model->machine_count; machine++) {
        for (int node = npcwhy_state_action(state, machine); node > ROOT;
             node = model->nodes[node].parent) {
            found |= model->nodes[node].done_when != NULL;
        }
    }
    return found;
}

/* Tries every step from a visit that needs no solver. Of two that lead to one state the first is
 * kept, and a pause that its `doneWhen` ends is better told by its seconds than as being done. */
static void expand(RouteSearch *search, int from) {
    try_step(search, from, enter(search, from), false);
    if (from > 0) {
        try_repeats(search, from);
    }
    const bool waits_first = has_done_when(search->visits[from].state);
    if (waits_first) {
        try_wait(search, from);
    }
    if (search->means != MEANS_INPUTS) {
        try_endings(search, from, NPCWHY_DONE);
    }
    if (!waits_first) {
        try_wait(search, from);
    }
    if (search->means != MEANS_INPUTS) {
        try_events(search, from);
    }
    if (search->means == MEANS_FAILURES) {
        try_endings(search, from, NPCWHY_FAILED);
    }
}

/* The solver moves an input as little as it can, but a trace that adds the input up may need more.
 * So this tries the step again with each number at the end of its range. */
static void try_extremes(RouteSearch *search, int from, RouteStep step) {
    bool differs = false;
    step.moves = ARENA_COPY(search->trial->arena, Move, step.moves, step.move_count);
    for (Move *move = step.moves; move < step.moves + step.move_count; move++) {
        const Axis *axis = move->axis;
        const double end = move_value(move) > axis->usual ? axis->high : axis->low;
        if (!axis_has_words(axis) && end != move_value(move)) {
            move->point = switch_point_at(end);
            differs = true;
        }
    }
    if (differs) {
        try_step(search, from, step, true);
    }
}

/* False when this visit has no more to give for this aim. */
static bool ask_solver(RouteSearch *search, int from, StepAim aim) {
    RouteStep step = enter(search, from);
    if (!step_finder_ask(search->finder, aim, search->means, &step) ||
        !try_step(search, from, step, true)) {
        return false;
    }
    if (memory_builds(search->trial)) {
        try_extremes(search, from, step);
    }
    return aim != AIM_GOAL;
}

static void run_search(RouteSearch *search, int64_t budget) {
    /* However costly a long list makes each decision, the plainest routes are looked for. */
    const int64_t least =
        search->means == MEANS_EVENTS ? FEWEST_DECISIONS * search->trial->decision_cost : 0;
    const int64_t limit = search->trial->spent + (budget > least ? budget : least);
    int expanded = 0;
    int asked[AIM_COUNT] = {0}; /* for each aim, how many visits have no more to give */
    while (!search->arrived && search->trial->spent < limit) {
        StepAim aim = AIM_GOAL;
        while (aim < AIM_COUNT && asked[aim] == search->count) {
            aim++;
        }
        if (expanded < search->count) {
            expand(search, expanded++);
        } else if (search->finder && aim < AIM_COUNT) {
            asked[aim] += !ask_solver(search, asked[aim], aim);
        } else {
            return;
        }
    }
}

static Route *trace_back(const RouteSearch *search) {
    Route *route = ARENA_NEW(search->trial->arena, Route, 1);
    *route = (Route){.subject = search->query->subject, .list = -1};
    for (int index = search->count - 1; index > 0; index = search->visits[index].parent) {
        route->step_count++;
    }
    route->steps = ARENA_NEW(search->trial->arena, RouteStep, route->step_count);
    int position = route->step_count;
    for (int index = search->count - 1; index > 0; index = search->visits[index].parent) {
        route->steps[--position] = search->visits[index].step;
    }
    return route;
}

Route *route_search(const WhyQuery *asked, const Case *subject, RouteMeans means, int64_t budget) {
    WhyQuery query = *asked;
    query.subject = subject;
    query.trial = trial_create(subject, asked->arena);
    const npcwhy_model *model = subject->model;
    RouteSearch search = {&query,
                          query.trial,
                          means,
                          .features = features_list(&model->record, &model->graph, asked->arena),
                          .visits = ARENA_NEW(asked->arena, Visit, MOST_VISITS + 1),
                          .count = 1,
                          .repeats_left = MOST_REPEATS_IN_ALL};
    search.visits->state = subject->state;
    if (means != MEANS_EVENTS && query.trial->space) {
        search.finder = step_finder_create(&query);
    }
    run_search(&search, budget);
    enter(&search, 0);
    Route *route = search.arrived ? trace_back(&search) : NULL;
    const bool confirmed = route && confirm_route(&query, route);
    trial_release(query.trial);
    return confirmed ? route : NULL;
}
