/* Compiles a question to a tape, in time that depends only on how much of the graph it reads.
 *
 *   1. Split `truth and valid` into its conjuncts. Each of them takes the others as given.
 *   2. Copy them into a new graph, depth first. A fixed dimension becomes a constant, and so does
 *      any value whose interval is one point. A product of truths becomes their conjunction.
 *   3. Add the lemmas about what was copied, and the dimensions that planners read.
 *   4. Drop what simplifying has left unused. */
#include "search/tape.h"

#include <assert.h>
#include <float.h>

enum { NOT_COPIED = -1, IMPLICATION_DEPTH = 6 };
enum { USUAL_SHARE = 3 }; /* a tape tends to take one in so many of a decision's values */

/* What the question says of a truth. */
typedef enum { UNSTATED, STATED_FALSE, STATED_TRUE } Given;

typedef struct {
    const Space *space;
    Arena *arena;
    /* These have an item for each value of the space's graph. */
    Value *copies, *stack;
    uint8_t *statements;

    Value *stated; /* the conjuncts that are yet to be copied */
    int stated_count;
    Graph graph;
    Value *conjuncts; /* of the goal */
    int conjunct_count;
    TapeStep *steps; /* for each value of `graph` */
    int step_count;
    Interval *ranges;
    int range_count;
} Compiler;

double rounding_error(Interval range) {
    return fmax(fabs(range.low), fabs(range.high)) * DBL_EPSILON + DBL_MIN;
}

Interval tape_apply(const TapeStep *step, const Interval *ranges) {
    const Interval first = ranges[step->operands[0]];
    Interval range = interval_apply(step->operation, first, ranges[step->operands[1]],
                                    ranges[step->operands[2]]);
    if (step->operands[0] != step->operands[1]) {
        return range;
    }
    switch (step->operation) {
    case OPERATION_EQUAL:
        return interval_between(!first.nan, interval_has_number(first));
    case OPERATION_LESS:
        return interval_of(0);
    case OPERATION_SUBTRACT:
        return interval_meet(range, (Interval){0, 0, true});
    case OPERATION_MULTIPLY:
        return interval_meet(range, (Interval){0, INFINITY, true});
    default:
        return range;
    }
}

double tape_comparison_error(const Tape *tape, const TapeStep *comparison) {
    const double error = tape->steps[comparison->operands[0]].grid_error +
                         tape->steps[comparison->operands[1]].grid_error;
    return error < TOLERANCE / 2 ? error : INFINITY;
}

/* An operand, in an order that does not depend on the values' numbers. The shallower comes first,
 * since it may make the other irrelevant. */
static Value operand_by_shape(const Compiler *compiler, const GraphNode *node, int index) {
    const GraphNode *nodes = compiler->space->graph->nodes;
    const bool swapped = operation_commutes(node->operation) &&
                         nodes[node->operands[0]].shape > nodes[node->operands[1]].shape;
    return node->operands[swapped && index < 2 ? 1 - index : index];
}

static void describe_constant(TapeStep *step, double number) {
    step->whole = !isfinite(number) || number == rint(number);
    step->grid_error = step->whole ? 0
                                   : fabs(number - number_round(number, PLACES_EXACT)) +
                                         rounding_error(interval_of(number));
}

static void describe_operation(TapeStep *step, const TapeStep *steps, const Interval *ranges,
                               Interval range) {
    const bool selects = step->operation == OPERATION_SELECT;
    const TapeStep *left = &steps[step->operands[selects]];
    const TapeStep *right = &steps[step->operands[1 + selects]];
    const bool adds = step->operation == OPERATION_ADD || step->operation == OPERATION_SUBTRACT;
    const bool picks =
        selects || step->operation == OPERATION_MINIMUM || step->operation == OPERATION_MAXIMUM;
    const bool keeps_whole = adds || picks || step->operation == OPERATION_MULTIPLY;
    step->whole = step->truth || step->operation == OPERATION_FLOOR ||
                  (keeps_whole && left->whole && right->whole);
    if (step->operation == OPERATION_MULTIPLY && !step->whole && left->whole != right->whole) {
        const Interval factor = ranges[step->operands[right->whole]];
        const double error = left->grid_error + right->grid_error;
        step->grid_error = is_moderate(factor) ? error * (1 + fmax(-factor.low, factor.high)) +
                                                     rounding_error(range)
                                               : INFINITY;
        return;
    }
    if (step->whole) {
        step->grid_error = 0;
    } else if (picks) {
        step->grid_error = fmax(left->grid_error, right->grid_error);
    } else if (adds) {
        step->grid_error = left->grid_error + right->grid_error + rounding_error(range);
    } else {
        step->grid_error = INFINITY;
    }
}

