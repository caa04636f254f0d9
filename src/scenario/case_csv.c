/* CSV case files. Each row names its model, or takes the nearest, and the header is read again
 * whenever the model changes. A row is then read in two passes.
 *
 * The first gathers the cells. It settles decimal marks, sorts the cells of lists by target, and
 * puts together the state and the expectation. Those two may be written as JSON in a cell, and are
 * read as JSON values, by the same code as in any other file. Faults of spelling are found here,
 * even in a row that --case passes over. The second pass reads inputs, fields and params from their
 * cells into the case, and takes the steps of case_reader.h for the rest. */
#include "scenario/case_reader.h"

#include "base/json.h"
#include "base/limits.h"
#include "platform/path.h"
#include "scenario/codec.h"
#include "scenario/csv.h"
#include "scenario/json_tree.h"

#include <assert.h>

enum { LETTERS = 26, LONGEST_COLUMN_LETTERS = 8 };

typedef struct CaseSheet {
    CaseReader *reader;
    LineReader lines;
    CsvReader *csv;
    CsvRow header;
    int model_column; /* or -1 */
    /* A line of spaces in which offset 0 stands for the row, and offset n + 1 for column n. Errors
     * are first placed here, and report_by_cell then says where they are in the file. */
    Source grid;
    /* What the header means to the model of the last row. */
    const Model *model;
    CaseColumn *columns;
    InputColumns *inputs;
    Arena scratch; /* for one row */
    Arena case_memory, column_memory;
} Sheet;

/* A column of -1 is the whole row. */
static Place grid_place(const Sheet *sheet, int column) {
    return (Place){&sheet->grid, (size_t)(column + 1)};
}

static Place cell_place(const Sheet *sheet, const CsvRow *row, int column) {
    const Span text = sheet->reader->source->text;
    const char separator = csv_separator(sheet->csv);
    size_t offset = row->offset;
    for (; column > 0; column--) {
        offset +=
            csv_written_cell((Span){text.start + offset, text.length - offset}, separator).length;
        if (offset == text.length || text.start[offset] != separator) {
            break;
        }
        offset++;
    }
    return (Place){sheet->reader->source, offset};
}

/* A column of -1 is the whole row. */
static void report_cell(Sheet *sheet, const CsvRow *row, int column, const char *message) {
    char letters[LONGEST_COLUMN_LETTERS] = "";
    char *first = letters + sizeof letters - 1;
    for (int rest = column; rest >= 0; rest = rest / LETTERS - 1) {
        *--first = (char)('A' + rest % LETTERS);
    }
    const bool named = row != &sheet->header && column >= 0 && column < sheet->header.count &&
                       sheet->header.cells[column].length > 0;
    report(sheet->reader->diagnostics, cell_place(sheet, row, column), "row %lld%s%s%s%s%s: %s",
           (long long)row->number, column < 0 ? "" : ", column ", first, named ? " (" : "",
           named ? sheet->header.cells[column].start : "", named ? ")" : "", message);
}

/* A fault that is placed on the grid is in a cell. Any other, such as of an option, stays as it
 * is. */
static void report_by_cell(Sheet *sheet, const CsvRow *row, const Diagnostics *faults) {
    for (int index = 0; index < faults->kept; index++) {
        const Diagnostic *fault = &faults->entries[index];
        if (fault->error.line > 0) {
            report_cell(sheet, row, fault->error.column - 2, fault->error.message);
        } else {
            report(sheet->reader->diagnostics, (Place){0}, "%.*s", (int)strlen(fault->text) - 1,
                   fault->text);
        }
    }
}

static bool is_assigned(const Model *model, const Overrides *overrides, int input) {
    for (int index = 0; index < overrides->assignment_count; index++) {
        const Span name = assignment_name(model, overrides->assignments[index]);
        if (names_find(&model->input_names, name) == input) {
            return true;
        }
    }
    return false;
}

/* Said once here, rather than for every row. */
static bool has_every_input(const Sheet *sheet, Diagnostics *faults) {
    const Model *model = sheet->model;
    const int errors = faults->count;
    for (int index = 0; index < model->input_names.count; index++) {
        const Input *input = &model->inputs[index];
        if (!input->has_default && !input_has_columns(&sheet->inputs[index]) &&
            !is_assigned(model, &sheet->reader->overrides, index)) {
            report(faults, grid_place(sheet, -1), "missing a column for the input %s", input->name);
        }
    }
    return faults->count == errors;
}

