/* Builds a space. For each model, or side: make a slot for everything that a decision reads,
 * make a dimension of each slot, lower the decision over them, and then add its ranges and
 * lemmas. */
#include "search/space_parts.h"

#include "base/limits.h"
#include "search/long_lists.h"
#include "search/pool.h"

#include <assert.h>

enum { LETTER_COUNT = 26 };

int space_add(Space *space, Dimension dimension) {
    assert(space_dimension_of(space, dimension.slot) < 0);
    dimension.minimum = dimension.low = space->graph->nodes[dimension.slot].low;
    dimension.maximum = dimension.high = space->graph->nodes[dimension.slot].high;
    dimension.places = space->graph->nodes[dimension.slot].whole ? 0 : dimension.places;
    dimension.reachable = dimension.accepted = INTERVAL_EMPTY;
    while (space->indexed_count <= dimension.slot) {
        *TOOL_PUSH(space->arena, space->dimension_by_slot, space->indexed_count) = -1;
    }
    space->dimension_by_slot[dimension.slot] = space->dimension_count;
    *TOOL_PUSH(space->arena, space->dimensions, space->dimension_count) = dimension;
    return space->dimension_count - 1;
}

int space_add_dimension(Space *space, double low, double high, int places) {
    return space_add(space, (Dimension){DIMENSION_EXTRA, .places = places, .usual = low,
                                        .slot = graph_slot(space->graph, low, high, places == 0)});
}

int space_dimension_of(const Space *space, Value slot) {
    return slot < space->indexed_count ? space->dimension_by_slot[slot] : -1;
}

int space_find(const Space *space, DimensionKind kind, int index, int row, int field) {
    const Bindings *bindings = &space->record->bindings;
    const Value *const slots[] = {[DIMENSION_INPUT] = bindings->inputs,
                                  [DIMENSION_PARAM] = bindings->params,
                                  [DIMENSION_STATE] = bindings->state,
                                  [DIMENSION_INTENT_FIELD] = bindings->intent_fields};
    switch (kind) {
    case DIMENSION_FIELD: {
        const UnrolledList *list = &bindings->lists[index];
        const int width = space->record->model->inputs[index].field_names.count;
        return row < list->row_count ? space_dimension_of(space, list->fields[row * width + field])
                                     : -1;
    }
    case DIMENSION_EVENT:
        return space_dimension_of(space, bindings->event);
    case DIMENSION_PROPOSAL:
        return space_dimension_of(space, bindings->proposal);
    case DIMENSION_EXTRA:
        return -1;
    default:
        return space_dimension_of(space, slots[kind][index]);
    }
}

const StateVariable *space_state_variable(const Space *space, const Dimension *dimension) {
    const StateLayout *layout = &space->sides[dimension->side].base.model->layout;
    return dimension->kind == DIMENSION_STATE ? &layout->variables[dimension->index] : NULL;
}

bool space_is_trace(const Space *space, const Dimension *dimension) {
    const StateVariable *variable = space_state_variable(space, dimension);
    return variable && variable->kind == STATE_CELL && !variable->whole;
}

const SpaceSide *space_side_of(const Space *space, const Record *record) {
    const SpaceSide *last = &space->sides[space->side_count - 1];
    return record->model == &last->base.model->model ? last : &space->sides[0];
}

void space_require(Space *space, Value truth) {
    space->valid = graph_and(space->graph, space->valid, truth);
    space->accepted = graph_and(space->graph, space->accepted, truth);
}

void space_assume(Space *space, Value truth) {
    space->assumed = truth;
    space_require(space, truth);
}

Interval dimension_widened(const Dimension *dimension, Interval beyond) {
    const Interval range = interval_between(dimension->low, dimension->high);
    const bool is_free = range.low == dimension->minimum && range.high == dimension->maximum;
    return is_free ? interval_hull(range, beyond) : range;
}

static int compare_ids(const void *left, const void *right) {
    return strcmp(**(const char *const *const *)left, **(const char *const *const *)right);
}

static void sort_list(CaseList *list, int width, Arena *arena) {
    const char ***order = ARENA_NEW(arena, const char **, list->count);
    CaseList sorted = {list->count, ARENA_NEW(arena, const char *, list->count),
                       ARENA_NEW(arena, double, list->count *width)};
    for (int row = 0; row < list->count; row++) {
        order[row] = &list->ids[row];
    }
    sort_stably(order, (size_t)list->count, sizeof *order, compare_ids);
    for (int row = 0; row < list->count; row++) {
        sorted.ids[row] = *order[row];
        for (int field = 0; field < width; field++) {
            sorted.fields[row * width + field] =
                list->fields[(order[row] - list->ids) * width + field];
        }
    }
    *list = sorted;
}

