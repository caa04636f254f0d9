/* A cycle of p actions is going round for as long as each action that starts is the one that
 * started p starts before. So each machine keeps its last LONGEST_CYCLE starts, and for each p a
 * count of how many starts in a row have been such a repeat. Where a count ends, it may have been a
 * cycle. */
#include "scenario/conduct.h"

#include <stdlib.h>

enum { LEAST_ROUNDS = 3, MOST_MOMENTS = 1000 };

/* A power of two, with room for a whole cycle and the start that follows it. */
enum { RING = 16 };

typedef struct {
    int64_t repeats, quick;
    Microseconds lap_sum, from;
    int64_t line;
} Streak;

struct CycleWatch {
    int64_t count; /* of starts; start n is at n % RING */
    int actions[RING];
    Microseconds times[RING];
    int64_t lines[RING];
    Streak streaks[LONGEST_CYCLE + 1]; /* by length */
};

Onlooker onlooker_make(const Model *model, Arena *arena) {
    Onlooker onlooker = {model, arena, .moments_left = MOST_MOMENTS,
                         .needs_record = model->transition_count > 0};
    for (const Node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        onlooker.needs_record |= node->done_when || node_has_steps(node);
    }
    return onlooker;
}

Conduct conduct_make(const Onlooker *onlooker, int npc) {
    return (Conduct){
        npc, .watches = ARENA_NEW(onlooker->arena, CycleWatch, onlooker->model->machine_count)};
}

/* ---- Cycles ---- */

bool cycle_has(const Cycle *cycle, const Model *model, int node) {
    bool has = false;
    for (int index = 0; index < cycle->length; index++) {
        has |= model_contains(model, node, cycle->actions[index]);
    }
    return has;
}

static bool is_rotation(const Cycle *left, const Cycle *right, int shift) {
    bool is_same = left->length == right->length;
    for (int index = 0; is_same && index < left->length; index++) {
        is_same = left->actions[index] == right->actions[(index + shift) % left->length];
    }
    return is_same;
}

/* The least shift from `first` on that turns one into the other, or the length if none does. */
static int find_rotation(const Cycle *left, const Cycle *right, int first) {
    while (first < left->length && !is_rotation(left, right, first)) {
        first++;
    }
    return first;
}

static void add_cycle(Onlooker *onlooker, const Cycle *cycle) {
    Cycles *cycles = &onlooker->cycles;
    Cycle *least = cycles->items;
    for (int index = 0; index < cycles->count; index++) {
        Cycle *known = &cycles->items[index];
        if (find_rotation(known, cycle, 0) < known->length) {
            known->times += cycle->times;
            known->laps += cycle->laps;
            known->quick_laps += cycle->quick_laps;
            known->lap_seconds += cycle->lap_seconds;
            known->covered += cycle->covered;
            known->longest = cycle->covered > known->longest.to - known->longest.from
                                 ? cycle->longest
                                 : known->longest;
            return;
        }
        least = known->covered < least->covered ? known : least;
    }
    if (cycles->count < MOST_CYCLES) {
        *TOOL_PUSH(onlooker->arena, cycles->items, cycles->count) = *cycle;
    } else if (cycle->covered > least->covered) {
        *least = *cycle;
    }
}

/* An NPC that stays in its last action is not going round for more than one more period. A cycle
 * that is a shorter one twice over is left to that. */
static void close_streak(Onlooker *onlooker, const CycleWatch *watch, int length, int npc,
                         Microseconds now) {
    const Streak *streak = &watch->streaks[length];
    const Microseconds overdue =
        watch->times[(watch->count - 1) % RING] + streak->lap_sum / streak->repeats;
    const CycleSpell stretch = {streak->from, now < overdue ? now : overdue, npc, streak->line};
    Cycle cycle = {.length = length,
                   .times = streak->repeats / length + 1,
                   .laps = streak->repeats,
                   .quick_laps = streak->quick,
                   .lap_seconds = to_seconds(streak->lap_sum),
                   .covered = stretch.to - stretch.from,
                   .longest = stretch};
    for (int back = 1; back <= length; back++) {
        cycle.actions[(streak->repeats + length - back) % length] =
            watch->actions[(watch->count - back) % RING];
    }
    if (find_rotation(&cycle, &cycle, 1) == length) {
        add_cycle(onlooker, &cycle);
        if (onlooker->listener) {
            onlooker->listener(onlooker->context, &cycle);
        }
    }
}