static void report_duplicate(const CaseColumn *column, Span heading, Place place,
                             Diagnostics *faults) {
    const size_t length = strlen(column->key);
    const bool ends_in_id = column->kind == COLUMN_COOLDOWN && column->id;
    const size_t end = heading.length - (ends_in_id ? strlen(column->id) + 1 : 0);
    const bool is_renamed =
        end < length ||
        !name_equals((Span){heading.start + end - length, length}, span_of(column->key));
    report(faults, place, "duplicate column \"%.*s\"%s%s", SPAN_ARGUMENTS(heading),
           is_renamed ? ", which is another name for " : "", is_renamed ? column->key : "");
}

static bool read_columns(Sheet *sheet, const Model *model) {
    /* Cases borrow the ids of targets from the columns. */
    case_reader_begin(sheet->reader, &sheet->column_memory);
    Arena *arena = sheet->reader->arena;
    sheet->model = model;
    sheet->columns = ARENA_NEW(arena, CaseColumn, sheet->header.count);
    sheet->inputs = input_columns_make(model, arena);
    Diagnostics faults = {.arena = &sheet->scratch};
    Names seen = {.exact = true};
    for (int index = 0; index < sheet->header.count; index++) {
        const Span heading = span_trim(sheet->header.cells[index]);
        const CaseColumn column = sheet->columns[index] = case_column_read(model, heading, arena);
        if (column.kind == COLUMN_UNKNOWN) {
            if (heading.length > 0) {
                case_column_report_unknown(model, heading, grid_place(sheet, index), &faults);
            }
            continue;
        }
        if (column.type) {
            *input_columns_slot(sheet->inputs, model, &column, arena) = index;
        }
        const char *identity = arena_format(&sheet->scratch, "%d %d %s %s", column.kind,
                                            column.index, column.key, column.id ? column.id : "");
        if (names_find(&seen, span_of(identity)) < 0) {
            names_add(&seen, &sheet->scratch, identity);
        } else if (column.kind != COLUMN_NOTE) {
            report_duplicate(&column, heading, grid_place(sheet, index), &faults);
        }
    }
    const bool usable = has_every_input(sheet, &faults);
    report_by_cell(sheet, &sheet->header, &faults);
    return usable;
}

static void report_stray_cells(Sheet *sheet, const CsvRow *row) {
    for (int column = 0; column < row->count; column++) {
        const bool headed =
            column < sheet->header.count && span_trim(sheet->header.cells[column]).length > 0;
        if (!headed && span_trim(row->cells[column]).length > 0) {
            report_cell(sheet, row, column,
                        csv_separator(sheet->csv) == ','
                            ? "this cell has no heading; quote any cell that holds a comma"
                            : "this cell has no heading");
            return;
        }
    }
}

/* One target of a row: an item of the cell that holds its list whole, or else cells of its own. */
typedef struct {
    const Json *json; /* or NULL */
    int *columns;
    int column_count;
} RowTarget;

typedef struct {
    RowTarget *targets; /* in the order of their first cells that are not empty */
    int count;
    int *positions; /* for each id of the list's InputColumns: 1 + its place in `targets`, or 0 */
    bool is_read;
} RowList;

typedef struct {
    Sheet *sheet;
    const Span *cells;
    Diagnostics *faults;
    bool *is_ambiguous; /* for each column: its number has two readings, which has been reported */
    RowList *lists;     /* for each input */
    CaseLayer layer;    /* its members point into `values` */
    Json values[CASE_KEY_COUNT];
} Row;

static bool is_filled(const Row *row, int column) {
    return span_trim(row->cells[column]).length > 0;
}

/* False after reporting. */
static bool settle_decimal(const Row *row, int column) {
    const char *advice = case_column_holds_numbers(&row->sheet->columns[column])
                             ? csv_settle_decimal(row->sheet->csv, column)
                             : NULL;
    if (advice) {
        report(row->faults, grid_place(row->sheet, column), "%s %s", row->cells[column].start,
               advice);
        row->is_ambiguous[column] = true;
    }
    return !advice;
}

