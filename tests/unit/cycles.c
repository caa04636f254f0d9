/* The cycles that are found in constant memory, against a plain search of the whole run. */
#include "scenario/conduct.h"
#include "support/testing.h"

enum { ACTIONS = 4, STARTS = 300, RUNS = 300 };

static const char model_text[] =
    "{\"choose\": \"first\", \"actions\": [{\"name\": \"a\"}, {\"name\": \"b\"}, "
    "{\"name\": \"c\"}, {\"name\": \"d\"}]}";

/* Stretches that repeat, between others that do not. No action follows itself. */
static void draw_run(int *run, Random *random) {
    for (int index = 0, period = 0; index < STARTS; index++) {
        period = random_below(random, 25) == 0 ? random_below(random, 7) : period;
        run[index] =
            period > 1 && index >= period ? run[index - period] : 1 + random_below(random, ACTIONS);
        run[index] =
            index > 0 && run[index] == run[index - 1] ? run[index] % ACTIONS + 1 : run[index];
    }
}

static bool has_period(const int *run, int count, int period) {
    return memcmp(run, run + period, (size_t)(count - period) * sizeof *run) == 0;
}

/* The rounds of every longest stretch that has three or more, and no shorter period that divides
 * it. */
static int count_rounds(const int *run, int period) {
    int rounds = 0;
    for (int first = 0; first + 3 * period <= STARTS; first++) {
        int count = period;
        while (first + count < STARTS && has_period(run + first, count + 1, period)) {
            count++;
        }
        bool counts =
            count >= 3 * period && (first == 0 || !has_period(run + first - 1, count + 1, period));
        for (int part = 1; counts && part < period; part++) {
            counts = period % part != 0 || !has_period(run + first, count, part);
        }
        rounds += counts ? count / period : 0;
    }
    return rounds;
}

/* With two seconds between starts. */
static Cycles watch_run(const npcwhy_model *model, const int *run, Arena *arena) {
    npcwhy_world *world = npcwhy_world_create(model);
    const Case blank = case_blank(model, arena);
    Onlooker onlooker = onlooker_make(&model->model, arena);
    Conduct conduct = conduct_make(&onlooker, 0);
    for (int index = 0; index < STARTS; index++) {
        conduct_see(
            &onlooker, &conduct,
            &(Turn){&blank, world, 0, run[index], .time = (Microseconds)2 * SECOND * index});
    }
    conduct_end(&onlooker, &conduct, (Microseconds)2 * SECOND * STARTS);
    npcwhy_world_free(world);
    return onlooker.cycles;
}

TEST(every_cycle_is_found_with_its_period_and_its_rounds) {
    Arena arena = tool_arena();
    npcwhy_model *model = compiled_model_create(&(Source){"model", span_of(model_text)},
                                                tool_allocator, &(Diagnostics){.arena = &arena});
    int found = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++, arena_reset(&arena)) {
        int run[STARTS], rounds[LONGEST_CYCLE + 1] = {0};
        draw_run(run, &(Random){seed});
        const Cycles cycles = watch_run(model, run, &arena);
        for (int index = 0; index < cycles.count; index++) {
            const Cycle *cycle = &cycles.items[index];
            rounds[cycle->length] += (int)cycle->times;
            assert_number(cycle_period(cycle), 2 * cycle->length);
        }
        for (int period = 2; period <= LONGEST_CYCLE; period++) {
            assert_int_equal(rounds[period], count_rounds(run, period));
        }
        found += cycles.count;
    }
    assert_true(found > RUNS);
    npcwhy_model_free(model);
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cycle_is_found_with_its_period_and_its_rounds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
