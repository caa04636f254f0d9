/* Partial evaluation of each machine's results on its current action and its status.
 *
 * A pass rebuilds some values with their operands replaced by those operands' images, and folding
 * does the rest. To give each of n actions a pass over the whole program would take n * n steps. So
 * the range of actions is split again and again. Each part's pass covers only the residue, which
 * is what still depends on the action. A range stays whole once its share of the effort is spent:
 * its variant then asks what is current as it runs, and is just as right.
 *
 * A ranking would be copied whole into each variant, for the sake of the one entry that runs. So a
 * first pass, with no current action, puts each large ranking's entries in an array. From then on
 * the ranking reads only those that differ from the array's. */
#include "structure/draft.h"

/* Effort is a multiple of the program's size, taken to be within these bounds. Every program gets
 * the least effort on its real size besides. */
enum { LEAST_SIZE = 10000, MOST_SIZE = 40000, LEAST_EFFORT = 4 };

/* More parts would take more passes, and fewer would leave more dead values in the draft. */
enum { PARTS = 4 };

typedef struct {
    Values results;
    Values open;  /* in rising order */
    int64_t size; /* about how much a pass over it can add */
} Residue;

typedef struct {
    Draft *draft;
    Structure *structure;
    Arena *arena;
    Value *reads; /* room for those of any stage */
    bool makes_arrays;
    int machine;
    bool has_ended;
} Specialiser;

/* ---- A pass ---- */

static Value image_of(const Draft *draft, Value value) {
    return draft->notes[value].pass == draft->pass ? draft->notes[value].image : value;
}

static void set_image(Draft *draft, Value value, Value image) {
    draft->notes[value].image = image;
    draft->notes[value].pass = draft->pass;
}

static void make_array(Draft *draft, Stage ranking, int origin) {
    ranking.kind = STAGE_ARRAY;
    ranking.slot_count = 1;
    const Value slot = draft_stage(draft, ranking, origin);
    draft->stage_notes[origin].array = slot;
    for (int read = ENTRY_COMPETES; slot && read < ranking.read_count; read += ENTRY_PARTS) {
        draft->stage_notes[draft->notes[slot].stage - 1].sure += ranking.reads[read] == VALUE_TRUE;
    }
}

static void blank_idle_entries(Stage *ranking) {
    for (Value *entry = ranking->reads; entry < ranking->reads + ranking->read_count;
         entry += ENTRY_PARTS) {
        if (entry[ENTRY_COMPETES] == VALUE_FALSE) {
            entry[ENTRY_SCORE] = VALUE_ZERO;
            entry[ENTRY_TARGET] = VALUE_NONE;
        }
    }
}

/* Leaves out the entries that the array has, or with no array those that never compete. Gives
 * whether one is sure to compete. */
static bool trim_ranking(const Draft *draft, Stage *ranking, Value array_slot) {
    const Stage *array = array_slot ? draft_stage_of(draft, array_slot) : NULL;
    bool is_sure = false;
    int count = 0;
    for (int read = 0; read < ranking->read_count; read += ENTRY_PARTS) {
        const Value *entry = &ranking->reads[read];
        const ptrdiff_t position = (ptrdiff_t)draft->graph.nodes[entry[ENTRY_POSITION]].low;
        const size_t bytes = ENTRY_PARTS * sizeof *entry;
        is_sure |= entry[ENTRY_COMPETES] == VALUE_TRUE;
        if (array ? memcmp(entry, array->reads + position * ENTRY_PARTS, bytes) != 0
                  : entry[ENTRY_COMPETES] != VALUE_FALSE) {
            memmove(&ranking->reads[(ptrdiff_t)count++ * ENTRY_PARTS], entry, bytes);
        }
    }
    ranking->read_count = count * ENTRY_PARTS;
    ranking->row = array ? array_slot : VALUE_NONE;
    return is_sure ||
           (array && draft->stage_notes[draft->notes[array_slot].stage - 1].sure > count);
}

static bool prepare_ranking(const Specialiser *specialiser, Stage *ranking, int origin) {
    Draft *draft = specialiser->draft;
    blank_idle_entries(ranking);
    if (specialiser->makes_arrays && ranking->read_count > MOST_PLAIN_ENTRIES * ENTRY_PARTS) {
        make_array(draft, *ranking, origin);
    }
    return trim_ranking(draft, ranking, draft->stage_notes[origin].array);
}

static void rebuild_stage(const Specialiser *specialiser, int index) {
    Draft *draft = specialiser->draft;
    const int origin = draft->stage_notes[index].origin;
    Stage stage = draft->stages[index];
    for (int read = 0; read < stage.read_count; read++) {
        specialiser->reads[read] = image_of(draft, stage.reads[read]);
    }
    stage.reads = specialiser->reads;
    stage.row = image_of(draft, stage.row);
    if (stage_probe(&stage) == PROBE_TARGET && stage.row == VALUE_NONE) {
        for (int slot = 0; slot < stage.slot_count; slot++) {
            set_image(draft, stage.first_slot + slot,
                      slot % COPIED_COUNT == COPIED_TARGET ? VALUE_NONE : VALUE_FALSE);
        }
        return;
    }
    const bool is_sure = stage.kind == STAGE_RANK && prepare_ranking(specialiser, &stage, origin);
    const Value first = draft_stage(draft, stage, origin);
    for (int slot = 0; first && slot < stage.slot_count; slot++) {
        set_image(draft, stage.first_slot + slot,
                  is_sure && slot == RANKED_ANY ? VALUE_TRUE : first + slot);
    }
}

