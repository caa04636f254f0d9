/* Turns an edge into truths over a space's decision, by counterfactual evaluation.
 *
 * A case tests a comparison only if the comparison decides the outcome there, as in modified
 * condition/decision coverage (MC/DC). To say where it does:
 *   1. Copy the decision's graph, with the comparison's truth negated.
 *   2. Build the truth "the copy's outcome differs from the original's".
 *   3. Join that to each of "below", "equal" and "above".
 *
 * Nothing is searched or evaluated here: the results are values of the same graph, and the
 * original decision is left as it was. A planner runs outside the graph, so the copy keeps the
 * original's plan; a question says when that may hide an effect.
 *
 * A comparison that reads `target` or `each` has a truth for each row of the list, and a question
 * negates just one of those. Inside a group with targets, that is the row's own truth and not the
 * one that the record shows, since the rows' truths decide whether the group is a candidate. */
#include "analyze/edge_builder.h"

#include "analyze/inside.h"
#include "base/limits.h"

#include <assert.h>
#include <float.h>

enum { FEW_CHILDREN = 5 };

static bool is_below_target_group(const Model *model, int node) {
    return is_in_target_group(model, node) && !model_picks_target(model, node);
}

/* Whether each target has an instance of its own. The other edges inside a group with targets are
 * about whichever target the record shows. */
static bool is_per_target(const Model *model, const Edge *edge) {
    const Node *node = &model->nodes[edge->node];
    switch (edge->kind) {
    case EDGE_CUTOFF:
    case EDGE_HOLD:
        return node->targets >= 0;
    case EDGE_COOLDOWN:
        return node->cooldown_per_target || is_below_target_group(model, edge->node);
    case EDGE_UNMET:
    case EDGE_COOLING:
    case EDGE_CUT_OFF:
        return model_picks_target(model, edge->node);
    default:
        return edge->kind <= EDGE_GUARD && node->targets >= 0;
    }
}

/* A value of the record, as it is for the question's own target. */
static Value for_target(const QuestionBuilder *builder, Value value) {
    return is_per_target(builder->model, builder->edge)
               ? inside_for_row(builder->space, builder->edge->node, builder->instance.row, value)
               : value;
}

static Value target_is_shown(const QuestionBuilder *builder) {
    return inside_shows_row(builder->space, builder->edge->node, builder->instance.row);
}

/* Whether the selection of the node's group is also worked out beforehand, to see how an attempt
 * ends (select/attempts.c). That has truths of its own. */
static bool is_rehearsed(const QuestionBuilder *builder) {
    bool found = false;
    for (int node = builder->edge->node; node != ROOT;) {
        node = builder->model->nodes[node].parent;
        const NodeRecord *group = &builder->record->nodes[node];
        found |= group->ran_out != VALUE_FALSE || group->attempt_failed != group->overdue;
    }
    return found;
}

/* Whether running() has other answers in those rehearsals than in the decision itself. */
static bool rehearsals_change_what_runs(const Record *record) {
    bool found = false;
    for (int node = ROOT; node < record->model->node_count; node++) {
        found |= record->nodes[node].ran_out != VALUE_FALSE ||
                 record->nodes[node].retries != VALUE_FALSE;
    }
    return found;
}

Value builder_judged_by(const QuestionBuilder *builder, bool is_while) {
    if (builder->edge->node == ROOT || !builder->model->nodes[builder->edge->node].has_while) {
        return VALUE_TRUE;
    }
    const Value goes_on = for_target(builder, builder->option->goes_on);
    return is_while ? goes_on : graph_not(builder->graph, goes_on);
}

static Value wins(const QuestionBuilder *builder) {
    return builder->node->option_count == 1
               ? graph_and(builder->graph, builder->node->chosen, target_is_shown(builder))
               : builder->option->picked;
}

/* The graph folds negations away, so some readers of `not x` read x itself. */
static Value without_negation(const Graph *graph, Value truth) {
    return graph->nodes[truth].operation == OPERATION_NOT ? graph->nodes[truth].operands[0] : truth;
}

/* Holds where a step of a plan cannot run. A copy keeps the old plan, so that has to be enough. */
static Value step_is_unavailable(const QuestionBuilder *builder) {
    const Value reached =
        graph_and(builder->graph, builder->node->reached, target_is_shown(builder));
    return graph_unless(builder->graph, reached, builder->node->available);
}

