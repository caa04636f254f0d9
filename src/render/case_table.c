/* The members of case_to_json are spread over columns, so the two forms always say the same. */
#include "render/case_table.h"

#include "base/json.h"
#include "runtime/state_json.h"
#include "scenario/codec.h"
#include "scenario/csv.h"
#include "scenario/json_tree.h"

/* Columns come in this order, and within a part as they are first needed. */
typedef enum { PART_NAME, PART_CURRENT, PART_WORLD, PART_SETTINGS, PART_EXPECT, PART_END } Part;

typedef struct {
    Part part;
    bool is_needed;
    const char **cells; /* for each case */
} SheetColumn;

typedef struct {
    const Model *model;
    Arena *arena;
    Names headings;
    SheetColumn *columns;
    int row, row_count;
    WorldForm form;
} Sheet;

static Json json_in_form(const Case *subject, const char *model_path, WorldForm form,
                         Arena *arena) {
    return form == WORLD_BRIEF ? case_to_brief_json(subject, model_path, NULL, arena)
                               : case_to_json(subject, model_path, arena);
}

static void put(Sheet *sheet, Part part, const char *heading, const char *text) {
    int column = names_find(&sheet->headings, span_of(heading));
    if (column < 0 || !sheet->columns) {
        column = names_add(&sheet->headings, sheet->arena, heading);
        int count = column;
        *TOOL_PUSH(sheet->arena, sheet->columns, count) = (SheetColumn){
            part, part != PART_WORLD, ARENA_NEW(sheet->arena, const char *, sheet->row_count)};
    }
    sheet->columns[column].cells[sheet->row] = text;
    sheet->columns[column].is_needed |= text != NULL;
}

static void put_fixed(Sheet *sheet, Part part, CaseColumnKind kind, const char *text) {
    put(sheet, part, case_column_heading(sheet->model, case_column_words[kind], sheet->arena),
        text);
}

static CaseColumnKind fixed_kind(const char *key) {
    const int kind = name_index(case_column_words, COUNT_OF(case_column_words), span_of(key));
    return kind < 0 ? COLUMN_UNKNOWN : (CaseColumnKind)kind;
}

static bool is_spread(const Json *member, CaseColumnKind first, CaseColumnKind last) {
    return fixed_kind(member->key) >= first && fixed_kind(member->key) <= last;
}

/* An object whose other members all have columns of their own is spread over them. */
static void put_action(Sheet *sheet, Part part, const Json *json, CaseColumnKind kind,
                       CaseColumnKind last) {
    const Json *action = json_member(json, "action");
    int spread = action && action->kind != JSON_ARRAY;
    JSON_EACH(member, json) {
        spread += member->key && is_spread(member, kind + 1, last);
    }
    const bool nothing = action && action->kind == JSON_NULL;
    const bool nameable = !nothing || means_nothing(sheet->model, span_of("nothing"));
    if (!action || spread < json->count || !nameable) {
        put_fixed(sheet, part, kind, cell_write(json, sheet->arena));
        return;
    }
    put_fixed(sheet, part, kind, nothing ? "nothing" : cell_write(action, sheet->arena));
    JSON_EACH(member, json) {
        if (member != action) {
            put_fixed(sheet, part, fixed_kind(member->key), cell_write(member, sheet->arena));
        }
    }
}

static bool has_own_columns(const Sheet *sheet, const Input *list, const char *id) {
    for (int field = 0; field < list->field_names.count; field++) {
        if (!case_field_heading(sheet->model, list, id, field, sheet->arena)) {
            return false;
        }
    }
    return true;
}

/* Otherwise the list goes in one column, as JSON. */
static bool can_spread(const Sheet *sheet, const Case *cases, int input) {
    const Input *type = &sheet->model->inputs[input];
    bool has_targets = false;
    for (int index = 0; index < sheet->row_count; index++) {
        const CaseList *list = &cases[index].lists[input];
        for (int row = 0; row < list->count; row++) {
            if (!has_own_columns(sheet, type, list->ids[row])) {
                return false;
            }
            has_targets = true;
        }
    }
    return has_targets && type->field_names.count > 0;
}

/* Some members are those of all, in order: gives the next of them if it has this key. */
static const Json *take_member(const Json *some, int *taken, const char *key) {
    const bool is_next = *taken < some->count && some->items[*taken].key == key;
    return is_next ? &some->items[(*taken)++] : NULL;
}

/* A target's first member is its id, and its fields follow in the model's order. A target with no
 * cell filled would be read as absent, so one that has only defaults shows its first field. */
