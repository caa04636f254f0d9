/* What a run of the tests found, put into words. */
#include "suite/suite.h"

const char *const finding_kind_names[FINDING_KIND_COUNT] = {"decision", "details", "expect",
                                                            "golden",   "orphan",  "error"};

typedef struct {
    Span action, reason;
} SplitOutcome;

/* `repair (best)`. */
static SplitOutcome split_outcome(Span outcome) {
    const char *open = outcome.length > 0 ? memchr(outcome.start, '(', outcome.length) : NULL;
    const size_t before = open ? (size_t)(open - outcome.start) : 0;
    if (before < 2 || open[-1] != ' ' ||
        memchr(open, ')', outcome.length - before) != outcome.start + outcome.length - 1) {
        return (SplitOutcome){outcome.length > 0 ? outcome : span_of(""), span_of("")};
    }
    return (SplitOutcome){{outcome.start, before - 1}, {open + 1, outcome.length - before - 2}};
}

static const char *describe_change(const CaseResult *result, Arena *arena) {
    if (result->expected_outcome.length == 0) {
        return arena_format(arena, "%.*s", SPAN_ARGUMENTS(result->actual_outcome));
    }
    const SplitOutcome old = split_outcome(result->expected_outcome);
    const SplitOutcome new = split_outcome(result->actual_outcome);
    const char *actions = span_equals(old.action, new.action)
                              ? arena_format(arena, "still %.*s", SPAN_ARGUMENTS(new.action))
                              : arena_format(arena, "%.*s -> %.*s", SPAN_ARGUMENTS(old.action),
                                             SPAN_ARGUMENTS(new.action));
    if (span_equals(old.reason, new.reason) || old.reason.length == 0 || new.reason.length == 0) {
        return actions;
    }
    return arena_format(arena, "%s (%.*s -> %.*s)", actions, SPAN_ARGUMENTS(old.reason),
                        SPAN_ARGUMENTS(new.reason));
}

/* `attack:orc` and `attack:troll` are one action. A heading of a run or a sweep is left whole. */
static Span without_target(SplitOutcome outcome) {
    const Span action = outcome.action;
    return outcome.reason.length > 0 ? (Span){action.start, span_find(action, ":")} : action;
}

/* The change in a form that many cases can share. */
static const char *sum_up_change(const CaseResult *result, Arena *arena) {
    const SplitOutcome old = split_outcome(result->expected_outcome);
    const SplitOutcome new = split_outcome(result->actual_outcome);
    const Span from = without_target(old), to = without_target(new);
    if (old.reason.length == 0 || new.reason.length == 0) {
        return "decisions along the way";
    }
    if (!span_equals(from, to)) {
        return arena_format(arena, "%.*s -> %.*s", SPAN_ARGUMENTS(from), SPAN_ARGUMENTS(to));
    }
    if (!span_equals(old.action, new.action)) {
        return arena_format(arena, "the target of %.*s", SPAN_ARGUMENTS(to));
    }
    return arena_format(arena, "the reason for %.*s (%.*s -> %.*s)", SPAN_ARGUMENTS(to),
                        SPAN_ARGUMENTS(old.reason), SPAN_ARGUMENTS(new.reason));
}

static int add_cause(TestFindings *findings, const CaseResult *result, bool accepted) {
    if (result->match != GOLDEN_DECISION_CHANGED && result->match != GOLDEN_DETAILS_CHANGED) {
        return -1;
    }
    Arena scratch = tool_arena();
    const char *change =
        result->match == GOLDEN_DECISION_CHANGED ? sum_up_change(result, &scratch) : NULL;
    Arena *arena = findings->causes_arena ? findings->causes_arena : findings->arena;
    const int cause = causes_add(&findings->causes, result->discrepancies, change, accepted, arena);
    arena_release(&scratch);
    return cause;
}

