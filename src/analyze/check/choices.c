/* Lints about what is never chosen, and about choosing nothing.
 *
 *   - never-chosen and unreachable-state ask whether a node can start: it is chosen, was not
 *     current, and does not owe that to a failure. The fault is a proof that it cannot.
 *   - useless-effect needs no search: uses.c finds the steps of a plan that serve no goal.
 *   - dead-rule asks whether a rule decides where its group can run. The fault is a proof that
 *     it never does.
 *   - no-decision asks whether a machine has no action although none has just failed. The fault
 *     is a witness. */
#include "analyze/check/checker.h"

#include "analyze/edge.h"
#include "analyze/inside.h"
#include "search/substitution.h"

/* ---- never-chosen, unreachable-state and useless-effect ---- */

static bool is_state(const Model *model, int node) {
    return model->nodes[model->nodes[node].parent].choose == CHOOSE_STATES;
}

/* Whether the node is, or lies in, a later child of a `try`. */
static bool is_second_resort(const Model *model, int node) {
    bool found = false;
    for (; node != ROOT; node = model->nodes[node].parent) {
        const Node *group = &model->nodes[model->nodes[node].parent];
        found |= group->choose == CHOOSE_TRY && group->children[0] != node;
    }
    return found;
}

/* A running action stays chosen with no merit of its own, so only a start counts. A state table can
 * answer a failure with a row, and a `try` with its next child, so there a failure counts too. */
static Value starts(Checker *checker, int node) {
    const NodeRecord *record = &checker->record->nodes[node];
    const Value fresh = graph_unless(checker->graph, record->chosen, record->current);
    const bool answers = is_state(checker->model, node) || is_second_resort(checker->model, node);
    const Value by_failure =
        graph_unless(checker->graph, checker->has_failed, answers ? VALUE_TRUE : record->directed);
    return graph_unless(checker->graph, fresh, by_failure);
}

static bool is_unreached(const Checker *checker, const Answer *answers, int node) {
    return node_is_action(&checker->model->nodes[node]) &&
           answers[node].search.verdict != SEARCH_FOUND;
}

/* The truth that some action not yet reached starts, from a state in which only reached actions
 * are current or suspended. */
static Value reaches_further(Checker *checker, const Answer *answers, const bool *useless) {
    Graph *graph = checker->graph;
    const Record *record = checker->record;
    Value any = VALUE_FALSE;
    Value only_reached = VALUE_TRUE;
    for (int node = ROOT + 1; node < checker->model->node_count; node++) {
        const int rank = record->layout->nodes[node].stack_rank;
        if (is_unreached(checker, answers, node)) {
            const Value suspended =
                rank < 0 ? VALUE_FALSE
                         : graph_less(graph, VALUE_ZERO, record->bindings.state[rank]);
            only_reached = graph_unless(graph, only_reached,
                                        graph_or(graph, record->nodes[node].current, suspended));
            any = graph_or(graph, any, useless[node] ? VALUE_FALSE : starts(checker, node));
        }
    }
    return graph_and(graph, any, only_reached);
}

/* Reachability, as a least fixed point: each witness adds the actions that it starts to those
 * reached. The first search that finds none gives its answer to all the rest. */
static const Answer *follow_transitions(Checker *checker, const bool *useless) {
    const Model *model = checker->model;
    Answer *answers = ARENA_NEW(checker->space->arena, Answer, model->node_count);
    for (int node = ROOT; node < model->node_count; node++) {
        answers[node].search.verdict = SEARCH_NONE;
    }
    for (bool grew = true; grew;) {
        const Answer answer = checker_ask(checker, reaches_further(checker, answers, useless),
                                          (SearchOptions){.any_witness = true});
        grew = answer.frame != NULL;
        for (int node = ROOT + 1; node < model->node_count; node++) {
            if (is_unreached(checker, answers, node) && !useless[node] &&
                (!grew || answer.frame[starts(checker, node)] != 0)) {
                answers[node].search = answer.search;
            }
        }
    }
    /* A group starts if any action below it does. */
    for (int node = model->node_count - 1; node > ROOT; node--) {
        SearchResult *group = &answers[model->nodes[node].parent].search;
        if (answers[node].search.verdict != SEARCH_NONE && group->verdict != SEARCH_FOUND) {
            *group = answers[node].search;
        }
    }
    return answers;
}

