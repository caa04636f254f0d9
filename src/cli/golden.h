/* The golden file: a first line with the format's number, then a section for each case. */
#ifndef CLI_GOLDEN_H
#define CLI_GOLDEN_H

#include "scenario/file.h"

typedef struct {
    Span *sections; /* each from its `== ` on, without its last line ends */
    int count;
    const char *fault; /* why the text is not a golden of this format, or NULL */
} Golden;

bool golden_has_header(Span text);
/* `text` is terminated, and may have any line ending. */
Golden golden_parse(Span text, Arena *arena);

/* The text of a golden with no sections. */
Pieces golden_begin(Arena *arena);
/* The text borrows the section. */
void golden_add_section(Pieces *text, Span section, Arena *arena);

/* Without line ends at its end. */
Span section_trim(Span section);
/* The first line, after its `== `: `NAME: OUTCOME`. */
Span section_heading(Span section);
/* The OUTCOME of the heading. No start if the section has another name. */
Span section_outcome(Span section, Span name);
/* The length of the heading up to its last ": " that starts before `limit`, or 0. */
size_t heading_name_length(Span heading, size_t limit);

#endif
