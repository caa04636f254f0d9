/* The options of a node that picks a target.
 *
 * A list of known length is unrolled, an option to a row. Otherwise only three rows can matter to
 * a group: the running one, the best other, and the one that might tie with that. Stages find them
 * by running one probe option over every row.
 *
 * A group with targets is a candidate for those with which it selects something, so its selection
 * is rehearsed for each row. Once its own group has picked, it is lowered for good, for one target.
 */
#include "select/choice.h"

#include "base/limits.h"

static Value copied_slot(Lowering *lowering, Stage *stage, Copied part) {
    switch (part) {
    case COPIED_TARGET:
        return stage_slot(lowering, stage, -1, LIMIT_TARGETS - 1, true);
    case COPIED_SCORE:
        return stage_slot(lowering, stage, -INFINITY, INFINITY, false);
    default:
        return stage_slot(lowering, stage, 0, 1, true);
    }
}

/* An option made of slots, into which runtime/shortlist.c copies one row's results. */
static Option staged_option(Lowering *lowering, Stage *stage) {
    Option option = {.node = stage->node};
    Value *const parts[COPIED_COUNT] = {
        [COPIED_TARGET] = &option.target,   [COPIED_RUNNING] = &option.running,
        [COPIED_MEETS] = &option.meets,     [COPIED_PASSES] = &option.passes,
        [COPIED_ALLOWED] = &option.allowed, [COPIED_SOUND] = &option.sound,
        [COPIED_HELD] = &option.held,       [COPIED_SCORE] = &option.score};
    for (Copied part = COPIED_TARGET; part < COPIED_COUNT; part++) {
        *parts[part] = copied_slot(lowering, stage, part);
    }
    const bool may_run = stage->kind == STAGE_RUNNING_TARGET;
    option.running = may_run ? option.running : VALUE_FALSE;
    option.held = may_run ? option.held : VALUE_FALSE;
    option.passes = stage->reads[COPIED_PASSES] == VALUE_FALSE ? VALUE_FALSE : option.passes;
    return option;
}

/* A truth that no target affects, and without which the value is 0 or NaN. It looks at only a few
 * of the value's factors. */
static Value common_factor(Graph *graph, Value value, int *looks_left) {
    const GraphNode node = graph->nodes[value];
    if (!node.probed || --*looks_left < 0) {
        return !node.probed && node.truth ? value : VALUE_TRUE;
    }
    if (node.operation == OPERATION_AND || node.operation == OPERATION_MULTIPLY) {
        const Value first = common_factor(graph, node.operands[0], looks_left);
        return graph_and(graph, first, common_factor(graph, node.operands[1], looks_left));
    }
    if (node.operation == OPERATION_SELECT && node.operands[1] == VALUE_FALSE) {
        const Value exception = graph->nodes[node.operands[0]].probed ? 0 : node.operands[0];
        return graph_unless(graph, common_factor(graph, node.operands[2], looks_left), exception);
    }
    return VALUE_TRUE;
}

/* False where the node's own conditions, or its own considerations, rule out every target. */
static Value may_be_sound(Lowering *lowering, const Option *probe) {
    Graph *graph = lowering->graph;
    int looks_left = 64;
    const Value may_run = common_factor(graph, probe->allowed, &looks_left);
    const int parent = lowering->model->nodes[probe->node].parent;
    if (probe->above_cutoff == VALUE_TRUE) {
        return may_run;
    }
    const Value cutoff = lower_expression(lowering, lowering->nodes[parent].scope,
                                          lowering->model->nodes[parent].cutoff);
    const Value cuts_zero = graph_less_equal(graph, VALUE_ZERO, cutoff);
    const Value may_score = common_factor(graph, probe->modified, &looks_left);
    return graph_and(graph, may_run, graph_select(graph, cuts_zero, may_score, VALUE_TRUE));
}

/* Any other row matters only to an explanation, unless a rule can pick it or it can be passed over;
 * or unless the node is a machine, which gives its own reason for selecting nothing. */
static bool only_sound_rows_matter(const Lowering *lowering, const Option *probe) {
    const Model *model = lowering->model;
    const Node *node = &model->nodes[probe->node];
    const bool is_machine =
        model->nodes[node->parent].choose == CHOOSE_ALL && !node_is_action(node);
    return lowering->is_structured && !is_machine && !model_is_named_by_rule(model, probe->node) &&
           probe->passes == VALUE_FALSE;
}

