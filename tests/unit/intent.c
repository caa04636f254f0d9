/* Replies from a proposer, through to the decision. */
#include "runtime/runtime.h"
#include "support/fixture.h"
#include "support/reading.h"
#include "support/scarce_memory.h"
#include "support/testing.h"

static const char shop[] =
    "{~intentKey~: ~decision~, ~intents~: {~refuse~: {}, ~steal~: {},"
    "  ~sell~: {~fields~: {~tone~: [~warm~, ~cold~]}},"
    "  ~haggle~: {~fields~: {~price~: {~min~: 0.5, ~max~: 2}, ~why~: {~text~: 3, ~default~: ~~},"
    "   ~mood~: {~min~: -5, ~max~: 5, ~int~: true, ~default~: 1},"
    "   ~tone~: {~oneOf~: [~sly~, ~cold~], ~default~: ~sly~}}}},"
    " ~accepts~: [~refuse~, ~sell~, ~haggle~], ~choose~: ~first~, ~actions~: ["
    "  {~name~: ~shrug~, ~requires~: ~rejected() and intent.price == 0~},"
    "  {~name~: ~glare~, ~requires~: ~intent.tone == 'cold'~},"
    "  {~name~: ~bargain~, ~requires~: ~proposed(haggle) and intent.price + intent.mood == 2.5~},"
    "  {~name~: ~wait~}]}";

/* Gives `verdict action: fault`. Each reply replaces a valid one, of which nothing may remain. */
static const char *propose(Reading *reading, const char *reply) {
    npcwhy_model *model = fixture_load(reading_quote(reading, shop));
    npcwhy_world *world = npcwhy_world_create(model);
    const char *earlier = reading_quote(reading, "{~decision~: ~sell~, ~tone~: ~cold~}");
    const char *text = reply ? reading_quote(reading, reply) : NULL;
    npcwhy_decision decision;
    assert_int_equal(npcwhy_set_intent(world, earlier, strlen(earlier)), NPCWHY_OK);
    assert_int_equal(npcwhy_set_intent(world, text, text ? strlen(text) : 0), NPCWHY_OK);
    assert_int_equal(npcwhy_decide(world, state_create_in(model, &reading->arena), &decision, NULL),
                     NPCWHY_OK);
    assert_string_equal(buffer_string(&world->proposal_text), text ? text : "");
    BUFFER_JOIN(&reading->text, npcwhy_intent_verdict_name(npcwhy_last_intent(world)), " ",
                npcwhy_node_name(model, decision.action), ": ",
                buffer_string(&world->proposal_fault));
    npcwhy_world_free(world);
    npcwhy_model_free(model);
    return reading_take_text(reading);
}

READING_TEST(a_valid_reply_is_read_by_the_model) {
    static const char *const examples[][2] = {
        {"{~decision~: ~refuse~}", "accepted wait: "},
        {"{~price~: 1.5, ~decision~: ~haggle~, ~why~: ~é€😀~}", "accepted bargain: "},
        {"{~decision~: ~haggle~, ~price~: 0.5, ~mood~: 2}", "accepted bargain: "},
        {"{~decision~: ~haggle~, ~price~: 2, ~tone~: ~cold~}", "accepted glare: "},
        {"{~decision~: ~sell~, ~tone~: ~warm~}", "accepted wait: "},
        {" ```json\r\n{~decision~: ~refuse~}\r\n```\n", "accepted wait: "},
        {"```{~decision~: ~refuse~}```", "accepted wait: "},
        {NULL, "none wait: "},
    };
    for (int index = 0; index < COUNT_OF(examples); index++) {
        assert_string_equal(propose(reading, examples[index][0]), examples[index][1]);
    }
}

READING_TEST(anything_but_one_strict_object_is_malformed) {
    static const char *const replies[] = {
        "",
        "``````",
        "```",
        "Sure! {~decision~: ~refuse~}",
        "{~decision~: ~refuse~} Anything else?",
        "```json\n{~decision~: ~refuse~}",
        "```\n```\n{~decision~: ~refuse~}\n```\n```",
        "{~decision~: ~refuse~,}",
        "{~decision~: ~refuse~ /* sorry */}",
        "{~decision~: ~refuse~, ~Decision~: ~steal~}",
        "{~decision~: ~refuse\xFF~}",
        "[{~decision~: ~refuse~}]",
        "{~intent~: ~refuse~}",
        "{~decision~: 1}",
    };
    for (int index = 0; index < COUNT_OF(replies); index++) {
        assert_contains(propose(reading, replies[index]), "malformed shrug: ");
    }
}

READING_TEST(a_rejection_gives_its_cause_and_hides_the_fields) {
    static const char *const examples[][2] = {
        {"{~decision~: ~hagle~}", "unknown shrug: unknown intent ~hagle~; did you mean ~haggle~?"},
        {"{~decision~: ~steal~}", "not-allowed shrug: "},
        {"{~decision~: ~haggle~}", "bad-field shrug: haggle needs the field ~price~"},
        {"{~decision~: ~haggle~, ~price~: 2.01}",
         "bad-field shrug: price is 2.01, outside its range of 0.5 to 2"},
        {"{~decision~: ~haggle~, ~price~: ~1~}",
         "bad-field shrug: price must be a number, not ~1~"},
        {"{~decision~: ~haggle~, ~price~: 1, ~mood~: 0.5}",
         "bad-field shrug: mood must be a whole number, not 0.5"},
        {"{~decision~: ~haggle~, ~price~: 1, ~why~: ~four~}",
         "bad-field shrug: why has 4 characters, more than its limit of 3"},
        {"{~decision~: ~sell~, ~tone~: ~sly~}",
         "bad-field shrug: unknown tone value ~sly~; expected warm or cold"},
        {"{~decision~: ~refuse~, ~note~: ~~}", "bad-field shrug: unknown field ~note~"},
    };
    for (int index = 0; index < COUNT_OF(examples); index++) {
        assert_string_equal(propose(reading, examples[index][0]), examples[index][1]);
    }
}

static bool propose_twice(npcwhy_allocator allocator, const void *model_text) {
    static const char reply[] = "{\"decision\": \"sell\", \"tone\": \"hot\"}";
    const npcwhy_load_options options = {.allocator = allocator};
    npcwhy_model *model = NULL;
    npcwhy_model_load(model_text, strlen(model_text), &options, &model, NULL);
    npcwhy_world *world = model ? npcwhy_world_create(model) : NULL;
    const bool finished = world && npcwhy_set_intent(world, reply, strlen(reply)) == NPCWHY_OK;
    if (world && !finished) {
        assert_int_equal(npcwhy_set_intent(world, reply, strlen(reply)), NPCWHY_OK);
        assert_int_equal(world->proposal_verdict, NPCWHY_INTENT_BAD_FIELD);
    }
    npcwhy_world_free(world);
    npcwhy_model_free(model);
    return finished;
}

READING_TEST(a_world_recovers_from_any_allocation_failing) {
    run_with_scarce_memory(propose_twice, reading_quote(reading, shop));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(a_valid_reply_is_read_by_the_model),
        reading_test(anything_but_one_strict_object_is_malformed),
        reading_test(a_rejection_gives_its_cause_and_hides_the_fields),
        reading_test(a_world_recovers_from_any_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