static bool has_state_table(const Model *model) {
    bool found = false;
    for (int node = ROOT + 1; node < model->node_count; node++) {
        found |= is_state(model, node);
    }
    return found;
}

/* The lint leaves failures aside, and follows a state table from its start. Its message says so,
 * unless the node would never start even without that. */
static const char *never_chosen_proviso(Checker *checker, const NodeRecord *record) {
    const Value at_all = graph_unless(checker->graph, record->chosen, record->current);
    if (checker_illustrate(checker, at_all).search.verdict == SEARCH_NONE) {
        return "";
    }
    return has_state_table(checker->model)
               ? " in a run from the start, unless an action has just failed"
               : ", unless an action has just failed";
}

static const char *outdone_advice(const Checker *checker, int node, SearchVerdict competes) {
    const Node *group = &checker->model->nodes[checker->model->nodes[node].parent];
    if (group->choose == CHOOSE_PLAN) {
        return "No cheapest plan starts with it: look at its effects, its cost and the goal.";
    }
    if (node_has_steps(group) && group->children[0] != node) {
        return has_state_table(checker->model)
                   ? "Its turn never comes: see what ends its group sooner. A row on \"done\" or "
                     "\"failed\" from the group hears of each step."
                   : "Its turn never comes: see what ends its group sooner.";
    }
    if (competes == SEARCH_NONE) {
        return "A rule or another group always comes first: narrow it, or remove the action.";
    }
    if (competes == SEARCH_UNDECIDED) {
        return "Look at what is chosen in its place, or remove the action.";
    }
    return node_is_scored(checker->model, node)
               ? "Another action scores as high: raise its score or weight, or remove it."
               : "Another action comes first: reorder them, or narrow the other's requirements.";
}

/* Holds where nothing but its own `doneWhen` keeps the node from starting. */
static Value is_only_needless(Checker *checker, int node) {
    const Space *space = checker->space;
    const NodeRecord *record = &checker->record->nodes[node];
    const Value start = starts(checker, node);
    const Value in_first_row = inside_for_row(space, node, 0, record->options->needless);
    Substitution needed = substitution_make_sparse(checker->graph, space->record_end, space->arena);
    substitution_replace(&needed, record->options->needless, VALUE_FALSE);
    substitution_replace(&needed, in_first_row, VALUE_FALSE);
    return graph_and(checker->graph, record->options->needless, substitution_copy(&needed, start));
}

/* False if no world shows that. */
static bool word_passed_over(Checker *checker, int node, const char *proviso, CheckResult *fault) {
    const Answer shown = checker_illustrate(checker, is_only_needless(checker, node));
    if (shown.frame) {
        checker_set_example(checker, fault, &shown);
        fault->message = arena_format(
            checker->arena, "%s is never chosen%s. Here its turn has come, but %.*s holds already.",
            fault->name, proviso, SPAN_ARGUMENTS(checker->model->nodes[node].done_when->text));
        fault->advice = "Tighten its \"doneWhen\"; or, if it only stands for that condition, give "
                        "it the same \"requires\".";
    }
    return shown.frame != NULL;
}

