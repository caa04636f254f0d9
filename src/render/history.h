/* Cases that run over time: timelines, simulations, and the tuning of a number in either. */
#ifndef RENDER_HISTORY_H
#define RENDER_HISTORY_H

#include "analyze/sweep/sweep.h"
#include "render/symptoms.h"
#include "scenario/run.h"
#include "suite/case_run.h"

/* It plays the steps as it writes them, and so checks their expectations too. */
void render_timeline(CaseRun *run, const Timeline *timeline, const Output *output);
/* CSV has the table of actions alone. */
void render_simulation(const Simulated *simulated, npcwhy_world *world, const Output *output);
/* `stands_alone` says that no golden holds it, so that it can state the limits of its result. */
void render_tuning(const Tuning *tuning, bool stands_alone, const Output *output);

/* The rest is shared by those three. The marks, and a band for each action, over a plot of each
 * signal; `id` is as for svg_begin. */
void history_write_svg(const Output *output, const History *history, RunMarks marks, const char *id,
                       const char *title);
/* The members `delay`, which is the longest, and `totalDelay`. */
void delay_write_json(Delay delay, JsonWriter *writer);
const char *signal_text(const Signal *signal, double value, Arena *arena);

#endif
