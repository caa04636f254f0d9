/* What the cases of each model do not reach. */
#ifndef RENDER_COVERAGE_REPORT_H
#define RENDER_COVERAGE_REPORT_H

#include "analyze/edges/coverage.h"
#include "render/style.h"

/* As one line of JSON, or else as text. */
void coverage_write(const Coverage *coverages, int count, Style style, Buffer *output,
                    Arena *arena);

#endif
