/* A run is cut into HISTORY_COLUMNS equal parts. Each decision adds its span to the parts that it
 * overlaps: to the lane of the action that runs, and to the lowest and highest value of each
 * signal. All else is a running total, or the first few of its kind. */
#include "scenario/history.h"

#include <assert.h>

static bool is_same_choice(const StoredChoice *stored, Choice choice) {
    return stored->action == choice.node &&
           (choice.target ? strcmp(stored->target.text, choice.target) == 0
                          : stored->target.text[0] == '\0');
}

static void store(StoredChoice *stored, Choice choice) {
    const char *target = choice.target ? choice.target : "";
    stored->action = choice.node;
    memcpy(stored->target.text, target, strlen(target) + 1);
}

SwitchKind switch_watch_see(SwitchWatch *watch, Choice choice, Microseconds time) {
    if (!watch->started) {
        watch->started = choice.node >= 0;
        store(&watch->now, choice);
        return SWITCH_NONE;
    }
    if (is_same_choice(&watch->now, choice)) {
        return SWITCH_NONE;
    }
    const Microseconds away = time - watch->switched_at;
    const bool flips = watch->switched && away >= 0 && away <= FLIP_WINDOW &&
                       is_same_choice(&watch->before, choice);
    store(&watch->before, stored_choice(&watch->now));
    store(&watch->now, choice);
    watch->switched = true;
    watch->switched_at = time;
    return flips ? SWITCH_FLIP : SWITCH_PLAIN;
}

static const Spread no_spread = {INFINITY, -INFINITY};

static Microseconds column_start(const History *history, int column) {
    return history->start + history->length * column / HISTORY_COLUMNS;
}

History history_make(const Case *subject, Microseconds start, Microseconds length, Arena *arena) {
    const Model *model = &subject->model->model;
    History history = {.model = subject->model,
                       .arena = arena,
                       .start = start,
                       .length = length,
                       .lanes = ARENA_NEW(arena, Lane, model->node_count),
                       .watches = ARENA_NEW(arena, SwitchWatch, model->machine_count)};
    history.column_end = column_start(&history, 1);
    for (int machine = 0; machine < model->machine_count; machine++) {
        switch_watch_see(&history.watches[machine], state_choice(subject->state, machine), start);
    }
    return history;
}

static void add_signal(History *history, const char *name, const Input *type, bool is_truth,
                       const double *source) {
    if (history->signal_count == MOST_SIGNALS) {
        return;
    }
    Signal *signal = TOOL_PUSH(history->arena, history->signals, history->signal_count);
    signal->name = name;
    signal->type = type;
    signal->is_truth = is_truth;
    signal->source = source;
    signal->whole = no_spread;
    for (int column = 0; column < HISTORY_COLUMNS; column++) {
        signal->columns[column] = no_spread;
    }
}

void history_follow(History *history, const char *name, const Input *type, const double *source) {
    add_signal(history, name, type, type->type == TYPE_BOOL, source);
}

void history_follow_cells(History *history, const npcwhy_world *world) {
    const Model *model = &history->model->model;
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        add_signal(history, model->cells[cell].name, NULL, model->cells[cell].kind == CELL_LATCH,
                   &world->frame[history->model->record.cells[cell]]);
    }
}

int lane_of_action(const npcwhy_model *model, int machine, int action) {
    const int top = model->layout.machines[machine].root;
    if (action >= 0) {
        return action;
    }
    return node_is_action(&model->model.nodes[top]) ? -1 : top;
}

/* Or NULL. */
static Lane *lane_of(const History *history, int machine, int action) {
    const int lane = lane_of_action(history->model, machine, action);
    return lane < 0 ? NULL : &history->lanes[lane];
}

static Choice kept_choice(const History *history, const StoredChoice *stored) {
    const Choice choice = stored_choice(stored);
    return (Choice){choice.node, choice.target ? arena_text(history->arena, choice.target) : NULL};
}

static SwitchNote last_switch(const History *history, const SwitchWatch *watch,
                              npcwhy_reason reason) {
    return (SwitchNote){watch->switched_at, kept_choice(history, &watch->before),
                        kept_choice(history, &watch->now), reason};
}

static void fingerprint_change(History *history, Choice choice, npcwhy_reason reason,
                               Microseconds now) {
    const char *action = choice.node < 0 ? "" : history->model->model.nodes[choice.node].name;
    Fingerprint print = fingerprint_number(history->fingerprint, (uint64_t)now);
    print = fingerprint_text(print, action);
    print = fingerprint_text(print, choice.target ? choice.target : "");
    history->fingerprint = fingerprint_text(print, npcwhy_reason_name(reason));
}

