/* Runs a simulation with a fixed time step. Each tick has five steps:
 *
 *  1. Each moving input is read: its true value plus noise, kept within its range.
 *  2. An action that its `doneWhen` has ended has its results, so that the decision can see them.
 *  3. The NPC decides on those readings, and the history notes the decision.
 *  4. If an action has changed, work that has ended is counted and the rates are worked out again.
 *     Rates that are formulas are worked out at every tick.
 *  5. Time passes. True values move at their rates. An action that has run for long enough fails,
 *     or is done and has its effects and results.
 *
 * Formulas read the true values. Noise never enters those, and it is seeded, so a run is the same
 * every time. */
#include "scenario/simulation.h"

#include <assert.h>

enum { TICKS_BETWEEN_PROGRESS = 1 << 14 };

typedef struct {
    double truth, rate, error;
    double *reading; /* in the snapshot */
    double *given;   /* the same place in the world that formulas read */
    const Input *type;
    Random random;
    Microseconds pinned_from;
    /* Of its spells at the minimum, and at the maximum: the latest, and the longest before that. */
    Microseconds spells[2], earlier_spells[2];
} Motion;

/* What one machine is doing. */
typedef struct {
    Choice choice;
    int list, row;        /* of its target, or -1 */
    Microseconds failure; /* the progress at which it fails, or ENDLESS */
    bool may_end_early;   /* by a `doneWhen`, and it has results */
} Errand;

typedef struct {
    const Simulation *simulation;
    const Model *model;
    npcwhy_world *world;
    SimulationResult *result;
    Case *now;
    const Expect *expect;
    Motion *motions; /* for each mover */
    Errand *errands; /* for each machine */
    double *amounts; /* for each of the results */
    Reckoner reckoner;
    Onlooker onlooker;
    Microseconds time;
    bool has_varying_rates, moves_fields;
} Executor;

/* ---- Inputs ---- */

/* Each input has a stream of its own, so its noise is the same whatever else the file blurs. */
static Random noise_stream(int64_t seed, const char *name) {
    Random mixer = {(uint64_t)seed};
    mixer.state = random_next(&mixer) ^ name_hash(span_of(name));
    return (Random){random_next(&mixer)};
}

static void start_motions(Executor *executor, Arena *arena) {
    const Simulation *simulation = executor->simulation;
    executor->motions = ARENA_NEW(arena, Motion, simulation->mover_names.count);
    for (int index = 0; index < simulation->mover_names.count; index++) {
        const Mover *mover = &simulation->movers[index];
        double *reading = variable_value(executor->now, mover->variable);
        executor->motions[index] =
            (Motion){*reading,
                     .reading = reading,
                     variable_value(&executor->reckoner.given, mover->variable),
                     mover->variable.type,
                     noise_stream(executor->result->seed, mover->name),
                     .pinned_from = -1};
        executor->has_varying_rates |= mover->drift.formula >= 0;
        executor->moves_fields |= mover->variable.kind == VARIABLE_FIELD;
        if (mover->is_shown) {
            history_follow(&executor->result->history, mover->name, mover->variable.type, reading);
        }
    }
    for (int index = 0; index < simulation->rates.count; index++) {
        executor->has_varying_rates |= simulation->rates.items[index].amount.formula >= 0;
    }
}

/* NaN goes to the minimum. */
static double within_range(const Input *type, double value) {
    if (value > type->minimum) {
        return value < type->maximum ? value : type->maximum;
    }
    return type->minimum;
}

static double as_input(const Input *type, double value) {
    return within_range(type, type->whole ? floor(value + 0.5 + TOLERANCE) : value);
}

/* A world reads a short list when it is set, so a changed field needs that again. */
static void show_readings(const Executor *executor) {
    for (int index = 0; index < executor->simulation->mover_names.count; index++) {
        const Variable *variable = &executor->simulation->movers[index].variable;
        const Motion *motion = &executor->motions[index];
        *motion->reading = as_input(motion->type, motion->truth + motion->error);
        if (variable->kind == VARIABLE_INPUT) {
            world_set_input(executor->world, variable->index, *motion->reading);
        }
    }
    for (int input = 0; executor->moves_fields && input < executor->model->input_names.count;
         input++) {
        const CaseList *list = &executor->now->lists[input];
        if (list->count > 0) {
            world_set_targets(executor->world, input, list->count, list->ids, list->fields);
        }
    }
}

