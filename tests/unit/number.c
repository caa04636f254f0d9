#include "base/number.h"
#include "base/random.h"
#include "support/testing.h"

#include <stdio.h>

TEST(numbers_act_as_nine_place_decimals) {
    for (int hundredths = 15; hundredths <= 100; hundredths++) {
        const double lead = hundredths / 100.0 - (hundredths - 15) / 100.0;
        assert_true(number_equal(lead, 0.15) && number_less_equal(0.15, lead));
        assert_false(number_less(lead, 0.15));
        assert_true(number_less(lead - 1e-9, 0.15));
    }
    assert_true(number_less(999999.999999999, 1e6));
}

TEST(infinities_equal_themselves_and_nan_nothing) {
    assert_true(number_equal(INFINITY, INFINITY) && number_less_equal(-INFINITY, -INFINITY));
    assert_true(number_less(-INFINITY, INFINITY));
    assert_false(number_less(INFINITY, INFINITY) || number_equal(INFINITY, -INFINITY));
    assert_false(number_equal(NAN, NAN) || number_less(NAN, 1) || number_less_equal(1, NAN));
}

static bool parses_to(const char *text, double expected) {
    double value = NAN;
    return number_parse(span_of(text), &value) && value == expected;
}

TEST(decimals_are_read_whole) {
    assert_true(parses_to("-1.5", -1.5) && parses_to("+.5", 0.5) && parses_to("2.", 2));
    assert_true(parses_to("1E-3", 0.001) && parses_to("0.30000000000000004", 0.1 + 0.2));
    static const char *const refused[] = {"",   "-",  ".",   "e3",   "1e",  "1e+", "1,5",
                                          " 1", "1 ", "--1", "0x10", "nan", "inf", "1e999"};
    for (int index = 0; index < COUNT_OF(refused); index++) {
        double value = 0;
        require(!number_parse(span_of(refused[index]), &value), "%s is read", refused[index]);
    }
}

TEST(reading_agrees_with_the_c_library) {
    Random random = {1};
    for (int round = 0; round < 20000; round++) {
        char text[64];
        snprintf(text, sizeof text, "%d.%0*d", random_below(&random, 1000000),
                 random_below(&random, 20), random_below(&random, 1000000000));
        require(parses_to(text, strtod(text, NULL)), "%s is misread", text);
    }
}

TEST(the_shortest_decimal_reads_back) {
    assert_string_equal(number_shortest(0.95).text, "0.95");
    assert_string_equal(number_shortest(-0.0).text, "0");
    assert_string_equal(number_shortest(-1e-9).text, "-0.000000001");
    assert_string_equal(number_shortest(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(number_shortest(-INFINITY).text, "-inf");
    Random random = {2};
    for (int round = 0; round < 20000; round++) {
        const double value =
            ldexp(random_fraction(&random) - 0.5, random_below(&random, 200) - 100);
        require(parses_to(number_shortest(value).text, value), "%.17g changes", value);
    }
}

TEST(text_rounds_to_few_places) {
    assert_string_equal(number_text(0.95 - 0.8, PLACES_TEXT).text, "0.15");
    assert_string_equal(number_text(0.12345, PLACES_TEXT).text, "0.1235");
    assert_string_equal(number_text(-0.00001, PLACES_TEXT).text, "0");
    assert_string_equal(number_text(2.0 / 3, PLACES_EXACT).text, "0.666666667");
    assert_int_equal(number_places_apart(0.14, 0.15), 4);
    assert_int_equal(number_places_apart(0.14999, 0.15), 5);
    assert_int_equal(number_places_apart(0.149999999, 0.15), 9);
    assert_int_equal(number_places_apart(0.95 - 0.8, 0.15), 4);
}

TEST(the_roundest_decimal_has_the_fewest_digits) {
    assert_true(number_roundest(0.949999995, 0.950000005, 0.949999995) == 0.95);
    assert_true(number_roundest(0.11, 0.39, 0.38) == 0.3);
    assert_true(number_roundest(-7, 3, 3) == 0);
    assert_true(number_roundest(1234, 2345, 0) == 2000);
    assert_true(isnan(number_roundest(0.0000000001, 0.0000000009, 0)));
}

TEST(times_are_whole_microseconds) {
    double time = 0;
    for (int tick = 0; tick < 1000; tick++) {
        time = number_round_seconds(time + 0.1);
    }
    assert_true(time == 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_act_as_nine_place_decimals),
        cmocka_unit_test(infinities_equal_themselves_and_nan_nothing),
        cmocka_unit_test(decimals_are_read_whole),
        cmocka_unit_test(reading_agrees_with_the_c_library),
        cmocka_unit_test(the_shortest_decimal_reads_back),
        cmocka_unit_test(text_rounds_to_few_places),
        cmocka_unit_test(the_roundest_decimal_has_the_fewest_digits),
        cmocka_unit_test(times_are_whole_microseconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
