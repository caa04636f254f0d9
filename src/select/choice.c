/* Collects a group's tiers, and turns them into graph values in two ways. A forward pass marks the
 * picked option, for explanations and searches. A backward pass nests selects that give the action,
 * target and reason directly, so that a plain decision need not evaluate the marks. */
#include "select/choice.h"

#include <assert.h>

void choice_offer(GroupChoice *choice, Option *option, Value condition) {
    Offer *offer = condition == VALUE_FALSE
                       ? NULL
                       : ARENA_PUSH(&choice->scratch, choice->offers, choice->offer_count);
    if (offer) {
        *offer = (Offer){option, condition};
        choice->pending_count++;
    }
}

/* A state or a step has no margin to protect its target, so it keeps the one that it has. */
static Value keeps_target(const GroupChoice *choice, const NodeRecord *child) {
    Value keeps = VALUE_FALSE;
    const bool by_score =
        choice->node->choose == CHOOSE_FIRST || choice->node->choose == CHOOSE_ALL;
    for (int index = 0; !by_score && index < child->option_count; index++) {
        keeps = graph_or(choice->graph, keeps, child->options[index].incumbent);
    }
    return keeps;
}

void choice_offer_child(GroupChoice *choice, int child, Value condition) {
    Graph *graph = choice->graph;
    const NodeRecord *record = &choice->lowering->nodes[child];
    const Value keeps = keeps_target(choice, record);
    for (int index = 0; index < record->option_count; index++) {
        Option *option = &record->options[index];
        const Value best = graph_and(graph, option->candidate, option->favourite);
        const Value leads = record->option_count == 1
                                ? option->candidate
                                : graph_select(graph, keeps, option->incumbent, best);
        choice_offer(choice, option, graph_and(graph, condition, leads));
    }
}

Value choice_any_offer(const GroupChoice *choice) {
    Value any = VALUE_FALSE;
    for (int index = choice->offer_count - choice->pending_count; index < choice->offer_count;
         index++) {
        any = graph_or(choice->graph, any, choice->offers[index].condition);
    }
    return any;
}

/* Of the first of the offers that are in no tier yet. */
static void add_tier(GroupChoice *choice, Tier tier, int offer_count) {
    tier.first_offer = choice->offer_count - choice->pending_count;
    tier.offer_count = offer_count;
    choice->pending_count -= offer_count;
    Tier *added = ARENA_PUSH(&choice->scratch, choice->tiers, choice->tier_count);
    if (added) {
        *added = tier;
    }
}

void choice_decide(GroupChoice *choice, Tier tier) {
    add_tier(choice, tier, choice->pending_count);
}

/* With a tier for each offer, no condition is needed once an earlier one holds. */
void choice_decide_if_offered(GroupChoice *choice, npcwhy_reason reason) {
    Tier tier = {.reason = reason_value(choice->lowering, reason)};
    if (!choice->lowering->is_structured) {
        tier.guard = choice_any_offer(choice);
        choice_decide(choice, tier);
    }
    while (choice->pending_count > 0) {
        tier.guard = choice->offers[choice->offer_count - choice->pending_count].condition;
        add_tier(choice, tier, 1);
    }
}

/* What is current is a constant in each variant of a structured program. */
Value choice_is_the_incumbent(const GroupChoice *choice, const Option *option) {
    return choice->lowering->is_structured && option->incumbent != VALUE_FALSE
               ? choice->lowering->nodes[option->node].current
               : option->incumbent;
}

Tier choice_offer_incumbent(GroupChoice *choice, Value guard, Value reason) {
    for (int index = 0; index < choice->option_count; index++) {
        choice_offer(choice, choice->options[index],
                     choice_is_the_incumbent(choice, choice->options[index]));
    }
    return (Tier){graph_and(choice->graph, choice->record->contested, guard), reason,
                  .keeps = true};
}

void choice_fall_back(GroupChoice *choice, Value guard, Value reason) {
    if (choice->node->fallback >= 0) {
        choice_offer(choice, choice->lowering->nodes[choice->node->fallback].options, VALUE_TRUE);
    }
    choice_decide(choice, (Tier){.guard = guard, .reason = reason});
}

void choice_complete(GroupChoice *choice, Value guard) {
    if (guard != VALUE_FALSE) {
        choice_decide(choice, (Tier){.guard = guard,
                                     .reason = reason_value(choice->lowering, NPCWHY_REASON_NONE),
                                     .completes = true});
    }
}

Value choice_fold(GroupChoice *choice, Operation operation, Value none,
                  Value (*value_of)(const GroupChoice *choice, const Option *option)) {
    Value *values = ARENA_NEW(&choice->scratch, Value, choice->option_count);
    for (int index = 0; values && index < choice->option_count; index++) {
        values[index] = value_of(choice, choice->options[index]);
    }
    return values && choice->option_count > 0
               ? graph_fold(choice->graph, operation, values, choice->option_count)
               : none;
}

Value choice_incumbent_is_held(const GroupChoice *choice) {
    Value held = VALUE_FALSE;
    for (int index = 0; index < choice->option_count; index++) {
        held = graph_or(choice->graph, held, choice->options[index]->held);
    }
    return held;
}

