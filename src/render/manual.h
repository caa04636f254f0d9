/* The manual's pages as text for a terminal, from their mdoc source. It knows the macros that the
 * pages use and no others; tests/cli/help.sh holds it to mandoc, word for word. */
#ifndef RENDER_MANUAL_H
#define RENDER_MANUAL_H

#include "platform/memory.h"

typedef struct {
    const char *heading; /* as it is shown */
    Span source;         /* from the heading on; a section has its subsections */
} ManualSection;

typedef struct {
    ManualSection *items;
    int count;
} ManualSections;

/* Sections and subsections, in order. */
ManualSections manual_sections(const char *page, Arena *arena);
/* A page, or a section's source. */
void manual_write(Span source, bool coloured, Buffer *output);

#endif
