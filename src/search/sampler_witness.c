/* Witness rounding: turns the first witness that a search came upon into one that a person would
 * have written. It is greedy, one slot at a time, and takes back any move after which the goal
 * is false.
 *
 * witness_round gives each slot the fewest decimal places that it can have alone. It then makes
 * the changes that take several slots at once: no current action, no resting target, one element
 * fewer. Last it tries the anchor's value for each slot, and rounds those that are left while the
 * sampler repairs the others. witness_pull_near puts back the anchor's values where it can, and
 * bisects each other slot towards the anchor. */
#include "search/sampler.h"

#include "base/limits.h"

#include <assert.h>

enum {
    REPAIR_STEPS = 5,
    REPAIR_LEVELS = 3, /* of places, at which a slot is rounded by moving the others */
    REPAIRED_SLOTS = 12,
    SMALL_COUNT = 12, /* a count of attempts is tried at each value below this */
    EXACT_LEVELS = 4, /* an edge with this many more places than a round number is worth keeping */
};

/* How far the tolerance can shift an edge, behind a weight of a hundredth. */
#define EDGE_BAND 1e-7

static double anchor_of(const Sampler *sampler, Value slot) {
    const int dimension = sampler->tape->steps[slot].dimension;
    return dimension < 0 ? sampler->frame[slot] : sampler->anchor[dimension];
}

/* With a planner, a witness is judged by the real plan and not by the tape. */
#define ASSERT_WITNESS(sampler)                                                                    \
    assert((sampler)->tape->has_plan || (sampler)->frame[(sampler)->tape->goal] != 0)

/* Moves a slot if the goal still holds there, and otherwise leaves it. */
static bool try_value(Sampler *sampler, Value slot, double value) {
    const double before = sampler->frame[slot];
    if (value == before || !interval_contains(sampler->ranges[slot], value)) {
        return value == before;
    }
    sampler_set(sampler, slot, value);
    if (sampler_holds(sampler)) {
        return true;
    }
    sampler_set(sampler, slot, before);
    return false;
}

/* Twice, since putting one back can free another. */
static void restore_anchors(Sampler *sampler) {
    for (int index = 0; index < 2 * sampler->tape->slot_count; index++) {
        const Value slot = sampler->tape->slots[index % sampler->tape->slot_count];
        try_value(sampler, slot, anchor_of(sampler, slot));
    }
}

/* The places that a slot has beyond those of a round number. */
static int extra_places(const Sampler *sampler, Value slot) {
    const TapeStep *step = &sampler->tape->steps[slot];
    const double value = sampler->frame[slot];
    const int places = grid_places(value, step->round_places, step->places);
    return value == anchor_of(sampler, slot) ? 0 : places - step->round_places;
}

static int total_extra_places(const Sampler *sampler) {
    int total = 0;
    for (int index = 0; index < sampler->tape->slot_count; index++) {
        total += extra_places(sampler, sampler->tape->slots[index]);
    }
    return total;
}

/* The nearer neighbour with that many places, or the farther. */
static double neighbour(double value, int places, bool farther) {
    const double below = grid_floor(value, places);
    const double above = grid_ceiling(value, places);
    return (value - below <= above - value) != farther ? below : above;
}

static void round_slot(Sampler *sampler, Value slot) {
    const int first = sampler->tape->steps[slot].round_places;
    const int end = first + extra_places(sampler, slot);
    const double value = sampler->frame[slot];
    for (int places = first; places < end; places++) {
        if (try_value(sampler, slot, neighbour(value, places, false)) ||
            try_value(sampler, slot, neighbour(value, places, true))) {
            return;
        }
    }
}

static void round_slots(Sampler *sampler) {
    for (int index = 0; index < sampler->tape->slot_count; index++) {
        round_slot(sampler, sampler->tape->slots[index]);
    }
}

/* On a thin set no slot can move alone. This moves one, lets the sampler move the others until
 * the goal holds again, and keeps the result if it has fewer places in all. */
static bool round_with_repair(Sampler *sampler, Value slot, double value, double *saved) {
    const size_t size = (size_t)sampler->tape->count * sizeof *saved;
    const int before = total_extra_places(sampler);
    if (!interval_contains(sampler->ranges[slot], value)) {
        return false;
    }
    memcpy(saved, sampler->frame, size);
    sampler_set(sampler, slot, value);
    sampler->frozen = slot;
    const bool repaired = sampler_run(sampler, REPAIR_STEPS);
    sampler->frozen = VALUE_FALSE;
    for (int index = 0; repaired && index < sampler->tape->slot_count; index++) {
        const Value other = sampler->tape->slots[index];
        if (sampler->frame[other] != saved[other]) {
            round_slot(sampler, other);
        }
    }
    if (repaired && total_extra_places(sampler) < before) {
        return true;
    }
    memcpy(sampler->frame, saved, size);
    return false;
}