/* Gives a step and a range to each value that the new graph has gained. */
static void describe_new_values(Compiler *compiler) {
    while (compiler->step_count < compiler->graph.count) {
        const GraphNode *node = &compiler->graph.nodes[compiler->step_count];
        TapeStep step = {node->operation, .truth = node->truth, .dimension = -1};
        memcpy(step.operands, node->operands, sizeof step.operands);
        Interval range = interval_between(node->low, node->high);
        if (node->operation == OPERATION_CONSTANT) {
            range = interval_of(node->low);
            describe_constant(&step, node->low);
        } else if (node->operation == OPERATION_SLOT) {
            step.whole = node->whole;
            step.grid_error = node->whole ? 0 : rounding_error(range);
        } else {
            range = tape_apply(&step, compiler->ranges);
            describe_operation(&step, compiler->steps, compiler->ranges, range);
        }
        *TOOL_PUSH(compiler->arena, compiler->steps, compiler->step_count) = step;
        *TOOL_PUSH(compiler->arena, compiler->ranges, compiler->range_count) = range;
    }
}

static Value constant(Compiler *compiler, double number) {
    const Value value = graph_constant(&compiler->graph, number);
    describe_new_values(compiler);
    return value;
}

static Value emit(Compiler *compiler, Operation operation, Value first, Value second, Value third) {
    if (operation == OPERATION_MINIMUM || operation == OPERATION_MAXIMUM) {
        const Interval left = compiler->ranges[first];
        const Interval right = compiler->ranges[second];
        if (!left.nan && !right.nan && (left.high <= right.low || right.high <= left.low)) {
            return (left.high <= right.low) == (operation == OPERATION_MINIMUM) ? first : second;
        }
    }
    const Value value = graph_apply(&compiler->graph, operation, first, second, third);
    describe_new_values(compiler);
    const Interval range = compiler->ranges[value];
    const bool folds = interval_is_point(range) && !graph_is_constant(&compiler->graph, value);
    return folds ? constant(compiler, range.low) : value;
}

/* ---- Products of truths ---- */

/* A number that is `amount` where `guard` holds, and otherwise 0. */
typedef struct {
    Value guard, amount;
} Guarded;

static Guarded as_guarded(const Compiler *compiler, Value value) {
    const TapeStep *step = &compiler->steps[value];
    if (step->truth) {
        return (Guarded){value, VALUE_ONE};
    }
    return step->operation == OPERATION_SELECT && step->operands[2] == VALUE_ZERO
               ? (Guarded){step->operands[0], step->operands[1]}
               : (Guarded){VALUE_TRUE, value};
}

static Value emit_product(Compiler *compiler, Value left, Value right) {
    const Guarded first = as_guarded(compiler, left), second = as_guarded(compiler, right);
    if (!interval_is_finite(compiler->ranges[first.amount]) ||
        !interval_is_finite(compiler->ranges[second.amount])) {
        return emit(compiler, OPERATION_MULTIPLY, left, right, 0);
    }
    const Value guard = emit(compiler, OPERATION_AND, first.guard, second.guard, 0);
    const Value amount = emit(compiler, OPERATION_MULTIPLY, first.amount, second.amount, 0);
    return emit(compiler, OPERATION_SELECT, guard, amount, VALUE_ZERO);
}

/* Whether `part` is plainly one of the conjuncts of `truth`. */
static bool has_conjunct(const Compiler *compiler, Value truth, Value part, int depth) {
    const TapeStep *step = &compiler->steps[truth];
    if (truth <= part || depth == 0) {
        return truth == part;
    }
    if (step->operation == OPERATION_SELECT && step->operands[1] == VALUE_FALSE) {
        return has_conjunct(compiler, step->operands[2], part, depth - 1);
    }
    return step->operation == OPERATION_AND &&
           (has_conjunct(compiler, step->operands[0], part, depth - 1) ||
            has_conjunct(compiler, step->operands[1], part, depth - 1));
}

