/* Bisection, with a proof that nothing was stepped over. The condition need not be monotonic: it
 * may hold in a window that is narrower than any step.
 *
 *     1. Sample a few steps, and bisect between the last that misses and the first that holds.
 *     2. Ask the solver, which reasons over intervals, for an earlier value that holds. If it
 *        gives one, bisect towards that and ask again. If it proves that there is none, go on.
 *     3. Test that proof with real decisions at up to a thousand steps.
 *     4. Round the result to the number that a designer would name.
 *
 * Where step 2 or 3 fails, every step of the axis is tried instead, and `exactness` says why. In
 * every case a real decision has shown that the condition holds at the value which is returned. */
#include "analyze/switch_point.h"

#include "search/claim.h"
#include "search/search.h"
#include "search/space.h"

#include <assert.h>

enum {
    FIRST_SAMPLES = 16,     /* over the whole axis, before the solver is asked */
    TESTED_STEPS = 1000,    /* over the whole axis, to test a proof */
    FAILED_PROOF_LIMIT = 3, /* after which a search only samples */
    BUDGET_PER_VALUE = 300, /* the solver's operations, for each value of the graph */
    SET_UP_PER_VALUE = 20,  /* what starting the solver counts as, for each value of the graph */
};

/* ---- Finding the first value ---- */

/* The condition holds at `held` and not at `missed`, throughout. Ends when they are neighbours. */
static SwitchPoint bisect(const SwitchSearch *search, double missed, double held) {
    Bisection ends = {held, missed, .places = search->axis->places};
    while (bisection_next(&ends)) {
        bisection_take(&ends, switch_search_holds_at(search, ends.middle));
    }
    return (SwitchPoint){ends.failed, ends.held, ends.held, true};
}

/* Tries every `stride`th step after `from`, and then `to`. Bisects at the first that holds. */
static bool sample(const SwitchSearch *search, double from, double to, int stride,
                   SwitchPoint *point) {
    const Axis *axis = search->axis;
    const int direction = to > from ? 1 : -1;
    const int below = axis_count_below(axis, direction > 0 ? nextafter(from, INFINITY) : from);
    int index = direction > 0 ? below - 1 + stride : below - stride;
    for (double missed = from; missed != to; index += direction * stride) {
        const double step = index >= 0 && index < axis->count ? axis_value(axis, index) : to;
        const double value = direction * step < direction * to ? step : to;
        if (switch_search_holds_at(search, value)) {
            *point = bisect(search, missed, value);
            return true;
        }
        missed = value;
        progress_show(stride == 1 ? search->progress : NULL, "sampling",
                      direction > 0 ? index : axis->count - index, axis->count);
    }
    return false;
}

/* Asks the solver for a value after `from`, up to `to`, at which the condition holds. All else is
 * fixed as the trial has it. */
static SearchResult search_between(SwitchSearch *search, double from, double to, double *witness) {
    Trial *trial = search->trial;
    const int index = trial_dimension(trial, search->axis->variable);
    Dimension *dimension = &trial->space->dimensions[index];
    const double start = grid_next(from, search->axis->places, to > from ? 1 : -1);
    if (to > from ? start >= to : start <= to) {
        return (SearchResult){.verdict = SEARCH_NONE};
    }
    arena_reset(&trial->scratch);
    const double *point = trial_point(trial, &trial->scratch);
    space_fix_all(trial->space, point);
    dimension->low = fmin(start, to);
    dimension->high = fmax(start, to);
    const SearchOptions options = {.budget = SEARCH_QUICK +
                                             (int64_t)BUDGET_PER_VALUE * trial->space->graph->count,
                                   .any_witness = true};
    const SearchResult result = search_find(trial->space, search->truth, &options, &trial->scratch);
    trial->spent += result.spent + (int64_t)SET_UP_PER_VALUE * trial->space->graph->count;
    *witness = result.point ? result.point[index] : NAN;
    return result;
}

/* Moves the switch point back towards `from` until the solver proves that the condition holds
 * nowhere before it. With none `found` yet, the proof must reach `to`. False if the proof fails. */
