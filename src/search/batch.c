#include "search/batch.h"

/* A lane of a vector instruction costs about this share of one plain operation. */
enum { LANES_PER_OPERATION = 128 };

Slice slice_make(const Space *space, const Value *values, int count, Arena *arena) {
    Slicer slicer;
    slicer_start(&slicer, space->graph, arena);
    slicer_need(&slicer, space->valid);
    for (int index = 0; index < count; index++) {
        slicer_need(&slicer, values[index]);
    }
    return (Slice){space, slicer_emit(&slicer, arena), frame_create(space->graph, arena)};
}

bool slice_evaluate(const Slice *slice, const double *point) {
    space_start_frame(slice->space, point, slice->frame);
    program_run(slice->program, slice->frame);
    return slice->frame[slice->space->valid] != 0;
}

bool space_holds_at(const Space *space, Value truth, const double *point) {
    Arena scratch = tool_arena();
    const Slice slice = slice_make(space, &truth, 1, &scratch);
    const bool holds = slice_evaluate(&slice, point) && slice.frame[truth] != 0;
    arena_release(&scratch);
    return holds;
}

static bool varies(const Dimension *dimension, bool frees_all) {
    return frees_all || dimension->low < dimension->high;
}

static void compile_columns(Batch *batch, bool frees_all, Arena *arena) {
    const Space *space = batch->space;
    double *frame = frame_create(space->graph, arena);
    Value *inputs = ARENA_NEW(arena, Value, space->dimension_count);
    int count = 0;
    for (int index = 0; index < space->dimension_count; index++) {
        frame[space->dimensions[index].slot] = space->dimensions[index].low;
        inputs[count] = space->dimensions[index].slot;
        count += varies(&space->dimensions[index], frees_all);
    }
    const ColumnsRequest request = {inputs, count, batch->results, batch->result_count,
                                    .keeps_truths = true};
    batch->columns = columns_create(space->graph, &request, arena);
    columns_share(batch->columns, frame);
    for (int input = 0; input < count; input++) {
        if (columns_reads(batch->columns, input)) {
            batch->lanes[space_dimension_of(space, inputs[input])] =
                columns_input(batch->columns, input);
        }
    }
    batch->cost = COLUMN_LANES * (columns_step_count(batch->columns) + INT64_C(8) * count) /
                  LANES_PER_OPERATION;
}

static void prepare_slice(Batch *batch, bool frees_all, Arena *arena) {
    const Space *space = batch->space;
    batch->slice = slice_make(space, batch->results, batch->result_count, arena);
    batch->point = ARENA_NEW(arena, double, space->dimension_count);
    batch->numbers = ARENA_NEW(arena, double, (size_t)batch->result_count *COLUMN_LANES);
    for (int index = 0; index < space->dimension_count; index++) {
        batch->point[index] = space->dimensions[index].low;
        if (varies(&space->dimensions[index], frees_all)) {
            batch->lanes[index] = ARENA_NEW(arena, double, COLUMN_LANES);
        }
    }
    batch->cost = COLUMN_LANES * (space->graph->count / INT64_C(2) + SPACE_PLANNER_COST);
}

Batch *batch_create(const Space *space, const Value *results, int count, bool frees_all,
                    Arena *arena) {
    Batch *batch = ARENA_NEW(arena, Batch, 1);
    *batch = (Batch){space, ARENA_NEW(arena, double *, space->dimension_count),
                     .results = ARENA_COPY(arena, Value, results, count), .result_count = count};
    (space->planned_count > 0 ? prepare_slice : compile_columns)(batch, frees_all, arena);
    return batch;
}

void batch_put(Batch *batch, int lane, const double *point) {
    for (int index = 0; index < batch->space->dimension_count; index++) {
        if (batch->lanes[index]) {
            batch->lanes[index][lane] = point[index];
        }
    }
}

void batch_fill(Batch *batch, const double *point) {
    for (int index = 0; index < batch->space->dimension_count; index++) {
        double *lanes = batch->lanes[index];
        const double value = point[index];
        for (int lane = 0; lanes && lane < COLUMN_LANES; lane++) {
            lanes[lane] = value;
        }
    }
}

void batch_get(const Batch *batch, int lane, double *point) {
    for (int index = 0; index < batch->space->dimension_count; index++) {
        if (batch->lanes[index]) {
            point[index] = batch->lanes[index][lane];
        }
    }
}

void batch_run(Batch *batch, int count) {
    batch->used = count < COLUMN_LANES ? ((LaneSet)1 << count) - 1 : ~(LaneSet)0;
    batch->spent += batch->cost;
    if (batch->columns) {
        columns_run(batch->columns);
        return;
    }
    for (int lane = 0; lane < count; lane++) {
        batch_get(batch, lane, batch->point);
        slice_evaluate(&batch->slice, batch->point);
        for (int result = 0; result < batch->result_count; result++) {
            batch->numbers[result * COLUMN_LANES + lane] =
                batch->slice.frame[batch->results[result]];
        }
    }
}

const double *batch_numbers(const Batch *batch, int result) {
    return batch->columns ? columns_result(batch->columns, result)
                          : batch->numbers + (ptrdiff_t)result * COLUMN_LANES;
}

LaneSet batch_truth(const Batch *batch, int result) {
    LaneSet holds = batch->columns ? columns_truth(batch->columns, result) : 0;
    for (int lane = 0; !batch->columns && lane < COLUMN_LANES; lane++) {
        holds |= (LaneSet)(batch_numbers(batch, result)[lane] != 0) << lane;
    }
    return holds & batch->used;
}

void batch_run_ends(Batch *batch, const Crossing *crossings, int count, bool held) {
    for (int lane = 0; lane < count; lane++) {
        const Crossing *crossing = &crossings[lane];
        batch->lanes[crossing->dimension][lane] =
            held ? crossing->ends.held : crossing->ends.failed;
    }
    batch_run(batch, count);
}

LaneSet batch_bisect(Batch *batch, Crossing *crossings, int count) {
    batch_run_ends(batch, crossings, count, true);
    LaneSet crossed = batch_truth(batch, 0);
    batch_run_ends(batch, crossings, count, false);
    crossed &= ~batch_truth(batch, 0);
    for (LaneSet open = crossed; open;) {
        for (LaneSet rest = open; rest; rest &= rest - 1) {
            const int lane = lowest_lane(rest);
            open ^= (LaneSet)!bisection_next(&crossings[lane].ends) << lane;
            batch->lanes[crossings[lane].dimension][lane] = crossings[lane].ends.middle;
        }
        batch_run(batch, count);
        const LaneSet holds = batch_truth(batch, 0);
        for (LaneSet rest = open; rest; rest &= rest - 1) {
            bisection_take(&crossings[lowest_lane(rest)].ends, holds >> lowest_lane(rest) & 1);
        }
    }
    return crossed;
}
