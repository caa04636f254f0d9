/* Reads `simulate`, and the `within` of its `expect`. */
#include "scenario/simulation.h"

#include "base/json.h"
#include "base/limits.h"

const char *const simulate_keys[SIMULATE_KEY_COUNT] = {"seconds",  "tick",  "drift", "during",
                                                       "duration", "noise", "seed",  "whenDone",
                                                       "fails",    "seeds"};

enum { DEFAULT_TICK = SECOND / 10, MOST_SEEDS = 100000 };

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

static int add_mover(const Reader *reader, Variable variable, bool is_shown) {
    Simulation *simulation = reader->simulation;
    const char *name = variable_name(simulation->subject, variable, reader->arena);
    int mover = names_find(&simulation->mover_names, span_of(name));
    if (mover < 0 || !simulation->movers) {
        int count = mover = names_add(&simulation->mover_names, reader->arena, name);
        *TOOL_PUSH(reader->arena, simulation->movers, count) =
            (Mover){name, variable, .drift.formula = -1};
    }
    simulation->movers[mover].is_shown |= is_shown && variable.type->type != TYPE_WORD;
    return mover;
}

/* What a key may name: a number that changes by degrees, or any input. */
typedef enum { USE_MOVE, USE_SET, USE_WATCH } Use;

/* False after reporting. */
static bool suits(const Reader *reader, const Input *type, const Json *member, Use use) {
    const bool is_fine = type && (type->type == TYPE_NUMBER || use == USE_SET);
    if (!is_fine) {
        report(reader->diagnostics, json_key_place(member), "%s is %s, and %s", member->key,
               type ? "not a number" : "a param",
               use == USE_MOVE  ? "a simulation moves only numeric inputs"
               : use == USE_SET ? "whenDone sets only inputs"
                                : "within is for numeric inputs");
    }
    return is_fine;
}

/* The mover that a member's key names, or -1 after reporting. */
static int read_mover(const Reader *reader, const Json *member, Use use) {
    Variable variable;
    if (is_note(member) ||
        !variable_find(reader->simulation->subject, span_of(member->key), json_key_place(member),
                       &variable, reader->diagnostics) ||
        !suits(reader, variable.kind == VARIABLE_PARAM ? NULL : variable.type, member, use)) {
        return -1;
    }
    return add_mover(reader, variable, use != USE_WATCH);
}

/* Text that is a number, or a value of the type, is not an expression. `type` is NULL for a rate.
 */
static bool is_formula(const Json *json, const Input *type, Arena *arena) {
    double value = 0;
    if (json->kind != JSON_STRING || (type && type->type == TYPE_WORD)) {
        return false;
    }
    return !(type && input_parse_text(type, span_of(json->text), &value)) &&
           !json_read_number(json, &value, &(Diagnostics){.arena = arena});
}

static Quantity read_quantity(const Reader *reader, const Json *json, const Input *type, int list) {
    Quantity quantity = {.formula = -1};
    if (is_formula(json, type, reader->arena)) {
        quantity.formula = formulas_add(&reader->simulation->formulas, json, list,
                                        type && type->type == TYPE_BOOL, reader->arena);
    } else if (type) {
        input_read_json(type, json, &quantity.constant, reader->diagnostics);
    } else {
        json_read_number(json, &quantity.constant, reader->diagnostics);
    }
    return quantity;
}

static const Json *object_or_null(const Reader *reader, const Json *json) {
    return json_expect(json, JSON_OBJECT, reader->diagnostics) ? json : NULL;
}

static const Json *variables_or_null(const Reader *reader, const Json *json) {
    variables_refuse_twice(reader->model, json, reader->diagnostics);
    return object_or_null(reader, json);
}

static void read_drift(const Reader *reader, const Json *object) {
    JSON_EACH(member, object) {
        const int mover = read_mover(reader, member, USE_MOVE);
        if (mover >= 0) {
            reader->simulation->movers[mover].drift = read_quantity(reader, member, NULL, -1);
        }
    }
}

