/* The game has its own floating-point environment: traps, a rounding mode, flushing to zero.
 * Each model is played through every public function that computes, first in the default
 * environment and then in the others. While it plays, this file does no arithmetic of its own. */
#define _GNU_SOURCE /* NOLINT: for feenableexcept */

#include "base/random.h"
#include "runtime/runtime.h"
#include "support/fixture.h"
#include "support/parade.h"
#include "support/testing.h"

#include <glob.h>
#include <stdio.h>

enum { TICKS = 40, NPCS = 3, MOST_INPUTS = 32, MOST_MACHINES = 8, ROWS = 2, MOST_FIELDS = 8 };

/* What <fenv.h> has no names for. */
#if defined(__x86_64__)
enum { FLUSH_TO_ZERO = 0x8040, MASK_DENORMALS = 0x100 };

static uint64_t registers(void) {
    uint16_t x87_controls = 0;
    __asm__ volatile("fnstcw %0" : "=m"(x87_controls));
    return (uint64_t)x87_controls << 32 | __builtin_ia32_stmxcsr();
}

static void flush_to_zero(void) {
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_TO_ZERO);
}

static void trap_everything(void) {
    feenableexcept(FE_ALL_EXCEPT);
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~(unsigned)MASK_DENORMALS);
}
#elif defined(__aarch64__)
enum { FLUSH_TO_ZERO = 1 << 24 };

static uint64_t registers(void) {
    uint64_t controls = 0, flags = 0;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(controls), "=r"(flags));
    return controls << 32 | flags;
}

static void flush_to_zero(void) {
    __asm__ volatile("msr fpcr, %0" : : "r"(registers() >> 32 | FLUSH_TO_ZERO));
}

static void trap_everything(void) {
    feenableexcept(FE_ALL_EXCEPT);
}
#else
#error "this test needs to know the processor's floating-point registers"
#endif

static uint64_t fingerprint(void) {
    return registers() | (uint64_t)fetestexcept(FE_ALL_EXCEPT) << 56;
}

typedef struct {
    int rounding, raised;
    bool traps, flushes;
} Environment;

static const Environment environments[] = {{FE_TONEAREST, .traps = true},
                                           {FE_TONEAREST, .flushes = true},
                                           {FE_TONEAREST, .raised = FE_OVERFLOW | FE_INEXACT},
                                           {FE_UPWARD, 0, false, false},
                                           {FE_DOWNWARD, .raised = FE_INVALID},
                                           {FE_TOWARDZERO, .traps = true, .flushes = true}};

typedef struct {
    double numbers[MOST_INPUTS], fields[MOST_INPUTS][ROWS * MOST_FIELDS];
    float singles[MOST_INPUTS][NPCS];
    int32_t event;
} Tick;

typedef struct {
    const char *json;
    Tick ticks[TICKS];
    uint64_t expected; /* the fingerprint */
    int changed_at;    /* the first line after which it differed, or 0 */
    bool meddles;      /* the allocator changes the rounding mode */
    Buffer answers;
} Game;

static void watch(Game *game, int line) {
    if (game->changed_at == 0 && fingerprint() != game->expected) {
        game->changed_at = line;
    }
}

static void note(Game *game, const void *bytes, size_t length, int line) {
    watch(game, line);
    buffer_append(&game->answers, bytes, length);
}

#define NOTE(game, call) note(game, &(int64_t){call}, sizeof(int64_t), __LINE__)
#define NOTE_TEXT(game, text) note(game, text, strlen(text), __LINE__)

static void *allocate(void *context, size_t size) {
    Game *game = context;
    watch(game, __LINE__);
    if (game->meddles) {
        fesetround(fegetround() == FE_UPWARD ? FE_DOWNWARD : FE_UPWARD);
        game->expected = fingerprint();
    }
    return malloc(size);
}

static void release(void *context, void *memory) {
    watch(context, __LINE__);
    free(memory);
}

static double draw(const Input *input, Random *random) {
    static const double awkward[] = {0, 0, 5e-324, -1e-310, 0.5, NAN, __builtin_nans(""), INFINITY};
    if (random_below(random, 40) == 0) {
        return awkward[random_below(random, COUNT_OF(awkward))];
    }
    const double share = fmax(0, (random_below(random, 26) - 5) / 20.0);
    return number_round(input->minimum + (input->maximum - input->minimum) * share,
                        input->whole ? 0 : 2);
}

static void draw_ticks(Game *game) {
    npcwhy_model *loaded = fixture_load(game->json);
    const Model *model = &loaded->model;
    Random random = {1};
    assert_in_range(model->input_names.count, 0, MOST_INPUTS);
    assert_in_range(model->machine_count, 1, MOST_MACHINES);
    for (Tick *tick = game->ticks; tick < game->ticks + TICKS; tick++) {
        tick->event = random_below(&random, model->event_names.count + 1) - 1;
        for (int index = 0; index < model->input_names.count; index++) {
            const Input *input = &model->inputs[index];
            const int fields = input->field_names.count;
            assert_in_range(fields, 0, MOST_FIELDS);
            tick->numbers[index] = draw(input, &random);
            for (int npc = 0; npc < NPCS; npc++) {
                tick->singles[index][npc] = (float)draw(input, &random);
            }
            for (int field = 0; field < ROWS * fields; field++) {
                tick->fields[index][field] = draw(&input->fields[field % fields], &random);
            }
        }
    }
    npcwhy_model_free(loaded);
}

