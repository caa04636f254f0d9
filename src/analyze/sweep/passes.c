/* Hysteresis passes. The switch points of the rising and the falling pass differ wherever a margin,
 * a latch or a state makes the NPC depend on what it did before. A pass stands for a decision at
 * every nine-decimal value, but makes only a few of them:
 *
 *     at a value, decide until the state comes round (mostly to a fixed point, or else a cycle)
 *     for each state of that cycle, find the first value at which its decision would differ
 *     go to the nearest of those, and start again
 *
 * In between, by induction, the NPC stays in the same cycle, so no switch is missed. That fails
 * where memory builds up from one decision to the next, as a counter or a running maximum does.
 * There the pass carries the state through evenly spaced samples, and is marked as inexact. */
#include "analyze/sweep/sweep.h"

#include "search/space.h"

#include <assert.h>

enum {
    MOST_SAMPLES = 200, /* over the whole range, where a pass has to sample */
    FEWEST_SAMPLES = 16,
    SAMPLING_BUDGET = 40000000, /* operations, for the decisions at all of those samples */
    SHORT_STRETCH_LIMIT = 8,    /* so many in a row are taken to mean that a trace is building up */
    FEW_TARGETS = 8,            /* up to this many each get a score track */
};

/* One pass, under way. */
typedef struct {
    Passes *passes;
    Pass *pass;
    Trial *trial;
    Stepper stepper;
    DecisionBaseline baseline;
    SwitchSearch search;
    double end;
    SwitchPoint here;    /* where it has arrived */
    int first_new;       /* the first stretch that starts here */
    StateCycle cycle;    /* what the NPC has settled into here */
    int short_stretches; /* in a row, each shorter than the gap between samples */
    TraceRole *roles;    /* for each cell */
    PassState start;     /* the state to go back to after looking ahead */
    PassState reference; /* where the first phase of the cycle leads, for phase_matters */
} PassWalk;

static void move_to(PassWalk *walk, double value) {
    trial_set(walk->trial, walk->search.axis->variable, value);
}

static void step(PassWalk *walk) {
    trial_decide(walk->trial);
    stepper_follow(&walk->stepper);
}

static bool comes_before(const PassWalk *walk, double left, double right) {
    return walk->pass == &walk->passes->passes[RISING] ? left < right : left > right;
}

/* ---- Arriving at a value ---- */

/* Records the trial's last decision. Of decisions in a row that select alike, only two are kept:
 * the first gives the reason for the switch, and the last the reason for staying. */
static void add_stretch(void *context) {
    PassWalk *walk = context;
    Trial *trial = walk->trial;
    Pass *pass = walk->pass;
    const Selection *selection = trial_selection(trial);
    const size_t machines = (size_t)trial_model(trial)->machine_count;
    const int count = pass->stretch_count;
    if (count < walk->first_new + 2 || pass->stretches[count - 1].selection != selection ||
        pass->stretches[count - 2].selection != selection) {
        *TOOL_PUSH(trial->arena, pass->stretches, pass->stretch_count) = (Stretch){
            walk->here, selection, .decisions = ARENA_NEW(trial->arena, npcwhy_decision, machines),
            .carried.state = state_create_in(trial->subject.model, trial->arena)};
    }
    Stretch *stretch = &pass->stretches[pass->stretch_count - 1];
    memcpy(stretch->decisions, trial->decisions, machines * sizeof *trial->decisions);
    stepper_save(&walk->stepper, &stretch->carried);
}

/* Goes round the cycle to the state from which this is selected. */
static void step_until(PassWalk *walk, const Selection *selection) {
    for (int round = cycle_round_limit(trial_model(walk->trial)); round > 0; round--) {
        trial_decide(walk->trial);
        if (trial_selection(walk->trial) == selection) {
            return;
        }
        stepper_follow(&walk->stepper);
    }
}

static bool same_selections(StateCycle left, StateCycle right) {
    return left.first == right.first && left.last == right.last;
}

/* A flip-flop is shown as one switch into it, however many times it goes round, so the new
 * stretches after that switch are dropped. If it `goes_on` from the stretch before, there is no
 * switch to show, and only one new stretch is kept, which has that stretch's selection. */