static void add_stage(Lowering *lowering, StageKind kind, int node, Option *options, int count) {
    Graph *graph = lowering->graph;
    const Node *definition = &lowering->model->nodes[node];
    const NodeRecord *record = &lowering->nodes[node];
    const Option *probe = &record->probe;
    Value reads[COPIED_COUNT] = {[COPIED_TARGET] = probe->target,
                                 [COPIED_RUNNING] = probe->running,
                                 [COPIED_MEETS] =
                                     node_is_action(definition) ? VALUE_FALSE : probe->meets,
                                 [COPIED_PASSES] = probe->passes,
                                 [COPIED_ALLOWED] = probe->allowed,
                                 [COPIED_SOUND] = probe->sound,
                                 [COPIED_HELD] = probe->held,
                                 [COPIED_SCORE] = probe->score};
    Value row = VALUE_ZERO;
    if (kind == STAGE_RUNNING_TARGET) {
        const Value current_row = state_value(lowering, machine_of(lowering, node)->target);
        row = graph_select(graph, record->running, current_row, VALUE_NONE);
    } else if (only_sound_rows_matter(lowering, probe)) {
        reads[COPIED_MEETS] = VALUE_FALSE;
        reads[COPIED_ALLOWED] = probe->sound;
        row = graph_select(graph, may_be_sound(lowering, probe), VALUE_ZERO, VALUE_NONE);
    }
    Stage *stage = stage_add(lowering, (Stage){kind, node, definition->targets, probe->target,
                                               reads, row, .read_count = COPIED_COUNT});
    for (int index = 0; stage && index < count; index++) {
        options[index] = staged_option(lowering, stage);
    }
    for (int index = 0; stage && index < count; index++) {
        option_judge(lowering, &options[index]);
    }
}

static Option begin_row(Lowering *lowering, int node, const Scope *scope, Value present) {
    const NodeRecord inside = node_is_action(&lowering->model->nodes[node])
                                  ? (NodeRecord){0}
                                  : rehearse_group(lowering, node, scope);
    return option_begin(lowering, node, scope, present, &inside);
}

/* Whether the probe's row is present: see NodeRecord.sole_target. */
static Value probe_is_present(Lowering *lowering, int node, Value row) {
    Graph *graph = lowering->graph;
    if (node_is_action(&lowering->model->nodes[node]) || lowering->is_rehearsal ||
        lowering->is_structured) {
        return VALUE_TRUE;
    }
    const Value sole = graph_slot(graph, 0, LIMIT_TARGETS, true);
    const Value sole_row = graph_subtract(graph, sole, VALUE_ONE);
    lowering->nodes[node].sole_target = sole;
    return graph_or(graph, graph_is(graph, sole, 0), graph_equal(graph, sole_row, row));
}

void targets_begin(Lowering *lowering, int node) {
    Graph *graph = lowering->graph;
    NodeRecord *record = &lowering->nodes[node];
    const int list = lowering->model->nodes[node].targets;
    const bool unrolled = lowering->record->bindings.lists != NULL;
    const RowScopes rows = target_scopes(lowering, list);
    const int count = unrolled ? rows.count : 1 + RIVAL_COUNT;
    record->options = ARENA_NEW(graph->arena, Option, count);
    if (!rows.scopes || !record->options) {
        return;
    }
    record->option_count = count;
    if (!unrolled) {
        const Value present = probe_is_present(lowering, node, rows.scopes->row);
        const Option probe = begin_row(lowering, node, rows.scopes, present);
        record->probe = probe;
        add_stage(lowering, STAGE_RUNNING_TARGET, node, record->options, 1);
        return;
    }
    for (int row = 0; row < count; row++) {
        const Scope *scope = &rows.scopes[row];
        const Value present = graph_less(graph, scope->row, scope->inputs[list]);
        record->options[row] = begin_row(lowering, node, scope, present);
    }
}

/* Marks the target that a node takes when its group does not rank by score. The pool is the
 * sound targets, or if there are none, those that a rule could still pick. The favourite is the
 * running one if no other in the pool scores more, or else the first with the highest score. */
