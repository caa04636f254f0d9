/* The points of a space: the values of the graph there, and the cases that they stand for. */
#include "search/space_parts.h"

#include "scenario/case.h"

static const char lost_target[] = "gone";
static const char invalid_reply[] = "not a proposal";

/* ---- Making points ---- */

double case_coordinate(const Dimension *dimension, const Case *subject, const double *frame) {
    const Bindings *compiled = &subject->model->record.bindings;
    switch (dimension->kind) {
    case DIMENSION_INPUT:
        return subject->inputs[dimension->index];
    case DIMENSION_PARAM:
        return subject->params[dimension->index];
    case DIMENSION_STATE:
        return subject->state->values[dimension->index];
    case DIMENSION_EVENT:
        return subject->event;
    case DIMENSION_PROPOSAL:
        return frame[compiled->proposal];
    case DIMENSION_INTENT_FIELD:
        return frame[compiled->intent_fields[dimension->index]];
    case DIMENSION_FIELD:
    case DIMENSION_EXTRA:
        break;
    }
    return dimension->usual;
}

int case_longest_list(const Case *subject) {
    int rows = 0;
    for (int input = 0; input < subject->model->model.input_names.count; input++) {
        rows = subject->lists[input].count > rows ? subject->lists[input].count : rows;
    }
    return rows;
}

int case_list_rank(const CaseList *list, const char *id) {
    int rank = 0;
    bool is_there = false;
    for (int row = 0; row < list->count; row++) {
        const int order = strcmp(list->ids[row], id);
        rank += order < 0;
        is_there |= order == 0;
    }
    return is_there ? rank : -1;
}

static void place_list(const Space *space, const Case *subject, int input, double *point) {
    const CaseList *list = &subject->lists[input];
    const int width = subject->model->model.inputs[input].field_names.count;
    for (int row = 0; row < list->count; row++) {
        const int rank = case_list_rank(list, list->ids[row]);
        for (int field = 0; rank < space->list_bound && field < width; field++) {
            point[space_find(space, DIMENSION_FIELD, input, rank, field)] =
                list->fields[row * width + field];
        }
    }
}

static void place_target(const Space *space, const Case *subject, int target, double *point) {
    const int input = state_target_list(subject->state, target);
    const int position = subject->model->layout.targets[target];
    const char *id = subject->state->targets[target].text;
    const int rank = input < 0 ? -1 : case_list_rank(&subject->lists[input], id);
    if (rank >= 0) {
        point[space_find(space, DIMENSION_STATE, position, 0, 0)] = rank;
    }
}

double *point_of_case(const Space *space, const Case *subject, Arena *arena) {
    const Model *model = &subject->model->model;
    npcwhy_world *world = space->sides[0].world;
    double *point = ARENA_NEW(arena, double, space->dimension_count);
    case_apply(subject, world);
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        point[index] = dimension->side == 0 ? case_coordinate(dimension, subject, world->frame)
                                            : dimension->usual;
    }
    for (int input = 0; input < model->input_names.count; input++) {
        place_list(space, subject, input, point);
    }
    for (int target = 0; target < subject->model->layout.target_count; target++) {
        place_target(space, subject, target, point);
    }
    return point;
}

double *space_usual_point(const Space *space, Arena *arena) {
    double *point = ARENA_NEW(arena, double, space->dimension_count);
    for (int index = 0; index < space->dimension_count; index++) {
        point[index] = space->dimensions[index].usual;
    }
    return point;
}

void space_move_inside(const Space *space, double *point) {
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        const Interval range =
            grid_inside(interval_between(dimension->low, dimension->high), dimension->places);
        const double wanted = number_round(point[index], dimension->places);
        point[index] =
            interval_has_number(range) ? fmin(fmax(wanted, range.low), range.high) : dimension->low;
    }
}

double dimension_sample(const Dimension *dimension, Random *random) {
    const double share = random_fraction(random);
    const double high = dimension->high + (dimension->places == 0);
    const double value = grid_floor(dimension->low * (1 - share) + high * share, dimension->places);
    return fmin(fmax(value, dimension->low), dimension->high);
}

/* ---- From a frame to a case ---- */

const char *space_choice_name(const Space *space, const Record *record, double action, double row,
                              Arena *arena) {
    const int list = action < 0 ? -1 : record->model->nodes[(int)action].targets;
    const char *id = list < 0 || row < 0 ? NULL : space_side_of(space, record)->ids[list][(int)row];
    return choice_name(record->model, (Choice){(int)action, id}, arena);
}

/* A value that was worked out, such as a nudged input, goes back on to the grid. */
static double value_on_grid(const Space *space, const double *frame, Value value) {
    return space_dimension_of(space, value) >= 0 ? frame[value]
                                                 : number_round(frame[value], PLACES_EXACT);
}

