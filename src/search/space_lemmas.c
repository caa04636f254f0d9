/* Lemmas: truths that hold at every valid point, but that the solver could not derive, or would
 * take exponential time to. The tape adds those that bear on a question to its goal.
 *
 *   - What a `best` group starts on merit, or keeps by score, it keeps in the next decision on the
 *     same world. What it starts is also within the margin in a nudged world.
 *   - The target that a rule takes has the highest score, and is kept for as long as it has.
 *   - Two planners that read the same values give the same plan.
 *   - A machine's action and target are those that are chosen, and then current.
 *   - A group that is picked for a target selects something for it.
 *
 * The first restates the rule of select/best.c, and the second that of select/targets.c, and
 * must change with them. A false lemma could hide a witness, but never make one up.
 * tests/unit/soundness.c evaluates every lemma at real decisions of seeded models. */
#include "search/space_parts.h"

#include <float.h>

enum { MOST_COMPARISONS = 100000 };

static void add_lemma(Space *space, Value subject, Value truth) {
    if (truth != VALUE_TRUE && !graph_is_constant(space->graph, subject)) {
        *TOOL_PUSH(space->arena, space->lemmas, space->lemma_count) = (Lemma){subject, truth};
    }
}

/* For finite numbers. */
static Value exactly_at_most(Graph *graph, Value left, Value right) {
    return graph_not(graph, graph_exactly_less(graph, right, left));
}

/* Two decisions of one group, one after the other. */
typedef struct {
    Graph *graph;
    const Record *first, *second;
    Value slack;    /* how far the world may move a score; VALUE_ZERO for not at all */
    Value may_keep; /* what the first keeps by score, so must the second if nothing is worse */
} DecisionPair;

static Value within_slack(const DecisionPair *pair, Value left, Value right) {
    Graph *graph = pair->graph;
    return left == right || pair->slack == VALUE_ZERO
               ? exactly_at_most(graph, left, right)
               : graph_less(graph, graph_subtract(graph, left, right), pair->slack);
}

/* Rounding keeps the order of scores that differ only in these. */
static Value has_no_more_inertia(Graph *graph, const Option *option, const Option *other) {
    const Value bonus = exactly_at_most(graph, option->bonus, other->bonus);
    return graph_and(graph, bonus, exactly_at_most(graph, other->switch_cost, option->switch_cost));
}

/* Whether the first decision starts the option on merit, or keeps it by score. In the usual case
 * this folds to its being picked, so the solver need not try both. */
static Value won_on_merit(const DecisionPair *pair, const Option *option) {
    Graph *graph = pair->graph;
    const Model *model = pair->first->model;
    const NodeRecord *own = &pair->first->nodes[option->node];
    const NodeRecord *group = &pair->first->nodes[model->nodes[option->node].parent];
    const bool needs_candidacy =
        own->cooling == VALUE_FALSE && !model_is_fallback(model, option->node);
    const Value on_score = graph_unless(
        graph,
        needs_candidacy ? option->picked : graph_and(graph, option->picked, option->candidate),
        graph_or(graph, group->gated, own->directed));
    const Value lasts =
        implies(graph, option->running, graph_unless(graph, pair->may_keep, option->held));
    const Value kept = graph_and(graph, pair->may_keep,
                                 graph_and(graph, group->keeps_by_score, option->incumbent));
    return graph_or(graph, graph_and(graph, on_score, lasts), kept);
}

/* Whether all that changed for an option between the two decisions favours the running one. The
 * running option must have won on merit and lost nothing since; any other must have gained
 * nothing, unless it is a new rival that is within the margin. */
static Value favours_incumbent(const DecisionPair *pair, const Option *before,
                               const Option *after) {
    Graph *graph = pair->graph;
    /* What it would score if only the state had changed. */
    const Value unmoved =
        graph_subtract(graph, graph_add(graph, before->modified, after->bonus), after->switch_cost);
    Value holds_up = won_on_merit(pair, before);
    holds_up = graph_and(graph, holds_up, has_no_more_inertia(graph, before, after));
    holds_up = graph_and(graph, holds_up, within_slack(pair, unmoved, after->score));
    Value no_better = has_no_more_inertia(graph, after, before);
    no_better = graph_and(graph, no_better, within_slack(pair, after->score, unmoved));
    /* An equality, since a search sees at once when the two are the same value. */
    const Value as_before = graph_equal(graph, before->candidate, after->candidate);
    const Value not_new = graph_or(graph, as_before, before->candidate);
    Value harmless = graph_and(graph, not_new, implies(graph, after->candidate, no_better));
    if (pair->slack != VALUE_ZERO) {
        const NodeRecord *group =
            &pair->second->nodes[pair->second->model->nodes[after->node].parent];
        const Value lead = graph_subtract(graph, after->score, group->running_score);
        harmless = graph_select(graph, not_new, harmless, graph_less(graph, lead, group->margin));
    }
    return graph_select(graph, after->incumbent, holds_up, harmless);
}

