/* Merges CSV. Both tables go through one reader, so a mark is the hash of what a later run will
 * read. Cells are copied as they were written, and the table keeps its separator and its decimal
 * mark, so that the spreadsheet which saved it can open it again. */
#include "base/number.h"
#include "render/format.h"
#include "render/merge/rows.h"
#include "scenario/codec.h"
#include "scenario/csv.h"

typedef struct {
    Span *decoded, *written; /* for each cell */
    int count;
    size_t offset;
} Cells;

typedef struct {
    CaseColumn meaning;
    bool is_remark; /* what it holds is for people */
    /* For the model's column and those that may have been added: the hash of the cell that a row
     * has if nobody has worked on that row in particular. */
    RowHash usual;
} Column;

typedef struct {
    Span title; /* the lines above the header */
    Cells header;
    Cells *cells; /* for each row */
    MergeRows rows;
    Column *columns;
    int width; /* of the widest row */
    int added[MOST_ADDED_COLUMNS], added_count;
    char separator;
    const char *line_end;
} Sheet;

/* A column of the result, as its number in each of the two sheets, or -1. */
typedef struct {
    int old, fresh;
} Pairing;

typedef struct {
    Merge *merge;
    Sheet old, fresh;
    int *note_sources;
    Pairing *columns; /* without that of the marks, which comes last */
    int column_count;
    bool has_decimal_commas;
} Merger;

static Span decoded(const Cells *cells, int column) {
    return column >= 0 && column < cells->count ? span_trim(cells->decoded[column]) : span_of("");
}

static Span written(const Cells *cells, int column) {
    return column >= 0 && column < cells->count ? cells->written[column] : span_of("");
}

static Cells keep_cells(const CsvRow *row, Span text, char separator, Arena *arena) {
    const Cells cells = {ARENA_COPY(arena, Span, row->cells, row->count),
                         ARENA_NEW(arena, Span, row->count), row->count, row->offset};
    size_t offset = row->offset;
    for (int column = 0; column < row->count; column++) {
        Span *cell = &cells.decoded[column];
        cell->start = arena_copy_text(arena, cell->start, cell->length);
        cells.written[column] =
            csv_written_cell((Span){text.start + offset, text.length - offset}, separator);
        offset += cells.written[column].length;
        offset += offset < text.length;
    }
    return cells;
}

static bool read_cells(Sheet *sheet, const Merge *merge, const Source *source, CsvReader *reader) {
    const CsvRow *row = csv_read_header(reader, case_column_is_known, merge->model);
    if (!row || (!row->fault && !case_header_is_plausible(merge->model, row->cells, row->count))) {
        report(merge->diagnostics, (Place){source, NO_OFFSET},
               "found no header with the columns of a case file");
        return false;
    }
    const Span text = span_skip_byte_order_mark(source->text);
    sheet->title = (Span){text.start, (size_t)(source->text.start + row->offset - text.start)};
    sheet->separator = csv_separator(reader);
    sheet->line_end = text.start[strcspn(text.start, "\r\n")] == '\r' ? "\r\n" : "\n";
    for (; row && !row->fault; row = csv_read_row(reader)) {
        const Cells cells = keep_cells(row, source->text, sheet->separator, merge->arena);
        *(sheet->width == 0 ? &sheet->header
                            : TOOL_PUSH(merge->arena, sheet->cells, sheet->rows.count)) = cells;
        sheet->width = cells.count > sheet->width ? cells.count : sheet->width;
    }
    if (row) {
        report(merge->diagnostics, (Place){source, row->offset}, "%s", row->fault);
    }
    return !row;
}

static bool have_same_id(const CaseColumn *left, const CaseColumn *right) {
    return left->id && right->id ? strcmp(left->id, right->id) == 0 : left->id == right->id;
}

static int find_column(const Sheet *sheet, const CaseColumn *wanted) {
    for (int index = 0; wanted->kind != COLUMN_UNKNOWN && index < sheet->width; index++) {
        const CaseColumn *column = &sheet->columns[index].meaning;
        if (column->kind == wanted->kind && column->key == wanted->key &&
            have_same_id(column, wanted)) {
            return index;
        }
    }
    return -1;
}