static void read_list(const Space *space, const Record *record, const double *frame, int input,
                      const CaseList *list, Arena *arena) {
    const int count = list->count;
    const int width = record->model->inputs[input].field_names.count;
    const UnrolledList *rows = &record->bindings.lists[input];
    for (int row = 0; row < count; row++) {
        list->ids[row] = row < rows->row_count
                             ? arena_text(arena, space_side_of(space, record)->ids[input][row])
                             : space_invent_id(row, arena);
    }
    for (int cell = 0; cell < count * width; cell++) {
        const int row = cell / width < rows->row_count ? cell / width : rows->row_count - 1;
        list->fields[cell] = value_on_grid(space, frame, rows->fields[row * width + cell % width]);
    }
}

static bool has_id(const CaseList *list, const char *id) {
    bool found = false;
    for (int row = 0; row < list->count; row++) {
        found |= strcmp(list->ids[row], id) == 0;
    }
    return found;
}

/* One that is not in its list needs an id that is not, and that no other such target has. */
static void read_target(const SpaceSide *side, Case *subject, int target, Arena *arena) {
    const StateLayout *layout = &subject->model->layout;
    double *row = &subject->state->values[layout->targets[target]];
    const int input = state_target_list(subject->state, target);
    const bool is_current = target < subject->model->model.machine_count;
    const char *id = "";
    if (input >= 0 && *row >= 0 && *row < subject->lists[input].count) {
        id = subject->lists[input].ids[(int)*row];
    } else if (input >= 0) {
        id = state_target_list(side->base.state, target) < 0
                 ? ""
                 : side->base.state->targets[target].text;
        for (int number = is_current ? 1 : 1 + target; !*id || has_id(&subject->lists[input], id);
             number += is_current ? 1 : layout->target_count) {
            id = number == 1 ? lost_target : arena_format(arena, "%s %d", lost_target, number);
        }
    }
    state_set_target(subject->state, target, id);
    *row = -1;
}

/* Whether the node is current, or an action in it is suspended. */
static bool is_under_way(const npcwhy_state *state, const double *frame, const Record *record,
                         int node) {
    const Model *model = record->model;
    bool found =
        model_contains(model, node, npcwhy_state_action(state, model->nodes[node].machine));
    for (int below = node; !found && below < model->nodes[node].end; below++) {
        const int rank = record->layout->nodes[below].stack_rank;
        found = rank >= 0 && frame[record->bindings.state[rank]] > 0;
    }
    return found;
}

/* What a case file could not say, and no decision reads, takes its initial value. */
static bool is_unread(const npcwhy_state *state, const StateVariable *variable, double value) {
    const npcwhy_model *model = state->model;
    if (variable->kind == STATE_ELAPSED) {
        const int action = npcwhy_state_action(state, variable->owner);
        return action < 0 || model->model.nodes[action].depth < variable->depth;
    }
    if (variable->kind == STATE_SUSPENDED) {
        return state->values[model->layout.nodes[variable->owner].stack_rank] == 0;
    }
    return variable->kind == STATE_CELL_TIMER && value < 0;
}

static void read_state(const Space *space, const Record *record, const double *frame, Case *subject,
                       Arena *arena) {
    for (int index = 0; index < record->layout->count; index++) {
        const StateVariable *variable = &record->layout->variables[index];
        const double value = frame[record->bindings.state[index]];
        const bool counts = variable->kind == STATE_RETRIES || variable->kind == STATE_REPEATS;
        const bool unread = counts ? !is_under_way(subject->state, frame, record, variable->owner)
                                   : is_unread(subject->state, variable, value);
        subject->state->values[index] = unread ? variable->initial : value;
    }
    for (int target = 0; target < record->layout->target_count; target++) {
        read_target(space_side_of(space, record), subject, target, arena);
    }
}

static const char *write_reply(const Record *record, const double *frame, const Intent *intent,
                               Arena *arena) {
    Buffer text = tool_buffer();
    JsonWriter writer = {.output = &text};
    json_begin_object(&writer, NULL);
    json_write_text(&writer, record->model->intent_key, intent->name);
    for (int field = 0; field < intent->field_names.count; field++) {
        const int shared = intent->shared_fields[field];
        const double value = shared < 0 ? -1 : frame[record->bindings.intent_fields[shared]];
        if (shared < 0 || (value < 0 && intent->fields[field].type == TYPE_WORD)) {
            json_write_text(&writer, intent->fields[field].name, "");
        } else {
            input_write_json(&record->model->intent_fields[shared], value, &writer,
                             intent->fields[field].name);
        }
    }
    json_end_object(&writer);
    return buffer_finish(&text, arena);
}

