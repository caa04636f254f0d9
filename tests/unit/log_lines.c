/* The rows that the library writes: their exact text, and that a LogPlayer follows every one. */
#include "scenario/log.h"
#include "support/fixture.h"
#include "support/player.h"
#include "support/seeded_model.h"
#include "support/testing.h"

#include <stdio.h>

enum { ROWS = 80, NPCS = 2, LINE_LIMIT = 1 << 16 };

static const char guard_model[] =
    "{\"inputs\": {\"hp\": {\"min\": 0, \"max\": 1, \"clamp\": true}, \"armed\": \"bool\","
    "   \"mood\": [\"calm\", \"angry\"],"
    "   \"foes\": {\"each\": {\"far\": {\"min\": 0, \"max\": 9, \"clamp\": true},"
    "                         \"seen\": \"bool\"}}},"
    " \"params\": {\"brave\": false, \"low\": 0.25, \"reach\": 3},"
    " \"profiles\": {\"bold\": {\"low\": 0.1}},"
    " \"intents\": {\"say\": {\"fields\": {\"words\": {\"text\": 20}}}},"
    " \"memory\": {\"hurt\": {\"on\": \"hp > 0.6\"}},"
    " \"choose\": \"states\","
    " \"actions\": [{\"name\": \"hit\", \"targets\": \"foes\", \"score\": \"target.far\"},"
    "               {\"name\": \"sulk\"}],"
    " \"transitions\": [{\"from\": \"hit\", \"when\": \"rejected()\", \"to\": \"sulk\"},"
    "                   {\"from\": \"sulk\", \"on\": \"alarm\", \"to\": \"hit\"}]}";

static const char pair_model[] =
    "{\"inputs\": {\"Time\": \"bool\", \"foes\": {\"each\": {\"near\": \"bool\"}}},"
    " \"choose\": \"all\", \"actions\": ["
    "  {\"name\": \"legs\", \"actions\": [{\"name\": \"run, then: hide\", \"targets\": \"foes\","
    "                                      \"score\": 1}]},"
    "  {\"name\": \"arms\", \"actions\": [{\"name\": \"wave\", \"requires\": \"Time\","
    "                                      \"score\": 1}]}]}";

#define HOSTILE_DECLARATIONS                                                                       \
    "{\"inputs\": {\"time\": {\"min\": 0, \"max\": 1}, \"log.time\": \"bool\", \"NPC\": \"bool\"," \
    "   \"action\": [\"null\", \"a, \\\"b\\\"\", \"7\"],"                                          \
    "   \"status\": \"bool\", \"event\": \"bool\","                                                \
    "   \"intent\": \"bool\", \"npc.state\": \"bool\", \"npc.clock\": \"bool\","                   \
    "   \"params.low\": \"bool\", \"side\": {\"type\": \"bool\", \"was\": \"profile\"},"           \
    "   \"target\": {\"each\": {\"note\": {\"min\": 0, \"max\": 1}}}},"                            \
    " \"params\": {\"low\": 0.5, \"é \\\"p\\\"\": true},"                                         \
    " \"profiles\": {\"a, b\": {\"low\": 0.2}},"                                                   \
    " \"intents\": {\"say\": {\"fields\": {\"coins\": {\"min\": 0, \"max\": 1}}}},"

#define HOSTILE_ACTIONS                                                                            \
    "[{\"name\": \"none\", \"requires\": \"time < low\", \"score\": 0.3, \"cooldown\": 1},"        \
    " {\"name\": \"a\", \"targets\": \"target\", \"requires\": \"NPC\", \"score\": \"time\"},"     \
    " {\"name\": \"a:b\", \"requires\": \"status\", \"score\": 0.4},"                              \
    " {\"name\": \"[\\\"é\\\", 1]\", \"requires\": \"event\", \"score\": 0.5},"                   \
    " {\"name\": \"-\", \"requires\": \"rejected()\", \"score\": 1}]"

