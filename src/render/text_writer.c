/* Documents as plain text, for terminals and goldens. Users keep goldens, so these bytes must not
 * change; suite/section.c reads them back, and relies on an empty line between blocks and on at
 * least two spaces between columns. */
#include "platform/width.h"
#include "render/document.h"
#include "suite/section.h"

#include <math.h>

enum {
    GAP = 2,
    PAGE_WIDTH = 100,
    NARROWEST_WRAP = 30,
    NARROWEST_COLUMN = 12,
    NARROWEST_PROSE = 22,
    PROSE_DISCOUNT = 5,
    /* One very long cell runs over, rather than padding every other row to its width. */
    WIDEST_COLUMN = 200,
};

void colour_begin(Buffer *output, bool coloured, Colour colour) {
    static const char *const codes[] = {"", "1", "2", "31", "32", "33", "34", "35", "36"};
    if (coloured && colour != COLOUR_NONE) {
        BUFFER_JOIN(output, "\033[", codes[colour], "m");
    }
}

void colour_end(Buffer *output, bool coloured, Colour colour) {
    if (coloured && colour != COLOUR_NONE) {
        buffer_text(output, "\033[0m");
    }
}

void terminal_text(Buffer *output, bool coloured, Colour colour, const char *text) {
    colour_begin(output, coloured, colour);
    text_append_visible(output, span_of(text));
    colour_end(output, coloured, colour);
}

void terminal_line(Buffer *output, bool coloured, Colour colour, const char *text) {
    terminal_text(output, coloured, colour, text);
    buffer_character(output, '\n');
}

typedef struct {
    const Table *table;
    bool coloured;
    Buffer *output;
    Buffer visible; /* the last cell that was not plain */
    size_t *widths;
} TableLayout;

static Span shown_text(TableLayout *layout, const TableCell *cell, size_t *width) {
    if (cell->plain) {
        *width = cell->text.length;
        return cell->text;
    }
    layout->visible.length = 0;
    text_append_visible(&layout->visible, cell->text);
    const Span text = {layout->visible.bytes, layout->visible.length};
    *width = text_width(text);
    return text;
}

/* Every cell of a text table comes through here, so it avoids calls where it can. */
static void write_piece(const TableLayout *layout, size_t spaces, Span text, Colour colour) {
    Buffer *output = layout->output;
    buffer_reserve(output, spaces);
    memset(output->bytes + output->length, ' ', spaces);
    output->length += spaces;
    if (layout->coloured) {
        colour_begin(output, layout->coloured, colour);
    }
    buffer_append(output, text.start, text.length);
    if (layout->coloured) {
        colour_end(output, layout->coloured, colour);
    }
}

static void end_line(Buffer *output) {
    while (output->length > 0 && output->bytes[output->length - 1] == ' ') {
        output->length--;
    }
    buffer_character(output, '\n');
}

size_t first_line_length(Span text, size_t room) {
    size_t length = 0;
    size_t width = 0;
    while (length < text.length) {
        const char *space = memchr(text.start + length + 1, ' ', text.length - length - 1);
        const size_t end = space ? (size_t)(space - text.start) : text.length;
        width += text_width((Span){text.start + length, end - length});
        if (width > room && length > 0) {
            break;
        }
        length = end;
    }
    return length;
}

static void write_wrapped(const TableLayout *layout, size_t spaces, size_t indent, Span text,
                          Colour colour) {
    const size_t room = indent + NARROWEST_WRAP < PAGE_WIDTH ? PAGE_WIDTH - indent : NARROWEST_WRAP;
    while (text.length > 0) {
        const size_t length = first_line_length(text, room);
        write_piece(layout, spaces, (Span){text.start, length}, colour);
        text = span_trim((Span){text.start + length, text.length - length});
        if (text.length > 0) {
            end_line(layout->output);
        }
        spaces = indent;
    }
}

