/* The cycles and the unfinished tasks of a game's log.
 *
 * A log has no durations, so it does not say which actions are meant to finish: a patrol that is
 * always interrupted is no fault. An action counts as a task if the model waits for its end, or if
 * any NPC of the log finishes it. Failing that, in a log that has statuses, it counts if it is
 * pushed aside round after round of a cycle in which nothing is ever done. */
#include "analyze/replay/replay.h"

static bool is_turn(const LogEntry *entry, int machine) {
    const npcwhy_state *state = entry->snapshot.state;
    const Choice before = state_choice(state, machine), now = entry->logged[machine];
    if (before.node != now.node || now.node < 0) {
        return before.node != now.node;
    }
    return state->values[state->model->layout.machines[machine].status] != NPCWHY_RUNNING ||
           (before.target && now.target && strcmp(before.target, now.target) != 0) ||
           (entry->decisions[machine].action == now.node &&
            entry->decisions[machine].change == NPCWHY_CHANGE_RESTART);
}

void habits_see(Onlooker *onlooker, Flapper *npc, const LogEntry *entry, int64_t line) {
    npc->last_time = entry->time;
    for (int machine = 0; machine < onlooker->model->machine_count; machine++) {
        if (!is_turn(entry, machine)) {
            continue;
        }
        if (onlooker->needs_record) {
            world_run(entry->world, entry->snapshot.state, &entry->world->model->explain);
        }
        conduct_see(onlooker, &npc->conduct,
                    &(Turn){&entry->snapshot, entry->world, machine, entry->logged[machine].node,
                            entry->time, line});
    }
}

static bool is_awaited(const Model *model, int node) {
    const Node *own = &model->nodes[node], *group = &model->nodes[own->parent];
    bool is = own->done_when || own->repeat ||
              (group->choose == CHOOSE_SEQUENCE && own->end < group->end);
    const int done = names_find(&model->event_names, span_of("done"));
    for (const Transition *row = model->transitions;
         row < model->transitions + model->transition_count; row++) {
        for (int entry = 0; done >= 0 && row->event == done && entry < row->from_count; entry++) {
            is |= row->from[entry] == node;
        }
    }
    return is;
}

typedef struct {
    const Onlooker *onlooker;
    npcwhy_world *world;
    bool *is_ever_done; /* for each node */
    bool has_statuses;
} Judge;

static bool is_in_barren_cycle(const Judge *judge, int node) {
    bool is = false;
    for (int index = 0; !is && index < judge->onlooker->cycles.count; index++) {
        const Cycle *cycle = &judge->onlooker->cycles.items[index];
        is = cycle_has(cycle, judge->onlooker->model, node);
        for (int step = 0; step < cycle->length; step++) {
            is &= cycle->actions[step] < 0 || !judge->is_ever_done[cycle->actions[step]];
        }
    }
    return is;
}

/* It could have gone on, and it is not what the NPC does for want of anything else. */
static bool is_pushed_aside(const Judge *judge, const Attempts *attempts) {
    const Model *model = judge->onlooker->model;
    const Node *node = &model->nodes[attempts->node];
    if (!attempts->moment || !node_is_action(node) || node->requirements.count == 0 ||
        model_is_fallback(model, attempts->node)) {
        return false;
    }
    case_apply(attempts->moment, judge->world);
    world_run(judge->world, attempts->moment->state, &judge->world->model->explain);
    return judge->world->frame[judge->world->model->record.machines[node->machine].release] ==
           NPCWHY_RELEASE_NONE;
}

static bool is_task(const Judge *judge, const Attempts *attempts) {
    const Model *model = judge->onlooker->model;
    const int last = model->nodes[attempts->node].end - 1;
    return judge->is_ever_done[last] || is_awaited(model, attempts->node) ||
           is_awaited(model, last) ||
           (judge->has_statuses && is_in_barren_cycle(judge, attempts->node) &&
            is_pushed_aside(judge, attempts));
}

/* A group is named only where none of its actions is. */
static void list_unfinished(Replay *replay, const Unfinished *by_node, Arena *arena) {
    const Model *model = &replay->model->model;
    for (int node = ROOT + 1; node < model->node_count; node++) {
        bool is_named = by_node[node].npc_count > 0;
        for (int inner = node + 1; is_named && inner < model->nodes[node].end; inner++) {
            is_named = by_node[inner].npc_count == 0;
        }
        if (is_named) {
            Unfinished *task = TOOL_PUSH(arena, replay->unfinished, replay->unfinished_count);
            *task = by_node[node];
            task->npc = arena_text(arena, task->npc);
        }
    }
}

static void find_unfinished(Replay *replay, const Judge *judge, const Flapper *npcs) {
    Arena *arena = judge->onlooker->arena;
    Unfinished *by_node = ARENA_NEW(arena, Unfinished, replay->model->model.node_count);
    for (const Flapper *npc = npcs; npc < npcs + replay->npc_count; npc++) {
        for (int index = 0; index < npc->conduct.attempt_count; index++) {
            const Attempts *attempts = &npc->conduct.attempts[index];
            Unfinished *task = &by_node[attempts->node];
            if (!attempts_never_finish(attempts) || !is_task(judge, attempts)) {
                continue;
            }
            const bool tells_more = !attempts->moment != !task->attempts.moment
                                        ? attempts->moment != NULL
                                        : attempts->starts > task->attempts.starts;
            *task = tells_more ? (Unfinished){*attempts, npc->name, task->npc_count} : *task;
            task->npc_count++;
        }
    }
    list_unfinished(replay, by_node, arena);
}

void habits_sum_up(Replay *replay, Onlooker *onlooker, Flapper *npcs, bool has_statuses) {
    enum { MOST_TOLD = 10 };
    Arena *arena = onlooker->arena;
    const Judge judge = {onlooker, npcwhy_world_create(replay->model),
                         ARENA_NEW(arena, bool, onlooker->model->node_count), has_statuses};
    for (Flapper *npc = npcs; npc < npcs + replay->npc_count; npc++) {
        conduct_end(onlooker, &npc->conduct, npc->last_time);
        for (int index = 0; index < npc->conduct.attempt_count; index++) {
            judge.is_ever_done[npc->conduct.attempts[index].node] |=
                npc->conduct.attempts[index].finished > 0;
        }
    }
    cycles_sort(&onlooker->cycles);
    for (int index = 0; index < onlooker->cycles.count && index < MOST_TOLD; index++) {
        const Cycle *cycle = &onlooker->cycles.items[index];
        *TOOL_PUSH(arena, replay->cycles, replay->cycle_count) =
            (LoggedCycle){*cycle, arena_text(arena, npcs[cycle->longest.npc].name)};
    }
    find_unfinished(replay, &judge, npcs);
    npcwhy_world_free(judge.world);
}
