/* The token pass accepts only what cJSON can read, and strict JSON is lenient JSON too. */
#include "base/json.h"
#include "fuzz/fuzz.h"

static void check_places(const Json *json, Span text) {
    fuzz_require(json->offset < text.length, "a value's place is in the text");
    fuzz_require(!json->key || text.start[json->key_offset] == '"', "a key starts at a quote");
    if (json->kind == JSON_STRING) {
        const Place end =
            json_text_advance((Place){json->source, json->offset + 1}, span_of(json->text));
        fuzz_require(text.start[end.offset] == '"', "a string ends at a quote");
    }
    JSON_EACH(item, json) {
        check_places(item, text);
    }
}

void fuzz_one(Fuzz *fuzz) {
    const Source source = {"file", fuzz->text};
    const Json *lenient = json_parse(&source, JSON_LENIENT, fuzz->arena, fuzz->diagnostics);
    fuzz_require(lenient || fuzz->diagnostics->count > 0, "a refusal has a cause");
    const Json *strict = json_parse(&source, JSON_STRICT, fuzz->arena, fuzz->diagnostics);
    fuzz_require(!fuzz->arena->failed, "cJSON reads what the token pass accepts");
    fuzz_require(lenient || !strict, "strict JSON is lenient JSON");
    if (lenient) {
        check_places(lenient, fuzz->text);
    }
}
