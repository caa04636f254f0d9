#include "analyze/check/checker.h"

#include "search/jobs.h"

const char *const check_verdict_names[CHECK_VERDICT_COUNT] = {"proved", "fails", "undecided"};

bool checker_wants(const Checker *checker, Lint kind, int node) {
    return !model_allows(checker->model, node, kind);
}

Answer checker_ask(Checker *checker, Value truth, SearchOptions options) {
    Space *space = checker->space;
    options.use_z3 = options.budget != SEARCH_QUICK;
    Answer answer = {.search = budget_search(checker->budget, space, truth, checker->extent,
                                             options, space->arena)};
    if (answer.search.verdict == SEARCH_FOUND) {
        answer.frame = space_evaluate(space, answer.search.point, space->arena);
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

void checker_leave_undecided(Checker *checker, CheckResult *result, const SearchResult *search) {
    *result = (CheckResult){result->kind,
                            result->name,
                            result->place,
                            CHECK_UNDECIDED,
                            .message = search_obstacle_text(search, checker->arena),
                            .covered = search->covered,
                            .needs_effort = search_needs_effort(search)};
}

static bool is_about_never(Lint kind) {
    return kind == LINT_NEVER_CHOSEN || kind == LINT_DEAD_RULE || kind == LINT_UNREACHABLE_STATE ||
           kind == LINT_DEAD_END || kind == LINT_HIDDEN_ROW || kind == LINT_USELESS_EFFECT;
}

void checker_try_all_at_once(Checker *checker) {
    Value any = VALUE_FALSE;
    for (int index = 0; index < checker->question_count; index++) {
        any = graph_or(checker->graph, any, checker->questions[index].truth);
    }
    if (checker_ask(checker, any, (SearchOptions){SEARCH_QUICK, .any_witness = true})
            .search.verdict == SEARCH_NONE) {
        for (int index = 0; index < checker->question_count; index++) {
            checker->questions[index].truth = VALUE_FALSE;
        }
    }
}

static Answer answer_to(Checker *checker, const Question *question) {
    if (question->answer) {
        return *question->answer;
    }
    const int winner = question->kind == LINT_NEVER_CHOSEN ? question->subject : ROOT;
    const SearchOptions options = {.contest = {winner, .second = winner},
                                   .any_witness = is_about_never(question->kind)};
    return question->ask ? question->ask(checker, question)
                         : checker_ask(checker, question->truth, options);
}

static bool settle(void *context, Worker *worker, int index) {
    Checker checker = *(const Checker *)context;
    const Question *question = &checker.questions[index];
    const bool is_never = is_about_never(question->kind);
    CheckResult *result =
        &checker.report->results[checker.report->count - checker.question_count + index];
    *result =
        (CheckResult){question->kind, question->name, question->place, .verdict = CHECK_PROVED};
    if (question->truth == VALUE_FALSE && !is_never) {
        return true;
    }
    checker.space = worker_space(worker, checker.space);
    checker.graph = checker.space->graph;
    checker.arena = &worker->results;
    checker.budget = &worker->budget;
    const Answer answer = answer_to(&checker, question);
    result->used_z3 = answer.search.used_z3;
    if (answer.search.verdict == SEARCH_UNDECIDED) {
        checker_leave_undecided(&checker, result, &answer.search);
    } else if (answer.search.verdict == (is_never ? SEARCH_NONE : SEARCH_FOUND)) {
        result->verdict = CHECK_FAILS;
        checker_set_example(&checker, result, &answer);
        Question answered = *question;
        answered.answer = &answer;
        question->word(&checker, &answered, result);
    }
    return !result->needs_effort || question->answer;
}

void checker_settle(Checker *checker) {
    CheckReport *report = checker->report;
    const int first = report->count;
    for (int index = 0; index < checker->question_count; index++) {
        const Question *question = &checker->questions[index];
        *TOOL_PUSH(checker->arena, report->results, report->count) =
            (CheckResult){question->kind, question->name, .place = question->place};
    }
    const Jobs jobs = {checker->question_count,
                       settle,
                       checker,
                       checker->progress,
                       "checking",
                       checker->budget,
                       .may_stop = !checker->space->pool->winners};
    for (int index = first + jobs_run(jobs, checker->arena); index < report->count; index++) {
        checker_leave_undecided(checker, &report->results[index],
                                &(SearchResult){.verdict = SEARCH_UNDECIDED});
    }
    checker->questions = NULL;
    checker->question_count = 0;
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
