/* What `check` found, in each format. */
#ifndef RENDER_CHECK_REPORT_H
#define RENDER_CHECK_REPORT_H

#include "analyze/check/check.h"
#include "render/style.h"

void render_check(const CheckReport *report, Style style, Arena *arena, Buffer *output);

#endif