static void add(TestFindings *findings, TestFinding finding, FindingKind kind,
                const char *message) {
    finding.kind = kind;
    finding.message = message;
    finding.path = arena_text(findings->arena, finding.path);
    finding.name = finding.name ? arena_text(findings->arena, finding.name) : NULL;
    *TOOL_PUSH(findings->arena, findings->items, findings->count) = finding;
}

/* `room` has, for each kind, how many more of this file's findings are worth keeping. */
static bool admit(TestFindings *findings, FindingKind kind, bool accepted, int *room) {
    const bool kept = !findings->is_brief || room[kind]-- > 0;
    findings->left_out[kind][accepted] += !kept;
    return kept;
}

static FindingKind kind_of_match(GoldenMatch match) {
    if (match == GOLDEN_DECISION_CHANGED) {
        return FINDING_DECISION;
    }
    return match == GOLDEN_DETAILS_CHANGED ? FINDING_DETAILS : FINDING_GOLDEN;
}

static const char *describe_mismatch(const FileResult *file, const CaseResult *result,
                                     Arena *arena) {
    switch (result->match) {
    case GOLDEN_DECISION_CHANGED:
        return describe_change(result, arena);
    case GOLDEN_STALE:
        return arena_format(arena, "no longer a case, but still in %s", file->golden_path);
    case GOLDEN_MISSING:
        return arena_format(arena, "not yet in %s", file->golden_path);
    default:
        return "only numbers or wording changed";
    }
}

static void add_result(TestFindings *findings, const FileResult *file, int index, bool accepted,
                       int *room) {
    Arena *arena = findings->arena;
    const CaseResult *result = &file->results[index];
    const TestFinding finding = {.accepted = accepted,
                                 .result = index,
                                 .path = file->path,
                                 .line = result->line,
                                 .name = result->name,
                                 .cause = add_cause(findings, result, accepted),
                                 .is_of_outdated_row = result->outdating_model != NULL};
    const FindingKind kind = kind_of_match(result->match);
    const bool is_explained = result->match == GOLDEN_MISSING && file->golden_fault;
    if (result->match != GOLDEN_SAME && !is_explained && admit(findings, kind, accepted, room)) {
        add(findings, finding, kind, describe_mismatch(file, result, arena));
    }
    if (findings->is_brief && result->outdating_model) {
        findings->left_out[FINDING_EXPECTATION][accepted] += result->failures.count;
        findings->outdated_rows += result->failures.count;
        return;
    }
    for (int failure = 0; failure < result->failures.count; failure++) {
        if (admit(findings, FINDING_EXPECTATION, accepted, room)) {
            add(findings, finding, FINDING_EXPECTATION,
                arena_text(arena, result->failures.messages[failure]));
        }
    }
}

void test_findings_add(TestFindings *findings, const FileResult *file, bool settled) {
    findings->seconds += file->seconds;
    Arena *arena = findings->arena;
    const TestFinding whole = {.accepted = settled,
                               .result = -1,
                               .path = file->path ? file->path : file->golden_path,
                               .line = file->error_line,
                               .cause = -1};
    if (file->errors) {
        add(findings, whole, FINDING_ERROR, arena_text(arena, file->errors));
    } else if (!file->path) {
        add(findings, whole, FINDING_ORPHAN, "this golden has no case file");
    } else if (file->golden_fault) {
        add(findings, whole, FINDING_GOLDEN,
            arena_format(arena, "its golden %s %s", file->golden_path, file->golden_fault));
    }
    findings->failed += file->count == 0 && !settled;
    int room[FINDING_KIND_COUNT];
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        room[kind] = MOST_KEPT_FINDINGS;
    }
    for (int index = 0; index < file->count; index++) {
        const CaseResult *result = &file->results[index];
        const bool accepted = case_result_is_accepted(result, settled);
        const bool passed = accepted || (case_result_passed(result) && !file->golden_fault);
        add_result(findings, file, index, accepted, room);
        findings->passed += passed && result->match != GOLDEN_STALE;
        findings->failed += !passed;
    }
}
