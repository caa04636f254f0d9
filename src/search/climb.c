/* Hill climbing, for a world in which a node beats hundreds of rivals. The sampler sees only that
 * one comparison is false, and there it undoes one win for each that it makes.
 *
 *   1. A penalty is added to a copy of the graph: for each rival, at each level from the node to
 *      the root, that it does not clearly beat, and for two nodes, for how far they are from level.
 *      Which nodes they are is a dimension, so one program in columns serves every contest.
 *   2. Each step tries a move in each lane, and keeps the best. A move gives an input a round
 * value. The other moves that helped are tried together in the next step.
 *   3. Where no move helps, each rival that is still ahead counts for more from then on. That is
 *      the breakout method, and it leaves a local minimum far sooner than starting again does.
 *   4. Once the win is clear, the moves put inputs back to their usual values.
 *   5. If two scores must be level, one input is bisected to where they are.
 *
 * The penalty restates the rule of `best` as a distance, and only roughly. It just steers: whoever
 * gets the point evaluates their own question there. */
#include "search/pool.h"

#include "platform/threads.h"
#include "search/batch.h"
#include "search/search.h"

#include <limits.h>

/* Penalties are relative to the scores' sizes, so that nothing is gained by taking all to 0. */
#define CLEARANCE 0.05  /* over a rival, which leaves room for a step either side of level */
#define NEAR_LEVEL 0.05 /* two scores this close need no more climbing */
#define LEAST_SIZE 1e-4 /* keeps a ratio of scores finite at 0 */
#define LOSS 0.1        /* added for a rival that is level or ahead */
#define LEAD_WEIGHT 4.0 /* of the distance from level */
#define WEIGHT_GROWTH 2.0
#define BLOCKED 1e6  /* for each unmet condition, which outweighs any scores */
#define UNUSUAL 1e-9 /* for each input that is not at its usual value */

enum { HUNDREDTHS = 100, JOINT_MOVES = 8, PATIENCE = 3, MOST_STEPS = 150 };
/* The results of the batch. Then comes, for each node, whether its weight is at work. */
enum { WINS, IS_CLEAR, PENALTY, FIRST_FAULT };

/* An input or a field that the climb moves. */
typedef struct {
    int dimension;
    double stops[HUNDREDTHS + 1]; /* round values, about evenly spread over its range */
} Lever;

struct Climber {
    Space space;
    Batch *batch;
    int first, second, by_margin; /* the dimensions that say what the contest is */
    int weights; /* the first of those that weigh each rival; the root's weighs the distance from
                    level */
    Lever *levers;
    int lever_count;
};

/* ---- The penalty ---- */

typedef struct {
    Graph *graph;
    const Record *record;
    Value first, second, by_margin, weights;
    Value *faults;
    Value loses; /* to some rival, or by some condition */
    Value penalty;
} Judge;

static Value scaled(Graph *graph, Value value, double factor) {
    return graph_multiply(graph, value, graph_constant(graph, factor));
}

static Value size_of(Graph *graph, Value score) {
    return graph_add(graph, graph_unary(graph, OPERATION_ABSOLUTE, score),
                     graph_constant(graph, LEAST_SIZE));
}

static void penalize(Judge *judge, Value applies, Value amount) {
    Graph *graph = judge->graph;
    judge->penalty =
        graph_add(graph, judge->penalty, graph_select(graph, applies, amount, VALUE_ZERO));
}

static void forbid(Judge *judge, Value truth) {
    penalize(judge, truth, graph_constant(judge->graph, BLOCKED));
    judge->loses = graph_or(judge->graph, judge->loses, truth);
}

static Value holds_first(const Judge *judge, int node) {
    Graph *graph = judge->graph;
    const Value end = graph_constant(graph, judge->record->model->nodes[node].end);
    return graph_unless(graph, graph_less(graph, judge->first, end),
                        graph_less(graph, judge->first, graph_constant(graph, node)));
}

