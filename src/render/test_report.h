/* The ways that `test` presents what it found. */
#ifndef RENDER_TEST_REPORT_H
#define RENDER_TEST_REPORT_H

#include "analyze/coverage/coverage.h"
#include "platform/file.h"
#include "render/phrases.h"
#include "suite/suite.h"

/* The differing lines of the cases whose decision changed, and of the others. */
typedef struct {
    Arena *arena;
    bool is_brief; /* only the first few are kept */
    Sentences decisions, details;
    int count; /* with those that were not kept */
} Differences;

void differences_add(Differences *differences, const FileResult *file, bool coloured);
/* At most so many of the lines by which one case differs from its golden. */
void result_write_difference(const CaseResult *result, int most, bool coloured, Buffer *output);

/* test_causes.c. The causes that matter most, a line or a few for each. */
void causes_write(const Causes *causes, const Output *output);
/* All of them, from the one that matters most. */
const Cause **causes_sorted(const Causes *causes, Arena *arena);
/* "3 cases: the margin is 0.13, was 0.15; 2 of them change repair -> help". */
const char *cause_sentence(const Cause *cause, const Output *output);
void causes_write_json(const Causes *causes, JsonWriter *writer, Arena *arena);

typedef struct {
    const TestFindings *findings;
    const Coverage *coverages; /* for each model; NULL unless they were asked for */
    int coverage_count;
    /* The rest is for text alone. */
    const Differences *differences;
    const char *advice; /* whole lines: what was written or pruned, and how to accept the rest */
    bool has_files;
    bool annotates; /* it runs in GitHub Actions, which can mark failures on their cases' lines */
} TestReport;

void render_tests(const TestReport *report, const Output *output);

/* A <testsuite> for the file, whose findings are those from `first` on. The suites wait in a
 * temporary file, since the totals come before them. */
void junit_write_file(const FileResult *file, const TestFindings *findings, int first,
                      FILE *suites);
bool junit_save(const char *path, const TestFindings *findings, FILE *suites,
                Diagnostics *diagnostics);

#endif
