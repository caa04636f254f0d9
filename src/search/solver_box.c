/* Interval constraint propagation. Each round of box_propagate:
 *
 *   1. runs the tape backwards, narrowing operands to what can give their result's range;
 *   2. runs it forwards, narrowing each result to what its operands can give;
 *   3. applies the learned clauses;
 *   4. if it is thorough, finds equal values (solver_congruence.c), in every fourth round and when
 *      the rest has stalled.
 *
 * It ends when a range is empty, when a round makes little progress, or after MOST_ROUNDS.
 * It runs only the operations whose ranges have changed. Ranges only shrink, each change
 * records its antecedent, and the old range goes on a trail from which backtracking restores it. */
#include "search/solver.h"

#include <assert.h>

enum { MOST_ROUNDS = 40, OPERATION_COST = 3 };

/* A range that keeps more of its width than this is no reason for another round. */
#define STALLED_SHARE 0.9

Box box_make(const Tape *tape, Arena *arena) {
    Box box = {.tape = tape, .arena = arena, .entry_count = 16};
    box.ranges = ARENA_COPY(arena, Interval, tape->ranges, tape->count);
    box.antecedents = ARENA_NEW(arena, Antecedent, tape->count);
    box.choices = ARENA_NEW(arena, int, tape->count);
    box.choice_antecedents = ARENA_NEW(arena, Antecedent, tape->count);
    box.representatives = ARENA_NEW(arena, Value, tape->count);
    box.class_antecedents = ARENA_NEW(arena, Antecedent, tape->count);
    box.settled = ARENA_NEW(arena, bool, tape->count);
    box.forward = worklist_make(tape->count, arena);
    box.backward = worklist_make(tape->count, arena);
    box.constrained = ARENA_NEW(arena, bool, tape->count);
    box.implications = implications_make(tape->count, arena);
    while (box.entry_count < 2 * (size_t)tape->count) {
        box.entry_count *= 2;
    }
    box_narrow(&box, tape->goal, interval_of(1), NO_ANTECEDENT);
    return box;
}

/* What follows from no branch is never undone. */
static void push_trail(Box *box, Value value) {
    if (box->implications.depth == 0) {
        return;
    }
    if (box->trail_count == box->trail_capacity) {
        box->trail_capacity = 2 * box->trail_capacity + box->tape->count;
        TrailEntry *trail = ARENA_NEW(box->arena, TrailEntry, box->trail_capacity);
        for (int index = 0; index < box->trail_count; index++) {
            trail[index] = box->trail[index];
        }
        box->trail = trail;
    }
    box->trail[box->trail_count++] =
        (TrailEntry){value, box->choices[value], box->ranges[value], box->antecedents[value]};
}

void box_backtrack(Box *box, BoxCheckpoint checkpoint) {
    assert(checkpoint.trail_count <= box->trail_count &&
           checkpoint.node_count <= box->implications.count);
    box->implications.count = checkpoint.node_count;
    box->implications.depth = checkpoint.depth;
    memset(box->forward.words, 0, (size_t)box->forward.word_count * sizeof(uint64_t));
    memset(box->backward.words, 0, (size_t)box->backward.word_count * sizeof(uint64_t));
    while (box->trail_count > checkpoint.trail_count) {
        const TrailEntry *undone = &box->trail[--box->trail_count];
        box->choices[undone->value] = undone->choice;
        box->ranges[undone->value] = undone->range;
        box->antecedents[undone->value] = undone->antecedent;
    }
    box->empty = false;
}

static bool is_progress(Interval old, Interval range) {
    return old.nan != range.nan || isinf(old.low) != isinf(range.low) ||
           isinf(old.high) != isinf(range.high) ||
           !(range.high - range.low >= STALLED_SHARE * (old.high - old.low));
}

