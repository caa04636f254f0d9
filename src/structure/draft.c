/* The draft's graph, with a note on each value, and its stages, of which equal ones are shared as
 * equal operations are. */
#include "structure/draft.h"

enum { MOST_CHOICES = 4 };

/* ---- Notes ---- */

static Note note_on_operation(const Draft *draft, const GraphNode *node) {
    const Note *first = &draft->notes[node->operands[0]];
    const Note *second = &draft->notes[node->operands[1]];
    const Note *third = &draft->notes[node->operands[2]];
    Note note = {INTERVAL_ANYTHING,
                 .machines = first->machines | second->machines | third->machines};
    if (node->operation == OPERATION_SELECT) {
        const int choices = second->choices + third->choices;
        note.range = interval_hull(second->range, third->range);
        note.choices = second->choices && third->choices && choices <= MOST_CHOICES ? choices : 0;
    }
    return note;
}

static Note note_on(const Draft *draft, Value value) {
    const GraphNode *node = &draft->graph.nodes[value];
    if (node->operation == OPERATION_CONSTANT) {
        return (Note){interval_of(node->low), .choices = 1};
    }
    Note note = node->operation == OPERATION_SLOT ? (Note){.range = INTERVAL_ANYTHING}
                                                  : note_on_operation(draft, node);
    note.range = node->truth ? interval_between(0, 1) : note.range;
    return note;
}

/* Notes all that is new, up to `end`. False when the arena fails. */
static bool take_notes(Draft *draft, Value end) {
    while (draft->note_count < end) {
        const Note note = note_on(draft, draft->note_count);
        Note *added = ARENA_PUSH(&draft->arena, draft->notes, draft->note_count);
        if (!added) {
            return false;
        }
        *added = note;
    }
    return !draft->arena.failed;
}

static Value noted(Draft *draft, Value value) {
    return take_notes(draft, draft->graph.count) ? value : VALUE_FALSE;
}

/* ---- Operations ---- */

Value draft_constant(Draft *draft, double number) {
    return noted(draft, graph_constant(&draft->graph, number));
}

static bool is_comparison(Operation operation) {
    return operation >= OPERATION_LESS && operation <= OPERATION_EQUAL;
}

/* An operation on a constant and a choice among constants is a choice among its results. That takes
 * a step out of a chain, and often leaves just the condition. */
static Value distribute(Draft *draft, Operation operation, const Value *operands, int side) {
    const GraphNode choice = draft->graph.nodes[operands[side]];
    const bool is_select = draft->notes[operands[side]].choices > 1;
    const Value alternatives[] = {is_select ? choice.operands[1] : VALUE_ONE,
                                  is_select ? choice.operands[2] : VALUE_ZERO};
    Value results[2];
    for (int index = 0; index < 2; index++) {
        results[index] = draft_apply(draft, operation, side ? operands[0] : alternatives[index],
                                     side ? alternatives[index] : operands[1], 0);
    }
    return draft_apply(draft, OPERATION_SELECT, is_select ? choice.operands[0] : operands[side],
                       results[0], results[1]);
}

static bool distributes(const Draft *draft, Operation operation, Value choice, Value other) {
    const Graph *graph = &draft->graph;
    const bool is_logic = operation == OPERATION_AND || operation == OPERATION_OR;
    return operation_arity(operation) == 2 && !is_logic && graph_is_constant(graph, other) &&
           !graph_is_constant(graph, choice) &&
           (draft->notes[choice].choices > 1 ||
            (graph->nodes[choice].truth && is_comparison(operation)));
}

/* A narrowed range stays out of the notes, which outlast it. */
static Interval range_of(const Draft *draft, Value value) {
    return value && value == draft->narrowed ? draft->narrowed_range : draft->notes[value].range;
}

Value draft_apply(Draft *draft, Operation operation, Value first, Value second, Value third) {
    if (is_comparison(operation)) {
        const Interval truth = interval_apply(operation, range_of(draft, first),
                                              range_of(draft, second), INTERVAL_ANYTHING);
        if (interval_is_point(truth)) {
            return interval_is_true(truth) ? VALUE_TRUE : VALUE_FALSE;
        }
    }
    /* Two conditions that lead to one value make one branch, and leave it one reader. */
    const GraphNode otherwise = draft->graph.nodes[third];
    if (otherwise.operation == OPERATION_SELECT && otherwise.operands[1] == second &&
        !graph_is_constant(&draft->graph, second)) {
        const Value either = draft_apply(draft, OPERATION_OR, first, otherwise.operands[0], 0);
        return draft_apply(draft, OPERATION_SELECT, either, second, otherwise.operands[2]);
    }
    const Value operands[] = {first, second};
    for (int side = 0; side < 2; side++) {
        if (distributes(draft, operation, operands[side], operands[!side])) {
            return distribute(draft, operation, operands, side);
        }
    }
    return noted(draft, graph_apply(&draft->graph, operation, first, second, third));
}

/* ---- Stages ---- */

static int *bucket_of(const Draft *draft, const Stage *stage, int origin) {
    uint64_t hash = (uint64_t)origin << 32 ^ (uint64_t)stage->row;
    for (int read = 0; read <= stage->read_count; read++) {
        hash = (hash ^ (hash >> 29)) * 0x9E3779B97F4A7C15U;
        hash += read < stage->read_count ? (uint64_t)stage->reads[read] : 0;
    }
    return &draft->buckets[(hash >> 32) % (uint64_t)draft->bucket_count];
}

static bool is_same_stage(const Stage *left, const Stage *right) {
    return left->kind == right->kind && left->row == right->row &&
           left->read_count == right->read_count &&
           memcmp(left->reads, right->reads, (size_t)left->read_count * sizeof(Value)) == 0;
}

