/* The procedures of stages: the loops over a list, and the rankings. Each is a frame around what
 * runtime/choices.script has. */
#include "export/body.h"

const Stage *stage_origin(const Decider *decider, const Stage *stage) {
    const Draft *draft = &decider->outline.draft;
    return &draft->stages[draft->stage_notes[stage - draft->stages].origin];
}

/* An array is made as if no action were running, and so are the copies that it reads. They come
 * before it among the draft's stages. */
static bool may_be_imagined(const Decider *decider, const Stage *stage) {
    const ptrdiff_t index = stage - decider->outline.draft.stages;
    return index >= decider->outline.draft.record.stage_count && index < decider->last_array;
}

static int first_entry_of(Decider *decider, const Stage *origin) {
    int *first = &decider->first_entries[origin - decider->outline.draft.stages];
    if (*first == 0) {
        *first = decider->entry_nodes.count + 1;
        for (int entry = 0; entry < origin->read_count / ENTRY_PARTS; entry++) {
            values_add(&decider->entry_nodes, origin->nodes[entry],
                       decider->outline.exporter->arena);
        }
    }
    return *first - 1;
}

void stages_start(Decider *decider) {
    Draft *draft = &decider->outline.draft;
    decider->places = ARENA_NEW(&draft->arena, StagePlace, 2 * draft->record.stage_count);
    decider->first_entries = ARENA_NEW(&draft->arena, int, draft->record.stage_count);
    for (int index = 0; index < draft->stage_count; index++) {
        decider->last_array =
            draft->stages[index].kind == STAGE_ARRAY ? index : decider->last_array;
    }
}

const StagePlace *stage_place(Decider *decider, const Stage *stage) {
    const Stage *origin = stage_origin(decider, stage);
    StagePlace *place = &decider->places[2 * (origin - decider->outline.draft.stages) +
                                         may_be_imagined(decider, stage)];
    if (place->is_placed) {
        return place;
    }
    *place = (StagePlace){true, .memo = decider->memo_count++};
    if (origin->kind == STAGE_RANK) {
        place->first = decider->ranking_count++;
        place->first_entry = first_entry_of(decider, origin);
    } else if (origin->kind == STAGE_SUM) {
        place->first = decider->sum_count++;
    } else if (stage_probe(origin) == PROBE_TARGET) {
        place->first = decider->option_count;
        decider->option_count += origin->slot_count / COPIED_COUNT;
    }
    return place;
}

/* ---- Memos ---- */

const char *row_parameters(const Outline *outline, Value value) {
    const unsigned probed = outline_node(outline, value)->probed;
    if (probed & PROBE_TARGET) {
        return probed & PROBE_ELEMENT ? "target, element" : "target";
    }
    return probed & PROBE_ELEMENT ? "element" : "";
}

static const char *shared_array(const char *type) {
    if (is_type(type, "num")) {
        return "shared_numbers";
    }
    return is_type(type, "int") ? "shared_wholes" : "shared_truths";
}

static const char *const row_names[] = {"target", "element"};

void memo_recall(Body *body, int memo, Value value, const char *type) {
    const char *at = body_int(body, memo, NULL);
    BODY_EMIT(body, "if known[%s] == now", at);
    for (int index = 0; index < COUNT_OF(row_names); index++) {
        if (strstr(row_parameters(&body->decider->outline, value), row_names[index])) {
            BODY_EMIT(body, " and known_%s[%s] == %s", row_names[index], at, row_names[index]);
        }
    }
    if (type) {
        BODY_EMIT(body, " { return %s[%s] }\n", shared_array(type), at);
    } else {
        BODY_EMIT(body, " { return }\nknown[%s] = now\n", at);
    }
    body->text.result = type;
}

