/* Every message of the model loader, with its place, from tests/data/model_errors.txt. */
#include "model/model.h"
#include "support/scarce_memory.h"
#include "support/testing.h"

#include <stdio.h>

enum { LONGEST_LINE = 512 };

static const char surroundings[] =
    "{\"inputs\": {\"battery\": {\"min\": 0, \"max\": 1}, \"safe\": \"bool\","
    " \"mood\": [\"calm\", \"angry\"], \"stance\": [\"angry\", \"calm\"], \"hit-points\": \"bool\","
    " \"enemies\": {\"each\": {\"distance\": {\"min\": 0, \"max\": 50}}}},"
    " \"params\": {\"limit\": 1}, \"values\": {\"closeness\": \"1 / target.distance\"},"
    " \"curves\": {\"ramp\": {\"shape\": \"linear\"}},"
    " \"intents\": {\"warn\": {\"fields\": {\"price\": \"bool\", \"line\": {\"text\": 9}}}},"
    " \"choose\": \"first\", \"actions\": [{\"name\": \"act\", ";

/* An expression goes on a line of its own, where it keeps its columns. */
static void write_model(Buffer *model, const char *line) {
    if (line[0] == '=' || line[0] == '?') {
        BUFFER_JOIN(model, surroundings, line[0] == '=' ? "\"score\"" : "\"requires\"", ":\n \"",
                    line[1] ? line + 2 : "", "\"}]}");
    } else {
        buffer_text(model, line);
    }
}

/* False if memory ran out. */
static bool list_errors(npcwhy_allocator allocator, const char *line, Buffer *listing) {
    Buffer text = buffer_make((npcwhy_allocator){0});
    write_model(&text, line);
    const Source source = {"model.json", span_of(buffer_string(&text))};
    Arena arena = arena_make(allocator);
    Diagnostics diagnostics = {.arena = &arena};
    Model model;
    require(!model_load(&model, &source, &arena, &diagnostics), "this loads: %s", line);
    const bool finished = !arena.failed;
    for (int index = 0; finished && index < diagnostics.kept; index++) {
        const npcwhy_error *error = &diagnostics.entries[index].error;
        buffer_repeat(listing, ' ', (size_t)error->column - 1);
        BUFFER_JOIN(listing, "^ ", error->message, "\n");
    }
    arena_release(&arena);
    buffer_release(&text);
    return finished;
}

static bool load_only(npcwhy_allocator allocator, const void *line) {
    Buffer listing = buffer_make((npcwhy_allocator){0});
    const bool finished = list_errors(allocator, line, &listing);
    buffer_release(&listing);
    return finished;
}

static void check_example(const char *line, const char *expected) {
    Buffer listing = buffer_make((npcwhy_allocator){0});
    list_errors((npcwhy_allocator){0}, line, &listing);
    require(strcmp(buffer_string(&listing), expected) == 0, "\n%s\n%sand not:\n%s", line,
            buffer_string(&listing), expected);
    buffer_release(&listing);
    run_with_scarce_memory(load_only, line);
}

TEST(each_mistake_gives_one_message_at_its_place) {
    FILE *file = fopen("tests/data/model_errors.txt", "r");
    require(file, "the examples are missing");
    Buffer expected = buffer_make((npcwhy_allocator){0});
    char example[LONGEST_LINE] = "";
    int count = 0;
    for (bool more = true; more;) {
        char line[LONGEST_LINE] = "";
        more = fgets(line, sizeof line, file) != NULL;
        if (line[0] == ' ' || line[0] == '^') {
            buffer_text(&expected, line);
            continue;
        }
        if (example[0] != '\0' && example[0] != '#') {
            check_example(example, buffer_string(&expected));
            count++;
        }
        line[strcspn(line, "\n")] = '\0';
        memcpy(example, line, sizeof line);
        expected.length = 0;
    }
    fclose(file);
    buffer_release(&expected);
    assert_true(count > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gives_one_message_at_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
