/* search_find, which runs one question through the parts of this folder:
 *
 *   1. Where a contest is to be won among many rivals, the pool climbs to a world (climb.c). That
 *      is often a witness as it stands, and otherwise it is where the sampler starts.
 *   2. tape_compile cuts the question out of the space's graph. Simplifying alone may show that
 *      it is false everywhere.
 *   3. The sampler finds most witnesses quickly, and the solver proves that there are none.
 *      Neither knows how hard the question is, so they take turns, with more effort each time.
 *   4. If the budget runs out first, Z3 is asked. Its solution counts only if the sampler
 *      reaches a witness from it.
 *   5. A witness is rounded, and joins the space's pool. A proof is tested against that pool. */
#include "search/search.h"

#include "search/batch.h"
#include "search/claim.h"
#include "search/solver.h"
#include "search/z3.h"

#include <assert.h>

enum {
    FIRST_STEPS = 24,
    GROWTH = 4,
    SLIGHT_SHARE = 8, /* a thorough turn gets its allowance divided by this, while truths will do */
    NEAR_ATTEMPTS = 12,
    REPLAY_STEPS = 50,
    LARGEST_NONLINEAR = 300, /* values, past which Z3 only wastes its time on products */
    SAMPLING_SHARE = 2,      /* a turn of sampling gets at most the allowance divided by this */
    BUDGET_PER_VALUE = 100,  /* of a tape, which a question gets besides its own */
    CLIMB_COST = 100,        /* for each value of the graph, of one that fails */
    QUICK_CLIMBS = 10,       /* that succeed cost as much */
    COMPILE_COST = 40,       /* for each value of a tape */
    CACHED_VALUES = 1200,    /* and one more for each so many, as the tape outgrows the caches */
    COARSE_GRIDS = 2,        /* that are tried for a witness which is not round */
    COARSE_BUDGET = SEARCH_QUICK / 2,
};

static double effort = 1;

void search_set_effort(double factor) {
    effort = factor;
}

int64_t search_scaled(int64_t budget) {
    return (int64_t)ceil((double)budget * effort);
}

/* Runs the sampler from where it stands, and then from random points, for longer each time. */
static bool sample_with_restarts(Sampler *sampler, int steps, int64_t limit) {
    sampler->ranges = sampler->tape->ranges;
    for (int length = FIRST_STEPS; steps > 0 && sampler->spent < limit; length += length / 4) {
        if (sampler_run(sampler, length)) {
            return true;
        }
        steps -= sampler->tape->has_plan ? 1 : length;
        length = sampler->tape->has_plan ? FIRST_STEPS : length;
        sampler_randomise(sampler);
    }
    return false;
}

static void take_turns(Sampler *sampler, int64_t budget, SearchResult *result, Arena *scratch) {
    /* A step would stray from a witness that only the real planner shows to be one. */
    if (sampler_holds(sampler) || sample_with_restarts(sampler, FIRST_STEPS, budget)) {
        result->verdict = SEARCH_FOUND;
        return;
    }
    Solver solver = solver_make(sampler, scratch);
    int64_t allowance = INT64_C(200) * sampler->tape->count + 20000;
    int steps = GROWTH * FIRST_STEPS;
    for (bool is_last = false; result->verdict == SEARCH_UNDECIDED && !is_last;) {
        /* A turn that would leave too little for the next takes all that there is. */
        const int64_t left = (budget - solver_spent(&solver)) / 2;
        is_last = allowance * GROWTH > left;
        allowance = is_last ? left : allowance;
        for (int is_thorough = 0; is_thorough < 2 && result->verdict == SEARCH_UNDECIDED;
             is_thorough++) {
            const int64_t share =
                is_thorough && !solver.needs_numbers ? allowance / SLIGHT_SHARE : allowance;
            result->verdict = solver_run(&solver, is_thorough, solver_spent(&solver) + share);
        }
        if (result->verdict == SEARCH_UNDECIDED &&
            sample_with_restarts(sampler, steps, sampler->spent + allowance / SAMPLING_SHARE)) {
            result->verdict = SEARCH_FOUND;
        }
        allowance *= GROWTH;
        steps *= steps < 100000 ? GROWTH : 1;
    }
    result->covered = solver_covered(&solver);
    result->spent = solver_spent(&solver) - sampler->spent;
    solver_release(&solver);
}