static void write_row(TableLayout *layout, int row) {
    const Table *table = layout->table;
    size_t spaces = 0;
    size_t indent = 0;
    for (int column = 0; column < table->column_count; column++) {
        const TableCell *cell = table_cell(table, row, column);
        const Colour colour = row == 0 ? COLOUR_DIM : cell->colour;
        size_t width = 0;
        const Span text = shown_text(layout, cell, &width);
        const size_t slack = width < layout->widths[column] ? layout->widths[column] - width : 0;
        const size_t before = table->right_aligned[column] ? slack : 0;
        if (table->wraps && column == table->column_count - 1 && indent + width > PAGE_WIDTH) {
            write_wrapped(layout, spaces, indent, text, colour);
        } else if (text.length > 0) {
            write_piece(layout, spaces + before, text, colour);
        }
        spaces = (text.length > 0 ? slack - before : spaces + slack) + GAP;
        indent += layout->widths[column] + GAP;
    }
    end_line(layout->output);
}

/* About how many lines the table gains if this column is one character narrower. A name reads
 * worse for being folded than the last column does. */
static double narrowing_cost(TableLayout *layout, int column) {
    const size_t room = layout->widths[column];
    size_t folded = 0;
    for (int row = 0; row <= table_row_count(layout->table); row++) {
        size_t width = 0;
        shown_text(layout, table_cell(layout->table, row, column), &width);
        folded += width >= room ? width : 0;
    }
    const bool is_prose = column == layout->table->column_count - 1 && room > NARROWEST_PROSE;
    return room <= NARROWEST_COLUMN
               ? INFINITY
               : (double)folded / (double)(room * room) / (is_prose ? PROSE_DISCOUNT : 1);
}

static void narrow_columns(TableLayout *layout) {
    const int count = layout->table->column_count;
    double *costs = ARENA_NEW(layout->table->arena, double, count);
    size_t total = (size_t)(count - 1) * GAP;
    for (int column = 0; column < count; column++) {
        total += layout->widths[column];
        costs[column] = narrowing_cost(layout, column);
    }
    for (; total > WIDE_PAGE; total--) {
        int cheapest = 0;
        for (int column = 1; column < count; column++) {
            cheapest = costs[column] < costs[cheapest] ? column : cheapest;
        }
        if (isinf(costs[cheapest])) {
            return;
        }
        layout->widths[cheapest]--;
        costs[cheapest] = narrowing_cost(layout, cheapest);
    }
}

/* Each cell goes on in its own column, indented, for as many lines as it needs. */
static void write_folded_row(TableLayout *layout, int row) {
    const Table *table = layout->table;
    Span *rests = ARENA_NEW(table->arena, Span, table->column_count);
    for (int column = 0; column < table->column_count; column++) {
        size_t width = 0;
        const Span text = shown_text(layout, table_cell(table, row, column), &width);
        rests[column] = (Span){arena_copy_text(table->arena, text.start, text.length), text.length};
    }
    for (size_t indent = 0, left = 1; left > 0; indent = GAP) {
        size_t spaces = left = 0;
        for (int column = 0; column < table->column_count; column++) {
            Span *rest = &rests[column];
            const size_t room = layout->widths[column] - (rest->length > 0 ? indent : 0);
            const Span piece =
                text_within_width((Span){rest->start, first_line_length(*rest, room)}, room);
            write_piece(layout, spaces + layout->widths[column] - room, piece,
                        row == 0 ? COLOUR_DIM : table_cell(table, row, column)->colour);
            spaces = room - text_width(piece) + GAP;
            *rest = span_trim(span_skip(*rest, piece.length));
            left += rest->length;
        }
        end_line(layout->output);
    }
}

