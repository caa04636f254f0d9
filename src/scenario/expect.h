/* What a case expects of a decision, or of a whole simulation. */
#ifndef SCENARIO_EXPECT_H
#define SCENARIO_EXPECT_H

#include "explain/explanation.h"
#include "scenario/history.h"

typedef struct {
    bool given;
    Pattern *items;
    int count;
} Choices;

typedef struct {
    Pattern pattern;
    double score;
} ExpectedScore;

/* For `intent`, beside the verdicts: any of those that reject. */
enum { EXPECT_REJECTED = NPCWHY_INTENT_NOT_ALLOWED + 1 };

/* A number that is not given is -1. */
struct Expect {
    Choices action;  /* one of these is chosen, by some machine */
    Choices actions; /* under an `all` root: each machine's, in order */
    Choices not_chosen, excluded, plan;
    bool has_target;
    const char *target; /* NULL expects none */
    int reason, change, release, intent;
    ExpectedScore *scores;
    int score_count;
    double tolerance;
    /* Of a simulation, which checks these itself. */
    int max_switches;
    Choices never, visits, finishes, shares;
    Spread *allowed_shares; /* for each of those */
    const Json *within;     /* or NULL; its keys may name the case's targets */
};

/* Unmet expectations, each a sentence with no line end. The text is not yet escaped. */
typedef struct {
    Arena *arena;
    const char **messages;
    int count;
} Failures;

void failures_add(Failures *failures, const char *format, ...) PRINTF_LIKE(2, 3);

/* It expects nothing of the decision. */
Expect *expect_make(Arena *arena);
/* Of a snapshot's, a copy that borrows nothing but the model's names. NULL for NULL. */
const Expect *expect_keep(const Expect *expect, Arena *arena);
/* Whether checking it takes the rows of an explanation, and not just an outline. */
static inline bool expect_needs_rows(const Expect *expect) {
    return expect && expect->excluded.count + expect->score_count > 0;
}
/* NULL for NULL, and after reporting. Only a simulation takes the keys about a whole run. */
const Expect *expect_read(const Json *json, const npcwhy_model *model, bool simulated, Arena *arena,
                          Diagnostics *diagnostics);
/* `[lo, hi]`, where either may be a percentage if the type takes those. False after reporting. */
bool expect_read_range(const Json *json, const Input *type, Spread *range,
                       Diagnostics *diagnostics);
/* Expects what the case itself decides: each machine's action and target, and with one machine its
 * reason. It applies the case to `world`. */
Expect *expect_decision(const Case *subject, npcwhy_world *world, Arena *arena);

/* For an entry of `actions`. A machine's own action belongs to it alone, so only "nothing", and a
 * name that several machines have, go by their place in the list. */
int expect_machine_of(const Model *model, const Pattern *pattern, int place);

/* `expect` may be NULL. `context`, such as "at 2.5 s: " or "", starts each message. */
void expect_check(const Expect *expect, const Explanation *explanation, const char *context,
                  Failures *failures);

/* As an object, without what only a simulation takes. */
Json expect_to_json(const Expect *expect, const Model *model, Arena *arena);
void expect_write_json(const Expect *expect, const Model *model, JsonWriter *json, const char *key);

#define DEFAULT_SCORE_TOLERANCE 0.00005

/* The keys and words of `expect` in a case file. */
enum { EXPECT_KEY_COUNT = 18 };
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
    if (verdict == EXPECT_REJECTED) {
        return "rejected";
    }
    return verdict == NPCWHY_INTENT_NONE
               ? "none"
               : npcwhy_intent_verdict_name((npcwhy_intent_verdict)verdict);
}

#endif
