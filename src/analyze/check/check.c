#include "analyze/check/checker.h"

static void state_waivers(Checker *checker) {
    const Model *model = checker->model;
    Buffer names = tool_buffer();
    for (Lint kind = 0; kind < LINT_UNUSED; kind++) {
        const bool everywhere = model->nodes[ROOT].allowed_lints >> kind & 1;
        for (int node = 0; node < (everywhere ? 1 : model->node_count); node++) {
            if (model->nodes[node].allowed_lints >> kind & 1) {
                BUFFER_JOIN(&names, names.length ? ", " : "",
                            node == ROOT ? "the whole model" : model->nodes[node].name);
            }
        }
        if (names.length > 0) {
            checker->report->waived |= 1U << kind;
            sentences_add(&checker->report->bounds,
                          arena_format(checker->arena, "%s is waived for %s.", lint_names[kind],
                                       buffer_take(&names, checker->arena)),
                          checker->arena);
        }
    }
    buffer_release(&names);
}

/* With no world at all, everything would be proved. */
static bool check_assumptions(Checker *checker) {
    const Model *model = checker->model;
    if (model->assumption_names.count == 0) {
        return true;
    }
    const Answer answer = checker_ask(checker, VALUE_TRUE, (SearchOptions){.unpolished = true});
    if (answer.search.verdict == SEARCH_FOUND) {
        return true;
    }
    const Question question = {LINT_INVARIANT, "assume", model->assumptions[0].place, VALUE_TRUE};
    CheckResult *fault = checker_add(checker, question, &answer, SEARCH_NONE);
    if (fault) {
        fault->message = "No world meets every assumption, so nothing else was checked.";
        fault->advice = "Loosen or remove one of them.";
    }
    return !fault;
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

void check_invariants(Checker *checker) {
    const Model *model = checker->model;
    for (int index = 0;
         checker_wants(checker, LINT_INVARIANT, ROOT) && index < model->invariant_names.count;
         index++) {
        const Definition *invariant = &model->invariants[index];
        const Value holds = record_value(checker->record, NULL, invariant->expression);
        const Question question = {LINT_INVARIANT, invariant->name, invariant->place,
                                   graph_not(checker->graph, holds)};
        const Answer answer = checker_ask(checker, question.truth, (SearchOptions){0});
        CheckResult *fault = checker_add(checker, question, &answer, SEARCH_FOUND);
        if (fault) {
            fault->message = arena_format(checker->arena, "%.*s is false here. %s",
                                          SPAN_ARGUMENTS(invariant->expression->text),
                                          say_outcome(checker, fault->example));
            fault->advice = invariant_advice(checker, answer.frame);
        }
    }
}

static void sort_by_kind(CheckReport *report, Arena *arena) {
    CheckResult *sorted = ARENA_NEW(arena, CheckResult, report->count);
    int count = 0;
    for (Lint kind = 0; kind < LINT_COUNT; kind++) {
        for (int index = 0; index < report->count; index++) {
            if (report->results[index].kind == kind) {
                sorted[count++] = report->results[index];
            }
        }
    }
    report->results = sorted;
}

CheckReport check_model(const CheckOptions *options, Arena *arena) {
    /* Errors come first, since the budget may run out. */
    static void (*const lints[])(Checker *) = {check_invariants, check_finite,      check_flip_flop,
                                               check_rules,      check_no_decision, check_scale,
                                               check_dead_ends,  check_rows,        check_effects,
                                               check_choices,    check_chatter,     note_unused};
    CheckReport report = {.model = &options->base->model->model};
    Arena scratch = tool_arena();
    Space *space = space_create(options->base, SPACE_LIST_BOUND, &scratch);
    space_generalise(space);
    Checker checker = {options,
                       report.model,
                       space,
                       space->graph,
                       space->record,
                       arena,
                       &report,
                       budget_make(options->effort, options->use_z3),
                       .frames = tool_arena()};
    checker.has_failed = space_has_status(space, space->record, NPCWHY_FAILED);
    space_fix_inputs(space, options->fixed, options->fixed_count);
    space_describe_bounds(space, &report.bounds, arena);
    state_waivers(&checker);
    const bool has_worlds = check_assumptions(&checker);
    for (int index = 0; has_worlds && index < COUNT_OF(lints); index++) {
        lints[index](&checker);
    }
    sort_by_kind(&report, arena);
    if (check_tally(&report).undecided > 0) {
        sentences_add(&report.notes, budget_advice(&checker.budget), arena);
    }
    space_release(space);
    arena_release(&checker.frames);
    arena_release(&scratch);
    return report;
}

CheckTally check_tally(const CheckReport *report) {
    CheckTally tally = {0};
    for (int index = 0; index < report->count; index++) {
        const CheckResult *result = &report->results[index];
        tally.proved += result->verdict == CHECK_PROVED;
        tally.undecided += result->verdict == CHECK_UNDECIDED;
        tally.errors += result->verdict == CHECK_FAILS && lint_is_error(result->kind);
        tally.warnings += result->verdict == CHECK_FAILS && !lint_is_error(result->kind);
    }
    return tally;
}
