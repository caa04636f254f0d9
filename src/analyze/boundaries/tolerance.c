/* Marks the rows that a game would decide otherwise if it ran the same rules with C's own
 * comparisons, which have no tolerance. */
#include "analyze/boundaries/boundaries.h"

#include "search/batch.h"

#include <float.h>

typedef enum { PRECISION_FLOAT, PRECISION_DOUBLE } Precision;

/* Rounds to a float's digits but keeps a double's range: the graph scales some values beyond a
 * float's, as a game's own code would not. */
static double round_to_precision(double value, Precision precision) {
    if (precision == PRECISION_DOUBLE || !isfinite(value) || value == 0) {
        return value;
    }
    if (fabs(value) >= FLT_MIN && fabs(value) <= FLT_MAX) {
        return (float)value;
    }
    int exponent = 0;
    const float digits = (float)frexp(value, &exponent);
    return ldexp(digits, exponent);
}

static double apply_without_tolerance(Operation operation, double first, double second,
                                      double third) {
    switch (operation) {
    case OPERATION_FLOOR:
        return floor(first);
    case OPERATION_SQUARE_ROOT:
        return sqrt(first);
    case OPERATION_DIVIDE:
        return first / second;
    case OPERATION_LESS:
        return first < second;
    case OPERATION_LESS_EQUAL:
        return first <= second;
    case OPERATION_EQUAL:
        return first == second;
    default:
        return operation_apply(operation, first, second, third);
    }
}

/* Runs the slice again from the slots that it holds, in a frame whose constants are rounded. */
static void run_without_tolerance(const Slice *slice, const Value *slots, double *frame,
                                  Precision precision) {
    for (; *slots; slots++) {
        frame[*slots] = round_to_precision(slice->frame[*slots], precision);
    }
    for (int index = 0; index < slice->program.count; index++) {
        const Instruction *step = &slice->program.instructions[index];
        const double result =
            apply_without_tolerance(step->operation, frame[step->operands[0]],
                                    frame[step->operands[1]], frame[step->operands[2]]);
        frame[step->result] = round_to_precision(result, precision);
    }
}

/* The choice in `frame`, or NULL if it is that of the slice. */
static const char *other_choice(const Slice *slice, const double *frame, Arena *arena) {
    const Record *record = slice->space->record;
    for (int index = 0; index < record->model->machine_count; index++) {
        const Value action = record->machines[index].action, row = record->machines[index].target;
        if (frame[action] != slice->frame[action] || frame[row] != slice->frame[row]) {
            return space_choice_name(slice->space, record, frame[action], frame[row], arena);
        }
    }
    return NULL;
}

static Slice slice_choices(const Space *space, Arena *arena) {
    Value *choices = NULL;
    int count = 0;
    for (int index = 0; index < space->record->model->machine_count; index++) {
        *TOOL_PUSH(arena, choices, count) = space->record->machines[index].action;
        *TOOL_PUSH(arena, choices, count) = space->record->machines[index].target;
    }
    return slice_make(space, choices, count, arena);
}

void boundaries_mark_rows(Boundaries *table, const Space *space, Arena *arena) {
    Arena scratch = tool_arena();
    const Graph *graph = space->graph;
    const Slice slice = slice_choices(space, &scratch);
    double *floats = frame_create(graph, &scratch), *doubles = frame_create(graph, &scratch);
    Value *slots = ARENA_NEW(&scratch, Value, graph->slot_count + 1);
    for (Value value = 0, count = 0; value < graph->count; value++) {
        floats[value] = round_to_precision(floats[value], PRECISION_FLOAT);
        if (graph->nodes[value].operation == OPERATION_SLOT) {
            slots[count++] = value;
        }
    }
    for (BoundaryRow *row = table->rows; row < table->rows + table->row_count; row++) {
        slice_evaluate(&slice, point_of_case(space, &row->snapshot, &scratch));
        run_without_tolerance(&slice, slots, floats, PRECISION_FLOAT);
        run_without_tolerance(&slice, slots, doubles, PRECISION_DOUBLE);
        row->in_float = other_choice(&slice, floats, arena);
        row->in_double = other_choice(&slice, doubles, arena);
    }
    arena_release(&scratch);
}