/* What a branch of a select comes to, given that it is taken. */
static Value given(const Compiler *compiler, Value branch, Value condition, bool holds) {
    const TapeStep *step = &compiler->steps[branch], *test = &compiler->steps[condition];
    const bool is_opposite = (step->operation == OPERATION_NOT && step->operands[0] == condition) ||
                             (test->operation == OPERATION_NOT && test->operands[0] == branch);
    return branch == condition || is_opposite ? holds != is_opposite : branch;
}

/* A score counts only where its option is a candidate. With the score's guard moved into that
 * condition, a bound on the highest score says at once which options cannot be candidates. */
static Value emit_select(Compiler *compiler, Value condition, Value when_true, Value when_false) {
    const Guarded chosen = as_guarded(compiler, when_true);
    const bool is_plain = chosen.guard == VALUE_TRUE ||
                          graph_is_constant(&compiler->graph, condition) ||
                          !graph_is_constant(&compiler->graph, when_false) ||
                          (compiler->steps[when_true].truth && compiler->steps[when_false].truth);
    if (is_plain) {
        return emit(compiler, OPERATION_SELECT, condition, when_true, when_false);
    }
    if (!has_conjunct(compiler, condition, chosen.guard, IMPLICATION_DEPTH)) {
        when_false = emit(compiler, OPERATION_SELECT, condition, VALUE_ZERO, when_false);
        condition = emit(compiler, OPERATION_AND, condition, chosen.guard, 0);
    }
    return emit(compiler, OPERATION_SELECT, condition, chosen.amount, when_false);
}

/* ---- The highest of many fixed scores ----
 *
 * A ladder is a select of a constant, or else of a ladder of lower ones. The maximum of two ladders
 * is a ladder, with one rung for each weight whose condition is "some option of that weight
 * competes". So the solver can blame a conflict on a few rungs, where a plain maximum would blame
 * every option. */

static bool is_ladder(const Compiler *compiler, Value value) {
    const TapeStep *step = &compiler->steps[value];
    if (step->operation != OPERATION_SELECT) {
        return step->operation == OPERATION_CONSTANT && !compiler->ranges[value].nan;
    }
    return graph_is_constant(&compiler->graph, step->operands[1]) &&
           compiler->ranges[step->operands[1]].low > compiler->ranges[step->operands[2]].high &&
           is_ladder(compiler, step->operands[2]);
}

static Value merge_ladders(Compiler *compiler, Value left, Value right) {
    const bool swaps = compiler->ranges[left].high < compiler->ranges[right].high;
    const Value upper = swaps ? right : left, lower = swaps ? left : right;
    const TapeStep top = compiler->steps[upper], other = compiler->steps[lower];
    if (compiler->ranges[upper].low >= compiler->ranges[lower].high) {
        return upper;
    }
    const bool is_level = compiler->ranges[upper].high == compiler->ranges[lower].high;
    if (is_level && other.operation == OPERATION_CONSTANT) {
        return lower;
    }
    const Value rung = is_level
                           ? emit(compiler, OPERATION_OR, top.operands[0], other.operands[0], 0)
                           : top.operands[0];
    const Value rest =
        merge_ladders(compiler, top.operands[2], is_level ? other.operands[2] : lower);
    return emit(compiler, OPERATION_SELECT, rung, top.operands[1], rest);
}

/* A number as the maximum of a ladder and something else. A part that it lacks is NOT_COPIED. */
typedef struct {
    Value ladder, rest;
} Height;

static Height as_height(const Compiler *compiler, Value value) {
    const TapeStep *step = &compiler->steps[value];
    for (int index = 0; index < 2 && step->operation == OPERATION_MAXIMUM; index++) {
        if (!graph_is_constant(&compiler->graph, step->operands[index]) &&
            is_ladder(compiler, step->operands[index])) {
            return (Height){step->operands[index], step->operands[!index]};
        }
    }
    return is_ladder(compiler, value) ? (Height){value, NOT_COPIED} : (Height){NOT_COPIED, value};
}

static Value higher(Compiler *compiler, Value left, Value right) {
    if (left == NOT_COPIED || right == NOT_COPIED) {
        return left == NOT_COPIED ? right : left;
    }
    return is_ladder(compiler, left) && is_ladder(compiler, right)
               ? merge_ladders(compiler, left, right)
               : emit(compiler, OPERATION_MAXIMUM, left, right, 0);
}