static void put_list(Sheet *sheet, const Input *type, const Json *whole, const Json *needed) {
    for (int row = 0; row < whole->count; row++) {
        const Json *members = whole->items[row].items;
        const Json *target = &needed->items[row];
        for (int field = 0, taken = 1; field < type->field_names.count; field++) {
            const Json *value = &members[1 + field];
            const bool is_shown =
                take_member(target, &taken, value->key) || (field == 0 && target->count == 1);
            put(sheet, PART_WORLD,
                case_field_heading(sheet->model, type, members[0].text, field, sheet->arena),
                is_shown ? cell_write(value, sheet->arena) : NULL);
        }
    }
}

/* An empty cell is read as the default. Its column is made all the same, to keep the model's order,
 * and is dropped in the end if no row fills it. */
static void put_world(Sheet *sheet, const Json *whole, const Json *needed,
                      const bool *spread_lists) {
    for (int input = 0, taken = 0; input < whole->count; input++) {
        const Json *member = &whole->items[input];
        const Json *value = take_member(needed, &taken, member->key);
        if (!spread_lists[input]) {
            put(sheet, PART_WORLD, member->key, value ? cell_write(value, sheet->arena) : NULL);
        } else if (value) {
            put_list(sheet, &sheet->model->inputs[input], member, value);
        }
    }
}

/* The targets of one cooldown each get a column. False, with nothing put, if one cannot. */
static bool put_resting(Sheet *sheet, const Json *list) {
    const char **headings = ARENA_NEW(sheet->arena, const char *, list->count);
    for (int index = 0; index < list->count; index++) {
        const char *id = list->items[index].items[RESTING_KEY_TARGET].text;
        headings[index] = case_resting_heading(sheet->model, list->key, id, sheet->arena);
        if (!headings[index]) {
            return false;
        }
    }
    for (int index = 0; index < list->count; index++) {
        put(sheet, PART_SETTINGS, headings[index],
            cell_write(&list->items[index].items[RESTING_KEY_SECONDS], sheet->arena));
    }
    return true;
}

/* A param, or one entry of a member such as `memory`. */
static void put_entry(Sheet *sheet, CaseColumnKind kind, const Json *entry) {
    if (kind == COLUMN_COOLDOWN && entry->kind == JSON_ARRAY && put_resting(sheet, entry)) {
        return;
    }
    const char *heading = entry->key;
    if (kind != COLUMN_UNKNOWN) {
        heading = arena_format(sheet->arena, "%s.%s", case_column_words[kind], entry->key);
        heading = case_column_heading(sheet->model, heading, sheet->arena);
    }
    put(sheet, PART_SETTINGS, heading, cell_write(entry, sheet->arena));
}

static void put_member(Sheet *sheet, const Json *member) {
    const CaseColumnKind kind = fixed_kind(member->key);
    if (kind == COLUMN_CURRENT) {
        put_action(sheet, PART_CURRENT, member, kind, COLUMN_ELAPSED);
    } else if (kind == COLUMN_EXPECT) {
        put_action(sheet, PART_EXPECT, member, kind, COLUMN_REASON);
    } else if (kind == COLUMN_NAME) {
        put_fixed(sheet, PART_NAME, kind, cell_write(member, sheet->arena));
    } else if (kind < COLUMN_MEMORY) {
        put_fixed(sheet, kind == COLUMN_MODEL ? PART_END : PART_SETTINGS, kind,
                  cell_write(member, sheet->arena));
    } else {
        JSON_EACH(item, member) {
            put_entry(sheet, kind, item);
        }
    }
}

static void put_case(Sheet *sheet, const Case *subject, const char *model_path,
                     const bool *spread_lists) {
    const Json json = case_to_json(subject, model_path, sheet->arena);
    JSON_EACH(member, &json) {
        if (strcmp(member->key, "world") == 0) {
            const Json needed = json_in_form(subject, NULL, sheet->form, sheet->arena);
            put_world(sheet, member, json_member(&needed, "world"), spread_lists);
        } else {
            put_member(sheet, member);
        }
    }
}

static Table sheet_table(const Sheet *sheet) {
    int width = 0;
    for (int column = 0; column < sheet->headings.count; column++) {
        width += sheet->columns[column].is_needed;
    }
    Table table = table_make(sheet->arena, NULL, width);
    for (int row = -1; row < sheet->row_count; row++) {
        for (Part part = PART_NAME; part <= PART_END; part++) {
            for (int column = 0; column < sheet->headings.count; column++) {
                if (sheet->columns[column].part == part && sheet->columns[column].is_needed) {
                    table_add(&table, COLOUR_NONE,
                              row < 0 ? csv_exact_cell(sheet->headings.names[column], sheet->arena)
                                      : sheet->columns[column].cells[row]);
                }
            }
        }
    }
    return table;
}

