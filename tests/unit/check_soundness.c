/* Every claim of `check`, put to real decisions. */
#include "analyze/check/check.h"
#include "explain/explanation.h"
#include "search/claim.h"
#include "support/player.h"
#include "support/seeded_model.h"
#include "support/testing.h"

#include <stdio.h>

enum { DECISIONS = 1600, RUN_LENGTH = 40 };

typedef struct {
    SeededModel trial;
    CheckReport report;
    Player player;
    const Record *record;
    bool from_start; /* every state so far has come from the first by decisions */
    Arena scratch;
} Game;

static bool holds(const Game *game, Value truth) {
    return game->player.world->frame[truth] != 0;
}

/* The player has just shown what `verdict` denies. A NULL name is any. */
static void refute(const Game *game, Lint kind, const char *name, Place place,
                   CheckVerdict verdict) {
    for (int index = 0; index < game->report.count; index++) {
        const CheckResult *result = &game->report.results[index];
        if (result->kind == kind && result->verdict == verdict &&
            (name ? strcmp(result->name, name) == 0 : result->place.offset == place.offset)) {
            fputs(game->trial.json, stderr);
            player_print(&game->player);
            fail_msg("seed %d: a real decision refutes \"%s\" for %s of %s", (int)game->trial.seed,
                     check_verdict_names[verdict], lint_names[kind], result->name);
        }
    }
}

static void refute_node(const Game *game, Lint kind, int node, CheckVerdict verdict) {
    refute(game, kind, NULL, game->player.model->nodes[node].place, verdict);
}

static void try_invariants(const Game *game) {
    const Model *model = game->player.model;
    for (int index = 0; index < model->invariant_names.count; index++) {
        const Definition *invariant = &model->invariants[index];
        if (!holds(game, record_value(game->record, NULL, invariant->expression))) {
            refute(game, LINT_INVARIANT, NULL, invariant->place, CHECK_PROVED);
        }
    }
}

static void try_rules_and_rows(const Game *game) {
    const Model *model = game->player.model;
    for (int group = 0; group < model->node_count; group++) {
        for (int rule = 0; rule < model->nodes[group].rule_count; rule++) {
            if (holds(game, game->record->nodes[group].rules[rule].decides) &&
                holds(game, game->record->nodes[group + 1].reached)) {
                refute(game, LINT_DEAD_RULE, NULL, model->nodes[group].rules[rule].place,
                       CHECK_FAILS);
            }
        }
    }
    for (int row = 0; row < model->transition_count; row++) {
        if (holds(game, game->record->transitions[row].fires)) {
            refute(game, LINT_HIDDEN_ROW, NULL, model->transitions[row].place, CHECK_FAILS);
        }
    }
}

static void try_scale(Game *game, int node) {
    npcwhy_world *world = game->player.world;
    const NodeRecord *record = &game->record->nodes[node];
    const Model *model = game->player.model;
    const int list = model_picks_target(model, node) ? model->nodes[node].targets : -1;
    const Option *option = list < 0 ? record->options : &record->probe;
    for (int row = 0; row < (list < 0 ? 1 : world->lists[list].count) && row < 8; row++) {
        if (list >= 0) {
            shortlist_probe(world, node, row);
        }
        const double raw = world->frame[option->raw];
        if (holds(game, option->allowed) && holds(game, option->finite) &&
            (number_less(raw, 0) || number_less(1, raw))) {
            refute_node(game, LINT_SCALE, node, CHECK_PROVED);
        }
    }
}