static bool prove_first(SwitchSearch *search, double from, double to, SwitchPoint *point,
                        bool *found) {
    for (;;) {
        double witness = NAN;
        const SearchResult result =
            search_between(search, from, *found ? point->before : to, &witness);
        if (result.verdict == SEARCH_NONE) {
            return true;
        }
        if (result.verdict == SEARCH_UNDECIDED || !switch_search_holds_at(search, witness)) {
            switch_search_downgrade(
                search, result.obstacle == SEARCH_NEEDS_PLAN ? INEXACT_PLAN : INEXACT_TOO_HARD);
            search->failed_proofs++;
            return false;
        }
        assert(fmin(from, to) <= witness && witness <= fmax(from, to));
        *point = bisect(search, from, witness);
        *found = true;
    }
}

/* Tests a proof against real decisions. False if one contradicts it, which is a solver bug. */
static bool proof_stands(SwitchSearch *search, double from, double to) {
    const Axis *axis = search->axis;
    SwitchPoint point;
    if (!sample(search, from, to, 1 + axis->count / TESTED_STEPS, &point)) {
        return true;
    }
    claim_refuted("nothing changes with %s from %s to %s", axis->name, number_shortest(from).text,
                  number_shortest(to).text);
    switch_search_downgrade(search, INEXACT_TOO_HARD);
    search->failed_proofs = FAILED_PROOF_LIMIT;
    return false;
}

static bool find_unrounded(SwitchSearch *search, double from, double to, SwitchPoint *point) {
    const Axis *axis = search->axis;
    const bool steps_are_all = axis->places == 0 && axis->step == 1;
    const bool can_prove =
        search->trial->space && !search->samples_only && search->failed_proofs < FAILED_PROOF_LIMIT;
    const Exactness earlier = search->exactness;
    bool found = false;
    if (can_prove && (!steps_are_all || axis->count > FIRST_SAMPLES)) {
        found = sample(search, from, to, 1 + axis->count / FIRST_SAMPLES, point);
        if (prove_first(search, from, to, point, &found) &&
            proof_stands(search, from, found ? point->before : to)) {
            return found;
        }
    }
    if (steps_are_all) {
        /* Trying every step is then a proof too, so a failure of the solver costs nothing. */
        search->exactness = earlier;
    } else if (!search->trial->space) {
        switch_search_downgrade(search, INEXACT_LONG_LIST);
    }
    return sample(search, from, found ? point->before : to, 1, point) || found;
}

/* ---- Rounding it ----
 *
 * Comparisons have a tolerance, which moves a switch point off the number that a designer would
 * name: with a weight of 0.1, a switch at 0.95 comes at 0.949999995. So find the comparisons that
 * change there, and on each side the shortest decimal at which they still see their operands as
 * equal. The shorter of those two is the name. */

/* A score that decays equals 0 over a long way, so a band is cut off at this share of the axis's
 * scale. */
#define WIDEST_BAND 1e-4
/* Where the comparison is made outside the graph, a decimal is taken only if it is within both of
 * these: a share of the scale, and a share of its own last place that is too small to be chance. */
#define WIDEST_HIDDEN_BAND 1e-7
#define NO_COINCIDENCE 1e-3
/* Sides this close differ only by rounding. */
#define ROUNDING_NOISE 1e-14

/* The values on one side of a switch point over which some comparisons see their sides as equal. */
typedef struct {
    const SwitchSearch *search;
    Value *changed; /* the comparisons and floors whose results change at the switch point */
    int changed_count;
} Band;

static const double *evaluate_at(const SwitchSearch *search, double value) {
    trial_set(search->trial, search->axis->variable, value);
    return trial_evaluate(search->trial, &search->trial->scratch);
}

/* How far a comparison's sides are apart, or a floor's operand is from a whole number. */
static double gap_of(const Band *band, const double *frame, Value value) {
    const GraphNode *node = &trial_graph(band->search->trial)->nodes[value];
    const double left = frame[node->operands[0]];
    return fabs(left -
                (node->operation == OPERATION_FLOOR ? rint(left) : frame[node->operands[1]]));
}

/* Takes two frames, from either side of the switch point. Collects the comparisons whose sides are
 * equal `inside` and only just unequal `outside`. Sides that jump apart are left out: their band is
 * no wider than the grid, or they are whole results, such as which action is chosen. */
