#include "export/outline.h"

#include "base/random.h"

#include <assert.h>

enum {
    /* A value that several read is worked out again by each, unless it weighs this much. */
    REGION_WEIGHT = 24,
    /* Or has this many paths to calls, since those are written again on every branch. */
    REGION_CALLS = 12,
    SELECTION_CALLS = 6,
    /* This bounds the locals and the nesting of a function, of which Lua allows 200. */
    MOST_WEIGHT = 100,
    /* Fewer rivals are compared in plain code, so every ranking has an array. */
    LEAST_RANKED = MOST_PLAIN_ENTRIES + 1,
};

const Stage *outline_stage(const Outline *outline, Value value) {
    const Stage *stage = draft_stage_of(&outline->draft, value);
    return stage && stage->kind != STAGE_FIELDS ? stage : NULL;
}

ItemNote *outline_note(const Outline *outline, Item item) {
    const Stage *stage = outline_stage(outline, item.value);
    return &outline->notes[stage ? stage->first_slot : item.value].as[item.is_selection];
}

/* ---- What each value is ---- */

static uint32_t mix(uint64_t hash, uint64_t more) {
    return (uint32_t)(random_next(&(Random){hash * 0x100000001B3 ^ random_next(&(Random){more})}) >>
                      32);
}

static bool is_int(const Outline *outline, Value value) {
    return !is_type(outline->notes[value].type, "num");
}

static const char *type_of_stage_slot(const Outline *outline, const Stage *stage, Value slot) {
    const int part = slot - stage->first_slot;
    if (stage->kind == STAGE_FIELDS) {
        return variable_script_type(&outline->exporter->model->inputs[stage->list].fields[part]);
    }
    if (stage->kind == STAGE_RANK) {
        return part >= RANKED_POSITION ? "int" : part == RANKED_HIGHEST ? "num" : "bool";
    }
    if (stage_probe(stage) == PROBE_TARGET) {
        return part % COPIED_COUNT == COPIED_TARGET  ? "int"
               : part % COPIED_COUNT == COPIED_SCORE ? "num"
                                                     : "bool";
    }
    if (stage->kind == STAGE_ANY) {
        return "bool";
    }
    return stage->kind == STAGE_COUNT || stage->kind == STAGE_FIRST ? "int" : "num";
}

static void note_stage_slot(const Outline *outline, const Stage *stage, Value slot,
                            ValueNote *note) {
    note->type = type_of_stage_slot(outline, stage, slot);
    note->is_whole |= !is_type(note->type, "num");
    note->form = mix(stage->kind, (uint64_t)(slot - stage->first_slot));
    note->hash = mix(note->form, (uint64_t)stage->node << 32 ^ (uint64_t)stage->list);
    if (slot > stage->first_slot) {
        note->hash = mix(note->hash, outline->notes[stage->first_slot].hash);
    }
    for (int read = 0; slot == stage->first_slot && read <= stage->read_count; read++) {
        note->hash =
            mix(note->hash,
                outline->notes[read < stage->read_count ? stage->reads[read] : stage->row].hash);
    }
}

static void note_operation(const Outline *outline, const GraphNode *node, ValueNote *note) {
    uint32_t forms = 0, hashes = 0;
    for (int index = 0; index < operation_arity(node->operation); index++) {
        const ValueNote *operand = &outline->notes[node->operands[index]];
        const uint64_t place = operation_commutes(node->operation) ? 0 : (uint64_t)index;
        forms += mix(place, operand->form);
        hashes += mix(place, operand->hash);
        note->height = operand->height >= note->height ? operand->height + 1 : note->height;
    }
    note->form = mix(node->operation, forms);
    note->hash = mix(node->operation, hashes);
    const Value *sides = &node->operands[1];
    if (node->operation == OPERATION_SELECT) {
        note->is_whole = outline->notes[sides[0]].is_whole && outline->notes[sides[1]].is_whole;
        note->type = is_int(outline, sides[0]) && is_int(outline, sides[1]) ? "int" : "num";
    }
    note->is_whole |= node->truth;
    note->type = node->truth ? "bool" : note->type;
}