void memo_return(Body *body, int memo, Value value, const char *type, const char *result) {
    const char *at = body_int(body, memo, NULL);
    BODY_EMIT(body, "%s[%s] = %s\nknown[%s] = now\n", shared_array(type), at, result, at);
    for (int index = 0; index < COUNT_OF(row_names); index++) {
        if (strstr(row_parameters(&body->decider->outline, value), row_names[index])) {
            BODY_EMIT(body, "known_%s[%s] = %s\n", row_names[index], at, row_names[index]);
        }
    }
    BODY_EMIT(body, "return %s[%s]\n", shared_array(type), at);
}

/* ---- Lists ---- */

static void write_rivals(Body *body, const Stage *stage, const Value *parts) {
    const char *at = body_int(body, stage_place(body->decider, stage)->first, NULL);
    BODY_EMIT(body, "begin_rivals(%s)\n", at);
    const char *looks = body_value(body, parts[ROW_START], "bool");
    BODY_EMIT(body, "if %s {\n", looks);
    for (RowPart part = ROW_COUNTS; part < ROW_PARTS; part++) {
        body_hoist(body, parts[part], PROBE_TARGET);
    }
    BODY_EMIT(body, "let is_searching = true\nwhile is_searching {\nfor target in 0..%s {\n",
              variable_code(body->decider->outline.exporter, stage->list));
    const char *passes = body_value(body, parts[ROW_PASSES], "bool");
    BODY_EMIT(body, "if %s { some_passes[%s] = true }\n", passes, at);
    const char *counts = body_value(body, parts[ROW_COUNTS], "bool");
    BODY_EMIT(body, "if %s {\n", counts);
    const char *grade = body_value(body, parts[ROW_GRADE], "int");
    const char *score = body_value(body, parts[ROW_SCORE], "num");
    const char *meets = body_value(body, parts[ROW_MEETS], "bool");
    BODY_EMIT(body, "consider(%s, %d, target, %s, %s, %s, %s)\n}\n}\n", at, stage->list, grade,
              score, meets, passes);
    BODY_EMIT(body, "is_searching = end_pass(%s, %d)\n}\n}\n", at, stage->list);
}

static void write_running(Body *body, const Stage *stage, const Value *parts) {
    const char *at = body_int(body, stage_place(body->decider, stage)->first, NULL);
    const char *may_hold =
        script_truth(stage_origin(body->decider, stage)->reads[COPIED_HELD] != VALUE_FALSE);
    const char *row = body_value(body, parts[ROW_START], "int");
    BODY_EMIT(body, "let target = %s\nif target < 0 {\nclear_option(%s)\noption_runs[%s] = false\n",
              row, at, at);
    BODY_EMIT(body, "if %s { option_is_held[%s] = false }\nreturn\n}\n", may_hold, at);
    const char *codes[ROW_PARTS];
    for (RowPart part = ROW_GRADE; part < ROW_PARTS; part++) {
        codes[part] = body_value(body, parts[part],
                                 part == ROW_GRADE   ? "int"
                                 : part == ROW_SCORE ? "num"
                                                     : "bool");
    }
    BODY_EMIT(body, "set_option(%s, target, %s, %s, %s, %s)\noption_runs[%s] = %s\n", at,
              codes[ROW_GRADE], codes[ROW_SCORE], codes[ROW_MEETS], codes[ROW_PASSES], at,
              codes[ROW_RUNS]);
    BODY_EMIT(body, "if %s { option_is_held[%s] = %s }\n", may_hold, at, codes[ROW_IS_HELD]);
}

/* As runtime/aggregate.c has them. `term` is the element's, and `rows` and `count` the list's. */
static const struct {
    const char *verb, *term, *start, *step, *end;
} folds[] = {
    [STAGE_ANY] = {"any_of", "bool", "false", "if term { result = true break }", "result"},
    [STAGE_COUNT] = {"count_of", "bool", "0", "result += term ? 1 : 0", "result"},
    [STAGE_SUM] = {"sum_of", "num", "0", "add_term(first, term)", "take_sum(first)"},
    [STAGE_LOWEST] = {"lowest_of", "num", "INF", "result = lower_or_nan(result, term)",
                      "count > 0 ? result : 0"},
    [STAGE_HIGHEST] = {"highest_of", "num", "-INF", "result = higher_or_nan(result, term)",
                       "count > 0 ? result : 0"},
    [STAGE_FIRST] = {"first_of", "bool", "-1",
                     "if term and has_earlier_id(rows, element, result) { result = element }",
                     "result"},
};