void text_write_table(const Table *table, bool coloured, Buffer *output) {
    TableLayout layout = {table, coloured, output, tool_buffer(),
                          ARENA_NEW(table->arena, size_t, table->column_count)};
    const int last_row = table_row_count(table);
    for (int row = table->headless; row <= last_row; row++) {
        for (int column = 0; column < table->column_count; column++) {
            size_t width = 0;
            shown_text(&layout, table_cell(table, row, column), &width);
            width = table->fits_page && width > WIDE_PAGE ? WIDE_PAGE : width;
            if (width > layout.widths[column] && width <= WIDEST_COLUMN) {
                layout.widths[column] = width;
            }
        }
    }
    if (table->fits_page) {
        narrow_columns(&layout);
    }
    for (int row = table->headless; row <= last_row; row++) {
        (table->fits_page ? write_folded_row : write_row)(&layout, row);
    }
    buffer_release(&layout.visible);
}

static void write_heading(const DocumentBlock *block, bool coloured, Buffer *output) {
    colour_begin(output, coloured, COLOUR_BOLD);
    buffer_text(output, SECTION_START);
    text_append_visible(output, span_of(block->text));
    if (block->outcome) {
        buffer_text(output, ": ");
        text_append_visible(output, span_of(block->outcome));
    }
    colour_end(output, coloured, COLOUR_BOLD);
    buffer_character(output, '\n');
}

static void write_verbatim(const DocumentBlock *block, bool coloured, Buffer *output) {
    size_t written = 0;
    for (int index = 0; index < block->run_count; index++) {
        const ColourRun run = block->runs[index];
        buffer_append(output, block->lines.start + written, run.start - written);
        colour_begin(output, coloured, run.colour);
        buffer_append(output, block->lines.start + run.start, run.end - run.start);
        colour_end(output, coloured, run.colour);
        written = run.end;
    }
    buffer_append(output, block->lines.start + written, block->lines.length - written);
}

/* Indented and folded, as the last column of a table whose first is empty. */
static void write_detail(const DocumentBlock *block, bool coloured, Buffer *output) {
    Arena scratch = tool_arena();
    Table table = TABLE_MAKE(&scratch, "", "");
    table.headless = table.wraps = true;
    TABLE_ROW(&table, block->colour, "", block->text);
    text_write_table(&table, coloured, output);
    arena_release(&scratch);
}

static void write_long_paragraph(const DocumentBlock *block, bool coloured, Buffer *output) {
    Arena scratch = tool_arena();
    Table table = TABLE_MAKE(&scratch, "");
    table.headless = table.fits_page = true;
    TABLE_ROW(&table, block->colour, block->text);
    text_write_table(&table, coloured, output);
    arena_release(&scratch);
}

void text_write_block(const DocumentBlock *block, bool coloured, Buffer *output) {
    if (!block->is_first && !block_is_attached(block->kind)) {
        buffer_character(output, '\n');
    }
    switch (block->kind) {
    case BLOCK_HEADING:
        write_heading(block, coloured, output);
        break;
    case BLOCK_SUBHEADING:
        buffer_text(output, SUBHEADING_START);
        terminal_line(output, coloured, COLOUR_BOLD, block->text);
        break;
    case BLOCK_TITLE:
    case BLOCK_PARAGRAPH:
    case BLOCK_LINE:
    case BLOCK_POSTSCRIPT:
        terminal_line(output, coloured, block->colour, block->text);
        break;
    case BLOCK_LONG_PARAGRAPH:
        write_long_paragraph(block, coloured, output);
        break;
    case BLOCK_LIST:
        for (int index = 0; index < block->items.count; index++) {
            BUFFER_JOIN(output, block->text, ": ");
            terminal_line(output, coloured, block->colour, block->items.items[index]);
        }
        break;
    case BLOCK_TABLE:
    case BLOCK_CHART:
        text_write_table(block->table, coloured, output);
        break;
    case BLOCK_VERBATIM:
        write_verbatim(block, coloured, output);
        break;
    case BLOCK_DETAIL:
        write_detail(block, coloured, output);
        break;
    case BLOCK_CODE:
        buffer_repeat(output, ' ', GAP);
        terminal_line(output, coloured, block->colour, block->text);
        break;
    case BLOCK_PICTURE:
        break;
    }
}