/* Where the effect is on whether an option is chosen, that is the change, and a search is spared
 * two whole selections. */
static Value changes_outcome(const QuestionBuilder *builder, Counterfactual *copy, Value effect) {
    const Node *node = &builder->model->nodes[builder->edge->node];
    if (node_is_action(node) && effect == wins(builder) &&
        (node->parent == ROOT || builder->node->option_count == 1)) {
        return counterfactual_changes(copy,
                                      graph_and(builder->graph, effect, builder->node->chosen));
    }
    return counterfactual_changes_outcome(copy);
}

/* Holds where negating `truth` changes the outcome. The graph shares equal truths, wherever in
 * the model they are written, so that alone could credit this edge with another's work. The
 * negation must therefore also change `cause` and `effect`, two values on the way from this edge
 * to the outcome. */
static Value decides(QuestionBuilder *builder, Value truth, Value cause, Value effect) {
    Graph *graph = builder->graph;
    const Value shown = without_negation(graph, truth);
    truth = without_negation(graph, for_target(builder, truth));
    cause = for_target(builder, cause);
    const Value opposite = graph_not(graph, truth);
    Counterfactual copy = counterfactual_make(builder->space, truth, opposite, &builder->scratch);
    /* The shown target may have a truth that is not just a choice among those of the rows. */
    if (shown != truth) {
        substitution_replace(&copy.substitution, shown, graph_not(graph, shown));
        builder->may_decide_unseen = true;
    }
    builder->may_change_plan |= counterfactual_reaches_planner(&copy);
    builder->may_decide_unseen |= counterfactual_reaches_rest(&copy);
    const Node *node = &builder->model->nodes[builder->edge->node];
    Value shows = graph_and(graph, counterfactual_changes(&copy, effect),
                            changes_outcome(builder, &copy, effect));
    const Value reason =
        counterfactual_value(&copy, builder->record->machines[node->machine].reason);
    builder_prefer(builder, graph_not(graph, graph_is(graph, reason, NPCWHY_REASON_TIE)));
    if (builder_is_planned(builder) && effect == wins(builder)) {
        shows = graph_or(graph, shows, step_is_unavailable(builder));
    }
    if (shown != truth) {
        shows = graph_and(graph, shows, target_is_shown(builder));
    }
    return graph_and(graph, counterfactual_changes(&copy, cause), shows);
}

static EdgeQuestion question_of(Graph *graph, EdgeQuestion question, Value decisive) {
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        question.sides[side] = graph_and(graph, question.relations[side], decisive);
    }
    return question;
}

static EdgeQuestion compare(const QuestionBuilder *builder, Value left, Value right,
                            Value decisive) {
    Graph *graph = builder->graph;
    left = for_target(builder, left);
    right = for_target(builder, right);
    const EdgeQuestion question = {{graph_less(graph, left, right), graph_equal(graph, left, right),
                                    graph_less(graph, right, left)},
                                   .varied = left};
    return question_of(graph, question, decisive);
}

/* Where a leaf of a condition is read, for the question's own target and element. */
static const Scope *scope_of_part(const QuestionBuilder *builder) {
    const Edge *edge = builder->edge;
    const Scope *scope = builder->scope;
    if (edge->kind == EDGE_DONE_WHEN) {
        scope = builder->node->ending_scope;
    } else if (edge->kind == EDGE_GUARD) {
        scope = builder->node->current_scope;
    }
    if (scope && scope->rows) {
        scope = &scope->rows[builder->instance.row];
    }
    if (!edge->aggregate) {
        return scope;
    }
    const RowScopes elements = record_elements(builder->record, scope, edge->aggregate);
    assert(builder->instance.element < elements.count);
    return &elements.scopes[builder->instance.element];
}

/* A condition that is just a field of the target need not have been lowered for each row. */
static Value truth_of_part(QuestionBuilder *builder, const Scope *scope, const Expression *part) {
    if (part->kind == EXPRESSION_TARGET_FIELD) {
        return scope->fields[names_find(&scope->list->field_names, span_of(part->name))];
    }
    if (part->kind == EXPRESSION_TARGET_CURRENT) {
        builder->may_decide_unseen |= is_in_target_group(builder->model, builder->edge->node);
        return scope->is_current;
    }
    return record_value(builder->record, scope, part);
}

static EdgeQuestion only_where(Graph *graph, EdgeQuestion question, Value condition) {
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        question.relations[side] = graph_and(graph, question.relations[side], condition);
    }
    return question;
}

