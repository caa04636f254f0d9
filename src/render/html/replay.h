/* A replayed log as a page to scrub through. replay.c writes what each NPC did, as JSON for the
 * page's scripts to draw, and replay_moment.c what the page says of one row. */
#ifndef RENDER_HTML_REPLAY_H
#define RENDER_HTML_REPLAY_H

#include "render/html/html.h"
#include "render/results.h"

typedef struct {
    const Replay *replay;
    const ReplayRecord *record;
    ReplayNames names;
    const char *part; /* the options that chose a part of the log, or NULL */
    npcwhy_world *world;
} ReplayPage;

/* Gives a sentence on what the page leaves out, or NULL if it has every row. */
const char *replay_page_write(const ReplayPage *page, Buffer *output, Arena *arena);

/* ---- replay_moment.c ---- */

/* The decision as HTML. Gives the lines of its whole explanation, as a measure of the work. */
int moment_write_html(const Moment *moment, const MomentContents *contents, npcwhy_world *world,
                      Buffer *output, Arena *arena);

/* The moments of one model say the same things with other numbers. So their HTML is cut into
 * phrases, which are stored once, and a moment is a list of phrases with numbers between them. */
typedef struct {
    Arena *arena;
    Names phrases;
} Phrasebook;

/* Appends to `code` what `expand` in replay_log.js turns back into the text. */
void phrasebook_encode(Phrasebook *book, Span text, Buffer *code);

#endif