const char *space_invent_id(int row, Arena *arena) {
    return row < LETTER_COUNT ? arena_format(arena, "%c", 'a' + row)
                              : arena_format(arena, "z%06d", row);
}

static const char **invent_ids(int count, Arena *arena) {
    const char **ids = ARENA_NEW(arena, const char *, count);
    for (int row = 0; row < count; row++) {
        ids[row] = space_invent_id(row, arena);
    }
    return ids;
}

Bindings space_begin_side(Space *space, const Case *base) {
    const Model *model = &base->model->model;
    assert(space->side_count < SPACE_MODEL_LIMIT);
    SpaceSide *side = &space->sides[space->side_count++];
    *side = (SpaceSide){.base = case_copy(base, space->arena)};
    side->world = npcwhy_world_create(base->model);
    side->ids = ARENA_NEW(space->arena, const char **, model->input_names.count);
    int *row_counts = ARENA_NEW(space->arena, int, model->input_names.count);
    for (int input = 0; input < model->input_names.count; input++) {
        if (model->inputs[input].type == TYPE_LIST) {
            CaseList *list = &side->base.lists[input];
            const bool own_rows = space->list_bound == SPACE_CASE_ROWS;
            sort_list(list, model->inputs[input].field_names.count, space->arena);
            row_counts[input] = own_rows ? list->count : space->list_bound;
            side->ids[input] = own_rows ? list->ids : invent_ids(row_counts[input], space->arena);
        }
    }
    case_apply(&side->base, side->world);
    Bindings bindings;
    bindings_create(&bindings, space->graph, model, &base->model->layout, row_counts);
    bindings.rests = space->rests;
    /* Before anything is lowered, since folding and the ranges of traces both rest on it. */
    for (int input = 0; space->is_general && input < model->input_names.count; input++) {
        if (model->inputs[input].type == TYPE_LIST) {
            space->graph->nodes[bindings.inputs[input]].high = LIMIT_TARGETS;
        }
    }
    return bindings;
}

/* A side whose dimensions are being added. Slots before `first_fresh` are shared with the first
 * model, and have dimensions already. */
typedef struct {
    Space *space;
    const SpaceSide *side;
    Value first_fresh;
} NewSide;

static void add_if_fresh(const NewSide *adding, Dimension dimension, bool fixed) {
    Space *space = adding->space;
    if (dimension.slot >= adding->first_fresh &&
        space->graph->nodes[dimension.slot].operation == OPERATION_SLOT &&
        space_dimension_of(space, dimension.slot) < 0) {
        dimension.side = space->side_count - 1;
        dimension.places = dimension.places ? dimension.places : PLACES_EXACT;
        const int number = space_add(space, dimension);
        if (fixed) {
            space_fix(space, number, dimension.usual);
        }
    }
}

static void add_input(const NewSide *adding, const Bindings *bindings, int index) {
    const Case *base = &adding->side->base;
    const Input *input = &base->model->model.inputs[index];
    const int width = input->field_names.count;
    add_if_fresh(adding,
                 (Dimension){DIMENSION_INPUT, .index = index, .type = input,
                             .slot = bindings->inputs[index], .usual = base->inputs[index]},
                 input->type == TYPE_LIST && adding->space->list_bound == SPACE_CASE_ROWS);
    for (int cell = 0; cell < bindings->lists[index].row_count * width; cell++) {
        const Input *field = &input->fields[cell % width];
        const double blank = field->has_default ? field->default_value : field->minimum;
        const bool in_case = cell < base->lists[index].count * width;
        const double usual = in_case ? base->lists[index].fields[cell] : blank;
        add_if_fresh(adding,
                     (Dimension){DIMENSION_FIELD, .index = index, .row = cell / width,
                                 .field = cell % width, .type = field,
                                 .slot = bindings->lists[index].fields[cell], .usual = usual},
                     false);
    }
}

static int usual_target(const Case *base, int target) {
    const int list = state_target_list(base->state, target);
    for (int row = 0; list >= 0 && row < base->lists[list].count; row++) {
        if (strcmp(base->lists[list].ids[row], base->state->targets[target].text) == 0) {
            return row;
        }
    }
    return -1;
}