static void enter_flip_flop(PassWalk *walk, bool goes_on) {
    const StateCycle cycle = walk->cycle;
    Stretch *first = &walk->pass->stretches[walk->first_new];
    const Selection *earlier = walk->first_new > 0 ? first[-1].selection : NULL;
    Stretch *stretch = first;
    while ((stretch->selection != cycle.first && stretch->selection != cycle.last) ||
           (stretch->selection == earlier) != goes_on) {
        stretch++;
        assert(stretch < walk->pass->stretches + walk->pass->stretch_count);
    }
    if (goes_on) {
        *first = *stretch;
        stretch = first;
    }
    stretch->rival = stretch->selection == cycle.first ? cycle.last : cycle.first;
    walk->pass->stretch_count = (int)(stretch - walk->pass->stretches) + 1;
    step_until(walk, stretch->selection);
    stepper_save(&walk->stepper, &stretch->carried);
}

/* `id` is that of the target that the timer is for, or NULL. */
static void note_timer(PassWalk *walk, const char *kind, int node, const char *id) {
    Trial *trial = walk->trial;
    Names *timers = &walk->passes->timers;
    const char *owner = choice_name(trial_model(trial), (Choice){node, id}, &trial->scratch);
    const char *name = arena_format(&trial->scratch, "the %s of %s", kind, owner);
    if (names_find(timers, span_of(name)) < 0) {
        names_add(timers, trial->arena, arena_text(trial->arena, name));
    }
}

static void note_resting_targets(PassWalk *walk) {
    const npcwhy_state *state = walk->trial->subject.state;
    const StateLayout *layout = &state->model->layout;
    for (int target = 0; target < layout->target_count; target++) {
        const StateVariable *entry = &layout->variables[layout->targets[target]];
        if (entry->kind == STATE_RESTING && state_target_list(state, target) >= 0) {
            note_timer(walk, "cooldown", entry->owner, state->targets[target].text);
        }
    }
}

/* Whether the node's `doneWhen` reads how long something has run. */
static bool ends_in_time(Trial *trial, int node) {
    const npcwhy_model *model = trial->subject.model;
    Slicer slicer;
    slicer_start(&slicer, &model->graph, &trial->scratch);
    slicer_need(&slicer, model->record.nodes[node].satisfied);
    bool reads = false;
    for (int position = 0; position < model->layout.count; position++) {
        reads |= model->layout.variables[position].kind == STATE_ELAPSED &&
                 slicer.needed[model->record.bindings.state[position]];
    }
    return reads;
}

static void note_timers(PassWalk *walk) {
    const Model *model = trial_model(walk->trial);
    const double *frame = walk->trial->world->frame;
    arena_reset(&walk->trial->scratch);
    for (int index = ROOT + 1; index < model->node_count; index++) {
        const NodeRecord *node = &walk->trial->subject.model->record.nodes[index];
        for (int option = 0; option < node->option_count; option++) {
            if (frame[node->options[option].held] != 0) {
                note_timer(walk, "hold", index, NULL);
            }
        }
        if (frame[node->cooling] != 0) {
            note_timer(walk, "cooldown", index, NULL);
        }
        if (model->nodes[index].done_when && frame[node->chosen] != 0 &&
            ends_in_time(walk->trial, index)) {
            note_timer(walk, "wait", index, NULL);
        }
    }
    note_resting_targets(walk);
}

/* Moves to a switch point, and decides there until the state comes round. */
static void arrive(PassWalk *walk, SwitchPoint point) {
    const StateCycle earlier = walk->cycle;
    walk->here = point;
    walk->first_new = walk->pass->stretch_count;
    move_to(walk, point.first);
    walk->cycle = cycle_find(&walk->stepper, add_stretch, walk);
    note_timers(walk);
    if (cycle_flip_flops(walk->cycle)) {
        walk->passes->flip_flops = true;
        enter_flip_flop(walk, same_selections(earlier, walk->cycle));
    }
    if (walk->cycle.period == 0) {
        switch_search_downgrade(&walk->search, INEXACT_MEMORY);
    }
}

/* ---- Finding the next switch point ---- */

/* Goes once round the cycle to fill `roles`. A trace that every decision sets afresh may take any
 * value, and all others must stay as they are. True if one of those could change at every value of
 * the axis: it reads itself, or it is set in only part of the cycle. */
