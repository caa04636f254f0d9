/* Every claim of `diff`, `mutate` and `boundaries`, put to real decisions. */
#include "analyze/boundaries/boundaries.h"
#include "analyze/coverage/coverage.h"
#include "analyze/diff/diff.h"
#include "analyze/mutate/mutate.h"
#include "base/limits.h"
#include "search/claim.h"
#include "support/player.h"
#include "support/seeded_model.h"
#include "support/testing.h"

#include <stdio.h>

enum { DECISIONS = 2000, EDITS_OF_A_MODEL = 6, JUDGED_EDITS = 16, TRACKED_DECISIONS = 400 };
enum { SIFTED_EDITS = 60, SIFTED_DECISIONS = 200 };

/* Moves on to another situation: mostly by playing, and now and then to any that a case may give.
 */
static void wander(Player *player) {
    Random *random = &player->random;
    player_decide(player, player->now.state);
    if (random_below(random, 3) == 0) {
        player_jump(player, true);
    }
    if (random_below(random, 50) == 0) {
        case_set_profile(&player->now,
                         random_below(random, player->model->profile_names.count + 1) - 1);
    }
    player_let_things_happen(player, true);
}

static void refute(bool is_false, const SeededModel *trial, const Player *player,
                   const char *claim) {
    if (is_false) {
        fputs(trial->json, stderr);
        player_print(player);
        fail_msg("seed %d: a real decision refutes: %s", (int)trial->seed, claim);
    }
}

static bool lists_change(const Diff *diff, const DiffChange *change) {
    bool listed = false;
    for (int index = 0; index < diff->change_count; index++) {
        listed |= strcmp(diff->changes[index].from, change->from) == 0 &&
                  strcmp(diff->changes[index].to, change->to) == 0;
    }
    return listed;
}

/* The entries of a cooldown per target are in no order, so each is looked up by its target. */
static bool same_value(npcwhy_state *const next[2], int match, int position) {
    const StateLayout *before = &next[OLD]->model->layout, *after = &next[NEW]->model->layout;
    const StateVariable *variable = &after->variables[position];
    const int resting =
        after->nodes[variable->kind == STATE_COOLDOWN ? variable->owner : ROOT].resting;
    const NodeLayout *old = &before->nodes[resting < 0 ? ROOT : before->variables[match].owner];
    if (old->resting < 0) {
        return same_number(next[OLD]->values[match], next[NEW]->values[position]);
    }
    const char *id = next[NEW]->targets[after->variables[resting + variable->depth].target].text;
    bool found = false;
    for (int entry = 0; entry < LIMIT_RESTING; entry++) {
        found |=
            strcmp(id, next[OLD]->targets[before->variables[old->resting + entry].target].text) ==
                0 &&
            same_number(next[OLD]->values[old->cooldown + entry], next[NEW]->values[position]);
    }
    return found;
}

static bool same_aftermath(npcwhy_world *const worlds[2], Arena *arena) {
    npcwhy_state *next[2];
    for (int side = OLD; side <= NEW; side++) {
        next[side] = state_create_in(worlds[side]->model, arena);
        world_write_next(worlds[side], next[side]);
    }
    const Record *before = &worlds[OLD]->model->record, *after = &worlds[NEW]->model->record;
    bool same = true;
    for (int position = 0; position < after->layout->count; position++) {
        const int match = space_match_state(after, position, before);
        same &= match < 0 || same_value(next, match, position);
    }
    return same;
}

/* A game may give an input that clamps any value at all. */
static void exceed_clamps(Player *player) {
    for (int input = 0; input < player->model->input_names.count; input++) {
        const Input *type = &player->model->inputs[input];
        if (type->clamps && random_below(&player->random, 20) == 0) {
            player->now.inputs[input] = type->maximum + 1 + random_below(&player->random, 20);
        }
    }
}

static void try_diff(const Diff *diff, const SeededModel trials[2], Player *player) {
    npcwhy_world *const worlds[] = {player->world, npcwhy_world_create(trials[NEW].loaded)};
    Arena scratch = tool_arena();
    for (int turn = 0; turn < DECISIONS; turn++) {
        arena_reset(&scratch);
        wander(player);
        exceed_clamps(player);
        Case converted;
        if (case_convert(&player->now, trials[NEW].loaded, &converted, &scratch)) {
            refute(diff->verdict == DIFF_SAME, &trials[NEW], player, "nothing is refused");
            continue;
        }
        player_decide(player, NULL);
        case_apply(&converted, worlds[NEW]);
        npcwhy_decide(worlds[NEW], converted.state, player->decisions, NULL);
        Diff played = diff_begin(diff->models[OLD], diff->models[NEW], DIFF_ON_CASES, &scratch);
        const DiffChange *change = diff_count(&played, worlds);
        refute(change && !lists_change(diff, change), &trials[NEW], player,
               "no other decision changes");
        refute(diff->verdict == DIFF_SAME && !same_aftermath(worlds, &scratch), &trials[NEW],
               player, "the same state is left");
    }
    arena_release(&scratch);
    npcwhy_world_free(worlds[NEW]);
}