static int find_fixed(const Sheet *sheet, CaseColumnKind kind) {
    return find_column(sheet, &(CaseColumn){.kind = kind, .key = case_column_words[kind]});
}

static int count_filled(const Sheet *sheet, int column) {
    int count = 0;
    for (int row = 0; row < sheet->rows.count; row++) {
        count += decoded(&sheet->cells[row], column).length > 0;
    }
    return count;
}

/* A column that the model does not know is a person's, or else one that the model has lost. Those
 * have a dot, or a value in every row. Where they do, marks will tell; with no marks, it counts
 * that boundaries writes them before `expect`. A marked table of boundaries leaves defaults empty,
 * so there only marks can tell. */
static bool is_foreign(const Sheet *sheet, const Merge *merge, int column) {
    const Span heading = decoded(&sheet->header, column);
    if (sheet->columns[column].meaning.kind != COLUMN_UNKNOWN ||
        memchr(heading.start, '.', heading.length)) {
        return false;
    }
    if (merge->kind == MERGE_BOUNDARIES && find_fixed(sheet, COLUMN_GENERATED) >= 0) {
        return false;
    }
    return 2 * count_filled(sheet, column) <= sheet->rows.count ||
           (find_fixed(sheet, COLUMN_GENERATED) < 0 && column > find_fixed(sheet, COLUMN_EXPECT));
}

static void read_columns(Sheet *sheet, const Merge *merge) {
    Column *columns = sheet->columns = ARENA_NEW(merge->arena, Column, sheet->width);
    for (int index = 0; index < sheet->width; index++) {
        columns[index].meaning =
            case_column_read(merge->model, decoded(&sheet->header, index), merge->arena);
    }
    for (int index = 0; index < sheet->width; index++) {
        const CaseColumnKind kind = columns[index].meaning.kind;
        columns[index].is_remark = kind == COLUMN_NOTE ||
                                   (kind == COLUMN_GOLDEN && merge->kind == MERGE_BOUNDARIES) ||
                                   is_foreign(sheet, merge, index);
    }
}

static bool read_sheet(Sheet *sheet, const Merge *merge, const Source *source) {
    LineReader lines = lines_from_text(source->text);
    CsvReader *reader = csv_open(&lines);
    const bool valid = source_check_encoding(source, merge->diagnostics) &&
                       read_cells(sheet, merge, source, reader);
    csv_close(reader);
    lines_release(&lines);
    if (valid) {
        read_columns(sheet, merge);
    }
    return valid;
}

static RowHash cell_hash(const Sheet *sheet, int row, int column) {
    return hash_cell(0, decoded(&sheet->header, column), decoded(&sheet->cells[row], column));
}

/* The path of the model changes when the file moves, so it counts only where it stands out. */
static RowHash row_hash_part(const Sheet *sheet, int row, int index) {
    const Column *column = &sheet->columns[index];
    if (column->is_remark || column->meaning.kind == COLUMN_GENERATED) {
        return 0;
    }
    return cell_hash(sheet, row, index) -
           (column->meaning.kind == COLUMN_MODEL ? column->usual : 0);
}

static int count_cells(const Sheet *sheet, int column, RowHash hash) {
    int count = 0;
    for (int row = 0; row < sheet->rows.count; row++) {
        count += cell_hash(sheet, row, column) == hash;
    }
    return count;
}

/* The cell of more than half of the rows, if there is one, by Boyer and Moore's vote. */
static RowHash commonest_cell(const Sheet *sheet, int column) {
    RowHash leader = 0;
    for (int row = 0, lead = 0; row < sheet->rows.count; row++) {
        const RowHash hash = cell_hash(sheet, row, column);
        leader = lead == 0 ? hash : leader;
        lead += hash == leader ? 1 : -1;
    }
    return leader;
}

