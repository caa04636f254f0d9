#include "cli/test_coverage.h"

#include "render/coverage_report.h"
#include "scenario/snapshots.h"

struct TestCoverage {
    Arena arena;
    Invocation *invocation;
    Tracker **trackers; /* one for each model; a space points into each, so they must not move */
    int count;
};

TestCoverage *test_coverage_begin(Invocation *invocation) {
    TestCoverage *coverage = arena_create_owner(tool_allocator, sizeof *coverage);
    coverage->invocation = invocation;
    return coverage;
}

static Tracker *tracker_for(TestCoverage *coverage, const npcwhy_model *model) {
    for (int index = coverage->count - 1; index >= 0; index--) {
        if (coverage->trackers[index]->base.model == model) {
            return coverage->trackers[index];
        }
    }
    Tracker *tracker = ARENA_NEW(&coverage->arena, Tracker, 1);
    *TOOL_PUSH(&coverage->arena, coverage->trackers, coverage->count) = tracker;
    *tracker = tracker_make(model, coverage_counts, &coverage->arena);
    return tracker;
}

static void see_snapshot(void *tracker, const Case *snapshot) {
    tracker_see(tracker, snapshot);
}

/* Running the case has already reported any fault in its steps. */
void test_coverage_see(TestCoverage *coverage, const Case *subject) {
    Tracker *tracker = tracker_for(coverage, subject->model);
    npcwhy_world *world = models_world(coverage->invocation->models, subject->model);
    const bool seen = case_each_snapshot(subject, world, see_snapshot, tracker,
                                         &(Diagnostics){.arena = &coverage->arena});
    tracker->skipped += !seen;
}

void test_coverage_end(TestCoverage *coverage, JsonWriter *writer) {
    Invocation *invocation = coverage->invocation;
    Coverage *results = ARENA_NEW(&coverage->arena, Coverage, coverage->count);
    for (int index = 0; index < coverage->count; index++) {
        results[index] =
            coverage_sum_up(coverage->trackers[index], invocation->progress, &coverage->arena);
        tracker_release(coverage->trackers[index]);
    }
    if (writer) {
        coverage_write_json(results, coverage->count, writer);
    } else {
        coverage_write(results, coverage->count, invocation->style, invocation->output,
                       &coverage->arena);
    }
    arena_release(&coverage->arena);
}
