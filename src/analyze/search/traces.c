#include "analyze/search/traces.h"

/* A counter with steps this small takes ten million decisions to reach the limit, so it counts as
 * staying within it. */
#define COUNTER_STEP 100

static bool can_escape(Space *space, Value held) {
    Graph *graph = space->graph;
    const Value size = graph_unary(graph, OPERATION_ABSOLUTE, held);
    const Value limit = graph_constant(graph, SPACE_LARGEST_TRACE + COUNTER_STEP);
    const Value outside = graph_not(graph, graph_less_equal(graph, size, limit));
    const SearchOptions options = {.budget = SEARCH_QUICK, .unpolished = true};
    return search_find(space, outside, &options, space->arena).verdict != SEARCH_NONE;
}

void traces_mark_escapes(Space *space) {
    for (int side = 0; side < space->side_count; side++) {
        const Record *record = space->sides[side].record;
        for (int cell = 0; cell < record->model->cell_names.count; cell++) {
            const Value slot = record->bindings.state[layout_cell(record->layout, cell)];
            Dimension *dimension = &space->dimensions[space_dimension_of(space, slot)];
            dimension->escapes |= dimension->cut_short && can_escape(space, record->cells[cell]);
        }
    }
}

static bool depends_on(const Space *space, Value truth, int dimension) {
    Arena scratch = tool_arena();
    Slicer slicer;
    slicer_start(&slicer, space->graph, &scratch);
    slicer_need(&slicer, truth);
    slicer_need(&slicer, space->valid);
    const bool depends = slicer.needed[space->dimensions[dimension].slot] ||
                         space_planner_inputs(space, &scratch)[dimension];
    arena_release(&scratch);
    return depends;
}

SearchResult traces_doubt(const Space *space, Value truth, SearchResult result) {
    const bool is_proof = result.verdict == SEARCH_NONE && truth != VALUE_FALSE;
    for (int index = 0; is_proof && index < space->dimension_count; index++) {
        if (space->dimensions[index].escapes && depends_on(space, truth, index)) {
            return (SearchResult){SEARCH_UNDECIDED, .obstacle = SEARCH_NEEDS_TRACE,
                                  .trace = space_cell_name(space, &space->dimensions[index])};
        }
    }
    return result;
}