static void write_fold(Body *body, const Stage *stage, Value term) {
    const Outline *outline = &body->decider->outline;
    const StagePlace *place = stage_place(body->decider, stage);
    const char *type = outline->notes[stage->first_slot].type;
    memo_recall(body, place->memo, stage->first_slot, type);
    body_hoist(body, term, PROBE_ELEMENT);
    BODY_EMIT(body, "let rows = %d\nlet count = %s\nlet first = %s * (LIMBS + 1)\n", stage->list,
              variable_code(outline->exporter, stage->list), body_int(body, place->first, NULL));
    BODY_EMIT(body, "let result = %s\nfor element in 0..count {\n", folds[stage->kind].start);
    const char *code = body_value(body, term, folds[stage->kind].term);
    BODY_EMIT(body, "let term = %s\n%s\n}\n", code, folds[stage->kind].step);
    memo_return(body, place->memo, stage->first_slot, type, folds[stage->kind].end);
}

/* ---- Rankings ---- */

static bool ranks_targets(const Stage *origin) {
    bool found = false;
    for (int read = ENTRY_TARGET; read < origin->read_count; read += ENTRY_PARTS) {
        found |= origin->reads[read] != VALUE_NONE;
    }
    return found;
}

static int position_of(const Decider *decider, const Stage *stage, int entry) {
    return (int)outline_node(&decider->outline, stage->reads[entry * ENTRY_PARTS + ENTRY_POSITION])
        ->low;
}

static void write_entry(Body *body, const Stage *stage, int entry, bool has_targets) {
    const Value *parts =
        &body->decider->outline.notes[stage->first_slot].parts.items[1 + 2 * entry];
    const char *at = body_int(body,
                              first_entry_of(body->decider, stage_origin(body->decider, stage)) +
                                  position_of(body->decider, stage, entry),
                              NULL);
    body_count(body, (Item){parts[0], false});
    body_count(body, (Item){parts[1], false});
    const char *score = body_value(body, parts[0], "num");
    BODY_EMIT(body, "scores[%s] = %s\n", at, score);
    if (has_targets) {
        const char *row = body_value(body, parts[1], "int");
        BODY_EMIT(body, "entry_rows[%s] = %s\n", at, row);
    }
}

Value stage_displaced(const Decider *decider, const Stage *stage) {
    const Outline *outline = &decider->outline;
    if (stage->kind != STAGE_RANK || stage->row == VALUE_NONE || stage->read_count != ENTRY_PARTS ||
        outline->exporter->model->machine_count > 1) {
        return -1;
    }
    const Value score =
        outline->notes[stage->row].parts.items[1 + 2 * position_of(decider, stage, 0)];
    return outline_note(outline, (Item){score, false})->weight > 1 ? score : -1;
}

/* A few entries, or the few of many that take no work, are not worth a call each. */
static bool *find_inline_entries(const Decider *decider, const Stage *stage) {
    enum { FEW = 2 };
    const Outline *outline = &decider->outline;
    const int count = stage->read_count / ENTRY_PARTS;
    bool *is_inline = ARENA_NEW(outline->exporter->arena, bool, count);
    int inline_count = 0;
    for (int entry = 0; entry < count; entry++) {
        const Value score = outline->notes[stage->first_slot].parts.items[1 + 2 * entry];
        is_inline[entry] = count <= FEW || outline_note(outline, (Item){score, false})->weight == 0;
        inline_count += is_inline[entry];
    }
    return inline_count <= FEW ? is_inline : ARENA_NEW(outline->exporter->arena, bool, count);
}

