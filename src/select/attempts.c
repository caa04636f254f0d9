/* How each node's attempt has ended, where that takes more than its status and its conditions.
 *
 * A group fails when it selects nothing, and runs out when all that it has left is passed over.
 * Only its selection shows either. But whether it then starts again, by `retry` or because it is
 * done, changes that same selection. So the selection is first rehearsed, supposing that the group
 * and all above it go on. This goes from the leaves up, since an inner retry can save an outer
 * group. Only groups whose ending makes a difference are rehearsed, so most models have none. */
#include "select/lowering.h"

static bool may_run_out(const Model *model, const Node *group);

static bool may_pass(const Model *model, const Node *node) {
    return node->optional || node->done_when || may_run_out(model, node);
}

static bool may_run_out(const Model *model, const Node *group) {
    for (int index = group->child_count - 1; index >= 0; index--) {
        const int child = group->children[index];
        if (child == group->fallback) {
            continue;
        }
        const bool passes = may_pass(model, &model->nodes[child]);
        if (passes || group->choose == CHOOSE_SEQUENCE) {
            return passes;
        }
    }
    return false;
}

static bool is_below_table(const Model *model, int node) {
    while (node != ROOT && model->nodes[node].choose != CHOOSE_STATES) {
        node = model->nodes[node].parent;
    }
    return model->nodes[node].choose == CHOOSE_STATES;
}

static bool asks_how_it_ended(const Node *node) {
    return node->retry || (node->cooldown && node->cooldown_after != EVERY_ENDING);
}

/* A group that fails for one target may be picked for another, unless that starts its
 * cooldown. A table's `failed` event waits until a `try` has nothing left. */
static bool needs_rehearsal(const Model *model, int index) {
    const Node *node = &model->nodes[index];
    if (node_is_action(node)) {
        return false;
    }
    return asks_how_it_ended(node) || (node->cooldown && node->targets >= 0) ||
           (node->choose == CHOOSE_TRY && is_below_table(model, index)) ||
           (can_be_done(model, index) && may_run_out(model, node));
}

static Value has_retry_left(Lowering *lowering, int index) {
    const Expression *retry = lowering->model->nodes[index].retry;
    return retry
               ? has_another_attempt(lowering, index, lowering->layout->nodes[index].retries, retry)
               : VALUE_FALSE;
}

/* Steps that fail are tried again before the group turns to its fallback. After the last attempt
 * that is a selection like any other, and no failure. */
static Value puts_off_fallback(Lowering *lowering, int index, const NodeRecord *rehearsed) {
    Graph *graph = lowering->graph;
    const Node *group = &lowering->model->nodes[index];
    if (!node_has_steps(group) || group->fallback < 0) {
        return VALUE_FALSE;
    }
    const Value falls_back =
        graph_unless(graph, graph_is(graph, rehearsed->reason, NPCWHY_REASON_FALLBACK),
                     lowering->nodes[group->fallback].current);
    return graph_and(graph, falls_back, has_retry_left(lowering, index));
}

static Value is_unfinished(const Lowering *lowering, int index) {
    const NodeRecord *record = &lowering->nodes[index];
    return graph_unless(lowering->graph, record->active,
                        graph_or(lowering->graph, record->finished, record->repeats));
}

/* Gives whether it fails. */
static Value rehearse(Lowering *lowering, int index) {
    Graph *graph = lowering->graph;
    NodeRecord *record = &lowering->nodes[index];
    const Value under_way = is_unfinished(lowering, index);
    record->running = under_way;
    record->forgiven = VALUE_FALSE;
    lowering->top = index;
    const NodeRecord rehearsed = rehearse_group(lowering, index, current_scope(lowering, index));
    lowering->top = ROOT;
    const bool counts = can_be_done(lowering->model, index);
    record->ran_out = counts ? graph_and(graph, under_way, rehearsed.complete) : VALUE_FALSE;
    lower_finished(lowering, index);
    const Value stuck = graph_not(graph, graph_or(graph, rehearsed.selects, rehearsed.complete));
    return graph_and(graph, under_way,
                     graph_or(graph, stuck, puts_off_fallback(lowering, index, &rehearsed)));
}

/* Being done comes before having failed, by a timeout too. */
static void judge_attempt(Lowering *lowering, int index) {
    Graph *graph = lowering->graph;
    const Node *node = &lowering->model->nodes[index];
    NodeRecord *record = &lowering->nodes[index];
    lower_finished(lowering, index);
    Value failed = VALUE_FALSE;
    if (node_is_action(node)) {
        failed = graph_unless(
            graph, graph_and(graph, record->current, status_is(lowering, index, NPCWHY_FAILED)),
            record->satisfied);
    } else if (needs_rehearsal(lowering->model, index)) {
        failed = rehearse(lowering, index);
    }
    if (node->timeout) {
        const Value due = graph_less_equal(graph, lower_expression(lowering, NULL, node->timeout),
                                           record->elapsed);
        record->overdue = graph_and(graph, is_unfinished(lowering, index), due);
    }
    record->attempt_failed = graph_or(graph, failed, record->overdue);
    record->retries = graph_and(graph, record->attempt_failed, has_retry_left(lowering, index));
}

static bool has_attempts(const Model *model) {
    bool has = false;
    for (int index = ROOT; !has && index < model->node_count; index++) {
        has = asks_how_it_ended(&model->nodes[index]) || needs_rehearsal(model, index);
    }
    return has;
}

/* Each depth has scopes of its own. A rehearsal must see through running() what has ended below it,
 * as the selection that it stands for will. */
static void judge_depth(Lowering *lowering, int depth) {
    if (!scopes_start(&lowering->scopes, ARENA_NEW(lowering->graph->arena, Scope, 1), lowering)) {
        return;
    }
    for (int index = ROOT; index < lowering->model->node_count; index++) {
        if (lowering->model->nodes[index].depth == depth) {
            judge_attempt(lowering, index);
        }
    }
    lower_ongoing(lowering);
}

void lower_attempts(Lowering *lowering) {
    const Model *model = lowering->model;
    const Scopes own = lowering->scopes;
    if (!has_attempts(model)) {
        return;
    }
    for (int depth = model_depth(model); depth >= 0; depth--) {
        judge_depth(lowering, depth);
    }
    lowering->scopes = own;
    forget_values(lowering);
}
