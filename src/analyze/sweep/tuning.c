/* Tuning: one whole run for each value of the axis, with its switches, flips and delay. It also
 * notes the first value that has no flips, and the first after it at which they come back. */
#include "analyze/sweep/sweep.h"

#include "base/limits.h"
#include "scenario/run.h"
#include "scenario/simulation.h"

enum { MOST_VALUES = 100000 };

typedef struct {
    Tuning *tuning;
    Case *varied;
    Timeline timeline;     /* if the case has steps */
    Simulation simulation; /* if it has none */
    npcwhy_world *world;
    const Progress *progress;
    Arena *arena;
} Tuner;

static void take_value(Tuner *tuner, double value) {
    const Axis *axis = &tuner->tuning->axis;
    if (axis->is_tick) {
        tuner->simulation.tick = to_microseconds(fmin(value, LIMIT_SECONDS));
    } else {
        *variable_value(tuner->varied, axis->variable) = value;
    }
}

static double count_decisions(Tuner *tuner) {
    const Axis *axis = &tuner->tuning->axis;
    double count = 0;
    for (int index = 0; index < axis->count; index++) {
        take_value(tuner, axis_value(axis, index));
        count += tuner->varied->steps ? tuner->timeline.count
                                      : (double)simulation_tick_count(&tuner->simulation) *
                                            tuner->simulation.seed_count;
    }
    return count;
}

static bool check_size(Tuner *tuner, Diagnostics *diagnostics) {
    const Axis *axis = &tuner->tuning->axis;
    if (axis->is_tick && axis->low < to_seconds(1)) {
        report(diagnostics, axis->place, "a tick must be at least a microsecond, not %s",
               number_shortest(axis->low).text);
    } else if (axis->count > MOST_VALUES) {
        report(diagnostics, axis->place,
               "%s takes %d values, more than the limit of %d runs: use a larger step", axis->name,
               axis->count, MOST_VALUES);
    } else if (count_decisions(tuner) > LIMIT_CELLS) {
        report(diagnostics, axis->place,
               "the %d runs have %s ticks in all, more than the limit of 100 million: use a larger "
               "step, or a shorter run",
               axis->count, number_shortest(count_decisions(tuner)).text);
    } else {
        return true;
    }
    return false;
}

static void note_run(Tuning *tuning, Microseconds length, Fingerprint fingerprint,
                     bool has_bad_number) {
    tuning->length = length;
    tuning->fingerprint = fingerprint_number(tuning->fingerprint, fingerprint);
    tuning->has_bad_number |= has_bad_number;
}

static TuningRow run_once(Tuner *tuner, double value, Arena *scratch) {
    take_value(tuner, value);
    if (tuner->varied->steps) {
        const History history = timeline_history(&tuner->timeline, 0, tuner->world, scratch);
        note_run(tuner->tuning, history.length, history.fingerprint, history.hazard != NULL);
        return (TuningRow){value, history.switches, history.flips, .delay = history.delay};
    }
    const Simulation *simulation = &tuner->simulation;
    const int node_count = simulation->subject->model->model.node_count;
    const Ensemble all = simulation_run_seeds(simulation, NULL, scratch);
    const SeedTally *tallies = all.tallies;
    double *shares = ARENA_NEW(tuner->arena, double, node_count);
    for (int node = ROOT; node < node_count; node++) {
        shares[node] = ensemble_share(&all, node, simulation->length);
    }
    tuner->tuning->seed_count = all.count;
    note_run(tuner->tuning, simulation->length, all.fingerprint, all.has_bad_number);
    return (TuningRow){value,
                       tallies[TALLY_SWITCHES].high,
                       tallies[TALLY_FLIPS].high,
                       {tallies[TALLY_DELAY].high, tallies[TALLY_TOTAL_DELAY].high},
                       tallies[TALLY_LOST].high,
                       shares,
                       all.faulty.count > 0,
                       all.failing.count > 0};
}

static void run_all(Tuner *tuner) {
    Tuning *tuning = tuner->tuning;
    Arena scratch = tool_arena();
    for (int index = 0; index < tuning->axis.count; index++) {
        TuningRow *row = &tuning->rows[index];
        progress_show(tuner->progress, "tuning", index, tuning->axis.count);
        *row = run_once(tuner, axis_value(&tuning->axis, index), &scratch);
        if (!tuning->first_without_flips && row->flips == 0) {
            tuning->first_without_flips = row;
        } else if (tuning->first_without_flips && !tuning->flips_return && row->flips > 0) {
            tuning->flips_return = row;
        }
        arena_reset(&scratch);
    }
    arena_release(&scratch);
}

bool tuning_run(Tuning *tuning, const Case *subject, const Axis *axis, npcwhy_world *world,
                const Progress *progress, Arena *arena, Diagnostics *diagnostics) {
    *tuning = (Tuning){.subject = subject, .axis = *axis};
    Case varied = case_copy(subject, arena);
    Tuner tuner = {tuning, &varied, .world = world, .progress = progress, .arena = arena};
    if (subject->steps ? !timeline_read(&tuner.timeline, &varied, arena, diagnostics)
                       : !simulation_read(&tuner.simulation, &varied, arena, diagnostics)) {
        return false;
    }
    tuning->axis.usual = axis->is_tick ? to_seconds(tuner.simulation.tick) : axis->usual;
    if (!check_size(&tuner, diagnostics)) {
        return false;
    }
    tuning->rows = ARENA_NEW(arena, TuningRow, axis->count);
    run_all(&tuner);
    return true;
}