/* The rows' usual model is the one that is written today, unless none of them has it. */
static void find_usual_model(Sheet *sheet, RowHash today) {
    const int column = find_fixed(sheet, COLUMN_MODEL);
    if (column >= 0) {
        sheet->columns[column].usual =
            count_cells(sheet, column, today) > 0 ? today : commonest_cell(sheet, column);
    }
}

/* When the model gains an input, a person fills its column down to keep the tests running. */
static void find_added_columns(Sheet *sheet) {
    for (int index = 0; index < sheet->width && sheet->added_count < MOST_ADDED_COLUMNS; index++) {
        Column *column = &sheet->columns[index];
        const CaseColumnKind kind = column->meaning.kind;
        bool is_added = kind == COLUMN_UNKNOWN && !column->is_remark;
        if (kind == COLUMN_INPUT || kind == COLUMN_FIELD) {
            column->usual = commonest_cell(sheet, index);
            is_added = column->usual != 0 &&
                       2 * count_cells(sheet, index, column->usual) > sheet->rows.count;
        }
        if (is_added) {
            sheet->added[sheet->added_count++] = index;
        }
    }
}

/* An input's value other than the one that was filled down is a person's edit of the row. */
static RowHash added_hash(const Sheet *sheet, int row, int index) {
    const Column *column = &sheet->columns[index];
    const RowHash hash = row_hash_part(sheet, row, index);
    return column->meaning.kind == COLUMN_UNKNOWN || hash == column->usual ? hash : 0;
}

static const char *fixed_text(const Sheet *sheet, int row, int column, Arena *arena) {
    const Span cell = decoded(&sheet->cells[row], column);
    return arena_copy_text(arena, cell.start, cell.length);
}

static void describe_rows(Sheet *sheet, Arena *arena) {
    const int names = find_fixed(sheet, COLUMN_NAME);
    const int marks = find_fixed(sheet, COLUMN_GENERATED);
    sheet->rows.items = ARENA_NEW(arena, MergeRow, sheet->rows.count);
    for (int index = 0; index < sheet->rows.count; index++) {
        RowHash *added = ARENA_NEW(arena, RowHash, sheet->added_count);
        MergeRow *row = &sheet->rows.items[index];
        *row = (MergeRow){fixed_text(sheet, index, names, arena),
                          fixed_text(sheet, index, marks, arena), sheet->cells[index].offset,
                          .added = added, .added_count = sheet->added_count};
        for (int column = 0; column < sheet->width; column++) {
            const CaseColumnKind kind = sheet->columns[column].meaning.kind;
            const RowHash hash = row_hash_part(sheet, index, column);
            row->hash += hash;
            row->expect_hash += kind == COLUMN_EXPECT || kind == COLUMN_REASON ? hash : 0;
        }
        for (int number = 0; number < sheet->added_count; number++) {
            added[number] = added_hash(sheet, index, sheet->added[number]);
        }
    }
}

static void describe_old_rows(Sheet *sheet, RowHash model, Arena *arena) {
    find_usual_model(sheet, model);
    find_added_columns(sheet);
    describe_rows(sheet, arena);
}

MergeRows csv_old_rows(const Merge *merge, const char *model_path) {
    Sheet sheet = {0};
    if (!read_sheet(&sheet, merge, merge->old)) {
        return (MergeRows){0};
    }
    const Span heading = decoded(&sheet.header, find_fixed(&sheet, COLUMN_MODEL));
    describe_old_rows(&sheet, hash_cell(0, heading, span_of(model_path ? model_path : "")),
                      merge->arena);
    return sheet.rows;
}

static bool has_remark(const Merger *merger, int row, int column) {
    const Sheet *old = &merger->old;
    const Span cell = decoded(&old->cells[row], column);
    if (cell.length == 0 || !old->columns[column].is_remark) {
        return false;
    }
    return old->columns[column].meaning.kind == COLUMN_GOLDEN
               ? !golden_form_is_generated(cell.start)
               : !note_is_generated(merger->merge->model, &old->rows.items[row], cell.start);
}

