/* A small edit of a score or a cost shows only where its node is about to lose. From a world in
 * which the node is chosen, this moves one input at a time towards each end of its range, and
 * bisects for where the choice changes. */
#include "analyze/mutant.h"

enum { SPARE_PLACES = 2 }; /* beyond those of an input's step */

typedef struct {
    const Space *space;
    const bool *wanted;
    int variant;
    Baseline *worlds; /* for each node */
} BrinkSearch;

static int places_of(const Dimension *input, int spare) {
    return (int)fmin(grid_places(input->type->step, 0, PLACES_EXACT) + spare, input->places);
}

/* The nearest to a random world. */
static double *find_chosen(const Space *space, int node, int variant, Worker *worker) {
    Random random = {(uint64_t)node << 16 | (uint64_t)variant};
    double *near = space_usual_point(space, &worker->scratch);
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *input = &space->dimensions[index];
        if (input->kind <= DIMENSION_FIELD) {
            near[index] = number_round(dimension_sample(input, &random), places_of(input, 0));
        }
    }
    const SearchOptions options = {SEARCH_QUICK, .near = near};
    return search_find(space, space->record->nodes[node].chosen, &options, &worker->scratch).point;
}

/* A score's own inputs are enough, but a planner may read any. */
static int list_crossings(const Space *space, int node, const Batch *batch, const double *point,
                          Crossing *crossings, Arena *arena) {
    Slicer slicer;
    slicer_start(&slicer, space->graph, arena);
    slicer_need(&slicer, space->record->nodes[node].score);
    int count = 0;
    for (int turn = 0; turn < 2 * space->dimension_count && count < COLUMN_LANES; turn++) {
        const int index = turn / 2;
        const Dimension *input = &space->dimensions[index];
        if (input->kind <= DIMENSION_FIELD && batch->lanes[index] &&
            (slicer.needed[input->slot] || space->planned_count > 0)) {
            const double end = turn % 2 ? input->high : input->low;
            crossings[count++] =
                (Crossing){index, {point[index], end, .places = places_of(input, SPARE_PLACES)}};
        }
    }
    return count;
}

static Batch *judge_choice(const Space *space, int node, const double *point, Arena *arena) {
    if (space->pool->winners) {
        return pool_judge(space, node, point);
    }
    Batch *batch = batch_create(space, &space->record->nodes[node].chosen, 1, false, arena);
    batch_fill(batch, point);
    return batch;
}

static bool find_brinks(void *context, Worker *worker, int node) {
    const BrinkSearch *search = context;
    if (node == ROOT || !search->wanted[node]) {
        return true;
    }
    const Space *space = worker_space(worker, search->space);
    Arena *scratch = &worker->scratch;
    double *point = space->pool->winners ? pool_climb(space, (Contest){node, .second = node},
                                                      search->variant, scratch)
                                         : find_chosen(space, node, search->variant, worker);
    if (!point) {
        return true;
    }
    Batch *batch = judge_choice(space, node, point, scratch);
    Crossing crossings[COLUMN_LANES];
    LaneSet crossed = batch_bisect(batch, crossings,
                                   list_crossings(space, node, batch, point, crossings, scratch));
    search->worlds[node] = (Baseline){.world = space->sides[0].world, .arena = &worker->results};
    const Slice validity = slice_make(space, NULL, 0, scratch);
    for (; crossed; crossed &= crossed - 1) {
        const Crossing *crossing = &crossings[lowest_lane(crossed)];
        double *moved = ARENA_COPY(scratch, double, point, space->dimension_count);
        for (int side = 0; side < 2; side++) {
            moved[crossing->dimension] = side ? crossing->ends.failed : crossing->ends.held;
            const Case world = space_case(space, space->record, moved, scratch);
            if (slice_evaluate(&validity, moved)) {
                baseline_add(&search->worlds[node], &world);
            }
        }
    }
    return true;
}

Baseline brinks_find(const Space *space, const bool *wanted, int variant, Arena *arena) {
    const int count = space->record->model->node_count;
    BrinkSearch search = {space, wanted, variant, ARENA_NEW(arena, Baseline, count)};
    jobs_run((Jobs){count, find_brinks, .context = &search}, arena);
    Baseline all = {space->sides[0].base.model, .world = space->sides[0].world};
    for (const Baseline *own = search.worlds; own < search.worlds + count; own++) {
        for (int index = 0; index < own->count; index++) {
            *TOOL_PUSH(arena, all.observations, all.count) = own->observations[index];
        }
    }
    return all;
}
