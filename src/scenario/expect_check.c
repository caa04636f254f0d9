/* Compares a decision with an expectation, and puts each difference into words. */
#include "scenario/expect.h"

typedef struct {
    const Expect *expect;
    const Explanation *explanation;
    const Model *model;
    const char *context;
    Failures *failures;
} Checker;

void failures_add(Failures *failures, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(failures->arena, format, arguments);
    va_end(arguments);
    *TOOL_PUSH(failures->arena, failures->messages, failures->count) = message;
}

static void fail(const Checker *checker, const char *what, const char *wanted, const char *got) {
    failures_add(checker->failures, "%sexpected %s%s, got %s", checker->context, what, wanted, got);
}

static const char *name_of(const Checker *checker, const Pattern *pattern) {
    return pattern_name(checker->model, pattern, checker->failures->arena);
}

static const char *list_choices(const Checker *checker, Choices choices, const char *separator) {
    Buffer list = tool_buffer();
    for (int index = 0; index < choices.count; index++) {
        BUFFER_JOIN(&list, index > 0 ? separator : "", name_of(checker, &choices.items[index]));
    }
    const char *text = buffer_finish(&list, checker->failures->arena);
    return choices.count > 0 ? text : "none";
}

typedef const char *Describe(const Outcome *outcome, Arena *arena);

static const char *describe_action(const Outcome *outcome, Arena *arena) {
    return arena_format(arena, "%s (%s)", outcome->name, reason_word(outcome->decision.reason));
}

static const char *describe_target(const Outcome *outcome, Arena *arena) {
    return arena_text(arena, outcome->target_id ? outcome->target_id : "none");
}

static const char *describe_change(const Outcome *outcome, Arena *arena) {
    return arena_text(arena, change_word(outcome->decision.change));
}

static const char *describe_release(const Outcome *outcome, Arena *arena) {
    return arena_text(arena, release_word(outcome->release));
}

static const char *list_outcomes(const Checker *checker, Describe *describe) {
    Arena *arena = checker->failures->arena;
    Buffer list = tool_buffer();
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        BUFFER_JOIN(&list, machine > 0 ? ", " : "",
                    describe(&checker->explanation->outcomes[machine], arena));
    }
    return buffer_finish(&list, arena);
}

static bool machine_chose(const Checker *checker, int machine, const Pattern *pattern) {
    const Outcome *outcome = &checker->explanation->outcomes[machine];
    return pattern_matches(checker->model, pattern, outcome->decision.action, outcome->target_id);
}

static bool any_chosen(const Checker *checker, Choices choices) {
    for (int index = 0; index < choices.count; index++) {
        for (int machine = 0; machine < checker->model->machine_count; machine++) {
            if (machine_chose(checker, machine, &choices.items[index])) {
                return true;
            }
        }
    }
    return false;
}

int expect_machine_of(const Model *model, const Pattern *pattern, int place) {
    for (int index = 0; index < pattern->count; index++) {
        if (model->nodes[pattern->nodes[index]].machine == place) {
            return place;
        }
    }
    return pattern->choice.node < 0 ? place : model->nodes[pattern->choice.node].machine;
}

static bool all_chosen(const Checker *checker, Choices choices) {
    for (int index = 0; index < choices.count; index++) {
        const Pattern *pattern = &choices.items[index];
        if (!machine_chose(checker, expect_machine_of(checker->model, pattern, index), pattern)) {
            return false;
        }
    }
    return true;
}

/* False if the wrong action was chosen, which makes its reason and the like beside the point. */
static bool check_actions(const Checker *checker) {
    const Expect *expect = checker->expect;
    const int before = checker->failures->count;
    if (expect->action.given && !any_chosen(checker, expect->action)) {
        fail(checker, "", list_choices(checker, expect->action, " or "),
             list_outcomes(checker, describe_action));
    }
    if (!all_chosen(checker, expect->actions)) {
        fail(checker, "", list_choices(checker, expect->actions, ", "),
             list_outcomes(checker, describe_action));
    }
    if (any_chosen(checker, expect->not_chosen)) {
        fail(checker, "anything but ", list_choices(checker, expect->not_chosen, " or "),
             list_outcomes(checker, describe_action));
    }
    return checker->failures->count == before;
}

static bool has_reason(const Outcome *outcome, int reason) {
    bool found = (int)outcome->decision.reason == reason;
    for (int level = 0; level < outcome->path_length; level++) {
        found |= (int)outcome->path[level].reason == reason;
    }
    return found;
}

static bool same_target(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static void check_outcomes(const Checker *checker) {
    const Expect *expect = checker->expect;
    bool target = !expect->has_target;
    bool reason = expect->reason < 0;
    bool change = expect->change < 0;
    bool release = expect->release < 0;
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        const Outcome *outcome = &checker->explanation->outcomes[machine];
        target |= same_target(outcome->target_id, expect->target);
        reason |= has_reason(outcome, expect->reason);
        change |= (int)outcome->decision.change == expect->change;
        release |= (int)outcome->release == expect->release;
    }
    if (!target) {
        fail(checker, "target ", expect->target ? expect->target : "none",
             list_outcomes(checker, describe_target));
    }
    if (!reason) {
        fail(checker, "reason ", reason_word(expect->reason),
             list_outcomes(checker, describe_action));
    }
    if (!change) {
        fail(checker, "change ", change_word(expect->change),
             list_outcomes(checker, describe_change));
    }
    if (!release) {
        fail(checker, "released ", release_word(expect->release),
             list_outcomes(checker, describe_release));
    }
}

