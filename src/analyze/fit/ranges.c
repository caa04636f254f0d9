/* How far one dial can move while the others stay, and where in that range to put it. */
#include "analyze/fit/fitter.h"

#include "analyze/edge.h"
#include "analyze/switch_point.h"

enum { TRUTH_SAMPLES = 100, RUN_SAMPLES = 40 }; /* at most, over a dial's usual range */

/* The search along one dial for the first value at which a wish breaks. */
typedef struct {
    Fitter *fitter;
    Arena arena;
    double *setting;
    int dial;
    Axis axis;
    WishSet heeded; /* those in which the dial has a say */
    Value breaks;   /* one of their truths is false, or has a hazard */
    Slice slice;    /* of that */
    bool has_runs, needs_proof;
} Probe;

static Probe probe_make(Fitter *fitter, const double *setting, int dial, RangeUse use) {
    Probe probe = {fitter,
                   tool_arena(),
                   setting_copy(fitter, setting),
                   dial,
                   .axis = fitter->job->dials[dial].axis,
                   .needs_proof = use == RANGE_TO_REPORT};
    Graph *graph = fitter->space->graph;
    Value *truths = ARENA_NEW(&probe.arena, Value, fitter->wish_count + 1);
    for (int index = 0; index < fitter->wish_count; index++) {
        const Wish *wish = &fitter->wishes[index];
        if (wish->reads[dial] && !wish->is_excused && (wish->audition || use == RANGE_TO_SETTLE)) {
            truths[probe.heeded.count] = graph_unless(graph, wish->truth, wish->hazard);
            *TOOL_PUSH(&probe.arena, probe.heeded.items, probe.heeded.count) = index;
            probe.has_runs |= wish->needs_run;
        }
    }
    truths[probe.heeded.count] = VALUE_TRUE;
    probe.breaks =
        graph_not(graph, graph_fold(graph, OPERATION_AND, truths, probe.heeded.count + 1));
    probe.slice = slice_make(fitter->space, &probe.breaks, 1, &probe.arena);
    for (int other = 0; other < fitter->dial_count; other++) {
        trial_set(fitter->trial, fitter->job->dials[other].axis.variable, setting[other]);
    }
    Axis *axis = &probe.axis;
    if (!fitter->job->dials[dial].is_limited) {
        axis->low = fmin(axis->low, 2 * setting[dial]);
        axis->high = fmax(axis->high, 2 * setting[dial]);
    }
    const int samples = probe.has_runs ? RUN_SAMPLES : TRUTH_SAMPLES;
    axis->step = fmax(axis->step, grid_ceiling((axis->high - axis->low) / samples, axis->places));
    axis->count = (int)axis_count_values(axis);
    return probe;
}

static void read_trial(Probe *probe) {
    probe->setting[probe->dial] =
        *variable_value(&probe->fitter->trial->subject, probe->axis.variable);
}

static bool truth_breaks(void *context) {
    Probe *probe = context;
    read_trial(probe);
    slice_evaluate(&probe->slice, setting_point(probe->fitter, probe->setting, &probe->arena));
    return probe->slice.frame[probe->breaks] != 0;
}

/* The first heeded wish that fails by real decisions, or NULL. */
static const Wish *first_failing(Probe *probe, bool of_runs_only) {
    Arena scratch = tool_arena();
    const Wish *found = NULL;
    for (int index = 0; !found && index < probe->heeded.count; index++, arena_reset(&scratch)) {
        const Wish *wish = &probe->fitter->wishes[probe->heeded.items[index]];
        const double *frame = probe->slice.frame;
        const bool is_suspect =
            wish->needs_run ||
            (!of_runs_only && (frame[wish->truth] == 0 || frame[wish->hazard] != 0));
        found =
            is_suspect && wish_failure(probe->fitter, wish, probe->setting, &scratch) ? wish : NULL;
    }
    arena_release(&scratch);
    return found;
}

static bool run_breaks(void *context) {
    Probe *probe = context;
    read_trial(probe);
    progress_show(probe->fitter->job->progress, "measuring the ranges", probe->dial,
                  probe->fitter->dial_count);
    return first_failing(probe, true) != NULL;
}

static RangeEnd find_end(Probe *probe, double from, int direction, bool *is_exact) {
    Fitter *fitter = probe->fitter;
    const bool is_limited = fitter->job->dials[probe->dial].is_limited;
    const double limit = is_limited ? (direction > 0 ? probe->axis.high : probe->axis.low)
                                    : direction * fmax(FURTHEST_VALUE, probe->axis.high);
    SwitchSearch by_truths = {fitter->trial,          &probe->axis,
                              truth_breaks,           probe,
                              .truth = probe->breaks, .samples_only = !probe->needs_proof};
    SwitchSearch by_runs = {fitter->trial, &probe->axis,         run_breaks,
                            probe,         .samples_only = true, .is_unseen = true};
    SwitchPoint point = {.before = limit};
    bool is_found = from != limit && switch_search_find(&by_truths, from, limit, &point);
    if (probe->has_runs && from != point.before) {
        is_found |= switch_search_find(&by_runs, from, point.before, &point);
    }
    *is_exact &= by_truths.exactness == EXACTNESS_PROVED && !probe->has_runs;
    if (!is_found) {
        return (RangeEnd){is_limited ? limit : direction * (double)INFINITY,
                          .inclusive = is_limited};
    }
    switch_search_holds_at(&by_truths, point.first);
    const Wish *setter = first_failing(probe, false);
    *is_exact &= setter != NULL;
    const bool is_whole = probe->axis.places == 0;
    return (RangeEnd){is_whole ? point.before : point.at, is_whole || !point.inclusive,
                      setter ? setter->citation : (FitCitation){0}};
}