static void mark_picks(GroupChoice *choice, const Tier *tier, Value decides) {
    Value open = decides;
    for (int index = 0; index < tier->offer_count; index++) {
        const Offer *offer = &choice->offers[tier->first_offer + index];
        const Value condition = tier->by_lead ? offer->option->leads : offer->condition;
        offer->option->picked = graph_or(choice->graph, offer->option->picked,
                                         graph_and(choice->graph, open, condition));
        /* The offers of these three kinds exclude each other as it is. */
        if (!tier->takes_all && !tier->ranking && !tier->by_lead && !tier->keeps) {
            open = graph_unless(choice->graph, open, offer->condition);
        }
    }
}

static Destination selection_of(const GroupChoice *choice, const Tier *tier, const Option *option) {
    const Lowering *lowering = choice->lowering;
    const NodeRecord *child = &lowering->nodes[option->node];
    if (!node_is_action(&lowering->model->nodes[option->node])) {
        return selection_of_group(child);
    }
    /* A kept action is the one in the state. Reading it from there gives every offer of the tier
     * the same value, so the selects among them fold away. */
    const Value action = tier->keeps
                             ? state_value(lowering, machine_of(lowering, option->node)->action)
                             : graph_constant(choice->graph, option->node);
    return selection_of_action(lowering, action, option->target, tier->reason);
}

static bool offers_group(const GroupChoice *choice, const Offer *offer) {
    return !node_is_action(&choice->lowering->model->nodes[offer->option->node]);
}

/* A ranking names an action that wins. It only gives the position of a group. */
static Destination ranked_action(const GroupChoice *choice, const Tier *tier) {
    Value target = VALUE_NONE;
    for (int index = 0; index < tier->offer_count; index++) {
        if (choice->offers[tier->first_offer + index].option->target != VALUE_NONE) {
            target = tier->ranking + RANKED_TARGET;
        }
    }
    return selection_of_action(choice->lowering, tier->ranking + RANKED_NODE, target, tier->reason);
}

/* A few groups are each asked for in turn, and more are the cases of a switch. */
static Destination ranked_selection(GroupChoice *choice, const Tier *tier) {
    enum { FEW_GROUPS = 3 };
    const Destination action = ranked_action(choice, tier);
    Value *cases = ARENA_NEW(&choice->scratch, Value, tier->offer_count);
    Destination in_turn = action;
    int group_count = 0;
    for (int index = 0; cases && index < tier->offer_count; index++) {
        const Offer *offer = &choice->offers[tier->first_offer + index];
        cases[index] = action.action;
        if (offers_group(choice, offer)) {
            const Destination group = selection_of(choice, tier, offer->option);
            group_count++;
            cases[index] = group.action;
            in_turn = selection_between(choice->graph, offer->condition, group, in_turn);
        }
    }
    if (group_count <= FEW_GROUPS) {
        return in_turn;
    }
    Stage *stage = stage_add(choice->lowering, (Stage){STAGE_CASES, -1, -1, .reads = cases,
                                                       .row = tier->ranking + RANKED_POSITION,
                                                       .read_count = tier->offer_count});
    return (Destination){.action =
                             stage ? stage_slot(choice->lowering, stage, -1, DBL_MAX, false) : 0};
}

static Destination tier_selection(GroupChoice *choice, const Tier *tier) {
    if (tier->ranking) {
        return ranked_selection(choice, tier);
    }
    Destination selection = selection_of_nothing(choice->lowering, tier->reason);
    for (int index = tier->offer_count - 1; index >= 0; index--) {
        const Offer *offer = &choice->offers[tier->first_offer + index];
        const Value condition = index == tier->offer_count - 1 ? VALUE_TRUE : offer->condition;
        selection = selection_between(choice->graph, condition,
                                      selection_of(choice, tier, offer->option), selection);
    }
    return selection;
}

void choice_resolve(GroupChoice *choice) {
    assert(choice->pending_count == 0); /* every offer is in a tier */
    Graph *graph = choice->graph;
    NodeRecord *record = choice->record;
    Value open = VALUE_TRUE;
    for (int index = 0; index < choice->tier_count; index++) {
        const Tier *tier = &choice->tiers[index];
        const Value decides = graph_and(graph, open, tier->guard);
        mark_picks(choice, tier, tier->takes_all ? open : decides);
        record->complete = tier->completes ? decides : record->complete;
        open = graph_unless(graph, open, tier->guard);
    }
    for (int index = 0; index < choice->node->child_count; index++) {
        const Model *model = choice->lowering->model;
        const int child = choice->node->children[index];
        if (model_picks_target(model, child) && !node_is_action(&model->nodes[child])) {
            targets_focus(choice->lowering, child);
        }
    }
    record->reason = reason_value(choice->lowering, NPCWHY_REASON_NONE);
    Destination selection = selection_of_nothing(choice->lowering, record->reason);
    for (int index = choice->tier_count - 1; index >= 0; index--) {
        const Tier *tier = &choice->tiers[index];
        const Value selects = tier->offer_count > 0 ? VALUE_TRUE : VALUE_FALSE;
        selection = selection_between(graph, tier->guard, tier_selection(choice, tier), selection);
        record->reason = graph_select(graph, tier->guard, tier->reason, record->reason);
        record->selects = graph_select(graph, tier->quick_guard ? tier->quick_guard : tier->guard,
                                       selects, record->selects);
    }
    record->action = selection.action;
    record->target = selection.target;
    record->action_reason = selection.action_reason;
}
