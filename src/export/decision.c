/* The script of a decision, from the structured program:
 *
 *     1. Take each machine's results: those of the whole program, or of each of its variants.
 *     2. Outline what they need, and what an overlay's scores do.
 *     3. Write a procedure for each region, in an order in which each follows all that it calls.
 *     4. Write one for each variant. It assigns the selection, and then queues what changes.
 *     5. Print the procedures, with tables where they are alike, and `choose`, which calls a
 *        variant for each machine. */
#include "export/body.h"

typedef struct {
    Decider decider;
    Exporter *exporter;
    Structure structure;
    int *machines; /* of each variant */
    const char **subjects;
    bool has_pending;
} DecisionWriter;

/* ---- Roots ---- */

static void take_whole_program(DecisionWriter *writer) {
    Draft *draft = &writer->decider.outline.draft;
    const int count = writer->exporter->model->machine_count;
    Structure *structure = &writer->structure;
    *structure = (Structure){.variants = ARENA_NEW(&draft->arena, Variant, count),
                             .variant_count = count,
                             .variant_numbers = ARENA_NEW(&draft->arena, int *, count)};
    for (int index = 0; index < count; index++) {
        const MachineLayout *machine = &writer->exporter->layout->machines[index];
        structure->variants[index].results = record_results(&draft->record, index, &draft->arena);
        structure->variant_numbers[index] =
            ARENA_NEW(&draft->arena, int, variant_key_count(writer->exporter->model, machine));
        for (int key = 0; key < variant_key_count(writer->exporter->model, machine); key++) {
            structure->variant_numbers[index][key] = index;
        }
    }
}

/* Or -1 where the key is a group's, which is never the current action. */
static int variant_at(const DecisionWriter *writer, int machine, int key) {
    const int node = writer->exporter->layout->machines[machine].root + key / 2 - 1;
    return key < 2 || node_is_action(&writer->exporter->model->nodes[node])
               ? writer->structure.variant_numbers[machine][key]
               : -1;
}

/* Each is named after the first action that it is for. */
static void name_variants(DecisionWriter *writer) {
    Exporter *exporter = writer->exporter;
    writer->machines = ARENA_NEW(exporter->arena, int, writer->structure.variant_count);
    writer->subjects = ARENA_NEW(exporter->arena, const char *, writer->structure.variant_count);
    for (int index = 0; index < exporter->model->machine_count; index++) {
        const MachineLayout *machine = &exporter->layout->machines[index];
        const bool is_whole = writer->structure.variant_count == exporter->model->machine_count;
        for (int key = variant_key_count(exporter->model, machine) - 1; key >= 0; key--) {
            const int variant = variant_at(writer, index, key);
            const char *name =
                key < 2 ? "nothing" : exporter->model->nodes[machine->root + key / 2 - 1].name;
            if (variant >= 0) {
                writer->machines[variant] = index;
                writer->subjects[variant] =
                    is_whole ? TEXT(exporter, "in %s", exporter->node_words[machine->root])
                             : TEXT(exporter, "%s %s", key % 2 ? "after" : "during", name);
            }
        }
    }
}

/* The runtime sees to a machine's own variables, and without a stack to its timers too. Each result
 * that is left to it, or that changes nothing, becomes -1. */
static void drop_needless_results(DecisionWriter *writer, int number, Value *results,
                                  bool keeps_timers) {
    const Record *record = &writer->decider.outline.draft.record;
    const MachineLayout *machine = &record->layout->machines[number];
    results[RESULT_ACTION] = results[RESULT_TARGET] = results[RESULT_REASON] = -1;
    if (keeps_timers || machine->depth == 1) {
        results[RESULT_KEPT_DEPTH] = -1;
    }
    if (number > 0 || record->model->intent_names.count == 0) {
        results[RESULT_INTENT_ACCEPTED] = -1;
    }
    for (int index = 0; index < machine->variable_count; index++) {
        const int position = machine->variables[index];
        const StateKind kind = record->layout->variables[position].kind;
        const Value unchanged =
            kind == STATE_RESTING ? VALUE_FALSE : record->bindings.state[position];
        if (kind < STATE_ELAPSED || (kind == STATE_ELAPSED && !keeps_timers) ||
            results[RESULT_NEXT + index] == unchanged) {
            results[RESULT_NEXT + index] = -1;
        }
    }
}