static void set_world(Game *game, npcwhy_world *world, int number) {
    static const char *const ids[ROWS] = {"orc", "elf"};
    static const char reply[] = "{\"intent\": \"give\", \"coins\": 1.1e0}";
    const Tick *tick = &game->ticks[number];
    NOTE(game, npcwhy_set_inputs(world, tick->numbers));
    for (int input = 0; input < npcwhy_input_count(world->model); input++) {
        NOTE(game, npcwhy_set_targets(world, input, ROWS, ids, tick->fields[input]));
        if (number % 3 == 1) {
            NOTE(game, npcwhy_set_input_float(world, input, tick->singles[input][0]));
        } else if (number % 3 == 2) {
            NOTE(game, npcwhy_set_input(world, input, tick->numbers[input]));
        }
    }
    NOTE(game, npcwhy_set_param(world, 0, tick->numbers[0]));
    NOTE(game, npcwhy_set_profile(world, number % 3 - 1));
    NOTE(game, npcwhy_set_event(world, tick->event));
    NOTE(game, npcwhy_set_intent(world, number % 2 ? reply : NULL, sizeof reply - 1));
    NOTE(game, npcwhy_missing_input(world));
    npcwhy_input_info info = {0};
    double value = 0;
    NOTE(game, npcwhy_describe_input(world->model, number, NPCWHY_NONE, &info));
    NOTE(game, (int64_t)number_bits(info.step));
    NOTE(game, npcwhy_param_value(world->model, 0, number % 3 - 1, &value));
    NOTE(game, (int64_t)number_bits(value));
}

static void explain(Game *game, npcwhy_world *world, const npcwhy_state *state) {
    npcwhy_explanation *explanation = NULL;
    NOTE(game, npcwhy_explain(world, state, &explanation));
    for (int index = 0; explanation && index < npcwhy_explanation_row_count(explanation); index++) {
        const npcwhy_row *row = npcwhy_explanation_row(explanation, index);
        NOTE_TEXT(game, row->verdict);
        NOTE_TEXT(game, npcwhy_explanation_summary(explanation));
        NOTE(game, (int64_t)number_bits(row->score));
    }
    npcwhy_explanation_free(explanation);
}

static void save_and_restore(Game *game, npcwhy_state *state) {
    char json[2048];
    size_t length = 0;
    NOTE(game, npcwhy_state_save(state, json, sizeof json, &length));
    NOTE_TEXT(game, json);
    NOTE(game, npcwhy_state_restore(state, json, length, NULL));
    NOTE(game, npcwhy_state_left_out(state->model, json, length, NULL));
    NOTE(game, npcwhy_log_state(state, 0.1234565, "npc", json, sizeof json, NULL));
    NOTE_TEXT(game, json);
}

static void log_decision(Game *game, npcwhy_world *world) {
    char json[2048];
    NOTE(game, npcwhy_log_line(world, 0.1234565, "npc", json, sizeof json, NULL));
    NOTE_TEXT(game, json);
}

static void decide(Game *game, npcwhy_world *world, npcwhy_state *state, int number) {
    npcwhy_decision decisions[MOST_MACHINES] = {0};
    int32_t nodes[1];
    NOTE(game, npcwhy_decide(world, state, decisions, number % 4 ? state : NULL));
    note(game, decisions, sizeof decisions, __LINE__);
    NOTE(game, number % 8 ? 0 : npcwhy_last_intent(world));
    log_decision(game, world);
    NOTE(game, npcwhy_last_exits(world, nodes, 1));
    NOTE(game, npcwhy_last_enters(world, nodes, 1));
    NOTE(game, npcwhy_last_plan(world, 0, nodes, 1));
    NOTE(game, npcwhy_state_advance(state, 0.1234565));
    NOTE(game, npcwhy_state_set_status(state, 0, (npcwhy_status)(number % 7)));
    if (number % 5 == 0) {
        NOTE(game, npcwhy_state_set_current(state, number / 5, NULL, 0.3333335));
        NOTE(game, npcwhy_state_set_cooldown(state, number / 5, 0.6666665));
        NOTE(game, npcwhy_state_set_cell(state, number % 2, 1e-310));
    }
}

