/* The public names of the enums. */
#include "runtime/runtime.h"

#define NAME_IN(names, code) (is_handle((int32_t)(code), COUNT_OF(names)) ? (names)[code] : NULL)

const char *npcwhy_result_text(npcwhy_result result) {
    static const char *const texts[] = {"success",
                                        "out of memory",
                                        "the model has errors",
                                        "no such handle, or one of the wrong kind",
                                        "a value is out of range",
                                        "an input has no value",
                                        "the state does not fit the model, or the request"};
    const char *text = NAME_IN(texts, result);
    return text ? text : "an unknown result";
}

const char *npcwhy_reason_name(npcwhy_reason reason) {
    static const char *const names[NPCWHY_REASON_COUNT] = {
        "none",          "rule",        "rule-blocked", "best",  "tie",      "still-best",
        "within-margin", "held",        "outscored",    "first", "fallback", "committed",
        "step",          "initial",     "transition",   "stay",  "plan",     "goal-met",
        "no-plan",       "plan-capped", "all"};
    return NAME_IN(names, reason);
}

const char *npcwhy_change_name(npcwhy_change change) {
    static const char *const names[NPCWHY_CHANGE_COUNT] = {"idle",    "start",  "continue",
                                                           "restart", "switch", "stop"};
    return NAME_IN(names, change);
}

const char *npcwhy_release_name(npcwhy_release release) {
    static const char *const names[] = {"none", "done", "failed", "target-lost", "ineligible"};
    return NAME_IN(names, release);
}

const char *npcwhy_intent_verdict_name(npcwhy_intent_verdict verdict) {
    static const char *const names[] = {"none",    "accepted",  "malformed",
                                        "unknown", "bad-field", "not-allowed"};
    return NAME_IN(names, verdict);
}