static void try_nodes(Game *game) {
    const Model *model = game->player.model;
    const bool has_failed = player_has_status(&game->player, NPCWHY_FAILED);
    for (int node = ROOT + 1; node < model->node_count; node++) {
        const NodeRecord *record = &game->record->nodes[node];
        const bool starts = holds(game, record->chosen) && !holds(game, record->current);
        if (starts && !has_failed && (game->from_start || model->transition_count == 0)) {
            refute_node(game, LINT_NEVER_CHOSEN, node, CHECK_FAILS);
            refute_node(game, LINT_UNREACHABLE_STATE, node, CHECK_FAILS);
        }
        if (!has_failed && holds(game, record->current) && !holds(game, record->chosen)) {
            refute_node(game, LINT_DEAD_END, node, CHECK_FAILS);
        }
        if (node_is_scored(model, node) && holds(game, record->reached)) {
            try_scale(game, node);
        }
    }
    for (int machine = 0; !has_failed && machine < model->machine_count; machine++) {
        if (game->player.decisions[machine].action < 0) {
            refute_node(game, LINT_NO_DECISION, game->record->layout->machines[machine].root,
                        CHECK_PROVED);
        }
    }
}

static void try_plans(const Game *game) {
    const Model *model = game->player.model;
    for (int group = ROOT; group < model->node_count; group++) {
        const double reason = game->player.world->frame[game->record->nodes[group].reason];
        bool is_stuck = model->nodes[group].choose == CHOOSE_PLAN &&
                        holds(game, game->record->nodes[group + 1].reached) &&
                        (reason == NPCWHY_REASON_NO_PLAN || reason == NPCWHY_REASON_PLAN_CAPPED) &&
                        !player_has_status(&game->player, NPCWHY_FAILED);
        for (int index = 0; is_stuck && index < model->nodes[group].child_count; index++) {
            const NodeRecord *step = &game->record->nodes[model->nodes[group].children[index]];
            is_stuck = !holds(game, step->cooling) && !holds(game, step->options->resting) &&
                       !holds(game, step->options->failed);
        }
        if (is_stuck) {
            refute_node(game, LINT_NO_PLAN, group, CHECK_PROVED);
        }
    }
}

/* The row that fires in this machine, or -1. */
static int fired_row(const Game *game, int machine) {
    const Model *model = game->player.model;
    for (int row = 0; row < model->transition_count; row++) {
        if (model->nodes[model->transitions[row].group].machine == machine &&
            holds(game, game->record->transitions[row].fires)) {
            return row;
        }
    }
    return -1;
}

/* The event is sent again, to the state that the first decision leaves. */
static void try_lost_event(Game *game, int machine) {
    Player *player = &game->player;
    const Model *model = player->model;
    const Case first = player->now;
    npcwhy_state *between = state_create_in(first.model, &game->scratch);
    player_decide(player, between);
    const int fired = fired_row(game, machine);
    bool is_taken = false;
    for (int row = 0; row < model->transition_count; row++) {
        is_taken |= model->transitions[row].event == first.event &&
                    model->nodes[model->transitions[row].group].machine == machine &&
                    holds(game, game->record->transitions[row].applies);
    }
    const char *event = first.event < 0 ? "done" : model->event_names.names[first.event];
    if (fired < 0 || model->transitions[fired].event >= 0 || !is_taken || name_is(event, "done") ||
        name_is(event, "failed")) {
        return;
    }
    player->now.state = between;
    player->now.intent = NULL;
    player_decide(player, NULL);
    const int later = fired_row(game, machine);
    player->now = first;
    if (later >= 0 && model->transitions[later].event == first.event) {
        refute(game, LINT_LOST_EVENT, NULL, model->transitions[fired].place, CHECK_PROVED);
    }
}

static void try_finite(Game *game) {
    bool is_proved = true;
    for (int index = 0; index < game->report.count; index++) {
        const CheckResult *result = &game->report.results[index];
        is_proved &= result->kind != LINT_NOT_FINITE || result->verdict == CHECK_PROVED;
    }
    Explanation explanation;
    explanation_build(&explanation, game->player.world, game->player.now.state, &game->scratch);
    if (is_proved && explanation.has_bad_number) {
        fputs(game->trial.json, stderr);
        player_print(&game->player);
        fail_msg("seed %d: a real decision refutes not-finite", (int)game->trial.seed);
    }
}