static const char *const hostile_models[] = {
    HOSTILE_DECLARATIONS "\"actions\": " HOSTILE_ACTIONS "}",
    HOSTILE_DECLARATIONS
    "\"choose\": \"all\", \"actions\": [{\"name\": \"x, y\", \"actions\": " HOSTILE_ACTIONS "}]}",
    HOSTILE_DECLARATIONS
    "\"choose\": \"all\", \"actions\": [{\"name\": \"x, y\", \"actions\": " HOSTILE_ACTIONS
    "}, {\"name\": \"null\", \"margin\": 0.3, \"actions\": " HOSTILE_ACTIONS "}]}",
};

/* ---- A log, and what replaying it must come to ---- */

typedef struct {
    const char *line;
    const char *state; /* of the row's NPC, after the row */
    bool restores;
} Row;

typedef struct {
    const char *json;
    npcwhy_model *model;
    npcwhy_world *world;
    npcwhy_state *state;
    Row *rows;
    int row_count;
    Arena arena;
    char text[LINE_LIMIT];
} Game;

static Game *game_start(const char *json) {
    Arena arena = tool_arena();
    Game *game = ARENA_NEW(&arena, Game, 1);
    game->arena = arena;
    game->json = json;
    game->model = fixture_load(json);
    game->world = npcwhy_world_create(game->model);
    game->state = state_create_in(game->model, &game->arena);
    return game;
}

static void game_end(Game *game) {
    Arena arena = game->arena;
    npcwhy_world_free(game->world);
    npcwhy_model_free(game->model);
    arena_release(&arena);
}

static const char *saved(Game *game, const npcwhy_state *state) {
    assert_int_equal(npcwhy_state_save(state, game->text, LINE_LIMIT, NULL), NPCWHY_OK);
    return arena_text(&game->arena, game->text);
}

static const char *keep_row(Game *game, const npcwhy_state *state, bool restores) {
    const char *line = arena_text(&game->arena, game->text);
    const Row row = {line, saved(game, state), restores};
    *TOOL_PUSH(&game->arena, game->rows, game->row_count) = row;
    return line;
}

static const char *decide_and_log(Game *game, npcwhy_state *state, double time, const char *npc) {
    npcwhy_decision *decisions =
        ARENA_NEW(&game->arena, npcwhy_decision, npcwhy_machine_count(game->model));
    assert_int_equal(npcwhy_decide(game->world, state, decisions, state), NPCWHY_OK);
    assert_int_equal(npcwhy_log_line(game->world, time, npc, game->text, LINE_LIMIT, NULL),
                     NPCWHY_OK);
    return keep_row(game, state, false);
}

static const char *log_state(Game *game, const npcwhy_state *state, double time, const char *npc) {
    assert_int_equal(npcwhy_log_state(state, time, npc, game->text, LINE_LIMIT, NULL), NPCWHY_OK);
    return keep_row(game, state, true);
}

static void replay_row(Game *game, LogPlayer *player, const Row *row, Diagnostics *diagnostics) {
    const LogEntry *entry = log_player_enter(player, diagnostics);
    require(diagnostics->count == 0, "%s\n%s", diagnostics->entries[0].error.message, row->line);
    require(row->restores ? entry->restores : entry->sound && log_entry_agrees(entry),
            "%s\ndisagrees with %s", game->json, row->line);
    log_player_leave(player);
    const char *state = saved(game, entry->snapshot.state);
    require(strcmp(state, row->state) == 0, "%s\n%s\nleaves %s\nand not %s", game->json, row->line,
            state, row->state);
}

static void replay(Game *game) {
    Diagnostics diagnostics = {.arena = &game->arena};
    FILE *file = tmpfile();
    require(file, "no temporary file");
    for (int index = 0; index < game->row_count; index++) {
        fprintf(file, "%s\n", game->rows[index].line);
    }
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    npcwhy_model *model = load_as_tools_do(game->json);
    LogReader *reader =
        log_open(arena_format(&game->arena, "/dev/fd/%d", fileno(file)), &diagnostics);
    LogPlayer *player = log_player_create(reader, model, &(Overrides){0}, 0, &diagnostics);
    for (int index = 0; index < game->row_count; index++) {
        assert_non_null(log_read(reader, &diagnostics));
        replay_row(game, player, &game->rows[index], &diagnostics);
    }
    assert_int_equal(log_player_ignored(player)->count, 0);
    assert_int_equal(log_player_never_logged(player, &game->arena).count, 0);
    log_player_free(player);
    log_close(reader);
    npcwhy_model_free(model);
    fclose(file);
}