static Value emit_maximum(Compiler *compiler, Value left, Value right) {
    if (compiler->ranges[left].nan || compiler->ranges[right].nan) {
        return emit(compiler, OPERATION_MAXIMUM, left, right, 0);
    }
    const Height first = as_height(compiler, left), second = as_height(compiler, right);
    const Value ladder = higher(compiler, first.ladder, second.ladder);
    return higher(compiler, higher(compiler, first.rest, second.rest), ladder);
}

/* ---- Comparisons ---- */

static bool is_threshold_for(const Compiler *compiler, Value threshold, Value whole) {
    const Interval range = compiler->ranges[threshold];
    return compiler->steps[whole].whole && !compiler->ranges[whole].nan &&
           interval_is_point(range) && fabs(range.low) < 1e9;
}

/* A whole number is always tested as below another, so that `n < 2.9` and `n > 2` share a value. */
static Value emit_less(Compiler *compiler, Value left, Value right) {
    const bool left_varies = !graph_is_constant(&compiler->graph, left);
    const Guarded guarded = as_guarded(compiler, left_varies ? left : right);
    if (guarded.guard > VALUE_TRUE && left_varies == graph_is_constant(&compiler->graph, right)) {
        const Value within = emit_less(compiler, left_varies ? guarded.amount : left,
                                       left_varies ? right : guarded.amount);
        const Value outside =
            emit_less(compiler, left_varies ? VALUE_ZERO : left, left_varies ? right : VALUE_ZERO);
        return emit(compiler, OPERATION_SELECT, guarded.guard, within, outside);
    }
    if (is_threshold_for(compiler, right, left)) {
        const Value limit = constant(compiler, -tolerant_floor(-compiler->ranges[right].low));
        return emit(compiler, OPERATION_LESS, left, limit, 0);
    }
    if (is_threshold_for(compiler, left, right)) {
        const Value limit = constant(compiler, tolerant_floor(compiler->ranges[left].low) + 1);
        return emit(compiler, OPERATION_NOT, emit(compiler, OPERATION_LESS, right, limit, 0), 0, 0);
    }
    return emit(compiler, OPERATION_LESS, left, right, 0);
}

static Value emit_is_number(Compiler *compiler, Value value) {
    return compiler->ranges[value].nan ? emit(compiler, OPERATION_EQUAL, value, value, 0)
                                       : VALUE_TRUE;
}

static Value emit_at_most(Compiler *compiler, Value left, Value right) {
    const Value left_is_number = emit_is_number(compiler, left);
    const Value right_is_number = emit_is_number(compiler, right);
    const Value numbers = emit(compiler, OPERATION_AND, left_is_number, right_is_number, 0);
    const Value above = emit_less(compiler, right, left);
    return emit(compiler, OPERATION_AND, numbers, emit(compiler, OPERATION_NOT, above, 0, 0), 0);
}

static Value rewrite(Compiler *compiler, Operation operation, const Value *operands) {
    const Value first = operands[0];
    const Value second = operands[1];
    if (operation == OPERATION_ABSOLUTE) {
        const Value opposite = emit(compiler, OPERATION_SUBTRACT, VALUE_ZERO, first, 0);
        const Value larger = emit(compiler, OPERATION_MAXIMUM, first, opposite, 0);
        return emit(compiler, OPERATION_MAXIMUM, larger, VALUE_ZERO, 0);
    }
    if (operation == OPERATION_MULTIPLY) {
        return emit_product(compiler, first, second);
    }
    if (operation == OPERATION_MAXIMUM) {
        return emit_maximum(compiler, first, second);
    }
    if (operation == OPERATION_SELECT) {
        return emit_select(compiler, first, given(compiler, second, first, true),
                           given(compiler, operands[2], first, false));
    }
    if (operation == OPERATION_LESS) {
        return emit_less(compiler, first, second);
    }
    if (operation == OPERATION_LESS_EQUAL) {
        return emit_at_most(compiler, first, second);
    }
    if (operation == OPERATION_EQUAL &&
        !(compiler->steps[first].whole && compiler->steps[second].whole)) {
        const Value at_most = emit_at_most(compiler, first, second);
        return emit(compiler, OPERATION_AND, at_most, emit_at_most(compiler, second, first), 0);
    }
    return emit(compiler, operation, first, second, operands[2]);
}

