/* The parts of a report, each after an empty line. */
#ifndef RENDER_PARAGRAPH_H
#define RENDER_PARAGRAPH_H

#include "render/table.h"

/* Both write nothing for NULL text, or for a table with no rows. */
void paragraph_write(Buffer *output, Style style, Colour colour, const char *text);
void paragraph_write_table(Buffer *output, Style style, const Table *table);

#endif