/* A copy whose every part is placed at one cell, and that can be appended to. */
static Json placed(const Row *row, Json json, const char *key, int column) {
    Json copy = json;
    copy.source = &row->sheet->grid;
    copy.key = key;
    copy.offset = copy.key_offset = (uint32_t)grid_place(row->sheet, column).offset;
    copy.count = 0;
    JSON_EACH(item, &json) {
        json_append(&copy, item->key, placed(row, *item, item->key, column), &row->sheet->scratch);
    }
    return copy;
}

static Json cell_value(const Row *row, Json json, int column) {
    return placed(row, json, row->sheet->columns[column].key, column);
}

/* The case may keep the text. */
static Json text_cell(const Row *row, int column) {
    const Span cell = row->cells[column];
    const char *text = arena_copy_text(row->sheet->reader->arena, cell.start, cell.length);
    return cell_value(row, json_of_text(text), column);
}

/* A time, a count, or the value of a memory cell. */
static Json state_cell(const Row *row, int column) {
    const CaseColumn *meaning = &row->sheet->columns[column];
    if (!settle_decimal(row, column)) {
        return cell_value(row, json_of_number(0), column);
    }
    const bool is_latch = meaning->kind == COLUMN_MEMORY &&
                          row->sheet->model->cells[meaning->index].kind == CELL_LATCH;
    const Span cell = is_latch ? csv_translate_bool(row->cells[column]) : row->cells[column];
    return cell_value(row, json_of_text(cell.start), column);
}

/* A name, several names under an `all` root, or JSON for what a name cannot say. */
static Json structured_cell(const Row *row, int column) {
    const Model *model = row->sheet->model;
    Arena *arena = row->sheet->reader->arena;
    const Span cell = span_trim(row->cells[column]);
    Span id;
    if (!strchr("[{", cell.start[0]) ||
        model_count_nodes(model, model_split_option(model, cell, &id)) > 0) {
        const char *text = arena_copy_text(&row->sheet->scratch, cell.start, cell.length);
        return cell_value(row, *current_from_text(model, text, arena), column);
    }
    Diagnostics faults = {.arena = &row->sheet->scratch};
    const Json *json = cell_read_json(cell, arena, &faults);
    if (faults.count > 0) {
        report(row->faults, grid_place(row->sheet, column), "%s", faults.entries[0].error.message);
    }
    return cell_value(row, json ? *json : (Json){.kind = JSON_ARRAY}, column);
}

static Json cooldown_cell(const Row *row, int column) {
    const CaseColumn *meaning = &row->sheet->columns[column];
    if (meaning->is_list && span_trim(row->cells[column]).start[0] == '[') {
        return structured_cell(row, column);
    }
    Json seconds = state_cell(row, column);
    if (meaning->id) {
        seconds.key = arena_format(&row->sheet->scratch, "%s:%s", meaning->key, meaning->id);
    }
    return seconds;
}

static void set_member(Row *row, CaseKey key, Json value) {
    assert(key < CASE_KEY_COUNT);
    row->values[key] = value;
    row->layer.members[key] = &row->values[key];
}

/* Adds to a member that is an object. One that is not yet becomes the "action" of an object. */
static void add_to_member(Row *row, CaseKey key, Json value) {
    Json *member = &row->values[key];
    Arena *scratch = &row->sheet->scratch;
    const Json empty = {.kind = JSON_OBJECT};
    if (!row->layer.members[key]) {
        set_member(row, key, placed(row, empty, case_keys[key], -1));
    } else if (member->kind != JSON_OBJECT) {
        const Json action = *member;
        *member = placed(row, empty, case_keys[key], (int)action.offset - 1);
        json_append(member, "action", action, scratch);
    }
    json_append(member, value.key, value, scratch);
}

/* Where no one action runs, the cell may still spell out its default. */
static void add_to_current(Row *row, Json value, int column, const char *default_text) {
    const Json *current = row->layer.members[CASE_KEY_CURRENT];
    if (current && current->kind != JSON_NULL && current->kind != JSON_ARRAY) {
        add_to_member(row, CASE_KEY_CURRENT, value);
    } else if (!default_text || value.kind != JSON_STRING || !name_is(value.text, default_text)) {
        report(row->faults, grid_place(row->sheet, column),
               "%s needs one action in the column current", value.key);
    }
}

