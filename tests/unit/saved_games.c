/* A saved game outlives a patch of the model, and an upgrade of the library. */
#include "platform/file.h"
#include "support/fixture.h"
#include "support/reading.h"
#include "support/testing.h"

#include <glob.h>
#include <stdio.h>

enum { LONGEST_STATE = 4096 };

static const char *save(Reading *reading, const npcwhy_state *state) {
    char *text = ARENA_NEW(&reading->arena, char, LONGEST_STATE);
    assert_int_equal(npcwhy_state_save(state, text, LONGEST_STATE, NULL), NPCWHY_OK);
    return text;
}

static const char *restore_and_save(Reading *reading, npcwhy_state *state, const char *json) {
    assert_int_equal(npcwhy_state_restore(state, json, strlen(json), NULL), NPCWHY_OK);
    return save(reading, state);
}

static npcwhy_errors *left_out(const npcwhy_model *model, const char *json) {
    npcwhy_errors *parts = NULL;
    assert_int_equal(npcwhy_state_left_out(model, json, strlen(json), &parts), NPCWHY_OK);
    return parts;
}

/* The model after the patch. Each saved text below comes from some model before it. */
static const char patched[] =
    "{~inputs~: {~foes~: {~each~: {}, ~default~: []}}, ~choose~: ~first~,"
    " ~memory~: {~latch~: {~on~: true, ~dwell~: 9}, ~trace~: {~when~: false, ~keep~: 9}},"
    " ~actions~: [{~name~: ~idle~, ~cooldown~: 3},"
    "  {~name~: ~duty~, ~choose~: ~states~, ~transitions~: [{~on~: ~hit~, ~push~: ~duck~}],"
    "   ~actions~: [{~name~: ~walk~}, {~name~: ~duck~}, {~name~: ~aim~, ~targets~: ~foes~}]}]}";

#define WALK "~current~: {~action~: ~walk~, ~elapsed~: 2}"

READING_TEST(all_that_still_fits_is_restored_and_the_rest_is_listed) {
    static const struct {
        const char *saved, *fits, *message;
        int count;
    } patches[] = {
        {"{" WALK ", ~memory~: {~gone~: true, ~trace~: 0.5}, ~timers~: {~gone~: 1, ~trace~: 2}}",
         "{" WALK ", ~memory~: {~trace~: 0.5}, ~timers~: {~trace~: 2}}", "memory cell ~gone~", 2},
        {"{~memory~: {~trace~: true, ~latch~: true}, ~timers~: {~trace~: 1, ~latch~: 2}}",
         "{~memory~: {~latch~: true}, ~timers~: {~latch~: 2}}", "trace must be a number", 2},
        {"{~memory~: {~latch~: 0.4}, ~timers~: {~latch~: 30}}", "{}", "true or false", 2},
        {"{~memory~: {~latch~: 1}, ~timers~: {~latch~: 30}}", "{~memory~: {~latch~: true}}",
         "another kind of cell", 1},
        {"{~memory~: {~trace~: ~NaN~}}", "{}", "only finite", 1},
        {"{~cooldowns~: {~walk~: 1, ~gone~: 1, ~idle~: 2}}", "{~cooldowns~: {~idle~: 2}}",
         "~walk~ has no ~cooldown~", 2},
        {"{~current~: {~action~: ~gone~, ~target~: ~orc~}, ~cooldowns~: {~idle~: 2}}",
         "{~cooldowns~: {~idle~: 2}}", "action ~gone~", 1},
        {"{~current~: {~action~: ~gone~}, ~stack~: [~walk~]}", "{}", "~walk~ was suspended by", 2},
        {"{~current~: {~action~: ~duty~}}", "{}", "is a group", 1},
        {"{~current~: {~action~: ~walk:fast~, ~target~: null}}", "{}", "~walk:fast~", 1},
        {"{~current~: {~action~: ~aim:high~, ~target~: ~orc~}}", "{}", "~aim:high~", 1},
        {"{~current~: {~action~: ~walk~, ~elapsed~: 2, ~groups~: {~gone~: 5, ~duty~: 7}}}",
         "{~current~: {~action~: ~walk~, ~elapsed~: 2, ~groups~: {~duty~: 7}}}", "~gone~", 1},
        {"{~current~: {~action~: ~idle~, ~status~: ~done~, ~groups~: {~duty~: 7}}}",
         "{~current~: {~action~: ~idle~, ~status~: ~done~}}", "not a group above", 1},
        {"{~current~: {~action~: ~walk~, ~target~: ~orc~, ~elapsed~: 2}}", "{" WALK "}",
         "takes no target", 1},
        {"{~current~: [null, {~action~: ~walk~, ~elapsed~: 2}, {~action~: ~idle~}]}", "{" WALK "}",
         "cannot both be current", 1},
        {"{" WALK ", ~stack~: [{~action~: ~aim~}, {~action~: ~gone~}, {~action~: ~idle~},"
         " {~action~: ~duty~}, {~action~: ~duck~, ~elapsed~: 4}]}",
         "{" WALK ", ~stack~: [~aim~, {~action~: ~duck~, ~elapsed~: 4}]}", "no ~push~", 3},
    };
    npcwhy_model *model = fixture_load(reading_quote(reading, patched));
    npcwhy_state *state = npcwhy_state_create(model);
    for (int index = 0; index < COUNT_OF(patches); index++) {
        const char *saved = reading_quote(reading, patches[index].saved);
        const char *fits = reading_quote(reading, patches[index].fits);
        const char *restored = restore_and_save(reading, state, saved);
        assert_string_equal(restored, restore_and_save(reading, state, fits));
        assert_null(left_out(model, fits));
        npcwhy_errors *parts = left_out(model, saved);
        assert_contains(npcwhy_errors_text(parts), reading_quote(reading, patches[index].message));
        assert_int_equal(npcwhy_errors_count(parts), patches[index].count);
        npcwhy_errors_free(parts);
    }
    npcwhy_state_free(state);
    npcwhy_model_free(model);
}

