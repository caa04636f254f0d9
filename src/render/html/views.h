/* What the report draws of a decision and of a model. */
#ifndef RENDER_HTML_VIEWS_H
#define RENDER_HTML_VIEWS_H

#include "analyze/check/check.h"
#include "analyze/edges/boundaries.h"
#include "explain/explanation.h"

/* A bar for each score of each `best` group, with its margin. The world must still hold the
 * explained decision. */
void html_score_bars(Buffer *output, const Explanation *explanation, const npcwhy_world *world);

void html_model_tree(Buffer *output, const Model *model, Arena *arena);
void html_curves(Buffer *output, const Model *model, Arena *arena);

void html_check(Buffer *output, const CheckReport *report, Arena *arena);
void html_boundaries(Buffer *output, const Boundaries *boundaries, Arena *arena);

#endif
