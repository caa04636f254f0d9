#include "analyze/population.h"

#include "search/pool.h"

enum {
    MOST_SAMPLES = 100000,
    FEWEST_SAMPLES = 1000,
    SAMPLED_SECONDS = 10, /* the longest timer */
};

/* A dimension that none of the results reads is fixed. */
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

Population population_make(const Space *space, const Value *results, int count, double work) {
    Arena *arena = space->arena;
    const Space ordinary = ordinary_worlds(*space, results, count);
    const Space *worlds = ARENA_COPY(arena, Space, &ordinary, 1);
    Population population = {space, batch_create(worlds, results, count, false, arena),
                             .point = space_usual_point(space, arena)};
    double size = 1;
    for (int index = 0; index < worlds->dimension_count; index++) {
        const Dimension *dimension = &worlds->dimensions[index];
        const StateVariable *variable = space_state_variable(worlds, dimension);
        if (variable && variable->kind == STATE_RESTING) {
            *TOOL_PUSH(arena, population.resting, population.resting_count) = index;
        } else if (dimension->low < dimension->high) {
            *TOOL_PUSH(arena, population.drawn, population.drawn_count) = index;
            size *= dimension->places ? INFINITY : dimension->high - dimension->low + 1;
        }
    }
    const double each = (double)population.batch->cost / COLUMN_LANES + 2 * population.drawn_count;
    const double affordable = fmax(fmin(MOST_SAMPLES, work / each), FEWEST_SAMPLES);
    population.total = (int64_t)fmin(size, affordable);
    population.is_enumerated = size <= affordable;
    space_move_inside(worlds, population.point);
    return population;
}

/* To visit every world, its number is read in mixed radix, with a digit for each dimension. */
static void place_world(Population *population, int64_t number) {
    const Dimension *dimensions = population->batch->space->dimensions;
    double *point = population->point;
    for (int turn = 0; turn < population->drawn_count; turn++) {
        const int index = population->drawn[turn];
        if (population->is_enumerated) {
            const int64_t size = (int64_t)(dimensions[index].high - dimensions[index].low) + 1;
            point[index] = dimensions[index].low + (double)(number % size);
            number /= size;
        } else {
            point[index] = fmax(dimension_sample(&dimensions[index], &population->random),
                                population->origin->dimensions[index].low);
        }
    }
    for (int turn = 0; turn < population->resting_count; turn++) {
        const int index = population->resting[turn];
        point[index] = resting_row(population->origin, &dimensions[index], point);
    }
}

/* The first few worlds also join the pool, for proofs to be tried against. */
bool population_next(Population *population) {
    int count = 0;
    for (; count < COLUMN_LANES && population->placed < population->total; count++) {
        place_world(population, population->placed);
        batch_put(population->batch, count, population->point);
        if (population->placed++ < POOL_SIZE) {
            pool_add(population->origin, population->point);
        }
    }
    if (count > 0) {
        batch_run(population->batch, count);
    }
    return count > 0;
}