static void need_variants(DecisionWriter *writer) {
    const bool keeps_timers = layout_keeps(writer->exporter->layout, STATE_STACK_RANK);
    for (int variant = 0; variant < writer->structure.variant_count; variant++) {
        const int machine = writer->machines[variant];
        Value *results = writer->structure.variants[variant].results;
        drop_needless_results(writer, machine, results, keeps_timers);
        for (int index = 0; index < result_count(&writer->exporter->layout->machines[machine]);
             index++) {
            if (results[index] >= 0) {
                results[index] = outline_need(&writer->decider.outline,
                                              (Item){results[index], index == RESULT_PACKED})
                                     .value;
            }
        }
    }
}

/* That of its best candidate, or NaN. One that is cooling down may still be kept. */
static Value shown_score(Draft *draft, const NodeRecord *record) {
    Value any = VALUE_FALSE, highest = draft_constant(draft, -INFINITY);
    for (const Option *option = record->options; option < record->options + record->option_count;
         option++) {
        const Value is_kept = record->cooling == VALUE_FALSE ? VALUE_FALSE : option->incumbent;
        const Value competes = draft_apply(draft, OPERATION_OR, option->candidate, is_kept, 0);
        const Value higher = draft_apply(draft, OPERATION_MAXIMUM, highest, option->score, 0);
        highest = record->option_count == 1
                      ? higher
                      : draft_apply(draft, OPERATION_SELECT, competes, higher, highest);
        any = draft_apply(draft, OPERATION_OR, any, competes, 0);
    }
    any = draft_apply(draft, OPERATION_AND, any, record->reached, 0);
    return draft_apply(draft, OPERATION_SELECT, any, highest, draft_constant(draft, NAN));
}

/* For each node, or -1 where it has no score. */
static Value *need_scores(DecisionWriter *writer) {
    Outline *outline = &writer->decider.outline;
    const Model *model = writer->exporter->model;
    Value *scores = ARENA_NEW(writer->exporter->arena, Value, model->node_count);
    for (int node = ROOT; node < model->node_count; node++) {
        scores[node] = -1;
        if (node != ROOT && node_is_scored(model, node)) {
            scores[node] = shown_score(&outline->draft, &outline->draft.record.nodes[node]);
            outline_need(outline, (Item){scores[node], false});
        }
    }
    return scores;
}

/* ---- Procedures ---- */

static int write_region(Decider *decider, Item item) {
    const Outline *outline = &decider->outline;
    const char *parameters = item.is_selection ? "machine" : row_parameters(outline, item.value);
    Body body = body_begin(decider, parameters, outline_note(outline, item));
    body_count(&body, item);
    if (item.is_selection) {
        body_select(&body, item);
        return procedures_add(&decider->procedures, &body.text, "pick", "");
    }
    const char *type = outline->notes[item.value].type;
    const int memo = decider->memo_count++;
    memo_recall(&body, memo, item.value, type);
    memo_return(&body, memo, item.value, type, body_value(&body, item.value, type));
    return procedures_add(&decider->procedures, &body.text,
                          is_type(type, "bool") ? "condition" : "amount", "");
}

static void write_regions(Decider *decider) {
    const Outline *outline = &decider->outline;
    for (const Item *item = outline->order; item < outline->order + outline->order_count; item++) {
        ItemNote *note = outline_note(outline, *item);
        const Stage *stage = item->is_selection ? NULL : outline_stage(outline, item->value);
        if (note->is_region) {
            note->procedure = stage ? stage_write(decider, stage) : write_region(decider, *item);
        }
    }
}

static Body begin_step(Decider *decider, Value value) {
    Body body = body_begin(decider, "", NULL);
    body.text.is_step = true;
    body_count(&body, (Item){value, false});
    return body;
}

static int write_next_value(DecisionWriter *writer, Value value, int position) {
    const Exporter *exporter = writer->exporter;
    const StateVariable *variable = &exporter->layout->variables[position];
    Body body = begin_step(&writer->decider, value);
    if (variable->kind == STATE_RESTING) {
        const char *starts = body_value(&body, value, "bool");
        BODY_EMIT(&body, "starts_resting[%s] = %s\n", body_int(&body, variable->target, NULL),
                  starts);
        return procedures_add(&writer->decider.procedures, &body.text, "rest",
                              exporter->model->nodes[variable->owner].name);
    }
    writer->has_pending = true;
    body_remember(&body, value, position);
    return procedures_add(&writer->decider.procedures, &body.text, "next",
                          words_of(exporter->position_names[position] + strlen("AT_"),
                                   FOREIGN_DROPPED, exporter->arena));
}

