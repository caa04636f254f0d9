#include "render/paragraph.h"

void paragraph_write(Buffer *output, Style style, Colour colour, const char *text) {
    if (text) {
        buffer_character(output, '\n');
        render_line(output, style, colour, text);
    }
}

void paragraph_write_table(Buffer *output, Style style, const Table *table) {
    if (table_row_count(table) > 0) {
        buffer_character(output, '\n');
        table_write(table, style, output);
    }
}
