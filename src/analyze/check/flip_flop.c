/* flip-flop: a second decision on the same world switches again.
 *
 * It lowers a second decision from the state that the first leaves, with the same inputs and no
 * time passed, and asks whether the two differ in a quiet world. The fault is a witness.
 * Switches that are by design are left out: a chain of transitions, a machine that follows
 * another, an action that resumes with its time used up, a retry or a repeat, and a resting target
 * that makes room for another. */
#include "analyze/check/checker.h"

#include "base/limits.h"

/* Holds where a cooldown per target has an entry to spare. Its entries have no order, so that may
 * as well be the last. In a short list, each resting target may as well have the entry of its own
 * row, and no other target need rest: that spares a proof all their permutations. */
static Value has_room_to_rest(const Checker *checker, int node) {
    Graph *graph = checker->graph;
    const NodeLayout *positions = &checker->record->layout->nodes[node];
    if (positions->resting < 0) {
        return VALUE_TRUE;
    }
    const Bindings *bindings = &checker->record->bindings;
    Value in_order = VALUE_TRUE, is_free = VALUE_TRUE;
    for (int entry = 0; entry < LIMIT_RESTING; entry++) {
        const Value is_own = graph_is(graph, bindings->state[positions->resting + entry], entry);
        is_free = graph_less_equal(graph, bindings->state[positions->cooldown + entry], VALUE_ZERO);
        in_order = graph_and(graph, in_order, graph_or(graph, is_own, is_free));
    }
    const Value is_long = graph_less_equal(graph, graph_constant(graph, LIMIT_RESTING),
                                           bindings->inputs[checker->model->nodes[node].targets]);
    return graph_and(graph, is_free, graph_or(graph, in_order, is_long));
}

/* Only a rule can start a node while it cools down, so play leads to no other such state. It makes
 * a difference only where an ending can leave the old cooldown in place. */
static Value runs_while_cooling(const Checker *checker, int index) {
    Graph *graph = checker->graph;
    const Node *node = &checker->model->nodes[index];
    if (!node->cooldown || node->cooldown_after == EVERY_ENDING ||
        model_is_named_by_rule(checker->model, index)) {
        return VALUE_FALSE;
    }
    const StateLayout *layout = checker->record->layout;
    const NodeLayout *positions = &layout->nodes[index];
    const Value *state = checker->record->bindings.state;
    const Value target = state[layout->machines[node->machine].target];
    Value cools = VALUE_FALSE;
    if (node->cooldown_per_target) {
        for (int entry = 0; entry < LIMIT_RESTING; entry++) {
            cools = graph_or(graph, cools,
                             graph_equal(graph, state[positions->resting + entry], target));
        }
        cools = graph_unless(graph, cools, graph_is(graph, target, -1));
    } else {
        cools = graph_less(graph, VALUE_ZERO, state[positions->cooldown]);
    }
    return graph_and(graph, checker->record->nodes[index].current, cools);
}

Value world_is_quiet(Checker *checker) {
    Graph *graph = checker->graph;
    const Record *record = checker->record;
    const Value no_event = graph_is(graph, record->bindings.event, -1);
    Value quiet =
        graph_and(graph, no_event, graph_is(graph, record->bindings.proposal, PROPOSAL_NONE));
    for (int node = 0; node < checker->model->node_count; node++) {
        quiet = graph_unless(graph, quiet, record->nodes[node].timed_out);
        quiet = graph_and(graph, quiet, has_room_to_rest(checker, node));
        quiet = graph_unless(graph, quiet, runs_while_cooling(checker, node));
    }
    return graph_unless(graph, quiet, checker->has_failed);
}

Value starts_another_attempt(const Checker *checker, const Record *record) {
    Value any = VALUE_FALSE;
    for (int node = ROOT + 1; node < checker->model->node_count; node++) {
        const NodeRecord *own = &record->nodes[node];
        const Value again = graph_or(checker->graph, own->retries, own->repeats);
        any = graph_or(checker->graph, any, graph_and(checker->graph, again, own->stays));
    }
    return any;
}

Value returns_to_current(Checker *checker, const Record *record, int machine) {
    const MachineLayout *layout = &record->layout->machines[machine];
    const Value *state = checker->record->bindings.state;
    const Value action =
        graph_equal(checker->graph, record->machines[machine].action, state[layout->action]);
    return graph_and(
        checker->graph, action,
        graph_equal(checker->graph, record->machines[machine].target, state[layout->target]));
}

