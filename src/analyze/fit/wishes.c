/* The dials, and the judging of settings. */
#include "analyze/fit/fitter.h"

#include <float.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The truths are put together with each dial at all that a claim must cover. The trial's own
 * decision is of no use here, and its planner is not to be run. */
static void prepare_space(Fitter *fitter) {
    Space *space = fitter->space;
    space_fix_all(space, trial_point(fitter->trial, fitter->arena));
    space->planned_count = space->lemma_count = 0;
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        const Dial *own = &fitter->job->dials[dial];
        fitter->dimensions[dial] = trial_dimension(fitter->trial, own->axis.variable);
        Dimension *dimension = &space->dimensions[fitter->dimensions[dial]];
        GraphNode *slot = &space->graph->nodes[dimension->slot];
        slot->low = dimension->minimum = own->is_limited ? own->axis.low : -DBL_MAX;
        slot->high = dimension->maximum = own->is_limited ? own->axis.high : DBL_MAX;
        dimension->usual = fitter->home[dial] =
            fmin(fmax(own->axis.usual, dimension->minimum), dimension->maximum);
    }
}

Fitter fitter_make(const FitJob *job, Arena *arena) {
    Fitter fitter = {job,
                     job->base->model,
                     arena,
                     trial_create(job->base, arena),
                     .dial_count = job->dial_count,
                     ARENA_NEW(arena, int, job->dial_count),
                     ARENA_NEW(arena, double, job->dial_count)};
    fitter.space = fitter.trial->space;
    for (int thread = 0; thread < threads_count(); thread++) {
        fitter.worlds[thread] = npcwhy_world_create(fitter.model);
    }
    prepare_space(&fitter);
    for (int index = 0; index < job->wishes.count; index++) {
        progress_show(job->progress, "reading the wishes", index, job->wishes.count);
        wish_for_case(&fitter, &job->wishes.items[index]);
    }
    return fitter;
}

void fitter_release(Fitter *fitter) {
    for (int thread = 0; thread < MOST_THREADS; thread++) {
        npcwhy_world_free(fitter->worlds[thread]);
    }
    stencils_release(fitter);
    trial_release(fitter->trial);
}

/* ---- Dials ---- */

Interval dial_bounds(const Fitter *fitter, int dial) {
    const Dial *own = &fitter->job->dials[dial];
    if (own->is_limited) {
        return interval_between(own->axis.low, own->axis.high);
    }
    const double reach = fmax(FURTHEST_VALUE, own->axis.high);
    return interval_between(fitter->may_change_sign || own->axis.low < 0 ? -reach : 0, reach);
}

double dial_admit(const Fitter *fitter, int dial, double value) {
    const Interval bounds = dial_bounds(fitter, dial);
    const double round = number_round(value, fitter->job->dials[dial].axis.places);
    return fmin(fmax(round, bounds.low), bounds.high);
}

double dial_scale(const Fitter *fitter, int dial) {
    const Axis *axis = &fitter->job->dials[dial].axis;
    return axis->high > axis->low ? axis->high - axis->low : 1;
}

bool case_follows_dial(const Fitter *fitter, const Case *subject, int dial) {
    const int param = fitter->job->dials[dial].axis.variable.index;
    const int fitted = fitter->job->base->profile;
    if (subject->own_params[param] || fitted >= 0) {
        return !subject->own_params[param] && subject->profile == fitted;
    }
    return subject->profile < 0 ||
           !profile_setting(&fitter->model->model.profiles[subject->profile], param);
}

double *params_under(const Fitter *fitter, const Case *subject, const double *setting,
                     Arena *arena) {
    double *params =
        ARENA_COPY(arena, double, subject->params, fitter->model->model.param_names.count);
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        if (case_follows_dial(fitter, subject, dial)) {
            params[fitter->job->dials[dial].axis.variable.index] = setting[dial];
        }
    }
    return params;
}

double *setting_point(const Fitter *fitter, const double *setting, Arena *arena) {
    double *point = space_usual_point(fitter->space, arena);
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        point[fitter->dimensions[dial]] = setting[dial];
    }
    return point;
}

/* ---- Judging ---- */

static bool is_run(const Wish *wish) {
    return wish->needs_run && !wish->is_excused;
}

bool wishes_need_runs(const Fitter *fitter) {
    bool need = false;
    for (int index = 0; index < fitter->wish_count; index++) {
        need |= is_run(&fitter->wishes[index]);
    }
    return need;
}

static const char *failure_in(const Fitter *fitter, const Wish *wish, const double *setting,
                              npcwhy_world *world, Arena *arena) {
    Failures failures = {.arena = arena};
    audition_run(wish->audition, params_under(fitter, &wish->audition->subject, setting, arena),
                 world, &failures, NULL);
    return failures.count > 0 ? failures.messages[0] : NULL;
}

static int64_t cost_of_run(const Fitter *fitter, const Wish *wish) {
    return (int64_t)audition_decisions(wish->audition) * fitter->model->graph.count;
}

const char *wish_failure(Fitter *fitter, const Wish *wish, const double *setting, Arena *arena) {
    if (!wish->audition) {
        return space_holds_at(fitter->space, wish->truth, setting_point(fitter, setting, arena))
                   ? NULL
                   : "it can be false";
    }
    fitter->spent += cost_of_run(fitter, wish);
    return failure_in(fitter, wish, setting, fitter->worlds[0], arena);
}

