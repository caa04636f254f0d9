/* What the cases of each model do not reach. */
#ifndef RENDER_COVERAGE_REPORT_H
#define RENDER_COVERAGE_REPORT_H

#include "analyze/edges/coverage.h"
#include "base/json_write.h"
#include "render/style.h"

void coverage_write(const Coverage *coverages, int count, Style style, Buffer *output,
                    Arena *arena);
/* The member "coverage" of an object that the caller has begun. */
void coverage_write_json(const Coverage *coverages, int count, JsonWriter *writer);

#endif
