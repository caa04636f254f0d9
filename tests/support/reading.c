#include "support/reading.h"

#include "support/testing.h"

int reading_set_up(void **fixture) {
    Reading *reading = calloc(1, sizeof *reading);
    require(reading, "no memory");
    reading->diagnostics.arena = &reading->arena;
    *fixture = reading;
    return 0;
}

int reading_tear_down(void **fixture) {
    Reading *reading = *fixture;
    arena_release(&reading->arena);
    buffer_release(&reading->text);
    free(reading);
    return 0;
}

static const char *replace(Reading *reading, const char *text, char old, char replacement) {
    char *copy = arena_copy_text(&reading->arena, text, strlen(text));
    for (char *next = copy; (next = strchr(next, old));) {
        *next = replacement;
    }
    return copy;
}

const char *reading_quote(Reading *reading, const char *text) {
    return replace(reading, text, '~', '"');
}

const Source *reading_source(Reading *reading, const char *text) {
    const Source source = {"file", span_of(reading_quote(reading, text))};
    reading->diagnostics = (Diagnostics){.arena = &reading->arena};
    return ARENA_COPY(&reading->arena, Source, &source, 1);
}

const Json *reading_json(Reading *reading, const char *text) {
    return json_parse(reading_source(reading, text), JSON_LENIENT, &reading->arena,
                      &reading->diagnostics);
}

const Model *reading_model(Reading *reading, const char *text) {
    Model *model = ARENA_NEW(&reading->arena, Model, 1);
    require(
        model_load(model, reading_source(reading, text), &reading->arena, &reading->diagnostics),
        "%s", reading_errors(reading));
    return model;
}

const char *reading_take_text(Reading *reading) {
    return replace(reading, buffer_take(&reading->text, &reading->arena), '"', '~');
}

const char *reading_errors(Reading *reading) {
    reading->text.length = 0;
    for (int index = 0; index < reading->diagnostics.kept; index++) {
        const npcwhy_error *error = &reading->diagnostics.entries[index].error;
        buffer_format(&reading->text, "%s%d:%d: %s", index > 0 ? " | " : "", error->line,
                      error->column, error->message);
    }
    return reading_take_text(reading);
}