static void note_slot(const Outline *outline, Value slot, ValueNote *note) {
    const Meaning *meaning = &outline->meanings[slot];
    note->type = meaning->type ? meaning->type : "num";
    note->form = 1 + meaning->kind;
    if (meaning->kind == MEANS_STATE) {
        note->form = mix(note->form, outline->exporter->layout->variables[meaning->index].kind);
    }
    note->hash = meaning->kind == MEANS_VARIABLE
                     ? (uint32_t)meaning->index
                     : mix(mix(note->form, outline_node(outline, slot)->probed),
                           (uint64_t)meaning->index << 32 | (uint64_t)meaning->part);
}

/* For the values that the graph has gained. */
static void take_notes(Outline *outline) {
    while (outline->note_count < outline->draft.graph.count) {
        const Value value = outline->note_count;
        const GraphNode *node = outline_node(outline, value);
        const Stage *stage = draft_stage_of(&outline->draft, value);
        ValueNote note = {.type = "num", .is_whole = node->whole};
        if (node->operation == OPERATION_CONSTANT) {
            note.is_whole = node->low == rint(node->low) && fabs(node->low) <= 1e9;
            note.type = note.is_whole ? "int" : "num";
            note.hash = mix(0, number_bits(node->low));
        } else if (stage) {
            note_stage_slot(outline, stage, value, &note);
        } else if (node->operation != OPERATION_SLOT) {
            note_operation(outline, node, &note);
        } else {
            note_slot(outline, value, &note);
        }
        *TOOL_PUSH(&outline->draft.arena, outline->notes, outline->note_count) = note;
    }
}

/* ---- What each slot stands for ---- */

static void mean_state(Outline *outline) {
    const Record *record = &outline->draft.record;
    for (int index = 0; index < record->layout->count; index++) {
        const StateKind kind = record->layout->variables[index].kind;
        outline->meanings[record->bindings.state[index]] =
            (Meaning){MEANS_STATE, index,
                      .type = kind < STATE_ELAPSED || kind == STATE_RESTING ? "int" : "num"};
    }
    for (int index = 0; index < record->model->machine_count; index++) {
        const MachineRecord *machine = &record->machines[index];
        const Value slots[] = {machine->action, machine->target, machine->reason};
        for (Result part = RESULT_ACTION; part <= RESULT_REASON; part++) {
            outline->meanings[slots[part]] = (Meaning){MEANS_RESULT, index, (int)part, "int"};
        }
    }
}

static void mean_rows(Outline *outline) {
    const Record *record = &outline->draft.record;
    for (const Stage *stage = record->stages; stage < record->stages + record->stage_count;
         stage++) {
        if (stage->probe_row == 0) {
            continue;
        }
        const Input *list = &record->model->inputs[stage->list];
        outline->meanings[stage->probe_row] = (Meaning){MEANS_ROW, stage->list, .type = "int"};
        for (int field = 0; field < list->field_names.count; field++) {
            outline->meanings[stage->probe_row + 1 + field] = (Meaning){
                MEANS_FIELD, stage->list, field, variable_script_type(&list->fields[field])};
        }
    }
}

void outline_start(Outline *outline, Exporter *exporter) {
    *outline = (Outline){.exporter = exporter};
    draft_start(&outline->draft, &exporter->compiled->record, LEAST_RANKED, tool_allocator);
    const Bindings *bindings = &outline->draft.record.bindings;
    Meaning *meanings = ARENA_NEW(&outline->draft.arena, Meaning, outline->draft.graph.count);
    for (int index = 0; index < exporter->event; index++) {
        const int param = index - exporter->first_param;
        meanings[param < 0 ? bindings->inputs[index] : bindings->params[param]] = (Meaning){
            MEANS_VARIABLE, index, .type = variable_script_type(exporter->variables[index].type)};
    }
    for (int index = 0; index < exporter->model->intent_field_names.count; index++) {
        meanings[bindings->intent_fields[index]] =
            (Meaning){MEANS_INTENT_FIELD, index, .type = "num"};
    }
    meanings[bindings->event] = (Meaning){MEANS_EVENT, .type = "int"};
    meanings[bindings->proposal] = (Meaning){MEANS_PROPOSAL, .type = "int"};
    outline->meanings = meanings;
    mean_state(outline);
    mean_rows(outline);
}