static void note_machine(History *history, const npcwhy_world *world, int machine,
                         Microseconds now) {
    const npcwhy_decision decision = world_decision(world, machine);
    if (decision.change == NPCWHY_CHANGE_CONTINUE) {
        return;
    }
    SwitchWatch *watch = &history->watches[machine];
    const SwitchKind kind = switch_watch_see(watch, world_choice(world, machine), now);
    if (decision.change != NPCWHY_CHANGE_IDLE) {
        fingerprint_change(history, stored_choice(&watch->now), decision.reason, now);
    }
    if (decision.action >= 0) {
        history->lanes[decision.action].starts++;
    }
    if (kind != SWITCH_NONE && history->switches++ < MOST_SWITCHES_KEPT) {
        history->first_switches[history->switches - 1] =
            last_switch(history, watch, decision.reason);
    }
    if (kind == SWITCH_FLIP && history->flips++ == 0) {
        history->first_flip = last_switch(history, watch, decision.reason);
    }
}

/* An option that a stage fills has its final score only. */
static double score_before_bonus(const double *frame, const Option *option) {
    return frame[option->scope ? option->modified : option->score];
}

static bool has_inertia(const Model *model, const Node *group) {
    bool has = false;
    for (int index = 0; !has && index < group->child_count; index++) {
        has = model->nodes[group->children[index]].bonus ||
              model->nodes[group->children[index]].switch_cost;
    }
    return has;
}

static bool stays_by_bonus(const npcwhy_world *world, const Node *group) {
    double kept = INFINITY;
    double best = -INFINITY;
    for (int index = 0; index < group->child_count; index++) {
        const NodeRecord *child = &world->model->record.nodes[group->children[index]];
        for (int entry = 0; entry < child->option_count; entry++) {
            const Option *option = &child->options[entry];
            const double score = score_before_bonus(world->frame, option);
            kept = world->frame[option->picked] != 0 ? score : kept;
            best = world->frame[option->candidate] != 0 && score > best ? score : best;
        }
    }
    return number_less(kept, best);
}

static bool holds_back(const npcwhy_world *world, int group) {
    const npcwhy_reason reason =
        (npcwhy_reason)world->frame[world->model->record.nodes[group].reason];
    return reason == NPCWHY_REASON_WITHIN_MARGIN || reason == NPCWHY_REASON_HELD ||
           reason == NPCWHY_REASON_COMMITTED ||
           (reason == NPCWHY_REASON_STILL_BEST &&
            has_inertia(&world->model->model, &world->model->model.nodes[group]) &&
            stays_by_bonus(world, &world->model->model.nodes[group]));
}

static bool is_delayed(const History *history, const npcwhy_world *world) {
    const Model *model = &history->model->model;
    for (int machine = 0; machine < model->machine_count; machine++) {
        for (int node = history->watches[machine].now.action; node > ROOT;) {
            node = model->nodes[node].parent;
            if (holds_back(world, node)) {
                return true;
            }
        }
    }
    return false;
}

static void note_delay(History *history, const npcwhy_world *world, Microseconds span) {
    Delay *delay = &history->delay;
    if (!is_delayed(history, world)) {
        history->delay_so_far = 0;
        return;
    }
    delay->total += span;
    history->delay_so_far += span;
    if (history->delay_so_far > delay->longest) {
        delay->longest = history->delay_so_far;
    }
}

static void note_nodes(History *history, const npcwhy_world *world, Microseconds span) {
    for (int node = ROOT + 1; node < history->model->model.node_count; node++) {
        if (world->frame[history->model->record.nodes[node].eligible] != 0) {
            history->lanes[node].eligible += span;
        }
    }
}

static void note_first_hazard(History *history, npcwhy_world *world, Microseconds now) {
    for (int node = ROOT; !history->hazard && node < history->model->model.node_count; node++) {
        history->hazard =
            history->model->hazards[node].count > 0 ? world_find_hazard(world, node) : NULL;
        history->hazard_node = node;
        history->hazard_time = now;
    }
}

static void widen(Spread *spread, double value) {
    spread->low = value < spread->low ? value : spread->low;
    spread->high = value > spread->high ? value : spread->high;
}

static void note_signals(History *history) {
    for (int index = 0; index < history->signal_count; index++) {
        Signal *signal = &history->signals[index];
        signal->last = *signal->source;
        signal->first = history->decisions == 0 ? signal->last : signal->first;
        widen(&signal->whole, signal->last);
    }
}

