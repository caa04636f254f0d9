/* Finds the first snapshot that catches each edit. The edits that have a switch are tried in
 * columns, a thousand at a time on 64 snapshots at a time. The others are compiled, and decided for
 * real. */
#include "analyze/switchboard.h"
#include "search/batch.h"

enum { EDITS_IN_A_JOB = 1024, LONGEST_LIST = 32 };

typedef struct {
    const Baseline *baseline;
    const Edits *edits;
    int *catchers;
    const SnapshotRange *ranges; /* for each edit */
    SnapshotRange *doubts;       /* the part of each that it takes the real mutant to judge */
    Space *space;
    const Switchboard *board;
    const double **points; /* for each snapshot; NULL where a list is too long */
    bool has_all_points;
    Edits copies[MOST_THREADS];
} Sieve;

static void place_snapshots(Sieve *sieve, Arena *arena) {
    const Baseline *baseline = sieve->baseline;
    int rows = 1;
    for (int index = 0; index < baseline->count; index++) {
        const int own = case_longest_list(&baseline->observations[index].snapshot);
        rows = own > rows && own <= LONGEST_LIST ? own : rows;
    }
    const Case blank = case_blank(baseline->model, arena);
    sieve->space = space_create(&blank, rows, arena);
    sieve->board = switchboard_create(sieve->space, arena);
    sieve->points = ARENA_NEW(arena, const double *, baseline->count);
    sieve->has_all_points = true;
    for (int index = 0; index < baseline->count; index++) {
        const Case *snapshot = &baseline->observations[index].snapshot;
        const bool fits = case_longest_list(snapshot) <= rows;
        sieve->points[index] = fits ? point_of_case(sieve->space, snapshot, arena) : NULL;
        sieve->has_all_points &= fits;
    }
}

typedef struct {
    int snapshots[COLUMN_LANES], count;
} SnapshotLanes;

/* Runs the snapshots from `next` on, and gives the next again. */
static int run_snapshots(const Sieve *sieve, Batch *batch, int next, SnapshotLanes *lanes) {
    lanes->count = 0;
    for (; next < sieve->baseline->count && lanes->count < COLUMN_LANES; next++) {
        if (sieve->points[next]) {
            batch_put(batch, lanes->count, sieve->points[next]);
            lanes->snapshots[lanes->count++] = next;
        }
    }
    batch_run(batch, lanes->count);
    return next;
}

/* The first of these lanes whose snapshot is in the range, as that snapshot; or NOT_CAUGHT. */
static int first_in_range(const SnapshotLanes *lanes, LaneSet set, SnapshotRange range) {
    for (; set; set &= set - 1) {
        const int snapshot = lanes->snapshots[lowest_lane(set)];
        if (snapshot >= range.first) {
            return snapshot < range.end ? snapshot : NOT_CAUGHT;
        }
    }
    return NOT_CAUGHT;
}

static bool sift_switches(void *context, Worker *worker, int job) {
    const Sieve *sieve = context;
    Space *space = worker_space(worker, sieve->space);
    Value truths[2 * EDITS_IN_A_JOB];
    int edits[EDITS_IN_A_JOB], count = 0;
    SnapshotLanes lanes;
    for (int edit = job * EDITS_IN_A_JOB;
         edit < sieve->edits->count && edit / EDITS_IN_A_JOB == job; edit++) {
        if (sieve->catchers[edit] == NOT_CAUGHT && sieve->ranges[edit].end > 0 &&
            switchboard_has(sieve->board, edit)) {
            const Difference difference = switchboard_difference(sieve->board, space, edit);
            truths[count + count] = difference.sure;
            truths[count + count + 1] = difference.possible;
            edits[count++] = edit;
            sieve->doubts[edit].end *= !sieve->has_all_points;
        }
    }
    Batch *batch =
        count > 0 ? batch_create(space, truths, 2 * count, true, &worker->scratch) : NULL;
    for (int next = 0, open = count; open > 0 && next < sieve->baseline->count;) {
        next = run_snapshots(sieve, batch, next, &lanes);
        for (int index = 0; index < count; index++) {
            const SnapshotRange range = sieve->ranges[edits[index]];
            int *catcher = &sieve->catchers[edits[index]];
            if (*catcher == NOT_CAUGHT) {
                *catcher = first_in_range(&lanes, batch_truth(batch, 2 * index), range);
                open -= *catcher != NOT_CAUGHT;
            }
            SnapshotRange *doubt = &sieve->doubts[edits[index]];
            const int first = first_in_range(&lanes, batch_truth(batch, 2 * index + 1), range);
            if (first != NOT_CAUGHT && doubt->end < next) {
                *doubt = (SnapshotRange){doubt->end > 0 ? doubt->first : first,
                                         next < range.end ? next : range.end};
            }
        }
    }
    return true;
}

static bool sift_mutant(void *context, Worker *worker, int edit) {
    Sieve *sieve = context;
    const SnapshotRange doubt = sieve->doubts[edit];
    if (sieve->catchers[edit] == NOT_CAUGHT && doubt.end > 0) {
        Mutant mutant = mutant_for_worker(sieve->baseline->model, sieve->copies, worker, edit);
        npcwhy_world *world = npcwhy_world_create(sieve->baseline->model);
        const Baseline part = {.world = world,
                               .observations = sieve->baseline->observations + doubt.first,
                               .count = doubt.end - doubt.first};
        const int found = baseline_first_catch(&part, &mutant);
        sieve->catchers[edit] = found == NOT_CAUGHT ? NOT_CAUGHT : doubt.first + found;
        npcwhy_world_free(world);
        mutant_release(&mutant);
    }
    return true;
}

void baseline_sift_ranges(const Baseline *baseline, const Edits *edits, const SnapshotRange *ranges,
                          int *catchers, const Progress *progress) {
    if (baseline->count == 0) {
        return;
    }
    Arena scratch = tool_arena();
    Sieve sieve = {baseline, edits, .ranges = ranges,
                   .doubts = ARENA_COPY(&scratch, SnapshotRange, ranges, edits->count)};
    sieve.catchers = catchers;
    place_snapshots(&sieve, &scratch);
    const int jobs = (edits->count + EDITS_IN_A_JOB - 1) / EDITS_IN_A_JOB;
    jobs_run((Jobs){jobs, sift_switches, &sieve, progress, .task = "cases"}, &scratch);
    jobs_run((Jobs){edits->count, sift_mutant, &sieve, progress, .task = "cases"}, &scratch);
    space_release(sieve.space);
    arena_release(&scratch);
}

void baseline_sift(const Baseline *baseline, const Edits *edits, int *catchers,
                   const Progress *progress) {
    Arena scratch = tool_arena();
    SnapshotRange *ranges = ARENA_NEW(&scratch, SnapshotRange, edits->count);
    for (int edit = 0; edit < edits->count; edit++) {
        ranges[edit].end = baseline->count;
    }
    baseline_sift_ranges(baseline, edits, ranges, catchers, progress);
    arena_release(&scratch);
}