static void read_noise(const Reader *reader, const Json *object) {
    JSON_EACH(member, object) {
        const int mover = read_mover(reader, member, USE_MOVE);
        double *noise = mover < 0 ? NULL : &reader->simulation->movers[mover].noise;
        if (noise && json_read_number(member, noise, reader->diagnostics) && *noise < 0) {
            report(reader->diagnostics, json_place(member),
                   "noise is an amplitude, either way from the value, and cannot be negative");
        }
    }
}

/* The FIELD of a key `target.FIELD`, unless the case has something else of that name; or NULL. */
static const char *own_field_name(const Reader *reader, const Json *member) {
    const Span key = span_of(member->key), prefix = span_of("target.");
    Variable variable;
    const bool is_own = key.length > prefix.length &&
                        name_equals((Span){key.start, prefix.length}, prefix) &&
                        !variable_find(reader->simulation->subject, key, (Place){0}, &variable,
                                       &(Diagnostics){.arena = reader->arena});
    return is_own ? key.start + prefix.length : NULL;
}

/* Gives the type of what it changes, or NULL after reporting. */
static const Input *read_own_field(const Reader *reader, const Json *member, Use use,
                                   Influence *influence) {
    if (influence->list < 0) {
        report(reader->diagnostics, json_key_place(member), "%s has no target",
               pattern_name(reader->model, &influence->action, reader->arena));
        return NULL;
    }
    const Input *list = &reader->model->inputs[influence->list];
    const int field = names_require(&list->field_names, span_of(own_field_name(reader, member)),
                                    "field", json_key_place(member), reader->diagnostics);
    if (field < 0 || !suits(reader, &list->fields[field], member, use)) {
        return NULL;
    }
    const int count = reader->simulation->subject->lists[influence->list].count;
    int *movers = ARENA_NEW(reader->arena, int, count);
    for (int row = 0; row < count; row++) {
        movers[row] = add_mover(
            reader, (Variable){VARIABLE_FIELD, influence->list, row, field, &list->fields[field]},
            true);
    }
    influence->movers = movers;
    return &list->fields[field];
}

static void read_influence(const Reader *reader, Influence influence, const Json *member, Use use) {
    Simulation *simulation = reader->simulation;
    const Input *type = NULL;
    if (own_field_name(reader, member)) {
        type = read_own_field(reader, member, use, &influence);
    } else if ((influence.mover = read_mover(reader, member, use)) >= 0) {
        type = simulation->movers[influence.mover].variable.type;
    }
    if (type) {
        Influences *influences = use == USE_SET ? &simulation->results : &simulation->rates;
        influence.amount = read_quantity(reader, member, use == USE_SET ? type : NULL,
                                         influence.list < 0 ? -1 : influence.list);
        *TOOL_PUSH(reader->arena, influences->items, influences->count) = influence;
    }
}

static bool stands_for(const Model *model, const Pattern *pattern, int node) {
    return node_is_action(&model->nodes[node]) &&
           pattern_matches(model, pattern, node, pattern->choice.target);
}

/* A name may stand for actions with different lists, and what speaks of a target is read for each.
 */
static void read_influences(const Reader *reader, Pattern action, const Json *object, Use use) {
    const Model *model = reader->model;
    JSON_EACH(member, object) {
        if (is_note(member)) {
            continue;
        }
        if (action.choice.node < 0 ||
            (!own_field_name(reader, member) && !is_formula(member, NULL, reader->arena))) {
            read_influence(reader, (Influence){action, .list = ANY_LIST}, member, use);
            continue;
        }
        bool *is_read = ARENA_NEW(reader->arena, bool, model->input_names.count + 1);
        for (int node = ROOT; node < model->node_count; node++) {
            const int list = model->nodes[node].targets;
            if (stands_for(model, &action, node) && !is_read[list + 1]) {
                is_read[list + 1] = true;
                read_influence(reader, (Influence){action, .list = list}, member, use);
            }
        }
    }
}

/* A repeated name may stand beside a path to one of its nodes. */
static const char *action_meaning(const void *context, const char *key, Arena *scratch) {
    const Model *model = context;
    Span id;
    const Span name = model_split_option(model, span_of(key), &id);
    const int node = model_count_nodes(model, name) == 1 ? model_find_node(model, name) : -1;
    return node < 0 ? NULL : choice_name(model, (Choice){node, id.start}, scratch);
}

