#include "analyze/search/prove.h"

#include "analyze/search/linear.h"

enum {
    STEPS_PER_CASE = 3,
    DEEPEST = 2000,
    REASON_BITS = 64,
    FEW_VALUES = 256, /* whole numbers that are cases to go through, rather than a range to cut */
};

typedef struct {
    SearchVerdict verdict;
    Reasons reasons; /* of SEARCH_NONE */
} Answer;

/* Into two ranges of a value, or the two operands of a minimum or a maximum. */
typedef struct {
    Value value;
    Interval halves[2];
    bool chooses, cuts;
} Split;

Prover prover_make(Walker *walker, Arena *arena) {
    Prover prover = {box_make(walker->tape, arena), walker, .scratch = tool_arena()};
    prover.marks = ARENA_NEW(arena, bool, walker->tape->count);
    return prover;
}

void prover_release(Prover *prover) {
    arena_release(&prover->scratch);
}

static Split split_slot(const Prover *prover, Value slot) {
    const TapeStep *step = &prover->box.tape->steps[slot];
    const Interval range = prover->box.ranges[slot];
    /* Only the first seconds of a timer's range tend to matter. */
    const double high =
        step->places == PLACES_SECONDS ? fmin(range.high, 4 * fabs(range.low) + 16) : range.high;
    const double quarter = high / 4 - range.low / 4;
    double cut =
        grid_floor(number_roundest(range.low + quarter, high - quarter, range.low + 2 * quarter),
                   step->places);
    cut = cut >= range.low && cut < range.high ? cut
                                               : grid_middle(range.low, range.high, step->places);
    return (Split){slot,
                   {interval_between(range.low, cut),
                    interval_between(grid_next(cut, step->places, 1), range.high)},
                   .cuts = !step->whole || range.high - range.low > FEW_VALUES};
}

/* The half that the walker is in comes first. */
static Split split_at(const Prover *prover, Value value) {
    const TapeStep *step = &prover->box.tape->steps[value];
    const double now = prover->walker->frame[value];
    if (step->truth) {
        return (Split){value, {interval_of(now), interval_of(1 - now)}, false, false};
    }
    if (step->operation == OPERATION_MINIMUM || step->operation == OPERATION_MAXIMUM) {
        const Value name = prover->box.names[value];
        return (Split){prover->box.tape->steps[name].operation == step->operation ? name : value,
                       .chooses = true};
    }
    Split split = split_slot(prover, value);
    if (now > split.halves[0].high) {
        split = (Split){value, {split.halves[1], split.halves[0]}, false, split.cuts};
    }
    return split;
}

/* Marks what a value still depends on in this box. */
static void mark_below(Prover *prover, Value top) {
    const Box *box = &prover->box;
    prover->marks[top] = true;
    for (Value value = top; value > VALUE_NONE; value--) {
        const TapeStep *step = &box->tape->steps[value];
        if (!prover->marks[value] || (value != top && interval_is_point(box->ranges[value]))) {
            continue;
        }
        if (box->settled[value] && !box->choices[value] && value != top) {
            prover->marks[box->names[value]] = true;
            continue;
        }
        for (int index = 0; index < operation_arity(step->operation); index++) {
            prover->marks[step->operands[index]] = true;
        }
    }
}

/* Of the marked slots, the one with most of its range left; failing those, of any. */
static Value widest_slot(const Prover *prover) {
    const Tape *tape = prover->box.tape;
    Value widest = VALUE_FALSE;
    double best = 0;
    for (int index = 0; index < tape->slot_count; index++) {
        const Value slot = tape->slots[index];
        const Interval range = prover->box.ranges[slot];
        const Interval whole = tape->ranges[slot];
        const double share =
            tape->steps[slot].places == PLACES_SECONDS
                ? (range.high - range.low) / (fabs(range.high) + 16)
                : (range.high / 2 - range.low / 2) / (whole.high / 2 - whole.low / 2);
        const double merit =
            (tape->steps[slot].whole ? 2 : share) * (prover->marks[slot] ? 1 : 1e-30);
        if (range.low < range.high && (!widest || merit > best)) {
            widest = slot;
            best = merit;
        }
    }
    return widest;
}

static void mark_planner_inputs(Prover *prover) {
    const Tape *tape = prover->box.tape;
    for (int index = 0; index < tape->slot_count; index++) {
        prover->marks[tape->slots[index]] = tape->steps[tape->slots[index]].feeds_planner;
    }
}

/* Once all that the planners read is fixed, they can simply be run. */
static void run_planners(Prover *prover) {
    Box *box = &prover->box;
    const Tape *tape = box->tape;
    Reasons reasons = 0;
    for (int index = 0; index < tape->slot_count; index++) {
        const Value slot = tape->slots[index];
        const bool open = !interval_is_point(box->ranges[slot]);
        if (tape->steps[slot].feeds_planner && open) {
            return;
        }
        reasons |= tape->steps[slot].feeds_planner ? box->reasons[slot] : 0;
    }
    arena_reset(&prover->scratch);
    walker_enter(prover->walker, box->ranges);
    const double *frame = walker_evaluate_all(prover->walker, &prover->scratch);
    for (int index = 0; index < tape->slot_count; index++) {
        const TapeStep *step = &tape->steps[tape->slots[index]];
        if (step->dimension < 0) {
            box_narrow(box, tape->slots[index], interval_of(frame[step->original]), reasons);
        }
    }
    box_propagate(box);
}

