#include "scenario/fork.h"

static bool holds(const npcwhy_world *world, Value truth) {
    return world->frame[truth] != 0;
}

ProbedNode world_probe_node(npcwhy_world *world, int node, const char *target) {
    const Model *model = &world->model->model;
    const NodeRecord *record = &world->model->record.nodes[node];
    const int list = model->nodes[node].targets;
    ProbedNode probed = {record->options, record->scope, .lacks_target = list >= 0};
    for (int row = 0; target && list >= 0 && row < world->lists[list].count; row++) {
        if (strcmp(world->lists[list].ids[row], target) != 0) {
            continue;
        }
        if (record->probe.scope) {
            shortlist_probe(world, node, row);
            return (ProbedNode){&record->probe, record->probe.scope, false};
        }
        probed.lacks_target = world->frame[record->scope->row] != row;
    }
    return probed;
}

const Rule *world_deciding_rule(const npcwhy_world *world, const Node *group) {
    const NodeRecord *record = &world->model->record.nodes[group - world->model->model.nodes];
    for (int index = 0; index < group->rule_count; index++) {
        if (holds(world, record->rules[index].decides)) {
            return &group->rules[index];
        }
    }
    return NULL;
}

static const Transition *firing_row(const npcwhy_world *world, int machine) {
    const Model *model = &world->model->model;
    for (int row = 0; row < model->transition_count; row++) {
        if (model->nodes[model->transitions[row].group].machine == machine &&
            holds(world, world->model->record.transitions[row].fires)) {
            return &model->transitions[row];
        }
    }
    return NULL;
}

/* The child of the group that the action is, or is below; or -1. */
static int child_towards(const Model *model, int group, int action) {
    while (action > ROOT && model->nodes[action].parent != group) {
        action = model->nodes[action].parent;
    }
    return action > ROOT ? action : -1;
}

/* Whether both picks are one group, with one target. */
static bool goes_on_together(const Fork *fork, const Model *const models[2],
                             const Revisions *edits) {
    const int *picks = fork->picks;
    if (picks[OLD] < 0 || picks[NEW] < 0 || edits->matches[OLD][picks[OLD]] != picks[NEW]) {
        return false;
    }
    const Node *before = &models[OLD]->nodes[picks[OLD]], *after = &models[NEW]->nodes[picks[NEW]];
    const bool has_same_target = fork->targets[OLD] && fork->targets[NEW] &&
                                 strcmp(fork->targets[OLD], fork->targets[NEW]) == 0;
    return !(node_is_action(before) && node_is_action(after)) &&
           (has_same_target || (before->targets < 0 && after->targets < 0));
}

Fork fork_find(npcwhy_world *const worlds[2], const Revisions *edits, const int machines[2]) {
    const Model *const models[] = {&worlds[OLD]->model->model, &worlds[NEW]->model->model};
    Fork fork = {.picks = {ROOT, ROOT}};
    int actions[] = {-1, -1};
    for (int side = OLD; side <= NEW; side++) {
        if (machines[side] >= 0) {
            const Choice choice = world_choice(worlds[side], machines[side]);
            actions[side] = choice.node;
            fork.targets[side] = choice.target;
            fork.transitions[side] = firing_row(worlds[side], machines[side]);
        }
    }
    do {
        for (int side = OLD; side <= NEW; side++) {
            fork.groups[side] = fork.picks[side];
            fork.picks[side] = child_towards(models[side], fork.groups[side], actions[side]);
        }
    } while (goes_on_together(&fork, models, edits));
    return fork;
}

/* ---- In words ---- */

static const char *unmet_text(const npcwhy_world *world, const Node *node, ProbedNode probed,
                              Arena *arena) {
    const bool goes_on = node->has_while && holds(world, probed.option->goes_on);
    const Conditions conditions = goes_on ? node->while_requirements : node->requirements;
    for (int index = 0; index < conditions.count; index++) {
        const Expression *condition = conditions.items[index];
        if (!holds(world, record_value(&world->model->record, probed.scope, condition))) {
            return arena_format(arena, "needs %.*s", SPAN_ARGUMENTS(condition->text));
        }
    }
    return "its conditions fail";
}

