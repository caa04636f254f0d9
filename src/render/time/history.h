/* Pictures of a run over time, and the words for its counts. */
#ifndef RENDER_TIME_HISTORY_H
#define RENDER_TIME_HISTORY_H

#include "render/style.h"
#include "scenario/history.h"

/* A line of characters for each action, in text or Markdown. */
void render_strip(Buffer *output, const History *history, Style style);
/* A band for each action, over a plot of each signal. `id` is as for svg_begin. */
void render_history_svg(Buffer *output, const History *history, const char *id, const char *title);

/* The members `delay`, which is the longest, and `totalDelay`. */
void delay_write_json(Delay delay, JsonWriter *writer);

/* "no switches", "1 switch", "2 flips". */
const char *switches_text(int64_t count, Arena *arena);
const char *flips_text(int64_t count, Arena *arena);
const char *count_text(int64_t count, Arena *arena);
/* "2.5 s". */
const char *time_text(Microseconds time, Arena *arena);
const char *signal_text(const Signal *signal, double value, Arena *arena);
/* To one decimal. Only none is "0%", and only all is "100%". */
const char *share_text(double share, Arena *arena);

#endif
