/* The parts of a page that needs no other file. Every `text` is the user's own, and is escaped
 * here. */
#ifndef RENDER_HTML_HTML_H
#define RENDER_HTML_HTML_H

#include "base/json.h"
#include "explain/explanation.h"
#include "render/format.h"

/* Write the page's body between these two. Its `style` follows shell.css, and its `script` follows
 * shell.js. Both are written as they are. */
void html_page_begin(Buffer *output, const char *title, const char *style);
void html_page_end(Buffer *output, const char *script);

/* For results whose documents are to be written as HTML. */
extern const Format html_format;
/* Its blocks are written as HTML. It has no arena. */
Document html_document(Buffer *output);

/* `kind` is the element's class, or NULL. */
void html_element(Buffer *output, const char *tag, const char *kind, const char *text);
/* Two texts in two columns, with the lines that differ marked. */
void html_side_by_side(Buffer *output, Span expected, Span actual, Arena *arena);

typedef enum { MOOD_PLAIN, MOOD_GOOD, MOOD_WARNING, MOOD_BAD } Mood;

/* A short label in a coloured patch. */
void html_badge(Buffer *output, Mood mood, const char *text);

/* A name for a link that stays the same from run to run: `case=cases/robot/margin.json:all+quiet`.
 * It needs no escaping. `name` may be NULL. */
const char *html_id(const char *kind, const char *path, const char *name, Arena *arena);
void html_link(Buffer *output, const char *id, const char *text);
/* JSON for a script to read from the element with this id. */
void html_data(Buffer *output, const char *id, Span json);

/* A list of entries that unfold. All but the first few stay unparsed text until lists.js shows
 * them, so a long list costs the browser little. */
typedef struct {
    Buffer html;
    int count;
    bool defers; /* the entry in hand, and so all after it */
} HtmlList;

enum { FIRST_SHOWN = 24 };

/* The line that an entry shows when it is folded, and what finds it. */
typedef struct {
    const char *name;
    const char *outcome, *place; /* either may be NULL */
    const char *badge;
    Mood mood;
    bool open;
    const char *id;      /* from html_id */
    const char *words;   /* more text for a filter to look in, or NULL */
    const char *case_id; /* of the case that it is about, whose words it shares; or NULL */
} HtmlEntry;

/* Write the body to the list's `html` between these two. */
void html_entry_begin(HtmlList *list, HtmlEntry entry);
void html_entry_end(HtmlList *list);
void html_list_write(const HtmlList *list, Buffer *output);

/* A bar for each score of each `best` group, with its margin. The world must still hold the
 * explained decision. */
void html_score_bars(Buffer *output, const Explanation *explanation, const npcwhy_world *world);

/* As "colours": those of the pictures, for a script to draw with. */
void html_write_colours(JsonWriter *json);

#endif