/* For a leaf of a condition, which is consulted only where `context` holds. */
static EdgeQuestion ask_part(QuestionBuilder *builder, Value context, Value cause, Value effect) {
    Graph *graph = builder->graph;
    const Edge *edge = builder->edge;
    const Expression *part = edge->expression;
    const Scope *scope = scope_of_part(builder);
    const Value truth = truth_of_part(builder, scope, part);
    const Value decisive = graph_and(graph, context, decides(builder, truth, cause, effect));
    const EdgeQuestion question =
        edge->scale == SCALE_AMOUNT
            ? compare(builder, record_value(builder->record, scope, part->operands[0]),
                      record_value(builder->record, scope, part->operands[1]), decisive)
            : question_of(
                  graph,
                  (EdgeQuestion){{graph_not(graph, truth), VALUE_FALSE, truth}, .varied = truth},
                  decisive);
    if (!edge->aggregate) {
        return question;
    }
    const Value length = builder->record->bindings.inputs[edge->aggregate->reference];
    return only_where(graph, question,
                      graph_less(graph, graph_constant(graph, builder->instance.element), length));
}

/* One truth may both end the node and keep it from starting. Which it does depends on whether the
 * node is current. */
static EdgeQuestion ask_done_when(QuestionBuilder *builder) {
    const NodeRecord *node = builder->node;
    if (builder->edge->kind == EDGE_DONE_WHEN) {
        return ask_part(builder, builder_is_current_row(builder, builder->instance.row),
                        node->satisfied, node->satisfied);
    }
    const Value needless = for_target(builder, builder->option->needless);
    return ask_part(builder, graph_not(builder->graph, node->current), needless, needless);
}

static EdgeQuestion ask_condition(QuestionBuilder *builder) {
    const Edge *edge = builder->edge;
    Value cause = builder->node->excluded;
    if (edge->kind == EDGE_RULE) {
        const int action = builder->model->nodes[edge->node].rules[edge->index].action;
        cause = builder->node->rules[edge->index].decides;
        builder_prefer(builder, builder->record->nodes[action].options->allowed);
    } else if (edge->kind == EDGE_MODIFIER) {
        cause = builder_value(builder, builder->model->modifiers[edge->index].when);
    } else if (edge->kind == EDGE_CELL) {
        cause = builder->record->cells[edge->index];
    } else if (edge->kind == EDGE_GUARD) {
        cause = builder->record->transitions[edge->index].fires;
    } else if (edge->kind == EDGE_DONE_WHEN || edge->kind == EDGE_NEEDLESS) {
        return ask_done_when(builder);
    } else if (edge->node != ROOT) {
        return ask_part(builder, builder_judged_by(builder, edge->kind == EDGE_WHILE),
                        builder->option->meets, wins(builder));
    }
    cause = for_target(builder, cause);
    return ask_part(builder, VALUE_TRUE, cause, cause);
}

static EdgeQuestion ask_deadline(QuestionBuilder *builder, Value timer, bool due_at_limit,
                                 Value cause) {
    Graph *graph = builder->graph;
    const Value limit = builder_value(builder, builder->edge->expression);
    const Value truth =
        due_at_limit ? graph_less_equal(graph, limit, timer) : graph_less(graph, timer, limit);
    cause = for_target(builder, cause);
    return compare(builder, timer, limit, decides(builder, truth, cause, cause));
}

static EdgeQuestion ask_after(QuestionBuilder *builder) {
    const Transition *row = &builder->model->transitions[builder->edge->index];
    const int from = row->from[builder->instance.from];
    return ask_deadline(builder, builder->record->nodes[from + (from == row->group)].elapsed, true,
                        builder->record->transitions[builder->edge->index].fires);
}

static EdgeQuestion ask_cell_timer(QuestionBuilder *builder) {
    const Record *record = builder->record;
    const int cell = builder->edge->index;
    const Value timer = record->bindings.state[layout_cell(record->layout, cell) + 1];
    const bool dwells = builder->edge->kind == EDGE_DWELL;
    return ask_deadline(builder, dwells ? graph_maximum(builder->graph, timer, VALUE_ZERO) : timer,
                        dwells, record->cells[cell]);
}

/* Holds where the node would be chosen, and not by a rule, if the state had no cooldown for it or
 * for its target. To change the state reaches every truth that is worked out from it. */