static void decide_together(Game *game, npcwhy_crowd *crowd, npcwhy_state *state, int number) {
    uint8_t results[NPCS] = {0};
    int32_t actions[NPCS * MOST_MACHINES] = {0};
    const npcwhy_crowd_output output = {results, .actions = actions};
    set_world(game, npcwhy_crowd_world(crowd), number);
    for (int input = 0; input < npcwhy_input_count(state->model); input++) {
        if (npcwhy_field_count(state->model, input) == NPCWHY_NONE) {
            NOTE(game, npcwhy_crowd_bind_input(crowd, input, game->ticks[number].singles[input],
                                               NPCWHY_FLOAT, 0));
        }
    }
    NOTE(game, npcwhy_crowd_missing_input(crowd));
    NOTE(game, npcwhy_crowd_set_state(crowd, 0, state));
    NOTE(game, npcwhy_crowd_set_status(crowd, 1, 0, NPCWHY_DONE));
    NOTE(game, npcwhy_crowd_advance(crowd, 0, NPCS, 0.0333335));
    NOTE(game, npcwhy_crowd_preview(crowd, 0, NPCS, &output));
    NOTE(game, npcwhy_crowd_decide(crowd, 0, NPCS, &output));
    note(game, results, sizeof results, __LINE__);
    note(game, actions, sizeof actions, __LINE__);
    NOTE(game, npcwhy_crowd_get_state(crowd, number % NPCS, state));
}

static void play(Game *game) {
    const npcwhy_load_options options = {.allocator = {allocate, release, game}};
    npcwhy_model *model = NULL;
    NOTE(game, npcwhy_model_load(game->json, strlen(game->json), &options, &model, NULL));
    npcwhy_world *world = npcwhy_world_create(model);
    npcwhy_state *state = npcwhy_state_create(model);
    npcwhy_crowd *crowd = npcwhy_crowd_create(model, NPCS);
    for (int number = 0; number < TICKS; number++) {
        set_world(game, world, number);
        explain(game, world, state);
        decide(game, world, state, number);
        save_and_restore(game, state);
        decide_together(game, crowd, state, number);
        save_and_restore(game, state);
    }
    npcwhy_crowd_free(crowd);
    npcwhy_state_free(state);
    npcwhy_world_free(world);
    npcwhy_model_free(model);
    watch(game, __LINE__);
}

static Buffer play_in(Game *game, Environment environment) {
    game->answers = buffer_make((npcwhy_allocator){0});
    fesetenv(FE_DFL_ENV);
    fesetround(environment.rounding);
    feraiseexcept(environment.raised);
    if (environment.flushes) {
        flush_to_zero();
    }
    if (environment.traps) {
        trap_everything();
    }
    game->expected = fingerprint();
    play(game);
    fesetenv(FE_DFL_ENV);
    require(game->changed_at == 0, "the environment differs at line %d", game->changed_at);
    return game->answers;
}

static void play_everywhere(const char *name, const char *json) {
    static Game game;
    game = (Game){.json = json};
    draw_ticks(&game);
    Buffer usual = play_in(&game, (Environment){.rounding = FE_TONEAREST});
    for (int index = 0; index < COUNT_OF(environments); index++) {
        game.meddles = environments[index].rounding == FE_DOWNWARD;
        Buffer answers = play_in(&game, environments[index]);
        require(
            span_equals((Span){answers.bytes, answers.length}, (Span){usual.bytes, usual.length}),
            "%s gives other answers in environment %d", name, index);
        buffer_release(&answers);
    }
    buffer_release(&usual);
}

TEST(every_shipped_model_plays_the_same_in_any_environment) {
    glob_t paths;
    assert_int_equal(glob("cases/*/model.json", 0, NULL, &paths), 0);
    for (size_t index = 0; index < paths.gl_pathc; index++) {
        char json[1 << 14] = "";
        FILE *file = fopen(paths.gl_pathv[index], "r");
        require(file && fread(json, 1, sizeof json - 1, file) > 0, "%s", paths.gl_pathv[index]);
        fclose(file);
        play_everywhere(paths.gl_pathv[index], json);
    }
    globfree(&paths);
}

TEST(so_do_models_that_raise_every_exception) {
    play_everywhere("the parade", parade_model);
    play_everywhere("a plan",
                    "{\"inputs\": {\"n\": {\"min\": 0, \"max\": 1}}, \"choose\": \"plan\","
                    " \"goal\": \"n > 0.9\", \"actions\": [{\"name\": \"a\", \"cost\": \"n + 0.1\","
                    " \"effects\": {\"n\": \"n * 9 + 0.01\"}}]}");
    play_everywhere(
        "extremes",
        "{\"inputs\": {\"d\": {\"min\": 0, \"max\": 1, \"default\": 1e-310}},"
        " \"intents\": {\"give\": {\"fields\": {\"coins\": {\"min\": 0, \"max\": 2}}}},"
        " \"memory\": {\"tiny\": {\"when\": \"d > 0.5\", \"set\": \"d * 1e-308\", \"halfLife\": "
        "1}},"
        " \"actions\": ["
        "  {\"name\": \"a\", \"requires\": \"d > 0 and 1 / d > 0.5\", \"score\": \"tiny * 1e308\"},"
        "  {\"name\": \"b\", \"score\": \"sin(1 / d) + cos(d * 1e300) + intent.coins / 7\"},"
        "  {\"name\": \"c\", \"score\": \"sqrt(d - 0.5) + log(d) + exp(d * 1e3) * (0 / 0)\"}]}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shipped_model_plays_the_same_in_any_environment),
        cmocka_unit_test(so_do_models_that_raise_every_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
