/* Branch and prune, with conflict-driven clause learning. The first box is the whole tape with its
 * goal taken as true. For each box:
 *
 *   1. Prune. Propagate ranges (solver_box.c). To be thorough, also find equal values, and look for
 *      a linear contradiction (solver_linear.c). That costs far more, and a model of bools and
 *      thresholds seldom needs it.
 *   2. If the box is empty, learn a clause from the conflict (solver_conflict.c). Go back to the
 *      first box in which that clause forces a literal, and impose that.
 *   3. Branch on the action that a second decision starts from, or else on the truth that has been
 *      most active in recent conflicts.
 *   4. Failing both, let the sampler take a few steps in the box. A witness ends the search.
 *      Otherwise branch on the highest open choice that it passed, or on the range of an input.
 *
 * The goal holds nowhere once a conflict rests on no branch. */
#include "search/solver.h"

enum {
    STEPS_PER_BOX = 3,
    MOST_STEPS_PER_BOX = 12, /* for as long as the sampler meets nothing to branch on */
    FEW_VALUES = 2048,       /* a range of whole numbers this small has few cases, as a truth has */
};

/* As a share of what one conflict adds. Below this, the sampler is the better guide. */
#define FADED_ACTIVITY 0.01

Solver solver_make(Sampler *sampler, Arena *arena) {
    Solver solver = {box_make(sampler->tape, arena), sampler, .scratch = tool_arena()};
    solver.marks = ARENA_NEW(arena, bool, sampler->tape->count);
    TOOL_PUSH(arena, solver.levels, solver.level_count)->open = 1;
    return solver;
}

void solver_release(Solver *solver) {
    arena_release(&solver->scratch);
}

static Literal split_range(const Solver *solver, Value slot) {
    const TapeStep *step = &solver->box.tape->steps[slot];
    const Interval range = solver->box.ranges[slot];
    /* Only the first seconds of a timer's range tend to matter. */
    const double high =
        step->places == PLACES_SECONDS ? fmin(range.high, 4 * fabs(range.low) + 16) : range.high;
    const double quarter = high / 4 - range.low / 4;
    double cut =
        grid_floor(number_roundest(range.low + quarter, high - quarter, range.low + 2 * quarter),
                   step->places);
    cut = cut >= range.low && cut < range.high ? cut
                                               : grid_middle(range.low, range.high, step->places);
    return (Literal){slot, 0, cut, grid_next(cut, step->places, 1),
                     solver->sampler->frame[slot] > cut};
}

/* The literal to try first. For a truth or a range, it is the half that the sampler stands in. */
static Literal split_at(const Solver *solver, Value value) {
    const TapeStep *steps = solver->box.tape->steps;
    const Operation operation = steps[value].operation;
    if (steps[value].truth) {
        return literal_of_truth(value, solver->sampler->frame[value] != 0);
    }
    if (operation == OPERATION_MINIMUM || operation == OPERATION_MAXIMUM) {
        const Value representative = solver->box.representatives[value];
        return (Literal){steps[representative].operation == operation ? representative : value,
                         .choice = 1};
    }
    return split_range(solver, value);
}

/* Cutting such a range in two can go on almost without end. */
static bool has_many_values(const Box *box, Value value) {
    const Interval range = box->ranges[value];
    return !box->tape->steps[value].whole || range.high - range.low > FEW_VALUES;
}

/* Marks what a value still depends on in this box. */
static void mark_below(Solver *solver, Value top, bool is_thorough) {
    const Box *box = &solver->box;
    solver->marks[top] = true;
    for (Value value = top; value > VALUE_NONE; value--) {
        const TapeStep *step = &box->tape->steps[value];
        if (!solver->marks[value] || (value != top && interval_is_point(box->ranges[value]))) {
            continue;
        }
        if (is_thorough && box->settled[value] && !box->choices[value] && value != top) {
            solver->marks[box->representatives[value]] = true;
            continue;
        }
        for (int index = 0; index < operation_arity(step->operation); index++) {
            solver->marks[step->operands[index]] = true;
        }
    }
}

/* Of the marked slots, the one with most of its range left; failing those, of any. */
static Value widest_slot(const Solver *solver) {
    const Tape *tape = solver->box.tape;
    Value widest = VALUE_FALSE;
    double best = 0;
    for (int index = 0; index < tape->slot_count; index++) {
        const Value slot = tape->slots[index];
        const Interval range = solver->box.ranges[slot];
        const Interval whole = tape->ranges[slot];
        const double share =
            tape->steps[slot].places == PLACES_SECONDS
                ? (range.high - range.low) / (fabs(range.high) + 16)
                : (range.high / 2 - range.low / 2) / (whole.high / 2 - whole.low / 2);
        const double merit =
            (tape->steps[slot].whole ? 2 : share) * (solver->marks[slot] ? 1 : 1e-30);
        if (range.low < range.high && (!widest || merit > best)) {
            widest = slot;
            best = merit;
        }
    }
    return widest;
}

static void mark_planner_inputs(Solver *solver) {
    const Tape *tape = solver->box.tape;
    for (int index = 0; index < tape->slot_count; index++) {
        solver->marks[tape->slots[index]] = tape->steps[tape->slots[index]].feeds_planner;
    }
}