static void take_readings(const Executor *executor) {
    for (int index = 0; index < executor->simulation->mover_names.count; index++) {
        const double noise = executor->simulation->movers[index].noise;
        Motion *motion = &executor->motions[index];
        motion->error = noise == 0 ? 0 : noise * (2 * random_fraction(&motion->random) - 1);
    }
    show_readings(executor);
}

static void check_confines(const Executor *executor, Microseconds time) {
    for (int index = 0; index < executor->simulation->confine_count; index++) {
        const Confine *confine = &executor->simulation->confines[index];
        const Motion *motion = &executor->motions[confine->mover];
        const double value = as_input(motion->type, motion->truth);
        Breach *breach = &executor->result->breaches[index];
        if (breach->time < 0 && (number_less(value, confine->allowed.low) ||
                                 number_less(confine->allowed.high, value))) {
            *breach = (Breach){time, value};
        }
    }
}

/* ---- Rates and results ---- */

static void reckon(Executor *executor) {
    if (!executor->reckoner.world) {
        return;
    }
    memcpy(executor->reckoner.given.inputs, executor->now->inputs,
           (size_t)executor->model->input_names.count * sizeof(double));
    for (int index = 0; index < executor->simulation->mover_names.count; index++) {
        const Motion *motion = &executor->motions[index];
        *motion->given = as_input(motion->type, motion->truth);
    }
    reckoner_run(&executor->reckoner);
}

/* After `reckon`. A formula that is not finite counts as 0, and fails the case. */
static double amount_of(Executor *executor, Quantity quantity, int row) {
    const double amount = quantity.formula < 0
                              ? quantity.constant
                              : reckoner_value(&executor->reckoner, quantity.formula, row);
    if (!isfinite(amount) && !executor->result->bad_formula) {
        executor->result->bad_formula = executor->simulation->formulas.items[quantity.formula].text;
        executor->result->bad_formula_time = executor->time;
    }
    return isfinite(amount) ? amount : 0;
}

static bool is_errand(const Executor *executor, const Errand *errand, const Pattern *wanted) {
    return pattern_matches(executor->model, wanted, errand->choice.node, errand->choice.target);
}

static bool has_influence(const Executor *executor, const Errand *errand,
                          const Influence *influence) {
    return (influence->list == ANY_LIST || influence->list == errand->list) &&
           is_errand(executor, errand, &influence->action);
}

static int mover_of(const Influence *influence, const Errand *errand) {
    return influence->movers ? influence->movers[errand->row] : influence->mover;
}

/* The first that has it, or NULL. */
static const Errand *find_errand(const Executor *executor, const Influence *influence) {
    for (int machine = 0; machine < executor->model->machine_count; machine++) {
        if (has_influence(executor, &executor->errands[machine], influence)) {
            return &executor->errands[machine];
        }
    }
    return NULL;
}

static void set_rates(Executor *executor) {
    const Simulation *simulation = executor->simulation;
    if (executor->has_varying_rates) {
        reckon(executor);
    }
    for (int index = 0; index < simulation->mover_names.count; index++) {
        executor->motions[index].rate = amount_of(executor, simulation->movers[index].drift, -1);
    }
    for (int index = 0; index < simulation->rates.count; index++) {
        const Influence *influence = &simulation->rates.items[index];
        const Errand *errand = find_errand(executor, influence);
        if (errand) {
            executor->motions[mover_of(influence, errand)].rate +=
                amount_of(executor, influence->amount, errand->row);
        }
    }
}

static void set_truth(Motion *motion, double value) {
    const double truth = within_range(motion->type, value);
    motion->pinned_from = truth == motion->truth ? motion->pinned_from : -1;
    motion->truth = truth;
}

