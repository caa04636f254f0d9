/* Whatever a proposer replies, the decision accepts or rejects it. */
#include "fuzz/fuzz.h"

void fuzz_one(Fuzz *fuzz) {
    const npcwhy_model *model = fuzz_take_model(fuzz);
    if (!model) {
        return;
    }
    npcwhy_world *world = models_world(fuzz->models, model);
    const Case subject = case_blank(model, fuzz->arena);
    case_apply(&subject, world);
    fuzz_require(npcwhy_set_intent(world, fuzz->text.start, fuzz->text.length) == NPCWHY_OK,
                 "a bad reply is no error");
    fuzz_decide(fuzz, world, subject.state);
    fuzz_decide(fuzz, world, subject.state);
    fuzz_require(npcwhy_last_intent(world) != NPCWHY_INTENT_NONE, "it has a verdict");
}