Value chooses_waived(Checker *checker, Lint kind, const Record *second) {
    Value any = VALUE_FALSE;
    for (int node = ROOT + 1; node < checker->model->node_count; node++) {
        if (checker->model->nodes[node].allowed_lints >> kind & 1) {
            any = graph_or(checker->graph, any, checker->record->nodes[node].chosen);
            any = graph_or(checker->graph, any, second->nodes[node].chosen);
        }
    }
    return any;
}

/* A state table takes one transition a decision, so a chain of them is no fault unless it turns
 * back. Nor is it one when a machine follows another's change a decision later. */
static Value switches_again(Checker *checker, const Record *second, int machine) {
    Graph *graph = checker->graph;
    Value chained = VALUE_FALSE;
    for (int row = 0; row < checker->model->transition_count; row++) {
        if (checker->model->nodes[checker->model->transitions[row].group].machine == machine) {
            chained = graph_or(graph, chained, second->transitions[row].fires);
        }
    }
    Value again = space_machine_differs(checker->space, checker->record, machine, second);
    again = graph_unless(
        graph, again, graph_unless(graph, chained, returns_to_current(checker, second, machine)));
    if (checker->model->machine_count == 1) {
        return again;
    }
    again =
        graph_unless(graph, again, space_has_status(checker->space, checker->record, NPCWHY_DONE));
    return graph_and(graph, again, returns_to_current(checker, second, machine));
}

/* An action that comes back from the stack may have used up its time before it was suspended. */
static Value resumes_too_late(const Checker *checker, const Record *second) {
    Graph *graph = checker->graph;
    Value late = VALUE_FALSE;
    for (int node = 0; node < checker->model->node_count; node++) {
        const Value has_run = graph_less(graph, VALUE_ZERO, second->nodes[node].elapsed);
        late = graph_or(graph, late, graph_and(graph, second->nodes[node].timed_out, has_run));
    }
    return late;
}

/* ---- Finding the cause, for advice ---- */

/* The two decisions of a witness. */
typedef struct {
    const Checker *checker;
    const Record *first, *second;
    const double *frame;
} FlipFlop;

static bool holds(const FlipFlop *flip, Value truth) {
    return flip->frame[truth] != 0;
}

static bool changes(const FlipFlop *flip, Value before, Value after) {
    const double first = flip->frame[before], second = flip->frame[after];
    return first != second && !(isnan(first) && isnan(second));
}

/* Each of these gives advice if the node shows its cause, and otherwise NULL. */
typedef const char *(*Cause)(const FlipFlop *flip, int node);

static const char *negative_inertia(const FlipFlop *flip, int node) {
    const NodeRecord *record = &flip->second->nodes[node];
    for (int index = 0; index < record->option_count; index++) {
        const bool by_bonus = flip->frame[record->options[index].bonus] < 0;
        if (by_bonus || flip->frame[record->options[index].switch_cost] < 0) {
            return arena_format(flip->checker->arena,
                                "The %s of %s is negative, so starting an action counts against "
                                "it: use a cooldown, or a margin at least as large.",
                                by_bonus ? "bonus" : "switchCost",
                                flip->checker->model->nodes[node].name);
        }
    }
    return NULL;
}

/* The step that a running sequence has come to and does not pass over, or -1. */
static int step_due(const FlipFlop *flip, const Node *sequence) {
    bool previous_finished = false;
    for (int index = 0; index < sequence->child_count; index++) {
        const int step = sequence->children[index];
        const NodeRecord *record = &flip->first->nodes[step];
        if (step == sequence->fallback) {
            continue;
        }
        const bool is_due =
            previous_finished || (holds(flip, record->current) && !holds(flip, record->finished));
        if (is_due && !holds(flip, record->passes)) {
            return step;
        }
        previous_finished = is_due || holds(flip, record->finished);
    }
    return -1;
}

