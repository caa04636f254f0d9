/* A timeline as a row for each step, and the full table for each switch. */
#ifndef RENDER_TIME_TIMELINE_H
#define RENDER_TIME_TIMELINE_H

#include "explain/explanation.h"
#include "render/table.h"
#include "scenario/timeline.h"

typedef struct {
    Buffer *output;
    Style style;
    const Timeline *timeline;
    npcwhy_world *world;
    Arena *arena;
    Table rows;
    Buffer outcome, details;
    int move_count; /* steps that started, switched, restarted or stopped something */
} TimelinePage;

TimelinePage timeline_page_begin(Buffer *output, const Timeline *timeline, npcwhy_world *world,
                                 Style style, Arena *arena);
/* The world must still hold the explained decision. */
void timeline_page_add(TimelinePage *page, const TimelineWalk *walk,
                       const Explanation *explanation);
/* Completes the section, in any format. */
void timeline_page_end(TimelinePage *page);

#endif