/* All of an action's results read the world as it was before any of them. */
static void apply_results(Executor *executor, const Errand *errand) {
    const Influences *results = &executor->simulation->results;
    if (results->count > 0) {
        reckon(executor);
    }
    for (int index = 0; index < results->count; index++) {
        const Influence *result = &results->items[index];
        executor->amounts[index] = has_influence(executor, errand, result)
                                       ? amount_of(executor, result->amount, errand->row)
                                       : NAN;
    }
    for (int index = 0; index < results->count; index++) {
        if (!isnan(executor->amounts[index])) {
            set_truth(&executor->motions[mover_of(&results->items[index], errand)],
                      executor->amounts[index]);
        }
    }
}

static void set_input(const Executor *executor, int input, double value) {
    const Input *type = &executor->model->inputs[input];
    const int mover = names_find(&executor->simulation->mover_names, span_of(type->name));
    executor->now->inputs[input] = as_input(type, value);
    npcwhy_set_input(executor->world, input, executor->now->inputs[input]);
    if (mover >= 0) {
        set_truth(&executor->motions[mover], executor->now->inputs[input]);
    }
}

/* The planner has left in the frame what each of its steps would make of the real world. */
static void apply_effects(const Executor *executor, int action) {
    const Node *step = &executor->model->nodes[action];
    const Record *record = &executor->world->model->record;
    const Stage *stage = &record->stages[record->nodes[step->parent].plan_stage];
    int position = 0;
    while (executor->model->nodes[step->parent].children[position] != action) {
        position++;
    }
    const Value *after = &plan_step_reads(stage, position)[STEP_FACTS];
    for (int index = 0; index < step->effect_count; index++) {
        int fact = 0;
        while (stage->facts[fact] != step->effects[index].input) {
            fact++;
        }
        set_input(executor, stage->facts[fact], executor->world->frame[after[fact]]);
    }
}

/* ---- Errands ---- */

/* An action's progress is its own timer, which a switch resets and a push keeps. */
static Microseconds progress_of(const Executor *executor, int action) {
    const npcwhy_state *state = executor->now->state;
    return to_microseconds(
        state->values[layout_elapsed(&state->model->layout, &executor->model->nodes[action])]);
}

static bool is_running(const Executor *executor, int machine) {
    const npcwhy_state *state = executor->now->state;
    return npcwhy_state_action(state, machine) >= 0 &&
           state->values[state->model->layout.machines[machine].status] == NPCWHY_RUNNING;
}

/* `target` is borrowed from the case's list, where it stays put. */
static void begin_errand(const Executor *executor, int machine, Choice choice) {
    const Simulation *simulation = executor->simulation;
    Errand errand = {{choice.node, NULL},
                     choice.node < 0 ? -1 : executor->model->nodes[choice.node].targets,
                     -1,
                     ENDLESS,
                     false};
    const CaseList *list = errand.list < 0 ? NULL : &executor->now->lists[errand.list];
    for (int row = 0; list && choice.target && errand.row < 0 && row < list->count; row++) {
        errand.row = strcmp(list->ids[row], choice.target) == 0 ? row : -1;
    }
    errand.choice.target = errand.row < 0 ? NULL : list->ids[errand.row];
    errand.list = errand.row < 0 ? -1 : errand.list;
    for (int index = 0; index < simulation->mishap_count; index++) {
        const Mishap *mishap = &simulation->mishaps[index];
        if (is_errand(executor, &errand, &mishap->action) &&
            (errand.failure == ENDLESS || mishap->after < errand.failure)) {
            errand.failure = mishap->after;
        }
    }
    for (int index = 0; executor->onlooker.needs_record && index < simulation->results.count;
         index++) {
        errand.may_end_early |= has_influence(executor, &errand, &simulation->results.items[index]);
    }
    executor->errands[machine] = errand;
}

/* A sequence or a `try` is done as a whole, and any other group with an action inside it. */
static void note_finish(const Executor *executor, const Errand *errand, int node) {
    const Choices *wanted = &executor->expect->finishes;
    for (int index = 0; index < wanted->count; index++) {
        const Pattern *pattern = &wanted->items[index];
        const bool is_whole = pattern->choice.node >= 0 &&
                              node_has_steps(&executor->model->nodes[pattern->choice.node]);
        Sighting *sighting = &executor->result->finishes[index];
        if (sighting->first < 0 && is_errand(executor, errand, pattern) &&
            (is_whole ? pattern_has_node(pattern, node) : node == errand->choice.node)) {
            sighting->first = executor->time;
        }
    }
}