static void write_outcome(Body *body, const Value *results) {
    for (Result part = RESULT_CHANGE; part < RESULT_NEXT; part++) {
        if (results[part] >= 0) {
            body_count(body, (Item){results[part], part == RESULT_PACKED});
        }
    }
    body_select(body, (Item){results[RESULT_PACKED], true});
    const char *change =
        body_member(body, results[RESULT_CHANGE], &body->decider->outline.exporter->changes);
    BODY_EMIT(body, "change[machine] = %s\n", change);
    if (results[RESULT_INTENT_ACCEPTED] >= 0) {
        const char *is_accepted = body_value(body, results[RESULT_INTENT_ACCEPTED], "bool");
        BODY_EMIT(body, "is_accepted = %s\n", is_accepted);
    }
    if (results[RESULT_KEPT_DEPTH] >= 0) {
        BODY_EMIT(body, "if change[machine] != CONTINUE {\n");
        const char *depth = body_value(body, results[RESULT_KEPT_DEPTH], "int");
        BODY_EMIT(body, "kept_depth[machine] = %s\n}\n", depth);
    }
}

static int write_variant(DecisionWriter *writer, int variant) {
    const MachineLayout *machine = &writer->exporter->layout->machines[writer->machines[variant]];
    const Value *results = writer->structure.variants[variant].results;
    int *steps = NULL, count = 0;
    for (int index = 0; index < machine->variable_count; index++) {
        if (results[RESULT_NEXT + index] >= 0) {
            const int step =
                write_next_value(writer, results[RESULT_NEXT + index], machine->variables[index]);
            *TOOL_PUSH(writer->exporter->arena, steps, count) = step;
        }
    }
    Body body = body_begin(&writer->decider, "machine", NULL);
    body.text.is_variant = true;
    write_outcome(&body, results);
    procedure_run(&writer->decider.procedures, &body.text, steps, count);
    return procedures_add(&writer->decider.procedures, &body.text, "decide",
                          writer->subjects[variant]);
}

static int write_overlay(DecisionWriter *writer, const Value *scores) {
    Exporter *exporter = writer->exporter;
    int *steps = NULL, count = 0;
    EMIT(exporter, "list SCORED_NODES: int = [");
    for (int node = ROOT; node < exporter->model->node_count; node++) {
        if (scores[node] < 0) {
            continue;
        }
        Body body = begin_step(&writer->decider, scores[node]);
        const char *score = body_value(&body, scores[node], "num");
        BODY_EMIT(&body, "shown_scores[%s] = %s\n", body_int(&body, count, NULL), score);
        const int step = procedures_add(&writer->decider.procedures, &body.text, "show",
                                        exporter->model->nodes[node].name);
        *TOOL_PUSH(exporter->arena, steps, count) = step;
        EMIT(exporter, "%d, ", node);
    }
    EMIT(exporter, "]\nconst SCORED = %d\n", count);
    Body body = body_begin(&writer->decider, "", NULL);
    procedure_run(&writer->decider.procedures, &body.text, steps, count);
    return procedures_add(&writer->decider.procedures, &body.text, "overlay", "");
}

static int write_inspection(DecisionWriter *writer, Values inspected) {
    int *steps = NULL, count = 0;
    for (int place = 0; place < inspected.count; place++) {
        if (inspected.items[place] < 0) {
            continue;
        }
        Body body = begin_step(&writer->decider, inspected.items[place]);
        const int list = inspected_list(writer->exporter->model, place);
        if (list >= 0) {
            body_hoist(&body, inspected.items[place], PROBE_TARGET);
            BODY_EMIT(&body, "for target in 0..%s {\nif target == %d { break }\n",
                      variable_code(writer->exporter, list), INSPECTED_TARGETS);
        }
        const char *value = body_value(&body, inspected.items[place], "num");
        BODY_EMIT(&body, list >= 0 ? "inspected[%s + target] = %s\n}\n" : "inspected[%s] = %s\n",
                  body_int(&body, place, NULL), value);
        const int step = procedures_add(&writer->decider.procedures, &body.text, "note", "");
        *TOOL_PUSH(writer->exporter->arena, steps, count) = step;
    }
    Body body = body_begin(&writer->decider, "", NULL);
    procedure_run(&writer->decider.procedures, &body.text, steps, count);
    return procedures_add(&writer->decider.procedures, &body.text, "notes", "");
}

/* ---- The whole ---- */

