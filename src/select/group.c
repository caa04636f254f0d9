/* Lowers one group, after the groups inside it. Each child gives one or more options (option.c,
 * targets.c). The group then picks by the first of these that applies: a mandatory rule (gate.c), a
 * transition (transitions.c), the chooser for its kind, and its fallback. */
#include "select/choice.h"

static void begin_child(Lowering *lowering, int child) {
    const Node *node = &lowering->model->nodes[child];
    NodeRecord *record = &lowering->nodes[child];
    record->scope = lowering->nodes[node->parent].scope;
    lower_running(lowering, child);
    if (model_picks_target(lowering->model, child)) {
        targets_begin(lowering, child);
        return;
    }
    if (!node_is_action(node)) {
        lower_group(lowering, child);
    }
    record->options = ARENA_NEW(lowering->graph->arena, Option, 1);
    if (record->options) {
        record->option_count = 1;
        *record->options = option_begin(lowering, child, record->scope, VALUE_TRUE, record);
    }
}

static void finish_child(Lowering *lowering, int child) {
    Graph *graph = lowering->graph;
    NodeRecord *record = &lowering->nodes[child];
    if (model_picks_target(lowering->model, child)) {
        targets_finish(lowering, child);
    } else {
        option_finish(lowering, record->options);
        record->options->favourite = record->options->allowed;
        record->score = record->options->score;
    }
    Value passes = lowering->model->nodes[child].optional ? VALUE_TRUE : VALUE_FALSE;
    for (int index = 0; index < record->option_count; index++) {
        const Option *option = &record->options[index];
        passes = graph_or(graph, passes, option->passes);
        record->available = graph_or(graph, record->available, option->candidate);
        record->score = graph_select(graph, option->favourite, option->score, record->score);
    }
    /* With no targets there are no options to ask. */
    const Expression *done_when = lowering->model->nodes[child].done_when;
    if (done_when && !done_when->reads_target && model_picks_target(lowering->model, child)) {
        passes = graph_or(graph, passes, lower_expression(lowering, NULL, done_when));
    }
    record->passes = graph_unless(graph, passes, record->available);
}

static Value is_incumbent(const GroupChoice *choice, const Option *option) {
    (void)choice;
    return option->incumbent;
}

static bool lower_children(GroupChoice *choice) {
    Lowering *lowering = choice->lowering;
    const Node *node = choice->node;
    for (int index = 0; index < node->child_count; index++) {
        begin_child(lowering, node->children[index]);
        const NodeRecord *child = &lowering->nodes[node->children[index]];
        for (int entry = 0; entry < child->option_count; entry++) {
            Option **option = ARENA_PUSH(&choice->scratch, choice->options, choice->option_count);
            if (option) {
                *option = &child->options[entry];
            }
        }
    }
    choice->record->contested = choice_fold(choice, OPERATION_OR, VALUE_FALSE, is_incumbent);
    for (int index = 0; index < node->child_count && !choice->graph->arena->failed; index++) {
        finish_child(lowering, node->children[index]);
    }
    return !choice->graph->arena->failed && !choice->scratch.failed;
}

/* A transition may name a node inside a group of any kind. One that moves within a group with
 * targets is about the current target only. */
static void choose_directed(GroupChoice *choice) {
    Graph *graph = choice->graph;
    Value applies = VALUE_TRUE;
    if (choice->node->target_owner >= 0) {
        const NodeRecord *owner = &choice->lowering->nodes[choice->node->target_owner];
        const bool is_outside = choice->node->target_owner < choice->lowering->top;
        applies = is_outside ? VALUE_TRUE : graph_or(graph, owner->carries_on, owner->directed);
    }
    for (int index = 0; index < choice->option_count; index++) {
        Option *option = choice->options[index];
        const NodeRecord *child = &choice->lowering->nodes[option->node];
        if (child->directed != VALUE_FALSE) {
            const Value ready = graph_unless(
                graph, graph_and(graph, option->favourite, option->sound), child->cooling);
            choice_offer(choice, option,
                         graph_and(graph, graph_and(graph, child->directed, applies), ready));
        }
    }
    choice_decide_if_offered(choice, NPCWHY_REASON_TRANSITION);
}