static Value wins_once_rested(QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const NodeLayout *positions = &builder->record->layout->nodes[builder->edge->node];
    const Value chosen = graph_and(graph, builder->node->chosen, wins(builder));
    const Value on_merit = graph_unless(graph, chosen, builder->node->forced);
    Counterfactual rested = counterfactual_start(builder->space, &builder->scratch);
    for (int entry = 0; entry < (positions->resting < 0 ? 1 : LIMIT_RESTING); entry++) {
        const Value seconds = builder_state(builder, positions->cooldown + entry);
        const Value is_its_own =
            positions->resting < 0
                ? VALUE_TRUE
                : graph_is(graph, builder_state(builder, positions->resting + entry),
                           builder->instance.row);
        substitution_replace(&rested.substitution, seconds,
                             graph_select(graph, is_its_own, VALUE_ZERO, seconds));
    }
    builder->may_change_plan |= counterfactual_reaches_planner(&rested);
    const Value decisive = counterfactual_value(&rested, on_merit);
    return builder_is_planned(builder) ? graph_or(graph, decisive, step_is_unavailable(builder))
                                       : decisive;
}

static EdgeQuestion ask_cooldown(QuestionBuilder *builder) {
    const NodeRecord *node = builder->node;
    const Value left = builder->model->nodes[builder->edge->node].cooldown_per_target
                           ? builder->option->rest_left
                           : node->cooldown_left;
    const Value cools = graph_less(builder->graph, VALUE_ZERO, left);
    const Value decisive = is_per_target(builder->model, builder->edge) || is_rehearsed(builder)
                               ? wins_once_rested(builder)
                               : decides(builder, cools, cools, node->chosen);
    EdgeQuestion question =
        compare(builder, VALUE_ZERO, left, graph_unless(builder->graph, decisive, node->current));
    question.varied = for_target(builder, left);
    return question;
}

static EdgeQuestion ask_cutoff(QuestionBuilder *builder) {
    const Option *option = builder->option;
    const Node *group = &builder->model->nodes[builder->model->nodes[builder->edge->node].parent];
    builder->may_decide_unseen |= is_rehearsed(builder);
    return compare(builder, option->modified, builder_value(builder, group->cutoff),
                   decides(builder, option->above_cutoff, option->above_cutoff, wins(builder)));
}

static Value challenges(Graph *graph, const Option *option) {
    return graph_unless(graph, option->candidate, option->running);
}

/* Holds where the group chooses one of the edge's two nodes by score, with no rule or transition
 * stepping in. It also prefers worlds where all challengers but `first` and `second` are below
 * `score`. */
static Value between_the_two(QuestionBuilder *builder, int first, int second, Value score) {
    Graph *graph = builder->graph;
    const NodeRecord *nodes = builder->record->nodes;
    const int parent = builder->model->nodes[first].parent;
    const Node *group = &builder->model->nodes[parent];
    /* A running node that changes its own target is not holding out against the other. */
    const Value keeps =
        builder->edge->kind == EDGE_MARGIN ? builder->node->stays : builder->node->chosen;
    Value holds = graph_or(graph, keeps, nodes[builder->edge->index].chosen);
    holds = graph_unless(graph, holds, nodes[parent].gated);
    for (int index = 0; index < group->child_count; index++) {
        const int child = group->children[index];
        holds = graph_unless(graph, holds, nodes[child].directed);
        for (int entry = 0; child != first && child != second && entry < nodes[child].option_count;
             entry++) {
            const Option *option = &nodes[child].options[entry];
            const Value is_near = graph_less_equal(graph, score, option->score);
            builder_prefer(builder,
                           graph_not(graph, graph_and(graph, challenges(graph, option), is_near)));
        }
    }
    return holds;
}

/* Completes a question about two scores, which are compared only where `meet` says that both
 * nodes are candidates. */
static EdgeQuestion contest(QuestionBuilder *builder, EdgeQuestion question, Value meet,
                            Value score, const NodeRecord *rival) {
    question = only_where(builder->graph, question, meet);
    /* A product at 0 does not move when one of its factors does. */
    builder_prefer(builder, graph_less(builder->graph, VALUE_ZERO, score));
    question.varied = rival->options->raw;
    return question;
}