/* ---- Copying ---- */

static int round_places(Interval range, int places) {
    int round = places;
    while (round > -15 && grid_next(0, round, 1) * 10.01 < range.high - range.low) {
        round--;
    }
    return places == PLACES_SECONDS ? 0 : round;
}

static Value copy_slot(Compiler *compiler, Value slot) {
    const int number = space_dimension_of(compiler->space, slot);
    const GraphNode *node = &compiler->space->graph->nodes[slot];
    const Dimension planned = {.low = node->low, .high = node->high};
    const Dimension *dimension = number < 0 ? &planned : &compiler->space->dimensions[number];
    const Interval range = grid_inside(
        interval_between(fmax(dimension->low, -DBL_MAX), fmin(dimension->high, DBL_MAX)),
        dimension->places);
    /* A case may hold a trace at NaN, and a sweep fixes it there. */
    if (isnan(dimension->low)) {
        return constant(compiler, NAN);
    }
    if (range.low >= range.high) {
        return constant(compiler, range.low == range.high ? range.low : dimension->low);
    }
    const Value copy = graph_slot(&compiler->graph, range.low, range.high, dimension->places == 0);
    describe_new_values(compiler);
    compiler->steps[copy].grid_error += dimension->places > PLACES_EXACT ? INFINITY : 0;
    compiler->steps[copy].original = slot;
    compiler->steps[copy].dimension = number;
    compiler->steps[copy].places = dimension->places;
    compiler->steps[copy].round_places = round_places(range, dimension->places);
    return copy;
}

/* Whether the operands that have been copied make this one irrelevant. That spares the work on all
 * the rows that a short list lacks. */
static bool is_irrelevant(const Compiler *compiler, const GraphNode *node, int index) {
    if (node->operation == OPERATION_SELECT && index > 0) {
        return compiler->copies[node->operands[0]] == (index == 1 ? VALUE_FALSE : VALUE_TRUE);
    }
    const Value other = compiler->copies[operand_by_shape(compiler, node, index == 0)];
    return (node->operation == OPERATION_AND && other == VALUE_FALSE) ||
           (node->operation == OPERATION_OR && other == VALUE_TRUE);
}

static Value copy_node(Compiler *compiler, Value value) {
    const GraphNode *node = &compiler->space->graph->nodes[value];
    if (operation_arity(node->operation) == 0) {
        return node->operation == OPERATION_SLOT ? copy_slot(compiler, value)
                                                 : constant(compiler, node->low);
    }
    Value operands[3] = {0};
    for (int index = 0; index < operation_arity(node->operation); index++) {
        const Value copy = compiler->copies[operand_by_shape(compiler, node, index)];
        operands[index] = copy == NOT_COPIED ? VALUE_FALSE : copy;
    }
    return rewrite(compiler, node->operation, operands);
}

static Value next_to_copy(const Compiler *compiler, Value value) {
    const GraphNode *node = &compiler->space->graph->nodes[value];
    for (int index = 0; index < operation_arity(node->operation); index++) {
        const Value operand = operand_by_shape(compiler, node, index);
        if (compiler->copies[operand] == NOT_COPIED && !is_irrelevant(compiler, node, index)) {
            return operand;
        }
    }
    return NOT_COPIED;
}

/* Adds a stated truth's copy to the goal. Gives the constant that the rest then reads instead. */
static Value add_conjunct(Compiler *compiler, Value copy, bool holds) {
    *TOOL_PUSH(compiler->arena, compiler->conjuncts, compiler->conjunct_count) =
        holds ? copy : emit(compiler, OPERATION_NOT, copy, 0, 0);
    return holds ? VALUE_TRUE : VALUE_FALSE;
}

/* With a stack of its own, since a chain of operations can be too long to recurse down. */
static void copy_all(Compiler *compiler, Value root) {
    Value *stack = compiler->stack;
    int depth = 0;
    stack[depth] = root;
    depth += compiler->copies[root] == NOT_COPIED;
    while (depth > 0) {
        const Value operand = next_to_copy(compiler, stack[depth - 1]);
        if (operand != NOT_COPIED) {
            stack[depth++] = operand;
        } else {
            const Value value = stack[--depth];
            const Value copy = copy_node(compiler, value);
            const Given statement = compiler->statements[value];
            compiler->copies[value] = statement == UNSTATED
                                          ? copy
                                          : add_conjunct(compiler, copy, statement == STATED_TRUE);
        }
    }
}