/* ---- Exact text ---- */

static void set_guard(const Game *game, double hp) {
    static const char *const ids[] = {"orc"};
    static const double fields[] = {12, 1};
    npcwhy_set_inputs(game->world, (const double[]){hp, 1, 1, 0});
    npcwhy_set_targets(game->world, 3, 1, ids, fields);
}

TEST(a_line_has_all_that_was_decided_on) {
    Game *game = game_start(guard_model);
    set_guard(game, 1.5);
    assert_string_equal(
        decide_and_log(game, game->state, 0.1234567, "ada"),
        "{\"time\": 0.123457, \"npc\": \"ada\", \"action\": \"hit\", \"target\": \"orc\", "
        "\"status\": \"running\", \"hp\": 1, \"armed\": true, \"mood\": \"angry\", "
        "\"foes\": [{\"id\": \"orc\", \"far\": 9, \"seen\": true}]}");
    npcwhy_state_set_status(game->state, 0, NPCWHY_FAILED);
    npcwhy_set_targets(game->world, 3, 0, NULL, NULL);
    npcwhy_set_event(game->world, 0);
    npcwhy_set_intent(game->world, "\"é\"\t\n", strlen("\"é\"\t\n"));
    npcwhy_set_profile(game->world, 0);
    npcwhy_set_param(game->world, 0, 1);
    npcwhy_set_param(game->world, 1, 0.25);
    npcwhy_set_param(game->world, 2, 3);
    assert_string_equal(
        decide_and_log(game, game->state, 0.123457, "ada"),
        "{\"time\": 0.123457, \"npc\": \"ada\", \"action\": \"sulk\", \"target\": null, "
        "\"status\": \"failed\", \"event\": \"alarm\", \"intent\": \"\\\"é\\\"\\u0009\\n\", "
        "\"profile\": \"bold\", \"params.brave\": true, \"params.low\": 0.25, \"hp\": 1, "
        "\"armed\": true, \"mood\": \"angry\", \"foes\": []}");
    replay(game);
    game_end(game);
}

TEST(an_all_root_has_lists_and_an_input_keeps_its_name) {
    Game *game = game_start(pair_model);
    npcwhy_set_input(game->world, 0, 0);
    npcwhy_set_targets(game->world, 1, 1, (const char *const[]){" a,b "}, (const double[]){0});
    assert_string_equal(log_state(game, game->state, -2, "7"),
                        "{\"log.time\": -2, \"npc\": \"7\", \"npc.state\": {\"format\": 1, "
                        "\"current\": [null, null], \"memory\": {}, \"cooldowns\": {}}}");
    assert_string_equal(
        decide_and_log(game, game->state, -2, "7"),
        "{\"log.time\": -2, \"npc\": \"7\", \"action\": [\"run, then: hide\", null], "
        "\"target\": [\" a,b \", null], \"status\": [\"running\", \"running\"], \"Time\": false, "
        "\"foes\": [{\"id\": \" a,b \", \"near\": false}]}");
    replay(game);
    game_end(game);
}

static void expect_refusal(Game *game, double time, const char *npc, npcwhy_result result) {
    size_t length = 1;
    game->text[0] = 'x';
    assert_int_equal(npcwhy_log_line(game->world, time, npc, game->text, LINE_LIMIT, &length),
                     result);
    assert_string_equal(game->text, "");
    assert_int_equal(length, 0);
    if (result == NPCWHY_BAD_VALUE) {
        assert_int_equal(npcwhy_log_state(game->state, time, npc, NULL, 0, NULL), result);
    }
}

