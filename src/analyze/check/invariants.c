/* invariant: what the model itself claims of every decision.
 *
 * An invariant is proved by refutation. check_invariants negates its value in the space's
 * decision, and searches for a world and a state that meet `assume` and in which that
 * holds. A witness is a counterexample; a proof that there is none proves the invariant. One
 * decision is enough, with no induction over time, because the search starts from every state that
 * the library accepts, even one that only a saved game could hold. list_bound.h says how many
 * targets cover lists of any length. */
#include "analyze/check/checker.h"

#include "search/list_bound.h"

/* With no world at all, everything would be proved. */
bool check_assumptions(Checker *checker) {
    const Model *model = checker->model;
    if (model->assumption_names.count == 0) {
        return true;
    }
    const SearchResult search =
        checker_ask(checker, VALUE_TRUE, (SearchOptions){.any_witness = true}).search;
    if (search.verdict == SEARCH_FOUND) {
        return true;
    }
    CheckResult *result =
        TOOL_PUSH(checker->arena, checker->report->results, checker->report->count);
    *result =
        (CheckResult){LINT_INVARIANT,
                      "assume",
                      model->assumptions[0].place,
                      CHECK_FAILS,
                      .message = "No world meets every assumption, so nothing else was checked.",
                      .advice = "Loosen or remove one of them.",
                      .used_z3 = search.used_z3};
    if (search.verdict == SEARCH_UNDECIDED) {
        checker_leave_undecided(checker, result, &search);
    }
    return search.verdict == SEARCH_UNDECIDED;
}

static const char *say_outcome(Checker *checker, const Case *example) {
    npcwhy_world *world = checker->space->sides[0].world;
    npcwhy_explanation *explanation = NULL;
    case_apply(example, world);
    npcwhy_explain(world, example->state, &explanation);
    const char *summary = arena_text(checker->arena, npcwhy_explanation_summary(explanation));
    npcwhy_explanation_free(explanation);
    return summary;
}

/* Advice for a witness with a state that no decision leaves, or NULL. */
static const char *stored_state_advice(const Checker *checker, const double *frame) {
    const Space *space = checker->space;
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        if (space_is_trace(space, dimension) &&
            !interval_contains(dimension->reachable, frame[dimension->slot])) {
            const char *name = space_cell_name(space, dimension);
            return arena_format(checker->arena,
                                "No decision sets %s to that, but a game can, and so can a save "
                                "from before a patch. If yours never does, give the range of %s in "
                                "\"assume\"; or else clamp() it where it is read.",
                                name, name);
        }
    }
    return frame[space->valid] == 0 ? "No decision leaves that stack, but a save from before a "
                                      "patch can hold it: allow for that in the invariant."
                                    : NULL;
}

static const char *invariant_advice(const Checker *checker, const double *frame) {
    for (int node = 0; node < checker->model->node_count; node++) {
        const NodeRecord *group = &checker->record->nodes[node];
        if (node_is_action(&checker->model->nodes[node]) || frame[group->chosen] == 0) {
            continue;
        }
        if (frame[group->reason] == NPCWHY_REASON_WITHIN_MARGIN) {
            return "The margin keeps the running action: allow for it in the invariant, or make "
                   "this a rule.";
        }
        if (frame[group->reason] == NPCWHY_REASON_HELD ||
            frame[group->reason] == NPCWHY_REASON_COMMITTED) {
            return "A hold or a commitment keeps the running action: allow for it in the "
                   "invariant, or make this a rule.";
        }
    }
    return frame[checker->has_failed] != 0
               ? "An action that has just failed is excluded: allow for that with eligible()."
               : "Add a rule or a requirement that enforces it; or, if the game never gives this "
                 "world, say so in \"assume\".";
}

static Answer ask_invariant(Checker *checker, const Question *question) {
    const Expression *invariant = checker->model->invariants[question->subject].expression;
    checker->extent =
        (Extent){list_bound_for_invariant(checker->model, invariant), .in_play = false};
    return checker_ask(checker, question->truth, (SearchOptions){0});
}

static void word_invariant(Checker *checker, const Question *question, CheckResult *fault) {
    const Expression *invariant = checker->model->invariants[question->subject].expression;
    fault->message =
        arena_format(checker->arena, "%.*s is false here. %s", SPAN_ARGUMENTS(invariant->text),
                     say_outcome(checker, fault->example));
    const char *about_state = stored_state_advice(checker, question->answer->frame);
    fault->advice = about_state ? about_state : invariant_advice(checker, question->answer->frame);
}

void check_invariants(Checker *checker) {
    const int count = checker->model->invariant_names.count;
    for (int index = 0; index < count && checker_wants(checker, LINT_INVARIANT, ROOT); index++) {
        const Definition *invariant = &checker->model->invariants[index];
        const Value holds = record_value(checker->record, NULL, invariant->expression);
        checker_pose(checker, (Question){LINT_INVARIANT, invariant->name, invariant->place,
                                         graph_not(checker->graph, holds), word_invariant, index,
                                         .ask = ask_invariant});
    }
}
