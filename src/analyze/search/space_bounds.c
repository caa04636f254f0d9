/* What limits a space, and so every verdict over it. */
#include "analyze/search/space_parts.h"

/* A grid this fine has all but the smallest doubles on it. */
enum { PLACES_COMPUTED = 18 };

enum { LARGEST_LIST_BOUND = 12, LONGEST_LIST = 1000 };

/* The constant or the param that a value is, or NaN. */
static double number_of(const Case *base, Value value) {
    const npcwhy_model *model = base->model;
    for (int param = 0; param < model->model.param_names.count; param++) {
        if (model->record.bindings.params[param] == value) {
            return base->params[param];
        }
    }
    return graph_is_constant(&model->graph, value) ? model->graph.nodes[value].low : NAN;
}

int space_list_bound(const Case *base) {
    const npcwhy_model *model = base->model;
    double bound = SPACE_LIST_BOUND;
    for (int input = 0; input < model->model.input_names.count; input++) {
        const Value length = model->record.bindings.inputs[input];
        for (Value value = 0;
             model->model.inputs[input].type == TYPE_LIST && value < model->graph.count; value++) {
            const GraphNode *node = &model->graph.nodes[value];
            const Value *operands = node->operands;
            if (operation_arity(node->operation) == 2 &&
                (operands[0] == length || operands[1] == length)) {
                const bool exceeds =
                    node->operation == OPERATION_LESS
                        ? operands[1] == length
                        : node->operation == OPERATION_LESS_EQUAL && operands[0] == length;
                bound =
                    fmax(bound, ceil(number_of(base, operands[operands[0] == length])) + exceeds);
            }
        }
    }
    return (int)fmin(bound, LARGEST_LIST_BOUND);
}

/* Copies of the last row change only the count, so long as that row is not singled out. */
static void constrain_long_list(Space *space, const Dimension *length) {
    Graph *graph = space->graph;
    const int last_row = space->list_bound - 1;
    const Value is_long = graph_less(graph, graph_constant(graph, space->list_bound), length->slot);
    for (int side = 0; side < space->side_count; side++) {
        const Record *record = space->sides[side].record;
        for (int machine = 0; machine < record->model->machine_count; machine++) {
            const Value before = record->bindings.state[record->layout->machines[machine].target];
            const Value was_last = graph_is(graph, before, last_row);
            const Value singled_out = graph_or(
                graph, was_last, graph_is(graph, record->machines[machine].target, last_row));
            space_require(space, graph_not(graph, graph_and(graph, is_long, singled_out)));
        }
    }
}

Space *space_create_general(const Case *bases, int model_count, Arena *arena) {
    Space *space = space_start(&bases[0], SPACE_LIST_BOUND, LONGEST_LIST, arena);
    if (model_count > 1) {
        space_add_model(space, &bases[1]);
    }
    for (int index = 0; index < space->dimension_count; index++) {
        Dimension *dimension = &space->dimensions[index];
        if (dimension->kind <= DIMENSION_FIELD && !dimension->type->has_default) {
            dimension->usual = fmin(fmax(0, dimension->low), dimension->high);
        }
        if (dimension->kind == DIMENSION_INPUT && dimension->type->type == TYPE_LIST) {
            constrain_long_list(space, dimension);
        }
        if (dimension->kind == DIMENSION_STATE && dimension->places == PLACES_EXACT) {
            dimension->places = PLACES_COMPUTED;
        }
    }
    return space;
}

void space_fix_inputs(Space *space, const Variable *variables, int count) {
    for (int index = 0; index < count; index++) {
        const Variable variable = variables[index];
        if (variable.kind == VARIABLE_INPUT) {
            space_fix(space, space_find(space, DIMENSION_INPUT, variable.index, 0, 0),
                      space->sides[0].base.inputs[variable.index]);
        }
    }
}

static void say_input_bound(const Space *space, const Dimension *dimension, Buffer *text) {
    const Input *input = dimension->type;
    if (input->type == TYPE_LIST) {
        buffer_format(text,
                      "%s holds up to %d different targets, and copies of one, up to %d in all.",
                      input->name, space->list_bound, (int)dimension->high);
    } else if (dimension->low == dimension->high && dimension->minimum < dimension->maximum) {
        BUFFER_JOIN(text, input->name, " is held at ");
        input_append_value(input, dimension->low, text);
        buffer_character(text, '.');
    }
}

const char *space_cell_name(const Space *space, const Dimension *dimension) {
    const Record *record = space->sides[dimension->side].record;
    return record->model->cells[record->layout->variables[dimension->index].owner].name;
}

static void say_trace_bound(const Space *space, const Dimension *dimension, Buffer *text) {
    BUFFER_JOIN(text, space_cell_name(space, dimension), " remembers only finite numbers from ",
                number_shortest(dimension->low).text, " to ", number_shortest(dimension->high).text,
                ", though its \"set\" may give others.");
}

static void take_sentence(Sentences *sentences, Buffer *text, Arena *arena) {
    if (text->length > 0) {
        sentences_add_once(sentences, buffer_take(text, arena), arena);
    }
}

void space_describe_bounds(const Space *space, Sentences *sentences, Arena *arena) {
    Buffer text = tool_buffer();
    for (int index = 0; index < space->dimension_count; index++) {
        if (space->dimensions[index].kind == DIMENSION_INPUT) {
            say_input_bound(space, &space->dimensions[index], &text);
        } else if (space->dimensions[index].cut_short) {
            say_trace_bound(space, &space->dimensions[index], &text);
        }
        take_sentence(sentences, &text, arena);
    }
    for (int side = 0; side < space->side_count; side++) {
        const Model *model = space->sides[side].record->model;
        for (int index = 0; index < model->assumption_names.count; index++) {
            buffer_format(&text, "It is assumed that %.*s.",
                          SPAN_ARGUMENTS(model->assumptions[index].expression->text));
            take_sentence(sentences, &text, arena);
        }
    }
    buffer_release(&text);
}