static bool is_cycle(const CycleWatch *watch, int length) {
    return watch->streaks[length].repeats >= (int64_t)(LEAST_ROUNDS - 1) * length;
}

bool conduct_is_in_cycle(const Onlooker *onlooker, const Conduct *conduct) {
    bool is = false;
    for (int machine = 0; machine < onlooker->model->machine_count; machine++) {
        for (int length = 2; length <= LONGEST_CYCLE; length++) {
            is |= is_cycle(&conduct->watches[machine], length);
        }
    }
    return is;
}

static void end_streak(Onlooker *onlooker, CycleWatch *watch, int length, int npc,
                       Microseconds now) {
    if (is_cycle(watch, length)) {
        close_streak(onlooker, watch, length, npc, now);
    }
    watch->streaks[length].repeats = 0;
}

/* To start the same action again, or to change its target, is no step of a cycle. */
static void note_start(Onlooker *onlooker, const Conduct *conduct, const Turn *turn) {
    CycleWatch *watch = &conduct->watches[turn->machine];
    const int last = (int)((watch->count + RING - 1) % RING);
    if (watch->count > 0 && watch->actions[last] == turn->action) {
        return;
    }
    const bool is_quick = turn->time - watch->times[last] <= FLIP_WINDOW;
    for (int length = 2; length <= LONGEST_CYCLE && length <= watch->count; length++) {
        const int earlier = (last + 1 + RING - length) % RING;
        Streak *streak = &watch->streaks[length];
        if (watch->actions[earlier] != turn->action) {
            end_streak(onlooker, watch, length, conduct->npc, turn->time);
            continue;
        }
        if (streak->repeats == 0) {
            *streak = (Streak){.from = watch->times[earlier], .line = watch->lines[earlier]};
        }
        streak->repeats++;
        streak->quick += is_quick;
        streak->lap_sum += turn->time - watch->times[earlier];
    }
    const int next = (int)(watch->count++ % RING);
    watch->actions[next] = turn->action;
    watch->times[next] = turn->time;
    watch->lines[next] = turn->line;
}

void conduct_end(Onlooker *onlooker, Conduct *conduct, Microseconds time) {
    for (int machine = 0; machine < onlooker->model->machine_count; machine++) {
        for (int length = 2; length <= LONGEST_CYCLE; length++) {
            end_streak(onlooker, &conduct->watches[machine], length, conduct->npc, time);
        }
    }
}

void conduct_break(Onlooker *onlooker, Conduct *conduct, Microseconds time) {
    conduct_end(onlooker, conduct, time);
    for (int machine = 0; machine < onlooker->model->machine_count; machine++) {
        conduct->watches[machine].count = 0;
    }
}

static int compare_cycles(const void *left_item, const void *right_item) {
    const Cycle *left = left_item, *right = right_item;
    if (left->covered != right->covered) {
        return left->covered > right->covered ? -1 : 1;
    }
    return left->length != right->length
               ? left->length - right->length
               : memcmp(left->actions, right->actions, sizeof left->actions);
}

void cycles_sort(Cycles *cycles) {
    if (cycles->count > 0) {
        qsort(cycles->items, (size_t)cycles->count, sizeof *cycles->items, compare_cycles);
    }
}

/* ---- Attempts ---- */

Attempts *conduct_attempts(const Onlooker *onlooker, Conduct *conduct, int node) {
    for (int index = 0; index < conduct->attempt_count; index++) {
        if (conduct->attempts[index].node == node) {
            return &conduct->attempts[index];
        }
    }
    Attempts *attempts = TOOL_PUSH(onlooker->arena, conduct->attempts, conduct->attempt_count);
    attempts->node = node;
    return attempts;
}

static bool holds(const Onlooker *onlooker, const Turn *turn, Value truth) {
    return onlooker->needs_record && turn->world->frame[truth] != 0;
}