/* The record may show its inside for another target than the one that it failed for. */
static const char *failed_for_target(const FlipFlop *flip, int index) {
    const Model *model = flip->checker->model;
    const NodeRecord *record = &flip->first->nodes[index];
    const bool picks = model_picks_target(model, index) && !node_is_action(&model->nodes[index]);
    for (int row = 0; picks && row < record->option_count; row++) {
        const Option *option = &record->options[row];
        if (holds(flip, option->running) && holds(flip, option->meets) &&
            !holds(flip, option->allowed) &&
            holds(flip, flip->second->nodes[index].options[row].picked)) {
            return arena_format(flip->checker->arena,
                                "%s fails for its target at %s, and then starts again for the same "
                                "one. Have it require what that needs, or give it a cooldown with "
                                "\"per\": \"target\".",
                                model->nodes[index].name,
                                model->nodes[(int)flip->frame[option->stuck_on]].name);
        }
    }
    return NULL;
}

static const char *failed_try(const FlipFlop *flip, int index) {
    const Node *node = &flip->checker->model->nodes[index];
    const NodeRecord *record = &flip->first->nodes[index];
    if (node->choose != CHOOSE_TRY || !holds(flip, record->carries_on) ||
        holds(flip, record->selects) || !holds(flip, flip->second->nodes[index].chosen)) {
        return NULL;
    }
    return arena_format(flip->checker->arena,
                        "%s has no child left to try, so it fails, and then starts again at an "
                        "earlier one. Give it a \"retry\"%s, or choose by \"first\".",
                        node->name, index == ROOT ? " inside another group" : " or a cooldown");
}

static const char *done_at_once(const FlipFlop *flip, int node) {
    return holds(flip, flip->second->nodes[node].satisfied)
               ? arena_format(flip->checker->arena,
                              "The \"doneWhen\" of %s holds as soon as it has started, and not "
                              "before: make it wait for something that takes time.",
                              flip->checker->model->nodes[node].name)
               : NULL;
}

static const char *cooldown_is_reset(const FlipFlop *flip, int index) {
    const Node *node = &flip->checker->model->nodes[index];
    const NodeRecord *record = &flip->first->nodes[index];
    bool cools = holds(flip, record->cooling);
    for (int entry = 0; entry < record->option_count; entry++) {
        cools |= holds(flip, record->options[entry].resting);
    }
    return node->cooldown_resets && cools && holds(flip, flip->second->nodes[index].chosen)
               ? arena_format(flip->checker->arena,
                              "The group of %s is left while it cools down, which resets the "
                              "cooldown, so it is back at once. Give the group a fallback, or drop "
                              "\"reset\".",
                              node->name)
               : NULL;
}

static const char *failed_sequence(const FlipFlop *flip, int index) {
    const Node *nodes = flip->checker->model->nodes;
    const bool restarts = nodes[index].choose == CHOOSE_SEQUENCE &&
                          holds(flip, flip->first->nodes[index].running) &&
                          holds(flip, flip->second->nodes[index].chosen);
    const int step = restarts ? step_due(flip, &nodes[index]) : -1;
    if (step < 0 || holds(flip, flip->first->nodes[step].available)) {
        return NULL;
    }
    const bool can_rest = index != ROOT && nodes[index].fallback < 0;
    return arena_format(flip->checker->arena,
                        "The sequence %s fails because %s cannot run, and then starts again from "
                        "its first step. Have it require what %s needs%s.",
                        nodes[index].name, nodes[step].name, nodes[step].name,
                        can_rest ? ", or give it a cooldown" : "");
}

static const char *stricter_while(const FlipFlop *flip, int index) {
    const Node *node = &flip->checker->model->nodes[index];
    const NodeRecord *record = &flip->second->nodes[index];
    for (int entry = 0; node->has_while && entry < record->option_count; entry++) {
        const Option *option = &record->options[entry];
        if (holds(flip, option->running) && !holds(flip, option->meets)) {
            return arena_format(flip->checker->arena,
                                "%s starts where its \"while\" is false, so it stops at once: make "
                                "\"while\" looser than \"requires\".",
                                node->name);
        }
    }
    return NULL;
}

static const char *instant_timeout(const FlipFlop *flip, int node) {
    return holds(flip, flip->second->nodes[node].timed_out)
               ? arena_format(flip->checker->arena,
                              "The timeout of %s is up as soon as it starts: make it longer.",
                              flip->checker->model->nodes[node].name)
               : NULL;
}

