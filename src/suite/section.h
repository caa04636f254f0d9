/* The text of a golden's section, read back into blocks, cells and rows.
 *
 * The golden's section and the one just written go through the same reader, so folding and escapes
 * cannot make equal rows differ. A golden may have been edited by hand, so nothing here assumes
 * that it is well formed. */
#ifndef SUITE_SECTION_H
#define SUITE_SECTION_H

#include "platform/memory.h"

/* How the text writer starts a section, and a subheading within one. */
#define SECTION_START "== "
#define SUBHEADING_START "-- "

/* Without line ends at its end. */
Span section_trim(Span section);
/* The first line, after its `== `: `NAME: OUTCOME`. */
Span section_heading(Span section);
/* The OUTCOME of the heading. No start if the section has another name. */
Span section_outcome(Span section, Span name);
/* The length of the heading up to its last ": " that starts before `limit`, or 0. */
size_t heading_name_length(Span heading, size_t limit);

/* Each without its line end. They point into the text. */
Pieces split_lines(Span text, Arena *arena);

/* Empty lines divide a section into blocks. */
typedef struct {
    Pieces *blocks; /* the lines of each, of which there is at least one */
    int count;
} Section;

Section section_read(Span text, Arena *arena);

/* Takes the first cell off a line of a table, and the two or more spaces after it. Empty at the
 * end. */
Span line_take_cell(Span *line);
/* The width of a column depends on the other rows, so rows are compared in this form. */
Span line_with_single_spaces(Span line, Arena *arena);

typedef enum { SHOWN_FACT, SHOWN_RULE, SHOWN_TRANSITION, SHOWN_ACTION, SHOWN_FACTOR } ShownKind;

/* A row of one of the tables of an explanation. A cell that its table lacks is empty. */
typedef struct {
    ShownKind kind;
    Span name, value;
    Span source; /* the column From, or Condition */
    Span remark; /* the last column, unfolded */
    size_t indent;
} ShownRow;

typedef struct {
    ShownRow *items;
    int count;
} ShownRows;

/* None if the block is not such a table. */
ShownRows block_rows(Pieces block, Arena *arena);

#endif
