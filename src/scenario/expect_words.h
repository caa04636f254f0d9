/* The words of `expect`, for reading, checking and writing it. */
#ifndef SCENARIO_EXPECT_WORDS_H
#define SCENARIO_EXPECT_WORDS_H

#include "scenario/expect.h"

#define DEFAULT_SCORE_TOLERANCE 0.00005

enum { EXPECT_KEY_COUNT = 15 };
extern const char *const expect_keys[EXPECT_KEY_COUNT];

static inline const char *reason_word(int reason) {
    return npcwhy_reason_name((npcwhy_reason)reason);
}

static inline const char *change_word(int change) {
    return npcwhy_change_name((npcwhy_change)change);
}

static inline const char *release_word(int release) {
    return release == NPCWHY_RELEASE_NONE ? "none" : npcwhy_release_name((npcwhy_release)release);
}

static inline const char *verdict_word(int verdict) {
    if (verdict == NPCWHY_INTENT_NONE || verdict == EXPECT_REJECTED) {
        return verdict == EXPECT_REJECTED ? "rejected" : "none";
    }
    return npcwhy_intent_verdict_name((npcwhy_intent_verdict)verdict);
}

#endif