static void rebuild(const Specialiser *specialiser, Values values) {
    Draft *draft = specialiser->draft;
    for (int index = 0; index < values.count && !draft->arena.failed; index++) {
        const Value value = values.items[index];
        const GraphNode node = draft->graph.nodes[value];
        if (draft->notes[value].stage) {
            rebuild_stage(specialiser, draft->notes[value].stage - 1);
        } else if (operation_arity(node.operation) > 0) {
            set_image(draft, value,
                      draft_apply(draft, node.operation, image_of(draft, node.operands[0]),
                                  image_of(draft, node.operands[1]),
                                  image_of(draft, node.operands[2])));
        }
    }
}

/* ---- Residues ---- */

static Values images_of(const Draft *draft, Values values, Arena *arena) {
    Values images = {ARENA_NEW(arena, Value, values.count), 0};
    for (; images.items && images.count < values.count; images.count++) {
        images.items[images.count] = image_of(draft, values.items[images.count]);
    }
    return images;
}

/* With no machines, all that the results need is open. If the walk gives up, nothing is. */
static Residue residue_of(Draft *draft, Values results, Through through, Arena *arena) {
    const uint64_t machines = through.machines;
    const Values found = draft_walk(draft, results, through, arena);
    const bool is_whole = !through.most || found.count <= through.most;
    Residue residue = {results, {found.items, 0}, results.count};
    for (int index = 0; is_whole && index < found.count; index++) {
        const Note *note = &draft->notes[found.items[index]];
        if (machines && !(machines & note->machines)) {
            continue;
        }
        residue.open.items[residue.open.count++] = found.items[index];
        residue.size++;
        if (note->stage) {
            const int origin = draft->stage_notes[note->stage - 1].origin;
            residue.size +=
                draft->stages[note->stage - 1].read_count + draft->stage_notes[origin].loop_size;
        }
    }
    values_sort(residue.open.items, residue.open.count);
    draft->arena.failed |= arena->failed;
    return residue;
}

/* What is left where one of the state's variables is in a range. */
static Residue narrow(const Specialiser *specialiser, Residue residue, int position, Interval range,
                      Arena *arena) {
    Draft *draft = specialiser->draft;
    const Value slot = draft->record.bindings.state[position];
    draft->pass++;
    set_image(draft, slot, interval_is_point(range) ? draft_constant(draft, range.low) : slot);
    draft->narrowed = slot;
    draft->narrowed_range = range;
    rebuild(specialiser, residue.open);
    draft->narrowed = VALUE_FALSE;
    return residue_of(draft, images_of(draft, residue.results, arena),
                      (Through){.machines = machine_bit(specialiser->machine)}, arena);
}

/* ---- Splitting ---- */

typedef struct {
    const int *items; /* in rising order, and -1 for none */
    int count;
} Actions;

static const MachineLayout *machine_in_hand(const Specialiser *specialiser) {
    return &specialiser->draft->record.layout->machines[specialiser->machine];
}

static void add_variant(const Specialiser *specialiser, Values results, Actions actions) {
    Structure *structure = specialiser->structure;
    results.items[RESULT_PACKED] = draft_untangle(specialiser->draft, results.items[RESULT_PACKED]);
    Variant *variant =
        ARENA_PUSH(specialiser->arena, structure->variants, structure->variant_count);
    if (!variant) {
        return;
    }
    variant->results = ARENA_COPY(specialiser->arena, Value, results.items, results.count);
    variant->result_count = results.count;
    for (int index = 0; index < actions.count; index++) {
        const int key =
            variant_key(machine_in_hand(specialiser), actions.items[index], specialiser->has_ended);
        structure->variant_numbers[specialiser->machine][key] = structure->variant_count - 1;
    }
}

/* Gives how much of the allowance it used. */
static int64_t split(const Specialiser *specialiser, Residue residue, Actions actions,
                     int64_t allowance) {
    Draft *draft = specialiser->draft;
    const int parts = actions.count < PARTS ? actions.count : PARTS;
    int64_t used = parts * residue.size;
    if (draft->arena.failed || !residue.results.items) {
        return 0;
    }
    if (parts == 1 || residue.open.count == 0 || used > allowance) {
        add_variant(specialiser, residue.results, actions);
        return 0;
    }
    for (int index = 0; index < parts && !draft->arena.failed; index++) {
        const int first = actions.count * index / parts;
        const Actions part = {actions.items + first, actions.count * (index + 1) / parts - first};
        Arena scratch = arena_make(draft->arena.allocator);
        const Residue rest =
            narrow(specialiser, residue, machine_in_hand(specialiser)->action,
                   interval_between(part.items[0], part.items[part.count - 1]), &scratch);
        used += split(specialiser, rest, part, (allowance - used) / (parts - index));
        arena_release(&scratch);
    }
    return used;
}