static Value all_favour_incumbent(const DecisionPair *pair, int group) {
    const Node *node = &pair->second->model->nodes[group];
    Value all = pair->second->nodes[group].contested;
    for (int index = 0; index < node->child_count; index++) {
        const NodeRecord *before = &pair->first->nodes[node->children[index]];
        const NodeRecord *after = &pair->second->nodes[node->children[index]];
        for (int entry = 0; entry < after->option_count; entry++) {
            const Value one =
                favours_incumbent(pair, &before->options[entry], &after->options[entry]);
            all = graph_and(pair->graph, all, one);
        }
    }
    return all;
}

/* What had the highest score still has it, and what was within the margin still is, if every change
 * since is in its favour. */
static Value still_kept_lemma(Graph *graph, const Record *first, const Record *second, int group) {
    const NodeRecord *before = &first->nodes[group], *after = &second->nodes[group];
    const Value is_as_wide = exactly_at_most(graph, before->margin, after->margin);
    const Value is_number = graph_equal(graph, after->margin, after->margin);
    const DecisionPair pair = {graph, first, second, VALUE_ZERO,
                               graph_and(graph, is_as_wide, is_number)};
    return implies(graph, all_favour_incumbent(&pair, group), after->keeps_by_score);
}

/* If scores also move, each by under a quarter of the margin, no rival gains as much as the margin.
 */
static Value within_margin_lemma(Graph *graph, const Record *first, const Record *second,
                                 int group) {
    const NodeRecord *selection = &second->nodes[group];
    const Value slack = graph_multiply(graph, selection->margin, graph_constant(graph, 0.25));
    const Value is_wide = graph_less(graph, graph_constant(graph, 10 * TOLERANCE), slack);
    const Value applies = graph_and(graph, is_wide, graph_finite(graph, slack));
    const Value favoured =
        all_favour_incumbent(&(DecisionPair){graph, first, second, slack, VALUE_FALSE}, group);
    return implies(graph, graph_and(graph, applies, favoured), selection->keeps_by_score);
}

/* In terms of a highest score that does not depend on which target is running. */
static Value favourite_lemma(Graph *graph, const NodeRecord *node) {
    const Option *end = node->options + node->option_count;
    const Value lowest = graph_constant(graph, -DBL_MAX);
    Value highest = lowest, all = VALUE_TRUE;
    for (const Option *option = node->options; option < end; option++) {
        const Value score = graph_select(graph, option->sound, option->score, lowest);
        highest = highest == lowest ? score : graph_maximum(graph, highest, score);
    }
    for (const Option *option = node->options; option < end; option++) {
        const Value is_top = graph_not(graph, graph_less(graph, option->score, highest));
        const Value stays = graph_and(graph, option->running, is_top);
        const Value both_ways = graph_and(graph, implies(graph, option->favourite, is_top),
                                          implies(graph, stays, option->favourite));
        all = graph_and(graph, all, implies(graph, option->sound, both_ways));
    }
    return all;
}

static Value current_lemma(Graph *graph, const Record *first, const Record *second, int node) {
    const Value chosen = first->nodes[node].chosen;
    const Value action =
        first->machines[node == ROOT ? 0 : first->model->nodes[node].machine].action;
    return graph_select(graph, second->nodes[node].current, chosen,
                        implies(graph, chosen, graph_is(graph, action, -1)));
}

void space_add_successor_lemmas(Space *space, const Record *first, const Record *second,
                                bool same_world) {
    for (int node = 0; node < second->model->node_count; node++) {
        add_lemma(space, second->nodes[node].current,
                  current_lemma(space->graph, first, second, node));
        if (second->nodes[node].option_count > 1 && second->nodes[node].forced != VALUE_FALSE) {
            const Value before = favourite_lemma(space->graph, &first->nodes[node]);
            const Value after = favourite_lemma(space->graph, &second->nodes[node]);
            add_lemma(space, second->nodes[node].forced, graph_and(space->graph, before, after));
        }
        if (second->model->nodes[node].choose == CHOOSE_BEST) {
            add_lemma(space, second->nodes[node].action,
                      same_world ? still_kept_lemma(space->graph, first, second, node)
                                 : within_margin_lemma(space->graph, first, second, node));
        }
    }
}

typedef struct {
    Graph *graph;
    const Stage *stages[2];
    int comparisons;
} PlanComparison;

static int fact_of(const Stage *stage, Value probe) {
    int fact = 0;
    while (fact < stage->fact_count && stage->probe_row + fact != probe) {
        fact++;
    }
    return fact;
}