TEST(what_could_not_be_replayed_is_refused) {
    Game *game = game_start(guard_model);
    set_guard(game, 1);
    expect_refusal(game, 0, "ada", NPCWHY_BAD_STATE);
    decide_and_log(game, game->state, 1e12, "ada");
    expect_refusal(game, NAN, "ada", NPCWHY_BAD_VALUE);
    expect_refusal(game, -1.1e12, "ada", NPCWHY_BAD_VALUE);
    expect_refusal(game, 0, NULL, NPCWHY_BAD_VALUE);
    expect_refusal(game, 0, " \t", NPCWHY_BAD_VALUE);
    npcwhy_set_intent(game->world, NULL, 0);
    expect_refusal(game, 0, "ada", NPCWHY_BAD_STATE);
    decide_and_log(game, game->state, 1e12, "ada");
    npcwhy_set_input(game->world, 0, 1);
    expect_refusal(game, 0, "ada", NPCWHY_BAD_STATE);
    replay(game);
    game_end(game);
}

TEST(a_short_buffer_gets_the_start_and_the_full_length) {
    Game *game = game_start(guard_model);
    char start[8];
    size_t length = 0;
    set_guard(game, 1);
    const char *line = decide_and_log(game, game->state, 0, "ada");
    assert_int_equal(npcwhy_log_line(game->world, 0, "ada", start, sizeof start, &length),
                     NPCWHY_OK);
    assert_string_equal(start, "{\"time\"");
    assert_int_equal(length, strlen(line));
    game_end(game);
}

/* ---- Replaying ---- */

#define BYTES(text)                                                                                \
    { text, sizeof(text) - 1 }

TEST(a_reply_that_text_cannot_hold_is_still_rejected) {
    static const Span replies[] = {BYTES(""), BYTES(" "), BYTES("\0"),
                                   BYTES("{\"intent\": \"say\", \"words\": \"a\"}\0"),
                                   BYTES("{\"intent\": \"say\", \"words\": \"\xFF\xC3\"}")};
    Game *game = game_start(guard_model);
    set_guard(game, 1);
    for (int index = 0; index < COUNT_OF(replies); index++) {
        npcwhy_state_set_current(game->state, npcwhy_find_node(game->model, "hit"), "orc", 0);
        log_state(game, game->state, 0, "ada");
        npcwhy_set_intent(game->world, replies[index].start, replies[index].length);
        assert_contains(decide_and_log(game, game->state, 0, "ada"), "\"action\": \"sulk\"");
    }
    assert_contains(game->rows[1].line, "\"intent\": \" \"");
    assert_contains(game->rows[game->row_count - 1].line, "\\\"\\u001a\\u001a\\\"}");
    replay(game);
    game_end(game);
}

TEST(a_number_beside_a_float_is_not_taken_for_one) {
    Game *game = game_start(guard_model);
    set_guard(game, 0.6F);
    decide_and_log(game, game->state, 0, "ada");
    assert_contains(game->rows[0].state, "\"hurt\": true");
    replay(game);
    game_end(game);
}

typedef struct {
    const char *name;
    Player player;
    Microseconds time;
} Actor;

/* The player advances its state by a time that it does not tell, so this does that part again. */
static void let_time_pass(Game *game, Actor *actor) {
    static const Microseconds waits[] = {0, 1, 33333, SECOND / 2, SECOND, 7000000};
    Player *player = &actor->player;
    const Microseconds wait = waits[random_below(&player->random, COUNT_OF(waits))];
    npcwhy_state *state = player->now.state;
    npcwhy_state_copy(game->state, state);
    player_let_things_happen(player, true);
    npcwhy_state_copy(state, game->state);
    for (int machine = 0; machine < player->model->machine_count; machine++) {
        if (player_one_in(&actor->player, 3)) {
            npcwhy_state_set_status(state, machine,
                                    player_one_in(&actor->player, 3) ? NPCWHY_FAILED : NPCWHY_DONE);
        }
    }
    npcwhy_state_advance(state, to_seconds(wait));
    actor->time += wait;
}

