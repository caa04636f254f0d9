/* The executor. Each tick it shows the NPC a reading of the world, lets it decide, and moves the
 * world and the work on to the next tick. */
#include "scenario/simulation.h"

#include "base/random.h"
#include "runtime/planner.h"

enum { TICKS_BETWEEN_PROGRESS = 1 << 14 };

typedef struct {
    double truth, rate;
    double *reading; /* in the snapshot */
    Random random;
} Motion;

typedef struct {
    const Simulation *simulation;
    const Model *model;
    npcwhy_world *world;
    SimulationResult *result;
    Case *now;
    Motion *motions; /* for each mover */
} Executor;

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
            (Motion){*reading, 0, reading, noise_stream(simulation->seed, mover->name)};
        history_follow(&executor->result->history, mover->name, mover->variable.type, reading);
    }
}

static double within_range(const Input *type, double value) {
    return value > type->minimum ? (value < type->maximum ? value : type->maximum) : type->minimum;
}

static double as_input(const Input *type, double value) {
    return within_range(type, type->whole ? floor(value + 0.5 + TOLERANCE) : value);
}

/* The world borrows the snapshot's lists, so it sees a changed field as it is. */
static void take_readings(const Executor *executor) {
    for (int index = 0; index < executor->simulation->mover_names.count; index++) {
        const Mover *mover = &executor->simulation->movers[index];
        Motion *motion = &executor->motions[index];
        const double error = mover->noise * (2 * random_fraction(&motion->random) - 1);
        *motion->reading = as_input(mover->variable.type, motion->truth + error);
        if (mover->variable.kind == VARIABLE_INPUT) {
            npcwhy_set_input(executor->world, mover->variable.index, *motion->reading);
        }
    }
}

static bool is_under_way(const Executor *executor, Choice wanted) {
    for (int machine = 0; machine < executor->model->machine_count; machine++) {
        const Choice choice = world_choice(executor->world, machine);
        if (choice_matches(executor->model, wanted, choice.node, choice.target)) {
            return true;
        }
    }
    return false;
}

static void set_rates(const Executor *executor) {
    const Simulation *simulation = executor->simulation;
    for (int index = 0; index < simulation->mover_names.count; index++) {
        executor->motions[index].rate = simulation->movers[index].drift;
    }
    for (int index = 0; index < simulation->influence_count; index++) {
        const Influence *influence = &simulation->influences[index];
        if (is_under_way(executor, influence->during)) {
            executor->motions[influence->mover].rate += influence->rate;
        }
    }
}

static void note_first_runs(const Executor *executor, Choices choices, Microseconds *times,
                            Microseconds now) {
    for (int index = 0; index < choices.count; index++) {
        if (times[index] < 0 && is_under_way(executor, choices.items[index])) {
            times[index] = now;
        }
    }
}

/* An action's progress is its own timer, which a switch resets and a push keeps. */
static Microseconds progress_of(const Executor *executor, int action) {
    const npcwhy_state *state = executor->now->state;
    return to_microseconds(
        state->values[layout_elapsed(&state->model->layout, &executor->model->nodes[action])]);
}

static void note_interruption(const Executor *executor, int machine) {
    const npcwhy_state *state = executor->now->state;
    const int action = npcwhy_state_action(state, machine);
    if (action < 0 || executor->simulation->durations[action] == ENDLESS ||
        state->values[state->model->layout.machines[machine].status] != NPCWHY_RUNNING ||
        executor->world->frame[state->model->record.nodes[action].suspended] != 0) {
        return;
    }
    executor->result->work[action].interrupted++;
    executor->result->work[action].lost += progress_of(executor, action);
    executor->result->lost += progress_of(executor, action);
}

static void react(const Executor *executor, Microseconds now) {
    bool changed = now == 0;
    for (int machine = 0; machine < executor->model->machine_count; machine++) {
        if (world_decision(executor->world, machine).change != NPCWHY_CHANGE_CONTINUE) {
            note_interruption(executor, machine);
            changed = true;
        }
    }
    const Expect *expect = executor->now->expect;
    if (changed) {
        set_rates(executor);
    }
    if (changed && expect) {
        note_first_runs(executor, expect->never, executor->result->never_times, now);
        note_first_runs(executor, expect->visits, executor->result->visit_times, now);
    }
}

