#include "base/json_read.h"
#include "base/limits.h"
#include "scenario/simulation.h"

const char *const simulate_keys[SIMULATE_KEY_COUNT] = {"seconds",  "tick",  "drift", "during",
                                                       "duration", "noise", "seed"};

enum { DEFAULT_TICK = SECOND / 10 };

/* Up to here, a JSON number is exactly the whole number that was typed. */
#define LARGEST_SEED 0x1p53

typedef struct {
    Simulation *simulation;
    const Model *model;
    Arena *arena;
    Diagnostics *diagnostics;
} Reader;

/* An object whose keys are the user's names may still have a note. */
static bool is_note(const Json *member) {
    return member->kind == JSON_STRING && name_is(member->key, "note");
}

/* The mover that a member's key names, or -1 after reporting. */
static int read_mover(const Reader *reader, const Json *member) {
    Simulation *simulation = reader->simulation;
    const Place place = json_key_place(member);
    Variable variable;
    if (is_note(member) || !variable_find(simulation->subject, span_of(member->key), place,
                                          &variable, reader->diagnostics)) {
        return -1;
    }
    const char *name = variable_name(simulation->subject, variable, reader->arena);
    if (!variable.type || variable.type->type != TYPE_NUMBER) {
        report(reader->diagnostics, place, "%s is %s, and a simulation moves only numeric inputs",
               name, variable.type ? "not a number" : "a param");
        return -1;
    }
    int count = simulation->mover_names.count;
    const int known = names_find(&simulation->mover_names, span_of(name));
    if (known >= 0) {
        return known;
    }
    *TOOL_PUSH(reader->arena, simulation->movers, count) =
        (Mover){.name = name, .variable = variable};
    return names_add(&simulation->mover_names, reader->arena, name);
}

static const Json *object_or_null(const Reader *reader, const Json *json) {
    return json_expect(json, JSON_OBJECT, reader->diagnostics) ? json : NULL;
}

static void read_drift(const Reader *reader, const Json *object) {
    JSON_EACH(member, object) {
        const int mover = read_mover(reader, member);
        if (mover >= 0) {
            json_read_number(member, &reader->simulation->movers[mover].drift, reader->diagnostics);
        }
    }
}

static void read_noise(const Reader *reader, const Json *object) {
    JSON_EACH(member, object) {
        const int mover = read_mover(reader, member);
        double *noise = mover < 0 ? NULL : &reader->simulation->movers[mover].noise;
        if (noise && json_read_number(member, noise, reader->diagnostics) && *noise < 0) {
            report(reader->diagnostics, json_place(member),
                   "noise is an amplitude, either way from the value, and cannot be negative");
        }
    }
}

static void read_influences(const Reader *reader, Choice during, const Json *object) {
    Simulation *simulation = reader->simulation;
    JSON_EACH(member, object) {
        Influence influence = {during, read_mover(reader, member), 0};
        if (influence.mover >= 0 &&
            json_read_number(member, &influence.rate, reader->diagnostics)) {
            *TOOL_PUSH(reader->arena, simulation->influences, simulation->influence_count) =
                influence;
        }
    }
}

static void read_during(const Reader *reader, const Json *object) {
    JSON_EACH(member, object) {
        Choice during;
        if (!is_note(member) &&
            choice_read(reader->model, span_of(member->key), json_key_place(member), &during,
                        reader->arena, reader->diagnostics)) {
            read_influences(reader, during, object_or_null(reader, member));
        }
    }
}

static void read_duration(const Reader *reader, const Json *member) {
    const Place place = json_key_place(member);
    const int node = 1 + names_require(&reader->model->node_names, span_of(member->key), "action",
                                       place, reader->diagnostics);
    double seconds = 0;
    if (node != ROOT && !node_is_action(&reader->model->nodes[node])) {
        report(reader->diagnostics, place, "%s is a group: give each of its actions a duration",
               reader->model->nodes[node].name);
    } else if (json_read_seconds(member, &seconds, reader->diagnostics)) {
        reader->simulation->durations[node] = to_microseconds(seconds);
    }
}

static void read_durations(const Reader *reader, const Json *object) {
    Simulation *simulation = reader->simulation;
    simulation->durations = ARENA_NEW(reader->arena, Microseconds, reader->model->node_count);
    for (int node = 0; node < reader->model->node_count; node++) {
        simulation->durations[node] = ENDLESS;
    }
    JSON_EACH(member, object) {
        if (!is_note(member)) {
            read_duration(reader, member);
        }
    }
}

static bool read_span(const Reader *reader, const Json *json, Microseconds *span) {
    double seconds = 0;
    if (!json || !json_read_seconds(json, &seconds, reader->diagnostics)) {
        return false;
    }
    if (seconds == 0) {
        report(reader->diagnostics, json_place(json), "%s must be at least a microsecond, 0.000001",
               json->key);
        return false;
    }
    *span = to_microseconds(seconds);
    return true;
}

static void read_clock(const Reader *reader, const Json *const *members) {
    Simulation *simulation = reader->simulation;
    if (!members[SIMULATE_KEY_SECONDS]) {
        report(reader->diagnostics, json_place(simulation->subject->simulate),
               "\"simulate\" needs \"seconds\", how long to run");
    }
    const bool has_length = read_span(reader, members[SIMULATE_KEY_SECONDS], &simulation->length);
    const bool has_tick = !members[SIMULATE_KEY_TICK] ||
                          read_span(reader, members[SIMULATE_KEY_TICK], &simulation->tick);
    if (has_length && has_tick && simulation_tick_count(simulation) > LIMIT_CELLS) {
        report(reader->diagnostics, json_place(members[SIMULATE_KEY_SECONDS]),
               "this is %lld ticks, more than the limit of 100 million; run for less time, or with "
               "a longer tick",
               (long long)simulation_tick_count(simulation));
    }
}

static void read_seed(const Reader *reader, const Json *json) {
    double seed = 0;
    if (!json_read_number(json, &seed, reader->diagnostics)) {
        return;
    }
    if (seed != rint(seed) || fabs(seed) >= LARGEST_SEED) {
        report(reader->diagnostics, json_place(json),
               "seed must be a whole number of at most 15 digits");
    } else {
        reader->simulation->seed = (int64_t)seed;
    }
}

bool simulation_read(Simulation *simulation, const Case *subject, Arena *arena,
                     Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    const Reader reader = {simulation, &subject->model->model, arena, diagnostics};
    const Json *members[SIMULATE_KEY_COUNT];
    *simulation = (Simulation){.subject = subject, .tick = DEFAULT_TICK, .mover_names.exact = true};
    if (!json_read_members(subject->simulate, simulate_keys, SIMULATE_KEY_COUNT, members,
                           diagnostics)) {
        return false;
    }
    read_clock(&reader, members);
    read_drift(&reader, object_or_null(&reader, members[SIMULATE_KEY_DRIFT]));
    read_during(&reader, object_or_null(&reader, members[SIMULATE_KEY_DURING]));
    read_durations(&reader, object_or_null(&reader, members[SIMULATE_KEY_DURATION]));
    read_noise(&reader, object_or_null(&reader, members[SIMULATE_KEY_NOISE]));
    read_seed(&reader, members[SIMULATE_KEY_SEED]);
    return diagnostics->count == errors;
}
