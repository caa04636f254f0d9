/* The structured program against the flat one, which explanations and searches read: every bit that
 * a game can see must be the same, at any effort and on any instruction set. */
#include "structure/structure.h"
#include "program/vectors.h"
#include "support/fixture.h"
#include "support/parade.h"
#include "support/player.h"
#include "support/random_model.h"
#include "support/seeded_model.h"
#include "support/testing.h"

#include <stdio.h>

enum { DECISIONS = 120, LIST_LIMIT = 64 };

typedef struct {
    const char *json;
    Player player; /* whose world runs the flat program */
    npcwhy_world *world;
    npcwhy_decision *decisions;
    npcwhy_state *flat_next, *next;
} Pair;

static void insist_that(const Pair *pair, bool holds, const char *claim) {
    if (!holds) {
        fputs(pair->json, stderr);
        player_print(&pair->player);
    }
    require(holds, "not so that %s", claim);
}

#define INSIST(pair, condition) insist_that(pair, condition, #condition)

/* ---- Comparing ---- */

static void compare_states(const Pair *pair) {
    const StateLayout *layout = &pair->next->model->layout;
    for (int index = 0; index < layout->count; index++) {
        INSIST(pair,
               number_bits(pair->next->values[index] + 0.0) ==
                       number_bits(pair->flat_next->values[index] + 0.0) ||
                   (isnan(pair->next->values[index]) && isnan(pair->flat_next->values[index])));
    }
    for (int index = 0; index < layout->target_count; index++) {
        INSIST(pair,
               !strcmp(pair->next->targets[index].text, pair->flat_next->targets[index].text));
    }
}

static void compare_levels(const Pair *pair, int32_t (*list)(npcwhy_world *, int32_t *, int32_t)) {
    int32_t flat[LIST_LIMIT] = {0}, structured[LIST_LIMIT] = {0};
    INSIST(pair,
           list(pair->player.world, flat, LIST_LIMIT) == list(pair->world, structured, LIST_LIMIT));
    INSIST(pair, memcmp(flat, structured, sizeof flat) == 0);
}

static void compare_plans(const Pair *pair) {
    for (int group = ROOT; group < pair->player.model->node_count; group++) {
        int32_t flat[LIST_LIMIT] = {0}, structured[LIST_LIMIT] = {0};
        INSIST(pair, npcwhy_last_plan(pair->player.world, group, flat, LIST_LIMIT) ==
                         npcwhy_last_plan(pair->world, group, structured, LIST_LIMIT));
        INSIST(pair, memcmp(flat, structured, sizeof flat) == 0);
    }
}

static void compare_decision(Pair *pair) {
    Player *player = &pair->player;
    player_decide(player, pair->flat_next);
    case_apply(&player->now, pair->world);
    assert_int_equal(npcwhy_decide(pair->world, player->now.state, pair->decisions, pair->next),
                     NPCWHY_OK);
    INSIST(pair, memcmp(pair->decisions, player->decisions,
                        (size_t)player->model->machine_count * sizeof *pair->decisions) == 0);
    compare_states(pair);
    compare_levels(pair, npcwhy_last_enters);
    compare_levels(pair, npcwhy_last_exits);
    compare_plans(pair);
    INSIST(pair, npcwhy_last_intent(pair->world) == npcwhy_last_intent(player->world));
}

/* With little effort, variants stand for ranges of actions, or for all of them. Gives what the
 * structure had, in `seen`. */
static void compare(const char *json, uint64_t seed, Structure *seen) {
    static const int efforts[] = {STRUCTURE_USUAL_EFFORT, STRUCTURE_USUAL_EFFORT, 0, 1, 2};
    Arena arena = tool_arena();
    vectors_limit((Vectors)(VECTORS_PORTABLE + seed % 3));
    npcwhy_model *model = load_as_tools_do(json);
    Pair pair = {json, .player = player_make(model, seed, &arena)};
    assert_true(compiled_model_structure(model, efforts[seed / 4 % COUNT_OF(efforts)]));
    pair.world = npcwhy_world_create(model);
    pair.decisions = ARENA_NEW(&arena, npcwhy_decision, model->model.machine_count);
    pair.flat_next = state_create_in(model, &arena);
    pair.next = state_create_in(model, &arena);
    for (int turn = 0; turn < DECISIONS; turn++) {
        if (turn % 4 == 3) {
            player_jump(&pair.player, turn % 8 == 7);
        }
        player_let_things_happen(&pair.player, true);
        compare_decision(&pair);
        npcwhy_state_copy(pair.player.now.state, pair.next);
    }
    seen->array_count += model->structure->array_count;
    seen->region_count += model->structure->region_count;
    vectors_limit(VECTORS_BEST);
    npcwhy_world_free(pair.world);
    player_release(&pair.player);
    npcwhy_model_free(model);
    arena_release(&arena);
}

