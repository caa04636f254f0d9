/* Reads a timeline's steps and walks through them; and gives the snapshots of any kind of case. */
#include "scenario/run.h"

#include "scenario/simulation.h"

#include "base/json.h"
#include "runtime/state_json.h"

const char *const step_keys[STEP_KEY_COUNT] = {"at",    "name",   "world", "status",
                                               "event", "intent", "expect"};

typedef struct {
    Case now; /* the world as the steps so far have left it */
    double clock;
    Arena *arena;
    Diagnostics *diagnostics;
} StepReader;

static npcwhy_status read_status(const Json *json, Diagnostics *diagnostics) {
    const int status =
        json->kind == JSON_NULL
            ? NPCWHY_RUNNING
            : json_read_choice(json, status_names, COUNT_OF(status_names), "status", diagnostics);
    return status < 0 ? NPCWHY_RUNNING : (npcwhy_status)status;
}

/* One word for every machine, or a list with one for each. */
static npcwhy_status *read_statuses(const StepReader *reader, const Json *json) {
    const int count = reader->now.model->model.machine_count;
    if (!json) {
        return NULL;
    }
    if (json->kind == JSON_ARRAY && json->count != count) {
        report(reader->diagnostics, json_place(json),
               "a list of statuses needs one for each machine: %d, not %d", count, json->count);
        return NULL;
    }
    npcwhy_status *statuses = ARENA_NEW(reader->arena, npcwhy_status, count);
    for (int machine = 0; machine < count; machine++) {
        if (json->kind == JSON_ARRAY) {
            statuses[machine] = read_status(&json->items[machine], reader->diagnostics);
        } else {
            statuses[machine] = machine > 0 ? statuses[0] : read_status(json, reader->diagnostics);
        }
    }
    return statuses;
}

static double read_time(StepReader *reader, const Json *step, const Json *json) {
    double at = reader->clock;
    if (!json) {
        report(reader->diagnostics, json_place(step),
               "this step has no \"at\", its time in seconds");
    } else if (json_read_seconds(json, &at, reader->diagnostics) && at < reader->clock) {
        report(reader->diagnostics, json_place(json),
               "time runs backwards: this step is at %s s, and the one before it at %s s",
               number_shortest(at).text, number_shortest(reader->clock).text);
    }
    return reader->clock = at;
}

static Step read_step(StepReader *reader, const Json *json) {
    const Json *members[STEP_KEY_COUNT];
    Diagnostics *diagnostics = reader->diagnostics;
    Step step = {.place = json_place(json)};
    if (!json_read_members(json, step_keys, STEP_KEY_COUNT, members, diagnostics)) {
        return step;
    }
    step.at = read_time(reader, json, members[STEP_KEY_AT]);
    step.name = json_read_text(members[STEP_KEY_NAME], diagnostics);
    step.changes = members[STEP_KEY_WORLD];
    case_read_world(&reader->now, step.changes, reader->arena, diagnostics);
    step.statuses = read_statuses(reader, members[STEP_KEY_STATUS]);
    case_read_event(&reader->now, members[STEP_KEY_EVENT], diagnostics);
    case_read_intent(&reader->now, members[STEP_KEY_INTENT], reader->arena, diagnostics);
    step.event = reader->now.event;
    step.intent = reader->now.intent;
    reader->now.event = -1;
    reader->now.intent = NULL;
    step.expect =
        expect_read(members[STEP_KEY_EXPECT], reader->now.model, false, reader->arena, diagnostics);
    return step;
}

/* Later on, whether anything runs is the model's doing, and no fault of the file. */
static void check_first_status(const Timeline *timeline, Diagnostics *diagnostics) {
    const Case *subject = timeline->subject;
    bool ends = false;
    bool runs = false;
    for (int machine = 0; machine < subject->model->model.machine_count; machine++) {
        ends |= timeline->steps->statuses && timeline->steps->statuses[machine] != NPCWHY_RUNNING;
        runs |= npcwhy_state_action(subject->state, machine) != NPCWHY_NONE;
    }
    if (ends && !runs) {
        report(diagnostics,
               json_place(json_member(json_first(subject->steps), step_keys[STEP_KEY_STATUS])),
               "a status tells how the action before the step ended, and the case has no "
               "\"current\"");
    }
}

bool timeline_read(Timeline *timeline, const Case *subject, Arena *arena,
                   Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    if (!json_expect(subject->steps, JSON_ARRAY, diagnostics)) {
        return false;
    }
    const int count = subject->steps->count;
    if (count == 0) {
        report(diagnostics, json_place(subject->steps), "a timeline needs at least one step");
        return false;
    }
    *timeline = (Timeline){subject, ARENA_NEW(arena, Step, count), count};
    StepReader reader = {case_copy(subject, arena), 0, arena, diagnostics};
    for (int index = 0; index < count; index++) {
        timeline->steps[index] = read_step(&reader, &subject->steps->items[index]);
    }
    check_first_status(timeline, diagnostics);
    return diagnostics->count == errors;
}

TimelineWalk timeline_walk(const Timeline *timeline, npcwhy_world *world, Arena *arena) {
    TimelineWalk walk = {timeline, world, arena, NULL, case_copy(timeline->subject, arena)};
    walk.now.sweep = walk.now.steps = NULL;
    return walk;
}

