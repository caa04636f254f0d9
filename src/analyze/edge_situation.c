/* The edges that are not comparisons but situations, such as a blocked rule or a last attempt:
 * where each comes about, and where it also affects the outcome. */
#include "analyze/edge_builder.h"

#include "analyze/inside.h"
#include "base/limits.h"
#include "search/pool.h"

/* A situation has only SIDE_ON. This one counts wherever it comes about. */
static EdgeQuestion situation(Value truth) {
    return (EdgeQuestion){.relations[SIDE_ON] = truth, .sides[SIDE_ON] = truth};
}

/* A situation that comes about where `happens` holds, but affects the outcome only where
 * `matters` does too. */
static EdgeQuestion situation_that_matters(Graph *graph, Value happens, Value matters) {
    return (EdgeQuestion){.relations[SIDE_ON] = happens,
                          .sides[SIDE_ON] = graph_and(graph, happens, matters)};
}

static Value gives_reason(const QuestionBuilder *builder, int reason) {
    return graph_and(builder->graph, node_is_consulted(builder->space, builder->edge->node),
                     graph_is(builder->graph, builder->node->reason, reason));
}

/* How a node ends is clearest where no condition, of its own or of a group above it, stops it. */
static void prefer_conditions_met(QuestionBuilder *builder) {
    for (int node = builder->edge->node; node != ROOT; node = builder->model->nodes[node].parent) {
        builder_prefer(builder, builder->record->nodes[node].options->meets);
    }
}

/* A group's reason matters where the group is chosen, or would be if it selected something, or
 * fails by it. Inside a group with targets, it is enough that there is a target. */
static EdgeQuestion ask_reason(QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const NodeRecord *node = builder->node;
    const Value given =
        graph_unless(graph, gives_reason(builder, builder->edge->index), node->complete);
    if (is_in_target_group(builder->model, builder->edge->node)) {
        const int owner = builder->model->nodes[builder->edge->node].target_owner;
        const Value is_given_up = graph_not(graph, builder->record->nodes[owner].chosen);
        builder_prefer(builder, graph_select(graph, node->selects, node->chosen, is_given_up));
        return situation(
            graph_and(graph, given, graph_less_equal(graph, VALUE_ZERO, node->scope->row)));
    }
    Counterfactual selecting =
        counterfactual_make(builder->space, node->selects, VALUE_TRUE, &builder->scratch);
    const Value matters = builder->edge->node != ROOT
                              ? counterfactual_value(&selecting, node->chosen)
                              : graph_not(builder->graph, node->excluded);
    builder->may_change_plan |= counterfactual_reaches_planner(&selecting);
    const Value fails =
        graph_and(graph, node->current, group_gives_up(builder->space, builder->edge->node));
    if (fails != VALUE_FALSE) {
        prefer_conditions_met(builder);
    }
    return situation_that_matters(graph, given, graph_or(graph, matters, fails));
}

static EdgeQuestion ask_even_rival(const QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const Value even = graph_and(graph, builder->node->contested,
                                 graph_equal(graph, builder->node->lead, VALUE_ZERO));
    const Value stays =
        graph_and(graph, builder->node->chosen, gives_reason(builder, NPCWHY_REASON_STILL_BEST));
    return situation_that_matters(graph, even, stays);
}

static EdgeQuestion ask_even_targets(const QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const Option *options = builder->node->options;
    const Value both = graph_and(graph, options[0].allowed, options[1].allowed);
    const Value tied =
        graph_and(graph, both, graph_equal(graph, options[0].score, options[1].score));
    return situation_that_matters(graph, tied,
                                  graph_and(graph, builder->node->chosen, options->picked));
}

static EdgeQuestion ask_rule_decides(const QuestionBuilder *builder) {
    const Value picks =
        graph_and(builder->graph, builder->node->chosen, gives_reason(builder, NPCWHY_REASON_RULE));
    return situation_that_matters(builder->graph,
                                  builder->node->rules[builder->edge->index].decides, picks);
}

static EdgeQuestion ask_blocked(const QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const int rule = builder->edge->index;
    const int action = builder->model->nodes[builder->edge->node].rules[rule].action;
    const NodeRecord *named = &builder->record->nodes[action];
    Value blocked = builder->node->rules[rule].holds;
    for (int index = 0; index < named->option_count; index++) {
        blocked = graph_unless(graph, blocked, named->options[index].allowed);
    }
    const Value decides = graph_and(graph, builder->node->rules[rule].decides,
                                    gives_reason(builder, NPCWHY_REASON_RULE_BLOCKED));
    return situation_that_matters(graph, blocked, decides);
}