static void try_diffs(ModelSize size, int count) {
    int complete = 0;
    for (uint64_t turn = 0; turn < seed_count(count); turn++) {
        Arena arena = tool_arena();
        const uint64_t seed = turn / EDITS_OF_A_MODEL;
        /* The first edits are those of the declarations, which are few. */
        Random random = {turn};
        const int edit = 1 + random_below(&random, turn % 3 == 0 ? 6 : 1000);
        const SeededModel trials[] = {seeded_game_model(seed, size, 0, &arena),
                                      seeded_game_model(seed, size, edit, &arena)};
        Player player = player_make(trials[OLD].loaded, turn, &arena);
        player.long_lists = true;
        const Case base = case_blank(trials[NEW].loaded, &arena);
        search_set_effort(size == CAST_MODEL ? 0.02 : 0.1);
        const Diff diff = diff_models(&(DiffOptions){.bases = {&player.now, &base}}, &arena);
        if (!diff.obstacle) {
            complete++;
            try_diff(&diff, trials, &player);
        }
        assert_int_equal(claims_take_refuted(&arena).count, 0);
        player_release(&player);
        npcwhy_model_free(trials[OLD].loaded);
        npcwhy_model_free(trials[NEW].loaded);
        arena_release(&arena);
    }
    assert_true(complete >= count / 6);
}

TEST(no_diff_misses_a_change) {
    try_diffs(SMALL_MODEL, 18);
    try_diffs(LARGE_MODEL, 2);
}

static Baseline play(Player *player, int count, Arena *arena) {
    Baseline played = baseline_make(player->now.model, arena);
    for (int turn = 0; turn < count; turn++) {
        wander(player);
        baseline_add(&played, &player->now);
    }
    return played;
}

/* NOT_CAUGHT for so many edits, drawn at random. The others count as caught. */
static int *draw_edits(const Edits *edits, int count, Player *player, Arena *arena) {
    int *catchers = ARENA_NEW(arena, int, edits->count);
    for (int turn = 0; turn < count && turn < edits->count; turn++) {
        catchers[random_below(&player->random, edits->count)] = NOT_CAUGHT;
    }
    return catchers;
}

/* Gives how many edits were caught. */
static int try_sieve(const SeededModel *trial, Player *player, Arena *arena) {
    player->long_lists = trial->seed % 4 == 0;
    Baseline played = play(player, SIFTED_DECISIONS, arena);
    const Edits edits = edits_list(player->model, arena);
    const int *drawn = draw_edits(&edits, SIFTED_EDITS, player, arena);
    int *catchers = ARENA_COPY(arena, int, drawn, edits.count);
    baseline_sift(&played, &edits, catchers, NULL);
    int caught = 0;
    for (int index = 0; index < edits.count; index++) {
        if (drawn[index] == NOT_CAUGHT) {
            Mutant mutant = mutant_create(&edits, &edits.items[index]);
            const bool is_right = catchers[index] == NOT_CAUGHT
                                      ? baseline_first_catch(&played, &mutant) == NOT_CAUGHT
                                      : observation_catches(&played.observations[catchers[index]],
                                                            played.world, &mutant);
            mutant_release(&mutant);
            refute(!is_right, trial, player, edits.items[index].text);
            caught += catchers[index] != NOT_CAUGHT;
        }
    }
    baseline_release(&played);
    return caught;
}

/* Whether the real mutant bears a verdict out. */
static bool is_borne_out(const EditResult *result, const Edits *edits, const Baseline *played,
                         Player *player) {
    Mutant mutant = mutant_create(edits, result->edit);
    bool is_right = true;
    if (result->verdict == EDIT_MISSED) {
        const Observation seen = observe(played->world, &result->witness, played->arena);
        is_right = observation_catches(&seen, played->world, &mutant);
    }
    for (int index = 0; result->verdict == EDIT_EQUIVALENT && is_right && index < played->count;
         index++) {
        is_right = !mutant_differs(&played->observations[index], &mutant);
        player->now = played->observations[index].snapshot;
    }
    mutant_release(&mutant);
    return is_right;
}

