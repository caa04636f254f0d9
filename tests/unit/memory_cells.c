#include "support/npc.h"

/* The action is `yes` while the condition holds. */
#define WATCHER(cells, condition)                                                                  \
    "{'inputs': {'x': {'min': 0, 'max': 100}}, 'memory': {" cells "}, 'choose': 'first',"          \
    " 'actions': [{'name': 'yes', 'requires': '" condition "'}, {'name': 'no'}]}"

TEST(a_latch_keeps_its_truth_between_its_thresholds) {
    Npc npc = npc_start(WATCHER("'near': {'on': 'x <= 10', 'off': 'x > 15'}", "near"));
    assert_decides(&npc, "x=12", "no");
    assert_decides(&npc, "x=10", "yes");
    assert_decides(&npc, "x=15", "yes");
    assert_decides(&npc, "x=15.000000001", "no");
    npc_stop(&npc);
}

TEST(a_dwell_must_pass_unbroken_either_way) {
    Npc npc =
        npc_start(WATCHER("'near': {'on': 'x <= 10', 'off': 'x > 15', 'dwell': 0.4}", "near"));
    assert_decides(&npc, "x=20", "no");
    assert_decides(&npc, "wait=9 x=5", "no");
    assert_decides(&npc, "wait=0.3 x=12", "no");
    assert_decides(&npc, "wait=0.3 x=5", "no");
    assert_decides(&npc, "wait=0.399999", "no");
    assert_decides(&npc, "wait=0.000001", "yes");
    assert_decides(&npc, "wait=9 x=20", "yes");
    assert_decides(&npc, "wait=0.3", "yes");
    assert_decides(&npc, "wait=0.1", "no");
    npc_stop(&npc);
}

TEST(a_trace_halves_in_each_half_life) {
    Npc npc =
        npc_start(WATCHER("'noise': {'when': 'x > 0', 'set': 'x', 'halfLife': 8}", "noise == 2"));
    assert_decides(&npc, "x=2", "yes");
    assert_decides(&npc, "x=8", "no");
    assert_decides(&npc, "wait=8 x=0", "no");
    assert_decides(&npc, "wait=8", "yes");
    assert_decides(&npc, "", "yes");
    assert_decides(&npc, "wait=0.001", "no");
    npc_stop(&npc);
}

TEST(a_kept_trace_drops_at_its_deadline) {
    Npc npc = npc_start(WATCHER("'seen': {'when': 'x > 0', 'keep': 5}", "seen == 1"));
    assert_decides(&npc, "x=0", "no");
    assert_decides(&npc, "x=1", "yes");
    assert_decides(&npc, "wait=4", "yes");
    assert_decides(&npc, "wait=4.999999 x=0", "yes");
    assert_decides(&npc, "wait=0.000001", "no");
    npc_stop(&npc);
}

TEST(a_trace_can_count) {
    Npc npc =
        npc_start(WATCHER("'hits': {'when': 'x > 0', 'set': 'hits + 1', 'keep': 5}", "hits >= 3"));
    assert_decides(&npc, "x=1", "no");
    assert_decides(&npc, "wait=1", "no");
    assert_decides(&npc, "wait=1", "yes");
    assert_decides(&npc, "wait=5", "no");
    npc_stop(&npc);
}

TEST(eight_tenths_end_a_cooldown_of_eight_tenths) {
    Npc npc = npc_start("{'inputs': {}, 'choose': 'first',"
                        " 'actions': [{'name': 'dash', 'cooldown': 0.8}, {'name': 'walk'}]}");
    assert_decides(&npc, "current=dash done", "walk");
    for (int i = 0; i < 7; i++) {
        assert_decides(&npc, "wait=0.1", "walk");
    }
    assert_decides(&npc, "wait=0.1", "dash");
    npc_stop(&npc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_latch_keeps_its_truth_between_its_thresholds),
        cmocka_unit_test(a_dwell_must_pass_unbroken_either_way),
        cmocka_unit_test(a_trace_halves_in_each_half_life),
        cmocka_unit_test(a_kept_trace_drops_at_its_deadline),
        cmocka_unit_test(a_trace_can_count),
        cmocka_unit_test(eight_tenths_end_a_cooldown_of_eight_tenths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