/* ---- Selections ---- */

static Value select_between(Outline *outline, Value condition, Value when_true, Value when_false) {
    return draft_apply(&outline->draft, OPERATION_SELECT, condition, when_true, when_false);
}

static Value constant(Outline *outline, double number) {
    return draft_constant(&outline->draft, number);
}

static Value select_by_cases(Outline *outline, const Stage *stage, int first, int count) {
    if (count == 1) {
        return stage->reads[first];
    }
    const Value earlier = select_by_cases(outline, stage, first, count / 2);
    const Value later = select_by_cases(outline, stage, first + count / 2, count - count / 2);
    const int middle = first + count / 2;
    const Value is_earlier =
        draft_apply(&outline->draft, OPERATION_LESS, stage->row, constant(outline, middle), 0);
    return select_between(outline, is_earlier, earlier, later);
}

static Value without_cases(Outline *outline, Value packed) {
    const Stage *stage = draft_stage_of(&outline->draft, packed);
    return stage && stage->kind == STAGE_CASES
               ? without_cases(outline, select_by_cases(outline, stage, 0, stage->read_count))
               : packed;
}

/* Of a sum or a product with a constant. */
static Value other_operand(const Outline *outline, Value value) {
    const Value *operands = outline_node(outline, value)->operands;
    return operands[graph_is_constant(&outline->draft.graph, operands[0])];
}

/* Undoes selection_of_action in select/selection.c. Each part comes from just one term of its sum.
 */
static Value part_of(Outline *outline, Value packed, Result part) {
    const GraphNode node = *outline_node(outline, packed);
    const Value absent = part == RESULT_TARGET ? VALUE_NONE : VALUE_ZERO;
    double parts[3];
    switch (node.operation) {
    case OPERATION_CONSTANT:
        selection_unpack(node.low, &parts[RESULT_ACTION], &parts[RESULT_TARGET],
                         &parts[RESULT_REASON]);
        return constant(outline, parts[part]);
    case OPERATION_SELECT: {
        const Value when_true = part_of(outline, node.operands[1], part);
        return select_between(outline, node.operands[0], when_true,
                              part_of(outline, node.operands[2], part));
    }
    case OPERATION_ADD: {
        const Value first = part_of(outline, node.operands[0], part);
        return first == absent ? part_of(outline, node.operands[1], part) : first;
    }
    case OPERATION_MULTIPLY: {
        const Value factor = other_operand(outline, packed);
        if (outline_node(outline, node.operands[node.operands[0] == factor])->low ==
            1.0 / PACKED_REASONS) {
            return part == RESULT_REASON ? factor : absent;
        }
        return part == RESULT_TARGET ? other_operand(outline, factor) : absent;
    }
    default:
        assert(node.operation == OPERATION_SLOT);
        return part == RESULT_ACTION ? packed : absent;
    }
}

static void prepare_selection(Outline *outline, Value packed) {
    const GraphNode node = *outline_node(outline, packed);
    for (int index = 0; index < 3; index++) {
        const Value part = node.operation == OPERATION_SELECT
                               ? without_cases(outline, node.operands[index])
                               : part_of(outline, packed, (Result)index);
        outline->notes[packed].choice[index] = part;
    }
}

/* ---- Stages ---- */