static void word_never_chosen(Checker *checker, const Question *question, CheckResult *fault) {
    const int node = question->subject;
    Graph *graph = checker->graph;
    const NodeRecord *record = &checker->record->nodes[node];
    const NodeRecord *group = &checker->record->nodes[checker->model->nodes[node].parent];
    const char *proviso = never_chosen_proviso(checker, record);
    if (checker->model->nodes[node].done_when && word_passed_over(checker, node, proviso, fault)) {
        return;
    }
    const Value waits = graph_unless(graph, graph_unless(graph, record->eligible, record->current),
                                     checker->has_failed);
    const Value ungated = graph_unless(graph, graph_and(graph, waits, group->chosen), group->gated);
    const Answer competes = checker_illustrate(checker, ungated);
    const Answer shown = competes.frame ? competes : checker_illustrate(checker, waits);
    checker_set_example(checker, fault, &shown);
    if (!shown.frame) {
        const bool excluded = shown.search.verdict == SEARCH_NONE && !*proviso;
        fault->message = arena_format(checker->arena, "%s is never chosen%s.", fault->name,
                                      excluded ? ": it is always excluded" : proviso);
        fault->advice = "Look at its requirements and those of its groups, and at any cutoff.";
        return;
    }
    fault->message =
        arena_format(checker->arena, "%s is never chosen%s. Here it is eligible, and %s is chosen.",
                     fault->name, proviso, checker_decision(checker, checker->record, shown.frame));
    fault->advice = outdone_advice(checker, node, competes.search.verdict);
}

static void word_unreachable(Checker *checker, const Question *question, CheckResult *fault) {
    fault->message =
        arena_format(checker->arena, "Nothing leads from the start to %s.", question->name);
    fault->advice = "Add a transition to it from a state that is reached, or remove it.";
}

void check_choices(Checker *checker) {
    const Model *model = checker->model;
    if (!checker_wants(checker, LINT_NEVER_CHOSEN, ROOT) &&
        !checker_wants(checker, LINT_UNREACHABLE_STATE, ROOT)) {
        return;
    }
    const bool *useless = find_useless_steps(model, checker->space->arena);
    const Answer *answers = has_state_table(model) ? follow_transitions(checker, useless) : NULL;
    for (int index = ROOT + 1; index < model->node_count; index++) {
        const Node *node = &model->nodes[index];
        const Lint kind = is_state(model, index) ? LINT_UNREACHABLE_STATE : LINT_NEVER_CHOSEN;
        checker->report->has_useless_steps |= useless[index];
        /* A fallback that is never needed is a safety net, and a condition is not meant to run. */
        if (!checker_wants(checker, kind, index) || model_is_fallback(model, index) ||
            node_is_condition(node) || useless[index] ||
            (kind == LINT_NEVER_CHOSEN && !node_is_action(node))) {
            continue;
        }
        checker_pose(checker,
                     (Question){kind, node->name, node->place, starts(checker, index),
                                kind == LINT_NEVER_CHOSEN ? word_never_chosen : word_unreachable,
                                index, .answer = answers ? &answers[index] : NULL});
        if (answers && answers[index].search.verdict == SEARCH_NONE) {
            index = node->end - 1;
        }
    }
}

static void word_useless(Checker *checker, const Question *question, CheckResult *fault) {
    fault->message = arena_format(checker->arena,
                                  "Neither the goal nor any step towards it reads what %s changes, "
                                  "so no plan has a use for it.",
                                  question->name);
    fault->advice = "Have the goal or another step require one of its effects, or remove it.";
}

void check_effects(Checker *checker) {
    const Model *model = checker->model;
    const bool *useless = find_useless_steps(model, checker->space->arena);
    for (int index = ROOT + 1; index < model->node_count; index++) {
        const Node *node = &model->nodes[index];
        if ((node->effect_count > 0 || useless[index]) &&
            checker_wants(checker, LINT_USELESS_EFFECT, index)) {
            checker_pose(checker, (Question){LINT_USELESS_EFFECT, node->name, node->place,
                                             useless[index] ? VALUE_FALSE : VALUE_TRUE,
                                             .word = word_useless});
        }
    }
}

/* ---- dead-rule ---- */

/* A group's first child is consulted whenever the group's own conditions hold. */
static Value where_group_runs(const Checker *checker, int group, Value truth) {
    const Value runs = node_is_consulted(checker->space, group + 1);
    return inside_for_any_row(checker->space, group, graph_and(checker->graph, truth, runs));
}

