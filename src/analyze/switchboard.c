/* tests/unit/edit_soundness.c holds each switch against the real mutant. */
#include "analyze/switchboard.h"

#include <limits.h>

/* A range of edits, which is empty if `first` is past `last`. */
typedef struct {
    int first, last;
} EditRange;

/* A value of the schema. */
typedef struct {
    Value image; /* in the space's own graph, with every switch off */
    /* These hold all the edits whose switches it reads. Those of one node have numbers that follow
     * one another; those that many nodes share are kept apart, so that both ranges stay short. */
    EditRange reads[2];
} Wire;

struct Switchboard {
    Edits edits;
    Graph *graph; /* the space's graph, and then the schema */
    Value first_wire;
    Wire *wires;
    Wire *bundles; /* for each node: all that its group reads of its options */
    Record *record;
    Value *switches; /* for each edit, or VALUE_FALSE */
    bool can_swap;
};

static Expression *new_expression(Model *model, Expression like, Arena *arena) {
    like.id = model->expression_count;
    model->expression_count += AGGREGATE_IDS;
    return ARENA_COPY(arena, Expression, &like, 1);
}

/* The switch is a param that comes after the model's own. */
static void wrap(Model *model, Expression *part, Expression edited, int param, Arena *arena) {
    Expression *operands[] = {
        new_expression(model, (Expression){EXPRESSION_PARAM, TYPE_BOOL, .reference = param}, arena),
        new_expression(model, edited, arena), new_expression(model, *part, arena)};
    part->kind = EXPRESSION_IF;
    part->operand_count = COUNT_OF(operands);
    part->operands = ARENA_COPY(arena, Expression *, operands, COUNT_OF(operands));
}

static void wrap_curve_number(Model *model, const Edit *edit, int param, Arena *arena) {
    Curve *curve = edit->curve;
    CurveNumber *number = edit->address;
    if (!number->formula) {
        number->formula = new_expression(
            model, (Expression){EXPRESSION_NUMBER, TYPE_NUMBER, .number = edit->before}, arena);
        curve->formulas = arena_copy_growing(arena, curve->formulas, (size_t)curve->formula_count,
                                             sizeof(Expression *));
        *TOOL_PUSH(arena, curve->formulas, curve->formula_count) = number->formula;
    }
    wrap(model, number->formula,
         (Expression){EXPRESSION_NUMBER, TYPE_NUMBER, .number = edit->after}, param, arena);
}

/* False if the schema has an aggregate that the space has not, which no search would cover. */
static bool lower_schema(Switchboard *board, const Space *space, Arena *arena) {
    Model *model = &board->edits.model;
    const int own = model->param_names.count;
    Bindings bindings = space->record->bindings;
    Value *params = ARENA_NEW(arena, Value, own + board->edits.count);
    bindings.params = memcpy(params, bindings.params, (size_t)own * sizeof *params);
    bindings.rests = space_copy(space, board->graph, arena).rests;
    board->switches = params + own;
    for (int index = 0; index < board->edits.count; index++) {
        const Edit *edit = &board->edits.items[index];
        if (edit->form == EDIT_OF_EXPRESSION) {
            wrap(model, edit->address, *(const Expression *)edit->bytes, own + index, arena);
        } else if (edit->form == EDIT_OF_CURVE) {
            wrap_curve_number(model, edit, own + index, arena);
        } else {
            continue;
        }
        board->switches[index] = graph_slot(board->graph, 0, 1, true);
    }
    board->record = ARENA_NEW(arena, Record, 1);
    record_lower(board->record, board->graph, model, space->record->layout, &bindings);
    board->record->model = space->record->model;
    return !bindings.rests || bindings.rests->count == space->rests->count;
}

static Wire wire_of(const Switchboard *board, Value value) {
    return value < board->first_wire ? (Wire){value, {{INT_MAX, -1}, {INT_MAX, -1}}}
                                     : board->wires[value - board->first_wire];
}

static void widen(Wire *wire, Wire other) {
    for (int kind = 0; kind < COUNT_OF(wire->reads); kind++) {
        EditRange *range = &wire->reads[kind];
        range->first =
            other.reads[kind].first < range->first ? other.reads[kind].first : range->first;
        range->last = other.reads[kind].last > range->last ? other.reads[kind].last : range->last;
    }
}

static Wire join_wires(const Switchboard *board, Graph *graph, const GraphNode *node) {
    Wire wire = wire_of(board, VALUE_FALSE);
    Value images[3];
    for (int index = 0; index < COUNT_OF(images); index++) {
        images[index] = wire_of(board, node->operands[index]).image;
        widen(&wire, wire_of(board, node->operands[index]));
    }
    wire.image = node->operation == OPERATION_CONSTANT
                     ? graph_constant(graph, node->low)
                     : graph_apply(graph, node->operation, images[0], images[1], images[2]);
    return wire;
}

static bool is_shared(const Switchboard *board, int edit) {
    return board->edits.items[edit].node == ROOT;
}

static void trace_wires(Switchboard *board, Graph *graph, Arena *arena) {
    board->wires = ARENA_NEW(arena, Wire, board->graph->count - board->first_wire);
    for (Value value = board->first_wire, edit = 0; value < board->graph->count; value++) {
        Wire *wire = &board->wires[value - board->first_wire];
        const GraphNode *node = &board->graph->nodes[value];
        if (node->operation != OPERATION_SLOT) {
            *wire = join_wires(board, graph, node);
            continue;
        }
        while (board->switches[edit] != value) {
            edit++;
        }
        *wire = wire_of(board, VALUE_FALSE);
        wire->reads[is_shared(board, edit)] = (EditRange){edit, edit};
    }
}

