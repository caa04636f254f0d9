/* The game has set a locale that writes 0.5 as 0,5. library.mk builds one and points LOCPATH at it.
 */
#include "support/fixture.h"
#include "support/testing.h"

#include <locale.h>

/* The exponent and the long number are the forms that go through the C library. */
static const char json[] =
    "{\"inputs\": {\"leak\": {\"min\": 0, \"max\": 1}, \"urgency\": {\"min\": 0, \"max\": 1}},"
    " \"memory\": {\"alarm\": {\"when\": \"leak > 0.9\", \"set\": \"1\", \"keep\": 2.5}},"
    " \"margin\": 1.5e-1, \"actions\": [{\"name\": \"repair\", \"score\": \"leak * "
    "1.00000000000000001\"},"
    "  {\"name\": \"help\", \"score\": \"urgency\"}]}";

static void use_commas(void) {
    require(setlocale(LC_ALL, "comma"), "there is no locale named comma in LOCPATH");
    assert_string_equal(localeconv()->decimal_point, ",");
}

TEST(numbers_are_read_and_written_with_points) {
    use_commas();
    npcwhy_model *model = fixture_load(json);
    npcwhy_world *world = npcwhy_world_create(model);
    npcwhy_state *state = npcwhy_state_create(model);
    npcwhy_state_set_current(state, npcwhy_find_node(model, "repair"), NULL, 1.25);
    npcwhy_state_set_cell(state, 0, 1.0 / 3);
    npcwhy_set_inputs(world, (const double[]){0.8, 0.94});

    char saved[256];
    size_t length = 0;
    assert_int_equal(npcwhy_state_save(state, saved, sizeof saved, &length), NPCWHY_OK);
    assert_contains(saved, "1.25");
    assert_contains(saved, "0.333333333");
    assert_int_equal(npcwhy_state_restore(state, saved, length, NULL), NPCWHY_OK);

    npcwhy_explanation *explanation = NULL;
    assert_int_equal(npcwhy_explain(world, state, &explanation), NPCWHY_OK);
    assert_contains(npcwhy_explanation_summary(explanation), "0.14, less than the margin of 0.15");
    assert_string_equal(localeconv()->decimal_point, ",");

    npcwhy_explanation_free(explanation);
    npcwhy_state_free(state);
    npcwhy_world_free(world);
    npcwhy_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_and_written_with_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