static Value is_second(const Judge *judge, int node) {
    return graph_unless(judge->graph, graph_is(judge->graph, judge->second, node),
                        holds_first(judge, node));
}

/* The score that the rivals in a `best` group must stay below. */
static Value judge_contestants(Judge *judge, int group) {
    Graph *graph = judge->graph;
    const Node *node = &judge->record->model->nodes[group];
    Value first = VALUE_ZERO, second = VALUE_ZERO, has_second = VALUE_FALSE;
    for (const int *child = node->children; child < node->children + node->child_count; child++) {
        const Value score = judge->record->nodes[*child].score;
        first = graph_select(graph, holds_first(judge, *child), score, first);
        second = graph_select(graph, is_second(judge, *child), score, second);
        has_second = graph_or(graph, has_second, is_second(judge, *child));
    }
    const Value margin = judge->record->nodes[group].margin;
    const Value mark =
        graph_add(graph, first, graph_select(graph, judge->by_margin, margin, VALUE_ZERO));
    const Value gap = graph_unary(graph, OPERATION_ABSOLUTE, graph_subtract(graph, second, mark));
    const Value sizes = graph_add(graph, size_of(graph, mark), size_of(graph, second));
    const Value excess =
        graph_subtract(graph, graph_divide(graph, gap, sizes), graph_constant(graph, NEAR_LEVEL));
    const Value is_apart = graph_and(graph, has_second, graph_less(graph, VALUE_ZERO, excess));
    penalize(judge, is_apart,
             graph_multiply(graph, excess, scaled(graph, judge->weights + ROOT, LEAD_WEIGHT)));
    judge->faults[ROOT] = graph_or(graph, judge->faults[ROOT], is_apart);
    return graph_select(graph, has_second, graph_minimum(graph, mark, second), first);
}

static void judge_best(Judge *judge, int group) {
    Graph *graph = judge->graph;
    const Node *node = &judge->record->model->nodes[group];
    const Value bar = judge_contestants(judge, group), size = size_of(graph, bar);
    const Value safe = graph_subtract(graph, bar, scaled(graph, size, CLEARANCE));
    const Value within =
        graph_unless(graph, holds_first(judge, group), graph_is(graph, judge->first, group));
    Value blocked = graph_and(graph, within, judge->record->nodes[group].gated);
    for (const int *child = node->children; child < node->children + node->child_count; child++) {
        const NodeRecord *record = &judge->record->nodes[*child];
        const Value contends =
            graph_or(graph, holds_first(judge, *child), is_second(judge, *child));
        const Value is_rival =
            graph_unless(graph, graph_and(graph, within, record->available), contends);
        const Value excess =
            graph_maximum(graph, graph_subtract(graph, record->score, safe), VALUE_ZERO);
        const Value is_ahead =
            graph_and(graph, is_rival, graph_less_equal(graph, bar, record->score));
        const Value threat = graph_divide(graph, excess, graph_add(graph, excess, size));
        const Value amount = graph_add(
            graph, threat, graph_select(graph, is_ahead, graph_constant(graph, LOSS), VALUE_ZERO));
        penalize(judge, is_rival, graph_multiply(graph, amount, judge->weights + *child));
        judge->faults[*child] = is_ahead;
        judge->loses = graph_or(graph, judge->loses, is_ahead);
        blocked = graph_or(graph, blocked, graph_unless(graph, contends, record->available));
    }
    forbid(judge, blocked);
}

