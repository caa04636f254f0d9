#include "scenario/codec.h"

#include "scenario/json_tree.h"

#include <assert.h>

const char *const case_column_words[COLUMN_TIMER + 1] = {
    "name",      "model",  "current",   "target",  "status",  "elapsed", "stack",
    "event",     "intent", "profile",   "expect",  "reason",  "golden",  "note",
    "generated", "memory", "cooldowns", "retries", "repeats", "timers"};

static CaseColumn read_variable(const Model *model, Span heading, Arena *arena) {
    const int param = names_find(&model->param_names, heading);
    if (param >= 0) {
        return (CaseColumn){.kind = COLUMN_PARAM, .key = model->params[param].name, .index = param};
    }
    const int input = names_find(&model->input_names, heading);
    if (input >= 0) {
        const Input *type = &model->inputs[input];
        return (CaseColumn){.kind = COLUMN_INPUT, .key = type->name, .index = input, .type = type};
    }
    FieldPath path;
    if (!field_path_find(model, heading, &path) || path.field < 0) {
        return (CaseColumn){.kind = COLUMN_UNKNOWN};
    }
    const Input *field = &model->inputs[path.list].fields[path.field];
    return (CaseColumn){COLUMN_FIELD, field->name, path.list, field,
                        .id = arena_copy_text(arena, path.id.start, path.id.length)};
}

static bool names_a_node(int kind) {
    return kind == COLUMN_COOLDOWN || kind == COLUMN_RETRIES || kind == COLUMN_REPEATS;
}

static CaseColumn read_cell_heading(const Model *model, CaseColumnKind kind, Span name) {
    const int cell = names_find(&model->cell_names, name);
    if (cell < 0) {
        return (CaseColumn){.kind = COLUMN_UNKNOWN};
    }
    return (CaseColumn){.kind = kind, .key = model->cells[cell].name, .index = cell};
}

/* For `retries.open`, `cooldowns.flee` or `cooldowns.go:suite`. */
static CaseColumn read_node_heading(const Model *model, CaseColumnKind kind, Span name,
                                    Arena *arena) {
    const bool is_cooldown = kind == COLUMN_COOLDOWN;
    Span id = {0};
    const int node =
        model_find_node(model, is_cooldown ? model_split_option(model, name, &id) : name);
    if (node < 0) {
        return (CaseColumn){.kind = COLUMN_UNKNOWN};
    }
    return (CaseColumn){kind, model->nodes[node].name, node,
                        .id = id.start ? arena_copy_text(arena, id.start, id.length) : NULL,
                        .is_list =
                            is_cooldown && !id.start && model->nodes[node].cooldown_per_target};
}

/* The kind that comes before the first dot, after any `case.`, with the rest in `rest`. */
static int split_heading(Span heading, Span *rest) {
    *rest = heading;
    for (const char *dot = NULL; (dot = memchr(rest->start, '.', rest->length));) {
        const Span first = {rest->start, (size_t)(dot - rest->start)};
        const int kind = name_index(case_column_words, COUNT_OF(case_column_words), first);
        if (kind < COLUMN_MEMORY && !name_equals(first, span_of("case"))) {
            break;
        }
        *rest = (Span){dot + 1, rest->length - first.length - 1};
        if (kind >= COLUMN_MEMORY) {
            return kind;
        }
    }
    return -1;
}

CaseColumn case_column_read(const Model *model, Span heading, Arena *arena) {
    const CaseColumn unknown = {.kind = COLUMN_UNKNOWN};
    heading = span_trim(heading);
    const CaseColumn variable = model ? read_variable(model, heading, arena) : unknown;
    if (variable.kind != COLUMN_UNKNOWN) {
        return variable;
    }
    Span rest;
    int kind = split_heading(heading, &rest);
    if (kind >= 0 && !model) {
        return unknown;
    }
    if (kind >= 0) {
        return names_a_node(kind) ? read_node_heading(model, (CaseColumnKind)kind, rest, arena)
                                  : read_cell_heading(model, (CaseColumnKind)kind, rest);
    }
    kind = name_index(case_column_words, COLUMN_MEMORY, rest);
    return kind < 0 ? unknown
                    : (CaseColumn){.kind = (CaseColumnKind)kind, .key = case_column_words[kind]};
}

static CaseColumnKind kind_of(const Model *model, Span heading) {
    Arena arena = tool_arena();
    const CaseColumnKind kind = case_column_read(model, heading, &arena).kind;
    arena_release(&arena);
    return kind;
}

bool case_column_is_known(const void *model, Span heading) {
    return kind_of(model, heading) != COLUMN_UNKNOWN;
}

bool case_header_is_plausible(const Model *model, const Span *headings, int count) {
    bool all_known = true;
    for (int index = 0; index < count; index++) {
        const CaseColumnKind kind = kind_of(model, headings[index]);
        if (kind == COLUMN_EXPECT || kind == COLUMN_GENERATED) {
            return true;
        }
        all_known &= kind != COLUMN_UNKNOWN || span_trim(headings[index]).length == 0;
    }
    return all_known;
}

