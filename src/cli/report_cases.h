/* The report's failures, cases and pictures, from the results of the tests. */
#ifndef CLI_REPORT_CASES_H
#define CLI_REPORT_CASES_H

#include "cli/test_findings.h"
#include "render/html/page.h"

/* `findings` are those of this file alone. */
void report_add_file(ReportPage *page, const FileResult *file, const TestFindings *findings,
                     Models *models);

#endif