static EdgeQuestion ask_margin(QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const int rival = builder->edge->index;
    const NodeRecord *group = &builder->record->nodes[builder->model->nodes[rival].parent];
    const NodeRecord *challenger = &builder->record->nodes[rival];
    const Value lowest = graph_constant(graph, -DBL_MAX);
    Value score = lowest, challenged = VALUE_FALSE, defended = VALUE_FALSE, open = VALUE_FALSE;
    for (int entry = 0; entry < challenger->option_count; entry++) {
        const Option *option = &challenger->options[entry];
        const Value own = graph_select(graph, challenges(graph, option), option->score, lowest);
        score = entry == 0 ? own : graph_maximum(graph, score, own);
        challenged = graph_or(graph, challenged, challenges(graph, option));
    }
    for (int entry = 0; entry < builder->node->option_count; entry++) {
        const Option *option = &builder->node->options[entry];
        defended = graph_or(graph, defended, option->incumbent);
        open = graph_or(graph, open, graph_unless(graph, option->incumbent, option->held));
    }
    const Value decisive = graph_and(graph, graph_and(graph, open, challenged),
                                     between_the_two(builder, rival, rival, score));
    const Value lead = graph_subtract(graph, score, group->running_score);
    return contest(builder, compare(builder, lead, group->margin, decisive),
                   graph_and(graph, defended, challenged), group->running_score, challenger);
}

static EdgeQuestion ask_tie(QuestionBuilder *builder) {
    Graph *graph = builder->graph;
    const Edge *edge = builder->edge;
    const NodeRecord *first = builder->node;
    const NodeRecord *second = &builder->record->nodes[edge->index];
    const NodeRecord *group = &builder->record->nodes[builder->model->nodes[edge->node].parent];
    const Value both = graph_and(graph, first->available, second->available);
    const Value alone = between_the_two(builder, edge->node, edge->index,
                                        graph_minimum(graph, first->score, second->score));
    const Value decisive = graph_and(graph, graph_unless(graph, both, group->contested), alone);
    return contest(builder, compare(builder, second->score, first->score, decisive), both,
                   first->score, second);
}

static EdgeQuestion ask(QuestionBuilder *builder) {
    switch (builder->edge->kind) {
    case EDGE_AFTER:
        return ask_after(builder);
    case EDGE_DWELL:
    case EDGE_KEEP:
        return ask_cell_timer(builder);
    case EDGE_CUTOFF:
        return ask_cutoff(builder);
    case EDGE_HOLD:
        builder->may_decide_unseen |= is_rehearsed(builder);
        return ask_deadline(builder, builder->node->elapsed, false, builder->option->held);
    case EDGE_COOLDOWN:
        return ask_cooldown(builder);
    case EDGE_TIMEOUT:
        return ask_deadline(builder, builder->node->elapsed, true, builder->node->timed_out);
    case EDGE_MARGIN:
        return ask_margin(builder);
    case EDGE_TIE:
        return ask_tie(builder);
    default:
        return builder->edge->kind <= EDGE_GUARD ? ask_condition(builder)
                                                 : builder_ask_situation(builder);
    }
}

/* In a small group, an example is clearest if every sibling meets its requirements. */
static void prefer_all_rivals(QuestionBuilder *builder) {
    const Node *nodes = builder->model->nodes;
    const Node *group = &nodes[nodes[builder->edge->node].parent];
    if (group->choose != CHOOSE_BEST || group->child_count > FEW_CHILDREN) {
        return;
    }
    for (int index = 0; index < group->child_count; index++) {
        const int child = group->children[index];
        if (child != builder->edge->node && nodes[child].score &&
            !model_picks_target(builder->model, child)) {
            builder_prefer(builder, builder->record->nodes[child].options->meets);
        }
    }
}