READING_TEST(a_state_that_has_gained_targets_keeps_its_place_in_the_table) {
    npcwhy_model *model = fixture_load(reading_quote(
        reading, "{~inputs~: {~foes~: {~each~: {}}}, ~choose~: ~states~,"
                 " ~actions~: [{~name~: ~walk~}, {~name~: ~aim~, ~targets~: ~foes~}]}"));
    npcwhy_world *world = npcwhy_world_create(model);
    npcwhy_state *state = npcwhy_state_create(model);
    const char *saved = reading_quote(reading, "{~current~: {~action~: ~aim~, ~target~: null}}");
    npcwhy_errors *parts = left_out(model, saved);
    assert_contains(npcwhy_errors_text(parts), "was saved without one");
    /* The player may save again before the NPC next decides. */
    restore_and_save(reading, state, restore_and_save(reading, state, saved));

    static const char *const ids[] = {"orc"};
    npcwhy_decision decision;
    npcwhy_set_targets(world, 0, 1, ids, NULL);
    assert_int_equal(npcwhy_decide(world, state, &decision, NULL), NPCWHY_OK);
    assert_int_equal(decision.action, npcwhy_find_node(model, "aim"));
    assert_int_equal(decision.target, 0);
    npcwhy_errors_free(parts);
    npcwhy_state_free(state);
    npcwhy_world_free(world);
    npcwhy_model_free(model);
}

READING_TEST(nobody_rests_for_an_action_that_was_saved_without_its_target) {
    npcwhy_model *model = fixture_load(reading_quote(
        reading, "{~inputs~: {~foes~: {~each~: {}}}, ~actions~: [{~name~: ~aim~, ~targets~: ~foes~,"
                 " ~score~: 1, ~cooldown~: {~seconds~: 2, ~per~: ~target~}}]}"));
    npcwhy_world *world = npcwhy_world_create(model);
    npcwhy_state *state = npcwhy_state_create(model);
    restore_and_save(reading, state, reading_quote(reading, "{~current~: ~aim~}"));
    npcwhy_decision decision;
    npcwhy_set_targets(world, 0, 0, NULL, NULL);
    assert_int_equal(npcwhy_decide(world, state, &decision, state), NPCWHY_OK);
    char saved[LONGEST_STATE];
    npcwhy_state_save(state, saved, sizeof saved, NULL);
    assert_contains(saved, "\"cooldowns\": {}");
    npcwhy_state_free(state);
    npcwhy_world_free(world);
    npcwhy_model_free(model);
}

static void restore_each_line(Reading *reading, const npcwhy_model *model, const char *path) {
    FILE *file = fopen(path, "r");
    require(file, "%s cannot be opened", path);
    npcwhy_state *state = npcwhy_state_create(model);
    int count = 0;
    for (char line[LONGEST_STATE]; fgets(line, sizeof line, file); count++) {
        line[strcspn(line, "\n")] = '\0';
        assert_string_equal(restore_and_save(reading, state, line), line);
        assert_null(left_out(model, line));
    }
    assert_int_not_equal(count, 0);
    npcwhy_state_free(state);
    fclose(file);
}

READING_TEST(states_that_version_1_0_0_saved_are_restored_whole) {
    glob_t models;
    assert_int_equal(glob("tests/data/released/states/*.model.json", 0, NULL, &models), 0);
    for (size_t index = 0; index < models.gl_pathc; index++) {
        const char *path = models.gl_pathv[index];
        const Source *source = file_read(path, &reading->arena, &reading->diagnostics);
        npcwhy_model *model = fixture_load(source->text.start);
        buffer_append(&reading->text, path, strlen(path) - strlen("model.json"));
        buffer_text(&reading->text, "saved.jsonl");
        restore_each_line(reading, model, reading_take_text(reading));
        npcwhy_model_free(model);
    }
    globfree(&models);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(all_that_still_fits_is_restored_and_the_rest_is_listed),
        reading_test(a_state_that_has_gained_targets_keeps_its_place_in_the_table),
        reading_test(nobody_rests_for_an_action_that_was_saved_without_its_target),
        reading_test(states_that_version_1_0_0_saved_are_restored_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