static void pass_on_remarks(Merger *merger) {
    Sheet *old = &merger->old;
    for (int row = 0; row < old->rows.count; row++) {
        for (int number = 0; number < old->added_count; number++) {
            Column *column = &old->columns[old->added[number]];
            column->is_remark |= column->meaning.kind == COLUMN_UNKNOWN &&
                                 (old->rows.items[row].left_out >> number & 1);
        }
    }
    merger->note_sources = rows_no_sources(merger->fresh.rows, merger->merge->arena);
    for (int row = 0; row < old->rows.count; row++) {
        bool is_annotated = false;
        for (int column = 0; column < old->width; column++) {
            is_annotated |= has_remark(merger, row, column);
        }
        if (is_annotated && old->rows.items[row].is_generated) {
            row_pass_on_note(merger->merge, old->rows, row, merger->note_sources);
        }
    }
}

static bool holds_work(const Merger *merger, int column) {
    const Sheet *old = &merger->old;
    for (int row = 0; row < old->rows.count; row++) {
        const bool stays = !old->rows.items[row].is_generated;
        if (has_remark(merger, row, column) ||
            (stays && decoded(&old->cells[row], column).length > 0)) {
            return true;
        }
    }
    return false;
}

/* The old order stands if any of the old table does. */
static void pair_columns(Merger *merger) {
    Merge *merge = merger->merge;
    const Sheet *old = &merger->old;
    bool *paired = ARENA_NEW(merge->arena, bool, merger->fresh.width);
    const int old_width = merge->kept.count + merge->remarks > 0 ? old->width : 0;
    for (int column = 0; column < old_width; column++) {
        int fresh = find_column(&merger->fresh, &old->columns[column].meaning);
        fresh = fresh >= 0 && !paired[fresh] ? fresh : -1;
        if (fresh >= 0) {
            paired[fresh] = true;
        }
        if (column != find_fixed(old, COLUMN_GENERATED) &&
            (fresh >= 0 || holds_work(merger, column))) {
            *TOOL_PUSH(merge->arena, merger->columns, merger->column_count) =
                (Pairing){column, fresh};
        }
    }
    for (int column = 0; column < merger->fresh.width; column++) {
        if (!paired[column]) {
            *TOOL_PUSH(merge->arena, merger->columns, merger->column_count) = (Pairing){-1, column};
        }
    }
}

/* Semicolons go with decimal commas, unless the table has only points. */
static bool has_decimal_commas(const Sheet *sheet) {
    bool has_point = false;
    bool has_comma = false;
    for (int column = 0; column < sheet->width; column++) {
        for (int row = 0;
             case_column_holds_numbers(&sheet->columns[column].meaning) && row < sheet->rows.count;
             row++) {
            const Span cell = decoded(&sheet->cells[row], column);
            has_point |= memchr(cell.start, '.', cell.length) != NULL;
            has_comma |= memchr(cell.start, ',', cell.length) != NULL;
        }
    }
    return sheet->separator == ';' && (has_comma || !has_point);
}

static void write_cell(const Merger *merger, Span cell) {
    buffer_append(merger->merge->output, cell.start, cell.length);
    buffer_character(merger->merge->output, merger->old.separator);
}

static void write_fresh_cell(const Merger *merger, const Cells *cells, int column) {
    Buffer *output = merger->merge->output;
    const Span cell = written(cells, column);
    if (memchr(cell.start, merger->old.separator, cell.length) && cell.start[0] != '"') {
        buffer_format(output, "\"%.*s\"%c", SPAN_ARGUMENTS(cell), merger->old.separator);
        return;
    }
    const size_t start = output->length;
    write_cell(merger, cell);
    double number = 0;
    char *point = memchr(output->bytes + start, '.', cell.length);
    if (point && merger->has_decimal_commas && number_parse(cell, &number) &&
        case_column_holds_numbers(&merger->fresh.columns[column].meaning)) {
        *point = ',';
    }
}

static void write_header(const Merger *merger) {
    const Merge *merge = merger->merge;
    buffer_append(merge->output, merger->old.title.start, merger->old.title.length);
    for (int index = 0; index < merger->column_count; index++) {
        const Pairing column = merger->columns[index];
        if (column.fresh >= 0) {
            write_fresh_cell(merger, &merger->fresh.header, column.fresh);
        } else {
            write_cell(merger, written(&merger->old.header, column.old));
        }
    }
    BUFFER_JOIN(
        merge->output,
        case_column_heading(merge->model, case_column_words[COLUMN_GENERATED], merge->arena),
        merger->old.line_end);
}