static void set_input(const Executor *executor, int input, double value) {
    const Input *type = &executor->model->inputs[input];
    const int mover = names_find(&executor->simulation->mover_names, span_of(type->name));
    executor->now->inputs[input] = as_input(type, value);
    npcwhy_set_input(executor->world, input, executor->now->inputs[input]);
    if (mover >= 0) {
        executor->motions[mover].truth = executor->now->inputs[input];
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

static void finish_work(const Executor *executor, int machine) {
    const int action = npcwhy_state_action(executor->now->state, machine);
    const Microseconds duration = action < 0 ? ENDLESS : executor->simulation->durations[action];
    if (duration == ENDLESS || progress_of(executor, action) < duration) {
        return;
    }
    npcwhy_state_set_status(executor->now->state, machine, NPCWHY_DONE);
    executor->result->work[action].finished++;
    if (executor->model->nodes[action].effect_count > 0) {
        apply_effects(executor, action);
    }
}

static void pass_time(const Executor *executor, Microseconds span) {
    const double seconds = to_seconds(span);
    world_write_next(executor->world, executor->now->state);
    npcwhy_state_advance(executor->now->state, seconds);
    for (int index = 0; index < executor->simulation->mover_names.count; index++) {
        Motion *motion = &executor->motions[index];
        motion->truth = within_range(executor->simulation->movers[index].variable.type,
                                     motion->truth + motion->rate * seconds);
    }
    for (int machine = 0; machine < executor->model->machine_count; machine++) {
        finish_work(executor, machine);
    }
}

static void forget_event(const Executor *executor) {
    executor->now->event = -1;
    executor->now->intent = NULL;
    case_apply(executor->now, executor->world);
}

static void run_tick(const Executor *executor, Microseconds now, const TickObserver *observer) {
    const Simulation *simulation = executor->simulation;
    History *history = &executor->result->history;
    const Microseconds left = simulation->length - now;
    const Microseconds span = left < simulation->tick ? left : simulation->tick;
    take_readings(executor);
    if (observer) {
        observer->see(observer->context, executor->now, now);
        case_apply(executor->now, executor->world);
    }
    if (span == left) {
        executor->result->last = case_copy(executor->now, history->arena);
    }
    history_decide(history, executor->world, executor->now->state, now, span);
    react(executor, now);
    pass_time(executor, span);
    if (now == 0) {
        forget_event(executor);
    }
}

static Microseconds *no_times(int count, Arena *arena) {
    Microseconds *times = ARENA_NEW(arena, Microseconds, count);
    for (int index = 0; index < count; index++) {
        times[index] = -1;
    }
    return times;
}

SimulationResult simulation_run(const Simulation *simulation, npcwhy_world *world,
                                const TickObserver *observer, const Progress *progress,
                                Arena *arena) {
    Case now = case_copy(simulation->subject, arena);
    now.sweep = now.simulate = NULL;
    SimulationResult result = {
        .simulation = simulation,
        .history = history_make(&now, 0, simulation->length, arena),
        .work = ARENA_NEW(arena, Work, now.model->model.node_count),
        .never_times = no_times(now.expect ? now.expect->never.count : 0, arena),
        .visit_times = no_times(now.expect ? now.expect->visits.count : 0, arena),
    };
    Executor executor = {simulation, &now.model->model, world, &result, &now, NULL};
    case_apply(&now, world);
    start_motions(&executor, arena);
    history_follow_cells(&result.history, world);
    const int64_t count = simulation_tick_count(simulation);
    for (int64_t tick = 0; tick < count; tick++) {
        run_tick(&executor, tick * simulation->tick, observer);
        if ((tick + 1) % TICKS_BETWEEN_PROGRESS == 0) {
            progress_show(progress, "simulating", (double)tick, (double)count);
        }
    }
    return result;
}

void simulation_check(const SimulationResult *result, Failures *failures) {
    const Expect *expect = result->simulation->subject->expect;
    const Model *model = &result->history.model->model;
    if (!expect) {
        return;
    }
    if (expect->max_switches >= 0 && result->history.switches > expect->max_switches) {
        failures_add(failures, "expected at most %d switch%s, got %lld", expect->max_switches,
                     expect->max_switches == 1 ? "" : "es", (long long)result->history.switches);
    }
    for (int index = 0; index < expect->never.count; index++) {
        if (result->never_times[index] >= 0) {
            failures_add(failures, "expected never %s, but it runs at %s s",
                         choice_name(model, expect->never.items[index], failures->arena),
                         seconds_text(result->never_times[index]).text);
        }
    }
    for (int index = 0; index < expect->visits.count; index++) {
        if (result->visit_times[index] < 0) {
            failures_add(failures, "expected a visit to %s, but it never runs",
                         choice_name(model, expect->visits.items[index], failures->arena));
        }
    }
}
