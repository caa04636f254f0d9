/* Runs `check`. For each set of params it makes one general space, with enough rows for the most
 * demanding question, and asks the invariants and then the lints in it. It then merges the
 * results of the sets. */
#include "analyze/check/checker.h"

#include "search/claim.h"
#include "search/list_bound.h"

/* Values of the graph. A proof about two decisions takes time as the square of their size, so past
 * this it seldom ends, and is given less. Z3 does no better there. */
enum { LARGE_DECISION = 50000 };
/* The few questions that are not jobs, such as flip-flop, get up to so many usual budgets. */
enum { MOST_SHARES = 3 };

static void state_waivers(CheckReport *report, Arena *arena) {
    const Model *model = report->model;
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
            report->waived |= 1U << kind;
            sentences_add(&report->bounds,
                          arena_format(arena, "%s is waived for %s.", lint_names[kind],
                                       buffer_take(&names, arena)),
                          arena);
        }
    }
    buffer_release(&names);
}

/* Chatter takes one more row, for an element that an aggregate reads. */
static int most_rows(const Model *model, TargetNeeds needs) {
    int rows = list_bound_for_two_decisions(needs, needs) + (model->aggregate_count > 0);
    for (int index = 0; index < model->invariant_names.count; index++) {
        const int own = list_bound_for_invariant(model, model->invariants[index].expression);
        rows = own > rows ? own : rows;
    }
    return rows;
}

/* A second decision doubles the graph that each later job works on, so those lints come last. Lints
 * are about play, so they cover only the states that decisions can leave; check_invariants sets a
 * wider extent of its own. */
static void ask_everything(Checker *checker, TargetNeeds needs) {
    static const struct {
        void (*run)(Checker *checker);
        bool decides_twice;
    } lints[] = {{check_invariants, false},  {check_finite, false},      {check_rules, false},
                 {check_no_decision, false}, {check_scale, false},       {check_dead_ends, false},
                 {check_transitions, false}, {check_effects, false},     {check_choices, false},
                 {check_plans, false},       {check_restart_loop, true}, {check_lost_events, true},
                 {check_flip_flop, true},    {check_chatter, true}};
    if (!check_assumptions(checker)) {
        return;
    }
    for (int index = 0; index < COUNT_OF(lints); index++) {
        const int rows = lints[index].decides_twice ? list_bound_for_two_decisions(needs, needs)
                                                    : list_bound_for_choice(needs);
        checker->extent = (Extent){rows, .in_play = true};
        lints[index].run(checker);
        checker_settle(checker);
    }
}

/* For every proof to be tried against. */
static void add_random_worlds(const Space *space) {
    Random random = {0};
    for (int count = 0; count < POOL_SIZE; count++) {
        pool_add(space, random_world(space, &random));
    }
}

/* Adds the results for one set of params. Gives whether Z3 was wanted, and missing. */
static bool run_lints(const CheckOptions *options, const Case *base, CheckReport *report,
                      Arena *arena) {
    Arena scratch = tool_arena();
    const TargetNeeds needs = target_needs(report->model);
    Space *space = space_create_general(base, 1, most_rows(report->model, needs), &scratch);
    space_fix_inputs(space, options->fixed, options->fixed_count);
    space_describe_bounds(space, &report->bounds, arena);
    space_describe_traces(space, &report->bounds, arena);
    add_random_worlds(space);
    Budget budget = budget_make(options->use_z3 && space->record_end < LARGE_DECISION);
    budget.most = (int64_t)((double)budget.most *
                            fmin(MOST_SHARES, (double)LARGE_DECISION / space->record_end));
    Checker checker = {.progress = options->progress,
                       .model = report->model,
                       .space = space,
                       .graph = space->graph,
                       .record = space->record,
                       .arena = arena,
                       .report = report,
                       .budget = &budget,
                       .has_failed = space_has_status(space, space->record, NPCWHY_FAILED)};
    ask_everything(&checker, needs);
    space_release(space);
    arena_release(&scratch);
    return budget.wanted_z3;
}