static Batch *compile_penalty(Climber *climber, Arena *arena) {
    const Space *space = &climber->space;
    const Dimension *dimensions = space->dimensions;
    const Model *model = space->record->model;
    Graph *graph = space->graph;
    Value *parts = ARENA_NEW(arena, Value, FIRST_FAULT + model->node_count);
    Judge judge = {graph,
                   space->record,
                   dimensions[climber->first].slot,
                   dimensions[climber->second].slot,
                   dimensions[climber->by_margin].slot,
                   dimensions[climber->weights].slot,
                   .faults = parts + FIRST_FAULT};
    forbid(&judge, graph_not(graph, space->assumed));
    for (int node = ROOT; node < model->node_count; node++) {
        if (model->nodes[node].choose == CHOOSE_BEST) {
            judge_best(&judge, node);
        }
        if (node != ROOT && model->nodes[model->nodes[node].parent].choose != CHOOSE_BEST) {
            const Value picked = space->record->nodes[node].picked;
            forbid(&judge, graph_unless(graph, holds_first(&judge, node), picked));
        }
    }
    const Value is_clear = graph_less_equal(graph, judge.penalty, VALUE_ZERO);
    for (const Lever *lever = climber->levers; lever < climber->levers + climber->lever_count;
         lever++) {
        const Dimension *dimension = &dimensions[lever->dimension];
        const Value is_usual =
            graph_equal(graph, dimension->slot, graph_constant(graph, dimension->usual));
        const Value count = dimension_is_length(dimension) ? dimension->slot : VALUE_ONE;
        penalize(&judge, graph_not(graph, is_usual), scaled(graph, count, UNUSUAL));
    }
    parts[WINS] = graph_not(graph, judge.loses);
    parts[IS_CLEAR] = is_clear;
    parts[PENALTY] = judge.penalty;
    return batch_create(space, parts, FIRST_FAULT + model->node_count, false, arena);
}

static Lever lever_for(const Dimension *dimension, int index) {
    Lever lever = {.dimension = index};
    const double gap = dimension->high / HUNDREDTHS - dimension->low / HUNDREDTHS;
    for (int stop = 0; stop <= HUNDREDTHS; stop++) {
        const double wanted = dimension->low + gap * stop, leeway = gap * (stop % 10 ? 0.5 : 2.5);
        const double round = number_roundest(wanted - leeway, wanted + leeway, wanted);
        lever.stops[stop] =
            fmin(fmax(number_round(round, dimension->places), dimension->low), dimension->high);
    }
    return lever;
}

/* Nothing is running, so scores alone decide. */
static Climber *climber_create(const Space *origin, Arena *arena) {
    Climber *climber = ARENA_NEW(arena, Climber, 1);
    Space *space = &climber->space;
    *space = space_copy(origin, graph_copy(origin->graph, arena), arena);
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        if (dimension->kind > DIMENSION_FIELD || dimension->row >= SPACE_USUAL_ROWS) {
            space_fix(space, index, dimension->usual);
        } else if (dimension->low < dimension->high) {
            *TOOL_PUSH(arena, climber->levers, climber->lever_count) = lever_for(dimension, index);
        }
    }
    climber->first = space_add_dimension(space, 0, space->record->model->node_count, 0);
    climber->second = space_add_dimension(space, 0, space->record->model->node_count, 0);
    climber->by_margin = space_add_dimension(space, 0, 1, 0);
    climber->weights = space->dimension_count;
    for (int node = ROOT; node < space->record->model->node_count; node++) {
        space_add_dimension(space, 1, INT_MAX, 0);
    }
    climber->batch = compile_penalty(climber, arena);
    return climber;
}

/* ---- The climb ---- */

typedef struct {
    int dimension;
    double value;
} Move;

typedef struct {
    const Climber *climber;
    double *point;
    double penalty;
    bool wins, is_clear;
    Move helpers[JOINT_MOVES]; /* that lowered the penalty in the last step, the best first */
    int helper_count;
    Random random;
} Climb;

/* Mostly a tenth of the way, and often an end: those are what give a product a clear lead. */
static Move random_move(Climb *climb, const Lever *lever) {
    const int kind = random_below(&climb->random, 4);
    const int stride = kind == 0 ? HUNDREDTHS : 10;
    const int stop = kind == 1 ? random_below(&climb->random, HUNDREDTHS + 1)
                               : stride * random_below(&climb->random, HUNDREDTHS / stride + 1);
    return (Move){lever->dimension, lever->stops[stop]};
}

