/* The report: one page that needs no other file. */
#ifndef RENDER_HTML_PAGE_H
#define RENDER_HTML_PAGE_H

#include "analyze/boundaries/boundaries.h"
#include "analyze/check/check.h"
#include "render/html/html.h"
#include "suite/suite.h"

typedef enum {
    PART_FAILURES,
    PART_DETAILS, /* failures in which only numbers or wording changed */
    PART_CASES,
    PART_PICTURES,
    PART_MODELS,
    PART_COUNT
} ReportPart;

typedef struct {
    const char *subject; /* the paths and options that it is a report of */
    int passed, failed;
    HtmlList parts[PART_COUNT];
    int picture_count; /* numbers each BLOCK_PICTURE */
    int undrawn_count; /* of cases whose picture is left out */
} ReportPage;

void report_page_write(const ReportPage *page, Buffer *output);

typedef struct {
    ReportPage page;
    int unlisted;      /* cases that the page has no room for */
    ReportPage before; /* the lengths and counts from before the results that are coming in */
    int unlisted_before;
} ReportCases;

/* As each case is run, and then with the results of its file. */
void report_add_case(ReportCases *cases, const FileResult *file, const CaseResult *result,
                     const Case *subject, Models *models);
void report_add_file(ReportCases *cases, const FileResult *file);

/* `check` and `boundaries` are both NULL if the model was not searched. */
typedef struct {
    const npcwhy_model *model;
    const CheckReport *check;
    const Boundaries *boundaries;
    bool open; /* its entry starts unfolded */
} ReportModel;

void report_add_model(ReportPage *page, const ReportModel *subject, Arena *arena);

#endif