/* False for a note, and after reporting. */
static bool read_key(const Reader *reader, const Json *member, Pattern *pattern) {
    return !is_note(member) &&
           pattern_read(reader->model, span_of(member->key), json_key_place(member), pattern,
                        reader->arena, reader->diagnostics);
}

static void read_during(const Reader *reader, const Json *object) {
    json_refuse_synonyms(object, action_meaning, reader->model, reader->diagnostics);
    JSON_EACH(member, object) {
        Pattern during;
        if (read_key(reader, member, &during)) {
            read_influences(reader, during, variables_or_null(reader, member), USE_MOVE);
        }
    }
}

/* The same, for a key that must name an action. */
static bool read_action_key(const Reader *reader, const Json *member, Pattern *pattern) {
    if (!read_key(reader, member, pattern)) {
        return false;
    }
    const bool is_action =
        pattern->choice.node >= 0 && node_is_action(&reader->model->nodes[pattern->choice.node]);
    if (!is_action) {
        report(reader->diagnostics, json_key_place(member), "%s is not an action%s", member->key,
               pattern->choice.node < 0 ? "" : ": name one that is in this group");
    }
    return is_action;
}

bool simulation_can_finish(const Simulation *simulation, int action) {
    const Node *nodes = simulation->subject->model->model.nodes;
    bool can = simulation->durations[action] != ENDLESS;
    for (int node = action; node > ROOT; node = nodes[node].parent) {
        can |= nodes[node].done_when != NULL;
    }
    return can;
}

static void read_results(const Reader *reader, const Json *object) {
    json_refuse_synonyms(object, action_meaning, reader->model, reader->diagnostics);
    JSON_EACH(member, object) {
        Pattern action;
        if (!read_action_key(reader, member, &action)) {
            continue;
        }
        bool can_finish = false;
        for (int index = 0; index < pattern_size(&action); index++) {
            can_finish |=
                simulation_can_finish(reader->simulation, pattern_choice(&action, index).node);
        }
        if (!can_finish) {
            report(reader->diagnostics, json_key_place(member),
                   "%s is never done: give it a \"duration\" here, or a \"doneWhen\" in the model",
                   member->key);
        }
        read_influences(reader, action, variables_or_null(reader, member), USE_SET);
    }
}

/* A slip in an id would otherwise mean that nothing fails. */
static void require_target(const Reader *reader, const Pattern *action, Place place) {
    const Case *subject = reader->simulation->subject;
    const char *id = action->choice.target;
    bool is_there = !id;
    for (int index = 0; !is_there && index < pattern_size(action); index++) {
        const int list = reader->model->nodes[pattern_choice(action, index).node].targets;
        Diagnostics *diagnostics = index + 1 < pattern_size(action)
                                       ? &(Diagnostics){.arena = reader->arena}
                                       : reader->diagnostics;
        is_there = list >= 0 &&
                   case_require_row(&subject->lists[list], span_of(id), place, diagnostics) >= 0;
    }
}

static void read_mishaps(const Reader *reader, const Json *object) {
    Simulation *simulation = reader->simulation;
    json_refuse_synonyms(object, action_meaning, reader->model, reader->diagnostics);
    JSON_EACH(member, object) {
        Pattern action;
        double seconds = 0;
        if (read_action_key(reader, member, &action) &&
            json_read_seconds(member, &seconds, reader->diagnostics)) {
            require_target(reader, &action, json_key_place(member));
            *TOOL_PUSH(reader->arena, simulation->mishaps, simulation->mishap_count) =
                (Mishap){action, to_microseconds(seconds)};
        }
    }
}

static void read_confines(const Reader *reader, const Json *object) {
    Simulation *simulation = reader->simulation;
    JSON_EACH(member, object) {
        Confine confine = {.mover = read_mover(reader, member, USE_WATCH)};
        if (confine.mover >= 0 &&
            expect_read_range(member, simulation->movers[confine.mover].variable.type,
                              &confine.allowed, reader->diagnostics)) {
            *TOOL_PUSH(reader->arena, simulation->confines, simulation->confine_count) = confine;
        }
    }
}

