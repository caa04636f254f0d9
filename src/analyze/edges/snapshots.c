#include "analyze/edges/snapshots.h"

#include "scenario/timeline.h"

bool case_each_snapshot(const Case *subject, npcwhy_world *world, SeeSnapshot *see, void *context,
                        Diagnostics *diagnostics) {
    if (case_kind(subject) == CASE_SNAPSHOT) {
        see(context, subject);
        return true;
    }
    Arena arena = tool_arena();
    Timeline timeline;
    const bool walks = subject->steps && timeline_read(&timeline, subject, &arena, diagnostics);
    if (walks) {
        for (TimelineWalk walk = timeline_walk(&timeline, world, &arena); timeline_next(&walk);) {
            see(context, &walk.now);
        }
    }
    arena_release(&arena);
    return walks;
}