static bool is_done(const Onlooker *onlooker, const Turn *turn, int node) {
    const npcwhy_state *state = turn->snapshot->state;
    const Record *record = &state->model->record;
    if (!node_is_action(&onlooker->model->nodes[node])) {
        return holds(onlooker, turn, record->nodes[node].finished) ||
               holds(onlooker, turn, record->nodes[node].repeats);
    }
    return state->values[state->model->layout.machines[turn->machine].status] == NPCWHY_DONE ||
           (onlooker->needs_record &&
            turn->world->frame[record->machines[turn->machine].release] == NPCWHY_RELEASE_DONE);
}

static void note_cut(Onlooker *onlooker, Attempts *attempts, const Turn *turn) {
    const npcwhy_state *state = turn->snapshot->state;
    attempts->last_cut = turn->time;
    if (++attempts->cut_short != attempts_patience(attempts)) {
        return;
    }
    attempts->successor = turn->action;
    attempts->moment_time = turn->time;
    attempts->moment_line = turn->line;
    attempts->moment_progress = to_microseconds(state->values[layout_elapsed(
        &state->model->layout, &onlooker->model->nodes[attempts->node])]);
    if (onlooker->moments_left > 0) {
        onlooker->moments_left--;
        const Case kept = case_keep(turn->snapshot, onlooker->arena);
        attempts->moment = ARENA_COPY(onlooker->arena, Case, &kept, 1);
    }
}

static bool counts_attempts(const Node *node) {
    return node_is_action(node) || node_has_steps(node);
}

/* Whether a group that was current goes on. Where a game departs from the model, it does so as long
 * as the game stays inside it. */
static bool goes_on(const Onlooker *onlooker, const Turn *turn, int node) {
    const bool agrees = world_decision(turn->world, turn->machine).action == turn->action;
    return !node_is_action(&onlooker->model->nodes[node]) &&
           model_contains(onlooker->model, node, turn->action) && !is_done(onlooker, turn, node) &&
           (!agrees || holds(onlooker, turn, turn->world->model->record.nodes[node].continues));
}

void conduct_see_finishes(const Onlooker *onlooker, Conduct *conduct, const Turn *turn) {
    const Node *nodes = onlooker->model->nodes;
    for (int node = npcwhy_state_action(turn->snapshot->state, turn->machine); node > ROOT;
         node = nodes[node].parent) {
        if (counts_attempts(&nodes[node]) && is_done(onlooker, turn, node)) {
            Attempts *attempts = conduct_attempts(onlooker, conduct, node);
            const int64_t worst = attempts->cut_short > attempts->worst_setback
                                      ? attempts->cut_short
                                      : attempts->worst_setback;
            *attempts = (Attempts){node, attempts->finished + 1, worst, .last_finish = turn->time};
        }
    }
}

void conduct_see(Onlooker *onlooker, Conduct *conduct, const Turn *turn) {
    const Node *nodes = onlooker->model->nodes;
    const NodeRecord *records = turn->world->model->record.nodes;
    const int before = npcwhy_state_action(turn->snapshot->state, turn->machine);
    conduct_see_finishes(onlooker, conduct, turn);
    for (int node = before; node > ROOT; node = nodes[node].parent) {
        if (counts_attempts(&nodes[node]) && !goes_on(onlooker, turn, node) &&
            !is_done(onlooker, turn, node) && !holds(onlooker, turn, records[node].suspended)) {
            note_cut(onlooker, conduct_attempts(onlooker, conduct, node), turn);
        }
    }
    for (int node = turn->action; node > ROOT; node = nodes[node].parent) {
        if (counts_attempts(&nodes[node]) && !holds(onlooker, turn, records[node].takes_up) &&
            !(model_contains(onlooker->model, node, before) && goes_on(onlooker, turn, node))) {
            Attempts *attempts = conduct_attempts(onlooker, conduct, node);
            attempts->first_start = attempts->starts++ == 0 ? turn->time : attempts->first_start;
        }
    }
    note_start(onlooker, conduct, turn);
}