static void leave_step(TimelineWalk *walk) {
    case_apply(&walk->now, walk->world);
    world_run(walk->world, walk->now.state, &walk->now.model->decide);
    world_write_next(walk->world, walk->now.state);
}

static void enter_step(TimelineWalk *walk, const Step *step, double seconds) {
    Case *now = &walk->now;
    Diagnostics already_reported = {.arena = walk->arena};
    case_read_world(now, step->changes, walk->arena, &already_reported);
    npcwhy_state_advance(now->state, seconds);
    for (int machine = 0; step->statuses && machine < now->model->model.machine_count; machine++) {
        npcwhy_state_set_status(now->state, machine, step->statuses[machine]);
    }
    now->event = step->event;
    now->intent = step->intent;
    now->expect = step->expect;
    now->place = step->place;
    case_apply(now, walk->world);
    walk->step = step;
}

bool timeline_next(TimelineWalk *walk) {
    const Step *step = walk->step;
    if (!step) {
        enter_step(walk, walk->timeline->steps, walk->timeline->steps->at);
        return true;
    }
    if (timeline_is_last(walk->timeline, step)) {
        return false;
    }
    leave_step(walk);
    enter_step(walk, step + 1, step[1].at - step->at);
    return true;
}

/* Inputs come in the model's order, so that a picture does not depend on the order of keys. */
static void follow_changed_inputs(History *history, const Timeline *timeline, const Case *now) {
    const Model *model = &now->model->model;
    bool *changed = ARENA_NEW(history->arena, bool, model->input_names.count);
    for (int index = 1; index < timeline->count; index++) {
        JSON_EACH(member, timeline->steps[index].changes) {
            const int input = names_find(&model->input_names, span_of(member->key));
            if (input >= 0) {
                changed[input] = true;
            }
        }
    }
    for (int input = 0; input < model->input_names.count; input++) {
        const Input *type = &model->inputs[input];
        if (changed[input] && (type->type == TYPE_NUMBER || type->type == TYPE_BOOL)) {
            history_follow(history, type->name, type, &now->inputs[input]);
        }
    }
}

History timeline_history(const Timeline *timeline, Microseconds tail, npcwhy_world *world,
                         Arena *arena) {
    const Microseconds start = to_microseconds(timeline->steps[0].at);
    const Microseconds end = to_microseconds(timeline->steps[timeline->count - 1].at) + tail;
    History history = history_make(timeline->subject, start, end - start, arena);
    history.padded = tail > 0;
    TimelineWalk walk = timeline_walk(timeline, world, arena);
    follow_changed_inputs(&history, timeline, &walk.now);
    history_follow_cells(&history, world);
    while (timeline_next(&walk)) {
        const Microseconds now = to_microseconds(walk.step->at);
        const Microseconds next =
            timeline_is_last(timeline, walk.step) ? end : to_microseconds(walk.step[1].at);
        history_decide(&history, world, &world->model->explain, walk.now.state, now, next - now);
    }
    return history;
}

/* Each snapshot is kept and decided again for every edit, so a long run is cut short. */
enum { MOST_TICKS = 10000 };

typedef struct {
    SeeSnapshot *see;
    void *context;
    Microseconds tick;
} Visitor;

static void see_tick(void *context, const Case *snapshot, Microseconds time) {
    const Visitor *visitor = context;
    visitor->see(visitor->context, snapshot,
                 (Succession){CASE_SIMULATION, time > 0, to_seconds(visitor->tick)});
}

static void visit_simulation(const Case *subject, npcwhy_world *world, Visitor visitor,
                             Arena *arena, Diagnostics *diagnostics) {
    Simulation simulation;
    if (simulation_read(&simulation, subject, arena, diagnostics)) {
        if (simulation_tick_count(&simulation) > MOST_TICKS) {
            simulation.length = MOST_TICKS * simulation.tick;
        }
        visitor.tick = simulation.tick;
        simulation_run(&simulation, simulation.seed, world, &(TickObserver){see_tick, &visitor},
                       NULL, arena);
    }
}

bool case_each_snapshot(const Case *subject, npcwhy_world *world, SeeSnapshot *see, void *context,
                        Diagnostics *diagnostics) {
    Arena arena = tool_arena();
    Timeline timeline;
    const CaseKind kind = case_kind(subject);
    if (kind == CASE_SNAPSHOT) {
        see(context, subject, (Succession){0});
    } else if (kind == CASE_SIMULATION) {
        visit_simulation(subject, world, (Visitor){.see = see, .context = context}, &arena,
                         diagnostics);
    } else if (kind == CASE_TIMELINE && timeline_read(&timeline, subject, &arena, diagnostics)) {
        for (TimelineWalk walk = timeline_walk(&timeline, world, &arena); timeline_next(&walk);) {
            const bool follows = walk.step > timeline.steps;
            const double seconds = follows ? walk.step->at - walk.step[-1].at : 0;
            see(context, &walk.now, (Succession){CASE_TIMELINE, follows, seconds});
        }
    }
    arena_release(&arena);
    return kind != CASE_SWEEP;
}