static void find_favourite(Lowering *lowering, NodeRecord *record) {
    Graph *graph = lowering->graph;
    const Value lowest = lowest_score(graph);
    Value any_sound = VALUE_FALSE;
    for (int index = 0; index < record->option_count; index++) {
        any_sound = graph_or(graph, any_sound, record->options[index].sound);
    }
    Value rival = lowest, running_rank = lowest, running_in_pool = VALUE_FALSE;
    for (int index = record->option_count - 1; index >= 0; index--) {
        Option *option = &record->options[index];
        const Value in_pool = graph_select(graph, any_sound, option->sound, option->allowed);
        const Value rank =
            graph_select(graph, graph_finite(graph, option->score), option->score, lowest);
        const Value challenges = graph_unless(graph, in_pool, option->running);
        const Value defends = graph_and(graph, in_pool, option->running);
        option->favourite = graph_and(graph, challenges, graph_less_equal(graph, rival, rank));
        rival = graph_maximum(graph, rival, graph_select(graph, challenges, rank, lowest));
        running_rank = graph_select(graph, defends, rank, running_rank);
        running_in_pool = graph_or(graph, running_in_pool, defends);
    }
    const Value stays =
        graph_and(graph, running_in_pool, graph_less_equal(graph, rival, running_rank));
    Value taken = stays;
    for (int index = 0; index < record->option_count; index++) {
        Option *option = &record->options[index];
        const Value level = option->favourite;
        option->favourite = graph_or(graph, graph_and(graph, stays, option->running),
                                     graph_unless(graph, level, taken));
        taken = graph_or(graph, taken, level);
    }
}

void targets_finish(Lowering *lowering, int node) {
    NodeRecord *record = &lowering->nodes[node];
    if (lowering->record->bindings.lists) {
        for (int index = 0; index < record->option_count; index++) {
            option_finish(lowering, &record->options[index]);
        }
    } else {
        option_finish(lowering, &record->probe);
        add_stage(lowering, STAGE_RIVAL_TARGETS, node, record->options + 1, RIVAL_COUNT);
    }
    find_favourite(lowering, record);
}

/* In rising order of claim to be the target that a group's inside is about. */
typedef enum {
    FOCUS_MEETS,
    FOCUS_PASSES,
    FOCUS_FAVOURITE,
    FOCUS_RUNNING,
    FOCUS_PICKED,
    FOCUS_COUNT
} Focus;

static Value claims_focus(Graph *graph, const Option *option, Focus focus) {
    const Value has_say = graph_or(graph, option->meets, option->passes);
    const Value claims[FOCUS_COUNT] = {[FOCUS_MEETS] = option->meets,
                                       [FOCUS_PASSES] = option->passes,
                                       [FOCUS_FAVOURITE] = option->favourite,
                                       [FOCUS_RUNNING] = graph_and(graph, option->running, has_say),
                                       [FOCUS_PICKED] = option->picked};
    return claims[focus];
}

/* Only the picked target can affect the decision. Where there is none, the inside is still there to
 * be explained, so it takes the target that has most to show; of several, the first by id. */
void targets_focus(Lowering *lowering, int group) {
    Graph *graph = lowering->graph;
    NodeRecord *record = &lowering->nodes[group];
    Value row = VALUE_NONE;
    for (Focus focus = FOCUS_MEETS; focus < FOCUS_COUNT; focus++) {
        for (int index = record->option_count - 1; index >= 0; index--) {
            const Option *option = &record->options[index];
            row = graph_select(graph, claims_focus(graph, option, focus), option->target, row);
        }
    }
    record->scope = scope_of_row(lowering, lowering->model->nodes[group].targets, row);
    lower_group(lowering, group);
    const Value has_target = graph_less_equal(graph, VALUE_ZERO, row);
    const Value none = reason_value(lowering, NPCWHY_REASON_NONE);
    record->selects = graph_and(graph, has_target, record->selects);
    record->reason = graph_select(graph, has_target, record->reason, none);
    record->action_reason = graph_select(graph, has_target, record->action_reason, none);
    if (lowering->is_structured) {
        record->action = graph_select(graph, has_target, record->action,
                                      selection_of_nothing(lowering, none).action);
    }
}