static void gather_whole_list(const Row *row, int column) {
    RowList *list = &row->lists[row->sheet->columns[column].index];
    const Json targets = structured_cell(row, column);
    json_expect(&targets, JSON_ARRAY, row->faults);
    JSON_EACH(target, &targets) {
        TOOL_PUSH(&row->sheet->scratch, list->targets, list->count)->json = target;
    }
}

static void gather_field(const Row *row, int column) {
    const CaseColumn *meaning = &row->sheet->columns[column];
    const Names *ids = &row->sheet->inputs[meaning->index].ids;
    Arena *scratch = &row->sheet->scratch;
    RowList *list = &row->lists[meaning->index];
    if (!list->positions) {
        list->positions = ARENA_NEW(scratch, int, ids->count);
    }
    int *position = &list->positions[names_find(ids, span_of(meaning->id))];
    if (*position == 0) {
        (void)TOOL_PUSH(scratch, list->targets, list->count);
        *position = list->count;
    }
    RowTarget *target = &list->targets[*position - 1];
    *TOOL_PUSH(scratch, target->columns, target->column_count) = column;
    settle_decimal(row, column);
}

/* The member of a case that the cells of each kind of column go to. */
static const CaseKey member_keys[COLUMN_TIMER + 1] = {
    [COLUMN_NAME] = CASE_KEY_NAME,          [COLUMN_CURRENT] = CASE_KEY_CURRENT,
    [COLUMN_STACK] = CASE_KEY_STACK,        [COLUMN_EVENT] = CASE_KEY_EVENT,
    [COLUMN_INTENT] = CASE_KEY_INTENT,      [COLUMN_PROFILE] = CASE_KEY_PROFILE,
    [COLUMN_EXPECT] = CASE_KEY_EXPECT,      [COLUMN_MEMORY] = CASE_KEY_MEMORY,
    [COLUMN_COOLDOWN] = CASE_KEY_COOLDOWNS, [COLUMN_TIMER] = CASE_KEY_TIMERS,
    [COLUMN_RETRIES] = CASE_KEY_RETRIES,    [COLUMN_REPEATS] = CASE_KEY_REPEATS,
    [COLUMN_GOLDEN] = CASE_KEY_GOLDEN,      [COLUMN_GENERATED] = CASE_KEY_GENERATED};

static void gather_cell(Row *row, int column) {
    const CaseColumn *meaning = &row->sheet->columns[column];
    switch (meaning->kind) {
    case COLUMN_INPUT:
    case COLUMN_PARAM:
        if (meaning->type && meaning->type->type == TYPE_LIST) {
            gather_whole_list(row, column);
        } else {
            settle_decimal(row, column);
        }
        break;
    case COLUMN_FIELD:
        gather_field(row, column);
        break;
    case COLUMN_NAME:
    case COLUMN_EVENT:
    case COLUMN_INTENT:
    case COLUMN_PROFILE:
    case COLUMN_GOLDEN:
    case COLUMN_GENERATED:
        set_member(row, member_keys[meaning->kind], text_cell(row, column));
        break;
    case COLUMN_CURRENT:
    case COLUMN_EXPECT:
    case COLUMN_STACK:
        set_member(row, member_keys[meaning->kind], structured_cell(row, column));
        break;
    case COLUMN_COOLDOWN:
        add_to_member(row, CASE_KEY_COOLDOWNS, cooldown_cell(row, column));
        break;
    case COLUMN_MEMORY:
    case COLUMN_RETRIES:
    case COLUMN_REPEATS:
    case COLUMN_TIMER:
        add_to_member(row, member_keys[meaning->kind], state_cell(row, column));
        break;
    default:
        break;
    }
}

/* For the columns that add to `current` or `expect`, wherever those stand. */
static void gather_detail(Row *row, int column) {
    const CaseColumnKind kind = row->sheet->columns[column].kind;
    if (kind == COLUMN_TARGET) {
        add_to_current(row, text_cell(row, column), column, NULL);
    } else if (kind == COLUMN_STATUS) {
        add_to_current(row, text_cell(row, column), column, "running");
    } else if (kind == COLUMN_ELAPSED) {
        add_to_current(row, state_cell(row, column), column, "0");
    } else if (kind == COLUMN_REASON) {
        add_to_member(row, CASE_KEY_EXPECT, text_cell(row, column));
    }
}

