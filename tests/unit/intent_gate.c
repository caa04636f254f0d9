#include "support/npc.h"

static const char trader[] =
    "{'inputs': {'robbed': {'type': 'bool', 'default': false}},"
    " 'intents': {'leave': {}, 'offer': {'fields': {'price': {'min': 1, 'max': 9, 'int': true},"
    "                                               'why': {'text': 3}}}},"
    " 'rules': [{'name': 'theft', 'when': 'robbed', 'do': 'shout'}],"
    " 'choose': 'first', 'accepts': ['leave'], 'actions': ["
    "  {'name': 'shrug', 'requires': 'rejected()'},"
    "  {'name': 'deal', 'requires': ['proposed(offer)', 'intent.price >= 5']},"
    "  {'name': 'go', 'requires': 'proposed(leave)'},"
    "  {'name': 'open', 'choose': 'first', 'accepts': ['offer'], 'actions': [{'name': 'listen'}]},"
    "  {'name': 'shout'}]}";

static const char good_offer[] = "{'intent': 'offer', 'price': 5, 'why': 'ok'}";

TEST(each_reply_gets_its_verdict) {
    static const struct {
        const char *reply;
        npcwhy_intent_verdict verdict;
    } replies[] = {
        {"{'intent': 'offer', 'price': 9, 'why': '\xC3\xA9\xC3\xA9\xC3\xA9'}",
         NPCWHY_INTENT_ACCEPTED},
        {" {'intent': 'leave'}\n", NPCWHY_INTENT_ACCEPTED},
        {"", NPCWHY_INTENT_MALFORMED},
        {"leave", NPCWHY_INTENT_MALFORMED},
        {"['leave']", NPCWHY_INTENT_MALFORMED},
        {"{'intent': 'leave'", NPCWHY_INTENT_MALFORMED},
        {"{'intent': 'leave',}", NPCWHY_INTENT_MALFORMED},
        {"{'intent': 'leave'} // bye", NPCWHY_INTENT_MALFORMED},
        {"{'intent': 'leave'} {'intent': 'leave'}", NPCWHY_INTENT_MALFORMED},
        {"{'intent': 'leave', 'intent': 'offer'}", NPCWHY_INTENT_MALFORMED},
        {"{'price': 5}", NPCWHY_INTENT_MALFORMED},
        {"{'intent': 'dance'}", NPCWHY_INTENT_UNKNOWN},
        {"{'intent': 'offer', 'why': 'ok'}", NPCWHY_INTENT_BAD_FIELD},
        {"{'intent': 'offer', 'price': 10, 'why': 'ok'}", NPCWHY_INTENT_BAD_FIELD},
        {"{'intent': 'offer', 'price': 5.5, 'why': 'ok'}", NPCWHY_INTENT_BAD_FIELD},
        {"{'intent': 'offer', 'price': null, 'why': 'ok'}", NPCWHY_INTENT_BAD_FIELD},
        {"{'intent': 'offer', 'price': 5, 'why': 'long'}", NPCWHY_INTENT_BAD_FIELD},
        {"{'intent': 'offer', 'price': 5, 'why': 7}", NPCWHY_INTENT_BAD_FIELD},
        {"{'intent': 'leave', 'tip': 1}", NPCWHY_INTENT_BAD_FIELD},
    };
    Npc npc = npc_start(trader);
    for (int i = 0; i < COUNT_OF(replies); i++) {
        npc_propose(&npc, replies[i].reply);
        const bool shrugs = npc_begins_with(npc_decide(&npc, "current=listen"), "shrug");
        const npcwhy_intent_verdict verdict = npcwhy_last_intent(npc.world);
        require(verdict == replies[i].verdict, "%s is %s", replies[i].reply,
                npcwhy_intent_verdict_name(verdict));
        assert_int_equal(shrugs, verdict != NPCWHY_INTENT_ACCEPTED);
    }
    npc_stop(&npc);
}

TEST(an_accepted_intent_is_read_for_one_decision) {
    Npc npc = npc_start(trader);
    npc_propose(&npc, "{'intent': 'offer', 'price': 4, 'why': 'ok'}");
    assert_decides(&npc, "current=listen", "listen");
    npc_propose(&npc, good_offer);
    assert_decides(&npc, "", "deal");
    assert_decides(&npc, "", "listen");
    assert_int_equal(npcwhy_last_intent(npc.world), NPCWHY_INTENT_NONE);
    npc_stop(&npc);
}

TEST(only_a_running_node_or_the_root_makes_an_intent_legal) {
    Npc npc = npc_start(trader);
    npc_propose(&npc, good_offer);
    assert_decides(&npc, "", "shrug");
    assert_int_equal(npcwhy_last_intent(npc.world), NPCWHY_INTENT_NOT_ALLOWED);
    npc_propose(&npc, "{'intent': 'leave'}");
    assert_decides(&npc, "", "go");
    npc_stop(&npc);
}

TEST(no_proposal_outranks_a_rule) {
    Npc npc = npc_start(trader);
    npc_propose(&npc, good_offer);
    assert_decides(&npc, "current=listen robbed=1", "shout rule");
    npc_stop(&npc);
}

TEST(with_no_accepts_every_intent_is_legal_and_acts_as_an_event) {
    Npc npc = npc_start("{'inputs': {}, 'intents': {'wave': {}}, 'intentKey': 'act',"
                        " 'choose': 'states', 'actions': [{'name': 'a'}, {'name': 'b'}],"
                        " 'transitions': [{'from': 'a', 'on': 'wave', 'to': 'b'}]}");
    npc_propose(&npc, "{'intent': 'wave'}");
    assert_decides(&npc, "current=a", "a stay");
    npc_propose(&npc, "{'act': 'wave'}");
    assert_decides(&npc, "", "b transition");
    npc_stop(&npc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reply_gets_its_verdict),
        cmocka_unit_test(an_accepted_intent_is_read_for_one_decision),
        cmocka_unit_test(only_a_running_node_or_the_root_makes_an_intent_legal),
        cmocka_unit_test(no_proposal_outranks_a_rule),
        cmocka_unit_test(with_no_accepts_every_intent_is_legal_and_acts_as_an_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
