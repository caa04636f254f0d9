/* Documents as GitHub's Markdown. */
#include "render/document.h"
#include "render/escape.h"

/* Escapes what would make the line a list, a quote, a heading or a rule. */
static void escape_block_start(Buffer *output, const char **text) {
    *text += strspn(*text, " ");
    const size_t digits = strspn(*text, "0123456789");
    const char mark = (*text)[digits];
    const bool numbered = (mark == '.' || mark == ')') && strchr(" ", (*text)[digits + 1]);
    if (digits > 0 ? numbered : mark && strchr("-+=>", mark)) {
        buffer_append(output, *text, digits);
        buffer_character(output, '\\');
        buffer_character(output, mark);
        *text += digits + 1;
    }
}

static void write_line(Buffer *output, const char *text) {
    escape_block_start(output, &text);
    escape_markdown(output, text);
    buffer_character(output, '\n');
}

static void write_heading(const DocumentBlock *block, Buffer *output) {
    buffer_text(output, "## ");
    escape_markdown(output, block->text);
    if (block->outcome) {
        buffer_text(output, ": ");
        escape_markdown(output, block->outcome);
    }
    buffer_character(output, '\n');
}

/* Markdown drops ordinary spaces at the start of a cell, so an em space stands for each level. */
static void write_cell(const TableCell *cell, Arena *arena, Buffer *output) {
    const char *text = cell->text.start;
    if (cell->depth > 0) {
        escape_markdown(output, arena_copy_text(arena, text, cell->gutter));
        for (int level = 0; level < cell->depth; level++) {
            buffer_text(output, "\u2003");
        }
        text += cell->gutter + (size_t)cell->depth * SPACES_A_LEVEL;
    }
    escape_markdown(output, text);
}

static void write_table(const Table *table, Buffer *output) {
    for (int row = 0; row <= table_row_count(table); row++) {
        for (int column = 0; column < table->column_count; column++) {
            buffer_text(output, "| ");
            write_cell(table_cell(table, row, column), table->arena, output);
            buffer_character(output, ' ');
        }
        buffer_text(output, "|\n");
        for (int column = 0; row == 0 && column < table->column_count; column++) {
            buffer_text(output, table->right_aligned[column] ? "|--:" : "|---");
        }
        buffer_text(output, row == 0 ? "|\n" : "");
    }
}

/* Four spaces make a line code, and unlike a fence they cannot be closed from inside. */
#define CODE_INDENT "    "

static void write_chart(const Table *table, Buffer *output) {
    Buffer text = tool_buffer();
    text_write_table(table, false, &text);
    for (const char *line = buffer_string(&text); *line;) {
        const size_t length = strcspn(line, "\n") + 1;
        buffer_text(output, CODE_INDENT);
        buffer_append(output, line, length);
        line += length;
    }
    buffer_release(&text);
}

void markdown_write_block(const DocumentBlock *block, bool coloured, Buffer *output) {
    (void)coloured;
    if (!block->is_first && block->kind != BLOCK_LINE) {
        buffer_character(output, '\n');
    }
    switch (block->kind) {
    case BLOCK_HEADING:
        write_heading(block, output);
        break;
    case BLOCK_SUBHEADING:
    case BLOCK_TITLE:
        buffer_text(output, "### ");
        write_line(output, block->text);
        break;
    case BLOCK_PARAGRAPH:
    case BLOCK_LONG_PARAGRAPH:
    case BLOCK_LINE:
    case BLOCK_POSTSCRIPT:
    case BLOCK_DETAIL:
        write_line(output, block->text);
        break;
    case BLOCK_LIST:
        for (int index = 0; index < block->items.count; index++) {
            BUFFER_JOIN(output, "- ", block->text, ": ");
            write_line(output, block->items.items[index]);
        }
        break;
    case BLOCK_TABLE:
        write_table(block->table, output);
        break;
    case BLOCK_CHART:
        write_chart(block->table, output);
        break;
    case BLOCK_VERBATIM:
        /* No user's name can close the fence: renderers indent each by four spaces, or put more
         * after it on its line. */
        buffer_text(output, "```text\n");
        buffer_append(output, block->lines.start, block->lines.length);
        buffer_text(output, "```\n");
        break;
    case BLOCK_CODE:
        buffer_text(output, CODE_INDENT);
        terminal_line(output, false, COLOUR_NONE, block->text);
        break;
    case BLOCK_PICTURE:
        break;
    }
}
