/* Which points of a space are worlds: the range of each dimension, and the truths that tie
 * dimensions together. A range that is too narrow makes a false proof, so each errs wide. */
#include "search/space_parts.h"

#include "base/limits.h"
#include "search/claim.h"
#include "search/long_lists.h"
#include "search/search.h"

#include <float.h>

enum { TRACE_ROUNDS = 32 };

/* The solver bounds the rounding errors only of numbers of moderate size, so it tries those first.
 */
#define LARGEST_USUAL_TRACE 1e9

/* ---- Well-formed states and proposals ---- */

/* NULL for a value that is no dimension, or that belongs to another side. */
static Dimension *own_dimension(const Space *space, int side, Value slot) {
    const int number = space_dimension_of(space, slot);
    return number >= 0 && space->dimensions[number].side == side ? &space->dimensions[number]
                                                                 : NULL;
}

static void limit(Space *space, int side, Value slot, double low, double high) {
    Dimension *dimension = own_dimension(space, side, slot);
    if (dimension) {
        dimension->minimum = dimension->low = low;
        dimension->maximum = dimension->high = high;
    }
}

static void require_if(Space *space, Value condition, Value truth) {
    space_require(space, implies(space->graph, condition, truth));
}

static void constrain_machine(Space *space, int side, const MachineLayout *machine) {
    Graph *graph = space->graph;
    const Record *record = space->sides[side].record;
    const Value *state = record->bindings.state;
    const Value action = state[machine->action];
    const Value idle = graph_is(graph, action, -1);
    Value has_targets = VALUE_FALSE;
    int rows = 0;
    require_if(space, idle, graph_is(graph, state[machine->status], NPCWHY_RUNNING));
    require_if(space, graph_less(graph, action, graph_constant(graph, machine->root)), idle);
    for (int index = machine->root; index < record->model->nodes[machine->root].end; index++) {
        const Node *node = &record->model->nodes[index];
        const Value is_current = graph_is(graph, action, index);
        if (!node_is_action(node)) {
            space_require(space, graph_not(graph, is_current));
        } else if (node->targets >= 0) {
            const int row_count = record->bindings.lists[node->targets].row_count;
            rows = row_count > rows ? row_count : rows;
            has_targets = graph_or(graph, has_targets, is_current);
            require_if(
                space, is_current,
                graph_less(graph, state[machine->target], record->bindings.inputs[node->targets]));
        }
    }
    require_if(space, graph_not(graph, has_targets), graph_is(graph, state[machine->target], -1));
    limit(space, side, state[machine->target], -1, rows - 1);
}

/* A target that is resting is in its list or in none, and has one entry. */
static void constrain_resting(Space *space, int side, int node) {
    Graph *graph = space->graph;
    const Record *record = space->sides[side].record;
    const int list = record->model->nodes[node].targets;
    const Value *seconds = &record->bindings.state[record->layout->nodes[node].cooldown];
    const Value *rows = &record->bindings.state[record->layout->nodes[node].resting];
    for (int entry = 0; entry < LIMIT_RESTING; entry++) {
        const Value is_listed = graph_less_equal(graph, VALUE_ZERO, rows[entry]);
        Value fits = graph_and(graph, graph_less(graph, VALUE_ZERO, seconds[entry]),
                               graph_less(graph, rows[entry], record->bindings.inputs[list]));
        for (int other = 0; other < entry; other++) {
            fits = graph_unless(graph, fits, graph_equal(graph, rows[entry], rows[other]));
        }
        require_if(space, is_listed, fits);
        limit(space, side, rows[entry], -1, record->bindings.lists[list].row_count - 1);
    }
}

static bool can_be_suspended(const Model *model, int node) {
    bool can = false;
    for (int index = 0; index < model->transition_count; index++) {
        const Transition *row = &model->transitions[index];
        for (int entry = 0; row->kind == TRANSITION_PUSH && entry < row->from_count; entry++) {
            can |= model_contains(model, row->from[entry], node);
        }
    }
    return can;
}