/* A value that is refused still counts as given, so that it is not reported as missing too. */
static void read_variable(const Row *row, const Case *subject, Variable variable, int column) {
    if (row->is_ambiguous[column] || !cell_read(subject, variable, row->cells[column])) {
        double *value = variable_value(subject, variable);
        if (!row->is_ambiguous[column]) {
            variable_read_text(subject, variable, row->cells[column],
                               grid_place(row->sheet, column), value, row->faults);
        }
        *value = variable.type ? variable.type->minimum : 0;
    }
}

/* A list whose cells are all empty is empty, not missing. */
static void read_list(const Row *row, Case *subject, int input) {
    const Sheet *sheet = row->sheet;
    RowList *list = &row->lists[input];
    ListReader reader = list_reader_make(subject, input, list->count, grid_place(sheet, -1),
                                         sheet->reader->arena, row->faults);
    for (int index = 0; index < reader.list->count; index++) {
        const RowTarget *target = &list->targets[index];
        if (target->json) {
            list_read_target(&reader, index, target->json);
            continue;
        }
        const Place place = grid_place(sheet, target->columns[0]);
        list_begin_target(&reader, index, sheet->columns[target->columns[0]].id, place);
        for (int cell = 0; cell < target->column_count; cell++) {
            const Input *type = sheet->columns[target->columns[cell]].type;
            const int field = (int)(type - reader.type->fields);
            read_variable(row, subject, (Variable){VARIABLE_FIELD, input, index, field, type},
                          target->columns[cell]);
        }
        list_end_target(&reader, index, place);
    }
    list->is_read = true;
}

static void read_world(const Row *row, Case *subject) {
    for (int column = 0; column < row->sheet->header.count; column++) {
        const CaseColumn *meaning = &row->sheet->columns[column];
        if (!meaning->type) {
            continue;
        }
        const int input = meaning->index;
        if (row->sheet->model->inputs[input].type == TYPE_LIST) {
            if (!row->lists[input].is_read) {
                read_list(row, subject, input);
            }
        } else if (is_filled(row, column)) {
            read_variable(row, subject, (Variable){VARIABLE_INPUT, input, .type = meaning->type},
                          column);
        }
    }
}

static void read_params(const Row *row, const Case *subject) {
    for (int column = 0; column < row->sheet->header.count; column++) {
        const CaseColumn *meaning = &row->sheet->columns[column];
        if (meaning->kind == COLUMN_PARAM && is_filled(row, column)) {
            read_variable(row, subject, variable_of_param(&subject->model->model, meaning->index),
                          column);
            subject->own_params[meaning->index] = true;
        }
    }
}

static void read_cells(Row *row, const npcwhy_model *model, Place place) {
    CaseReader *reader = row->sheet->reader;
    for (int column = 0; column < row->sheet->header.count; column++) {
        if (is_filled(row, column)) {
            gather_cell(row, column);
        }
    }
    for (int column = 0; column < row->sheet->header.count; column++) {
        if (row->sheet->columns[column].kind <= COLUMN_REASON && is_filled(row, column)) {
            gather_detail(row, column);
        }
    }
    const char *name = case_reader_read_name(reader, &row->layer, NULL);
    if (!name) {
        return;
    }
    Case subject = case_without_inputs(model, reader->arena);
    subject.name = name;
    subject.place = place;
    read_world(row, &subject);
    case_reader_read_profile(reader, &row->layer, &subject);
    read_params(row, &subject);
    case_reader_read_rest(reader, &row->layer, &subject);
    case_reader_finish(reader, &subject, grid_place(row->sheet, -1));
}

static void read_case(Sheet *sheet, const CsvRow *cells, const npcwhy_model *model) {
    CaseReader *reader = sheet->reader;
    Diagnostics *diagnostics = reader->diagnostics;
    Diagnostics faults = {.arena = &sheet->scratch};
    Row row = {sheet, cells->cells, &faults,
               .is_ambiguous = ARENA_NEW(&sheet->scratch, bool, sheet->header.count),
               .lists = ARENA_NEW(&sheet->scratch, RowList, model->model.input_names.count)};
    report_stray_cells(sheet, cells);
    case_reader_begin(reader, &sheet->case_memory);
    reader->diagnostics = &faults;
    read_cells(&row, model, (Place){reader->source, cells->offset});
    reader->diagnostics = diagnostics;
    report_by_cell(sheet, cells, &faults);
}