/* A truth under which two values that the planners read are the same in every imagined world. */
static Value alike(PlanComparison *comparison, Value left, Value right) {
    Graph *graph = comparison->graph;
    const GraphNode first = graph->nodes[left];
    const GraphNode second = graph->nodes[right];
    if (left == right) {
        return VALUE_TRUE;
    }
    if (!first.probed && !second.probed && first.truth && second.truth) {
        return graph_equal(graph, left, right);
    }
    if (first.operation != second.operation || first.operation == OPERATION_CONSTANT ||
        comparison->comparisons++ > MOST_COMPARISONS) {
        return VALUE_FALSE;
    }
    if (first.operation == OPERATION_SLOT) {
        const int fact = fact_of(comparison->stages[0], left);
        return fact < comparison->stages[0]->fact_count &&
               fact == fact_of(comparison->stages[1], right);
    }
    Value all = VALUE_TRUE;
    for (int index = 0; index < 3; index++) {
        all =
            graph_and(graph, all, alike(comparison, first.operands[index], second.operands[index]));
    }
    if (all == VALUE_FALSE && operation_commutes(first.operation)) {
        const Value crossed = alike(comparison, first.operands[0], second.operands[1]);
        all = graph_and(graph, crossed, alike(comparison, first.operands[1], second.operands[0]));
    }
    return all;
}

static bool plans_alike(const Record *left, const Stage *first, const Record *right,
                        const Stage *second) {
    const Node *one = &left->model->nodes[first->node];
    const Node *other = &right->model->nodes[second->node];
    return first->fact_count == second->fact_count && one->child_count == other->child_count &&
           one->max_depth == other->max_depth && one->max_nodes == other->max_nodes &&
           memcmp(one->children, other->children, (size_t)one->child_count * sizeof(int)) == 0;
}

/* Two planners that read the same give the same answer. */
static void add_plan_lemma(Space *space, const Record *record, const Record *earlier, int index) {
    Graph *graph = space->graph;
    const Stage *first = &earlier->stages[index];
    const Stage *second = &record->stages[index];
    if (!plans_alike(earlier, first, record, second)) {
        return;
    }
    PlanComparison comparison = {graph, {first, second}, 0};
    Value same = VALUE_TRUE;
    for (int fact = 0; fact < first->fact_count; fact++) {
        same = graph_and(graph, same,
                         alike(&comparison, earlier->bindings.inputs[first->facts[fact]],
                               record->bindings.inputs[second->facts[fact]]));
    }
    for (int read = 0; read < first->read_count; read++) {
        same = graph_and(graph, same, alike(&comparison, first->reads[read], second->reads[read]));
    }
    for (int slot = 0; slot < 2; slot++) {
        const Value agree = graph_equal(graph, first->first_slot + slot, second->first_slot + slot);
        add_lemma(space, second->first_slot + slot, implies(graph, same, agree));
    }
}

static void add_target_lemma(Space *space, const Record *record, int machine) {
    Graph *graph = space->graph;
    const Value target = record->machines[machine].target;
    const int root = record->layout->machines[machine].root;
    Value all = VALUE_TRUE;
    for (int node = root; node < record->model->nodes[root].end; node++) {
        const NodeRecord *own = &record->nodes[node];
        for (int entry = 0;
             node_is_action(&record->model->nodes[node]) && entry < own->option_count; entry++) {
            const Option *option = &own->options[entry];
            all = graph_and(graph, all,
                            implies(graph, graph_and(graph, own->chosen, option->picked),
                                    graph_equal(graph, target, option->target)));
        }
    }
    add_lemma(space, target, all);
}

/* A machine's action is a node exactly when that node is chosen. The lowering works the two out
 * separately, so the solver would otherwise have to find that case by case. */
static void add_action_lemma(Space *space, const Record *record, int machine) {
    const Value action = record->machines[machine].action;
    const int root = record->layout->machines[machine].root;
    Value all = VALUE_TRUE;
    for (int node = root; node < record->model->nodes[root].end; node++) {
        if (node_is_action(&record->model->nodes[node])) {
            const Value is_it = graph_is(space->graph, action, node);
            all = graph_and(space->graph, all,
                            graph_equal(space->graph, is_it, record->nodes[node].chosen));
        }
    }
    add_lemma(space, action, all);
    add_target_lemma(space, record, machine);
}

/* The inside of a group with targets is lowered once for each row, and again for the row that is
 * picked. Where it holds a plan, the solver cannot see that the two agree. */
static void add_inside_lemma(Space *space, const NodeRecord *group) {
    const Value selects = graph_less_equal(space->graph, VALUE_ZERO, group->action);
    add_lemma(space, group->action, implies(space->graph, group->picked, selects));
}

void space_add_lemmas(Space *space, const Record *record, const Record *earlier) {
    for (int node = 0; node < record->model->node_count; node++) {
        if (model_picks_target(record->model, node) &&
            !node_is_action(&record->model->nodes[node])) {
            add_inside_lemma(space, &record->nodes[node]);
        }
    }
    for (int machine = 0; machine < record->model->machine_count; machine++) {
        add_action_lemma(space, record, machine);
    }
    for (int index = 0; earlier && index < record->stage_count && index < earlier->stage_count;
         index++) {
        add_plan_lemma(space, record, earlier, index);
    }
}