static Move next_move(Climb *climb, int turn) {
    const Climber *climber = climb->climber;
    const Lever *lever = &climber->levers[turn % climber->lever_count];
    const Dimension *dimension = &climber->space.dimensions[lever->dimension];
    if (!climb->is_clear) {
        return random_move(climb, lever);
    }
    return (Move){lever->dimension, dimension_is_length(dimension)
                                        ? fmax(climb->point[lever->dimension] - 1, 0)
                                        : dimension->usual};
}

static void make_move(Batch *batch, int lane, Move move) {
    batch->lanes[move.dimension][lane] = move.value;
}

/* The lane with the lowest penalty below the climb's own, or -1. */
static int best_lane(const Climb *climb, LaneSet lanes) {
    const double *penalties = batch_numbers(climb->climber->batch, PENALTY);
    int best = -1;
    for (; lanes; lanes &= lanes - 1) {
        const int lane = lowest_lane(lanes);
        best = penalties[lane] < (best < 0 ? climb->penalty : penalties[best]) ? lane : best;
    }
    return best;
}

/* Gives whether any lane is better. */
static bool take_best(Climb *climb) {
    const Batch *batch = climb->climber->batch;
    const int lane = best_lane(climb, batch->used);
    if (lane >= 0) {
        batch_get(batch, lane, climb->point);
        climb->penalty = batch_numbers(batch, PENALTY)[lane];
        climb->wins = batch_truth(batch, WINS) >> lane & 1;
        climb->is_clear = batch_truth(batch, IS_CLEAR) >> lane & 1;
    }
    return lane >= 0;
}

/* If `widely`, each lane moves two inputs, to get out of a corner. */
static bool take_step(Climb *climb, bool widely) {
    Batch *batch = climb->climber->batch;
    const int joint = climb->helper_count, levers = climb->climber->lever_count;
    const int start = random_below(&climb->random, levers);
    Move moves[COLUMN_LANES];
    batch_fill(batch, climb->point);
    for (int lane = 0; lane < COLUMN_LANES; lane++) {
        for (int helper = 0; lane < joint && helper <= lane; helper++) {
            make_move(batch, lane, climb->helpers[helper]);
        }
        if (lane >= joint && widely) {
            make_move(batch, lane, next_move(climb, random_below(&climb->random, levers)));
        }
        if (lane >= joint) {
            make_move(batch, lane, moves[lane] = next_move(climb, start + lane));
        }
    }
    batch_run(batch, COLUMN_LANES);
    LaneSet singles = widely ? 0 : batch->used << joint;
    climb->helper_count = 0;
    for (int lane; climb->helper_count < JOINT_MOVES && (lane = best_lane(climb, singles)) >= 0;) {
        climb->helpers[climb->helper_count++] = moves[lane];
        singles ^= (LaneSet)1 << lane;
    }
    return take_best(climb);
}

/* The first lanes get the `starts` that are not NULL, and the rest random worlds. */
static void start_climb(Climb *climb, const double *const *starts, int count) {
    const Climber *climber = climb->climber;
    for (int node = ROOT; node < climber->space.record->model->node_count; node++) {
        climb->point[climber->weights + node] = 1;
    }
    batch_fill(climber->batch, climb->point);
    for (int lane = 0; lane < COLUMN_LANES; lane++) {
        const double *start = lane < count ? starts[lane] : NULL;
        for (const Lever *lever = climber->levers; lever < climber->levers + climber->lever_count;
             lever++) {
            make_move(climber->batch, lane,
                      start ? (Move){lever->dimension, start[lever->dimension]}
                            : random_move(climb, lever));
        }
    }
    batch_run(climber->batch, COLUMN_LANES);
    *climb = (Climb){climber, climb->point, INFINITY, .random = climb->random};
    take_best(climb);
}

/* False if no weight would make a difference. */
static bool raise_weights(Climb *climb) {
    const Climber *climber = climb->climber;
    bool has_fault = false;
    batch_put(climber->batch, 0, climb->point);
    batch_run(climber->batch, 1);
    for (int node = ROOT; node < climber->space.record->model->node_count; node++) {
        const bool is_at_work = batch_truth(climber->batch, FIRST_FAULT + node);
        climb->point[climber->weights + node] *= is_at_work ? WEIGHT_GROWTH : 1;
        has_fault |= is_at_work;
    }
    has_fault &= climb->penalty < BLOCKED;
    climb->penalty = INFINITY;
    return has_fault;
}

