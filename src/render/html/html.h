/* The parts of the report's page. Every `text` is the user's own, and is escaped here. */
#ifndef RENDER_HTML_HTML_H
#define RENDER_HTML_HTML_H

#include "render/table.h"

/* `kind` is the element's class, or NULL. */
void html_element(Buffer *output, const char *tag, const char *kind, const char *text);
/* Lines in a fixed-width font, as a terminal shows them. */
void html_lines(Buffer *output, Span text);
/* Nothing for a table with no rows. */
void html_table(Buffer *output, const Table *table);
/* A picture from render/svg. Its ids are made its own by `number`, which no other may have. */
void html_picture(Buffer *output, const char *svg, int number);
/* Two texts in two columns, with the lines that differ marked. */
void html_side_by_side(Buffer *output, Span expected, Span actual, Arena *arena);

typedef enum { MOOD_PLAIN, MOOD_GOOD, MOOD_WARNING, MOOD_BAD } Mood;

/* A short label in a coloured patch. */
void html_badge(Buffer *output, Mood mood, const char *text);

/* A list of entries that unfold. All but the first few stay unparsed text until page.js shows them,
 * so a long list costs the browser little. */
typedef struct {
    Buffer html;
    int count;
} HtmlList;

/* The line that an entry shows when it is folded. */
typedef struct {
    const char *name;
    const char *outcome, *place; /* either may be NULL */
    const char *badge;
    Mood mood;
    bool open;
} HtmlEntry;

/* Write the body to the list's `html` between these two. */
void html_entry_begin(HtmlList *list, HtmlEntry entry);
void html_entry_end(HtmlList *list);
void html_list_write(const HtmlList *list, Buffer *output);

#endif