/* No two states have one place on the stack. In play, a suspended state is also one that a row
 * pushes, it is not current, and its table is; but a saved game need not keep to that. */
static void constrain_stack(Space *space, int side, int node) {
    Graph *graph = space->graph;
    const Record *record = space->sides[side].record;
    const NodeLayout *positions = record->layout->nodes;
    const int group = positions[node].stack_group;
    const Value rank = record->bindings.state[positions[node].stack_rank];
    const Value stacked = graph_less(graph, VALUE_ZERO, rank);
    for (int other = group; other < node; other++) {
        if (positions[other].stack_rank >= 0) {
            const Value other_rank = record->bindings.state[positions[other].stack_rank];
            require_if(space, stacked, graph_not(graph, graph_equal(graph, rank, other_rank)));
        }
    }
    const Value action =
        record->bindings.state[record->layout->machines[record->model->nodes[node].machine].action];
    Value in_play = graph_unless(graph, record->nodes[group].current, record->nodes[node].current);
    in_play = graph_unless(graph, in_play, graph_is(graph, action, -1));
    space->valid =
        graph_and(graph, space->valid, graph_select(graph, stacked, in_play, VALUE_TRUE));
    const int deepest = record->model->nodes[group].end - group - 1;
    limit(space, side, rank, 0, can_be_suspended(record->model, node) ? deepest : 0);
    Dimension *dimension = own_dimension(space, side, rank);
    if (dimension) {
        dimension->accepted = interval_between(0, deepest);
    }
}

static Interval reachable_range(const Space *space, Value value, Arena *arena) {
    arena_reset(arena);
    Interval *frame = interval_frame_create(space->graph, arena);
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        frame[dimension->slot] = dimension_widened(dimension, dimension->reachable);
    }
    interval_run(program_extract(space->graph, &value, 1, arena), frame);
    return frame[value];
}

/* Finds the range that play can take a trace over, as a fixed point with widening. The range
 * grows from 0 until it holds all that `set` gives, which may read the trace itself. An end that
 * keeps moving is opened wide, and then `set` may still bound it. */
static void find_reach(const Space *space, Dimension *trace, Value set, Arena *scratch) {
    const Interval widest = interval_between(-SPACE_LARGEST_TRACE, SPACE_LARGEST_TRACE);
    trace->reachable = interval_of(0);
    for (int round = 0;; round++) {
        const Interval held = trace->reachable;
        const Interval given = interval_hull(
            interval_meet(reachable_range(space, set, scratch), widest), interval_of(0));
        if (!interval_narrows(held, given)) {
            trace->reachable = given;
            return;
        }
        const Interval grown = round < TRACE_ROUNDS ? given : widest;
        trace->reachable.low = given.low < held.low ? grown.low : held.low;
        trace->reachable.high = given.high > held.high ? grown.high : held.high;
    }
}

static void limit_trace(Space *space, int side, int cell) {
    const Record *record = space->sides[side].record;
    const Value slot = record->bindings.state[layout_cell(record->layout, cell)];
    const Expression *set = record->model->cells[cell].set;
    Dimension *trace = own_dimension(space, side, slot);
    if (!trace) {
        return;
    }
    Arena scratch = tool_arena();
    limit(space, side, slot, 0, 0);
    find_reach(space, trace, set ? record_value(record, NULL, set) : VALUE_ONE, &scratch);
    const Interval updated = reachable_range(space, record->cells[cell], &scratch);
    /* Either `set` goes past the limit, or a half-life that is negative makes the trace grow. */
    trace->runs_away = interval_narrows(trace->reachable, updated);
    if (trace->runs_away) {
        trace->reachable.low = updated.low < 0 ? -SPACE_LARGEST_TRACE : 0;
        trace->reachable.high = updated.high > 0 ? SPACE_LARGEST_TRACE : 0;
    }
    trace->accepted = interval_between(-DBL_MAX, DBL_MAX);
    limit(space, side, slot, fmax(trace->reachable.low, -LARGEST_USUAL_TRACE),
          fmin(trace->reachable.high, LARGEST_USUAL_TRACE));
    arena_release(&scratch);
}