static void give_hostile_ids(Actor *actor) {
    static const char *const ids[] = {"b", " b ", "a:b,c", "\"\\", "null", "[1]", "é\n", "007"};
    for (int input = 0; input < actor->player.model->input_names.count; input++) {
        const CaseList *list = &actor->player.now.lists[input];
        for (int row = 0; row < list->count; row++) {
            list->ids[row] = ids[row];
        }
    }
}

static void set_world(const Game *game, Actor *actor) {
    Player *player = &actor->player;
    case_apply(&player->now, game->world);
    npcwhy_set_profile(game->world,
                       random_below(&player->random, player->model->profile_names.count + 1) - 1);
    for (int index = 0; index < player->model->param_names.count; index++) {
        const Param *param = &player->model->params[index];
        if (player_one_in(&actor->player, 4)) {
            npcwhy_set_param(game->world, index,
                             param->type ? player_draw(player, param->type) : param->value / 3);
        }
    }
    if (player_one_in(&actor->player, 10)) {
        npcwhy_set_intent(game->world, "", 0);
    }
}

static const char *explain_and_log(Game *game, const Actor *actor) {
    npcwhy_explanation *explanation = NULL;
    assert_int_equal(npcwhy_explain(game->world, actor->player.now.state, &explanation), NPCWHY_OK);
    npcwhy_explanation_free(explanation);
    npcwhy_log_line(game->world, to_seconds(actor->time), actor->name, game->text, LINE_LIMIT,
                    NULL);
    return arena_text(&game->arena, game->text);
}

static void take_turn(Game *game, Actor *actor) {
    npcwhy_state *state = actor->player.now.state;
    if (player_one_in(&actor->player, 12)) {
        player_jump(&actor->player, false);
        const char *text = saved(game, state);
        assert_int_equal(npcwhy_state_restore(state, text, strlen(text), NULL), NPCWHY_OK);
        actor->time /= 2;
        log_state(game, state, to_seconds(actor->time), actor->name);
    }
    let_time_pass(game, actor);
    give_hostile_ids(actor);
    set_world(game, actor);
    const char *explained = player_one_in(&actor->player, 4) ? explain_and_log(game, actor) : NULL;
    const char *line = decide_and_log(game, state, to_seconds(actor->time), actor->name);
    assert_string_equal(explained ? explained : line, line);
}

static void play_and_replay(const char *json, uint64_t seed) {
    Game *game = game_start(json);
    Actor actors[NPCS] = {{.name = " a, \"b\": é "}, {.name = "null"}};
    for (int npc = 0; npc < NPCS; npc++) {
        actors[npc].player = player_make(game->model, seed * NPCS + (uint64_t)npc, &game->arena);
    }
    for (int turn = 0; turn < ROWS; turn++) {
        take_turn(game, &actors[turn % NPCS]);
    }
    replay(game);
    for (int npc = 0; npc < NPCS; npc++) {
        player_release(&actors[npc].player);
    }
    game_end(game);
}

TEST(seeded_games_replay_to_the_same_states) {
    for (uint64_t seed = 0; seed < seed_count(80); seed++) {
        Arena arena = tool_arena();
        const SeededModel trial =
            seeded_model(seed / 2, seed % 2 ? CAST_MODEL : SMALL_MODEL, &arena);
        play_and_replay(trial.json, seed);
        npcwhy_model_free(trial.loaded);
        arena_release(&arena);
    }
}

TEST(so_do_games_with_hostile_names) {
    for (uint64_t seed = 0; seed < seed_count(12); seed++) {
        play_and_replay(hostile_models[seed % COUNT_OF(hostile_models)], seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_has_all_that_was_decided_on),
        cmocka_unit_test(an_all_root_has_lists_and_an_input_keeps_its_name),
        cmocka_unit_test(what_could_not_be_replayed_is_refused),
        cmocka_unit_test(a_short_buffer_gets_the_start_and_the_full_length),
        cmocka_unit_test(a_reply_that_text_cannot_hold_is_still_rejected),
        cmocka_unit_test(a_number_beside_a_float_is_not_taken_for_one),
        cmocka_unit_test(seeded_games_replay_to_the_same_states),
        cmocka_unit_test(so_do_games_with_hostile_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