static Values write_steps(Decider *decider, const Stage *stage, const bool *is_inline,
                          bool has_targets) {
    const Exporter *exporter = decider->outline.exporter;
    Values steps = {0};
    for (int entry = 0; entry < stage->read_count / ENTRY_PARTS; entry++) {
        if (is_inline[entry]) {
            continue;
        }
        const int node = stage_origin(decider, stage)->nodes[position_of(decider, stage, entry)];
        Body step = body_begin(decider, "", NULL);
        step.text.is_step = true;
        write_entry(&step, stage, entry, has_targets);
        values_add(&steps,
                   procedures_add(&decider->procedures, &step.text, "score",
                                  exporter->model->nodes[node].name),
                   exporter->arena);
    }
    return steps;
}

static void begin_ranking(Body *body, const Stage *stage, const StagePlace *place) {
    Decider *decider = body->decider;
    memo_recall(body, place->memo, stage->first_slot, NULL);
    if (stage->row != VALUE_NONE) {
        const ItemNote *array = outline_note(&decider->outline, (Item){stage->row, false});
        BODY_EMIT(body, "%s\n",
                  procedure_call(&decider->procedures, &body->text, array->procedure));
    }
    if (stage_displaced(decider, stage) >= 0) {
        const char *ranking = body_int(body, place->first, NULL);
        BODY_EMIT(body, "displaced[%s] = scores[%s]\n", ranking,
                  body_int(body, place->first_entry + position_of(decider, stage, 0), NULL));
    }
}

/* Or an array. A variant's ranking fills the array, and then changes the few entries that differ.
 */
static int write_ranking(Decider *decider, const Stage *stage) {
    const Model *model = decider->outline.exporter->model;
    const Stage *origin = stage_origin(decider, stage);
    const StagePlace *place = stage->kind == STAGE_RANK ? stage_place(decider, stage) : NULL;
    const bool has_targets = ranks_targets(origin),
               *is_inline = find_inline_entries(decider, stage);
    const Values steps = write_steps(decider, stage, is_inline, has_targets);
    Body body = body_begin(decider, "", NULL);
    if (place) {
        begin_ranking(&body, stage, place);
    }
    for (int entry = 0; entry < stage->read_count / ENTRY_PARTS; entry++) {
        if (is_inline[entry]) {
            write_entry(&body, stage, entry, has_targets);
        }
    }
    procedure_run(&decider->procedures, &body.text, steps.items, steps.count);
    if (place) {
        const char *ranking = body_int(&body, place->first, NULL);
        const char *first = body_int(&body, place->first_entry, NULL);
        BODY_EMIT(&body, "rank(%s, %s, %s)\n", ranking, first,
                  body_int(&body, place->first_entry + origin->read_count / ENTRY_PARTS, NULL));
    }
    const int group = model->nodes[origin->nodes[0]].parent;
    return procedures_add(&decider->procedures, &body.text, place ? "rank_in" : "scores_in",
                          group == ROOT ? "root" : model->nodes[group].name);
}

int stage_write(Decider *decider, const Stage *stage) {
    if (stage->kind >= STAGE_RANK) {
        return write_ranking(decider, stage);
    }
    const Model *model = decider->outline.exporter->model;
    const Values parts = decider->outline.notes[stage->first_slot].parts;
    Body body = body_begin(decider, row_parameters(&decider->outline, stage->first_slot), NULL);
    for (int index = 0; index < parts.count; index++) {
        body_count(&body, (Item){parts.items[index], false});
    }
    if (stage_probe(stage) == PROBE_ELEMENT) {
        write_fold(&body, stage, parts.items[1]);
        return procedures_add(&decider->procedures, &body.text, folds[stage->kind].verb,
                              model->inputs[stage->list].name);
    }
    const bool is_rivals = stage->kind == STAGE_RIVAL_TARGETS;
    memo_recall(&body, stage_place(decider, stage)->memo, stage->first_slot, NULL);
    (is_rivals ? write_rivals : write_running)(&body, stage, parts.items);
    return procedures_add(&decider->procedures, &body.text, is_rivals ? "targets_for" : "target_of",
                          model->nodes[stage->node].name);
}