static Value fits_field(Graph *graph, const Input *own, const Input *shared, Value value) {
    if (own->type == TYPE_WORD) {
        Value any = VALUE_FALSE;
        for (int word = 0; word < own->words.count; word++) {
            const int number = names_find(&shared->words, span_of(own->words.names[word]));
            any = graph_or(graph, any, graph_is(graph, value, number));
        }
        return any;
    }
    const Value low = graph_constant(graph, own->minimum);
    const Value high = graph_constant(graph, own->maximum);
    const Value allowed = own->whole ? graph_unary(graph, OPERATION_FLOOR, value) : value;
    return graph_equal(graph, value, graph_clamp(graph, allowed, low, high));
}

static void constrain_intent_field(Space *space, const Record *record, int index) {
    Graph *graph = space->graph;
    const Model *model = record->model;
    const Input *shared = &model->intent_fields[index];
    const Value value = record->bindings.intent_fields[index];
    Value fits = graph_equal(graph, value, graph_constant(graph, input_absent_value(shared)));
    for (int number = 0; number < model->intent_names.count; number++) {
        const Intent *intent = &model->intents[number];
        for (int field = 0; field < intent->field_names.count; field++) {
            if (intent->shared_fields[field] == index) {
                const Value proposed = graph_is(graph, record->bindings.proposal, number);
                fits = graph_select(graph, proposed,
                                    fits_field(graph, &intent->fields[field], shared, value), fits);
            }
        }
    }
    space_require(space, fits);
}

/* ---- General spaces, whose lists may be of any length ---- */

/* Whether the operation's result may differ between two lengths of the range. */
static bool tells_apart(const GraphNode *node, const bool *is_length, Interval result) {
    const Value *operands = node->operands;
    return (is_length[operands[0]] || is_length[operands[1]] || is_length[operands[2]]) &&
           !interval_is_point(result);
}

/* Whether the model, with these params, can tell two lists of at least `shortest` targets apart by
 * their lengths. In the library's own program, nothing but count(), mean() and the test for an
 * empty list reads a length. Aggregates are long_lists.c's concern. A `list` of -1 is any. */
static bool reads_lengths(const Case *base, int list, int shortest) {
    const Model *model = &base->model->model;
    const Graph *graph = &base->model->graph;
    const Record *record = &base->model->record;
    Arena scratch = tool_arena();
    Interval *ranges = interval_frame_create(graph, &scratch);
    bool *is_length = ARENA_NEW(&scratch, bool, graph->count);
    for (int param = 0; param < model->param_names.count; param++) {
        ranges[record->bindings.params[param]] = interval_of(base->params[param]);
    }
    for (int input = 0; input < model->input_names.count; input++) {
        if (model->inputs[input].type == TYPE_LIST) {
            is_length[record->bindings.inputs[input]] = list < 0 || list == input;
            ranges[record->bindings.inputs[input]].low = shortest;
        }
    }
    bool reads = false;
    for (Value value = 0; value < graph->count && !reads; value++) {
        const GraphNode *node = &graph->nodes[value];
        if (operation_arity(node->operation) > 0) {
            ranges[value] = interval_apply(node->operation, ranges[node->operands[0]],
                                           ranges[node->operands[1]], ranges[node->operands[2]]);
            reads = tells_apart(node, is_length, ranges[value]);
        }
    }
    for (int stage = 0; stage < record->stage_count; stage++) {
        for (int read = 0; read < record->stages[stage].read_count; read++) {
            reads |= is_length[record->stages[stage].reads[read]];
        }
    }
    arena_release(&scratch);
    return reads;
}

/* A list that is longer than its rows is filled with copies of the last. They change only the
 * count, so long as that row is neither the current target nor the chosen one, which this
 * requires. That loses no world: a long list has a target that the question does not need, and
 * it may as well be last. */