static void add_state(const NewSide *adding, const Bindings *bindings) {
    const Case *base = &adding->side->base;
    const StateLayout *layout = &base->model->layout;
    for (int index = 0; index < layout->count; index++) {
        const StateVariable *variable = &layout->variables[index];
        const double usual = state_variable_is_target(variable)
                                 ? usual_target(base, variable->target)
                                 : base->state->values[index];
        add_if_fresh(
            adding,
            (Dimension){DIMENSION_STATE, .index = index, .slot = bindings->state[index],
                        .places = variable->kind == STATE_CELL ? PLACES_EXACT : PLACES_SECONDS,
                        .usual = usual},
            false);
    }
}

static void add_proposal(const NewSide *adding, const Bindings *bindings) {
    const npcwhy_model *model = adding->side->base.model;
    const double *frame = adding->side->world->frame;
    const Bindings *compiled = &model->record.bindings;
    add_if_fresh(
        adding,
        (Dimension){DIMENSION_EVENT, .slot = bindings->event, .usual = adding->side->base.event},
        false);
    add_if_fresh(adding,
                 (Dimension){DIMENSION_PROPOSAL, .slot = bindings->proposal,
                             .usual = frame[compiled->proposal]},
                 model->model.intent_names.count == 0);
    for (int index = 0; index < model->model.intent_field_names.count; index++) {
        add_if_fresh(adding,
                     (Dimension){DIMENSION_INTENT_FIELD, .index = index,
                                 .type = &model->model.intent_fields[index],
                                 .slot = bindings->intent_fields[index],
                                 .usual = frame[compiled->intent_fields[index]]},
                     false);
    }
}

/* With the lists unrolled, a plan is the only kind of stage, and its loop holds no other. */
static void add_plan_stages(Space *space, const Record *record) {
    Arena scratch = tool_arena();
    Slicer slicer;
    slicer_start(&slicer, space->graph, &scratch);
    for (const Stage *stage = record->stages; stage < record->stages + record->stage_count;
         stage++) {
        assert(stage->kind == STAGE_PLAN);
        for (int read = 0; read < stage->read_count; read++) {
            slicer_need_probed(&slicer, stage->reads[read], PROBE_PLAN);
        }
        const Routine loop =
            routine_compile(space->graph, slicer_emit(&slicer, &scratch), NULL, space->arena);
        *TOOL_PUSH(space->arena, space->planned, space->planned_count) =
            (PlanStage){record, stage, loop};
        slicer_clear(&slicer);
    }
    arena_release(&scratch);
}

static const Record *lower(Space *space, const npcwhy_model *model, const Bindings *bindings,
                           const Record *earlier) {
    Record *record = ARENA_NEW(space->arena, Record, 1);
    record_lower(record, space->graph, &model->model, &model->layout, bindings);
    if (!space->record) {
        space->record_end = space->graph->count;
    }
    if (record->stage_count > 0) {
        add_plan_stages(space, record);
    }
    space_add_lemmas(space, record, earlier);
    return record;
}

const Record *space_finish_side(Space *space, const Bindings *bindings, Value first_fresh) {
    SpaceSide *side = &space->sides[space->side_count - 1];
    const Model *model = &side->base.model->model;
    const NewSide adding = {space, side, first_fresh};
    for (int index = 0; index < model->input_names.count; index++) {
        add_input(&adding, bindings, index);
    }
    for (int index = 0; index < model->param_names.count; index++) {
        add_if_fresh(&adding,
                     (Dimension){DIMENSION_PARAM, .index = index, .slot = bindings->params[index],
                                 .usual = side->base.params[index]},
                     true);
    }
    add_state(&adding, bindings);
    add_proposal(&adding, bindings);
    if (space->is_general) {
        long_lists_add_dimensions(space, side->base.model);
    }
    side->record = lower(space, side->base.model, bindings, space->record);
    space_constrain_side(space);
    return side->record;
}

Space *space_start(const Case *base, int list_bound, bool is_general, Arena *arena) {
    Space *space = ARENA_NEW(arena, Space, 1);
    space->arena = arena;
    space->graph = ARENA_NEW(arena, Graph, 1);
    space->valid = space->accepted = space->assumed = VALUE_TRUE;
    space->list_bound = list_bound;
    space->is_general = is_general;
    space->rests = is_general ? ARENA_NEW(arena, Rests, 1) : NULL;
    graph_start(space->graph, arena);
    const Bindings bindings = space_begin_side(space, base);
    space->record = space_finish_side(space, &bindings, 0);
    space->pool = pool_create(space, arena);
    return space;
}