static Table table_in_form(const Case *cases, int count, const char *const *notes,
                           const char *model_path, WorldForm form, Arena *arena) {
    if (count == 0) {
        return TABLE_MAKE(arena, "name", "current", "expect");
    }
    const Model *model = &cases[0].model->model;
    Sheet sheet = {
        .model = model, .arena = arena, .headings.exact = true, .row_count = count, .form = form};
    bool *spread_lists = ARENA_NEW(arena, bool, model->input_names.count);
    for (int input = 0; input < model->input_names.count; input++) {
        spread_lists[input] = can_spread(&sheet, cases, input);
    }
    for (; sheet.row < count; sheet.row++) {
        if (notes) {
            put_fixed(&sheet, PART_END, COLUMN_NOTE, notes[sheet.row]);
        }
        put_case(&sheet, &cases[sheet.row], model_path, spread_lists);
        if (cases[sheet.row].golden != FORM_TABLE) {
            put_fixed(&sheet, PART_END, COLUMN_GOLDEN, golden_form_names[cases[sheet.row].golden]);
        }
    }
    return sheet_table(&sheet);
}

Table case_table(const Case *cases, int count, const char *const *notes, const char *model_path,
                 Arena *arena) {
    return table_in_form(cases, count, notes, model_path, WORLD_WHOLE, arena);
}

/* NULL for most rows. render/merge knows this wording, to tell it from a person's note. */
static const char *boundary_note(const BoundaryRow *row, Arena *arena) {
    if (row->in_float && row->in_double) {
        return arena_format(arena, "plain float code chooses %s; plain double code chooses %s",
                            row->in_float, row->in_double);
    }
    if (row->in_float) {
        return arena_format(arena, "plain float code chooses %s", row->in_float);
    }
    return row->in_double ? arena_format(arena, "plain double code chooses %s", row->in_double)
                          : NULL;
}

Table boundary_cases_table(const Boundaries *boundaries, const char *model_path, WorldForm form,
                           Arena *arena) {
    Case *cases = ARENA_NEW(arena, Case, boundaries->row_count);
    const char **notes = ARENA_NEW(arena, const char *, boundaries->row_count);
    bool has_notes = false;
    for (int index = 0; index < boundaries->row_count; index++) {
        cases[index] = boundaries->rows[index].snapshot;
        notes[index] = boundary_note(&boundaries->rows[index], arena);
        has_notes |= notes[index] != NULL;
    }
    return table_in_form(cases, boundaries->row_count, has_notes ? notes : NULL, model_path, form,
                         arena);
}

/* What the search left unfinished, bounded or unreached. It may be empty. */
static const char *file_note(const Boundaries *boundaries, Arena *arena) {
    Buffer note = tool_buffer();
    if (boundaries->shortfall) {
        BUFFER_JOIN(&note, boundaries->shortfall, " ");
    }
    for (int index = 0; index < boundaries->bounds.count; index++) {
        BUFFER_JOIN(&note, boundaries->bounds.items[index], " ");
    }
    for (int index = 0; index < boundaries->unreached_count; index++) {
        BUFFER_JOIN(&note, index == 0 ? "Not reached: " : "; ", boundaries->unreached[index].name,
                    " (", boundaries->unreached[index].why, ")");
    }
    return buffer_finish(&note, arena);
}

Json boundary_cases_json(const Boundaries *boundaries, const char *model_path, WorldForm form,
                         Arena *arena) {
    Json file = {.kind = JSON_OBJECT};
    if (model_path) {
        json_append(&file, "model", json_of_text(model_path), arena);
    }
    const char *gaps = file_note(boundaries, arena);
    if (*gaps) {
        json_append(&file, "note", json_of_text(gaps), arena);
    }
    Json *cases = json_append(&file, "cases", (Json){.kind = JSON_ARRAY}, arena);
    for (int index = 0; index < boundaries->row_count; index++) {
        const BoundaryRow *row = &boundaries->rows[index];
        Json *json =
            json_append(cases, NULL, json_in_form(&row->snapshot, NULL, form, arena), arena);
        json_append(json, "golden", json_of_text(golden_form_names[row->snapshot.golden]), arena);
        const char *note = boundary_note(row, arena);
        if (note) {
            json_append(json, "note", json_of_text(note), arena);
        }
    }
    return file;
}