static bool assign_roles(PassWalk *walk) {
    const Model *model = trial_model(walk->trial);
    const Record *record = &walk->trial->subject.model->record;
    bool may_build_up = false;
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        walk->roles[cell] = TRACE_OVERWRITTEN;
    }
    for (int phase = 0; phase < walk->cycle.period; phase++) {
        step(walk);
        for (int cell = 0; cell < model->cell_names.count; cell++) {
            const Expression *when = model->cells[cell].when;
            const bool builds_up = cell_reads_itself(model, cell);
            if (when &&
                (builds_up || walk->trial->world->frame[record_value(record, NULL, when)] == 0)) {
                walk->roles[cell] = TRACE_STEADY;
                may_build_up |= builds_up || walk->cycle.period > 1;
            }
        }
    }
    return may_build_up;
}

/* The nearest value at which the decision changes, from any of the next `phases` states. The
 * stepper is left in the state that it had, which is also saved in `start`. */
static bool find_change(PassWalk *walk, int phases, double to, SwitchPoint *nearest) {
    assert(phases > 0);
    bool found = false;
    stepper_save(&walk->stepper, &walk->start);
    for (int phase = 0; phase < phases; phase++) {
        SwitchPoint point;
        move_to(walk, walk->here.first);
        if (phase > 0) {
            step(walk);
        }
        trial_decide(walk->trial);
        decision_baseline_take(&walk->baseline, walk->roles, &walk->search);
        if (switch_search_find(&walk->search, walk->here.first, to, &point) &&
            (!found || comes_before(walk, point.first, nearest->first))) {
            *nearest = point;
            found = true;
        }
    }
    stepper_enter(&walk->stepper, walk->start);
    return found;
}

static bool cycle_changes(void *context) {
    PassWalk *walk = context;
    const StateCycle cycle = cycle_find(&walk->stepper, NULL, NULL);
    stepper_enter(&walk->stepper, walk->start);
    return !same_selections(cycle, walk->cycle);
}

/* Where the state never comes round, each sample costs the full limit of decisions. */
static double count_samples(const PassWalk *walk) {
    const int rounds = cycle_round_limit(trial_model(walk->trial));
    const int64_t affordable = SAMPLING_BUDGET / (walk->trial->decision_cost * rounds);
    if (walk->cycle.period > 0 || affordable > MOST_SAMPLES) {
        return MOST_SAMPLES;
    }
    return affordable < FEWEST_SAMPLES ? FEWEST_SAMPLES : (double)affordable;
}

/* One gap between samples further on: at least the next value of the grid, and at most the end. */
static SwitchPoint next_sample(const PassWalk *walk) {
    const Axis *axis = walk->search.axis;
    const int direction = walk->end > walk->here.first ? 1 : -1;
    const double samples = count_samples(walk);
    const double stride = axis->high / samples - axis->low / samples;
    const double ahead = number_round(walk->here.first + direction * stride, axis->places);
    const double nearest = grid_next(walk->here.first, axis->places, direction);
    double value = comes_before(walk, ahead, nearest) ? nearest : ahead;
    value = comes_before(walk, value, walk->end) ? value : walk->end;
    const double before =
        value == nearest ? walk->here.first : grid_next(value, axis->places, -direction);
    return (SwitchPoint){before, value, value, true};
}

/* Where to go when memory builds up: to the next sample, unless the selection changes sooner,
 * either in the first decision or after repeated ones. */
static SwitchPoint sample_ahead(PassWalk *walk) {
    const Model *model = trial_model(walk->trial);
    SwitchPoint point = next_sample(walk), sooner;
    switch_search_downgrade(&walk->search, INEXACT_MEMORY);
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        walk->roles[cell] = TRACE_IGNORED;
    }
    if (find_change(walk, walk->cycle.period > 0 ? walk->cycle.period : 1, point.first, &sooner)) {
        point = sooner;
    }
    walk->search.holds = cycle_changes;
    walk->search.context = walk;
    walk->search.samples_only = true;
    const bool changes = switch_search_holds_at(&walk->search, point.before) &&
                         switch_search_find(&walk->search, walk->here.first, point.before, &sooner);
    return changes ? sooner : point;
}

/* False at the end of the range. */
static bool find_next_point(PassWalk *walk, SwitchPoint *point) {
    if (walk->here.first == walk->end) {
        return false;
    }
    if (walk->cycle.period > 0) {
        const bool may_build_up = assign_roles(walk);
        if (!find_change(walk, walk->cycle.period, walk->end, point)) {
            return false;
        }
        const bool is_short = comes_before(walk, point->first, next_sample(walk).first);
        walk->short_stretches = may_build_up && is_short ? walk->short_stretches + 1 : 0;
        if (walk->short_stretches < SHORT_STRETCH_LIMIT) {
            return true;
        }
    }
    *point = sample_ahead(walk);
    return true;
}