static void fill_column(History *history, Microseconds span) {
    for (int machine = 0; machine < history->model->model.machine_count; machine++) {
        Lane *lane = lane_of(history, machine, history->watches[machine].now.action);
        if (lane && !lane->columns) {
            lane->columns = ARENA_NEW(history->arena, Microseconds, HISTORY_COLUMNS);
        }
        if (lane) {
            lane->ran += span;
            lane->columns[history->column] += span;
        }
    }
    for (int index = 0; index < history->signal_count; index++) {
        widen(&history->signals[index].columns[history->column], history->signals[index].last);
    }
}

static void fill_columns(History *history, Microseconds now, Microseconds end) {
    while (now < end) {
        while (now >= history->column_end) {
            history->column_end = column_start(history, ++history->column + 1);
        }
        const Microseconds stop = end < history->column_end ? end : history->column_end;
        fill_column(history, stop - now);
        now = stop;
    }
}

typedef struct {
    Value *items;
    int count;
    Arena *arena;
} Watched;

static void watch_values(Watched *watched, const Value *values, int count) {
    for (int index = 0; index < count; index++) {
        *TOOL_PUSH(watched->arena, watched->items, watched->count) = values[index];
    }
}

static void watch_node(Watched *watched, const npcwhy_model *model, int node) {
    const Node *own = &model->model.nodes[node];
    const NodeRecord *record = &model->record.nodes[node];
    const Value always[] = {record->eligible, record->reason, record->suspended, record->takes_up};
    const Value of_steps[] = {record->finished, record->repeats, record->continues};
    watch_values(watched, always, COUNT_OF(always));
    watch_values(watched, of_steps, node_has_steps(own) ? COUNT_OF(of_steps) : 0);
    for (int index = 0; index < model->hazards[node].count; index++) {
        watch_values(watched, &model->hazards[node].items[index].happens, 1);
    }
    const int child_count = has_inertia(&model->model, own) ? own->child_count : 0;
    for (int child = 0; child < child_count; child++) {
        const Option *option = model->record.nodes[own->children[child]].options;
        const Value scores[] = {option->modified, option->picked, option->candidate};
        watch_values(watched, scores, COUNT_OF(scores));
    }
}

Schedule history_schedule(const npcwhy_model *model, Arena *arena) {
    Watched watched = {.arena = arena};
    for (int node = ROOT; node < model->model.node_count; node++) {
        watch_node(&watched, model, node);
    }
    for (int machine = 0; machine < model->model.machine_count; machine++) {
        watch_values(&watched, &model->record.machines[machine].release, 1);
    }
    watch_values(&watched, model->record.cells, model->model.cell_names.count);
    return schedule_trim(model, watched.items, watched.count, arena);
}

void history_decide(History *history, npcwhy_world *world, const Schedule *schedule,
                    const npcwhy_state *state, Microseconds now, Microseconds span) {
    assert(now >= history->start && span >= 0);
    world_run(world, state, schedule);
    world->followed = true;
    for (int machine = 0; machine < history->model->model.machine_count; machine++) {
        note_machine(history, world, machine, now);
    }
    note_delay(history, world, span);
    note_nodes(history, world, span);
    note_first_hazard(history, world, now);
    note_signals(history);
    fill_columns(history, now, now + span);
    history->decisions++;
}

double history_share(const History *history, int node, int first_column, int count) {
    const Microseconds *columns = history->lanes[node].columns;
    Microseconds ran = 0;
    for (int column = first_column; columns && column < first_column + count; column++) {
        ran += columns[column];
    }
    const Microseconds whole =
        column_start(history, first_column + count) - column_start(history, first_column);
    return ran == 0 ? 0 : (double)ran / (double)whole;
}

bool history_is_starved(const History *history, int node) {
    const Model *model = &history->model->model;
    const Node *action = &model->nodes[node];
    const Lane *lane = &history->lanes[node];
    return node_is_action(action) && lane->eligible > 0 && lane->ran == 0 && lane->starts == 0 &&
           !model_is_fallback(model, node) &&
           (action->score || model->nodes[action->parent].choose != CHOOSE_BEST);
}

bool history_has_lane(const History *history, int node) {
    const Lane *lane = &history->lanes[node];
    return lane->ran > 0 || lane->starts > 0 || history_is_starved(history, node);
}

const char *lane_name(const Model *model, int node, Arena *arena) {
    const Node *top = &model->nodes[node];
    if (node_is_action(top)) {
        return top->name;
    }
    return node == ROOT ? "nothing" : arena_format(arena, "nothing in %s", top->name);
}