/* ---- Conjuncts ---- */

/* Notes that a truth must hold, or must not. A conjunction passes that on to its parts. */
static void state(Compiler *compiler, Value truth, bool holds) {
    const GraphNode *node = &compiler->space->graph->nodes[truth];
    const Given statement = holds ? STATED_TRUE : STATED_FALSE;
    if (compiler->statements[truth] != UNSTATED) {
        add_conjunct(compiler, compiler->statements[truth] == statement, true);
        return;
    }
    compiler->statements[truth] = (uint8_t)statement;
    const bool is_unless = node->operation == OPERATION_SELECT && node->operands[1] == VALUE_FALSE;
    if (node->operation == OPERATION_NOT) {
        state(compiler, node->operands[0], !holds);
    } else if (node->operation == (holds ? OPERATION_AND : OPERATION_OR)) {
        state(compiler, operand_by_shape(compiler, node, 0), holds);
        state(compiler, operand_by_shape(compiler, node, 1), holds);
    } else if (is_unless && holds) {
        state(compiler, node->operands[0], false);
        state(compiler, node->operands[2], true);
    } else if (compiler->copies[truth] != NOT_COPIED) {
        add_conjunct(compiler, compiler->copies[truth], holds);
    } else {
        *TOOL_PUSH(compiler->arena, compiler->stated, compiler->stated_count) = truth;
        return;
    }
    compiler->copies[truth] = holds ? VALUE_TRUE : VALUE_FALSE;
}

/* Where a conjunct names the one value of a whole slot, such as the current action, the others read
 * that value. */
static void fix_slot(Compiler *compiler, Value truth) {
    const GraphNode *nodes = compiler->space->graph->nodes;
    for (int side = 0; side < 2 && nodes[truth].operation == OPERATION_EQUAL; side++) {
        const Value slot = nodes[truth].operands[side];
        const GraphNode *other = &nodes[nodes[truth].operands[!side]];
        if (compiler->statements[truth] == STATED_TRUE && nodes[slot].whole &&
            other->operation == OPERATION_CONSTANT && other->low == rint(other->low) &&
            compiler->statements[slot] == UNSTATED) {
            copy_all(compiler, truth);
            compiler->copies[slot] = constant(compiler, other->low);
        }
    }
}

static void require(Compiler *compiler, Value truth) {
    state(compiler, truth, true);
    for (int index = 0; index < compiler->stated_count; index++) {
        fix_slot(compiler, compiler->stated[index]);
    }
    for (int index = 0; index < compiler->stated_count; index++) {
        copy_all(compiler, compiler->stated[index]);
    }
    compiler->stated_count = 0;
}

/* Adds each lemma whose subject the goal reads. They go last to first, since a later lemma may
 * bring in the subject of an earlier one. */
static void require_lemmas(Compiler *compiler) {
    for (int index = compiler->space->lemma_count - 1; index >= 0; index--) {
        const Lemma *lemma = &compiler->space->lemmas[index];
        const Value subject = compiler->copies[lemma->subject];
        if (compiler->statements[lemma->subject] != UNSTATED ||
            (subject != NOT_COPIED && !graph_is_constant(&compiler->graph, subject))) {
            require(compiler, lemma->truth);
        }
    }
}

static Value join_conjuncts(Compiler *compiler) {
    add_conjunct(compiler, VALUE_TRUE, true);
    const Value goal =
        graph_fold(&compiler->graph, OPERATION_AND, compiler->conjuncts, compiler->conjunct_count);
    describe_new_values(compiler);
    return goal;
}