Space *space_create(const Case *base, int list_bound, Arena *arena) {
    Space *space = space_start(base, list_bound, false, arena);
    space_assume(space, space_assumed(space, space->record));
    return space;
}

#define COPY_GROWING(arena, items, count)                                                          \
    ((items) = arena_copy_growing(arena, items, (size_t)(count), sizeof *(items)))

Space space_copy(const Space *original, Graph *graph, Arena *arena) {
    Space space = *original;
    space.arena = arena;
    space.graph = graph;
    COPY_GROWING(arena, space.dimensions, space.dimension_count);
    COPY_GROWING(arena, space.dimension_by_slot, space.indexed_count);
    COPY_GROWING(arena, space.planned, space.planned_count);
    COPY_GROWING(arena, space.lemmas, space.lemma_count);
    if (space.rests) {
        space.rests = ARENA_COPY(arena, Rests, space.rests, 1);
        COPY_GROWING(arena, space.rests->items, space.rests->capacity);
    }
    return space;
}

void space_release(Space *space) {
    for (int side = 0; side < space->side_count; side++) {
        npcwhy_world_free(space->sides[side].world);
    }
}

void space_drop_model(Space *space) {
    npcwhy_world_free(space->sides[--space->side_count].world);
}

void space_fix_all(Space *space, const double *point) {
    for (int index = 0; index < space->dimension_count; index++) {
        space_fix(space, index, point[index]);
    }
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

const char *space_cell_name(const Space *space, const Dimension *dimension) {
    const Model *model = space->sides[dimension->side].record->model;
    return model->cells[space_state_variable(space, dimension)->owner].name;
}

Bindings space_copy_bindings(Space *space, const Record *record) {
    const Model *model = record->model;
    Arena *arena = space->arena;
    Bindings copy = record->bindings;
    copy.inputs = ARENA_COPY(arena, Value, copy.inputs, model->input_names.count);
    copy.params = ARENA_COPY(arena, Value, copy.params, model->param_names.count);
    copy.state = ARENA_COPY(arena, Value, copy.state, record->layout->count);
    copy.intent_fields =
        ARENA_COPY(arena, Value, copy.intent_fields, model->intent_field_names.count);
    copy.lists = ARENA_COPY(arena, UnrolledList, copy.lists, model->input_names.count);
    for (int input = 0; input < model->input_names.count; input++) {
        UnrolledList *list = &copy.lists[input];
        list->fields = ARENA_COPY(arena, Value, list->fields,
                                  list->row_count * model->inputs[input].field_names.count);
    }
    return copy;
}

const Record *space_lower(Space *space, const Record *like, const Bindings *bindings) {
    return lower(space, space_side_of(space, like)->base.model, bindings, like);
}

Bindings space_next_bindings(Space *space, const Record *record) {
    Bindings bindings = space_copy_bindings(space, record);
    space->decides_twice = true;
    bindings.state = record->next;
    bindings.event = bindings.proposal = VALUE_NONE;
    for (int index = 0; index < record->model->intent_field_names.count; index++) {
        bindings.intent_fields[index] =
            graph_constant(space->graph, input_absent_value(&record->model->intent_fields[index]));
    }
    return bindings;
}

const Record *space_lower_next(Space *space, const Record *record) {
    const Bindings bindings = space_next_bindings(space, record);
    const Record *next = space_lower(space, record, &bindings);
    space_add_successor_lemmas(space, record, next, true);
    return next;
}

const Record *space_lower_nudged(Space *space, const Record *record, const Bindings *bindings) {
    const Record *next = space_lower(space, record, bindings);
    space_add_successor_lemmas(space, record, next, false);
    return next;
}

Value space_assumed(Space *space, const Record *record) {
    Value all = VALUE_TRUE;
    for (int index = 0; index < record->model->assumption_names.count; index++) {
        all = graph_and(space->graph, all,
                        record_value(record, NULL, record->model->assumptions[index].expression));
    }
    return all;
}

Value space_has_status(Space *space, const Record *record, npcwhy_status status) {
    Graph *graph = space->graph;
    Value any = VALUE_FALSE;
    for (int index = 0; index < record->model->machine_count; index++) {
        const MachineLayout *machine = &record->layout->machines[index];
        /* With no current action, a valid status is running. */
        const Value idle = status == NPCWHY_RUNNING
                               ? graph_is(graph, record->bindings.state[machine->action], -1)
                               : VALUE_FALSE;
        const Value has = graph_is(graph, record->bindings.state[machine->status], (int)status);
        any = graph_or(graph, any, graph_unless(graph, has, idle));
    }
    return any;
}