static const char *dispatch(DecisionWriter *writer, int index, const int *procedures) {
    Exporter *exporter = writer->exporter;
    const MachineLayout *machine = &exporter->layout->machines[index];
    const int count = variant_key_count(exporter->model, machine);
    int *callees = ARENA_NEW(exporter->arena, int, count);
    for (int key = 0; key < count; key++) {
        const int variant = variant_at(writer, index, key);
        callees[key] = variant < 0 ? callees[0] : procedures[variant];
    }
    const char *offset =
        machine->root == ROOT
            ? "action[machine] + 1"
            : TEXT(exporter, "action[machine] < 0 ? 0 : action[machine] - %d", machine->root - 1);
    return TEXT(exporter, "key = 2 * (%s) + (status[machine] == RUNNING ? 0 : 1)\n%s", offset,
                procedures_dispatch(&writer->decider.procedures, callees, count));
}

static void write_choose(DecisionWriter *writer, const int *procedures) {
    Exporter *exporter = writer->exporter;
    Buffer text = tool_buffer();
    for (int machine = 0; machine < exporter->model->machine_count; machine++) {
        buffer_format(&text, "for machine in %d..%d {\n%s}\n", machine, machine + 1,
                      dispatch(writer, machine, procedures));
    }
    EMIT(exporter, "inline choose {\nlet key = 0\nlet way = 0\n%s}\n",
         buffer_finish(&text, exporter->arena));
}

static bool some_stage_reads(const Record *record, Copied part) {
    bool found = false;
    for (const Stage *stage = record->stages; stage < record->stages + record->stage_count;
         stage++) {
        found |= stage_probe(stage) == PROBE_TARGET && stage->reads[part] != VALUE_FALSE;
    }
    return found;
}

static void write_sizes(const DecisionWriter *writer) {
    Exporter *exporter = writer->exporter;
    const Decider *decider = &writer->decider;
    const Record *record = &decider->outline.draft.record;
    EMIT(exporter, "const SHARED = %d\nconst RANKINGS = %d\nconst ENTRIES = %d\nconst SUMS = %d\n",
         decider->memo_count, decider->ranking_count, decider->entry_nodes.count,
         decider->sum_count);
    EMIT(exporter, "const SPARE_OPTION = %d\nconst OPTIONS = SPARE_OPTION + 1\n",
         decider->option_count);
    EMIT(exporter, "const HAS_PENDING = %s\nconst HAS_MEETS = %s\nconst HAS_PASSES = %s\n",
         script_truth(writer->has_pending), script_truth(some_stage_reads(record, COPIED_MEETS)),
         script_truth(some_stage_reads(record, COPIED_PASSES)));
    EMIT(exporter, "list ENTRY_NODES: int = [");
    for (int index = 0; index < decider->entry_nodes.count; index++) {
        EMIT(exporter, "%d, ", decider->entry_nodes.items[index]);
    }
    EMIT(exporter, "]\n");
}

void decision_write(Exporter *exporter, bool has_variants) {
    DecisionWriter writer = {.decider.procedures.exporter = exporter, .exporter = exporter};
    Decider *decider = &writer.decider;
    Draft *draft = &decider->outline.draft;
    outline_start(&decider->outline, exporter);
    if (has_variants) {
        variants_make(draft, &writer.structure, STRUCTURE_USUAL_EFFORT, &draft->arena);
    } else {
        take_whole_program(&writer);
    }
    stages_start(decider);
    name_variants(&writer);
    need_variants(&writer);
    const Value *scores = need_scores(&writer);
    const Values inspected = exporter->inspects ? inspection_need(&decider->outline) : (Values){0};
    outline_find_regions(&decider->outline);
    write_regions(decider);
    int *procedures = ARENA_NEW(&draft->arena, int, writer.structure.variant_count);
    for (int variant = 0; variant < writer.structure.variant_count; variant++) {
        procedures[variant] = write_variant(&writer, variant);
    }
    const int overlay = write_overlay(&writer, scores);
    const int inspection = exporter->inspects ? write_inspection(&writer, inspected) : -1;
    procedures_write(&decider->procedures);
    if (exporter->inspects) {
        EMIT(exporter, "fn inspect_nodes() {\n%s}\n",
             procedures_dispatch(&decider->procedures, &inspection, 1));
    }
    EMIT(exporter, "inline show_scores {\n%s}\n",
         procedures_dispatch(&decider->procedures, &overlay, 1));
    write_choose(&writer, procedures);
    write_sizes(&writer);
    arena_release(&draft->arena);
}