static Value status_of(const QuestionBuilder *builder) {
    return builder_state(builder, builder_machine(builder)->status);
}

static Value has_status(const QuestionBuilder *builder, int status) {
    return graph_and(builder->graph, builder->node->current,
                     graph_is(builder->graph, status_of(builder), status));
}

/* That an action has ended matters where it would otherwise have gone on. The example is
 * clearest if another action follows, but among many graded rivals that is hard to arrange. */
static EdgeQuestion ask_ended(QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const NodeRecord *node = builder->node;
    const Value ended = has_status(builder, builder->edge->index);
    if (builder_is_planned(builder)) {
        const Value reason =
            builder->record->nodes[builder->model->nodes[builder->edge->node].parent].reason;
        builder_prefer(builder, graph_is(graph, reason, NPCWHY_REASON_PLAN));
        return situation(ended);
    }
    Counterfactual running =
        counterfactual_make(builder->space, status_of(builder),
                            graph_constant(graph, NPCWHY_RUNNING), &builder->scratch);
    builder_prefer(builder,
                   builder->space->pool->winners ? VALUE_TRUE : graph_not(graph, node->chosen));
    return situation_that_matters(graph, ended, counterfactual_value(&running, node->continues));
}

/* An event that has the name of an intent arrives as a proposal of that intent. */
static EdgeQuestion ask_state_event(QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const Model *model = builder->model;
    const Bindings *bindings = &builder->record->bindings;
    const int event = builder->edge->index;
    const int intent = names_find(&model->intent_names, span_of(model->event_names.names[event]));
    const Value happens =
        graph_and(graph, graph_is(graph, bindings->event, intent < 0 ? event : -1),
                  graph_is(graph, bindings->proposal, intent < 0 ? PROPOSAL_NONE : intent));
    Value taken = VALUE_FALSE;
    for (int index = 0; index < model->transition_count; index++) {
        const Transition *row = &model->transitions[index];
        if (row->event == event && model_contains(model, row->group, builder->edge->node)) {
            taken = graph_or(graph, taken, builder->record->transitions[index].fires);
        }
    }
    builder_prefer(builder, taken);
    return situation(graph_and(graph, builder->node->active, happens));
}

/* ---- How tasks end ---- */

/* A group that has run out of steps may have started afresh, and the step with it. */
static EdgeQuestion ask_moves_on(QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const NodeRecord *step = builder->node;
    const int parent = builder->model->nodes[builder->edge->node].parent;
    const Node *group = &builder->model->nodes[parent];
    const NodeRecord *record = &builder->record->nodes[parent];
    Value goes_further = VALUE_FALSE;
    for (int index = 0; index < group->child_count; index++) {
        const int child = group->children[index];
        if (child > builder->edge->node && child != group->fallback) {
            goes_further = graph_or(graph, goes_further, builder->record->nodes[child].chosen);
        }
    }
    goes_further = graph_and(graph, goes_further, record->carries_on);
    builder_prefer(builder, goes_further == VALUE_FALSE ? VALUE_TRUE : goes_further);
    const Value stops = graph_or(graph, graph_not(graph, step->available), record->ran_out);
    const Value fails = graph_and(graph, graph_unless(graph, step->current, step->finished), stops);
    return situation_that_matters(graph, fails, graph_or(graph, goes_further, record->ran_out));
}

/* The clearest examples are the last attempt and the one before it. */
static EdgeQuestion ask_attempt(QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const NodeRecord *node = builder->node;
    const Node *own = &builder->model->nodes[builder->edge->node];
    const NodeLayout *positions = &builder->record->layout->nodes[builder->edge->node];
    const bool retries = builder->edge->kind == EDGE_RETRY, is_last = builder->edge->index == 1;
    const Value count = builder_state(builder, retries ? positions->retries : positions->repeats);
    const Value most =
        record_value(builder->record, node->ending_scope, retries ? own->retry : own->repeat);
    const Value in_all = graph_add(graph, count, graph_constant(graph, is_last ? 1 : 2));
    builder_prefer(builder, graph_equal(graph, in_all, graph_unary(graph, OPERATION_FLOOR, most)));
    prefer_conditions_met(builder);
    if (!is_last) {
        return situation_that_matters(graph, retries ? node->retries : node->repeats, node->stays);
    }
    const Value ends =
        retries ? graph_unless(graph, node->attempt_failed, node->retries) : node->finished;
    const Value is_lost = own->targets < 0 ? VALUE_FALSE : builder_is_current_row(builder, -1);
    return situation(graph_unless(graph, ends, is_lost));
}