static void check_intent(const Checker *checker) {
    const int wanted = checker->expect->intent;
    const int verdict = (int)checker->explanation->intent;
    const bool rejected = verdict > NPCWHY_INTENT_ACCEPTED;
    if (wanted >= 0 && wanted != verdict && !(wanted == EXPECT_REJECTED && rejected)) {
        fail(checker, "intent ", verdict_word(wanted), verdict_word(verdict));
    }
}

static bool row_is(const ExplainedRow *row, Choice choice) {
    return row->row.node == choice.node &&
           (!choice.target || !row->target_id || same_target(row->target_id, choice.target));
}

/* Of an action's rows: the best that has a score, or else one that is not excluded, or else any. */
static const npcwhy_row *find_row(const Checker *checker, Choice choice) {
    const npcwhy_row *best = NULL;
    for (int index = 0; index < checker->explanation->row_count; index++) {
        const npcwhy_row *row = &checker->explanation->rows[index].row;
        if (row_is(&checker->explanation->rows[index], choice) &&
            (!best || (best->cause && !row->cause) ||
             (row->scored && (!best->scored || row->score > best->score)))) {
            best = row;
        }
    }
    return best;
}

/* The table has what is inside a group with targets for one target only. */
static const char *describe_row(const Checker *checker, const Pattern *pattern,
                                const npcwhy_row *row) {
    if (row) {
        return row->verdict;
    }
    const int node = pattern->choice.node;
    const npcwhy_row *other = node < 0 ? NULL : find_row(checker, (Choice){node, NULL});
    if (!other || model_picks_target(checker->model, node)) {
        return "not in the table";
    }
    return arena_format(
        checker->failures->arena, "the table shows the inside of %s for one target, and has %s",
        checker->model->nodes[checker->model->nodes[node].target_owner].name, other->name);
}

typedef bool RowTest(const Checker *checker, const npcwhy_row *row, double score);

static bool is_excluded(const Checker *checker, const npcwhy_row *row, double score) {
    (void)checker;
    (void)score;
    return row && row->cause;
}

static bool has_score(const Checker *checker, const npcwhy_row *row, double score) {
    return row && row->scored &&
           number_less_equal(fabs(row->score - score), checker->expect->tolerance);
}

/* The row of a node that passes the test; or else, for the message, the first with a score, or the
 * first of all. */
static const npcwhy_row *pick_row(const Checker *checker, const Pattern *pattern, RowTest *passes,
                                  double score) {
    const npcwhy_row *first = NULL;
    for (int index = 0; index < pattern_size(pattern); index++) {
        const npcwhy_row *row = find_row(checker, pattern_choice(pattern, index));
        if (passes(checker, row, score)) {
            return row;
        }
        first = !first || (row && row->scored && !first->scored) ? row : first;
    }
    return first;
}

static void check_excluded(const Checker *checker) {
    for (int index = 0; index < checker->expect->excluded.count; index++) {
        const Pattern *pattern = &checker->expect->excluded.items[index];
        const npcwhy_row *row = pick_row(checker, pattern, is_excluded, 0);
        if (!is_excluded(checker, row, 0)) {
            failures_add(checker->failures, "%sexpected %s to be excluded, but it is not (%s)",
                         checker->context, name_of(checker, pattern),
                         describe_row(checker, pattern, row));
        }
    }
}

static void check_score(const Checker *checker, ExpectedScore wanted) {
    const npcwhy_row *row = pick_row(checker, &wanted.pattern, has_score, wanted.score);
    if (!row || !row->scored) {
        failures_add(checker->failures, "%sexpected %s to score %s, but it has no score (%s)",
                     checker->context, name_of(checker, &wanted.pattern),
                     number_shortest(wanted.score).text,
                     describe_row(checker, &wanted.pattern, row));
    } else if (!has_score(checker, row, wanted.score)) {
        failures_add(checker->failures, "%sexpected %s to score %s, got %s", checker->context,
                     name_of(checker, &wanted.pattern), number_shortest(wanted.score).text,
                     number_text(row->score, PLACES_EXACT).text);
    }
}

static void check_plan(const Checker *checker) {
    const Choices wanted = checker->expect->plan;
    const int length = checker->explanation->plan_length;
    Choices plan = {true, ARENA_NEW(checker->failures->arena, Pattern, length), length};
    bool same = wanted.count == length;
    for (int step = 0; step < length; step++) {
        const int node = plan.items[step].choice.node = checker->explanation->plan[step].node;
        same = same && pattern_has_node(&wanted.items[step], node);
    }
    if (!same) {
        fail(checker, "the plan ", list_choices(checker, wanted, ", "),
             list_choices(checker, plan, ", "));
    }
}

void expect_check(const Expect *expect, const Explanation *explanation, const char *context,
                  Failures *failures) {
    if (!expect) {
        return;
    }
    const Checker checker = {expect, explanation, &explanation->model->model, context, failures};
    if (check_actions(&checker)) {
        check_outcomes(&checker);
    }
    check_intent(&checker);
    check_excluded(&checker);
    for (int index = 0; index < expect->score_count; index++) {
        check_score(&checker, expect->scores[index]);
    }
    if (expect->plan.given) {
        check_plan(&checker);
    }
}
