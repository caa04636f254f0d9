/* How output is to look, and the lines and phrases that every kind of output uses. */
#ifndef RENDER_STYLE_H
#define RENDER_STYLE_H

#include "base/buffer.h"

typedef enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_MARKDOWN,
    FORMAT_SVG,
    FORMAT_COUNT,
} Format;

typedef struct {
    Format format;
    bool colour; /* only ever with FORMAT_TEXT */
} Style;

typedef enum {
    COLOUR_NONE,
    COLOUR_BOLD,
    COLOUR_DIM,
    COLOUR_RED,
    COLOUR_GREEN,
    COLOUR_YELLOW,
    COLOUR_BLUE,
    COLOUR_MAGENTA,
    COLOUR_CYAN,
} Colour;

/* Both do nothing unless the style has colour. */
void colour_begin(Buffer *output, Style style, Colour colour);
void colour_end(Buffer *output, Style style, Colour colour);

/* Users' text, made safe for a terminal or for Markdown, with no line end. */
void render_text(Buffer *output, Style style, Colour colour, const char *text);
/* The same, as one line. In Markdown, leave an empty line between paragraphs. */
void render_line(Buffer *output, Style style, Colour colour, const char *text);
/* The same, after an empty line. */
void render_spaced_line(Buffer *output, Style style, Colour colour, const char *text);
/* The line `== NAME: OUTCOME`, or `## NAME: OUTCOME` in Markdown. `outcome` may be NULL. */
void render_heading(Buffer *output, Style style, const char *name, const char *outcome);

/* `a, b and 3 more`, not yet escaped, with `lead` before each name that is shown. */
const char *list_names(const char *const *names, int count, int most, const char *lead,
                       Arena *arena);

/* "" for 1, and "s" for any other count. */
static inline const char *plural(long long count) {
    return count == 1 ? "" : "s";
}

#endif
