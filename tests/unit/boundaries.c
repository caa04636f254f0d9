/* Boundary tables of seeded random models, against the naive selector and against mutate. */
#include "analyze/boundaries/boundaries.h"
#include "analyze/coverage/coverage.h"
#include "analyze/mutate/mutate.h"
#include "scenario/expect.h"
#include "scenario/json_tree.h"
#include "support/naive.h"
#include "support/testing.h"

static Situation situation_of(const Case *snapshot, const RandomModel *model) {
    const StateLayout *layout = &snapshot->model->layout;
    const double *values = snapshot->state->values;
    const int scalars = random_scalar_count(model);
    Situation situation = situation_empty();
    memcpy(situation.inputs, snapshot->inputs, (size_t)scalars * sizeof(double));
    if (model->shape.features & FEATURE_TARGETS) {
        const CaseList *list = &snapshot->lists[scalars];
        situation.target_count = list->count;
        memcpy(situation.ids, list->ids, (size_t)list->count * sizeof *list->ids);
        memcpy(situation.fields, list->fields, (size_t)list->count * FIELD_COUNT * sizeof(double));
    }
    const char *target = snapshot->state->targets[0].text;
    situation.state.action = (int)values[layout->machines->action];
    situation.state.status = (npcwhy_status)values[layout->machines->status];
    situation.state.target = *target ? target : NULL;
    for (int position = 0; position < layout->count; position++) {
        const StateVariable *variable = &layout->variables[position];
        if (variable->kind == STATE_ELAPSED) {
            situation.state.elapsed[variable->depth] = values[position];
        } else if (variable->kind == STATE_COOLDOWN) {
            situation.state.cooldowns[variable->owner] = values[position];
        }
    }
    return situation;
}

static void check_row(const Case *snapshot, const RandomModel *model) {
    const Situation situation = situation_of(snapshot, model);
    const NaiveResult naive = naive_decide(model, &situation);
    const Choice expected = snapshot->expect->action.items[0].choice;
    const char *target = naive.decision.target < 0 ? "" : situation.ids[naive.decision.target];
    const bool agrees = expected.node == naive.decision.action &&
                        strcmp(expected.target ? expected.target : "", target) == 0 &&
                        snapshot->expect->reason == (int)naive.decision.reason;
    if (!agrees && !naive.borderline) {
        situation_print(&situation, model);
        fail_msg("the naive selector disagrees with \"%s\"", snapshot->name);
    }
}

/* The rows that are a step either side of an edge must not decide alike. */
static void check_crossing(const BoundaryRow *below, const BoundaryRow *above) {
    const Choice first = below->snapshot.expect->action.items[0].choice;
    const Choice second = above->snapshot.expect->action.items[0].choice;
    require(first.node != second.node || (first.target && strcmp(first.target, second.target) != 0),
            "\"%s\" decides as \"%s\" does", below->snapshot.name, above->snapshot.name);
}

static void check_contests(const Boundaries *table) {
    for (int index = 2; index < table->row_count; index++) {
        const BoundaryRow *below = &table->rows[index - 2], *above = &table->rows[index];
        const char *name = below->snapshot.name;
        if (below->boundary == above->boundary &&
            (strstr(name, "margin") || strstr(name, "a tie"))) {
            check_crossing(below, above);
        }
    }
}

static void check_nothing_is_left(const Boundaries *table, const npcwhy_model *model,
                                  Arena *arena) {
    Baseline baseline = baseline_make(model, arena);
    Tracker tracker = tracker_make(model, coverage_counts, arena);
    for (int index = 0; index < table->row_count; index++) {
        baseline_add(&baseline, &table->rows[index].snapshot);
        tracker_see(&tracker, &table->rows[index].snapshot);
    }
    const Edits edits = edits_list(&model->model, arena);
    const Catches catches = {model, edits, edits_none_caught(&edits, arena)};
    baseline_sift(&baseline, &edits, catches.catchers, NULL);
    const Mutation mutation = mutate(&catches, NULL, arena);
    for (int index = 0; index < mutation.count; index++) {
        require(mutation.results[index].verdict != EDIT_MISSED, "the table misses: %s",
                mutation.results[index].edit->text);
    }
    const CoverageList sides = coverage_sum_up(&tracker, NULL, arena).parts[COVERAGE_SIDES];
    require(sides.missed_count == 0, "the table does not reach: %s", sides.missed[0]);
    tracker_release(&tracker);
    baseline_release(&baseline);
}

