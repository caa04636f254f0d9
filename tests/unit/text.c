/* Text, names, buffers and arenas. */
#include "platform/memory.h"
#include "support/reading.h"
#include "support/scarce_memory.h"
#include "support/testing.h"

TEST(only_well_formed_utf8_is_text) {
    assert_int_equal(text_find_invalid(span_of("aé€😀")), 10);
    assert_int_equal(text_character_count(span_of("aé€😀")), 4);
    static const char *const invalid[] = {"a\x80",         "a\xC0\xAF",         "a\xE0\x80\xAF",
                                          "a\xED\xA0\x80", "a\xF4\x90\x80\x80", "a\xE2\x82"};
    for (int index = 0; index < COUNT_OF(invalid); index++) {
        assert_int_equal(text_find_invalid(span_of(invalid[index])), 1);
    }
    assert_int_equal(text_find_invalid((Span){"a\0b", 3}), 1);
}

READING_TEST(text_cannot_steer_a_terminal) {
    text_append_visible(&reading->text, span_of("é\x1b[2J\n\xC2\x9B\xE2\x80\xA8\xFF"));
    assert_string_equal(reading_take_text(reading), "é\\x1b[2J\\x0a\\u009b\\u2028\\xff");
}

READING_TEST(names_match_whatever_their_case_or_spaces) {
    Names names = {0};
    for (int number = 0; number < 1000; number++) {
        buffer_format(&reading->text, "Name %d", number);
        assert_int_equal(names_add(&names, &reading->arena, reading_take_text(reading)), number);
    }
    assert_int_equal(names_find(&names, span_of("\xC2\xA0nAME 999\t")), 999);
    assert_int_equal(names_find(&names, span_of("Name  9")), -1);
    assert_false(name_is("É", "é") || name_is("[", "{"));
}

READING_TEST(exact_names_compare_bytes) {
    Names ids = {.exact = true};
    names_add(&ids, &reading->arena, "orc");
    names_add(&ids, &reading->arena, "Orc");
    assert_int_equal(names_find(&ids, span_of("Orc")), 1);
    assert_int_equal(names_find(&ids, span_of("orc ")), -1);
}

TEST(the_nearest_name_is_a_likely_slip) {
    static const char *const names[] = {"battery", "leakSeverity", "requestUrgency"};
    assert_ptr_equal(name_nearest(names, 3, span_of("batetry")), names[0]);
    assert_ptr_equal(name_nearest(names, 3, span_of("leak")), names[1]);
    assert_ptr_equal(name_nearest(names, 3, span_of("urgency")), names[2]);
    assert_null(name_nearest(names, 3, span_of("weather")));
}

static bool fill(npcwhy_allocator allocator, const void *context) {
    Arena arena = arena_make(allocator);
    Buffer buffer = buffer_make(allocator);
    int *numbers = NULL;
    int count = 0;
    for (int round = 0; round < 3000; round++) {
        int *number = ARENA_PUSH(&arena, numbers, count);
        if (number) {
            *number = count;
        }
        buffer_format(&buffer, "%s%04d", (const char *)context, round);
    }
    for (int index = 0; index < count; index++) {
        assert_int_equal(numbers[index], index + 1);
    }
    const size_t length = strlen(buffer_take(&buffer, &arena));
    const bool finished = !arena.failed;
    assert_true(!finished || (count == 3000 && length == 15000));
    buffer_release(&buffer);
    arena_release(&arena);
    return finished;
}

TEST(arrays_and_buffers_grow_or_say_that_they_cannot) {
    assert_true(run_with_scarce_memory(fill, "#") > 5);
}

READING_TEST(an_impossible_size_fails_the_arena) {
    assert_null(arena_allocate(&reading->arena, SIZE_MAX / 2, 4));
    assert_true(reading->arena.failed);
}

static int compare_without_case(const void *left, const void *right) {
    return (*(const char *)left | ' ') - (*(const char *)right | ' ');
}

TEST(ties_keep_their_order) {
    char letters[] = "bCaBcAbBaC";
    sort_stably(letters, strlen(letters), 1, compare_without_case);
    assert_string_equal(letters, "aAabBbBCcC");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_well_formed_utf8_is_text),
        reading_test(text_cannot_steer_a_terminal),
        reading_test(names_match_whatever_their_case_or_spaces),
        reading_test(exact_names_compare_bytes),
        cmocka_unit_test(the_nearest_name_is_a_likely_slip),
        cmocka_unit_test(arrays_and_buffers_grow_or_say_that_they_cannot),
        cmocka_unit_test(ties_keep_their_order),
        reading_test(an_impossible_size_fails_the_arena),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
