/* A game's worker thread may have a stack of 512 KB. The deepest model must fit in it. */
#include "base/buffer.h"
#include "base/limits.h"
#include "support/testing.h"

#include <pthread.h>

#if defined(__SANITIZE_ADDRESS__)
enum { STACK_BYTES = 8 * 1024 * 1024 }; /* its red zones make every frame several times larger */
#else
enum { STACK_BYTES = 512 * 1024 };
#endif

/* Gives the model's text if it loads, decides and explains, and otherwise NULL. */
static void *use_model(void *json) {
    npcwhy_model *model = NULL;
    if (npcwhy_model_load(json, strlen(json), NULL, &model, NULL) != NPCWHY_OK) {
        return NULL;
    }
    npcwhy_world *world = npcwhy_world_create(model);
    npcwhy_state *state = npcwhy_state_create(model);
    npcwhy_crowd *crowd = npcwhy_crowd_create(model, 1);
    npcwhy_explanation *explanation = NULL;
    npcwhy_decision decision;
    const bool used = npcwhy_decide(world, state, &decision, NULL) == NPCWHY_OK &&
                      npcwhy_explain(world, state, &explanation) == NPCWHY_OK;
    npcwhy_explanation_free(explanation);
    npcwhy_crowd_free(crowd);
    npcwhy_state_free(state);
    npcwhy_world_free(world);
    npcwhy_model_free(model);
    return used ? json : NULL;
}

static bool is_usable_in_thread(char *json) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
    assert_int_equal(pthread_create(&thread, &attributes, use_model, json), 0);
    pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    return result != NULL;
}

/* Names v0 to v(count) in `section`, each but the last defined by the next one. */
typedef struct {
    const char *section, *before_next, *after_next, *last;
    const char *repeated, *end; /* or else the condition is this, over and over */
    int depth_of_each;
} Chain;

static void write_names(Buffer *json, const Chain *chain, int count) {
    buffer_format(json, "\"%s\": {", chain->section);
    for (int index = 0; index < count; index++) {
        buffer_format(json, "\"v%d\": %sv%d%s,", index, chain->before_next, index + 1,
                      chain->after_next);
    }
    buffer_format(json, "\"v%d\": %s},", count, chain->last);
}

/* The condition is at the bottom of the deepest groups. */
static bool is_usable(const Chain *chain, int count) {
    Buffer json = buffer_make((npcwhy_allocator){0});
    buffer_text(&json, "{\"inputs\": {\"x\": {\"min\": 0, \"max\": 1, \"default\": 1}},");
    if (chain->section) {
        write_names(&json, chain, count);
    }
    for (int level = 0; level < LIMIT_NESTING; level++) {
        buffer_format(&json, "\"actions\": [{\"name\": \"a%d\", \"score\": 1,", level);
    }
    buffer_text(&json, "\"requires\": \"");
    for (int index = 0; chain->repeated && index < count; index++) {
        buffer_text(&json, chain->repeated);
    }
    BUFFER_JOIN(&json, chain->section ? "v0" : chain->end, "\"");
    for (int level = 0; level < LIMIT_NESTING; level++) {
        buffer_text(&json, "}]");
    }
    buffer_character(&json, '}');
    buffer_string(&json);
    const bool usable = is_usable_in_thread(json.bytes);
    buffer_release(&json);
    return usable;
}

static void the_deepest_expressions_fit(void **fixture) {
    (void)fixture;
    static const Chain chains[] = {
        {.repeated = "x + ", .end = "x < 0", .depth_of_each = 1},
        {.repeated = "x ^ ", .end = "x < 0", .depth_of_each = 1},
        {.repeated = "-", .end = "x > 2", .depth_of_each = 1},
        {.repeated = "not not ", .end = "x < 0", .depth_of_each = 2},
        {.repeated = "x < 0 or ", .end = "x < 0", .depth_of_each = 1},
        {"values", "\"", "\"", "\"x < 0\"", .depth_of_each = 1},
        {"values", "\"", " == true\"", "\"x < 0\"", .depth_of_each = 2},
        {"memory", "{\"on\": \"", "\"}", "{\"on\": \"x < 0\"}", .depth_of_each = 1},
    };
    for (int index = 0; index < COUNT_OF(chains); index++) {
        const int most = LIMIT_EXPRESSION_DEPTH / chains[index].depth_of_each;
        require(is_usable(&chains[index], most - 4), "chain %d is refused", index);
        require(!is_usable(&chains[index], most * 10), "chain %d has no limit", index);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_deepest_expressions_fit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
