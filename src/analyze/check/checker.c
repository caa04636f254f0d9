#include "analyze/check/checker.h"

#include "search/claim.h"

#include <assert.h>

const char *const check_verdict_names[CHECK_VERDICT_COUNT] = {"proved", "fails", "undecided"};

bool checker_wants(const Checker *checker, Lint kind, int node) {
    return !model_allows(checker->model, node, kind);
}

Answer checker_ask(Checker *checker, Value truth, SearchOptions options) {
    Space *space = checker->space;
    progress_show(checker->progress, "checking", checker->report->count, 0);
    options.use_z3 = options.budget != SEARCH_QUICK;
    Answer answer = {.search = budget_search(&checker->budget, space, truth, checker->extent,
                                             options, space->arena)};
    if (answer.search.verdict == SEARCH_FOUND) {
        arena_reset(&checker->frames);
        answer.frame = space_evaluate(space, answer.search.point, &checker->frames);
        checker->budget.spent += space->graph->count;
        if (answer.frame[truth] == 0 || !space_confirm(space, space->record, answer.search.point)) {
            answer = (Answer){.search.verdict = SEARCH_UNDECIDED};
        }
    }
    return answer;
}

Answer checker_illustrate(Checker *checker, Value truth) {
    return checker_ask(checker, truth, (SearchOptions){.budget = SEARCH_QUICK});
}

void checker_set_example(Checker *checker, CheckResult *result, const Answer *answer) {
    if (answer->frame) {
        Case *example = ARENA_NEW(checker->arena, Case, 1);
        *example =
            space_case_of_frame(checker->space, checker->record, answer->frame, checker->arena);
        example->name =
            arena_format(checker->arena, "%s: %s", lint_names[result->kind], result->name);
        result->example = example;
    }
}

CheckResult *checker_add(Checker *checker, Question question, const Answer *answer,
                         SearchVerdict fault_if) {
    assert(fault_if != SEARCH_UNDECIDED);
    CheckResult *result =
        TOOL_PUSH(checker->arena, checker->report->results, checker->report->count);
    *result = (CheckResult){question.kind, question.name, question.place, CHECK_PROVED,
                            .used_z3 = answer->search.used_z3};
    if (answer->search.verdict == SEARCH_UNDECIDED) {
        result->verdict = CHECK_UNDECIDED;
        result->covered = answer->search.covered;
        result->needs_effort = search_needs_effort(&answer->search);
        result->message = search_obstacle_text(&answer->search, checker->arena);
    } else if (answer->search.verdict == fault_if) {
        result->verdict = CHECK_FAILS;
        checker_set_example(checker, result, answer);
    }
    if (answer->search.verdict == SEARCH_NONE && question.truth != VALUE_FALSE) {
        *TOOL_PUSH(checker->space->arena, checker->proofs, checker->proof_count) =
            (Proof){checker->report->count - 1, question.truth};
    }
    return result->verdict == CHECK_FAILS ? result : NULL;
}

void checker_retry_proofs(Checker *checker) {
    for (int index = 0; index < checker->proof_count; index++) {
        const Proof proof = checker->proofs[index];
        CheckResult *result = &checker->report->results[proof.result];
        if (pool_find(checker->space, proof.truth, &checker->frames)) {
            claim_refuted("settles the %s check of %s", lint_names[result->kind], result->name);
            *result =
                (CheckResult){result->kind, result->name, result->place, CHECK_UNDECIDED,
                              .message = "Its proof was refuted, which is an internal error."};
        }
    }
}

void checker_find_faults(Checker *checker, const Question *questions, int count, Wording wording) {
    Value any = VALUE_FALSE;
    for (int index = 0; index < count; index++) {
        any = graph_or(checker->graph, any, questions[index].truth);
    }
    const Answer all =
        checker_ask(checker, any, (SearchOptions){SEARCH_QUICK, .any_witness = true});
    for (int index = 0; index < count; index++) {
        if (!questions[index].name) {
            continue;
        }
        const Value truth =
            all.search.verdict == SEARCH_NONE ? VALUE_FALSE : questions[index].truth;
        const Answer answer = checker_ask(checker, truth, (SearchOptions){0});
        CheckResult *fault = checker_add(checker, questions[index], &answer, SEARCH_FOUND);
        if (fault) {
            wording(checker, index, &answer, fault);
        }
    }
}

static const char *name_machines(const Checker *checker, const Value *state, const double *frame) {
    const char *text = NULL;
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        const MachineLayout *layout = &checker->record->layout->machines[machine];
        const char *name =
            space_choice_name(checker->space, checker->record, frame[state[layout->action]],
                              frame[state[layout->target]], checker->arena);
        text = text ? arena_format(checker->arena, "%s + %s", text, name) : name;
    }
    return text;
}

const char *checker_decision(const Checker *checker, const Record *record, const double *frame) {
    return name_machines(checker, record->next, frame);
}

const char *checker_current(const Checker *checker, const double *frame) {
    return name_machines(checker, checker->record->bindings.state, frame);
}