/* An action that is still open, or else the condition of a select that gives it. */
static Value open_action(const Box *box) {
    for (int index = 0; index < box->tape->action_count; index++) {
        Value value = box->tape->actions[index];
        if (!interval_is_point(box->ranges[value])) {
            return value;
        }
        for (const TapeStep *step = &box->tape->steps[value]; step->operation == OPERATION_SELECT;
             step = &box->tape->steps[value]) {
            if (!interval_is_point(box->ranges[step->operands[0]])) {
                return step->operands[0];
            }
            value = step->operands[interval_is_true(box->ranges[step->operands[0]]) ? 1 : 2];
        }
    }
    return VALUE_FALSE;
}

/* The open truth that has had most to do with recent conflicts. */
static Value most_active_truth(const Box *box) {
    Value found = VALUE_FALSE;
    double most = box->implications.bump * FADED_ACTIVITY;
    for (int index = 0; index < box->implications.active_count; index++) {
        const Value value = box->implications.active[index];
        if (box->implications.activity[value] > most && box->tape->steps[value].truth &&
            !interval_is_point(box->ranges[value])) {
            found = value;
            most = box->implications.activity[value];
        }
    }
    return found;
}

/* Takes a few steps of the sampler within the box, and sets `found` if they reach a witness.
 * Gives the value to branch on, or VALUE_FALSE if the box is one point. */
static Value choose_branch(Solver *solver, bool is_thorough, bool *found) {
    Sampler *sampler = solver->sampler;
    const Tape *tape = sampler->tape;
    Backtrace best = {0};
    const Value action = open_action(&solver->box);
    const Value obvious = action ? action : most_active_truth(&solver->box);
    if (obvious) {
        return obvious;
    }
    sampler_enter(sampler, solver->box.ranges);
    for (int step = 0; step < (best.branch ? STEPS_PER_BOX : MOST_STEPS_PER_BOX) &&
                       sampler->frame[tape->goal] == 0;
         step++) {
        const Backtrace path = sampler_step(sampler, is_thorough ? solver->box.settled : NULL);
        if (!best.branch || (path.branch && path.branch_depth < best.branch_depth)) {
            best = path;
        }
    }
    const bool seems_found = sampler->frame[tape->goal] != 0;
    *found = seems_found && sampler_holds(sampler);
    if (best.branch && !seems_found) {
        return best.branch;
    }
    memset(solver->marks, 0, (size_t)tape->count * sizeof *solver->marks);
    if (seems_found) {
        mark_planner_inputs(solver);
    } else {
        mark_below(solver, best.comparison, is_thorough);
    }
    return widest_slot(solver);
}

static void prune(Solver *solver, bool is_thorough) {
    Box *box = &solver->box;
    box_propagate(box, is_thorough);
    if (is_thorough && !box->empty) {
        linear_refute(box, solver->sampler->frame, &solver->scratch);
    }
}

/* The box is one point, and that is no witness. */
static void refute_point(Box *box) {
    box->empty = true;
    box->conflict = NO_ANTECEDENT;
    for (int index = 0; index < box->tape->slot_count; index++) {
        add_antecedent(box, &box->conflict, box->antecedents[box->tape->slots[index]]);
    }
}

static void branch(Solver *solver, Literal literal) {
    Box *box = &solver->box;
    const int depth = box->implications.depth;
    if (solver->level_count == depth + 1) {
        (void)TOOL_PUSH(box->arena, solver->levels, solver->level_count);
    }
    solver->levels[depth].checkpoint = box_checkpoint(box);
    solver->levels[depth + 1].open = solver->levels[depth].open / 2;
    box_impose(box, literal, implications_branch(&box->implications, literal));
}

/* False if the conflict rests on no branch. */
static bool resolve_conflict(Solver *solver) {
    Box *box = &solver->box;
    const Backjump backjump = implications_analyse(&box->implications, box->conflict);
    if (backjump.depth < 0) {
        return false;
    }
    for (int depth = 0; depth <= backjump.depth; depth++) {
        solver->levels[depth].open -= solver->levels[box->implications.depth].open;
    }
    box_backtrack(box, solver->levels[backjump.depth].checkpoint);
    box_impose(box, backjump.literal, implications_of_backjump(&box->implications, backjump));
    return true;
}

/* Finds a witness, takes one branch, or leaves the box empty. */
static bool advance(Solver *solver, bool is_thorough) {
    Box *box = &solver->box;
    prune(solver, is_thorough);
    bool found = false;
    const Value value = box->empty ? VALUE_FALSE : choose_branch(solver, is_thorough, &found);
    if (found || box->empty) {
        return found;
    }
    if (!value) {
        refute_point(box);
    } else if (!is_thorough && has_many_values(box, value)) {
        solver->needs_numbers = true;
        return advance(solver, true);
    } else {
        branch(solver, split_at(solver, value));
    }
    return false;
}

SearchVerdict solver_run(Solver *solver, bool is_thorough, int64_t limit) {
    Box *box = &solver->box;
    if (box->implications.depth > 0) {
        box_backtrack(box, solver->levels[0].checkpoint);
    }
    box_propagate(box, is_thorough);
    if (is_thorough && !box->empty) {
        deviations_narrow_differences(box, &solver->scratch);
    }
    while (box->empty || solver_spent(solver) <= limit) {
        if (!box->empty && advance(solver, is_thorough)) {
            return SEARCH_FOUND;
        }
        if (box->empty && !resolve_conflict(solver)) {
            return SEARCH_NONE;
        }
    }
    return SEARCH_UNDECIDED;
}
