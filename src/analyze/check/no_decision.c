/* no-decision: a world in which nothing is chosen. */
#include "analyze/check/checker.h"

static void word_no_decision(Checker *checker, int machine, const Answer *answer,
                             CheckResult *fault) {
    switch ((int)answer->frame[checker->record->machines[machine].reason]) {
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
        break;
    case NPCWHY_REASON_PLAN_CAPPED:
        fault->message = "Nothing is chosen here: the planner stops at its limit with no plan.";
        fault->advice = "Raise \"maxDepth\" or \"maxNodes\", or add a \"fallback\".";
        break;
    default:
        fault->message = "Nothing is chosen here: no action can run.";
        fault->advice = "Add a \"fallback\", or close the gap between the requirements.";
    }
}

void check_no_decision(Checker *checker) {
    const int count = checker->model->machine_count;
    Question *questions = ARENA_NEW(checker->space->arena, Question, count);
    for (int machine = 0; machine < count; machine++) {
        const int root = checker->record->layout->machines[machine].root;
        const Node *node = &checker->model->nodes[root];
        const MachineRecord *outcome = &checker->record->machines[machine];
        const Value nothing = graph_is(checker->graph, outcome->action, -1);
        if (checker_wants(checker, LINT_NO_DECISION, root)) {
            questions[machine] =
                (Question){LINT_NO_DECISION, node->name, node->place,
                           graph_unless(checker->graph, nothing, checker->has_failed)};
        }
    }
    checker_find_faults(checker, questions, count, word_no_decision);
}
