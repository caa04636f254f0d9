#include "analyze/check/checker.h"
#include "analyze/check/uses.h"
#include "analyze/search/traces.h"
#include "analyze/search/variants.h"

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

/* Adds the results for one set of params. Gives whether Z3 was wanted, and missing. */
static bool run_lints(const CheckOptions *options, const Case *base, CheckReport *report,
                      Arena *arena) {
    /* Errors come first, since the budget may run out. */
    static void (*const lints[])(Checker *) = {check_invariants, check_finite,      check_flip_flop,
                                               check_rules,      check_no_decision, check_scale,
                                               check_dead_ends,  check_rows,        check_effects,
                                               check_choices,    check_chatter};
    Arena scratch = tool_arena();
    Space *space = space_create_general(base, 1, &scratch);
    traces_mark_escapes(space);
    space_fix_inputs(space, options->fixed, options->fixed_count);
    space_describe_bounds(space, &report->bounds, arena);
    Checker checker = {.progress = options->progress,
                       .model = report->model,
                       .space = space,
                       .graph = space->graph,
                       .record = space->record,
                       .arena = arena,
                       .report = report,
                       .budget = budget_make(options->effort, options->use_z3),
                       .has_failed = space_has_status(space, space->record, NPCWHY_FAILED),
                       .frames = tool_arena()};
    const bool has_worlds = check_assumptions(&checker);
    for (int index = 0; has_worlds && index < COUNT_OF(lints); index++) {
        lints[index](&checker);
    }
    space_release(space);
    arena_release(&checker.frames);
    arena_release(&scratch);
    return checker.budget.wanted_z3;
}

/* One question's results under all the profiles. */
typedef struct {
    CheckResult worst; /* the first with that verdict */
    int sharing;       /* how many have it */
} Outcome;

static bool is_worse(CheckVerdict verdict, CheckVerdict other) {
    return verdict != other && (verdict == CHECK_FAILS || other == CHECK_PROVED);
}

/* A message says which profile it is about, unless they all agree. */
static CheckResult result_of(Outcome outcome, int variant_count, Arena *arena) {
    CheckResult result = outcome.worst;
    if (result.verdict != CHECK_PROVED && outcome.sharing < variant_count) {
        result.message =
            arena_format(arena, "With %s%s: %s", result.profile ? "the profile " : "no profile",
                         result.profile ? result.profile : "", result.message);
    }
    return result;
}

static void keep_worst_results(CheckReport *report, int variant_count, Arena *arena) {
    Arena scratch = tool_arena();
    Outcome *outcomes = ARENA_NEW(&scratch, Outcome, report->count);
    Names questions = {.exact = true};
    for (int index = 0; index < report->count; index++) {
        const CheckResult *result = &report->results[index];
        const char *key = arena_format(&scratch, "%d %lu %s", (int)result->kind,
                                       (unsigned long)result->place.offset, result->name);
        const int known = names_find(&questions, span_of(key));
        Outcome *outcome = &outcomes[known < 0 ? names_add(&questions, &scratch, key) : known];
        if (known < 0 || is_worse(result->verdict, outcome->worst.verdict)) {
            *outcome = (Outcome){*result, 0};
        }
        outcome->sharing += result->verdict == outcome->worst.verdict;
    }
    report->count = questions.count;
    for (int index = 0; index < report->count; index++) {
        report->results[index] = result_of(outcomes[index], variant_count, arena);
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
    const Variants variants =
        variants_find(&options->base, 1, options->fixed, options->fixed_count, arena);
    bool wanted_z3 = false;
    for (const Variant *variant = variants.items; variant < variants.items + variants.count;
         variant++) {
        const int first = report.count;
        wanted_z3 |= run_lints(options, variant->bases, &report, arena);
        for (int index = first; index < report.count; index++) {
            report.results[index].profile = variant->profile;
        }
    }
    keep_worst_results(&report, variants.count, arena);
    sort_by_kind(&report, arena);
    if (variants.description) {
        sentences_add(&report.bounds, variants.description, arena);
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