static const char *reads_what_runs(const FlipFlop *flip, int index) {
    const Node *node = &flip->checker->model->nodes[index];
    const NodeRecord *before = &flip->first->nodes[index], *after = &flip->second->nodes[index];
    const char *part = NULL;
    for (int entry = 0; entry < after->option_count; entry++) {
        const Option *first = &before->options[entry], *second = &after->options[entry];
        part = changes(flip, first->modified, second->modified) ? "score" : part;
        part = changes(flip, first->meets, second->meets) ? "requirement" : part;
    }
    for (int rule = 0; rule < node->rule_count; rule++) {
        part = changes(flip, before->rules[rule].holds, after->rules[rule].holds) ? "rule" : part;
    }
    return part ? arena_format(flip->checker->arena,
                               "A %s of %s depends on what is running, so the first decision "
                               "changes it. Make it favour what runs, or use a hold.",
                               part, node->name)
                : NULL;
}

static const char *cell_changes_again(const FlipFlop *flip) {
    const Model *model = flip->checker->model;
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        if (changes(flip, flip->first->cells[cell], flip->second->cells[cell])) {
            return arena_format(
                flip->checker->arena, "%s changes again at the second decision: %s.",
                model->cells[cell].name,
                model->cells[cell].kind == CELL_LATCH
                    ? "keep its \"on\" and \"off\" from both holding, or give it a dwell"
                    : "have its \"when\" hold for one decision at a time");
        }
    }
    return NULL;
}

static const char *row_with_no_event(const FlipFlop *flip) {
    for (int row = 0; row < flip->checker->model->transition_count; row++) {
        if (holds(flip, flip->second->transitions[row].fires)) {
            return arena_format(
                flip->checker->arena,
                "The row \"%s\" fires at once and leads back: give it an event or an "
                "\"after\", or keep its \"when\" from holding here.",
                checker_row_name(flip->checker, row));
        }
    }
    return NULL;
}

static const char *first_node_with(const FlipFlop *flip, Cause cause) {
    const char *advice = NULL;
    for (int node = ROOT; !advice && node < flip->checker->model->node_count; node++) {
        advice = cause(flip, node);
    }
    return advice;
}

/* From the most particular cause to the least. */
static const char *flip_flop_advice(const FlipFlop *flip) {
    static const Cause causes[] = {cooldown_is_reset, failed_for_target, failed_sequence,
                                   failed_try,        done_at_once,      instant_timeout,
                                   stricter_while,    negative_inertia};
    const char *advice = row_with_no_event(flip);
    for (int index = 0; !advice && index < COUNT_OF(causes); index++) {
        advice = first_node_with(flip, causes[index]);
    }
    if (!advice) {
        advice = cell_changes_again(flip);
    }
    if (!advice) {
        advice = first_node_with(flip, reads_what_runs);
    }
    return advice ? advice
                  : "What the first decision starts or ends changes the second. To see how, give "
                    "this case two \"steps\" at time 0, and explain it.";
}

/* ---- The lint ---- */

static void word_flip_flop(Checker *checker, const Question *question, CheckResult *fault) {
    const Record *second = question->context;
    fault->message =
        arena_format(checker->arena, "From %s it chooses %s, and then, with nothing changed, %s.",
                     checker_current(checker, question->answer->frame),
                     checker_decision(checker, checker->record, question->answer->frame),
                     checker_decision(checker, second, question->answer->frame));
    fault->advice =
        flip_flop_advice(&(FlipFlop){checker, checker->record, second, question->answer->frame});
}

void check_flip_flop(Checker *checker) {
    Graph *graph = checker->graph;
    if (!checker_wants(checker, LINT_FLIP_FLOP, ROOT)) {
        return;
    }
    const Record *second = space_lower_next(checker->space, checker->record);
    Value again = VALUE_FALSE;
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        again = graph_or(graph, again, switches_again(checker, second, machine));
    }
    again = graph_unless(graph, again, chooses_waived(checker, LINT_FLIP_FLOP, second));
    again = graph_unless(graph, again, resumes_too_late(checker, second));
    again = graph_unless(graph, again, starts_another_attempt(checker, second));
    const Node *root = &checker->model->nodes[ROOT];
    const Value truth = graph_and(graph, world_is_quiet(checker), again);
    const Answer answer = checker_ask(checker, truth, (SearchOptions){0});
    checker->flip_flops = answer.frame ? again : VALUE_FALSE;
    checker_pose(checker, (Question){LINT_FLIP_FLOP, root->name, root->place, truth, word_flip_flop,
                                     .context = second, .answer = &answer});
    checker_settle(checker);
}