static void word_dead_rule(Checker *checker, const Question *question, CheckResult *fault) {
    const Node *node = question->context;
    const int group = (int)(node - checker->model->nodes), rule = question->subject;
    const RuleRecord *rules = checker->record->nodes[group].rules;
    const Answer shown =
        checker_illustrate(checker, where_group_runs(checker, group, rules[rule].holds));
    checker_set_example(checker, fault, &shown);
    fault->message = arena_format(
        checker->arena, "%.*s never holds where its group can run%s.",
        SPAN_ARGUMENTS(node->rules[rule].when->text),
        shown.search.verdict == SEARCH_NONE ? "" : ", or an earlier rule decides there");
    fault->advice = "Compare its condition with the inputs' ranges and the group's requirements.";
    for (int earlier = 0; shown.frame && earlier < rule; earlier++) {
        if (shown.frame[rules[earlier].decides] != 0) {
            fault->message = arena_format(
                checker->arena, "Wherever %.*s holds, an earlier rule decides: here, \"%s\".",
                SPAN_ARGUMENTS(node->rules[rule].when->text), node->rules[earlier].name);
            fault->advice = arena_format(checker->arena, "Move it above \"%s\", or remove it.",
                                         node->rules[earlier].name);
        }
    }
}

void check_rules(Checker *checker) {
    for (int group = 0; group < checker->model->node_count; group++) {
        const Node *node = &checker->model->nodes[group];
        for (int index = 0;
             index < node->rule_count && checker_wants(checker, LINT_DEAD_RULE, group); index++) {
            const Rule *rule = &node->rules[index];
            const Value decides = checker->record->nodes[group].rules[index].decides;
            checker_pose(checker, (Question){LINT_DEAD_RULE, rule->name, rule->place,
                                             where_group_runs(checker, group, decides),
                                             word_dead_rule, index, .context = node});
        }
    }
}

/* ---- no-decision ---- */

static void word_no_decision(Checker *checker, const Question *question, CheckResult *fault) {
    const int machine = question->subject;
    const int root = checker->record->layout->machines[machine].root;
    const NodeRecord *task = &checker->record->nodes[root];
    if (question->answer->frame[root == ROOT ? task->complete : task->passes] != 0) {
        fault->message = "Nothing is chosen here: what there is to do is done already.";
        fault->advice = "Put the task in a group that has a \"fallback\"; or, if the NPC is meant "
                        "to stop, give it \"allow\": \"no-decision\".";
        return;
    }
    switch ((int)question->answer->frame[checker->record->machines[machine].reason]) {
    case NPCWHY_REASON_RULE_BLOCKED:
        fault->message = "Nothing is chosen here: a rule decides, and what it names cannot run.";
        fault->advice = "Give the rule an \"else\", or its group a \"fallback\".";
        break;
    case NPCWHY_REASON_GOAL_MET:
        fault->message = "Nothing is chosen here: the goal is already met.";
        fault->advice = "Add a \"fallback\" for when there is nothing left to do.";
        break;
    case NPCWHY_REASON_NO_PLAN:
        fault->message = "Nothing is chosen here: no plan reaches the goal.";
        fault->advice = "Add a \"fallback\", or a step that provides what the others require.";
        blame_lack_of_plan(checker, fault);
        break;
    case NPCWHY_REASON_PLAN_CAPPED:
        fault->message = "Nothing is chosen here: the planner stops at its limit with no plan.";
        fault->advice = "Raise \"maxDepth\" or \"maxNodes\", or add a \"fallback\".";
        blame_lack_of_plan(checker, fault);
        break;
    default:
        fault->message = "Nothing is chosen here: no action can run.";
        fault->advice = "Add a \"fallback\", or close the gap between the requirements.";
    }
}

void check_no_decision(Checker *checker) {
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        const int root = checker->record->layout->machines[machine].root;
        const Node *node = &checker->model->nodes[root];
        const MachineRecord *outcome = &checker->record->machines[machine];
        const Value nothing = graph_is(checker->graph, outcome->action, -1);
        if (checker_wants(checker, LINT_NO_DECISION, root)) {
            checker_pose(checker,
                         (Question){LINT_NO_DECISION, node->name, node->place,
                                    graph_unless(checker->graph, nothing, checker->has_failed),
                                    word_no_decision, .subject = machine});
        }
    }
}