static void count_done(const Executor *executor, const Errand *errand) {
    executor->result->work[errand->choice.node].finished++;
    note_finish(executor, errand, errand->choice.node);
}

static void count_lost(const Executor *executor, int action) {
    Work *work = &executor->result->work[action];
    if (executor->simulation->durations[action] != ENDLESS) {
        work->interrupted++;
        work->lost += progress_of(executor, action);
        executor->result->lost += progress_of(executor, action);
    }
}

static bool is_released_as_done(const Executor *executor, int machine) {
    return executor->world->frame[executor->world->model->record.machines[machine].release] ==
           NPCWHY_RELEASE_DONE;
}

/* The next step may require what this one brings about, so its results come before the decision.
 * They may undo the `doneWhen`, and so the action is told that it is done. */
static void end_early(Executor *executor, int machine) {
    const Errand *errand = &executor->errands[machine];
    if (!errand->may_end_early || !is_running(executor, machine)) {
        return;
    }
    world_run(executor->world, executor->now->state, &executor->simulation->schedule);
    if (is_released_as_done(executor, machine)) {
        npcwhy_state_set_status(executor->now->state, machine, NPCWHY_DONE);
        count_done(executor, errand);
        apply_results(executor, errand);
        show_readings(executor);
    }
}

/* For an action that does not continue. One that has a status is counted already, and one that a
 * `doneWhen` ends is done, however short a time it ran. */
static void note_ending(const Executor *executor, int machine) {
    const Errand *errand = &executor->errands[machine];
    const NodeRecord *records = executor->world->model->record.nodes;
    const double *frame = executor->world->frame;
    const int action = errand->choice.node;
    if (is_running(executor, machine) && is_released_as_done(executor, machine)) {
        count_done(executor, errand);
    } else if (is_running(executor, machine) && frame[records[action].suspended] == 0) {
        count_lost(executor, action);
    }
    for (int node = action; executor->expect->finishes.count > 0 && node > ROOT;
         node = executor->model->nodes[node].parent) {
        if (node_has_steps(&executor->model->nodes[node]) && frame[records[node].finished] != 0) {
            note_finish(executor, errand, node);
        }
    }
}

static void note_sightings(const Executor *executor, Choices choices, Sighting *sightings) {
    for (int index = 0; index < choices.count; index++) {
        Sighting *sighting = &sightings[index];
        sighting->ran += sighting->since < 0 ? 0 : executor->time - sighting->since;
        sighting->since = -1;
        for (int machine = 0; machine < executor->model->machine_count; machine++) {
            if (is_errand(executor, &executor->errands[machine], &choices.items[index])) {
                sighting->since = executor->time;
                sighting->first = sighting->first < 0 ? executor->time : sighting->first;
            }
        }
    }
}

static void react(Executor *executor) {
    SimulationResult *result = executor->result;
    bool changed = executor->time == 0;
    for (int machine = 0; machine < executor->model->machine_count; machine++) {
        const npcwhy_decision decision = world_decision(executor->world, machine);
        if (decision.change != NPCWHY_CHANGE_CONTINUE && decision.change != NPCWHY_CHANGE_IDLE) {
            note_ending(executor, machine);
            conduct_see(&executor->onlooker, &result->conduct,
                        &(Turn){executor->now, executor->world, machine, decision.action,
                                .time = executor->time});
            begin_errand(executor, machine, world_choice(executor->world, machine));
            changed = true;
        }
    }
    if (changed || executor->has_varying_rates) {
        set_rates(executor);
    }
    if (changed) {
        note_sightings(executor, executor->expect->never, result->never);
        note_sightings(executor, executor->expect->visits, result->visits);
        note_sightings(executor, executor->expect->shares, result->shares);
    }
}