const char *case_column_heading(const Model *model, const char *wanted, Arena *arena) {
    while (read_variable(model, span_of(wanted), arena).kind != COLUMN_UNKNOWN) {
        wanted = arena_format(arena, "case.%s", wanted);
    }
    return wanted;
}

const char *case_field_heading(const Model *model, const Input *list, const char *id, int field,
                               Arena *arena) {
    const char *heading = arena_format(arena, "%s.%s.%s", list->name, id, list->fields[field].name);
    const CaseColumn column = case_column_read(model, span_of(heading), arena);
    const bool reads_back =
        column.type == &list->fields[field] && column.id && strcmp(column.id, id) == 0;
    return reads_back ? heading : NULL;
}

const char *case_resting_heading(const Model *model, const char *node, const char *id,
                                 Arena *arena) {
    const char *heading = case_column_heading(
        model, arena_format(arena, "%s.%s:%s", case_column_words[COLUMN_COOLDOWN], node, id),
        arena);
    const CaseColumn column = case_column_read(model, span_of(heading), arena);
    const bool reads_back =
        column.id && strcmp(column.key, node) == 0 && strcmp(column.id, id) == 0;
    return reads_back ? heading : NULL;
}

bool case_column_holds_numbers(const CaseColumn *column) {
    if (column->type) {
        return column->type->type == TYPE_NUMBER;
    }
    return column->kind == COLUMN_ELAPSED ||
           (column->kind >= COLUMN_MEMORY && column->kind != COLUMN_UNKNOWN && !column->is_list);
}

void case_column_report_unknown(const Model *model, Span heading, Place place,
                                Diagnostics *diagnostics) {
    Span rest;
    const int kind = split_heading(heading, &rest);
    if (names_a_node(kind)) {
        Span id;
        model_require_node(model,
                           kind == COLUMN_COOLDOWN ? model_split_option(model, rest, &id) : rest,
                           place, diagnostics);
        return;
    }
    if (kind >= 0) {
        names_require(&model->cell_names, rest, "cell", place, diagnostics);
        return;
    }
    FieldPath path;
    if (field_path_find(model, heading, &path)) {
        names_require(&model->inputs[path.list].field_names, path.field_name, "field", place,
                      diagnostics);
        return;
    }
    const char **known = NULL;
    int count = 0;
    const Names fixed = {.names = (const char **)case_column_words, .count = COLUMN_MEMORY};
    const Names *const groups[] = {&model->input_names, &model->param_names, &fixed};
    for (int group = 0; group < COUNT_OF(groups); group++) {
        for (int index = 0; index < groups[group]->count; index++) {
            *TOOL_PUSH(diagnostics->arena, known, count) = groups[group]->names[index];
        }
    }
    Diagnostics unknown = {.arena = diagnostics->arena};
    report_unknown(&unknown, (Place){0}, "column", heading, known, count);
    const char *message = unknown.entries->error.message;
    report(diagnostics, place,
           "%s%s To keep a column of remarks, head it \"note\"; several may be so headed", message,
           message[strlen(message) - 1] == '?' ? "" : ".");
}

InputColumns *input_columns_make(const Model *model, Arena *arena) {
    InputColumns *inputs = ARENA_NEW(arena, InputColumns, model->input_names.count);
    for (int input = 0; input < model->input_names.count; input++) {
        inputs[input] = (InputColumns){.column = -1, .ids.exact = true};
    }
    return inputs;
}

int *input_columns_slot(InputColumns *inputs, const Model *model, const CaseColumn *column,
                        Arena *arena) {
    assert(column->kind == COLUMN_INPUT || column->kind == COLUMN_FIELD);
    InputColumns *input = &inputs[column->index];
    if (column->kind == COLUMN_INPUT) {
        return &input->column;
    }
    const Input *list = &model->inputs[column->index];
    int target = names_find(&input->ids, span_of(column->id));
    if (target < 0) {
        int *fields = ARENA_NEW(arena, int, list->field_names.count);
        for (int field = 0; field < list->field_names.count; field++) {
            fields[field] = -1;
        }
        int count = input->ids.count;
        *TOOL_PUSH(arena, input->fields, count) = fields;
        target = names_add(&input->ids, arena, column->id);
    }
    return &input->fields[target][column->type - list->fields];
}

const Json *cell_read_json(Span cell, Arena *arena, Diagnostics *diagnostics) {
    Source *source = ARENA_NEW(arena, Source, 1);
    *source = (Source){"", {arena_copy_text(arena, cell.start, cell.length), cell.length}};
    return json_parse(source, JSON_LENIENT, arena, diagnostics);
}

const char *cell_write(const Json *value, Arena *arena) {
    switch (value->kind) {
    case JSON_NULL:
        return "";
    case JSON_BOOL:
        /* A spreadsheet would save `true` in its own language. */
        return value->number != 0 ? "yes" : "no";
    case JSON_STRING:
        return csv_exact_cell(json_text_as_read(value->text, arena), arena);
    default:
        return json_tree_text(value, arena);
    }
}