/* Gives how many edits were called equivalent. */
static int try_edits(const SeededModel *trial, Player *player, Arena *arena) {
    const Case base = case_blank(trial->loaded, arena);
    const WitnessGenerator generator = witness_generator_make(&base, NULL, arena);
    Baseline played = play(player, DECISIONS, arena);
    const Edits edits = edits_list(player->model, arena);
    const EditResult *results = edits_judge(&edits, draw_edits(&edits, JUDGED_EDITS, player, arena),
                                            &generator, NULL, arena);
    int equivalent = 0;
    for (const EditResult *result = results; result < results + edits.count; result++) {
        equivalent += result->verdict == EDIT_EQUIVALENT;
        refute(result->verdict != EDIT_CAUGHT && !is_borne_out(result, &edits, &played, player),
               trial, player, result->edit->text);
    }
    baseline_release(&played);
    witness_generator_release(&generator);
    return equivalent;
}

/* Whether every edge that a line of the table can stand for is reached on a side that it names. */
static bool is_reached(const Tracker *tracker, const char *name, Arena *arena) {
    int named = 0, reached = 0;
    for (int index = 0; index < tracker->edges.count; index++) {
        const Edge *edge = &tracker->edges.items[index];
        for (unsigned sides = 1; sides <= edge_all_sides(edge); sides++) {
            if ((sides & ~edge_all_sides(edge)) == 0 &&
                strcmp(edge_sides_name(edge, sides, false, arena), name) == 0) {
                const bool *seen = tracker->reached[index];
                named++;
                reached +=
                    (sides & (seen[0] | (unsigned)seen[1] << 1 | (unsigned)seen[2] << 2)) != 0;
            }
        }
    }
    require(named > 0, "no edge is called \"%s\"", name);
    return reached == named;
}

static bool any_edge(const Edge *edge) {
    (void)edge;
    return true;
}

/* The tracker unrolls each list to its real length. Gives how many lines were claims. */
static int try_boundaries(const SeededModel *trial, Player *player, Arena *arena) {
    const Boundaries table = boundaries_find(&player->now, (Cases){0}, NULL, arena);
    Tracker tracker = tracker_make(trial->loaded, any_edge, arena);
    player->long_lists = false;
    for (int turn = 0; turn < TRACKED_DECISIONS; turn++) {
        wander(player);
        tracker_see(&tracker, &player->now);
    }
    for (int row = 0; row < table.row_count; row++) {
        tracker_see(&tracker, &table.rows[row].snapshot);
    }
    tracker_settle(&tracker);
    int claims = 0;
    for (int index = 0; index < table.unreached_count; index++) {
        const Unreached *line = &table.unreached[index];
        if (strncmp(line->why, "not ", 4) != 0) {
            claims++;
            refute(is_reached(&tracker, line->name, arena), trial, player, line->name);
        }
    }
    tracker_release(&tracker);
    return claims;
}

/* Gives how many claims were tried. */
static int try_models(ModelSize size, int count,
                      int (*try_claims)(const SeededModel *, Player *, Arena *)) {
    int claims = 0;
    search_set_effort(0.1);
    for (uint64_t seed = 0; seed < seed_count(count); seed++) {
        Arena arena = tool_arena();
        const SeededModel trial = seeded_model(seed, size, &arena);
        Player player = player_make(trial.loaded, seed, &arena);
        player.long_lists = true;
        claims += try_claims(&trial, &player, &arena);
        assert_int_equal(claims_take_refuted(&arena).count, 0);
        player_release(&player);
        npcwhy_model_free(trial.loaded);
        arena_release(&arena);
    }
    return claims;
}

TEST(a_switch_catches_as_the_real_mutant_does) {
    assert_true(try_models(SMALL_MODEL, 24, try_sieve) > 0);
    assert_true(try_models(LARGE_MODEL, 2, try_sieve) > 0);
    assert_true(try_models(CAST_MODEL, 4, try_sieve) > 0);
}

TEST(no_edit_that_is_called_equivalent_shows) {
    assert_true(try_models(SMALL_MODEL, 16, try_edits) > 0);
    try_models(LARGE_MODEL, 1, try_edits);
}

TEST(no_boundary_that_is_ruled_out_is_reached) {
    assert_true(try_models(SMALL_MODEL, 4, try_boundaries) > 0);
    assert_true(try_models(LARGE_MODEL, 1, try_boundaries) > 0);
}

TEST(tasks_are_diffed_truly) {
    try_diffs(CAST_MODEL, 3);
}

TEST(tasks_are_mutated_truly) {
    try_models(CAST_MODEL, 2, try_edits);
}

TEST(tasks_have_true_boundaries) {
    try_models(CAST_MODEL, 2, try_boundaries);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_diff_misses_a_change),
        cmocka_unit_test(a_switch_catches_as_the_real_mutant_does),
        cmocka_unit_test(no_edit_that_is_called_equivalent_shows),
        cmocka_unit_test(no_boundary_that_is_ruled_out_is_reached),
        cmocka_unit_test(tasks_are_diffed_truly),
        cmocka_unit_test(tasks_are_mutated_truly),
        cmocka_unit_test(tasks_have_true_boundaries),
    };
    cmocka_set_test_filter(count > 1 ? arguments[1] : NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
