#include "suite/section.h"

#include "platform/width.h"
#include "scenario/lines.h"

enum { MOST_COLUMNS = 4, GUTTER = 2 };

Span section_trim(Span section) {
    while (section.length > 0 && section.start[section.length - 1] == '\n') {
        section.length--;
    }
    return section;
}

Span section_heading(Span section) {
    const size_t skipped = strlen(SECTION_START);
    if (section.length < skipped) {
        return span_of("");
    }
    const char *start = section.start + skipped;
    const char *end = memchr(start, '\n', section.length - skipped);
    return (Span){start, end ? (size_t)(end - start) : section.length - skipped};
}

size_t heading_name_length(Span heading, size_t limit) {
    while (limit-- > 0) {
        if (limit + 1 < heading.length && memcmp(heading.start + limit, ": ", 2) == 0) {
            return limit;
        }
    }
    return 0;
}

Span section_outcome(Span section, Span name) {
    const Span heading = section_heading(section);
    const size_t skipped = name.length + 2;
    const bool named = heading.length >= skipped &&
                       memcmp(heading.start, name.start, name.length) == 0 &&
                       memcmp(heading.start + name.length, ": ", 2) == 0;
    return named ? (Span){heading.start + skipped, heading.length - skipped} : (Span){0};
}

Pieces split_lines(Span text, Arena *arena) {
    Pieces spans = {0};
    LineReader lines = lines_from_text(text.length > 0 ? text : span_of(""));
    while (lines_next(&lines)) {
        pieces_add(&spans, lines.line.text, arena);
    }
    lines_release(&lines);
    return spans;
}

Section section_read(Span text, Arena *arena) {
    const Pieces lines = split_lines(text, arena);
    Section section = {0};
    for (int index = 0; index < lines.count; index++) {
        if (lines.items[index].length == 0) {
            continue;
        }
        if (section.count == 0 || lines.items[index - 1].length == 0) {
            *TOOL_PUSH(arena, section.blocks, section.count) = (Pieces){&lines.items[index], 0};
        }
        section.blocks[section.count - 1].count++;
    }
    return section;
}

Span line_take_cell(Span *line) {
    const Span rest = span_trim(*line);
    const char *end = rest.start + rest.length;
    const char *gap = memchr(rest.start, ' ', rest.length);
    /* The text is trimmed, so no space is its last byte. */
    while (gap && gap[1] != ' ') {
        gap = memchr(gap + 1, ' ', (size_t)(end - gap - 1));
    }
    const Span cell = {rest.start, (size_t)((gap ? gap : end) - rest.start)};
    *line = span_trim(span_skip(rest, cell.length));
    return cell;
}

Span line_with_single_spaces(Span line, Arena *arena) {
    line = span_trim(line);
    char *words = ARENA_NEW(arena, char, line.length + 1);
    size_t length = 0;
    for (size_t index = 0; index < line.length; index++) {
        if (line.start[index] != ' ' || line.start[index - 1] != ' ') {
            words[length++] = line.start[index];
        }
    }
    return (Span){words, length};
}

/* Where the columns of a table start. A cell may hold two spaces or be empty, so only the headings
 * can say. */
typedef struct {
    ShownKind kind;
    size_t starts[MOST_COLUMNS];
    int count; /* 0 for any other block */
} Columns;

static Columns read_headings(Span line) {
    static const char *const firsts[] = {"Input", "Rule", "Transition", "Action"};
    static const char *const lasts[] = {"Value", "Result", "Result", "Verdict"};
    Columns columns = {0};
    Span first = {0}, last = {0};
    for (Span rest = line; rest.length > 0 && columns.count < MOST_COLUMNS; columns.count++) {
        last = line_take_cell(&rest);
        first = columns.count == 0 ? last : first;
        columns.starts[columns.count] = columns.count == 0 ? 0 : (size_t)(last.start - line.start);
    }
    for (ShownKind kind = SHOWN_FACT; kind <= SHOWN_ACTION; kind++) {
        if (span_equals(first, span_of(firsts[kind])) && span_equals(last, span_of(lasts[kind]))) {
            columns.kind = kind;
            return columns;
        }
    }
    return (Columns){0};
}

static size_t indent_of(Span line) {
    size_t length = 0;
    while (length < line.length && line.start[length] == ' ') {
        length++;
    }
    return length;
}

static ShownRow read_row(const Columns *columns, Span line) {
    Span cells[MOST_COLUMNS] = {0};
    for (int column = 0; column + 1 < columns->count; column++) {
        cells[column] =
            text_within_width(line, columns->starts[column + 1] - columns->starts[column]);
        line = span_skip(line, cells[column].length);
    }
    const bool has_score = columns->count == MOST_COLUMNS;
    const Span none = span_of("");
    ShownRow row = {columns->kind, cells[0], .value = has_score ? span_trim(cells[1]) : none,
                    .source = columns->count > 2 ? span_trim(cells[columns->count - 2]) : none,
                    .remark = span_trim(line)};
    if (row.kind == SHOWN_ACTION && row.name.length >= GUTTER) {
        row.name = span_skip(row.name, GUTTER);
        row.indent = indent_of(row.name);
    }
    row.name = span_trim(row.name);
    if (row.kind == SHOWN_ACTION && span_starts_with(row.name, ". ")) {
        row.kind = SHOWN_FACTOR;
        row.name = span_skip(row.name, strlen(". "));
    }
    return row;
}

static bool is_folded(const Columns *columns, Pieces block, int line) {
    return line < block.count &&
           indent_of(block.items[line]) >= columns->starts[columns->count - 1];
}

ShownRows block_rows(Pieces block, Arena *arena) {
    const Columns columns = read_headings(block.items[0]);
    ShownRows rows = {ARENA_NEW(arena, ShownRow, columns.count > 0 ? block.count : 0), 0};
    Buffer remark = tool_buffer();
    for (int line = 1; columns.count > 0 && line < block.count; line++) {
        ShownRow *row = &rows.items[rows.count++];
        *row = read_row(&columns, block.items[line]);
        if (!is_folded(&columns, block, line + 1)) {
            continue;
        }
        buffer_append(&remark, row->remark.start, row->remark.length);
        while (is_folded(&columns, block, line + 1)) {
            const Span more = span_trim(block.items[++line]);
            buffer_character(&remark, ' ');
            buffer_append(&remark, more.start, more.length);
        }
        row->remark = span_of(buffer_take(&remark, arena));
    }
    buffer_release(&remark);
    return rows;
}
