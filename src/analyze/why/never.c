/* Proves that no decision to come meets the goal, whatever the inputs, the lists, the timers and
 * the events. It is induction over decisions, with an invariant that each counterexample
 * strengthens. The invariant rules out a set of facts about the state, such as that an action is
 * current or that a latch has turned. Every fact in the set is false in the case: the base step.
 *
 *     ask for a decision that starts with none of the facts, and meets the goal or makes one true
 *     if there is none, that is the inductive step, and the proof is done
 *     otherwise add a fact that was true before this decision, and ask again
 *
 * It gives up when there is no such fact to add, or the budget is spent. */
#include "analyze/why/query.h"

#include "search/list_bound.h"
#include "search/search.h"

enum { MOST_ROUNDS = 24, PROOF_BUDGET = 4 * SEARCH_USUAL };

typedef struct {
    const WhyQuery *query;
    Space *space;
    Value before; /* the decision starts with none of the facts */
    Value after;  /* it meets the goal, or makes one of them true */
} Induction;

/* Whether the action is current or suspended. */
static bool is_under_way(const npcwhy_state *state, int action) {
    const int rank = state->model->layout.nodes[action].stack_rank;
    return npcwhy_state_action(state, state->model->model.nodes[action].machine) == action ||
           (rank >= 0 && state->values[rank] > 0);
}

static void rule_out_number(Induction *induction, int position, int number) {
    Graph *graph = induction->space->graph;
    const Record *record = induction->space->record;
    induction->before = graph_unless(graph, induction->before,
                                     graph_is(graph, record->bindings.state[position], number));
    induction->after =
        graph_or(graph, induction->after, graph_is(graph, record->next[position], number));
}

/* Only a current action can be suspended, so one that is never current is never on the stack. */
static void rule_out_action(Induction *induction, int action) {
    Graph *graph = induction->space->graph;
    const Record *record = induction->space->record;
    const int machine = record->model->nodes[action].machine;
    const int rank = record->layout->nodes[action].stack_rank;
    rule_out_number(induction, record->layout->machines[machine].action, action);
    if (rank >= 0) {
        induction->before = graph_unless(
            graph, induction->before, graph_less(graph, VALUE_ZERO, record->bindings.state[rank]));
    }
}

/* False if the decision at this point starts from nothing that could be ruled out. */
static bool strengthen(Induction *induction, const double *point) {
    const Space *space = induction->space;
    const StateLayout *layout = space->record->layout;
    const npcwhy_state *state = induction->query->subject->state;
    for (int position = layout->count - 1; position >= 0; position--) {
        const StateVariable *variable = &layout->variables[position];
        const int dimension = space_find(space, DIMENSION_STATE, position, 0, 0);
        const double number = dimension < 0 ? state->values[position] : point[dimension];
        if (number == state->values[position]) {
            continue;
        }
        if (variable->kind == STATE_CELL && variable->whole && number != variable->initial) {
            rule_out_number(induction, position, (int)number);
            return true;
        }
        if (variable->kind == STATE_ACTION && number >= 0 && !is_under_way(state, (int)number)) {
            rule_out_action(induction, (int)number);
            return true;
        }
    }
    return false;
}

/* Whether the state is surely one that the space's usual ranges cover. A case may give a trace more
 * than the model ever would, or have a stack that no push leaves, and the proof must then cover
 * such states too. */
static bool is_in_play(const Space *space, const npcwhy_state *state) {
    bool in_play = true;
    for (int position = 0; position < space->record->layout->count; position++) {
        const StateKind kind = space->record->layout->variables[position].kind;
        const Dimension *held =
            &space->dimensions[space_find(space, DIMENSION_STATE, position, 0, 0)];
        const double value = state->values[position];
        in_play &= kind != STATE_CELL || (value >= held->low && value <= held->high);
        in_play &= kind != STATE_STACK_RANK || value == 0;
    }
    return in_play;
}

static bool is_finite(const npcwhy_state *state) {
    bool finite = true;
    for (int position = 0; position < state->model->layout.count; position++) {
        finite &= isfinite(state->values[position]) != 0;
    }
    return finite;
}

static bool has_failed(const npcwhy_state *state) {
    bool failed = false;
    for (int machine = 0; machine < state->model->model.machine_count; machine++) {
        failed |= state->values[state->model->layout.machines[machine].status] == NPCWHY_FAILED;
    }
    return failed;
}

/* Any target will do for the wanted one, since the space has lists of its own. */
static Induction start_induction(const WhyQuery *query, Space *space, bool with_failures) {
    Graph *graph = space->graph;
    const Record *record = space->record;
    const Choice *wanted = query->why->wanted;
    Induction induction = {query, space, VALUE_TRUE, VALUE_FALSE};
    if (!with_failures) {
        induction.before = graph_not(graph, space_has_status(space, record, NPCWHY_FAILED));
    }
    for (int machine = 0; machine < record->model->machine_count; machine++) {
        const Value action = record->machines[machine].action;
        const npcwhy_decision original = query->original[machine];
        Value meets_goal = VALUE_TRUE;
        if (wanted) {
            meets_goal = wanted->node < 0 ? graph_is(graph, action, NPCWHY_NONE)
                                          : record->nodes[wanted->node].chosen;
        } else if (original.target < 0) {
            meets_goal = graph_not(graph, graph_is(graph, action, original.action));
        }
        induction.after = graph_or(graph, induction.after, meets_goal);
    }
    const int end = wanted && wanted->node >= 0 ? record->model->nodes[wanted->node].end : -1;
    for (int node = wanted ? wanted->node : 0; node < end; node++) {
        if (node_is_action(&record->model->nodes[node]) &&
            !is_under_way(query->subject->state, node)) {
            rule_out_action(&induction, node);
        }
    }
    return induction;
}

static bool prove(Induction *induction, Extent extent) {
    Budget budget = budget_make(false);
    Space *space = induction->space;
    for (int round = 0; round < MOST_ROUNDS && budget.spent < PROOF_BUDGET; round++) {
        const Value truth = graph_and(space->graph, induction->before, induction->after);
        const SearchResult result =
            budget_search(&budget, space, truth, extent, (SearchOptions){0}, space->arena);
        if (result.verdict != SEARCH_FOUND || !strengthen(induction, result.point)) {
            return result.verdict == SEARCH_NONE;
        }
    }
    return false;
}

bool prove_never(const WhyQuery *query, bool with_failures) {
    const Case *subject = query->subject;
    /* The induction starts from the case, which must be among the states that it covers. */
    if (!query->assumes || !is_finite(subject->state) ||
        (!with_failures && has_failed(subject->state))) {
        return false;
    }
    Arena scratch = tool_arena();
    Case base = case_blank(subject->model, &scratch);
    base.params = subject->params;
    const int rows = list_bound_for_choice(target_needs(&subject->model->model));
    Space *space = space_create_general(&base, 1, rows, &scratch);
    Induction induction = start_induction(query, space, with_failures);
    const bool proved =
        prove(&induction, (Extent){rows, .in_play = is_in_play(space, subject->state)});
    space_release(space);
    arena_release(&scratch);
    return proved;
}