static Cases rows_of(const Boundaries *table, Arena *arena) {
    Cases cases = {0};
    for (int index = 0; index < table->row_count; index++) {
        *TOOL_PUSH(arena, cases.items, cases.count) = table->rows[index].snapshot;
    }
    return cases;
}

static const char *row_text(const BoundaryRow *row, Arena *arena) {
    const Json json = case_to_json(&row->snapshot, NULL, arena);
    return json_tree_text(&json, arena);
}

/* Earlier rows are only hints: with each one's name on another's world, nothing may be left. */
static void check_precedents(const Boundaries *table, const Case *base, Arena *arena) {
    const Cases earlier = rows_of(table, arena);
    const Boundaries again = boundaries_find(base, earlier, NULL, arena);
    assert_int_equal(again.row_count, table->row_count);
    for (int index = 0; index < table->row_count; index++) {
        assert_string_equal(row_text(&again.rows[index], arena),
                            row_text(&table->rows[index], arena));
    }
    for (int index = 0; index < earlier.count; index++) {
        earlier.items[index].name = table->rows[(index + 1) % earlier.count].snapshot.name;
    }
    const Boundaries misled = boundaries_find(base, earlier, NULL, arena);
    check_contests(&misled);
    check_nothing_is_left(&misled, base->model, arena);
}

static int check_model(uint64_t seed, ModelShape shape, bool completely) {
    const RandomModel model = random_model(seed, shape);
    npcwhy_model *loaded = random_model_load(&model);
    Arena arena = tool_arena();
    const Case base = case_blank(loaded, &arena);
    const Boundaries table = boundaries_find(&base, (Cases){0}, NULL, &arena);
    for (int index = 0; index < table.row_count && !(shape.features & ~(unsigned)FEATURES_NAIVE);
         index++) {
        check_row(&table.rows[index].snapshot, &model);
    }
    check_contests(&table);
    if (completely) {
        check_nothing_is_left(&table, loaded, &arena);
    }
    if (completely && seed % 2 == 0) {
        check_precedents(&table, &base, &arena);
    }
    arena_release(&arena);
    npcwhy_model_free(loaded);
    return table.row_count;
}

static void check_models(int count, ModelShape shape, bool completely) {
    int rows = 0;
    for (int seed = 1; seed <= count; seed++) {
        rows += check_model((uint64_t)seed, shape, completely);
    }
    assert_true(rows > 10 * count);
}

TEST(flat_tables_agree_and_leave_nothing) {
    check_models(25, (ModelShape){3, 2, 3, 1, 20, FEATURES_FLAT}, true);
}

TEST(tables_of_every_naive_feature_agree) {
    check_models(12, (ModelShape){3, 2, 4, 1, 10, FEATURES_NAIVE}, false);
}

TEST(tables_of_machines_leave_nothing) {
    const unsigned features = FEATURES_FLAT | FEATURE_GROUPS | FEATURE_TIMERS | FEATURE_SEQUENCES |
                              FEATURE_STATES | FEATURE_STACK;
    check_models(6, (ModelShape){2, 2, 4, 1, 10, features}, true);
}

TEST(a_step_is_about_a_tenth_of_the_first_digit) {
    const double steps[][2] = {{0, 0.01}, {0.15, 0.01},    {0.05, 0.01}, {1, 0.1},
                               {50, 1},   {0.004, 0.0001}, {-1200, 100}};
    for (int index = 0; index < COUNT_OF(steps); index++) {
        assert_number(step_beside(steps[index][0]), steps[index][1]);
    }
    assert_number(step_beside_seconds(30), 0.1);
    assert_number(step_beside_seconds(0.4), 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_tables_agree_and_leave_nothing),
        cmocka_unit_test(tables_of_every_naive_feature_agree),
        cmocka_unit_test(tables_of_machines_leave_nothing),
        cmocka_unit_test(a_step_is_about_a_tenth_of_the_first_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
