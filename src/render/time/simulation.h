/* The report of a simulation. */
#ifndef RENDER_TIME_SIMULATION_H
#define RENDER_TIME_SIMULATION_H

#include "render/style.h"
#include "scenario/simulation.h"

/* A whole section, in any format. CSV has the table of actions alone. */
void render_simulation(Buffer *output, const SimulationResult *result, Style style);

#endif