static double lead_at(const Slice *slice, const Value parts[3], const double *point) {
    slice_evaluate(slice, point);
    return slice->frame[parts[1]] - slice->frame[parts[0]] - slice->frame[parts[2]];
}

/* The shortest decimal, from a lever's value to `end`, at which the lead is 0; or NaN. */
static double find_level(const Slice *slice, const Value parts[3], double *point, int dimension,
                         double end) {
    const double start = point[dimension];
    const bool is_ahead = lead_at(slice, parts, point) > 0;
    Bisection level = {start, end, .places = slice->space->dimensions[dimension].places};
    point[dimension] = end;
    const bool crosses = (lead_at(slice, parts, point) > 0) != is_ahead;
    while (crosses && bisection_next(&level)) {
        point[dimension] = level.middle;
        bisection_take(&level, (lead_at(slice, parts, point) > 0) == is_ahead);
    }
    double found = NAN;
    for (int turn = 0; crosses && isnan(found) && turn < 2 * (level.places + 1); turn++) {
        point[dimension] = number_round(turn % 2 ? level.held : level.failed, turn / 2);
        found = number_equal(lead_at(slice, parts, point), 0) ? point[dimension] : NAN;
    }
    point[dimension] = start;
    return found;
}

/* Moves whichever one input brings the two scores level in the fewest decimals. */
static bool make_level(Climb *climb, Contest contest, Arena *scratch) {
    const Climber *climber = climb->climber;
    const Space *space = &climber->space;
    const NodeRecord *nodes = space->record->nodes;
    const Node *tree = space->record->model->nodes;
    int sibling = contest.first;
    while (tree[sibling].depth > tree[contest.second].depth) {
        sibling = tree[sibling].parent;
    }
    const Value parts[] = {nodes[sibling].score, nodes[contest.second].score,
                           contest.by_margin ? nodes[tree[sibling].parent].margin : VALUE_ZERO};
    const Slice slice = slice_make(space, parts, COUNT_OF(parts), scratch);
    Move moves[COLUMN_LANES];
    int count = 0, best = -1, fewest = PLACES_COMPUTED;
    batch_fill(climber->batch, climb->point);
    for (int turn = 0; turn < 2 * climber->lever_count && count < COLUMN_LANES; turn++) {
        const int index = climber->levers[turn / 2].dimension;
        const double end = turn % 2 ? space->dimensions[index].high : space->dimensions[index].low;
        moves[count] = (Move){index, find_level(&slice, parts, climb->point, index, end)};
        if (!isnan(moves[count].value)) {
            make_move(climber->batch, count, moves[count]);
            count++;
        }
    }
    batch_run(climber->batch, count);
    for (LaneSet rest = batch_truth(climber->batch, WINS); rest; rest &= rest - 1) {
        const int lane = lowest_lane(rest);
        const bool is_clear = batch_truth(climber->batch, IS_CLEAR) >> lane & 1;
        const int places = grid_places(moves[lane].value, 0, PLACES_EXACT) + 4 * !is_clear;
        best = places < fewest ? lane : best;
        fewest = places < fewest ? places : fewest;
    }
    if (best >= 0) {
        climb->point[moves[best].dimension] = moves[best].value;
    }
    return best >= 0;
}

