/* Switches and flips against delay, for each value of what is tuned. */
#ifndef RENDER_TIME_TUNING_H
#define RENDER_TIME_TUNING_H

#include "analyze/sweep/tuning.h"
#include "render/style.h"

/* A whole section, in any format. */
void render_tuning(Buffer *output, const Tuning *tuning, Style style, Arena *arena);

#endif