static void constrain_long_list(Space *space, const Record *record, Value length) {
    Graph *graph = space->graph;
    const int last_row = space->list_bound - 1;
    const Value is_long = graph_less(graph, graph_constant(graph, space->list_bound), length);
    for (int machine = 0; machine < record->model->machine_count; machine++) {
        const Value before = record->bindings.state[record->layout->machines[machine].target];
        const Value was_last = graph_is(graph, before, last_row);
        const Value singled_out =
            graph_or(graph, was_last, graph_is(graph, record->machines[machine].target, last_row));
        space_require(space,
                      graph_select(graph, is_long, graph_not(graph, singled_out), VALUE_TRUE));
    }
    for (int target = record->model->machine_count; target < record->layout->target_count;
         target++) {
        const int position = record->layout->targets[target];
        const int list = record->model->nodes[record->layout->variables[position].owner].targets;
        const Value rests = graph_is(graph, record->bindings.state[position], last_row);
        if (record->bindings.inputs[list] == length) {
            require_if(space, graph_and(graph, is_long, rests), space->last_may_rest);
        }
    }
}

/* Searches start below `high`, and widen to the range that it had. */
static void start_below(Dimension *dimension, int high) {
    dimension->reachable = interval_between(dimension->minimum, dimension->maximum);
    dimension->maximum = dimension->high = fmin(dimension->maximum, high);
}

/* Of a cooldown per target: one for each usual row is enough to begin with. */
static bool is_spare_entry(const StateVariable *variable) {
    return (variable->kind == STATE_RESTING || variable->kind == STATE_COOLDOWN) &&
           variable->depth >= SPACE_USUAL_ROWS;
}

static void generalise_dimension(const Space *space, Dimension *dimension) {
    const StateVariable *variable = space_state_variable(space, dimension);
    if (dimension->kind <= DIMENSION_FIELD && !dimension->type->has_default) {
        dimension->usual = fmin(fmax(0, dimension->low), dimension->high);
    }
    if (dimension_is_length(dimension)) {
        start_below(dimension, SPACE_USUAL_ROWS);
    } else if (variable && is_spare_entry(variable)) {
        start_below(dimension, (int)variable->initial);
    } else if (variable && state_variable_is_target(variable)) {
        start_below(dimension, SPACE_USUAL_ROWS - 1);
    } else if (space_is_trace(space, dimension)) {
        dimension->places = PLACES_COMPUTED;
    }
}

static void generalise_side(Space *space, int side) {
    const Record *record = space->sides[side].record;
    space->reads_lengths |= reads_lengths(&space->sides[side].base, -1, SPACE_USUAL_ROWS);
    for (int index = 0; index < space->dimension_count; index++) {
        if (space->dimensions[index].side == side) {
            generalise_dimension(space, &space->dimensions[index]);
        }
    }
    for (int input = 0; input < record->model->input_names.count; input++) {
        if (record->model->inputs[input].type == TYPE_LIST) {
            const Value length = record->bindings.inputs[input];
            constrain_long_list(space, record, length);
            space->dimensions[space_dimension_of(space, length)].is_counted |=
                space->reads_lengths &&
                reads_lengths(&space->sides[side].base, input, SPACE_USUAL_ROWS);
        }
    }
}

static bool is_bounded(Space *space, const Dimension *trace) {
    Graph *graph = space->graph;
    const int cell = space_state_variable(space, trace)->owner;
    const Value updated = space->sides[trace->side].record->cells[cell];
    const Value size = graph_unary(graph, OPERATION_ABSOLUTE, updated);
    const Value within = graph_less_equal(graph, size, graph_constant(graph, SPACE_LARGEST_TRACE));
    const SearchOptions options = {.budget = SEARCH_QUICK, .any_witness = true};
    const Extent extent = {.in_play = true};
    return search_everywhere(space, graph_not(graph, within), extent, &options, space->arena)
               .verdict == SEARCH_NONE;
}

/* Intervals only suspect a trace of running away. This clears `runs_away` where a search proves,
 * by induction, that a trace within the limit stays within it. A trace that reads another can be
 * cleared only after that one, so it repeats until nothing changes. */