static void compare_seeded(ModelSize size, int count) {
    Structure seen = {0};
    for (uint64_t seed = 0; seed < seed_count(count); seed++) {
        Arena arena = tool_arena();
        const SeededModel trial = seeded_model(seed, size, &arena);
        npcwhy_model_free(trial.loaded);
        compare(trial.json, seed, &seen);
        arena_release(&arena);
    }
    assert_true(seen.array_count > 0 && seen.region_count > 0);
}

TEST(small_models_decide_alike) {
    compare_seeded(SMALL_MODEL, 120);
}

TEST(casts_decide_alike) {
    compare_seeded(CAST_MODEL, 120);
}

TEST(large_models_decide_alike) {
    compare_seeded(LARGE_MODEL, 10);
}

TEST(deep_and_wide_random_models_decide_alike) {
    Structure seen = {0};
    for (uint64_t seed = 0; seed < seed_count(60); seed++) {
        Arena arena = tool_arena();
        Random random = {seed};
        const uint64_t bits = random_next(&random);
        const unsigned features = (unsigned)(bits | bits >> 32);
        const RandomModel model = random_model(
            seed, (ModelShape){4, 3, 8 + (int)(seed % 24), 3, 10, features & FEATURES_ALL});
        Buffer text = tool_buffer();
        random_model_write(&model, NULL, &text);
        compare(buffer_finish(&text, &arena), seed, &seen);
        arena_release(&arena);
    }
}

TEST(a_machine_with_targets_gives_its_own_reason_for_selecting_nothing) {
    static const char json[] =
        "{\"inputs\": {\"free\": \"bool\", \"things\": {\"each\": {\"near\": \"bool\"}}},"
        " \"choose\": \"all\", \"actions\": [{\"name\": \"hands\", \"targets\": \"things\","
        "   \"rules\": [{\"when\": \"target.near\", \"do\": \"take\"}],"
        "   \"actions\": [{\"name\": \"take\", \"score\": 1, \"requires\": \"free\"}]}]}";
    Structure seen = {0};
    for (uint64_t seed = 0; seed < 3; seed++) {
        compare(json, seed, &seen);
    }
}

TEST(every_function_and_curve_decides_alike) {
    Structure seen = {0};
    for (uint64_t seed = 0; seed < 3; seed++) {
        compare(parade_model, seed, &seen);
    }
}

/* ---- Arrays ---- */

/* `$` is an input, and `#` a constant. Some give NaN or an infinity. */
static const char *const formulas[] = {
    "clamp(# * $ + #, 0, 1) * clamp($ + #, 0, 1) * $ * #",
    "$ * # + $",
    "$ - #",
    "# / ($ - #)",
    "pow($, # * 4) + pow($ - #, 2)",
    "logistic($, #, 8)",
    "sqrt($ - #) * abs($ - $)",
    "log($) + floor($ * 4) + sin($ + #) * cos($)",
    "min($, #) + max($, $) + min(1 / $, log($)) + max(log($), sqrt($ - #))",
    "if($ < #, $, #) + if($ <= $ and not $ == #, 1, $)",
    "if(log($) == log($) or $ > #, #, $)",
    "shared * #",
    "#",
};

static void write_formula(const char *formula, Random *random, Buffer *json) {
    for (; *formula; formula++) {
        if (*formula == '$') {
            buffer_format(json, "x%d", random_below(random, 6));
        } else if (*formula == '#') {
            buffer_format(json, "%d / 10", 1 + random_below(random, 10));
        } else {
            buffer_append(json, formula, 1);
        }
    }
}