static void bundle_wires(Switchboard *board, Arena *arena) {
    const Record *record = board->record;
    board->bundles = ARENA_NEW(arena, Wire, record->model->node_count);
    for (int node = ROOT; node < record->model->node_count; node++) {
        board->bundles[node] = wire_of(board, VALUE_FALSE);
        for (int entry = 0; entry < record->nodes[node].option_count; entry++) {
            const OptionFacts facts = option_facts(&record->nodes[node].options[entry]);
            widen(&board->bundles[node], wire_of(board, facts.score));
            for (int flag = 0; flag < COUNT_OF(facts.flags); flag++) {
                widen(&board->bundles[node], wire_of(board, facts.flags[flag]));
            }
        }
    }
}

/* Gives up each switch that reaches the next state by any way but the choice. Where two decisions
 * choose alike, and agree on what is running, the same nodes are chosen, stay and continue. */
static void drop_lasting_switches(Switchboard *board) {
    const Record *record = board->record;
    Arena scratch = tool_arena();
    bool *lasts = ARENA_NEW(&scratch, bool, board->graph->count);
    bool *follows_choice = ARENA_NEW(&scratch, bool, board->graph->count);
    for (int position = 0; position < record->layout->count; position++) {
        lasts[record->next[position]] = true;
    }
    for (int index = 0; index < record->model->machine_count; index++) {
        const MachineRecord *machine = &record->machines[index];
        lasts[machine->change] = follows_choice[machine->action] = follows_choice[machine->target] =
            true;
    }
    for (const NodeRecord *node = record->nodes; node < record->nodes + record->model->node_count;
         node++) {
        follows_choice[node->chosen] = follows_choice[node->stays] =
            follows_choice[node->continues] = true;
    }
    for (const NodeRecord *node = record->nodes; node < record->nodes + record->model->node_count;
         node++) {
        const Value given[] = {node->running, node->retries, node->repeats};
        for (int index = 0; index < COUNT_OF(given); index++) {
            lasts[given[index]] = true;
            follows_choice[given[index]] = false;
        }
    }
    for (Value value = board->graph->count - 1; value >= board->first_wire; value--) {
        const Value *operands = board->graph->nodes[value].operands;
        if (lasts[value] && !follows_choice[value]) {
            lasts[operands[0]] = lasts[operands[1]] = lasts[operands[2]] = true;
        }
    }
    for (int edit = 0; edit < board->edits.count; edit++) {
        board->switches[edit] = lasts[board->switches[edit]] ? VALUE_FALSE : board->switches[edit];
    }
    arena_release(&scratch);
}

/* A planner runs outside the graph, where no switch reaches. */
const Switchboard *switchboard_create(Space *space, Arena *arena) {
    Switchboard *board = ARENA_NEW(arena, Switchboard, 1);
    if (space->planned_count > 0) {
        return board;
    }
    *board =
        (Switchboard){edits_list(space->record->model, arena), graph_copy(space->graph, arena),
                      space->graph->count, .can_swap = space->record->model->transition_count == 0};
    if (lower_schema(board, space, arena)) {
        trace_wires(board, space->graph, arena);
        bundle_wires(board, arena);
        drop_lasting_switches(board);
    } else {
        board->switches = NULL;
    }
    return board;
}

bool switchboard_has(const Switchboard *board, int edit) {
    return board->switches &&
           (board->switches[edit] != VALUE_FALSE ||
            (board->can_swap && board->edits.items[edit].form == EDIT_OF_RIVALS));
}

static bool may_read(const Switchboard *board, const Wire *wire, int edit) {
    const EditRange reads = wire->reads[is_shared(board, edit)];
    return reads.first <= edit && edit <= reads.last;
}

typedef struct {
    const Switchboard *board;
    int edit;
} Switched;

static Value known_copy(const void *context, Value value) {
    const Switched *on = context;
    const Wire wire = wire_of(on->board, value);
    if (!may_read(on->board, &wire, on->edit)) {
        return wire.image;
    }
    return value == on->board->switches[on->edit] ? VALUE_TRUE : -1;
}

Difference switchboard_difference(const Switchboard *board, Space *space, int edit) {
    if (board->edits.items[edit].form == EDIT_OF_RIVALS) {
        const int *pair = board->edits.items[edit].address;
        return difference_of_swap(space, pair[0], pair[1]);
    }
    Arena scratch = tool_arena();
    Substitution mutant = substitution_make_sparse(space->graph, 0, &scratch);
    mutant.source = board->graph;
    mutant.known = known_copy;
    mutant.context = &(Switched){board, edit};
    bool *is_untouched = ARENA_NEW(&scratch, bool, board->record->model->node_count);
    for (int node = ROOT; node < board->record->model->node_count; node++) {
        is_untouched[node] = !may_read(board, &board->bundles[node], edit);
    }
    const Difference difference = difference_of(space, (View){.record = space->record},
                                                (View){board->record, &mutant, is_untouched}, NULL);
    arena_release(&scratch);
    return difference;
}
