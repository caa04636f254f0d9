/* The three kinds of sweep: passes along one axis, a map over two, and the tuning of a case that
 * runs over time. */
#ifndef ANALYZE_SWEEP_SWEEP_H
#define ANALYZE_SWEEP_SWEEP_H

#include "analyze/sweep/fixed_point.h"
#include "scenario/history.h"

/* ---- passes.c ----
 *
 * A rising and a falling pass over one number. The state is carried from each value to the next,
 * no time passes, and at each value the NPC decides until nothing more changes. */

enum { RISING, FALLING, PASS_COUNT };
enum { STRETCH_LIMIT = 10000 }; /* of a pass */

/* A part of a pass over which decisions are the same. It runs up to the start of the next one, and
 * is empty if that starts at the same value. */
typedef struct {
    SwitchPoint point; /* where it starts */
    const Selection *selection;
    const Selection *rival;     /* what it flip-flops with for ever, or NULL */
    npcwhy_decision *decisions; /* for each machine */
    PassState carried;          /* what they are made from */
} Stretch;

/* One machine's change of action or target, between two stretches. */
typedef struct {
    SwitchPoint point;
    int machine;
    const Selection *from, *to;
    npcwhy_reason reason;
} Switch;

typedef struct {
    Stretch *stretches; /* in the order of the pass, from its own end */
    int stretch_count;
    Switch *switches;
    int switch_count;
} Pass;

/* A part of the range over which neither pass changes. */
typedef struct {
    double low;   /* its first value on the grid; the next segment's follows its last */
    double label; /* the number to name for its low end */
    const Stretch *stretches[PASS_COUNT];
} Segment;

typedef struct {
    const Case *subject;
    Axis axis;
    Pass passes[PASS_COUNT];
    Segment *segments; /* rising */
    int segment_count;
    Names timers; /* holds, cooldowns and waits that come into force, and that no time ends */
    Exactness exactness;
    bool flip_flops; /* at some value */
    Trial *trial;
    const Progress *progress;
} Passes;

/* NULL after reporting a pass with too many stretches. The case must outlive the result. */
Passes *passes_run(const Case *subject, const Axis *axis, const Progress *progress, Arena *arena,
                   Diagnostics *diagnostics);
void passes_release(Passes *passes);

/* Whether the switches are proved to be all that there are, at every nine-decimal value. */
static inline bool passes_are_exact(const Passes *passes) {
    return passes->exactness == EXACTNESS_PROVED && !passes->flip_flops;
}

const Segment *passes_segment_at(const Passes *passes, double value);
/* Makes the pass's real decision at this value, in the trial. */
void passes_decide(const Passes *passes, int pass, double value);

/* A score to plot along the passes: that of a scored node, or of one of its targets. */
typedef struct {
    const char *name;
    int node;
    int row; /* of the case's list; or -1, which with targets is the best of them */
} ScoreTrack;

typedef struct {
    ScoreTrack *items;
    int count;
} ScoreTracks;

ScoreTracks score_tracks(const Passes *passes, Arena *arena);

/* The final score in the trial's last decision, or NaN where it is no candidate. Below a group with
 * targets, only the target that the group's inside is about has one. */
double score_track_read(const ScoreTrack *track, Trial *trial);

/* ---- map.c ----
 *
 * Who wins where, over two numbers. Each cell is one decision from the case's own state. */

/* A rectangle of cells. Columns follow the first axis, and rows the second. */
typedef struct {
    int column, row, width, height;
} Block;

/* Twice a selection's number, plus one where nothing but a margin keeps the current action. */
typedef int32_t MapCell;

static inline int cell_selection(MapCell cell) {
    return cell / 2;
}

static inline bool cell_is_held(MapCell cell) {
    return cell % 2 != 0;
}

/* Cells side by side that are the same, from the column `start` up to `end`. */
typedef struct {
    int start, end;
    MapCell cell;
} CellRun;

typedef struct {
    CellRun *runs;
    int count;
} RasterRow;

/* The cells of a block, or evenly spaced ones that include its first and its last. */
typedef struct {
    Block block;
    int width, height;
    RasterRow *rows; /* from the lowest */
} Raster;

/* Which of `count` cells is kept at this position, of `kept`. */
static inline int raster_cell(int position, int count, int kept) {
    return kept > 1 ? (int)((long long)position * (count - 1) / (kept - 1)) : 0;
}

/* All the cells that have one selection. */
typedef struct {
    const Selection *selection;
    int64_t cells, held_cells;
    uint64_t weight, held_weight; /* for the fingerprint: sums over those cells, modulo 2^64 */
} Region;

typedef struct {
    const Case *subject;
    Axis x, y;
    Region *regions; /* by the selection's number; each counts the cells surveyed so far */
    int region_count;
    const Progress *progress;
    Trial *trial;
    struct CellDecider *decider;
} Map;

/* Nothing is surveyed yet. The case must outlive the map. */
Map *map_create(const Case *subject, Axes axes, const Progress *progress, Arena *arena);
void map_release(Map *map);

static inline Block map_whole(const Map *map) {
    return (Block){0, 0, map->x.count, map->y.count};
}

/* Decides and counts every cell of the block, and keeps at most `width` by `height` of them.
 * A block that holds the map's first cell starts the counts afresh. */
Raster map_survey(Map *map, Block block, int width, int height, Arena *arena);
/* The regions in the model's order, with nothing last. */
const Region **map_sorted_regions(const Map *map, Arena *arena);
/* Of what each cell surveyed so far chose, and whether a margin held it. */
Fingerprint map_fingerprint(const Map *map);

/* ---- tuning.c ----
 *
 * A timeline or a simulation, run once for each value of a param or of the tick. */

typedef struct {
    double value;
    int64_t switches, flips;
    Delay delay;
    Microseconds lost;
    /* Of a simulation. With several seeds, the measures above are those of the worst for each. */
    double *shares; /* for each node that is a lane: of the time, as the mean over the seeds */
    bool has_fault, fails; /* with some seed; the second is of the case's `expect` */
} TuningRow;

typedef struct {
    const Case *subject;
    Axis axis;
    Microseconds length;                  /* of each run */
    TuningRow *rows;                      /* for each value of the axis */
    const TuningRow *first_without_flips; /* the first with no flips, or NULL */
    const TuningRow *flips_return;        /* the first after that with some, or NULL */
    int seed_count;
    Fingerprint fingerprint; /* of all the runs */
    bool has_bad_number;
} Tuning;

/* False after reporting. Every run has the same noise. `progress` may be NULL. */
bool tuning_run(Tuning *tuning, const Case *subject, const Axis *axis, npcwhy_world *world,
                const Progress *progress, Arena *arena, Diagnostics *diagnostics);

#endif