FitRange range_find(Fitter *fitter, const double *setting, int dial, RangeUse use) {
    Probe probe = probe_make(fitter, setting, dial, use);
    FitRange range = {.is_exact = true};
    for (int end = 0; end < 2; end++) {
        range.ends[end] = find_end(&probe, setting[dial], end ? 1 : -1, &range.is_exact);
    }
    arena_release(&probe.arena);
    return range;
}

/* ---- A value to propose ---- */

/* The wishes may also hold in a window that is nearer to home, on either side. */
static void look_nearer(Fitter *fitter, double *setting, int dial) {
    const double home = fitter->home[dial], distance = setting[dial] - home;
    Arena scratch = tool_arena();
    double *settings =
        ARENA_NEW(&scratch, double, (size_t)COLUMN_LANES *(size_t)fitter->dial_count);
    for (ptrdiff_t lane = 0; lane < COLUMN_LANES; lane++) {
        double *own = settings + lane * fitter->dial_count;
        const ptrdiff_t pair = (lane + 1) / 2;
        const double share = (double)(lane % 2 ? pair : -pair) * 2 / COLUMN_LANES;
        memcpy(own, setting, (size_t)fitter->dial_count * sizeof *own);
        own[dial] = lane == 0 ? home : dial_admit(fitter, dial, home + share * distance);
    }
    const LaneSet holding = wishes_judge(fitter, settings, COLUMN_LANES,
                                         ARENA_NEW(&scratch, LaneSet, fitter->wish_count));
    if (holding) {
        setting[dial] = settings[lowest_lane(holding) * fitter->dial_count + dial];
    }
    arena_release(&scratch);
}

/* Wishes may need two dials to be equal, as for a tie. Neither can then move alone, and a search
 * leaves them anywhere within the tolerance. So dials that are that near are rounded as one. */
void round_ties(Fitter *fitter, double *setting) {
    static const double near = 1000 * TOLERANCE;
    double *rounded = setting_copy(fitter, setting);
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        const int most =
            setting[dial] == fitter->home[dial] ? 0 : grid_places(setting[dial], 0, PLACES_EXACT);
        for (int places = 0; places < most && most > PLACES_TEXT; places++) {
            for (int other = 0; other < fitter->dial_count; other++) {
                const bool is_tied = setting[other] != fitter->home[other] &&
                                     fabs(setting[other] - setting[dial]) < near;
                rounded[other] =
                    is_tied ? dial_admit(fitter, other, number_round(setting[dial], places))
                            : setting[other];
            }
            if (wishes_hold(fitter, rounded)) {
                memcpy(setting, rounded, (size_t)fitter->dial_count * sizeof *setting);
                break;
            }
        }
    }
}

/* A little way in from the end that is nearer to home: about one of the param's own steps, if the
 * range is wide enough for that, and otherwise no further than its middle. */
static double value_within(const Dial *dial, double near, double far) {
    const Input *type = dial->axis.variable.type;
    const double direction = far > near ? 1 : -1, width = fabs(far - near);
    const double step = dial->axis.has_own_step ? dial->axis.step
                        : type                  ? type->step
                                                : step_beside(near);
    const double least = near + direction * fmin(width / 8, step / 2);
    const double most = near + direction * fmin(width / 2, 1.5 * step);
    const double steps = direction * ceil(direction * least / step - TOLERANCE);
    const double on_step = number_round(steps * step, PLACES_EXACT);
    const bool has_room = direction * (far - on_step) >= fmin(width / 8, step / 2);
    return has_room ? on_step : number_roundest(fmin(least, most), fmax(least, most), least);
}

static bool is_param(const Expression *expression, int param) {
    return expression && expression->kind == EXPRESSION_PARAM && expression->reference == param;
}

/* A wide range has a step of 1 without asking for it, and is seldom a count. */
static bool is_count(const Model *model, const Axis *axis) {
    enum { WIDEST_COUNT = 30 };
    const Input *type = axis->variable.type;
    bool is = axis->has_own_step
                  ? axis->step == 1
                  : type && type->step == 1 && type->maximum - type->minimum <= WIDEST_COUNT;
    for (const Node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        is |= is_param(node->retry, axis->variable.index) ||
              is_param(node->repeat, axis->variable.index);
    }
    return is;
}

bool settle_dial(Fitter *fitter, double *setting, int dial) {
    const Dial *own = &fitter->job->dials[dial];
    look_nearer(fitter, setting, dial);
    if (setting[dial] == fitter->home[dial]) {
        return true;
    }
    const FitRange range = range_find(fitter, setting, dial, RANGE_TO_SETTLE);
    const Interval bounds = dial_bounds(fitter, dial);
    const double low = fmax(range.ends[0].at, bounds.low),
                 high = fmin(range.ends[1].at, bounds.high);
    const bool has_risen = setting[dial] > fitter->home[dial];
    const double near = has_risen ? low : high, far = has_risen ? high : low;
    const double within =
        own->axis.places == 0 || low == high ? near : value_within(own, near, far);
    /* A count is better whole, on an end of its range, than a fraction with room to spare. */
    const bool stays_whole = is_count(&fitter->model->model, &own->axis) && within != rint(within);
    const double choices[] = {stays_whole ? rint(near) : NAN, stays_whole ? rint(far) : NAN,
                              within};
    const bool has_room = own->axis.places == 0 || high - low > 2 * TOLERANCE;
    const double before = setting[dial];
    for (int index = 0; index < COUNT_OF(choices); index++) {
        setting[dial] = choices[index];
        if (setting[dial] >= low && setting[dial] <= high && wishes_hold(fitter, setting)) {
            return has_room;
        }
    }
    setting[dial] = before;
    return has_room;
}