/* As RowClass in runtime/shortlist.c. A rival is known to have at least the lowest grade. */
static void grade_row(Outline *outline, const Stage *stage, Value *parts) {
    static const Copied steps[] = {COPIED_MEETS, COPIED_PASSES, COPIED_ALLOWED, COPIED_SOUND};
    const bool is_rival = stage->kind == STAGE_RIVAL_TARGETS;
    Value any = VALUE_FALSE;
    for (int step = is_rival ? 0 : 2; step < COUNT_OF(steps); step++) {
        const Value reaches = stage->reads[steps[step]];
        const Value grade = constant(outline, step + 1);
        const bool is_sure = is_rival && (any == VALUE_FALSE || any == reaches);
        parts[ROW_GRADE] =
            is_sure ? grade : select_between(outline, reaches, grade, parts[ROW_GRADE]);
        any = steps[step] == COPIED_SOUND
                  ? any
                  : draft_apply(&outline->draft, OPERATION_OR, any, reaches, 0);
    }
    parts[ROW_COUNTS] =
        is_rival ? select_between(outline, stage->reads[COPIED_RUNNING], VALUE_FALSE, any)
                 : VALUE_FALSE;
}

static void prepare_targets(Outline *outline, const Stage *stage, Value *parts) {
    grade_row(outline, stage, parts);
    parts[ROW_SCORE] = stage->reads[COPIED_SCORE];
    parts[ROW_MEETS] = stage->reads[COPIED_MEETS];
    parts[ROW_PASSES] = stage->reads[COPIED_PASSES];
    if (stage->kind == STAGE_RIVAL_TARGETS) {
        parts[ROW_START] =
            draft_apply(&outline->draft, OPERATION_LESS_EQUAL, VALUE_ZERO, stage->row, 0);
    } else {
        parts[ROW_RUNS] = stage->reads[COPIED_RUNNING];
        parts[ROW_IS_HELD] = stage->reads[COPIED_HELD];
    }
}

static void prepare_stage(Outline *outline, const Stage *stage) {
    const int entries = stage->read_count / ENTRY_PARTS;
    int count = stage_probe(stage) == PROBE_TARGET ? ROW_PARTS : 2;
    count = stage->kind >= STAGE_RANK ? 1 + 2 * entries : count;
    Value *parts = ARENA_NEW(&outline->draft.arena, Value, count);
    parts[0] = stage->row;
    if (stage->kind >= STAGE_RANK) {
        for (ptrdiff_t index = 0; index < entries; index++) {
            const Value *entry = &stage->reads[index * ENTRY_PARTS];
            parts[1 + 2 * index] = select_between(outline, entry[ENTRY_COMPETES],
                                                  entry[ENTRY_SCORE], constant(outline, -INFINITY));
            parts[2 + 2 * index] = entry[ENTRY_TARGET];
        }
    } else if (stage_probe(stage) == PROBE_TARGET) {
        prepare_targets(outline, stage, parts);
    } else {
        parts[1] = stage->reads[0];
    }
    outline->notes[stage->first_slot].parts = (Values){parts, count};
}

/* ---- Operands ---- */

int outline_operand_count(const Outline *outline, Item item) {
    const Stage *stage = draft_stage_of(&outline->draft, item.value);
    if (item.is_selection) {
        return 3;
    }
    if (stage) {
        return stage->kind == STAGE_FIELDS ? 1 : outline->notes[stage->first_slot].parts.count;
    }
    return operation_arity(outline_node(outline, item.value)->operation);
}

/* A constant comes last. Logic asks the simpler side first, and a chain of sums leans left. */
static bool comes_second(const Outline *outline, Operation operation, Value first, Value second) {
    const ValueNote *left = &outline->notes[first], *right = &outline->notes[second];
    if (left->height != right->height) {
        return (left->height < right->height) != (operation >= OPERATION_AND);
    }
    return left->form != right->form ? left->form < right->form : left->hash > right->hash;
}

Item outline_operand(const Outline *outline, Item item, int index) {
    const GraphNode *node = outline_node(outline, item.value);
    const Stage *stage = draft_stage_of(&outline->draft, item.value);
    if (item.is_selection) {
        return (Item){outline->notes[item.value].choice[index],
                      node->operation == OPERATION_SELECT && index > 0};
    }
    if (stage) {
        return (Item){stage->kind == STAGE_FIELDS
                          ? stage->row
                          : outline->notes[stage->first_slot].parts.items[index],
                      false};
    }
    const bool swaps = operation_commutes(node->operation) &&
                       comes_second(outline, node->operation, node->operands[0], node->operands[1]);
    return (Item){node->operands[swaps ? 1 - index : index], false};
}

