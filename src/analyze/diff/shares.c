/* Monte Carlo estimation of each change's share of the ordinary worlds. Each dimension is drawn
 * uniformly and independently from a fixed seed, and invalid worlds are rejected. If the worlds
 * are few enough, all are visited instead, and the shares are exact. */
#include "analyze/diff/comparison.h"

#include "search/batch.h"

enum {
    SAMPLE_COUNT = 100000,
    SAMPLE_WORK = 30000000, /* operations in all, which leaves a large model fewer samples */
    FEWEST_SAMPLES = 1000,
    SAMPLED_SECONDS = 10, /* the longest timer */
};

/* The space of ordinary worlds, in which nothing has ended, started again, been suspended or been
 * proposed, and timers are short. A dimension that none of the results reads is fixed. */
static Space ordinary_worlds(Space space, const Value *results, int count) {
    Slicer slicer;
    slicer_start(&slicer, space.graph, space.arena);
    for (int index = 0; index < count; index++) {
        slicer_need(&slicer, results[index]);
    }
    space.dimensions = ARENA_COPY(space.arena, Dimension, space.dimensions, space.dimension_count);
    const bool *planned = space_planner_inputs(&space, space.arena);
    for (int index = 0; index < space.dimension_count; index++) {
        Dimension *dimension = &space.dimensions[index];
        const StateVariable *variable = space_state_variable(&space, dimension);
        const StateKind kind = variable ? variable->kind : STATE_CELL;
        const bool stays_usual = kind == STATE_STATUS || kind == STATE_STACK_RANK ||
                                 kind == STATE_SUSPENDED || kind == STATE_RETRIES ||
                                 kind == STATE_REPEATS || dimension->kind == DIMENSION_PROPOSAL ||
                                 dimension->kind == DIMENSION_INTENT_FIELD;
        if (stays_usual || (!slicer.needed[dimension->slot] && !planned[index])) {
            space_fix(&space, index, fmin(fmax(dimension->usual, dimension->low), dimension->high));
        } else if (dimension->places == PLACES_SECONDS) {
            /* A negative draw is raised to 0, so that a cooldown is over half of the time. */
            dimension->low = kind == STATE_COOLDOWN ? -SAMPLED_SECONDS : dimension->low;
            dimension->high = SAMPLED_SECONDS;
        }
    }
    return space;
}

/* Entry n of a cooldown per target is for row n, so each target rests half of the time, as a node
 * does. Drawing the rows too would make most worlds invalid, and those with short lists above all.
 */
static double resting_row(const Space *space, const Dimension *dimension, const double *point) {
    const StateVariable *variable = space_state_variable(space, dimension);
    const Record *record = space->sides[dimension->side].record;
    const int entry = record->layout->nodes[variable->owner].cooldown + variable->depth;
    const int list = record->model->nodes[variable->owner].targets;
    const double seconds = point[space_dimension_of(space, record->bindings.state[entry])];
    const double length = point[space_dimension_of(space, record->bindings.inputs[list])];
    return seconds > 0 && variable->depth < length ? variable->depth : -1;
}

typedef struct {
    Space worlds;
    int *drawn, *resting; /* the dimensions that vary */
    int drawn_count, resting_count;
    double size; /* how many worlds there are */
    Random random;
} Population;

static Population population_make(Space worlds) {
    Population population = {worlds, .size = 1};
    for (int index = 0; index < worlds.dimension_count; index++) {
        const Dimension *dimension = &worlds.dimensions[index];
        const StateVariable *variable = space_state_variable(&worlds, dimension);
        if (variable && variable->kind == STATE_RESTING) {
            *TOOL_PUSH(worlds.arena, population.resting, population.resting_count) = index;
        } else if (dimension->low < dimension->high) {
            *TOOL_PUSH(worlds.arena, population.drawn, population.drawn_count) = index;
            population.size *= dimension->places ? INFINITY : dimension->high - dimension->low + 1;
        }
    }
    return population;
}

/* To visit every world, `number` is read in mixed radix, with a digit for each dimension. */
static void place_world(const Comparison *comparison, Population *population, long number,
                        double *point) {
    const Dimension *dimensions = population->worlds.dimensions;
    for (int turn = 0; turn < population->drawn_count; turn++) {
        const int index = population->drawn[turn];
        if (comparison->diff->basis == DIFF_ENUMERATED) {
            const long size = (long)(dimensions[index].high - dimensions[index].low) + 1;
            point[index] = dimensions[index].low + (double)(number % size);
            number /= size;
        } else {
            point[index] = fmax(dimension_sample(&dimensions[index], &population->random),
                                comparison->space->dimensions[index].low);
        }
    }
    for (int turn = 0; turn < population->resting_count; turn++) {
        const int index = population->resting[turn];
        point[index] = resting_row(comparison->space, &dimensions[index], point);
    }
}

enum { IS_VALID, IS_CHANGED, FIRST_ACTION }; /* the results of the batch */

static void count_lanes(Comparison *comparison, const Batch *batch, double *point, double *frame) {
    const Graph *graph = comparison->space->graph;
    const LaneSet valid = batch_truth(batch, IS_VALID);
    comparison->diff->compared += __builtin_popcountll(valid);
    for (LaneSet rest = valid & batch_truth(batch, IS_CHANGED); rest; rest &= rest - 1) {
        for (int result = FIRST_ACTION; result < batch->result_count; result++) {
            const Value action = batch->results[result];
            frame[action] = graph_is_constant(graph, action)
                                ? graph->nodes[action].low
                                : batch_numbers(batch, result)[lowest_lane(rest)];
        }
        batch_get(batch, lowest_lane(rest), point);
        const ChangeWitness region =
            comparison_region_at(comparison, point, frame, comparison->space->arena);
        comparison_enter(comparison, region, NULL)->count++;
        comparison->diff->changed++;
    }
}

void comparison_measure_shares(Comparison *comparison) {
    Space *space = comparison->space;
    Value *results = NULL;
    int count = 0;
    *TOOL_PUSH(space->arena, results, count) = space->valid;
    *TOOL_PUSH(space->arena, results, count) = comparison->differs;
    for (int side = OLD; side <= NEW; side++) {
        for (int machine = 0; machine < comparison->diff->models[side]->machine_count; machine++) {
            *TOOL_PUSH(space->arena, results, count) =
                comparison->records[side]->machines[machine].action;
        }
    }
    Population population = population_make(ordinary_worlds(*space, results, count));
    Batch *batch = batch_create(&population.worlds, results, count, false, space->arena);
    const double work = (double)batch->cost / COLUMN_LANES + 2 * population.drawn_count;
    const double affordable = fmax(fmin(SAMPLE_COUNT, SAMPLE_WORK / work), FEWEST_SAMPLES);
    const long total = (long)fmin(population.size, affordable);
    comparison->diff->basis = population.size <= affordable ? DIFF_ENUMERATED : DIFF_SAMPLED;
    double *point = space_usual_point(space, space->arena);
    double *frame = frame_create(space->graph, space->arena);
    space_move_inside(&population.worlds, point);
    for (long number = 0; number < total; number++) {
        const int lane = (int)(number % COLUMN_LANES);
        place_world(comparison, &population, number, point);
        batch_put(batch, lane, point);
        if (number < POOL_SIZE) {
            pool_add(space, point);
        }
        if (lane == COLUMN_LANES - 1 || number == total - 1) {
            batch_run(batch, lane + 1);
            count_lanes(comparison, batch, point, frame);
        }
    }
}
