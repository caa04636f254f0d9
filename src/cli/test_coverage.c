#include "cli/test_coverage.h"

#include "analyze/edges/snapshots.h"
#include "render/coverage_report.h"

struct TestCoverage {
    Arena arena;
    Invocation *invocation;
    Tally **tallies; /* one for each model; a space points into each, so they must not move */
    int count;
};

TestCoverage *test_coverage_begin(Invocation *invocation) {
    TestCoverage *coverage = arena_create_owner(tool_allocator, sizeof *coverage);
    coverage->invocation = invocation;
    return coverage;
}

static Tally *tally_for(TestCoverage *coverage, const npcwhy_model *model) {
    for (int index = coverage->count - 1; index >= 0; index--) {
        if (coverage->tallies[index]->base.model == model) {
            return coverage->tallies[index];
        }
    }
    Tally *tally = ARENA_NEW(&coverage->arena, Tally, 1);
    *TOOL_PUSH(&coverage->arena, coverage->tallies, coverage->count) = tally;
    *tally = tally_make(model, coverage_counts, &coverage->arena);
    return tally;
}

static void see_snapshot(void *tally, const Case *snapshot) {
    tally_see(tally, snapshot);
}

/* Running the case has already reported any fault in its steps. */
void test_coverage_see(TestCoverage *coverage, const Case *subject) {
    Tally *tally = tally_for(coverage, subject->model);
    npcwhy_world *world = models_world(coverage->invocation->models, subject->model);
    const bool seen = case_each_snapshot(subject, world, see_snapshot, tally,
                                         &(Diagnostics){.arena = &coverage->arena});
    tally->skipped += !seen;
}

void test_coverage_end(TestCoverage *coverage, JsonWriter *writer) {
    Invocation *invocation = coverage->invocation;
    Coverage *results = ARENA_NEW(&coverage->arena, Coverage, coverage->count);
    for (int index = 0; index < coverage->count; index++) {
        results[index] =
            coverage_sum_up(coverage->tallies[index], invocation->progress, &coverage->arena);
        tally_release(coverage->tallies[index]);
    }
    if (writer) {
        coverage_write_json(results, coverage->count, writer);
    } else {
        coverage_write(results, coverage->count, invocation->style, invocation->output,
                       &coverage->arena);
    }
    arena_release(&coverage->arena);
}
