/* The text as a score, a condition and an invariant, in a model with every kind of name. */
#include "fuzz/fuzz.h"

static const char start[] =
    "{\"inputs\": {\"battery\": {\"min\": -1, \"max\": 1}, \"seen\": \"bool\","
    " \"mood\": [\"calm\", \"angry\"],"
    " \"enemies\": {\"each\": {\"distance\": {\"min\": 0, \"max\": 50}}}},"
    " \"params\": {\"p\": 2}, \"values\": {\"near\": \"target.distance < p\"},"
    " \"curves\": {\"ramp\": {\"points\": [[0, 0], [1, 1]]}},"
    " \"memory\": {\"alert\": {\"on\": \"seen\"}},"
    " \"intents\": {\"warn\": {\"fields\": {\"loud\": \"bool\"}}},"
    " \"actions\": [{\"name\": \"wait\", \"score\": 0.5},"
    " {\"name\": \"attack\", \"targets\": \"enemies\", ";

static const char *const places[][2] = {
    {"\"score\": ", "}]}"},
    {"\"score\": 1, \"requires\": ", "}]}"},
    {"\"score\": 1}], \"invariants\": {\"claim\": ", "}}"},
};

void fuzz_one(Fuzz *fuzz) {
    const char *expression = arena_copy_text(fuzz->arena, fuzz->text.start, fuzz->text.length);
    Buffer json = tool_buffer();
    for (int place = 0; place < COUNT_OF(places); place++) {
        json.length = 0;
        BUFFER_JOIN(&json, start, places[place][0]);
        json_write_text(&(JsonWriter){.output = &json}, NULL, expression);
        buffer_text(&json, places[place][1]);
        fuzz_model(fuzz, (Span){json.bytes, json.length});
    }
    buffer_release(&json);
}