static void clear_bounded_traces(Space *space) {
    for (bool cleared = true; cleared;) {
        cleared = false;
        for (int index = 0; index < space->dimension_count; index++) {
            Dimension *dimension = &space->dimensions[index];
            if (dimension->runs_away) {
                dimension->runs_away = false;
                dimension->runs_away = !is_bounded(space, dimension);
                cleared |= !dimension->runs_away;
            }
        }
    }
}

Space *space_create_general(const Case *bases, int model_count, int rows, Arena *arena) {
    /* A long list copies a spare row. An edit of the model may be the first to need one. */
    bool has_spare = false;
    int witnesses = 0;
    for (int side = 0; side < model_count; side++) {
        const int own = long_lists_witness_rows(bases[side].model);
        has_spare |=
            reads_lengths(&bases[side], -1, 1) || bases[side].model->model.aggregate_count > 0;
        witnesses = own > witnesses ? own : witnesses;
    }
    const double list_bound =
        fmin(fmax(rows + has_spare + witnesses, SPACE_USUAL_ROWS), SPACE_MOST_ROWS);
    Space *space = space_start(&bases[0], (int)list_bound, true, arena);
    Value assumed = space_assumed(space, space->record);
    if (model_count > 1) {
        const Record *second = space_add_model(space, &bases[1]);
        assumed = graph_or(space->graph, assumed, space_assumed(space, second));
    }
    space_assume(space, assumed);
    clear_bounded_traces(space);
    return space;
}

void space_constrain_side(Space *space) {
    const int side = space->side_count - 1;
    const Record *record = space->sides[side].record;
    const Model *model = record->model;
    for (int machine = 0; machine < model->machine_count; machine++) {
        constrain_machine(space, side, &record->layout->machines[machine]);
    }
    for (int node = 0; node < model->node_count; node++) {
        if (record->layout->nodes[node].stack_rank >= 0) {
            constrain_stack(space, side, node);
        }
        if (record->layout->nodes[node].resting >= 0) {
            constrain_resting(space, side, node);
        }
    }
    /* Twice, for a trace that reads a later one. */
    for (int index = 0; index < 2 * model->cell_names.count; index++) {
        const int cell = index % model->cell_names.count;
        if (model->cells[cell].kind == CELL_TRACE) {
            limit_trace(space, side, cell);
        }
    }
    for (int field = 0; field < model->intent_field_names.count; field++) {
        constrain_intent_field(space, record, field);
    }
    if (space->is_general) {
        generalise_side(space, side);
    }
}

/* ---- The ranges in words, as limits on a claim ---- */

static void describe_held_inputs(const Space *space, Sentences *sentences, Arena *arena) {
    Buffer text = tool_buffer();
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        if (dimension->kind == DIMENSION_INPUT && dimension->low == dimension->high &&
            dimension->minimum < dimension->maximum) {
            BUFFER_JOIN(&text, dimension->type->name, " is held at ");
            input_append_value(dimension->type, dimension->low, &text);
            buffer_character(&text, '.');
            sentences_add_once(sentences, buffer_take(&text, arena), arena);
        }
    }
    buffer_release(&text);
}

void space_describe_bounds(const Space *space, Sentences *sentences, Arena *arena) {
    sentences_add_once(sentences, CLAIM_BOUND, arena);
    describe_held_inputs(space, sentences, arena);
    for (int side = 0; side < space->side_count && space->assumed != VALUE_TRUE; side++) {
        const Model *model = space->sides[side].record->model;
        for (int index = 0; index < model->assumption_names.count; index++) {
            const Span condition = model->assumptions[index].expression->text;
            sentences_add_once(
                sentences,
                arena_format(arena, "It is assumed that %.*s.", SPAN_ARGUMENTS(condition)), arena);
        }
    }
}

void space_describe_traces(const Space *space, Sentences *sentences, Arena *arena) {
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        if (space_is_trace(space, dimension)) {
            sentences_add_once(
                sentences,
                arena_format(arena,
                             "The lints are about play, so %s holds only what its \"set\" gives.",
                             space_cell_name(space, dimension)),
                arena);
        }
    }
}