static void round_together(Sampler *sampler, Value slot, double *saved) {
    const int first = sampler->tape->steps[slot].round_places;
    for (int level = 0; level < REPAIR_LEVELS && level < extra_places(sampler, slot); level++) {
        const double value = sampler->frame[slot];
        if (round_with_repair(sampler, slot, neighbour(value, first + level, false), saved) ||
            round_with_repair(sampler, slot, neighbour(value, first + level, true), saved)) {
            return;
        }
    }
}

/* A slot stands at the edge of where the goal holds. This moves it outwards to the short decimal
 * that the edge stands for, such as 0.95 for 0.949999999, or else to a round number a little way
 * past it. */
static void round_past_edge(Sampler *sampler, Value slot, int direction) {
    const TapeStep *step = &sampler->tape->steps[slot];
    const double edge = sampler->frame[slot];
    const double exact =
        direction * grid_ceiling(direction * edge, step->round_places + EXACT_LEVELS);
    if (step->whole || (fabs(exact - edge) <= EDGE_BAND && try_value(sampler, slot, exact + 0.0))) {
        return;
    }
    for (int places = step->round_places + 1; places < step->places; places++) {
        if (try_value(sampler, slot, direction * grid_ceiling(direction * edge, places) + 0.0)) {
            return;
        }
    }
}

/* Bisects between a slot's value and the anchor's, for the nearest at which the goal holds. */
static void pull(Sampler *sampler, Value slot) {
    const int places = sampler->tape->steps[slot].places;
    const int direction = sampler->frame[slot] > anchor_of(sampler, slot) ? 1 : -1;
    Bisection nearest = {sampler->frame[slot], number_round(anchor_of(sampler, slot), places),
                         .places = places};
    while (bisection_next(&nearest)) {
        bisection_take(&nearest, try_value(sampler, slot, nearest.middle));
    }
    round_past_edge(sampler, slot, direction);
}

/* ---- Changes to several slots at once ---- */

typedef struct {
    Sampler *sampler;
    const Space *space;
    double *point; /* where the sampler stands */
    double *trial; /* equal to `point`, but for the change that is being tried */
} Shrinker;

static double *state_at(const Shrinker *shrinker, int position) {
    return &shrinker->trial[space_find(shrinker->space, DIMENSION_STATE, position, 0, 0)];
}

/* Keeps the trial if the goal holds there, and otherwise takes it back. Loading it moves it into
 * the ranges, which leaves a fixed dimension as it was. */
static bool settle(const Shrinker *shrinker) {
    const size_t size = (size_t)shrinker->space->dimension_count * sizeof(double);
    if (memcmp(shrinker->trial, shrinker->point, size) == 0) {
        return false;
    }
    sampler_load(shrinker->sampler, shrinker->trial);
    const bool holds = sampler_holds(shrinker->sampler);
    if (holds) {
        sampler_write_point(shrinker->sampler, shrinker->point);
    } else {
        sampler_load(shrinker->sampler, shrinker->point);
    }
    memcpy(shrinker->trial, shrinker->point, size);
    return holds;
}

/* Validity ties a machine's action to its timers, so they cannot be reset one by one. This resets
 * all from `first` to the last timer together. */
static void reset_machine(const Shrinker *shrinker, const MachineLayout *machine, int first) {
    for (int position = first; position < machine->elapsed + machine->depth; position++) {
        *state_at(shrinker, position) =
            shrinker->space->record->layout->variables[position].initial;
    }
    settle(shrinker);
}

static void shrink_count(const Shrinker *shrinker, int position) {
    for (int count = 0; count < SMALL_COUNT && count < *state_at(shrinker, position); count++) {
        *state_at(shrinker, position) = count;
        settle(shrinker);
    }
}

static void shrink_state(const Shrinker *shrinker, const NodeLayout *positions) {
    for (int entry = 0; positions->resting >= 0 && entry < LIMIT_RESTING; entry++) {
        *state_at(shrinker, positions->cooldown + entry) = 0;
        *state_at(shrinker, positions->resting + entry) = -1;
        settle(shrinker);
    }
    /* One second is a cooldown that play is likely to reach. */
    if (positions->cooldown >= 0 && *state_at(shrinker, positions->cooldown) > 1) {
        *state_at(shrinker, positions->cooldown) = 1;
        settle(shrinker);
    }
    if (positions->retries >= 0) {
        shrink_count(shrinker, positions->retries);
    }
    if (positions->repeats >= 0) {
        shrink_count(shrinker, positions->repeats);
    }
}

/* The list that a current or resting target is from, or -1. */
static int list_of_target(const Shrinker *shrinker, const StateVariable *variable) {
    const Record *record = shrinker->space->record;
    const int node =
        variable->kind == STATE_RESTING
            ? variable->owner
            : (int)*state_at(shrinker, record->layout->machines[variable->owner].action);
    return node < 0 ? -1 : record->model->nodes[node].targets;
}

