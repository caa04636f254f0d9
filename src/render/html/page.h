/* The report: one page that needs no other file. */
#ifndef RENDER_HTML_PAGE_H
#define RENDER_HTML_PAGE_H

#include "analyze/boundaries/boundaries.h"
#include "analyze/check/check.h"
#include "render/html/html.h"
#include "suite/suite.h"

/* In each list. A page with many more would hang a browser. */
enum { MOST_ENTRIES = 10000 };

typedef struct {
    HtmlList list;
    int count; /* listed or not */
    int unmet; /* of a cause's cases, those that also fail an expectation */
} FailureGroup;

typedef struct {
    TestFindings findings;
    FailureGroup *by_cause;
    int cause_count;
    FailureGroup by_kind[FINDING_KIND_COUNT]; /* those that have no cause */
    int listed[2];                            /* of all others, and of changed details */
} ReportFailures;

/* What the cases add to as they run. An error in a file takes back what its cases have added. */
typedef enum {
    CASE_ENTRIES,
    CASE_PICTURES,
    CASE_FAILED_PICTURES, /* links to the first few; it counts all */
    CASE_SITUATIONS,      /* JSON, an item for each of the entries */
    CASE_LIST_COUNT
} CaseListKind;

typedef struct {
    HtmlList lists[CASE_LIST_COUNT];
    int unlisted, undrawn; /* cases that the page has no room for, and pictures */
} ReportCases;

typedef struct {
    Arena *arena;
    const char *subject;   /* the paths and options that it is a report of */
    const char *overrides; /* of those, the ones that change its decisions */
    Names model_paths;
    ReportFailures failures;
    ReportCases cases;
    ReportCases settled; /* the lengths and counts from before the results that are coming in */
    HtmlList models;
    Buffer live_models; /* JSON, an item for each of the models */
    Buffer check_flags; /* a line for each error of `check`, and each invariant that is open */
    int check_errors;
    bool is_unchecked;
} ReportPage;

ReportPage report_page_make(const char *subject, Arena *arena);
void report_page_write(const ReportPage *page, Buffer *output);
void report_page_release(ReportPage *page);

/* cases.c. As each case is run, and then with the results of its file. */
void report_add_case(ReportPage *page, const FileResult *file, const CaseResult *result,
                     const Case *subject, Models *models);
void report_add_file(ReportPage *page, const FileResult *file);

/* failures.c */
void report_failures_add(ReportFailures *failures, const FileResult *file);
void report_failures_write(const ReportFailures *failures, Buffer *output);
void report_failures_release(ReportFailures *failures);

/* `check` and `boundaries` are both NULL if the model was not searched. */
typedef struct {
    const Case *base; /* the model, with what the command line sets */
    const Variable *set;
    int set_count;
    const CheckReport *check;
    const Boundaries *boundaries;
} ReportModel;

/* model.c. For each of the page's `model_paths`, in order. */
void report_add_model(ReportPage *page, const ReportModel *subject, Arena *arena);
/* curves.c. As the case's params shape them. */
void report_draw_curves(Buffer *output, const Case *base, Arena *arena);

/* live.c: what the page's scripts need in order to decide a case again. */
typedef struct {
    const Case *subject;
    const Explanation *explanation; /* of its first snapshot */
    int model;                      /* among the page's */
    const char *path;               /* of its file */
    const char *id;                 /* of its entry */
} LiveCase;

void live_write_situation(const LiveCase *live, Buffer *output, Arena *arena);
void live_write_model(const Case *base, Buffer *output, Arena *arena);

#endif
