/* The report: one page that needs no other file. */
#ifndef RENDER_HTML_PAGE_H
#define RENDER_HTML_PAGE_H

#include "render/html/html.h"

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
    int picture_count; /* numbers each use of html_picture */
    int undrawn_count; /* of cases whose picture is left out */
} ReportPage;

void report_page_write(const ReportPage *page, Buffer *output);

#endif