/* Its slots are the last values to have been noted. */
static void add_stage(Draft *draft, Stage stage, StageNote note) {
    int count = draft->stage_count;
    StageNote *added_note = ARENA_PUSH(&draft->arena, draft->stage_notes, count);
    Stage *added = added_note ? ARENA_PUSH(&draft->arena, draft->stages, draft->stage_count) : NULL;
    if (!added || !take_notes(draft, stage.first_slot + stage.slot_count)) {
        return;
    }
    *added = stage;
    *added_note = note;
    uint64_t machines = draft->notes[stage.row].machines;
    for (int read = 0; read < stage.read_count; read++) {
        machines |= draft->notes[stage.reads[read]].machines;
    }
    for (int slot = 0; slot < stage.slot_count; slot++) {
        draft->notes[stage.first_slot + slot].stage = draft->stage_count;
        draft->notes[stage.first_slot + slot].machines = machines;
    }
}

Value draft_stage(Draft *draft, Stage stage, int origin) {
    int *bucket = bucket_of(draft, &stage, origin);
    for (int index = *bucket - 1; index >= 0; index = draft->stage_notes[index].next - 1) {
        if (draft->stage_notes[index].origin == origin &&
            is_same_stage(&draft->stages[index], &stage)) {
            return draft->stages[index].first_slot;
        }
    }
    stage.reads = ARENA_COPY(&draft->arena, Value, stage.reads, stage.read_count);
    stage.first_slot = draft->graph.count;
    for (int slot = 0; slot < stage.slot_count; slot++) {
        graph_copy_slot(&draft->graph, draft->graph.nodes[draft->stages[origin].first_slot + slot]);
    }
    if (!draft->arena.failed) {
        add_stage(draft, stage, (StageNote){origin, .next = *bucket});
    }
    if (draft->arena.failed) {
        return VALUE_FALSE;
    }
    *bucket = draft->stage_count;
    return stage.first_slot;
}

/* ---- Walks ---- */

static void reach(Draft *draft, Values *found, Value value, Arena *arena) {
    const Stage *stage = draft_stage_of(draft, value);
    value = stage ? stage->first_slot : value;
    if (draft->notes[value].walk != draft->walk && values_add(found, value, arena)) {
        draft->notes[value].walk = draft->walk;
    }
}

static void reach_operands(Draft *draft, Values *found, Value value, Arena *arena) {
    const Stage *stage = draft_stage_of(draft, value);
    const GraphNode *node = &draft->graph.nodes[value];
    for (int index = 0; index < operation_arity(node->operation); index++) {
        reach(draft, found, node->operands[index], arena);
    }
    for (int read = 0; stage && read <= stage->read_count; read++) {
        reach(draft, found, read < stage->read_count ? stage->reads[read] : stage->row, arena);
    }
}

static Values spread(Draft *draft, Values found, Through through, Arena *arena) {
    for (int next = 0; next < found.count && (!through.most || found.count <= through.most);
         next++) {
        const Value value = found.items[next];
        if ((!through.machines || (through.machines & draft->notes[value].machines)) &&
            (!through.probed || draft->graph.nodes[value].probed)) {
            reach_operands(draft, &found, value, arena);
        }
    }
    return found;
}

Values draft_walk(Draft *draft, Values roots, Through through, Arena *arena) {
    Values found = {0};
    draft->walk++;
    for (int index = 0; index < roots.count; index++) {
        reach(draft, &found, roots.items[index], arena);
    }
    return spread(draft, found, through, arena);
}

Values draft_walk_loop(Draft *draft, const Stage *stage, Arena *arena) {
    Values found = {0};
    draft->walk++;
    reach_operands(draft, &found, stage->first_slot, arena);
    return spread(draft, found, (Through){.probed = true}, arena);
}

/* ---- Starting ---- */

static void note_machines(Draft *draft) {
    const Record *record = &draft->record;
    for (int index = 0; index < record->model->machine_count; index++) {
        const MachineLayout *machine = &record->layout->machines[index];
        draft->notes[record->bindings.state[machine->action]].machines = machine_bit(index);
        draft->notes[record->bindings.state[machine->status]].machines = machine_bit(index);
    }
}

static void measure_loops(Draft *draft) {
    Arena scratch = arena_make(draft->arena.allocator);
    for (int index = 0; index < draft->stage_count; index++) {
        if (stage_probe(&draft->stages[index])) {
            draft->stage_notes[index].loop_size =
                draft_walk_loop(draft, &draft->stages[index], &scratch).count;
            draft->arena.failed |= scratch.failed;
            arena_reset(&scratch);
        }
    }
    arena_release(&scratch);
}

bool draft_start(Draft *draft, const Record *flat, int least_ranked, npcwhy_allocator allocator) {
    *draft = (Draft){.arena = arena_make(allocator)};
    Bindings bindings;
    if (!graph_start(&draft->graph, &draft->arena) ||
        !bindings_create(&bindings, &draft->graph, flat->model, flat->layout, NULL) ||
        !take_notes(draft, draft->graph.count)) {
        return false;
    }
    draft->shared_count = draft->graph.count;
    if (!record_lower_structured(&draft->record, &draft->graph, flat->model, flat->layout,
                                 &bindings, least_ranked)) {
        return false;
    }
    note_machines(draft);
    for (int index = 0; index < draft->record.stage_count && !draft->arena.failed; index++) {
        add_stage(draft, draft->record.stages[index], (StageNote){.origin = index});
    }
    draft->bucket_count = draft->graph.count;
    draft->buckets = ARENA_NEW(&draft->arena, int, draft->bucket_count);
    if (take_notes(draft, draft->graph.count)) {
        measure_loops(draft);
    }
    return !draft->arena.failed;
}
