/* Every shipped snapshot, written as JSON or as CSV, reads back as the same case. */
#include "platform/path.h"
#include "render/case_table.h"
#include "render/format.h"
#include "scenario/case.h"
#include "scenario/case_file.h"
#include "scenario/expect.h"
#include "scenario/json_tree.h"
#include "scenario/project.h"
#include "support/reading.h"
#include "support/testing.h"

/* Targets may come back in another order, which never matters; so this compares the decision and
 * the state that follows it, and all that is written apart from the world. */
static const char *describe(Reading *reading, Models *models, const Case *subject) {
    npcwhy_world *world = models_world(models, subject->model);
    Explanation explanation;
    case_apply(subject, world);
    assert_int_equal(explanation_build(&explanation, world, subject->state, &reading->arena),
                     NPCWHY_OK);
    Case copy = case_copy(subject, &reading->arena);
    for (int input = 0; input < subject->model->model.input_names.count; input++) {
        buffer_format(&reading->text, "%d ", copy.lists[input].count);
        copy.lists[input].count = 0;
    }
    case_write_json(&copy, NULL, &(JsonWriter){.output = &reading->text}, NULL);
    for (int row = 0; row < explanation.row_count; row++) {
        BUFFER_JOIN(&reading->text, explanation.rows[row].row.name,
                    explanation.rows[row].row.verdict);
    }
    return buffer_take(&reading->text, &reading->arena);
}

static void assert_reads_back(Reading *reading, Models *models, Cases cases, const char *name) {
    const Source source = {name, span_of(buffer_take(&reading->text, &reading->arena))};
    Cases again = {0};
    require(case_file_parse(&again, &source, NULL, models, &reading->arena, &reading->diagnostics),
            "%s in:\n%s", reading_errors(reading), source.text.start);
    assert_int_equal(again.count, cases.count);
    for (int index = 0; index < cases.count; index++) {
        assert_string_equal(describe(reading, models, &again.items[index]),
                            describe(reading, models, &cases.items[index]));
    }
}

static void write_case_file(Cases cases, const char *model_path, Buffer *output) {
    JsonWriter writer = {.output = output, .broken_levels = 2};
    json_begin_object(&writer, NULL);
    json_write_text(&writer, "model", model_path);
    json_begin_array(&writer, "cases");
    for (int index = 0; index < cases.count; index++) {
        case_write_json(&cases.items[index], NULL, &writer, NULL);
    }
    json_end_array(&writer);
    json_end_object(&writer);
}

READING_TEST(shipped_cases_read_back) {
    Models models = models_make();
    const Paths files = find_case_files(NULL, 0, &reading->arena, &reading->diagnostics);
    assert_true(files.count > 10);
    for (int file = 0; file < files.count; file++) {
        Cases cases = {0};
        require(case_file_load(&cases, files.items[file], NULL, &models, &reading->arena,
                               &reading->diagnostics),
                "%s: %s", files.items[file], reading_errors(reading));
        /* What is written has one model for all its cases. */
        while (cases.items[cases.count - 1].model != cases.items[0].model) {
            cases.count--;
        }
        const char *model = cases.items[0].model->model.source.name;
        write_case_file(cases, model, &reading->text);
        assert_reads_back(reading, &models, cases, "again.json");
        const Table table = case_table(cases.items, cases.count, NULL, model, &reading->arena);
        csv_write_table(&table, &reading->text);
        assert_reads_back(reading, &models, cases, "again.csv");
    }
    models_release(&models);
}

/* An id that ends in a space cannot stand in a heading, so its cooldown's list stays whole. */
READING_TEST(counts_and_resting_targets_read_back) {
    const char *model = "tests/data/tasks.model.json";
    const Source source = {
        "cases.json",
        span_of(reading_quote(
            reading, "{~model~: ~tests/data/tasks.model.json~, ~world~: {~rooms~: []}, ~cases~: ["
                     "{~current~: ~knock:a~, ~retries~: {~visit~: 1}, ~repeats~: {~knock~: 2}},"
                     "{~cooldowns~: {~visit~: [{~target~: ~a~, ~seconds~: 1.5},"
                     "  {~target~: ~A~, ~seconds~: 2}, {~target~: ~b:c.d~, ~seconds~: 3}]}},"
                     "{~cooldowns~: {~visit:a~: 4, ~visit~: [{~target~: ~b ~, ~seconds~: 5}]},"
                     " ~params~: {~shy~: true}}]}"))};
    Models models = models_make();
    Cases cases = {0};
    require(case_file_parse(&cases, &source, NULL, &models, &reading->arena, &reading->diagnostics),
            "%s", reading_errors(reading));
    const Table table = case_table(cases.items, cases.count, NULL, model, &reading->arena);
    csv_write_table(&table, &reading->text);
    require(strstr(buffer_string(&reading->text),
                   "retries.visit,repeats.knock,cooldowns.visit:A,cooldowns.visit:a,"
                   "cooldowns.visit:b:c.d,shy,cooldowns.visit,"),
            "it wrote:\n%s", buffer_string(&reading->text));
    assert_reads_back(reading, &models, cases, "again.csv");
    write_case_file(cases, model, &reading->text);
    assert_reads_back(reading, &models, cases, "again.json");
    models_release(&models);
}

READING_TEST(paths_are_worked_out_by_their_text) {
    Arena *arena = &reading->arena;
    assert_string_equal(path_between(arena, "/a/b/c", "/a/bc/model.json"), "../../bc/model.json");
    assert_string_equal(path_between(arena, "/a/b", "/a"), "..");
    assert_string_equal(path_between(arena, "/", "/a"), "a");
    assert_string_equal(path_absolute(arena, "/no/such/../such//place/./"), "/no/such/place");
    assert_true(text_matches("*: *, not ?", "a: b, c, not \xC3\xA9"));
    assert_false(text_matches("* is done", "it is done twice"));
    assert_string_equal(path_folder(arena, "a"), ".");
    assert_string_equal(path_folder(arena, "/a"), "/");
    assert_string_equal(path_without_extension(arena, "a.b/c"), "a.b/c");
    assert_null(path_below("/a/b", "/a/bc"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(shipped_cases_read_back),
        reading_test(counts_and_resting_targets_read_back),
        reading_test(paths_are_worked_out_by_their_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