void wishes_mark_unmet(Fitter *fitter, const double *setting) {
    Arena scratch = tool_arena();
    for (Wish *wish = fitter->wishes; wish < fitter->wishes + fitter->wish_count; wish++) {
        wish->is_unmet = is_run(wish) && wish_failure(fitter, wish, setting, &scratch);
    }
    arena_release(&scratch);
}

typedef struct {
    int wish;
    bool is_unmet;
    int64_t cost;
    atomic_uint_least64_t ran, failed; /* lanes */
} Run;

typedef struct {
    const Fitter *fitter;
    const double *settings;
    LaneSet lanes;
    atomic_int next;
    Run *items; /* the unmet ones first, and of each kind the cheapest */
    int count;
} Runs;

static int compare_runs(const void *left_item, const void *right_item) {
    const Run *left = left_item, *right = right_item;
    if (left->is_unmet != right->is_unmet) {
        return right->is_unmet - left->is_unmet;
    }
    return left->cost != right->cost ? (left->cost < right->cost ? -1 : 1)
                                     : left->wish - right->wish;
}

static void run_lane(const Runs *runs, ptrdiff_t lane, npcwhy_world *world, Arena *scratch) {
    const Fitter *fitter = runs->fitter;
    bool is_promising = !runs->items->is_unmet, has_failed = false;
    for (Run *run = runs->items; run < runs->items + runs->count && (run->is_unmet || is_promising);
         run++, arena_reset(scratch)) {
        const bool is_moot = has_failed && fitter->stops_at_failure;
        const bool fails =
            is_moot || failure_in(fitter, &fitter->wishes[run->wish],
                                  runs->settings + lane * fitter->dial_count, world, scratch);
        run->ran |= (LaneSet)!is_moot << lane;
        run->failed |= (LaneSet)fails << lane;
        has_failed |= fails;
        is_promising |= !fails;
    }
}

static void run_lanes(void *context, int thread) {
    Runs *runs = context;
    Arena scratch = tool_arena();
    for (ptrdiff_t lane = 0; (lane = runs->next++) < COLUMN_LANES;) {
        if (runs->lanes >> lane & 1) {
            run_lane(runs, lane, runs->fitter->worlds[thread], &scratch);
        }
    }
    arena_release(&scratch);
}

/* Gives those of the lanes in which every run meets its expect. */
static LaneSet judge_by_runs(Fitter *fitter, const double *settings, LaneSet lanes,
                             LaneSet *failing) {
    Arena scratch = tool_arena();
    Runs runs = {fitter, settings, lanes, .items = ARENA_NEW(&scratch, Run, fitter->wish_count)};
    for (int index = 0; index < fitter->wish_count; index++) {
        const Wish *wish = &fitter->wishes[index];
        if (is_run(wish)) {
            runs.items[runs.count++] =
                (Run){index, wish->is_unmet, .cost = cost_of_run(fitter, wish)};
        }
    }
    qsort(runs.items, (size_t)runs.count, sizeof *runs.items, compare_runs);
    threads_run(lanes & (lanes - 1) ? threads_count() : 1, run_lanes, &runs);
    LaneSet holding = lanes;
    for (const Run *run = runs.items; run < runs.items + runs.count; run++) {
        failing[run->wish] |= run->failed;
        holding &= ~failing[run->wish];
        fitter->spent += __builtin_popcountll(run->ran) * run->cost;
    }
    arena_release(&scratch);
    return holding;
}

static void make_batch(Fitter *fitter) {
    Value *truths = ARENA_NEW(fitter->arena, Value, fitter->wish_count);
    for (int index = 0; index < fitter->wish_count; index++) {
        truths[index] = fitter->wishes[index].truth;
    }
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        space_free(fitter->space, fitter->dimensions[dial]);
    }
    fitter->batch = batch_create(fitter->space, truths, fitter->wish_count, false, fitter->arena);
}

LaneSet wishes_judge(Fitter *fitter, const double *settings, int count, LaneSet *failing) {
    if (!fitter->batch || fitter->batch->result_count != fitter->wish_count) {
        make_batch(fitter);
    }
    Batch *batch = fitter->batch;
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        double *lanes = batch->lanes[fitter->dimensions[dial]];
        for (int lane = 0; lanes && lane < count; lane++) {
            lanes[lane] = settings[lane * fitter->dial_count + dial];
        }
    }
    batch_run(batch, count);
    fitter->spent += batch->cost + (int64_t)COLUMN_LANES * fitter->dial_count * fitter->dial_count;
    LaneSet holding = batch->used;
    for (int index = 0; index < fitter->wish_count; index++) {
        failing[index] =
            fitter->wishes[index].is_excused ? 0 : batch->used & ~batch_truth(batch, index);
        holding &= ~failing[index];
    }
    fitter->unrun = wishes_need_runs(fitter) ? batch->used & ~holding : 0;
    return wishes_need_runs(fitter) ? judge_by_runs(fitter, settings, holding, failing) : holding;
}

bool wishes_hold(Fitter *fitter, const double *setting) {
    Arena scratch = tool_arena();
    const bool hold =
        wishes_judge(fitter, setting, 1, ARENA_NEW(&scratch, LaneSet, fitter->wish_count)) != 0;
    arena_release(&scratch);
    return hold;
}