/* An operation says something new about its operands only if its result is constrained. */
static void schedule_readers(Box *box, Value value) {
    const Tape *tape = box->tape;
    for (int index = tape->first_reader[value]; index < tape->first_reader[value + 1]; index++) {
        const Value reader = tape->readers[index];
        worklist_add(box->forward, reader);
        if (box->constrained[reader]) {
            worklist_add(box->backward, reader);
        }
    }
}

static void narrow(Box *box, Value value, Interval range, Antecedent antecedent) {
    const Interval old = box->ranges[value];
    const TapeStep *step = &box->tape->steps[value];
    if (box->empty || !interval_narrows(range, old)) {
        return;
    }
    range = interval_meet(range, old);
    if (step->truth) {
        range = interval_meet(interval_between(range.low > 0, range.high >= 1), range);
    } else if (step->whole || step->operation == OPERATION_SLOT) {
        range = grid_inside(range, step->places);
    }
    if (interval_is_empty(range)) {
        box->empty = true;
        box->conflict = box_both(box, antecedent, box->antecedents[value]);
        return;
    }
    assert(!interval_narrows(old, range));
    if (!interval_narrows(range, old)) {
        return;
    }
    push_trail(box, value);
    schedule_readers(box, value);
    box->progressed |= step->whole || is_progress(old, range);
    box->ranges[value] = range;
    box->antecedents[value] =
        step->truth ? implications_derive(&box->implications,
                                          literal_of_truth(value, range.low > 0), antecedent)
                    : box_both(box, box->antecedents[value], antecedent);
}

void box_narrow(Box *box, Value value, Interval range, Antecedent antecedent) {
    if (interval_narrows(range, box->ranges[value])) {
        box->constrained[value] = true;
        worklist_add(box->backward, value);
        narrow(box, value, range, antecedent);
    }
}

static Interval range_of(Literal literal) {
    return literal.upper ? interval_between(literal.past, INFINITY)
                         : interval_between(-INFINITY, literal.cut);
}

void box_impose(Box *box, Literal literal, Antecedent antecedent) {
    if (!literal.choice) {
        box_narrow(box, literal.value, range_of(literal), antecedent);
        return;
    }
    if (box->choices[literal.value]) {
        box->empty |= box->choices[literal.value] != literal.choice;
        box->conflict = box_both(box, antecedent, box->choice_antecedents[literal.value]);
        return;
    }
    push_trail(box, literal.value);
    box->progressed = true;
    box->choices[literal.value] = literal.choice;
    box->choice_antecedents[literal.value] =
        implications_derive(&box->implications, literal, antecedent);
}

static bool is_known(const Box *box, Literal literal) {
    return literal.choice ? box->choices[literal.value] == literal.choice
                          : !interval_narrows(range_of(literal), box->ranges[literal.value]);
}

/* Unit propagation: once all but one of a clause's literals hold, the last does not. Those that
 * do not hold move to the front, so that most clauses are dismissed at the first or second. */
static void propagate_clause(Box *box, LearnedClause clause) {
    Literal *literals = clause.literals;
    int open = 0;
    for (int index = 0; index < clause.count; index++) {
        const Literal literal = literals[index];
        if (!is_known(box, literal)) {
            const bool is_refuted = is_known(box, literal_opposite(literal));
            const int position = is_refuted ? 0 : open;
            literals[index] = literals[position];
            literals[position] = literal;
            if (is_refuted || ++open == 2) {
                return;
            }
        }
    }
    Antecedent antecedent = NO_ANTECEDENT;
    for (int index = open; index < clause.count; index++) {
        const Value value = literals[index].value;
        add_antecedent(
            box, &antecedent,
            (literals[index].choice ? box->choice_antecedents : box->antecedents)[value]);
    }
    if (open == 1) {
        box_impose(box, literal_opposite(literals[0]), antecedent);
    } else {
        box->empty = true;
        box->conflict = antecedent;
    }
}

/* Why a result has the range that its operands give. Operands that make no difference are left
 * out, which keeps learned clauses short. */