static Actions actions_of(const Model *model, const MachineLayout *machine, Arena *arena) {
    const int end = model->nodes[machine->root].end;
    int *items = ARENA_NEW(arena, int, end - machine->root + 1);
    int count = 0;
    for (int node = machine->root - 1; items && node < end; node++) {
        if (node < machine->root || node_is_action(&model->nodes[node])) {
            items[count++] = node < machine->root ? NPCWHY_NONE : node;
        }
    }
    return (Actions){items, count};
}

/* Most decisions are made while the action runs, so those variants get the most. */
static void vary_machine(Specialiser *specialiser, Values results, int64_t allowance) {
    Draft *draft = specialiser->draft;
    const MachineLayout *machine = machine_in_hand(specialiser);
    const Model *model = draft->record.model;
    Arena scratch = arena_make(draft->arena.allocator);
    const Actions actions = actions_of(model, machine, &scratch);
    /* Many machines may each depend on all the others, and walking that for each would take long.
     */
    const Through through = {machine_bit(specialiser->machine), .most = allowance + 1};
    const Residue whole = residue_of(draft, results, through, &scratch);
    int *numbers = ARENA_NEW(specialiser->arena, int, variant_key_count(model, machine));
    specialiser->structure->variant_numbers[specialiser->machine] = numbers;
    const Interval statuses[] = {interval_of(NPCWHY_RUNNING),
                                 interval_between(NPCWHY_DONE, NPCWHY_FAILED)};
    for (int ended = 0; ended < 2 && numbers && !draft->arena.failed; ended++) {
        specialiser->has_ended = ended;
        const Residue rest = whole.open.count == 0 ? whole
                                                   : narrow(specialiser, whole, machine->status,
                                                            statuses[ended], &scratch);
        split(specialiser, rest, actions, ended ? allowance / 4 : allowance / 4 * 3);
    }
    arena_release(&scratch);
}

/* ---- All machines ---- */

static Values list_results(Draft *draft) {
    const Record *record = &draft->record;
    const int machine_count = record->model->machine_count;
    Values all = {
        ARENA_NEW(&draft->arena, Value, machine_count * RESULT_NEXT + record->layout->count), 0};
    for (int machine = 0; all.items && machine < machine_count; machine++) {
        const Value *results = record_results(record, machine, &draft->arena);
        for (int index = 0; results && index < result_count(&record->layout->machines[machine]);
             index++) {
            all.items[all.count++] = results[index];
        }
    }
    return all;
}

static void make_arrays(Specialiser *specialiser, Values values) {
    Draft *draft = specialiser->draft;
    const Record *record = &draft->record;
    draft->pass++;
    for (int index = 0; index < record->model->machine_count; index++) {
        const MachineLayout *machine = &record->layout->machines[index];
        set_image(draft, record->bindings.state[machine->action], VALUE_NONE);
        set_image(draft, record->bindings.state[machine->status],
                  draft_constant(draft, NPCWHY_RUNNING));
    }
    specialiser->makes_arrays = true;
    rebuild(specialiser, values);
    specialiser->makes_arrays = false;
}

static int most_reads(const Draft *draft) {
    int most = 0;
    for (int index = 0; index < draft->stage_count; index++) {
        most = draft->stages[index].read_count > most ? draft->stages[index].read_count : most;
    }
    return most;
}

/* Machines share the effort by their number of nodes. */
void variants_make(Draft *draft, Structure *structure, int effort, Arena *arena) {
    const Model *model = draft->record.model;
    Specialiser specialiser = {draft, structure, arena,
                               .reads = ARENA_NEW(&draft->arena, Value, most_reads(draft))};
    structure->variant_numbers = ARENA_NEW(arena, int *, model->machine_count);
    const Residue whole = residue_of(draft, list_results(draft), (Through){0}, &draft->arena);
    make_arrays(&specialiser, whole.open);
    /* A pass that replaces nothing gives the rankings their arrays. */
    draft->pass++;
    rebuild(&specialiser, whole.open);
    Value *results = images_of(draft, whole.results, &draft->arena).items;
    const int64_t counted = LEAST_SIZE + (whole.size < MOST_SIZE ? whole.size : MOST_SIZE);
    const int64_t allowance = effort == 0 ? 0 : effort * counted + LEAST_EFFORT * whole.size;
    for (; results && specialiser.machine < model->machine_count && !draft->arena.failed &&
           !arena->failed;
         specialiser.machine++) {
        const MachineLayout *machine = machine_in_hand(&specialiser);
        const int node_count = model->nodes[machine->root].end - machine->root;
        vary_machine(&specialiser, (Values){results, result_count(machine)},
                     allowance / model->node_count * node_count);
        results += result_count(machine);
    }
}