Case space_case_of_frame(const Space *space, const Record *record, const double *frame,
                         Arena *arena) {
    const Model *model = record->model;
    const Bindings *bindings = &record->bindings;
    const Case *base = &space_side_of(space, record)->base;
    Case subject = case_blank(base->model, arena);
    subject.profile = base->profile;
    for (int input = 0; input < model->input_names.count; input++) {
        subject.inputs[input] = value_on_grid(space, frame, bindings->inputs[input]);
        if (model->inputs[input].type == TYPE_LIST) {
            const int count = (int)subject.inputs[input];
            read_list(space, record, frame, input, case_resize_list(&subject, input, count, arena),
                      arena);
        }
    }
    for (int param = 0; param < model->param_names.count; param++) {
        subject.params[param] = frame[bindings->params[param]];
    }
    read_state(space, record, frame, &subject, arena);
    const int proposal = (int)frame[bindings->proposal];
    subject.event = (int)frame[bindings->event];
    if (proposal >= 0) {
        subject.intent = write_reply(record, frame, &model->intents[proposal], arena);
    } else {
        subject.intent = proposal == PROPOSAL_INVALID ? invalid_reply : NULL;
    }
    return subject;
}

/* ---- Evaluating a point ---- */

/* It borrows the memory of the library's own planner for that group. */
static void run_planner(const Space *space, PlanStage planned, double *frame) {
    const npcwhy_world *own = space_side_of(space, planned.record)->world;
    Planner *planner = own->planners[own->model->record.nodes[planned.stage->node].plan_stage];
    planner_run(planner, planned.stage, planned.record->bindings.inputs,
                &(npcwhy_world){.frame = frame}, &(Schedule){.before = &planned.loop});
}

static void run_values(const Graph *graph, Value first, Value end, double *frame) {
    for (Value value = first; value < end; value++) {
        const GraphNode *node = &graph->nodes[value];
        if (operation_arity(node->operation) > 0) {
            frame[value] = operation_apply(node->operation, frame[node->operands[0]],
                                           frame[node->operands[1]], frame[node->operands[2]]);
        }
    }
}

Value space_start_frame(const Space *space, const double *point, double *frame) {
    for (int index = 0; index < space->dimension_count; index++) {
        frame[space->dimensions[index].slot] = point[index];
    }
    Value done = 0;
    for (int index = 0; index < space->planned_count; index++) {
        const PlanStage planned = space->planned[index];
        run_values(space->graph, done, planned.stage->first_slot, frame);
        run_planner(space, planned, frame);
        done = planned.stage->first_slot;
    }
    return done;
}

double *space_evaluate(const Space *space, const double *point, Arena *arena) {
    double *frame = frame_create(space->graph, arena);
    run_values(space->graph, space_start_frame(space, point, frame), space->graph->count, frame);
    return frame;
}

const bool *space_planner_inputs(const Space *space, Arena *arena) {
    Slicer slicer;
    slicer_start(&slicer, space->graph, arena);
    for (int index = 0; index < space->planned_count; index++) {
        const Stage *stage = space->planned[index].stage;
        for (int read = 0; read < stage->read_count; read++) {
            slicer_need(&slicer, stage->reads[read]);
        }
        for (int fact = 0; fact < stage->fact_count; fact++) {
            slicer_need(&slicer, space->planned[index].record->bindings.inputs[stage->facts[fact]]);
        }
    }
    bool *read = ARENA_NEW(arena, bool, space->dimension_count);
    for (int index = 0; index < space->dimension_count; index++) {
        read[index] = slicer.needed[space->dimensions[index].slot];
    }
    return read;
}

/* All that the first decision is lowered over are slots, and they come first in the graph. */
static const double *frame_of_slots(const Space *space, const double *point, Arena *arena) {
    double *frame = ARENA_NEW(arena, double, space->indexed_count);
    for (int index = 0; index < space->dimension_count; index++) {
        frame[space->dimensions[index].slot] = point[index];
    }
    return frame;
}

Case space_case(const Space *space, const Record *record, const double *point, Arena *arena) {
    Arena scratch = tool_arena();
    const double *frame = record == space->record ? frame_of_slots(space, point, &scratch)
                                                  : space_evaluate(space, point, &scratch);
    const Case subject = space_case_of_frame(space, record, frame, arena);
    arena_release(&scratch);
    return subject;
}

bool space_confirm(const Space *space, const Record *record, const double *point) {
    Arena scratch = tool_arena();
    const double *frame = space_evaluate(space, point, &scratch);
    npcwhy_world *world = space_side_of(space, record)->world;
    const Case subject = space_case_of_frame(space, record, frame, &scratch);
    case_apply(&subject, world);
    bool agrees = npcwhy_decide(world, subject.state,
                                ARENA_NEW(&scratch, npcwhy_decision, record->model->machine_count),
                                NULL) == NPCWHY_OK;
    for (int machine = 0; agrees && machine < record->model->machine_count; machine++) {
        const MachineRecord *expected = &record->machines[machine];
        const npcwhy_decision decision = world_decision(world, machine);
        agrees = decision.action == frame[expected->action] &&
                 decision.target == frame[expected->target] &&
                 decision.reason == frame[expected->reason] &&
                 decision.change == frame[expected->change];
    }
    arena_release(&scratch);
    return agrees;
}