/* A planner reads dimensions that the graph does not show it reading. */
static bool need_planner_inputs(Compiler *compiler, Slicer *slicer, Value goal) {
    bool has_plan = false;
    slicer_start(slicer, &compiler->graph, compiler->arena);
    slicer_need(slicer, goal);
    for (int index = 0; index < slicer->found_count; index++) {
        const TapeStep *step = &compiler->steps[slicer->found[index]];
        has_plan |= step->operation == OPERATION_SLOT && step->dimension < 0;
    }
    if (!has_plan) {
        return false;
    }
    const bool *read = space_planner_inputs(compiler->space, compiler->arena);
    for (int index = 0; index < compiler->space->dimension_count; index++) {
        const Value slot = compiler->space->dimensions[index].slot;
        if (read[index] && compiler->copies[slot] == NOT_COPIED) {
            compiler->copies[slot] = copy_slot(compiler, slot);
        }
    }
    slicer_start(slicer, &compiler->graph, compiler->arena);
    slicer_need(slicer, goal);
    for (int index = 0; index < compiler->space->dimension_count; index++) {
        if (read[index]) {
            const Value copy = compiler->copies[compiler->space->dimensions[index].slot];
            compiler->steps[copy].feeds_planner = true;
            slicer_need(slicer, copy);
        }
    }
    return true;
}

static void find_readers(Tape *tape, Arena *arena) {
    int *ends = tape->first_reader = ARENA_NEW(arena, int, tape->count + 1);
    for (const TapeStep *step = tape->steps; step < tape->steps + tape->count; step++) {
        for (int index = 0; index < operation_arity(step->operation); index++) {
            ends[step->operands[index]]++;
        }
    }
    for (Value value = 0; value < tape->count; value++) {
        ends[value + 1] += ends[value];
    }
    tape->readers = ARENA_NEW(arena, Value, ends[tape->count]);
    for (Value value = 0; value < tape->count; value++) {
        for (int index = 0; index < operation_arity(tape->steps[value].operation); index++) {
            tape->readers[--ends[tape->steps[value].operands[index]]] = value;
        }
    }
}

/* Drops what simplifying has left unused. The constants that every graph starts with stay. */
static void compact(Tape *tape, const Compiler *compiler, const bool *needed, Arena *arena) {
    Value *numbers = ARENA_NEW(arena, Value, compiler->step_count);
    tape->steps = compiler->steps;
    tape->ranges = compiler->ranges;
    for (Value value = 0; value < compiler->step_count; value++) {
        if (!needed[value] && value > VALUE_NONE) {
            continue;
        }
        TapeStep step = compiler->steps[value];
        assert(step.operation != OPERATION_ABSOLUTE && step.operation != OPERATION_LESS_EQUAL);
        for (int index = 0; index < 3; index++) {
            step.operands[index] = numbers[step.operands[index]];
        }
        if (step.operation == OPERATION_SLOT) {
            *TOOL_PUSH(arena, tape->slots, tape->slot_count) = tape->count;
        }
        tape->steps[tape->count] = step;
        tape->ranges[tape->count] = compiler->ranges[value];
        numbers[value] = tape->count++;
    }
    tape->goal = numbers[tape->goal];
    const Record *record = tape->space->record;
    for (int machine = 0; tape->space->decides_twice && machine < record->model->machine_count;
         machine++) {
        const Value action = compiler->copies[record->machines[machine].action];
        if (action != NOT_COPIED && needed[action]) {
            *TOOL_PUSH(arena, tape->actions, tape->action_count) = numbers[action];
        }
    }
}

Tape tape_compile(const Space *space, Value truth, Arena *arena) {
    const size_t count = (size_t)space->graph->count;
    Tape tape = {space, truth, .goal = VALUE_FALSE};
    Compiler compiler = {space, arena, ARENA_NEW(arena, Value, count),
                         ARENA_NEW(arena, Value, count),
                         .statements = ARENA_NEW(arena, uint8_t, count)};
    memset(compiler.copies, NOT_COPIED, count * sizeof *compiler.copies);
    graph_start(&compiler.graph, arena);
    graph_make_room(&compiler.graph, compiler.graph.count + space->record_end / USUAL_SHARE);
    describe_new_values(&compiler);
    state(&compiler, space->valid, true);
    require(&compiler, truth);
    if (join_conjuncts(&compiler) != VALUE_FALSE) {
        require_lemmas(&compiler);
        tape.goal = join_conjuncts(&compiler);
    }
    Slicer slicer;
    tape.has_plan = need_planner_inputs(&compiler, &slicer, tape.goal);
    compact(&tape, &compiler, slicer.needed, arena);
    find_readers(&tape, arena);
    return tape;
}