static EdgeQuestion ask_instance(Space *space, const Edge *edge, Instance instance) {
    const Record *record = space->record;
    const NodeRecord *node = &record->nodes[edge->node];
    QuestionBuilder builder = {
        space,    space->graph, record,       record->model,           edge,
        instance, node,         &(Option){0}, .preferred = VALUE_TRUE, .scratch = tool_arena()};
    if (edge->node != ROOT) {
        const int entry = model_picks_target(record->model, edge->node) ? instance.row : 0;
        assert(entry < node->option_count);
        builder.option = &node->options[entry];
        builder.scope = builder.option->scope;
        prefer_all_rivals(&builder);
    }
    EdgeQuestion question = ask(&builder);
    /* What never comes about for the target that is shown may yet do so for another. */
    const bool is_about_shown = !is_per_target(record->model, edge) && edge->kind != EDGE_CHOSEN;
    for (Side side = SIDE_BELOW; is_about_shown && side < SIDE_COUNT; side++) {
        question.relations[side] = inside_for_any_row(space, edge->node, question.relations[side]);
    }
    question.preferred = builder.preferred;
    question.may_change_plan = builder.may_change_plan;
    question.is_imagined = edge->kind == EDGE_REQUIREMENT && builder_is_planned(&builder);
    question.may_decide_unseen = builder.may_decide_unseen;
    question.may_arise_unseen =
        edge->reads_running && edge->kind != EDGE_DONE_WHEN && rehearsals_change_what_runs(record);
    arena_release(&builder.scratch);
    return question;
}

EdgeQuestion edge_ask(Space *space, const Edge *edge, int instance) {
    return ask_instance(space, edge,
                        edge->kind == EDGE_AFTER ? (Instance){.from = instance}
                                                 : (Instance){.element = instance});
}

/* An element of a list of targets is either the first target or another. */
int edge_distinct_instances(const Model *model, const Edge *edge) {
    if (edge->kind == EDGE_AFTER) {
        return model->transitions[edge->index].from_count;
    }
    return edge->aggregate && list_gives_targets(model, edge->aggregate->reference) ? 2 : 1;
}

static int rows_for_outcome(const Edge *edge, TargetNeeds needs) {
    switch (edge->kind) {
    case EDGE_RULE:
    case EDGE_DONE_WHEN:
    case EDGE_NEEDLESS:
    case EDGE_MODIFIER:
    case EDGE_CELL:
    case EDGE_GUARD:
    case EDGE_AFTER:
    case EDGE_DWELL:
    case EDGE_KEEP:
    case EDGE_HOLD:
    case EDGE_TIMEOUT:
    case EDGE_EVEN_TARGETS:
        return list_bound_for_difference(needs, needs);
    case EDGE_TIE:
        /* The loser's score is that of its favourite target, which is level with its highest. */
        return list_bound_for_choice(needs) + (needs.choice > 0 ? 2 : 0);
    default:
        /* The edge's own option is chosen on one side, and excluded on the other. */
        return list_bound_for_choice(needs);
    }
}

/* The element that an edge is about need not be chosen on either side. Nor need the target of a
 * group, or one that is done already. */
int edge_rows(const Model *model, const Edge *edge, TargetNeeds needs) {
    const bool has_own_target =
        is_per_target(model, edge) &&
        (is_in_target_group(model, edge->node) || edge->kind == EDGE_NEEDLESS);
    return rows_for_outcome(edge, needs) + has_own_target + (edge->aggregate != NULL);
}

/* Each instance takes a copy of what depends on it, and the inside of a group with targets depends
 * on every row. */
int edge_longest_list(const Model *model, const Edge *edge, int most) {
    enum { FOR_PAIRS = 16, FOR_GROUPS = 64 };
    if (!is_per_target(model, edge)) {
        return most;
    }
    const int own = is_in_target_group(model, edge->node) ? FOR_GROUPS : most;
    return (int)fmin(most, edge->aggregate ? FOR_PAIRS : own);
}

/* How many there are of each. */
static Instance count_instances(const Record *record, const Edge *edge) {
    const Model *model = record->model;
    const UnrolledList *lists = record->bindings.lists;
    return (Instance){is_per_target(model, edge) ? lists[model->nodes[edge->node].targets].row_count
                                                 : 1,
                      edge->aggregate ? lists[edge->aggregate->reference].row_count : 1,
                      edge->kind == EDGE_AFTER ? model->transitions[edge->index].from_count : 1};
}

EdgeQuestion edge_ask_any(Space *space, const Edge *edge) {
    const Instance counts = count_instances(space->record, edge);
    EdgeQuestion any = ask_instance(space, edge, (Instance){0});
    for (int index = 1; index < counts.row * counts.element * counts.from; index++) {
        const Instance instance = {index % counts.row, index / counts.row % counts.element,
                                   index / counts.row / counts.element};
        const EdgeQuestion question = ask_instance(space, edge, instance);
        for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
            any.sides[side] = graph_or(space->graph, any.sides[side], question.sides[side]);
            any.relations[side] =
                graph_or(space->graph, any.relations[side], question.relations[side]);
        }
    }
    return any;
}