typedef struct {
    const Reader *reader;
    Microseconds length;
    bool is_shared; /* the name is repeated, so it yields to a path in the same object */
    int actions;
} Duration;

static void set_duration(void *context, int node) {
    Duration *duration = context;
    Microseconds *slot = &duration->reader->simulation->durations[node];
    if (node_is_action(&duration->reader->model->nodes[node])) {
        *slot = duration->is_shared && *slot != ENDLESS ? *slot : duration->length;
        duration->actions++;
    }
}

static void read_duration(const Reader *reader, const Json *member) {
    const Model *model = reader->model;
    const NodeQuery query = {.name = span_of(member->key)};
    const int count = model_count_nodes(model, query.name);
    double seconds = 0;
    if (count == 0) {
        model_report_node(model, query, json_key_place(member), reader->diagnostics);
    }
    json_read_seconds(member, &seconds, reader->diagnostics);
    Duration duration = {reader, to_microseconds(seconds), .is_shared = count > 1};
    model_visit_nodes(model, query, set_duration, &duration);
    if (count > 0 && duration.actions == 0) {
        report(reader->diagnostics, json_key_place(member),
               "%s is a group: give each of its actions a duration", member->key);
    }
}

static void read_durations(const Reader *reader, const Json *object) {
    Simulation *simulation = reader->simulation;
    simulation->durations = ARENA_NEW(reader->arena, Microseconds, reader->model->node_count);
    for (int node = 0; node < reader->model->node_count; node++) {
        simulation->durations[node] = ENDLESS;
    }
    json_refuse_synonyms(object, action_meaning, reader->model, reader->diagnostics);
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

static void read_seed_count(const Reader *reader, const Json *json) {
    Simulation *simulation = reader->simulation;
    double count = 0;
    if (!json_read_number(json, &count, reader->diagnostics)) {
        return;
    }
    if (count != rint(count) || count < 1 || count > MOST_SEEDS) {
        report(reader->diagnostics, json_place(json),
               "seeds is how many to run: a whole number from 1 to %d", MOST_SEEDS);
    } else if (count > 1 && count * (double)simulation_tick_count(simulation) > LIMIT_CELLS) {
        report(reader->diagnostics, json_place(json),
               "these runs have %s ticks in all, more than the limit of 100 million; take fewer "
               "seeds, or a shorter run",
               number_shortest(count * (double)simulation_tick_count(simulation)).text);
    } else {
        simulation->seed_count = (int)count;
    }
}

bool simulation_read(Simulation *simulation, const Case *subject, Arena *arena,
                     Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    const Reader reader = {simulation, &subject->model->model, arena, diagnostics};
    const Json *members[SIMULATE_KEY_COUNT];
    *simulation = (Simulation){
        .subject = subject, .tick = DEFAULT_TICK, .seed_count = 1, .mover_names.exact = true};
    if (!json_read_members(subject->simulate, simulate_keys, SIMULATE_KEY_COUNT, members,
                           diagnostics)) {
        return false;
    }
    read_clock(&reader, members);
    read_drift(&reader, variables_or_null(&reader, members[SIMULATE_KEY_DRIFT]));
    read_during(&reader, object_or_null(&reader, members[SIMULATE_KEY_DURING]));
    read_durations(&reader, object_or_null(&reader, members[SIMULATE_KEY_DURATION]));
    read_noise(&reader, variables_or_null(&reader, members[SIMULATE_KEY_NOISE]));
    read_seed(&reader, members[SIMULATE_KEY_SEED]);
    read_seed_count(&reader, members[SIMULATE_KEY_SEEDS]);
    read_results(&reader, object_or_null(&reader, members[SIMULATE_KEY_WHEN_DONE]));
    read_mishaps(&reader, object_or_null(&reader, members[SIMULATE_KEY_FAILS]));
    read_confines(&reader,
                  variables_or_null(&reader, subject->expect ? subject->expect->within : NULL));
    simulation->schedule = history_schedule(subject->model, arena);
    formulas_compile(&simulation->formulas, reader.model, arena, diagnostics);
    return diagnostics->count == errors;
}