/* As select/cooldown.c has it, a node with no ending of its own shares that of a group above it. */
static Value ends_as(const QuestionBuilder *builder, EndingKind ending) {
    Graph *graph = builder->graph;
    Value named = VALUE_FALSE, open = builder->node->current;
    for (int node = builder->edge->node; node != ROOT; node = builder->model->nodes[node].parent) {
        const NodeRecord *record = &builder->record->nodes[node];
        const Value done = record == builder->node ? record->finished : record->satisfied;
        const Value failed = record == builder->node ? record->attempt_failed : record->overdue;
        named =
            graph_or(graph, named, graph_and(graph, open, ending == ENDING_DONE ? done : failed));
        open = graph_unless(graph, open, graph_or(graph, done, failed));
    }
    return ending == ENDING_INTERRUPTED ? open : named;
}

static EdgeQuestion ask_cooldown_after(QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const NodeRecord *node = builder->node;
    const bool per_target = builder->model->nodes[builder->edge->node].cooldown_per_target;
    if (builder->edge->index != ENDING_INTERRUPTED) {
        prefer_conditions_met(builder);
    }
    Value goes_on = graph_and(graph, node->running, per_target ? node->stays : node->chosen);
    goes_on =
        graph_unless(graph, goes_on, graph_unless(graph, node->attempt_failed, node->retries));
    return situation(graph_unless(graph, ends_as(builder, (EndingKind)builder->edge->index),
                                  graph_or(graph, goes_on, node->suspended)));
}

/* The example is clearest if the node then runs at once. */
static EdgeQuestion ask_cooldown_reset(QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const NodeLayout *positions = &builder->record->layout->nodes[builder->edge->node];
    const NodeRecord *group =
        &builder->record->nodes[builder->model->nodes[builder->edge->node].parent];
    Value cools = VALUE_FALSE;
    for (int entry = 0; entry < (positions->resting < 0 ? 1 : LIMIT_RESTING); entry++) {
        cools = graph_or(
            graph, cools,
            graph_less(graph, VALUE_ZERO, builder_state(builder, positions->cooldown + entry)));
    }
    builder_prefer(builder, builder->node->chosen);
    return situation(
        graph_and(graph, cools, graph_unless(graph, group->current, group->continues)));
}

/* ---- Incidental situations ---- */

static Value excluded_by(const QuestionBuilder *builder, Value cause) {
    Graph *graph = builder->graph;
    const int list = builder->model->nodes[builder->edge->node].targets;
    const Value present = list < 0 ? VALUE_TRUE
                                   : graph_less(graph, builder->option->target,
                                                builder->record->bindings.inputs[list]);
    const Value consulted = node_is_consulted(builder->space, builder->edge->node);
    return graph_and(graph, graph_and(graph, consulted, present),
                     graph_and(graph, builder->option->excluded, cause));
}

static Value situation_truth(const QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const Edge *edge = builder->edge;
    const NodeRecord *node = builder->node;
    switch (edge->kind) {
    case EDGE_LOST_TARGET:
        return graph_unless(graph, has_status(builder, NPCWHY_RUNNING), node->active);
    case EDGE_UNMET:
        return excluded_by(builder, graph_unless(graph, builder_judged_by(builder, edge->index),
                                                 builder_value(builder, edge->expression)));
    case EDGE_COOLING:
        return excluded_by(builder, graph_or(graph, node->cooling, builder->option->resting));
    case EDGE_CUT_OFF:
        return excluded_by(
            builder, graph_unless(graph, builder->option->allowed, builder->option->above_cutoff));
    case EDGE_FIRES:
        return builder->record->transitions[edge->index].fires;
    default:
        return node->chosen;
    }
}

EdgeQuestion builder_ask_situation(QuestionBuilder *builder) {
    switch (builder->edge->kind) {
    case EDGE_REASON:
        return ask_reason(builder);
    case EDGE_EVEN_RIVAL:
        return ask_even_rival(builder);
    case EDGE_EVEN_TARGETS:
        return ask_even_targets(builder);
    case EDGE_RULE_DECIDES:
        return ask_rule_decides(builder);
    case EDGE_BLOCKED:
        return ask_blocked(builder);
    case EDGE_ENDED:
        return ask_ended(builder);
    case EDGE_STATE_EVENT:
        return ask_state_event(builder);
    case EDGE_MOVES_ON:
        return ask_moves_on(builder);
    case EDGE_RETRY:
    case EDGE_REPEAT:
        return ask_attempt(builder);
    case EDGE_COOLDOWN_AFTER:
        return ask_cooldown_after(builder);
    case EDGE_COOLDOWN_RESET:
        return ask_cooldown_reset(builder);
    default:
        return situation(situation_truth(builder));
    }
}