/* Moves up the targets of the state that come after a row. False if one of them is that row. */
static bool renumber_targets(const Shrinker *shrinker, int list, int removed) {
    const StateLayout *layout = shrinker->space->record->layout;
    bool is_spare = true;
    for (int target = 0; target < layout->target_count; target++) {
        double *row = state_at(shrinker, layout->targets[target]);
        if (list_of_target(shrinker, &layout->variables[layout->targets[target]]) == list) {
            is_spare &= *row != removed;
            *row -= *row > removed;
        }
    }
    return is_spare;
}

static bool try_without_element(const Shrinker *shrinker, int list, int removed) {
    const Space *space = shrinker->space;
    double *trial = shrinker->trial;
    if (!renumber_targets(shrinker, list, removed)) {
        memcpy(trial, shrinker->point, (size_t)space->dimension_count * sizeof *trial);
        return false;
    }
    const int length = space_find(space, DIMENSION_INPUT, list, 0, 0);
    for (int row = removed; row + 1 < fmin(trial[length], space->list_bound); row++) {
        for (int field = 0; field < space->record->model->inputs[list].field_names.count; field++) {
            trial[space_find(space, DIMENSION_FIELD, list, row, field)] =
                trial[space_find(space, DIMENSION_FIELD, list, row + 1, field)];
        }
    }
    trial[length]--;
    return settle(shrinker);
}

/* A list is best short, however round its length. A dimension of the caller's own may count up
 * along the rows, and must then go down with them. */
static void shrink_list(const Shrinker *shrinker, int list) {
    const Space *space = shrinker->space;
    const int length = space_find(space, DIMENSION_INPUT, list, 0, 0);
    for (int row = (int)fmin(shrinker->point[length], space->list_bound) - 1; row >= 0; row--) {
        bool is_gone = try_without_element(shrinker, list, row);
        for (int own = length; !is_gone && own < space->dimension_count; own++) {
            const Dimension *dimension = &space->dimensions[own];
            if (dimension->kind == DIMENSION_EXTRA && shrinker->point[own] > dimension->low) {
                shrinker->trial[own]--;
                is_gone = try_without_element(shrinker, list, row);
            }
        }
    }
}

/* Drops the copies of a last row that the witness does not need. */
static void shorten_long_lists(Sampler *sampler) {
    const Space *space = sampler->tape->space;
    for (int index = 0; index < sampler->tape->slot_count; index++) {
        const Value slot = sampler->tape->slots[index];
        const int number = sampler->tape->steps[slot].dimension;
        if (number >= 0 && dimension_is_length(&space->dimensions[number]) &&
            sampler->frame[slot] > space->list_bound &&
            !try_value(sampler, slot, space->list_bound)) {
            pull(sampler, slot);
        }
    }
}

static void shrink(Sampler *sampler, Arena *arena) {
    const Space *space = sampler->tape->space;
    const Model *model = space->record->model;
    const StateLayout *layout = space->record->layout;
    shorten_long_lists(sampler);
    const Shrinker shrinker = {sampler, space, sampler_point(sampler, arena),
                               sampler_point(sampler, arena)};
    for (int machine = 0; machine < model->machine_count; machine++) {
        reset_machine(&shrinker, &layout->machines[machine], layout->machines[machine].action);
        reset_machine(&shrinker, &layout->machines[machine], layout->machines[machine].elapsed);
    }
    for (int node = ROOT; node < model->node_count; node++) {
        shrink_state(&shrinker, &layout->nodes[node]);
    }
    for (int input = 0; input < model->input_names.count; input++) {
        if (model->inputs[input].type == TYPE_LIST) {
            shrink_list(&shrinker, input);
        }
    }
}

/* ---- All together ---- */

void witness_round(Sampler *sampler, Arena *arena) {
    double *saved = ARENA_NEW(arena, double, sampler->tape->count);
    ASSERT_WITNESS(sampler);
    sampler->stays_near = true;
    round_slots(sampler);
    shrink(sampler, arena);
    int repaired = 0;
    for (int index = 0; index < 2 * sampler->tape->slot_count; index++) {
        const Value slot = sampler->tape->slots[index % sampler->tape->slot_count];
        if (!try_value(sampler, slot, anchor_of(sampler, slot)) &&
            extra_places(sampler, slot) > 0 && repaired++ < REPAIRED_SLOTS) {
            round_together(sampler, slot, saved);
        }
    }
    round_slots(sampler);
    shrink(sampler, arena);
    restore_anchors(sampler);
    ASSERT_WITNESS(sampler);
}

double witness_pull_near(Sampler *sampler) {
    double distance = 0;
    restore_anchors(sampler);
    for (int index = 0; index < sampler->tape->slot_count; index++) {
        const Value slot = sampler->tape->slots[index];
        const Interval range = sampler->ranges[slot];
        if (!try_value(sampler, slot, anchor_of(sampler, slot))) {
            pull(sampler, slot);
            const double moved = fabs(sampler->frame[slot] - anchor_of(sampler, slot));
            distance += 1 + fmin(moved / (range.high - range.low), 1);
        }
    }
    ASSERT_WITNESS(sampler);
    return distance;
}
