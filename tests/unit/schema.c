/* The JSON Schemas list exactly the keys and words that the readers take, and describe each key. */
#include "base/json.h"
#include "model/keys.h"
#include "platform/embed.h"
#include "runtime/state_json.h"
#include "scenario/case_reader.h"
#include "scenario/expect.h"
#include "scenario/run.h"
#include "scenario/simulation.h"
#include "support/reading.h"
#include "support/testing.h"

EMBED(model_schema, "src/cli/model.schema.json");
EMBED(case_schema, "src/cli/case.schema.json");

static const Json *read_schema(Reading *reading, const char *text) {
    const Json *schema = json_parse(reading_source(reading, text), JSON_STRICT, &reading->arena,
                                    &reading->diagnostics);
    assert_string_equal(reading_errors(reading), "");
    return schema;
}

/* Follows a pointer such as #/definitions/node. */
static const Json *follow(const Json *root, const char *pointer) {
    const Json *json = root;
    for (const char *slash = strchr(pointer, '/'); slash; slash = strchr(slash + 1, '/')) {
        char key[32] = "";
        memcpy(key, slash + 1, strcspn(slash + 1, "/"));
        json = json_member(json, key);
        require(json, "there is no %s", pointer);
    }
    return json;
}

static bool is_described(const Json *root, const Json *schema) {
    const Json *reference = json_member(schema, "$ref");
    return json_member(schema, "description") ||
           (reference && is_described(root, follow(root, reference->text)));
}

static void expect_keys_of(const Json *root, const char *pointer, const char *const *keys,
                           int count) {
    const Json *properties = follow(follow(root, pointer), "/properties");
    JSON_EACH(property, properties) {
        const int index = name_index(keys, count, span_of(property->key));
        require(strcmp(property->key, index < 0 ? "note" : keys[index]) == 0,
                "%s has %s, which is not read", pointer, property->key);
        require(is_described(root, property), "%s does not describe %s", pointer, property->key);
    }
    require(properties->count == count + 1, "%s lacks a key", pointer);
}

/* "remove" is read when files are merged, and never reaches the loader. */
static void expect_removable(const Json *root, const char *pointer, const char *const *keys,
                             int count) {
    const char *all[KEY_COUNT] = {model_keys[KEY_REMOVE]};
    memcpy(all + 1, keys, (size_t)count * sizeof *keys);
    expect_keys_of(root, pointer, all, count + 1);
}

static void expect_words_of(const Json *root, const char *pointer, const char *const *words,
                            int count) {
    int found = 0;
    JSON_EACH(word, follow(follow(root, pointer), "/enum")) {
        if (word->kind == JSON_STRING) {
            require(found < count && strcmp(word->text, words[found++]) == 0,
                    "%s has %s out of turn", pointer, word->text);
        }
    }
    require(found == count, "%s lacks a word", pointer);
}

#define IN(path) "#/definitions/" path

READING_TEST(the_model_schema_has_the_keys_of_the_loader) {
    const Json *root = read_schema(reading, model_schema);
    expect_keys_of(root, "#", model_keys + KEY_NAME, KEY_COUNT - KEY_NAME);
    expect_keys_of(root, IN("node"), model_keys, KEY_INPUTS);
    expect_keys_of(root, IN("template"), model_keys, KEY_INPUTS);
    expect_keys_of(root, IN("paramObject"), param_keys, PARAM_KEY_COUNT);
    expect_keys_of(root, IN("cooldownObject"), cooldown_keys, COOLDOWN_KEY_COUNT);
    expect_keys_of(root, IN("nestedConsiderations"), model_keys + KEY_CONSIDERATIONS, 2);
    expect_keys_of(root, IN("inputObject"), input_keys, INPUT_KEY_TEXT);
    expect_keys_of(root, IN("curve"), curve_keys, CURVE_KEY_COUNT);
    expect_keys_of(root, IN("cell"), cell_keys, CELL_KEY_COUNT);
    expect_removable(root, IN("modifier"), modifier_keys, MODIFIER_KEY_COUNT);
    expect_removable(root, IN("rule"), rule_keys, RULE_KEY_COUNT);
    expect_keys_of(root, IN("transition"), transition_keys, TRANSITION_KEY_COUNT);
    expect_keys_of(root, IN("intent"), intent_keys, INTENT_KEY_COUNT);
    const char *field_keys[INPUT_KEY_COUNT];
    int count = 0;
    for (int key = 0; key < INPUT_KEY_COUNT; key++) {
        field_keys[count] = input_keys[key];
        count += key != INPUT_KEY_EACH && key != INPUT_KEY_CLAMP && key != INPUT_KEY_WAS;
    }
    expect_keys_of(root, IN("fieldObject"), field_keys, count);
}

READING_TEST(the_model_schema_has_the_words_of_the_loader) {
    const Json *root = read_schema(reading, model_schema);
    expect_words_of(root, IN("node/properties/choose"), choose_names + CHOOSE_BEST, CHOOSE_ALL);
    expect_words_of(root, IN("combine"), combine_names, COUNT_OF(combine_names));
    expect_words_of(root, IN("ending"), ending_names, ENDING_COUNT);
    expect_words_of(root, IN("lint"), lint_names, LINT_COUNT);
    expect_words_of(root, IN("curve/properties/between"), curve_kind_names, CURVE_LINEAR);
    expect_words_of(root, IN("curve/properties/shape"), curve_kind_names + CURVE_LINEAR,
                    COUNT_OF(curve_kind_names) - CURVE_LINEAR);
}

READING_TEST(the_case_schema_has_the_keys_of_the_readers) {
    const Json *root = read_schema(reading, case_schema);
    expect_keys_of(root, "#", case_keys, CASE_KEY_COUNT);
    expect_keys_of(root, IN("expectObject"), expect_keys, EXPECT_KEY_COUNT);
    expect_keys_of(root, IN("step"), step_keys, STEP_KEY_COUNT);
    expect_keys_of(root, IN("simulate"), simulate_keys, SIMULATE_KEY_COUNT);
    expect_keys_of(root, IN("currentObject"), activity_keys, ACTIVITY_KEY_COUNT);
    expect_keys_of(root, IN("suspendedObject"), activity_keys, ACTIVITY_KEY_TARGET);
}

static void expect_codes_of(const Json *root, const char *pointer, const char *(*word)(int),
                            int count) {
    const char *words[NPCWHY_REASON_COUNT];
    for (int code = 0; code < count; code++) {
        words[code] = word(code);
    }
    expect_words_of(root, pointer, words, count);
}

READING_TEST(the_case_schema_has_the_words_of_the_readers) {
    const Json *root = read_schema(reading, case_schema);
    expect_words_of(root, IN("status"), status_names, COUNT_OF(status_names));
    expect_codes_of(root, IN("expectObject/properties/reason"), reason_word, NPCWHY_REASON_COUNT);
    expect_codes_of(root, IN("expectObject/properties/change"), change_word, NPCWHY_CHANGE_COUNT);
    expect_codes_of(root, IN("expectObject/properties/released"), release_word,
                    NPCWHY_RELEASE_INELIGIBLE + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(the_model_schema_has_the_keys_of_the_loader),
        reading_test(the_model_schema_has_the_words_of_the_loader),
        reading_test(the_case_schema_has_the_keys_of_the_readers),
        reading_test(the_case_schema_has_the_words_of_the_readers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