/* Gives a point of the climber's own space, or NULL. */
static double *climb_from(const Climber *climber, Contest contest, int variant,
                          const double *const *starts, int count, Arena *arena) {
    Climb climb = {climber, space_usual_point(&climber->space, arena),
                   .random = {((uint64_t)contest.first << 32 | (uint64_t)contest.second << 8) +
                              (uint64_t)variant}};
    climb.point[climber->first] = contest.first;
    climb.point[climber->second] = contest.second;
    climb.point[climber->by_margin] = contest.by_margin;
    start_climb(&climb, starts, count);
    const int rounds = 1 + climber->lever_count / COLUMN_LANES;
    const int64_t depth = climber->space.record->model->nodes[contest.first].depth;
    int64_t steps_left = search_scaled(rounds * (MOST_STEPS + 10 * depth));
    for (int stalls = 0; steps_left > 0; steps_left--) {
        stalls = take_step(&climb, stalls >= rounds) ? 0 : stalls + 1;
        if (stalls < (climb.wins && !climb.is_clear ? rounds * PATIENCE : rounds) &&
            steps_left > 1) {
            continue;
        }
        if (climb.wins && (contest.first == contest.second || make_level(&climb, contest, arena))) {
            return climb.point;
        }
        if (!raise_weights(&climb)) {
            start_climb(&climb, NULL, 0);
        }
        stalls = 0;
    }
    return NULL;
}

/* A node's world is climbed to from its group's. Two threads may both climb to it, and get the
 * same.
 */
static const double *winner_of(const Pool *pool, int node) {
    threads_lock();
    Winner winner = pool->winners[node];
    threads_unlock();
    if (!winner.is_known && node != ROOT) {
        const Space *space = &pool->climber->space;
        const double *starts[] = {winner_of(pool, space->record->model->nodes[node].parent),
                                  space_usual_point(space, pool->arena)};
        winner.point = climb_from(pool->climber, (Contest){node, .second = node}, 0, starts,
                                  COUNT_OF(starts), pool->arena);
        threads_lock();
        pool->winners[node] =
            (Winner){winner.point ? ARENA_COPY(pool->origin->arena, double, winner.point,
                                               space->dimension_count)
                                  : NULL,
                     true};
        threads_unlock();
    }
    return winner.point;
}

static void make_current(const Space *space, int node, double *point) {
    const Node *nodes = space->record->model->nodes;
    while (!node_is_action(&nodes[node])) {
        node = nodes[node].children[0];
    }
    const int position = space->record->layout->machines[nodes[node].machine].action;
    point[space_find(space, DIMENSION_STATE, position, 0, 0)] = node;
}

double *pool_climb(const Space *space, Contest contest, int variant, Arena *arena) {
    Pool *pool = space->pool;
    pool->climber = pool->climber ? pool->climber : climber_create(pool->origin, pool->arena);
    const Climber *climber = pool->climber;
    const bool is_lost = contest.first == pool->lost.first && contest.second == pool->lost.second &&
                         contest.by_margin == pool->lost.by_margin && variant == 0;
    if (climber->lever_count == 0 || is_lost) {
        return NULL;
    }
    const int group = space->record->model->nodes[contest.first].parent;
    const double *starts[] = {winner_of(pool, contest.first), winner_of(pool, contest.second),
                              winner_of(pool, group)};
    const double *found = starts[0];
    if (contest.first != contest.second || variant > 0) {
        const int skipped = variant > 0 ? 2 : 0;
        found = climb_from(climber, contest, variant, starts + skipped, COUNT_OF(starts) - skipped,
                           arena);
    }
    if (!found) {
        pool->lost = variant == 0 ? contest : pool->lost;
        return NULL;
    }
    double *point = space_usual_point(space, arena);
    for (int lever = 0; lever < climber->lever_count; lever++) {
        point[climber->levers[lever].dimension] = found[climber->levers[lever].dimension];
    }
    if (contest.by_margin) {
        make_current(space, contest.first, point);
    }
    space_move_inside(space, point);
    return point;
}

Batch *pool_judge(const Space *space, int node, const double *point) {
    const Climber *climber = space->pool->climber;
    Arena scratch = tool_arena();
    double *own = space_usual_point(&climber->space, &scratch);
    memcpy(own, point, (size_t)climber->first * sizeof *own);
    own[climber->first] = own[climber->second] = node;
    batch_fill(climber->batch, own);
    arena_release(&scratch);
    return climber->batch;
}