/* An action that would fail just as it is done, is done. */
static void end_work(Executor *executor, int machine) {
    const Errand *errand = &executor->errands[machine];
    const int action = errand->choice.node;
    const Microseconds duration = action < 0 ? ENDLESS : executor->simulation->durations[action];
    const bool fails =
        errand->failure != ENDLESS && (duration == ENDLESS || errand->failure < duration);
    const Microseconds end = fails ? errand->failure : duration;
    if (end == ENDLESS || progress_of(executor, action) < end) {
        return;
    }
    npcwhy_state_set_status(executor->now->state, machine, fails ? NPCWHY_FAILED : NPCWHY_DONE);
    if (fails) {
        executor->result->work[action].failed++;
        count_lost(executor, action);
        return;
    }
    count_done(executor, errand);
    if (executor->model->nodes[action].effect_count > 0) {
        apply_effects(executor, action);
    }
    apply_results(executor, errand);
}

/* ---- Ticks ---- */

static void move(Motion *motion, double seconds, Microseconds end) {
    const Input *type = motion->type;
    motion->truth = within_range(type, motion->truth + motion->rate * seconds);
    const bool is_pinned =
        motion->rate < 0 ? number_less_equal(motion->truth, type->minimum)
                         : motion->rate > 0 && number_less_equal(type->maximum, motion->truth);
    if (!is_pinned) {
        motion->pinned_from = -1;
        return;
    }
    const bool top = motion->rate > 0;
    if (motion->pinned_from < 0) {
        motion->pinned_from = end;
        if (motion->spells[top] > motion->earlier_spells[top]) {
            motion->earlier_spells[top] = motion->spells[top];
        }
    }
    motion->spells[top] = end - motion->pinned_from;
}

static void pass_time(Executor *executor, Microseconds span) {
    const double seconds = to_seconds(span);
    world_write_next(executor->world, executor->now->state);
    states_advance(&executor->world->model->layout,
                   &(StateColumns){executor->now->state->values, .pitch = 1, .count = 1}, seconds);
    executor->time += span;
    for (int index = 0; index < executor->simulation->mover_names.count; index++) {
        move(&executor->motions[index], seconds, executor->time);
    }
    for (int machine = 0; machine < executor->model->machine_count; machine++) {
        end_work(executor, machine);
    }
}

static void forget_event(const Executor *executor) {
    executor->now->event = -1;
    executor->now->intent = NULL;
    case_apply(executor->now, executor->world);
}

static void run_tick(Executor *executor, const TickObserver *observer) {
    const Simulation *simulation = executor->simulation;
    History *history = &executor->result->history;
    const Microseconds now = executor->time, left = simulation->length - now;
    const Microseconds span = left < simulation->tick ? left : simulation->tick;
    take_readings(executor);
    for (int machine = 0; machine < executor->model->machine_count; machine++) {
        end_early(executor, machine);
    }
    check_confines(executor, now);
    if (observer) {
        observer->see(observer->context, executor->now, now);
        case_apply(executor->now, executor->world);
    }
    if (span == left) {
        executor->result->last = case_copy(executor->now, history->arena);
    }
    history_decide(history, executor->world, &simulation->schedule, executor->now->state, now,
                   span);
    react(executor);
    pass_time(executor, span);
    if (now == 0) {
        forget_event(executor);
    }
}

static Sighting *no_sightings(Choices choices, Arena *arena) {
    Sighting *sightings = ARENA_NEW(arena, Sighting, choices.count);
    for (int index = 0; index < choices.count; index++) {
        sightings[index] = (Sighting){.first = -1, .since = -1};
    }
    return sightings;
}

static SimulationResult result_make(const Simulation *simulation, int64_t seed,
                                    const Expect *expect, Arena *arena) {
    const Case *subject = simulation->subject;
    SimulationResult result = {simulation,
                               seed,
                               history_make(subject, 0, simulation->length, arena),
                               ARENA_NEW(arena, Work, subject->model->model.node_count),
                               .never = no_sightings(expect->never, arena),
                               .visits = no_sightings(expect->visits, arena),
                               .finishes = no_sightings(expect->finishes, arena),
                               .shares = no_sightings(expect->shares, arena),
                               .breaches = ARENA_NEW(arena, Breach, simulation->confine_count),
                               .fates = ARENA_NEW(arena, Fate, simulation->mover_names.count)};
    for (int index = 0; index < simulation->confine_count; index++) {
        result.breaches[index].time = -1;
    }
    return result;
}

