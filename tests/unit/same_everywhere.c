/* One decision and a crowd agree, in every build of the columns, on any thread, and with what
 * they gave on other compilers. tests/library/library.mk runs this in those other builds. */
#include "support/fixture.h"
#include "support/parade.h"
#include "support/random_model.h"
#include "support/testing.h"

#include <inttypes.h>
#include <pthread.h>

enum { MODELS = 24, THREADS = 4 };

/* A change to the rules of selection, or to the random models, rightly changes these. A change of
 * compiler, optimisation, processor or C library must not. */
#define PARADE_HASH UINT64_C(0xFF1718A4DF087D5A)
#define RANDOM_MODELS_HASH UINT64_C(0x319507A11CE5CBEB)

static uint64_t run_every_build(npcwhy_model *model, uint64_t seed) {
    const uint64_t hash = parade_run(model, VECTORS_PORTABLE, seed);
    for (Vectors vectors = VECTORS_AVX2; vectors <= vectors_available(); vectors++) {
        assert_int_equal(parade_run(model, vectors, seed), hash);
    }
    npcwhy_model_free(model);
    return hash;
}

static void assert_hash(uint64_t actual, uint64_t expected) {
    require(actual == expected, "the hash is 0x%016" PRIX64, actual);
}

TEST(curves_cells_and_machines_give_the_pinned_bits) {
    assert_hash(run_every_build(fixture_load(parade_model), 1), PARADE_HASH);
}

TEST(random_models_give_the_pinned_decisions) {
    static const unsigned features[] = {
        FEATURES_FLAT, FEATURES_UTILITY | FEATURE_NAN, FEATURES_NAIVE,
        FEATURES_UTILITY | FEATURE_SEQUENCES | FEATURE_STATES | FEATURE_STACK};
    uint64_t hash = 0;
    for (int seed = 0; seed < MODELS; seed++) {
        const ModelShape shape = {3, 2, 3 + seed / 3, 3, 10, features[seed % COUNT_OF(features)]};
        const RandomModel model = random_model((uint64_t)seed, shape);
        hash = run_every_build(random_model_load(&model), hash);
    }
    assert_hash(hash, RANDOM_MODELS_HASH);
}

typedef struct {
    pthread_t thread;
    const npcwhy_model *model;
    uint64_t hash;
    npcwhy_result result;
} Worker;

static void *work(void *context) {
    Worker *worker = context;
    npcwhy_model *own = NULL;
    worker->result = npcwhy_model_load(parade_model, strlen(parade_model), NULL, &own, NULL);
    npcwhy_model_free(own);
    worker->hash = parade_run(worker->model, VECTORS_BEST, 1);
    return NULL;
}

static void share_between_threads(npcwhy_model *model) {
    const uint64_t expected = parade_run(model, VECTORS_BEST, 1);
    Worker workers[THREADS];
    for (int index = 0; index < THREADS; index++) {
        workers[index] = (Worker){.model = model};
        assert_int_equal(pthread_create(&workers[index].thread, NULL, work, &workers[index]), 0);
    }
    for (int index = 0; index < THREADS; index++) {
        pthread_join(workers[index].thread, NULL);
        assert_int_equal(workers[index].result, NPCWHY_OK);
        assert_int_equal(workers[index].hash, expected);
    }
    npcwhy_model_free(model);
}

TEST(threads_share_a_model_and_load_their_own) {
    const RandomModel with_targets = random_model(2, (ModelShape){3, 2, 8, 2, 10, FEATURES_NAIVE});
    share_between_threads(fixture_load(parade_model));
    share_between_threads(random_model_load(&with_targets));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(curves_cells_and_machines_give_the_pinned_bits),
        cmocka_unit_test(random_models_give_the_pinned_decisions),
        cmocka_unit_test(threads_share_a_model_and_load_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