/* ---- Leaving a stretch ---- */

/* Whether the cycle that the stepper is in includes this state. */
static bool cycle_includes(PassWalk *walk, StateCycle cycle, PassState carried) {
    for (int phase = 0; phase < cycle.period; phase++) {
        if (stepper_is_in(&walk->stepper, carried)) {
            return true;
        }
        step(walk);
    }
    return false;
}

/* A game may cross the switch point in any state of a cycle. Goes once round it, and says whether
 * what follows depends on which. */
static bool phase_matters(PassWalk *walk, SwitchPoint point) {
    bool matters = false;
    uint64_t path = 0;
    for (int phase = 0; phase < walk->cycle.period; phase++) {
        stepper_save(&walk->stepper, &walk->start);
        move_to(walk, point.first);
        const StateCycle cycle = cycle_find(&walk->stepper, NULL, NULL);
        if (phase == 0) {
            stepper_save(&walk->stepper, &walk->reference);
            path = cycle.path;
        }
        matters |= cycle.path != path || !cycle_includes(walk, cycle, walk->reference);
        stepper_enter(&walk->stepper, walk->start);
        move_to(walk, point.before);
        step(walk);
    }
    return matters;
}

/* Goes round the cycle at the last value of the stretch, since an overwritten trace must be left
 * with what it stores there. */
static void leave(PassWalk *walk, SwitchPoint point) {
    move_to(walk, point.before);
    for (int phase = 0; phase < walk->cycle.period; phase++) {
        step(walk);
    }
    if (walk->cycle.period > 1 && !walk->passes->flip_flops && phase_matters(walk, point)) {
        switch_search_downgrade(&walk->search, INEXACT_CYCLE);
    }
}

/* ---- Both passes ---- */

static PassWalk start_walk(Passes *passes, int pass) {
    Trial *trial = passes->trial;
    const npcwhy_model *model = trial->subject.model;
    return (PassWalk){
        passes,
        &passes->passes[pass],
        trial,
        stepper_make(passes->subject, trial),
        decision_baseline_make(trial),
        {trial, &passes->axis, .exactness = passes->exactness, .progress = passes->progress},
        pass == RISING ? passes->axis.high : passes->axis.low,
        .roles = ARENA_NEW(trial->arena, TraceRole, model->model.cell_names.count),
        .start.state = state_create_in(model, trial->arena),
        .reference.state = state_create_in(model, trial->arena)};
}

/* Fills the pass's stretches. False if there are too many. */
static bool walk_pass(Passes *passes, int pass) {
    const Axis *axis = &passes->axis;
    const double start = pass == RISING ? axis->low : axis->high;
    const double width = axis->high - axis->low;
    PassWalk walk = start_walk(passes, pass);
    SwitchPoint point = switch_point_at(start);
    arrive(&walk, point);
    while (find_next_point(&walk, &point)) {
        if (walk.pass->stretch_count > STRETCH_LIMIT) {
            return false;
        }
        progress_show(passes->progress, "sweeping", pass * width + fabs(point.first - start),
                      PASS_COUNT * width);
        leave(&walk, point);
        arrive(&walk, point);
    }
    passes->exactness = walk.search.exactness;
    return true;
}

static void find_switches(Pass *pass, int machine_count, Arena *arena) {
    for (int index = 1; index < pass->stretch_count; index++) {
        const Stretch *from = &pass->stretches[index - 1];
        const Stretch *to = &pass->stretches[index];
        for (int machine = 0; machine < machine_count; machine++) {
            const npcwhy_decision old = from->decisions[machine];
            const npcwhy_decision new = to->decisions[machine];
            if (old.action != new.action || old.target != new.target) {
                *TOOL_PUSH(arena, pass->switches, pass->switch_count) =
                    (Switch){to->point, machine, from->selection, to->selection, new.reason};
            }
        }
    }
}

/* Merges the two passes' stretches. It goes up the range, and so forwards through the rising pass
 * and backwards through the falling one. Of stretches that start at one value, all but the last of
 * the pass are empty, and are skipped. */