/* False where the rows after it would only repeat the error. */
static bool read_row(Sheet *sheet, const CsvRow *row) {
    arena_reset(&sheet->scratch);
    if (row->fault) {
        report_cell(sheet, row, -1, row->fault);
        return true;
    }
    const int column = sheet->model_column;
    const npcwhy_model *model =
        case_reader_model(sheet->reader, column < 0 ? NULL : row->cells[column].start,
                          cell_place(sheet, row, column));
    if (!model || (&model->model != sheet->model && !read_columns(sheet, &model->model))) {
        return false;
    }
    read_case(sheet, row, model);
    return true;
}

/* What the header is recognised by. A row may still name another model. */
static const Model *default_model(CaseReader *reader) {
    const char *folder = path_folder(&reader->own, reader->source->name);
    if (!reader->overrides.model && !models_find_nearest(reader->models, folder, &reader->own)) {
        return NULL;
    }
    const npcwhy_model *model = case_reader_model(reader, NULL, (Place){0});
    return model ? &model->model : NULL;
}

static void keep_header(Sheet *sheet, const CsvRow *header, const Model *model) {
    Arena *arena = &sheet->reader->own;
    sheet->header = *header;
    sheet->header.cells = ARENA_COPY(arena, Span, header->cells, header->count);
    for (int column = 0; column < header->count; column++) {
        const Span cell = header->cells[column];
        sheet->header.cells[column].start = arena_copy_text(arena, cell.start, cell.length);
        if (case_column_read(model, cell, arena).kind == COLUMN_MODEL) {
            sheet->model_column = column;
        }
    }
    const size_t length = (size_t)header->count + 1;
    sheet->grid = (Source){"", {memset(ARENA_NEW(arena, char, length), ' ', length), length}};
}

static void read_header(Sheet *sheet) {
    CaseReader *reader = sheet->reader;
    const int errors = reader->diagnostics->count;
    const Model *model = default_model(reader);
    const CsvRow *row = csv_read_header(sheet->csv, case_column_is_known, model);
    if (!row) {
        if (reader->diagnostics->count == errors) {
            report(reader->diagnostics, (Place){reader->source, NO_OFFSET},
                   "found no header: a row of columns such as name, current, expect and the "
                   "model's inputs");
        }
    } else if (row->fault) {
        report_cell(sheet, row, -1, row->fault);
    } else {
        keep_header(sheet, row, model);
    }
}

/* Counting lines takes a fraction of the time that reading so many cases would. */
static bool is_within_limit(const CaseReader *reader) {
    const Span text = reader->source->text;
    LineReader lines = lines_from_text(text);
    int rows = 0;
    while (text.length > LIMIT_CASES && rows <= LIMIT_CASES + 1 && lines_next(&lines)) {
        rows += lines.line.text.length > 0;
    }
    lines_release(&lines);
    if (rows > LIMIT_CASES + 1) {
        report(reader->diagnostics, (Place){reader->source, NO_OFFSET}, TOO_MANY_CASES);
    }
    return rows <= LIMIT_CASES + 1;
}

void case_sheet_open(CaseReader *reader) {
    Sheet *sheet = reader->sheet = ARENA_NEW(&reader->own, Sheet, 1);
    *sheet = (Sheet){reader, lines_from_text(reader->source->text), .model_column = -1};
    sheet->scratch = sheet->case_memory = sheet->column_memory = tool_arena();
    sheet->csv = csv_open(&sheet->lines);
    if (source_check_encoding(reader->source, reader->diagnostics) && is_within_limit(reader)) {
        read_header(sheet);
    }
}

bool case_sheet_advance(CaseReader *reader) {
    Sheet *sheet = reader->sheet;
    const CsvRow *row = sheet->header.count > 0 ? csv_read_row(sheet->csv) : NULL;
    return row && read_row(sheet, row);
}

void case_sheet_close(CaseReader *reader) {
    Sheet *sheet = reader->sheet;
    if (sheet) {
        csv_close(sheet->csv);
        lines_release(&sheet->lines);
        arena_release(&sheet->scratch);
        arena_release(&sheet->case_memory);
        arena_release(&sheet->column_memory);
    }
}