/* One question's results under all the profiles. */
typedef struct {
    CheckResult deciding; /* the first with the verdict that counts */
    int sharing;          /* how many have it */
} Outcome;

/* For a lint whose fault is that something never happens, the words for that. One profile under
 * which it does happen is enough to clear it. */
static const char *never_text(Lint kind) {
    static const char *const texts[LINT_COUNT] = {
        [LINT_NEVER_CHOSEN] = "is never chosen, failures aside",
        [LINT_DEAD_RULE] = "is a rule that never decides",
        [LINT_UNREACHABLE_STATE] = "is never reached from the start",
        [LINT_HIDDEN_ROW] = "never fires"};
    return texts[kind];
}

static bool outweighs(const CheckResult *result, CheckVerdict other) {
    const CheckVerdict strongest = never_text(result->kind) ? CHECK_PROVED : CHECK_FAILS;
    return result->verdict != other && other != strongest &&
           (result->verdict == strongest || result->verdict == CHECK_UNDECIDED);
}

static const char *profile_words(const CheckResult *result, Arena *arena) {
    return result->profile ? arena_format(arena, "With the profile %s", result->profile)
                           : "With no profile";
}

/* A message says which profile it is about, unless they all agree. */
static CheckResult result_of(Outcome outcome, int set_count, Arena *arena) {
    CheckResult result = outcome.deciding;
    if (result.verdict != CHECK_PROVED && outcome.sharing < set_count) {
        result.message =
            arena_format(arena, "%s: %s", profile_words(&result, arena), result.message);
    }
    return result;
}

/* Leaves one result for each question, from the results under each set of params. */
static void merge_profiles(CheckReport *report, int set_count, Arena *arena) {
    Arena scratch = tool_arena();
    Outcome *outcomes = ARENA_NEW(&scratch, Outcome, report->count);
    int *question_of = ARENA_NEW(&scratch, int, report->count);
    Names questions = {.exact = true};
    for (int index = 0; index < report->count; index++) {
        const CheckResult *result = &report->results[index];
        const char *key =
            arena_format(&scratch, "%d %p %zu %s", (int)result->kind,
                         (const void *)result->place.source, result->place.offset, result->name);
        const int known = names_find(&questions, span_of(key));
        question_of[index] = known < 0 ? names_add(&questions, &scratch, key) : known;
        Outcome *outcome = &outcomes[question_of[index]];
        if (known < 0 || outweighs(result, outcome->deciding.verdict)) {
            *outcome = (Outcome){*result, 0};
        }
        outcome->sharing += result->verdict == outcome->deciding.verdict;
    }
    for (int index = 0; index < report->count; index++) {
        const CheckResult *result = &report->results[index];
        if (result->verdict == CHECK_FAILS &&
            outcomes[question_of[index]].deciding.verdict != CHECK_FAILS) {
            sentences_add(&report->notes,
                          arena_format(arena, "%s, %s %s.", profile_words(result, arena),
                                       result->name, never_text(result->kind)),
                          arena);
        }
    }
    report->count = questions.count;
    for (int index = 0; index < report->count; index++) {
        report->results[index] = result_of(outcomes[index], set_count, arena);
    }
    arena_release(&scratch);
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
    CheckReport report = {.model = &options->base->model->model};
    const ParamSets sets =
        param_sets_find(&options->base, 1, options->fixed, options->fixed_count, arena);
    bool wanted_z3 = false;
    for (const ParamSet *set = sets.items; set < sets.items + sets.count; set++) {
        const int first = report.count;
        wanted_z3 |= run_lints(options, set->bases, &report, arena);
        for (int index = first; index < report.count; index++) {
            report.results[index].profile = set->profile;
        }
    }
    merge_profiles(&report, sets.count, arena);
    sort_by_kind(&report, arena);
    if (sets.description) {
        sentences_add(&report.bounds, sets.description, arena);
    }
    state_waivers(&report, arena);
    note_unused(report.model, &report.notes, arena);
    for (int index = 0; index < report.count; index++) {
        if (report.results[index].needs_effort) {
            sentences_add_once(&report.notes, budget_advice(wanted_z3), arena);
        }
    }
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