static bool is_nonlinear(const Tape *tape) {
    bool found = false;
    for (Value value = 0; value < tape->count; value++) {
        const TapeStep *step = &tape->steps[value];
        const bool first_varies = tape->steps[step->operands[0]].operation != OPERATION_CONSTANT;
        const bool second_varies = tape->steps[step->operands[1]].operation != OPERATION_CONSTANT;
        found |= (step->operation == OPERATION_MULTIPLY && first_varies && second_varies) ||
                 (step->operation == OPERATION_DIVIDE && second_varies) ||
                 step->operation == OPERATION_POWER;
    }
    return found;
}

static void ask_z3(Sampler *sampler, Z3Manner manner, SearchResult *result, Arena *scratch) {
    double *point = sampler_point(sampler, scratch);
    const Z3Answer answer = z3_ask(sampler->tape, manner, point);
    result->wanted_z3 = answer == Z3_MISSING;
    if (answer == Z3_UNSATISFIABLE) {
        result->verdict = SEARCH_NONE;
    } else if (answer == Z3_SATISFIABLE) {
        sampler_load(sampler, point);
        result->verdict = sampler_run(sampler, REPLAY_STEPS) ? SEARCH_FOUND : SEARCH_UNDECIDED;
    }
    result->used_z3 = result->verdict != SEARCH_UNDECIDED;
}

/* Z3 first gets the question with its products of unknowns left out, which is quick and often
 * enough for a proof. It gets the products too only if the question is small. */
static void consult_z3(Sampler *sampler, SearchResult *result, Arena *scratch) {
    const bool nonlinear = is_nonlinear(sampler->tape);
    const bool too_hard = nonlinear && sampler->tape->count > LARGEST_NONLINEAR;
    ask_z3(sampler, too_hard ? Z3_LINEAR_GLANCE : Z3_LINEAR, result, scratch);
    if (result->verdict == SEARCH_UNDECIDED && nonlinear && !too_hard) {
        ask_z3(sampler, Z3_NONLINEAR, result, scratch);
    }
}

/* Short runs of the sampler from the anchor end at different witnesses. Gives the nearest. */
static double *nearest_witness(Sampler *sampler, Arena *scratch) {
    double distance = witness_pull_near(sampler);
    double *point = sampler_point(sampler, scratch);
    sampler->stays_near = true;
    for (int attempt = 0; attempt < NEAR_ATTEMPTS && distance > 0; attempt++) {
        sampler_load(sampler, sampler->anchor);
        const double other =
            sampler_run(sampler, FIRST_STEPS) ? witness_pull_near(sampler) : INFINITY;
        if (other < distance) {
            distance = other;
            point = sampler_point(sampler, scratch);
        }
    }
    return point;
}

/* The point that a witness should differ from as little as it can. */
static double *make_anchor(const Space *space, const double *near, Arena *arena) {
    double *anchor = near ? ARENA_COPY(arena, double, near, space->dimension_count)
                          : space_usual_point(space, arena);
    space_move_inside(space, anchor);
    return anchor;
}

static double *finish_witness(Sampler *sampler, const SearchOptions *options, Arena *scratch) {
    if (!options->any_witness && options->near) {
        return nearest_witness(sampler, scratch);
    }
    if (!options->any_witness) {
        witness_round(sampler, scratch);
    }
    return sampler_point(sampler, scratch);
}

/* A point of the pool that refutes the proof is a witness, and shows a fault in the solver. */
static void test_proof_against_pool(const Space *space, Value truth, SearchResult *result,
                                    Arena *arena) {
    result->point = pool_find(space, truth, arena);
    if (result->point) {
        result->verdict = SEARCH_FOUND;
        claim_refuted("no world of %s answers one of the searches", space->record->model->name);
    }
}

/* The point is in `scratch`. */
static SearchResult search_tape(const Space *space, Value truth, const SearchOptions *options,
                                Arena *scratch) {
    const Tape tape = tape_compile(space, truth, scratch);
    SearchResult result = {.verdict = tape.goal == VALUE_FALSE ? SEARCH_NONE : SEARCH_UNDECIDED,
                           .obstacle = tape.has_plan ? SEARCH_NEEDS_PLAN : SEARCH_OUT_OF_BUDGET};
    Sampler sampler = sampler_make(&tape, make_anchor(space, options->near, scratch), scratch);
    if (result.verdict == SEARCH_UNDECIDED) {
        const int64_t budget = search_scaled(options->budget ? options->budget : SEARCH_USUAL);
        sampler_load(&sampler, options->hint ? options->hint : sampler.anchor);
        take_turns(&sampler, budget + search_scaled((int64_t)BUDGET_PER_VALUE * tape.count),
                   &result, scratch);
        sampler.ranges = tape.ranges;
    }
    if (result.verdict == SEARCH_UNDECIDED && options->use_z3) {
        consult_z3(&sampler, &result, scratch);
    }
    if (result.verdict == SEARCH_FOUND) {
        result.point = finish_witness(&sampler, options, scratch);
    }
    result.spent += sampler.spent +
                    (COMPILE_COST + (int64_t)tape.count / CACHED_VALUES) * tape.count +
                    space->graph->count;
    return result;
}