static bool same_choice(const npcwhy_state *left, const npcwhy_state *right, int machine) {
    return npcwhy_state_action(left, machine) == npcwhy_state_action(right, machine) &&
           strcmp(left->targets[machine].text, right->targets[machine].text) == 0;
}

static bool same_memory(const npcwhy_state *left, const npcwhy_state *right) {
    bool same = true;
    for (int cell = 0; cell < left->model->model.cell_names.count; cell++) {
        const int position = layout_cell(&left->model->layout, cell);
        same &= number_equal(left->values[position], right->values[position]);
    }
    return same;
}

static bool any_timed_out(Game *game) {
    bool any = false;
    for (int node = 0; node < game->player.model->node_count; node++) {
        any |= holds(game, game->record->nodes[node].timed_out);
    }
    return any;
}

/* Whether a second decision, with `moved` (which may be NULL) at another value, turns back. */
static bool turns_back(Game *game, double *moved, double value) {
    Player *player = &game->player;
    npcwhy_state *before = player->now.state;
    npcwhy_state *between = state_create_in(before->model, &game->scratch);
    npcwhy_state *after = state_create_in(before->model, &game->scratch);
    player_decide(player, between);
    const bool is_quiet = !player_has_status(player, NPCWHY_FAILED) &&
                          !player_has_status(player, NPCWHY_DONE) && !any_timed_out(game);
    const double original = moved ? *moved : 0;
    if (moved) {
        *moved = value;
    }
    player->now.state = between;
    player_decide(player, after);
    player->now.state = before;
    if (moved) {
        *moved = original;
    }
    bool turns = false;
    for (int machine = 0; machine < player->model->machine_count; machine++) {
        turns |= !same_choice(before, between, machine) && same_choice(before, after, machine);
    }
    return is_quiet && !any_timed_out(game) && turns && (!moved || same_memory(before, after));
}

/* The jitter is the power of ten at or below a millionth of the range. */
static void try_chatter(Game *game, const Input *type, double *value) {
    const double jitter = pow(10, floor(log10(type->maximum - type->minimum)) - 6);
    for (int direction = -1; !type->whole && direction <= 1; direction += 2) {
        const double other = number_round(*value + direction * jitter, PLACES_EXACT);
        if (other >= type->minimum && other <= type->maximum && turns_back(game, value, other)) {
            refute(game, LINT_CHATTER, NULL, type->place, CHECK_PROVED);
        }
    }
}

/* Of a running action, with no timeout, retry or repeat about. */
static bool restarts_unprovoked(Game *game, int machine) {
    bool is_provoked = player_has_status(&game->player, NPCWHY_FAILED) ||
                       player_has_status(&game->player, NPCWHY_DONE) || any_timed_out(game);
    for (int node = ROOT; node < game->player.model->node_count; node++) {
        is_provoked |= holds(game, game->record->nodes[node].retries) ||
                       holds(game, game->record->nodes[node].repeats);
    }
    return !is_provoked && game->player.decisions[machine].change == NPCWHY_CHANGE_RESTART;
}

/* Also where the lint saw no need to ask. */
static void try_restarts(Game *game, int machine) {
    Player *player = &game->player;
    npcwhy_state *before = player->now.state,
                 *between = state_create_in(before->model, &game->scratch);
    player_decide(player, between);
    if (!restarts_unprovoked(game, machine)) {
        return;
    }
    player->now.state = between;
    player_decide(player, NULL);
    bool is_told = !restarts_unprovoked(game, machine);
    player->now.state = before;
    for (int index = 0; index < game->report.count; index++) {
        is_told |= game->report.results[index].kind == LINT_RESTART_LOOP &&
                   game->report.results[index].verdict != CHECK_PROVED;
    }
    if (!is_told) {
        fputs(game->trial.json, stderr);
        player_print(player);
        fail_msg("seed %d: real decisions show a restart-loop", (int)game->trial.seed);
    }
}

