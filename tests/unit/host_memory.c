/* A game's whole use of the library, on each shipped model and some seeded ones, with the game's
 * allocator. */
#include "platform/file.h"
#include "platform/memory.h"
#include "runtime/runtime.h"
#include "support/scarce_memory.h"
#include "support/seeded_model.h"
#include "support/testing.h"

#include <glob.h>

enum { NPCS = 70, MOST_MACHINES = 8, MOST_FIELDS = 16, SAVE_BYTES = 4096 };

typedef struct {
    npcwhy_allocator host;
    int allocations;
    npcwhy_model *model;
    npcwhy_world *world;
    npcwhy_state *state;
    npcwhy_crowd *crowd;
    double fields[MOST_FIELDS];
} Game;

static void *allocate(void *context, size_t size) {
    Game *game = context;
    game->allocations++;
    return memory_allocate(&game->host, size);
}

static void release(void *context, void *memory) {
    memory_release(&((Game *)context)->host, memory);
}

static bool had_memory(npcwhy_result result) {
    require(result == NPCWHY_OK || result == NPCWHY_NO_MEMORY, "%s", npcwhy_result_text(result));
    return result == NPCWHY_OK;
}

static const char *read_base(void *arena, const char *path, size_t *length) {
    Span text = {0};
    file_read_regular(path, arena, &text);
    *length = text.length;
    return text.start;
}

static bool start(Game *game, const Source *source) {
    const npcwhy_load_options options = {source->name, {allocate, release, game}};
    Arena texts = tool_arena();
    const npcwhy_result loaded = npcwhy_model_load_with(
        source->text.start, source->text.length, &options, read_base, &texts, &game->model, NULL);
    arena_release(&texts);
    if (!had_memory(loaded)) {
        return false;
    }
    game->world = npcwhy_world_create(game->model);
    game->state = npcwhy_state_create(game->model);
    game->crowd = npcwhy_crowd_create(game->model, NPCS);
    return game->world && game->state && game->crowd;
}

static void set_inputs(Game *game, npcwhy_world *world) {
    static const char *const ids[] = {"orc"};
    for (int index = 0; index < npcwhy_input_count(game->model); index++) {
        const Input *input = &game->model->model.inputs[index];
        for (int field = 0; field < input->field_names.count; field++) {
            game->fields[field] = input->fields[field].maximum;
        }
        if (input->type == TYPE_LIST) {
            npcwhy_set_targets(world, index, 1, ids, game->fields);
        } else {
            npcwhy_set_input(world, index, index % 5 == 4 ? input->minimum : input->maximum);
        }
    }
}

static void think_without_allocating(Game *game) {
    const int before = game->allocations;
    npcwhy_decision decisions[MOST_MACHINES];
    uint8_t results[NPCS];
    int32_t actions[NPCS * MOST_MACHINES];
    const npcwhy_crowd_output output = {results, .actions = actions};
    set_inputs(game, game->world);
    set_inputs(game, npcwhy_crowd_world(game->crowd));
    for (int tick = 0; tick < 2; tick++) {
        assert_int_equal(npcwhy_decide(game->world, game->state, decisions, game->state),
                         NPCWHY_OK);
        assert_int_equal(npcwhy_crowd_decide(game->crowd, 0, NPCS, &output), NPCWHY_OK);
        assert_int_equal(actions[0], decisions[0].action);
        npcwhy_last_enters(game->world, actions, NPCS);
        npcwhy_state_advance(game->state, 1);
        npcwhy_crowd_advance(game->crowd, 0, NPCS, 1);
    }
    assert_int_equal(game->allocations, before);
}

static bool explain_and_save(Game *game) {
    static const char reply[] =
        "{\"decision\": \"refuse\", \"mood_change\": 1, \"reasoning\": \"no\"}";
    npcwhy_explanation *explanation = NULL;
    char saved[SAVE_BYTES];
    size_t length = 0;
    const bool finished =
        had_memory(npcwhy_set_intent(game->world, reply, strlen(reply))) &&
        had_memory(npcwhy_explain(game->world, game->state, &explanation)) &&
        had_memory(npcwhy_log_line(game->world, 1, "npc", saved, sizeof saved, &length)) &&
        had_memory(npcwhy_log_state(game->state, 1, "npc", saved, sizeof saved, &length)) &&
        had_memory(npcwhy_state_save(game->state, saved, sizeof saved, &length)) &&
        had_memory(npcwhy_state_restore(game->state, saved, length, NULL));
    npcwhy_explanation_free(explanation);
    return finished;
}

static bool play(npcwhy_allocator allocator, const void *source) {
    Game game = {.host = allocator};
    const bool started = start(&game, source);
    if (started) {
        think_without_allocating(&game);
    }
    const bool finished = started && explain_and_save(&game);
    npcwhy_crowd_free(game.crowd);
    npcwhy_state_free(game.state);
    npcwhy_world_free(game.world);
    npcwhy_model_free(game.model);
    return finished;
}

TEST(deciding_never_allocates_and_every_other_call_survives_a_failure) {
    Arena arena = tool_arena();
    Diagnostics diagnostics = {.arena = &arena};
    glob_t models;
    assert_int_equal(glob("cases/*/model.json", 0, NULL, &models), 0);
    for (size_t index = 0; index < models.gl_pathc; index++) {
        const Source *source = file_read(models.gl_pathv[index], &arena, &diagnostics);
        assert_true(run_with_scarce_memory(play, source) > 10);
    }
    globfree(&models);
    arena_release(&arena);
}

TEST(the_same_holds_for_seeded_tasks_and_list_questions) {
    Arena arena = tool_arena();
    for (uint64_t seed = 0; seed < seed_count(8); seed++) {
        const SeededModel trial = seeded_model(seed, CAST_MODEL, &arena);
        npcwhy_model_free(trial.loaded);
        assert_true(run_with_scarce_memory(play, &(Source){"model", span_of(trial.json)}) > 10);
    }
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deciding_never_allocates_and_every_other_call_survives_a_failure),
        cmocka_unit_test(the_same_holds_for_seeded_tasks_and_list_questions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