/* Its options draw on a few formulas, so that they are all alike, or fall into like sets. */
static void write_group(Random *random, int count, bool has_groups, int *names, Buffer *json) {
    const int first = random_below(random, COUNT_OF(formulas)), kinds = 1 + random_below(random, 3);
    const int extras = random_below(random, 8);
    buffer_format(json, "\"margin\": 0.1, %s \"actions\": [",
                  extras == 0 ? "\"cutoff\": 0.2," : "");
    for (int index = 0; index < count; index++) {
        buffer_format(json, "%s{\"name\": \"a%d\", \"score\": \"", index ? "," : "", (*names)++);
        write_formula(formulas[(first + random_below(random, kinds)) % COUNT_OF(formulas)], random,
                      json);
        buffer_text(json, "\"");
        if (extras == 1 || (extras == 2 && random_one_in(random, 2))) {
            write_formula(", \"requires\": [\"$ > #\", \"$ + # > $\"]", random, json);
        }
        buffer_text(json, extras == 3 ? ", \"switchCost\": 0.1, \"bonus\": 0.1" : "");
        if (has_groups && index % 3 == 0) {
            buffer_text(json, ", ");
            write_group(random, 2 + random_below(random, 6), false, names, json);
        }
        buffer_text(json, "}");
    }
    buffer_text(json, "]");
}

static const char *wide_model(uint64_t seed, Arena *arena) {
    static const int counts[] = {5, 8, 9, 16, 23, 64, 65, 131};
    Random random = {seed};
    Buffer json = tool_buffer();
    int names = 0;
    buffer_text(&json, "{\"values\": {\"shared\": \"x0 * x1 + x2\"}, \"inputs\": {");
    for (int input = 0; input < 6; input++) {
        buffer_format(&json, "%s\"x%d\": {\"min\": 0, \"max\": 1}", input ? "," : "", input);
    }
    buffer_text(&json, "}, ");
    write_group(&random, counts[seed % COUNT_OF(counts)], seed % 5 == 0, &names, &json);
    buffer_text(&json, "}");
    return buffer_finish(&json, arena);
}

TEST(scores_in_lanes_have_the_same_bits) {
    Structure seen = {0};
    for (uint64_t seed = 0; seed < seed_count(80); seed++) {
        Arena arena = tool_arena();
        compare(wide_model(seed, &arena), seed, &seen);
        arena_release(&arena);
    }
    assert_true(seen.array_count >= 80);
}

/* ---- Size ---- */

static int longest_variant(const Structure *structure) {
    int longest = 0;
    for (int index = 0; index < structure->variant_count; index++) {
        const Statement *start = structure->statements + structure->variants[index].start;
        int length = 0;
        while (start[length].kind != STATEMENT_STOP) {
            length++;
        }
        longest = length > longest ? length : longest;
    }
    return longest;
}

static int longest_variant_of_ring(int states) {
    Arena arena = tool_arena();
    Buffer json = tool_buffer();
    buffer_text(&json, "{\"inputs\": {\"go\": \"bool\"}, \"choose\": \"states\", \"actions\": [");
    for (int state = 0; state < states; state++) {
        buffer_format(&json, "%s{\"name\": \"s%d\"}", state ? "," : "", state);
    }
    buffer_text(&json, "], \"transitions\": [");
    for (int state = 0; state < states; state++) {
        buffer_format(&json, "%s{\"from\": \"s%d\", \"when\": \"go\", \"to\": \"s%d\"}",
                      state ? "," : "", state, (state + 1) % states);
    }
    buffer_text(&json, "]}");
    npcwhy_model *model = fixture_load(buffer_finish(&json, &arena));
    const int longest = longest_variant(model->structure) + model->structure->region_count;
    npcwhy_model_free(model);
    arena_release(&arena);
    return longest;
}

TEST(a_state_costs_the_same_in_a_table_of_any_size) {
    assert_int_equal(longest_variant_of_ring(500), longest_variant_of_ring(5));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_models_decide_alike),
        cmocka_unit_test(casts_decide_alike),
        cmocka_unit_test(large_models_decide_alike),
        cmocka_unit_test(deep_and_wide_random_models_decide_alike),
        cmocka_unit_test(a_machine_with_targets_gives_its_own_reason_for_selecting_nothing),
        cmocka_unit_test(every_function_and_curve_decides_alike),
        cmocka_unit_test(scores_in_lanes_have_the_same_bits),
        cmocka_unit_test(a_state_costs_the_same_in_a_table_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