/* A whole explanation would say more, but takes too long for thousands of changes. */
static const char *exclusion(const npcwhy_world *world, int number, ProbedNode probed,
                             Arena *arena) {
    const Node *node = &world->model->model.nodes[number];
    const NodeRecord *record = &world->model->record.nodes[number];
    const Option *option = probed.option;
    if (probed.lacks_target) {
        return "not for this target";
    }
    if (!holds(world, record->reached)) {
        return "not reached";
    }
    if (!holds(world, option->excluded)) {
        return NULL;
    }
    if (holds(world, option->needless)) {
        return "done already";
    }
    if (!holds(world, option->meets)) {
        return unmet_text(world, node, probed, arena);
    }
    if (holds(world, option->failed)) {
        return "has failed";
    }
    if (holds(world, record->cooling) || holds(world, option->resting)) {
        return "cooling down";
    }
    if (!holds(world, option->allowed)) {
        return "selects nothing";
    }
    return holds(world, option->finite) ? "cut off" : "its score is not finite";
}

static ForkRival describe_rival(npcwhy_world *const worlds[2], const int nodes[2],
                                const char *target, Arena *arena) {
    ForkRival rival = {.scores = {NAN, NAN}, .exclusions = {"absent", "absent"}};
    for (int side = OLD; side <= NEW; side++) {
        const Model *model = &worlds[side]->model->model;
        if (nodes[side] < 0) {
            continue;
        }
        const ProbedNode probed = world_probe_node(worlds[side], nodes[side], target);
        const bool has_target = model->nodes[nodes[side]].targets >= 0;
        rival.name = choice_name(model, (Choice){nodes[side], has_target ? target : NULL}, arena);
        rival.is_running |= holds(worlds[side], probed.option->running);
        rival.exclusions[side] = exclusion(worlds[side], nodes[side], probed, arena);
        if (node_is_scored(model, nodes[side]) && holds(worlds[side], probed.option->allowed)) {
            const Value score =
                rival.exclusions[side] ? probed.option->modified : probed.option->score;
            rival.scores[side] = worlds[side]->frame[score];
        }
    }
    return rival;
}

static npcwhy_reason reason_of(const npcwhy_world *world, int group) {
    return (npcwhy_reason)world->frame[world->model->record.nodes[group].reason];
}

static const char *reason_text(const npcwhy_world *world, int group, const Transition *row,
                               Arena *arena) {
    const Node *nodes = world->model->model.nodes;
    const npcwhy_reason reason = reason_of(world, group);
    const char *name = npcwhy_reason_name(reason);
    const Rule *rule = world_deciding_rule(world, &nodes[group]);
    const double margin = world->frame[world->model->record.nodes[group].margin];
    if (rule) {
        return arena_format(arena, "%s (%s)", name, rule->name);
    }
    if (reason == NPCWHY_REASON_WITHIN_MARGIN ||
        (reason == NPCWHY_REASON_OUTSCORED && margin > 0)) {
        return arena_format(arena, "%s (margin %s)", name, number_text(margin, PLACES_EXACT).text);
    }
    if (reason == NPCWHY_REASON_TRANSITION && row && row->kind != TRANSITION_POP) {
        return arena_format(arena, "%s (to %s)", name, nodes[row->to].name);
    }
    return name;
}

ForkAccount fork_describe(npcwhy_world *const worlds[2], const Revisions *edits, const Fork *fork,
                          Arena *arena) {
    ForkAccount account = {.is_plain = true};
    for (int side = OLD; side <= NEW; side++) {
        const npcwhy_reason reason = reason_of(worlds[side], fork->groups[side]);
        account.reasons[side] =
            reason_text(worlds[side], fork->groups[side], fork->transitions[side], arena);
        account.is_plain &= reason == NPCWHY_REASON_BEST || reason == NPCWHY_REASON_STILL_BEST ||
                            reason == NPCWHY_REASON_OUTSCORED || reason == NPCWHY_REASON_TIE ||
                            reason == NPCWHY_REASON_FIRST || reason == NPCWHY_REASON_NONE;
        if (fork->picks[side] >= 0) {
            int nodes[2];
            nodes[side] = fork->picks[side];
            nodes[!side] = edits->matches[side][nodes[side]];
            account.rivals[account.rival_count++] =
                describe_rival(worlds, nodes, fork->targets[side], arena);
        }
    }
    return account;
}
