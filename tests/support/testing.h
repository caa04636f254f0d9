/* cmocka, with the headers that it needs first, and the assertions that it lacks. */
#ifndef SUPPORT_TESTING_H
#define SUPPORT_TESTING_H

#include "base/number.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* cmocka 1.1 does not tell the analyzer that a failed assertion never returns. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* assert_float_equal narrows to float and passes for NaN. Here NaN matches only NaN. */
static inline bool same_number(double actual, double expected) {
    return number_equal(actual, expected) || (isnan(actual) && isnan(expected));
}

#define assert_number(actual, expected)                                                            \
    require(same_number(actual, expected), "%s is %.17g, not %.17g", #actual, (double)(actual),    \
            (double)(expected))

#define assert_contains(text, part) require(strstr(text, part), "\"%s\" is not in:\n%s", part, text)

/* Declares a test that needs no fixture. */
#define TEST(name) static void name(void **fixture __attribute__((unused)))

#endif