static void try_steadiness(Game *game) {
    Player *player = &game->player;
    for (int machine = 0; machine < player->model->machine_count; machine++) {
        try_lost_event(game, machine);
    }
    player_fall_silent(player);
    for (int machine = 0; machine < player->model->machine_count; machine++) {
        try_restarts(game, machine);
    }
    if (turns_back(game, NULL, 0)) {
        refute_node(game, LINT_FLIP_FLOP, ROOT, CHECK_PROVED);
        return;
    }
    const int input = random_below(&player->random, player->model->input_names.count);
    const Input *type = &player->model->inputs[input];
    const CaseList *list = &player->now.lists[input];
    if (list->count > 0) {
        const int cell = random_below(&player->random, list->count * type->field_names.count);
        try_chatter(game, &type->fields[cell % type->field_names.count], &list->fields[cell]);
    } else {
        try_chatter(game, type, &player->now.inputs[input]);
    }
}

/* Runs from the start, from any state in play, and from any state at all. Only an invariant speaks
 * of the last. */
static void play_run(Game *game, int run) {
    Player *player = &game->player;
    const bool any_memory = run % 4 == 3;
    npcwhy_state_reset(player->now.state);
    case_set_profile(&player->now,
                     random_below(&player->random, player->model->profile_names.count + 1) - 1);
    game->from_start = run % 2 == 0;
    for (int turn = 0; turn < RUN_LENGTH; turn++) {
        arena_reset(&game->scratch);
        if (!game->from_start && turn % 2 == 0) {
            player_jump(player, any_memory);
        }
        player_let_things_happen(player, !game->from_start);
        player_decide(player, NULL);
        try_invariants(game);
        if (!any_memory) {
            try_rules_and_rows(game);
            try_nodes(game);
            try_plans(game);
            if (turn % 8 == 0) {
                try_finite(game);
            }
            const Case signalled = player->now;
            try_steadiness(game);
            player->now = signalled;
        }
        player_decide(player, player->now.state);
    }
}

static void try_models(ModelSize size, int count) {
    int proved = 0, results = 0;
    for (uint64_t seed = 0; seed < seed_count(count); seed++) {
        Arena arena = tool_arena();
        Game game = {seeded_model(seed, size, &arena), .scratch = tool_arena()};
        game.player = player_make(game.trial.loaded, seed, &arena);
        game.player.long_lists = true;
        game.record = &game.trial.loaded->record;
        const CheckOptions options = {.base = &game.player.now};
        search_set_effort(size == CAST_MODEL ? 0.03 : 0.3);
        game.report = check_model(&options, &arena);
        assert_int_equal(claims_take_refuted(&arena).count, 0);
        proved += check_tally(&game.report).proved;
        results += game.report.count;
        for (int run = 0; run < DECISIONS / RUN_LENGTH; run++) {
            play_run(&game, run);
        }
        player_release(&game.player);
        npcwhy_model_free(game.trial.loaded);
        arena_release(&game.scratch);
        arena_release(&arena);
    }
    /* A check that proved nothing would pass too. */
    assert_true(proved > results / 2);
}

TEST(no_claim_about_a_small_model_is_false) {
    try_models(SMALL_MODEL, 32);
}

TEST(no_claim_about_a_large_model_is_false) {
    try_models(LARGE_MODEL, 2);
}

TEST(no_claim_about_tasks_and_list_questions_is_false) {
    try_models(CAST_MODEL, 4);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_claim_about_a_small_model_is_false),
        cmocka_unit_test(no_claim_about_a_large_model_is_false),
        cmocka_unit_test(no_claim_about_tasks_and_list_questions_is_false),
    };
    cmocka_set_test_filter(count > 1 ? arguments[1] : NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