/* No group stands above the root to judge its conditions. */
static void stop_unless_root_meets(GroupChoice *choice) {
    Lowering *lowering = choice->lowering;
    Value under_way = VALUE_FALSE;
    for (int index = 0; index < choice->node->child_count; index++) {
        under_way = graph_or(choice->graph, under_way,
                             lowering->nodes[choice->node->children[index]].current);
    }
    const Option root = {ROOT, choice->record->scope, .running = under_way, .goes_on = under_way};
    choice->record->excluded = graph_not(choice->graph, option_meets(lowering, &root));
    choice_decide(choice, (Tier){.guard = choice->record->excluded,
                                 .reason = reason_value(lowering, NPCWHY_REASON_NONE)});
}

/* A group that is no row of steps has nothing left to do if it can pick no child, and some child is
 * not needed. */
static void complete_if_needless(GroupChoice *choice) {
    Value passes = VALUE_FALSE;
    for (int index = 0; index < choice->node->child_count; index++) {
        passes = graph_or(choice->graph, passes,
                          choice->lowering->nodes[choice->node->children[index]].passes);
    }
    choice_complete(choice, passes);
}

static void choose(GroupChoice *choice) {
    static void (*const choosers[])(GroupChoice *) = {
        [CHOOSE_BEST] = choose_best,     [CHOOSE_FIRST] = choose_first,
        [CHOOSE_SEQUENCE] = choose_step, [CHOOSE_TRY] = choose_step,
        [CHOOSE_STATES] = choose_state,  [CHOOSE_PLAN] = choose_plan,
        [CHOOSE_ALL] = choose_all};
    if (choice->node->depth == 0) {
        stop_unless_root_meets(choice);
    }
    choose_by_rules(choice);
    choose_directed(choice);
    choosers[choice->node->choose](choice);
    if (choice->node->fallback >= 0) {
        choice_fall_back(choice, VALUE_TRUE,
                         reason_value(choice->lowering, NPCWHY_REASON_FALLBACK));
    }
    if (!node_has_steps(choice->node)) {
        complete_if_needless(choice);
    }
    choice_resolve(choice);
}

static bool is_outermost_table(const Lowering *lowering, int group) {
    const Node *nodes = lowering->model->nodes;
    int tables = nodes[lowering->top].choose == CHOOSE_STATES;
    for (int node = group; node != lowering->top; node = nodes[node].parent) {
        tables += nodes[node].choose == CHOOSE_STATES;
    }
    return nodes[group].choose == CHOOSE_STATES && tables == 1;
}

void lower_group(Lowering *lowering, int group) {
    Arena *arena = lowering->graph->arena;
    GroupChoice choice = {lowering, lowering->graph, &lowering->model->nodes[group],
                          &lowering->nodes[group], .scratch = arena_make(arena->allocator)};
    NodeRecord *record = choice.record;
    record->rules = ARENA_NEW(arena, RuleRecord, choice.node->rule_count);
    if (arena->failed) {
        return;
    }
    const Value goes_on =
        graph_unless(choice.graph, record->running, starts_again(lowering, group));
    record->carries_on =
        graph_and(choice.graph, goes_on, is_current_target(lowering, group, record->scope->row));
    record->stuck_on = choice.node->targets < 0 ? VALUE_NONE : graph_constant(choice.graph, group);
    if (is_outermost_table(lowering, group)) {
        lower_transitions(lowering, group);
    }
    if (lower_children(&choice)) {
        choose(&choice);
    }
    arena->failed |= choice.scratch.failed;
    arena_release(&choice.scratch);
}

NodeRecord rehearse_group(Lowering *lowering, int group, const Scope *scope) {
    Arena *arena = lowering->graph->arena;
    Arena scratch = arena_make(arena->allocator);
    const int count = lowering->model->nodes[group].end - group;
    const NodeRecord *saved = ARENA_COPY(&scratch, NodeRecord, &lowering->nodes[group], count);
    const bool was_rehearsal = lowering->is_rehearsal;
    NodeRecord rehearsed = {0};
    if (saved) {
        lowering->is_rehearsal = true;
        lowering->nodes[group].scope = scope;
        lower_group(lowering, group);
        rehearsed = lowering->nodes[group];
        lowering->is_rehearsal = was_rehearsal;
        memcpy(&lowering->nodes[group], saved, (size_t)count * sizeof *saved);
    }
    arena->failed |= scratch.failed;
    arena_release(&scratch);
    return rehearsed;
}