static bool is_pushed_by_fallback(const Executor *executor, int mover) {
    const Simulation *simulation = executor->simulation;
    const Quantity drift = simulation->movers[mover].drift;
    bool by_fallback = drift.formula < 0 && drift.constant * executor->motions[mover].rate <= 0;
    for (int index = 0; by_fallback && index < simulation->rates.count; index++) {
        const Errand *errand = find_errand(executor, &simulation->rates.items[index]);
        by_fallback = !errand || mover_of(&simulation->rates.items[index], errand) != mover ||
                      errand->choice.node < 0 ||
                      model_is_fallback(executor->model, errand->choice.node);
    }
    return by_fallback;
}

/* No decision follows the last tick. This rehearses one, to learn which groups are done along with
 * an action that is done just then. */
static void note_last_finishes(Executor *executor) {
    show_readings(executor);
    world_run(executor->world, executor->now->state, &executor->simulation->schedule);
    for (int machine = 0; machine < executor->model->machine_count; machine++) {
        if (!is_running(executor, machine)) {
            note_ending(executor, machine);
            conduct_see_finishes(
                &executor->onlooker, &executor->result->conduct,
                &(Turn){executor->now, executor->world, machine, .time = executor->time});
        }
    }
}

static void end_run(Executor *executor) {
    SimulationResult *result = executor->result;
    note_last_finishes(executor);
    check_confines(executor, executor->time);
    note_sightings(executor, executor->expect->shares, result->shares);
    for (int index = 0; index < executor->simulation->mover_names.count; index++) {
        const Motion *motion = &executor->motions[index];
        const Input *type = motion->type;
        const double end = motion->rate < 0 ? type->minimum : type->maximum;
        const bool never_moved =
            *variable_value(executor->simulation->subject,
                            executor->simulation->movers[index].variable) == end &&
            motion->pinned_from == executor->simulation->tick;
        result->fates[index] = motion->pinned_from < 0
                                   ? (Fate){motion->truth, .pinned_from = -1}
                                   : (Fate){end, never_moved ? 0 : motion->pinned_from,
                                            motion->earlier_spells[motion->rate > 0],
                                            is_pushed_by_fallback(executor, index)};
    }
    conduct_end(&executor->onlooker, &result->conduct, executor->time);
    result->cycles = executor->onlooker.cycles;
    cycles_sort(&result->cycles);
}

SimulationResult simulation_run(const Simulation *simulation, int64_t seed, npcwhy_world *world,
                                const TickObserver *observer, const Progress *progress,
                                Arena *arena) {
    assert(simulation->tick > 0);
    Case now = case_copy(simulation->subject, arena);
    now.sweep = now.simulate = NULL;
    const Model *model = &now.model->model;
    const Expect *expect = now.expect ? now.expect : expect_make(arena);
    SimulationResult result = result_make(simulation, seed, expect, arena);
    Executor executor = {simulation,
                         model,
                         world,
                         &result,
                         &now,
                         expect,
                         .errands = ARENA_NEW(arena, Errand, model->machine_count),
                         .amounts = ARENA_NEW(arena, double, simulation->results.count),
                         .reckoner = reckoner_make(&simulation->formulas, &now, arena),
                         .onlooker = onlooker_make(model, arena)};
    result.conduct = conduct_make(&executor.onlooker, 0);
    case_apply(&now, world);
    start_motions(&executor, arena);
    history_follow_cells(&result.history, world);
    for (int machine = 0; machine < model->machine_count; machine++) {
        begin_errand(&executor, machine, state_choice(now.state, machine));
    }
    const int64_t count = simulation_tick_count(simulation);
    for (int64_t tick = 0; tick < count; tick++) {
        run_tick(&executor, observer);
        if ((tick + 1) % TICKS_BETWEEN_PROGRESS == 0) {
            progress_show(progress, "simulating", (double)tick, (double)count);
        }
    }
    end_run(&executor);
    reckoner_release(&executor.reckoner);
    return result;
}