static void find_segments(Passes *passes, Arena *arena) {
    const Pass *rising = &passes->passes[RISING];
    const Pass *falling = &passes->passes[FALLING];
    const Stretch *last_up = &rising->stretches[rising->stretch_count - 1];
    const Stretch *up = rising->stretches;
    const Stretch *down = &falling->stretches[falling->stretch_count - 1];
    for (Segment segment = {passes->axis.low, passes->axis.low, {0}}; isfinite(segment.low);) {
        while (up < last_up && up[1].point.first <= segment.low) {
            up++;
        }
        while (down->point.first < segment.low) {
            assert(down > falling->stretches);
            down--;
        }
        segment.stretches[RISING] = up;
        segment.stretches[FALLING] = down;
        *TOOL_PUSH(arena, passes->segments, passes->segment_count) = segment;
        segment.low = INFINITY;
        if (down->point.first < passes->axis.high) {
            segment = (Segment){down->point.before, down->point.at, {0}};
        }
        if (up < last_up && up[1].point.first <= segment.low) {
            segment = (Segment){up[1].point.first, up[1].point.at, {0}};
        }
    }
}

Passes *passes_run(const Case *subject, const Axis *axis, const Progress *progress, Arena *arena,
                   Diagnostics *diagnostics) {
    Passes *passes = ARENA_NEW(arena, Passes, 1);
    *passes = (Passes){subject, *axis, .trial = trial_create(subject, arena), .progress = progress};
    for (int pass = RISING; pass < PASS_COUNT; pass++) {
        if (!walk_pass(passes, pass)) {
            report(diagnostics, axis->place,
                   "the decision changes more than the limit of %d times along %s: "
                   "sweep a narrower range, as %s=LO:HI",
                   STRETCH_LIMIT, axis->name, axis->name);
            passes_release(passes);
            return NULL;
        }
        find_switches(&passes->passes[pass], subject->model->model.machine_count, arena);
    }
    find_segments(passes, arena);
    return passes;
}

void passes_release(Passes *passes) {
    trial_release(passes->trial);
}

const Segment *passes_segment_at(const Passes *passes, double value) {
    int least = 0, most = passes->segment_count - 1;
    while (least < most) {
        const int middle = (least + most + 1) / 2;
        if (passes->segments[middle].low <= value) {
            least = middle;
        } else {
            most = middle - 1;
        }
    }
    return &passes->segments[least];
}

void passes_decide(const Passes *passes, int pass, double value) {
    const Stretch *stretch = passes_segment_at(passes, value)->stretches[pass];
    trial_enter(passes->trial, passes->subject, stretch->carried);
    trial_set(passes->trial, passes->axis.variable, value);
    trial_decide(passes->trial);
}

/* ---- Score tracks ---- */

static void add_track(ScoreTracks *tracks, const Case *subject, int node, int row, Arena *arena) {
    const Model *model = &subject->model->model;
    const char *id = row < 0 ? NULL : subject->lists[model->nodes[node].targets].ids[row];
    *TOOL_PUSH(arena, tracks->items, tracks->count) =
        (ScoreTrack){choice_name(model, (Choice){node, id}, arena), node, row};
}

ScoreTracks score_tracks(const Passes *passes, Arena *arena) {
    const Case *subject = passes->subject;
    const Model *model = &subject->model->model;
    const Variable swept = passes->axis.variable;
    ScoreTracks tracks = {0};
    for (int node = ROOT + 1; node < model->node_count; node++) {
        if (!node_is_scored(model, node)) {
            continue;
        }
        const int list = model->nodes[node].targets;
        if (list >= 0 && subject->lists[list].count <= FEW_TARGETS) {
            for (int row = 0; row < subject->lists[list].count; row++) {
                add_track(&tracks, subject, node, row, arena);
            }
            continue;
        }
        add_track(&tracks, subject, node, -1, arena);
        if (swept.kind == VARIABLE_FIELD && swept.index == list) {
            add_track(&tracks, subject, node, swept.row, arena);
        }
    }
    return tracks;
}

double score_track_read(const ScoreTrack *track, Trial *trial) {
    const npcwhy_model *model = trial->subject.model;
    const NodeRecord *record = &model->record.nodes[track->node];
    const double *frame = trial->world->frame;
    if (frame[record->reached] == 0) {
        return NAN;
    }
    if (track->row < 0 || !record->probe.scope) {
        const bool is_about_it = track->row < 0 || frame[record->scope->row] == track->row;
        return is_about_it && frame[record->available] != 0 ? frame[record->score] : NAN;
    }
    shortlist_probe(trial->world, track->node, track->row);
    return frame[record->probe.candidate] != 0 ? frame[record->probe.score] : NAN;
}
