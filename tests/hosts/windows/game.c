/* A game that traps floating-point exceptions, rounds upwards, flushes tiny numbers to zero and
 * writes decimal commas. It prints what the library says, and fails if its settings are disturbed.
 */
#include <locale.h>
#include <npcwhy.h>
#include <stdio.h>
#include <string.h>

static const char model_text[] =
    "{\"inputs\": {\"fear\": {\"min\": 0, \"max\": 1.00000000000000011e0}},"
    " \"params\": {\"calm\": 0.33333333333333331}, \"margin\": 1e-1,"
    " \"memory\": {\"dread\": {\"when\": \"fear > 0.9\", \"set\": 1, \"halfLife\": 0.7}},"
    " \"actions\": [{\"name\": \"rest\", \"score\": \"calm / 1.1\"},"
    "               {\"name\": \"flee\", \"score\": \"exp(dread) / 3 * fear / (fear + 1e-310)\"}]}";

enum { SSE_ODD = 0x8040 | 0x4000 | 0x100, X87_ODD = 0x0800 | 0x0200 | 0x40 | 0x22 };

static unsigned x87_controls(void) {
    unsigned short controls = 0;
    __asm__ volatile("fnstcw %0" : "=m"(controls));
    return controls;
}

int main(void) {
    static const double fears[] = {0, 0.1, 1.0 / 3, 0.7, 1, 0.2, 0};
    setlocale(LC_NUMERIC, "German");
    __builtin_ia32_ldmxcsr(SSE_ODD);
    __asm__ volatile("fnclex; fldcw %0" : : "m"((unsigned short){X87_ODD}));

    npcwhy_model *model = NULL;
    if (npcwhy_model_load(model_text, strlen(model_text), NULL, &model, NULL) != NPCWHY_OK) {
        return 1;
    }
    npcwhy_world *world = npcwhy_world_create(model);
    npcwhy_state *state = npcwhy_state_create(model);
    for (size_t tick = 0; tick < sizeof fears / sizeof *fears; tick++) {
        npcwhy_explanation *explanation = NULL;
        npcwhy_decision decision;
        char saved[512];
        size_t length = 0;
        if (npcwhy_state_advance(state, 1.0 / 3) || npcwhy_set_input(world, 0, fears[tick]) ||
            npcwhy_explain(world, state, &explanation) ||
            npcwhy_decide(world, state, &decision, state) ||
            npcwhy_state_save(state, saved, sizeof saved, &length) ||
            npcwhy_state_restore(state, saved, length, NULL)) {
            return 2;
        }
        puts(npcwhy_explanation_summary(explanation));
        puts(saved);
        npcwhy_explanation_free(explanation);
    }
    npcwhy_state_free(state);
    npcwhy_world_free(world);
    npcwhy_model_free(model);
    return __builtin_ia32_stmxcsr() == SSE_ODD && x87_controls() == X87_ODD ? 0 : 3;
}
