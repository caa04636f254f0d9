/* The answer to a `why`, as text, Markdown, JSON or CSV. */
#ifndef RENDER_WHY_H
#define RENDER_WHY_H

#include "analyze/why/why.h"
#include "render/style.h"

void render_why(Buffer *output, const Why *why, Style style, Arena *arena);

void why_write_json(Buffer *output, const Why *why);
/* A row for each input of each change. */
void why_write_csv(Buffer *output, const Why *why, Arena *arena);

#endif