static void write_fresh_row(const Merger *merger, int row) {
    const int source = merger->note_sources[row];
    for (int index = 0; index < merger->column_count; index++) {
        const Pairing column = merger->columns[index];
        if (source >= 0 && has_remark(merger, source, column.old)) {
            write_cell(merger, written(&merger->old.cells[source], column.old));
        } else {
            write_fresh_cell(merger, &merger->fresh.cells[row], column.fresh);
        }
    }
    BUFFER_JOIN(merger->merge->output, row_mark(merger->merge, &merger->fresh.rows.items[row]),
                merger->old.line_end);
}

static void write_kept_row(const Merger *merger, int row) {
    const Cells *cells = &merger->old.cells[row];
    for (int index = 0; index < merger->column_count; index++) {
        write_cell(merger, written(cells, merger->columns[index].old));
    }
    const Span mark = written(cells, find_fixed(&merger->old, COLUMN_GENERATED));
    buffer_append(merger->merge->output, mark.start, mark.length);
    buffer_text(merger->merge->output, merger->old.line_end);
}

/* A mark covers the headings of its row's cells. So where marked rows stay, a column that has a
 * former name keeps it. */
static void keep_old_headings(const Sheet *old, Sheet *fresh) {
    for (int column = 0; column < fresh->header.count; column++) {
        const int match = find_column(old, &fresh->columns[column].meaning);
        if (match >= 0 &&
            !name_equals(decoded(&old->header, match), decoded(&fresh->header, column))) {
            fresh->header.decoded[column] = old->header.decoded[match];
            fresh->header.written[column] = old->header.written[match];
        }
    }
}

static void add_whole_hashes(MergeRows fresh, const Merge *merge) {
    const Table table = boundary_cases_table(merge->boundaries, NULL, WORLD_WHOLE, merge->arena);
    Buffer text = tool_buffer();
    csv_write_table(&table, &text);
    const Source source = {"", span_of(buffer_finish(&text, merge->arena))};
    Sheet whole = {0};
    if (read_sheet(&whole, merge, &source)) {
        describe_rows(&whole, merge->arena);
        for (int row = 0; row < fresh.count && row < whole.rows.count; row++) {
            fresh.items[row].whole_hash = whole.rows.items[row].hash;
        }
    }
}

bool merge_csv(Merge *merge, const Source *fresh) {
    Merger merger = {merge, .old = {.separator = ',', .line_end = "\n"}};
    Sheet *old = &merger.old;
    if (!read_sheet(&merger.fresh, merge, fresh) ||
        (merge->old && !read_sheet(old, merge, merge->old))) {
        return false;
    }
    if (merge->kind == MERGE_REPLAY && old->rows.count > 1 && merge->model->has_former_names) {
        keep_old_headings(old, &merger.fresh);
    }
    const RowHash today = commonest_cell(&merger.fresh, find_fixed(&merger.fresh, COLUMN_MODEL));
    find_usual_model(&merger.fresh, today);
    describe_old_rows(old, today, merge->arena);
    describe_rows(&merger.fresh, merge->arena);
    if (merge->old && merge->boundaries) {
        add_whole_hashes(merger.fresh.rows, merge);
    }
    rows_find_generated(merge, old->rows, merger.fresh.rows);
    pass_on_remarks(&merger);
    merge_list_kept(merge, old->rows);
    pair_columns(&merger);
    merger.has_decimal_commas = has_decimal_commas(old);
    write_header(&merger);
    for (int row = 0; row < merger.fresh.rows.count; row++) {
        write_fresh_row(&merger, row);
    }
    for (int row = 0; row < old->rows.count; row++) {
        if (!old->rows.items[row].is_generated) {
            write_kept_row(&merger, row);
        }
    }
    return true;
}
