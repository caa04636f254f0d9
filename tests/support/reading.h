/* JSON and models for the tests of readers. Texts spell each double quote as a tilde. */
#ifndef SUPPORT_READING_H
#define SUPPORT_READING_H

#include "model/model.h"

/* Owns all that one test reads. */
typedef struct {
    Arena arena;
    Diagnostics diagnostics;
    Buffer text;
} Reading;

int reading_set_up(void **fixture);
int reading_tear_down(void **fixture);

/* Declares a test that is given a fresh `reading`, and lists it. */
#define READING_TEST(name)                                                                         \
    static void name##_body(Reading *reading);                                                     \
    static void name(void **fixture) {                                                             \
        name##_body(*fixture);                                                                     \
    }                                                                                              \
    static void name##_body(Reading *reading)
#define reading_test(name) cmocka_unit_test_setup_teardown(name, reading_set_up, reading_tear_down)

const char *reading_quote(Reading *reading, const char *text);
/* A source named "file". It forgets the errors so far. */
const Source *reading_source(Reading *reading, const char *text);
const Json *reading_json(Reading *reading, const char *text);
/* Fails the test if the model is refused. */
const Model *reading_model(Reading *reading, const char *text);

/* The errors as `line:column: message`, with " | " between them and tildes for quotes. */
const char *reading_errors(Reading *reading);
/* Empties `reading->text`, and gives what it held with tildes for quotes. */
const char *reading_take_text(Reading *reading);

#endif
