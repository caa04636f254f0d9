/* `test --coverage`: what no case reaches. */
#ifndef CLI_TEST_COVERAGE_H
#define CLI_TEST_COVERAGE_H

#include "cli/command.h"

typedef struct TestCoverage TestCoverage;

TestCoverage *test_coverage_begin(Invocation *invocation);
/* The case lasts only for the call; its model lasts until test_coverage_end. */
void test_coverage_see(TestCoverage *coverage, const Case *subject);
/* Writes the report to `writer`, or if that is NULL as text, and releases `coverage`. */
void test_coverage_end(TestCoverage *coverage, JsonWriter *writer);

#endif