/* Which action is chosen, and then which select gives it. */
static Value open_pivot(const Box *box) {
    for (int index = 0; index < box->tape->pivot_count; index++) {
        Value value = box->tape->pivots[index];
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

/* Walks a little. Gives the value to split at: none if the box is one point. */
static Value look_around(Prover *prover, bool *found) {
    Walker *walker = prover->walker;
    const Tape *tape = walker->tape;
    Trail best = {0};
    walker_enter(walker, prover->box.ranges);
    for (int step = 0; step < STEPS_PER_CASE && walker->frame[tape->goal] == 0; step++) {
        const Trail trail = walker_step(walker, prover->box.settled);
        best = !best.fork || (trail.fork && trail.fork_depth < best.fork_depth) ? trail : best;
    }
    const bool seems_found = walker->frame[tape->goal] != 0;
    *found = seems_found && walker_holds(walker);
    Value fork = open_pivot(&prover->box);
    for (int index = 0; !fork && index < RECENT_FORKS; index++) {
        const Value recent = prover->recent_forks[index];
        fork = interval_is_point(prover->box.ranges[recent]) ? VALUE_FALSE : recent;
    }
    if (fork || (best.fork && !seems_found)) {
        return fork ? fork : best.fork;
    }
    memset(prover->marks, 0, (size_t)tape->count * sizeof *prover->marks);
    if (seems_found) {
        mark_planner_inputs(prover);
    } else {
        mark_below(prover, best.comparison);
    }
    return widest_slot(prover);
}

/* What closed one case often closes the next. */
static void remember_fork(Prover *prover, Value fork) {
    int position = 0;
    while (position < RECENT_FORKS - 1 && prover->recent_forks[position] != fork) {
        position++;
    }
    for (; position > 0; position--) {
        prover->recent_forks[position] = prover->recent_forks[position - 1];
    }
    prover->recent_forks[0] = fork;
}

static Answer explore(Prover *prover, int depth, int cuts, double share);

static Answer explore_both(Prover *prover, Split split, int depth, int cuts, double share) {
    Box *box = &prover->box;
    const Reasons own = (Reasons)1 << depth % REASON_BITS;
    const int change_count = box->change_count;
    Answer both = {SEARCH_NONE, 0};
    for (int half = 0; half < 2; half++) {
        if (split.chooses) {
            box_choose(box, split.value, half, own);
        } else {
            box_narrow(box, split.value, split.halves[half], own);
        }
        const double covered = prover->covered;
        const Answer answer = explore(prover, depth + 1, cuts - split.cuts, share / 2);
        box_undo(box, change_count);
        if (answer.verdict == SEARCH_FOUND) {
            return answer;
        }
        if (answer.verdict == SEARCH_NONE && !(answer.reasons & own)) {
            prover->covered = covered + (half == 0 ? share : share / 2);
            return answer;
        }
        both.verdict = answer.verdict == SEARCH_NONE ? both.verdict : SEARCH_UNDECIDED;
        /* Deeper down, the bit also stands for a supposition further up. */
        both.reasons |= depth < REASON_BITS ? answer.reasons & ~own : answer.reasons;
    }
    if (both.verdict == SEARCH_NONE && box->tape->steps[split.value].truth) {
        remember_fork(prover, split.value);
    }
    return both;
}

static Answer explore(Prover *prover, int depth, int cuts, double share) {
    Box *box = &prover->box;
    if (prover_spent(prover) > prover->limit || depth > DEEPEST) {
        return (Answer){SEARCH_UNDECIDED, 0};
    }
    box_propagate(box);
    if (!box->empty && box->tape->has_plan) {
        run_planners(prover);
    }
    if (!box->empty) {
        linear_refute(box, prover->walker->frame, &prover->scratch);
    }
    bool found = false;
    const Value value = box->empty ? VALUE_FALSE : look_around(prover, &found);
    if (found) {
        return (Answer){SEARCH_FOUND, 0};
    }
    if (!value) {
        prover->covered += share;
        return (Answer){SEARCH_NONE, box->empty ? box->why_empty : ALL_REASONS};
    }
    const Split split = split_at(prover, value);
    return split.cuts && cuts == 0 ? (Answer){SEARCH_UNDECIDED, 0}
                                   : explore_both(prover, split, depth, cuts, share);
}

SearchVerdict prover_run(Prover *prover, int cuts, long limit) {
    prover->limit = limit;
    prover->covered = 0;
    return explore(prover, 0, cuts, 1).verdict;
}