static Antecedent forward_antecedent(Box *box, const TapeStep *step) {
    const Value *operands = step->operands;
    const Interval first = box->ranges[operands[0]];
    if (step->operation == OPERATION_SELECT && interval_is_point(first)) {
        return range_antecedent(box, operands[0], operands[first.low != 0 ? 1 : 2]);
    }
    if (step->operation == OPERATION_AND || step->operation == OPERATION_OR) {
        for (int index = 0; index < 2; index++) {
            const Interval range = box->ranges[operands[index]];
            if (interval_is_point(range) && range.low == (step->operation == OPERATION_OR)) {
                return box->antecedents[operands[index]];
            }
        }
    }
    return box_both(box, range_antecedent(box, operands[0], operands[1]),
                    box->antecedents[operands[2]]);
}

static void run_forward(Box *box) {
    for (Value value = 0; !box->empty && (value = worklist_take(box->forward, value, 1)) >= 0;) {
        const TapeStep *step = &box->tape->steps[value];
        const Interval range = tape_apply(step, box->ranges);
        if (interval_narrows(range, box->ranges[value])) {
            narrow(box, value, range, forward_antecedent(box, step));
        }
        box->spent += OPERATION_COST;
    }
}

/* Why operand `index` can be narrowed from the range of `value`. */
static Antecedent backward_antecedent(Box *box, Value value, int index) {
    const TapeStep *step = &box->tape->steps[value];
    Antecedent antecedent = box->antecedents[value];
    for (int other = 0; other < operation_arity(step->operation); other++) {
        const Value operand = step->operands[other];
        const bool is_read = step->operation != OPERATION_SELECT || other == 0 ||
                             (index == 0 && interval_is_empty(interval_meet(box->ranges[value],
                                                                            box->ranges[operand])));
        /* A true `and` makes each operand true, whatever the other is. */
        const bool is_forced =
            (step->operation == OPERATION_AND && interval_is_true(box->ranges[value])) ||
            (step->operation == OPERATION_OR && interval_is_false(box->ranges[value]));
        add_antecedent(box, &antecedent,
                       is_read && !is_forced ? box->antecedents[operand] : NO_ANTECEDENT);
    }
    return antecedent;
}

static void narrow_operands(Box *box, Value value) {
    const TapeStep *step = &box->tape->steps[value];
    for (int index = 0; index < operation_arity(step->operation); index++) {
        const Interval operands[3] = {box->ranges[step->operands[0]],
                                      box->ranges[step->operands[1]],
                                      box->ranges[step->operands[2]]};
        const Interval range = narrow_operand(step, index, box->ranges[value], operands);
        if (interval_narrows(range, operands[index])) {
            box_narrow(box, step->operands[index], range, backward_antecedent(box, value, index));
        }
    }
}

/* An operation that its own narrowing schedules again waits for the next round, since that could go
 * on a step of the grid at a time. */
static void run_backward(Box *box) {
    for (Value value = box->tape->count;
         !box->empty && value > 0 && (value = worklist_take(box->backward, value - 1, -1)) >= 0;) {
        const TapeStep *step = &box->tape->steps[value];
        /* A result that holds all that its operands give says nothing about them. */
        if (operation_arity(step->operation) > 0 &&
            interval_narrows(box->ranges[value], tape_apply(step, box->ranges))) {
            narrow_operands(box, value);
        }
        box->spent += OPERATION_COST;
    }
}

void box_propagate(Box *box, bool thoroughly) {
    for (int round = 1; !box->empty; round++) {
        box->progressed = false;
        run_backward(box);
        run_forward(box);
        for (int index = 0; index < box->implications.clause_count && !box->empty; index++) {
            propagate_clause(box, box->implications.clauses[index]);
        }
        box->spent += box->implications.clause_count + box->forward.word_count / 4;
        if (!box->empty && (!box->progressed || round % 4 == 0)) {
            if (thoroughly) {
                box_find_congruences(box);
            }
            if (!box->progressed || round >= MOST_ROUNDS) {
                break;
            }
        }
    }
}