/* ---- The walk ---- */

/* Gives whether it is new. */
static bool visit(Outline *outline, Item item) {
    ItemNote *note = outline_note(outline, item);
    const Stage *stage = outline_stage(outline, item.value);
    if (note->readers++ > 0) {
        return false;
    }
    if (item.is_selection) {
        prepare_selection(outline, item.value);
    } else if (stage) {
        prepare_stage(outline, stage);
    }
    take_notes(outline);
    return true;
}

/* With a stack of its own, since a chain of values may be as long as the model. */
Item outline_need(Outline *outline, Item item) {
    typedef struct {
        Item item;
        int next;
    } Visit;
    Arena scratch = tool_arena();
    item.value = item.is_selection ? without_cases(outline, item.value) : item.value;
    take_notes(outline);
    Visit *stack = ARENA_NEW(&scratch, Visit, 1);
    *stack = (Visit){.item = item};
    for (int depth = visit(outline, item), room = 1; depth > 0;) {
        Visit *top = &stack[depth - 1];
        if (top->next == outline_operand_count(outline, top->item)) {
            *TOOL_PUSH(&outline->draft.arena, outline->order, outline->order_count) =
                stack[--depth].item;
            continue;
        }
        const Item operand = outline_operand(outline, top->item, top->next++);
        if (!visit(outline, operand)) {
            continue;
        }
        if (depth == room) {
            room *= 2;
            stack = memcpy(ARENA_NEW(&scratch, Visit, room), stack, (size_t)depth * sizeof *stack);
        }
        stack[depth++] = (Visit){.item = operand};
    }
    arena_release(&scratch);
    return item;
}

/* ---- Regions ---- */

/* The operations that have not been met yet in this walk, where a call is one. */
static int weigh(Outline *outline, Item item, bool is_top) {
    ItemNote *note = outline_note(outline, item);
    const int count = outline_operand_count(outline, item);
    int weight = count > 0 && note->walk != outline->walk;
    note->walk = outline->walk;
    for (int index = 0; weight > 0 && (is_top || !note->is_region) && index < count; index++) {
        weight += weigh(outline, outline_operand(outline, item, index), false);
    }
    return weight;
}

/* The heaviest operands become regions until the rest fit. */
static void cut_to_size(Outline *outline, Item item, ItemNote *note) {
    for (;;) {
        ItemNote *heaviest = NULL;
        outline->walk++;
        note->weight = weigh(outline, item, true);
        for (int index = 0;
             note->weight > MOST_WEIGHT && index < outline_operand_count(outline, item); index++) {
            ItemNote *operand = outline_note(outline, outline_operand(outline, item, index));
            if (!operand->is_region && (!heaviest || operand->weight > heaviest->weight)) {
                heaviest = operand;
            }
        }
        if (!heaviest) {
            return;
        }
        heaviest->is_region = true;
    }
}

static void count_calls(const Outline *outline, Item item, ItemNote *note) {
    note->calls = 0;
    for (int index = 0; index < outline_operand_count(outline, item); index++) {
        const Item operand = outline_operand(outline, item, index);
        const ItemNote *inner = outline_note(outline, operand);
        note->calls += inner->is_region ? 1 : inner->calls;
    }
}

void outline_find_regions(Outline *outline) {
    const Item *end = outline->order + outline->order_count;
    for (const Item *item = outline->order; item < end; item++) {
        ItemNote *note = outline_note(outline, *item);
        note->is_region = !item->is_selection && outline_stage(outline, item->value);
        if (!note->is_region) {
            cut_to_size(outline, *item, note);
            count_calls(outline, *item, note);
            note->is_region =
                note->readers > 1 &&
                (note->weight >= REGION_WEIGHT ||
                 note->calls >= (item->is_selection ? SELECTION_CALLS : REGION_CALLS));
        }
    }
    /* An operand may have become a region since its other readers were counted. */
    for (const Item *item = outline->order; item < end; item++) {
        count_calls(outline, *item, outline_note(outline, *item));
    }
}
