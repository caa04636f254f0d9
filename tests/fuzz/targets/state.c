/* A saved state that is accepted can be decided on, and saved and restored without change. */
#include "fuzz/fuzz.h"

static Span save(const npcwhy_state *state, Arena *arena) {
    size_t length = 0;
    npcwhy_state_save(state, NULL, 0, &length);
    char *json = ARENA_NEW(arena, char, length + 1);
    npcwhy_state_save(state, json, length + 1, &length);
    return (Span){json, length};
}

static void check_round_trip(npcwhy_state *state, Arena *arena) {
    const Span saved = save(state, arena);
    fuzz_require(npcwhy_state_restore(state, saved.start, saved.length, NULL) == NPCWHY_OK,
                 "what was saved can be restored");
    fuzz_require(strcmp(saved.start, save(state, arena).start) == 0, "it is saved as before");
}

void fuzz_one(Fuzz *fuzz) {
    const npcwhy_model *model = fuzz_take_model(fuzz);
    if (!model) {
        return;
    }
    npcwhy_world *world = models_world(fuzz->models, model);
    const Case subject = case_blank(model, fuzz->arena);
    npcwhy_errors *errors = NULL;
    npcwhy_state_restore(subject.state, fuzz->text.start, fuzz->text.length, &errors);
    if (!errors) {
        check_round_trip(subject.state, fuzz->arena);
        case_apply(&subject, world);
        fuzz_decide(fuzz, world, subject.state);
        check_round_trip(subject.state, fuzz->arena);
    }
    npcwhy_errors_free(errors);
}