static Band find_band(const SwitchSearch *search, const double *inside, const double *outside) {
    const Graph *graph = trial_graph(search->trial);
    Band band = {.search = search};
    for (Value value = 0; value < graph->count; value++) {
        const Operation operation = graph->nodes[value].operation;
        const bool is_tolerant = operation == OPERATION_FLOOR || operation == OPERATION_LESS ||
                                 operation == OPERATION_LESS_EQUAL || operation == OPERATION_EQUAL;
        if (is_tolerant && inside[value] != outside[value] &&
            gap_of(&band, inside, value) < TOLERANCE &&
            gap_of(&band, outside, value) < 2 * TOLERANCE) {
            *TOOL_PUSH(&search->trial->scratch, band.changed, band.changed_count) = value;
        }
    }
    return band;
}

/* Infinite if any pair of sides is not equal. */
static double widest_gap(const Band *band, const double *frame) {
    double widest = 0;
    for (int index = 0; index < band->changed_count; index++) {
        const double gap = gap_of(band, frame, band->changed[index]);
        widest = gap < TOLERANCE ? fmax(widest, gap) : INFINITY;
    }
    return widest;
}

static double scale_of(const Axis *axis) {
    return fmax(1, fmax(axis->high, -axis->low));
}

/* Drops one decimal after another, from `start` towards `limit`, until the sides meet exactly. It
 * stops short of leaving the band, or of a value where the condition differs from `holds`. */
static double shorten(const Band *band, double start, double limit, bool holds) {
    const double reach = WIDEST_BAND * scale_of(band->search->axis);
    const int direction = limit > start ? 1 : -1;
    double shortest = start;
    bool met = band->changed_count == 0;
    for (int places = PLACES_EXACT; !met && places >= -PLACES_EXACT; places--) {
        const double value = direction * grid_ceiling(direction * start, places) + 0.0;
        if (value == shortest && places < PLACES_EXACT) {
            continue;
        }
        if (direction * value > direction * limit || fabs(value - start) > reach) {
            break;
        }
        const double gap = widest_gap(band, evaluate_at(band->search, value));
        if (isinf(gap) || switch_search_holds_at(band->search, value) != holds) {
            break;
        }
        shortest = value;
        met = gap < ROUNDING_NOISE;
    }
    return shortest;
}

/* Stages compare the costs of plans, and the scores of many targets, outside the graph. No band can
 * be found for those, so this takes the shortest decimal that is very near. */
static void round_by_nearness(SwitchPoint *point, const SwitchSearch *search, double from,
                              double to) {
    double last_place = 1;
    for (int places = 0; places < PLACES_EXACT; places++) {
        const double value = number_round(point->first, places);
        const double reach =
            fmin(WIDEST_HIDDEN_BAND * scale_of(search->axis), NO_COINCIDENCE * last_place);
        if (fabs(value - point->first) <= reach && value >= fmin(from, to) &&
            value <= fmax(from, to)) {
            point->at = value;
            point->inclusive = switch_search_holds_at(search, value);
            return;
        }
        last_place /= 10;
    }
}

/* Sets `at` and `inclusive`. `at` stays between `from` and `to`. */
static void round_point(SwitchPoint *point, const SwitchSearch *search, double from, double to) {
    if (search->axis->places == 0) {
        return;
    }
    arena_reset(&search->trial->scratch);
    const double *before = evaluate_at(search, point->before);
    const double *first = evaluate_at(search, point->first);
    const Band behind = find_band(search, before, first);
    const Band ahead = find_band(search, first, before);
    const double excluded = shorten(&behind, point->before, from, false);
    const double included = shorten(&ahead, point->first, to, true);
    point->inclusive =
        grid_places(included, 0, PLACES_EXACT) <= grid_places(excluded, 0, PLACES_EXACT);
    point->at = point->inclusive ? included : excluded;
    if (behind.changed_count + ahead.changed_count == 0 &&
        (search->is_unseen || trial_record(search->trial)->stage_count > 0)) {
        round_by_nearness(point, search, from, to);
    }
}

bool switch_search_find(SwitchSearch *search, double from, double to, SwitchPoint *point) {
    if (!find_unrounded(search, from, to, point)) {
        return false;
    }
    round_point(point, search, from, to);
    return true;
}
