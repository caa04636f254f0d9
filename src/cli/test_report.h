/* The ways that `test` presents what it found. */
#ifndef CLI_TEST_REPORT_H
#define CLI_TEST_REPORT_H

#include "cli/test_findings.h"

/* The differing lines of the first few cases. */
typedef struct {
    Buffer text;
    int count;
} Differences;

void differences_add(Differences *differences, const FileResult *file, Style style);
/* The lines by which one case differs from its golden. */
void result_write_difference(const CaseResult *result, Style style, Buffer *output);

/* Changed decisions first, and the differing lines last. */
void test_report_text(const TestFindings *findings, Differences *differences, Style style,
                      Buffer *output);
/* The members of an object that the caller has begun. */
void test_report_json(const TestFindings *findings, JsonWriter *writer);
/* Workflow commands that make GitHub Actions mark each failure on its case's line. */
void test_report_annotations(const TestFindings *findings, Buffer *output);

/* A <testsuite> for the file, whose findings are those from `first` on. */
void junit_write_file(const FileResult *file, const TestFindings *findings, int first,
                      Buffer *suites);
void junit_write(const TestFindings *findings, Span suites, Buffer *output);

#endif
