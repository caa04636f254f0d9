#include "search/pool.h"

#include "search/batch.h"

/* Climbing takes at least so many scores that vary by degrees, and one in so many of all. */
enum { FEWEST_GRADED = 12, RAREST_GRADED = 3, MOST_UNGRADED_VALUES = 10 };

static bool is_crowded(const Space *space) {
    const Graph *graph = space->graph;
    Arena scratch = tool_arena();
    bool *is_graded = ARENA_NEW(&scratch, bool, graph->count);
    for (const Dimension *dimension = space->dimensions;
         dimension < space->dimensions + space->dimension_count; dimension++) {
        is_graded[dimension->slot] =
            dimension->kind <= DIMENSION_FIELD &&
            (dimension->places > 0 || dimension->high - dimension->low > MOST_UNGRADED_VALUES);
    }
    for (Value value = 0; value < graph->count; value++) {
        const Value *operands = graph->nodes[value].operands;
        is_graded[value] |=
            !graph->nodes[value].truth &&
            (is_graded[operands[0]] || is_graded[operands[1]] || is_graded[operands[2]]);
    }
    const Model *model = space->record->model;
    int graded = 0, scored = 0;
    for (int node = ROOT + 1; node < model->node_count; node++) {
        const NodeRecord *record = &space->record->nodes[node];
        if (model->nodes[model->nodes[node].parent].choose == CHOOSE_BEST &&
            record->option_count > 0) {
            graded += is_graded[record->options->modified];
            scored++;
        }
    }
    arena_release(&scratch);
    return graded >= FEWEST_GRADED && graded * RAREST_GRADED >= scored;
}

Pool *pool_create(const Space *space, Arena *arena) {
    Pool *pool = ARENA_NEW(arena, Pool, 1);
    *pool = (Pool){.origin = space, .arena = arena};
    if (space->is_general && space->planned_count == 0 && is_crowded(space)) {
        pool->winners = ARENA_NEW(arena, Winner, space->record->model->node_count);
    }
    return pool;
}

void pool_add(const Space *space, const double *point) {
    const int length = space->dimension_count;
    space->pool->latest[space->pool->added++ % POOL_SIZE] =
        (PooledPoint){ARENA_COPY(space->arena, double, point, length), length};
}

static double *point_in_ranges(const Space *space, PooledPoint pooled, Arena *arena) {
    double *point = space_usual_point(space, arena);
    memcpy(point, pooled.point, (size_t)pooled.length * sizeof *point);
    space_move_inside(space, point);
    return point;
}

double *pool_find(const Space *space, Value truth, Arena *arena) {
    const Pool *pool = space->pool;
    if (pool->added == 0) {
        return NULL;
    }
    Arena scratch = tool_arena();
    const Slice slice = slice_make(space, &truth, 1, &scratch);
    double *found = NULL;
    for (int index = 0; !found && index < pool->added && index < POOL_SIZE; index++) {
        const double *point = point_in_ranges(space, pool->latest[index], &scratch);
        if (slice_evaluate(&slice, point) && slice.frame[truth] != 0) {
            found = ARENA_COPY(arena, double, point, space->dimension_count);
        }
    }
    arena_release(&scratch);
    return found;
}