/* The space, with each input held to `spare` decimals beyond those of its step. NULL if the point
 * is on that grid as it is. */
static const Space *coarser_space(const Space *space, int spare, const double *point,
                                  Arena *arena) {
    Space *coarse = ARENA_COPY(arena, Space, space, 1);
    coarse->dimensions = ARENA_COPY(arena, Dimension, space->dimensions, space->dimension_count);
    bool is_round = true;
    for (int index = 0; index < space->dimension_count; index++) {
        Dimension *dimension = &coarse->dimensions[index];
        if (dimension->type && !dimension->type->whole && dimension->low < dimension->high) {
            dimension->places = grid_places(dimension->type->step, 0, PLACES_EXACT - spare) + spare;
            is_round &= grid_floor(point[index], dimension->places) == point[index];
        }
    }
    return is_round ? NULL : coarse;
}

/* Where two products must be equal, rounding any one input breaks the equality. So this searches
 * again with all inputs held to a coarse grid. */
static double *rounder_witness(const Space *space, Value truth, double *point, Arena *scratch) {
    for (int spare = 0; spare < COARSE_GRIDS; spare++) {
        const Space *coarse = coarser_space(space, spare, point, scratch);
        const SearchOptions options = {COARSE_BUDGET, .hint = point};
        double *rounder = coarse ? search_tape(coarse, truth, &options, scratch).point : point;
        if (rounder) {
            return rounder;
        }
    }
    return point;
}

/* Where the pool cannot climb to a contest, the tape seldom does better. So climbing has the larger
 * share of the budget. */
static SearchResult climb_first(const Space *space, Value truth, SearchOptions options,
                                Arena *scratch) {
    const int64_t budget = options.budget ? options.budget : SEARCH_USUAL;
    const int64_t cost = (int64_t)CLIMB_COST * space->record_end;
    double *point = pool_climb(space, options.contest, 0, scratch);
    int failures = 0;
    while (!point && ++failures * cost < search_scaled(budget)) {
        point = pool_climb(space, options.contest, failures, scratch);
    }
    if (point && space_holds_at(space, truth, point)) {
        return (SearchResult){SEARCH_FOUND, point, .spent = failures * cost + cost / QUICK_CLIMBS};
    }
    options.hint = point ? point : options.hint;
    options.budget = point && !options.needs_no_proof ? budget : budget / SLIGHT_SHARE;
    SearchResult result = point || !options.needs_no_proof
                              ? search_tape(space, truth, &options, scratch)
                              : (SearchResult){.verdict = SEARCH_UNDECIDED};
    result.spent += failures * cost;
    result.is_hopeless = budget > SEARCH_QUICK;
    return result;
}

SearchResult search_find(const Space *space, Value truth, const SearchOptions *options,
                         Arena *arena) {
    static const SearchOptions defaults = {0};
    options = options ? options : &defaults;
    if (truth == VALUE_FALSE) {
        return (SearchResult){.verdict = SEARCH_NONE};
    }
    Arena scratch = tool_arena();
    SearchResult result = pool_climbs(space, options->contest)
                              ? climb_first(space, truth, *options, &scratch)
                              : search_tape(space, truth, options, &scratch);
    if (result.point && !options->any_witness && !options->near && !space->pool->winners) {
        result.point = rounder_witness(space, truth, result.point, &scratch);
    }
    if (result.point) {
        result.point = ARENA_COPY(arena, double, result.point, space->dimension_count);
        pool_add(space, result.point);
    } else if (result.verdict == SEARCH_NONE && !options->needs_no_proof) {
        test_proof_against_pool(space, truth, &result, arena);
    }
    arena_release(&scratch);
    assert((result.verdict == SEARCH_FOUND) == (result.point != NULL));
    return result;
}
