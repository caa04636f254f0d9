/* A crowd and the same NPCs on their own, led through the same random ticks. */
#ifndef SUPPORT_PARADE_H
#define SUPPORT_PARADE_H

#include "program/columns.h"

/* Fails the test where the two differ in a decision or a state. Gives a hash of all of those.
 * It only reads the model, so threads may share one. */
uint64_t parade_run(const npcwhy_model *model, Vectors vectors, uint64_t seed);

/* Memory cells, timers, events, two machines, and every function and shape of curve. */
extern const char parade_model[];

#endif
